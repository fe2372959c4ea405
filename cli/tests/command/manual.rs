//! The manual's examples, and the manifest that must always open.

use std::path::Path;

use dixel::pack::Pack;

use crate::{DIXEL, Folder, threads};

const COMMAND_LINE: &str = include_str!("../../../docs/command-line.md");
const HLSL: &str = include_str!("../../../docs/hlsl.md");
const SPIRV: &str = include_str!("../../../docs/spirv.md");
const PIPELINES: &str = include_str!("../../../docs/pipelines.md");

fn in_repository(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn example() -> Folder {
    let folder = Folder::with("empty", "");
    for name in ["shaders.toml", "blur.hlsl", "clear.wgsl", "include/kernel.hlsli"] {
        folder.write(name, std::fs::read(in_repository("examples/pipeline").join(name)).unwrap());
    }
    folder
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn commands_print_what_the_manual_shows() {
    let folder = example();
    let sessions = [COMMAND_LINE, HLSL, PIPELINES, SPIRV].into_iter().flat_map(|page| blocks(page, "console"));
    for command in sessions.flat_map(|session| session.split("$ dixel ").skip(1)) {
        let (arguments, shown) = command.split_once('\n').unwrap();
        let outcome = folder.run(arguments).succeeded();
        assert_eq!(outcome.stderr + &outcome.stdout, shown, "{arguments}");
    }
    assert_eq!(blocks(PIPELINES, "toml").next().unwrap(), folder.text("shaders.toml"));
    let pack = folder.read("shaders.dxpack");
    let wide = Pack::read(&pack).unwrap().get("blur", &[("RADIUS", "2"), ("WIDE", "1")]).unwrap();
    assert!(threads(wide) == [64, 1, 1] && wide == folder.read("loose/blur.RADIUS=2.WIDE=1.dxil"));
}

#[test]
#[ignore = "needs Ninja; `.ci/run` runs it"]
fn the_ninja_rule_builds_once() {
    let folder = example();
    folder.write("build.ninja", blocks(PIPELINES, "ninja").next().unwrap().replace("dixel", DIXEL));
    assert!(folder.spawn("ninja", &[]).succeeded().stdout.starts_with("[1/1]"));
    assert_eq!(folder.spawn("ninja", &[]).stdout, "ninja: no work to do.\n");
}

#[test]
fn the_first_manifest_gives_the_entries_of_the_first_pack() {
    let folder = Folder::with("empty", "");
    let manifest = in_repository("tests/fixtures/v1.toml");
    folder.spawn(DIXEL, &["build", manifest.to_str().unwrap(), "-o", "new.dxpack"]).succeeded();
    let [old, new] =
        [std::fs::read(manifest.with_extension("dxpack")).unwrap(), folder.read("new.dxpack")].map(|bytes| {
            Vec::from_iter(
                Pack::read(&bytes).unwrap().entries().map(|it| (it.to_string(), threads(it.container().unwrap()))),
            )
        });
    assert_eq!(old, new);
}
