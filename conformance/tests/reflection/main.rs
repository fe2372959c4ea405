//! Reflection, held against Direct3D's on the project's own shaders or on those of the given corpora.

mod facts;
mod reasons;

use std::{collections::BTreeMap, path::PathBuf, sync::LazyLock};

use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc::{self, Version},
    in_parallel, in_repository, ours,
};
use facts::{Difference, Facts};

/// A container, and what Direct3D finds in it.
struct Reflected {
    file: PathBuf,
    facts: Facts,
}

/// A case that both compilers compile.
struct Pair {
    label: String,
    ours: Reflected,
    theirs: Reflected,
}

fn own_cases() -> Vec<Case> {
    let folder = in_repository("conformance/tests/reflection");
    let case = |arguments: &str| {
        let (profile, flags) = arguments.split_once(' ').unwrap_or((arguments, "-Zpc"));
        let (file, flags) = (folder.join("buffers.hlsl"), flags.split(' ').map(String::from).collect());
        Case { set: "own".into(), folder: folder.clone(), file, entry: None, profile: profile.into(), flags }
    };
    let arguments = ["cs_6_0", "cs_6_6 -Zpr", "cs_6_2 -enable-16bit-types", "lib_6_3 -auto-binding-space 0"];
    arguments.map(case).into_iter().chain(corpus::twins()).collect()
}

static PAIRS: LazyLock<Vec<Pair>> = LazyLock::new(|| {
    let scratch = Scratch::new("reflection");
    let mut cases = corpus::given().unwrap_or_else(own_cases);
    // Direct3D reads no library for offline linking.
    cases.retain(|case| case.is_hlsl() && case.profile != "lib_6_x");
    let compile = |&(index, case): &(usize, &Case)| {
        let ours = scratch.keep(&format!("{index}.dxil"), &ours::compile(&case.job()))?;
        let theirs = scratch.keep(&format!("{index}.dxc"), &dxc::compile(Version::V1_9, &case.job()))?;
        Some((case.label(), [ours, theirs]))
    };
    let compiled =
        Vec::from_iter(in_parallel(&Vec::from_iter(cases.iter().enumerate()), compile).into_iter().flatten());
    let files = Vec::from_iter(compiled.iter().flat_map(|(_, files)| files.clone()));
    let chunks = Vec::from_iter(files.chunks(200));
    let mut found = in_parallel(&chunks, |files| facts::of_direct3d(Version::V1_9, files)).into_iter().flatten();
    let pair = |(label, files): (String, [PathBuf; 2])| match files
        .map(|file| found.next().flatten().map(|facts| Reflected { file, facts }))
    {
        [Some(ours), Some(theirs)] => Some(Pair { label, ours, theirs }),
        [None, Some(_)] => panic!("{label}: Direct3D reads only DXC's container"),
        [_, None] => {
            println!("{label}: left out, since Direct3D cannot read DXC's container");
            None
        }
    };
    compiled.into_iter().filter_map(pair).collect()
});

/// Counts what differs for a known reason, and keeps the rest.
#[derive(Default)]
struct Tally {
    containers: usize,
    facts: usize,
    explained: BTreeMap<&'static str, usize>,
    surprises: Vec<String>,
}

impl Tally {
    fn add(&mut self, label: &str, [ours, theirs]: [&Facts; 2], reason: impl Fn(Difference) -> Option<&'static str>) {
        self.containers += 1;
        self.facts += theirs.0.len();
        let mut is_first = true;
        for difference in ours.differences(theirs) {
            match reason(difference) {
                Some(reason) => *self.explained.entry(reason).or_default() += 1,
                None if std::mem::take(&mut is_first) => self.surprises.push(format!("{label}: {difference:?}")),
                None => {}
            }
        }
    }

    fn conclude(self, title: &str) {
        println!("{title}: {} facts of {} containers", self.facts, self.containers);
        self.explained.iter().for_each(|(reason, count)| println!("    {count} differ: {reason}"));
        assert!(self.facts > 0 && self.surprises.is_empty(), "{}", self.surprises.join("\n"));
    }
}

/// `dixel::reflect` is asked through the stand-in's interfaces, which add nothing but Direct3D's numbers.
#[test]
fn we_read_what_direct3d_reads() {
    let mut tally = Tally::default();
    let all = Vec::from_iter(PAIRS.iter().flat_map(|pair| [(&pair.label, &pair.ours), (&pair.label, &pair.theirs)]));
    let files = Vec::from_iter(all.iter().map(|(_, reflected)| reflected.file.clone()));
    let read = in_parallel(&Vec::from_iter(files.chunks(200)), |files| facts::of_direct3d(Version::StandIn, files));
    for ((label, Reflected { file, facts }), ours) in all.into_iter().zip(read.into_iter().flatten()) {
        let label = format!("{label} ({})", file.file_name().unwrap().display());
        let ours = ours.unwrap_or_else(|| panic!("{label}: only Direct3D reads it"));
        tally.add(&label, [&ours, facts], |difference| reasons::of_reading(difference, facts));
    }
    tally.conclude("dixel's reading and Direct3D's");
}

#[test]
fn direct3d_finds_in_our_containers_what_it_finds_in_dxcs() {
    let mut tally = Tally::default();
    for Pair { label, ours, theirs } in PAIRS.iter() {
        let reason = |difference: Difference| reasons::of_writing(difference, label);
        tally.add(
            &format!("{label} ({})", ours.file.file_name().unwrap().display()),
            [&ours.facts, &theirs.facts],
            reason,
        );
    }
    tally.conclude("dixel's containers and DXC's");
}
