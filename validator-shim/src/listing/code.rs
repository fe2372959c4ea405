//! Blocks and instructions.

use std::fmt::{self, Write};

use dixel_spec::bitcode::BinaryOp;

use super::{
    Name, Printer,
    terms::{
        Term::{self, Text, Type, Typed, Value},
        comma,
    },
};
use crate::{
    module::{BlockId, FunctionId, Inst, InstId, Op, TypeId, Types},
    operations::Operation,
};

const INTEGER_OPERATORS: [&str; 13] =
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"];
const FLOAT_OPERATORS: [&str; 7] = ["fadd", "fsub", "fmul", "", "fdiv", "", "frem"];
const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];
/// From code 32.
const INTEGER_PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const ATOMIC_OPERATORS: [&str; 11] = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"];
const PREDECESSORS_COLUMN: usize = 50;

impl Printer<'_> {
    pub(super) fn body(&mut self, function: FunctionId) -> fmt::Result {
        let (module, blocks) = (self.module, &self.module[self.module[function].blocks]);
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (index, &block) in blocks.iter().enumerate().rev() {
            let targets = module[block].last().map_or(&[][..], |last| &module[last.targets]);
            targets.iter().for_each(|target| predecessors[target.index()].push(BlockId::new(index)));
        }
        self.out.write_str(" {")?;
        for (index, block) in blocks.iter().enumerate() {
            self.block_head(function, BlockId::new(index), &predecessors[index])?;
            for id in block.ids() {
                self.debug_lines(id)?;
                self.out.write_str("  ")?;
                self.instruction(function, id)?;
                self.attachments(id)?;
                self.operation_name(&module[id])?;
                writeln!(self.out)?;
            }
        }
        self.out.write_str("}")
    }

    fn block_number(&self, function: FunctionId, block: BlockId) -> u32 {
        self.block_numbers[self.module[function].blocks.range().start + block.index()]
    }

    fn block_head(&mut self, function: FunctionId, block: BlockId, predecessors: &[BlockId]) -> fmt::Result {
        let label = match self.module.block_names.get(&(function, block)) {
            Some(&name) => format!("{}:", Name(&self.module[name])),
            None if block.index() == 0 => return writeln!(self.out),
            None => format!("; <label>:{}", self.block_number(function, block)),
        };
        if predecessors.is_empty() {
            return writeln!(self.out, "\n{label}");
        }
        write!(self.out, "\n{label:0$} ; preds = ", PREDECESSORS_COLUMN - 1)?;
        for (index, &from) in predecessors.iter().enumerate() {
            self.terms(&[comma(index)])?;
            self.block("", function, from)?;
        }
        writeln!(self.out)
    }

    fn block(&mut self, before: &str, function: FunctionId, block: BlockId) -> fmt::Result {
        match self.module.block_names.get(&(function, block)) {
            Some(&name) => write!(self.out, "{before}%{}", Name(&self.module[name])),
            None => write!(self.out, "{before}%{}", self.block_number(function, block)),
        }
    }

    fn operation_name(&mut self, inst: &Inst) -> fmt::Result {
        let (module, Op::Call { callee, .. }) = (self.module, inst.op) else { return Ok(()) };
        let opcode = module[inst.operands].first().and_then(|&opcode| module.int(opcode));
        match opcode.and_then(Operation::of).filter(|_| module[module[callee].name].starts_with(b"dx.op.")) {
            Some(operation) => write!(self.out, "  ; {}", operation.name),
            None => Ok(()),
        }
    }

    pub(super) fn instruction(&mut self, function: FunctionId, id: InstId) -> fmt::Result {
        let (module, inst) = (self.module, &self.module[id]);
        let (operands, all) = (&module[inst.operands], Term::Operands(inst.operands, 0));
        let pointee = |ty: TypeId| Type(module[ty].pointee().unwrap_or(Types::VOID));
        let flag = |is_set: bool, text| Text(if is_set { text } else { "" });
        if let Some(result) = inst.result {
            self.terms(&[Value(result), Text(" = ")])?;
        }
        match inst.op {
            Op::Binary { .. } | Op::Compare { .. } => {
                self.operator(inst.op, module.types.scalar(module[operands[0]].ty).is_float())?;
                self.terms(&[Text(" "), Typed(operands[0]), Text(", "), Value(operands[1])])
            }
            Op::Cast(cast) => self.terms(&[Text(cast.keyword()), Text(" "), all, Text(" to "), Type(inst.ty)]),
            Op::Select => self.terms(&[Text("select "), all]),
            Op::ExtractElement => self.terms(&[Text("extractelement "), all]),
            Op::InsertElement => self.terms(&[Text("insertelement "), all]),
            Op::Shuffle => self.terms(&[Text("shufflevector "), all]),
            Op::ExtractValue(index) | Op::InsertValue(index) => {
                self.terms(&[Text(if operands.len() == 1 { "extractvalue " } else { "insertvalue " }), all])?;
                write!(self.out, ", {index}")
            }
            Op::Gep { in_bounds } => {
                let base = pointee(module[operands[0]].ty);
                self.terms(&[Text("getelementptr "), flag(in_bounds, "inbounds "), base, Text(", "), all])
            }
            Op::Alloca { alignment } => {
                let count: &[Term] = if module.int(operands[0]) == Some(1) { &[] } else { &[Text(", "), all] };
                self.terms(&[&[Text("alloca "), pointee(inst.ty)], count].concat())?;
                self.alignment(alignment)
            }
            Op::Load { alignment, is_volatile } => {
                self.terms(&[Text("load "), flag(is_volatile, "volatile "), Type(inst.ty), Text(", "), all])?;
                self.alignment(alignment)
            }
            Op::Store { alignment, is_volatile } => {
                self.terms(&[Text("store "), flag(is_volatile, "volatile "), all])?;
                self.alignment(alignment)
            }
            Op::Atomic { op, ordering } => {
                let op = Text(ATOMIC_OPERATORS[usize::from(op)]);
                self.terms(&[Text("atomicrmw "), op, Text(" "), all, Text(" "), Text(ordering.keyword())])
            }
            Op::CompareExchange { success, failure } => {
                self.terms(&[Text("cmpxchg "), all])?;
                write!(self.out, " {} {}", success.keyword(), failure.keyword())
            }
            Op::Fence(ordering) => write!(self.out, "fence {}", ordering.keyword()),
            Op::Call { callee, attributes } => self.call(inst, callee, usize::from(attributes).checked_sub(1)),
            Op::Return => self.terms(&[Text("ret "), flag(operands.is_empty(), "void"), all]),
            Op::Unreachable => self.out.write_str("unreachable"),
            Op::Phi | Op::Branch | Op::Switch => self.with_blocks(function, inst),
        }
    }

    fn operator(&mut self, op: Op, is_float: bool) -> fmt::Result {
        use BinaryOp::*;
        let (keyword, flags, predicate) = match op {
            Op::Binary { op, flags } if is_float => (FLOAT_OPERATORS[op as usize], flags, None),
            Op::Binary { op, flags } => (INTEGER_OPERATORS[op as usize], flags, None),
            Op::Compare { predicate, flags } if is_float => {
                ("fcmp", flags, Some(FLOAT_PREDICATES[usize::from(predicate)]))
            }
            Op::Compare { predicate, .. } => ("icmp", 0, Some(INTEGER_PREDICATES[usize::from(predicate - 32)])),
            _ => unreachable!("only these have operators"),
        };
        let flag_names: &[&str] = match op {
            _ if is_float && flags & 1 != 0 => &["fast"],
            _ if is_float => &["", "nnan", "ninf", "nsz", "arcp"],
            Op::Binary { op: Add | Sub | Mul | Shl, .. } => &["nuw", "nsw"],
            Op::Binary { op: Div | UDiv | LShr | AShr, .. } => &["exact"],
            _ => &[],
        };
        self.out.write_str(keyword)?;
        let set = flag_names.iter().enumerate().filter(|(bit, _)| flags >> bit & 1 != 0).map(|(_, &name)| name);
        set.chain(predicate).try_for_each(|word| write!(self.out, " {word}"))
    }

    fn call(&mut self, inst: &Inst, callee: FunctionId, attributes: Option<usize>) -> fmt::Result {
        let module = self.module;
        self.out.write_str("call")?;
        self.slot_attributes(attributes, 0)?;
        self.terms(&[Text(" "), Type(inst.ty), Text(" "), Value(module[callee].value), Text("(")])?;
        for (index, &argument) in module[inst.operands].iter().enumerate() {
            self.terms(&[comma(index), Type(module[argument].ty)])?;
            self.slot_attributes(attributes, index + 1)?;
            self.terms(&[Text(" "), Value(argument)])?;
        }
        self.out.write_str(")")?;
        self.function_attributes(attributes)
    }

    fn with_blocks(&mut self, function: FunctionId, inst: &Inst) -> fmt::Result {
        let (operands, targets) = (&self.module[inst.operands], &self.module[inst.targets]);
        match inst.op {
            Op::Phi => {
                self.terms(&[Text("phi "), Type(inst.ty), Text(" ")])?;
                for (index, (&value, &from)) in operands.iter().zip(targets).enumerate() {
                    self.terms(&[comma(index), Text("[ "), Value(value)])?;
                    self.block(", ", function, from)?;
                    self.out.write_str(" ]")?;
                }
                Ok(())
            }
            Op::Branch if operands.is_empty() => self.block("br label ", function, targets[0]),
            Op::Branch => {
                self.terms(&[Text("br "), Typed(operands[0])])?;
                targets.iter().try_for_each(|&target| self.block(", label ", function, target))
            }
            _ => {
                self.terms(&[Text("switch "), Typed(operands[0])])?;
                self.block(", label ", function, targets[0])?;
                self.out.write_str(" [")?;
                for (&case, &target) in operands.iter().zip(targets).skip(1) {
                    self.terms(&[Text("\n    "), Typed(case)])?;
                    self.block(", label ", function, target)?;
                }
                self.out.write_str("\n  ]")
            }
        }
    }
}
