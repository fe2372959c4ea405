//! Random types, resources, variables and varyings.

use dixel::{
    Stage,
    ir::{Binding, Builder, Direction, Interpolation, ResourceKind, ResourceType, Semantic, Space, Type, Value},
};
use dixel_ir::Scalar;
use dixel_spec::{Coded, semantic::SemanticKind, triple::Stages};

use super::Generator;

pub fn start() -> (Builder, Value) {
    let mut b = Builder::new();
    let sink = b.resource("sink", ResourceType::raw_buffer().writable(), Binding::new(9, 0)).unwrap();
    (b, sink)
}

impl Generator {
    pub fn scalar_type(&mut self) -> Type {
        if self.one_in(3) { self.pick(&Scalar::ALL).ty() } else { self.pick(&[Type::F32, Type::U32, Type::I32]) }
    }

    /// A scalar, vector or matrix of `scalar`.
    pub fn shaped(&mut self, scalar: Type) -> Type {
        match self.rng.u32(..8) {
            0..4 => scalar,
            4..7 => scalar.vector(self.rng.u32(2..=4)),
            _ => scalar.matrix(self.rng.u32(2..=4), self.rng.u32(2..=4)),
        }
    }

    pub fn numeric_type(&mut self) -> Type {
        let scalar = self.scalar_type();
        self.shaped(scalar)
    }

    pub fn data_type(&mut self) -> Type {
        if self.composites.is_empty() || self.rng.bool() {
            self.numeric_type()
        } else {
            self.pick(&self.composites.clone())
        }
    }

    pub fn parameter_type(&mut self) -> Type {
        let ty = self.data_type();
        if self.one_in(3) { self.b.pointer_type(ty, Space::Local).unwrap() } else { ty }
    }

    pub fn resource_type(&mut self) -> ResourceType {
        let mut ty = match self.rng.u32(..12) {
            0 => return ResourceType::constant_buffer(256),
            1 => return ResourceType::texture_buffer(256),
            2 => return ResourceType::acceleration_structure(),
            3 | 4 => ResourceType::raw_buffer(),
            5 | 6 => ResourceType::structured_buffer(self.pick(&[4, 16, 128])),
            _ => {
                let texel = self.scalar_type().vector(self.rng.u32(1..=4));
                ResourceType::typed(self.pick(&ResourceKind::ALL[..ResourceKind::TypedBuffer as usize]), texel)
            }
        };
        let switches: [(_, fn(_) -> _); 4] = [
            (2, ResourceType::writable),
            (10, ResourceType::globally_coherent),
            (40, ResourceType::rasterizer_ordered),
            (10, ResourceType::unorm),
        ];
        for (odds, switch) in switches {
            ty = if self.one_in(odds) { switch(ty) } else { ty };
        }
        ty
    }

    pub fn declare(&mut self) {
        for index in 0..4 {
            let members: Vec<_> = (0..self.rng.u32(1..4)).map(|_| self.data_type()).collect();
            let composite = match self.rng.bool() {
                true => self.b.struct_type(&format!("S{index}"), &members),
                false => self.b.array_type(members[0], self.rng.u32(1..7)),
            };
            self.composites.extend(composite);
        }
        let mut resources = vec![ResourceType::sampler(), ResourceType::comparison_sampler()];
        resources.extend((0..8).map(|_| self.resource_type()));
        for (ty, space) in resources.into_iter().zip(10..) {
            let count = if self.one_in(6) { self.pick(&[3, 12, Binding::UNBOUNDED]) } else { 1 };
            self.values.extend(self.b.resource(&format!("r{space}"), ty, Binding::new(space, 1).array(count)));
        }
        for index in 0..3 {
            let (name, ty) = (format!("g{index}"), self.data_type());
            let is_shared = Stages::THREAD_GROUP.contains(self.stage) && self.rng.bool();
            self.values.extend(if is_shared {
                self.b.shared_variable(&name, ty)
            } else {
                self.b.private_variable(&name, ty)
            });
        }
        self.declare_varyings();
    }

    fn declare_varyings(&mut self) {
        use SemanticKind::*;
        if matches!(self.stage, Stage::Hull | Stage::Domain) {
            let edges = self.b.array_type(Type::F32, 3).unwrap();
            for (semantic, ty) in [("SV_TessFactor", edges), ("SV_InsideTessFactor", Type::F32)] {
                self.varyings.extend(
                    self.b.varying(Direction::PatchConstant, semantic, ty).map(|it| (it, Direction::PatchConstant, ty)),
                );
            }
        }
        let mut taken = vec![TessFactor, InsideTessFactor];
        for index in 0..12 {
            let kind = if self.one_in(3) { Arbitrary } else { self.pick(SemanticKind::ALL) };
            let direction = self.pick(Direction::ALL);
            if kind.packing(self.stage, direction).is_none() || taken.contains(&kind) {
                continue;
            }
            taken.extend((kind != Arbitrary).then_some(kind));
            let name = if kind == Arbitrary { format!("V{}", 4 * index) } else { kind.to_string() };
            let mut ty = match kind {
                _ if self.one_in(40) => self.numeric_type(),
                Arbitrary | Target => self.pick(&[Type::F32, Type::F16, Type::U32]).vector(self.rng.u32(1..=4)),
                Position => Type::F32.vector(4),
                Barycentrics => Type::F32.vector(3),
                ClipDistance | CullDistance | Depth | DepthLessEqual | DepthGreaterEqual => Type::F32,
                IsFrontFace | CullPrimitive => Type::BOOL,
                _ => Type::U32,
            };
            if kind == Arbitrary && self.one_in(4) {
                ty = self.b.array_type(ty, 3).unwrap();
            }
            let mut semantic = Semantic::new(&name);
            if self.one_in(12) {
                semantic = semantic.with_interpolation(self.pick(Interpolation::ALL));
            }
            self.varyings.extend(self.b.varying(direction, semantic, ty).map(|it| (it, direction, ty)));
        }
    }
}
