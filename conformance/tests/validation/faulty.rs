//! Damaged containers: of those that Microsoft's validator refuses, we must refuse nearly all.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
};

use dixel_conformance::{Scratch, dxc::Version, dxref, in_parallel, in_repository};
use dixel_validator_shim::validate;
use fastrand::Rng;

use crate::{
    containers::{self, Valid},
    faults::{self, Area},
};

const BATCH: usize = 100;
/// The largest shaders take Microsoft's validator long, and hold nothing that the others lack.
const MAX_BYTES: usize = 40_000;

struct Damaged {
    area: Area,
    file: PathBuf,
    /// Whether its bitcode is still well-typed LLVM, so that only DXIL's rules can refuse it.
    is_subtle: bool,
    we_refuse: bool,
}

fn is_readable(container: &[u8]) -> bool {
    let faults = validate(container).err();
    faults.iter().flatten().all(|fault| fault.rule() != Some("Bitcode.Valid"))
}

/// Most blind edits of bitcode leave it unreadable, which is easy to notice. So every other seed draws until it is not.
fn damage(scratch: &Scratch, originals: &[&Valid], seed: u64) -> Damaged {
    let (mut rng, area) = (Rng::with_seed(seed), Area::ALL[seed as usize / 2 % Area::ALL.len()]);
    loop {
        let original = rng.choice(originals).unwrap();
        let unedited = if area == Area::Parts { None } else { faults::rewrite(&original.bytes, |_| Some(())) };
        let Some(bytes) = faults::damage(&original.bytes, area, &mut rng) else { continue };
        let is_subtle = is_readable(&bytes);
        if bytes != *unedited.as_ref().unwrap_or(&original.bytes) && (is_subtle || seed.is_multiple_of(2)) {
            let we_refuse = validate(&bytes).is_err();
            return Damaged { area, file: scratch.write(&format!("{seed}.dxil"), bytes), is_subtle, we_refuse };
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Accepted,
    Refused,
    Crashed,
}

/// With a short time limit, since some faults make the validator hang. Wine would hold a pipe open.
fn run_validator(version: Version, files: &[PathBuf]) -> String {
    let output = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new("timeout");
    command.arg("10").arg(in_repository("conformance/tools/dxref/dxref")).arg("validate").args(files);
    command.env("DXC", version.name());
    command.stdin(Stdio::null()).stdout(output.reopen().unwrap()).stderr(Stdio::null()).status().unwrap();
    String::from_utf8_lossy(&std::fs::read(output).unwrap()).into_owned()
}

/// A crash or a hang ends a call, so the next one starts after the file that caused it.
fn verdicts(version: Version, valid: &Valid, files: &[PathBuf]) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    while verdicts.len() < files.len() {
        let batch = &files[verdicts.len()..];
        // The valid file in front tells a crash from a validator that never ran.
        let call = || run_validator(version, &[std::slice::from_ref(&valid.file), batch].concat());
        let output = (0..3).map(|_| call()).find(|output| !output.is_empty()).unwrap_or_default();
        let mut words = output.lines().filter_map(|line| line.split_once('\t')).map(|(word, _)| word);
        assert_eq!(words.next(), Some("ok"));
        let found: Vec<_> = words
            .filter_map(|word| match word {
                "ok" => Some(Verdict::Accepted),
                "invalid" => Some(Verdict::Refused),
                "unsigned" => panic!("a damaged container lost its digest"),
                _ => None,
            })
            .collect();
        // A file is blamed only when it came first, as an earlier one may have left the validator damaged.
        verdicts.extend(found.iter().copied().chain(found.is_empty().then_some(Verdict::Crashed)));
    }
    verdicts
}

pub fn rewrite_unedited(version: Version) {
    let scratch = Scratch::new(&format!("rewritten-{}", version.name()));
    let rewrite = |(index, original): (usize, &Valid)| {
        let bytes = faults::rewrite(&original.bytes, |_| Some(())).unwrap();
        validate(&bytes).unwrap();
        scratch.write(&format!("{index}.dxil"), bytes)
    };
    dxref::assert_valid_with(
        version,
        &containers::all(version).iter().enumerate().step_by(5).map(rewrite).collect::<Vec<_>>(),
    );
}

pub fn compare_verdicts(version: Version) {
    let release = version.name();
    let (scratch, count) = (Scratch::new(&format!("faulty-{release}")), containers::quick_or_long(1800, 10_000));
    let originals: Vec<_> = containers::all(version).iter().filter(|it| it.bytes.len() <= MAX_BYTES).collect();
    let damaged = in_parallel(&Vec::from_iter(0..count), |&seed| damage(&scratch, &originals, seed));
    let files: Vec<_> = damaged.iter().map(|it| it.file.clone()).collect();
    let theirs =
        in_parallel(&Vec::from_iter(files.chunks(BATCH)), |batch| verdicts(version, originals[0], batch)).concat();
    let judged: Vec<_> = damaged.iter().zip(theirs).collect();

    let report = |name: &str, is_counted: &dyn Fn(&Damaged) -> bool| {
        let count = |wanted: &dyn Fn(bool, Verdict) -> bool| {
            judged.iter().filter(|(it, theirs)| is_counted(it) && wanted(it.we_refuse, *theirs)).count()
        };
        let refused = count(&|_, theirs| theirs != Verdict::Accepted);
        let both = count(&|ours, theirs| ours && theirs != Verdict::Accepted);
        println!(
            "{name}: dxil.dll {release} refuses {refused} of {} ({} by a crash or a hang), and we {both} of those; we alone refuse {}",
            count(&|_, _| true),
            count(&|_, theirs| theirs == Verdict::Crashed),
            count(&|ours, theirs| ours && theirs == Verdict::Accepted),
        );
        (refused, both)
    };
    let mut figures = Area::ALL.map(|area| report(&format!("{area:?}"), &|it| it.area == area)).to_vec();
    figures.extend([report("Well-typed", &|it| it.is_subtle), report("All", &|_| true)]);

    let list = |name: &str, we_refuse: bool| {
        let disputed = judged.iter().filter(|(it, _)| it.we_refuse == we_refuse);
        let disputed = disputed.filter(|(_, theirs)| (*theirs == Verdict::Accepted) == we_refuse);
        scratch.write(name, disputed.map(|(it, _)| format!("{}\n", it.file.display())).collect::<String>())
    };
    list("refused-by-us-alone", true);
    let missed = list("missed", false);
    assert!(figures.last().is_some_and(|&(refused, _)| refused >= 1000), "too few are faulty");
    assert!(figures.iter().all(|&(refused, both)| 100 * both >= 95 * refused), "see {}", missed.display());
}
