//! Variables, and pointers into them.
//!
//! A variable is split into leaves: one flat array for each path through its structs, since DXIL allows neither nested
//! arrays nor vectors in memory. Only what crosses the shader's boundary keeps its whole type.

use dixel_ir::{Contents, GlobalId, Inst, InstId, Operand, Space, Type, op::Op};
use dixel_spec::{bitcode::BinaryOp, ops::DxOp, triple::Stage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lowerer, ssa::Slot};
use crate::low::{AddressSpace, Mark, Run, Ty, Val};

/// Longer leaves go to memory at once.
const MAX_SLOTS: u32 = 1 << 14;
/// Longer leaves go to memory if a loop writes them, which would take a phi for each element.
const MAX_CARRIED: u32 = 256;
/// Up to this many elements, a computed index becomes a chain of selects.
pub const MAX_SELECTS: u32 = 4;
/// Walks after which every leaf that might need memory gets it, so that there is no further one.
const MAX_OPTIMISTIC_WALKS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    /// The first leaf of what it points to, and its position among the copies of that in the leaves.
    Split {
        leaf: u32,
        position: Position,
    },
    /// The indices that lead from a pointer to the whole, as a run of [`Memory::paths`].
    Whole {
        base: Val,
        path: Run,
    },
    Resource {
        handle: Val,
        coordinates: [Val; 3],
    },
}

/// `index * scale + offset`, where `index` is below `bound`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub index: Option<Val>,
    pub bound: u32,
    pub scale: u32,
    pub offset: u32,
}

impl Position {
    #[inline]
    pub fn element(self, index: u32, length: u32) -> Self {
        Self { scale: self.scale * length, offset: self.offset * length + index, ..self }
    }
}

/// A leaf by its variable and its number within that.
type LeafName = (Operand, u32);

#[derive(Clone, Copy)]
pub struct Leaf {
    name: LeafName,
    pub length: u32,
    pub home: Home,
    /// Whether a precise store has reached it. The branches that choose what a load finds are then precise too.
    pub is_precise: bool,
}

#[derive(Clone, Copy)]
pub enum Home {
    Slots(Slot),
    Memory(Val),
}

#[derive(Default)]
pub struct Memory {
    pub leaves: Vec<Leaf>,
    paths: Vec<Val>,
    globals: Vec<Pointer>,
    need_memory: FxHashSet<LeafName>,
    /// The leaves that this walk has found to need memory.
    pub demands: Vec<LeafName>,
    /// The current function's arrays. Without recursion, every instance of a variable can have the same one.
    arrays: FxHashMap<LeafName, Val>,
    walks: u32,
}

impl Memory {
    pub fn forget_demands(&mut self) {
        self.need_memory.clear();
        self.demands.clear();
        self.walks = 0;
    }

    pub fn begin_module(&mut self, ir: &Contents) {
        self.leaves.clear();
        self.paths.clear();
        self.globals.clear();
        self.globals.reserve(ir.globals.len());
        self.need_memory.extend(self.demands.drain(..));
        self.walks += 1;
    }

    pub fn begin_function(&mut self) {
        self.arrays.clear();
    }

    pub fn has_new_demands(&self) -> bool {
        !self.demands.is_empty()
    }

    pub fn global(&self, id: GlobalId) -> Pointer {
        self.globals[id.index()]
    }
}

impl Pointer {
    pub fn whole(base: Val) -> Self {
        Self::Whole { base, path: Run::default() }
    }
}

impl Lowerer<'_> {
    pub(super) fn keep_pointer(&mut self, pointer: Pointer) -> Run {
        self.s.pointers.push(pointer);
        Run { start: self.s.pointers.len() as u32 - 1, len: 0 }
    }

    #[inline]
    pub(super) fn pointer(&self, operand: Operand) -> Pointer {
        match operand {
            Operand::Global(id) => self.s.memory.global(id),
            Operand::Inst(id) => self.s.pointers[self.s.results[id.index()].start as usize],
            _ => unreachable!("the verifier admits no other pointer"),
        }
    }

    pub(super) fn pointee(&self, pointer: Type) -> Type {
        self.ir.types.pointee(pointer).map_or(Type::VOID, |(pointee, _)| pointee)
    }

    /// Gives a function its own private variables. Groupshared ones are made once for the module.
    pub(super) fn declare_globals(&mut self) {
        let ir = self.ir;
        if self.s.memory.globals.len() < ir.globals.len() {
            return self.declare_all_globals();
        }
        // Each function of a library mentions few of them.
        for id in ir.mentioned_globals(self.unit.function) {
            if let Some((ty, Space::Local)) = ir.types.pointee(ir.globals[id.index()].ty) {
                self.s.memory.globals[id.index()] = self.declare(Operand::Global(id), ty, None);
            }
        }
    }

    fn declare_all_globals(&mut self) {
        let ir = self.ir;
        let may_dispatch = matches!(self.target.stage(), Stage::Amplification | Stage::Library);
        let dispatches = ir.insts.iter().take_while(|_| may_dispatch).filter(|inst| inst.op == Op::DispatchMesh);
        let payloads: Vec<_> = dispatches.map(|inst| ir.operands(inst)[1]).collect();
        for (index, global) in ir.globals.iter().enumerate() {
            let name = Operand::Global(GlobalId::at(index));
            let (ty, space) = ir.types.pointee(global.ty).unwrap_or_else(|| unreachable!("a global is a pointer"));
            let pointer = match space {
                Space::Shared if payloads.contains(&name) => {
                    let whole = self.payload_type(ty);
                    Pointer::whole(self.shared_global(&global.name, whole))
                }
                Space::Shared => self.declare(name, ty, Some(&global.name)),
                _ => self.declare(name, ty, None),
            };
            self.s.memory.globals.push(pointer);
        }
    }

    /// The number keeps the symbol apart from every other.
    fn shared_global(&mut self, name: &str, ty: Ty) -> Val {
        let (number, undef) = (self.b.globals.len(), self.b.undef(ty));
        let symbol = self.b.symbols.format(format_args!("{name}.shared.{number}"));
        self.b.add_global(symbol, ty, AddressSpace::Groupshared, Some(undef))
    }

    fn declare(&mut self, variable: Operand, ty: Type, shared_name: Option<&str>) -> Pointer {
        let leaf = self.s.memory.leaves.len() as u32;
        self.add_leaves(&mut (variable, 0), ty, 1, shared_name);
        Pointer::Split { leaf, position: Position::default() }
    }

    fn add_leaves(&mut self, name: &mut LeafName, ty: Type, copies: u32, shared_name: Option<&str>) {
        let types = &self.ir.types;
        let Some(numeric) = ty.numeric() else {
            return match types.elements(ty) {
                Some((element, length)) => self.add_leaves(name, element, copies * length, shared_name),
                None => types
                    .members(ty)
                    .into_iter()
                    .flatten()
                    .for_each(|&member| self.add_leaves(name, member, copies, shared_name)),
            };
        };
        let (scalar, length, memory) = (numeric.scalar, copies * numeric.scalars(), &self.s.memory);
        let has_given_up = memory.walks > MAX_OPTIMISTIC_WALKS;
        let needs_memory =
            length > MAX_SLOTS || (length > MAX_SELECTS && (has_given_up || memory.need_memory.contains(name)));
        let home = if shared_name.is_some() || needs_memory {
            let array = if length == 1 { Ty::stored(scalar) } else { self.b.types.array(Ty::stored(scalar), length) };
            Home::Memory(match shared_name {
                Some(name) => self.shared_global(name, array),
                None => *self.s.memory.arrays.entry(*name).or_insert_with(|| self.b.alloca(array)),
            })
        } else {
            Home::Slots(self.s.ssa.add_slots(length, self.b.unset(Ty::of(scalar))))
        };
        self.s.memory.leaves.push(Leaf { name: *name, length, home, is_precise: false });
        name.1 += 1;
    }

    pub(super) fn make_pointer(&mut self, id: InstId, inst: &Inst, operands: &[Operand]) -> Pointer {
        match inst.op {
            Op::Variable => self.declare(Operand::Inst(id), self.pointee(inst.ty), None),
            Op::Access => {
                let (pointer, ty) = (self.pointer(operands[0]), self.pointee(self.ir.type_of(operands[0])));
                let Some(known) = self.known_index(operands[1]) else {
                    let index = self.scalar(operands[1]);
                    return self.step_by(pointer, ty, index);
                };
                if matches!(operands[1], Operand::Inst(_)) && self.is_kept_out_of_memory(pointer, ty) {
                    self.reward_unrolling();
                }
                self.step(pointer, ty, known)
            }
            Op::MeshPayload => {
                let whole = self.payload_type(self.pointee(inst.ty));
                let pointer = self.b.types.pointer(whole, AddressSpace::Default);
                self.b.mesh_payload = Some(whole);
                Pointer::whole(self.b.hoisted(|b| b.call_shared_if(true, DxOp::GetMeshPayload, pointer, &[])))
            }
            _ => {
                let [handle, address, element] = [0, 1, 2].map(|index| self.run(operands[index]));
                let mut coordinates = [self.b.undef(Ty::I32); 3];
                coordinates
                    .iter_mut()
                    .zip(self.scalars(element).iter().chain(self.scalars(address)))
                    .for_each(|(to, &from)| *to = from);
                Pointer::Resource { handle: self.at(handle, 0), coordinates }
            }
        }
    }

    /// Whether a computed index into this `ty` would put a variable in memory.
    fn is_kept_out_of_memory(&self, pointer: Pointer, ty: Type) -> bool {
        let Pointer::Split { leaf, .. } = pointer else { return false };
        let Leaf { length, home, .. } = self.s.memory.leaves[leaf as usize];
        let is_long = self.ir.types.elements(ty).is_some_and(|(_, count)| count > MAX_SELECTS);
        matches!(home, Home::Slots(_)) && length <= MAX_CARRIED && is_long
    }

    /// A pointer to one member or element of the `ty` that `pointer` points to.
    #[inline]
    pub(super) fn step(&mut self, pointer: Pointer, ty: Type, index: u32) -> Pointer {
        match (pointer, self.ir.types.elements(ty)) {
            (Pointer::Split { leaf, position }, None) => {
                Pointer::Split { leaf: leaf + self.ir.types.member_start(ty, index).1, position }
            }
            (Pointer::Split { leaf, position }, Some((_, length))) => {
                Pointer::Split { leaf, position: position.element(index.min(length - 1), length) }
            }
            _ => {
                let index = self.b.i32(index);
                self.step_by(pointer, ty, index)
            }
        }
    }

    /// As [`Self::step`], by an index that is computed unless the pointer is to a whole.
    fn step_by(&mut self, pointer: Pointer, ty: Type, index: Val) -> Pointer {
        match (pointer, self.ir.types.elements(ty)) {
            (Pointer::Whole { base, path }, _) => {
                let paths = &mut self.s.memory.paths;
                let start = paths.len();
                paths.extend_from_within(path.range());
                paths.push(index);
                Pointer::Whole { base, path: Run::between(start, paths.len()) }
            }
            (Pointer::Split { leaf, position }, Some((_, length @ 2..))) => {
                let Position { index: outer, bound, scale, offset } = position.element(0, length);
                let scaled = outer.map(|outer| self.b.binary_with(BinaryOp::Mul, outer, scale));
                let index = scaled.map_or(index, |scaled| self.b.add(scaled, index));
                let bound = bound.saturating_sub(1) * scale + length;
                Pointer::Split { leaf, position: Position { index: Some(index), bound, scale: 1, offset } }
            }
            _ => pointer,
        }
    }

    /// The address of a scalar in memory.
    pub(super) fn address(&mut self, pointer: Pointer) -> Val {
        match pointer {
            Pointer::Whole { base, path } => self.b.gep(base, &self.s.memory.paths[path.range()], Mark::None),
            Pointer::Split { leaf, position } => match self.s.memory.leaves[leaf as usize] {
                Leaf { home: Home::Slots(_), .. } => unreachable!("slots have no address"),
                Leaf { home: Home::Memory(base), length: 1, .. } => base,
                Leaf { home: Home::Memory(base), .. } => {
                    let offset = self.b.i32(position.offset);
                    let scaled = position.index.map(|index| self.b.binary_with(BinaryOp::Mul, index, position.scale));
                    let index = scaled.map_or(offset, |scaled| self.b.add(scaled, offset));
                    self.b.gep(base, &[index], Mark::None)
                }
            },
            Pointer::Resource { .. } => unreachable!("the verifier admits atomic pointers in atomic operations only"),
        }
    }

    pub(super) fn demand_memory(&mut self, leaf: u32) {
        let memory = &mut self.s.memory;
        memory.demands.push(memory.leaves[leaf as usize].name);
    }

    /// Lists the slots that a loop may change by a write through `root`, as a start and a count for each leaf.
    pub(super) fn list_slots_behind(&mut self, root: Operand) {
        let Pointer::Split { leaf: first, .. } = self.pointer(root) else { return };
        for leaf in first..first + self.ir.types.leaves(self.pointee(self.ir.type_of(root))) {
            match self.s.memory.leaves[leaf as usize] {
                Leaf { home: Home::Slots(_), length, .. } if length > MAX_CARRIED => self.demand_memory(leaf),
                Leaf { home: Home::Slots(slot), length, .. } => self.s.stacks.written.push((slot, length)),
                Leaf { home: Home::Memory(base), .. } => self.s.remembered.forget_array(base),
            }
        }
    }
}
