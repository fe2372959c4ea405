//! SSA construction for structured control flow.
//!
//! Each scalar of a variable is a slot that holds its current value. Writes are logged, so an edge can note what has
//! changed since its join was opened, and the slots can be wound back before the next arm.

use crate::low::{Block, Val};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    pub fn plus(self, offset: u32) -> Self {
        Self(self.0 + offset)
    }
}

/// One of the targets of a branch instruction.
#[derive(Clone, Copy)]
pub struct Exit {
    pub branch: Val,
    pub target: usize,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Block,
    pub exit: Exit,
    changes: (u32, u32),
    previous: Option<u32>,
    visit: u32,
}

/// A place where paths meet.
#[derive(Clone, Copy)]
pub struct Join {
    pub label: Val,
    pub edge_count: u32,
    last_edge: Option<u32>,
    log_length: usize,
    /// Later slots belong to variables that are out of scope at the join.
    slot_limit: Slot,
}

#[derive(Default)]
pub struct Ssa {
    values: Vec<Val>,
    /// Each write, with the old value and the count of visits so far.
    log: Vec<(Slot, Val, u32)>,
    changes: Vec<(Slot, Val)>,
    edges: Vec<Edge>,
    /// By slot: the last visit that met it, and its row in that visit.
    visits: Vec<(u32, u32)>,
    visit: u32,
    /// Steps taken that made no value, which the limit on size must count too.
    pub work: usize,
}

/// The values that each changed slot has on each edge of a join.
#[derive(Default)]
pub struct Incoming {
    pub edges: Vec<Edge>,
    pub slots: Vec<Slot>,
    /// A row for each slot, with a column for each edge.
    pub values: Vec<Val>,
}

impl Ssa {
    pub fn clear(&mut self) {
        self.values.clear();
        self.log.clear();
        self.changes.clear();
        self.edges.clear();
        self.visits.clear();
        (self.visit, self.work) = (0, 0);
    }

    pub fn next_slot(&self) -> Slot {
        Slot(self.values.len() as u32)
    }

    pub fn add_slots(&mut self, count: u32, initial: Val) -> Slot {
        let first = self.next_slot();
        self.values.resize(self.values.len() + count as usize, initial);
        self.visits.resize(self.values.len(), (0, 0));
        self.work += 4 * count as usize;
        first
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Val {
        self.values[slot.0 as usize]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Val) {
        let old = std::mem::replace(&mut self.values[slot.0 as usize], value);
        if old != value {
            self.log.push((slot, old, self.visit));
        }
    }

    pub fn join(&self, label: Val) -> Join {
        Join { label, edge_count: 0, last_edge: None, log_length: self.log.len(), slot_limit: self.next_slot() }
    }

    /// Another join for paths that parted where those of `join` did.
    pub fn sibling(&self, join: &Join, label: Val) -> Join {
        Join { log_length: join.log_length, ..self.join(label) }
    }

    pub fn add_edge(&mut self, join: &mut Join, from: Block, exit: Exit) {
        self.visit += 1;
        // The previous edge has listed the slots that were written before it.
        let previous = join.last_edge.map(|id| self.edges[id as usize]);
        let ((first, end), since) = previous.map_or(((0, 0), 0), |edge| (edge.changes, edge.visit));
        let log = &self.log[join.log_length..];
        let (newer, start) = (&log[log.partition_point(|&(.., visit)| visit < since)..], self.changes.len() as u32);
        self.work += newer.len() + (end - first) as usize;
        for index in 0..(end - first) as usize + newer.len() {
            let slot = index
                .checked_sub((end - first) as usize)
                .map_or_else(|| self.changes[first as usize + index].0, |index| newer[index].0);
            if slot < join.slot_limit
                && std::mem::replace(&mut self.visits[slot.0 as usize].0, self.visit) != self.visit
            {
                self.changes.push((slot, self.values[slot.0 as usize]));
            }
        }
        let changes = (start, self.changes.len() as u32);
        self.edges.push(Edge { from, exit, changes, previous: join.last_edge, visit: self.visit });
        join.last_edge = Some(self.edges.len() as u32 - 1);
        join.edge_count += 1;
    }

    /// Gives `outer` the edges of `inner`, which was opened after it, and tells `redirect` of each.
    pub fn hand_over(&mut self, inner: &Join, outer: &mut Join, mut redirect: impl FnMut(Exit)) {
        let mut next = inner.last_edge;
        while let Some(Edge { from, exit, changes, previous, .. }) = next.map(|id| self.edges[id as usize]) {
            self.rewind(inner);
            for index in changes.0..changes.1 {
                let (slot, value) = self.changes[index as usize];
                self.set(slot, value);
            }
            self.add_edge(outer, from, exit);
            redirect(exit);
            next = previous;
        }
    }

    /// Gives the slots the values that they had when `join` was opened.
    pub fn rewind(&mut self, join: &Join) {
        for (slot, old, _) in self.log.drain(join.log_length..).rev() {
            self.values[slot.0 as usize] = old;
        }
    }

    /// Rewinds, and lists what arrives at `join`. `false` if that would take more than `most` values.
    pub fn gather(&mut self, join: &Join, incoming: &mut Incoming, most: usize) -> bool {
        self.rewind(join);
        let Incoming { edges, slots, values } = incoming;
        edges.clear();
        edges.extend(
            std::iter::successors(join.last_edge, |&id| self.edges[id as usize].previous)
                .map(|id| self.edges[id as usize]),
        );
        edges.reverse();
        slots.clear();
        values.clear();
        self.visit += 1;
        for (column, edge) in edges.iter().enumerate() {
            for &(slot, value) in &self.changes[edge.changes.0 as usize..edge.changes.1 as usize] {
                let (visit, row) = &mut self.visits[slot.0 as usize];
                if std::mem::replace(visit, self.visit) != self.visit {
                    if values.len() > most {
                        return false;
                    }
                    *row = slots.len() as u32;
                    slots.push(slot);
                    values.resize(values.len() + edges.len(), self.values[slot.0 as usize]);
                }
                values[*row as usize * edges.len() + column] = value;
            }
        }
        self.work += 4 * values.len();
        true
    }
}
