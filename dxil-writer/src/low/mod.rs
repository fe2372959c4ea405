//! The low IR: an LLVM 3.7 module in which each instruction is one bitcode record.
//!
//! Constants, globals, functions, labels and instructions all live in one table of values. A function's body lists
//! its labels and instructions in order, with every definition before its uses except for a loop's phis.

mod bounds;
mod branches;
mod build;
mod calls;
mod constants;
mod cse;
#[cfg(feature = "debug-info")]
mod debug;
mod declarations;
mod fold;
mod handles;
mod instructions;
mod metadata;
mod reciprocals;
mod stops;
mod sweep;
mod text;
mod types;
mod value_map;
mod variables;
#[cfg(any(debug_assertions, test))]
mod verify;

use std::ops::{Index, Range};

pub use build::{Block, Builder, Precision};
use constants::Constants;
#[cfg(feature = "debug-info")]
pub use debug::{DebugCall, DescribedCode, Intrinsic, Location, Subject};
pub use dixel_ir::Run;
use dixel_ir::{Denormals, InstId};
use dixel_spec::{
    bitcode::{AtomicOp, BinaryOp, CastOp, Predicate},
    ops::{Attribute, DxOp},
    triple::Stage,
};
pub use handles::View;
pub use metadata::{Md, MdName, MdNode, Metadata, Width};
pub use text::{Text, Texts, spelled};
pub use types::{AddressSpace, Ty, TypeData, Types};
pub use value_map::ValueMap;
#[cfg(debug_assertions)]
pub use verify::Verifier;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Val(u32);

impl Val {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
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
    /// A constant array of `i32`s that are no values themselves. The payload is a run of the module's words.
    Words,
    /// A constant pointer cast of its operand.
    ConstantCast,
    /// A constant pointer into a global, with the operands of a `Gep`.
    ConstantGep,
    /// The payload indexes the globals.
    Global,
    /// The payload indexes the functions, and repeats the function type.
    Function,
    /// The payload indexes the views. Only handles use it, so it never reaches the output.
    View,
    Argument,
    /// The payload is its block's position in the function, from the sweep on, and whether it heads a counted loop.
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
    /// Two vectors, and a constant one of indices into them.
    ShuffleVector,
    /// Pairs of a value and a label.
    Phi,
    Alloca,
    Load,
    Store,
    Gep,
    Atomic(AtomicOp),
    CompareExchange,
    /// A view, and the index of an element. It may be marked non-uniform. Binding expands it into calls.
    Handle,
    /// The callee, the opcode, then the arguments.
    Call(DxOp),
    /// An imported or outlined function, then the arguments.
    CallImport,
    /// A label; or the label if true, the label if false and a condition.
    Branch,
    /// The selector, the default label, then pairs of a constant and a label.
    Switch,
    Return,
    Unreachable,
}

impl Op {
    /// Whether, on doubles, it needs more of a device than they do.
    #[inline]
    pub fn extends_doubles(self) -> bool {
        use CastOp::*;
        matches!(
            self,
            Self::Binary(BinaryOp::Div)
                | Self::Call(DxOp::Fma)
                | Self::Cast(UnsignedToFloat | SignedToFloat | FloatToUnsigned | FloatToSigned)
        )
    }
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

    /// The position of a global, function or view in its table.
    pub fn position(&self) -> usize {
        self.payload[0] as usize
    }

    /// That of an [`Op::Function`]. The writer needs it for every call.
    pub fn function_type(&self) -> Ty {
        Ty(self.payload[1])
    }

    #[inline]
    pub fn operand_range(&self) -> Range<usize> {
        self.payload[0] as usize..self.payload[0] as usize + self.payload[1] as usize
    }

    pub fn has_operands(&self) -> bool {
        !matches!(self.op, Op::Number | Op::Words | Op::Global | Op::Function | Op::View | Op::Label)
    }
}

pub struct Global {
    pub name: Text,
    pub value: Val,
    pub is_constant: bool,
    /// Only a global with an initialiser is internal.
    pub initializer: Option<Val>,
}

pub struct Function {
    pub name: Text,
    pub value: Val,
    /// The function type, which the value's type would point to.
    pub ty: Ty,
    /// A `dx.op` declaration has one.
    pub attribute: Option<Attribute>,
    pub stage: Stage,
    pub has_helper_lanes_in_waves: bool,
    pub is_outlined: bool,
    /// Whether no other library sees it.
    pub is_internal: bool,
    /// The struct that a mesh shader declares. The runtime holds its size against the dispatch's, even if it is unread.
    pub mesh_payload: Option<Ty>,
    /// They are values in a row.
    arguments: Run,
    /// A run of [`Module::code`]; empty for a declaration.
    body: Run,
    /// No handle stands further on in the body. Most are in its prologue.
    handles_end: u32,
}

impl Function {
    pub fn is_defined(&self) -> bool {
        self.body.len > 0
    }

    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Val> + use<> {
        (self.arguments.start..self.arguments.start + self.arguments.len).map(Val)
    }
}

#[derive(Default)]
pub struct Module {
    pub types: Types,
    insts: Vec<Inst>,
    operands: Vec<Val>,
    /// Instructions of the public IR, each with the first value that was made for it.
    origins: Vec<(Val, InstId)>,
    /// Whether a value has been made of each primitive type, and then of any other.
    types_seen: [bool; Ty::PRIMITIVES + 1],
    /// Most modules have neither, and are spared looking for them.
    has_stores: bool,
    has_aliases: bool,
    /// Whether the 16-bit types are minimum-precision ones.
    pub has_min_precision: bool,
    pub denormals: Option<Denormals>,
    /// Whether each value reaches the output. Known from the sweep on.
    live: Vec<bool>,
    /// Whether a float division is among those.
    divides_floats: bool,
    /// The sweep's list of values to visit.
    pending: Vec<Val>,
    swept_blocks: Vec<branches::SweptBlock>,
    variables: variables::Variables,
    stops: stops::Stops,
    constants: Constants,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    views: handles::Views,
    /// The labels and instructions of every function.
    code: Vec<Val>,
    /// The names of globals and functions.
    pub symbols: Texts,
    pub metadata: Metadata,
    set_aside: declarations::SetAside,
    /// Empty, unless this is the debug module.
    #[cfg(feature = "debug-info")]
    pub described: Vec<DescribedCode>,
    #[cfg(feature = "debug-info")]
    intrinsics: [Option<debug::Callee>; 2],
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
        self.types_seen = Default::default();
        self.has_stores = false;
        self.has_aliases = false;
        self.live.clear();
        self.divides_floats = false;
        self.variables.clear();
        self.stops.clear();
        self.constants.clear();
        self.code.clear();
        self.symbols.clear();
        self.globals.clear();
        self.functions.clear();
        self.views.clear();
        self.metadata.clear();
        #[cfg(feature = "debug-info")]
        {
            self.described.clear();
            self.intrinsics = Default::default();
        }
    }

    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    /// Whether a value of a primitive type has been made.
    pub fn has_value_of(&self, ty: Ty) -> bool {
        self.types_seen[ty.0 as usize]
    }

    /// Every value, and the pool that [`Inst::operand_range`] indexes.
    pub fn tables(&self) -> (&[Inst], &[Val]) {
        (&self.insts, &self.operands)
    }

    pub fn operand_count(&self) -> usize {
        self.operands.len() + self.constants.words.len()
    }

    #[inline]
    pub fn operands_of(&self, inst: &Inst) -> &[Val] {
        &self.operands[inst.operand_range()]
    }

    #[inline]
    pub fn operands(&self, value: Val) -> &[Val] {
        self.operands_of(&self[value])
    }

    pub fn set_operand(&mut self, value: Val, index: usize, operand: Val) {
        let range = self[value].operand_range();
        self.operands[range][index] = operand;
    }

    pub fn set_mark(&mut self, value: Val, mark: Mark) {
        self.insts[value.index()].mark = mark;
    }

    /// The mark of a precise call. The validator refuses one on minimum-precision operands.
    fn precise_mark(&self, arguments: &[Val]) -> Mark {
        let is_loose = self.has_min_precision && arguments.iter().any(|&argument| self[argument].ty.bits() == 16);
        if is_loose { Mark::None } else { Mark::Precise }
    }

    /// The instruction of the public IR that an instruction was made for.
    pub fn origin(&self, value: Val) -> InstId {
        let earlier = self.origins.partition_point(|&(first, _)| first <= value);
        self.origins[..earlier].last().map_or(InstId::at(0), |&(_, origin)| origin)
    }

    /// Gives the values that follow their origin.
    #[inline]
    pub fn set_origin(&mut self, origin: InstId) {
        self.origins.push((Val(self.insts.len() as u32), origin));
    }

    #[inline]
    pub fn is_live(&self, value: Val) -> bool {
        self.live.get(value.index()).is_some_and(|&live| live)
    }

    #[inline]
    fn add(&mut self, op: Op, mark: Mark, ty: Ty, payload: [u32; 2]) -> Val {
        self.types_seen[Ty::PRIMITIVES.min(ty.0 as usize)] = true;
        self.insts.push(Inst { op, mark, ty, payload });
        Val(self.insts.len() as u32 - 1)
    }

    /// Adds a value that no instruction makes.
    fn add_leaf(&mut self, op: Op, ty: Ty, payload: [u32; 2]) -> Val {
        self.add(op, Mark::None, ty, payload)
    }

    #[inline]
    fn store_operands(&mut self, operands: &[Val]) -> [u32; 2] {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        [start, operands.len() as u32]
    }

    /// The alignment in bytes of a variable or an access, by the module's data layout. DXC's vectors promise no more
    /// than four, and a library's parameter may point to one of them.
    #[inline]
    pub fn alignment(&self, ty: Ty) -> u32 {
        let natural = self.types.alignment(ty, !self.has_min_precision);
        if let Some(TypeData::Vector(..)) = self.types.get(ty) { natural.min(4) } else { natural }
    }

    /// It is a constant unless it is groupshared.
    pub fn add_global(&mut self, name: Text, ty: Ty, space: AddressSpace, initializer: Option<Val>) -> Val {
        let pointer = self.types.pointer(ty, space);
        let value = self.add_leaf(Op::Global, pointer, [self.globals.len() as u32, 0]);

        self.globals.push(Global { name, value, is_constant: space == AddressSpace::Default, initializer });
        value
    }

    pub fn global_bytes(&self, global: Val) -> u32 {
        self.types.size(self.types.pointee(self[global].ty).0, !self.has_min_precision)
    }

    /// A variable of each invocation, which starts as zero.
    pub fn add_static(&mut self, name: Text, ty: Ty) -> Val {
        let zero = match self.types.get(ty) {
            Some(TypeData::Array(element, length)) => {
                let zero = self.number(element, 0);
                self.aggregate(ty, &vec![zero; length as usize])
            }
            _ => self.number(ty, 0),
        };
        let value = self.add_global(name, ty, AddressSpace::Default, Some(zero));
        let position = self[value].position();
        self.globals[position].is_constant = false;
        value
    }

    /// `signature` is the result's type, then the parameters'.
    pub fn add_function(&mut self, name: Text, signature: &[Ty], attribute: Option<Attribute>) -> Val {
        let first = self.insts.len();
        for &ty in signature[1..].iter().filter(|_| attribute.is_none()) {
            self.add_leaf(Op::Argument, ty, [0; 2]);
        }
        let (arguments, ty) = (Run::between(first, self.insts.len()), self.types.function(signature));
        let pointer = self.types.pointer(ty, AddressSpace::Default);
        let value = self.add_leaf(Op::Function, pointer, [self.functions.len() as u32, ty.0]);
        self.functions.push(Function {
            name,
            value,
            ty,
            attribute,
            stage: Stage::Library,
            has_helper_lanes_in_waves: false,
            is_outlined: false,
            is_internal: false,
            mesh_payload: None,
            arguments,
            body: Run::default(),
            handles_end: 0,
        });
        value
    }

    #[inline]
    pub fn function(&self, value: Val) -> &Function {
        &self.functions[self[value].position()]
    }

    pub fn symbol(&self, function: Val) -> &str {
        &self.symbols[self.function(function).name]
    }

    pub fn body(&self, function: Val) -> &[Val] {
        &self.code[self.function(function).body.range()]
    }

    /// The `dx.op` calls of a function, in order.
    pub fn calls(&self, function: Val) -> impl Iterator<Item = (Val, DxOp)> {
        self.body(function).iter().filter_map(|&value| match self[value].op {
            Op::Call(op) => Some((value, op)),
            _ => None,
        })
    }

    /// Makes `value`, which must have an operand, stand for `original`.
    pub fn alias(&mut self, value: Val, original: Val) {
        self.set_operand(value, 0, original);
        self.insts[value.index()].op = Op::Alias;
        self.has_aliases = true;
    }

    #[inline]
    pub fn resolve(&self, mut value: Val) -> Val {
        while self.has_aliases && self[value].op == Op::Alias {
            std::hint::cold_path();
            value = self.operands(value)[0];
        }
        value
    }
}
