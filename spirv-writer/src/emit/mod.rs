//! One pass forwards over the live code of a legal program.
//!
//! Each scalar of the program is a *lane* of some result. An operand is [gathered](lanes) from its lanes only when an
//! instruction needs it, so a vector that arrives whole and in order costs nothing.

mod algebra;
mod atomics;
mod bits;
mod buffers;
mod flow;
mod images;
mod lanes;
mod math;
mod memory;
mod rays;
mod resources;
mod stages;
mod varyings;
mod waves;

use dixel_ir::{
    ConstantId, Map, Numeric, Result, Set, Type, bail, ensure,
    op::{Lowering, Nature, Op},
};
use dixel_legalise::{
    ArrayId, Event, Kind, Operand, Operation, PlaceId, Position, Program, Resource, Trace, Value, VariableId,
};
use lanes::Lane;

use crate::{
    Job,
    builder::{Builder, Id, Pointer, U32, Val},
    debug::Lines,
    descriptors::Descriptors,
    entry::Shader,
    plan::{Plan, result_count},
};

pub struct Emitter<'a, 'm> {
    job: Job<'m>,
    program: &'a Program,
    plan: &'a Plan,
    b: &'a mut Builder,
    shader: &'a mut Shader<'m>,
    descriptors: &'a mut Descriptors,
    /// The specialisation constants that have been declared.
    constants: &'a mut Map<ConstantId, Val>,
    /// By computed value.
    lanes: Vec<Option<Lane>>,
    flow: flow::Flow,
    arrays: Map<ArrayId, Pointer>,
    /// By the constant that each holds.
    tables: Map<Id, Pointer>,
    /// By where each was made.
    queries: Map<Position, Pointer>,
    /// The residency code of each sparse read.
    residencies: Map<Position, Id>,
}

/// An operation, as it is being written.
#[derive(Clone, Copy)]
struct Step<'a> {
    position: Position,
    op: Op,
    /// A word for one that gives no numbers.
    ty: Numeric,
    operands: &'a [Operand],
    operation: &'a Operation,
}

impl Step<'_> {
    fn has(&self, operand: usize) -> bool {
        !matches!(self.operands.get(operand), None | Some(Operand::Absent))
    }

    fn type_of(&self, operand: usize) -> Numeric {
        self.operands[operand].ty().numeric().unwrap_or(U32)
    }

    fn resource(&self, operand: usize) -> Resource {
        let Operand::Resource(resource) = self.operands[operand] else {
            unreachable!("the verifier demands a resource")
        };
        resource
    }

    fn place(&self, operand: usize) -> PlaceId {
        let Operand::Place(place) = self.operands[operand] else { unreachable!("the verifier demands a pointer") };
        place
    }

    fn result(&self, component: u32) -> Value {
        self.operation.result.plus(component)
    }
}

impl<'a, 'm> Emitter<'a, 'm> {
    pub fn new(
        job: Job<'m>,
        program: &'a Program,
        plan: &'a Plan,
        b: &'a mut Builder,
        shader: &'a mut Shader<'m>,
        descriptors: &'a mut Descriptors,
        constants: &'a mut Map<ConstantId, Val>,
    ) -> Self {
        let (arrays, tables, queries, residencies) = Default::default();
        let lanes = vec![None; program.computed_count()];
        let flow = flow::Flow::new(program);
        Self {
            job,
            program,
            plan,
            b,
            shader,
            descriptors,
            constants,
            lanes,
            flow,
            arrays,
            tables,
            queries,
            residencies,
        }
    }

    pub fn run(mut self, lines: &mut Lines, trace: &Trace) -> Result<()> {
        self.find_inputs_read_at_vertices();
        let mut position = self.enter_blocks(Position::at(0));
        while let Some(inst) = self.program.insts.get(position.index()) {
            if self.job.options.describes_source {
                lines.move_to(self.job, self.b, inst.source);
            }
            let last = self.inst(position, &inst.kind).map_err(|error| self.job.ir.locate(error, inst.source))?;
            position = self.enter_blocks(Position::at(last.index() + 1));
        }
        self.name_variables(trace);
        Ok(())
    }

    /// Gives the last instruction that it has dealt with, which is a later one if it has passed over a dead construct.
    fn inst(&mut self, position: Position, kind: &'a Kind) -> Result<Position> {
        match *kind {
            Kind::Operation(ref operation) if self.plan.keeps(position) => {
                let ty = operation.ty.numeric().unwrap_or(U32);
                let operands = self.program.operands_of(operation);
                self.operation(&Step { position, op: operation.op, ty, operands, operation })?;
                self.b.check_requirements(self.job.options)?;
            }
            Kind::Lookup { table, index, result } if self.plan.keeps(position) => self.look_up(table, index, result),
            Kind::Operation(_) | Kind::Lookup { .. } | Kind::Unknown(_) => {}
            Kind::OpaqueTrue(_) | Kind::Stop { .. } => unreachable!("a program for Vulkan has none"),
            _ => return Ok(self.flow(position, kind)),
        }
        Ok(position)
    }

    fn operation(&mut self, step: &Step) -> Result<()> {
        use Op::*;
        self.check_stage(step.op)?;
        self.b.set_precise(step.operation.is_precise || step.operation.precise_results != 0);
        match step.op {
            op if op.nature() == Nature::Componentwise => self.componentwise(step),
            op if op.nature() == Nature::Combining => self.combining(step)?,
            op if op.nature() == Nature::Wave => self.wave(step)?,
            op if op.is_atomic() => self.atomic(step)?,
            Parameter => self.specialisation_constant(step),
            Return => {}
            Load => self.load(step)?,
            Store => self.store(step)?,
            BufferLoad => self.buffer_load(step)?,
            BufferStore => self.buffer_store(step)?,
            IncrementCounter | DecrementCounter => self.count(step)?,
            Size if !self.data_of(step.resource(0)).kind.is_typed() => self.buffer_size(step)?,
            Size | LevelCount | SampleCount => self.image_query(step)?,
            TexelLoad => self.texel_load(step)?,
            TexelStore => self.texel_store(step)?,
            Sample => self.sample(step)?,
            Gather => self.gather_texels(step)?,
            LevelOfDetail => self.level_of_detail(step)?,
            IsMapped => self.is_mapped(step)?,
            Read | ReadAtCentroid | ReadAtSample | ReadAtOffset => self.read(step)?,
            Write => self.write(step)?,
            Call => bail!(Unsupported, "Vulkan links no functions, so this one needs a body"),
            _ if step.operands.first().is_some_and(|first| first.ty() == Type::RAY_QUERY) => self.query(step)?,
            TraceRay | ReportHit | CallShader | IgnoreHit | AcceptHit => self.ray_operation(step)?,
            _ => self.stage_operation(step)?,
        }
        Ok(())
    }

    /// An operation suits the same stages as it does in Direct3D.
    fn check_stage(&self, op: Op) -> Result<()> {
        use Lowering::*;
        let (Map(call) | Variant(call, _) | Flat(call) | Components(call)) = op.info().lowering else { return Ok(()) };
        let stage = self.shader.stage();
        ensure!(call.info().stages.contains(stage), Stage, "a {stage} shader cannot use `{}`", op.name());
        Ok(())
    }

    fn specialisation_constant(&mut self, step: &Step) {
        let id = ConstantId::at(self.constant(step.operands[0]).unwrap_or(0) as usize);
        let Self { job, b, constants, .. } = self;
        let value = *constants.get_or_insert_with(id, || {
            let constant = &job.ir.constants[id.index()];
            let value = b.specialisation_constant(constant.value);
            let numbers = job.interface.constant_ids.iter().filter(|&&(own, _)| own == id);
            numbers.for_each(|&(_, number)| b.decorate(value.id, spirv::Decoration::SpecId, &[number]));
            b.name(value.id, &constant.name);
            value
        });
        self.define(step, value);
    }

    /// The value of an operand that is one constant integer.
    fn constant(&self, operand: Operand) -> Option<u32> {
        self.program.as_u32(self.plan.resolve(self.program, *self.program.scalars_of(operand).first()?))
    }

    fn live_components(&self, step: &Step) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let (plan, result) = (self.plan, step.operation.result);
        (0..result_count(step.operation)).filter(move |&component| plan.is_live(result.plus(component)))
    }

    /// Names each result after the first variable of the source that holds it.
    fn name_variables(&mut self, trace: &Trace) {
        let ir = self.job.ir;
        let mut named = Set::default();
        for (_, event) in &trace.events {
            let (variable, id) = match *event {
                Event::Assigned { variable, value, .. } | Event::Merged { variable, value, .. } => {
                    let number = self.plan.resolve(self.program, value).number();
                    (variable, number.and_then(|number| self.lanes[number]).map(|lane| lane.whole.id))
                }
                Event::InMemory { variable, array, .. } => (variable, self.arrays.get(&array).map(|it| it.id)),
                Event::Frame(_) => continue,
            };
            let source = ir.function(trace.frames[variable.frame.0 as usize].function).source.as_ref();
            let name = match variable.id {
                VariableId::Local(position) => source.map(|it| &it.locals[position as usize].variable.name),
                VariableId::Global(global) => Some(&ir.globals[global.index()].name),
            };
            if let Some((id, name)) = id.zip(name).filter(|&(id, _)| named.insert(id)) {
                self.b.name(id, name);
            }
        }
    }
}
