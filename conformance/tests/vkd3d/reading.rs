//! vkd3d must read each container whose twin from DXC it reads, and must have nothing new to warn of.

use std::path::PathBuf;

use dixel_conformance::{
    Scratch, corpus, dxc, in_parallel,
    job::Job,
    ours,
    vkd3d::{self, Reading},
};
use dixel_container::{Container, PartName, program::Program};
use dixel_spec::bitcode::{Block, types};
use dixel_validator_shim::bitstream::{Cursor, Item};

/// A message's code, such as `W8303`.
fn code(message: &str) -> Option<&str> {
    message
        .split([' ', ':'])
        .find(|word| word.len() == 5 && word.starts_with(['E', 'W']) && word[1..].parse::<u32>().is_ok())
}

/// vkd3d warns of a call without a result whenever a phi names the value that comes next, in DXC's loops too.
const RESULT_OF_VOID_CALL: &str = "W8012";

fn fault(ours: &Reading, theirs: &Reading) -> Option<String> {
    let is_new = |message: &&String| !theirs.messages.iter().any(|other| code(other) == code(message));
    let is_sound = |message: &&String| code(message) != Some(RESULT_OF_VOID_CALL) || !message.contains("return type");
    let news: Vec<_> = ours.messages.iter().filter(is_sound).filter(is_new).take(3).collect();
    (!ours.is_read || !news.is_empty())
        .then(|| format!("{} {news:?}", if ours.is_read { "warns" } else { "is refused" }))
}

/// Each job that both compilers compile, with dixel's container and DXC's.
fn twins<'a>(scratch: &Scratch, jobs: &'a [(Job, Job)]) -> Vec<(&'a Job, [PathBuf; 2])> {
    let numbered: Vec<_> = jobs.iter().enumerate().collect();
    let twins = in_parallel(&numbered, |&(number, (job, for_dxc))| {
        let theirs = scratch.keep(&format!("{number}.dxc.dxil"), &dxc::compile(dxc::Version::V1_8, for_dxc))?;
        Some((job, [scratch.keep(&format!("{number}.dxil"), &ours::compile(&job.clone().with(["-Vd"])))?, theirs]))
    });
    twins.into_iter().flatten().collect()
}

#[test]
fn vkd3d_reads_what_it_reads_from_dxc() {
    let scratch = Scratch::new("vkd3d-reading");
    let mut jobs: Vec<_> = corpus::own_hlsl().into_iter().map(|job| (job.clone(), job)).collect();
    let own = corpus::own();
    let dix = own.iter().filter(|case| case.has_extension("dix"));
    jobs.extend(dix.zip(corpus::twins()).map(|(case, twin)| (case.job(), twin.job())));
    for (number, case) in own.iter().chain(&corpus::given().unwrap_or_default()).enumerate() {
        jobs.extend(case.job_for_dxc(&scratch, &number.to_string()).map(|for_dxc| (case.job(), for_dxc)));
    }

    let twins = twins(&scratch, &jobs);
    let theirs = vkd3d::read(&twins.iter().map(|(_, [_, theirs])| theirs.clone()).collect::<Vec<_>>());
    let judged: Vec<_> = twins.iter().zip(theirs).filter(|(_, theirs)| theirs.is_read).collect();
    let ours = vkd3d::read(&judged.iter().map(|((_, [ours, _]), _)| ours.clone()).collect::<Vec<_>>());
    let described = judged.iter().zip(&ours).filter_map(|(((job, [file, _]), theirs), ours)| {
        Some(format!("{job}\n    {} {}", file.display(), fault(ours, theirs)?))
    });
    let faults: Vec<_> = described.collect();
    let read = ours.iter().filter(|reading| reading.is_read).count();
    println!("of {} twins, vkd3d reads {} from DXC, and {read} of those from dixel", twins.len(), judged.len());
    assert!(judged.len() >= 30, "vkd3d reads too little of DXC's output to be a judge");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Turns the record of the type `metadata` into one of `void`. Both have no operands, and codes of one chunk.
fn remove_metadata_type(container: &mut [u8]) {
    let original = container.to_vec();
    let bitcode = Program::read(Container::read(&original).unwrap().part(PartName::PROGRAM).unwrap()).unwrap().bitcode;
    let (mut cursor, mut operands) = (Cursor::new(bitcode).unwrap(), Vec::new());
    while cursor.next(&mut operands).unwrap() != Item::Block(Block::Types as u32) {}
    let end = 8 * (original.len() - bitcode.len() + cursor.byte_position()) + cursor.bits_left();
    while cursor.next(&mut operands).unwrap() != Item::Record(types::METADATA) {}
    // The code and the count of operands take six bits each.
    let code = end - cursor.bits_left() - 12;
    for bit in (0..6).filter(|bit| (types::METADATA ^ types::VOID) >> bit & 1 != 0) {
        container[(code + bit) / 8] ^= 1 << ((code + bit) % 8);
    }
    Container::sign(container);
}

#[test]
fn a_planted_fault_is_noticed() {
    let (scratch, job) = (Scratch::new("vkd3d-planted-type"), &corpus::hlsl_in("conformance/tests/vkd3d/shaders")[0]);
    let mut container = ours::compile(job).unwrap();
    let sound = scratch.write("sound.dxil", &container);
    remove_metadata_type(&mut container);
    dixel::validation::validate(&container).expect("validators do without the type");
    let [sound, faulty] = vkd3d::read(&[sound, scratch.write("faulty.dxil", container)]).try_into().unwrap();
    assert!(sound.is_read);
    assert!(fault(&faulty, &sound).is_some_and(|fault| fault.starts_with("is refused")));
}
