//! Valid containers from both compilers: of the corpus if one is given, and always of the project's own shaders.

use std::{path::PathBuf, sync::OnceLock};

use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc::{self, Version},
    dxref, in_parallel,
    job::Job,
    ours,
};

pub struct Valid {
    pub file: PathBuf,
    pub bytes: Vec<u8>,
    pub is_from_dxc: bool,
}

/// How many seeds to try: a run with a corpus may take long.
pub fn quick_or_long(quick: u64, long: u64) -> u64 {
    if corpus::is_given() { long } else { quick }
}

/// What this version of DXC and dixel make of the shaders that it knows. Its validator has accepted each.
pub fn all(version: Version) -> &'static [Valid] {
    static ALL: [OnceLock<Vec<Valid>>; 2] = [const { OnceLock::new() }; 2];
    ALL[usize::from(version != Version::V1_8)].get_or_init(|| {
        let scratch = Scratch::new(&format!("valid-{}", version.name()));
        let cases: Vec<_> = corpus::own().into_iter().chain(corpus::given_modules()).collect();
        let mut files = from_cases(version, &scratch, &cases);
        files.extend(from_hlsl(version, &scratch, &hlsl_jobs(version)));
        dxref::assert_valid_with(version, &files);
        let read = |file: PathBuf| Valid {
            bytes: std::fs::read(&file).unwrap(),
            is_from_dxc: file.to_string_lossy().ends_with(".dxc.dxil"),
            file,
        };
        files.into_iter().map(read).collect()
    })
}

/// Ours for each case, and DXC's for what naga can turn into HLSL.
fn from_cases(version: Version, scratch: &Scratch, cases: &[Case]) -> Vec<PathBuf> {
    let (mut files, mut jobs) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let name = format!("{index}-{}", case.name());
        files.push(scratch.write(&format!("{name}.dxil"), case.compile(case.target())));
        jobs.extend(case.job_for_dxc(scratch, &name));
    }
    files.extend(from_dxc(version, scratch, "shaders through naga", "n", &jobs));
    files
}

/// The HLSL twins of our `.dix` shaders, with DXC's optional parts too; those for the newer features;
/// then the corpus's HLSL.
fn hlsl_jobs(version: Version) -> Vec<Job> {
    let twins = corpus::twins().into_iter().flat_map(|it| [it.job(), it.job().with(["-Zi", "-Qembed_debug", "-Od"])]);
    let given = corpus::given().unwrap_or_default().into_iter().filter(Case::is_hlsl);
    let jobs = twins.chain(corpus::hlsl_in("conformance/tests/validation/shaders")).chain(given.map(|case| case.job()));
    // No validator takes a library for offline linking.
    let is_known = |profile: &String| profile != "lib_6_x" && (version != Version::V1_8 || !profile.ends_with("_6_9"));
    jobs.filter(|job| job.arguments.iter().all(is_known)).collect()
}

/// What each compiler makes of the jobs. Whether it should make something is for the scorer to say.
fn from_hlsl(version: Version, scratch: &Scratch, jobs: &[Job]) -> Vec<PathBuf> {
    let outcomes = in_parallel(jobs, |job| ours::compile(&job.clone().with(["-Vd"])));
    let own = outcomes.iter().enumerate().filter_map(|(index, it)| scratch.keep(&format!("h{index}.dxil"), it));
    let own: Vec<_> = own.collect();
    println!("dixel compiles {} of {} HLSL shaders", own.len(), jobs.len());
    [own, from_dxc(version, scratch, "HLSL shaders", "h", jobs)].concat()
}

/// DXC's outputs. It must compile most of the jobs.
fn from_dxc(version: Version, scratch: &Scratch, what: &str, prefix: &str, jobs: &[Job]) -> Vec<PathBuf> {
    let outcomes = dxc::compile_all(version, jobs).into_iter().enumerate();
    let files: Vec<_> =
        outcomes.filter_map(|(index, it)| scratch.keep(&format!("{prefix}{index}.dxc.dxil"), &it)).collect();
    println!("DXC {} compiles {} of {} {what}", version.name(), files.len(), jobs.len());
    assert!(4 * files.len() > 3 * jobs.len());
    files
}
