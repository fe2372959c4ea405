//! Scalars, ids and result codes. Outside Windows they are those of DXC's `WinAdapter.h`.

use std::{ffi::OsString, io};

#[cfg(windows)]
mod host {
    pub type Bool = i32;
    pub type ULong = u32;
    pub type WChar = u16;
}

#[cfg(not(windows))]
mod host {
    pub type Bool = u8;
    pub type ULong = std::ffi::c_ulong;
    pub type WChar = u32;
}

pub use host::{Bool, ULong, WChar};

#[cfg(windows)]
pub fn from_wide(wide: &[WChar]) -> OsString {
    std::os::windows::ffi::OsStringExt::from_wide(wide)
}

#[cfg(not(windows))]
pub fn from_wide(wide: &[WChar]) -> OsString {
    String::from_iter(wide.iter().map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))).into()
}

/// With a terminator.
pub fn to_wide(text: impl AsRef<std::ffi::OsStr>) -> Vec<WChar> {
    #[cfg(windows)]
    return std::os::windows::ffi::OsStrExt::encode_wide(text.as_ref()).chain([0]).collect();
    #[cfg(not(windows))]
    return text.as_ref().to_string_lossy().chars().map(u32::from).chain([0]).collect();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From the digits in the order in which they are written.
    pub const fn new(id: u128) -> Self {
        Self((id >> 96) as u32, (id >> 80) as u16, (id >> 64) as u16, (id as u64).to_be_bytes())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct HResult(u32);

/// What most methods give. `Ok` is `S_OK`.
pub type Status<T = ()> = Result<T, HResult>;

impl HResult {
    pub const OK: Self = Self(0);
    pub const FALSE: Self = Self(1);
    pub const BOUNDS: Self = Self(0x8000_000b);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const POINTER: Self = Self(0x8000_4003);
    pub const FAIL: Self = Self(0x8000_4005);
    pub const INVALID_FUNCTION: Self = Self(0x8003_0001);
    pub const ACCESS_DENIED: Self = Self(0x8003_0005);
    pub const CLASS_NOT_REGISTERED: Self = Self(0x8004_0154);
    pub const OUT_OF_MEMORY: Self = Self::of_system(14);
    pub const INVALID_ARGUMENT: Self = Self::of_system(87);
    pub const OVERFLOW: Self = Self::of_system(534);
    /// Elsewhere DXC takes `ENOTSUP` for Windows' `ERROR_NOT_FOUND`.
    pub const NOT_FOUND: Self = Self::of_system(if cfg!(windows) { 1168 } else { 95 });
    pub const NOT_VALID_STATE: Self = Self::of_system(5023);
    pub const VERIFICATION_FAILED: Self = Self(0x80aa_0009);
    pub const ENCODING_FAILED: Self = Self(0x80aa_000c);
    pub const CONTAINER_INVALID: Self = Self(0x80aa_000d);
    pub const DUPLICATE_PART: Self = Self(0x80aa_0011);
    pub const MISSING_PART: Self = Self(0x80aa_0012);
    pub const MALFORMED_CONTAINER: Self = Self(0x80aa_0013);
    pub const INCORRECT_ROOT_SIGNATURE: Self = Self(0x80aa_0014);

    const fn of_system(code: u16) -> Self {
        Self(0x8007_0000 | code as u32)
    }

    pub fn check(self) -> Status {
        if (self.0 as i32) < 0 { Err(self) } else { Ok(()) }
    }

    /// This as the error, unless the condition holds.
    pub fn unless(self, holds: bool) -> Status {
        if holds { Ok(()) } else { Err(self) }
    }
}

impl From<io::Error> for HResult {
    fn from(error: io::Error) -> Self {
        error.raw_os_error().map_or(Self::FAIL, |code| Self::of_system(code as u16))
    }
}
