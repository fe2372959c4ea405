//! Variables and pointers.
//!
//! A variable is split into leaves: one flat array for each path through its structs, since DXIL allows neither nested
//! arrays nor vectors in memory. Only what crosses the shader's boundary keeps its whole type.

use dixel_ir::{Contents, GlobalId, Inst, InstId, Operand, Scalar, Space, Type, op::Op};
use dixel_spec::{
    bitcode::{BinaryOp, CastOp, Predicate},
    ops::DxOp,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lowerer, Run, ssa::Slot};
use crate::low::{AddressSpace, Mark, Ty, Val};

/// Longer leaves go to memory at once.
const MAX_SLOTS: u32 = 256;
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
    index: Option<Val>,
    bound: u32,
    scale: u32,
    offset: u32,
}

impl Position {
    fn element(self, index: u32, length: u32) -> Self {
        Self { scale: self.scale * length, offset: self.offset * length + index, ..self }
    }
}

/// A leaf by its variable and its number within that.
type LeafName = (Operand, u32);

#[derive(Clone, Copy)]
struct Leaf {
    name: LeafName,
    scalar: Scalar,
    length: u32,
    home: Home,
}

#[derive(Clone, Copy)]
enum Home {
    Slots(Slot),
    Memory(Val),
}

#[derive(Default)]
pub struct Memory {
    leaves: Vec<Leaf>,
    paths: Vec<Val>,
    globals: Vec<Pointer>,
    tables: FxHashMap<Val, Val>,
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
        self.tables.clear();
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
        let has_shared =
            ir.globals.iter().any(|global| matches!(ir.types.pointee(global.ty), Some((_, Space::Shared))));
        let dispatches = ir.insts.iter().take_while(|_| has_shared).filter(|inst| inst.op == Op::DispatchMesh);
        let payloads: Vec<_> = dispatches.map(|inst| ir.operands(inst)[1]).collect();
        for (index, global) in ir.globals.iter().enumerate() {
            let (Some((ty, space)), name) = (ir.types.pointee(global.ty), Operand::Global(GlobalId::at(index))) else {
                continue;
            };
            let is_new = index == self.s.memory.globals.len();
            let pointer = match space {
                Space::Shared if !is_new => continue,
                Space::Shared if payloads.contains(&name) => {
                    let whole = self.payload_type(ty);
                    Pointer::whole(self.shared_global(&global.name, whole))
                }
                Space::Shared => self.declare(name, ty, Some(&global.name)),
                _ => self.declare(name, ty, None),
            };
            if is_new { self.s.memory.globals.push(pointer) } else { self.s.memory.globals[index] = pointer }
        }
    }

    /// The number keeps the symbol apart from every other.
    fn shared_global(&mut self, name: &str, ty: Ty) -> Val {
        let (symbol, undef) = (format!("{name}.shared.{}", self.b.globals.len()), self.b.undef(ty));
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
        self.s.memory.leaves.push(Leaf { name: *name, scalar, length, home });
        name.1 += 1;
    }

    pub(super) fn make_pointer(&mut self, id: InstId, inst: &Inst, operands: &[Operand]) -> Pointer {
        match inst.op {
            Op::Variable => self.declare(Operand::Inst(id), self.pointee(inst.ty), None),
            Op::Access => {
                let index = self.scalar(operands[1]);
                self.step(self.pointer(operands[0]), self.pointee(self.ir.type_of(operands[0])), index)
            }
            Op::MeshPayload => {
                let whole = self.payload_type(self.pointee(inst.ty));
                let pointer = self.b.types.pointer(whole, AddressSpace::Default);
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

    /// A pointer to one member or element of the `ty` that `pointer` points to.
    fn step(&mut self, pointer: Pointer, ty: Type, index: Val) -> Pointer {
        let types = &self.ir.types;
        let (leaf, position) = match pointer {
            Pointer::Split { leaf, position } => (leaf, position),
            Pointer::Whole { base, path } => {
                let paths = &mut self.s.memory.paths;
                let start = paths.len() as u32;
                paths.extend_from_within(path.range());
                paths.push(index);
                return Pointer::Whole { base, path: Run { start, len: path.len + 1 } };
            }
            Pointer::Resource { .. } => return pointer,
        };
        let position = match (types.elements(ty), self.b.as_u32(index)) {
            (None, member) => {
                let before = types.members(ty).into_iter().flatten().take(member.unwrap_or(0) as usize);
                return Pointer::Split {
                    leaf: leaf + before.map(|&member| types.leaves(member)).sum::<u32>(),
                    position,
                };
            }
            (Some((_, 1)), _) => position,
            (Some((_, length)), Some(known)) => position.element(known.min(length - 1), length),
            (Some((_, length)), None) => {
                let Position { index: outer, bound, scale, offset } = position.element(0, length);
                let scaled = outer.map(|outer| self.b.binary_with(BinaryOp::Mul, outer, scale));
                let index = scaled.map_or(index, |scaled| self.b.add(scaled, index));
                Position { index: Some(index), bound: bound.saturating_sub(1) * scale + length, scale: 1, offset }
            }
        };
        Pointer::Split { leaf, position }
    }

    /// Calls `visit` with a pointer to each scalar of the `ty` that `pointer` points to.
    fn for_each_place(&mut self, pointer: Pointer, ty: Type, visit: &mut impl FnMut(&mut Self, Pointer, Scalar)) {
        let types = &self.ir.types;
        match (ty.numeric(), pointer, types.elements(ty)) {
            (Some(numeric), Pointer::Split { leaf, position }, _) => {
                for index in 0..numeric.scalars() {
                    visit(
                        self,
                        Pointer::Split { leaf, position: position.element(index, numeric.scalars()) },
                        numeric.scalar,
                    );
                }
            }
            (Some(numeric), _, None) => visit(self, pointer, numeric.scalar),
            (_, _, elements) => {
                let members = types.members(ty).unwrap_or_default();
                for index in 0..elements.map_or(members.len() as u32, |(_, length)| length) {
                    let constant = self.b.i32(index);
                    let part = self.step(pointer, ty, constant);
                    self.for_each_place(
                        part,
                        elements.map_or_else(|| members[index as usize], |(element, _)| element),
                        visit,
                    );
                }
            }
        }
    }

    /// The address of a scalar, unless it lives in slots.
    pub(super) fn address(&mut self, pointer: Pointer) -> Result<Val, (u32, Slot, Position)> {
        match pointer {
            Pointer::Whole { base, path } => Ok(self.b.gep(base, &self.s.memory.paths[path.range()], Mark::None)),
            Pointer::Split { leaf, position } => match self.s.memory.leaves[leaf as usize] {
                Leaf { home: Home::Slots(first), .. } => Err((leaf, first, position)),
                Leaf { home: Home::Memory(base), length: 1, .. } => Ok(base),
                Leaf { home: Home::Memory(base), .. } => {
                    let offset = self.b.i32(position.offset);
                    let scaled = position.index.map(|index| self.b.binary_with(BinaryOp::Mul, index, position.scale));
                    let index = scaled.map_or(offset, |scaled| self.b.add(scaled, offset));
                    Ok(self.b.gep(base, &[index], Mark::None))
                }
            },
            Pointer::Resource { .. } => unreachable!("the verifier admits atomic pointers in atomic operations only"),
        }
    }

    fn demand_memory(&mut self, leaf: u32) {
        let memory = &mut self.s.memory;
        memory.demands.push(memory.leaves[leaf as usize].name);
    }

    pub(super) fn load(&mut self, pointer: Pointer, ty: Type) {
        self.for_each_place(pointer, ty, &mut |lowerer, place, scalar| {
            let value = match lowerer.address(place) {
                Ok(address) => {
                    let stored = lowerer.b.load(address);
                    lowerer.unstored(stored, scalar)
                }
                Err((leaf, first, position)) => lowerer.load_slot(leaf, first, position),
            };
            lowerer.push(value);
        });
    }

    fn load_slot(&mut self, leaf: u32, first: Slot, position: Position) -> Val {
        let Position { index, bound, scale, offset } = position;
        let Some(index) = index else { return self.b.resolve(self.s.ssa.get(first.plus(offset))) };
        let candidates: Vec<_> =
            (0..bound).map(|step| self.b.resolve(self.s.ssa.get(first.plus(step * scale + offset)))).collect();
        self.pick(index, &candidates).unwrap_or_else(|| {
            self.demand_memory(leaf);
            // This walk's output is thrown away.
            let ty = Ty::of(self.s.memory.leaves[leaf as usize].scalar);
            self.b.effect(crate::low::Op::Unknown, ty, &[])
        })
    }

    pub(super) fn store(&mut self, pointer: Pointer, ty: Type, value: Run) {
        let mut next = 0;
        self.for_each_place(pointer, ty, &mut |lowerer, place, _| {
            let value = lowerer.at(value, next);
            next += 1;
            match lowerer.address(place) {
                Ok(address) => {
                    let stored = lowerer.stored(value);
                    lowerer.b.store(address, stored);
                }
                Err((_, first, Position { index: None, offset, .. })) => lowerer.s.ssa.set(first.plus(offset), value),
                Err((leaf, _, Position { bound, .. })) if bound > MAX_SELECTS => lowerer.demand_memory(leaf),
                Err((_, first, Position { index: Some(index), bound, scale, offset })) => {
                    for step in 0..bound {
                        let (slot, is_hit) =
                            (first.plus(step * scale + offset), lowerer.b.compare_with(Predicate::Eq, index, step));
                        let merged = lowerer.b.select(is_hit, value, lowerer.s.ssa.get(slot));
                        lowerer.s.ssa.set(slot, merged);
                    }
                }
            }
        });
    }

    /// A scalar as memory and signatures hold it.
    pub(super) fn stored(&mut self, value: Val) -> Val {
        if self.b[value].ty == Ty::I1 { self.b.cast(CastOp::ZExt, value, Ty::I32) } else { value }
    }

    pub(super) fn unstored(&mut self, stored: Val, scalar: Scalar) -> Val {
        if scalar == Scalar::Bool { self.b.compare_with(Predicate::Ne, stored, 0) } else { stored }
    }

    /// The slots, as a start and a count for each leaf, that a write through `root` may change.
    pub(super) fn slots_behind(&self, root: Operand) -> impl Iterator<Item = (Slot, u32)> {
        let leaves = match self.pointer(root) {
            Pointer::Split { leaf, .. } => {
                &self.s.memory.leaves[leaf as usize..]
                    [..self.ir.types.leaves(self.pointee(self.ir.type_of(root))) as usize]
            }
            _ => &[],
        };
        leaves
            .iter()
            .filter_map(|leaf| if let Home::Slots(first) = leaf.home { Some((first, leaf.length)) } else { None })
    }

    pub(super) fn constant_table(&mut self, name: &str, elements: &[Val]) -> Val {
        let element = self.b[elements[0]].ty;
        let ty = self.b.types.array(element, elements.len() as u32);
        let contents = self.b.aggregate(ty, elements);
        let symbol = if name.is_empty() { format!("table.{}", self.b.globals.len()) } else { name.to_owned() };
        *self
            .s
            .memory
            .tables
            .entry(contents)
            .or_insert_with(|| self.b.add_global(symbol, ty, AddressSpace::Default, Some(contents)))
    }

    /// One of `candidates` by a computed index, if that takes no writable memory.
    pub(super) fn pick(&mut self, index: Val, candidates: &[Val]) -> Option<Val> {
        self.s.ssa.work += candidates.len();
        let (&first, rest) = candidates.split_first()?;
        if candidates.len() <= MAX_SELECTS as usize || rest.iter().all(|&other| other == first) {
            return Some(rest.iter().zip(1u32..).filter(|&(&other, _)| other != first).fold(
                first,
                |picked, (&other, position)| {
                    let is_hit = self.b.compare_with(Predicate::Eq, index, position);
                    self.b.select(is_hit, other, picked)
                },
            ));
        }
        candidates.iter().all(|&candidate| self.b.as_bits(candidate).is_some()).then(|| {
            let stored: Vec<_> = candidates.iter().map(|&candidate| self.stored(candidate)).collect();
            let table = self.constant_table("", &stored);
            self.load_element(table, index, first)
        })
    }

    /// One of `candidates` by a computed index, through a copy in memory.
    pub(super) fn pick_from_copy(&mut self, index: Val, candidates: &[Val]) -> Val {
        let stored: Vec<_> = candidates.iter().map(|&candidate| self.stored(candidate)).collect();
        let element = self.b[stored[0]].ty;
        let ty = self.b.types.array(element, stored.len() as u32);
        let copy = self.b.alloca(ty);
        for (value, position) in stored.into_iter().zip(0..) {
            let position = self.b.i32(position);
            let address = self.b.gep(copy, &[position], Mark::None);
            self.b.store(address, value);
        }
        self.load_element(copy, index, candidates[0])
    }

    fn load_element(&mut self, array: Val, index: Val, like: Val) -> Val {
        let address = self.b.gep(array, &[index], Mark::None);
        let stored = self.b.load(address);
        if self.b[like].ty == Ty::I1 { self.unstored(stored, Scalar::Bool) } else { stored }
    }
}
