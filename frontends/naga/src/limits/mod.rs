//! Refusing input on which naga would hang or overflow its stack, before naga sees it.
//!
//! naga's time is quadratic in a function's length and in the number of declarations, and exponential in how types,
//! constants and macros use each other. It recurses as deeply as its input nests.

#[cfg(any(feature = "glsl", feature = "wgsl"))]
mod expansion;
#[cfg(feature = "glsl")]
pub mod glsl;
#[cfg(feature = "spirv")]
pub mod spirv;
#[cfg(any(feature = "glsl", feature = "wgsl"))]
mod tally;
#[cfg(feature = "wgsl")]
pub mod wgsl;

use std::{io::ErrorKind, panic::AssertUnwindSafe, thread};

use dixel_ir::{Code, Error, Result, ensure, limits, stack};
use naga::{Block, Statement};

/// Nesting up to this takes naga under half of a 1 MB stack.
const SHALLOW: usize = if cfg!(debug_assertions) { 8 } else { 96 };

/// Runs naga on input that nests `depth` deep: on a thread with a large stack, unless it is shallow.
///
/// naga panics on some malformed input, above all SPIR-V. Where panics unwind, that becomes an error.
pub fn guarded<T: Send>(depth: usize, run: impl Fn() -> Result<T> + Sync) -> Result<T> {
    let here = || std::panic::catch_unwind(AssertUnwindSafe(&run));
    let outcome = if depth <= SHALLOW {
        here()
    } else {
        thread::scope(|scope| match thread::Builder::new().stack_size(stack::LARGE_BYTES).spawn_scoped(scope, &run) {
            Ok(worker) => worker.join(),
            Err(error) if error.kind() == ErrorKind::Unsupported => here(),
            Err(error) => {
                Ok(Err(Error::of(Code::Limit, format_args!("cannot start a thread to read the shader on: {error}"))))
            }
        })
    };
    outcome.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let cause = cause.unwrap_or("no cause given");
        Err(Error::of(Code::Language, format_args!("the shader is malformed in a way that naga cannot read: {cause}")))
    })
}

/// Calls `visit` with each block directly inside a statement.
pub fn for_each_block<'a>(statement: &'a Statement, mut visit: impl FnMut(&'a Block)) {
    match statement {
        Statement::Block(inner) => visit(inner),
        Statement::If { accept, reject, .. } => [accept, reject].into_iter().for_each(visit),
        Statement::Switch { cases, .. } => cases.iter().for_each(|case| visit(&case.body)),
        Statement::Loop { body, continuing, .. } => [body, continuing].into_iter().for_each(visit),
        _ => {}
    }
}

/// How deeply a module's statements or types nest, if that is within the limits.
pub fn depth(module: &naga::Module) -> Result<usize> {
    let functions = module.functions.iter().map(|(_, function)| function);
    let functions = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    let (mut blocks, mut deepest): (Vec<_>, _) = (functions.map(|function| (&function.body, 0)).collect(), 0);
    while let Some((block, depth)) = blocks.pop() {
        deepest = deepest.max(depth);
        block.iter().for_each(|statement| for_each_block(statement, |inner| blocks.push((inner, depth + 1))));
    }
    // GLSL puts a block around each arm.
    ensure!(deepest <= 2 * limits::REGIONS, Limit, "regions nest at most {} deep", limits::REGIONS);

    let mut types = Vec::<usize>::with_capacity(module.types.len());
    for (_, ty) in module.types.iter() {
        let of = |inner: naga::Handle<naga::Type>| types.get(inner.index()).map_or(0, |depth| depth + 1);
        let depth = match ty.inner {
            naga::TypeInner::Array { base, .. } => of(base),
            naga::TypeInner::Struct { ref members, .. } => members.iter().map(|it| of(it.ty)).max().unwrap_or(0),
            _ => 0,
        };
        ensure!(depth <= limits::NESTING, Limit, "types nest at most {} deep", limits::NESTING);
        deepest = deepest.max(depth);
        types.push(depth);
    }
    Ok(deepest)
}

/// What the readers of text and of SPIR-V both count.
#[cfg(any(feature = "glsl", feature = "spirv", feature = "wgsl"))]
mod counts {
    use dixel_ir::{Result, ensure, limits::NAGA_SOURCE_BYTES};

    /// The parts of a type or constant, once those that it names are written out.
    pub const WRITTEN_OUT: u64 = 1 << 16;
    const DECLARATIONS: usize = 1 << 13;
    const FUNCTIONS_TIMES_GLOBALS: usize = 1 << 21;

    pub fn check_size(bytes: usize) -> Result<()> {
        ensure!(bytes <= NAGA_SOURCE_BYTES, Limit, "the shader is longer than the limit of {NAGA_SOURCE_BYTES} bytes");
        Ok(())
    }

    pub fn check_declarations(functions: usize, others: usize) -> Result<()> {
        ensure!(functions + others <= DECLARATIONS, Limit, "a shader has at most {DECLARATIONS} declarations");
        ensure!(
            functions * others <= FUNCTIONS_TIMES_GLOBALS,
            Limit,
            "{functions} functions times {others} other declarations is over the limit of {FUNCTIONS_TIMES_GLOBALS}"
        );
        Ok(())
    }
}
