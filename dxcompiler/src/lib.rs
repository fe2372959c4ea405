//! dixel behind DXC's COM interface, as `dxcompiler.dll` or `dxil.dll`. `docs/dxcompiler.md` says what it offers.
//!
//! `com/` turns C's pointers into types that are safe to use, so each method is an ordinary function. All that compiles,
//! validates or reflects is `dixel`'s public API.

mod arguments;
mod blob;
mod com;
mod compilation;
mod compiler;
mod container;
#[cfg_attr(not(windows), allow(dead_code, reason = "only Windows allocates with it"))]
mod heap;
mod ids;
mod includes;
mod pdb;
mod pool;
mod reflection;
mod result;
mod stream;
mod text;
mod utils;
mod validator;
mod version;

use com::{Borrowed, Guid, HResult, In, Object, Out, Status, Unknown};

/// # Safety
///
/// Each pointer is null or valid, as `dxcapi.h` declares it. The same holds for every later call of a method.
#[unsafe(no_mangle)]
unsafe extern "system" fn DxcCreateInstance(
    class: In<Guid>,
    interface: In<Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    com::guarded(|| create(class, interface, out))
}

/// The allocator must exist, but is not used: Rust has one allocator for the whole library.
///
/// # Safety
///
/// As for [`DxcCreateInstance`].
#[unsafe(no_mangle)]
unsafe extern "system" fn DxcCreateInstance2(
    _allocator: Borrowed,
    class: In<Guid>,
    interface: In<Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    com::guarded(|| create(class, interface, out))
}

fn create(class: In<Guid>, interface: In<Guid>, out: Out<Option<Unknown>>) -> Status {
    let out = out.cleared(HResult::POINTER)?;
    com::stay_loaded();
    let object = match *class.or(HResult::POINTER)? {
        ids::class::COMPILER => Object::create(compiler::Compiler),
        ids::class::UTILS => Object::create(utils::Utils),
        ids::class::ARGUMENTS => Object::create(arguments::ArgumentList::default()),
        ids::class::VALIDATOR => Object::create(validator::Validator),
        ids::class::CONTAINER_REFLECTION => Object::create(container::Reader::default()),
        ids::class::CONTAINER_BUILDER => Object::create(container::Builder::default()),
        ids::class::PDB_UTILS => Object::create(pdb::PdbUtils::default()),
        _ => return Err(HResult::CLASS_NOT_REGISTERED),
    };
    out.give(object.query(interface.or(HResult::POINTER)?)?)
}
