//! The caller's pointers to data.

use std::{
    ffi::{CStr, OsString, c_char},
    ptr::NonNull,
    slice,
};

use super::{HResult, Status, WChar, from_wide};

/// One value to read.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> In<T> {
    pub fn get(&self) -> Option<&T> {
        // SAFETY: the caller's pointer is null or valid.
        unsafe { self.0.as_ref() }
    }

    pub fn or(&self, if_null: HResult) -> Status<&T> {
        self.get().ok_or(if_null)
    }
}

/// One value to write. What it holds beforehand may be anything, and is never read.
#[repr(transparent)]
pub struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_none()
    }

    pub fn or(self, if_null: HResult) -> Status<Self> {
        if self.is_null() { Err(if_null) } else { Ok(self) }
    }

    /// Does nothing if the pointer is null.
    pub fn set(&self, value: T) {
        if let Some(place) = self.0 {
            // SAFETY: the caller's pointer is valid for a `T`.
            unsafe { place.write(value) }
        }
    }

    /// Writes the value, and ends a method that has succeeded.
    pub fn put(self, value: T) -> Status {
        self.set(value);
        Ok(())
    }
}

impl<T> Out<Option<T>> {
    /// Writes a null pointer, which is what a method that fails leaves behind.
    pub fn cleared(self, if_null: HResult) -> Status<Self> {
        self.set(None);
        self.or(if_null)
    }

    pub fn give(self, value: T) -> Status {
        self.put(Some(value))
    }
}

/// Values in a row, whose count is another argument.
#[repr(transparent)]
pub struct Array<T>(*const T);

impl<T> Array<T> {
    /// `count` must be the one that the caller gave with this array. It may be null only if that is zero.
    pub fn get(&self, count: u32) -> Status<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        HResult::INVALID_ARGUMENT.unless(!self.0.is_null())?;
        // SAFETY: the caller's pointer is valid for the count that came with it.
        Ok(unsafe { slice::from_raw_parts(self.0, count as usize) })
    }
}

/// The start of some bytes, whose count is another argument.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Memory(pub(super) *mut u8);

impl Memory {
    pub const NULL: Self = Self(std::ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn address(self) -> *mut u8 {
        self.0
    }

    /// `size` must be the one that the caller gave with this pointer. A null one has no bytes.
    pub fn bytes(&self, size: usize) -> &[u8] {
        // SAFETY: the caller's pointer is valid for the size that came with it.
        if self.is_null() { &[] } else { unsafe { slice::from_raw_parts(self.0, size) } }
    }

    /// Copies no more than the size that the caller gave with this pointer, which is not null.
    pub fn fill(self, bytes: &[u8]) {
        assert!(!self.is_null());
        // SAFETY: the caller's pointer is valid for that many bytes.
        unsafe { self.0.copy_from(bytes.as_ptr(), bytes.len()) }
    }
}

/// `DxcBuffer`.
#[repr(C)]
pub struct Buffer {
    start: Memory,
    size: usize,
    pub code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> Status<&[u8]> {
        HResult::INVALID_ARGUMENT.unless(isize::try_from(self.size).is_ok())?;
        Ok(self.start.bytes(self.size))
    }
}

/// `LPCWSTR`.
#[repr(transparent)]
pub struct WideStr(*const WChar);

impl WideStr {
    pub fn get(&self) -> Option<OsString> {
        if self.0.is_null() {
            return None;
        }
        // SAFETY: the caller's string is valid up to its terminator, where the search stops.
        let length = (0..).take_while(|&index| unsafe { self.0.add(index).read() } != 0).count();
        // SAFETY: those characters have just been read.
        Some(from_wide(unsafe { slice::from_raw_parts(self.0, length) }))
    }
}

/// `LPCSTR`.
#[repr(transparent)]
pub struct NarrowStr(*const c_char);

impl NarrowStr {
    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: the caller's string is valid up to its terminator.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// `DxcDefine`.
#[repr(C)]
pub struct Define {
    pub name: WideStr,
    pub value: WideStr,
}
