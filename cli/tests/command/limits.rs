//! The limits hold for the command in 1 GiB of address space, on a 1 MB stack.

use crate::{DIXEL, Folder, HLSL, Outcome};

fn confined(folder: &Folder, arguments: &str) -> Outcome {
    let limits = ["--as=1073741824", "--stack=1048576", "--core=0", DIXEL];
    folder.spawn("prlimit", &Vec::from_iter(limits.into_iter().chain(arguments.split(' '))))
}

/// A file in each language that nests as deeply as `scale` times its limit, roughly.
fn nests(scale: usize) -> [(&'static str, String); 4] {
    let around = |depth: usize, open: &str, core: &str, close: &str| {
        open.repeat(scale * depth) + core + &close.repeat(scale * depth)
    };
    [
        ("a.hlsl", HLSL.replace("= 7", &format!("= {}", around(90, "abs(", "7", ")")))),
        (
            "a.wgsl",
            format!("@compute @workgroup_size(1) fn main() {{ var i = 1; i = {}; }}", around(4000, "i + ", "i", "")),
        ),
        ("a.comp", format!("#version 450\nvoid main() {{ uint i = 1; i = {}; }}", around(3000, "(", "i", ")"))),
        (
            "a.dix",
            format!(
                "dix 1\nfn @main()\n{}end\nentry @main = compute(threads: [1, 1, 1])",
                around(999, "if true\n", "", "end\n")
            ),
        ),
    ]
}

#[test]
#[ignore = "needs `prlimit`; `.ci/run` runs it"]
fn the_deepest_input_compiles_and_deeper_is_refused() {
    for ((name, deepest), (_, deeper)) in nests(1).into_iter().zip(nests(3)) {
        let compile = |text| confined(&Folder::with(name, text), &format!("{name} -T cs_6_0 -Fo out"));
        compile(deepest).succeeded();
        compile(deeper).failed(1, "nest");
    }
}

#[test]
#[ignore = "needs `prlimit`; `.ci/run` runs it"]
fn a_build_starts_no_more_threads_than_fit() {
    let folder = Folder::with("shaders.toml", "");
    let mut manifest = String::new();
    for (name, text) in nests(1) {
        folder.write(name, text);
        manifest += &format!("[[shader]]\nname = '{name}'\nfile = '{name}'\nprofile = 'cs_6_0'\n");
        if name == "a.comp" {
            manifest += &format!("defines.UNUSED = {:?}\n", Vec::from_iter(0..32));
        }
    }
    folder.write("shaders.toml", manifest);
    confined(&folder, "build -j 32").succeeded();
    confined(&folder, "reflect shaders.dxpack").succeeded();
}

#[test]
#[ignore = "needs `prlimit`; `.ci/run` runs it"]
fn the_largest_file_is_refused_by_name() {
    for name in ["a.hlsl", "a.wgsl", "a.comp", "a.spv", "a.dix"] {
        let message = if matches!(name, "a.hlsl" | "a.comp") { "larger than 32 MiB" } else { "longer than the limit" };
        // It is not UTF-8, and each byte would become three.
        let folder = Folder::with(name, vec![0xe9; 256 << 20]);
        folder.write("shaders.toml", format!("[[shader]]\nfile = '{name}'\nprofile = 'cs_6_0'\n"));
        confined(&folder, &format!("{name} -T cs_6_0")).failed(1, message);
        confined(&folder, "build").failed(1, message);
    }
}
