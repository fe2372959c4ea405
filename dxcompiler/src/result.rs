//! `IDxcResult`: a status, and outputs by their kind.

use std::{collections::BTreeMap, path::Path, sync::LazyLock};

use crate::{
    blob::Blob,
    com::{Bool, Class, Guid, HResult, In, Interface, Out, Status, Unknown, interface},
    ids,
};

/// `DXC_OUT_KIND`. The caller may give any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Kind(u32);

impl Kind {
    pub const NONE: Self = Self(0);
    pub const OBJECT: Self = Self(1);
    pub const ERRORS: Self = Self(2);
    pub const PDB: Self = Self(3);
    pub const HASH: Self = Self(4);
    pub const DISASSEMBLY: Self = Self(5);
    pub const HLSL: Self = Self(6);
    pub const TEXT: Self = Self(7);
    pub const REFLECTION: Self = Self(8);
    pub const ROOT_SIGNATURE: Self = Self(9);
    pub const REMARKS: Self = Self(11);
}

struct Output {
    blob: LazyLock<Unknown, Box<dyn FnOnce() -> Unknown + Send>>,
    name: Option<Unknown>,
}

pub struct Outcome {
    status: HResult,
    primary: Kind,
    outputs: BTreeMap<Kind, Output>,
    pub pdb_name: Option<String>,
}

impl Class for Outcome {
    const INTERFACES: &[Interface] = &[interface![OPERATION_RESULT, RESULT;
        |outcome: &Self, status: Out<HResult>| status.or(HResult::INVALID_ARGUMENT)?.put(outcome.status),
        |outcome: &Self, out| outcome.give_if_present(outcome.primary, &ids::BLOB, out),
        |outcome: &Self, out| outcome.give_if_present(Kind::ERRORS, &ids::BLOB_ENCODING, out),
        |outcome: &Self, kind: Kind| Bool::from(outcome.outputs.contains_key(&kind)),
        Self::output,
        |outcome: &Self| outcome.outputs.len() as u32,
        |outcome: &Self, index: u32| outcome.outputs.keys().nth(index as usize).unwrap_or(&Kind::NONE).0,
        |outcome: &Self| outcome.primary.0,
    ]];
}

impl Outcome {
    /// `primary` is the kind that `GetResult` gives.
    pub fn new(status: HResult, primary: Kind) -> Self {
        Self { status, primary, outputs: BTreeMap::new(), pdb_name: None }
    }

    /// One that has only a message.
    pub fn refusal(status: HResult, message: String) -> Self {
        Self::new(status, Kind::NONE).with(Kind::ERRORS, Blob::utf8(message))
    }

    pub fn with(mut self, kind: Kind, blob: Unknown) -> Self {
        self.add(kind, blob, None);
        self
    }

    pub fn add(&mut self, kind: Kind, blob: Unknown, name: Option<&Path>) {
        self.add_later(kind, || blob, name);
    }

    /// For an output that takes time, and that most callers never ask for.
    pub fn add_later(&mut self, kind: Kind, make: impl FnOnce() -> Unknown + Send + 'static, name: Option<&Path>) {
        self.outputs.insert(kind, Output { blob: LazyLock::new(Box::new(make)), name: name.map(Blob::wide) });
    }

    pub fn blob(&self, kind: Kind) -> Option<Unknown> {
        self.outputs.get(&kind).map(|output| (*output.blob).clone())
    }

    fn give_if_present(&self, kind: Kind, interface: &Guid, out: Out<Option<Unknown>>) -> Status {
        let out = out.cleared(HResult::INVALID_ARGUMENT)?;
        out.put(self.outputs.get(&kind).map(|output| output.blob.query(interface)).transpose()?)
    }

    fn output(&self, kind: Kind, interface: In<Guid>, out: Out<Option<Unknown>>, name: Out<Option<Unknown>>) -> Status {
        let output = self.outputs.get(&kind).ok_or(HResult::INVALID_ARGUMENT)?;
        let out = out.cleared(HResult::INVALID_ARGUMENT)?;
        name.set(None);
        out.give(output.blob.query(interface.or(HResult::INVALID_ARGUMENT)?)?)?;
        name.put(output.name.clone())
    }
}
