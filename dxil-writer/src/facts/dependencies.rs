//! Which inputs each output depends on, through data and through branches. Drivers use this to skip work for extra
//! views, so an answer may be too large but never too small.

use std::ops::Range;

use arrayvec::ArrayVec;
use dixel_container::{
    psv::{Dependencies, DependencyTable, ScalarSet},
    signature::rows_used,
};
use dixel_spec::ops::DxOp;

use super::{outline::Outline, usage::Access};
use crate::{
    low::{Builder, Module, Op, Val, ValueMap},
    signature::{Signatures, Which},
};

/// Passes over a function after which every output is taken to depend on everything.
const MAX_PASSES: u32 = 16;

/// A bit for each scalar of a [`Source`].
type Sources = u64;

/// What is traced at one time.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// As many of a signature's scalars as fit a word, from this one on.
    Signature(Which, u32),
    View,
}

fn bits(mut set: Sources) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// The scalars that an access may touch.
#[inline]
fn scalars(signatures: &Signatures, access: &Access) -> ScalarSet {
    let element = &signatures[access.which][access.element];
    let Some(start) = element.start else { return 0 };
    let first = 4 * u32::from(start.row) + u32::from(start.column) + access.column;
    let in_row = |row: u32| -> ScalarSet { 1 << (first + 4 * row) };
    match access.row {
        Some(row) if row < element.rows.into() => in_row(row),
        Some(_) => 0,
        None => (0..element.rows.into()).fold(0, |set, row| set | in_row(row)),
    }
}

/// Fills tables that are empty. `phases` end with the entry function.
pub fn trace(
    module: &Builder,
    phases: &[Val],
    outlines: &[Outline],
    signatures: &Signatures,
    all: &mut Dependencies,
    scratch: &mut Scratch,
) {
    let mut sources = ArrayVec::<_, 5>::new();
    for (which, read) in [(Which::Inputs, DxOp::LoadInput), (Which::Third, DxOp::LoadPatchConstant)] {
        if module.has_called(read) {
            let end = 4 * u32::from(rows_used(&signatures[which])[0]);
            (0..end.div_ceil(Sources::BITS))
                .for_each(|word| sources.push(Source::Signature(which, word * Sources::BITS)));
        }
    }
    if module.has_called(DxOp::ViewID) {
        sources.push(Source::View);
    }
    for &source in &sources {
        for (&phase, outline) in phases.iter().zip(outlines).rev() {
            let mut flow = Flow::new(module, phase, outline, scratch);
            flow.start_at_reads(&outline.accesses, signatures, source, all);
            flow.run(source);
            flow.end_at_writes(&outline.accesses, signatures, source, all);
        }
    }
}

impl Source {
    /// Notes that `sinks` depend on these of its scalars.
    fn record(self, table: &mut DependencyTable, scalars: Sources, sinks: ScalarSet) {
        let Self::Signature(_, first) = self else {
            table.of_view_id |= if scalars == 0 { 0 } else { sinks };
            return;
        };
        let end = first + Sources::BITS - scalars.leading_zeros();
        if table.of_source.len() < end as usize {
            table.of_source.resize(end.next_multiple_of(16) as usize, 0);
        }
        bits(scalars).for_each(|scalar| table.of_source[first as usize + scalar] |= sinks);
    }

    /// Those of its scalars that any of `sinks` depends on.
    #[cold]
    fn recorded(self, table: &DependencyTable, sinks: ScalarSet) -> Sources {
        let Self::Signature(_, first) = self else { return (table.of_view_id & sinks != 0).into() };
        let own = table.of_source.iter().skip(first as usize).zip(0..Sources::BITS);
        own.fold(0, |all, (affected, scalar)| all | Sources::from(affected & sinks != 0) << scalar)
    }
}

#[derive(Clone, Default)]
struct BlockFlow {
    /// The place of its label in the body.
    start: usize,
    /// The first and the last block that it branches to.
    targets: Option<(usize, usize)>,
    /// What decides whether it runs.
    control: Sources,
    /// What decides where it goes.
    condition: Sources,
}

/// Buffers that outlive one compilation.
#[derive(Default)]
pub struct Scratch {
    block_of_label: ValueMap<usize>,
    blocks: Vec<BlockFlow>,
    depends_on: Vec<Sources>,
}

struct Flow<'a> {
    module: &'a Module,
    body: &'a [Val],
    block_of_label: &'a ValueMap<usize>,
    blocks: &'a mut [BlockFlow],
    /// By value. A variable in memory has what was ever stored to it.
    depends_on: &'a mut [Sources],
}

impl<'a> Flow<'a> {
    fn new(module: &'a Module, function: Val, outline: &Outline, scratch: &'a mut Scratch) -> Self {
        let Scratch { block_of_label, blocks, depends_on } = scratch;
        let body = module.body(function);
        depends_on.clear();
        depends_on.resize(module.value_count(), 0);
        block_of_label.clear();
        blocks.clear();
        for &start in &outline.labels {
            block_of_label.insert(body[start], blocks.len());
            blocks.push(BlockFlow { start, ..BlockFlow::default() });
        }
        let mut end = body.len();
        for block in blocks.iter_mut().rev() {
            let targets = module.operands(body[end - 1]).iter().filter_map(|&operand| block_of_label.get(operand));
            block.targets = targets.clone().min().copied().zip(targets.max().copied());
            end = block.start;
        }
        Self { module, body, block_of_label, blocks, depends_on }
    }

    /// The blocks between a branch and the place where all its paths have met again. Control flow is structured, so
    /// they are a run of the layout.
    fn controlled_by(&self, branch: usize) -> Range<usize> {
        let (mut wanted, mut seen) = (branch + 1..branch + 1, branch..branch);
        loop {
            let next = if seen.end < wanted.end {
                seen.end += 1;
                seen.end - 1
            } else if seen.start > wanted.start {
                seen.start -= 1;
                seen.start
            } else {
                return wanted;
            };
            let (first, last) = self.blocks[next].targets.unwrap_or((self.blocks.len(), self.blocks.len()));
            wanted = if first <= branch && first <= next { wanted.start.min(first) } else { wanted.start }
                ..wanted.end.max(last);
        }
    }

    fn start_at_reads(&mut self, accesses: &[Access], signatures: &Signatures, source: Source, all: &Dependencies) {
        for read in accesses.iter().filter(|access| !access.is_write) {
            let touched = scalars(signatures, read);
            self.depends_on[read.call.index()] = match (read.which, source) {
                // Only the patch-constant function reads outputs, and the entry function has been traced before it.
                (Which::Outputs, _) => source.recorded(&all.inputs_to_outputs[0], touched),
                (which, Source::Signature(traced, first)) if which == traced => (touched >> first) as Sources,
                _ => 0,
            };
        }
    }

    fn end_at_writes(&self, accesses: &[Access], signatures: &Signatures, source: Source, all: &mut Dependencies) {
        for write in accesses.iter().filter(|access| access.is_write) {
            let table = match (source, write.which) {
                (Source::Signature(Which::Third, _), Which::Third) => continue,
                (Source::Signature(Which::Third, _), _) => &mut all.patch_to_outputs,
                (_, Which::Third) => &mut all.inputs_to_patch_or_primitive,
                (_, which) => &mut all.inputs_to_outputs[usize::from(signatures[which][write.element].stream)],
            };
            let sources = self.depends_on[write.call.index()] | self.blocks[write.block].control;
            source.record(table, sources, scalars(signatures, write));
        }
    }

    fn run(&mut self, source: Source) {
        // What the reads gave is new to the first pass.
        let mut again = self.pass(0, source).looks_back_to;
        for pass in 1..=MAX_PASSES {
            let Some(mut start) = again else { return };
            if pass == MAX_PASSES {
                let everything = self.depends_on.iter().fold(0, |all, set| all | set);
                self.blocks.iter_mut().for_each(|block| block.control = everything);
                start = 0;
            }
            let Pass { gains, looks_back_to, .. } = self.pass(start, source);
            again = looks_back_to.filter(|_| gains != 0);
        }
    }

    /// Goes over the body from a label on.
    #[inline(never)]
    fn pass(&mut self, start: usize, source: Source) -> Pass {
        let (insts, pool) = self.module.tables();
        let mut pass = Pass::default();
        for &value in &self.body[start..] {
            // With one length, one bounds check serves both tables.
            let depends_on = &mut self.depends_on[..insts.len()];
            let inst = &insts[value.index()];
            let operands = || &pool[inst.operand_range()];
            match inst.op {
                Op::Binary(_) if let &[a, b] = operands() => {
                    depends_on[value.index()] = depends_on[a.index()] | depends_on[b.index()];
                }
                Op::ExtractValue(_) => depends_on[value.index()] = depends_on[pool[inst.operand_range().start].index()],
                Op::Call(DxOp::ViewID) => depends_on[value.index()] = (source == Source::View).into(),
                Op::Call(_) if let [_callee, _opcode, arguments @ ..] = operands() => {
                    depends_on[value.index()] |= of_all(depends_on, arguments);
                }
                Op::Compare(_) | Op::Cast(_) | Op::Select => depends_on[value.index()] = of_all(depends_on, operands()),
                _ => self.follow(value, &mut pass),
            }
        }
        pass
    }

    /// An instruction that may have to do with control flow or memory.
    #[inline(never)]
    fn follow(&mut self, value: Val, pass: &mut Pass) {
        let (module, labels, block) = (self.module, self.block_of_label, pass.block);
        let block_of = |label| labels.get(label).copied().unwrap_or_else(|| unreachable!("a live label has a block"));
        let op = module[value].op;
        if op == Op::Label {
            pass.block = block_of(value);
            return;
        }
        let operands = module.operands(value);
        let set = match op {
            Op::Phi => operands.chunks(2).fold(0, |all, pair| {
                let from = &self.blocks[block_of(pair[1])];
                all | self.depends_on[pair[0].index()] | from.control | from.condition
            }),
            Op::Branch => of_all(self.depends_on, operands.get(2..).unwrap_or_default()),
            Op::Switch => self.depends_on[operands[0].index()],
            _ => of_all(self.depends_on, operands),
        };
        match op {
            Op::Branch | Op::Switch => {
                if let Some((first, _)) = self.blocks[block].targets.filter(|&(first, _)| first <= block) {
                    pass.look_back_to(self.blocks[first].start);
                }
                // What controls a branch controls all that the branch does.
                if pass.grow(&mut self.blocks[block].condition, set) && set & !self.blocks[block].control != 0 {
                    self.controlled_by(block).for_each(|controlled| self.blocks[controlled].control |= set);
                }
            }
            Op::Store | Op::Atomic(_) | Op::CompareExchange => {
                let inner = |&pointer: &Val| {
                    matches!(module[pointer].op, Op::Gep | Op::Cast(_)).then(|| module.operands(pointer)[0])
                };
                let variable = std::iter::successors(Some(operands[0]), inner).last().unwrap_or(value);
                pass.grow(&mut self.depends_on[variable.index()], set | self.blocks[block].control);
                pass.look_back_to(0);
            }
            _ => {}
        }
        pass.grow(&mut self.depends_on[value.index()], set);
    }
}

fn of_all(depends_on: &[Sources], values: &[Val]) -> Sources {
    values.iter().fold(0, |all, &value| all | depends_on[value.index()])
}

/// What one pass over a body has met so far.
#[derive(Default)]
struct Pass {
    block: usize,
    /// Not a flag: rustc 1.95 optimises `has_grown |= is_new` here to `has_grown = true`.
    gains: Sources,
    /// The first place whose instructions may need what later ones have gained.
    looks_back_to: Option<usize>,
}

impl Pass {
    /// Whether the set has gained anything.
    fn grow(&mut self, set: &mut Sources, more: Sources) -> bool {
        let gains = more & !*set;
        *set |= gains;
        self.gains |= gains;
        gains != 0
    }

    fn look_back_to(&mut self, place: usize) {
        self.looks_back_to = Some(self.looks_back_to.map_or(place, |known| known.min(place)));
    }
}
