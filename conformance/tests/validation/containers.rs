//! Valid containers from both compilers: of the corpus if one is given, and always of the project's own shaders.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use dixel::{
    Compiler,
    naga31::{Options, Register},
};
use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxref, in_repository, reference,
};

pub struct Valid {
    pub file: PathBuf,
    pub bytes: Vec<u8>,
    pub is_from_dxc: bool,
}

/// How many seeds to try: a run with a corpus may take long.
pub fn quick_or_long(quick: u64, long: u64) -> u64 {
    if std::env::var_os("DIXEL_CORPUS").is_some() { long } else { quick }
}

/// Microsoft's validator has accepted each.
pub fn all() -> &'static [Valid] {
    static ALL: LazyLock<Vec<Valid>> = LazyLock::new(|| {
        let scratch = Scratch::new("valid");
        let cases: Vec<_> = corpus::own().into_iter().chain(corpus::given().unwrap_or_default()).collect();
        let mut files = from_cases(&scratch, &cases);
        files.extend(from_hlsl(&scratch, &hlsl_commands(&cases)));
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

fn is_dix(case: &Case) -> bool {
    case.file.extension().is_some_and(|extension| extension == "dix")
}

/// Ours for each case, and DXC's for what naga can turn into HLSL.
fn from_cases(scratch: &Scratch, cases: &[Case]) -> Vec<PathBuf> {
    let (mut files, mut jobs, mut options) = (Vec::new(), Vec::new(), Options::default());
    options.immediates_target = Some(Register { space: 100, register: 0 });
    for (index, case) in cases.iter().enumerate() {
        let name = format!("{index}-{}", case.name());
        files.push(scratch.write(&format!("{name}.dxil"), case.compile(case.target)));
        if let Some(entry) = case.entry.as_deref().filter(|_| !is_dix(case)) {
            let shader = case.shader().unwrap();
            jobs.push(reference::job(scratch, &name, shader.module(), entry, None, case.target, &options));
        }
    }
    jobs.chunks(50).for_each(|jobs| drop(dxref::try_compile(scratch, jobs)));
    files.extend(made("shaders through naga", jobs.into_iter().map(|job| job.output).collect()));
    files
}

fn command(source: &Path, entry: &str, profile: &str, flags: &str) -> Vec<String> {
    let entry = if entry == "-" { &[][..] } else { &["-E", entry] };
    let flags = flags.split(' ').filter(|flag| !matches!(*flag, "" | "-"));
    [source.to_str().unwrap(), "-T", profile]
        .into_iter()
        .chain(entry.iter().copied())
        .chain(flags)
        .map(Into::into)
        .collect()
}

/// The HLSL twins of our `.dix` shaders, with DXC's optional parts too; then the corpus's HLSL, and its `run` folder.
fn hlsl_commands(cases: &[Case]) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    for case in cases.iter().filter(|case| is_dix(case)) {
        let twin = in_repository("conformance/twins").join(case.file.with_extension("hlsl").file_name().unwrap());
        let narrow = if case.target.has_native_16bit_types() { "-enable-16bit-types" } else { "" };
        for more in ["", "-Zi -Qembed_debug -Od"] {
            let (entry, profile) = (case.entry.as_deref().unwrap_or("-"), case.target.to_string());
            commands.push(command(&twin, entry, &profile, &format!("{narrow} {more}")));
        }
    }
    let Some(corpus) = std::env::var_os("DIXEL_CORPUS").map(PathBuf::from) else { return commands };
    for folder in [corpus.join("run"), corpus].into_iter().filter(|folder| folder.is_dir()) {
        for row in std::fs::read_to_string(folder.join("cases.tsv")).unwrap().lines().skip(1) {
            let (file, entry, profile, flags) = match row.split('\t').collect::<Vec<_>>()[..] {
                [_, file, entry, profile, flags] => (file.to_owned(), entry, profile, flags),
                [name, entry, profile, flags] => (format!("{name}.hlsl"), entry, profile, flags),
                _ => panic!("{row:?} is no case"),
            };
            commands.extend(file.ends_with(".hlsl").then(|| command(&folder.join(&file), entry, profile, flags)));
        }
    }
    commands
}

/// What each compiler makes of the commands. Whether it should make something is for other checks to say.
fn from_hlsl(scratch: &Scratch, commands: &[Vec<String>]) -> Vec<PathBuf> {
    let (mut ours, mut theirs, mut jobs) = (Vec::new(), Vec::new(), Vec::new());
    for (index, words) in commands.iter().enumerate() {
        let name = format!("h{index}-{}", Path::new(&words[0]).file_name().unwrap().display());
        let unvalidated = words.iter().map(String::as_str).chain(["-Vd"]);
        let compiled = Compiler::new().compile_file(unvalidated, |path| std::fs::read(path));
        ours.extend(compiled.map(|compiled| scratch.write(&format!("{name}.dxil"), compiled.output)));
        theirs.push(scratch.path(&format!("{name}.dxc.dxil")));
        // DXC looks beside a shader for its includes only if the path has a drive.
        jobs.push(format!("Z:{}\t-Fo\t{}\n", words.join("\t"), theirs[index].display()));
    }
    for jobs in jobs.chunks(10) {
        dxref::dxref("batch", &[scratch.write("jobs", jobs.concat())]);
    }
    println!("dixel compiles {} of {} HLSL shaders", ours.len(), commands.len());
    [ours, made("HLSL shaders", theirs)].concat()
}

/// The outputs that DXC wrote, which must be most of them.
fn made(what: &str, mut outputs: Vec<PathBuf>) -> Vec<PathBuf> {
    let asked = outputs.len();
    outputs.retain(|file| file.exists());
    println!("DXC compiles {} of {asked} {what}", outputs.len());
    assert!(4 * outputs.len() > 3 * asked);
    outputs
}
