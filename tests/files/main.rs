//! File tests: each input under this folder must compile to the listing beside it. `README.md` says how to write one.

mod directives;
mod summary;

use std::{
    fs,
    path::{Path, PathBuf},
};

use directives::Run;
use dixel::{Compiler, validation::disassemble};
use dixel_container::{Assembler, Container, PartName};

const LISTING: &str = "listing";
/// Files with these extensions are not inputs.
const OTHERS: [&str; 4] = [LISTING, "hlsli", "md", "rs"];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
}

/// The listing of the program in the STAT part, which has the names and layouts.
fn reflection_listing(container: &[u8]) -> Option<String> {
    let program = Container::read(container).unwrap().part(PartName::STATISTICS)?;
    let mut alone = Assembler::default();
    alone.part(PartName::PROGRAM, |out| out.extend_from_slice(program));
    Some(disassemble(&alone.finish()).unwrap())
}

/// What one run adds to the listing, unless it breaks its own directives.
fn list(input: &Path, run: &Run) -> Result<String, String> {
    let arguments = run.arguments.split_whitespace().map(Path::new).chain(input.file_name().map(Path::new));
    let open = |path: &Path| fs::read(input.with_file_name("").join(path));
    let compiled = std::panic::catch_unwind(|| Compiler::new().compile_file(arguments, open));
    match compiled.map_err(|_| "the compiler panics")? {
        Ok(compiled) => {
            let full = disassemble(&compiled.output).map_err(|error| error.to_string())?;
            let reflection = reflection_listing(&compiled.output).unwrap_or_default();
            run.check_listing(&format!("{full}{reflection}"))?;
            Ok(compiled.warnings + &summary::of(&full, &reflection))
        }
        Err(error) => {
            run.check_error(&error.to_string())?;
            Ok(format!("{error}\n"))
        }
    }
}

fn listing(input: &Path) -> Result<String, String> {
    let runs = directives::read(&fs::read_to_string(input).unwrap())?;
    let section = |run: &Run| match list(input, run) {
        Ok(text) => Ok(format!("; dxc {}\n{text}", run.arguments)),
        Err(fault) => Err(format!("with {}: {fault}", run.arguments)),
    };
    Ok(runs.iter().map(section).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

fn first_difference(expected: &str, actual: &str) -> String {
    let same = expected.lines().zip(actual.lines()).take_while(|(one, other)| one == other).count();
    let [expected, actual] = [expected, actual].map(|text| text.lines().nth(same).unwrap_or("(the end)"));
    format!("line {} of its listing differs\n  expected: {expected}\n    actual: {actual}", same + 1)
}

fn check(input: &Path, blesses: bool) -> Result<(), String> {
    let actual = listing(input)?;
    let path = input.with_extension(LISTING);
    match fs::read_to_string(&path).map(|text| text.replace("\r\n", "\n")) {
        Ok(expected) if expected == actual => Ok(()),
        _ if blesses => fs::write(path, actual).map_err(|error| error.to_string()),
        Ok(expected) => Err(first_difference(&expected, &actual)),
        Err(_) => Err("it has no listing".into()),
    }
}

/// What is wrong under `folder`, by file.
fn faults(folder: &Path, blesses: bool) -> Vec<String> {
    let files = files_under(folder);
    let inputs: Vec<_> = files.iter().filter(|file| !has_extension(file, &OTHERS)).collect();
    assert!(!inputs.is_empty(), "{} has no inputs", folder.display());
    let fault = |file: &PathBuf| {
        if inputs.contains(&file) {
            return check(file, blesses).err();
        }
        let owners = inputs.iter().filter(|input| input.with_extension(LISTING) == *file).count();
        (has_extension(file, &[LISTING]) && owners != 1).then(|| format!("it belongs to {owners} inputs"))
    };
    let named = |file: &PathBuf| Some(format!("{}: {}", file.strip_prefix(folder).unwrap().display(), fault(file)?));
    files.iter().filter_map(named).collect()
}

#[test]
fn inputs_compile_to_their_listings() {
    let blesses = std::env::var_os("DIXEL_BLESS").is_some_and(|value| value == "1");
    let faults = faults(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"), blesses);
    assert!(faults.is_empty(), "{}\n\nDIXEL_BLESS=1 refreshes the listings.", faults.join("\n"));
}

#[test]
fn planted_faults_are_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let write = |directive: &str, value: &str| {
        let shader = format!("RWBuffer<uint> o; [numthreads(1, 1, 1)] void main() {{ o[0] = {value}; }}");
        fs::write(folder.path().join("a.hlsl"), format!("// dxc: -T cs_6_0\n{directive}\n{shader}")).unwrap();
    };
    let assert_fault = |blesses, wanted: &str| {
        let faults = faults(folder.path(), blesses);
        assert!(faults.len() == 1 && faults[0].contains(wanted), "{faults:?}");
    };
    write("", "7");
    assert_fault(false, "has no listing");
    assert!(faults(folder.path(), true).is_empty() && faults(folder.path(), false).is_empty());
    write("", "8");
    assert_fault(false, "differs");

    // Blessing cannot hide these.
    for (directive, value, wanted) in [
        ("// has: i32 77", "88", "lacks `i32 77`"),
        ("// lacks: i32 88", "88", "has `i32 88`"),
        ("// error: unknown", "88", "compiles"),
        ("", "nothing", "is refused"),
    ] {
        write(directive, value);
        assert_fault(true, wanted);
    }
    write("", "7");
    fs::write(folder.path().join("b.listing"), "").unwrap();
    assert_fault(true, "belongs to 0 inputs");
}
