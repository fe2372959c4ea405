//! dixel's IR: typed SSA values in structured regions, with a builder, a verifier and a text form.
//!
//! A module is one append-only stream of instructions. Markers such as `if`, `else` and `end` open and close
//! regions, and a value can be used only inside the region that made it, so every use is dominated by its definition.
//! The builder verifies each instruction as it is added: a [`Module`] is always well formed.
//!
//! This crate is internal to `dixel` and promises no stable API.

/// Defines a typed index into one of a module's tables.
macro_rules! id {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);

        #[doc(hidden)]
        impl $name {
            pub const fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

mod builder;
mod debug;
mod encoding;
mod entry;
mod error;
mod layout;
pub mod limits;
mod linkage;
mod map;
mod module;
mod node;
pub mod op;
mod packing;
mod placement;
mod resource;
mod reuse;
mod run;
mod sort;
mod source;
pub mod stack;
mod text;
mod type_table;
mod types;
mod value;
mod varying;
mod verify;
pub mod vulkan;

pub use builder::{Builder, Building, Crew, File, Hint, PackedFormat, Sampling};
pub use debug::{BitField, SourceFunction, SourceLocal, SourceMember, SourceType, SourceVariable};
pub use encoding::decode;
pub use entry::{Denormals, EntryPoint, Pipeline, WaveSize, find_entry_point};
pub use error::{Code, Diagnostic, Error, Result, Severity};
pub use layout::{Description, Field, Layout, Member, Shape};
pub use linkage::{Form, FunctionForm, StructForm};
pub use map::{Map, Set, Slots, widened};
pub use module::{Constant, Contents, FunctionData, Global, Inst, Module, Resource};
pub use node::{Node, NodeData, NodePort, NodeRole, NodeType};
pub use packing::Packing;
pub use placement::{Placement, PlacementData, Placements};
pub use resource::{ResourceData, ResourceType};
pub use reuse::emptied;
pub use run::Run;
pub use sort::heap_sort;
pub use source::{Location, Point, SourceFile, SourceMap, Span};
pub use type_table::{Object, Piece, TypeData, Types};
pub use types::{Numeric, Scalar, Space, Type};
pub use value::{ConstantId, Function, GlobalId, InstId, Literal, Operand, ResourceId, Value, Varying};
pub use varying::{NumberedSemantic, Semantic, VaryingData};
pub use verify::check_root_signature;
