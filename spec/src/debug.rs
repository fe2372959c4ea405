//! LLVM 3.7's records of debug information, and the numbers of DWARF that they hold.

/// What follows an instruction to give its place, or to repeat the last one.
pub const LOCATION: u32 = 35;
pub const SAME_LOCATION: u32 = 33;

pub const VALUE_INTRINSIC: &str = "llvm.dbg.value";
pub const DECLARE_INTRINSIC: &str = "llvm.dbg.declare";
/// On a call of the latter: where the elements of an array lie in a variable, if they are not in a row.
pub const LAYOUT_ATTACHMENT: &str = "dx.dbg.varlayout";

/// The named metadata of a debug module.
pub mod named {
    pub const UNITS: &str = "llvm.dbg.cu";
    pub const FLAGS: &str = "llvm.module.flags";
    pub const CONTENTS: &str = "dx.source.contents";
    pub const DEFINES: &str = "dx.source.defines";
    pub const MAIN_FILE: &str = "dx.source.mainFileName";
    pub const ARGUMENTS: &str = "dx.source.args";
}

pub mod tag {
    pub const ARRAY: u32 = 0x01;
    pub const CLASS: u32 = 0x02;
    pub const MEMBER: u32 = 0x0d;
    pub const STRUCT: u32 = 0x13;
    pub const TYPEDEF: u32 = 0x16;
    pub const BASE_TYPE: u32 = 0x24;
    pub const TEMPLATE_VALUE: u32 = 0x30;
    pub const LOCAL: u32 = 0x100;
    pub const PARAMETER: u32 = 0x101;
}

pub mod encoding {
    pub const BOOLEAN: u32 = 2;
    pub const FLOAT: u32 = 4;
    pub const SIGNED: u32 = 5;
    pub const UNSIGNED: u32 = 7;
}

pub const C_PLUS_PLUS: u32 = 4;
pub const PUBLIC: u32 = 3;
pub const PROTOTYPED: u32 = 1 << 8;
/// In an expression, before an offset and a size in bits.
pub const BIT_PIECE: u32 = 0x9d;

/// What a field of a node holds. All but a number and a bare scope are an id plus one, or zero for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Number,
    Text,
    File,
    /// A type, or the text that identifies one.
    Type,
    Scope,
    BareScope,
    List,
    Location,
    Any,
}

macro_rules! nodes {
    ($($node:ident = $code:literal { $($name:literal: $field:ident),* })*) => {
        /// A kind of node. Its record has a flag for `distinct`, and then its fields.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Node {
            $($node = $code,)*
        }

        impl Node {
            pub fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$node),)*
                    _ => None,
                }
            }

            /// As LLVM's text has it, after `!DI`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$node => stringify!($node),)*
                }
            }

            /// An expression has any count of numbers instead.
            pub fn fields(self) -> &'static [(&'static str, Field)] {
                match self {
                    $(Self::$node => &[$(($name, Field::$field)),*],)*
                }
            }
        }
    };
}

nodes! {
    Location = 7 { "line": Number, "column": Number, "scope": BareScope, "inlinedAt": Location }
    Subrange = 13 { "count": Number, "lowerBound": Number }
    Enumerator = 14 { "value": Number, "name": Text }
    BasicType = 15 { "tag": Number, "name": Text, "size": Number, "align": Number, "encoding": Number }
    File = 16 { "filename": Text, "directory": Text }
    DerivedType = 17 {
        "tag": Number, "name": Text, "file": File, "line": Number, "scope": Scope, "baseType": Type, "size": Number,
        "align": Number, "offset": Number, "flags": Number, "extraData": Any
    }
    CompositeType = 18 {
        "tag": Number, "name": Text, "file": File, "line": Number, "scope": Scope, "baseType": Type, "size": Number,
        "align": Number, "offset": Number, "flags": Number, "elements": List, "runtimeLang": Number,
        "vtableHolder": Type, "templateParams": List, "identifier": Text
    }
    SubroutineType = 19 { "flags": Number, "types": List }
    CompileUnit = 20 {
        "language": Number, "file": File, "producer": Text, "isOptimized": Number, "flags": Text,
        "runtimeVersion": Number, "splitDebugFilename": Text, "emissionKind": Number, "enums": List,
        "retainedTypes": List, "subprograms": List, "globals": List, "imports": List, "dwoId": Number
    }
    Subprogram = 21 {
        "scope": Scope, "name": Text, "linkageName": Text, "file": File, "line": Number, "type": Type,
        "isLocal": Number, "isDefinition": Number, "scopeLine": Number, "containingType": Type, "virtuality": Number,
        "virtualIndex": Number, "flags": Number, "isOptimized": Number, "function": Any, "templateParams": List,
        "declaration": Scope, "variables": List
    }
    LexicalBlock = 22 { "scope": Scope, "file": File, "line": Number, "column": Number }
    LexicalBlockFile = 23 { "scope": Scope, "file": File, "discriminator": Number }
    Namespace = 24 { "scope": Scope, "file": File, "name": Text, "line": Number }
    TemplateTypeParameter = 25 { "name": Text, "type": Type }
    TemplateValueParameter = 26 { "tag": Number, "name": Text, "type": Type, "value": Any }
    GlobalVariable = 27 {
        "scope": Scope, "name": Text, "linkageName": Text, "file": File, "line": Number, "type": Type,
        "isLocal": Number, "isDefinition": Number, "variable": Any, "declaration": Type
    }
    LocalVariable = 28 {
        "tag": Number, "scope": Scope, "name": Text, "file": File, "line": Number, "type": Type, "arg": Number,
        "flags": Number
    }
    Expression = 29 {}
    ImportedEntity = 31 { "tag": Number, "scope": Scope, "entity": Any, "line": Number, "name": Text }
}
