//! Lowering: one walk over the public IR that inlines calls, splits composites into scalars and builds SSA.

mod algebra;
mod atomics;
mod buffers;
mod convert;
mod flow;
mod handles;
mod linkage;
mod loads;
mod mangle;
mod math;
mod memory;
mod payloads;
mod plain;
mod remembered;
mod ssa;
mod stages;
mod textures;
mod vectors;

use arrayvec::ArrayVec;
use dixel_ir::{Contents, Function, Inst, InstId, Numeric, Operand, Result, Scalar, Type, ensure, limits, op::Op};
use dixel_spec::triple::Target;
pub use handles::Handles;
pub use linkage::whole_type;
use memory::{Memory, Pointer};
use rustc_hash::FxHashMap;

use crate::{
    low::{Builder, Run, Ty, Val},
    program::Unit,
};

/// What moving a scalar of an array in memory makes: an index, an address, and the load or store.
const PER_SCALAR: usize = 3;

/// The arguments of one call.
type Arguments = ArrayVec<Val, 20>;

/// Buffers that outlive one compilation.
#[derive(Default)]
pub struct Scratch {
    /// The scalars of every value, each as a run.
    pool: Vec<Val>,
    /// A list of any length, for one step to use.
    list: Vec<Val>,
    /// By instruction. Without recursion, a function is never inlined into itself, so one entry each is enough.
    /// For a pointer, `start` indexes the pointers instead.
    results: Vec<Run>,
    pointers: Vec<Pointer>,
    ssa: ssa::Ssa,
    frames: Vec<flow::Frame>,
    stacks: flow::Stacks,
    memory: Memory,
    remembered: remembered::Remembered,
    /// How often unrolling each loop has been given up.
    failed_unrollings: FxHashMap<InstId, u32>,
    pub handles: Handles,
    /// The imported functions that are called, with their declarations.
    pub imports: Vec<(Function, Val)>,
    /// By function: its declaration, if it is among the imports.
    declarations: Vec<Option<Val>>,
}

/// Lowers every unit into a fresh module, and gives their functions.
///
/// Variables start out as SSA values. One that turns out to need memory is noted, and the walk is done again.
pub fn lower(ir: &Contents, target: Target, units: &[Unit], b: &mut Builder, s: &mut Scratch) -> Result<Vec<Val>> {
    s.memory.forget_demands();
    if s.results.len() < ir.insts.len() {
        s.results.resize(ir.insts.len(), Run::default());
    }
    loop {
        b.clear();
        (b.is_relaxed, b.has_min_precision) = (!ir.has_precise, !target.has_native_16bit_types());
        s.handles.begin_module(ir.resources.len());
        s.imports.clear();
        s.declarations.clear();
        s.failed_unrollings.clear();
        s.memory.begin_module(ir);
        let lower_unit = |unit| Lowerer { ir, target, unit, b, s, cursor: flow::Cursor::new() }.function();
        let outcome = units.iter().map(lower_unit).collect();
        if !s.memory.has_new_demands() || size(b, s) >= limits::OPERATIONS {
            return outcome;
        }
    }
}

/// How much has been made so far, with the steps that made no value counted by their cost.
#[inline]
fn size(b: &Builder, s: &Scratch) -> usize {
    b.value_count() + s.pool.len() / 8 + s.ssa.work / 16
}

struct Lowerer<'a> {
    ir: &'a Contents,
    target: Target,
    unit: &'a Unit<'a>,
    b: &'a mut Builder,
    s: &'a mut Scratch,
    cursor: flow::Cursor,
}

impl Lowerer<'_> {
    /// Runs until the outermost function ends.
    fn walk(&mut self) -> Result<()> {
        while !self.s.frames.is_empty() {
            if self.b.body.len() >= self.cursor.trial_limit {
                self.give_up_unrolling();
            }
            if self.cursor.skipping {
                self.skip_to_marker();
            }
            let id = InstId::at(self.cursor.next);
            let inst = &self.ir.insts[id.index()];
            self.cursor.next += 1;
            (self.b.origin, self.b.precise) = (id, inst.precise || self.cursor.precise);
            self.inst(id, inst).map_err(|error| self.ir.locate(error, id))?;
        }
        Ok(())
    }

    #[inline]
    fn check_room(&self, operations: usize) -> Result<()> {
        let fits = size(self.b, self.s) + operations < limits::OPERATIONS;
        ensure!(fits, "the shader grows past the limit of {} operations", limits::OPERATIONS);
        Ok(())
    }

    fn inst(&mut self, id: InstId, inst: &Inst) -> Result<()> {
        self.check_room(0)?;
        let operands = self.ir.operands(inst);
        self.s.results[id.index()] = match inst.op {
            op if op.is_flow() => return self.flow(id, inst, operands),
            Op::Load => {
                self.check_room(PER_SCALAR * self.ir.types.scalars(inst.ty) as usize)?;
                self.pushed(|lowerer| lowerer.load(lowerer.pointer(operands[0]), inst.ty))
            }
            Op::Store => {
                let value = self.run(operands[1]);
                self.check_room(PER_SCALAR * value.len as usize)?;
                self.note_if_precise(value);
                self.store(self.pointer(operands[0]), self.ir.type_of(operands[1]), value);
                return Ok(());
            }
            Op::Construct => self.pushed(|lowerer| lowerer.construct(inst.ty, operands)),
            Op::Swizzle => self.swizzle(operands),
            Op::Variable | Op::Access | Op::AtomicPointer | Op::MeshPayload => {
                let pointer = self.make_pointer(id, inst, operands);
                self.keep_pointer(pointer)
            }
            Op::Extract => self.extract(inst.ty, operands),
            _ => {
                // Literals take room in the pool, so they go in before the result starts.
                let mut runs = [Run::default(); 11];
                runs.iter_mut().zip(operands).for_each(|(run, &operand)| *run = self.run(operand));
                let start = self.s.pool.len() as u32;
                self.compute(&Step { op: inst.op, ty: inst.ty, operands, runs })?;
                Run { start, len: self.ir.types.scalars(inst.ty) }
            }
        };
        Ok(())
    }

    /// Lowers an instruction whose result is the scalars that it pushes.
    fn compute(&mut self, step: &Step) -> Result<()> {
        use Op::*;
        match step.op {
            AtomicAdd
            | AtomicAnd
            | AtomicOr
            | AtomicXor
            | AtomicMin
            | AtomicMax
            | AtomicExchange
            | AtomicCompareExchange => self.atomic(step)?,
            Zero | Insert | Select | Transpose => self.compose(step),
            Convert | Bitcast => self.conversion(step)?,
            Element | NonUniformElement | HeapHandle | NonUniformHeapHandle => self.indexed_handle(step),
            NumberedResource => self.numbered_handle(step)?,
            BufferLoad | BufferStore => self.buffer(step)?,
            TexelLoad | TexelStore | Sample | Gather | GatherRaw | LevelOfDetail | IsMapped | Size | LevelCount
            | SampleCount | SamplePosition | IncrementCounter | DecrementCounter | ResourceBarrier => {
                self.texture(step)
            }
            Read | Write | ReadAtCentroid | ReadAtSample | ReadAtOffset => self.varying(step)?,
            WriteIndices | DispatchMesh | TraceRay | ReportHit | CallShader | EmitVertex | EndStrip
            | DomainLocation => {
                self.stage_operation(step)?;
            }
            _ => self.plain(step)?,
        }
        Ok(())
    }

    /// Under a precise instruction, makes all that these scalars come from precise too.
    fn note_if_precise(&mut self, run: Run) {
        if self.b.precise {
            self.b.precise_values.extend(&self.s.pool[run.range()]);
        }
    }

    /// The scalars of an operand; none for one that is absent or no value.
    #[inline(always)]
    fn run(&mut self, operand: Operand) -> Run {
        if let Operand::Inst(id) = operand { self.s.results[id.index()] } else { self.run_of_other(operand) }
    }

    fn run_of_other(&mut self, operand: Operand) -> Run {
        let value = match operand {
            Operand::Literal(literal) => self.b.number(Ty::of(literal.scalar), literal.bits()),
            Operand::Resource(id) if self.ir.resources[id.index()].binding.count() == 1 => self.bound_handle(id, None),
            Operand::Global(id) => return self.keep_pointer(self.s.memory.global(id)),
            _ => return Run::default(),
        };
        self.push(value);
        Run { start: self.s.pool.len() as u32 - 1, len: 1 }
    }

    /// The scalars that `push` pushes.
    #[inline]
    fn pushed(&mut self, push: impl FnOnce(&mut Self)) -> Run {
        let start = self.s.pool.len();
        push(self);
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

    fn scalar(&mut self, operand: Operand) -> Val {
        let run = self.run(operand);
        self.at(run, 0)
    }

    #[inline]
    fn at(&self, run: Run, index: u32) -> Val {
        self.s.pool[(run.start + index) as usize]
    }

    fn first(&self, run: Run) -> Option<Val> {
        (run.len > 0).then(|| self.at(run, 0))
    }

    /// A pointer has none, and its run starts outside the pool.
    fn scalars(&self, run: Run) -> &[Val] {
        if run.len == 0 { &[] } else { &self.s.pool[run.range()] }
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

    /// The type of an operand that the verifier has found numeric.
    #[inline]
    fn numeric(&self, operand: Operand) -> Numeric {
        numeric(self.ir.type_of(operand))
    }
}

#[inline]
fn numeric(ty: Type) -> Numeric {
    ty.numeric().unwrap_or(Numeric { scalar: Scalar::U32, rows: 1, columns: 0 })
}

/// An instruction with the scalars of its operands.
struct Step<'a> {
    op: Op,
    ty: Type,
    operands: &'a [Operand],
    runs: [Run; 11],
}
