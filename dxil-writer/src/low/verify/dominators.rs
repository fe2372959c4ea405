//! The dominator tree, worked out afresh so that the builder's own is not trusted.
//!
//! In reducible flow a backward edge changes no dominator, so one pass in order finds each block's as the common
//! ancestor of its earlier predecessors. Each node also has a jump pointer, as in Myers's "An applicative random-access
//! stack" (1983), which makes a walk up the tree logarithmic.

/// A block's position in its function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId(u32);

impl BlockId {
    pub const ENTRY: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map(Self)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub target: BlockId,
    pub source: BlockId,
}

/// The source of each edge into a block. `edges` is sorted.
pub fn sources(edges: &[Edge], block: BlockId) -> impl Iterator<Item = BlockId> {
    let first = edges.partition_point(|edge| edge.target < block);
    edges[first..].iter().take_while(move |edge| edge.target == block).map(|edge| edge.source)
}

#[derive(Clone, Copy)]
struct Node {
    parent: BlockId,
    /// An ancestor, whose depth depends only on this node's.
    jump: BlockId,
    depth: u32,
}

/// By block; `None` for one that cannot be reached.
#[derive(Default)]
pub struct Dominators(Vec<Option<Node>>);

impl Dominators {
    pub fn compute(&mut self, block_count: usize, edges: &[Edge]) {
        self.0.clear();
        self.0.push(Some(Node { parent: BlockId::ENTRY, jump: BlockId::ENTRY, depth: 0 }));
        for block in BlockId::all().take(block_count).skip(1) {
            let reached = sources(edges, block).filter(|&source| self.is_reached(source));
            let parent = reached.reduce(|a, b| self.common_ancestor(a, b));
            self.0.push(parent.map(|parent| self.child_of(parent)));
        }
    }

    /// As in LLVM, every block dominates one that cannot be reached.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        !self.is_reached(b) || self.is_reached(a) && self.ancestor(b, self.node(a).depth) == a
    }

    fn is_reached(&self, block: BlockId) -> bool {
        matches!(self.0.get(block.index()), Some(Some(_)))
    }

    fn node(&self, block: BlockId) -> Node {
        self.0[block.index()].expect("only blocks that can be reached are in the tree")
    }

    /// Two jumps of one length in a row are merged into the child's.
    fn child_of(&self, parent: BlockId) -> Node {
        let first = self.node(parent);
        let second = self.node(first.jump);
        let are_equal = first.depth - second.depth == second.depth - self.node(second.jump).depth;
        Node { parent, jump: if are_equal { second.jump } else { parent }, depth: first.depth + 1 }
    }

    /// The block itself, if it is no deeper than `depth`.
    fn ancestor(&self, mut block: BlockId, depth: u32) -> BlockId {
        while self.node(block).depth > depth {
            let Node { parent, jump, .. } = self.node(block);
            block = if self.node(jump).depth >= depth { jump } else { parent };
        }
        block
    }

    fn common_ancestor(&self, a: BlockId, b: BlockId) -> BlockId {
        let mut a = self.ancestor(a, self.node(b).depth);
        let mut b = self.ancestor(b, self.node(a).depth);
        while a != b {
            let would_meet = self.node(a).jump == self.node(b).jump;
            let step = |block| if would_meet { self.node(block).parent } else { self.node(block).jump };
            a = step(a);
            b = step(b);
        }
        a
    }
}
