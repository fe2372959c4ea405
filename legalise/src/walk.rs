//! The walk: one pass over the IR, with an explicit stack, that evaluates what it can and appends the rest.

use dixel_ir::{self as ir, Contents, Function, InstId, Result, Run, Type, ensure, limits, op::Op};

use crate::{
    Formulas, Inst, Kind, Operand, Options, Origin, Position, Value,
    flow::Trials,
    memory::Pointer,
    state::{Meaning, Monotone, Rewindable},
};

/// How many steps of bookkeeping, or pooled scalars, count as one operation towards the limit.
pub const STEPS_PER_OPERATION: usize = 16;
const VALUES_PER_OPERATION: usize = 6;

pub struct Walker<'a> {
    pub ir: &'a Contents,
    pub options: Options,
    pub formulas: &'a mut dyn Formulas,
    pub now: &'a mut Rewindable,
    pub kept: &'a mut Monotone,
    pub trials: Trials,
    /// The instruction being walked, and whether it is precise.
    pub source: InstId,
    pub is_precise: bool,
}

impl<'a> Walker<'a> {
    pub fn new(
        ir: &'a Contents,
        options: Options,
        formulas: &'a mut dyn Formulas,
        now: &'a mut Rewindable,
        kept: &'a mut Monotone,
    ) -> Self {
        kept.failed_unrollings.clear();
        kept.work = 0;
        now.clear();
        Self { ir, options, formulas, now, kept, trials: Trials::NONE, source: InstId::at(0), is_precise: false }
    }

    pub fn function(&mut self, function: Function) -> Result<()> {
        let data = self.ir.function(function);
        self.declare_globals(function);
        self.now.cursor.is_open = true;
        self.source = InstId::at(data.insts.start);
        if self.is_for_vulkan() {
            self.declare_specialisation_constants();
        }
        for (position, &ty) in data.parameters.iter().enumerate() {
            self.kept.meanings[data.insts.start + position] =
                self.parameter(position as u32, ty, data.form.parameter(position));
        }
        self.enter(function, None);
        let is_observed = self.options.stops || self.traces();
        while !self.now.regions.is_empty() {
            self.review_trials();
            if self.now.cursor.is_skipping {
                self.skip_to_marker();
            }
            if is_observed {
                self.observed_inst()?;
            } else {
                self.straight_code(self.trials.limit)?;
            }
        }
        Ok(())
    }

    /// Walks one instruction, with its stops and its trace.
    #[cold]
    fn observed_inst(&mut self) -> Result<()> {
        let position = self.now.cursor.next;
        let inst = &self.ir.insts[position];
        self.point_at(position, inst);
        self.before_inst(inst);
        self.straight_code(0)?;
        self.after_inst(inst);
        Ok(())
    }

    /// Makes this the instruction that is being walked.
    #[inline]
    fn point_at(&mut self, position: usize, inst: &ir::Inst) {
        self.source = InstId::at(position);
        self.is_precise = inst.precise | self.now.cursor.is_in_precise_call;
    }

    /// Walks at least one instruction. It stops after one that may have changed where the walk goes on, or has taken
    /// the program's cost to `limit`.
    #[inline(never)]
    fn straight_code(&mut self, limit: usize) -> Result<()> {
        let (ir, start) = (self.ir, self.now.cursor.next);
        for (inst, position) in ir.insts[start..].iter().zip(start..) {
            let locate = |error| ir.locate(error, InstId::at(position));
            self.point_at(position, inst);
            if inst.op.is_flow() {
                self.now.cursor.next = position + 1;
                return self.flow(inst, ir.operands(inst)).map_err(locate);
            }
            self.inst(inst, ir.operands(inst)).map_err(locate)?;
            if self.now.cursor.is_skipping || self.now.cursor.cost >= limit {
                self.now.cursor.next = position + 1;
                return Ok(());
            }
        }
        unreachable!("a function ends with a marker")
    }

    #[inline(always)]
    fn inst(&mut self, inst: &ir::Inst, operands: &[ir::Operand]) -> Result<()> {
        let scalars = match inst.op {
            Op::Variable | Op::Access | Op::BufferPointer | Op::AtomicPointer | Op::MeshPayload | Op::Record => {
                let pointer = self.make_pointer(inst, operands);
                self.kept.meanings[self.source.index()] = Meaning::Pointer(pointer);
                return Ok(());
            }
            Op::Store => {
                let (ty, value) = self.typed_scalars(operands[1]);
                return self.store(self.pointer(operands[0]), ty, value);
            }
            Op::Copy => {
                return self.copy(self.pointer(operands[0]), self.pointer(operands[1]), self.pointee(operands[0]));
            }
            Op::Load => self.load(self.pointer(operands[0]), inst.ty)?,
            Op::Extract => self.extract(inst.ty, operands)?,
            Op::Construct => self.construct(inst.ty, operands),
            Op::Swizzle => self.swizzle(operands),
            Op::IsMapped => self.is_mapped(operands[0]),
            Op::Zero => self.zero(inst.ty),
            Op::Insert => self.insert(inst.ty, operands),
            Op::Transpose => self.transpose(inst.ty, operands[0]),
            Op::Select => {
                let [condition, if_true, if_false] = [0, 1, 2].map(|index| self.scalars(operands[index]));
                self.select(inst.ty, condition, if_true, if_false)
            }
            Op::Element | Op::NonUniformElement | Op::HeapHandle | Op::NonUniformHeapHandle => {
                self.indexed_resource(inst, operands)
            }
            Op::NumberedResource => self.numbered_resource(inst.ty, operands)?,
            Op::Convert | Op::Bitcast if keeps_bits(self.ir.type_of(operands[0]), inst.ty) => self.scalars(operands[0]),
            Op::TraceRay
            | Op::CallShader
            | Op::ReportHit
            | Op::DispatchMesh
            | Op::TraceHit
            | Op::HitFromQuery
            | Op::InvokeHit
            | Op::HitAttributes => self.lend_pointers(inst.op, inst.ty, operands)?,
            op if op.is_atomic() => self.atomic(inst.op, inst.ty, operands),
            _ => self.operation(inst.op, inst.ty, operands),
        };
        self.kept.meanings[self.source.index()] = Meaning::Scalars(inst.ty, scalars);
        Ok(())
    }

    /// How many operations the module has taken so far, with bookkeeping counted by its cost.
    pub fn size(&self) -> usize {
        let program = &self.now.program;
        let own = program.insts.len() + program.values.len() / VALUES_PER_OPERATION;
        self.kept.earlier_size + own + self.kept.work / STEPS_PER_OPERATION
    }

    pub fn has_room(&self, operations: usize) -> bool {
        self.size() + operations < limits::OPERATIONS
    }

    /// The builder has bounded the steps between two markers, so only markers and what expands need to ask.
    #[inline]
    pub fn check_room(&self, operations: usize) -> Result<()> {
        ensure!(
            self.has_room(operations),
            Limit,
            "the shader grows past the limit of {} operations",
            limits::OPERATIONS
        );
        Ok(())
    }

    /// Appends an instruction that will become about `cost` scalar ones.
    #[inline(always)]
    pub fn append(&mut self, kind: Kind, cost: u32) -> Position {
        let position = self.now.program.next_position();
        self.now.program.insts.push(Inst { kind, source: self.source });
        self.now.cursor.cost += cost as usize;
        position
    }

    #[inline]
    pub fn meaning(&mut self, operand: ir::Operand) -> Meaning {
        match operand {
            ir::Operand::Inst(id) => self.kept.meanings[id.index()],
            ir::Operand::Global(_) => Meaning::Pointer(self.pointer(operand)),
            _ => Meaning::Scalars(self.ir.type_of(operand), self.scalars(operand)),
        }
    }

    #[inline(always)]
    pub fn typed_scalars(&mut self, operand: ir::Operand) -> (Type, Run) {
        match operand {
            ir::Operand::Inst(id) if let Meaning::Scalars(ty, run) = self.kept.meanings[id.index()] => (ty, run),
            _ => (self.ir.type_of(operand), self.constant_scalars(operand)),
        }
    }

    /// The scalars of an operand; none for one that is no value.
    #[inline(always)]
    pub fn scalars(&mut self, operand: ir::Operand) -> Run {
        match operand {
            ir::Operand::Inst(id) if let Meaning::Scalars(_, run) = self.kept.meanings[id.index()] => run,
            _ => self.constant_scalars(operand),
        }
    }

    /// Pushes the scalars of a constant or a declared resource.
    #[inline(never)]
    fn constant_scalars(&mut self, operand: ir::Operand) -> Run {
        match operand {
            ir::Operand::Literal(literal) => self.literal(literal),
            ir::Operand::Constant(_) => {
                let value = self.scalar(operand);
                self.now.program.add_value(value)
            }
            ir::Operand::Resource(id) => self.resource(Origin::Declared(id), Value::ZERO),
            _ => Run::default(),
        }
    }

    #[inline]
    pub fn literal(&mut self, literal: ir::Literal) -> Run {
        let value = self.now.program.constants.number(literal);
        self.now.program.add_value(value)
    }

    #[inline]
    pub fn scalar(&mut self, operand: ir::Operand) -> Value {
        match operand {
            ir::Operand::Inst(id) if let Meaning::Scalars(_, run) = self.kept.meanings[id.index()] => self.at(run, 0),
            ir::Operand::Literal(literal) => self.now.program.constants.number(literal),
            ir::Operand::Constant(id) if let Some(value) = self.specialisation_constant(id) => value,
            ir::Operand::Constant(id) => self.now.program.constants.number(self.ir.constants[id.index()].value),
            _ => unreachable!("the verifier demands a scalar"),
        }
    }

    #[inline]
    pub fn pointer(&self, operand: ir::Operand) -> Pointer {
        match operand {
            ir::Operand::Inst(id) if let Meaning::Pointer(pointer) = self.kept.meanings[id.index()] => pointer,
            ir::Operand::Global(id) => self.kept.homes.global(id),
            _ => unreachable!("the verifier demands a pointer"),
        }
    }

    /// The type that a pointer points to.
    #[inline]
    pub fn pointee(&self, pointer: ir::Operand) -> Type {
        self.ir.types.pointee(self.ir.type_of(pointer)).map_or(Type::VOID, |(pointee, _)| pointee)
    }

    #[inline]
    pub fn at(&self, run: Run, index: u32) -> Value {
        self.now.program.values[(run.start + index) as usize]
    }

    pub fn unknown(&mut self) -> Value {
        let result = self.now.program.add_results(1);
        self.append(Kind::Unknown(result), 1);
        result
    }

    /// One scalar as an operand.
    pub fn scalar_operand(&mut self, ty: Type, value: Value) -> Operand {
        Operand::Value { ty, scalars: self.now.program.add_value(value) }
    }

    /// The scalars that `collect` pushes. It may append instructions on the way, but not call this again.
    pub fn collected(&mut self, collect: impl FnOnce(&mut Self, &mut Vec<Value>)) -> Run {
        let mut results = std::mem::take(&mut self.kept.scratch.results);
        results.clear();
        collect(self, &mut results);
        let run = self.now.program.add_values(&results);
        self.kept.scratch.results = results;
        run
    }

    /// Asks for these scalars, and all that they come from, to be computed as written.
    pub fn want_precise(&mut self, run: Run) {
        let Rewindable { program, precise_values, .. } = self.now;
        precise_values.extend_from_slice(program.scalars(run));
    }
}

/// Whether a conversion changes nothing but how the bits are read, or what a resource is taken for.
#[inline]
fn keeps_bits(from: Type, to: Type) -> bool {
    let (Some(from), Some(to)) = (from.numeric(), to.numeric()) else { return true };
    from == to || (from.scalar.is_integer() && to.scalar.is_integer() && from.scalar.bits() == to.scalar.bits())
}
