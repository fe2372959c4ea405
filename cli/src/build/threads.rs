//! How many shaders to compile at once.

use std::num::NonZeroUsize;

/// The address space that one shader at the limits may need, stacks included.
const BYTES_FOR_EACH: u64 = 1 << 30;

/// As many as are `wanted`, or one for each core, but no more than fit into the process's address space.
///
/// A failed allocation ends the process, and glibc reserves 64 MiB for each thread before that has done any work.
pub fn count(wanted: Option<NonZeroUsize>) -> usize {
    let wanted = wanted.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let fitting = address_space_limit().and_then(|bytes| usize::try_from(bytes / BYTES_FOR_EACH).ok());
    fitting.map_or(wanted, |fitting| wanted.min(fitting.max(1)))
}

/// In bytes, if Linux has one for this process.
fn address_space_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    limits.lines().find_map(|line| line.strip_prefix("Max address space"))?.split_whitespace().next()?.parse().ok()
}
