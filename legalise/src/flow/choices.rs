//! `if` and `switch`. With a constant condition, only the code that runs is walked.

use dixel_ir::{Hint, Result, Run, op::Op};

use super::Frame;
use crate::{Case, JoinId, Kind, Value, ssa::Slot, walk::Walker};

#[derive(Clone, Copy)]
pub struct Switch {
    pub exit: JoinId,
    /// Where its entries start in their stack.
    first_entry: usize,
    pub has_return: bool,
    /// Holds whether it was left by a `continue`.
    pub is_continuing: Slot,
}

/// A marker at which control can enter a switch.
#[derive(Clone, Copy)]
pub struct Entry {
    marker: usize,
    /// There is none if the selector is constant.
    join: Option<JoinId>,
}

impl Walker<'_> {
    pub(super) fn begin_if(&mut self, condition: Value, hint: Option<Hint>) {
        if let Some(known) = self.now.program.as_u32(condition) {
            let takes_else = known == 0;
            self.now.cursor.is_skipping = takes_else;
            self.now.regions.frames.push(Frame::Decided { takes_else });
            return;
        }
        let join = self.open_join(Some(condition));
        self.append(Kind::If { join, hint }, 2);
        self.now.regions.frames.push(Frame::If { join, is_in_else: false });
    }

    pub(super) fn begin_else(&mut self, join: JoinId) {
        self.jump(join);
        self.now.ssa.restore(join);
        self.append(Kind::Else(join), 0);
        self.now.cursor.is_open = true;
        self.pop_frame();
        self.now.regions.frames.push(Frame::If { join, is_in_else: true });
    }

    pub(super) fn end_if(&mut self, join: JoinId) -> Result<()> {
        self.pop_frame();
        self.merge(join)
    }

    pub(super) fn begin_switch(&mut self, selector: Value, hint: Option<Hint>) {
        let mut cases = std::mem::take(&mut self.kept.scratch.cases);
        let default = self.list_cases(&mut cases);
        let is_continuing = self.now.ssa.add_slots(1, Value::FALSE);
        let first_entry = self.now.regions.entries.len();
        let known = if cases.is_empty() { Some(0) } else { self.now.program.as_u32(selector) };
        let exit = self.open_join(known.is_none().then_some(selector));
        match known {
            Some(known) => {
                let marker = cases.iter().find(|&&(value, _)| value == known).map_or(default, |&(_, marker)| marker);
                self.now.regions.entries.push(Entry { marker, join: None });
            }
            None => self.branch_to_cases(exit, &cases, default, hint),
        }
        self.kept.scratch.cases = cases;
        self.now.cursor.is_open = false;
        self.now.regions.frames.push(Frame::Switch(Switch { exit, first_entry, has_return: false, is_continuing }));
    }

    /// Lists the values that do not lead to the default, in the order of their markers. Gives the default's marker.
    fn list_cases(&mut self, cases: &mut Vec<(u32, usize)>) -> usize {
        let insts = &self.ir.insts;
        let is_marker = |position: usize| matches!(insts[position].op, Op::Case | Op::Default | Op::End);
        cases.clear();
        let mut default = None;
        let mut entry = 0;
        for (position, is_direct) in self.rest_of_region() {
            if !is_direct || !is_marker(position) {
                continue;
            }
            // Adjacent markers lead to the same code, which starts at the last of them.
            entry = entry.max(position);
            while insts[entry].op != Op::End && is_marker(entry + 1) {
                entry += 1;
            }
            let inst = &insts[position];
            if inst.op == Op::Default {
                default = Some(entry);
            }
            cases.extend(self.ir.operands(inst).iter().filter_map(|value| Some((value.as_u32()?, entry))));
        }
        self.kept.work += entry - self.now.cursor.next;
        let default = default.unwrap_or(entry);
        cases.retain(|&(_, marker)| marker != default);
        default
    }

    fn branch_to_cases(&mut self, exit: JoinId, cases: &[(u32, usize)], default: usize, hint: Option<Hint>) {
        let first_entry = self.now.regions.entries.len();
        let first_case = self.now.program.cases.len();
        let default = self.open_entry(default);
        for same_marker in cases.chunk_by(|a, b| a.1 == b.1) {
            let join = self.open_entry(same_marker[0].1);
            self.now.program.cases.extend(same_marker.iter().map(|&(value, _)| Case { value, join }));
        }
        // Only the default can be out of order.
        let entries = &mut self.now.regions.entries[first_entry..];
        let earlier = entries[1..].partition_point(|entry| entry.marker < entries[0].marker);
        entries[..=earlier].rotate_left(1);
        entries.reverse();
        let cases = Run::between(first_case, self.now.program.cases.len());
        self.append(Kind::Switch { exit, cases, default, hint }, 1 + cases.len);
    }

    /// A join whose first edge comes from the switch. A second comes if the case before falls through.
    fn open_entry(&mut self, marker: usize) -> JoinId {
        let join = self.open_join(None);
        self.now.ssa.add_edge(join, &mut self.kept.work);
        self.now.regions.entries.push(Entry { marker, join: Some(join) });
        join
    }

    pub(super) fn begin_case(&mut self, switch: &Switch) -> Result<()> {
        let entries = &mut self.now.regions.entries;
        let is_own = entries.len() > switch.first_entry;
        match entries.pop_if(|entry| is_own && entry.marker == self.source.index()) {
            Some(Entry { join: Some(join), .. }) => self.merge(join)?,
            Some(Entry { join: None, .. }) => self.now.cursor.is_open = true,
            None => {}
        }
        Ok(())
    }

    pub(super) fn end_switch(&mut self, switch: &Switch) -> Result<()> {
        self.pop_frame();
        if self.now.program[switch.exit].condition.is_some() {
            self.merge(switch.exit)?;
        } else {
            self.merge_if_parted(switch.exit)?;
        }
        if switch.has_return {
            self.go_on_returning()?;
        }
        self.leave_if(self.now.ssa.get(switch.is_continuing), Self::continue_)
    }
}
