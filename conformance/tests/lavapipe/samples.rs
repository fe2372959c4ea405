//! Shaders that people wrote, on made-up inputs.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use dixel_conformance::{
    Scratch, dxref,
    dxrun::{self, Failure},
    in_parallel,
    job::{Job, Outcome},
    ours,
};
use fastrand::Rng;
use serde_json::Value;

use crate::{
    cases::{self, Case, Shader},
    partners,
    seeding::{self, Seeding, list, number},
    work,
};

/// Inputs are made up again while nothing is written, as when every triangle is off the screen.
const ATTEMPTS: u64 = 12;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Same,
    Different(String),
    Refused(String),
    /// With why.
    NotRun(String),
}

/// The two sides fuse and order arithmetic differently, and round some texels to eight bits.
fn is_close(direct: f64, translated: f64) -> bool {
    let tolerance = 4e-3 * direct.abs().max(1.0);
    // Vulkan leaves open what comes of a NaN or an infinity, and of arguments that would give one.
    !direct.is_finite() || (direct - translated).abs() <= tolerance
}

fn not_run(message: &str) -> Verdict {
    Verdict::NotRun(message.lines().next().unwrap_or_default().into())
}

fn needs(shader: &Shader) -> Result<Value, Verdict> {
    dxrun::needs(&shader.module).map_err(|why| not_run(&why))
}

/// A case's shaders, with partners for the stages that its draw lacks.
fn completed(scratch: &Scratch, name: &str, case: &Case) -> Result<Vec<Shader>, Verdict> {
    let partner = |stage, source: String| Shader::from_glsl(&scratch.write(&format!("{name}.{stage}"), source));
    let (first, last, mut shaders) = (&case.shaders[0], &case.shaders[case.shaders.len() - 1], case.shaders.clone());
    if first.prefix() == "ds" || matches!(last.prefix(), "hs" | "as") {
        return Err(not_run("it lacks the other of its two stages"));
    }
    if matches!(first.prefix(), "hs" | "gs" | "ps") {
        shaders.insert(0, partner("vert", partners::vertex(list(&needs(first)?["inputs"]))));
    }
    if matches!(last.prefix(), "vs" | "ds" | "gs" | "ms") {
        shaders.push(partner("frag", partners::fragment(list(&needs(last)?["outputs"]))));
    }
    Ok(shaders)
}

/// Each stage of a draw is linked to the next, and an evaluation or mesh shader to the one before it too.
fn linked(shaders: &[Shader], position: usize, needs: &[Value]) -> Job {
    let own = &shaders[position];
    let next = shaders.get(position + 1).filter(|_| own.prefix() != "li");
    let previous = shaders[..position].last().filter(|_| matches!(own.prefix(), "ds" | "ms"));
    let neighbours = next.into_iter().chain(previous);
    let links = neighbours.flat_map(|it| ["--link-to".into(), it.job.source().display().to_string()]);
    let patch_size = work::patch_size(needs).filter(|_| own.prefix() == "hs");
    own.job.clone().with(links).with(patch_size.into_iter().flat_map(|size| ["--patch-size".into(), size.to_string()]))
}

/// `compile` stands for dixel. What it makes is added to `containers`.
fn judge(
    scratch: &Scratch,
    case: &Case,
    compile: fn(&Job) -> Outcome,
    containers: &mut Vec<PathBuf>,
) -> Result<Verdict, Verdict> {
    let name = format!("case-{}", case.label.replace(['/', ' '], "-"));
    let shaders = completed(scratch, &name, case)?;
    let needs = shaders.iter().map(needs).collect::<Result<Vec<_>, _>>()?;
    let has = |stage| needs.iter().any(|it| it["stage"] == stage);
    if has("RAYGEN_KHR") && !has("CLOSEST_HIT_KHR") {
        return Err(not_run("it lacks its closest-hit shader, so a hit leaves the payload undefined"));
    }
    let resources = Vec::from_iter(needs.iter().flat_map(|needs| list(&needs["resources"])).cloned());
    let mut modules = Vec::new();
    for (position, shader) in shaders.iter().enumerate() {
        // The runner writes its job beside a shader.
        modules.push(scratch.write(&format!("{name}.{position}.spv"), fs::read(&shader.module).unwrap()));
        match compile(&linked(&shaders, position, &needs)) {
            Outcome::Compiled(it) => containers.push(scratch.write(&format!("{name}.{position}.dxil"), it)),
            Outcome::Refused(messages) => return Ok(Verdict::Refused(messages)),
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
        work::add(&mut job, &mut seeding, &needs);
        let run = |shaders: &[PathBuf]| {
            let shaders = Vec::from_iter(shaders.iter().map(PathBuf::as_path));
            dxrun::run_or_explain(&shaders, &job).map(|it| seeding::read(&job, &resources, it))
        };
        let direct = run(&modules).map_err(|(failure, why)| match failure {
            Failure::NotRun => not_run(&why),
            _ => not_run("lavapipe crashes or hangs"),
        })?;
        if direct == seeding::read(&job, &resources, untouched(&job)) {
            continue;
        }
        let translated = run(containers);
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

/// Also gives the containers.
fn verdict(scratch: &Scratch, case: &Case, compile: fn(&Job) -> Outcome) -> (Verdict, Vec<PathBuf>) {
    let mut containers = Vec::new();
    (judge(scratch, case, compile, &mut containers).unwrap_or_else(|verdict| verdict), containers)
}

/// `known` lists the cases that differ, and `refused` those that only this `compile` refuses. Gives the containers of
/// the project's own cases.
fn judge_all(scratch: &str, compile: fn(&Job) -> Outcome, known: &str, refused: &[&str]) -> Vec<PathBuf> {
    let scratch = Scratch::new(scratch);
    let mut cases = cases::own(&scratch);
    let own_count = cases.len();
    cases.extend(cases::given());
    let (verdicts, containers): (Vec<_>, Vec<_>) =
        in_parallel(&cases, |case| verdict(&scratch, case, compile)).into_iter().unzip();

    let (mut counts, mut surprises) = (BTreeMap::<String, usize>::new(), Vec::new());
    for (index, (Case { label, .. }, verdict)) in cases.iter().zip(&verdicts).enumerate() {
        let is_in = |list: &str| list.lines().any(|line| line == label);
        let (is_known, is_refused) =
            (is_in(known), refused.contains(&label.as_str()) || is_in(include_str!("refused.txt")));
        let (kind, is_expected) = match verdict {
            Verdict::Different(_) => ("Different".into(), is_known),
            Verdict::Refused(_) => ("Refused".into(), is_refused),
            Verdict::NotRun(_) if index < own_count => (format!("{verdict:?}"), false),
            Verdict::Same | Verdict::NotRun(_) => (format!("{verdict:?}"), !is_known && !is_refused),
        };
        *counts.entry(kind).or_default() += 1;
        if !is_expected {
            surprises.push(format!("{label}: {verdict:?}"));
        }
    }
    counts.iter().for_each(|(kind, count)| println!("{count} {kind}"));
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    containers[..own_count].concat()
}

#[test]
fn shaders_give_what_lavapipe_does() {
    dxref::assert_valid(&judge_all("lavapipe-samples", ours::compile, include_str!("known.txt"), &[]));
}

#[test]
fn shaders_give_the_same_when_written_as_spirv_again() {
    let compile = |job: &Job| ours::compile(&job.clone().with(["-spirv", "-fspv-target-env=vulkan1.2"]));
    // The first three have varyings of 64 bits. The last reads an attachment beside its pixel, which `spirv-val` refuses too.
    let refused = ["wide", "wide text", "wide optimised", "rust/inputattachments/attachmentread.frag.spv"];
    judge_all("lavapipe-rewritten", compile, "", &refused);
}

#[test]
fn a_fault_in_any_stage_is_noticed() {
    let faults = [
        ("skinned.vert", "skinned.vert", "gl_Position =", "gl_Position = vec4(1, -1, 1, 1) *"),
        ("views", "a.vert", "[gl_ViewIndex]", "[0]"),
        ("views", "a.frag", "gl_ViewIndex", "0"),
        ("per-sample.frag", "per-sample.frag", "sample in", "in"),
        ("coverage.frag", "coverage.frag", "centroid in", "in"),
        ("attachments.frag", "attachments.frag", "material, 1", "material, 0"),
        ("quads", "a.tesc", "gl_PatchVerticesIn", "4"),
        ("quads", "a.tese", ", cw", ", ccw"),
        ("barriers", "a.tesc", "edge(own);\n    barrier();", "edge(own);"),
        ("triangles", "a.tese", "fractional_odd", "equal"),
        ("isolines", "a.tesc", "gl_TessLevelOuter[0]", "gl_TessLevelOuter[2]"),
        ("adjacency", "a.geom", "gl_PrimitiveIDIn", "0"),
        ("wide", "a.vert", "/ 1e9lf", "/ 2e9lf"),
        ("meshlets", "a.task", "gl_WorkGroupID.x", "0"),
        ("meshlets", "a.mesh", "gl_ClipDistance[0] = ", "gl_ClipDistance[0] = -"),
        ("staged-lines.mesh", "staged-lines.mesh", "[end]", "[1 - end]"),
        ("rays", "a.rint", "gl_RayTminEXT", "1"),
        ("rays", "a.rahit", "ignoreIntersectionEXT", "return"),
        ("rays", "a.rchit", "gl_ObjectToWorldEXT", "gl_WorldToObjectEXT"),
        ("rays", "b.rmiss", "gl_RayTmaxEXT", "1"),
        ("rays", "a.rcall", "record.bias", "0"),
        ("query.comp", "query.comp", "rayQueryConfirmIntersectionEXT", "rayQueryTerminateEXT"),
    ];
    let unnoticed = in_parallel(&faults, |&(case, file, right, wrong)| {
        let scratch = Scratch::new(&format!("lavapipe-planted-{case}-{file}"));
        let plant = |module: &Path| {
            let text = cases::text_of(module);
            if text.to_str().unwrap().ends_with(file) {
                fs::write(&text, fs::read_to_string(&text).unwrap().replace(right, wrong)).unwrap();
            }
            text
        };
        match verdict(&scratch, &Case::own(&scratch, case).variant("planted", plant), ours::compile).0 {
            Verdict::Different(why) if why.contains("values") => None,
            other => Some(format!("{case}, {file}: {other:?}")),
        }
    });
    assert!(unnoticed.iter().all(Option::is_none), "{unnoticed:#?}");
}
