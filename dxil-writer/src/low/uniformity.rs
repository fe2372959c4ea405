//! Spreading non-uniformity forwards, from the values that state it to the handles that they index.
//!
//! It passes through arithmetic, phis and variables in memory. As in DXC, it does not pass through a resource: in
//! `a[b[non_uniform(i)].x]`, only the handle of `b` is marked.

use dixel_spec::ops::{Attribute, Lanes};

use super::{Builder, Mark, Module, Op, Val, ValueMap};

/// Each pass carries it once around the loops and through memory. After this many, every computed index is marked,
/// which is always safe.
const MAX_PASSES: u32 = 8;

impl Builder {
    /// `value` again, but one that may differ between lanes.
    pub fn non_uniform(&mut self, value: Val) -> Val {
        if self[value].op == Op::Number {
            return value;
        }
        self.has_non_uniform_values = true;
        let ty = self[value].ty;
        self.pure(Op::NonUniform, Mark::None, ty, &[value])
    }
}

impl Module {
    /// Marks the handles of an unswept body, and makes an alias of each [`Op::NonUniform`].
    pub(super) fn spread_non_uniformity(&mut self, body: &[Val]) {
        let mut reached = std::mem::take(&mut self.non_uniform_values);
        reached.clear();
        let has_settled = (0..MAX_PASSES).any(|_| !self.reach_further(body, &mut reached));
        for &value in body {
            if self[value].op == Op::Handle {
                let index = self.resolve(self.operands(value)[1]);
                if self[index].op != Op::Number && (!has_settled || reached.get(index).is_some()) {
                    self.set_mark(value, Mark::NonUniform);
                }
            }
        }
        for &value in body {
            if self[value].op == Op::NonUniform {
                self.alias(value, self.operands(value)[0]);
            }
        }
        self.non_uniform_values = reached;
    }

    /// One pass. Tells whether it reached anything new.
    fn reach_further(&self, body: &[Val], reached: &mut ValueMap<()>) -> bool {
        let before = reached.len();
        for &value in body {
            let result = match self[value].op {
                Op::Store => self.base_of(self.operands(value)[0]),
                Op::Call(op) if op.info().attribute != Attribute::ReadNone || op.info().lanes != Lanes::Solo => {
                    continue;
                }
                Op::Label | Op::Handle | Op::Alias => continue,
                _ => value,
            };
            let is_reached = |&operand: &Val| reached.get(self.resolve(operand)).is_some();
            let is_non_uniform = self[value].op == Op::NonUniform || self.operands(value).iter().any(is_reached);
            if is_non_uniform && reached.get(result).is_none() {
                reached.insert(result, ());
            }
        }
        reached.len() > before
    }
}
