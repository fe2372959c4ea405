//! Variables, and where they live.
//!
//! A variable is split into leaves: one flat array of scalars for each path through its structs.
//!
//! ```text
//! struct { float2 uv; uint id; } v[3];        leaf 0: 6 floats, v[i].uv[j] at 2 * i + j
//!                                             leaf 1: 3 uints
//! ```
//!
//! A leaf's home is SSA slots, unless functions share it or a computed index needs it in memory. That need shows only
//! during a walk. The walk notes a demand and goes on; its program is thrown away, and the next walk puts the leaf in
//! memory from the start. So most shaders take one walk, and no load or store is built only to be removed.
//!
//! A resource's origin never goes to memory, where it would be forgotten, and nor does an object.
//! Only what other shaders see keeps its type.

mod buffers;
mod copies;
mod indexing;
mod linkage;
mod parts;
mod pointers;
mod propagation;
mod read_through;
mod transfers;

use std::ops::Range;

use dixel_ir::{self as ir, Contents, Function, GlobalId, Map, Piece, Set, Space, Type, op::Op};
pub use indexing::Dimension;
pub use parts::Part;
pub use pointers::Pointer;
use pointers::{Offset, Term};
use propagation::WholeCopy;
pub use propagation::propagate_copies;

use crate::{Array, ArrayId, Position, Value, Whole, WholeId, ssa::Slot, walk::Walker};

/// Up to this many elements, a computed index becomes a chain of selects.
const MAX_SELECTS: u32 = 4;
/// Longer leaves go to memory if a loop writes them, which would take a phi for each element.
const MAX_CARRIED: u32 = 256;
/// Longer leaves go to memory at once.
const MAX_SLOTS: u32 = 1 << 14;
/// After this many walks of a function, every leaf that might need memory gets it, so the next walk is the last.
const MAX_OPTIMISTIC_WALKS: u32 = 3;

/// A leaf by its variable and its number within that. It is the same in every walk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LeafName {
    variable: ir::Operand,
    number: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct LeafId(u32);

impl LeafId {
    fn plus(self, count: u32) -> Self {
        Self(self.0 + count)
    }
}

#[derive(Clone, Copy)]
struct Leaf {
    name: LeafName,
    piece: Piece,
    length: u32,
    home: Home,
    /// Whether a precise store has reached it. The branches that choose what a load finds are then precise too.
    is_precise: bool,
}

#[derive(Clone, Copy)]
enum Home {
    Slots(Slot),
    Memory(ArrayId),
}

#[derive(Default)]
pub struct Variables {
    leaves: Vec<Leaf>,
    /// The computed indices of pointers.
    terms: Vec<Term>,
    /// The computed parts of addresses in buffers.
    bases: Vec<buffers::Base>,
    /// The leaves that this walk has found to need memory.
    demands: Vec<LeafName>,
    pub whole_copies: Vec<WholeCopy>,
}

#[derive(Clone, Copy, Default)]
pub struct VariablesMark {
    leaves: usize,
    terms: usize,
    bases: usize,
    demands: usize,
    whole_copies: usize,
}

impl Variables {
    pub fn mark(&self) -> VariablesMark {
        let Self { leaves, terms, bases, demands, whole_copies } = self;
        VariablesMark {
            leaves: leaves.len(),
            terms: terms.len(),
            bases: bases.len(),
            demands: demands.len(),
            whole_copies: whole_copies.len(),
        }
    }

    /// An older leaf stays precise, since the store that made it so is in the loop whether that is unrolled or not.
    pub fn rewind(&mut self, to: &VariablesMark) {
        let Self { leaves, terms, bases, demands, whole_copies } = self;
        leaves.truncate(to.leaves);
        terms.truncate(to.terms);
        bases.truncate(to.bases);
        demands.truncate(to.demands);
        whole_copies.truncate(to.whole_copies);
    }

    #[inline]
    fn leaf(&self, id: LeafId) -> &Leaf {
        &self.leaves[id.0 as usize]
    }
}

/// What earlier walks of the module have settled.
#[derive(Default)]
pub struct Homes {
    need_memory: Set<LeafName>,
    /// With no recursion, every instance of a variable can have the same array.
    arrays: Map<LeafName, ArrayId>,
    /// By global. Only those that the current function mentions are up to date.
    globals: Vec<Option<Pointer>>,
    /// The groupshared variables that are dispatched to mesh shaders.
    dispatched: Map<GlobalId, Option<WholeId>>,
    /// The private variables that the functions of a library share, in order.
    pub lasting: Vec<GlobalId>,
    /// How many functions of the module have been begun.
    functions: u32,
    /// How many walks of the current function have been thrown away.
    failed_walks: u32,
}

impl Homes {
    pub fn begin_module(&mut self, ir: &Contents) {
        self.need_memory.clear();
        self.arrays.clear();
        self.globals.clear();
        self.globals.resize(ir.globals.len(), None);
        self.functions = 0;
        self.lasting.clear();
        self.dispatched.clear();
        let is_shared_struct =
            |ty| matches!(ir.types.pointee(ty), Some((ty, Space::Shared)) if ir.types.members(ty).is_some());
        if !ir.globals.iter().any(|global| is_shared_struct(global.ty)) {
            return;
        }
        for inst in ir.insts.iter().filter(|inst| inst.op == Op::DispatchMesh) {
            if let ir::Operand::Global(id) = ir.operands(inst)[1]
                && is_shared_struct(ir.globals[id.index()].ty)
            {
                self.dispatched.insert(id, None);
            }
        }
    }

    pub fn begin_function(&mut self) {
        self.functions += 1;
        self.failed_walks = 0;
    }

    fn has_given_up(&self) -> bool {
        self.failed_walks >= MAX_OPTIMISTIC_WALKS
    }

    /// Grants the demands of a walk. Tells whether there were any, so that it must be done again.
    pub fn grant(&mut self, variables: &mut Variables) -> bool {
        if variables.demands.is_empty() {
            return false;
        }
        debug_assert!(!self.has_given_up(), "a leaf needs memory though all that might have it");
        self.failed_walks += 1;
        self.need_memory.extend(variables.demands.drain(..));
        true
    }

    pub fn has_global(&self, id: GlobalId) -> bool {
        self.globals[id.index()].is_some()
    }

    pub fn global(&self, id: GlobalId) -> Pointer {
        self.globals[id.index()].unwrap_or_else(|| unreachable!("a function declares the globals that it mentions"))
    }
}

impl Walker<'_> {
    /// Gives a function its own private variables, all unset. Shared ones keep their arrays from one to the next.
    pub fn declare_globals(&mut self, function: Function) {
        if self.kept.homes.functions == 1 {
            (0..self.ir.globals.len()).for_each(|index| self.declare_global(GlobalId::at(index)));
        } else {
            // A trace may come upon one that the code does not mention.
            if self.traces() {
                self.kept.homes.globals.fill(None);
            }
            // Each function of a library mentions few of them.
            self.ir.mentioned_globals([function]).into_iter().for_each(|id| self.declare_global(id));
        }
    }

    fn declare_global(&mut self, id: GlobalId) {
        let variable = ir::Operand::Global(id);
        let pointer = match self.kept.homes.dispatched.get_mut(&id) {
            Some(whole) => Pointer::to(*whole.get_or_insert_with(|| self.now.program.add_whole(Whole::Shared(id)))),
            None => {
                let is_shared = matches!(self.ir.types.pointee(self.ir.type_of(variable)), Some((_, Space::Shared)))
                    || self.kept.homes.lasting.binary_search(&id).is_ok();
                self.declare(variable, self.pointee(variable), is_shared.then_some(id))
            }
        };
        self.kept.homes.globals[id.index()] = Some(pointer);
    }

    /// `shared` is the variable itself, if it is groupshared or lasting.
    #[inline]
    fn declare(&mut self, variable: ir::Operand, ty: Type, shared: Option<GlobalId>) -> Pointer {
        let first = LeafId(self.now.variables.leaves.len() as u32);
        let mut name = LeafName { variable, number: 0 };
        match ty.numeric() {
            Some(numeric) if !numeric.is_long() => {
                self.add_leaf(name, Piece::Numbers(numeric), numeric.scalars(), shared)
            }
            _ => self.ir.types.for_each_leaf(ty, 1, &mut |piece, copies| {
                self.add_leaf(name, piece, copies * piece.numeric().scalars(), shared);
                name.number += 1;
            }),
        }
        Pointer::Split { leaf: first, offset: Offset::ZERO }
    }

    fn add_leaf(&mut self, name: LeafName, piece: Piece, length: u32, shared: Option<GlobalId>) {
        let home = self.home_for(name, piece, length, shared);
        self.now.variables.leaves.push(Leaf { name, piece, length, home, is_precise: false });
    }

    #[inline]
    fn home_for(&mut self, name: LeafName, piece: Piece, length: u32, shared: Option<GlobalId>) -> Home {
        let scalar = piece.numeric().scalar;
        let homes = &mut self.kept.homes;
        let may_need_memory = length > MAX_SELECTS && (homes.has_given_up() || homes.need_memory.contains(&name));
        if piece.is_numbers() && (shared.is_some() || may_need_memory || length > MAX_SLOTS) {
            let array = Array { scalar, length, shared };
            let array = *homes.arrays.get_or_insert_with(name, || self.now.program.add_array(array));
            // An earlier instance of the variable, or an earlier walk, may have used the array.
            self.note_store(array);
            return Home::Memory(array);
        }
        self.kept.work += 4 * length as usize;
        Home::Slots(self.now.ssa.add_slots(length, Value::unset_piece(piece)))
    }

    /// Notes that the next instruction may change an array.
    pub fn note_store(&mut self, array: ArrayId) {
        let last_stores = &mut self.kept.last_stores;
        last_stores.resize(self.now.program.arrays.len(), Position::at(0));
        last_stores[array.index()] = self.now.program.next_position();
    }

    fn demand_memory(&mut self, leaf: LeafId) {
        let variables = &mut self.now.variables;
        variables.demands.push(variables.leaf(leaf).name);
    }

    /// Notes that the loop which is being started may write these leaves of what `root` points to.
    pub fn list_written_leaves(&mut self, root: Pointer, leaves: Range<u32>) {
        let Pointer::Split { leaf: first, .. } = root else { return };
        for leaf in leaves.map(|number| first.plus(number)) {
            match *self.now.variables.leaf(leaf) {
                Leaf { home: Home::Slots(_), piece: Piece::Numbers(_), length, .. } if length > MAX_CARRIED => {
                    self.demand_memory(leaf)
                }
                Leaf { home: Home::Slots(slot), length, .. } => self.kept.scratch.slots.push((slot, length)),
                Leaf { home: Home::Memory(array), .. } => self.now.program.written_arrays.push(array),
            }
        }
    }
}
