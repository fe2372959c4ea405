use dixel::{
    Compiler, Stage,
    ir::{Binding, Module, ResourceClass},
    root_signature::{RootParameterKind, RootSignatureVersion},
};

use crate::assert_refused;

fn container(source: &str, entry: Option<&str>, profile: &str) -> Vec<u8> {
    Compiler::new().compile(&source.parse::<Module>().unwrap(), entry, profile.parse().unwrap()).unwrap()
}

fn rooted() -> Vec<u8> {
    container(include_str!("../shaders/bindings.dix"), Some("rooted"), "cs_6_8")
}

fn library() -> Vec<u8> {
    container(include_str!("../shaders/ray_tracing.dix"), None, "lib_6_3")
}

#[test]
fn a_shader_is_reflected() {
    let it = dixel::reflect(&rooted()).unwrap();
    assert_eq!(
        (it.stage, it.is_signed, it.entry_point.as_deref(), it.threads),
        (Stage::Compute, true, Some("rooted"), Some([8, 4, 2]))
    );
    assert_eq!(it.features.names().collect::<Vec<_>>(), ["typed-uav-load-formats", "64-uavs"]);
    let last = it.resources.last().unwrap();
    assert_eq!((it.resources.len(), last.class, last.binding), (5, ResourceClass::Uav, Binding::new(1, 0).array(10)));
    let root = it.root_signature.unwrap();
    assert_eq!((root.version, root.samplers[0].mip_bias), (RootSignatureVersion::V1_1, 0.5));
    assert_eq!(root.parameters[0].kind, RootParameterKind::Constants(Binding::new(0, 0), 4));
}

#[test]
fn signatures_are_packed_first_fit() {
    let it = dixel::reflect(&container(include_str!("../shaders/raster.dix"), Some("vs"), "vs_6_0")).unwrap();
    let places: Vec<_> = it
        .outputs
        .iter()
        .map(|it| format!("{}{} {}.{:x}", it.semantic, it.index, it.register.unwrap(), it.mask))
        .collect();
    assert_eq!(
        places.join(", "),
        "TEXCOORD0 0.3, FOG0 0.4, SV_ClipDistance0 1.3, SV_Position0 2.f, TAG0 3.1, SV_RenderTargetArrayIndex0 3.2, \
         SV_CullDistance0 4.7, BONE0 5.1, BONE1 6.1, BONE2 7.1"
    );
}

#[test]
fn a_library_is_reflected() {
    let it = dixel::reflect(&library()).unwrap();
    let shade = it.exports.iter().find(|export| export.name == "shade").unwrap();
    assert_eq!((shade.stage, shade.payload_bytes, shade.attribute_bytes), (Some(Stage::ClosestHit), 16, 8));
    assert_eq!(shade.symbol, "\u{1}?shade@@YAXUPayload@@UAttributes@@@Z");
    assert_eq!((it.exports.len(), it.subobjects.len(), it.resources[0].name.as_deref()), (6, 7, Some("camera")));
}

#[test]
fn damage_is_an_error() {
    assert_refused(dixel::reflect(b"#version 450\nvoid main() {}\n// a text, not a container"), "DXBC");
    for whole in [rooted(), library()] {
        assert!((0..whole.len()).all(|length| dixel::reflect(&whole[..length]).is_err()));
        let mut flipped = whole.clone();
        flipped[whole.len() - 9] ^= 1;
        assert_refused(dixel::reflect(&flipped), "digest");

        // Without a digest, damage reaches the parts' readers.
        let mut unsigned = whole.clone();
        unsigned[4..20].fill(0);
        let refused = (20..1200).filter(|&at| {
            let mut damaged = unsigned.clone();
            damaged[at] ^= 0xc1;
            dixel::reflect(&damaged).is_err()
        });
        assert!(refused.count() > 100 && !dixel::reflect(&unsigned).unwrap().is_signed);
    }
}
