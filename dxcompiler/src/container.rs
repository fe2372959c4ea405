//! `IDxcContainerReflection` and `IDxcContainerBuilder`.

use std::{borrow::Cow, ops::Range, sync::Mutex};

use dixel::container::{self, Part};

use crate::{
    blob::Blob,
    com::{Borrowed, Class, Guid, HResult, In, Interface, Object, Out, Status, Unknown, interface},
    reflection,
    result::{Kind, Outcome},
    validator,
};

type Name = [u8; 4];

pub const ROOT_SIGNATURE: Name = *b"RTS0";
const PRIVATE: Name = *b"PRIV";
const PROGRAMS: [Name; 3] = [*b"DXIL", *b"ILDB", *b"STAT"];
/// The parts that may be added or removed, since the shader does not depend on them.
const OPTIONAL: [Name; 5] = [*b"ILDB", *b"ILDN", ROOT_SIGNATURE, *b"STAT", PRIVATE];

/// A container, and where each of its parts lies.
struct Loaded {
    blob: Unknown,
    parts: Vec<(Name, Range<usize>)>,
}

impl Loaded {
    fn new(blob: &Unknown) -> Status<Self> {
        let whole = blob.bytes();
        let range = |data: &[u8]| {
            let start = data.as_ptr().addr() - whole.as_ptr().addr();
            start..start + data.len()
        };
        let parts = container::parts(whole).map_err(|_| HResult::INVALID_ARGUMENT)?;
        Ok(Self { blob: blob.clone(), parts: parts.iter().map(|part| (part.name, range(part.data))).collect() })
    }

    fn part(&self, index: u32) -> Status<(Name, Range<usize>)> {
        self.parts.get(index as usize).cloned().ok_or(HResult::BOUNDS)
    }
}

#[derive(Default)]
pub struct Reader(Mutex<Option<Loaded>>);

impl Class for Reader {
    const INTERFACES: &[Interface] = &[interface![CONTAINER_REFLECTION;
        Self::load,
        |reader: &Self, out| reader.answer(out, |loaded| Ok(loaded.parts.len() as u32)),
        |reader: &Self, index, out| reader.answer(out, |loaded| Ok(u32::from_le_bytes(loaded.part(index)?.0))),
        Self::content,
        Self::find,
        Self::reflection,
    ]];
}

impl Reader {
    fn load(&self, blob: Borrowed) -> Status {
        let load = |blob: &Unknown| match dixel::debug::container(blob.bytes()) {
            Ok(Cow::Owned(in_pdb)) => Loaded::new(&Blob::data(in_pdb)),
            _ => Loaded::new(blob),
        };
        *self.0.lock().unwrap() = blob.get().map(load).transpose()?;
        Ok(())
    }

    fn answer<T>(&self, out: Out<T>, ask: impl FnOnce(&Loaded) -> Status<T>) -> Status {
        out.or(HResult::POINTER)?.put(ask(self.0.lock().unwrap().as_ref().ok_or(HResult::NOT_VALID_STATE)?)?)
    }

    fn content(&self, index: u32, out: Out<Option<Unknown>>) -> Status {
        out.set(None);
        self.answer(out, |loaded| Blob::within(&loaded.blob, loaded.part(index)?.1).map(Some))
    }

    fn find(&self, name: u32, out: Out<u32>) -> Status {
        out.set(0);
        self.answer(out, |loaded| {
            let position = loaded.parts.iter().position(|part| part.0 == name.to_le_bytes());
            Ok(position.ok_or(HResult::NOT_FOUND)? as u32)
        })
    }

    fn reflection(&self, index: u32, interface: In<Guid>, out: Out<Option<Unknown>>) -> Status {
        out.set(None);
        self.answer(out, |loaded| {
            HResult::NOT_IMPLEMENTED.unless(PROGRAMS.contains(&loaded.part(index)?.0))?;
            reflection::create(loaded.blob.bytes(), interface.or(HResult::POINTER)?).map(Some)
        })
    }
}

#[derive(Default)]
pub struct Builder(Mutex<Draft>);

#[derive(Default)]
struct Draft {
    original: Option<Unknown>,
    parts: Vec<(Name, Unknown)>,
    has_new_root_signature: bool,
}

impl Class for Builder {
    const INTERFACES: &[Interface] =
        &[interface![CONTAINER_BUILDER; Self::load, Self::add_part, Self::remove_part, Self::serialize]];
}

impl Draft {
    /// Private data stays last, since its size need not be a whole number of words.
    fn add(&mut self, name: Name, data: Unknown) -> Status {
        HResult::DUPLICATE_PART.unless(self.parts.iter().all(|part| part.0 != name))?;
        let place = self.parts.iter().position(|part| part.0 == PRIVATE).unwrap_or(self.parts.len());
        self.parts.insert(place, (name, data));
        Ok(())
    }
}

impl Builder {
    fn load(&self, blob: Borrowed) -> Status {
        let mut draft = self.0.lock().unwrap();
        HResult::INVALID_ARGUMENT.unless(draft.original.is_none())?;
        let Loaded { blob, parts } = Loaded::new(blob.or(HResult::INVALID_ARGUMENT)?)?;
        for (name, range) in parts {
            draft.add(name, Blob::within(&blob, range)?)?;
        }
        draft.original = Some(blob);
        Ok(())
    }

    fn add_part(&self, name: u32, data: Borrowed) -> Status {
        let (name, data) = (name.to_le_bytes(), data.or(HResult::INVALID_ARGUMENT)?);
        HResult::INVALID_ARGUMENT.unless(OPTIONAL.contains(&name) && container::parts(data.bytes()).is_err())?;
        let mut draft = self.0.lock().unwrap();
        draft.add(name, data.clone())?;
        draft.has_new_root_signature |= name == ROOT_SIGNATURE;
        Ok(())
    }

    fn remove_part(&self, name: u32) -> Status {
        let name = name.to_le_bytes();
        HResult::INVALID_ARGUMENT.unless(OPTIONAL.contains(&name))?;
        let mut draft = self.0.lock().unwrap();
        let place = draft.parts.iter().position(|part| part.0 == name).ok_or(HResult::MISSING_PART)?;
        draft.parts.remove(place);
        Ok(())
    }

    fn serialize(&self, out: Out<Option<Unknown>>) -> Status {
        let (out, draft) = (out.cleared(HResult::INVALID_ARGUMENT)?, self.0.lock().unwrap());
        let parts = Vec::from_iter(draft.parts.iter().map(|(name, data)| Part::new(*name, data.bytes())));
        let original = draft.original.as_ref().map_or(&[][..], Unknown::bytes);
        let whole = container::with_parts(original, &parts).map_err(|_| HResult::OVERFLOW)?;
        if draft.has_new_root_signature
            && let Err(refusal) = validator::sign(&mut whole.clone(), true)
        {
            return out.give(Object::create(refusal));
        }
        out.give(Object::create(Outcome::new(HResult::OK, Kind::OBJECT).with(Kind::OBJECT, Blob::data(whole))))
    }
}
