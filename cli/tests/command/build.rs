//! `dixel build`.

use dixel::pack::Pack;
use serde_json::json;

use crate::{Folder, HLSL, WGSL, threads};

const MANIFEST: &str = r#"
include = ['include\common']
flags = ["-WX"]

[[shader]]
file = "fill.hlsl"
entry = "main"
profile = "cs_6_0"
defines = { X = [1, 0x10, "2 + 1"], Y = 2, UNUSED = [true, false] }

[[shader]]
name = "wide"
file = "a.wgsl"
profile = "cs_6_0"
overrides.size = [8, 32.0]
"#;

fn project() -> Folder {
    let folder = Folder::with("p/shaders.toml", MANIFEST);
    folder.write("p/fill.hlsl", "#include \"body.h\"\n");
    folder.write("p/include/common/body.h", HLSL);
    folder.write("p/a.wgsl", WGSL);
    folder
}

#[test]
fn a_pack_has_every_permutation_and_each_container_once() {
    let folder = project();
    assert_eq!(folder.run("build p/shaders.toml").succeeded().stderr, "");
    let bytes = folder.read("p/shaders.dxpack");
    let pack = Pack::read(&bytes).unwrap();
    let fill = |x, unused| pack.get("fill_main", &[("X", x), ("UNUSED", unused)]).unwrap();
    assert_eq!(pack.entries().len(), 8);
    assert_eq!(["1", "16", "2 + 1"].map(|x| threads(fill(x, "true"))), [[1, 2, 1], [16, 2, 1], [3, 2, 1]]);
    assert!(std::ptr::eq(fill("16", "true"), fill("16", "false")));
    assert!(fill("16", "true") == folder.compile("p/fill.hlsl -T cs_6_0 -I p/include/common -DX=16 -DY=2"));
    assert_eq!(threads(pack.get("wide", &[("size", "32.0")]).unwrap()), [32, 1, 1]);

    let last = &folder.run("reflect p/shaders.dxpack --json").json()["entries"][7];
    assert_eq!((&last["permutation"], &last["shader"]["threads"]), (&json!({ "size": "8" }), &json!([8, 1, 1])));
    folder.write("bad.dxpack", [&bytes[..bytes.len() - 1], &[!bytes[bytes.len() - 1]]].concat());
    folder.run("reflect bad.dxpack").failed(1, "entry `wide size=8` is damaged");
}

#[test]
fn the_outcome_is_the_same_on_any_number_of_threads_and_however_the_manifest_was_saved() {
    let folder = project();
    let manifest = MANIFEST.replace("Y = 2", &format!("Y = {:?}", Vec::from_iter(1..=16)));
    let build = |jobs: u32, manifest: String| {
        folder.write("p/shaders.toml", manifest);
        let report = folder.run(&format!("build p/shaders.toml -j {jobs} --json --depfile d")).succeeded().stdout;
        (report, folder.read("p/shaders.dxpack"), folder.read("d"))
    };
    assert!(build(1, manifest.clone()) == build(64, format!("\u{feff}{}", manifest.replace('\n', "\r\n"))));
}

#[test]
fn the_same_tokens_under_other_flags_are_compiled_again() {
    let block =
        |flag| format!("[[shader]]\nname = '{flag}'\nfile = 'a.hlsl'\nprofile = 'cs_6_0'\nflags = ['-{flag}']\n");
    let folder = Folder::with("shaders.toml", format!("defines.UNUSED = [0, 1]\n{}{}", block("Od"), block("O3")));
    folder.write("a.hlsl", HLSL);
    folder.run("build -j 1").succeeded();
    let bytes = folder.read("shaders.dxpack");
    for flag in ["Od", "O3"] {
        let container = Pack::read(&bytes).unwrap().get(flag, &[("UNUSED", "1")]).unwrap();
        assert!(container == folder.compile(&format!("a.hlsl -T cs_6_0 -{flag}")), "{flag}");
    }
}

#[test]
fn loose_files_stay_in_their_folder() {
    let folder = project();
    folder.write("p/shaders.toml", format!("output = 'loose'\n{}", MANIFEST.replace("\"wide\"", "\"../wide\"")));
    let report = folder.run("build p/shaders.toml --json").succeeded().json();
    let names = folder.names_in("p/loose");
    assert_eq!((names.len(), &*names[0]), (8, "..%2Fwide.size=32.0.dxil"));
    let entry = &report["entries"][2];
    assert_eq!(entry["file"], "fill_main.UNUSED=true.X=2%20%2B%201.dxil");
    assert_eq!(threads(&folder.read(&format!("p/loose/{}", entry["file"].as_str().unwrap()))), [3, 2, 1]);
    assert_eq!(report["inputs"].as_array().unwrap().len(), 4);

    folder.write("p/shaders.toml", MANIFEST.replace("true, false", "'a', 'A'"));
    folder.run("build p/shaders.toml -o other").failed(1, "would be one file on Windows");
}

#[test]
fn every_failing_permutation_is_reported_and_the_old_pack_stays() {
    let folder = project();
    folder.write("p/shaders.dxpack", "old");
    folder.write("p/fill.hlsl", "#if UNUSED && X > 1\n#error too wide\n#endif\n#include \"body.h\"\n");
    let told = folder.run("build p/shaders.toml").failed(1, "2 of 8 permutations failed").stderr;
    let heading = "failed: fill_main UNUSED=true X=16\nfailed: fill_main UNUSED=true X=2 + 1\nerror: #error too wide";
    assert!(told.starts_with(heading) && told.contains("p/fill.hlsl:2"), "{told}");

    let report = folder.run("build p/shaders.toml --json").failed(1, "2 of 8").json();
    let failed: Vec<_> = report["entries"].as_array().unwrap().iter().filter(|it| it["compiled"] == false).collect();
    assert_eq!((failed.len(), &failed[0]["permutation"]), (2, &json!({ "UNUSED": "true", "X": "16" })));
    assert!(failed[0]["messages"].as_str().unwrap().contains("too wide") && report["error"].is_string());
    let first = &report["diagnostics"][0];
    let fields = ["severity", "code", "file", "line", "column"].map(|field| first[field].clone());
    assert_eq!(fields, [json!("error"), json!("preprocessor"), json!("p/fill.hlsl"), json!(2), json!(2)]);
    assert_eq!(failed[0]["diagnostics"], report["diagnostics"]);
    assert_eq!(folder.text("p/shaders.dxpack"), "old");
}

#[test]
fn faults_of_a_manifest_are_placed() {
    let folder = project();
    let many: String = (0..70).map(|axis| format!("A{axis} = [0, 1], ")).collect();
    for (right, wrong, line, message) in [
        ("defines", "defnies", 9, "there is no key `defnies` here; did you mean `defines`?"),
        ("include =", "includes =", 2, "did you mean `include`?"),
        ("[[shader]]", "[[shaders]]", 5, "did you mean `shader`?"),
        ("entry", "entry_point", 7, "did you mean `entry`?"),
        ("\"main\"", "main", 7, "quote"),
        ("\"main\"", "3", 7, "expected a string in place of this integer"),
        ("[\"-WX\"]", "'-WX -Zpr'", 3, "a list with a string for each argument"),
        ("cs_6_0", "cs_7_0", 8, "7.0"),
        ("profile", "#", 5, "this shader has no `profile`"),
        ("-WX", "-metal", 5, "`-metal` is not supported"),
        ("-WX", "-Fox", 5, "not what to write"),
        ("0x10", "1", 9, "listed twice"),
        ("true, false", "", 9, "empty list"),
        ("Y = 2, ", &many, 5, "limit of 1048576 permutations"),
        (
            "32.0]",
            "32.0]\n[[shader]]\nname = 'wide'\nfile = 'a.wgsl'\nprofile = 'cs_6_0'\noverrides.size = [8]",
            16,
            "two shaders",
        ),
        ("overrides", "defines", 15, "only HLSL and GLSL take `defines`"),
        ("32.0", "'big'", 15, "expected a number"),
    ] {
        folder.write("p/shaders.toml", MANIFEST.replacen(right, wrong, 1));
        let outcome = folder.run("build p/shaders.toml --json").failed(1, message);
        assert!(
            outcome.json()["error"].as_str().unwrap().contains(&format!("shaders.toml:{line}:")),
            "{}",
            outcome.stderr
        );
    }
    folder.write("p/shaders.toml", "");
    folder.run("build p/shaders.toml").failed(1, "no [[shader]]");
    folder.run("build").failed(1, "shaders.toml: ");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs `script`; `.ci/run` runs it"]
fn progress_is_shown_on_a_terminal() {
    let command = format!("TERM=xterm '{}' build p/shaders.toml", crate::DIXEL);
    let shown = project().spawn("script", &["-qec", &command, "/dev/null"]).succeeded().stdout;
    assert!(shown.contains("/8 ["), "{shown}");
}
