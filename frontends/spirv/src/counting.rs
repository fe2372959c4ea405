//! Recognising the loops that count up to a bound. They end by themselves, so they need no guard against running for ever.

use spirv::Op;

use crate::{
    binary::{Id, Inst},
    flow::Blocks,
    module::Module,
};

/// Steps and inclusive bounds up to this cannot make a counter wrap, whether or not it is signed.
const SMALL: u32 = 1 << 29;
/// Blocks and instructions that are searched, which keeps loops inside loops from costing the square of their size.
const MAX_BLOCKS_TO_TEST: usize = 3;
const MAX_SEARCHED: usize = 1 << 13;

impl<'a> Module<'a> {
    /// Whether it is `for (; i < n; i++)`, or has a small constant bound and step, and nothing else can change `i`.
    pub fn counts_to_an_end(&self, blocks: &Blocks<'a>, header: Id, merge: Inst) -> bool {
        self.counts(blocks, header, merge).is_some()
    }

    fn counts(&self, blocks: &Blocks<'a>, header: Id, merge: Inst) -> Option<()> {
        let (exit, continuing) = (merge.ids(0).next()?, merge.ids(1).next()?);
        let (start, last) = (blocks.get(header).ok()?.code.start, blocks.get(continuing).ok()?);
        let body = self.insts.get(start..last.code.end).filter(|body| body.len() <= MAX_SEARCHED)?;
        let made_by =
            |id: u32| body.iter().copied().find(|&inst| self.result_of(inst).is_some_and(|it| it.1 == Id(id)));
        let small = |id: u32| self.integer(Id(id)).ok().filter(|&number| number <= SMALL);

        let ends = std::iter::successors(blocks.get(header).ok(), |block| match block.terminator {
            Inst { op: Op::Branch, operands: &[next], .. } => blocks.get(Id(next)).ok(),
            _ => None,
        });
        let Inst { op: Op::BranchConditional, operands: &[condition, _, otherwise], .. } =
            ends.take(MAX_BLOCKS_TO_TEST).last()?.terminator
        else {
            return None;
        };
        // Slang leaves through a block that does nothing else.
        let leaves =
            Id(otherwise) == exit || blocks.get(Id(otherwise)).is_ok_and(|it| it.terminator.operands == [exit.0]);
        let Inst { op: comparison, operands: &[_, _, counter, bound], .. } = made_by(condition).filter(|_| leaves)?
        else {
            return None;
        };

        let counter = made_by(counter)?;
        let (next, is_counter): (_, &dyn Fn(u32) -> bool) = match *counter.operands {
            [_, id, ref incoming @ ..] if counter.op == Op::Phi && incoming.len() == 4 => {
                (incoming.chunks(2).find(|pair| Id(pair[1]) == continuing)?[0], &move |other| other == id)
            }
            [_, _, variable, ..]
                if counter.op == Op::Load && !self.is_variable(Id(variable)) && made_by(variable).is_none() =>
            {
                let mut writes = body.iter().filter(|inst| match inst.op {
                    Op::Store | Op::CopyMemory => inst.operands.first() == Some(&variable),
                    Op::FunctionCall | Op::ExtInst | Op::CopyObject => inst.rest(2).contains(&variable),
                    _ => false,
                });
                let (store, None) = (writes.next()?, writes.next()) else { return None };
                let is_last = store.op == Op::Store && store.offset >= self.insts[last.code.start].offset;
                let is_load =
                    move |id| made_by(id).is_some_and(|it| it.op == Op::Load && it.rest(2).starts_with(&[variable]));
                (*store.operands.get(1).filter(|_| is_last)?, &move |id| is_load(id))
            }
            _ => return None,
        };
        let Inst { op: Op::IAdd, operands: &[_, _, old, step], .. } = made_by(next)? else { return None };
        let step = small(step).filter(|&step| step > 0 && is_counter(old))?;
        let cannot_wrap = match comparison {
            Op::SLessThan | Op::ULessThan => step == 1 || small(bound).is_some(),
            Op::SLessThanEqual | Op::ULessThanEqual => small(bound).is_some(),
            _ => false,
        };
        let has_32_bits = self.number(counter.ids(0).next()?).is_ok_and(|number| number.bits() == 32);
        (cannot_wrap && has_32_bits).then_some(())
    }
}
