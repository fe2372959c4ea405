//! A function's control flow: predecessors, dominators, reducibility and loops with no exit.

use super::Checker;
use crate::{
    module::{BlockId, FunctionId, Inst, InstId, Module, Span},
    rule::{Bitcode, Flow as Rules},
};

const ENTRY: usize = 0;
const UNREACHED: u32 = u32::MAX;

/// A block's place in the dominator tree.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: usize,
    /// An ancestor at a skew-binary distance, which makes common ancestors logarithmic to find.
    jump: usize,
    depth: u32,
    /// A subtree's blocks are numbered from `first`.
    first: u32,
    size: u32,
}

/// Its tables are kept from one function to the next.
#[derive(Default)]
pub(super) struct Flow {
    /// Targets, each with a source, sorted.
    edges: Vec<(BlockId, BlockId)>,
    /// By block, where its edges start; then the end.
    edge_starts: Vec<u32>,
    /// The reachable blocks in reverse post-order, and each block's place among them.
    order: Vec<usize>,
    rank: Vec<u32>,
    tree: Vec<Node>,
    /// By instruction, from the function's first.
    block_of: Vec<BlockId>,
    first_inst: usize,
}

pub(super) fn successors(module: &Module, block: Span<Inst>) -> &[BlockId] {
    &module[module.insts[block.range().end - 1].targets]
}

impl Flow {
    pub fn analyse(&mut self, checker: &Checker, function: FunctionId) {
        let (module, report) = (checker.module, checker.report);
        let (blocks, name) = (&module[module[function].blocks], module.quote(module[function].name));
        self.first_inst = module[function].insts.range().start;
        self.find_edges(module, blocks);
        self.order_blocks(module, blocks);
        self.build_tree();

        let starts_clean = self.predecessors(BlockId::new(ENTRY)).len() == 0;
        report.require(starts_clean, Bitcode::Valid, format_args!("the first block of {name} is branched to"));
        let mut retreating = self.edges.iter().filter(|(to, from)| self.rank[to.index()] <= self.rank[from.index()]);
        let is_reducible = retreating.all(|&(to, from)| self.dominates(to, from));
        report.require(is_reducible, Rules::Reducible, format_args!("{name} has a loop with more than one entry"));
        let can_end = self.all_reach_an_exit(module, blocks);
        report.require(can_end, Rules::DeadLoop, format_args!("{name} has a loop with no exit"));
    }

    fn find_edges(&mut self, module: &Module, blocks: &[Span<Inst>]) {
        self.edges.clear();
        self.block_of.clear();
        self.edge_starts.clear();
        self.edges.reserve(2 * blocks.len());
        self.block_of.reserve(blocks.iter().map(|block| block.range().len()).sum());
        self.edge_starts.resize(blocks.len() + 1, 0);
        for (index, &block) in blocks.iter().enumerate() {
            self.block_of.extend(block.range().map(|_| BlockId::new(index)));
            for &target in successors(module, block) {
                self.edges.push((target, BlockId::new(index)));
                self.edge_starts[target.index() + 1] += 1;
            }
        }
        self.edges.sort_unstable();
        (0..blocks.len()).for_each(|index| self.edge_starts[index + 1] += self.edge_starts[index]);
    }

    fn order_blocks(&mut self, module: &Module, blocks: &[Span<Inst>]) {
        self.order.clear();
        self.order.reserve(blocks.len());
        self.rank.clear();
        self.rank.resize(blocks.len(), UNREACHED);
        self.rank[ENTRY] = 0;
        let mut stack = Vec::with_capacity(blocks.len());
        stack.push((ENTRY, successors(module, blocks[ENTRY]).iter()));
        while let Some((block, rest)) = stack.last_mut() {
            match rest.find(|next| self.rank[next.index()] == UNREACHED) {
                Some(next) => {
                    self.rank[next.index()] = 0;
                    stack.push((next.index(), successors(module, blocks[next.index()]).iter()));
                }
                None => {
                    self.order.push(*block);
                    stack.pop();
                }
            }
        }
        self.order.reverse();
        self.order.iter().zip(0..).for_each(|(&block, rank)| self.rank[block] = rank);
    }

    /// Dominators over the forward edges alone. They are the true ones if the flow is reducible.
    fn build_tree(&mut self) {
        self.tree.clear();
        self.tree.resize(self.rank.len(), Node { size: 1, ..Node::default() });
        for &block in &self.order[1..] {
            let earlier = self.predecessors(BlockId::new(block)).map(BlockId::index);
            let earlier = earlier.filter(|&from| self.rank[from] < self.rank[block]);
            let parent = earlier.reduce(|a, b| self.common_ancestor(a, b)).expect("the search came from somewhere");
            let (near, far) = (self.tree[parent], self.tree[self.tree[parent].jump]);
            let is_even = near.depth - far.depth == far.depth - self.tree[far.jump].depth;
            let jump = if is_even { far.jump } else { parent };
            self.tree[block] = Node { parent, jump, depth: near.depth + 1, first: 0, size: 1 };
        }
        // Each child first takes its offset within its parent's run, and then the parent's start.
        for &block in self.order[1..].iter().rev() {
            let Node { parent, size, .. } = self.tree[block];
            self.tree[block].first = self.tree[parent].size;
            self.tree[parent].size += size;
        }
        for &block in &self.order[1..] {
            self.tree[block].first += self.tree[self.tree[block].parent].first;
        }
    }

    fn common_ancestor(&self, a: usize, b: usize) -> usize {
        let tree = &self.tree;
        let (mut deep, mut shallow) = if tree[a].depth >= tree[b].depth { (a, b) } else { (b, a) };
        while tree[deep].depth > tree[shallow].depth {
            let Node { parent, jump, .. } = tree[deep];
            deep = if tree[jump].depth >= tree[shallow].depth { jump } else { parent };
        }
        while deep != shallow {
            let (a, b) = (tree[deep], tree[shallow]);
            (deep, shallow) = if a.jump == b.jump { (a.parent, b.parent) } else { (a.jump, b.jump) };
        }
        deep
    }

    fn all_reach_an_exit(&self, module: &Module, blocks: &[Span<Inst>]) -> bool {
        let mut reaches: Vec<bool> = blocks.iter().map(|&block| successors(module, block).is_empty()).collect();
        let mut pending: Vec<usize> = self.order.iter().copied().filter(|&block| reaches[block]).collect();
        while let Some(block) = pending.pop() {
            let sources = self.predecessors(BlockId::new(block)).map(BlockId::index);
            pending.extend(sources.filter(|&from| !std::mem::replace(&mut reaches[from], true)));
        }
        self.order.iter().all(|&block| reaches[block])
    }

    /// Sorted, and once for each edge.
    pub fn predecessors(&self, block: BlockId) -> impl ExactSizeIterator<Item = BlockId> {
        let [start, end] = [0, 1].map(|next| self.edge_starts[block.index() + next] as usize);
        self.edges[start..end].iter().map(|&(_, from)| from)
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank[block.index()] != UNREACHED
    }

    /// Everything dominates a block that cannot be reached.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let Node { first, size, .. } = self.tree[above.index()];
        !self.is_reachable(below)
            || self.is_reachable(above) && self.tree[below.index()].first.wrapping_sub(first) < size
    }

    /// A number by which the blocks that a reachable block dominates come straight after it.
    pub fn preorder(&self, block: BlockId) -> u32 {
        self.tree[block.index()].first
    }

    pub fn block_of(&self, inst: InstId) -> BlockId {
        self.block_of[inst.index() - self.first_inst]
    }
}
