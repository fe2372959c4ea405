//! Compute, vertex and fragment shaders that people wrote, on made-up inputs.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use dixel_conformance::{
    Scratch, corpus,
    dxrun::{self, Failure},
    in_parallel, in_repository,
    job::{Job, Outcome},
    khronos, ours,
};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    partners,
    seeding::{self, SIDE, Seeding, list, number, text},
};

/// Inputs are made up again while nothing is written, as when every triangle is off the screen.
const ATTEMPTS: u64 = 12;

const VERTICES: usize = 24;

/// What render targets start with.
const BLANK: u32 = 77;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Same,
    Different(String),
    /// With why.
    NotRun(String),
}

/// The two sides fuse and order arithmetic differently, and round some texels to eight bits.
fn is_close(direct: f64, translated: f64) -> bool {
    let tolerance = 4e-3 * direct.abs().max(1.0);
    // Vulkan leaves open what comes of a NaN or an infinity, and of arguments that would give one.
    !direct.is_finite() || (direct - translated).abs() <= tolerance
}

/// The shader that is judged, after or before a partner if it draws.
fn stages(scratch: &Scratch, name: &str, job: &Job, needs: &Value) -> Vec<(PathBuf, Job)> {
    let partner = |stage: &str, profile: &str, source: String| {
        let module = khronos::glslang(&scratch.write(&format!("{name}.{stage}"), source), "vulkan1.0");
        (module.clone(), Job::new(&module, ["-T", profile]))
    };
    let judged = (scratch.write(&format!("{name}.spv"), fs::read(job.source()).unwrap()), job.clone());
    let mut stages = match &job.arguments[2][..2] {
        "vs" => vec![judged, partner("frag", "ps_6_8", partners::fragment(list(&needs["outputs"])))],
        "ps" => vec![partner("vert", "vs_6_8", partners::vertex(list(&needs["inputs"]))), judged],
        _ => return vec![judged],
    };
    let later = stages[1].0.display().to_string();
    stages[0].1.arguments.extend(["--link-to".into(), later]);
    stages
}

fn add_draw(job: &mut Value, seeding: &mut Seeding, inputs: &[Value], outputs: &[Value]) {
    let attribute = |input: &Value| {
        let data = seeding.numbers(text(&input["type"]), VERTICES * number(&input["channels"]));
        json!({"semantic": "LOC", "index": input["location"], "type": input["type"], "channels": input["channels"], "data": data})
    };
    job["draw"] =
        json!({"vertices": VERTICES, "instances": 2, "attributes": Vec::from_iter(inputs.iter().map(attribute))});
    let target = |register: String, scalar: &Value, channels: usize, fill| {
        let count = SIDE * SIDE * channels;
        json!({"register": register, "type": scalar, "channels": channels, "size": [SIDE, SIDE], "count": count, "fill": fill})
    };
    let resources = job["resources"].as_array_mut().unwrap();
    for location in 0..=outputs.iter().map(|it| number(&it["location"])).max().unwrap_or(0) {
        let output = outputs.iter().find(|it| it["location"] == location);
        // No target has three channels, and a channel that the shader lacks is undefined.
        let channels = output.map_or(1, |it| [1, 2, 2, 4][number(&it["channels"]) - 1]);
        resources.push(target(format!("o{location}"), output.map_or(&json!("f32"), |it| &it["type"]), channels, BLANK));
    }
    resources.push(target("z0".into(), &json!("depth32"), 1, 1));
}

fn not_run(message: &str) -> Verdict {
    Verdict::NotRun(message.lines().next().unwrap_or_default().into())
}

/// `compile` stands for dixel.
fn judge(scratch: &Scratch, name: &str, job: &Job, compile: fn(&Job) -> Outcome) -> Result<Verdict, Verdict> {
    let stages = stages(scratch, name, job, &dxrun::needs(&job.source()).map_err(|why| not_run(&why))?);
    let needs = Vec::from_iter(stages.iter().map(|(module, _)| dxrun::needs(module).unwrap()));
    let resources = Vec::from_iter(needs.iter().flat_map(|needs| list(&needs["resources"])).cloned());
    let modules = Vec::from_iter(stages.iter().map(|(module, _)| module.as_path()));
    let mut containers = Vec::new();
    for (index, (_, job)) in stages.iter().enumerate() {
        match compile(job) {
            Outcome::Compiled(container) => containers.push(scratch.write(&format!("{name}.{index}.dxil"), container)),
            failure => return Ok(Verdict::Different(failure.to_string())),
        }
    }

    for attempt in 0..ATTEMPTS {
        // At first mostly above zero, where powers and roots are defined. But a product of such matrices is very flat.
        let float: fn(&mut Rng) -> f32 =
            if attempt < 2 { |rng| 1.25 * rng.f32() - 0.25 } else { |rng| 2.0 * rng.f32() - 1.0 };
        // Integers count loops and index arrays.
        let mut seeding = Seeding { rng: Rng::with_seed(attempt), float, integer: |rng| rng.u32(..3) };
        let mut job = seeding.job(&resources);
        match &needs[..] {
            [vertex, fragment] => add_draw(&mut job, &mut seeding, list(&vertex["inputs"]), list(&fragment["outputs"])),
            _ => job["dispatch"] = json!([1, 1, 1]),
        }
        // A dispatch has one group, and a draw starts at zero.
        let fill = u32::from(needs.len() == 1);
        let draw_parameters = json!({"register": "b1", "space": 255, "type": "u32", "count": 4, "fill": fill});
        job["resources"].as_array_mut().unwrap().push(draw_parameters);
        let run =
            |shaders: &[&Path]| dxrun::run_or_explain(shaders, &job).map(|it| seeding::read(&job, &resources, it));
        let direct = run(&modules).map_err(|(failure, why)| match failure {
            Failure::NotRun => not_run(&why),
            _ => not_run("lavapipe crashes or hangs"),
        })?;
        if direct == seeding::read(&job, &resources, untouched(&job)) {
            continue;
        }
        let translated = run(&Vec::from_iter(containers.iter().map(PathBuf::as_path)));
        let translated = translated.map_err(|(failure, why)| Verdict::Different(format!("{failure:?}: {why}")))?;
        let differing = Vec::from_iter(direct.iter().zip(&translated).filter(|&(&a, &b)| !is_close(a, b)));
        return Ok(match differing.first() {
            None => Verdict::Same,
            Some(first) => {
                Verdict::Different(format!("{} of {} values, such as {first:?}", differing.len(), direct.len()))
            }
        });
    }
    Err(not_run("it writes nothing"))
}

/// What a run would give that wrote nothing.
fn untouched(job: &Value) -> Vec<Vec<Value>> {
    let contents =
        |it: &Value| it["data"].as_array().cloned().unwrap_or_else(|| vec![it["fill"].clone(); number(&it["count"])]);
    seeding::writable(job).map(contents).collect()
}

/// The project's own, made by glslang.
fn own(scratch: &Scratch) -> Vec<(String, Job)> {
    let files = fs::read_dir(in_repository("conformance/tests/lavapipe/shaders")).unwrap().map(|it| it.unwrap().path());
    let job = |file: PathBuf| {
        let name = file.file_name().unwrap().to_str().unwrap().to_owned();
        let profile = match file.extension().unwrap().to_str() {
            Some("vert") => "vs_6_8",
            Some("frag") => "ps_6_8",
            _ => "cs_6_8",
        };
        let module = khronos::glslang(&scratch.write(&name, fs::read(&file).unwrap()), "vulkan1.1");
        (name, Job::new(&module, ["-T", profile]))
    };
    files.map(job).collect()
}

/// `known` lists the cases that may differ.
fn judge_all(scratch: &str, compile: fn(&Job) -> Outcome, known: &str) {
    let scratch = Scratch::new(scratch);
    let mut cases = own(&scratch);
    let own_count = cases.len();
    let given = corpus::given().unwrap_or_default().into_iter().filter(|case| case.has_extension("spv"));
    let only = std::env::var("DIXEL_ONLY").unwrap_or_default();
    let given = given.filter(|case| only.split(',').any(|part| case.label().contains(part)));
    cases.extend(given.map(|case| (case.file.strip_prefix(&case.folder).unwrap().display().to_string(), case.job())));
    let verdicts = in_parallel(&cases, |(label, job)| {
        judge(&scratch, &format!("case-{}", label.replace('/', "-")), job, compile).unwrap_or_else(|verdict| verdict)
    });

    let (mut counts, mut surprises) = (BTreeMap::<String, usize>::new(), Vec::new());
    for (index, ((label, _), verdict)) in cases.iter().zip(&verdicts).enumerate() {
        let is_listed = known.lines().any(|line| line == label);
        let is_different = matches!(verdict, Verdict::Different(_));
        let kind = if is_different { "Different".into() } else { format!("{verdict:?}") };
        *counts.entry(kind).or_default() += 1;
        if is_listed != is_different || (index < own_count && *verdict != Verdict::Same) {
            surprises.push(format!("{label}: {verdict:?}"));
        }
    }
    counts.iter().for_each(|(kind, count)| println!("{count} {kind}"));
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[test]
fn shaders_give_what_lavapipe_does() {
    judge_all("lavapipe-samples", ours::compile, include_str!("known.txt"));
}

#[test]
fn shaders_give_the_same_when_written_as_spirv_again() {
    let compile = |job: &Job| ours::compile(&job.clone().with(["-spirv", "-fspv-target-env=vulkan1.2"]));
    judge_all("lavapipe-rewritten", compile, "");
}

#[test]
fn a_wrong_draw_is_noticed() {
    let scratch = Scratch::new("lavapipe-flipped");
    let (name, job) = own(&scratch).into_iter().find(|(name, _)| name.ends_with(".vert")).unwrap();
    let flipped =
        |job: &Job| ours::compile(&job.clone().with(job.arguments[2].starts_with("vs").then_some("--flip-y")));
    let verdict = judge(&scratch, &format!("case-{name}"), &job, flipped);
    assert!(matches!(&verdict, Ok(Verdict::Different(why)) if why.contains("values")), "{verdict:?}");
}
