//! Edges, and the phis where they meet.

use dixel_legalise::{Edge, JoinId};

use super::Exit;
use crate::{
    low::{self, Block, Val},
    lower::Lowerer,
    quirks,
};

#[derive(Clone, Copy, Default)]
pub struct JoinState {
    label: Option<Val>,
    last_edge: Option<u32>,
    pub edge_count: u32,
    pub is_loop_exit: bool,
}

#[derive(Clone, Copy)]
pub struct EdgeData {
    from: Block,
    exit: Exit,
    /// Where its values start among the incoming ones.
    first_value: usize,
    /// The edge before it to the same join.
    previous: Option<u32>,
}

impl Lowerer<'_> {
    pub(super) fn label_of(&mut self, join: JoinId) -> Val {
        *self.s.flow.joins[join.index()].label.get_or_insert_with(|| self.b.new_label())
    }

    /// Goes along an edge, if control can get here.
    pub(super) fn jump(&mut self, edge: Edge) {
        if self.s.flow.is_open {
            let label = self.label_of(edge.join);
            let (from, exit) = self.branch(label);
            self.add_edge(edge, from, exit);
            self.note_exit(Some(edge.join));
        }
    }

    pub(super) fn add_edge(&mut self, edge: Edge, from: Block, exit: Exit) {
        let first_value = self.s.flow.incoming.len();
        for phi in self.program.phis_of(edge.join) {
            let value = self.value(self.program.incoming(phi, edge.number));
            self.s.flow.incoming.push(value);
        }
        let flow = &mut self.s.flow;
        let join = &mut flow.joins[edge.join.index()];
        flow.edges.push(EdgeData { from, exit, first_value, previous: join.last_edge });
        join.last_edge = Some(flow.edges.len() as u32 - 1);
        join.edge_count += 1;
    }

    /// Lends out the edges of a join, in order.
    fn with_edges(&mut self, join: JoinId, work: impl FnOnce(&mut Self, &[EdgeData])) {
        let flow = &mut self.s.flow;
        let mut edges = std::mem::take(&mut flow.merging);
        let numbers = std::iter::successors(flow.joins[join.index()].last_edge, |&it| flow.edges[it as usize].previous);
        edges.clear();
        edges.extend(numbers.map(|number| flow.edges[number as usize]));
        edges.reverse();
        work(self, &edges);
        self.s.flow.merging = edges;
    }

    /// What an edge brings for the phi at `index`.
    fn incoming(&self, edge: &EdgeData, index: usize) -> Val {
        self.b.resolve(self.s.flow.incoming[edge.first_value + index])
    }

    /// Goes on from a join.
    pub(super) fn merge(&mut self, join: JoinId) {
        self.with_edges(join, |lowerer, edges| {
            if edges.is_empty() {
                return;
            }
            lowerer.enter(join, edges);
            for (index, phi) in lowerer.program.phis_of(join).iter().enumerate() {
                let merged = lowerer.common_value(edges, index).unwrap_or_else(|| lowerer.phi(edges, index));
                lowerer.define(phi.result, merged);
            }
        });
    }

    fn enter(&mut self, join: JoinId, edges: &[EdgeData]) {
        let label = self.label_of(join);
        match *edges {
            [EdgeData { from, exit, .. }]
                if self.b.operands(exit.branch) == [label] && self.b.body.last() == Some(&exit.branch) =>
            {
                self.b.body.pop();
                self.resume(from);
            }
            [EdgeData { from, exit, .. }]
                if self.b[exit.branch].op == low::Op::Branch && self.b.operands(exit.branch).len() > 1 =>
            {
                self.begin_block(label, from, Some(exit));
            }
            [EdgeData { from, exit, .. }] if self.b[exit.branch].op == low::Op::Switch => {
                self.begin_block(label, from, None);
                self.note_case(exit);
            }
            _ => {
                let dominator = self.b.common_dominator(edges[0].from, edges[1..].iter().map(|edge| edge.from));
                self.begin_block(label, dominator, None);
            }
        }
        if quirks::EXIT_BLOCKS && self.s.flow.joins[join.index()].is_loop_exit {
            self.s.flow.arm = None;
        }
    }

    /// The one value that will do on every edge. A constant, unlike an instruction, is available on the paths that
    /// never wrote the variable too.
    fn common_value(&self, edges: &[EdgeData], index: usize) -> Option<Val> {
        let mut values = edges.iter().map(|edge| self.incoming(edge, index));
        let first = values.clone().find(|&value| !self.b.is_unset(value)).unwrap_or(self.incoming(&edges[0], index));
        let is_constant = self.b.as_bits(first).is_some();
        values.all(|value| value == first || (is_constant && self.b.is_unset(value))).then_some(first)
    }

    fn phi(&mut self, edges: &[EdgeData], index: usize) -> Val {
        self.with_list(|lowerer, operands| {
            operands.extend(edges.iter().flat_map(|edge| [lowerer.incoming(edge, index), lowerer.b.label(edge.from)]));
            let ty = lowerer.b[operands[0]].ty;
            lowerer.b.effect(low::Op::Phi, ty, operands)
        })
    }

    /// Chooses between the values of a join's two edges with selects.
    pub(super) fn merge_by_selects(&mut self, join: JoinId, condition: Val) {
        self.with_edges(join, |lowerer, edges| {
            for (index, phi) in lowerer.program.phis_of(join).iter().enumerate() {
                let merged =
                    lowerer.b.select(condition, lowerer.incoming(&edges[0], index), lowerer.incoming(&edges[1], index));
                lowerer.define(phi.result, merged);
            }
        });
    }

    /// Sends the edges of `inner` along `onward` instead. Nothing but that edge may use the phis of `inner`.
    pub(super) fn thread_edges(&mut self, inner: JoinId, onward: Edge) {
        let label = self.label_of(onward.join);
        self.with_edges(inner, |lowerer, edges| {
            for edge in edges {
                for (index, phi) in lowerer.program.phis_of(inner).iter().enumerate() {
                    lowerer.define(phi.result, lowerer.incoming(edge, index));
                }
                lowerer.b.set_operand(edge.exit.branch, edge.exit.target, label);
                lowerer.add_edge(onward, edge.from, edge.exit);
            }
        });
    }
}
