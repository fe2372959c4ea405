//! Random functions: every operation of the table, within every kind of region.

use dixel::{
    Result, Stage,
    ir::{Direction, Function, Hint, Space, Type, Value},
};
use dixel_ir::{
    Operand, Scalar,
    op::{Lowering, Op, Pattern, Signature},
};

use super::Generator;

const MAX_DEPTH: u32 = 3;
/// Most guesses at the operands of an operation with a rule of its own are refused.
const GUESSES: u32 = 30;

impl Generator {
    pub fn function(&mut self, name: &str, parameters: &[Type], result: Type) -> Result<Function> {
        let (function, outside) = (self.b.begin_function(name, parameters, result)?, self.values.len());
        self.result = result;
        self.values.extend((0..parameters.len()).flat_map(|index| self.b.parameter(index)));
        self.values.push(self.b.buffer_load(Type::U32, self.sink, 4u32, None)?);
        if (name, self.stage) == ("main", Stage::Mesh) {
            self.b.set_mesh_counts(4u32, 2u32)?;
        }
        for _ in 0..self.rng.u32(..16) {
            self.statement(0)?;
        }
        if (name, self.stage) == ("main", Stage::Amplification) {
            let record = self.b.struct_type("Task", &[Type::U32])?;
            let (payload, groups) = (self.b.variable(record)?, self.value_of(Type::U32.vector(3)));
            self.b.dispatch_mesh(groups, payload)?;
        }
        self.write_outputs(name);
        self.leave()?;
        self.values.truncate(outside);
        self.b.end().map(|()| function)
    }

    fn write_outputs(&mut self, function: &str) {
        for (varying, direction, ty) in self.varyings.clone() {
            if let ("main", Direction::Output | Direction::Primitive) | ("patch", Direction::PatchConstant) =
                (function, direction)
            {
                let (row, ty) =
                    if ty.numeric().is_some() { (None, ty) } else { (Some(self.operand("row")), Type::F32) };
                let (value, vertex) = (self.value_of(ty), (self.stage == Stage::Mesh).then(|| self.operand("vertex")));
                let _ = self.b.write_at(varying, value, row, vertex);
            }
        }
    }

    fn leave(&mut self) -> Result<()> {
        let value = (self.result != Type::VOID).then(|| self.value_of(self.result));
        self.b.return_(value)
    }

    fn region(&mut self, depth: u32) -> Result<()> {
        let outside = self.values.len();
        (0..self.rng.u32(..4)).try_for_each(|_| self.statement(depth + 1))?;
        // The verifier refuses those that have nothing to leave.
        let _ = match self.rng.u32(..12) {
            0 | 1 => self.b.break_(),
            2 => self.b.continue_(),
            3 if self.stage != Stage::Amplification => self.leave(),
            _ => Ok(()),
        };
        self.values.truncate(outside);
        Ok(())
    }

    fn statement(&mut self, depth: u32) -> Result<()> {
        match self.rng.u32(..24) {
            0..5 if depth < MAX_DEPTH => return self.control_flow(depth),
            5 | 6 => {
                let ty = self.data_type();
                self.values.push(self.b.variable(ty)?);
            }
            7..10 => self.memory_access(),
            10 => self.call(),
            11..17 => {
                let special = Op::ALL.iter().copied().skip_while(|&op| op != Op::Access);
                let op =
                    self.rng.choice(special.filter(|op| op.info().signature.is_none()).collect::<Vec<_>>()).unwrap();
                if self.is_usual(op) {
                    (0..GUESSES).find(|_| self.guess(op));
                }
            }
            _ => {
                let op = self.pick(Op::ALL);
                if let Some(signature) = op.info().signature.as_ref().filter(|_| self.is_usual(op)) {
                    self.plain(op, signature);
                }
            }
        }
        Ok(())
    }

    fn control_flow(&mut self, depth: u32) -> Result<()> {
        let (condition, selector) = (self.value_of(Type::BOOL), self.value_of(Type::U32));
        let kind = self.pick(&[Op::If, Op::If, Op::Loop, Op::Switch]);
        match kind {
            Op::If => self.b.begin_if(condition)?,
            Op::Loop if self.rng.bool() => self.b.begin_bounded_loop()?,
            Op::Loop => self.b.begin_loop()?,
            _ => self.b.begin_switch(selector)?,
        }
        let hint = self.pick(&[Hint::Branch, Hint::Flatten, Hint::Unroll, Hint::Loop]);
        let _ = self.b.hint(hint);
        if kind == Op::Switch {
            for case in 0..self.rng.u32(..3) {
                self.b.begin_case(&[case, case + 7])?;
                self.region(depth)?;
            }
        } else {
            if kind == Op::Loop && !self.one_in(8) {
                let is_done = self.b.buffer_load(Type::BOOL, self.sink, 8u32, None).unwrap_or(condition);
                self.b.begin_if(is_done).and_then(|()| self.b.break_()).and_then(|()| self.b.end())?;
            }
            self.region(depth)?;
        }
        if self.rng.bool() {
            match kind {
                Op::If => self.b.begin_else()?,
                Op::Loop => self.b.begin_continuing()?,
                _ => self.b.begin_default()?,
            }
            self.region(depth)?;
        }
        self.b.end()
    }

    /// Whether to use an operation here. One that the target lacks is rare, since it ends the compile.
    fn is_usual(&mut self, op: Op) -> bool {
        use Lowering::*;
        use Stage::*;
        let (stage, minor) = (self.stage, self.target.shader_model().minor());
        let is_there = match (op, op.info().lowering) {
            (Op::SetMeshCounts | Op::DispatchMesh, _) => false,
            (
                Op::SharedBarrier | Op::SharedBarrierSync | Op::DeviceBarrierSync | Op::AllBarrier | Op::AllBarrierSync,
                _,
            ) => {
                matches!(stage, Compute | Mesh | Amplification)
            }
            (_, Map(dx) | Variant(dx, _) | SignedVariant(dx, _) | Flat(dx) | Fixed(dx, _) | Components(dx)) => {
                dx.info().stages.contains(stage) && dx.info().first_model.minor() <= minor
            }
            (Op::EmitVertex | Op::EndStrip, _) => stage == Geometry,
            (Op::DomainLocation, _) => stage == Domain,
            (Op::WriteIndices | Op::MeshPayload, _) => stage == Mesh,
            (Op::TraceRay | Op::CallShader, _) => matches!(stage, RayGeneration | ClosestHit | Miss),
            (Op::ReportHit, _) => stage == Intersection,
            (Op::LevelOfDetail | Op::ReadAtCentroid | Op::ReadAtSample | Op::ReadAtOffset, _) => stage == Pixel,
            (Op::NumberedResource, _) => false,
            (Op::HeapHandle | Op::NonUniformHeapHandle | Op::Unpack4x8 | Op::WaveMatch, _) => minor >= 6,
            (Op::Pack4x8 | Op::Pack4x8Signed | Op::Pack4x8Unsigned, _) => minor >= 6,
            (Op::GatherRaw | Op::ResourceBarrier, _) => minor >= 8,
            _ => true,
        };
        is_there || self.one_in(60)
    }

    /// Makes a result visible, and mostly keeps it alive.
    fn keep(&mut self, made: Result<Value>) -> bool {
        let Ok(value) = made else { return false };
        let Some(ty) = self.b.type_of(value).filter(|&ty| ty != Type::VOID) else { return true };
        self.values.push(value);
        if let Some(numeric) = ty.numeric().filter(|_| !self.one_in(4)) {
            let floats = self.b.convert(numeric.of(Scalar::F32), value).unwrap_or(value);
            let _ = self.b.buffer_store(self.sink, 16u32, floats, None);
        }
        true
    }

    fn plain(&mut self, op: Op, signature: &Signature) {
        let scalar = self.rng.choice(signature.generic.scalars()).map_or(Type::F32, |scalar| scalar.ty());
        let mut shapes = (0..GUESSES).filter_map(|_| self.shaped(scalar).numeric());
        let generic = shapes.find(|&ty| signature.generic.contains(ty)).or(scalar.numeric()).unwrap();
        let operands = op.patterns().iter().map(|&pattern| match pattern {
            Pattern::Generic => self.value_of(generic.ty()),
            Pattern::Element => self.value_of(scalar),
            Pattern::Shaped(other) => self.value_of(generic.of(other)),
            Pattern::Exact(Type::RAY_QUERY) => match self.visible(|_, ty| ty == Some(Type::RAY_QUERY)) {
                Some(query) => query,
                None => self.b.ray_query(0u32).unwrap(),
            },
            Pattern::Exact(ty) => self.value_of(ty),
            Pattern::Index => self.value_of(Type::U32),
            Pattern::Below(bound) => self.rng.u32(..bound).into(),
            Pattern::Scene => self.operand("scene"),
        });
        let operands: Vec<_> = operands.collect();
        self.b.set_precise(self.rng.u32(..6) == 0);
        let made = self.b.push(op, Type::VOID, &operands);
        self.b.set_precise(false);
        self.keep(made);
    }

    fn guess(&mut self, op: Op) -> bool {
        let info = op.info();
        let extra = if op.is_variadic() { self.rng.usize(..3) } else { 0 };
        let names = op.operand_names();
        let names = names.iter().chain(names.last().into_iter().cycle().take(extra));
        let mut operands = Vec::new();
        for (index, name) in names.enumerate() {
            let is_given = index < info.required() || op.is_variadic() || self.rng.usize(..=info.optional()) == 0;
            operands.push(if is_given { self.operand(name) } else { Value::unowned(Operand::Absent) });
        }
        let ty = match op {
            Op::AtomicPointer => {
                let word = self.pick(&[Type::U32, Type::I32, Type::U64]);
                self.b.pointer_type(word, Space::Resource)
            }
            Op::MeshPayload => self.b.pointer_type(self.composites[0], Space::Payload),
            Op::HeapHandle | Op::NonUniformHeapHandle | Op::NumberedResource => {
                let resource = self.resource_type();
                self.b.handle_type(resource)
            }
            _ => Ok(if op.takes_type() { self.data_type() } else { Type::VOID }),
        };
        let made = ty.and_then(|ty| self.b.push(op, ty, &operands));
        self.keep(made)
    }

    /// Goes some way into a variable, then copies a part of it or changes it.
    fn memory_access(&mut self) {
        let Some(mut pointer) = (0..GUESSES).find_map(|_| {
            let pointer = self.operand("pointer");
            self.b.load(pointer).is_ok().then_some(pointer)
        }) else {
            return;
        };
        while !self.one_in(4) {
            let index = self.operand("index");
            pointer = self.b.access(pointer, index).unwrap_or(pointer);
        }
        self.values.push(pointer);
        let loaded = self.b.load(pointer).unwrap();
        let value = self.value_of(self.b.type_of(loaded).unwrap());
        let op = self.pick(&[Op::Load, Op::Store, Op::Store, Op::AtomicMax]);
        let made = if op == Op::Load { Ok(loaded) } else { self.b.push(op, Type::VOID, &[pointer, value]) };
        self.keep(made);
    }

    fn call(&mut self) {
        let Some((function, parameters)) = self.rng.choice(&self.functions).cloned() else { return };
        let arguments: Vec<_> = parameters.iter().map(|&ty| self.value_of(ty)).collect();
        let made = self.b.call(function, &arguments);
        self.keep(made);
    }
}
