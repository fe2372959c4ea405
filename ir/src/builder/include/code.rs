//! Copying functions from one module to another.

use std::{collections::BTreeSet, ops::Range};

use super::Inclusion;
use crate::{
    Code, Contents, Error, Function, FunctionData, GlobalId, Inst, InstId, Operand, Result, SourceFunction,
    SourceLocal, SourceVariable, ensure, limits, op::Op,
};

/// The functions and variables of the other module that are to be taken, in their order.
#[derive(Default)]
pub(super) struct Reached {
    pub functions: Vec<Function>,
    pub variables: BTreeSet<GlobalId>,
    /// How many the functions have.
    pub insts: usize,
    pub operands: usize,
}

impl Inclusion<'_> {
    /// What `root` leads to that is not here yet.
    pub(super) fn reached(&self, root: Function) -> Reached {
        let (theirs, mut waiting) = (self.theirs, Vec::with_capacity(32));
        let mut reached = Reached { functions: Vec::with_capacity(32), ..Reached::default() };
        let mut seen = vec![false; theirs.functions.len()];
        let is_new = |operand| !self.images.operands.contains_key(&operand);
        waiting.push(root);
        while let Some(function) = waiting.pop() {
            if std::mem::replace(&mut seen[function.index()], true) || !is_new(Operand::Function(function)) {
                continue;
            }
            let insts = &theirs.insts[theirs.function(function).insts.clone()];
            reached.functions.push(function);
            reached.insts += insts.len();
            for inst in insts {
                reached.operands += inst.operand_count as usize;
                if inst.op != Op::Call && theirs.globals.is_empty() {
                    continue;
                }
                for &operand in theirs.operands(inst) {
                    match operand {
                        Operand::Function(callee) => waiting.push(callee),
                        Operand::Global(id) if is_new(operand) && reached.variables.insert(id) => {
                            waiting.extend(theirs.globals[id.index()].initializer);
                        }
                        _ => {}
                    }
                }
            }
        }
        reached.functions.sort_unstable();
        reached
    }

    /// Ours for a function of theirs that has been copied.
    pub(super) fn function(&self, theirs: Function) -> Function {
        match self.images.operands[&Operand::Function(theirs)] {
            Operand::Function(ours) => ours,
            _ => unreachable!("an image is of its original's kind"),
        }
    }

    fn global(&self, theirs: GlobalId) -> GlobalId {
        match self.images.operands[&Operand::Global(theirs)] {
            Operand::Global(ours) => ours,
            _ => unreachable!("an image is of its original's kind"),
        }
    }

    /// Its callees have been copied. What was exported or outlined there is a plain function here.
    pub(super) fn copy_function(&mut self, id: Function) -> Result<()> {
        let (original, start) = (self.theirs.function(id), self.ours.insts.len());
        let end = start + original.insts.len();
        ensure!(end <= limits::INSTRUCTIONS, Limit, "a module has at most {} instructions", limits::INSTRUCTIONS);
        self.copy_code(original.insts.clone())?;
        let copy = FunctionData {
            name: original.name.clone(),
            parameters: original.parameters.iter().map(|&ty| self.ty(ty)).collect::<Result<_>>()?,
            result: self.ty(original.result)?,
            symbol: original.symbol.clone().filter(|_| original.is_imported()),
            form: original.form.clone(),
            is_outlined: false,
            insts: start..end,
            inlined_length: original.inlined_length,
            span: self.span(original.span),
            source: original.source.as_ref().map(|source| self.source_function(source, original.insts.start, start)),
        };
        let image = self.add_function(copy)?;
        self.images.operands.insert(Operand::Function(id), Operand::Function(image));
        Ok(())
    }

    /// For a function that started at `from`, and now does at `to`.
    fn source_function(&self, theirs: &SourceFunction, from: usize, to: usize) -> Box<SourceFunction> {
        let own = theirs.locals.iter().filter(|local| matches!(local.holder, Operand::Inst(_) | Operand::Literal(_)));
        let mut ours = SourceFunction {
            name: theirs.name.clone(),
            blocks: theirs.blocks.iter().map(|&block| self.span(block)).collect(),
            locals: own.map(|local| SourceLocal { variable: self.variable(&local.variable), ..*local }).collect(),
        };
        ours.renumber(|old| InstId::at(old.index() - from + to));
        ours.into()
    }

    pub(super) fn variable(&self, theirs: &SourceVariable) -> SourceVariable {
        SourceVariable { span: self.span(theirs.span), ..theirs.clone() }
    }

    /// A module imports each symbol once.
    fn add_function(&mut self, copy: FunctionData) -> Result<Function> {
        let is_same_import =
            |known: &FunctionData| copy.is_imported() && known.is_imported() && known.symbol == copy.symbol;
        let Some(position) = self.ours.functions.iter().position(is_same_import) else {
            self.ours.functions.push(copy);
            return Ok(Function::at(self.ours.functions.len() - 1));
        };
        let known = &self.ours.functions[position];
        if (&known.parameters, known.result) == (&copy.parameters, copy.result) {
            return Ok(Function::at(position));
        }
        let side = |it: &FunctionData| {
            (format!("{} -> {}", super::spelled(self.ours, it), self.ours.types.display(it.result)), it.span)
        };
        Err(self.conflict("the import", copy.linked_name(), side(known), side(&copy)))
    }

    /// Instructions and operands are copied as they are. Then the few that name a declaration or a type are changed.
    fn copy_code(&mut self, range: Range<usize>) -> Result<()> {
        let (theirs, start) = (self.theirs, self.ours.insts.len());
        let images = &self.images;
        self.ours.fill_spans(start);
        self.ours.spans.extend(range.clone().map(|inst| images.span(theirs.span(InstId::at(inst)))));
        self.ours.insts.extend_from_slice(&theirs.insts[range.clone()]);
        for (inst, position) in theirs.insts[range.clone()].iter().zip(start..) {
            let placed = |error: Error, ours: &Contents| error.at(ours.spans[position]);
            if inst.op == Op::NumberedResource {
                let message = "`numbered_resource` counts the resources of its own module, so it cannot be included";
                return Err(placed(Error::of(Code::Unsupported, message), self.ours));
            }
            let (first_operand, mut names_declaration) = (self.ours.operands.len(), false);
            self.ours.operands.extend(theirs.operands(inst).iter().map(|&operand| match operand {
                Operand::Inst(used) => Operand::Inst(InstId::at(used.index() - range.start + start)),
                _ => {
                    names_declaration |= !matches!(operand, Operand::Absent | Operand::Literal(_));
                    operand
                }
            }));
            if names_declaration {
                self.merge_operands(first_operand).map_err(|error| placed(error, self.ours))?;
            }
            let ty = self.ty(inst.ty).map_err(|error| placed(error, self.ours))?;
            let copy = &mut self.ours.insts[position];
            (copy.ty, copy.first_operand) = (ty, first_operand as u32);
        }
        Ok(())
    }

    /// Replaces each declaration of theirs among our last operands with ours.
    fn merge_operands(&mut self, first: usize) -> Result<()> {
        for position in first..self.ours.operands.len() {
            let operand = self.ours.operands[position];
            if !matches!(operand, Operand::Absent | Operand::Literal(_) | Operand::Inst(_)) {
                self.ours.operands[position] = self.declared(operand)?;
            }
        }
        Ok(())
    }

    /// Two modules that share a header both bring the initializers of its variables.
    pub(super) fn merge_initializer(&mut self, id: GlobalId) -> Result<()> {
        let theirs = &self.theirs.globals[id.index()];
        let Some(copy) = theirs.initializer.map(|function| self.function(function)) else { return Ok(()) };
        let (image, ours) = (self.global(id), &self.ours.globals[self.global(id).index()]);
        match ours.initializer {
            None => self.initialized.push((image, copy)),
            Some(known) if have_same_code(self.ours, known, copy) => {}
            Some(_) => {
                let sides = [("given one first value", ours.span), ("given another", self.span(theirs.span))];
                let [ours, theirs_side] = sides.map(|(text, span)| (text.to_owned(), span));
                return Err(self.conflict("the variable", &theirs.name, ours, theirs_side));
            }
        }
        Ok(())
    }
}

/// Whether two functions and their callees are the same, instruction by instruction.
fn have_same_code(contents: &Contents, one: Function, other: Function) -> bool {
    let mut waiting = vec![(one, other)];
    while let Some((one, other)) = waiting.pop() {
        let [ones, others] = [one, other].map(|function| contents.function(function).insts.clone());
        let mut is_same_operand = |pair: (&Operand, &Operand)| match pair {
            (Operand::Inst(a), Operand::Inst(b)) => a.index() - ones.start == b.index() - others.start,
            (&Operand::Function(a), &Operand::Function(b)) if !contents.function(a).is_imported() => {
                waiting.push((a, b));
                true
            }
            (a, b) => a == b,
        };
        let is_same_inst = |(a, b): (&Inst, &Inst)| {
            (a.op, a.ty, a.precise, a.operand_count) == (b.op, b.ty, b.precise, b.operand_count)
                && contents.operands(a).iter().zip(contents.operands(b)).all(&mut is_same_operand)
        };
        let mut pairs = contents.insts[ones.clone()].iter().zip(&contents.insts[others.clone()]);
        if ones.len() != others.len() || !pairs.all(is_same_inst) {
            return false;
        }
    }
    true
}
