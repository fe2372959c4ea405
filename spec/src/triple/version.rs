use std::{fmt, str::FromStr};

use super::{Fault, TargetError};

macro_rules! version {
    ($(#[$meta:meta])* $name:ident { $($constant:ident = $major:literal $minor:literal)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name {
            /// The major above the minor, so that versions compare in one step.
            numbers: u16,
        }

        impl $name {
            $(#[doc = concat!("Version ", $major, ".", $minor, ".")]
            pub const $constant: Self = Self::of($major, $minor);)*

            const fn of(major: u8, minor: u8) -> Self {
                Self { numbers: u16::from_be_bytes([major, minor]) }
            }

            /// The number before the dot.
            pub const fn major(self) -> u8 {
                self.numbers.to_be_bytes()[0]
            }

            /// The number after the dot.
            pub const fn minor(self) -> u8 {
                self.numbers.to_be_bytes()[1]
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("major", &self.major()).field("minor", &self.minor()).finish()
            }
        }
    };
}

version! {
    /// A shader model, such as 6.2.
    ShaderModel { V6_0=6 0 V6_1=6 1 V6_2=6 2 V6_3=6 3 V6_4=6 4 V6_5=6 5 V6_6=6 6 V6_7=6 7 V6_8=6 8 V6_9=6 9 }
}

version! {
    /// A version of DXIL. Shader model 6.N is written as DXIL 1.N.
    DxilVersion { V1_0=1 0 V1_8=1 8 V1_9=1 9 }
}

version! {
    /// The validator that a container is written for, which selects the layout of several parts.
    ValidatorVersion { V1_0=1 0 V1_1=1 1 V1_2=1 2 V1_3=1 3 V1_4=1 4 V1_5=1 5 V1_6=1 6 V1_7=1 7 V1_8=1 8 V1_9=1 9 }
}

impl ShaderModel {
    /// `6.x`: a library for offline linking, which is neither validated nor signed.
    pub const OFFLINE_LIBRARY: Self = Self::of(6, 15);
    pub(super) const LATEST: Self = Self::V6_9;
    pub(super) const V4_0: Self = Self::of(4, 0);

    /// The model with these numbers, unless it is a 6.N past the latest.
    pub fn new(major: u8, minor: u8) -> Option<Self> {
        let model = Self::of(major, minor);
        (major != 6 || model <= Self::LATEST || model == Self::OFFLINE_LIBRARY).then_some(model)
    }

    /// The DXIL version that goes with this model. For `6.x` it is 1.8, unless a triple says otherwise.
    pub fn dxil_version(self) -> DxilVersion {
        match self {
            Self::OFFLINE_LIBRARY => DxilVersion::V1_8,
            _ if self.major() == 6 => DxilVersion::of(1, self.minor()),
            _ => DxilVersion::V1_0,
        }
    }
}

impl DxilVersion {
    pub(super) const LATEST: Self = Self::of(1, ShaderModel::LATEST.minor());

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (major, minor) = numbers(text, '.')?;
        Some(Self::of(major, minor)).filter(|version| (Self::V1_0..=Self::LATEST).contains(version))
    }

    /// The oldest validator that knows this version.
    pub(super) fn first_validator(self) -> ValidatorVersion {
        ValidatorVersion { numbers: self.numbers }
    }
}

impl ValidatorVersion {
    /// Version 0.0, which marks a container as not validated.
    pub const NONE: Self = Self::of(0, 0);
    pub(super) const LATEST: Self = Self::V1_9;
}

impl FromStr for ValidatorVersion {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        if !text.split_once('.').is_some_and(|(major, minor)| is_digits(major) && is_digits(minor)) {
            return Err(Fault::ValidatorForm(text.into()).into());
        }
        match numbers(text, '.').map(|(major, minor)| Self::of(major, minor)) {
            Some(version) if version.major() == 0 && version != Self::NONE => {
                Err(Fault::ValidatorZero(text.into()).into())
            }
            Some(version) if version <= Self::LATEST => Ok(version),
            _ => Err(Fault::ValidatorRange(text.into()).into()),
        }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Two numbers around `separator`, with no signs or spaces.
pub(super) fn numbers(text: &str, separator: char) -> Option<(u8, u8)> {
    let (major, minor) = text.split_once(separator).filter(|(major, minor)| is_digits(major) && is_digits(minor))?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OFFLINE_LIBRARY => f.write_str("6.x"),
            _ => write!(f, "{}.{}", self.major(), self.minor()),
        }
    }
}

impl fmt::Display for DxilVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major(), self.minor())
    }
}

impl fmt::Display for ValidatorVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major(), self.minor())
    }
}
