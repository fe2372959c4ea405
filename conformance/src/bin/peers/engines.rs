//! Engines' HLSL to validated containers: from nothing, after an edit, and by a new process. Both sides read the
//! includes from disk.

use std::process::{Command, Stdio};

use dixel::{Compiler, Source, arguments::Arguments};
use dixel_conformance::in_repository;

use crate::{
    Race, engine_cases, outside,
    timing::{self, time},
};

pub const ROWS: [&str; 3] = ["engines/dxc", "reload/dxc", "process/dxc"];

pub fn race(race: &mut Race) {
    let mut keeping = Compiler::new().with_kept_headers(64 << 20);
    for case in engine_cases() {
        std::env::set_current_dir(&case.folder).unwrap();
        let words = case.job().arguments;
        let arguments = Arguments::parse(&words, |path| std::fs::read(path)).unwrap();
        let compile = |compiler: &mut Compiler, source| compiler.compile_source(source, arguments.options()).unwrap();

        let fresh = time(|| compile(&mut race.compiler, Source::file(&words[0])));
        let container = compile(&mut race.compiler, Source::file(&words[0])).output;
        let (dxc, _) = outside::dxc(&race.scratch, &words, &container);
        let mut edits = 0..;
        let reloaded = time(|| {
            let mut text = std::fs::read(&case.file).unwrap();
            text.extend(format!("\nstatic const int edit = {};\n", edits.next().unwrap()).bytes());
            let source = Source::memory(&words[0], &text).with_file_system("");
            keeping.compile_source(source, arguments.options()).unwrap()
        });
        let mut command = Command::new(in_repository("target/release/dixel"));
        command.args(&words).arg("-Fo").arg(race.scratch.path("own.dxil")).stderr(Stdio::null());
        let process = time(|| assert!(command.status().expect("`conformance/peers` builds the command").success()));
        for (row, ours) in ROWS.into_iter().zip([fresh, reloaded, process]) {
            race.note(row, &case.name(), ours, dxc);
        }
    }
    ROWS.iter().for_each(|row| timing::report_row(&race.timings, row));
}
