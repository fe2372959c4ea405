//! `IStream`, to read a blob.

use std::sync::Mutex;

use crate::{
    com::{Borrowed, Class, Guid, HResult, Interface, Memory, Out, Status, ULong, Unknown, interface},
    ids,
};

pub struct Stream {
    blob: Unknown,
    /// A string's terminator is left out.
    size: usize,
    position: Mutex<usize>,
}

/// `STATSTG`.
#[repr(C)]
struct Statistics {
    name: Memory,
    kind: u32,
    size: u64,
    times: [u32; 6],
    mode: u32,
    locks: u32,
    class: Guid,
    state: u32,
    reserved: u32,
}

impl Class for Stream {
    const INTERFACES: &[Interface] = &[interface![STREAM, SEQUENTIAL_STREAM;
        Self::read,
        |_: &Self, _data: Memory, _size: ULong, _written: Out<ULong>| HResult::ACCESS_DENIED,
        Self::seek,
        |_: &Self, _size: u64| HResult::ACCESS_DENIED,
        |_: &Self, _to: Borrowed, _size: u64, _read: Out<u64>, _written: Out<u64>| HResult::NOT_IMPLEMENTED,
        |_: &Self, _commit_flags: u32| HResult::NOT_IMPLEMENTED,
        |_revert: &Self| HResult::NOT_IMPLEMENTED,
        Self::lock_region,
        Self::lock_region,
        Self::statistics,
        |_: &Self, _clone: Out<Option<Unknown>>| HResult::NOT_IMPLEMENTED,
    ]];
}

impl Stream {
    pub fn new(blob: &Unknown) -> Self {
        let is_string = blob.query(&ids::BLOB_UTF8).is_ok();
        Self { blob: blob.clone(), size: blob.bytes().len().saturating_sub(is_string.into()), position: Mutex::new(0) }
    }

    fn read(&self, into: Memory, wanted: ULong, read: Out<ULong>) -> Status {
        HResult::POINTER.unless(!into.is_null() && !read.is_null())?;
        let mut position = self.position.lock().unwrap();
        let count = (self.size - *position).min(wanted as usize);
        into.fill(&self.blob.bytes()[*position..][..count]);
        *position += count;
        read.set(count as ULong);
        HResult::FALSE.unless(count == wanted as usize)
    }

    fn seek(&self, distance: i64, origin: u32, reached: Out<u64>) -> Status {
        reached.set(0);
        let mut position = self.position.lock().unwrap();
        let start = *[0, *position, self.size].get(origin as usize).ok_or(HResult::INVALID_FUNCTION)?;
        let target = isize::try_from(distance).ok().and_then(|distance| start.checked_add_signed(distance));
        *position = target.filter(|&target| target <= self.size).ok_or(HResult::FAIL)?;
        reached.put(*position as u64)
    }

    fn lock_region(&self, _start: u64, _size: u64, _kind: u32) -> HResult {
        HResult::NOT_IMPLEMENTED
    }

    fn statistics(&self, out: Out<Statistics>, _flags: u32) -> Status {
        const IS_STREAM: u32 = 2;
        out.or(HResult::POINTER)?.put(Statistics {
            name: Memory::NULL,
            kind: IS_STREAM,
            size: self.size as u64,
            times: [0; 6],
            mode: 0,
            locks: 0,
            class: Guid::new(0),
            state: 0,
            reserved: 0,
        })
    }
}
