//! The legal program: one function with no calls, in SSA form over scalars.
//!
//! Operations still work on whole vectors, as in the IR, but each operand is a list of scalar [`Value`]s. So taking
//! a composite apart or putting one together is no instruction.
//!
//! Control flow keeps its structure. Paths meet at a [`Join`], which they reach by a [`Kind::Jump`]:
//!
//! ```text
//! If        then…  Jump   Else  otherwise…  Jump   Merge
//! Switch    Merge  case…  Merge  case…  Jump   Merge        each case is a join too
//! Loop      body…  Repeat   Merge                           a `break` jumps to the `Merge`
//! ```
//!
//! An inlined call with an early return, or an unrolled loop with a `break`, is just jumps and a `Merge`.

use std::ops::{Index, IndexMut};

use dixel_ir::{Form, Function, GlobalId, Hint, InstId, Run, Scalar, Type, Varying, op::Op};

use crate::value::{Constants, Definition, Value, ValueData};

/// Defines an index into one of the program's tables.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident: $table:ident[$item:ty];)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Program {
            type Output = $item;

            #[inline]
            fn index(&self, id: $name) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$name> for Program {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self.$table[id.index()]
            }
        }
    )*};
}

ids! {
    /// Where an instruction stands.
    Position: insts[Inst];
    JoinId: joins[Join];
    PhiId: phis[Phi];
    PlaceId: places[Place];
    ArrayId: arrays[Array];
    WholeId: wholes[Whole];
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Absent,
    /// A run of [`Program::scalars`].
    Value {
        ty: Type,
        scalars: Run,
    },
    Resource(Resource),
    Place(PlaceId),
    Varying(Varying),
    Function(Function),
    /// Whether this read of a resource found its memory mapped.
    Status(Position),
}

const _: () = assert!(size_of::<Operand>() == 16);

/// A resource, as one instruction uses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resource {
    /// What the instruction takes it for. The origin's type may differ in being globally coherent.
    pub ty: Type,
    /// See [`Program::origin`].
    pub(crate) origin: Value,
    pub index: Value,
    pub is_non_uniform: bool,
}

/// Where a load, store or atomic operation goes.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// The elements of an array from `index * scale + offset` on.
    Elements { array: ArrayId, index: Option<Value>, scale: u32, offset: u32 },
    /// The part of a whole that a path of indices leads to.
    Part { whole: WholeId, path: Run },
    /// A number in a resource, for an atomic operation.
    Resource { resource: Resource, coordinates: Run },
}

/// The scalars of one path through a variable's structs, in memory.
#[derive(Clone, Copy, Debug)]
pub struct Array {
    pub scalar: Scalar,
    pub length: u32,
    /// The groupshared or lasting variable that it is part of, which all functions of the module share.
    pub shared: Option<GlobalId>,
}

/// Memory that other shaders see, so that it keeps its type.
#[derive(Clone, Copy, Debug)]
pub enum Whole {
    /// What one of the function's parameters points to.
    Parameter {
        position: u32,
        ty: Type,
        form: Form,
    },
    /// A groupshared variable that is dispatched to mesh shaders.
    Shared(GlobalId),
    MeshPayload(Type),
    /// A copy of a variable, to hand to another stage.
    Payload(Type),
    /// A copy of a variable, to hand to an imported or outlined function.
    Argument(Type, Form),
    /// One record of a node's input or output.
    Record {
        ty: Type,
        records: Value,
        index: Value,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub kind: Kind,
    /// The instruction of the IR that it was made for.
    pub source: InstId,
}

/// An operation of the IR. Of those that are about flow, variables, composites or handles, only these are left:
///
/// - `Load` and `Store` of a scalar, vector or matrix, or of an object or resource in a whole;
/// - `Parameter`, with its position, `MeshPayload`, with its place, and one `Return` at the end;
/// - `Call` of an imported or outlined function;
/// - `Select`, with a condition for each scalar.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub op: Op,
    pub ty: Type,
    /// A run of [`Program::operands`].
    pub operands: Run,
    /// The first of its results, which are numbered in a row.
    pub result: Value,
    /// Whether the IR marks it precise.
    pub is_precise: bool,
    /// A bit for each result on which something precise depends. The last stands for all further results too.
    pub precise_results: u16,
}

impl Operation {
    #[inline]
    pub fn result_bit(component: u32) -> u16 {
        1 << component.min(u16::BITS - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Operation(Operation),
    /// One of a run of constants, by a computed index.
    Lookup {
        table: Run,
        index: Value,
        result: Value,
    },
    /// Gives `true`, in a way that no optimiser may see through.
    OpaqueTrue(Value),
    /// Gives a value that could not be decided. Only a resource's origin is ever left so.
    Unknown(Value),
    /// A place for a debugger to stop at. It has a result for each held value: a copy that no other code uses.
    Stop {
        held: Run,
        result: Value,
    },
    /// The condition is the join's.
    If {
        join: JoinId,
        hint: Option<Hint>,
    },
    Else(JoinId),
    /// The selector is the condition of `exit`. `cases` is a run of [`Program::cases`].
    Switch {
        exit: JoinId,
        cases: Run,
        default: JoinId,
        hint: Option<Hint>,
    },
    /// The header's first edge comes from here, and its second from the `Repeat`.
    Loop {
        header: JoinId,
        exit: JoinId,
        /// The arrays from outside that the loop may write, as a run of [`Program::written_arrays`].
        writes: Run,
    },
    /// The end of the innermost loop's body.
    Repeat {
        hint: Option<Hint>,
        /// Whether a counter is sure to end the loop.
        is_counted: bool,
    },
    Jump(Edge),
    Merge(JoinId),
}

/// A value of a switch's selector. It leads to `join` by that join's first edge.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub value: u32,
    pub join: JoinId,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub join: JoinId,
    /// Which of each phi's incoming values it brings.
    pub number: u32,
}

/// A place where paths meet. Joins are numbered in the order in which they are opened.
#[derive(Clone, Copy, Debug)]
pub struct Join {
    /// Where the paths have not parted yet.
    pub opened_at: Position,
    /// Where its `Merge` is, or the `Repeat` of a loop's header.
    pub(crate) closed_at: Position,
    pub edge_count: u32,
    /// The value on which an `If` or `Switch` parts the paths.
    pub condition: Option<Value>,
    pub(crate) phis: Run,
}

#[derive(Clone, Copy, Debug)]
pub struct Phi {
    pub result: Value,
    pub(crate) join: JoinId,
    /// A value for each edge.
    pub(crate) incoming: Run,
}

#[derive(Default)]
pub struct Program {
    pub insts: Vec<Inst>,
    pub operands: Vec<Operand>,
    /// The pool that runs of scalars lie in.
    pub(crate) values: Vec<Value>,
    /// By computed value.
    pub(crate) definitions: Vec<Definition>,
    pub joins: Vec<Join>,
    pub(crate) phis: Vec<Phi>,
    pub cases: Vec<Case>,
    pub written_arrays: Vec<ArrayId>,
    pub(crate) places: Vec<Place>,
    /// These three are the whole module's. A function uses only some.
    pub arrays: Vec<Array>,
    pub wholes: Vec<Whole>,
    pub(crate) constants: Constants,
}

impl Operand {
    /// Void unless it is a value or a resource.
    #[inline]
    pub fn ty(self) -> Type {
        match self {
            Self::Value { ty, .. } | Self::Resource(Resource { ty, .. }) => ty,
            _ => Type::VOID,
        }
    }

    /// One component of an operand of a componentwise operation.
    pub fn component(self, index: u32) -> Self {
        match self {
            Self::Value { ty, scalars } => Self::Value { ty: scalar_type(ty), scalars: scalars.part(index, 1) },
            other => other,
        }
    }
}

pub(crate) fn scalar_type(ty: Type) -> Type {
    ty.numeric().map_or(ty, |numeric| numeric.scalar.ty())
}

impl Program {
    pub fn computed_count(&self) -> usize {
        self.definitions.len()
    }

    #[inline]
    pub fn data(&self, value: Value) -> ValueData {
        self.constants.data(value)
    }

    /// The bits of a constant. An unset one counts as zero.
    #[inline]
    pub(crate) fn as_bits(&self, value: Value) -> Option<u64> {
        match value.small_word() {
            Some(word) => Some(word.into()),
            None if value.is_constant() => self.bits_of_constant(value),
            None => None,
        }
    }

    #[inline(never)]
    fn bits_of_constant(&self, value: Value) -> Option<u64> {
        match self.data(value) {
            ValueData::Number(literal) => Some(literal.bits()),
            ValueData::Unset(_) => Some(0),
            ValueData::Computed(_) | ValueData::NoObject(_) | ValueData::Origin(_) => None,
        }
    }

    #[inline]
    pub fn as_u32(&self, value: Value) -> Option<u32> {
        self.as_bits(value).map(|bits| bits as u32)
    }

    /// The bits of a constant integer or truth value. An unset one is none, since a writer may pick any.
    pub(crate) fn as_integer(&self, value: Value) -> Option<u64> {
        match self.data(self.resolve(value)) {
            ValueData::Number(literal) if !literal.scalar.is_float() => Some(literal.bits()),
            _ => None,
        }
    }

    #[inline]
    pub fn scalars(&self, run: Run) -> &[Value] {
        &self.values[run.range()]
    }

    /// The scalars of an operand; none for one that is no value.
    #[inline]
    pub fn scalars_of(&self, operand: Operand) -> &[Value] {
        if let Operand::Value { scalars, .. } = operand { self.scalars(scalars) } else { &[] }
    }

    /// One scalar of an operand that is a value.
    #[inline]
    pub fn component_of(&self, operand: Operand, index: u32) -> Value {
        let Operand::Value { scalars, .. } = operand else { unreachable!("the verifier demands a value") };
        debug_assert!(index < scalars.len);
        self.values[(scalars.start + index) as usize]
    }

    pub(crate) fn scalar_of(&self, operand: Operand) -> Value {
        self.component_of(operand, 0)
    }

    /// Those since a join was opened.
    pub(crate) fn insts_from(&self, join: JoinId) -> &[Inst] {
        &self.insts[self[join].opened_at.index()..]
    }

    #[inline]
    pub fn operands_of(&self, operation: &Operation) -> &[Operand] {
        &self.operands[operation.operands.range()]
    }

    #[inline]
    pub(crate) fn definition(&self, value: Value) -> Option<Definition> {
        Some(self.definitions[value.number()?])
    }

    /// What a value stands for, past redundant phis.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(Definition::Alias(original)) = self.definition(value) {
            value = original;
        }
        value
    }

    /// A phi is redundant if its result [resolves](Self::resolve) to another value.
    #[inline]
    pub fn phis_of(&self, join: JoinId) -> &[Phi] {
        &self.phis[self[join].phis.range()]
    }

    /// What a phi is when its join is reached by the edge of this number.
    #[inline]
    pub fn incoming(&self, phi: &Phi, edge: u32) -> Value {
        debug_assert!(edge < phi.incoming.len);
        self.values[(phi.incoming.start + edge) as usize]
    }

    pub(crate) fn phi_of(&self, value: Value) -> Option<&Phi> {
        if let Definition::Phi(phi) = self.definition(value)? { Some(&self[phi]) } else { None }
    }

    /// The operation that a value is a result of, and which of the results it is.
    #[inline]
    pub fn producer(&self, value: Value) -> Option<(Position, &Operation, u32)> {
        let Definition::Result(position) = self.definition(value)? else { return None };
        let Kind::Operation(operation) = &self[position].kind else { return None };
        Some((position, operation, (value.number()? - operation.result.number()?) as u32))
    }

    /// The values between which a phi or select chooses. `None` for any other value, or one from before `start`.
    pub fn choices(&self, value: Value, start: Position) -> Option<[&[Value]; 2]> {
        if let Some(&Phi { join, incoming, .. }) = self.phi_of(value) {
            return (self[join].opened_at >= start).then(|| [self.scalars(incoming), &[]]);
        }
        let (position, operation, component) = self.producer(value)?;
        match (operation.op, self.operands_of(operation)) {
            (Op::Select, &[_, if_true, if_false]) if position >= start => {
                Some([if_true, if_false].map(|side| self.scalars_of(side.component(component))))
            }
            _ => None,
        }
    }
}

/// Building.
impl Program {
    pub(crate) fn begin_module(&mut self) {
        self.arrays.clear();
        self.wholes.clear();
        self.constants.clear();
    }

    #[inline]
    pub(crate) fn next_position(&self) -> Position {
        Position::at(self.insts.len())
    }

    #[inline]
    pub(crate) fn next_result(&self) -> Value {
        Value::computed(self.definitions.len())
    }

    /// Numbers the results of the next instruction, and gives the first.
    #[inline]
    pub(crate) fn add_results(&mut self, count: u32) -> Value {
        let first = self.next_result();
        let definition = Definition::Result(self.next_position());
        for _ in 0..count {
            self.definitions.push(definition);
        }
        first
    }

    pub(crate) fn add_phi(&mut self, join: JoinId, incoming: &[Value]) -> Value {
        let result = self.next_result();
        self.definitions.push(Definition::Phi(PhiId::at(self.phis.len())));
        let incoming = self.add_values(incoming);
        self.phis.push(Phi { result, join, incoming });
        result
    }

    /// Gives a phi of a loop's header its value for the next round.
    pub(crate) fn set_repeated(&mut self, phi: PhiId, value: Value) {
        let from_latch = self[phi].incoming.start as usize + 1;
        self.values[from_latch] = value;
    }

    /// The run of the values that have been pushed since there were `start`.
    #[inline]
    pub(crate) fn values_since(&self, start: usize) -> Run {
        Run::between(start, self.values.len())
    }

    #[inline]
    pub(crate) fn add_values(&mut self, values: &[Value]) -> Run {
        let start = self.values.len();
        // Most runs are too short to be worth a call of `memcpy`.
        match *values {
            [value] => self.values.push(value),
            _ => self.values.extend_from_slice(values),
        }
        self.values_since(start)
    }

    #[inline]
    pub(crate) fn add_value(&mut self, value: Value) -> Run {
        self.values.push(value);
        self.values_since(self.values.len() - 1)
    }

    pub(crate) fn add_place(&mut self, place: Place) -> PlaceId {
        self.places.push(place);
        PlaceId::at(self.places.len() - 1)
    }

    pub(crate) fn add_array(&mut self, array: Array) -> ArrayId {
        self.arrays.push(array);
        ArrayId::at(self.arrays.len() - 1)
    }

    pub(crate) fn add_whole(&mut self, whole: Whole) -> WholeId {
        self.wholes.push(whole);
        WholeId::at(self.wholes.len() - 1)
    }
}
