//! The words that may stand before a declaration's type.

use crate::symbol::{Symbol, sym};

macro_rules! modifiers {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }

        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Modifiers: u64 {
                $(const $name = 1 << Position::$name as u32;)*
            }
        }

        impl Modifiers {
            #[inline]
            pub fn of(symbol: Symbol) -> Option<Self> {
                match symbol {
                    $(sym::$name => Some(Self::$name),)*
                    sym::INOUT => Some(Self::IN.union(Self::OUT)),
                    sym::GNU_INLINE => Some(Self::INLINE),
                    _ => None,
                }
            }
        }
    };
}

modifiers! {
    TYPEDEF CONST STATIC EXTERN INLINE EXPORT UNIFORM VOLATILE GROUPSHARED SHARED IN OUT
    ROW_MAJOR COLUMN_MAJOR UNORM SNORM PRECISE GLOBALLYCOHERENT REORDERCOHERENT
    LINEAR CENTROID NOINTERPOLATION NOPERSPECTIVE SAMPLE CENTER
    POINT LINE TRIANGLE LINEADJ TRIANGLEADJ VERTICES INDICES PRIMITIVES PAYLOAD
}

impl Modifiers {
    /// Those that become part of the type.
    pub const OF_TYPES: Self = Self::CONST
        .union(Self::ROW_MAJOR)
        .union(Self::COLUMN_MAJOR)
        .union(Self::UNORM)
        .union(Self::SNORM)
        .union(Self::GLOBALLYCOHERENT)
        .union(Self::REORDERCOHERENT);
    pub const INTERPOLATION: Self = Self::LINEAR
        .union(Self::CENTROID)
        .union(Self::NOINTERPOLATION)
        .union(Self::NOPERSPECTIVE)
        .union(Self::SAMPLE)
        .union(Self::CENTER);
    pub const PRIMITIVE: Self =
        Self::POINT.union(Self::LINE).union(Self::TRIANGLE).union(Self::LINEADJ).union(Self::TRIANGLEADJ);
    pub const MESH_OUTPUT: Self = Self::VERTICES.union(Self::INDICES).union(Self::PRIMITIVES);

    /// The first one's spelling.
    pub fn name(self) -> String {
        self.iter_names().next().map_or(String::new(), |(name, _)| name.to_ascii_lowercase())
    }
}
