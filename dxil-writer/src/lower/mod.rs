//! Lowering: one pass forwards over a legal program, which turns each of its instructions into the low IR.
//!
//! Nothing is decided here that another output would need too. What is left is DXIL's own: scalar operations, blocks,
//! addresses and handles. The low builder folds and merges what it is given, so a branch may still turn out to be
//! constant. The code that it leads away from is passed over.

mod algebra;
mod atomics;
mod buffers;
mod convert;
mod flow;
mod formulas;
mod forwarding;
mod handles;
mod linkage;
mod linked_types;
mod mangle;
mod math;
mod memory;
mod nodes;
mod payloads;
mod plain;
mod stages;
mod textures;
pub mod trace;
mod vectors;
mod wholes;

use arrayvec::ArrayVec;
use dixel_ir::{
    Contents, Function, Numeric, Result, Scalar, Type, ensure, limits,
    op::{Nature, Op},
};
use dixel_legalise::{Kind, Legaliser, Operand, Operation, Options, Position, Program, Value, ValueData};
use dixel_spec::triple::{ShaderModel, Stage, Target};
use formulas::Folder;
pub use handles::Handles;
pub use linked_types::whole_type;

use crate::{
    low::{Builder, Precision, Run, Ty, Val},
    program::{Role, Unit},
    quirks,
    resource_types::symbol_type,
};

/// The arguments of one call.
type Arguments = ArrayVec<Val, 20>;

/// The most operands of an operation other than a call.
const MAX_OPERANDS: usize = 11;

/// Buffers that outlive one compilation.
#[derive(Default)]
pub struct Scratch {
    /// By computed value of the program. A definition is lowered before its uses, so a stale entry is never read.
    values: Vec<Val>,
    /// Those of the current function.
    arguments: Vec<Val>,
    /// The scalars of the current instruction's operands, each as a run, and then those of its result.
    pool: Vec<Val>,
    /// A list of any length, for one step to use.
    list: Vec<Val>,
    /// Each read of a resource, with the call that tells whether its memory was mapped.
    statuses: Vec<(Position, Val)>,
    flow: flow::Flow,
    memory: memory::Memory,
    forwarding: forwarding::Forwarding,
    pub handles: Handles,
    /// The imported functions that are called, with their declarations.
    pub imports: Vec<(Function, Val)>,
    /// The outlined functions that are called and not exported, likewise.
    outlined: Vec<(Function, Val)>,
    /// By function of a library: its declaration, if it may be called.
    declarations: Vec<Option<Val>>,
    /// By unit, if they are asked for.
    pub traces: Option<Vec<trace::Trace>>,
}

/// Legalises and lowers every unit into a fresh module, and lists their `functions`. The outlined functions that they
/// call become units too.
pub fn lower(
    ir: &Contents,
    target: Target,
    units: &mut Vec<Unit>,
    legaliser: &mut Legaliser,
    b: &mut Builder,
    s: &mut Scratch,
    functions: &mut Vec<Val>,
) -> Result<()> {
    b.clear();
    b.has_min_precision = !target.has_native_16bit_types();
    b.classifies_halves = target.has_model(ShaderModel::V6_9);
    b.denormals = ir.denormals;
    s.handles.begin_module(ir.resources.len());
    s.imports.clear();
    s.outlined.clear();
    s.declarations.clear();
    s.memory.begin_module();
    if matches!(target.stage(), Stage::Amplification | Stage::Mesh) {
        // A payload spells a struct in its own way. Reflection shows a buffer's name for it, so that is taken first.
        for resource in &ir.resources {
            if let Some(ty) = ir.types.resource(resource.ty) {
                symbol_type(b, target, resource, ty);
            }
        }
    }
    let options = Options {
        unrolls_short_loops: target.optimizes(),
        needs_constant_offsets: target.shader_model() < ShaderModel::V6_7,
        has_native_16bit_types: target.has_native_16bit_types(),
        is_library: target.stage() == Stage::Library,
        has_single_level_exits: quirks::SINGLE_LEVEL_EXITS,
        stops: !target.optimizes(),
        traces: s.traces.is_some(),
    };
    legaliser.begin_module(ir, options)?;
    functions.clear();
    for unit in &*units {
        functions.push(linkage::declare(b, ir, target, unit)?);
    }
    if options.is_library {
        s.declarations.resize(ir.functions.len(), None);
        for (unit, &function) in units.iter().zip(&*functions).filter(|(unit, _)| unit.role == Role::Export) {
            s.declarations[unit.function.index()] = Some(function);
        }
    }
    let mut next = 0;
    while let Some(unit) = units.get(next) {
        let (program, traced) =
            legaliser.function(ir, unit.function, options, &mut Folder::new(ir, target, unit, b, s))?;
        Lowerer { ir, program, target, unit, b, s }.function(functions[next], traced)?;
        for (callee, function) in s.outlined.drain(..) {
            units.push(Unit::plain(callee, Role::Outlined));
            functions.push(function);
        }
        next += 1;
    }
    Ok(())
}

struct Lowerer<'a> {
    ir: &'a Contents,
    program: &'a Program,
    target: Target,
    unit: &'a Unit<'a>,
    b: &'a mut Builder,
    s: &'a mut Scratch,
}

impl Lowerer<'_> {
    #[inline(never)]
    fn body(&mut self, traced: &dixel_legalise::Trace) -> Result<()> {
        self.s.values.resize(self.s.values.len().max(self.program.computed_count()), Val::NONE);
        self.s.statuses.clear();
        let mut trace = (cfg!(feature = "debug-info") && self.s.traces.is_some()).then(trace::Trace::default);
        for (index, inst) in self.program.insts.iter().enumerate() {
            if let Some(trace) = &mut trace {
                self.follow(&traced.events, Position::at(index), trace);
            }
            self.b.set_origin(inst.source);
            self.inst(Position::at(index), &inst.kind).map_err(|error| self.ir.locate(error, inst.source))?;
        }
        if let Some(mut trace) = trace {
            self.find_arrays(&mut trace);
            trace.frames.clone_from(&traced.frames);
            self.s.traces.get_or_insert_default().push(trace);
        }
        Ok(())
    }

    #[inline(always)]
    fn inst(&mut self, position: Position, kind: &Kind) -> Result<()> {
        let fits = self.b.value_count() < limits::OPERATIONS;
        ensure!(fits, Limit, "the shader grows past the limit of {} operations", limits::OPERATIONS);
        let (result, lowered) = match *kind {
            Kind::Operation(ref operation) if self.s.flow.is_open => return self.operation(position, operation),
            Kind::Lookup { table, index, result } if self.s.flow.is_open => (result, self.look_up(table, index)),
            Kind::OpaqueTrue(result) if self.s.flow.is_open => (result, self.opaque_true()),
            Kind::Stop { held, result } if self.s.flow.is_open => {
                self.stop(held, result);
                return Ok(());
            }
            // It is only ever an origin, which no code needs.
            Kind::Unknown(result) => (result, self.b.i32(0)),
            _ => return self.flow(position, kind),
        };
        self.define(result, lowered);
        Ok(())
    }

    #[cold]
    fn stop(&mut self, held: Run, result: Value) {
        let statement = self.b.since_stop();
        for (&value, index) in self.program.scalars(held).iter().zip(0..) {
            let value = self.value(value);
            let copy = self.b.hold(value, statement);
            self.define(result.plus(index), copy);
        }
        self.b.stop();
    }

    #[inline(always)]
    fn operation(&mut self, position: Position, operation: &Operation) -> Result<()> {
        let &Operation { op, ty, result, is_precise, precise_results, .. } = operation;
        let operands = self.program.operands_of(operation);
        self.b.precision = precision(is_precise, precise_results != 0);
        if op.nature() != Nature::Componentwise {
            let results = self.step(position, op, ty, operands)?;
            let Scratch { values, pool, .. } = self.s;
            for (value, &lowered) in values[number(result)..].iter_mut().zip(&pool[results.range()]) {
                *value = lowered;
            }
            return Ok(());
        }
        let count = self.ir.types.scalars(ty);
        if count > 4 && self.keeps_whole(numeric(ty)) && self.long_operation(operation).is_some() {
            return Ok(());
        }
        for component in 0..count {
            if precise_results != 0 {
                self.b.precision = precision(is_precise, precise_results & Operation::result_bit(component) != 0);
            }
            self.s.values[number(result) + component as usize] = self.componentwise(op, ty, operands, component);
        }
        Ok(())
    }

    /// A componentwise operation on long vectors, if they are still whole.
    #[cold]
    fn long_operation(&mut self, operation: &Operation) -> Option<()> {
        let ty = numeric(operation.ty);
        let vector = self.whole_operation(operation.op, ty, self.program.operands_of(operation))?;
        for component in 0..ty.scalars() {
            let scalar = self.component(vector, component);
            self.define(operation.result.plus(component), scalar);
        }
        Some(())
    }

    /// One result of a componentwise operation.
    #[inline(always)]
    fn componentwise(&mut self, op: Op, ty: Type, operands: &[Operand], component: u32) -> Val {
        let (Op::Add | Op::Sub | Op::Mul, &[left, right]) = (op, operands) else {
            return self.other_componentwise(op, ty, operands, component);
        };
        let left = self.value(self.program.component_of(left, component));
        let right = self.value(self.program.component_of(right, component));
        self.b.binary(math::arithmetic(op), left, right)
    }

    #[inline(never)]
    fn other_componentwise(&mut self, op: Op, ty: Type, operands: &[Operand], component: u32) -> Val {
        let mut scalars = [Val::NONE; 4];
        for (scalar, &operand) in scalars.iter_mut().zip(operands) {
            *scalar = self.value(self.program.component_of(operand, component));
        }
        math::component(self.b, op, numeric(operands[0].ty()).scalar, numeric(ty).scalar, &scalars)
    }

    /// Lowers any other operation, and gives its results. They stay in the pool until the next.
    #[inline(never)]
    fn step(&mut self, position: Position, op: Op, ty: Type, operands: &[Operand]) -> Result<Run> {
        self.s.pool.clear();
        if op == Op::Call {
            self.call_function(ty, operands)?;
            return Ok(Run::between(0, self.s.pool.len()));
        }
        let mut step = Step { position, op, ty, operands, runs: Default::default() };
        for (run, operand) in step.runs.iter_mut().zip(operands) {
            if !matches!(operand, Operand::Absent) {
                *run = self.run(*operand);
            }
        }
        let start = self.s.pool.len();
        self.compute(&step)?;
        Ok(Run::between(start, self.s.pool.len()))
    }

    /// Pushes the scalars of an operation's result.
    #[inline(always)]
    fn compute(&mut self, step: &Step) -> Result<()> {
        use Op::*;
        match step.op {
            Load => self.load(step),
            Store => self.store(step),
            MeshPayload => _ = self.address(step.place(0)),
            Parameter => self.parameter(step),
            Return => self.return_(step),
            op if op.is_atomic() => self.atomic(step)?,
            OutputAt | OutputIsValid | AllocateRecords | AllocateGroupRecords | CountOutputs | CountGroupOutputs
            | RecordCount | CompleteRecords | FinishSharing | RecordBarrier => self.node_operation(step),
            WriteFeedback => self.write_feedback(step),
            Bitcast => self.bitcast(step)?,
            BufferLoad | BufferStore => self.buffer(step),
            TexelLoad | TexelStore | Sample | Gather | GatherRaw | LevelOfDetail | IsMapped | Size | LevelCount
            | SampleCount | SamplePosition | IncrementCounter | DecrementCounter | ResourceBarrier => {
                self.texture(step)
            }
            Read | Write | ReadAtCentroid | ReadAtSample | ReadAtOffset => self.varying(step)?,
            WriteIndices | DispatchMesh | TraceRay | ReportHit | CallShader | TraceHit | HitFromQuery | InvokeHit
            | HitAttributes | EmitVertex | EndStrip | DomainLocation => {
                self.stage_operation(step)?;
            }
            _ => self.plain(step)?,
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, value: Value, lowered: Val) {
        self.s.values[number(value)] = lowered;
    }

    #[inline(always)]
    fn value(&mut self, value: Value) -> Val {
        match value.number() {
            Some(number) => self.b.resolve(self.s.values[number]),
            None => self.constant(value),
        }
    }

    #[inline(never)]
    fn constant(&mut self, value: Value) -> Val {
        if let Some(word) = value.small_word() {
            self.b.i32(word)
        } else if let Some(bits) = value.round_float() {
            self.b.number(Ty::F32, bits.into())
        } else {
            self.rare_constant(value)
        }
    }

    #[inline(never)]
    fn rare_constant(&mut self, value: Value) -> Val {
        match self.program.data(value) {
            ValueData::Number(literal) => self.b.number(Ty::of(literal.scalar), literal.bits()),
            ValueData::Unset(scalar) => self.b.unset(Ty::of(scalar)),
            ValueData::NoObject(object) => {
                let ty = self.b.types.object(object);
                self.b.undef(ty)
            }
            // The program has resolved each use of an origin, so what carries it is dead.
            ValueData::Origin(_) | ValueData::Computed(_) => self.b.i32(0),
        }
    }

    /// Pushes the scalars of an operand; none for one that is absent or no value.
    #[inline(always)]
    fn run(&mut self, operand: Operand) -> Run {
        let start = self.s.pool.len();
        if let Operand::Value { scalars, .. } = operand {
            for &value in self.program.scalars(scalars) {
                let lowered = self.value(value);
                self.push(lowered);
            }
        } else if let Operand::Resource(resource) = operand {
            let handle = self.handle(resource);
            self.push(handle);
        }
        Run::between(start, self.s.pool.len())
    }

    /// Lends out the scratch list, emptied.
    fn with_list<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Val>) -> T) -> T {
        let mut list = std::mem::take(&mut self.s.list);
        list.clear();
        let outcome = work(self, &mut list);
        self.s.list = list;
        outcome
    }

    #[inline]
    fn at(&self, run: Run, index: u32) -> Val {
        self.s.pool[(run.start + index) as usize]
    }

    fn first(&self, run: Run) -> Option<Val> {
        self.scalars(run).first().copied()
    }

    fn scalars(&self, run: Run) -> &[Val] {
        &self.s.pool[run.range()]
    }

    #[inline]
    fn push(&mut self, value: Val) {
        self.s.pool.push(value);
    }

    #[inline]
    fn push_each(&mut self, count: u32, mut make: impl FnMut(&mut Self, u32) -> Val) {
        for index in 0..count {
            let value = make(self, index);
            self.push(value);
        }
    }
}

#[inline]
fn number(result: Value) -> usize {
    result.number().unwrap_or_else(|| unreachable!("a result is computed"))
}

fn precision(is_stated: bool, is_depended_on: bool) -> Precision {
    match (is_stated, is_depended_on) {
        (true, _) => Precision::Stated,
        (false, true) => Precision::Inherited,
        (false, false) => Precision::Relaxed,
    }
}

/// A type that the verifier has found numeric.
#[inline]
fn numeric(ty: Type) -> Numeric {
    ty.numeric().unwrap_or(Numeric { scalar: Scalar::U32, rows: 1, columns: 0 })
}

/// A run in parts of at most four, which is as many as an operation of DXIL moves.
fn in_fours(run: Run) -> impl Iterator<Item = Run> {
    (0..run.len.div_ceil(4)).map(move |part| run.part(4 * part, (run.len - 4 * part).min(4)))
}

/// An operation with the scalars of its operands.
struct Step<'a> {
    position: Position,
    op: Op,
    ty: Type,
    operands: &'a [Operand],
    runs: [Run; MAX_OPERANDS],
}

impl Step<'_> {
    #[inline]
    fn numeric(&self, operand: usize) -> Numeric {
        numeric(self.operands[operand].ty())
    }

    fn place(&self, operand: usize) -> dixel_legalise::PlaceId {
        let Operand::Place(place) = self.operands[operand] else { unreachable!("the verifier demands a pointer") };
        place
    }
}
