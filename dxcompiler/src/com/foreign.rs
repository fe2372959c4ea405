//! Calling objects through their tables, whoever made them.

use std::{
    mem::{ManuallyDrop, transmute_copy},
    path::Path,
    ptr::NonNull,
    slice,
};

use super::{Bool, Guid, HResult, Memory, Slot, Status, ULong, WChar, to_wide};
use crate::ids;

type This = NonNull<*const Slot>;

/// A counted reference to an interface.
#[repr(transparent)]
pub struct Unknown(pub(super) This);

// SAFETY: DXC's objects may be used and released on any thread, and it asks the same of those that it is given to keep.
unsafe impl Send for Unknown {}
// SAFETY: likewise.
unsafe impl Sync for Unknown {}

/// An interface that the caller lends for one call.
#[repr(transparent)]
pub struct Borrowed(ManuallyDrop<Option<Unknown>>);

impl Borrowed {
    pub fn get(&self) -> Option<&Unknown> {
        self.0.as_ref()
    }

    pub fn or(&self, if_null: HResult) -> Status<&Unknown> {
        self.get().ok_or(if_null)
    }
}

impl Unknown {
    /// # Safety
    ///
    /// The interface has a method of type `F` in this place of its table.
    unsafe fn method<F>(&self, place: usize) -> F {
        // SAFETY: an interface starts with a pointer to its table, and the caller vouches for the rest.
        unsafe { transmute_copy(&self.0.read().add(place).read()) }
    }

    pub fn query(&self, interface: &Guid) -> Status<Unknown> {
        // SAFETY: this is `QueryInterface`, which every counted interface has.
        let query: extern "system" fn(This, &Guid, &mut Option<This>) -> HResult = unsafe { self.method(0) };
        let mut found = None;
        query(self.0, interface, &mut found).check()?;
        found.map(Self).ok_or(HResult::NO_INTERFACE)
    }
}

impl Clone for Unknown {
    fn clone(&self) -> Self {
        // SAFETY: this is `AddRef`.
        let add_reference: extern "system" fn(This) -> ULong = unsafe { self.method(1) };
        add_reference(self.0);
        Self(self.0)
    }
}

impl Drop for Unknown {
    fn drop(&mut self) {
        // SAFETY: this is `Release`, and it gives up the reference that this value counts.
        let release: extern "system" fn(This) -> ULong = unsafe { self.method(2) };
        release(self.0);
    }
}

/// For what `dxcapi.h` declares to be an `IDxcBlob`.
impl Unknown {
    pub fn memory(&self) -> Memory {
        // SAFETY: this is `GetBufferPointer`.
        let pointer: extern "system" fn(This) -> Memory = unsafe { self.method(3) };
        pointer(self.0)
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: this is `GetBufferSize`.
        let size: extern "system" fn(This) -> usize = unsafe { self.method(4) };
        let Memory(start) = self.memory();
        // SAFETY: a blob's memory lasts as long as the blob.
        if start.is_null() { &[] } else { unsafe { slice::from_raw_parts(start, size(self.0)) } }
    }

    /// `None` if the blob does not say.
    pub fn code_page(&self) -> Option<u32> {
        let encoded = self.query(&ids::BLOB_ENCODING).ok()?;
        // SAFETY: this is `GetEncoding`, of the interface that has just been asked for.
        let encoding: extern "system" fn(This, &mut Bool, &mut u32) -> HResult = unsafe { encoded.method(5) };
        let (mut is_known, mut page) = (0, 0);
        encoding(encoded.0, &mut is_known, &mut page).check().ok()?;
        (is_known != 0).then_some(page)
    }
}

/// For what `dxcapi.h` declares to be an `IDxcIncludeHandler`.
impl Unknown {
    /// A failure means only that the file is not there.
    pub fn load_source(&self, path: &Path) -> Option<Unknown> {
        // SAFETY: this is `LoadSource`.
        let load: extern "system" fn(This, *const WChar, &mut Option<This>) -> HResult = unsafe { self.method(3) };
        let mut blob = None;
        load(self.0, to_wide(path).as_ptr(), &mut blob).check().ok()?;
        blob.map(Self)
    }
}

/// Memory of the caller's that is ours to free, through its `IMalloc`.
pub struct Allocation {
    pub allocator: Unknown,
    pub memory: Memory,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: this is `IMalloc::Free`.
        let free: extern "system" fn(This, Memory) = unsafe { self.allocator.method(5) };
        if !self.memory.is_null() {
            free(self.allocator.0, self.memory);
        }
    }
}
