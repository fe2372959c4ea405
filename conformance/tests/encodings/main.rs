//! How dixel encodes a shader, held against how DXC does. Drivers and tools are tested on DXC's output, and may rely on
//! what no validator checks. `docs/encodings.md` must give a reason for every difference.

mod calls;
mod code;
mod declarations;
mod encoding;
mod metadata;
mod reasons;
mod records;
mod spelling;

use std::collections::BTreeMap;

use dixel_conformance::{
    Scratch, corpus,
    dxc::{self, Version},
    dxref, in_parallel, in_repository,
    job::Job,
    ours,
};
use encoding::{Difference, Encoding, Side, Vocabulary};
use reasons::Reason;

/// The last validator that dixel writes for, and the default of DXC 1.8.
fn at_validator_1_8(job: &Job) -> Job {
    let settles_it = |word: &String| word.ends_with("validator-version") || word == "lib_6_x";
    let flags = if job.arguments.iter().any(settles_it) { &[][..] } else { &["-validator-version", "1.8"] };
    job.clone().with(flags.iter().copied())
}

fn reference(version: Version, job: &Job) -> Option<Encoding> {
    let job = if version == Version::V1_8 { job.clone() } else { at_validator_1_8(job) };
    dxc::compile(version, &job).container().map(Encoding::of)
}

/// dixel's encoding and DXC's, if both compile the job. DXC 1.9 has the last word, but 1.8 is asked first, since the
/// other judges share its results.
fn encode(job: &Job, reasons: &[Reason]) -> Option<[Encoding; 2]> {
    let ours = Encoding::of(ours::compile(&at_validator_1_8(job).with(["-Vd"])).container()?);
    let is_explained = |theirs: &Encoding| ours.differences(theirs).iter().all(|it| has_reason(&it.0, reasons));
    let theirs = reference(Version::V1_8, job).filter(is_explained).or_else(|| reference(Version::V1_9, job))?;
    Some([ours, theirs])
}

fn has_reason(difference: &Difference, reasons: &[Reason]) -> bool {
    reasons.iter().any(|reason| reason.covers(difference))
}

/// Each difference, with the places that show it.
#[derive(Default)]
struct Findings {
    differences: BTreeMap<Difference, Vec<String>>,
    ours: Vocabulary,
    theirs: Vocabulary,
}

impl Findings {
    fn add(&mut self, job: &Job, [ours, theirs]: &[Encoding; 2]) {
        for (difference, instance) in ours.differences(theirs) {
            self.differences.entry(difference).or_default().push(format!("{job} ({instance})"));
        }
        self.ours.extend(&ours.vocabulary);
        self.theirs.extend(&theirs.vocabulary);
    }

    /// Whatever DXC writes, a reader must know. So only the words that DXC lacks are differences.
    fn all(&self) -> BTreeMap<Difference, Vec<String>> {
        let words =
            self.ours.beyond(&self.theirs, Side::Dixel).map(|difference| (difference, vec!["the whole run".into()]));
        self.differences.clone().into_iter().chain(words).collect()
    }
}

/// The differences that no reason covers, with a place of each.
fn unexplained(differences: &BTreeMap<Difference, Vec<String>>, reasons: &[Reason]) -> Vec<String> {
    let unlisted = differences.iter().filter(|(difference, _)| !has_reason(difference, reasons));
    unlisted
        .map(|(difference, places)| format!("{difference}\n    {} times, as in {}", places.len(), places[0]))
        .collect()
}

#[test]
fn every_difference_from_dxc_has_a_reason() {
    let (own, mut findings) = (corpus::own_hlsl(), Findings::default());
    let encode_own = |job: &Job| {
        let theirs = reference(Version::V1_9, job).unwrap_or_else(|| panic!("DXC refuses {job}"));
        [Encoding::of(&ours::compile(&at_validator_1_8(job)).unwrap()), theirs]
    };
    own.iter().zip(in_parallel(&own, encode_own)).for_each(|(job, pair)| findings.add(job, &pair));
    println!("compared {} own shaders", own.len());

    let (differences, reasons) = (findings.all(), Reason::for_own_shaders());
    let mut faults = unexplained(&differences, &reasons);
    let stale = reasons.iter().filter(|reason| !differences.keys().any(|difference| reason.covers(difference)));
    faults.extend(stale.map(|reason| format!("the reason for {:?} covers nothing", reason.subjects)));

    if let Some(given) = corpus::given() {
        let (given, reasons) =
            (Vec::from_iter(given.iter().filter(|case| case.is_hlsl()).map(corpus::Case::job)), Reason::all());
        let pairs = in_parallel(&given, |job| encode(job, &reasons));
        let compared: Vec<_> = given.iter().zip(pairs).filter_map(|(job, pair)| Some((job, pair?))).collect();
        println!("compared the {} of {} given shaders that both compile", compared.len(), given.len());
        assert!(given.is_empty() || !compared.is_empty(), "no given shader could be compared");
        compared.iter().for_each(|(job, pair)| findings.add(job, pair));
        faults.extend(unexplained(&findings.all(), &reasons));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn planted_faults_are_noticed() {
    let (scratch, reasons) = (Scratch::new("encodings-planted"), Reason::for_own_shaders());
    let shader = |name: &str| in_repository("conformance/tests/encodings/shaders").join(name);
    let faults = [
        (
            "memory.hlsl",
            "cs_6_0",
            "getelementptr [8 x i32]",
            "getelementptr inbounds [8 x i32]",
            "computed pointer into groupshared",
        ),
        ("memory.hlsl", "cs_6_0", ", align 4", ", align 16", "alignment of access to float"),
        ("memory.hlsl", "cs_6_0", "noduplicate ", "", "attributes of dx.op.barrier"),
        ("operations.hlsl", "ps_6_5", "= lshr i32", "= lshr exact i32", "flags of integer arithmetic"),
        ("resources.hlsl", "ps_6_6", "i32 4620,", "i32 4108,", "base alignment"),
        ("resources.hlsl", "ps_6_6", "i8 3, i32 4)", "i8 3, i32 8)", "RawBufferLoad on a raw_buffer: alignment"),
        ("resources.hlsl", "ps_6_6", "!{i32 1, i32 16}", "!{i32 1, i32 32}", "tag 1"),
    ];
    for (name, profile, sound, faulty, subject) in faults {
        let job = at_validator_1_8(&Job::new(&shader(name), ["-T", profile]));
        let listing = dxref::disassemble(&[scratch.write("sound.dxil", ours::compile(&job).unwrap())]);
        assert!(listing.contains(sound), "{name} has no `{sound}`");
        let edited = scratch.write("faulty.ll", listing.replace(sound, faulty));
        dxref::dxref("assemble", &[&edited]);
        let ours = Encoding::of(&std::fs::read(scratch.path("faulty.ll.dxil")).unwrap());
        let differences = ours.differences(&reference(Version::V1_9, &job).unwrap());
        let is_found = |(it, _): &(Difference, String)| it.subject.contains(subject) && !has_reason(it, &reasons);
        assert!(differences.iter().any(is_found), "`{faulty}` went unnoticed");
    }
}
