//! SPIR-V to DXIL, beside Mesa's `spirv_to_dxil`. Neither side validates.

use std::path::PathBuf;

use dixel::{Options, Source, Target};
use dixel_conformance::{corpus, in_repository, score::instruction_count};

use crate::{
    Race, outside,
    timing::{self, geometric_mean, time},
};

pub const ROW: &str = "spirv/mesa";
/// Mesa writes no reflection. In this row dixel does not either.
const BARE_ROW: &str = "spirv-bare/mesa";

/// The newest that Mesa knows.
const MODEL: &str = "6_7";

/// The files of the set `vulkan-spirv`, with their stages. Without a corpus, the project's own.
fn cases() -> Vec<(PathBuf, String)> {
    let Some(given) = corpus::given() else {
        let files = std::fs::read_dir(in_repository("conformance/tests/all/vulkan")).unwrap();
        let modules = files.map(|file| file.unwrap().path()).filter(|file| file.extension() == Some("spv".as_ref()));
        return modules.map(|file| (file, "cs".into())).collect();
    };
    let cases = given.into_iter().filter(|case| case.set == "vulkan-spirv");
    let staged = cases.map(|case| (case.file, case.profile[..2].to_owned()));
    // A control or evaluation shader would need the other, and Mesa has no later stages.
    staged.filter(|(_, stage)| ["vs", "gs", "ps", "cs"].contains(&&**stage)).collect()
}

/// Mesa must be told the name.
fn first_entry_point(module: &[u8]) -> String {
    const HEADER_BYTES: usize = 20;
    const ENTRY_POINT: [u8; 2] = 15u16.to_le_bytes();
    let mut rest = &module[HEADER_BYTES..];
    while !rest.starts_with(&ENTRY_POINT) {
        rest = &rest[4 * usize::from(u16::from_le_bytes([rest[2], rest[3]]))..];
    }
    std::ffi::CStr::from_bytes_until_nul(&rest[12..]).unwrap().to_str().unwrap().to_owned()
}

pub fn race(race: &mut Race) {
    let (cases, mut counts) = (cases(), Vec::new());
    for (file, stage) in &cases {
        let target: Target = format!("{stage}_{MODEL}").parse().unwrap();
        let bare = target.without_reflection();
        let (bytes, [whole, bare]) = (std::fs::read(file).unwrap(), [target, bare].map(Options::new));
        let mut compile = |options| race.compiler.compile_source(Source::memory("case.spv", &bytes), options);
        let mesa = outside::mesa(&race.scratch.write("case.spv", &bytes), &first_entry_point(&bytes), target);
        let (Ok(compiled), Some((peer, theirs))) = (compile(&whole), mesa) else { continue };
        let times = [&whole, &bare].map(|options| time(|| compile(options).unwrap()));
        for (row, ours) in [ROW, BARE_ROW].into_iter().zip(times) {
            race.note(row, &file.display().to_string(), ours, peer);
        }
        let module = race.compiler.translate(Source::memory("case.spv", &bytes), &whole).unwrap().into_module();
        race.steps.add("all but reading", time(|| race.compiler.compile(&module, None, target).unwrap()));
        race.back_end_steps(&module, target);
        counts.push([&compiled.output, &theirs].map(|container| instruction_count(container)));
    }
    if cases.is_empty() {
        return;
    }
    timing::report_row(&race.timings, ROW);
    let size = geometric_mean(counts.iter().map(|&[ours, theirs]| ours as f64 / theirs as f64));
    let [ours, theirs] = [0, 1].map(|side| counts.iter().map(|both| both[side]).sum::<usize>());
    println!("    of {} tried; instructions: {ours}, and {theirs} from Mesa; {size:.2} of Mesa's a case", cases.len());
    timing::report_row(&race.timings, BARE_ROW);
    println!("From SPIR-V:");
    std::mem::take(&mut race.steps).report();
}
