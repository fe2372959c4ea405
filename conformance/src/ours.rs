//! dixel, in this process.

use std::{
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use dixel::{Compiler, Source, arguments::Arguments};

use crate::{
    deadline::{Deadline, POLL},
    job::{Job, Outcome},
};

/// Debug builds have large frames.
const STACK_BYTES: usize = 256 << 20;

/// Compiles as the command does, with our validator unless the job has `-Vd`.
pub fn compile(job: &Job) -> Outcome {
    let Job { folder, arguments, limit } = job.clone();
    watch(limit, move || {
        let arguments = Arguments::parse(arguments, |path| std::fs::read(folder.join(path)))?;
        let source = Source::file(arguments.shader()?).with_file_system(folder);
        Ok(Compiler::new().compile_source(source, arguments.options())?.output)
    })
}

/// Runs `compile` on a thread of its own. Nothing can stop a thread, so one that hangs runs until the process ends.
fn watch(limit: Duration, compile: impl FnOnce() -> dixel::Result<Vec<u8>> + Send + 'static) -> Outcome {
    let (task_sender, task) = mpsc::channel();
    let (result_sender, result) = mpsc::channel();
    let work = move || {
        let own_task = Path::new("/proc").join(std::fs::read_link("/proc/thread-self").unwrap());
        task_sender.send(own_task).unwrap();
        drop(result_sender.send(compile()));
    };
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap();
    let deadline = Deadline::new(task.recv().unwrap(), limit);
    loop {
        match result.recv_timeout(POLL) {
            Ok(Ok(container)) => return Outcome::Compiled(container),
            Ok(Err(error)) => return Outcome::Refused(error.to_string()),
            Err(RecvTimeoutError::Timeout) if deadline.has_passed() => return Outcome::Hung,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let panic = worker.join().unwrap_err();
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                return Outcome::Crashed(message.unwrap_or("a panic").to_owned());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_a_panic_and_a_hang_are_told_apart() {
        let limit = Duration::from_millis(50);
        assert!(matches!(watch(20 * limit, || "dix".parse().map(|_: dixel::ir::Module| vec![])), Outcome::Refused(_)));
        assert_eq!(watch(200 * limit, || panic!("planted")), Outcome::Crashed("planted".into()));
        let never_ends = || loop {
            std::thread::park();
        };
        assert_eq!(watch(limit, never_ends), Outcome::Hung);
    }
}
