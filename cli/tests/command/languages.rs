//! The languages other than HLSL, and the small commands.

use crate::{Folder, WGSL};

#[test]
fn spellings_of_one_command_agree() {
    let folder = Folder::with("a.wgsl", WGSL);
    let plain = folder.compile("a.wgsl -T cs_6_2");
    assert!(folder.compile("-Tcs_6_2 -E main a.wgsl -validator-version 1.7") == plain);
    assert!(folder.compile("a.wgsl -T dxil-pc-shadermodel6.2-compute") == plain);
    assert!(folder.compile("a.wgsl -T cs_6_2 -enable-16bit-types") != plain);
    assert_eq!(
        dixel::reflect(&folder.compile("a.wgsl -T cs_6_2 --override size=16")).unwrap().threads,
        Some([16, 1, 1])
    );
    assert_eq!(folder.run("a.wgsl -T cs_6_2 -fcgl -Foa.dix").status, 0);
    assert!(folder.compile("a.dix -T cs_6_2") == plain);
}

#[test]
fn text_as_editors_save_it_compiles_alike() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let glsl = "#version 450\n// café\nlayout(local_size_x = 4) in;\nvoid main() {}\n";
    for (name, clean) in [("a.wgsl", WGSL), ("a.comp", glsl)] {
        let compile = |contents: Vec<u8>| Folder::with(name, contents).compile(&format!("{name} -T cs_6_0"));
        let latin1 = clean.chars().map(|c| c as u8).collect();
        for saved in [format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(), utf16(clean), latin1] {
            assert!(compile(saved) == compile(clean.into()));
        }
    }
}

#[test]
fn spirv_is_read() {
    let main = u32::from_le_bytes(*b"main");
    let words: [&[u32]; 8] = [
        &[0x0723_0203, 0x1_0000, 0, 7, 0],
        &[2 << 16 | 17, 1, 3 << 16 | 14, 0, 1],
        &[5 << 16 | 15, 5, 1, main, 0],
        &[6 << 16 | 16, 1, 17, 8, 2, 1],
        &[2 << 16 | 19, 2, 3 << 16 | 33, 3, 2],
        &[5 << 16 | 54, 2, 1, 0, 3],
        &[2 << 16 | 248, 4],
        &[1 << 16 | 253, 1 << 16 | 56],
    ];
    let bytes: Vec<_> = words.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    assert_eq!(
        dixel::reflect(&Folder::with("a.spv", &bytes).compile("a.spv -T cs_6_0")).unwrap().threads,
        Some([8, 2, 1])
    );
    let odd = [&words[..5].concat()[..], &[4 << 16 | 21, 5, 24, 0, 3 << 16 | 30, 6, 5]].concat();
    let lost = Folder::with("a.spv", odd.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
        .run("a.spv -T cs_6_0 -Fo out");
    assert!(
        lost.status == 1 && lost.stderr.starts_with("error: a.spv: there are no integers of 24"),
        "{}",
        lost.stderr
    );
    let cut = Folder::with("a.spv", &bytes[..50]).run("a.spv -T cs_6_0 -Fo out");
    assert!(
        cut.status == 1 && cut.stderr.starts_with("error: a.spv: this SPIR-V ends inside a word"),
        "{}",
        cut.stderr
    );
}

#[test]
fn bad_input_shows_its_line_and_leaves_the_output_alone() {
    let folder = Folder::with("bad.wgsl", "@compute @workgroup_size(1)\nfn main() { let x = nowhere; }\n");
    folder.write("out", "precious");
    let outcome = folder.run("bad.wgsl -T cs_6_0 -Fo out");
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.stderr.contains("bad.wgsl:2:21") && outcome.stderr.contains("let x = nowhere;"),
        "{}",
        outcome.stderr
    );
    assert_eq!((folder.read("out"), folder.names().len()), (b"precious".to_vec(), 2));
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling: String = (0..40).map(|level| format!("#define M{} M{level} + M{level}\n", level + 1)).collect();
    let long = format!("/* {{ /* é */ */ fn small() {{}}\nfn long(x: u32) {{ _ = x{}; }}", " + x".repeat(140_000));
    for (name, text, wanted) in [
        ("a.comp", format!("#version 450\n{doubling}void main() {{ M40; }}"), ["more than 2097152 tokens", "a.comp:"]),
        ("a.wgsl", long, ["past the limit of", "a.wgsl:2:"]),
    ] {
        let outcome = Folder::with(name, text).run(&format!("{name} -T cs_6_0 -Fo out"));
        assert!(outcome.status == 1 && wanted.iter().all(|text| outcome.stderr.contains(text)), "{}", outcome.stderr);
    }
    let folder = Folder::with("a.dix", "");
    std::fs::File::create(folder.path("a.dix")).unwrap().set_len(1 << 30).unwrap();
    assert!(folder.run("a.dix -T cs_6_0 -Fo out").stderr.contains("larger than the limit of 256 MiB"));
}

#[test]
fn target_and_reflect_describe() {
    let folder = Folder::with("a.dix", include_str!("../../../tests/shaders/bindings.dix"));
    let versions = "dxilv1.1-unknown-shadermodel6.1-hull\nstage: hull (3)\nshader model: 6.1\nDXIL version: 1.1\nvalidator version: 1.7\n";
    assert_eq!(folder.run("target hs_6_1").stdout, versions);
    assert!(folder.run("target dxil---").stdout.starts_with("dxil-unknown-unknown-unknown\n"));

    folder.compile("a.dix -T cs_6_0 -E rooted");
    let json: serde_json::Value = serde_json::from_str(&folder.run("reflect out --json").stdout).unwrap();
    assert_eq!(json["threads"], serde_json::json!([8, 4, 2]));
    assert_eq!(json["root_signature"]["parameters"][1]["ranges"][2]["count"], "unbounded");
    let outline = folder.run("reflect out").stdout;
    assert!(
        outline.contains("threads: 8, 4, 2\n")
            && outline.contains("- class sampler; kind sampler; space 2; register 3; count 1"),
        "{outline}"
    );
}
