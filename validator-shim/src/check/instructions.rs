//! The walk over a function's code, and the rules for LLVM's own instructions.

use dixel_spec::{
    bitcode::BinaryOp,
    flags::ShaderFlags,
    node::RECORD_ADDRESS_SPACE,
    ops,
    triple::{ShaderModel, Stage, Stages},
};

use super::{Checker, Flow, Seen, Site};
use crate::{
    module::{BlockId, Cast, Def, FunctionId, GROUPSHARED, InstId, Op, Type, TypeId, ValueId},
    rule::{Bitcode, Decl, Instr, Rule, Sm, Types},
};

const GENERIC_SPACE: u32 = 4;

impl Checker<'_> {
    pub(super) fn body(&self, function: FunctionId, flow: &Flow, seen: &mut Seen) {
        let module = self.module;
        let mut inputs = Vec::new();
        for (index, insts) in module[module[function].blocks].iter().enumerate() {
            let (block, mut may_be_phi) = (BlockId::new(index), true);
            for id in insts.ids() {
                if self.is_plain_arithmetic(id, insts.range().start, flow, seen) {
                    may_be_phi = false;
                    continue;
                }
                let site = self.site(function, id);
                let touched = site.operands(block, flow, seen);
                may_be_phi &= site.inst.op == Op::Phi;
                match site.inst.op {
                    Op::Call { callee, .. } => site.call(callee, touched, seen),
                    op => {
                        if op == Op::Phi {
                            site.require(may_be_phi, Bitcode::Valid, "a phi follows another kind of instruction");
                            site.phi(block, flow, &mut inputs);
                        }
                        site.plain_operands();
                        site.plain();
                        seen.findings.needs[function.index()].flags |= site.plain_flags(touched);
                    }
                }
            }
        }
        self.attachments(function);
        let (globals, callees) = (&mut seen.findings.globals, &mut seen.findings.callees);
        sort_and_dedup(&mut globals[function.index()]);
        sort_and_dedup(&mut callees[function.index()]);
    }

    /// Whether this is arithmetic on 32-bit numbers that dominate it, which breaks no rule and needs no feature.
    /// Most instructions are. Its operands are noted as used.
    #[inline(always)]
    fn is_plain_arithmetic(&self, id: InstId, block_start: usize, flow: &Flow, seen: &mut Seen) -> bool {
        let (module, inst) = (self.module, &self.module[id]);
        let Op::Binary { op, .. } = inst.op else { return false };
        let is_suitable = match self.shapes[inst.ty].dxil {
            Some(ops::Type::F32) => true,
            Some(ops::Type::I32) => !matches!(op, BinaryOp::Div | BinaryOp::UDiv),
            _ => false,
        };
        is_suitable
            && module[inst.operands].iter().all(|&operand| {
                seen.is_used[operand.index()] = true;
                match module[operand].def {
                    Def::Inst(source) if source.index() >= block_start => source < id,
                    Def::Inst(source) => flow.dominates(flow.block_of(source), flow.block_of(id)),
                    def => matches!(def, Def::Int(_) | Def::Float(_)),
                }
            })
    }

    /// The rule that a variable or a loaded or stored value of this type breaks.
    pub(super) fn type_fault(&self, ty: TypeId) -> Option<Rule> {
        let ty = self.module[ty].pointee().unwrap_or(ty);
        match self.module[ty] {
            Type::Array { element, .. } if matches!(self.module[element], Type::Array { .. }) => {
                Some(Types::NoMultiDim.into())
            }
            _ => self.shapes[ty].fault,
        }
    }
}

fn sort_and_dedup<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

impl Site<'_> {
    /// Checks dominance, notes what is used, and gives the flags that the types of the operands and result call for.
    fn operands(&self, block: BlockId, flow: &Flow, seen: &mut Seen) -> ShaderFlags {
        let (module, shapes) = (self.module, &self.checker.shapes);
        let mut touched = shapes[self.inst.ty].flags;
        for &operand in self.operands {
            let value = &module[operand];
            touched |= shapes[value.ty].flags;
            seen.is_used[operand.index()] = true;
            match value.def {
                Def::Inst(source) if self.inst.op != Op::Phi => {
                    let home = flow.block_of(source);
                    let dominates = if home == block {
                        source < self.id || source > self.id && !flow.is_reachable(block)
                    } else {
                        flow.dominates(home, block)
                    };
                    self.require(dominates, Bitcode::Valid, "an operand is not computed on every path to its use");
                }
                Def::Global(_) | Def::Cast(..) | Def::Gep { .. } => self.variable_operand(operand, seen),
                Def::Function(_) => self.fault(Decl::FnIsCalled, "a function is used as a value"),
                _ => {}
            }
        }
        touched
    }

    fn variable_operand(&self, operand: ValueId, seen: &mut Seen) {
        let (checker, module) = (self.checker, self.module);
        let Some(id) = module.global_behind(operand) else { return };
        seen.findings.globals[self.function.index()].push(id);
        if checker.resources[id.index()].is_some() {
            let is_read = matches!(self.inst.op, Op::Load { .. } | Op::Gep { .. } | Op::Cast(Cast::Bits));
            self.require(is_read, Instr::ResourceUser, "a resource's variable is used for more than making a handle");
        }
        if module[id].value == operand {
            self.require(checker.may_be_used(id), Decl::NotUsedExternal, "an external variable is used");
            let stage = checker.entry_of(self.function).map_or(Stage::Compute, |entry| entry.stage);
            let has_group = Stages::THREAD_GROUP.contains(stage);
            let message = format_args!("a {stage} shader has no groupshared memory");
            self.require(has_group || module[id].space != GROUPSHARED, Sm::TGSMUnsupported, message);
        }
    }

    fn phi(&self, block: BlockId, flow: &Flow, inputs: &mut Vec<(BlockId, ValueId)>) {
        inputs.clear();
        inputs.extend(self.module[self.inst.targets].iter().copied().zip(self.operands.iter().copied()));
        inputs.sort_unstable();
        let sources = inputs.iter().map(|&(from, _)| from);
        let is_complete = !inputs.is_empty() && sources.eq(flow.predecessors(block));
        self.require(is_complete, Bitcode::Valid, "a phi does not have one input for each edge into its block");
        let agree = inputs.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0] == pair[1]);
        self.require(agree, Bitcode::Valid, "a phi has two values for one block");
        for &(from, value) in &*inputs {
            if let Def::Inst(source) = self.module[value].def {
                let dominates = flow.dominates(flow.block_of(source), from);
                self.require(dominates, Bitcode::Valid, "a phi's input is not computed on every path to its edge");
            }
        }
    }

    fn plain_operands(&self) {
        let (module, shapes) = (self.module, &self.checker.shapes);
        for (index, &operand) in self.operands.iter().enumerate() {
            let value = &module[operand];
            let is_undefined = match value.def {
                Def::Undef => {
                    let excuse = (self.inst.op, index);
                    !matches!(excuse, (Op::Phi, _) | (Op::InsertElement | Op::Store { .. }, 0) | (Op::Shuffle, 1))
                }
                Def::Cast(_, source) => module.is_undef(source),
                Def::Gep { operands, .. } => module[operands].iter().any(|&operand| module.is_undef(operand)),
                _ => false,
            };
            self.require(!is_undefined, Instr::NoReadingUninitialized, "an operand is undefined");
            self.require(!shapes[value.ty].is(ops::Type::I8), Types::I8, "an operand is an i8");
        }
        let contents = module[self.inst.ty].pointee().unwrap_or(self.inst.ty);
        let is_byte = shapes[shapes[contents].element].is(ops::Type::I8);
        self.require(!is_byte || self.is_lifetime_cast(), Types::I8, "the result is an i8");
    }

    /// From model 6.6, a variable's lifetime is marked through a pointer to bytes.
    fn is_lifetime_cast(&self) -> bool {
        self.inst.op == Op::Cast(Cast::Bits)
            && self.checker.shader.model >= ShaderModel::V6_6
            && matches!(self.module[self.inst.ty], Type::Pointer { pointee, space: 0 } if self.module[pointee] == Type::Int(8))
    }

    fn plain(&self) {
        let (checker, module, inst) = (self.checker, self.module, self.inst);
        let has_library_instructions =
            matches!(checker.shader.stage, Stage::Library | Stage::Mesh | Stage::Amplification);
        match inst.op {
            Op::Binary { op: op @ (BinaryOp::Div | BinaryOp::UDiv), .. } => {
                let rule = if op == BinaryOp::Div { Instr::NoIDivByZero } else { Instr::NoUDivByZero };
                self.require(module.int(self.operands[1]) != Some(0), rule, "an integer is divided by zero");
            }
            Op::ExtractElement | Op::InsertElement | Op::Shuffle => {
                let has_vectors = has_library_instructions || checker.shader.has_model(ShaderModel::V6_9);
                self.require(has_vectors, Instr::Allowed, "this stage has no vector instructions before model 6.9");
            }
            Op::InsertValue(_) | Op::Cast(Cast::PointerToInt | Cast::IntToPointer) => {
                self.fault(Instr::Allowed, "DXIL does not have this instruction");
            }
            Op::Unreachable => {
                let previous = self.id.index().checked_sub(1).and_then(|index| checker.operations[index]);
                let is_allowed = has_library_instructions && previous.is_some_and(|operation| operation.never_returns);
                self.require(is_allowed, Instr::Allowed, "`unreachable` does not follow a call that ends the shader");
            }
            Op::ExtractValue(index) => self.extraction(index),
            Op::Alloca { .. } | Op::Load { .. } => self.memory_type(inst.ty),
            Op::Store { .. } => self.memory_type(module[self.operands[0]].ty),
            Op::Gep { .. } => {
                self.memory_type(inst.ty);
                self.element_bounds();
            }
            Op::Cast(Cast::Bits) if !self.is_lifetime_cast() => self.bit_cast(),
            Op::Cast(Cast::AddressSpace) => {
                let spaces = [inst.ty, module[self.operands[0]].ty].map(|ty| module[ty].space());
                let message = "a pointer is cast between two address spaces, neither of them generic";
                self.require(spaces.contains(&Some(GENERIC_SPACE)), Instr::NoGenericPtrAddrSpaceCast, message);
            }
            Op::Atomic { .. } | Op::CompareExchange { .. } => self.atomic(),
            Op::Switch => {
                let mut cases: Vec<_> = self.operands[1..].iter().map(|&case| module.int(case)).collect();
                sort_and_dedup(&mut cases);
                let are_distinct = cases.len() == self.operands.len() - 1 && !cases.contains(&None);
                self.require(are_distinct, Bitcode::Valid, "a switch's cases are not distinct constants");
            }
            _ => {}
        }
        if module[inst.ty].space() == Some(GROUPSHARED) {
            let message = "a groupshared pointer does not come straight from its variable";
            self.require(self.is_direct_pointer(), Instr::FailToResloveTGSMPointer, message);
        }
    }

    fn memory_type(&self, ty: TypeId) {
        if let Some(rule) = self.checker.type_fault(ty) {
            self.fault(rule, "memory cannot hold this type");
        }
    }

    fn extraction(&self, index: u32) {
        let source = self.operands[0];
        let is_exchange = self.module.inst_of(source).is_some_and(|inst| matches!(inst.op, Op::CompareExchange { .. }));
        let is_result = is_exchange || self.checker.shapes[self.module[source].ty].is_result();
        self.require(is_result, Instr::ExtractValue, "a member is taken from what no operation returns");
        self.dimension_use(source, index);
    }

    fn element_bounds(&self) {
        let (module, shapes) = (self.module, &self.checker.shapes);
        let Some(whole) = module.type_of(self.operands[0]).pointee() else { return };
        let (mut ty, mut offset) = (Type::Array { element: whole, length: 1 }, 0u64);
        for &index in &self.operands[1..] {
            let Some(number) = module.int(index) else { return };
            let unused = 64 - module.type_of(index).bits();
            offset = offset.wrapping_add(shapes.offset_of(&ty, ((number << unused) as i64 >> unused) as u64));
            let (Type::Array { element, .. } | Type::Vector { element, .. }) = ty else {
                ty = module[ty.member(number).expect("the reader checks struct indices")].clone();
                continue;
            };
            ty = module[element].clone();
        }
        let size = module[self.inst.ty].pointee().map_or(0, |part| shapes[part].size);
        // Microsoft's validator adds in 32 bits, so it lets the element just before an array pass.
        let end = (offset as u32).wrapping_add(size as u32);
        self.require(end <= shapes[whole].size as u32, Instr::InBoundsAccess, "a constant index is out of bounds");
    }

    fn bit_cast(&self) {
        let (checker, module) = (self.checker, self.module);
        let (mut from, mut to) = (module[self.operands[0]].ty, self.inst.ty);
        if let Some((source, result)) = module[from].pointee().zip(module[to].pointee()) {
            if checker.shapes[source].size != checker.shapes[result].size {
                return self.fault(Instr::PtrBitCast, "a pointer is cast to a type of another size");
            }
            (from, to) = (checker.shapes[source].element, checker.shapes[result].element);
        }
        let has_struct = module[from].is_struct() || module[to].is_struct();
        self.require(!has_struct || checker.shader.is_library(), Instr::StructBitCast, "a struct is cast");
        let is_narrow = [from, to].iter().any(|&ty| (1..=24).contains(&module[ty].bits()));
        let is_vague = is_narrow && checker.shader.has_minimum_precision();
        self.require(!is_vague, Instr::MinPrecisonBitCast, "the bits of a minimum-precision value are cast");
    }

    fn atomic(&self) {
        let (module, pointer) = (self.module, self.operands[0]);
        self.wide_atomic(module.type_of(self.operands[1]).bits());
        let is_shared = matches!(module.type_of(pointer).space(), Some(GROUPSHARED | RECORD_ADDRESS_SPACE));
        let message = "an atomic is neither on groupshared memory nor on a node's record";
        self.require(is_shared, Instr::AtomicOpNonGroupsharedOrRecord, message);
        let is_constant = module.global_behind(pointer).is_some_and(|global| module[global].is_constant);
        self.require(!is_constant, Instr::AtomicConst, "an atomic changes a constant");
    }

    pub(super) fn wide_atomic(&self, bits: u32) {
        let is_allowed = bits != 64 || self.checker.shader.model >= ShaderModel::V6_6;
        self.require(is_allowed, Sm::OpcodeInInvalidFunction, "64-bit atomics need shader model 6.6");
    }

    fn is_direct_pointer(&self) -> bool {
        let module = self.module;
        let (Op::Gep { .. } | Op::Cast(Cast::Bits)) = self.inst.op else { return false };
        let base = match module[self.operands[0]].def {
            Def::Gep { operands, .. } => module[operands][0],
            _ => self.operands[0],
        };
        let is_element = |id: InstId| matches!(module[id].op, Op::Gep { .. });
        match module[base].def {
            Def::Inst(id) => self.inst.op == Op::Cast(Cast::Bits) && is_element(id),
            def => matches!(def, Def::Global(_)),
        }
    }
}
