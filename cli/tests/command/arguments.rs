//! How arguments are spelled, and which are refused.

use crate::{DIXEL, Folder, HLSL, WGSL, threads};

#[test]
fn spellings_agree() {
    let folder = Folder::with("a.hlsl", HLSL);
    ["a.fx", "a.hlsli", "plain", "-a.HLSL"].iter().for_each(|name| folder.write(name, HLSL));
    folder.write("all.rsp", "\u{feff}-T \"cs_6_2\"\r\n@more.rsp\r\n");
    folder.write("more.rsp", "\u{feff}/DX=4 a.hlsl".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let plain = folder.compile("a.hlsl -T cs_6_2 -D X=4");
    assert_eq!(threads(&plain), [4, 1, 1]);
    for line in [
        "-Tcs_6_2 -Emain -DX=4 -DY a.fx",
        "/T cs_6_2 /E main /D X=4 a.hlsli /HV2021 /validator-version1.7",
        "/Tps_6_0 /Tcs_6_2 /DX=(2+2) plain -std=hlsl2018 -validator_version=1.7",
        "-T cs_6_2 -DX=4 -Od -O3 -Vd -denorm any -encoding UTF8 -- -a.HLSL",
        "@all.rsp -nologo -Ges -Gfa -Zpc -Wall -Wno-conversion -Qstrip_debug -Qstrip_priv -pack_prefix_stable",
        "@all.rsp -fvk-t-shift 10 0 -fspv-target-env=vulkan1.3 -fvk-bind-register t0 0 1 0 -opt-disable gvn",
        &format!("{} -T cs_6_2 -DX=4", folder.path("a.hlsl").display()),
    ] {
        assert!(folder.compile(line) == plain, "{line}");
    }
}

#[test]
fn a_flag_and_its_value_may_be_one_argument() {
    let folder = Folder::with("a.hlsl", "#include <body.h>\n");
    folder.write("my headers/body.h", HLSL);
    folder
        .spawn(DIXEL, &["a.hlsl", "-T cs_6_0", "-HV 2018", "-D X=4", "-I my headers", "-E main", "-Fo out"])
        .succeeded();
    assert_eq!(threads(&folder.read("out")), [4, 1, 1]);
}

#[test]
fn an_extension_of_glsl_may_hold_either_language() {
    let folder = Folder::with("h.comp", HLSL);
    folder.write("g.comp", "// A comment.\n#version 450\nlayout(local_size_x = 3) in;\nvoid main() {}\n");
    folder.write("unversioned.comp", "layout(local_size_x = 2) in;\nvoid main() {}\n");
    folder.write("w.txt", WGSL);
    folder.write("h.glsl", HLSL);
    for name in ["g.glsl", "g.comp.glsl", "g.frag.glsl"] {
        folder.write(name, folder.read("g.comp"));
    }
    for (arguments, width) in [
        ("h.comp", 1),
        ("h.comp -x hlsl -DX=9", 9),
        ("h.glsl", 1),
        ("g.comp", 3),
        ("g.glsl", 3),
        ("g.comp.glsl", 3),
        ("unversioned.comp", 2),
        ("w.txt -x wgsl", 4),
    ] {
        assert_eq!(threads(&folder.compile(&format!("{arguments} -T cs_6_0"))), [width, 1, 1], "{arguments}");
    }
    folder.run("h.comp -T cs_6_0 -x glsl").failed(1, "h.comp");
    folder.run("g.frag.glsl -T cs_6_0").failed(1, "pixel");
}

#[test]
fn hlsl_for_model_5_is_raised_with_a_warning() {
    let folder = Folder::with("a.hlsl", HLSL);
    let told = folder.run("a.hlsl -T cs_5_0 -WX -Fo old").succeeded().stderr;
    assert!(told.starts_with("warning: shader model 5.0 is raised to 6.0"), "{told}");
    assert!(folder.read("old") == folder.compile("a.hlsl -T cs_6_0"));
}

#[test]
fn one_warning_is_made_an_error_or_left_one() {
    let folder = Folder::with("a.hlsl", format!("#define A 1\n#define A 2\n{HLSL}"));
    for (flags, status) in [
        ("", 0),
        ("-Werror=macro-redefined", 1),
        ("-Werror=conversion", 0),
        ("-Werror -Wno-error", 0),
        ("-WX -Wno-error", 1),
        ("-WX -Wno-error=macro-redefined", 0),
        ("-Qunused-arguments -fsomething-else", 0),
    ] {
        folder.run(&format!("a.hlsl -T cs_6_0 -Fo out {flags}")).failed(status, "`A`");
    }
}

#[test]
fn reflection_and_the_hash_are_written_apart() {
    let folder = Folder::with("a.hlsl", HLSL);
    let stripped = folder.compile("a.hlsl -T cs_6_0 -Qstrip_reflect -Fre a.ref -Fsh a.hash");
    let name = |bytes: &[u8]| dixel::reflect(bytes).unwrap().resources.remove(0).name;
    assert_eq!((name(&stripped), name(&folder.read("a.ref"))), (None, Some("results".to_owned())));
    let container = dixel_container::Container::read(&stripped).unwrap();
    assert_eq!(container.part(dixel_container::PartName::HASH).unwrap(), folder.read("a.hash"));
    assert!(stripped == folder.compile("a.hlsl -T cs_6_0 -Qstrip_reflect"));
}

#[test]
fn flags_for_the_driver_change_the_container_in_every_language() {
    // Microsoft's validator lets UAVs alias only in a shader that has some other flag, as a structured buffer gives it.
    let folder = Folder::with("a.hlsl", HLSL.replace("RWBuffer", "RWStructuredBuffer"));
    folder.write(
        "a.wgsl",
        "@group(0) @binding(0) var<storage, read_write> x: u32;\n@compute @workgroup_size(1) fn main() { x = 1; }",
    );
    for file in ["a.hlsl", "a.wgsl"] {
        let compile = |flag: &str| folder.compile(&format!("{file} -T cs_6_7 {flag}"));
        let plain = compile("");
        for flag in ["all-resources-bound", "res-may-alias", "Od", "enable-16bit-types"] {
            let changed = compile(&format!("-{flag}"));
            assert!(changed != plain && changed == compile(&format!("/{}", flag.replace('-', "_"))), "{file} {flag}");
        }
    }
}

#[test]
fn macros_reach_glsl() {
    let folder = Folder::with("a.comp", "#version 450\nlayout(local_size_x = X) in;\nvoid main() {}\n");
    assert_eq!(threads(&folder.compile("a.comp /Tcs_6_0 /DX=5")), [5, 1, 1]);
}

#[test]
fn the_version_and_profile_reach_the_preprocessor() {
    let folder = Folder::with("a.hlsl", "is __HLSL_VERSION __SHADER_TARGET_MINOR A\n");
    for (flags, output, text) in [
        ("-P", "a.i", "is 2021 8 A"),
        ("-P b.i -HV 202x -DA -T ps_6_3", "b.i", "is 2029 3 1"),
        ("/P /Fic.i -Gec -D A=x=y", "c.i", "is 2016 8 x=y"),
    ] {
        folder.run(&format!("{flags} a.hlsl")).succeeded();
        assert!(folder.text(output).contains(text), "{flags}: {}", folder.text(output));
    }
}

#[test]
fn preprocessed_glsl_has_its_stage_and_compiles_alike() {
    let shader = "#version 450
        #extension GL_EXT_control_flow_attributes : require
        #if GL_COMPUTE_SHADER && GL_FRAGMENT_PRECISION_HIGH && !defined GL_FRAGMENT_SHADER
        layout(local_size_x = X) in;
        #endif
        void main() {}";
    let folder = Folder::with("a.comp", shader);
    folder.run("a.comp -P -DX=5 -Fi b.comp").succeeded();
    assert!(folder.text("b.comp").starts_with("#version 450\n#extension GL_EXT_control_flow_attributes"));
    assert_eq!(threads(&folder.compile("b.comp -T cs_6_0")), [5, 1, 1]);
}

#[test]
fn refusals_have_their_status_and_cause() {
    let folder = Folder::with("a.wgsl", WGSL);
    folder.write("a.hlsl", HLSL);
    folder.write("loop.rsp", "@loop.rsp @loop.rsp");
    folder.write("open.rsp", "\"a.hlsl");
    for (arguments, status, message) in [
        ("", 2, "Usage"),
        ("-T cs_6_0", 2, "no shader is named"),
        ("a.wgsl -Fo out", 2, "no profile"),
        ("a.wgsl -T", 2, "`-T` needs a value"),
        ("a.wgsl -T cs_5_0", 2, "6.0"),
        ("a.wgsl -T cs_6_0 /Zq", 2, "neither `a.wgsl` nor `/Zq` is a flag"),
        ("a.wgsl -T cs_6_0 -enable-16bits-types", 2, "did you mean `-enable-16bit-types`?"),
        ("a.wgsl -T cs_6_1 -enable-16bit-types", 2, "6.1"),
        ("a.hlsl -T cs_6_1 -enable-16bit-types", 2, "this is HLSL 2021 and model 6.1"),
        ("a.hlsl -T cs_6_4 -HV 2017 -enable-16bit-types", 2, "this is HLSL 2017 and model 6.4"),
        ("a.hlsl -T cs_6_0 -HV 2019", 2, "2019"),
        ("a.hlsl -T cs_6_0 -HV 2018 -Gec", 2, "-Gec needs HLSL 2016"),
        ("a.hlsl -T cs_6_0 -Zpr -Zpc", 2, "contradict"),
        ("a.hlsl -T cs_6_0 -Vn x", 2, "needs -Fh"),
        ("a.hlsl -T cs_6_0 -Fi x", 2, "needs -P"),
        ("a.hlsl -T cs_6_0 -exports main", 2, "-exports is only for HLSL libraries"),
        ("a.hlsl -T lib_6_3 -default-linkage both", 2, "neither `external` nor `internal`"),
        ("a.hlsl -T cs_6_0 --override a=1", 2, "--override is only for WGSL"),
        ("a.wgsl -T cs_6_0 -DX", 2, "-D is only for HLSL and GLSL"),
        ("a.wgsl -T cs_6_0 -Zpr", 2, "-Zpr is only for HLSL"),
        ("a.wgsl -T cs_6_8 -validator-version 1.7", 2, "1.7"),
        ("a.wgsl -T cs_6_0 --override size", 2, "NAME=VALUE"),
        ("a.hlsl -T cs_6_0 -metal", 1, "`-metal` is not supported"),
        ("a.hlsl -T cs_6_0 -denorm ftz", 2, "-denorm needs shader model 6.2"),
        ("a.hlsl -T rootsig_1_1 -E RS", 1, "`RS`, but that is no macro"),
        ("a.hlsl -T rootsig_1_2 -E RS", 2, "neither `rootsig_1_0` nor `rootsig_1_1`"),
        ("a.hlsl -T cs_6_0 -x cobol", 2, "there is no language `cobol`"),
        ("@loop.rsp", 1, "limit of 64 files"),
        ("@open.rsp", 1, "open.rsp: a `\"` is not closed"),
        ("@missing.rsp", 1, "missing.rsp: "),
        ("missing.wgsl -T cs_6_0", 1, "missing.wgsl: "),
        ("a.wgsl -T cs_6_0 -E other", 1, "no compute entry point `other`; the module has `main` (compute)"),
        ("target cs_6_10", 1, "6.10"),
        ("reflect a.wgsl", 1, "a.wgsl: "),
        ("reflect", 2, "<FILE>"),
    ] {
        assert_eq!(folder.run(arguments).failed(status, message).stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn a_path_need_not_be_unicode() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let folder = Folder::with("a.hlsl", HLSL);
    let [shader, output] = [&b"caf\xe9.hlsl"[..], b"\xff"].map(|name| folder.path("").join(OsStr::from_bytes(name)));
    std::fs::write(&shader, HLSL).unwrap();
    let mut command = std::process::Command::new(DIXEL);
    assert!(command.arg(shader).args(["-Tcs_6_0", "-Fo"]).arg(&output).status().unwrap().success());
    assert!(std::fs::read(output).unwrap() == folder.compile("a.hlsl -Tcs_6_0"));
}

#[test]
fn the_manual_has_every_flag_of_the_help() {
    let folder = Folder::with("a", "");
    assert_eq!(folder.run("--version").stdout, format!("dixel {}\n", env!("CARGO_PKG_VERSION")));
    let help = folder.run("--help").succeeded().stdout;
    assert!(
        help.contains("Examples:\n  dixel ") && ["/?", "-h", "help"].map(|it| folder.run(it).stdout) == [&*help; 3]
    );
    let manual = include_str!("../../../docs/command-line.md");
    for flag in
        dixel::arguments::flags().iter().filter(|flag| flag.meaning().is_some()).flat_map(|flag| flag.spellings())
    {
        assert!(help.contains(&flag) && manual.contains(&format!("`{flag}")), "{flag}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Bash; `.ci/run` runs it"]
fn bash_completes_commands_flags_profiles_and_files() {
    let folder = Folder::with("build me.hlsl", "");
    folder.write("dixel.bash", folder.run("completions bash").succeeded().stdout);
    for (words, offered) in [
        ("bui", "build|build me.hlsl|"),
        ("a.hlsl -enable-1", "-enable-16bit-types|"),
        ("a.hlsl -T ms", "ms_6_5|ms_6_6|ms_6_7|ms_6_8|ms_6_9|"),
        ("build --j", "--jobs|--json|"),
    ] {
        let script = format!(
            "source dixel.bash; COMP_WORDS=(dixel {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _dixel; \
             printf '%s|' \"${{COMPREPLY[@]}}\""
        );
        assert_eq!(folder.spawn("bash", &["-c", &script]).stdout, offered);
    }
}
