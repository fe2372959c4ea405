//! The library, given the command's arguments.

use std::{io, path::Path};

use dixel::{Compiled, Compiler};
use proptest::prelude::*;

const FILES: [(&str, &str); 5] = [
    ("/Data/a.hlsl", "#include <size.h>\n#warning careful\n[numthreads(SIZE, 1, 1)] void main() {}\n"),
    ("/Include/size.h", "#define SIZE (2 * HALF)\n"),
    ("flags.rsp", "/Tcs_6_0 /I/Include"),
    ("bad.hlsl", "\n#include \"gone.h\"\n"),
    ("a.dix", "dix 1\nfn @main()\nend\nentry @main = compute(threads: [3, 1, 1])\n"),
];

fn open(path: &Path) -> io::Result<Vec<u8>> {
    let file = FILES.iter().find(|(name, _)| path == Path::new(name));
    file.map(|&(_, text)| text.into()).ok_or(io::ErrorKind::NotFound.into())
}

fn compile(line: &str) -> dixel::Result<Compiled> {
    Compiler::new().compile_file(line.split(' '), open)
}

#[test]
fn the_caller_supplies_every_file_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().display();
    let compiled =
        compile(&format!("@flags.rsp /Data/a.hlsl /DHALF=3 -Zi -Fd {out}/d -Fo {out}/a -Fh {out}/b -MF {out}/c"))
            .unwrap();
    assert_eq!(dixel::reflect(&compiled.output).unwrap().threads, Some([6, 1, 1]));
    assert_eq!(compiled.opened, ["/Data/a.hlsl", "/Include/size.h", "flags.rsp"].map(Path::new));
    assert!(compiled.warnings.starts_with("warning: careful"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn text_comes_back_in_place_of_a_container() {
    let text = |line| String::from_utf8(compile(line).unwrap().output).unwrap();
    assert!(text("-P /Data/a.hlsl @flags.rsp -DHALF=x").contains("(2 * x)"));
    assert!(text("a.dix -T cs_6_0 -fcgl").contains("threads: [3, 1, 1]"));
    let listed = compile("-M /Data/a.hlsl @flags.rsp").unwrap();
    assert_eq!((listed.output.len(), listed.opened.len()), (0, 3));
}

#[test]
fn errors_read_as_the_command_prints_them() {
    for (line, message) in [
        ("bad.hlsl -T cs_6_0", "bad.hlsl:2:"),
        ("gone.hlsl -T cs_6_0", "error: gone.hlsl: "),
        ("a.dix -T ps_6_0", "a.dix: "),
        ("a.dix -T cs_6_0 -metal", "error: `-metal` is not supported"),
        ("--help", "only the command"),
    ] {
        let error = compile(line).unwrap_err().to_string();
        assert!(error.starts_with("error: ") && error.contains(message), "{line}: {error}");
    }
}

#[test]
fn no_flag_is_in_the_table_twice() {
    let mut all: Vec<_> = dixel::arguments::flags().iter().flat_map(|flag| flag.spellings()).collect();
    all.sort();
    assert_eq!(all.windows(2).find(|pair| pair[0] == pair[1]), None);
}

fn word() -> impl Strategy<Value = String> {
    let flags: Vec<_> = dixel::arguments::flags().iter().flat_map(|flag| flag.spellings()).collect();
    let joined = (prop::sample::select(flags), "[=é1a.\"]{0,2}").prop_map(|(flag, value)| flag + &value);
    prop_oneof![3 => joined, 1 => "[-/@é=a]{0,3}"]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn any_arguments_give_an_output_or_a_message(words in prop::collection::vec(word(), 0..4)) {
        let line = ["a.dix", "-Tcs_6_2"].into_iter().chain(words.iter().map(String::as_str));
        match Compiler::new().compile_file(line, open) {
            Ok(compiled) => assert_eq!(compiled.opened, [Path::new("a.dix")]),
            Err(error) => assert!(error.to_string().starts_with("error: ")),
        }
    }
}
