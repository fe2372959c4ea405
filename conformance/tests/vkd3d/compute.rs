//! Compute shaders, through the Direct3D 12 API.

use std::path::Path;

use dixel_conformance::{Scratch, corpus, in_parallel, in_repository, job::Job, vkd3d::Run};
use dixel_container::{Container, PartName, program::Program};
use dixel_spec::resource::{ResourceClass, ResourceKind};
use dixel_validator_shim::{read::read, shader::Shader};

use crate::{Compiler, bind, counting, outputs};

#[test]
fn threads_work_together() {
    let scratch = Scratch::new("vkd3d-groups");
    let source = in_repository("conformance/tests/vkd3d/shaders/groups.hlsl");
    let result = |id: u32| {
        let (group, index) = (id / 8, id % 8);
        [8 * group + 7 - index, 64 * group + 28, group + 1, (index + 1) % 8]
    };
    for flags in [&["-T", "cs_6_0"][..], &["-T", "cs_6_0", "-Od"]] {
        for compiler in Compiler::BOTH {
            let shader = compiler.compile(&scratch, &Job::new(&source, flags.iter().copied()));
            let run = Run::default().with_file("cs", &shader).with("count", 2);
            let run = bind(run, &scratch, "u0:structured16", [0; 64]);
            let run = bind(run, &scratch, "u1:structured4", [0; 20]);
            let outputs = outputs(&bind(run, &scratch, "t0:typed", 0..16));
            assert_eq!(outputs["u0"], (0..16).flat_map(result).collect::<Vec<_>>(), "{compiler:?} {flags:?}");
            assert_eq!(outputs["u1"], [&[7; 16][..], &[0; 4]].concat(), "{compiler:?} {flags:?}");
        }
    }
}

/// Binds what `hlsl/values/check.hlsli` describes, in the views that the shader declares.
fn self_checking_run(scratch: &Scratch, container: &Path) -> Run {
    let bytes = std::fs::read(container).unwrap();
    let program = Program::read(Container::read(&bytes).unwrap().part(PartName::PROGRAM).unwrap()).unwrap();
    let module = read(program.bitcode).unwrap();
    let mut run = Run::default().with_file("cs", container);
    for resource in Shader::read(&module).unwrap().all_resources() {
        let view = match resource.kind {
            ResourceKind::StructuredBuffer => format!("structured{}", resource.bytes),
            ResourceKind::TypedBuffer => "typed".into(),
            _ => "raw".into(),
        };
        let register = resource.register;
        run = match resource.class {
            ResourceClass::Sampler => run,
            ResourceClass::Cbv => bind(run, scratch, &format!("b{register}:constants"), counting(64)),
            ResourceClass::Uav => bind(run, scratch, &format!("u{register}:{view}"), [0; 256]),
            _ if resource.kind == ResourceKind::Texture2D => {
                bind(run, scratch, &format!("t{register}:texture"), counting(16))
            }
            ResourceClass::Srv => bind(run, scratch, &format!("t{register}:{view}"), 0..64),
        };
    }
    run
}

/// How many checks ran, and the lines of those that failed.
fn report(compiler: Compiler, job: &Job) -> Result<(u32, Vec<u32>), String> {
    let scratch = Scratch::new(&format!("vkd3d-values/{}.{compiler:?}", job.arguments.concat()));
    let outputs = self_checking_run(&scratch, &compiler.compile(&scratch, job)).outputs()?;
    let [checks, failures, ref lines @ ..] = outputs["u0"][..] else { unreachable!("the buffer is long") };
    Ok((checks, lines[..failures as usize].to_vec()))
}

/// vkd3d has faults of its own, so a check may fail if it also does in DXC's twin.
#[test]
fn shaders_compute_what_they_expect() {
    let mut jobs = corpus::hlsl_in("conformance/tests/hlsl/values");
    jobs.retain(|job| job.arguments[2] == "cs_6_0");
    let reports = in_parallel(&jobs, |job| Compiler::BOTH.map(|compiler| report(compiler, job)));
    let (mut passed, mut faults) = (0, Vec::new());
    for (job, [ours, theirs]) in jobs.iter().zip(reports) {
        match (ours, theirs) {
            (_, Err(_)) => println!("vkd3d cannot run DXC's twin of {job}"),
            (Ok((checks, lines)), Ok((expected, excused)))
                if checks == expected && lines.iter().all(|it| excused.contains(it)) =>
            {
                passed += checks - lines.len() as u32;
            }
            (ours, theirs) => faults.push(format!("{job}: (checks, failing lines) are {ours:?}; with DXC, {theirs:?}")),
        }
    }
    println!("{passed} checks pass under vkd3d");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(passed >= 100, "vkd3d runs too little of DXC's output to be a judge");
}
