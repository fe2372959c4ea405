//! Random modules. Everything is offered to the builder, and whatever its verifier accepts stays.

mod code;
mod declarations;
mod values;

use dixel::{
    ShaderModel, Stage, Target,
    ir::{
        Builder, Direction, EntryPoint, Function, GeometryInput, GeometryOutput, MeshTopology, Module, Partitioning,
        Pipeline, Space, TessellatorDomain, TessellatorOutput, Type, Value, Varying,
    },
};
use dixel_spec::Coded;
use fastrand::Rng;

struct Generator {
    b: Builder,
    rng: Rng,
    stage: Stage,
    target: Target,
    /// What is visible here: globals and resources first, then the open regions' values.
    values: Vec<Value>,
    /// Arrays and structs.
    composites: Vec<Type>,
    varyings: Vec<(Varying, Direction, Type)>,
    functions: Vec<(Function, Vec<Type>)>,
    /// A buffer that results are stored to, so that they are not removed.
    sink: Value,
    result: Type,
}

/// A module with one entry point and a target for it, unless the verifier refuses the whole.
pub fn generate(seed: u64) -> Option<(Module, Target)> {
    let mut rng = Rng::with_seed(seed);
    let stage = match rng.u32(..4) {
        0 => Stage::Compute,
        1 => Stage::Pixel,
        _ => *rng.choice(Stage::ALL)?,
    };
    let model = ShaderModel::new(6, rng.u8(..=8).max(rng.u8(..=8)))?.max(stage.first_model());
    let mut target = Target::new(stage, model).unwrap();
    if rng.bool() {
        target = target.with_native_16bit_types().unwrap_or(target);
    }
    if rng.bool() {
        target = target.with_validator_version(format!("1.{}", rng.u8(model.minor()..=8)).parse().unwrap()).unwrap();
    }
    let (b, sink) = declarations::start();
    let (values, composites, varyings, functions) = Default::default();
    let generator =
        Generator { b, rng, stage, target, values, composites, varyings, functions, sink, result: Type::VOID };
    Some((generator.module().ok()?, target))
}

impl Generator {
    fn module(mut self) -> dixel::Result<Module> {
        self.declare();
        for index in 0..self.rng.u32(..3) {
            let parameters: Vec<_> = (0..self.rng.u32(..3)).map(|_| self.parameter_type()).collect();
            let result = if self.rng.bool() { self.data_type() } else { Type::VOID };
            let function = self.function(&format!("helper{index}"), &parameters, result)?;
            self.functions.push((function, parameters));
        }
        if self.stage == Stage::Library {
            let parameters = [self.parameter_type(), self.numeric_type()];
            let function = self.function("exported", &parameters, Type::F32)?;
            self.b.export(function)?;
            return self.b.finish();
        }
        let record = self.b.struct_type("Record", &[Type::F32.vector(2), Type::U32])?;
        let record = self.b.pointer_type(record, Space::Local)?;
        let parameters = match self.stage {
            Stage::AnyHit | Stage::ClosestHit => 2,
            Stage::Miss | Stage::Callable => 1,
            _ => 0,
        };
        let pipeline = self.pipeline()?;
        let main = self.function("main", &[record; 2][..parameters], Type::VOID)?;
        self.b.entry_point(EntryPoint::new(main, pipeline).with_varyings(self.varyings.iter().map(|it| it.0)))?;
        self.b.finish()
    }

    fn pipeline(&mut self) -> dixel::Result<Pipeline> {
        let (threads, domain) =
            (self.pick(&[[1, 1, 1], [8, 8, 1], [64, 1, 1], [3, 2, 5]]), TessellatorDomain::Triangle);
        Ok(match self.stage {
            Stage::Vertex => Pipeline::Vertex,
            Stage::Pixel => Pipeline::Pixel,
            Stage::Compute => Pipeline::Compute { threads },
            Stage::Amplification => Pipeline::Amplification { threads },
            Stage::Mesh => {
                Pipeline::Mesh { threads, topology: self.pick(MeshTopology::ALL), max_vertices: 4, max_primitives: 2 }
            }
            Stage::Geometry => Pipeline::Geometry {
                input: self.pick(GeometryInput::ALL),
                output: self.pick(GeometryOutput::ALL),
                max_vertices: self.rng.u32(1..8),
                instances: self.rng.u32(1..3),
            },
            Stage::Hull => Pipeline::Hull {
                patch_constants: self.function("patch", &[], Type::VOID)?,
                input_points: 3,
                output_points: self.rng.u32(1..5),
                domain,
                partitioning: self.pick(Partitioning::ALL),
                output: TessellatorOutput::TriangleCw,
                max_factor: 64.0,
            },
            Stage::Domain => Pipeline::Domain { domain, input_points: 3 },
            Stage::RayGeneration => Pipeline::RayGeneration,
            Stage::Intersection => Pipeline::Intersection,
            Stage::AnyHit => Pipeline::AnyHit,
            Stage::ClosestHit => Pipeline::ClosestHit,
            Stage::Miss => Pipeline::Miss,
            _ => Pipeline::Callable,
        })
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }
}
