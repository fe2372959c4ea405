//! Limits on processor time, so that a busy machine does not make a compiler look hung.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// How often to look at a deadline.
pub const POLL: Duration = Duration::from_millis(200);

/// A task that only waits uses no processor, so it is given up after this many times its limit by the clock.
const PATIENCE: u32 = 20;

pub struct Deadline {
    task: PathBuf,
    limit: Duration,
    used_before: Duration,
    start: Instant,
}

impl Deadline {
    /// `task` is the folder of a process or a thread in `/proc`.
    pub fn new(task: PathBuf, limit: Duration) -> Self {
        Self { used_before: processor_time(&task).unwrap_or_default(), task, limit, start: Instant::now() }
    }

    pub fn has_passed(&self) -> bool {
        processor_time(&self.task).is_some_and(|used| used > self.used_before + self.limit)
            || self.start.elapsed() > PATIENCE * self.limit
    }
}

fn processor_time(task: &Path) -> Option<Duration> {
    let status = std::fs::read_to_string(task.join("stat")).ok()?;
    // After the name come eleven other fields, then user and system time in hundredths of a second.
    let ticks = status.rsplit_once(") ")?.1.split(' ').skip(11).take(2).map(|field| field.parse::<u64>().ok());
    Some(Duration::from_millis(10 * ticks.sum::<Option<u64>>()?))
}
