//! The codes of RDAT, the part that lists a library's resources, functions and subobjects.

pub const VERSION: u32 = 0x10;
/// In place of an index or offset.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Section {
    Strings = 1,
    Indices = 2,
    Resources = 3,
    Functions = 4,
    Bytes = 5,
    Subobjects = 6,
}

/// The kinds of subobject.
pub mod subobject {
    pub const STATE_OBJECT_CONFIG: u32 = 0;
    pub const GLOBAL_ROOT_SIGNATURE: u32 = 1;
    pub const LOCAL_ROOT_SIGNATURE: u32 = 2;
    pub const ASSOCIATION: u32 = 8;
    pub const SHADER_CONFIG: u32 = 9;
    pub const PIPELINE_CONFIG: u32 = 10;
    pub const HIT_GROUP: u32 = 11;
    pub const PIPELINE_CONFIG_1: u32 = 12;
}
