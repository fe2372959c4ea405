//! The arguments that real projects give to DXC.

use crate::{DIXEL, Folder, HLSL, array_in, threads};

const EFFECT: &str = r#"
#define LAYOUT "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0)"
cbuffer Camera : register(b0) { float4x4 transform; };
[RootSignature(LAYOUT)]
float4 VSPlain(float4 position : POSITION) : SV_Position { return mul(position, transform); }
"#;

/// `Src/Shaders/CompileShaders.cmd`.
#[test]
fn directxtk12() {
    let folder = Folder::with("Plain.fx", EFFECT);
    folder.write("Compiled/old", "");
    let line = "Plain.fx /nologo /WX /Ges /Zi /Zpc /Qstrip_reflect /Qstrip_debug /Tvs_6_0 -HV 2021 /EVSPlain \
                /FhCompiled/Plain_VSPlain.inc /FdCompiled/Plain_VSPlain.pdb /VnPlain_VSPlain";
    let outcome = folder.run(line).succeeded();
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("", ""));
    assert_eq!(dixel::debug::origin(&folder.read("Compiled/Plain_VSPlain.pdb")).unwrap().files[0].1, EFFECT);
    let container = array_in(&folder.text("Compiled/Plain_VSPlain.inc"), "Plain_VSPlain");
    let plain = "Plain.fx -T vs_6_0 -E VSPlain -Qstrip_reflect -Zi -Fd Compiled/Plain_VSPlain.pdb";
    assert!(container == folder.compile(plain));
    let shader = dixel::reflect(&container).unwrap();
    assert_eq!((shader.root_signature.unwrap().parameters.len(), &shader.resources[0].name), (1, &None));
}

/// `ShaderMake.cpp`, with all its options for DXIL, and then for SPIR-V.
#[test]
fn shadermake() {
    let folder = Folder::with("shaders/fill.hlsl", "#include <common.hlsli>\n");
    folder.write("my include/common.hlsli", HLSL);
    let [output, include, debug, source] = ["fill.dxil", "my include", "PDB/", "shaders/fill.hlsl"]
        .map(|name| folder.path(name).into_os_string().into_string().unwrap());
    let mut line =
        vec!["-nologo", "-Fo", &output, "-T", "cs_6_5", "-E", "main", "-D", "X=8", "-D", "Y", "-I", &include];
    line.extend("-O3 -enable-16bit-types -WX -all_resources_bound -Zpr -HV 2021 -Zi -Zsb -Qembed_debug".split(' '));
    line.extend(["-Qstrip_reflect", "-Fd", &debug, &source]);
    assert_eq!(folder.spawn(DIXEL, &line).succeeded().stderr, "");
    assert_eq!(threads(&folder.read("fill.dxil")), [8, 1, 1]);

    // SPIR-V has no PDB.
    line.retain(|&word| word != "-Fd" && word != debug);
    line.extend("-spirv -fspv-target-env=vulkan1.3 -fvk-s-shift 100 0 -fvk-t-shift 200 0".split(' '));
    assert_eq!(folder.spawn(DIXEL, &line).succeeded().stderr, "");
    assert!(folder.read("fill.dxil").starts_with(&spirv::MAGIC_NUMBER.to_le_bytes()));
}

/// What FidelityFX's shader compiler passes on for a debug build of a 64-lane, 16-bit permutation.
#[test]
fn fidelityfx() {
    let source = "#include \"ffx_core.h\"\nRWBuffer<half> results;\n\
        FFX_PREFER_WAVE64 [numthreads(THREADS, FFX_HLSL_SM / 11, 1)] void CS() { results[0] = sizeof(half); }\n";
    let folder = Folder::with("pass.hlsl", source);
    folder.write("gpu/ffx_core.h", "#if FFX_GPU && FFX_HLSL && FFX_HALF\n#define THREADS 16\n#endif\n");
    let line = "pass.hlsl -E CS -T cs_6_6 -Zs -Wno-for-redefinition -Wno-ambig-lit-shift -enable-16bit-types -Zss -Zi \
                -Od -D FFX_GPU=1 -D FFX_HLSL=1 -D FFX_HALF=1 -D FFX_PREFER_WAVE64=[WaveSize(64)] -D FFX_HLSL_SM=66 \
                -I gpu -Fo pass.dxil";
    assert_eq!(folder.run(line).succeeded().stderr, "");
    assert_eq!(threads(&folder.read("pass.dxil")), [16, 6, 1]);
}

#[test]
fn a_root_signature_is_stripped_written_apart_or_taken_from_a_macro() {
    let folder = Folder::with("a.hlsl", EFFECT);
    folder.write("bare.hlsl", EFFECT.replace("[RootSignature(LAYOUT)]", ""));
    let compile = |arguments: &str| folder.compile(&format!("-T vs_6_0 -E VSPlain {arguments}"));
    let signature = |arguments: &str| dixel::reflect(&compile(arguments)).unwrap().root_signature;
    assert!(compile("a.hlsl -Qstrip_rootsignature -Frs a.rts") == compile("bare.hlsl"));
    let (whole, apart) = (compile("a.hlsl"), folder.read("a.rts"));
    let [whole, apart] = [&whole, &apart].map(|bytes| dixel_container::Container::read(bytes).unwrap());
    assert!(apart.parts().len() == 1 && whole.parts().contains(&apart.parts()[0]) && apart.is_signed().unwrap());
    assert_eq!(signature("bare.hlsl -rootsig-define LAYOUT"), signature("a.hlsl"));
    assert_eq!(signature("a.hlsl -force_rootsig_ver rootsig_1_0").unwrap().version.to_string(), "1.0");
    assert!(folder.compile("bare.hlsl -T rootsig_1_1 -E LAYOUT") == folder.read("a.rts"));
    compile("bare.hlsl -Frs b.rts");
    assert!(!folder.path("b.rts").exists());
}
