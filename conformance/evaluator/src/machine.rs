//! Threads and control flow. The threads of a group take turns, each as far as its next barrier.

use dixel_validator_shim::module::{BlockId, FunctionId, GlobalId, Inst, InstId, Op, TypeId, ValueId};
use rustc_hash::FxHashMap;

use crate::{
    debugger::{Debugger, Pause},
    digest::Digest,
    effects::{Effects, Place},
    number::Doubt,
    operations::{Invocation, Record},
    program::{Program, Routine},
    value::{Handle, Pointer, Value},
    world::World,
};

/// Why a run did not come to its end.
#[derive(Debug)]
pub enum Stop {
    OutOfSteps,
    Unsupported(String),
}

pub type Result<T> = std::result::Result<T, Stop>;

pub fn unsupported<T>(cause: impl ToString) -> Result<T> {
    Err(Stop::Unsupported(cause.to_string()))
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Running,
    AtBarrier,
    Done,
}

#[derive(Clone, Copy)]
struct Frame {
    function: FunctionId,
    block: BlockId,
    next: InstId,
    /// The caller's value for the result.
    result: Option<ValueId>,
}

#[derive(Default)]
pub struct Thread {
    pub status: Status,
    pub invocation: Invocation,
    pub locals: Vec<Vec<Value>>,
    pub records: Vec<Record>,
    pub statics: FxHashMap<GlobalId, Vec<Value>>,
    /// By value. DXIL has no recursion, so each needs only one.
    registers: Vec<Value>,
    frames: Vec<Frame>,
    /// The routine's pointer parameters, by position, with what each points to.
    references: Vec<(usize, Pointer, TypeId)>,
}

pub struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub routine: &'a Routine<'a>,
    pub world: &'a mut World,
    pub effects: Effects,
    /// Groupshared variables and constant tables.
    pub shared: FxHashMap<GlobalId, Vec<Value>>,
    /// The one whose turn it is.
    pub thread: Thread,
    step_limit: u64,
    debugger: Option<Debugger>,
}

pub fn run<'a>(
    routine: &'a Routine<'a>,
    threads: &[u32],
    world: &'a mut World,
    step_limit: u64,
) -> (Effects, Option<Stop>) {
    let mut machine = Machine::new(routine, world, step_limit);
    let stop = machine.run_group(threads).err();
    (machine.effects, stop)
}

/// Runs the first thread of a debug module a line at a time.
pub fn step_through<'a>(routine: &'a Routine<'a>, world: &'a mut World, step_limit: u64) -> Result<Vec<Pause>> {
    let mut machine = Machine { debugger: Some(Debugger::default()), ..Machine::new(routine, world, step_limit) };
    machine.run_group(&[0])?;
    Ok(machine.debugger.unwrap_or_default().pauses)
}

impl<'a> Machine<'a> {
    fn new(routine: &'a Routine<'a>, world: &'a mut World, step_limit: u64) -> Self {
        let program = routine.program;
        let effects = Effects { reached: vec![false; program.module.insts.len()], ..Effects::default() };
        let (shared, thread) = Default::default();
        Self { program, routine, world, effects, shared, thread, step_limit, debugger: None }
    }

    fn run_group(&mut self, indices: &[u32]) -> Result<()> {
        let mut waiting = Vec::new();
        for &index in indices {
            self.start_thread(index);
            waiting.extend(self.take_turn()?);
        }
        while !waiting.is_empty() {
            for thread in std::mem::take(&mut waiting) {
                self.thread = thread;
                waiting.extend(self.take_turn()?);
            }
        }
        Ok(())
    }

    fn start_thread(&mut self, index: u32) {
        let module = self.program.module;
        let registers = self.program.constants.clone();
        self.thread = Thread { invocation: Invocation::new(index), registers, ..Thread::default() };
        for (index, parameter) in module[self.routine.function].arguments.range().enumerate() {
            let ty = module.values[parameter].ty;
            self.thread.registers[parameter] = match module[ty].pointee() {
                None => self.make_up(("parameter", index), ty),
                Some(pointee) => {
                    let contents = self.make_up(("parameter", index), pointee);
                    let pointer = self.allocate(&contents);
                    self.thread.references.push((index, pointer, pointee));
                    Value::Pointer(pointer)
                }
            };
        }
        self.push_frame(self.routine.function, None);
        // An entry point calls them itself.
        if self.routine.entry.is_none() {
            self.program.constructors().into_iter().rev().for_each(|function| self.push_frame(function, None));
        }
    }

    /// A value that comes from outside. Its scalars go by their byte offsets, so another layout shows.
    pub fn make_up(&self, key: (&str, usize), ty: TypeId) -> Value {
        let mut leaves = self.program.layouts.leaves(self.program.module, ty).into_iter();
        self.program.assemble(ty, &mut |_| match leaves.next() {
            Some((offset, Some(format))) => self.world.number((key, offset), format).into(),
            Some((offset, None)) => Handle::named(format_args!("{key:?}"), offset as u32).into(),
            None => Value::Nothing,
        })
    }

    /// Records a value that goes outside.
    pub fn publish(&mut self, value: &Value, ty: TypeId, place: impl Fn(u64) -> Place) {
        let mut scalars = Vec::new();
        value.flatten(&mut scalars);
        for (scalar, (offset, _)) in scalars.iter().zip(self.program.layouts.leaves(self.program.module, ty)) {
            let number = match scalar {
                Value::Number(number) => *number,
                Value::Handle(handle) => Digest::of(handle, self.world).fingerprint(self.world),
                _ => continue,
            };
            self.effects.written.insert(place(offset), number);
        }
    }

    /// Runs the current thread, and gives it back if it has more to do.
    fn take_turn(&mut self) -> Result<Option<Thread>> {
        self.thread.status = Status::Running;
        while self.thread.status == Status::Running {
            self.step()?;
        }
        if self.thread.status == Status::AtBarrier {
            return Ok(Some(std::mem::take(&mut self.thread)));
        }
        for (index, pointer, ty) in std::mem::take(&mut self.thread.references) {
            let contents = self.load(pointer, ty);
            self.publish(&contents, ty, |offset| Place::Parameter { index, offset });
        }
        Ok(None)
    }

    pub fn value(&self, id: ValueId) -> &Value {
        &self.thread.registers[id.index()]
    }

    fn frame(&mut self) -> &mut Frame {
        self.thread.frames.last_mut().expect("a running thread is in a function")
    }

    fn step(&mut self) -> Result<()> {
        self.effects.steps += 1;
        if self.effects.steps > self.step_limit {
            return Err(Stop::OutOfSteps);
        }
        let module = self.program.module;
        let id = self.frame().next;
        self.frame().next = InstId::new(id.index() + 1);
        self.effects.reached[id.index()] = true;
        if self.debugger.is_some() {
            let mut debugger = self.debugger.take().unwrap_or_default();
            self.observe(&mut debugger, id);
            self.debugger = Some(debugger);
        }

        let inst = &module[id];
        let (operands, targets) = (&module[inst.operands], &module[inst.targets]);
        match inst.op {
            Op::Branch if operands.is_empty() => self.jump(targets[0]),
            Op::Branch => {
                let condition = self.value(operands[0]).number()?;
                self.effects.depend_on(condition.doubt());
                self.jump(targets[usize::from(condition.bits == 0)]);
            }
            Op::Switch => {
                let selector = self.value(operands[0]).number()?;
                self.effects.depend_on(selector.doubt());
                let case = operands[1..].iter().position(|&label| module.int(label) == Some(selector.bits));
                self.jump(targets[case.map_or(0, |case| case + 1)]);
            }
            Op::Return => self.leave(operands.first().copied()),
            Op::Unreachable => {
                self.effects.depend_on(Doubt::Undefined);
                self.thread.status = Status::Done;
            }
            Op::Call { callee, .. } if !module[callee].is_declaration => self.call(callee, inst)?,
            _ => {
                let value = self.compute(id)?;
                if let Some(result) = inst.result {
                    self.thread.registers[result.index()] = value;
                }
            }
        }
        Ok(())
    }

    /// Enters a block. Its phis all read before any is written.
    fn jump(&mut self, block: BlockId) {
        let module = self.program.module;
        let from = *self.frame();
        let insts = module[module[from.function].blocks][block.index()];
        let mut inputs = Vec::new();
        for id in insts.ids().take_while(|&id| module[id].op == Op::Phi) {
            self.effects.reached[id.index()] = true;
            let phi = &module[id];
            let edge = module[phi.targets].iter().position(|&source| source == from.block);
            inputs
                .push((phi.result, edge.map_or(Value::Nothing, |edge| self.value(module[phi.operands][edge]).clone())));
        }
        *self.frame() = Frame { block, next: InstId::new(insts.range().start + inputs.len()), ..from };
        for (result, input) in inputs {
            self.thread.registers[result.expect("a phi has a value").index()] = input;
        }
    }

    fn push_frame(&mut self, function: FunctionId, result: Option<ValueId>) {
        let next = InstId::new(self.program.module[function].insts.range().start);
        self.thread.frames.push(Frame { function, block: BlockId::new(0), next, result });
    }

    fn call(&mut self, callee: FunctionId, call: &Inst) -> Result<()> {
        let module = self.program.module;
        if self.thread.frames.iter().any(|frame| frame.function == callee) {
            return unsupported("recursion");
        }
        for (parameter, &argument) in module[callee].arguments.range().zip(&module[call.operands]) {
            self.thread.registers[parameter] = self.value(argument).clone();
        }
        self.push_frame(callee, call.result);
        Ok(())
    }

    fn leave(&mut self, returned: Option<ValueId>) {
        let frame = self.thread.frames.pop().expect("a running thread is in a function");
        if self.thread.frames.is_empty() {
            self.thread.status = Status::Done;
        }
        let Some(returned) = returned else { return };
        let value = self.value(returned).clone();
        match frame.result {
            Some(result) => self.thread.registers[result.index()] = value,
            None => self.publish(&value, self.program.module[returned].ty, |offset| Place::Returned { offset }),
        }
    }
}
