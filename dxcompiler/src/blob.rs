//! `IDxcBlob`, with its encoding, and as a string if it ends as one.

use std::{ffi::OsStr, ops::Range};

use crate::{
    com::{
        Allocation, Bool, Class, Guid, HResult, Interface, Memory, Object, Out, Status, Unknown, interface, to_wide,
    },
    ids, text,
};

pub struct Blob {
    start: *mut u8,
    size: usize,
    code_page: Option<u32>,
    is_string: bool,
    _owner: Owner,
}

// SAFETY: the bytes belong to the owner, and the blob only hands out their address.
unsafe impl Send for Blob {}
// SAFETY: likewise.
unsafe impl Sync for Blob {}

/// What keeps the bytes alive.
#[expect(dead_code, reason = "each is held only to be dropped")]
pub enum Owner {
    Caller,
    Bytes(Vec<u8>),
    Blob(Unknown),
    Allocation(Allocation),
}

impl Class for Blob {
    const INTERFACES: &[Interface] = &[interface![BLOB, BLOB_ENCODING, BLOB_UTF8, BLOB_WIDE;
        |blob: &Self| blob.start.cast_const(),
        |blob: &Self| blob.size,
        Self::encoding,
        Self::string,
        Self::string_length,
    ]];

    fn offers(&self, id: &Guid) -> bool {
        match *id {
            ids::BLOB_UTF8 => self.is_string && self.code_page == Some(text::UTF_8),
            ids::BLOB_WIDE => self.is_string && self.code_page == Some(text::WIDE),
            _ => true,
        }
    }
}

impl Blob {
    /// A blob of `bytes`, which start at `start`. As in DXC, a stated code page takes a byte order mark off them.
    fn of(start: *mut u8, bytes: &[u8], code_page: Option<u32>) -> impl FnOnce(Owner) -> Unknown + use<> {
        let marked = code_page.filter(|&page| page != text::UNKNOWN).and_then(|_| text::after_mark(bytes));
        let rest = marked.map_or(bytes, |(_, rest)| rest);
        let terminator = code_page.and_then(text::terminator_size);
        let is_terminated = terminator.is_some_and(|size| ends_with_terminator(rest, size));
        let is_empty = rest.is_empty() || is_terminated && Some(rest.len()) == terminator;
        let is_string = is_terminated || is_empty && terminator.is_some();
        let (start, size) = if is_empty {
            (std::ptr::null_mut(), 0)
        } else {
            (start.wrapping_add(bytes.len() - rest.len()), rest.len())
        };
        move |_owner| Object::create(Self { start, size, code_page, is_string, _owner })
    }

    /// The caller's memory, which is not copied.
    pub fn around(memory: Memory, size: u32, code_page: Option<u32>, owner: Owner) -> Unknown {
        Self::of(memory.address(), memory.bytes(size as usize), code_page)(owner)
    }

    pub fn owning(mut bytes: Vec<u8>, code_page: Option<u32>) -> Unknown {
        Self::of(bytes.as_mut_ptr(), &bytes, code_page)(Owner::Bytes(bytes))
    }

    /// A copy, which ends as a string if its code page has strings.
    pub fn copy_of(bytes: &[u8], code_page: u32) -> Unknown {
        let missing = text::terminator_size(code_page).filter(|&size| !ends_with_terminator(bytes, size));
        Self::owning([bytes, &[0; 4][..missing.unwrap_or(0)]].concat(), Some(code_page))
    }

    pub fn data(bytes: impl Into<Vec<u8>>) -> Unknown {
        Self::owning(bytes.into(), None)
    }

    pub fn utf8(text: impl Into<Vec<u8>>) -> Unknown {
        let mut bytes = text.into();
        bytes.push(0);
        Self::owning(bytes, Some(text::UTF_8))
    }

    pub fn wide(text: impl AsRef<OsStr>) -> Unknown {
        Self::owning(to_wide(text).into_iter().flat_map(|unit| unit.to_ne_bytes()).collect(), Some(text::WIDE))
    }

    /// Some bytes of another blob, which this one keeps alive.
    pub fn within(whole: &Unknown, range: Range<usize>) -> Status<Unknown> {
        let size = whole.bytes().get(range.clone()).ok_or(HResult::INVALID_ARGUMENT)?.len();
        let start = whole.memory().address().wrapping_add(range.start);
        Ok(Object::create(Self { start, size, code_page: None, is_string: false, _owner: Owner::Blob(whole.clone()) }))
    }

    fn encoding(&self, is_known: Out<Bool>, code_page: Out<u32>) -> Status {
        let (is_known, code_page) = (is_known.or(HResult::POINTER)?, code_page.or(HResult::POINTER)?);
        is_known.set(self.code_page.is_some().into());
        code_page.put(self.code_page.unwrap_or(text::UNKNOWN))
    }

    fn string(&self) -> *const u8 {
        static EMPTY: u32 = 0;
        if self.size == 0 { (&raw const EMPTY).cast() } else { self.start }
    }

    fn string_length(&self) -> usize {
        let character = self.code_page.and_then(text::terminator_size).unwrap_or(1);
        (self.size / character).saturating_sub(1)
    }
}

fn ends_with_terminator(bytes: &[u8], size: usize) -> bool {
    bytes.len().is_multiple_of(size) && bytes.ends_with(&[0; 4][..size])
}
