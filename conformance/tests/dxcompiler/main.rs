//! dixel's stand-in for `dxcompiler.dll` and `dxil.dll`, beside Microsoft's and under real clients.

mod clients;

use std::{collections::BTreeSet, process::Command};

use dixel_conformance::{
    Scratch, corpus,
    dxc::{self, Version},
    in_parallel,
    job::Job,
    ours,
    stand_in::{self, native_client, transcript, wine_client},
};

/// Under a line that gives the reason, the start of each line of the probe's that may differ from Microsoft's.
const KNOWN: &str = include_str!("known.txt");

/// The lines that only one of two transcripts has, or that they have in another order.
fn differences(scratch: &Scratch, [one, other]: [&str; 2]) -> Vec<String> {
    let output =
        Command::new("diff").args([scratch.write("one", one), scratch.write("other", other)]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter_map(|line| line.strip_prefix(['<', '>'])).map(|line| line.trim().to_owned()).collect()
}

#[test]
fn the_probe_gets_microsofts_answers_on_both_hosts() {
    let scratch = Scratch::new("dxcompiler-probe");
    let probe = |client| transcript(client, &scratch.path(""), &[]);
    let [theirs, ours] = [Version::V1_9, Version::StandIn].map(|version| probe(wine_client(version, "probe")));
    assert!(theirs.lines().count() > 300);

    let excuses = BTreeSet::from_iter(KNOWN.lines().filter(|line| !line.is_empty() && !line.starts_with('#')));
    let found = differences(&scratch, [&theirs, &ours]);
    let excuse = |line: &String| {
        *excuses.iter().find(|start| line.starts_with(*start)).unwrap_or_else(|| panic!("they differ: {found:#?}"))
    };
    assert_eq!(BTreeSet::from_iter(found.iter().map(excuse)), excuses);

    // Linux has other separators, and another code for what is not found.
    let native = probe(native_client(&[], "probe")).replace("8007005f", "80070490");
    assert_eq!(
        differences(&scratch, [&ours, &native].map(|text| text.replace('\\', "/")).each_ref().map(|it| &**it)),
        [""; 0]
    );
}

#[test]
fn it_gives_the_containers_that_the_command_does() {
    let given = corpus::given().map(|cases| Vec::from_iter(cases.iter().filter(|it| it.is_hlsl()).map(|it| it.job())));
    assert_same_as_from_the_command(&given.unwrap_or_else(corpus::own_hlsl));
}

#[test]
fn it_gives_the_spirv_that_the_command_does() {
    let jobs = corpus::hlsl_in("conformance/tests/hlsl/values").into_iter();
    assert_same_as_from_the_command(&Vec::from_iter(
        jobs.map(|job| job.with(["-spirv", "-fspv-target-env=vulkan1.2"])),
    ));
}

fn assert_same_as_from_the_command(jobs: &[Job]) {
    let compare = |job: &Job| match (ours::compile(job).container(), dxc::compile(Version::StandIn, job)) {
        (expected, outcome) if expected == outcome.container() => Ok(expected.is_some()),
        (_, outcome) => Err(format!("{job}: {outcome}")),
    };
    let (same, different): (Vec<_>, Vec<_>) = in_parallel(jobs, compare).into_iter().partition(Result::is_ok);
    let containers = same.iter().filter(|outcome| **outcome == Ok(true)).count();
    println!("{containers} containers are the same, and {} sources are refused by both", same.len() - containers);
    assert!(containers > 0 && different.is_empty(), "{different:#?}");
}

#[test]
fn sixty_four_threads_with_small_stacks_give_the_bytes_of_one() {
    let folder = Scratch::new("dxcompiler-threads").path("");
    for client in [native_client(&[], "threads"), wine_client(Version::StandIn, "threads")] {
        assert_eq!(transcript(client, &folder, &[]), "");
    }
}

#[test]
fn compiles_leak_nothing() {
    let compiles = if stand_in::is_optimised() { "100000" } else { "1000" };
    let client = native_client(&["GLIBC_TUNABLES=glibc.malloc.tcache_count=0"], "leaks");
    let report = transcript(client, &Scratch::new("dxcompiler-leaks").path(""), &[compiles.as_ref()]);
    print!("After {compiles} compiles: {report}");
    // A block that is reused may be a little larger than it was asked to be.
    assert!(report.split(' ').next().unwrap().parse::<i64>().unwrap() < 1000);
}

/// Hash tables point into the middle of their memory, so what is only possibly lost does not count.
#[test]
fn valgrind_is_clean() {
    let folder = Scratch::new("dxcompiler-valgrind").path("");
    let suppressions = concat!("--suppressions=", env!("CARGO_MANIFEST_DIR"), "/tests/dxcompiler/valgrind.supp");
    let leaks = "--errors-for-leak-kinds=definite,indirect";
    let valgrind = ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full", leaks, suppressions];
    for verb in ["probe", "nulls"] {
        transcript(native_client(&valgrind, verb), &folder, &[]);
    }
}
