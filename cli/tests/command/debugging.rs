//! The flags for debug information, and PDBs.

use dixel::{debug::origin, pack::Pack};

use crate::{Folder, HLSL, WGSL};

fn is_embedded(container: &[u8]) -> bool {
    !origin(container).unwrap().files.is_empty()
}

#[test]
fn the_flags_say_where_it_goes() {
    let rows = [
        ("-Zi", true, false),
        ("-Zi -Qstrip_debug", false, false),
        ("-Zi -Fd a.pdb", false, true),
        ("-Zi -Fd a.pdb -Qembed_debug", true, true),
        ("-Zs -Fd a.pdb", false, true),
        ("-Zs -Zi -Zss -Fd a.pdb", false, true),
    ];
    for (flags, embeds, has_pdb) in rows {
        let folder = Folder::with("a.hlsl", HLSL);
        let container = folder.compile(&format!("a.hlsl -T cs_6_0 {flags}"));
        assert_eq!((is_embedded(&container), folder.path("a.pdb").exists()), (embeds, has_pdb), "{flags}");
        if has_pdb {
            assert_eq!(origin(&container).unwrap().pdb_name.as_deref(), Some("a.pdb"));
            assert_eq!(origin(&folder.read("a.pdb")).unwrap().files, [("a.hlsl".into(), HLSL.into())]);
        }
    }
}

#[test]
fn a_folder_gets_the_pdb_under_the_hash() {
    let folder = Folder::with("a.hlsl", HLSL);
    let name = |flags| origin(&folder.compile(&format!("a.hlsl -T cs_6_0 -Zi -Fd pdbs/ {flags}"))).unwrap().pdb_name;
    let [of_code, of_sources] = ["-Zsb", "-Zss"].map(|flag| name(flag).unwrap());
    folder.write("a.hlsl", format!("{HLSL}// A comment.\n"));
    assert!(name("-Zsb") == Some(of_code.clone()) && name("-Zss") != Some(of_sources));
    assert_eq!(folder.names_in("pdbs").len(), 3);
    assert!(
        folder.run(&format!("dump pdbs/{of_code}")).succeeded().stdout.contains("; a.hlsl:8: [numthreads(X, Y, 1)]")
    );
}

#[test]
fn flags_that_lack_their_ground_give_one_note_that_is_never_an_error() {
    let folder = Folder::with("a.wgsl", WGSL);
    for flags in ["-Zss", "-Zsb", "-Fd a.pdb", "-Qembed_debug", "-Zsb -Fdb.pdb -Qembed_debug"] {
        let outcome = folder.run(&format!("a.wgsl -T cs_6_0 -WX -Fo out {flags}")).succeeded();
        assert_eq!(outcome.stderr, "note: without -Zi or -Zs there is no debug information\n");
    }
    folder.compile("a.wgsl -T cs_6_0 -Zss -no-warnings");
    assert_eq!(folder.names(), ["a.wgsl", "out"]);
}

#[test]
fn a_build_writes_a_pdb_for_each_container() {
    let folder = Folder::with("p/a.hlsl", HLSL);
    let shader = "[[shader]]\nfile = 'a.hlsl'\nprofile = 'cs_6_0'\ndefines.X = [1, 2]\n";
    folder.write("p/shaders.toml", format!("flags = ['-Zi', '-Fd', 'pdbs/']\n{shader}"));
    folder.run("build p/shaders.toml").succeeded();
    let bytes = folder.read("p/shaders.dxpack");
    for x in ["1", "2"] {
        let name = origin(Pack::read(&bytes).unwrap().get("a", &[("X", x)]).unwrap()).unwrap().pdb_name.unwrap();
        let pdb = origin(&folder.read(&format!("p/pdbs/{name}"))).unwrap();
        assert!(pdb.arguments.contains(&("D".into(), format!("X={x}"))));
    }
}
