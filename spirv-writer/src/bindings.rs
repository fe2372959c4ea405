//! Which set and binding each descriptor has.
//!
//! The order is DXC's. Stated bindings come first, then registers with their shifts. What is left takes the lowest
//! free binding of its set, in the order of the declarations. The counters that no declaration implies follow, and
//! the heaps come last.

use std::collections::BTreeSet;

use dixel_ir::{
    Code, Error, Map, Result,
    vulkan::{Declaration, DeclarationId, DeclarationKind},
};
use dixel_spec::resource::Binding;

use crate::{BindingPoint, Job};

/// What needs a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    Resource(DeclarationId),
    Counter(DeclarationId),
    ResourceHeap,
    SamplerHeap,
    CounterHeap,
}

struct Binder<'a> {
    job: Job<'a>,
    declarations: &'a [Declaration],
    /// Whether an array takes a binding for each element.
    counts_elements: bool,
    /// Each run of bindings that is taken, by its start and with its length.
    taken: BTreeSet<(BindingPoint, u32)>,
}

/// `further` are the counters and heaps that the code has, in the order in which it came upon them.
pub fn assign(job: Job, declarations: &[Declaration], further: &[Claim]) -> Result<Map<Claim, BindingPoint>> {
    let mut claims = Vec::new();
    for (index, declaration) in declarations.iter().enumerate() {
        claims.push(Claim::Resource(DeclarationId::at(index)));
        claims
            .extend((declaration.kind == DeclarationKind::Counted).then_some(Claim::Counter(DeclarationId::at(index))));
    }
    claims.extend(further.iter().filter(|claim| matches!(claim, Claim::Counter(_))));
    claims
        .extend([Claim::ResourceHeap, Claim::SamplerHeap, Claim::CounterHeap].iter().filter(|it| further.contains(it)));

    let has_aggregates = declarations.iter().any(|declaration| declaration.kind == DeclarationKind::Aggregate);
    let counts_elements = has_aggregates || job.options.flattens_resource_arrays;
    let mut binder = Binder { job, declarations, counts_elements, taken: BTreeSet::new() };
    let heaps = [job.options.resource_heap, job.options.sampler_heap, job.options.counter_heap];
    binder.taken.extend(heaps.into_iter().flatten().map(|point| (point, 1)));

    let mut points = Map::default();
    for &claim in &claims {
        if let Some(point) = binder.stated(claim)? {
            binder.taken.insert((point, binder.count(claim)));
            points.insert(claim, point);
        }
    }
    for &claim in &claims {
        points.get_or_insert_with(claim, || binder.automatic(claim));
    }
    Ok(points)
}

impl Binder<'_> {
    fn declaration(&self, claim: Claim) -> Option<&Declaration> {
        let (Claim::Resource(id) | Claim::Counter(id)) = claim else { return None };
        Some(&self.declarations[id.index()])
    }

    fn count(&self, claim: Claim) -> u32 {
        let count = self.declaration(claim).map_or(1, |declaration| declaration.register.count());
        if self.counts_elements && count != Binding::UNBOUNDED { count } else { 1 }
    }

    fn space(&self, register: Binding) -> u32 {
        let has_space = register.space() != Binding::AUTOMATIC.space();
        if has_space { register.space() } else { self.job.target.binding_space().unwrap_or(0) }
    }

    fn set(&self, declaration: &Declaration) -> u32 {
        match declaration.binding {
            Some(_) => declaration.set.unwrap_or(self.space(Binding::AUTOMATIC)),
            None => self.space(declaration.register),
        }
    }

    /// The binding that the source or a flag gives.
    fn stated(&self, claim: Claim) -> Result<Option<BindingPoint>> {
        let options = self.job.options;
        let Some(declaration) = self.declaration(claim) else {
            return Ok(match claim {
                Claim::ResourceHeap => options.resource_heap,
                Claim::SamplerHeap => options.sampler_heap,
                _ => options.counter_heap,
            });
        };
        let &Declaration { kind, class, register, .. } = declaration;
        let set = self.set(declaration);
        let binding = match claim {
            _ if kind == DeclarationKind::Globals
                && let Some(point) = options.globals =>
            {
                return Ok(Some(point));
            }
            _ if !options.bound_registers.is_empty() => return self.listed(claim, declaration).map(Some),
            Claim::Counter(_) => declaration.counter_binding,
            _ if register.is_automatic() => declaration.binding,
            _ => declaration.binding.or(Some(register.register().wrapping_add(options.shift(class, set)))),
        };
        Ok(binding.map(|binding| BindingPoint { set, binding }))
    }

    fn listed(&self, claim: Claim, declaration: &Declaration) -> Result<BindingPoint> {
        let own = (declaration.class, Binding::new(self.space(declaration.register), declaration.register.register()));
        let found = self.job.options.bound_registers.iter().rfind(|&&(class, register, _)| (class, register) == own);
        let problem = match (claim, found) {
            (Claim::Resource(_), Some(&(.., point))) => return Ok(point),
            (Claim::Counter(_), _) => "`-fvk-bind-register` cannot bind this buffer's counter",
            _ if declaration.kind == DeclarationKind::Globals => "`$Globals` needs `-fvk-bind-globals` here",
            _ => "no `-fvk-bind-register` names a register of this resource",
        };
        Err(Error::of(Code::Resource, problem).at(declaration.span))
    }

    fn automatic(&mut self, claim: Claim) -> BindingPoint {
        let mut point = BindingPoint::default();
        if let Some(declaration) = self.declaration(claim) {
            point.set = self.set(declaration);
            if self.job.options.shifts_automatic_bindings {
                point.binding = self.job.options.shift(declaration.class, point.set);
            }
        }
        let count = self.count(claim);
        let set = point.set;
        for &(start, length) in self.taken.iter().filter(|(start, _)| start.set == set) {
            if start.binding >= point.binding.saturating_add(count) {
                break;
            }
            point.binding = point.binding.max(start.binding.saturating_add(length));
        }
        self.taken.insert((point, count));
        point
    }
}
