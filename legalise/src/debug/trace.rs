//! Following the source's calls and variables through the walk.
//!
//! Each slot of a named variable is *watched*, so that a store or a phi can tell whose value it is. A slot has several
//! watchers while it is passed to a function by pointer.

use dixel_ir::{self as ir, Function, GlobalId, InstId, SourceLocal};

use crate::{
    ArrayId, Position, Value,
    memory::{Part, Pointer},
    ssa::Slot,
    state::Meaning,
    walk::Walker,
};

/// An index into [`Trace::frames`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FrameId(pub u32);

/// One inlining of a function. The first is the function that is being legalised.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub function: Function,
    /// With the call.
    pub caller: Option<(FrameId, InstId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableId {
    /// By its position among the locals of the frame's source function.
    Local(u32),
    Global(GlobalId),
}

/// A variable of the source, in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub frame: FrameId,
    pub id: VariableId,
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The instructions that follow belong to this frame.
    Frame(FrameId),
    /// One scalar of a variable is given a value.
    Assigned { variable: Variable, scalar: u32, value: Value },
    /// Paths have met, and this is what one scalar of a variable holds on all of them.
    Merged { variable: Variable, scalar: u32, value: Value },
    /// The leaf of this number lives in an array.
    InMemory { variable: Variable, leaf: u32, array: ArrayId },
}

#[derive(Clone, Copy)]
struct Watch {
    slot: Slot,
    variable: Variable,
    scalar: u32,
    /// The slot's watcher before this one.
    previous: Option<u32>,
}

#[derive(Default)]
pub struct Trace {
    pub frames: Vec<Frame>,
    /// Each comes before the instruction at its position.
    pub events: Vec<(Position, Event)>,
    current: FrameId,
    /// A stack, with those of the current frame last.
    watches: Vec<Watch>,
    /// By slot.
    last_watches: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Default)]
pub struct TraceMark {
    frames: usize,
    events: usize,
    current: FrameId,
    watches: usize,
}

impl Trace {
    pub(crate) fn mark(&self) -> TraceMark {
        let Self { frames, events, current, watches, last_watches: _ } = self;
        TraceMark { frames: frames.len(), events: events.len(), current: *current, watches: watches.len() }
    }

    pub(crate) fn rewind(&mut self, to: &TraceMark) {
        self.drop_watches(to.watches);
        let Self { frames, events, current, watches: _, last_watches: _ } = self;
        frames.truncate(to.frames);
        events.truncate(to.events);
        *current = to.current;
    }

    fn drop_watches(&mut self, kept: usize) {
        for Watch { slot, previous, .. } in self.watches.drain(kept..).rev() {
            self.last_watches[slot.index()] = previous;
        }
    }

    fn watch(&mut self, slot: Slot, variable: Variable, scalar: u32) {
        if self.last_watches.len() <= slot.index() {
            self.last_watches.resize(slot.index() + 1, None);
        }
        let previous = self.last_watches[slot.index()].replace(self.watches.len() as u32);
        self.watches.push(Watch { slot, variable, scalar, previous });
    }

    /// Notes an event for each variable that has the slot, unless `event` gives none.
    fn tell_watchers(&mut self, position: Position, slot: Slot, event: impl Fn(Variable, u32) -> Option<Event>) {
        let mut next = self.last_watches.get(slot.index()).copied().flatten();
        while let Some(Watch { variable, scalar, previous, .. }) = next.map(|index| self.watches[index as usize]) {
            self.events.extend(event(variable, scalar).map(|event| (position, event)));
            next = previous;
        }
    }

    pub(super) fn assign(&mut self, position: Position, slot: Slot, value: Value, is_to_parameters: bool) {
        let current = self.current;
        self.tell_watchers(position, slot, |variable, scalar| {
            (!is_to_parameters || variable.frame == current).then_some(Event::Assigned { variable, scalar, value })
        });
    }

    pub(crate) fn merge(&mut self, position: Position, slot: Slot, value: Value) {
        self.tell_watchers(position, slot, |variable, scalar| Some(Event::Merged { variable, scalar, value }));
    }

    pub(crate) fn leave(&mut self, position: Position) {
        let Some((caller, _)) = self.frames[self.current.0 as usize].caller else { return };
        let own = self.watches.iter().rev().take_while(|watch| watch.variable.frame == self.current).count();
        self.drop_watches(self.watches.len() - own);
        self.current = caller;
        self.events.push((position, Event::Frame(caller)));
    }
}

impl<'a> Walker<'a> {
    #[cold]
    pub fn enter_frame(&mut self, function: Function, site: Option<InstId>) {
        let trace = &mut self.now.trace;
        let caller = site.map(|site| (trace.current, site));
        trace.current = FrameId(trace.frames.len() as u32);
        trace.frames.push(Frame { function, caller });
        trace.events.push((self.now.program.next_position(), Event::Frame(trace.current)));
        if site.is_none() {
            self.show_globals(function);
        }
        let data = self.ir.function(function);
        if !data.parameters.is_empty() {
            self.show_locals(InstId::at(data.insts.start));
        }
    }

    fn show_globals(&mut self, function: Function) {
        for id in self.ir.mentioned_globals([function]) {
            if self.ir.globals[id.index()].source.is_some() {
                self.show(VariableId::Global(id), ir::Operand::Global(id));
            }
        }
    }

    /// Those that hold from `start` on.
    pub(super) fn show_locals(&mut self, start: InstId) {
        let function = self.now.trace.frames[self.now.trace.current.0 as usize].function;
        let locals: &'a [SourceLocal] = self.ir.function(function).source.as_ref().map_or(&[], |it| &it.locals);
        let first = locals.partition_point(|local| local.start < start);
        for (local, index) in locals[first..].iter().take_while(|local| local.start == start).zip(first as u32..) {
            let is_mentioned = match local.holder {
                ir::Operand::Global(id) => self.kept.homes.has_global(id),
                _ => true,
            };
            if is_mentioned {
                self.show(VariableId::Local(index), local.holder);
            }
        }
    }

    fn show(&mut self, id: VariableId, holder: ir::Operand) {
        let variable = Variable { frame: self.now.trace.current, id };
        let position = self.now.program.next_position();
        let assigned = |scalar, value| (position, Event::Assigned { variable, scalar, value });
        let pointer = match holder {
            ir::Operand::Global(_) => self.pointer(holder),
            ir::Operand::Inst(made) => match self.kept.meanings[made.index()] {
                Meaning::Pointer(pointer) => pointer,
                Meaning::Scalars(_, run) => {
                    let events = (0..).zip(self.now.program.scalars(run)).map(|(scalar, &it)| assigned(scalar, it));
                    return self.now.trace.events.extend(events);
                }
            },
            ir::Operand::Literal(_) | ir::Operand::Constant(_) => {
                let value = self.scalar(holder);
                return self.now.trace.events.push(assigned(0, value));
            }
            _ => return,
        };
        // A pointer that a call passes is assigned to its parameter once the frame is open.
        let is_assigned_next = self.now.trace.frames[variable.frame.0 as usize].caller.is_some()
            && matches!(holder, ir::Operand::Inst(made) if self.ir.insts[made.index()].op == ir::op::Op::Parameter);
        self.for_each_number(pointer, self.pointee(holder), &mut 0, &mut |walker, part| {
            let Part::Slots { first, count, scalar } = part else { return };
            for offset in 0..count {
                let value = walker.now.ssa.get(first.plus(offset));
                walker.now.trace.watch(first.plus(offset), variable, scalar + offset);
                if !value.is_unset() && !is_assigned_next {
                    walker.now.trace.events.push(assigned(scalar + offset, value));
                }
            }
        });
        self.show_arrays(variable, pointer, holder);
    }

    fn show_arrays(&mut self, variable: Variable, pointer: Pointer, holder: ir::Operand) {
        let position = self.now.program.next_position();
        for (leaf, array) in self.whole_arrays(pointer, self.pointee(holder)) {
            self.now.trace.events.push((position, Event::InMemory { variable, leaf, array }));
        }
    }
}
