//! What a compilation writes, and what it leaves alone.

use crate::{DIXEL, Folder, HLSL, WGSL, array_in};

#[test]
fn a_header_holds_the_container() {
    let folder = Folder::with("a.wgsl", WGSL);
    let container = folder.compile("a.wgsl -T cs_6_0 -Fh a.h");
    assert!(array_in(&folder.text("a.h"), "g_main") == container);
    folder.run("a.wgsl -T cs_6_0 -Fh a.h -Vn shaders::fill").succeeded();
    assert!(array_in(&folder.text("a.h"), "shaders::fill") == container);
    folder.run("a.wgsl -T cs_6_0 -Fh b.h -Vn x;y").failed(2, "\"x;y\" cannot name a variable");
}

#[test]
fn messages_go_to_their_file() {
    let folder = Folder::with("a.hlsl", format!("#warning careful\n{HLSL}"));
    assert!(folder.run("a.hlsl -T cs_6_0 -Fo out").succeeded().stderr.contains("warning: careful"));
    folder.compile("a.hlsl -T cs_6_0 -Fe log");
    assert!(folder.text("log").contains("warning: careful"));
    assert_eq!(folder.run("a.hlsl -T cs_6_0 -WX -Fe log -Fo strict").failed(1, "").stderr, "");
    assert!(folder.text("log").contains("error: careful"), "{}", folder.text("log"));
    folder.compile("a.hlsl -T cs_6_0 -no-warnings -Fe log");
    assert_eq!((folder.text("log"), folder.names().len()), (String::new(), 3));
}

#[test]
fn the_printed_ir_compiles_to_the_same_container() {
    let folder = Folder::with("a.hlsl", HLSL);
    folder.write("a.dix", folder.run("a.hlsl -T cs_6_0 -fcgl").succeeded().stdout);
    assert!(folder.compile("a.dix -T cs_6_0") == folder.compile("a.hlsl -T cs_6_0"));
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::with("a.hlsl", "#include \"a.h\"\n");
    folder.write("a.h", HLSL);
    folder.write("a.rsp", "a.hlsl -T cs_6_0");
    for flags in ["-Fo ./a.hlsl", "-Fh a.h", "-Fe a.h -E none", "-MF a.rsp", "-P -Fi a.hlsl"] {
        folder.run(&format!("@a.rsp {flags}")).failed(2, "would replace an input");
    }
    folder.run("@a.rsp -Fo x -Fh ./x").failed(2, "two outputs");
    assert_eq!((folder.text("a.h"), folder.names().len()), (HLSL.to_owned(), 3));
}

#[test]
fn one_output_that_fails_leaves_all_as_they_were() {
    let folder = Folder::with("a.wgsl", WGSL);
    folder.write("a.h", "old");
    folder.run("a.wgsl -T cs_6_0 -Fh a.h -MD -Fo nowhere/out").failed(1, "nowhere/out");
    assert_eq!((folder.text("a.h"), folder.names().len()), ("old".to_owned(), 2));
}

/// A limit on file size stops a write part of the way, as a full disk does: with an error if its signal is ignored,
/// and otherwise by killing the process.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Bash and `prlimit`; `.ci/run` runs it"]
fn a_full_disk_or_a_killed_process_leaves_the_old_output() {
    let folder = Folder::with("a.wgsl", WGSL);
    folder.write("shaders.toml", "[[shader]]\nfile = 'a.wgsl'\nprofile = 'cs_6_0'\noverrides.size = [1, 2]");
    folder.run("a.wgsl -T cs_6_0 -Fo /dev/full").failed(1, "No space left");
    for (arguments, output) in
        [("a.wgsl -T cs_6_0 -Fo out", "out"), ("build", "shaders.dxpack"), ("build -o .", "a.size=1.dxil")]
    {
        folder.write(output, "old");
        let names = folder.names();
        let limited = |trap| {
            folder
                .spawn("bash", &["-c", &format!("{trap}; exec prlimit --core=0 --fsize=100 \"$0\" {arguments}"), DIXEL])
        };
        limited("trap '' XFSZ").failed(1, "File too large");
        assert_eq!((folder.text(output), folder.names()), ("old".to_owned(), names));
        limited("true").failed(-1, "");
        assert_eq!(folder.text(output), "old");
        folder.run(arguments).succeeded();
        folder.run(&format!("reflect {output}")).succeeded();
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_its_files_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with("a.wgsl", WGSL);
    folder.write("real", "old");
    std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real", folder.path("out")).unwrap();
    assert!(folder.compile("a.wgsl -T cs_6_0") == folder.read("real") && folder.path("out").is_symlink());
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
