//! The root signature language: DXC's bytes for what it accepts, and a refusal for what it refuses.

use std::path::PathBuf;

use dixel_conformance::{Scratch, dxref};
use dixel_container::{Container, PartName};

use crate::compile_both;

const STAGES: [&str; 7] = ["VERTEX", "HULL", "DOMAIN", "GEOMETRY", "PIXEL", "AMPLIFICATION", "MESH"];
const RANGE_FLAGS: &str = "0 DATA_VOLATILE DATA_STATIC DATA_STATIC_WHILE_SET_AT_EXECUTE DESCRIPTORS_VOLATILE \
    DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS DESCRIPTORS_VOLATILE|DATA_VOLATILE DESCRIPTORS_VOLATILE|DATA_STATIC \
    DATA_STATIC|DATA_VOLATILE";
const FILTERS: &str = "MIN_MAG_MIP_POINT MIN_MAG_POINT_MIP_LINEAR MIN_POINT_MAG_LINEAR_MIP_POINT \
    MIN_POINT_MAG_MIP_LINEAR MIN_LINEAR_MAG_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR MIN_MAG_LINEAR_MIP_POINT \
    MIN_MAG_MIP_LINEAR ANISOTROPIC MIN_MAG_ANISOTROPIC_MIP_POINT";

/// Every word of the language in every place, right or wrong.
fn texts() -> Vec<String> {
    let mut all = [
        " ",
        "cbv(SPACE = 3, b1), Srv(t2), UAV(u3, space = +4),",
        "RootConstants(b9, space = 1, num32BitConstants = 12), RootFlags(0), StaticSampler(s1)",
        "DescriptorTable(CBV(b0), SRV(t1, numDescriptors = 8, space = 2), UAV(u0, numDescriptors = unbounded))",
        "DescriptorTable(SRV(t0, offset = 7), SRV(t1, offset = DESCRIPTOR_RANGE_OFFSET_APPEND)), DescriptorTable(Sampler(s0))",
        "DescriptorTable(visibility = SHADER_VISIBILITY_ALL)",
        "DescriptorTable(SRV(t0, numDescriptors = unbounded), SRV(t0, space = 1))",
        "DescriptorTable(SRV(t0, numDescriptors = 0))",
        "DescriptorTable(SRV(t0), Sampler(s0))",
        "DescriptorTable()",
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | ALLOW_STREAM_OUTPUT)",
        "RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED|SAMPLER_HEAP_DIRECTLY_INDEXED)",
        "RootFlags(LOCAL_ROOT_SIGNATURE)",
        "RootFlags(2)",
        "CBV(B0)",
        "CBV(t0)",
        "CBV(b0), CBV(b0)",
        "CBV(b0, space = 4294967280)",
        "CBV(b0,)",
        "CBV(b0) SRV(t0)",
        "RootConstants(b0)",
    ]
    .map(String::from)
    .to_vec();
    let mut each =
        |words: &str, pattern: &str| all.extend(words.split_whitespace().map(|word| pattern.replace('*', word)));
    each(&STAGES.join(" "), "RootFlags(DENY_*_SHADER_ROOT_ACCESS), SRV(t0, visibility = SHADER_VISIBILITY_*)");
    each("PIXEL", "DescriptorTable(visibility = SHADER_VISIBILITY_*, UAV(u0))");
    each("HULL", "RootConstants(num32BitConstants = 1, b0, visibility = SHADER_VISIBILITY_*)");
    for place in
        ["UAV(u0, flags = *)", "DescriptorTable(SRV(t0, flags = *))", "DescriptorTable(Sampler(s0, flags = *))"]
    {
        each(RANGE_FLAGS, place);
    }
    let mut sampler = |words: &str, value: &str| each(words, &format!("StaticSampler(s2, space = 1, {value})"));
    for reduction in ["", "COMPARISON_", "MINIMUM_", "MAXIMUM_"] {
        sampler(FILTERS, &format!("filter = FILTER_{reduction}*"));
    }
    for axis in ["U", "V", "W"] {
        sampler("WRAP MIRROR CLAMP BORDER MIRROR_ONCE", &format!("address{axis} = TEXTURE_ADDRESS_*"));
    }
    sampler("NONE NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS", "comparisonFunc = COMPARISON_*");
    sampler(
        "TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT",
        "borderColor = STATIC_BORDER_COLOR_*",
    );
    sampler("0 16 17 -1 1.0", "maxAnisotropy = *");
    sampler("MESH", "visibility = SHADER_VISIBILITY_*");
    for name in ["mipLODBias", "minLOD", "maxLOD"] {
        sampler("3 -0 -0.0 -16 16 .1 +2.f 1e-2F 3.402823466e+38f 1e39 x", &format!("{name} = *"));
    }
    all
}

#[test]
fn root_signatures_are_dxcs_to_the_byte() {
    let (scratch, texts) = (Scratch::new("root-signature-language"), texts());
    let cases = texts.iter().enumerate().flat_map(|(index, text)| {
        let source = format!("[RootSignature(\"{text}\")] [numthreads(1, 1, 1)] void main() {{}}");
        let source = scratch.write(&format!("{index}.hlsl"), source);
        ["1_1", "1_0"].map(|version| (source.clone(), format!("-T cs_6_0 -force-rootsig-ver rootsig_{version}")))
    });
    let cases: Vec<_> = cases.collect();
    let part = |path: &PathBuf| {
        Container::read(&std::fs::read(path).unwrap()).unwrap().part(PartName::ROOT_SIGNATURE).map(<[u8]>::to_vec)
    };
    let (mut accepted, mut differences) = (Vec::new(), Vec::new());
    for (index, (ours, theirs)) in compile_both(&scratch, &cases).into_iter().enumerate() {
        if ours.as_ref().ok().map(part) != theirs.as_ref().map(part) {
            differences.push(format!("{} {}: {ours:?}, but {theirs:?}", texts[index / 2], cases[index].1));
        }
        accepted.extend(ours);
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    println!("{} of {} root signatures are accepted, with DXC's bytes", accepted.len(), cases.len());
    assert!(accepted.len() > cases.len() / 2);
    dxref::assert_valid(&accepted);
}
