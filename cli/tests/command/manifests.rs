//! Which permutations a manifest stands for.

use dixel::{Stage, pack::Pack};

use crate::{Folder, HLSL, WGSL, threads};

const STAGES: &str = "float4 vs() : SV_Position { return 0; } float4 ps() : SV_Target { return 1; }
    float4 other_ps() : SV_Target { return 2; }";

fn project(manifest: &str) -> Folder {
    let folder = Folder::with("shaders.toml", manifest);
    for (name, text) in [("a.hlsl", HLSL), ("b.hlsl", STAGES), ("c.wgsl", WGSL)] {
        folder.write(name, text);
    }
    folder
}

fn pack(manifest: &str) -> Vec<u8> {
    let folder = project(manifest);
    folder.run("build").succeeded();
    folder.read("shaders.dxpack")
}

fn names(pack: &[u8]) -> Vec<String> {
    Pack::read(pack).unwrap().entries().map(|entry| entry.to_string()).collect()
}

const A: &str = "[[shader]]\nfile = 'a.hlsl'\nprofile = 'cs_6_0'\n";

#[test]
fn excluded_permutations_are_left_out() {
    let axes = format!("{A}defines = {{ X = [1, 2, 3], Y = [1, 2] }}\n");
    let kept = names(&pack(&format!("{axes}exclude = [{{ X = [1, 2], Y = 2 }}, {{ X = 3, Y = 1 }}]")));
    assert_eq!(kept, ["a X=1 Y=1", "a X=2 Y=1", "a X=3 Y=2"]);
    for (rule, message) in
        [("{ Z = 1 }", "no list of values for `Z`"), ("{ X = 4 }", "none of the values of `X`"), ("{}", "every")]
    {
        project(&format!("{axes}exclude = {rule}")).run("build").failed(1, message).failed(1, "shaders.toml:5:");
    }
}

#[test]
fn defines_at_the_top_reach_each_shader_that_has_macros() {
    let wgsl = "[[shader]]\nfile = 'c.wgsl'\nprofile = 'cs_6_0'\n";
    let bytes = pack(&format!("defines = {{ X = [2, 3], Y = 4 }}\n{A}{A}name = 'own'\ndefines.X = 5\n{wgsl}"));
    assert_eq!(names(&bytes), ["a X=2", "a X=3", "c", "own"]);
    let pack = Pack::read(&bytes).unwrap();
    assert_eq!(threads(pack.get("a", &[("X", "3")]).unwrap()), [3, 4, 1]);
    assert_eq!(threads(pack.get("own", &[]).unwrap()), [5, 4, 1]);
}

#[test]
fn a_block_may_have_several_entry_points_and_profiles() {
    let block = |entries, profiles| format!("[[shader]]\nfile = 'b.hlsl'\nentry = {entries}\nprofile = {profiles}\n");
    let paired = pack(&block("['vs', 'ps']", "['vs_6_0', 'ps_6_2']"));
    assert_eq!(names(&paired), ["b_ps", "b_vs"]);
    assert_eq!(dixel::reflect(Pack::read(&paired).unwrap().get("b_vs", &[]).unwrap()).unwrap().stage, Stage::Vertex);

    let crossed = pack(&(block("['ps', 'other_ps']", "['ps_6_0', 'ps_6_6']") + "name = 'n'"));
    let expected =
        ["n_other_ps profile=ps_6_0", "n_other_ps profile=ps_6_6", "n_ps profile=ps_6_0", "n_ps profile=ps_6_6"];
    assert_eq!(names(&crossed), expected);
    let newer = Pack::read(&crossed).unwrap().get("n_ps", &[("profile", "ps_6_6")]).unwrap();
    assert!(newer == project("").compile("b.hlsl -E ps -T ps_6_6"));
    project(&block("['vs', 'ps', 'other_ps']", "['vs_6_0', 'ps_6_0']"))
        .run("build")
        .failed(1, "one for each entry point");
}

#[test]
fn blocks_share_a_name_unless_they_overlap() {
    let blocks = |second| format!("{A}defines.X = [1, 2]\n{A}defines = {{ X = {second}, Y = 7 }}\n");
    let bytes = pack(&blocks("[3]"));
    assert_eq!(names(&bytes), ["a X=1", "a X=2", "a X=3"]);
    assert_eq!(threads(Pack::read(&bytes).unwrap().get("a", &[("X", "3")]).unwrap()), [3, 7, 1]);
    project(&blocks("[3, 2]")).run("build").failed(1, "two shaders are named `a X=2`");
}
