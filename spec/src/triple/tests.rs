use super::*;
use crate::Coded;

fn refusal<T: std::str::FromStr<Err = TargetError> + fmt::Debug>(text: &str) -> String {
    text.parse::<T>().unwrap_err().to_string()
}

fn target(text: &str) -> Target {
    text.parse().unwrap()
}

#[test]
fn normalises() {
    for (given, normalised) in [
        ("dxilv1.0--shadermodel6.0", "dxilv1.0-unknown-shadermodel6.0"),
        ("dxil--shadermodel6.0", "dxilv1.0-unknown-shadermodel6.0"),
        ("dxil-shadermodel6.0", "dxilv1.0-unknown-shadermodel6.0"),
        ("dxil-shadermodel6.1-unknown-library", "dxilv1.1-unknown-shadermodel6.1-library"),
        ("dxil-unknown-shadermodel6.x-unknown", "dxilv1.8-unknown-shadermodel6.x-unknown"),
        ("dxil-pc-shadermodel6.8-library", "dxilv1.8-pc-shadermodel6.8-library"),
        ("dxil-shadermodel5.0-pc-compute", "dxilv1.0-pc-shadermodel5.0-compute"),
        ("dxil---", "dxil-unknown-unknown-unknown"),
        ("dxil", "dxil"),
        ("dxil-unknown-shadermodel-pixel", "dxilv1.0-unknown-shadermodel-pixel"),
        ("mesh-shadermodel6.5-pc-dxil", "dxilv1.5-pc-shadermodel6.5-mesh"),
        ("dxil-pc-shadermodel6.0-pixel-dxcontainer", "dxilv1.0-pc-shadermodel6.0-pixel"),
        ("dxilv1.2-pc-shadermodel6.4-hull", "dxilv1.2-pc-shadermodel6.4-hull"),
        ("hs_6_1", "dxilv1.1-unknown-shadermodel6.1-hull"),
        ("ps_4_0", "dxilv1.0-unknown-shadermodel4.0-pixel"),
        ("as_6_5", "dxilv1.5-unknown-shadermodel6.5-amplification"),
        ("cs_6_9", "dxilv1.9-unknown-shadermodel6.9-compute"),
        ("dxilv1.9-pc-shadermodel6.x-library", "dxilv1.9-pc-shadermodel6.x-library"),
        ("lib_6_x", "dxilv1.8-unknown-shadermodel6.15-library"),
    ] {
        let triple: Triple = given.parse().unwrap();
        assert_eq!(triple.to_string(), normalised);
        assert_eq!(normalised.parse(), Ok(triple));
    }
}

#[test]
fn refuses_wrong_triples_and_profiles() {
    for (given, cause) in [
        ("dxil64-pc-shadermodel6.0-pixel", "32-bit, little-endian"),
        ("dxileb-pc-shadermodel6.0-pixel", "32-bit, little-endian"),
        ("x86_64-pc-windows-msvc", "not a DXIL triple"),
        ("dxilv1.10-pc-shadermodel6.8-pixel", "unknown DXIL version `1.10`"),
        ("dxil-pc-shadermodel6.10-pixel", "unknown shader model `6.10`"),
        ("dxil-unknown-shadermodel6.0-pixle", "`pixle`"),
        ("dxil-pc-pixel-vertex", "`vertex` repeats"),
        ("ps_6_10", "unknown shader model `6.10`"),
        ("ps_7_0", "unknown shader model `7.0`"),
        ("ps_3_0", "4.0 or later"),
        ("lib_6_2", "6.3 or later"),
        ("ms_6_4", "6.5 or later"),
        ("ps_6_x", "libraries only"),
        ("ps_6", "not a profile"),
        ("ps_6_0_1", "not a profile"),
        ("xs_6_0", "not a profile"),
        ("", "not a profile"),
    ] {
        let message = refusal::<Triple>(given);
        assert!(message.contains(cause), "{given}: {message}");
    }
}

#[test]
fn a_target_needs_a_complete_and_consistent_triple() {
    assert!(refusal::<Target>("ps_5_1").contains("6.0 or later, but 5.1"));
    assert!(refusal::<Target>("dxilv1.2-pc-shadermodel6.4-hull").contains("1.2 disagrees with shader model 6.4"));
    assert!(refusal::<Target>("dxil-pc-shadermodel6.4").contains("names no stage"));
    assert!(refusal::<Target>("dxil-pc-shadermodel-pixel").contains("names no shader model"));
    assert!(refusal::<Target>("dxil-pc-shadermodel6.0-mesh").contains("6.5 or later"));
    assert_eq!(target("dxil-pc-shadermodel6.x-library").to_string(), "lib_6_x");
}

#[test]
fn an_offline_library_is_dxil_1_8_unless_its_triple_says_1_9() {
    for (text, dxil) in [("lib_6_x", DxilVersion::V1_8), ("dxilv1.9-pc-shadermodel6.x-library", DxilVersion::V1_9)] {
        let target = target(text);
        assert_eq!(target.dxil_version(), dxil);
        assert!(target.has_model(ShaderModel::V6_8) && target.follows(ValidatorVersion::V1_8));
        assert_eq!(target.has_model(ShaderModel::V6_9), dxil == DxilVersion::V1_9);
        assert_eq!(target.follows(ValidatorVersion::V1_9), dxil == DxilVersion::V1_9);
    }
    assert!(refusal::<Target>("dxilv1.7-pc-shadermodel6.x-library").contains("disagrees"));
}

#[test]
fn stages_have_dxil_numbers() {
    let names: Vec<_> = (0..16).map(|code| Stage::from_code(code).unwrap().name()).collect();
    let expected = "pixel vertex geometry hull domain compute library raygeneration intersection anyhit closesthit \
                    miss callable mesh amplification node";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn validator_versions() {
    for text in ["1", "1.7.1", "1.", "-1.0", "1.x", " 1.7"] {
        assert!(refusal::<ValidatorVersion>(text).contains("MAJOR.MINOR"), "{text}");
    }
    assert!(refusal::<ValidatorVersion>("0.3").contains("must also be 0"));
    for text in ["1.10", "2.0", "1.999"] {
        assert!(refusal::<ValidatorVersion>(text).contains("out of range"), "{text}");
    }
    assert_eq!(target("cs_6_0").validator_version(), ValidatorVersion::V1_7);
    assert_eq!(target("cs_6_8").validator_version(), ValidatorVersion::V1_8);
    assert_eq!(target("cs_6_9").validator_version(), ValidatorVersion::V1_9);
    assert_eq!(target("lib_6_x").validator_version(), ValidatorVersion::NONE);
    let too_old = target("cs_6_6").with_validator_version(ValidatorVersion::V1_5).unwrap_err();
    assert!(too_old.to_string().contains("1.5 is below DXIL version 1.6"));
}

#[test]
fn native_16bit_types_need_model_6_2() {
    assert!(target("cs_6_1").with_native_16bit_types().unwrap_err().to_string().contains("but 6.1 was given"));
    assert!(target("cs_6_2").with_native_16bit_types().unwrap().has_native_16bit_types());
}
