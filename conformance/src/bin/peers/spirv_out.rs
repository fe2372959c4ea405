//! `-spirv` beside DXC's. Both sides read the includes from disk, and neither validates what it makes.

use dixel_conformance::{dxc::Version, job::Job};

use crate::{
    Race, engine_cases, outside,
    timing::{self, geometric_mean, time},
};

pub const ROW: &str = "spirv-out/dxc";

/// The instructions in a module's functions, without the marks of lines.
fn instruction_count(module: &[u8]) -> usize {
    const HEADER_WORDS: usize = 5;
    const FUNCTION: u32 = 54;
    const LINES: [u32; 2] = [8, 317];
    let words = Vec::from_iter(module.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    let starts = std::iter::successors(Some(HEADER_WORDS), |&start| Some(start + (words.get(start)? >> 16) as usize));
    let opcodes = starts.map_while(|start| Some(words.get(start)? & 0xffff));
    opcodes.skip_while(|&opcode| opcode != FUNCTION).filter(|opcode| !LINES.contains(opcode)).count()
}

/// A case counts if both sides compile it.
pub fn race(race: &mut Race) {
    let (cases, mut counts) = (engine_cases(), Vec::new());
    for case in &cases {
        let Job { folder, arguments, .. } = case.job().with(["-spirv", "-fspv-target-env=vulkan1.2", "-Vd"]);
        std::env::set_current_dir(folder).unwrap();
        let mut compile =
            || race.compiler.compile_file(&arguments, |path| std::fs::read(path)).map(|compiled| compiled.output);
        let Ok(module) = compile() else { continue };
        let Ok((peer, theirs)) = outside::try_dxc(Version::V1_9, &race.scratch, &arguments, &module) else { continue };
        let ours = time(compile);
        race.note(ROW, &case.name(), ours, peer);
        counts.push([&module, &theirs].map(|module| instruction_count(module)));
    }
    timing::report_row(&race.timings, ROW);
    let size = geometric_mean(counts.iter().map(|&[ours, theirs]| ours as f64 / theirs as f64));
    let [ours, theirs] = [0, 1].map(|side| counts.iter().map(|both| both[side]).sum::<usize>());
    println!("    of {} tried; instructions: {ours}, and {theirs} from DXC; {size:.2} of DXC's a case", cases.len());
}
