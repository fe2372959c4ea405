//! Ray queries. Direct3D leaves their misuse undefined, so each has a state that guards its operations.

use dixel_ir::{Builder, Building, Result, Type, Value, bail};
use naga::{Expression, Handle, RayFlag, RayQueryFunction, RayQueryIntersection};

use crate::translator::{Term, Translator};

pub const NO_PIPELINES: &str = "ray-tracing pipelines are not supported from naga modules; ray queries are";

#[derive(Clone, Copy)]
pub struct Query {
    pub query: Value,
    /// Points to a [`State`].
    pub state: Value,
}

#[derive(Clone, Copy)]
enum State {
    Unused,
    Started,
    AtCandidate,
    Finished,
}

#[doc(hidden)]
impl From<State> for Value {
    fn from(state: State) -> Self {
        (state as u32).into()
    }
}

type Getter = fn(&mut Builder, Value) -> Result<Value>;

/// The members of `RayIntersection` that every hit has: their positions, and the candidate's and committed getters.
const COMMON: [(u32, Getter, Getter); 7] = [
    (2, Builder::candidate_instance_id, Builder::committed_instance_id),
    (3, Builder::candidate_instance_index, Builder::committed_instance_index),
    (4, Builder::candidate_hit_group_offset, Builder::committed_hit_group_offset),
    (5, Builder::candidate_geometry_index, Builder::committed_geometry_index),
    (6, Builder::candidate_primitive_index, Builder::committed_primitive_index),
    (9, Builder::candidate_object_to_world, Builder::committed_object_to_world),
    (10, Builder::candidate_world_to_object, Builder::committed_world_to_object),
];
const OF_TRIANGLES: [(u32, Getter, Getter); 2] = [
    (7, Builder::candidate_barycentrics, Builder::committed_barycentrics),
    (8, Builder::candidate_front_face, Builder::committed_front_face),
];
const KIND: u32 = 0;
const DISTANCE: (u32, Getter, Getter) = (1, Builder::candidate_t, Builder::committed_t);

/// At most one flag of each set may be given.
const EXCLUSIVE_FLAGS: [RayFlag; 3] = [
    RayFlag::SKIP_TRIANGLES.union(RayFlag::SKIP_AABBS),
    RayFlag::SKIP_TRIANGLES.union(RayFlag::CULL_BACK_FACING).union(RayFlag::CULL_FRONT_FACING),
    RayFlag::FORCE_OPAQUE.union(RayFlag::FORCE_NO_OPAQUE).union(RayFlag::CULL_OPAQUE).union(RayFlag::CULL_NO_OPAQUE),
];

impl Translator<'_> {
    pub fn new_query(&mut self) -> Result<Query> {
        Ok(Query { query: self.b.ray_query(0u32)?, state: self.b.variable_with(Type::U32, State::Unused)? })
    }

    fn query_of(&self, handle: Handle<Expression>) -> Result<Query> {
        match self.terms[handle.index()] {
            Term::Query(query) => Ok(query),
            _ => bail!("a ray query must be a function's own variable, or a pointer to one"),
        }
    }

    /// Runs `then` if `check` holds, or regardless if queries are not tracked.
    fn guarded(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<Value>,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let allowed = if self.options.ray_query_initialization_tracking { check(self)? } else { true.into() };
        self.when(allowed, then)
    }

    fn is_in(&mut self, query: Query, states: &[State]) -> Result<Value> {
        let current = self.b.load(query.state)?;
        states
            .iter()
            .try_fold(false.into(), |any: Value, &state| self.b.equal(current, state).and_then(|is| self.b.or(any, is)))
    }

    fn at_candidate(&mut self, query: Query, then: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.guarded(|it| it.is_in(query, &[State::AtCandidate]), then)
    }

    fn all_of(&mut self, conditions: &[Value]) -> Result<Value> {
        conditions.iter().try_fold(true.into(), |all: Value, &condition| self.b.and(all, condition))
    }

    pub fn ray_query(&mut self, handle: Handle<Expression>, function: &RayQueryFunction) -> Result<()> {
        let both @ Query { query, state } = self.query_of(handle)?;
        match *function {
            RayQueryFunction::Begin => self.b.store(state, State::Unused),
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                self.start_query(both, self.value(acceleration_structure)?, self.value(descriptor)?)
            }
            RayQueryFunction::Proceed { result } => {
                let outcome = self.b.variable_with(Type::BOOL, false)?;
                self.guarded(
                    |it| it.is_in(both, &[State::Started, State::AtCandidate]),
                    |Translator { b, .. }| {
                        let has_candidate = b.query_proceed(query)?;
                        b.store(outcome, has_candidate)?;
                        b.select(has_candidate, State::AtCandidate, State::Finished)
                            .and_then(|next| b.store(state, next))
                    },
                )?;
                self.b.load(outcome).map(|value| self.define(result, value))
            }
            RayQueryFunction::GenerateIntersection { hit_t } => {
                let t = self.value(hit_t)?;
                let is_possible = |it: &mut Self| {
                    let b = &mut it.b;
                    let (kind, nearest, farthest) =
                        (b.candidate_type(query)?, b.query_t_min(query)?, b.committed_t(query)?);
                    let conditions = [b.not_equal(kind, 0u32)?, b.less_equal(nearest, t)?, b.less_equal(t, farthest)?];
                    it.all_of(&conditions)
                };
                self.at_candidate(both, |it| it.guarded(is_possible, |it| it.b.query_commit_procedural(query, t)))
            }
            RayQueryFunction::ConfirmIntersection => self.at_candidate(both, |it| {
                it.guarded(
                    |it| it.b.candidate_type(query).and_then(|kind| it.b.equal(kind, 0u32)),
                    |it| it.b.query_commit_triangle(query),
                )
            }),
            RayQueryFunction::Terminate => self.guarded(
                |it| it.is_in(both, &[State::Started, State::AtCandidate, State::Finished]),
                |it| it.b.query_abort(query),
            ),
        }
    }

    fn start_query(&mut self, Query { query, state }: Query, scene: Value, descriptor: Value) -> Result<()> {
        let [flags, mask, t_min, t_max, origin, direction] =
            [0, 1, 2, 3, 4, 5].map(|member| self.b.extract(descriptor, member));
        let (flags, mask, t_min, t_max, origin, direction) = (flags?, mask?, t_min?, t_max?, origin?, direction?);
        let is_valid = |it: &mut Self| {
            // Precise comparisons fail for a NaN.
            let mut conditions =
                it.precisely(|it| Ok(vec![it.b.less_equal(0f32, t_min)?, it.b.less_equal(t_min, t_max)?]))?;
            let b = &mut it.b;
            for vector in [origin, direction] {
                conditions.push(b.is_nan(vector).and_then(|is_nan| b.any(is_nan)).and_then(|has_nan| b.not(has_nan))?);
            }
            for set in EXCLUSIVE_FLAGS {
                conditions.push(
                    b.and(flags, set.bits())
                        .and_then(|given| b.count_bits(given))
                        .and_then(|count| b.less(count, 2u32))?,
                );
            }
            it.all_of(&conditions)
        };
        self.guarded(is_valid, |it| {
            it.b.query_trace(query, scene, flags, mask, origin, t_min, direction, t_max)?;
            it.b.store(state, State::Started)
        })
    }

    pub fn intersection(&mut self, handle: Handle<Expression>, committed: bool, ty: Type) -> Result<Value> {
        let (both, zero) = (self.query_of(handle)?, self.b.zero(ty)?);
        let (query, hit) = (both.query, self.b.variable_with(ty, zero)?);
        let fill = |it: &mut Self, members: &[(u32, Getter, Getter)]| {
            members.iter().try_for_each(|&(member, of_candidate, of_committed)| {
                let value = if committed { of_committed } else { of_candidate }(&mut it.b, query)?;
                it.b.access(hit, member).and_then(|place| it.b.store(place, value))
            })
        };
        let [none, triangle, aabb] =
            [RayQueryIntersection::None, RayQueryIntersection::Triangle, RayQueryIntersection::Aabb]
                .map(|kind| kind as u32);
        self.guarded(
            |it| it.is_in(both, &[if committed { State::Finished } else { State::AtCandidate }]),
            |it| {
                let b = &mut it.b;
                // Direct3D's committed status has naga's numbers; its candidate type does not.
                let kind = match committed {
                    true => b.committed_status(query)?,
                    false => b
                        .candidate_type(query)
                        .and_then(|ty| b.equal(ty, 0u32))
                        .and_then(|is| b.select(is, triangle, aabb))?,
                };
                b.access(hit, KIND).and_then(|place| b.store(place, kind))?;
                let (is_hit, is_triangle) = (b.not_equal(kind, none)?, b.equal(kind, triangle)?);
                it.when(is_hit, |it| fill(it, &COMMON))?;
                it.when(is_triangle, |it| fill(it, &OF_TRIANGLES))?;
                it.when(if committed { is_hit } else { is_triangle }, |it| fill(it, &[DISTANCE]))
            },
        )?;
        self.b.load(hit)
    }
}
