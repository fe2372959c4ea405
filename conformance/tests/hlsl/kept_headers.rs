//! A compiler that keeps headers gives what any other does, for the corpora's shaders as they are edited.

use dixel::{Compiler, Source, arguments::Arguments};
use dixel_conformance::{corpus, in_parallel};

/// Each is added to the shader's end.
const EDITS: [&str; 3] =
    ["", "\nstatic const float2 cut_short = float3(1, 2, 3);\n", "\nstatic int broken = flaot(1);\n"];

#[test]
fn kept_headers_change_no_byte_and_no_message() {
    let given = corpus::given().unwrap_or_default().into_iter().filter(|case| case.is_hlsl()).map(|case| case.job());
    let jobs = Vec::from_iter(corpus::own_hlsl().into_iter().chain(given));
    let verdicts = in_parallel(&jobs, |job| {
        let arguments = Arguments::parse(&job.arguments, |path| std::fs::read(job.folder.join(path))).unwrap();
        let mut keeping = Compiler::new().with_kept_headers(1 << 28);
        EDITS.iter().all(|edit| {
            let text = [&std::fs::read(job.source()).unwrap(), edit.as_bytes()].concat();
            let [kept, fresh] = [&mut keeping, &mut Compiler::new()].map(|compiler| {
                let source = Source::memory(&job.arguments[0], &text).with_file_system(&job.folder);
                let compiled = compiler.compile_source(source, arguments.options()).map_err(|error| error.to_string());
                compiled.map(|it| (it.output, it.warnings, it.opened))
            });
            kept == fresh
        })
    });
    let differing =
        Vec::from_iter(jobs.iter().zip(verdicts).filter(|(_, is_same)| !is_same).map(|it| it.0.to_string()));
    println!("{} of {} shaders are the same with kept headers", jobs.len() - differing.len(), jobs.len());
    assert!(differing.is_empty(), "{differing:#?}");
}
