//! The low IR: an LLVM 3.7 module in which each instruction is one bitcode record.
//!
//! Constants, globals, functions, labels and instructions all live in one table of values. A function's body lists
//! its labels and instructions in order, with every definition before its uses except for a loop's phis.

mod build;
mod calls;
mod fold;
mod metadata;
mod sweep;
mod types;

use std::ops::{Index, Range};

pub use build::{Block, Builder};
use dixel_ir::InstId;
use dixel_spec::{
    bitcode::{AtomicOp, BinaryOp, CastOp, Predicate},
    ops::{Attribute, DxOp},
};
use half::f16;
pub use metadata::{Md, MdNode, Metadata};
use rustc_hash::FxHashMap;
pub use types::{AddressSpace, Ty, TypeData, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Val(u32);

impl Val {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Undef,
    /// An integer or float, whose bits are the payload.
    Number,
    /// A constant array or struct of its operands.
    Aggregate,
    /// A constant pointer cast of its operand.
    ConstantCast,
    /// The payload indexes the globals.
    Global,
    /// The payload indexes the functions.
    Function,
    Argument,
    Label,
    /// Stands for its operand, until the sweep removes it.
    Alias,
    /// Holds the place of a value that could not be made. It is an error if it survives.
    Unknown,
    Binary(BinaryOp),
    Cast(CastOp),
    Compare(Predicate),
    /// The value if true, the value if false, the condition.
    Select,
    ExtractValue(u8),
    ExtractElement,
    InsertElement,
    /// Pairs of a value and a label.
    Phi,
    Alloca,
    Load,
    Store,
    Gep,
    Atomic(AtomicOp),
    CompareExchange,
    /// The callee, the opcode, then the arguments.
    Call(DxOp),
    /// An imported function, then the arguments.
    CallImport,
    /// A label; or the label if true, the label if false and a condition.
    Branch,
    /// The selector, the default label, then pairs of a constant and a label.
    Switch,
    Return,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    None,
    /// The fast-math flags of float arithmetic.
    Fast,
    /// A `dx.precise` attachment.
    Precise,
    /// A `dx.nonuniform` attachment.
    NonUniform,
    /// The two `dx.controlflow.hints` attachments.
    Branch,
    Flatten,
    /// An `llvm.loop` attachment that forbids unrolling.
    Rolled,
}

impl Mark {
    pub fn is_attached(self) -> bool {
        !matches!(self, Self::None | Self::Fast)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub mark: Mark,
    pub ty: Ty,
    /// Where the operands start and how many there are, unless the operation says otherwise.
    payload: [u32; 2],
}

const _: () = assert!(size_of::<Inst>() == 16);

impl Inst {
    pub fn bits(&self) -> u64 {
        u64::from(self.payload[1]) << 32 | u64::from(self.payload[0])
    }

    /// The position of a global or function in its table.
    pub fn position(&self) -> usize {
        self.payload[0] as usize
    }

    #[inline]
    fn operand_range(&self) -> Range<usize> {
        self.payload[0] as usize..self.payload[0] as usize + self.payload[1] as usize
    }

    fn has_operands(&self) -> bool {
        !matches!(self.op, Op::Number | Op::Global | Op::Function | Op::Label)
    }
}

pub struct Global {
    pub name: String,
    pub value: Val,
    pub is_constant: bool,
    /// Only a global with an initialiser is internal.
    pub initializer: Option<Val>,
    pub alignment: u32,
}

pub struct Function {
    pub name: String,
    pub value: Val,
    /// The function type, which the value's type would point to.
    pub ty: Ty,
    /// A `dx.op` declaration has one.
    pub attribute: Option<Attribute>,
    pub arguments: Vec<Val>,
    /// Empty for a declaration.
    pub body: Vec<Val>,
    /// Values that must be computed as written, with all that they come from.
    pub precise: Vec<Val>,
}

#[derive(Default)]
pub struct Module {
    pub types: Types,
    insts: Vec<Inst>,
    operands: Vec<Val>,
    /// The instruction of the public IR that each value was made for.
    origins: Vec<InstId>,
    /// Whether each value reaches the output. Known from the sweep on.
    live: Vec<bool>,
    pub constants: Vec<Val>,
    numbers: FxHashMap<(Ty, u64), Val>,
    small_numbers: Vec<Option<Val>>,
    undefs: Vec<Val>,
    unset: [Option<Val>; Ty::PRIMITIVES],
    aggregates: FxHashMap<(Ty, Vec<Val>), Val>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub metadata: Metadata,
}

impl Index<Val> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Val) -> &Inst {
        &self.insts[value.index()]
    }
}

impl Module {
    fn clear(&mut self) {
        self.types.clear();
        self.insts.clear();
        self.operands.clear();
        self.origins.clear();
        self.live.clear();
        self.constants.clear();
        self.numbers.clear();
        self.small_numbers.clear();
        self.small_numbers.resize(256, None);
        self.undefs.clear();
        self.unset = Default::default();
        self.aggregates.clear();
        self.globals.clear();
        self.functions.clear();
        self.metadata.clear();
    }

    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    pub fn operand_count(&self) -> usize {
        self.operands.len()
    }

    #[inline]
    pub fn operands_of(&self, inst: &Inst) -> &[Val] {
        &self.operands[inst.operand_range()]
    }

    #[inline]
    pub fn operands(&self, value: Val) -> &[Val] {
        self.operands_of(&self[value])
    }

    /// The operands of a call after its callee and opcode.
    pub fn arguments(&self, call: Val) -> &[Val] {
        &self.operands(call)[2..]
    }

    pub fn set_operand(&mut self, value: Val, index: usize, operand: Val) {
        let range = self[value].operand_range();
        self.operands[range][index] = operand;
    }

    pub fn set_mark(&mut self, value: Val, mark: Mark) {
        self.insts[value.index()].mark = mark;
    }

    pub fn origin(&self, value: Val) -> InstId {
        self.origins[value.index()]
    }

    #[inline]
    pub fn is_live(&self, value: Val) -> bool {
        self.live.get(value.index()).is_some_and(|&live| live)
    }

    #[inline]
    fn add(&mut self, op: Op, mark: Mark, ty: Ty, payload: [u32; 2], origin: InstId) -> Val {
        self.insts.push(Inst { op, mark, ty, payload });
        self.origins.push(origin);
        Val(self.insts.len() as u32 - 1)
    }

    /// Adds a value that no instruction makes.
    fn add_leaf(&mut self, op: Op, ty: Ty, payload: [u32; 2]) -> Val {
        self.add(op, Mark::None, ty, payload, InstId::at(0))
    }

    fn add_constant(&mut self, op: Op, ty: Ty, payload: [u32; 2]) -> Val {
        let value = self.add_leaf(op, ty, payload);
        self.constants.push(value);
        value
    }

    #[inline]
    fn store_operands(&mut self, operands: &[Val]) -> [u32; 2] {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        [start, operands.len() as u32]
    }

    /// An integer or float with these bits, less those beyond its width.
    #[inline]
    pub fn number(&mut self, ty: Ty, bits: u64) -> Val {
        match self.small_numbers.get(bits as usize) {
            Some(&Some(known)) if ty == Ty::I32 => known,
            _ => self.intern_number(ty, bits & ty.mask()),
        }
    }

    fn intern_number(&mut self, ty: Ty, bits: u64) -> Val {
        if let Some(&known) = self.numbers.get(&(ty, bits)) {
            return known;
        }
        let value = self.add_constant(Op::Number, ty, [bits as u32, (bits >> 32) as u32]);
        self.numbers.insert((ty, bits), value);
        if let (Ty::I32, Some(cached)) = (ty, self.small_numbers.get_mut(bits as usize)) {
            *cached = Some(value);
        }
        value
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
            Ty::F16 => f16::from_f64(value).to_bits().into(),
            Ty::F32 => (value as f32).to_bits().into(),
            Ty::F64 => value.to_bits(),
            _ => value as i64 as u64,
        };
        self.number(ty, bits)
    }

    /// What a variable holds until it is written: a zero that can be told from any other.
    pub fn unset(&mut self, ty: Ty) -> Val {
        let value = self.unset[ty.0 as usize].unwrap_or_else(|| self.add_constant(Op::Number, ty, [0; 2]));
        *self.unset[ty.0 as usize].insert(value)
    }

    pub fn is_unset(&self, value: Val) -> bool {
        self.unset.get(self[value].ty.0 as usize) == Some(&Some(value))
    }

    pub fn undef(&mut self, ty: Ty) -> Val {
        self.undefs.iter().copied().find(|&undef| self[undef].ty == ty).unwrap_or_else(|| {
            let value = self.add_constant(Op::Undef, ty, [0; 2]);
            self.undefs.push(value);
            value
        })
    }

    pub fn aggregate(&mut self, ty: Ty, elements: &[Val]) -> Val {
        let key = (ty, elements.to_vec());
        self.aggregates.get(&key).copied().unwrap_or_else(|| {
            let payload = self.store_operands(elements);
            let value = self.add_constant(Op::Aggregate, ty, payload);
            self.aggregates.insert(key, value);
            value
        })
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
        let unused = 64 - self[value].ty.bits();
        self.as_bits(value).map(|bits| (bits << unused) as i64 >> unused)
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

    /// The type of the numbers that an array, however nested, is made of.
    fn innermost(&self, ty: Ty) -> Ty {
        match self.types.get(ty) {
            Some(&TypeData::Array(element, _)) => self.innermost(element),
            _ => ty,
        }
    }

    /// Groupshared memory is writable; every other global is a constant.
    pub fn add_global(&mut self, name: String, ty: Ty, space: AddressSpace, initializer: Option<Val>) -> Val {
        let pointer = self.types.pointer(ty, space);
        let value = self.add_leaf(Op::Global, pointer, [self.globals.len() as u32, 0]);
        let alignment = (self.innermost(ty).bits() / 8).max(4);
        self.globals.push(Global { name, value, is_constant: space == AddressSpace::Default, initializer, alignment });
        value
    }

    /// `signature` is the result's type, then the parameters'.
    pub fn add_function(&mut self, name: String, signature: Vec<Ty>, attribute: Option<Attribute>) -> Val {
        let defined = signature[1..].iter().filter(|_| attribute.is_none());
        let arguments = defined.map(|&ty| self.add_leaf(Op::Argument, ty, [0; 2])).collect();
        let ty = self.types.intern(TypeData::Function(signature));
        let pointer = self.types.pointer(ty, AddressSpace::Default);
        let value = self.add_leaf(Op::Function, pointer, [self.functions.len() as u32, 0]);
        self.functions.push(Function { name, value, ty, attribute, arguments, body: Vec::new(), precise: Vec::new() });
        value
    }

    #[inline]
    pub fn function(&self, value: Val) -> &Function {
        &self.functions[self[value].position()]
    }

    /// The `dx.op` calls of a function, in order.
    pub fn calls(&self, function: Val) -> impl Iterator<Item = (Val, DxOp)> {
        self.function(function).body.iter().filter_map(|&value| match self[value].op {
            Op::Call(op) => Some((value, op)),
            _ => None,
        })
    }

    /// Makes `value`, which must have an operand, stand for `original`.
    pub fn alias(&mut self, value: Val, original: Val) {
        self.set_operand(value, 0, original);
        self.insts[value.index()].op = Op::Alias;
    }

    #[inline]
    pub fn resolve(&self, mut value: Val) -> Val {
        while self[value].op == Op::Alias {
            value = self.operands(value)[0];
        }
        value
    }
}
