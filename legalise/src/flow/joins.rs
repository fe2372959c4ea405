//! Joins, the jumps to them, and their phis.

use dixel_ir::{Result, Run, ensure, limits};

use crate::{Join, JoinId, Kind, Position, Value, ssa::Scope, state::Rewindable, walk::Walker};

/// The most incoming values of all the phis of one join.
const MAX_INCOMING: usize = 2 * limits::OPERATIONS;

impl Walker<'_> {
    /// A join for paths that part from here on.
    pub(super) fn open_join(&mut self, condition: Option<Value>) -> JoinId {
        self.open_join_at(self.now.ssa.scope(), self.now.program.next_position(), condition)
    }

    pub(super) fn open_join_at(&mut self, scope: Scope, opened_at: Position, condition: Option<Value>) -> JoinId {
        self.now.program.joins.push(Join {
            opened_at,
            closed_at: opened_at,
            edge_count: 0,
            condition,
            phis: Run::default(),
        });
        let join = self.now.ssa.open_join(scope);
        debug_assert_eq!(join.index() + 1, self.now.program.joins.len());
        join
    }

    /// Goes to `join`, if control can get here.
    pub(super) fn jump(&mut self, join: JoinId) {
        if self.now.cursor.is_open {
            let edge = self.now.ssa.add_edge(join, &mut self.kept.work);
            self.append(Kind::Jump(edge), 0);
            self.now.cursor.is_open = false;
        }
    }

    /// As [`Self::merge`], for a join that no `If`, `Switch` or `Loop` names. It leaves no trace if no paths parted.
    pub(super) fn merge_if_parted(&mut self, join: JoinId) -> Result<()> {
        let edge_count = self.now.ssa.edge_count(join);
        if edge_count == 0 {
            return Ok(());
        }
        let insts = &mut self.now.program.insts;
        if edge_count == 1 && insts.pop_if(|last| matches!(last.kind, Kind::Jump(edge) if edge.join == join)).is_some()
        {
            debug_assert!(self.now.ssa.is_unchanged_since_last_edge(), "a slot was set where control cannot get");
            self.now.cursor.is_open = true;
            return Ok(());
        }
        self.merge(join)
    }

    /// Goes on from a join, to which the code so far falls through. A slot gets a phi if the edges disagree on it.
    pub(super) fn merge(&mut self, join: JoinId) -> Result<()> {
        self.jump(join);
        let (program, ssa) = (&mut self.now.program, &mut self.now.ssa);
        let incoming = &mut self.kept.scratch.incoming;
        ensure!(ssa.gather(join, incoming, MAX_INCOMING), Limit, "too many variables change on too many paths here");
        self.kept.work += 4 * incoming.values.len();

        let edge_count = ssa.edge_count(join) as usize;
        let first_phi = program.phis.len();
        for (&slot, values) in incoming.slots.iter().zip(incoming.values.chunks_mut(edge_count.max(1))) {
            values.iter_mut().for_each(|value| *value = program.resolve(*value));
            let merged = common_value(values).unwrap_or_else(|| program.add_phi(join, values));
            ssa.set(slot, merged);
        }
        let phis = Run::between(first_phi, program.phis.len());
        program[join] =
            Join { phis, closed_at: program.next_position(), edge_count: edge_count as u32, ..program[join] };
        self.append(Kind::Merge(join), phis.len);
        self.now.cursor.is_open = edge_count > 0;
        if self.traces() {
            let Rewindable { program, ssa, trace, .. } = self.now;
            for &slot in &self.kept.scratch.incoming.slots {
                trace.merge(program.next_position(), slot, ssa.get(slot));
            }
        }
        Ok(())
    }
}

/// The one value that will do on every edge. A constant, unlike a result, is available on the paths that never wrote
/// the variable too.
#[inline]
fn common_value(values: &[Value]) -> Option<Value> {
    let first = values.iter().copied().find(|value| !value.is_unset()).unwrap_or(values[0]);
    let agrees = |&value: &Value| value == first || (value.is_unset() && first.is_constant());
    values.iter().all(agrees).then_some(first)
}
