//! Structured regions and calls, as blocks and phis.
//!
//! A `return` or `continue` leaves one loop or switch at a time, with a flag that carries it on. Translators to
//! structured languages, such as those that run Direct3D on Vulkan, fail on some branches that leave several at once.

use dixel_ir::{Function, InstId, Operand, Result, ensure, limits, op::Op};
use dixel_spec::{
    bitcode::{BinaryOp, Predicate},
    ops::Lanes,
};

use super::{
    Lowerer, Run,
    ssa::{Exit, Incoming, Join, Slot},
};
use crate::low::{self, Block, Mark, Ty, Val};

/// The most instructions that are run needlessly to turn an `if` into selects.
const MAX_SPECULATED: usize = 10;

#[derive(Default)]
pub struct Cursor {
    pub next: usize,
    /// Whether the code up to the region's next marker never runs.
    pub skipping: bool,
    /// Whether the current block lacks its terminator.
    pub is_open: bool,
    pub precise: bool,
    /// The conditional branch that is the only way into the current block.
    arm: Option<Exit>,
    incoming: Incoming,
    /// How often the shader has ended other than by returning.
    aborts: u32,
    pub uses_waves: bool,
    /// Where the one call that sizes or dispatches a mesh is.
    pub mesh_call: Option<Block>,
}

pub enum Frame {
    /// An `if` whose condition is constant.
    Known {
        takes_else: bool,
    },
    If(Choice),
    Loop(Loop),
    Switch(Switch),
    Call(Call),
}

#[derive(Clone, Copy)]
pub struct Choice {
    join: Join,
    from: Block,
    condition: Val,
    /// Where the branch is in the body.
    position: usize,
    arms: [Val; 2],
    /// The way into the arm that has yet to start.
    pending: Option<Exit>,
}

pub struct Loop {
    header: Val,
    phis: Vec<(Slot, Val)>,
    exit: Join,
    start: Join,
    next: Option<Join>,
    aborts_before: u32,
    has_return: bool,
}

pub struct Switch {
    exit: Join,
    from: Block,
    /// The markers that control can enter at, last first. Each has a label unless the selector is constant.
    entries: Vec<(usize, Option<Val>)>,
    has_return: bool,
    /// Holds whether it was left by a `continue`.
    is_continuing: Slot,
}

pub struct Call {
    site: Option<InstId>,
    function: Function,
    exit: Join,
    result: Slot,
    /// Holds whether a loop or switch was left by a return.
    is_returning: Slot,
    was_precise: bool,
}

/// Edges and joins.
impl Lowerer<'_> {
    fn begin_block(&mut self, label: Val, dominator: Block, arm: Option<Exit>) {
        self.b.begin_block(label, dominator);
        (self.cursor.is_open, self.cursor.arm) = (true, arm);
    }

    fn resume(&mut self, block: Block) {
        self.b.resume(block);
        (self.cursor.is_open, self.cursor.arm) = (true, None);
    }

    /// Ends the current block with a branch. An empty arm is dropped, and the branch before it goes there instead.
    fn branch(&mut self, label: Val) -> (Block, Exit) {
        let block = self.b.current();
        self.cursor.is_open = false;
        match self.cursor.arm.take() {
            Some(arm)
                if self.b.body.last() == Some(&self.b.label(block))
                    && !self.b.operands(arm.branch).contains(&label) =>
            {
                self.b.body.pop();
                self.b.set_operand(arm.branch, arm.target, label);
                (self.b.dominator(block), arm)
            }
            _ => (block, Exit { branch: self.b.effect(low::Op::Branch, Ty::VOID, &[label]), target: 0 }),
        }
    }

    fn jump(&mut self, mut join: Join) -> Join {
        if self.cursor.is_open {
            let (from, exit) = self.branch(join.label);
            self.s.ssa.add_edge(&mut join, from, exit);
        }
        join
    }

    /// Goes on from a join, choosing between its values with phis, or with selects if `condition` is given.
    fn merge(&mut self, join: Join, condition: Option<Val>) -> Result<()> {
        let mut incoming = std::mem::take(&mut self.cursor.incoming);
        let fits = self.s.ssa.gather(&join, &mut incoming, limits::INSTRUCTIONS as usize);
        ensure!(fits, "too many variables change on too many paths here");
        match incoming.edges[..] {
            _ if condition.is_some() => {}
            [] => return Ok(()),
            [edge] if self.b.operands(edge.exit.branch).len() > 1 => {
                self.begin_block(join.label, edge.from, Some(edge.exit))
            }
            [edge] if self.b.body.last() == Some(&edge.exit.branch) => {
                self.b.body.pop();
                self.resume(edge.from);
            }
            [first, ref rest @ ..] => {
                let dominator = rest.iter().fold(first.from, |all, edge| self.b.common_dominator(all, edge.from));
                self.begin_block(join.label, dominator, None);
            }
        }
        let mut operands = Vec::new();
        for (&slot, values) in incoming.slots.iter().zip(incoming.values.chunks_mut(incoming.edges.len())) {
            values.iter_mut().for_each(|value| *value = self.b.resolve(*value));
            let merged = match condition {
                _ if values.iter().all(|&value| value == values[0]) => values[0],
                Some(condition) => self.b.select(condition, values[0], values[1]),
                None => {
                    operands.clear();
                    operands.extend(
                        values.iter().zip(&incoming.edges).flat_map(|(&value, edge)| [value, self.b.label(edge.from)]),
                    );
                    let ty = self.b[values[0]].ty;
                    self.b.effect(low::Op::Phi, ty, &operands)
                }
            };
            self.s.ssa.set(slot, merged);
        }
        self.cursor.incoming = incoming;
        Ok(())
    }

    fn new_join(&mut self) -> Join {
        self.s.ssa.join(self.b.new_label())
    }

    /// Ends the shader where it stands.
    pub(super) fn abort(&mut self) {
        self.b.effect(low::Op::Unreachable, Ty::VOID, &[]);
        (self.cursor.is_open, self.cursor.skipping) = (false, true);
        self.cursor.aborts += 1;
    }

    pub(super) fn is_in_loop(&self) -> bool {
        self.s.frames.iter().any(|frame| matches!(frame, Frame::Loop(_)))
    }

    /// The positions from here to the end of the current region, each with whether it is directly in that region.
    fn rest_of_region(&self) -> impl Iterator<Item = (usize, bool)> + use<'_> {
        let mut depth = Some(0usize);
        (self.cursor.next..).map_while(move |position| {
            let (before, op) = (depth?, self.ir.insts.get(position)?.op);
            depth = if op == Op::End { before.checked_sub(1) } else { Some(before + usize::from(op.opens_region())) };
            Some((position, before == 0))
        })
    }

    pub(super) fn skip_to_marker(&mut self) {
        let is_marker = |op: Op| op == Op::End || op.divides_region();
        let marker = self.rest_of_region().find(|&(position, direct)| direct && is_marker(self.ir.insts[position].op));
        self.cursor.next = marker.map_or(self.cursor.next, |(position, _)| position);
    }
}

/// Regions.
impl Lowerer<'_> {
    pub(super) fn flow(&mut self, id: InstId, op: Op, operands: &[Operand]) -> Result<()> {
        match op {
            Op::If => {
                let condition = self.scalar(operands[0]);
                self.begin_if(condition);
            }
            Op::Loop => self.begin_loop(),
            Op::Switch => self.begin_switch(operands[0]),
            Op::Call => self.begin_call(id, operands),
            Op::Return => self.return_(operands[0])?,
            Op::Break => self.break_(false)?,
            Op::Continue => self.continue_()?,
            _ => {
                let Some(mut frame) = self.s.frames.pop() else { return Ok(()) };
                self.cursor.skipping = false;
                self.next_part(&mut frame, id.index(), op == Op::End)?;
                self.cursor.skipping |= !self.cursor.is_open;
                if op != Op::End {
                    self.s.frames.push(frame);
                }
            }
        }
        Ok(())
    }

    fn next_part(&mut self, frame: &mut Frame, position: usize, is_end: bool) -> Result<()> {
        match frame {
            Frame::Known { takes_else } => self.cursor.skipping = !is_end && !*takes_else,
            Frame::If(choice) => {
                self.begin_else(choice);
                if is_end {
                    self.end_if(*choice)?;
                }
            }
            Frame::Loop(state) => {
                if let Some(next) = state.next.take() {
                    let next = self.jump(next);
                    self.merge(next, None)?;
                }
                if is_end {
                    self.end_loop(state)?;
                    self.go_on_returning(state.has_return)?;
                }
            }
            Frame::Switch(switch) => {
                self.begin_case(switch, position)?;
                if is_end {
                    let exit = self.jump(switch.exit);
                    self.merge(exit, None)?;
                    self.go_on_returning(switch.has_return)?;
                    if self.cursor.is_open {
                        self.leave_if(self.s.ssa.get(switch.is_continuing), Self::continue_)?;
                    }
                }
            }
            Frame::Call(call) => self.end_call(call)?,
        }
        Ok(())
    }

    fn begin_if(&mut self, condition: Val) {
        if let Some(known) = self.b.as_bits(condition) {
            self.cursor.skipping = known == 0;
            return self.s.frames.push(Frame::Known { takes_else: known == 0 });
        }
        let (join, from, position) = (self.new_join(), self.b.current(), self.b.body.len());
        let arms = [self.b.new_label(), self.b.new_label()];
        let (tested, then) =
            self.b.with_constant(BinaryOp::Xor, condition).map_or((condition, 0), |(flipped, _)| (flipped, 1));
        let branch = self.b.effect(low::Op::Branch, Ty::VOID, &[arms[then], arms[1 - then], tested]);
        self.begin_block(arms[0], from, Some(Exit { branch, target: then }));
        let pending = Some(Exit { branch, target: 1 - then });
        self.s.frames.push(Frame::If(Choice { join, from, condition, position, arms, pending }));
    }

    fn begin_else(&mut self, choice: &mut Choice) {
        if let Some(exit) = choice.pending.take() {
            choice.join = self.jump(choice.join);
            self.s.ssa.rewind(&choice.join);
            self.begin_block(choice.arms[1], choice.from, Some(exit));
        }
    }

    fn end_if(&mut self, choice: Choice) -> Result<()> {
        let (join, b) = (self.jump(choice.join), &mut *self.b);
        let is_scaffolding = |value| {
            choice.arms.contains(&value) || (b[value].op == low::Op::Branch && b.operands(value) == [join.label])
        };
        let arms = &b.body[choice.position + 1..];
        let is_short = join.edge_count == 2 && arms.len() <= MAX_SPECULATED + 4;
        if !is_short || !arms.iter().all(|&value| is_scaffolding(value) || can_speculate(&b[value])) {
            return self.merge(join, None);
        }
        let kept: Vec<_> = arms.iter().copied().filter(|&value| !is_scaffolding(value)).collect();
        b.body.truncate(choice.position);
        b.body.extend(kept);
        self.resume(choice.from);
        self.merge(join, Some(choice.condition))
    }

    /// The slots of the variables from outside the loop that its body may write.
    fn written_slots(&mut self) -> Vec<Slot> {
        let (ir, start) = (self.ir, self.cursor.next);
        let (mut roots, mut length) = (Vec::new(), 0);
        for (position, _) in self.rest_of_region() {
            let inst = &ir.insts[position];
            length += 1;
            roots.extend(ir.written_pointers(inst).map(|pointer| ir.root(pointer)));
            if let (Op::Call, &[Operand::Function(callee), ..]) = (inst.op, ir.operands(inst)) {
                roots.extend(ir.function(callee).written_globals.iter().map(|&global| Operand::Global(global)));
            }
        }
        self.s.ssa.work += length + roots.len();
        let is_outside = |root: &Operand| !matches!(root, Operand::Inst(id) if id.index() >= start);
        let mut leaves: Vec<_> =
            roots.into_iter().filter(is_outside).flat_map(|root| self.slots_behind(root)).collect();
        leaves.sort_unstable();
        leaves.dedup();
        leaves.into_iter().flat_map(|(first, count)| (0..count).map(move |offset| first.plus(offset))).collect()
    }

    fn begin_loop(&mut self) {
        let (exit, header, before) = (self.new_join(), self.b.new_label(), self.b.current());
        self.b.effect(low::Op::Branch, Ty::VOID, &[header]);
        self.begin_block(header, before, None);
        let entry = self.b.label(before);
        let phis = self.written_slots().into_iter().map(|slot| {
            let initial = self.s.ssa.get(slot);
            let ty = self.b[initial].ty;
            let phi = self.b.effect(low::Op::Phi, ty, &[initial, entry, initial, entry]);
            self.s.ssa.set(slot, phi);
            (slot, phi)
        });
        let phis = phis.collect();
        let (start, aborts_before) = (self.s.ssa.join(header), self.cursor.aborts);
        self.s.frames.push(Frame::Loop(Loop {
            header,
            phis,
            exit,
            start,
            next: None,
            aborts_before,
            has_return: false,
        }));
    }

    fn end_loop(&mut self, state: &Loop) -> Result<()> {
        let latch = self.cursor.is_open.then(|| self.branch(state.header).0);
        let can_end = latch.is_none() || state.exit.edge_count > 0 || self.cursor.aborts != state.aborts_before;
        ensure!(can_end, "the loop that ends here never stops, which DXIL forbids");
        for &(slot, phi) in &state.phis {
            let (initial, again) = (self.b.resolve(self.b.operands(phi)[0]), self.b.resolve(self.s.ssa.get(slot)));
            match latch.filter(|_| again != phi && again != initial).map(|latch| self.b.label(latch)) {
                Some(latch) => [(2, again), (3, latch)]
                    .into_iter()
                    .for_each(|(index, value)| self.b.set_operand(phi, index, value)),
                None => self.b.alias(phi, initial),
            }
        }
        self.merge(state.exit, None)
    }

    /// The depth of the innermost loop or switch.
    fn breakable(&self) -> usize {
        let depth = self.s.frames.iter().rposition(|frame| matches!(frame, Frame::Loop(_) | Frame::Switch(_)));
        depth.unwrap_or_else(|| unreachable!("the verifier demands a loop or switch"))
    }

    fn continue_(&mut self) -> Result<()> {
        let depth = self.breakable();
        if let Frame::Switch(Switch { is_continuing, .. }) = self.s.frames[depth] {
            self.s.ssa.set(is_continuing, self.b.i1(true));
            return self.break_(false);
        }
        self.leave_to(depth, |lowerer, frame| {
            if let Frame::Loop(state) = frame {
                // Opened this late so that it covers the variables that the body has declared by now.
                let next = state.next.unwrap_or_else(|| lowerer.s.ssa.sibling(&state.start, lowerer.b.new_label()));
                state.next = Some(lowerer.jump(next));
            }
        });
        Ok(())
    }

    /// Lets `jump` add an edge to a join of the frame at `depth`, and skips the code that follows.
    fn leave_to(&mut self, depth: usize, jump: impl FnOnce(&mut Self, &mut Frame)) {
        let mut frame = std::mem::replace(&mut self.s.frames[depth], Frame::Known { takes_else: false });
        jump(self, &mut frame);
        self.s.frames[depth] = frame;
        self.cursor.skipping = true;
    }

    /// Lowers `if condition { leave() }`.
    fn leave_if(&mut self, condition: Val, leave: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.begin_if(condition);
        if !self.cursor.skipping {
            leave(self)?;
        }
        self.cursor.skipping = false;
        self.s.frames.pop().map_or(Ok(()), |mut frame| self.next_part(&mut frame, 0, true))
    }

    fn break_(&mut self, is_return: bool) -> Result<()> {
        let depth = self.breakable();
        let condition = if self.must_stay_in_loop(depth) { self.opaque_true() } else { self.b.i1(true) };
        self.leave_if(condition, |lowerer| {
            lowerer.leave_to(depth, |lowerer, frame| {
                if let Frame::Loop(Loop { exit, has_return, .. }) | Frame::Switch(Switch { exit, has_return, .. }) =
                    frame
                {
                    (*exit, *has_return) = (lowerer.jump(*exit), *has_return || is_return);
                }
            });
            Ok(())
        })?;
        self.cursor.skipping = true;
        Ok(())
    }

    /// A block that always breaks is outside the loop to a driver, so lanes from different iterations would meet in
    /// its wave operations. As in DXC, such a break gets a condition that no optimiser can see through.
    fn must_stay_in_loop(&self, depth: usize) -> bool {
        let (true, [Frame::Loop(_), inner @ ..]) = (self.cursor.uses_waves, &self.s.frames[depth..]) else {
            return false;
        };
        let start =
            inner.iter().find_map(|frame| if let Frame::If(choice) = frame { Some(choice.position) } else { None });
        let is_wave = |&value: &Val| matches!(self.b[value].op, low::Op::Call(op) if op.info().lanes == Lanes::Wave);
        start.is_some_and(|start| self.b.body[start..].iter().rev().any(is_wave))
    }

    fn opaque_true(&mut self) -> Val {
        let zero = self.b.i32(0);
        let table = self.constant_table("dx.break.cond", &[zero]);
        let pointer = self.b.gep(table, &[zero], Mark::None);
        let loaded = self.b.load(pointer);
        self.b.compare(Predicate::Eq, loaded, zero)
    }

    fn begin_switch(&mut self, selector: Operand) {
        let (ir, selector) = (self.ir, self.scalar(selector));
        let is_marker = |op: Op| matches!(op, Op::Case | Op::Default | Op::End);
        let markers = self.rest_of_region().filter(|&(position, direct)| direct && is_marker(ir.insts[position].op));
        let markers: Vec<_> = markers.map(|(position, _)| position).collect();
        let end = markers[markers.len() - 1];
        self.s.ssa.work += end - self.cursor.next;

        // Adjacent markers lead to the same code, which starts at the last of them.
        let (mut cases, mut default, mut entry) = (Vec::new(), end, end);
        for (index, &position) in markers.iter().enumerate().rev() {
            entry = if markers.get(index + 1) == Some(&(position + 1)) { entry } else { position };
            let inst = &ir.insts[position];
            default = if inst.op == Op::Default { entry } else { default };
            cases.extend(ir.operands(inst).iter().rev().filter_map(|value| Some((value.as_u32()?, entry))));
        }

        let is_continuing = self.s.ssa.add_slots(1, self.b.i1(false));
        let (exit, from) = (self.new_join(), self.b.current());
        let known = self.b.as_u32(selector).or(cases.is_empty().then_some(0));
        let entries = if let Some(known) = known {
            vec![(cases.iter().find(|&&(value, _)| value == known).map_or(default, |&(_, entry)| entry), None)]
        } else {
            let mut positions: Vec<_> = cases.iter().map(|&(_, entry)| entry).chain([default]).collect();
            positions.sort_unstable();
            positions.dedup();
            let labels: Vec<_> = positions.iter().map(|_| self.b.new_label()).collect();
            let label = |entry| labels[positions.partition_point(|&position| position < entry)];
            let mut operands = vec![selector, label(default)];
            cases.iter().rev().for_each(|&(value, entry)| operands.extend([self.b.i32(value), label(entry)]));
            self.b.effect(low::Op::Switch, Ty::VOID, &operands);
            positions.into_iter().zip(labels.into_iter().map(Some)).rev().collect()
        };
        self.cursor.is_open = false;
        self.s.frames.push(Frame::Switch(Switch { exit, from, entries, has_return: false, is_continuing }));
    }

    fn begin_case(&mut self, switch: &mut Switch, position: usize) -> Result<()> {
        match switch.entries.pop_if(|&mut (entry, _)| entry == position) {
            None => {}
            Some((_, None)) => self.resume(switch.from),
            Some((_, Some(label))) => {
                let falls_in = self.cursor.is_open.then(|| self.s.ssa.sibling(&switch.exit, self.b.new_label()));
                let falls_in = falls_in.map(|join| self.jump(join));
                self.s.ssa.rewind(&switch.exit);
                self.begin_block(label, switch.from, None);
                if let Some(join) = falls_in.map(|join| self.jump(join)) {
                    self.merge(join, None)?;
                }
            }
        }
        Ok(())
    }
}

/// Calls.
impl Lowerer<'_> {
    fn begin_call(&mut self, site: InstId, operands: &[Operand]) {
        let Operand::Function(function) = operands[0] else { return };
        let first = self.ir.function(function).insts.start;
        for (index, &argument) in operands[1..].iter().enumerate() {
            self.s.results[first + index] = self.run(argument);
        }
        self.enter(function, Some(site));
    }

    /// Goes into a function whose parameters have their values, and gives the slots of its result.
    pub(super) fn enter(&mut self, function: Function, site: Option<InstId>) -> Slot {
        let (data, result) = (self.ir.function(function), self.s.ssa.next_slot());
        self.ir.types.for_each_scalar(data.result, &mut |scalar| {
            self.s.ssa.add_slots(1, self.b.number(Ty::of(scalar), 0));
        });
        let was_precise = std::mem::replace(&mut self.cursor.precise, self.b.precise);
        let is_returning = self.s.ssa.add_slots(1, self.b.i1(false));
        let exit = self.new_join();
        self.s.frames.push(Frame::Call(Call { site, function, exit, result, is_returning, was_precise }));
        self.cursor.next = data.insts.start + data.parameters.len();
        result
    }

    /// The innermost call's depth among the frames, and its slots.
    fn current_call(&self) -> (usize, Slot, Slot) {
        let mut frames = self.s.frames.iter().enumerate().rev();
        let found = frames.find_map(|(depth, frame)| {
            if let Frame::Call(call) = frame { Some((depth, call.result, call.is_returning)) } else { None }
        });
        found.unwrap_or_else(|| unreachable!("the outermost frame is a call"))
    }

    fn return_(&mut self, value: Operand) -> Result<()> {
        let (run, (_, result, _)) = (self.run(value), self.current_call());
        (0..run.len).for_each(|index| self.s.ssa.set(result.plus(index), self.s.pool[(run.start + index) as usize]));
        self.leave_function()
    }

    fn leave_function(&mut self) -> Result<()> {
        let (depth, _, is_returning) = self.current_call();
        let inner = &self.s.frames[depth + 1..];
        if inner.iter().any(|frame| matches!(frame, Frame::Loop(_) | Frame::Switch(_))) {
            self.s.ssa.set(is_returning, self.b.i1(true));
            return self.break_(true);
        }
        let is_last = inner.is_empty();
        self.leave_to(depth, |lowerer, frame| {
            if let (Frame::Call(call), false) = (frame, is_last) {
                call.exit = lowerer.jump(call.exit);
            }
        });
        Ok(())
    }

    fn go_on_returning(&mut self, has_return: bool) -> Result<()> {
        if has_return && self.cursor.is_open {
            let (.., is_returning) = self.current_call();
            self.leave_if(self.s.ssa.get(is_returning), Self::leave_function)?;
            self.s.ssa.set(is_returning, self.b.i1(false));
        }
        Ok(())
    }

    fn end_call(&mut self, call: &Call) -> Result<()> {
        if call.exit.edge_count > 0 {
            let exit = self.jump(call.exit);
            self.merge(exit, None)?;
        }
        self.cursor.precise = call.was_precise;
        if let Some(site) = call.site {
            let len = self.ir.types.scalars(self.ir.function(call.function).result);
            self.s.results[site.index()] = Run { start: self.s.pool.len() as u32, len };
            self.push_each(len, |lowerer, index| lowerer.s.ssa.get(call.result.plus(index)));
            self.cursor.next = site.index() + 1;
        }
        Ok(())
    }
}

fn can_speculate(inst: &low::Inst) -> bool {
    match inst.op {
        low::Op::Binary(BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem) => inst.ty.is_float(),
        low::Op::Binary(_) | low::Op::Cast(_) | low::Op::Compare(_) | low::Op::Select | low::Op::ExtractValue(_) => {
            true
        }
        low::Op::Call(op) => {
            op.info().lanes == Lanes::Solo && matches!(op.info().class, "unary" | "binary" | "tertiary")
        }
        _ => false,
    }
}
