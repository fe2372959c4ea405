//! `IDxcVersionInfo`, 2 and 3. The validator has only the first.

use std::ffi::CString;

use crate::com::{HResult, Out, Status, TaskMemory};

/// Clients take 1.N to mean that shader model 6.N is the last that compiles.
const DXIL: [u32; 2] = [1, 9];

pub fn numbers<T>(_: &T, major: Out<u32>, minor: Out<u32>) -> Status {
    let (major, minor) = (major.or(HResult::INVALID_ARGUMENT)?, minor.or(HResult::INVALID_ARGUMENT)?);
    major.set(DXIL[0]);
    minor.put(DXIL[1])
}

/// It is neither a debug build of DXC nor its internal validator, which does not sign.
pub fn flags<T>(_: &T, flags: Out<u32>) -> Status {
    flags.or(HResult::INVALID_ARGUMENT)?.put(0)
}

/// Engines key their caches by this. A release has no commit to name, so its version stands in.
pub fn commit<T>(object: &T, count: Out<u32>, hash: Out<Option<TaskMemory<u8>>>) -> Status {
    let count = count.or(HResult::INVALID_ARGUMENT)?;
    text(object, hash)?;
    count.put(0)
}

pub fn text<T>(_: &T, out: Out<Option<TaskMemory<u8>>>) -> Status {
    let out = out.cleared(HResult::INVALID_ARGUMENT)?;
    let text = CString::new(format!("dixel-{}", dixel::VERSION)).expect("a version has no zero");
    out.give(TaskMemory::copy_of(text.as_bytes_with_nul())?)
}

#[cfg(test)]
mod tests {
    use dixel::{Compiler, Options, Source, Target};

    #[test]
    fn it_names_the_last_model_that_compiles() {
        let compiles = |minor: u32| {
            let Ok(target) = format!("cs_6_{minor}").parse::<Target>() else { return false };
            let source = Source::memory("a.hlsl", "[numthreads(1, 1, 1)] void main() {}");
            Compiler::new().compile_source(source, &Options::new(target).with_validation()).is_ok()
        };
        assert!(compiles(super::DXIL[1]) && !compiles(super::DXIL[1] + 1));
    }
}
