//! Root signatures as values.

use dixel::{
    Code, Compiler, Options, Source,
    root_signature::{self, RootSignature, RootSignatureVersion},
};

fn parse(text: &str) -> RootSignature {
    root_signature::parse(text, RootSignatureVersion::V1_1).unwrap()
}

const SHADERS: &str = "cbuffer View : register(b1) { float4 tint; };
    Texture2D few[4] : register(t2); Texture2D one : register(t3); Texture2D all[] : register(t0, space1);
    Texture2D unused : register(t9); SamplerState smooth;
    float4 vertex(float4 p : POSITION) : SV_Position { return p * tint * one[p.xy]; }
    float4 pixel(float2 p : P) : SV_Target {
        Texture2D found = ResourceDescriptorHeap[p.x];
        return tint * few[p.x].Sample(smooth, p) * all[p.y][p] * found[p];
    }";

#[test]
fn one_that_is_derived_covers_a_pipeline() {
    let mut compiler = Compiler::new().with_validation();
    let mut stages = [("vertex", "vs_6_6"), ("pixel", "ps_6_6")].map(|(entry, profile)| {
        let options = Options::new(profile.parse().unwrap()).with_entry_point(entry);
        (compiler.translate(Source::memory("a.hlsl", SHADERS), &options).unwrap().into_module(), options.target())
    });
    let shaders = stages
        .each_ref()
        .map(|(module, target)| dixel::reflect(&compiler.compile(module, None, *target).unwrap()).unwrap());
    let derived = root_signature::of_shaders(&shaders).unwrap();
    let wanted = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED),
        DescriptorTable(SRV(t2, numDescriptors = 4), CBV(b1)), DescriptorTable(Sampler(s0)),
        DescriptorTable(SRV(t0, space = 1, numDescriptors = unbounded))";
    assert_eq!(derived, parse(wanted));

    let of_vertex = root_signature::of_module(&stages[0].0, None, stages[0].1).unwrap();
    for (module, target) in &mut stages {
        module.set_root_signature(&derived).unwrap();
        assert_eq!(root_signature::deserialize(&compiler.compile(module, None, *target).unwrap()).unwrap(), derived);
    }
    let (pixel, target) = &mut stages[1];
    pixel.set_root_signature(&of_vertex).unwrap();
    assert_eq!(compiler.compile(pixel, None, *target).unwrap_err().code(), Code::RootSignature);
}

#[test]
fn one_is_parsed_serialised_and_hashed() {
    let signature = parse("CBV(b0), StaticSampler(s1)");
    assert_eq!(root_signature::deserialize(&root_signature::serialize(&signature).unwrap()).unwrap(), signature);
    assert_eq!(root_signature::hash(&signature), root_signature::hash(&parse("cbv(b0, space=0), StaticSampler(s1)")));
    assert_ne!(root_signature::hash(&signature), root_signature::hash(&parse("CBV(b0), StaticSampler(s2)")));
    for wrong in ["CBV(t0)", "CBV(b0), CBV(b0)"] {
        assert_eq!(root_signature::parse(wrong, RootSignatureVersion::V1_1).unwrap_err().code(), Code::RootSignature);
    }
    assert_eq!(root_signature::deserialize(b"DXBC").unwrap_err().code(), Code::Container);
}
