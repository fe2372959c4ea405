//! The made-up inputs of one run, which both sides share.

use std::hash::{BuildHasher, Hash};

use dixel_spec::resource::ResourceClass;
use dixel_validator_shim::module::Type;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    effects::Place,
    number::Number,
    real::{Real, encode},
    value::Descriptor,
};

/// What a scalar is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Int(u32),
    Float(u32),
}

impl Format {
    pub fn of(ty: &Type) -> Option<Self> {
        match *ty {
            Type::Int(width) => Some(Self::Int(width)),
            _ => ty.is_float().then(|| Self::Float(ty.bits())),
        }
    }

    pub fn width(self) -> u32 {
        let (Self::Int(width) | Self::Float(width)) = self;
        width
    }
}

/// The kind of inputs that a run gets. Tame ones reach deep into a shader, and wild ones find its corners.
#[derive(Clone, Copy, PartialEq)]
enum Flavour {
    /// Counts and indices from 1 to 4, and floats in (0, 1].
    Tame,
    /// Integers to 64, and floats in (0, 1].
    Medium,
    /// Many zeros and ones, which is what switches hold.
    Switches,
    /// Integers from 0 to 7, and floats of either sign.
    Signed,
    /// Mostly small integers, but some negative or huge.
    Mixed,
    /// Any integer, and floats up to 512.
    Wild,
}

pub struct World {
    pub seed: u32,
    flavour: Flavour,
    /// Whether a coherent resource changes under a thread that keeps reading it, as if another group wrote there.
    pub has_other_groups: bool,
    /// The contents of memory before the run. Bytes have no type, so their first reader chooses what they look like.
    initial: FxHashMap<Place, Number>,
}

impl World {
    pub fn new(seed: u32) -> Self {
        use Flavour::*;
        let flavours = [Tame, Signed, Medium, Wild, Switches, Mixed];
        let flavour = flavours[seed as usize % flavours.len()];
        Self { seed, flavour, has_other_groups: false, initial: FxHashMap::default() }
    }

    /// For a shader that waits for other groups. In any other, the compilers need not read equally often.
    pub fn with_other_groups(self) -> Self {
        Self { has_other_groups: true, ..self }
    }

    /// The seeds of the runs whose integers are all 0 or 1.
    pub fn seeds_of_bits() -> impl Iterator<Item = u32> {
        (0..).filter(|&seed| Self::new(seed).flavour == Flavour::Switches)
    }

    /// Whether operations across lanes are opaque functions in this run, rather than those of a wave of one lane.
    /// That tells a minimum from a maximum, but may keep a loop from ending.
    pub fn has_opaque_waves(&self) -> bool {
        self.seed % 2 == 1
    }

    /// The width of a wave. Shaders step by it or by its logarithm, and rely on Direct3D's least, which is 4.
    pub fn lane_count(&self) -> u64 {
        [32, 4, 16, 64, 8][self.seed as usize % 5]
    }

    /// Random bits that depend on the run and the key alone.
    pub fn random(&self, key: impl Hash) -> u64 {
        let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = stir(stir(FxBuildHasher.hash_one((key, self.seed))));
        bits ^ bits >> 32
    }

    /// An index below `count`. Shaders give the first more to do, so tame runs get that.
    pub fn index(&self, key: impl Hash, count: u32) -> u32 {
        match self.flavour {
            Flavour::Tame | Flavour::Switches => 0,
            _ => (self.random(key) % u64::from(count.max(1))) as u32,
        }
    }

    /// An input. Floats have few bits, so that every format holds them and some arithmetic on them is exact.
    pub fn number(&self, key: impl Hash, format: Format) -> Number {
        let random = self.random(key);
        let (choice, rest) = (random % 8, random >> 3);
        let bits = match format {
            Format::Int(1) => rest,
            Format::Int(width) => match (self.flavour, choice) {
                (Flavour::Tame, _) => 1 + rest % 4,
                (Flavour::Medium, _) => 1 + rest % 64,
                (Flavour::Switches, _) => rest % 2,
                (Flavour::Mixed | Flavour::Wild, 0) => (1 + rest % 8).wrapping_neg(),
                (Flavour::Wild, 1) => (1u64 << (width - 1)).wrapping_sub(rest % 2),
                (Flavour::Mixed, 1) | (Flavour::Wild, _) => self.random(rest),
                (Flavour::Signed | Flavour::Mixed, _) => rest % 8,
            },
            Format::Float(width) => {
                let unit = (1 + rest % 1024) as f64 / 1024.0;
                let value = match (self.flavour, choice) {
                    (Flavour::Switches, 0..=1) => 0.0,
                    (Flavour::Switches, 2..=3) => 1.0,
                    (Flavour::Tame | Flavour::Medium | Flavour::Switches, _) => unit,
                    (Flavour::Signed, _) => 4.0 * unit - 2.0,
                    (Flavour::Mixed, _) => 8.0 * unit,
                    (Flavour::Wild, _) => (unit - 0.5) * f64::from(1 << (choice + 3)),
                };
                encode(width, value)
            }
        };
        Number::new(format.width(), bits)
    }

    /// The result of an operation that is not modelled, such as sampling. It is smooth in the floats, so that
    /// coordinates that differ by rounding give results that do.
    pub fn function(&self, key: impl Hash, floats: &[Real], format: Format) -> Real {
        let phase = (self.random(key) % 6283) as f64 / 1000.0;
        let mut angle = Real::exact(phase);
        for (position, float) in floats.iter().enumerate() {
            let weight = 3.0 / (2 + position) as f64;
            let is_finite = float.value.is_finite();
            angle.value += if is_finite { weight * float.value } else { weight };
            angle.error += weight * float.error;
        }
        let value = 0.5 + 0.45 * angle.value.sin();
        match format {
            Format::Float(width) if angle.error == 0.0 => Real::exact(Real::exact(value).rounded(width).value),
            _ => Real { value, error: angle.error.min(1.0) },
        }
    }

    /// What a place holds before the run. If nothing has read it yet, that is `made_up`.
    pub fn initial(&mut self, place: &Place, made_up: impl FnOnce(&Self) -> Number) -> Number {
        if let Some(known) = self.known(place) {
            return known;
        }
        let number = made_up(self);
        self.initial.insert(place.clone(), number);
        number
    }

    pub fn constant_offsets_read(&self) -> impl Iterator<Item = u64> {
        self.initial.keys().filter_map(|place| match *place {
            Place::Bytes { resource: Descriptor::Register { class: ResourceClass::Cbv, .. }, offset } => Some(offset),
            _ => None,
        })
    }

    pub fn known(&self, place: &Place) -> Option<Number> {
        self.initial.get(place).copied()
    }
}
