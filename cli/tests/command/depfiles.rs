//! Depfiles, as written and as Ninja and Make read them.

use crate::{DIXEL, Folder, HLSL, threads};

fn including(name: &str) -> Folder {
    let folder =
        Folder::with("src/a.hlsl", format!("#include \"{name}\"\n#if 0\n#include \"unused.h\"\n#endif\n{HLSL}"));
    folder.write(&format!("src/{name}"), "#define X 2\n");
    folder.write("src/unused.h", "");
    folder
}

#[test]
fn each_flag_gives_the_rule() {
    let folder = including("b c.h");
    let rule = |target: &str| format!("{target}: src/a.hlsl \\\n src/b\\ c.h\n");
    assert_eq!(folder.run("src/a.hlsl -T cs_6_0 -M").succeeded().stdout, rule("src/a.hlsl"));
    assert_eq!(folder.run("src/a.hlsl -T cs_6_0 -M -Fo out").succeeded().stdout, rule("out"));
    assert_eq!(folder.names(), ["src"]);
    assert_eq!(threads(&folder.compile("src/a.hlsl -T cs_6_0 -MD")), [2, 1, 1]);
    assert_eq!(folder.text("src/a.d"), rule("out"));
    assert_eq!(folder.run("src/a.hlsl -T cs_6_0 -MFb.d -Fh b.h").succeeded().stdout, "");
    assert_eq!(folder.text("b.d"), rule("b.h"));
    for mark in [';', '&', '\'', '^', '`'] {
        let message = format!("cannot be named in a depfile, for its {mark:?}");
        including(&format!("b{mark}c.h")).run("src/a.hlsl -T cs_6_0 -M").failed(1, &message);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Ninja and Make; `.ci/run` runs it"]
fn every_character_is_refused_or_read_back() {
    let mut refused = String::new();
    // A backslash in an include's folder separates folders.
    for mark in (' '..='~').filter(|&mark| !mark.is_alphanumeric() && mark != '\\') {
        let (folder, includes) = (Folder::with("a.hlsl", format!("#include <b.h>\n{HLSL}")), format!("a{mark}b"));
        folder.write(&format!("{includes}/b.h"), "");
        folder.write("Makefile", "out:\n\tfalse\n-include out.d\n");
        folder.write("build.ninja", "rule r\n command = echo >> runs\n depfile = out.d\nbuild out: r\n");
        let outcome = folder.spawn(DIXEL, &["a.hlsl", "-Tcs_6_0", "-I", &includes, "-MF", "out.d", "-Fo", "out"]);
        if outcome.status != 0 {
            outcome.failed(1, "cannot be named in a depfile");
            refused.push(mark);
            continue;
        }
        // Ninja runs a command that is not in its log yet.
        for tool in ["make", "ninja", "ninja"] {
            folder.spawn(tool, &[]).succeeded();
        }
        assert_eq!(folder.text("runs"), "\n", "{mark}");
    }
    assert_eq!(refused, "\"&'*;<>?^`|");
}

#[cfg(unix)]
#[test]
#[ignore = "needs Ninja and Make; `.ci/run` runs it"]
fn ninja_and_make_rebuild_exactly_when_an_include_changes() {
    const AWKWARD: &str = "é #1 $x (2):=%.h";
    let compile = "src/a.hlsl -T cs_6_0 -MF out.d -Fo out";
    for (tool, arguments, output) in [
        ("ninja", compile, "out"),
        ("make", compile, "out"),
        ("ninja", "build -o o.dxpack --depfile out.d", "o.dxpack"),
    ] {
        let folder = including(AWKWARD);
        let command = format!("'{DIXEL}' {arguments} && echo >> runs");
        folder.write("shaders.toml", "[[shader]]\nfile = 'src/a.hlsl'\nprofile = 'cs_6_0'\n");
        folder.write("Makefile", format!("out:\n\t{command}\n-include out.d\n"));
        folder.write("build.ninja", format!("rule r\n command = {command}\n depfile = out.d\nbuild {output}: r\n"));
        let runs = || {
            folder.spawn(tool, &[]).succeeded();
            folder.read("runs").len()
        };
        let edit = |name: &str, text: &str| {
            let modified = |name| folder.path(name).metadata().unwrap().modified().unwrap();
            while {
                folder.write(name, text);
                modified(name) <= modified(output)
            } {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        };
        assert_eq!([runs(), runs()], [1, 1], "{tool} {arguments}");
        edit("src/unused.h", "changed");
        assert_eq!(runs(), 1);
        edit(&format!("src/{AWKWARD}"), "#include \"unused.h\"\n");
        folder.write("src/unused.h", "");
        assert_eq!([runs(), runs()], [2, 2]);
        edit("src/unused.h", "#define X 3\n");
        assert_eq!([runs(), runs()], [3, 3]);
        assert!(folder.run(&format!("reflect {output}")).stdout.contains("3, 1, 1"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_include_is_found_in_any_letter_case() {
    let folder = Folder::with("a.hlsl", format!("#include \"SUB\\Size.h\"\n#include \"sub/size.h\"\n{HLSL}"));
    folder.write("sub/size.h", "#pragma once\n#define X 2\nstatic int once;\n");
    let run = folder.run("a.hlsl -T cs_6_0 -WX -MF a.d -Fo out").succeeded();
    assert!(run.stderr.contains("warning: this file is spelled `sub/size.h`"), "{}", run.stderr);
    assert_eq!(folder.text("a.d"), "out: a.hlsl \\\n sub/size.h\n");
    folder.write("sub/SIZE.h", "");
    folder.run("a.hlsl -T cs_6_0").failed(1, "`SUB/Size.h` could be `sub/SIZE.h` or `sub/size.h`");
}
