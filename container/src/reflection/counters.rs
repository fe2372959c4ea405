//! The counters in the reflection part's `dx.counters`, and what each counts. The sorting is DXC's, oddities included:
//! every shift left and bitwise operation is unsigned, and `mad` on floats is in no sort.

use std::ops::Index;

use dixel_spec::bitcode::{BinaryOp, CastOp};

macro_rules! counters {
    ($($counter:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Counter {
            $($counter,)*
        }

        const NAMES: &[&str] = &[$($name,)*];
    };
}

counters! {
    LocalBytes "array_local_bytes",
    LocalAccesses "array_local_ldst",
    StaticBytes "array_static_bytes",
    StaticAccesses "array_static_ldst",
    GroupsharedBytes "array_tgsm_bytes",
    GroupsharedAccesses "array_tgsm_ldst",
    Atomics "atomic",
    Barriers "barrier",
    Branches "branches",
    Floats "floats",
    Cuts "gs_cut",
    Emits "gs_emit",
    Instructions "insts",
    Ints "ints",
    SignatureLoads "sig_ld",
    SignatureStores "sig_st",
    BiasedSamples "tex_bias",
    ComparedSamples "tex_cmp",
    GradientSamples "tex_grad",
    ResourceLoads "tex_load",
    Samples "tex_norm",
    ResourceStores "tex_store",
    Uints "uints",
}

impl Counter {
    pub fn of_binary(op: BinaryOp, is_float: bool) -> Self {
        use BinaryOp::*;
        match op {
            _ if is_float => Self::Floats,
            Add | Sub | Mul | Div | Rem | AShr => Self::Ints,
            UDiv | URem | Shl | LShr | And | Or | Xor => Self::Uints,
        }
    }

    /// `code` is the cast's in bitcode.
    pub fn of_cast(code: u32) -> &'static [Self] {
        match code {
            _ if code == CastOp::ZExt as u32 => &[Self::Uints],
            _ if code <= CastOp::SExt as u32 => &[Self::Ints],
            _ if code <= CastOp::FloatExt as u32 => &[Self::Floats],
            _ => &[],
        }
    }

    /// It goes by opcode, since other compilers' code has operations that ours never does.
    pub fn of_operation(opcode: u32) -> &'static [Self] {
        use Counter::*;
        match opcode {
            4 | 103 | 104 => &[SignatureLoads],
            5 | 106 | 171 | 172 => &[SignatureStores],
            6..=29 | 35 | 36 | 47 | 54..=56 | 162 | 311 => &[Floats],
            37 | 38 | 41 | 48 | 51 | 163 => &[Ints],
            30..=34 | 39 | 40 | 42..=45 | 49 | 50 | 52 | 53 | 164 => &[Uints],
            309 | 310 => &[Ints, Uints],
            60 | 62 | 73 | 223 => &[Samples],
            61 => &[BiasedSamples],
            63 => &[GradientSamples],
            64 | 65 | 74 | 224 | 254 | 255 => &[ComparedSamples],
            66 | 68 | 139 | 303 => &[ResourceLoads],
            67 | 69 | 140 | 174..=177 | 225 | 304 => &[ResourceStores],
            70 | 78 | 79 => &[Atomics],
            80 | 244..=246 => &[Barriers],
            97 => &[Emits],
            98 => &[Cuts],
            99 => &[Emits, Cuts],
            _ => &[],
        }
    }
}

/// Where an array lives. Constant tables are not counted.
#[derive(Clone, Copy)]
pub enum Memory {
    Local,
    Static,
    Groupshared,
}

impl Memory {
    pub const ALL: [Self; 3] = [Self::Local, Self::Static, Self::Groupshared];

    pub fn bytes(self) -> Counter {
        [Counter::LocalBytes, Counter::StaticBytes, Counter::GroupsharedBytes][self as usize]
    }

    pub fn accesses(self) -> Counter {
        [Counter::LocalAccesses, Counter::StaticAccesses, Counter::GroupsharedAccesses][self as usize]
    }
}

#[derive(Default)]
pub struct Counts([u32; NAMES.len()]);

impl Counts {
    #[inline]
    pub fn add(&mut self, counter: Counter, amount: u32) {
        self.0[counter as usize] = self[counter].saturating_add(amount);
    }

    #[inline]
    pub fn add_each(&mut self, counters: &[Counter]) {
        counters.iter().for_each(|&counter| self.add(counter, 1));
    }

    pub fn named(&self) -> impl Iterator<Item = (&'static str, u32)> {
        NAMES.iter().copied().zip(self.0)
    }

    /// A name that is not known is passed over, as Direct3D does.
    pub fn set(&mut self, name: &[u8], count: u32) {
        if let Some(position) = NAMES.iter().position(|known| known.as_bytes() == name) {
            self.0[position] = count;
        }
    }
}

impl Index<Counter> for Counts {
    type Output = u32;

    #[inline]
    fn index(&self, counter: Counter) -> &u32 {
        &self.0[counter as usize]
    }
}
