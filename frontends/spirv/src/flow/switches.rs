//! Switches: the order of their cases, and loops that are left from inside them.

use dixel_ir::{Literal, Result, Type, Value, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use super::{Construct, Walk, blocks::Block};
use crate::{
    binary::{Id, Inst},
    reader::Few,
};

struct Case {
    label: Id,
    values: Few<u32>,
    is_default: bool,
}

pub struct Switch {
    pub merge: Id,
    /// Those yet to come, the next one last.
    cases: Vec<Case>,
    /// Inside a loop, the variable that says whether to leave that too.
    flag: Option<Value>,
    /// The merge of the loop, once the flag has been set.
    left_loop: Option<Id>,
}

impl Switch {
    pub fn next_label(&self) -> Option<Id> {
        self.cases.last().map(|case| case.label)
    }
}

impl Walk<'_, '_> {
    pub(super) fn begin_switch(&mut self, inst: &Inst, selection: Option<&Inst>) -> Result<Option<Id>> {
        let Some(merge) = selection.map(|it| it.id(0)).transpose()? else { bail!("a switch has no merge") };
        let (selector, pairs) = self.selector(inst)?;
        let mut cases = vec![Case { label: inst.id(1)?, values: Few::new(), is_default: true }];
        let mut positions = FxHashMap::from_iter([(inst.id(1)?, 0)]);
        for (value, label) in pairs {
            let position = *positions.entry(label).or_insert(cases.len());
            cases.extend((position == cases.len()).then(|| Case { label, values: Few::new(), is_default: false }));
            cases[position].values.push(value);
        }
        let cases = self.in_order_of_falls(cases, &positions, merge)?;
        let is_in_loop = self.constructs.iter().any(|construct| matches!(construct, Construct::Loop { .. }));
        let flag = is_in_loop.then(|| self.reader.b.variable_with(Type::BOOL, false)).transpose()?;
        self.reader.b.begin_switch(selector)?;
        self.hint(selection)?;
        self.next_case(Switch { merge, cases, flag, left_loop: None })
    }

    /// A selector of 32 bits, and its value for each label.
    fn selector(&mut self, inst: &Inst) -> Result<(Value, Vec<(u32, Id)>)> {
        let reader = &mut *self.reader;
        let (value, bits) = (reader.integer(inst.id(0)?, false)?, reader.number_of(inst.id(0)?)?.bits());
        if bits < 64 {
            let pairs =
                inst.rest(2).as_chunks().0.iter().map(|&[value, label]| (value & u32::MAX >> (32 - bits), Id(label)));
            return Ok((reader.b.cast(value, dixel_ir::Scalar::U32)?, pairs.collect()));
        }
        let (mut selector, mut pairs) = (0u32.into(), Vec::new());
        for (&[low, high, label], number) in inst.rest(2).as_chunks().0.iter().zip(1u32..) {
            let literal = Literal::from_bits(dixel_ir::Scalar::U64, u64::from(high) << 32 | u64::from(low));
            selector = reader.b.equal(value, literal).and_then(|is_it| reader.b.select(is_it, number, selector))?;
            pairs.push((number, Id(label)));
        }
        Ok((selector, pairs))
    }

    /// The cases, the last one first, with each right before the one that it falls into.
    fn in_order_of_falls(
        &mut self,
        cases: Vec<Case>,
        positions: &FxHashMap<Id, usize>,
        merge: Id,
    ) -> Result<Vec<Case>> {
        let mut seen = FxHashSet::from_iter([merge]);
        if let Some(&Construct::Loop { merge, continuing, .. }) =
            self.constructs.iter().rfind(|it| matches!(it, Construct::Loop { .. }))
        {
            seen.extend([merge, continuing]);
        }
        let (mut falls, mut is_fallen_into) = (vec![None; cases.len()], vec![false; cases.len()]);
        for (position, case) in cases.iter().enumerate().filter(|(_, case)| case.label != merge) {
            let mut waiting = Few::from_slice(&[case.label]);
            while let Some(label) = waiting.pop() {
                match positions.get(&label).filter(|_| label != merge) {
                    Some(&other) if other != position => (falls[position], is_fallen_into[other]) = (Some(other), true),
                    _ if seen.insert(label) => waiting.extend(self.successors(label)?),
                    _ => {}
                }
            }
        }
        self.reader.steps += seen.len();
        let starts = (0..cases.len()).filter(|&position| !is_fallen_into[position]);
        let (mut cases, mut ordered) = (Vec::from_iter(cases.into_iter().map(Some)), Vec::new());
        for start in starts {
            ordered.extend(std::iter::successors(Some(start), |&it| falls[it]).map_while(|it| cases[it].take()));
        }
        dixel_ir::ensure!(ordered.len() == cases.len(), "the cases of a switch fall into each other in a circle");
        ordered.reverse();
        Ok(ordered)
    }

    fn successors(&self, label: Id) -> Result<Few<Id>> {
        let &Block { merge, terminator, .. } = self.blocks.get(label)?;
        Ok(match (merge, terminator.op) {
            // All that leaves an inner loop or switch for a case of this one goes through its merge.
            (Some(merge @ Inst { op: Op::LoopMerge, .. }), _) | (Some(merge), Op::Switch) => {
                Few::from_slice(&[merge.id(0)?])
            }
            (_, Op::Branch) => terminator.ids(0).collect(),
            (_, Op::BranchConditional) => terminator.ids(1).take(2).collect(),
            _ => Few::new(),
        })
    }

    pub(super) fn next_case(&mut self, mut switch: Switch) -> Result<Option<Id>> {
        let b = &mut self.reader.b;
        if let Some(Case { label, values, is_default }) = switch.cases.pop() {
            if is_default { b.begin_default() } else { b.begin_case(&values) }?;
            self.constructs.push(Construct::Switch(switch));
            return self.follow(label);
        }
        b.end()?;
        if let Some((flag, merge)) = switch.flag.zip(switch.left_loop) {
            let (is_set, edge) = (b.load(flag)?, self.edge(merge)?);
            self.jump_if(is_set, true, edge)?;
        }
        self.merge_at(switch.merge)
    }

    pub(super) fn break_through_switch(&mut self, merge: Id) -> Result<()> {
        for construct in self.constructs.iter_mut().rev() {
            if let Construct::Switch(Switch { flag: Some(flag), left_loop, .. }) = construct {
                *left_loop = Some(merge);
                self.reader.b.store(*flag, true)?;
                break;
            }
        }
        self.reader.b.break_()
    }
}
