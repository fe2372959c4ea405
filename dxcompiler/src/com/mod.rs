//! COM as DXC has it, on Windows and elsewhere.
//!
//! A value of the pointer types here can only arrive as an argument from the caller, who promises that it is null or
//! valid for the length of the call. That promise is what their safe methods rest on, so none may be kept.

mod foreign;
mod guard;
mod object;
mod pointers;
mod system;
mod types;

pub use foreign::{Allocation, Borrowed, Unknown};
pub use guard::guarded;
pub use object::{Class, Face, Interface, Object, Slot, slot, unknown_slots};
pub(crate) use object::{interface, methods};
pub use pointers::{Array, Buffer, Define, In, Memory, NarrowStr, Out, WideStr};
pub use system::{TaskMemory, from_code_page, stay_loaded};
pub use types::{Bool, Guid, HResult, Status, ULong, WChar, from_wide, to_wide};
