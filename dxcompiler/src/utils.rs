//! `IDxcUtils`, and the older `IDxcLibrary`.

use crate::{
    arguments::{ArgumentList, command_line, definitions, words},
    blob::{Blob, Owner},
    com::{
        Allocation, Array, Borrowed, Buffer, Class, Define, Guid, HResult, In, Interface, Memory, Object, Out, Status,
        Unknown, WideStr, interface,
    },
    ids,
    includes::{FileHandler, load_file},
    pdb, reflection,
    stream::Stream,
    text,
};

const INVALID: HResult = HResult::INVALID_ARGUMENT;

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &[Interface] = &[
        interface![UTILS;
            Self::blob_from_blob,
            Self::blob_from_pinned,
            Self::move_to_blob,
            Self::blob_from_copy,
            Self::load_file,
            Self::stream,
            Self::include_handler,
            Self::blob_as_utf8,
            Self::blob_as_wide,
            Self::container_part,
            Self::reflection,
            Self::build_arguments,
            Self::pdb_contents,
        ],
        interface![LIBRARY;
            |_: &Self, _allocator: Borrowed| HResult::NOT_IMPLEMENTED,
            Self::blob_from_blob,
            Self::load_file,
            Self::blob_from_pinned,
            Self::blob_from_copy,
            Self::move_to_blob,
            Self::include_handler,
            Self::stream,
            Self::blob_as_utf8,
            Self::blob_as_wide,
        ],
    ];
}

impl Utils {
    fn blob_from_blob(&self, whole: Borrowed, offset: u32, length: u32, out: Out<Option<Unknown>>) -> Status {
        let (out, whole) = (out.cleared(HResult::POINTER)?, whole.or(HResult::POINTER)?);
        let end = offset.checked_add(length).ok_or(HResult::OVERFLOW)?;
        // No range at all stands for the whole blob.
        out.give(if end == 0 { whole.clone() } else { Blob::within(whole, offset as usize..end as usize)? })
    }

    fn blob_from_pinned(&self, memory: Memory, size: u32, code_page: u32, out: Out<Option<Unknown>>) -> Status {
        out.or(INVALID)?.give(Blob::around(memory, size, Some(code_page), Owner::Caller))
    }

    fn move_to_blob(
        &self,
        memory: Memory,
        allocator: Borrowed,
        size: u32,
        code_page: u32,
        out: Out<Option<Unknown>>,
    ) -> Status {
        let out = out.cleared(INVALID)?;
        let owner = Owner::Allocation(Allocation { allocator: allocator.or(INVALID)?.clone(), memory });
        out.give(Blob::around(memory, size, Some(code_page), owner))
    }

    fn blob_from_copy(&self, memory: Memory, size: u32, code_page: u32, out: Out<Option<Unknown>>) -> Status {
        out.or(INVALID)?.give(Blob::copy_of(memory.bytes(size as usize), code_page))
    }

    fn load_file(&self, path: WideStr, code_page: In<u32>, out: Out<Option<Unknown>>) -> Status {
        load_file(path, code_page.get().copied(), out)
    }

    fn stream(&self, blob: Borrowed, out: Out<Option<Unknown>>) -> Status {
        out.cleared(HResult::POINTER)?.give(Object::create(Stream::new(blob.or(HResult::POINTER)?)))
    }

    fn include_handler(&self, out: Out<Option<Unknown>>) -> Status {
        out.or(HResult::POINTER)?.give(Object::create(FileHandler))
    }

    fn blob_as_utf8(&self, blob: Borrowed, out: Out<Option<Unknown>>) -> Status {
        blob_as(&ids::BLOB_UTF8, Blob::utf8, &blob, out)
    }

    fn blob_as_wide(&self, blob: Borrowed, out: Out<Option<Unknown>>) -> Status {
        blob_as(&ids::BLOB_WIDE, Blob::wide, &blob, out)
    }

    fn container_part(&self, container: In<Buffer>, name: u32, data: Out<*const u8>, size: Out<u32>) -> Status {
        let (container, data, size) = (container.or(INVALID)?, data.or(INVALID)?, size.or(INVALID)?);
        let parts = dixel::container::parts(container.bytes()?).map_err(|_| HResult::CONTAINER_INVALID)?;
        let part = parts.iter().find(|part| part.name == name.to_le_bytes()).ok_or(HResult::MISSING_PART)?;
        data.set(part.data.as_ptr());
        size.put(part.data.len() as u32)
    }

    fn reflection(&self, data: In<Buffer>, interface: In<Guid>, out: Out<Option<Unknown>>) -> Status {
        let (data, out) = (data.or(INVALID)?, out.cleared(INVALID)?);
        INVALID.unless(data.code_page == text::UNKNOWN)?;
        out.give(reflection::create(data.bytes()?, interface.or(INVALID)?)?)
    }

    #[expect(clippy::too_many_arguments, reason = "they are those of `dxcapi.h`")]
    fn build_arguments(
        &self,
        name: WideStr,
        entry: WideStr,
        profile: WideStr,
        arguments: Array<WideStr>,
        argument_count: u32,
        defines: Array<Define>,
        define_count: u32,
        out: Out<Option<Unknown>>,
    ) -> Status {
        let (out, list) = (out.cleared(HResult::POINTER)?, ArgumentList::default());
        let (words, definitions) = (words(&arguments, argument_count)?, definitions(&defines, define_count)?);
        list.extend(command_line(name.get(), [entry.get(), profile.get()], words, definitions));
        out.give(Object::create(list))
    }

    fn pdb_contents(&self, pdb: Borrowed, hash_out: Out<Option<Unknown>>, out: Out<Option<Unknown>>) -> Status {
        let (hash, container) = pdb::contents(pdb.or(HResult::POINTER)?.bytes())?;
        // The PDB's own copy of the hash has no flags before it.
        hash_out.set(hash.and_then(|hash| Some(Blob::data(hash.last_chunk::<16>()?.to_vec()))));
        out.or(HResult::POINTER)?.give(Blob::data(container))
    }
}

/// The blob itself if it is such a string already, or else one that `convert` makes of its text.
fn blob_as(interface: &Guid, convert: fn(String) -> Unknown, blob: &Borrowed, out: Out<Option<Unknown>>) -> Status {
    let (blob, out) = (blob.or(HResult::POINTER)?, out.cleared(HResult::POINTER)?);
    match blob.query(interface) {
        Ok(string) => out.give(string),
        Err(_) => out.give(convert(text::decode(blob.bytes(), blob.code_page().unwrap_or(text::UNKNOWN))?)),
    }
}
