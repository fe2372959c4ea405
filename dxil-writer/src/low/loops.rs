//! Whether a finished loop counts to an end.
//!
//! A header's phi has the operands `[initial, entry, again, latch]`. Values are numbered as they are made, so one that
//! is older than the header's label comes from outside the loop.

use dixel_spec::{
    bitcode::{BinaryOp, Predicate},
    ops::DxOp,
};

use super::{Module, Op, Val};

/// How many instructions deep a loop's bound may be computed within the loop.
const MAX_BOUND_DEPTH: u32 = 4;

impl Module {
    /// Whether `branch`, which every iteration runs, is sure to take its way out at last.
    ///
    /// A counter with an odd step takes every value of its type, so it is enough that one of them fails the test.
    pub(super) fn counts_to_exit(&self, header: Val, latch: Val, branch: Val, exit: Val) -> bool {
        let (Op::Branch, &[if_true, _, condition]) = (self[branch].op, self.operands(branch)) else { return false };
        let condition = self.resolve(condition);
        let Op::Compare(predicate) = self[condition].op else { return false };
        let [counter, bound] = [0, 1].map(|index| self.resolve(self.operands(condition)[index]));
        self.is_counter(counter, latch)
            && self.is_invariant(bound, header, MAX_BOUND_DEPTH)
            && self.can_give(predicate, bound, exit == if_true)
    }

    /// The other operand and the constant, if `value` adds one to an integer.
    fn as_increment(&self, value: Val) -> Option<(Val, u64)> {
        if self[value].op != Op::Binary(BinaryOp::Add) || self[value].ty.is_float() {
            return None;
        }
        let [term, step] = [0, 1].map(|index| self.resolve(self.operands(value)[index]));
        Some((term, self.as_bits(step)?))
    }

    fn is_counter(&self, value: Val, latch: Val) -> bool {
        let phi = self.as_increment(value).map_or(value, |(term, _)| term);
        if self[phi].op != Op::Phi {
            return false;
        }
        let &[_, _, again, source] = self.operands(phi) else { return false };
        source == latch
            && self.as_increment(self.resolve(again)).is_some_and(|(term, step)| term == phi && step % 2 == 1)
    }

    fn is_invariant(&self, value: Val, header: Val, depth: u32) -> bool {
        let value = self.resolve(value);
        match self[value].op {
            _ if value < header => true,
            Op::Number | Op::Function | Op::View => true,
            Op::Binary(_) | Op::Cast(_) | Op::ExtractValue(_) | Op::Handle | Op::Call(DxOp::CBufferLoadLegacy) => {
                depth > 0 && self.operands(value).iter().all(|&operand| self.is_invariant(operand, header, depth - 1))
            }
            _ => false,
        }
    }

    /// Whether some integer, compared with `bound`, gives `outcome`.
    fn can_give(&self, predicate: Predicate, bound: Val, outcome: bool) -> bool {
        use Predicate::*;
        let holds_if_equal = matches!(predicate, UGe | ULe | SGe | SLe);
        let mask = self[bound].ty.mask();
        // With any other bound, a number beside it gives the opposite of what the bound itself gives.
        let extreme = match predicate {
            Eq | Ne => return true,
            ULt | UGe => 0,
            UGt | ULe => mask,
            SLt | SGe => mask / 2 + 1,
            SGt | SLe => mask / 2,
            FloatEq | FloatGt | FloatGe | FloatLt | FloatLe | FloatNe => return false,
        };
        holds_if_equal == outcome || self.as_bits(bound).is_some_and(|bound| bound != extreme)
    }
}
