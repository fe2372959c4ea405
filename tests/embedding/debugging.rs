//! Debug information: what it holds, and that it leaves the code alone.

use dixel::{
    Compiled, Compiler, DebugInfo, Options, Source,
    debug::origin,
    ir::{Builder, Type},
    validation::{disassemble, validate},
};
use dixel_container::{Assembler, Container, PartName};

use crate::{compute, functions, storing};

const MAIN: &str = "#include \"inc/scale.h\"
RWBuffer<float> results;
static uint calls = 0;
[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    float2 pair = float2(index, GAIN);
    results[calls++] = scale(pair.x);
    STORE(1, pair.y);
#line 70 \"made.graph\"
    results[2] = index;
}
";
const HEADER: &str = "#define STORE(at, value) results[at] = value
float scale(float x) {
    return x * 3;
}
";

fn compile(level: DebugInfo, optimizes: bool) -> Compiled {
    let target = if optimizes { compute() } else { compute().without_optimization() };
    let options = Options::new(target).with_define("GAIN", 2).with_debug_info(level);
    let source = Source::memory("main.hlsl", MAIN).with_callback(|_: &std::path::Path| Ok(HEADER.into()));
    Compiler::new().with_validation().compile_source(source, &options).unwrap()
}

fn part(container: &[u8], name: PartName) -> Option<Vec<u8>> {
    Container::read(container).unwrap().part(name).map(<[u8]>::to_vec)
}

/// The comments of a listing that give a line of source.
fn places(bytes: &[u8]) -> Vec<String> {
    let is_place =
        |line: &&str| line.split(':').nth(1).is_some_and(|it| it.parse::<u32>().is_ok()) && !line.contains("<label>");
    let listing = disassemble(bytes).unwrap();
    listing.lines().filter_map(|line| line.strip_prefix("; ")).filter(is_place).map(str::to_owned).collect()
}

#[test]
fn each_level_has_its_parts_and_the_same_code() {
    for optimizes in [true, false] {
        let plain = compile(DebugInfo::None, optimizes);
        assert_eq!((plain.pdb(), part(&plain.output, PartName::DEBUG_NAME)), (None, None));
        for level in [DebugInfo::Sources, DebugInfo::Separate, DebugInfo::Embedded] {
            let compiled = compile(level, optimizes);
            for name in [PartName::PROGRAM, PartName::HASH] {
                assert!(part(&compiled.output, name) == part(&plain.output, name), "{level:?}");
            }
            assert_eq!(part(&compiled.output, PartName::DEBUG_PROGRAM).is_some(), level == DebugInfo::Embedded);
            assert_eq!(origin(&compiled.output).unwrap().pdb_name.as_deref(), compiled.pdb_name());

            let pdb = compiled.pdb().unwrap();
            let inside = dixel::debug::container(&pdb).unwrap();
            assert_eq!(part(&inside, PartName::DEBUG_PROGRAM).is_some(), level != DebugInfo::Sources);
            let origin = origin(&pdb).unwrap();
            assert_eq!(origin.files, [("main.hlsl".into(), MAIN.into()), ("inc/scale.h".into(), HEADER.into())]);
            assert!(origin.arguments.contains(&("D".into(), "GAIN=2".into())));
            assert_eq!(origin.arguments.contains(&("Od".into(), String::new())), !optimizes);

            let again = compile(level, optimizes);
            assert!(again.output == compiled.output && again.pdb() == Some(pdb));
        }
    }
}

#[test]
fn lines_go_through_includes_macros_and_line_directives() {
    let compiled = compile(DebugInfo::Embedded, false);
    let expected = [
        "main.hlsl:3: static uint calls = 0;",
        "main.hlsl:6: float2 pair = float2(index, GAIN);",
        "main.hlsl:7: results[calls++] = scale(pair.x);",
        "inc/scale.h:3: return x * 3;",
        "main.hlsl:7: results[calls++] = scale(pair.x);",
        "main.hlsl:8: STORE(1, pair.y);",
        "made.graph:70:",
    ];
    let mut found = places(&compiled.output).into_iter();
    assert_eq!(expected.iter().find(|&place| !found.any(|it| it == *place)), None, "{:#?}", places(&compiled.output));
    assert_eq!(places(&compiled.pdb().unwrap()), places(&compiled.output));

    let listing = disassemble(&compiled.output).unwrap();
    for variable in ["; index", "; pair, from bit 32", "; x", "; global.calls"] {
        assert!(listing.lines().any(|line| line.ends_with(variable)), "{variable}");
    }
}

#[test]
fn a_builder_gives_its_own_lines_and_names_beside_those_of_what_it_includes() {
    let library = functions("lib.hlsl", "float halve(float x) {\n    return x / 2;\n}\n");
    let mut b = Builder::new();
    let graph = b.add_file("stone.graph", "noise\nhalve\n").unwrap();
    assert!(b.set_location(graph, 0, 1).is_err() && Builder::new().set_location(graph, 1, 1).is_err());
    let halve = b.include(&library, "halve").unwrap();
    let module = storing(b, |b| {
        b.set_location(graph, 1, 1)?;
        let index = b.thread_index_in_group()?;
        let noise = b.convert(Type::F32, index)?;
        b.set_name(noise, "noise")?;
        b.set_location(graph, 2, 1)?;
        b.call(halve, &[noise])
    });
    let options = Options::new(compute()).with_debug_info(DebugInfo::Embedded);
    let compiled =
        Compiler::new().with_validation().compile_source(Source::module(&module.unwrap()), &options).unwrap();
    assert_eq!(places(&compiled.output), ["stone.graph:1: noise", "lib.hlsl:2: return x / 2;", "stone.graph:2: halve"]);
    assert!(disassemble(&compiled.output).unwrap().lines().any(|line| line.ends_with("; noise")));
}

#[test]
fn a_damaged_pdb_or_debug_module_is_an_error_and_no_panic() {
    let compiled = compile(DebugInfo::Embedded, false);
    let pdb = compiled.pdb().unwrap();
    assert!((1..pdb.len() / 512).all(|blocks| origin(&pdb[..512 * blocks]).is_err()));
    for position in (0..pdb.len()).step_by(7) {
        let mut damaged = pdb.clone();
        damaged[position] ^= 0x55;
        drop((origin(&damaged), disassemble(&damaged)));
    }

    let container = Container::read(&compiled.output).unwrap();
    let is_refused = |&position: &usize| {
        let mut assembler = Assembler::default();
        assembler.clear();
        for &(name, bytes) in container.parts() {
            let mut bytes = bytes.to_vec();
            if name == PartName::DEBUG_PROGRAM {
                bytes[position] ^= 0x10;
            }
            assembler.part(name, |out| out.extend(bytes));
        }
        validate(&assembler.finish()).is_err_and(|error| error.to_string().contains("of the wrong kind"))
    };
    let positions = (0..container.part(PartName::DEBUG_PROGRAM).unwrap().len()).step_by(3);
    assert!(positions.filter(is_refused).count() > 0);
}

#[test]
#[cfg(feature = "glsl")]
fn glsl_has_the_same_code_with_debug_information() {
    let shaders = [
        ("vs_6_0", include_str!("../files/glsl/outputs-keep-their-last-value.vert")),
        ("ps_6_0", include_str!("../files/glsl/locals-hold-their-last-store.frag")),
    ];
    for (profile, text) in shaders {
        let [plain, described] = [DebugInfo::None, DebugInfo::Embedded].map(|level| {
            let options = Options::new(profile.parse().unwrap()).with_debug_info(level);
            Compiler::new().with_validation().compile_source(Source::memory("main.glsl", text), &options).unwrap()
        });
        assert!(part(&plain.output, PartName::PROGRAM) == part(&described.output, PartName::PROGRAM), "{profile}");
    }
}
