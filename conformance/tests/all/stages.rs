//! Every stage at every version, and beside the same shader in HLSL.

use dixel::{ShaderModel, Stage, Target, ValidatorVersion};
use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc, dxref, dxrun, in_parallel, in_repository,
    job::Job,
};
use dixel_container::{Container, PartName, reflection::Records};

/// Every model from the case's own up, with every validator version that allows it.
fn targets(case: &Case) -> Vec<Target> {
    let has_subobjects = std::fs::read_to_string(&case.file).unwrap().contains("\nsubobject ");
    let pairs = (case.target().shader_model().minor()..=8)
        .flat_map(|model| (model..=8).map(move |validator| (model, validator)));
    let target = |(model, validator)| {
        let target = Target::new(case.target().stage(), ShaderModel::new(6, model).unwrap()).unwrap();
        let target = target.with_validator_version(format!("1.{validator}").parse().unwrap()).unwrap();
        if case.target().has_native_16bit_types() { target.with_native_16bit_types().unwrap() } else { target }
    };
    pairs.map(target).filter(|target| !has_subobjects || target.validator_version() >= ValidatorVersion::V1_4).collect()
}

fn name(case: &Case, target: Target) -> String {
    format!("{}-{target}-{}", case.name(), target.validator_version())
}

#[test]
fn every_stage_is_valid_at_every_model_and_validator_version() {
    let (scratch, cases) = (Scratch::new("versions"), corpus::own());
    for stage in ["ps", "vs", "gs", "hs", "ds", "cs", "lib", "ms", "as"] {
        assert!(
            cases.iter().any(|case| case.target().stage().profile_prefix() == Some(stage)),
            "there is no {stage} shader"
        );
    }
    let all = cases.iter().flat_map(|case| targets(case).into_iter().map(move |target| (case, target)));
    let files: Vec<_> = all
        .map(|(case, target)| scratch.write(&format!("{}.dxil", name(case, target)), case.compile(target)))
        .collect();
    dxref::assert_valid(&files);
}

/// The parts that describe a shader to the runtime. A library's RDAT is compared record by record, since DXC
/// orders its functions and strings in its own way.
const PARTS: [PartName; 6] = [
    PartName::FEATURES,
    PartName::INPUTS,
    PartName::OUTPUTS,
    PartName::PATCH_OR_PRIMITIVE,
    PartName::PIPELINE_STATE,
    PartName::ROOT_SIGNATURE,
];

/// What the runtime learns of a container, as lines.
fn description(bytes: &[u8]) -> Vec<String> {
    let (container, reflection) = (Container::read(bytes).unwrap(), Records::read(bytes).unwrap());
    let rows = |part| {
        container
            .part(part)
            .unwrap_or_default()
            .chunks(16)
            .enumerate()
            .map(move |(row, bytes)| format!("{part} row {row}: {bytes:02x?}"))
    };
    let mut lines: Vec<_> = PARTS.into_iter().flat_map(rows).collect();
    lines.push(format!(
        "{:?}",
        container
            .parts()
            .iter()
            .map(|(name, _)| name.to_string())
            .filter(|name| name != "STAT" && name != "VERS")
            .collect::<Vec<_>>()
    ));
    lines.extend(reflection.exports.iter().map(|export| format!("{export:?}")));
    lines.extend(reflection.resources.iter().map(|resource| format!("{resource:?}")));
    lines.extend(reflection.subobjects);
    lines.sort();
    lines
}

#[test]
fn descriptions_equal_those_of_the_hlsl_twins() {
    let (scratch, cases) = (Scratch::new("twins"), corpus::own());
    let (mut ours, mut jobs) = (Vec::new(), Vec::new());
    for case in cases.iter().filter(|case| case.file.extension().unwrap() == "dix") {
        let source = in_repository("conformance/twins").join(case.file.with_extension("hlsl").file_name().unwrap());
        let is_edge = |target: &Target| {
            target.shader_model() == case.target().shader_model()
                || target.shader_model().minor() == target.validator_version().minor()
        };
        // Before validator 1.2, DXC writes an SV_IsFrontFace that its own validator refuses.
        let suits_dxc = |target: &Target| {
            case.entry.as_deref() != Some("ps") || target.validator_version() >= ValidatorVersion::V1_2
        };
        for target in targets(case).into_iter().filter(is_edge).filter(suits_dxc) {
            ours.push(scratch.write(&format!("{}.dxil", name(case, target)), case.compile(target)));
            // From model 6.7, DXC wants qualifiers on a payload's members unless told otherwise.
            let flags: &[_] = if target.stage() == Stage::Library && target.shader_model().minor() > 5 {
                &["-disable-payload-qualifiers"]
            } else {
                &[]
            };
            jobs.push((target, Job::for_target(&source, case.entry.as_deref(), target).with(flags.iter().copied())));
        }
    }
    let differences = in_parallel(&ours.iter().zip(&jobs).collect::<Vec<_>>(), |&(ours, (target, job))| {
        let reference = ours.with_extension("dxc.dxil");
        std::fs::write(&reference, dxc::compile(dxc::Version::V1_8, job).unwrap()).unwrap();
        let [own, theirs] = [ours, &reference].map(|file| description(&std::fs::read(file).unwrap()));
        let only = |these: &[String], those: &[String]| {
            these.iter().filter(|line| !those.contains(line)).cloned().collect::<Vec<_>>()
        };
        if own != theirs {
            return Some(format!(
                "{}\n  ours: {:?}\n  DXC's: {:?}",
                ours.display(),
                only(&own, &theirs),
                only(&theirs, &own)
            ));
        }
        let is_latest = target.validator_version() == ValidatorVersion::V1_8;
        (is_latest && dxrun::translates(&reference) && !dxrun::translates(ours))
            .then(|| format!("{} does not translate", ours.display()))
    });
    let differences: Vec<_> = differences.into_iter().flatten().collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn an_offline_library_is_unsigned_and_readable() {
    let scratch = Scratch::new("offline");
    let case = corpus::own().into_iter().find(|case| case.file.ends_with("ray_tracing.dix")).unwrap();
    let container = case.compile("lib_6_x".parse().unwrap());
    assert!(!dixel::reflect(&container).unwrap().is_signed);
    let listing = dxref::disassemble(&[scratch.write("offline.dxil", container)]);
    assert!(listing.contains(r#"!{!"lib", i32 6, i32 15}"#) && listing.contains("!{i32 0, i32 0}"), "{listing}");
}

#[test]
fn the_examples_are_valid() {
    let scratch = Scratch::new("examples");
    for file in std::fs::read_dir(in_repository("examples"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|path| path.is_file())
    {
        dixel_conformance::run_example(file.file_stem().unwrap().to_str().unwrap(), &scratch);
    }
    let written = std::fs::read_dir(scratch.path("")).unwrap().map(|file| file.unwrap().path());
    dxref::assert_valid(&Vec::from_iter(written.filter(|path| path.extension().unwrap() == "dxil")));
}
