//! Valid containers from both compilers: of the corpus if one is given, and always of the project's own shaders.

use std::{path::PathBuf, sync::LazyLock};

use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc, dxref, in_parallel,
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

/// Microsoft's validator has accepted each.
pub fn all() -> &'static [Valid] {
    static ALL: LazyLock<Vec<Valid>> = LazyLock::new(|| {
        let scratch = Scratch::new("valid");
        let cases: Vec<_> = corpus::own().into_iter().chain(corpus::given_modules()).collect();
        let mut files = from_cases(&scratch, &cases);
        files.extend(from_hlsl(&scratch, &hlsl_jobs()));
        dxref::assert_valid(&files);
        let read = |file: PathBuf| Valid {
            bytes: std::fs::read(&file).unwrap(),
            is_from_dxc: file.to_string_lossy().ends_with(".dxc.dxil"),
            file,
        };
        files.into_iter().map(read).collect()
    });
    &ALL
}

/// Ours for each case, and DXC's for what naga can turn into HLSL.
fn from_cases(scratch: &Scratch, cases: &[Case]) -> Vec<PathBuf> {
    let (mut files, mut jobs) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let name = format!("{index}-{}", case.name());
        files.push(scratch.write(&format!("{name}.dxil"), case.compile(case.target())));
        jobs.extend(case.job_for_dxc(scratch, &name));
    }
    files.extend(from_dxc(scratch, "shaders through naga", "n", &jobs));
    files
}

/// The HLSL twins of our `.dix` shaders, with DXC's optional parts too; then the corpus's HLSL.
fn hlsl_jobs() -> Vec<Job> {
    let twins = corpus::twins().into_iter().flat_map(|it| [it.job(), it.job().with(["-Zi", "-Qembed_debug", "-Od"])]);
    let given = corpus::given().unwrap_or_default().into_iter().filter(Case::is_hlsl);
    twins.chain(given.filter(|case| case.dxc_version() == dxc::Version::V1_8).map(|case| case.job())).collect()
}

/// What each compiler makes of the jobs. Whether it should make something is for the scorer to say.
fn from_hlsl(scratch: &Scratch, jobs: &[Job]) -> Vec<PathBuf> {
    let outcomes = in_parallel(jobs, |job| ours::compile(&job.clone().with(["-Vd"])));
    let own = outcomes.iter().enumerate().filter_map(|(index, it)| scratch.keep(&format!("h{index}.dxil"), it));
    let own: Vec<_> = own.collect();
    println!("dixel compiles {} of {} HLSL shaders", own.len(), jobs.len());
    [own, from_dxc(scratch, "HLSL shaders", "h", jobs)].concat()
}

/// DXC's outputs. It must compile most of the jobs.
fn from_dxc(scratch: &Scratch, what: &str, prefix: &str, jobs: &[Job]) -> Vec<PathBuf> {
    let outcomes = dxc::compile_all(dxc::Version::V1_8, jobs).into_iter().enumerate();
    let files: Vec<_> =
        outcomes.filter_map(|(index, it)| scratch.keep(&format!("{prefix}{index}.dxc.dxil"), &it)).collect();
    println!("DXC compiles {} of {} {what}", files.len(), jobs.len());
    assert!(4 * files.len() > 3 * jobs.len());
    files
}
