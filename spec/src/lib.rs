//! What DXIL defines, as data. The writer and any checker share these tables, never what is derived from them.
//!
//! This crate is internal to `dixel` and promises no stable API.

/// Defines an enum whose variants each have a number in the format and a name in text.
macro_rules! coded_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $code:literal $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] #[doc = ""] $(#[$doc])* $variant = $code,)*
        }

        #[doc(hidden)]
        impl $crate::Coded for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn code(self) -> u32 {
                self as u32
            }

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::Coded::name(*self))
            }
        }
    };
}

pub mod bitcode;
pub mod debug;
pub mod flags;
pub mod mangling;
pub mod names;
pub mod node;
pub mod ops;
pub mod payload;
pub mod pipeline;
pub mod ray;
pub mod rdat;
pub mod resource;
pub mod root_signature;
pub mod rows;
pub mod semantic;
pub mod subobject;
pub mod tags;
pub mod triple;

/// An enum whose variants each have a number in the format and a name in text.
pub trait Coded: Copy + 'static {
    const ALL: &'static [Self];

    fn code(self) -> u32;

    fn name(self) -> &'static str;

    fn from_code(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.code() == code)
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.name() == name)
    }
}
