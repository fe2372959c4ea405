//! Constants. Equal ones are one value.

use std::hash::BuildHasher;

use dixel_ir::{Literal, Scalar, Slots};
use half::f16;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Inst, Module, Op, Run, Ty, Val};

/// Each type's numbers below this have places of their own among the recent ones, and so need no hashing.
const SMALL: usize = 64;
/// Any other number takes one of these from the one that had it. It is believed only if it still is that number.
const SHARED_PLACES: usize = 256;
/// The numbers that most lookups find, each at the one place that its bits and type give.
const RECENT: usize = SHARED_PLACES + SMALL * Ty::PRIMITIVES;

#[derive(Clone, Copy)]
struct Number {
    bits: u64,
    ty: Ty,
    value: Val,
}

impl Number {
    /// Runs of 64 numbers get places in a row, so that counting up through a large table stays in the cache.
    fn hash(&self) -> u64 {
        let last_bits = self.bits & 63;
        FxBuildHasher.hash_one((self.bits >> 6, self.ty)).wrapping_add(last_bits | last_bits << 57)
    }
}

pub(super) struct Constants {
    /// Those of each primitive type, and then all others.
    lists: [Vec<Val>; Ty::PRIMITIVES + 1],
    recent: Box<[Val; RECENT]>,
    numbers: HashTable<Number>,
    /// By type.
    undefs: Vec<Option<Val>>,
    unset: [Option<Val>; Ty::PRIMITIVES],
    aggregates: Vec<Val>,
    aggregate_slots: Slots,
    pub words: Vec<u32>,
}

impl Default for Constants {
    fn default() -> Self {
        Self {
            lists: Default::default(),
            recent: Box::new([Val::NONE; RECENT]),
            numbers: HashTable::new(),
            undefs: Vec::new(),
            unset: Default::default(),
            aggregates: Vec::new(),
            aggregate_slots: Slots::default(),
            words: Vec::new(),
        }
    }
}

impl Constants {
    pub fn clear(&mut self) {
        let (own_places, _) = self.recent[SHARED_PLACES..].as_chunks_mut::<SMALL>();
        for (places, _) in own_places.iter_mut().zip(&self.lists).filter(|(_, list)| !list.is_empty()) {
            *places = [Val::NONE; SMALL];
        }
        self.lists.iter_mut().for_each(Vec::clear);
        self.numbers.clear();
        self.undefs.clear();
        self.unset = Default::default();
        self.aggregates.clear();
        self.aggregate_slots.clear();
        self.words.clear();
    }
}

#[inline]
fn own_place(ty: Ty, bits: u64) -> Option<usize> {
    let is_small = bits < SMALL as u64 && (ty.0 as usize) < Ty::PRIMITIVES;
    is_small.then(|| SHARED_PLACES + SMALL * ty.0 as usize + bits as usize)
}

#[inline]
fn shared_place(ty: Ty, bits: u64) -> usize {
    (bits as u32 ^ (bits as u32).wrapping_mul(0x9e37_79b9) >> 23).wrapping_add(ty.0 * 97) as usize % SHARED_PLACES
}

impl Inst {
    /// An integer's bits, with its sign extended.
    #[inline]
    pub fn signed(&self) -> i64 {
        let unused = 64 - self.ty.bits();
        (self.bits() << unused) as i64 >> unused
    }
}

impl Module {
    /// A list for each primitive type, and a last one for all other types. Each is in the order of making.
    pub fn constants(&self) -> &[Vec<Val>; Ty::PRIMITIVES + 1] {
        &self.constants.lists
    }

    fn add_constant(&mut self, op: Op, ty: Ty, payload: [u32; 2]) -> Val {
        let value = self.add_leaf(op, ty, payload);
        self.constants.lists[Ty::PRIMITIVES.min(ty.0 as usize)].push(value);
        value
    }

    /// An integer or float with these bits, less those beyond its width.
    #[inline]
    pub fn number(&mut self, ty: Ty, bits: u64) -> Val {
        match own_place(ty, bits).map(|place| self.constants.recent[place]) {
            Some(known) if known != Val::NONE => known,
            _ => self.intern_number(ty, bits),
        }
    }

    #[inline(never)]
    fn intern_number(&mut self, ty: Ty, bits: u64) -> Val {
        let bits = bits & ty.mask();
        let Some(place) = own_place(ty, bits) else {
            let recent = self.constants.recent[shared_place(ty, bits)];
            return match self.insts.get(recent.index()) {
                Some(known) if (known.op, known.ty, known.bits()) == (Op::Number, ty, bits) => recent,
                _ => self.intern_large_number(ty, bits),
            };
        };
        if self.constants.recent[place] == Val::NONE {
            self.constants.recent[place] = self.add_number(ty, bits);
        }
        self.constants.recent[place]
    }

    #[inline(never)]
    fn intern_large_number(&mut self, ty: Ty, bits: u64) -> Val {
        let fresh = Number { bits, ty, value: Val(self.insts.len() as u32) };
        let is_same = |known: &Number| (known.ty, known.bits) == (ty, bits);
        let value = self.constants.numbers.entry(fresh.hash(), is_same, Number::hash).or_insert(fresh).get().value;
        if value == fresh.value {
            self.add_number(ty, bits);
        }
        self.constants.recent[shared_place(ty, bits)] = value;
        value
    }

    #[inline]
    fn add_number(&mut self, ty: Ty, bits: u64) -> Val {
        self.add_constant(Op::Number, ty, [bits as u32, (bits >> 32) as u32])
    }

    pub fn i1(&mut self, value: bool) -> Val {
        self.number(Ty::I1, value.into())
    }

    pub fn i8(&mut self, value: u32) -> Val {
        self.number(Ty::I8, value.into())
    }

    #[inline]
    pub fn i32(&mut self, value: u32) -> Val {
        self.number(Ty::I32, value.into())
    }

    /// The integer or float nearest to `value`.
    pub fn nearest(&mut self, ty: Ty, value: f64) -> Val {
        // Hosts differ in the NaNs that they make.
        let value = if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value };
        let bits = match ty {
            Ty::F16 => Literal::nearest(Scalar::F16, value).bits(),
            Ty::F32 => (value as f32).to_bits().into(),
            Ty::F64 => value.to_bits(),
            _ => value as i64 as u64,
        };
        self.number(ty, bits)
    }

    /// What a variable holds until it is written: a zero that can be told from any other.
    pub fn unset(&mut self, ty: Ty) -> Val {
        let value = self.constants.unset[ty.0 as usize].unwrap_or_else(|| self.add_constant(Op::Number, ty, [0; 2]));
        *self.constants.unset[ty.0 as usize].insert(value)
    }

    pub fn is_unset(&self, value: Val) -> bool {
        self.constants.unset.get(self[value].ty.0 as usize) == Some(&Some(value))
    }

    pub fn undef(&mut self, ty: Ty) -> Val {
        let (undefs, place) = (&mut self.constants.undefs, ty.0 as usize);
        if undefs.len() <= place {
            undefs.resize(place + 1, None);
        }
        let value = undefs[place].unwrap_or_else(|| self.add_constant(Op::Undef, ty, [0; 2]));
        *self.constants.undefs[place].insert(value)
    }

    pub fn aggregate(&mut self, ty: Ty, elements: &[Val]) -> Val {
        let Constants { aggregates, aggregate_slots, .. } = &self.constants;
        let is_at =
            |position: usize| (self[aggregates[position]].ty, self.operands(aggregates[position])) == (ty, elements);
        let hash = match aggregate_slots.find(&(ty, elements), is_at) {
            Ok(position) => return aggregates[position],
            Err(hash) => hash,
        };
        let payload = self.store_operands(elements);
        let value = self.add_constant(Op::Aggregate, ty, payload);
        self.constants.aggregates.push(value);
        self.constants.aggregate_slots.push(hash);
        value
    }

    /// An array of the words that `fill` appends. It is for metadata, so no code reads it and equal ones stay apart.
    pub fn word_array(&mut self, fill: impl FnOnce(&mut Vec<u32>)) -> Val {
        let start = self.constants.words.len();
        fill(&mut self.constants.words);
        let Run { start, len } = Run::between(start, self.constants.words.len());
        let ty = self.types.array(Ty::I32, len);
        self.add_constant(Op::Words, ty, [start, len])
    }

    /// The elements of an [`Op::Words`].
    pub fn words_of(&self, inst: &Inst) -> &[u32] {
        &self.constants.words[inst.operand_range()]
    }

    /// A pointer to an element of a global array, with an index for each of its dimensions.
    pub fn constant_gep(&mut self, array: Val, path: &[Val]) -> Val {
        let (whole, space) = self.types.pointee(self[array].ty);
        let element = path.iter().fold(whole, |ty, _| self.types.element(ty, 0));
        let (ty, zero) = (self.types.pointer(element, space), self.i32(0));
        let payload = self.store_operands(&[&[array, zero], path].concat());
        self.add_constant(Op::ConstantGep, ty, payload)
    }

    pub fn constant_cast(&mut self, pointer: Val, ty: Ty) -> Val {
        let payload = self.store_operands(&[pointer]);
        self.add_constant(Op::ConstantCast, ty, payload)
    }

    #[inline]
    pub fn as_bits(&self, value: Val) -> Option<u64> {
        let inst = &self[value];
        (inst.op == Op::Number).then(|| inst.bits())
    }

    pub fn as_u32(&self, value: Val) -> Option<u32> {
        self.as_bits(value).map(|bits| bits as u32)
    }

    pub fn as_signed(&self, value: Val) -> Option<i64> {
        let inst = &self[value];
        (inst.op == Op::Number).then(|| inst.signed())
    }

    pub fn as_float(&self, value: Val) -> Option<f64> {
        let bits = self.as_bits(value)?;
        match self[value].ty {
            Ty::F16 => Some(f16::from_bits(bits as u16).to_f64()),
            Ty::F32 => Some(f32::from_bits(bits as u32).into()),
            Ty::F64 => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}
