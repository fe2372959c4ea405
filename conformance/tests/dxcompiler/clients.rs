//! Other projects' callers of DXC, unpatched, and one that makes wgpu's calls.

use std::process::Command;

use dixel_conformance::{
    Scratch, corpus,
    dxc::Version,
    dxref, in_repository,
    stand_in::{self, transcript, wine_client},
};
use hassle_rs::{Dxc, DxcIncludeHandler, Dxil};

struct Includes(Vec<String>);

impl DxcIncludeHandler for Includes {
    fn load_source(&mut self, name: String) -> Option<String> {
        self.0.push(name);
        Some("#define ROWS 3".into())
    }
}

#[test]
fn hassle_compiles_lists_reflects_and_validates() {
    let library = |name| Some(stand_in::for_linux().join(name));
    let (dxc, dxil) = (Dxc::new(library("libdxcompiler.so")).unwrap(), Dxil::new(library("libdxil.so")).unwrap());
    let (compiler, library) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let source = "#include \"rows.h\"\n[numthreads(COLUMNS, ROWS, 1)] void fill() {}";
    let (source, mut includes) = (library.create_blob_with_encoding_from_str(source).unwrap(), Includes(Vec::new()));
    let mut compile =
        |macros| compiler.compile(&source, "fill.hlsl", "fill", "cs_6_0", &[], Some(&mut includes), macros);

    let (failure, _) = compile(&[]).err().unwrap();
    let message = library.get_blob_as_string(&failure.get_error_buffer().unwrap().into()).unwrap();
    assert!(message.starts_with("fill.hlsl:2:13: error: "), "{message}");

    let result = compile(&[("COLUMNS", Some("2"))]).ok().unwrap();
    let container = || result.get_result().unwrap();
    assert_eq!(includes.0, ["./rows.h"; 2]);
    assert_eq!(dxc.create_reflector().unwrap().reflect(container()).unwrap().thread_group_size(), [2, 3, 1]);
    let listing = library.get_blob_as_string(&compiler.disassemble(&container()).unwrap().into()).unwrap();
    assert!(listing.contains("define void @fill()"));

    let validator = dxil.create_validator().unwrap();
    assert_eq!(validator.version().unwrap(), (1, 9));
    let signed = validator.validate(container()).ok().unwrap();
    dxref::assert_valid(&[Scratch::new("dxcompiler-hassle").write("fill.dxil", signed.as_slice::<u8>())]);
}

#[test]
fn slangc_compiles_each_stage() {
    let scratch = Scratch::new("dxcompiler-slang");
    let compile = |&(entry, profile): &(&str, &str)| {
        let file = scratch.path(&format!("{entry}.dxil"));
        let mut slangc = Command::new(in_repository("conformance/tools/slangc/slangc"));
        slangc
            .arg(in_repository("conformance/tests/dxcompiler/scene.slang"))
            .arg("-dxc-path")
            .arg(stand_in::for_linux());
        let output =
            slangc.args(["-target", "dxil", "-entry", entry, "-profile", profile, "-o"]).arg(&file).output().unwrap();
        assert!(output.status.success(), "{entry}: {}", String::from_utf8_lossy(&output.stderr));
        let creator = dixel::reflect(&std::fs::read(&file).unwrap()).unwrap().creator;
        assert!(creator.unwrap().starts_with("dixel"));
        file
    };
    let entries = [("place", "vs_6_0"), ("paint", "ps_6_0"), ("total", "cs_6_6"), ("cast", "lib_6_7")];
    dxref::assert_valid(&Vec::from_iter(entries.iter().map(compile)));
}

#[test]
fn wgpus_calls_succeed_in_its_debug_and_release_builds() {
    let scratch = Scratch::new("dxcompiler-wgpu");
    let mut cases = corpus::given().unwrap_or_default();
    cases.retain(|case| case.set == "wgsl-apps");
    let is_example =
        |case: &corpus::Case| case.has_extension("wgsl") && case.file.starts_with(in_repository("examples"));
    cases.extend(corpus::own().into_iter().filter(is_example));
    let mut lines = String::new();
    for (index, case) in cases.iter().enumerate() {
        let job = case.job_for_dxc(&scratch, &index.to_string()).unwrap();
        let after = |flag| &job.arguments[job.arguments.iter().position(|word| word == flag).unwrap() + 1];
        let halves = if case.target().has_native_16bit_types() { "\t-enable-16bit-types" } else { "" };
        lines += &format!(".\t{index}.hlsl\t{}\t{}{halves}\n", after("-E"), after("-T"));
    }
    scratch.write("jobs", lines);
    for build in ["release", "debug"] {
        let client = wine_client(Version::StandIn, "wgpu");
        assert_eq!(transcript(client, &scratch.path(""), &["jobs".as_ref(), build.as_ref()]), "model 6.9\n");
        dxref::assert_valid(&Vec::from_iter(
            (0..cases.len()).map(|it| scratch.path(&format!("{it}.hlsl.{build}.dxil"))),
        ));
    }
    println!("{} shaders compile in both of wgpu's forms", cases.len());
}
