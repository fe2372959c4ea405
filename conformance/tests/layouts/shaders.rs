//! For each seed, a shader that keeps a generated type in one kind of buffer or payload.

use std::{fmt::Write, rc::Rc};

use fastrand::Rng;

use crate::{
    body::{Body, Memory, PRELUDE},
    types::{BOOL, Dialect, Field, Leaf, Shape, Type, Types},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Cbuffer,
    Globals,
    PackOffsets,
    ConstantBuffer,
    Tbuffer,
    TextureBuffer,
    Structured,
    WritableStructured,
    AppendAndConsume,
    Raw,
    RayPayload,
    TracedPayload,
    Callable,
    Attributes,
    MeshPayload,
    DispatchedPayload,
    Linked,
    Variables,
    BitFields,
}

use Kind::*;

/// The seeds take them in turn.
pub const KINDS: [Kind; 19] = [
    Cbuffer,
    Globals,
    PackOffsets,
    ConstantBuffer,
    Tbuffer,
    TextureBuffer,
    Structured,
    WritableStructured,
    AppendAndConsume,
    Raw,
    RayPayload,
    TracedPayload,
    Callable,
    Attributes,
    MeshPayload,
    DispatchedPayload,
    Linked,
    Variables,
    BitFields,
];

impl Kind {
    pub fn of(seed: u64) -> Self {
        KINDS[seed as usize % KINDS.len()]
    }

    /// The profile's prefix, and its lowest minor version.
    fn stage(self) -> (&'static str, u32) {
        match self {
            RayPayload | TracedPayload | Callable | Attributes | Linked => ("lib", 3),
            MeshPayload => ("ms", 5),
            DispatchedPayload => ("as", 5),
            _ => ("cs", 0),
        }
    }
}

pub struct Shader {
    pub text: String,
    pub flags: Vec<String>,
}

struct Generator {
    rng: Rng,
    types: Types,
    body: Body,
    /// Between the types and the entry point.
    globals: String,
    has_qualifiers: bool,
}

const COMPUTE: &str = "[numthreads(1, 1, 1)]\nvoid main()";

impl Shader {
    pub fn new(seed: u64) -> Self {
        let (kind, mut rng) = (Kind::of(seed), Rng::with_seed(seed));
        let (stage, lowest) = kind.stage();
        let minor = rng.u32(lowest..=8);
        let is_2021 = kind == BitFields || rng.u32(..6) > 0;
        let has_rows = matches!(kind, Cbuffer | Globals | PackOffsets | ConstantBuffer | Tbuffer | TextureBuffer);
        let dialect = Dialect {
            // DXC reads the wrong halves of a texture buffer, and dixel refuses to.
            has_16_bits: minor >= 2 && rng.u32(..5) < 3 && !matches!(kind, Tbuffer | TextureBuffer),
            // DXC crashes as it stores one, or loses its sign.
            has_minimum_integers: !matches!(kind, WritableStructured | AppendAndConsume | Raw),
            // DXC hangs as it copies the padding before one.
            has_wide_bit_fields: matches!(kind, Structured | BitFields),
            // DXC does not align one in a constant buffer.
            has_wide_enums: !has_rows,
            is_row_major: rng.u32(..4) == 0,
            // DXC hangs on many of them in groupshared memory.
            has_bit_fields: is_2021 && !matches!(kind, Variables | DispatchedPayload),
            // DXC writes single bits for them in a payload.
            has_bool_matrices: stage == "cs",
            has_slack: has_rows,
            // DXC hangs as it copies one from a constant buffer.
            has_empty_arrays: !has_rows,
            has_empty_structs: true,
        };
        let asks_for_qualifiers = stage == "lib" && minor == 6 && rng.bool();
        let refuses_qualifiers = stage == "lib" && minor > 6 && rng.u32(..4) == 0;
        let switches = [
            (dialect.has_16_bits, "-enable-16bit-types"),
            (dialect.is_row_major, "-Zpr"),
            (asks_for_qualifiers, "-enable-payload-qualifiers"),
            (refuses_qualifiers, "-disable-payload-qualifiers"),
        ];
        let mut flags = vec!["-T".to_owned(), format!("{stage}_6_{minor}")];
        flags.extend(["-HV", if is_2021 { "2021" } else { "2018" }].map(str::to_owned));
        flags.extend(switches.into_iter().filter(|&(is_on, _)| is_on).map(|(_, flag)| flag.to_owned()));

        let mut generator = Generator {
            types: Types::new(rng.fork(), dialect),
            body: Body::new(rng.fork()),
            globals: String::new(),
            has_qualifiers: asks_for_qualifiers || (minor > 6 && !refuses_qualifiers),
            rng,
        };
        if generator.rng.u32(..5) == 0 {
            generator.types.pack_matrices();
        }
        let header = generator.entry_point(kind);
        let Generator { types, globals, body, .. } = generator;
        let comment = format!("// dxc: {}\n", flags.join(" "));
        let text = format!("{comment}{PRELUDE}{}{globals}{header} {{\n{}}}\n", types.declarations, body.text);
        Self { text, flags }
    }
}

impl Generator {
    fn global(&mut self, line: impl std::fmt::Display) {
        writeln!(self.globals, "{line}").unwrap();
    }

    /// Writes the body, and gives what stands before it.
    fn entry_point(&mut self, kind: Kind) -> String {
        match kind {
            Cbuffer | Globals | PackOffsets | Tbuffer => self.block(kind),
            ConstantBuffer | TextureBuffer => self.view(kind),
            Structured | WritableStructured => self.structured(kind),
            AppendAndConsume => self.append_and_consume(),
            Raw => self.raw(),
            Variables => self.variables(),
            BitFields => self.bit_fields(),
            RayPayload => return self.ray_payload(),
            TracedPayload => return self.traced_payload(),
            Callable => return self.callable(),
            Attributes => return self.attributes(),
            MeshPayload => return self.mesh_payload(),
            DispatchedPayload => self.dispatched_payload(),
            Linked => return self.linked(),
        }
        COMPUTE.to_owned()
    }

    fn block(&mut self, kind: Kind) {
        let variables = self.types.variables();
        let mut places = vec![String::new(); variables.len()];
        if kind == PackOffsets || (kind == Globals && self.rng.bool()) {
            let (mut order, mut row) = (Vec::from_iter(0..variables.len()), 0);
            self.rng.shuffle(&mut order);
            let has_slack = variables.iter().any(Field::is_slack);
            order.sort_by_key(|&position| variables[position].is_slack());
            let unstated = if self.rng.bool() && !has_slack { self.rng.usize(..order.len()) } else { 0 };
            for &position in &order[unstated..] {
                let ty = &variables[position].ty;
                places[position] = match kind {
                    Globals => format!(" : register(c{row})"),
                    _ => format!(" : packoffset(c{row}{})", self.component(ty)),
                };
                row += ty.most_rows();
            }
        }
        match kind {
            Globals => {}
            Tbuffer => self.global("tbuffer Block : register(t1) {"),
            _ => self.global("cbuffer Block : register(b0) {"),
        }
        for (Field { name, ty, .. }, place) in variables.iter().zip(places) {
            self.global(format_args!("    {}{place};", ty.declare(name)));
            self.body.read_or_copy(name, ty, Memory::Constants);
        }
        if kind != Globals {
            self.global("};");
        }
    }

    /// A component of a row from which a variable fits into it.
    fn component(&mut self, ty: &Type) -> &'static str {
        let (scalar_bytes, length) = match ty {
            Type::Leaf(Leaf { scalar, shape: Shape::Scalar, .. }) => (scalar.bytes, 1),
            Type::Leaf(Leaf { scalar, shape: Shape::Vector(length), .. }) => (scalar.bytes, *length),
            _ => return "",
        };
        let (start, step) = (self.rng.u32(..4), scalar_bytes.max(4));
        let fits = (4 * start).is_multiple_of(step) && 4 * start + step * length <= 16;
        if fits { [".x", ".y", ".z", ".w"][start as usize] } else { "" }
    }

    fn view(&mut self, kind: Kind) {
        let (ty, register) = (self.types.root(false), if kind == ConstantBuffer { "b0" } else { "t1" });
        let (dimension, index) = if self.rng.u32(..4) == 0 { ("[2]", "[1]") } else { ("", "") };
        self.global(format_args!("{kind:?}<{}> view{dimension} : register({register});", ty.name()));
        self.body.read_or_copy(&format!("view{index}"), &ty, Memory::Constants);
    }

    /// What a raw or structured buffer holds.
    fn element(&mut self) -> Type {
        let leaf = Some(self.types.leaf()).filter(|_| self.rng.u32(..4) == 0);
        leaf.map_or_else(|| self.types.root(false), Type::Leaf)
    }

    fn structured(&mut self, kind: Kind) {
        let ty = self.element();
        let (prefix, register) = if kind == Structured { ("", "t1") } else { ("RW", "u1") };
        self.global(format_args!("{prefix}StructuredBuffer<{}> elements : register({register});", ty.name()));
        self.body.line("uint count, stride;");
        self.body.line("elements.GetDimensions(count, stride);");
        self.body.line("sink.Store(0, stride);");
        let index = self.body.index(4);
        if kind == WritableStructured {
            self.body.write_or_copy(&format!("elements[{index}]"), &ty, Memory::Structured);
        }
        if self.rng.u32(..4) == 0 {
            self.body.line(format_args!("{} = elements.Load(5);", ty.declare("loaded")));
            self.body.read_all("loaded", &ty);
        } else if kind == Structured || self.rng.bool() {
            self.body.read_or_copy(&format!("elements[{index} + 4]"), &ty, Memory::Structured);
        }
    }

    fn append_and_consume(&mut self) {
        let ty = self.element();
        self.global(format_args!("AppendStructuredBuffer<{}> appended : register(u1);", ty.name()));
        self.global(format_args!("ConsumeStructuredBuffer<{}> consumed : register(u2);", ty.name()));
        let filled = self.body.variable(&ty);
        self.body.line(format_args!("appended.Append({filled});"));
        self.body.line(format_args!("{} = consumed.Consume();", ty.declare("taken")));
        self.body.read_all("taken", &ty);
    }

    fn raw(&mut self) {
        let ty = self.element();
        let name = ty.name();
        self.global("ByteAddressBuffer readable : register(t1);\nRWByteAddressBuffer writable : register(u1);");
        let (from, to) = (self.body.index(4), self.body.index(4));
        let loaded = format!("readable.Load<{name}>(8 * ({from}))");
        if self.rng.u32(..4) == 0 {
            self.body.read(&loaded, &ty, Memory::Raw);
        } else {
            self.body.line(format_args!("{} = {loaded};", ty.declare("loaded")));
            self.body.read("loaded", &ty, Memory::Raw);
        }
        let (filled, stated) =
            (self.body.variable(&ty), if self.rng.bool() { format!("<{name}>") } else { String::new() });
        self.body.line(format_args!("writable.Store{stated}(8 * ({to}), {filled});"));
        self.body.line(format_args!("sink.Store(0, sizeof({name}));"));
    }

    /// Reads and writes a parameter, in the shader itself or in a function that it calls.
    fn change(&mut self, name: &str, ty: &Type) {
        self.body.read_or_copy(name, ty, Memory::Other);
        self.body.write_or_copy(name, ty, Memory::Other);
        if self.rng.u32(..4) == 0 {
            let statements = std::mem::take(&mut self.body.text);
            self.global(format_args!("void change(inout {}) {{\n{statements}}}", ty.declare(name)));
            self.body.line(format_args!("change({name});"));
        }
    }

    fn ray_payload(&mut self) -> String {
        let ty = self.types.root(self.has_qualifiers);
        self.change("carried", &ty);
        let stage = ["miss", "closesthit", "anyhit"][self.rng.usize(..3)];
        let attributes = if stage == "miss" { "" } else { ", BuiltInTriangleIntersectionAttributes hit" };
        format!("[shader(\"{stage}\")]\nvoid main(inout {}{attributes})", ty.declare("carried"))
    }

    fn traced_payload(&mut self) -> String {
        let ty = self.types.root(self.has_qualifiers);
        self.global("RaytracingAccelerationStructure scene : register(t1);");
        let filled = self.body.variable(&ty);
        self.body.line("RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 1 };");
        self.body.line(format_args!("TraceRay(scene, 0, 255, 0, 1, 0, ray, {filled});"));
        self.body.read_or_copy(&filled, &ty, Memory::Other);
        "[shader(\"raygeneration\")]\nvoid main()".to_owned()
    }

    fn callable(&mut self) -> String {
        let ty = self.types.root(false);
        self.change("carried", &ty);
        if self.rng.bool() {
            self.body.line("CallShader(1, carried);");
        }
        format!("[shader(\"callable\")]\nvoid main(inout {})", ty.declare("carried"))
    }

    fn attributes(&mut self) -> String {
        // They have at most 32 bytes. With two leaves, padding adds less than 8.
        let bytes = |leaf: &&Leaf| match leaf.shape {
            Shape::Scalar => leaf.scalar.bytes,
            Shape::Vector(length) => leaf.scalar.bytes * length,
            Shape::Matrix { rows, columns, .. } => leaf.scalar.bytes * rows * columns,
        };
        let fits = |ty: &Type| ty.leaves().iter().map(|leaf| bytes(leaf).next_multiple_of(8)).sum::<u32>() <= 32;
        let ty = std::iter::repeat_with(|| Type::Struct(self.types.structure(3, false))).find(fits).unwrap();
        if self.rng.bool() {
            let filled = self.body.variable(&ty);
            self.body.line(format_args!("ReportHit(1, 0, {filled});"));
            return "[shader(\"intersection\")]\nvoid main()".to_owned();
        }
        let payload = Type::Struct(self.types.structure(1, self.has_qualifiers));
        self.body.read_or_copy("hit", &ty, Memory::Other);
        format!("[shader(\"closesthit\")]\nvoid main(inout {}, {})", payload.declare("carried"), ty.declare("hit"))
    }

    fn mesh_payload(&mut self) -> String {
        let ty = self.types.root(false);
        self.body.line("SetMeshOutputCounts(0, 0);");
        // DXC crashes on many whole copies of it.
        self.body.read("carried", &ty, Memory::Shared);
        format!("[numthreads(1, 1, 1)]\n[outputtopology(\"line\")]\nvoid main(in payload {})", ty.declare("carried"))
    }

    /// A filled variable, groupshared or local, with some parts written again.
    fn changed_variable(&mut self, ty: &Type, memory: Memory) -> String {
        let name = if self.rng.bool() {
            self.global(format_args!("groupshared {};", ty.declare("common")));
            self.body.fill("common", ty);
            "common".to_owned()
        } else {
            self.body.variable(ty)
        };
        self.body.write(&name, ty, memory);
        name
    }

    fn dispatched_payload(&mut self) {
        let ty = self.types.root(false);
        let name = self.changed_variable(&ty, Memory::Shared);
        self.body.line(format_args!("DispatchMesh(1, 1, 1, {name});"));
    }

    fn linked(&mut self) -> String {
        let ty = self.types.root(false);
        match self.rng.u32(..3) {
            0 => {
                self.change("given", &ty);
                format!("export void linked(inout {})", ty.declare("given"))
            }
            1 => {
                self.body.read_or_copy("given", &ty, Memory::Other);
                let filled = self.body.variable(&ty);
                self.body.line(format_args!("return {filled};"));
                format!("export {} linked({})", ty.name(), ty.declare("given"))
            }
            _ => {
                self.global(format_args!("void imported(inout {});", ty.declare("given")));
                let filled = self.body.variable(&ty);
                self.body.line(format_args!("imported({filled});"));
                self.body.read_or_copy(&filled, &ty, Memory::Other);
                "export void linked()".to_owned()
            }
        }
    }

    /// No other shader sees these, but DXC's order of their matrices shows in the values.
    fn variables(&mut self) {
        let ty = self.types.root(false);
        let name = self.changed_variable(&ty, Memory::Other);
        self.body.read_or_copy(&name, &ty, Memory::Other);
    }

    /// Casts and initialiser lists.
    fn bit_fields(&mut self) {
        let packed = self.types.packed();
        let (inner, name) = (Type::Struct(packed.clone()), &packed.name);
        let (leaves, first) = (inner.leaves(), &packed.fields[0].name);
        let values: Vec<_> = leaves.iter().map(|leaf| self.body.value(leaf)).collect();
        let literals: Vec<_> = leaves.iter().map(|leaf| format!("({}){}", leaf.name, self.rng.u32(..600))).collect();
        let (values, literals) = (values.join(", "), literals.join(", "));
        let word = Leaf { name: "uint".to_owned(), ..leaves[0].clone() };
        let scalar = self.body.input(word.scalar, None);
        let (ty, storage, initializer) = match self.rng.u32(..7) {
            0 | 1 => (inner.clone(), "", format!("({name}){scalar}")),
            2 => (inner.clone(), "", format!("{{ {values} }}")),
            3 => (inner.clone(), "const ", format!("{{ {values} }}")),
            4 => (Type::Array(Rc::new(inner.clone()), 2), "", format!("{{ {{ {values} }}, {{ {literals} }} }}")),
            5 => (Type::Array(Rc::new(inner.clone()), 2), "", format!("{{ {values}, {literals} }}")),
            // DXC loses members when it folds a list with a cast to an enum.
            _ if leaves.iter().any(|leaf| leaf.is_enum()) => (inner.clone(), "", format!("{{ {literals} }}")),
            _ => (
                inner.clone(),
                ["", "const ", "static ", "static const "][self.rng.usize(..4)],
                format!("{{ {literals} }}"),
            ),
        };
        self.body.line(format_args!("{storage}{} = {initializer};", ty.declare("made")));
        self.body.read_all("made", &ty);

        self.body.line(format_args!("{name} changed = ({name})0;"));
        self.body.fill("changed", &inner);
        if !leaves[0].is_enum() && leaves[0].scalar != BOOL {
            let operator = ["+=", "-=", "|=", "^=", "*="][self.rng.usize(..5)];
            self.body.emit(&format!("(changed.{first} {operator} {scalar})"), word.scalar, None);
        }
        self.body.emit("changed", word.scalar, None);
    }
}
