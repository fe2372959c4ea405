//! Every operation of the IR, in every type, must be valid; and together they must emit the whole `dx.op` table.

use std::{collections::BTreeSet, path::PathBuf};

use dixel::{Compiler, ir::Module};
use dixel_conformance::{Scratch, corpus, dxref, in_repository, target};
use dixel_ir::{
    Numeric, Scalar, Type,
    op::{Op, Pattern, Signature},
};
use dixel_spec::ops::{DxOp, Overload};

const BUFFERS: &str = "dix 1
resource @in: raw_buffer = binding(register: 0)
resource @out: raw_buffer(writable) = binding(register: 0)
resource @scene: acceleration_structure = binding(register: 1)
resource @plain: sampler = binding(register: 0)
resource @comparing: sampler(comparison) = binding(register: 1)
struct $S = [f32]
";

/// For each stage: its profile, what it must declare, its parameters, and the entry point.
const STAGES: [(&str, &str, &str, &str); 10] = [
    ("cs_6_8", "", "", "compute(threads: [8, 8, 1]"),
    ("ps_6_8", "", "", "pixel(early_depth_stencil"),
    ("vs_6_8", "", "", "vertex("),
    ("gs_6_8", "", "", "geometry(input: point, output: points, max_vertices: 1"),
    ("ds_6_8", "", "", "domain(domain: triangle, input_points: 3"),
    ("ms_6_8", "", "", "mesh(threads: [1, 1, 1], topology: line, max_vertices: 2, max_primitives: 1"),
    ("lib_6_8", "", "%payload: pointer($S, local), %hit: pointer($S, local)", "anyhit("),
    ("lib_6_9", "", "", "raygeneration("),
    ("lib_6_8", "", "", "node(launch: broadcasting, threads: [4, 1, 1], grid: [1, 1, 1]"),
    (
        "hs_6_8",
        "patch_constant @f: array(f32, 2) = semantic(\"SV_TessFactor\")\nfn @factors()\nwrite @f, 1.0, row: 0\nend",
        "",
        "hull(patch_constants: @factors, input_points: 1, output_points: 1, domain: isoline, partitioning: pow2, output: line, varyings: [@f]",
    ),
];

struct Shaders {
    scratch: Scratch,
    files: Vec<PathBuf>,
}

impl Shaders {
    fn add(&mut self, name: &str, text: &str, profile: &str) -> dixel::Result<()> {
        let module: Module = text.parse().unwrap_or_else(|error: dixel::Error| panic!("{}", error.render(name, text)));
        assert_eq!(module.to_string().parse::<Module>().unwrap().to_string(), module.to_string());
        let container = Compiler::new().compile(&module, None, target(profile))?;
        self.files.push(self.scratch.write(&format!("{}-{name}.dxil", self.files.len()), container));
        Ok(())
    }

    fn add_recent(&mut self, name: &str, body: &str) {
        let text = format!("{BUFFERS}fn @main()\n{body}\nend\nentry @main = compute(threads: [8, 8, 1])");
        self.add(name, &text, "cs_6_9 -enable-16bit-types").unwrap_or_else(|error| panic!("{name}: {error}"));
    }

    /// Adds a body, with and without native 16-bit types, in a stage that allows it. The stages take turns.
    fn add_body(&mut self, name: &str, declarations: &str, body: &str) {
        for flag in [" -enable-16bit-types", ""].into_iter().take(if (declarations.to_owned() + body).contains("16") {
            2
        } else {
            1
        }) {
            let mut stages = STAGES.iter().cycle().skip(self.files.len() % STAGES.len()).take(STAGES.len());
            let compiles = stages.any(|(profile, needs, parameters, entry)| {
                let text = format!(
                    "{BUFFERS}{declarations}\n{needs}\nfn @main({parameters})\n{body}\nend\nentry @main = {entry})"
                );
                self.add(name, &text, &format!("{profile}{flag}")).is_ok()
            });
            let is_optional = flag.is_empty() && body.contains("bitcast");
            assert!(compiles || is_optional, "{name} compiles in no stage");
        }
    }
}

/// Lines that make `%name` something unknown.
fn load(name: &str, ty: Numeric, offset: usize) -> String {
    let column = Numeric { columns: 0, ..ty };
    match ty.columns {
        0 => format!("%{name}: {ty} = buffer_load @in, {offset}\n"),
        count => {
            let columns =
                (0..usize::from(count)).map(|index| load(&format!("{name}.{index}"), column, offset + 32 * index));
            let names: Vec<_> = (0..count).map(|index| format!("%{name}.{index}")).collect();
            format!("{}%{name}: {ty} = construct {}\n", columns.collect::<String>(), names.join(", "))
        }
    }
}

fn keep(ty: Option<Numeric>) -> String {
    let column =
        |index| format!("%kept{index} = extract %r, {index}\nbuffer_store @out, {}, %kept{index}\n", 32 * index);
    match ty {
        Some(matrix) if matrix.is_matrix() => (0..u32::from(matrix.columns)).map(column).collect(),
        Some(_) => "buffer_store @out, 0, %r\n".to_owned(),
        None => String::new(),
    }
}

fn plain_body(op: Op, signature: &Signature, generic: Numeric) -> String {
    let resolve = |pattern| match pattern {
        Pattern::Generic => generic.ty(),
        Pattern::Element => generic.scalar.ty(),
        Pattern::Shaped(scalar) => generic.of(scalar),
        Pattern::Exact(ty) => ty,
        _ => Type::U32,
    };
    let (mut body, mut operands) = (String::new(), Vec::new());
    for (index, &pattern) in op.patterns().iter().enumerate() {
        operands.push(match (pattern, resolve(pattern).numeric()) {
            (Pattern::Below(_), _) => if op == Op::MemoryBarrier { "1" } else { "0" }.to_owned(),
            (Pattern::Scene, _) => "@scene".to_owned(),
            (_, ty) => {
                let object = if resolve(pattern) == Type::HIT_OBJECT { "nop_hit" } else { "ray_query 0" };
                body += &ty.map_or(format!("%x{index} = {object}\n"), |ty| load(&format!("x{index}"), ty, 128 * index));
                format!("%x{index}")
            }
        });
    }
    let result = resolve(signature.result);
    format!(
        "{body}{}{} {}\n{}",
        if result == Type::VOID { "" } else { "%r = " },
        op.name(),
        operands.join(", "),
        if result == Type::HIT_OBJECT { "reorder_thread %r, 0, 0\n".to_owned() } else { keep(result.numeric()) }
    )
}

fn plain_operations(shaders: &mut Shaders) {
    for (op, signature) in Op::ALL.iter().filter_map(|&op| Some((op, op.info().signature.as_ref()?))) {
        let scalars = signature.generic.scalars();
        for &scalar in if scalars.is_empty() { &[Scalar::U32] } else { &scalars[..] } {
            let shapes = [(2, 0), (3, 0), (4, 0), (3, 3)].map(|(rows, columns)| Numeric { scalar, rows, columns });
            let fitting = shapes.into_iter().filter(|&shape| scalars.is_empty() || signature.generic.contains(shape));
            let body = |shape| plain_body(op, signature, shape);
            for shape in fitting.take(if op == Op::Dot { 3 } else { 1 }) {
                shaders.add_body(&format!("{}-{shape}", op.name()), "", &body(shape));
            }
        }
    }
}

/// Each operation that takes long vectors, in model 6.9, where they are LLVM's.
fn long_vectors(shaders: &mut Shaders) {
    for (op, signature) in Op::ALL.iter().filter_map(|&op| Some((op, op.info().signature.as_ref()?))) {
        let shapes = signature.generic.scalars().into_iter().map(|scalar| Numeric { scalar, rows: 6, columns: 0 });
        for shape in shapes.filter(|&shape| signature.generic.contains(shape)) {
            shaders.add_recent(&format!("{}-{shape}", op.name()), &plain_body(op, signature, shape));
        }
    }
    shaders.add_recent("half-tests", "%x: f16 = buffer_load @in, 0\n%a = is_nan %x\n%b = is_inf %x\n%c = is_finite %x\n%d = is_normal %x\n%r: boolx4 = construct %a, %b, %c, %d\nbuffer_store @out, 0, %r");
}

/// The operations of nodes, hit objects and feedback that have no row.
fn objects(shaders: &mut Shaders) {
    for (name, profile) in [("work-graph", "lib_6_8"), ("hit-objects", "lib_6_9"), ("feedback", "ps_6_6")] {
        let text = std::fs::read_to_string(in_repository(&format!("tests/files/dix/{name}.dix"))).unwrap();
        shaders.add(name, &text, profile).unwrap();
    }
    shaders.add_body(
        "hit_from_query",
        "",
        "%query = ray_query 0\n%found = hit_from_query %query\nreorder_thread %found, 0, 0",
    );
}

const INPUTS: &str = "%i: u32 = buffer_load @in, 0\n%f: f32 = buffer_load @in, 4
%i1 = add %i, 1\n%i2: u32x2 = construct %i\n%i3: u32x3 = construct %i
%f1 = add %f, 1.0\n%f2: f32x2 = construct %f\n%f3: f32x3 = construct %f\n%f4: f32x4 = construct %f
%o1 = add 1_i32, 0_i32\n%o2: i32x2 = construct -2\n%o3: i32x3 = construct 3_i32\n";

fn resource_operations(shaders: &mut Shaders) {
    let mut add = |ty: String, lines: String| {
        let declaration = if ty.is_empty() { ty.clone() } else { format!("resource @r: {ty} = binding(register: 2)") };
        let store = if lines.contains("%r") { keep(Type::U32.numeric()) } else { String::new() };
        let name = format!("{ty}-{}", lines.rsplit("= ").next().unwrap()).replace(|c: char| !c.is_alphanumeric(), "_");
        shaders.add_body(&name[..name.len().min(100)], &declaration, &format!("{INPUTS}{lines}\n{store}"));
    };
    let kinds = [
        ("1d", 1, 1),
        ("1d_array", 1, 2),
        ("2d", 2, 2),
        ("2d_array", 2, 3),
        ("3d", 3, 3),
        ("cube", 3, 3),
        ("cube_array", 3, 4),
    ];
    for (kind, dimensions, n) in kinds {
        let texels: &[_] = if kind == "2d" { &["f32x4", "f16x2", "i32", "u16x3"] } else { &["f32x4"] };
        for texel in texels {
            let (read, is_cube) = (format!("texture_{kind}({texel})"), kind.starts_with("cube"));
            let offset = if is_cube { String::new() } else { format!(", offset: %o{dimensions}") };
            let gradients = format!(", ddx: %f{dimensions}, ddy: %f{dimensions}");
            for how in ["", ", bias: %f, min_level: %f", ", level: %f", ", level: 0.0", &gradients] {
                add(read.clone(), format!("%r = sample @r, @plain, %f{n}{how}{offset}"));
                if kind != "3d" && texel.starts_with('f') {
                    add(read.clone(), format!("%r = sample @r, @comparing, %f{n}{how}, compare: %f"));
                }
            }
            if kind.starts_with("2d") || is_cube {
                add(read.clone(), format!("%r = gather @r, @plain, %f{n}, 1{offset}"));
                add(read.clone(), format!("%r = gather @r, @comparing, %f{n}, 0, compare: %f"));
            }
            for query in
                ["size @r, level: %i", "level_count @r", &format!("level_of_detail @r, @plain, %f{dimensions}, true")]
            {
                add(read.clone(), format!("%r = {query}"));
            }
            if !is_cube {
                add(
                    read,
                    format!(
                        "%t = texel_load @r, %i{n}, level: %i{offset}\n%r = is_mapped %t\nbuffer_store @out, 64, %t"
                    ),
                );
                add(
                    format!("texture_{kind}({texel}, writable)"),
                    format!("%t = texel_load @r, %i{n}\ntexel_store @r, %i{n}, %t\n%r = size @r"),
                );
            }
        }
    }
    for texel in ["f32x4", "f16x2", "i32", "u16x3", "u64", "f64x2"] {
        add(
            format!("typed_buffer({texel}, writable)"),
            "%t = texel_load @r, %i\ntexel_store @r, %i1, %t\n%r = size @r".into(),
        );
        add(
            format!("texture_2d_ms({texel}, writable)"),
            "%t = texel_load @r, %i2, sample: 0\ntexel_store @r, %i2, %t, sample: 1".into(),
        );
        add(format!("texture_2d_ms_array({texel})"), "%r = texel_load @r, %i3, sample: %i".into());
    }
    for query in ["sample_count @r", "sample_position @r, %i", "size @r"] {
        add("texture_2d_ms(f32)".into(), format!("%r = {query}"));
    }
    for scalar in ["u16", "u32", "u64"] {
        add(format!("texture_2d({scalar})"), format!("%r: {scalar}x4 = gather_raw @r, @plain, %f2, offset: %i2"));
    }
    add("texture_2d(f32)".into(), "%r = sample @r, @plain, %f2, level: 0.0, offset: %i2".into());
    add("structured_buffer(4, writable)".into(), "%r = decrement_counter @r\nresource_barrier @r, 4".into());
    for scalar in Scalar::ALL.map(Scalar::name) {
        add("constant_buffer(256)".into(), format!("%r: {scalar}x3 = buffer_load @r, %i, element: %i1"));
        add(
            "structured_buffer(64, writable)".into(),
            format!("%t: {scalar}x4 = buffer_load @r, 8, element: %i\nbuffer_store @r, 0, %t, element: 0"),
        );
        for to in Scalar::ALL {
            let bits = if [scalar, to.name()].contains(&"bool") {
                String::new()
            } else {
                format!("%b: {}x{} = bitcast %s\nbuffer_store @out, 64, %b\n", to.name(), 64 / to.bits())
            };
            let length = Scalar::ALL.into_iter().find(|it| it.name() == scalar).map_or(1, |it| 64 / it.bits());
            add(
                String::new(),
                format!("%s: {scalar}x{length} = buffer_load @in, 8\n{bits}%r: {}x{length} = convert %s", to.name()),
            );
        }
    }
    for scalar in ["i16", "u32"] {
        add(String::new(), format!("%r: {scalar}x4 = unpack_4x8 %i"));
    }
}

fn atomics(shaders: &mut Shaders) {
    for (scalar, ops) in [("i32", 0..8), ("u32", 0..8), ("i64", 0..8), ("u64", 0..8), ("f32", 6..8)] {
        for op in &["add", "and", "or", "xor", "min", "max", "exchange", "compare_exchange"][ops] {
            let pointer = format!("%p: pointer({scalar}, resource) = atomic_pointer @r");
            for (declaration, place) in [
                (format!("shared @r: array({scalar}, 4)"), "%p = access @r, %i".to_owned()),
                (
                    "resource @r: structured_buffer(16, writable) = binding(register: 2)".into(),
                    format!("{pointer}, 8, element: %i"),
                ),
                (
                    format!("resource @r: texture_3d({scalar}, writable) = binding(register: 2)"),
                    format!("{pointer}, %i3"),
                ),
            ] {
                let operands = if *op == "compare_exchange" { "%v, %v" } else { "%v" };
                let body = format!(
                    "{INPUTS}%v: {scalar} = convert %i\n{place}\n%r = atomic_{op} %p, {operands}\nbuffer_store @out, 0, %r"
                );
                shaders.add_body(&format!("atomic_{op}-{scalar}"), &declaration, &body);
            }
        }
    }
}

/// The stages' own shaders use 32-bit varyings; these use the other widths.
fn varyings(shaders: &mut Shaders) {
    for ty in ["f16x2", "i16", "u32", "f32"] {
        let evaluate = if ty.starts_with('f') {
            "%c = read_at_centroid @v\n%s = read_at_sample @v, %i\n%e = read_at_offset @v, %o2\nbuffer_store @out, 0, %c\nbuffer_store @out, 16, %s\nbuffer_store @out, 32, %e"
        } else {
            ""
        };
        let text = format!(
            "{BUFFERS}input @v: {ty} = semantic(\"V\")\ninput @flat: {ty} = semantic(\"F\", interpolation: flat)
output @o: {ty} = semantic(\"O\")\nprimitive @q: {ty} = semantic(\"Q\")\npatch_constant @p: {ty} = semantic(\"P\")
patch_constant @f: array(f32, 2) = semantic(\"SV_TessFactor\")
fn @pixel()\n{INPUTS}%r = read @flat, vertex: 1\nbuffer_store @out, 64, %r\n{evaluate}\nend
fn @factors()\n%x = read @o, vertex: 0\nwrite @p, %x\nwrite @f, 1.0, row: 0\nend
fn @hull()\n%x = read @v, vertex: 0\nwrite @o, %x\nend
fn @domain()\n%x = read @p\nwrite @o, %x\nend
fn @mesh()\nset_mesh_counts 1, 1\n%x: {ty} = zero\nwrite @o, %x, vertex: 0\nwrite @q, %x, vertex: 0\nend
entry @pixel = pixel(varyings: [@v, @flat])
entry @hull = hull(patch_constants: @factors, input_points: 1, output_points: 1, domain: isoline, partitioning: pow2, output: point, varyings: [@v, @o, @p, @f])
entry @domain = domain(domain: isoline, input_points: 1, varyings: [@p, @f, @o])
entry @mesh = mesh(threads: [1, 1, 1], topology: line, max_vertices: 2, max_primitives: 1, varyings: [@o, @q])"
        );
        for (stage, flag) in
            ["ps", "hs", "ds", "ms", "lib"].into_iter().flat_map(|stage| [(stage, ""), (stage, " -enable-16bit-types")])
        {
            let text = if stage == "lib" { text.replace("read @o", "read @v") } else { text.clone() };
            shaders.add(&format!("varyings-{ty}-{stage}"), &text, &format!("{stage}_6_8{flag}")).unwrap();
        }
    }
}

/// Overloads that the table lists and the validator's other rules, or the operation's meaning, leave unusable.
fn is_unreachable(op: DxOp, overload: Overload) -> bool {
    match op {
        // There is no sum or least of truth values; `wave_any` and `wave_all` have operations of their own.
        DxOp::WaveActiveOp => overload == Overload::I1,
        _ => false,
    }
}

#[test]
fn every_row_and_overload_is_emitted_and_valid() {
    let mut shaders = Shaders { scratch: Scratch::new("operations"), files: Vec::new() };
    [plain_operations, long_vectors, objects, resource_operations, atomics, varyings]
        .into_iter()
        .for_each(|add| add(&mut shaders));
    for case in corpus::own() {
        shaders.files.push(shaders.scratch.write(&format!("{}.dxil", case.name()), case.compile(case.target())));
    }
    dxref::assert_valid(&shaders.files);

    let listing = dxref::disassemble(&shaders.files);
    let calls = listing.lines().filter(|line| line.contains("call ")).filter_map(|line| {
        let (name, arguments) = line.split_once("dx.op.")?.1.split_once("(i32 ")?;
        let overload = name.split_once('.').map_or("", |(_, suffix)| suffix);
        let overload =
            overload.strip_prefix('v').map_or(overload, |rest| rest.trim_start_matches(|it: char| it.is_ascii_digit()));
        let overload = Overload::ALL.into_iter().find(|it| it.suffix() == overload).unwrap_or(Overload::Struct);
        Some((arguments.split([',', ')']).next()?.parse::<u32>().ok()?, overload.suffix()))
    });
    let emitted: BTreeSet<_> = calls.collect();
    let mut missing = Vec::new();
    for &op in DxOp::ALL {
        let info = op.info();
        let overloads = info.overloads.iter().chain(info.overloads.is_empty().then_some(Overload::Struct));
        let lacking = overloads
            .filter(|&overload| !emitted.contains(&(info.opcode, overload.suffix())) && !is_unreachable(op, overload));
        missing.extend(lacking.map(|overload| format!("{}.{}", op.name(), overload.suffix())));
    }
    assert!(missing.is_empty(), "never emitted: {missing:?}");
}

/// Each of these was once written in a way that the validator refused.
#[test]
fn rare_combinations_are_valid() {
    let mut shaders = Shaders { scratch: Scratch::new("rare"), files: Vec::new() };
    let compute = "end; entry @main = compute(threads: [1, 1, 1])";
    let unbounded = "resource @all: raw_buffer(writable) = binding(space: 1, register: 0, unbounded); fn @main(); \
                     %a = element @all, 0; buffer_store %a, 0, 1; %b = element @all, 7; buffer_store %b, 0, 1; ";
    for (name, profile, text) in [
        (
            "position-as-attribute",
            "vs_6_0",
            "input @p: f32x3 = semantic(\"SV_Position\"); output @n: u32 = semantic(\"SV_InstanceID\"); fn @main(); \
             %p = read @p; buffer_store @out, 0, %p; write @n, 1; end; entry @main = vertex(varyings: [@p, @n])"
                .to_owned(),
        ),
        (
            "distance-as-patch-constant",
            "ds_6_0",
            "patch_constant @f: array(f32, 2) = semantic(\"SV_TessFactor\"); \
             patch_constant @d: f32 = semantic(\"SV_ClipDistance\"); fn @main(); %d = read @d; buffer_store @out, 0, %d; \
             end; entry @main = domain(domain: isoline, input_points: 1, varyings: [@f, @d])"
                .to_owned(),
        ),
        (
            "precise-min-precision",
            "cs_6_0",
            format!(
                "fn @main(); %x: f16 = buffer_load @in, 0; %y = precise cosh %x; %z = sinh %y; \
                 %v: pointer(f16, local) = variable; precise store %v, %z; buffer_store @out, 0, %z; {compute}"
            ),
        ),
        (
            "normalised-half",
            "cs_6_6 -enable-16bit-types",
            format!(
                "resource @t: texture_2d(f16, unorm) = binding(register: 1); fn @main(); %at: u32x2 = zero; \
                 %x = texel_load @t, %at; buffer_store @out, 0, %x; {compute}"
            ),
        ),
        (
            "vertex-past-the-end",
            "gs_6_0",
            "input @v: u32 = semantic(\"V\"); fn @main(); %n = add 1, 2; %x = read @v, vertex: %n; buffer_store @out, 0, %x; \
             end; entry @main = geometry(input: triangle, output: points, max_vertices: 1, varyings: [@v])"
                .to_owned(),
        ),
        ("unbounded-at-6_3", "lib_6_3", format!("{unbounded}{compute}")),
        ("unbounded-at-6_6", "lib_6_6", format!("{unbounded}{compute}")),
        ("barrier-in-export", "lib_6_8", "fn @f(); resource_barrier @out, 3; end; export @f".to_owned()),
        ("barrier-in-entry", "lib_6_8", format!("fn @main(); resource_barrier @out, 3; {compute}")),
        (
            "element-of-no-array",
            "cs_6_0",
            format!(
                "fn @main(); %i: u32 = buffer_load @in, 0; %h = non_uniform_element @out, %i; buffer_store %h, 0, 1; {compute}"
            ),
        ),
    ] {
        shaders.add(name, &format!("{BUFFERS}{}", text.replace("; ", "\n")), profile).unwrap();
    }
    dxref::assert_valid(&shaders.files);
}
