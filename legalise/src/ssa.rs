//! SSA construction for structured control flow, in one pass and with no dominance frontiers.
//!
//! The method is Brandis and Mössenböck's, "Single-pass generation of static single-assignment form for structured
//! languages" (1994). Each scalar of a variable is a slot that holds its current value, and writes are logged.
//!
//! ```text
//! x = 1                 slots: x = 1
//! if c                  open the join; the log is empty
//!     x = 2             slots: x = 2      log: x was 1
//! else                  edge 0 brings {x: 2}; undo the log, so x = 1
//! end                   edge 1 brings nothing; gather gives x: [2, 1], which needs a phi
//! ```
//!
//! Invariants:
//!
//! - Undoing the log back to a [`Scope`] gives every slot the value that it had there.
//! - While a join is open, the log is never undone past its scope.
//! - An edge lists every slot in scope that differs from its value at the join's scope. It may list more.

use dixel_ir::Run;

use crate::{Edge, JoinId, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    #[inline]
    pub fn plus(self, offset: u32) -> Self {
        Self(self.0 + offset)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Counts edges and gatherings, so that each can tell what it has met already.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Tick(u32);

/// The slots at a point where paths part.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    log_length: usize,
    /// Later slots belong to variables that are out of scope where the paths meet.
    slot_limit: Slot,
}

#[derive(Clone, Copy)]
struct Write {
    slot: Slot,
    old: Value,
    tick: Tick,
}

#[derive(Clone, Copy)]
struct Change {
    slot: Slot,
    value: Value,
}

#[derive(Clone, Copy)]
struct EdgeData {
    join: JoinId,
    changes: Run,
    tick: Tick,
    /// The edge before it to the same join.
    previous: Option<u32>,
}

#[derive(Clone, Copy)]
struct JoinData {
    scope: Scope,
    edge_count: u32,
    last_edge: Option<u32>,
}

/// When a slot was last met, and the row that it got if that was in a gathering.
#[derive(Clone, Copy, Default)]
struct Sighting {
    tick: Tick,
    row: u32,
}

#[derive(Default)]
pub struct Ssa {
    values: Vec<Value>,
    log: Vec<Write>,
    /// In step with the program's joins.
    joins: Vec<JoinData>,
    edges: Vec<EdgeData>,
    changes: Vec<Change>,
    sightings: Vec<Sighting>,
    tick: Tick,
}

#[derive(Clone, Copy, Default)]
pub struct SsaMark {
    scope: Scope,
    joins: usize,
    edges: usize,
    changes: usize,
}

/// The values that each changed slot has on each edge of a join.
#[derive(Default)]
pub struct Incoming {
    pub slots: Vec<Slot>,
    /// A row for each slot, with a column for each edge.
    pub values: Vec<Value>,
}

impl Ssa {
    pub fn mark(&self) -> SsaMark {
        let Self { values: _, log: _, joins, edges, changes, sightings: _, tick: _ } = self;
        SsaMark { scope: self.scope(), joins: joins.len(), edges: edges.len(), changes: changes.len() }
    }

    /// The tick goes on, so that no stale sighting can match it.
    pub fn rewind(&mut self, to: &SsaMark) {
        self.undo(to.scope);
        let Self { values, log: _, joins, edges, changes, sightings, tick: _ } = self;
        for edge in edges.drain(to.edges..).rev() {
            let join = &mut joins[edge.join.index()];
            join.last_edge = edge.previous;
            join.edge_count -= 1;
        }
        joins.truncate(to.joins);
        changes.truncate(to.changes);
        values.truncate(to.scope.slot_limit.index());
        sightings.truncate(to.scope.slot_limit.index());
    }

    /// Makes dropping every slot cheap.
    pub fn forget_log(&mut self) {
        self.log.clear();
        self.edges.clear();
        self.sightings.clear();
        self.tick = Tick::default();
    }

    #[inline]
    pub fn add_slots(&mut self, count: u32, initial: Value) -> Slot {
        let first = Slot(self.values.len() as u32);
        self.values.extend(std::iter::repeat_n(initial, count as usize));
        first
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Value {
        self.values[slot.index()]
    }

    #[inline]
    pub fn get_all(&self, first: Slot, count: u32) -> &[Value] {
        &self.values[first.index()..][..count as usize]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Value) {
        let old = std::mem::replace(&mut self.values[slot.index()], value);
        if old != value {
            self.log.push(Write { slot, old, tick: self.tick });
        }
    }

    #[inline]
    pub fn set_all(&mut self, first: Slot, values: &[Value]) {
        let mut slot = first;
        for (held, &value) in self.values[first.index()..].iter_mut().zip(values) {
            let old = std::mem::replace(held, value);
            if old != value {
                self.log.push(Write { slot, old, tick: self.tick });
            }
            slot = slot.plus(1);
        }
    }

    pub fn scope(&self) -> Scope {
        Scope { log_length: self.log.len(), slot_limit: Slot(self.values.len() as u32) }
    }

    /// As `earlier`, but with the variables that have been declared since.
    pub fn widened(&self, earlier: Scope) -> Scope {
        Scope { log_length: earlier.log_length, ..self.scope() }
    }

    pub fn open_join(&mut self, scope: Scope) -> JoinId {
        self.joins.push(JoinData { scope, edge_count: 0, last_edge: None });
        JoinId::at(self.joins.len() - 1)
    }

    pub fn edge_count(&self, join: JoinId) -> u32 {
        self.joins[join.index()].edge_count
    }

    /// Gives the slots the values that they had when `join` was opened.
    pub fn restore(&mut self, join: JoinId) {
        self.undo(self.joins[join.index()].scope);
    }

    fn undo(&mut self, scope: Scope) {
        debug_assert!(scope.log_length <= self.log.len(), "the log was undone past an open join");
        for Write { slot, old, .. } in self.log.drain(scope.log_length..).rev() {
            self.values[slot.index()] = old;
        }
    }

    fn next_tick(&mut self) -> Tick {
        self.tick.0 += 1;
        self.sightings.resize(self.values.len(), Sighting::default());
        self.tick
    }

    /// Notes what the slots hold on a new edge to `join`. `work` counts the steps.
    pub fn add_edge(&mut self, join: JoinId, work: &mut usize) -> Edge {
        let tick = self.next_tick();
        let JoinData { scope, edge_count, last_edge } = self.joins[join.index()];
        // The previous edge has listed the slots that were written before it, so a loop with many ways out does not
        // read its log again for each.
        let previous = last_edge.map(|edge| self.edges[edge as usize]);
        let listed = previous.map_or(Run::default(), |edge| edge.changes);
        let since = previous.map_or(Tick::default(), |edge| edge.tick);
        let first_newer = scope.log_length + self.log[scope.log_length..].partition_point(|write| write.tick < since);
        *work += listed.len as usize + self.log.len() - first_newer;

        let start = self.changes.len();
        for index in listed.range() {
            self.list_change(self.changes[index].slot, scope);
        }
        for index in first_newer..self.log.len() {
            self.list_change(self.log[index].slot, scope);
        }
        self.edges.push(EdgeData { join, changes: Run::between(start, self.changes.len()), tick, previous: last_edge });
        let last_edge = Some(self.edges.len() as u32 - 1);
        self.joins[join.index()] = JoinData { scope, edge_count: edge_count + 1, last_edge };
        Edge { join, number: edge_count }
    }

    pub fn is_unchanged_since_last_edge(&self) -> bool {
        self.log.last().zip(self.edges.last()).is_none_or(|(write, edge)| write.tick < edge.tick)
    }

    /// Gives the slots the values that the last edge to `join` has brought, where those are still available.
    pub fn repeat_last_edge(&mut self, join: JoinId, is_available: impl Fn(Value) -> bool) {
        let Some(edge) = self.joins[join.index()].last_edge else { return };
        for index in self.edges[edge as usize].changes.range() {
            let Change { slot, value } = self.changes[index];
            if is_available(value) {
                self.set(slot, value);
            }
        }
    }

    #[inline]
    fn list_change(&mut self, slot: Slot, scope: Scope) {
        if slot < scope.slot_limit && self.sightings[slot.index()].tick != self.tick {
            self.sightings[slot.index()].tick = self.tick;
            self.changes.push(Change { slot, value: self.values[slot.index()] });
        }
    }

    /// Restores the slots, and lists what arrives at `join`. `false` if that would take more than `most` values.
    pub fn gather(&mut self, join: JoinId, incoming: &mut Incoming, most: usize) -> bool {
        self.restore(join);
        let tick = self.next_tick();
        let Incoming { slots, values } = incoming;
        slots.clear();
        values.clear();
        let JoinData { edge_count, last_edge, .. } = self.joins[join.index()];
        let width = edge_count as usize;
        let edges = std::iter::successors(last_edge, |&edge| self.edges[edge as usize].previous);
        for (edge, column) in edges.zip((0..width).rev()) {
            for &Change { slot, value } in &self.changes[self.edges[edge as usize].changes.range()] {
                let sighting = &mut self.sightings[slot.index()];
                if sighting.tick != tick {
                    if values.len() > most {
                        return false;
                    }
                    *sighting = Sighting { tick, row: slots.len() as u32 };
                    slots.push(slot);
                    values.extend(std::iter::repeat_n(self.values[slot.index()], width));
                }
                values[sighting.row as usize * width + column] = value;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gathered(ssa: &mut Ssa, join: JoinId) -> Vec<Value> {
        let mut incoming = Incoming::default();
        assert!(ssa.gather(join, &mut incoming, usize::MAX));
        incoming.values
    }

    #[test]
    fn an_edge_that_skips_a_write_brings_the_old_value() {
        let mut ssa = Ssa::default();
        let x = ssa.add_slots(1, Value::count(1));
        let join = ssa.open_join(ssa.scope());
        let inner = ssa.add_slots(1, Value::count(7));
        ssa.set(x, Value::count(2));
        ssa.set(inner, Value::count(8));
        ssa.add_edge(join, &mut 0);
        ssa.restore(join);
        ssa.add_edge(join, &mut 0);
        assert_eq!(gathered(&mut ssa, join), [2, 1].map(Value::count));
    }

    #[test]
    fn rewinding_takes_edges_back_from_an_older_join() {
        let mut ssa = Ssa::default();
        let x = ssa.add_slots(1, Value::count(1));
        let join = ssa.open_join(ssa.scope());
        let mark = ssa.mark();
        ssa.set(x, Value::count(2));
        ssa.add_edge(join, &mut 0);
        ssa.rewind(&mark);
        assert_eq!(ssa.get(x), Value::count(1));
        ssa.set(x, Value::count(3));
        ssa.add_edge(join, &mut 0);
        assert_eq!(gathered(&mut ssa, join), [Value::count(3)]);
    }
}
