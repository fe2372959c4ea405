//! Writing a module as text.

use std::fmt::{self, Formatter};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    VERSION, is_word_character, layout, linkage, list, payload, pipeline, placement, quoted, root_signature, subobject,
};
use crate::{
    ConstantId, Contents, Denormals, Function, FunctionData, GlobalId, Hint, Inst, Module, Operand, ResourceId, Space,
    Type, Varying, op::Op,
};

impl fmt::Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let printer = Printer::new(&self.0);
        writeln!(f, "dix {VERSION}\n")?;
        printer.declarations(f)?;
        self.0.functions.iter().enumerate().try_for_each(|(index, function)| printer.function(f, index, function))?;
        printer.published(f)
    }
}

struct Printer<'a> {
    contents: &'a Contents,
    symbols: FxHashMap<Operand, String>,
    structs: FxHashMap<Type, String>,
    exports: FxHashSet<Function>,
}

impl<'a> Printer<'a> {
    fn new(contents: &'a Contents) -> Self {
        let mut uses = FxHashMap::<String, u32>::default();
        let mut unique = |sigil: char, name: &str| {
            let symbol =
                format!("{sigil}{}", if name.chars().all(is_word_character) { name.to_owned() } else { quoted(name) });
            let count = uses.entry(symbol.clone()).and_modify(|count| *count += 1).or_default();
            if *count == 0 { symbol } else { format!("{symbol}.{count}") }
        };
        let structs = contents.types.structs().map(|(ty, name, _)| (ty, unique('$', name))).collect();
        let mut symbols = FxHashMap::default();
        let mut name = |operand, name: &str| drop(symbols.insert(operand, unique('@', name)));
        contents.functions.iter().zip(0..).for_each(|(it, index)| name(Operand::Function(Function(index)), &it.name));
        contents.globals.iter().zip(0..).for_each(|(it, index)| name(Operand::Global(GlobalId(index)), &it.name));
        contents.constants.iter().zip(0..).for_each(|(it, index)| name(Operand::Constant(ConstantId(index)), &it.name));
        contents.resources.iter().zip(0..).for_each(|(it, index)| name(Operand::Resource(ResourceId(index)), &it.name));
        contents
            .varyings
            .iter()
            .zip(0..)
            .for_each(|(it, index)| name(Operand::Varying(Varying(index)), &it.semantic()));
        contents.placements.iter().for_each(|(it, _)| name(Operand::Placement(it), "placement"));
        Self { contents, symbols, structs, exports: contents.exports.iter().copied().collect() }
    }

    fn ty(&self, ty: Type) -> String {
        self.contents.types.spell(ty, &|ty, _| self.structs[&ty].clone())
    }

    fn declarations(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Contents { types, globals, resources, varyings, .. } = self.contents;
        for (ty, _, members) in types.structs() {
            writeln!(f, "struct {} = {}", self.structs[&ty], list(members.iter().map(|&member| self.ty(member))))?;
            if let Some(form) = types.struct_forms.get(&ty) {
                writeln!(f, "form {} = {}", self.structs[&ty], linkage::write_struct(form))?;
            }
        }
        for (ty, access) in &self.contents.payloads {
            writeln!(f, "qualify {} = {}", self.structs[ty], list(access.iter().map(payload::write)))?;
        }
        for (id, ty) in self.contents.placements.iter() {
            let data = placement::write(&self.contents.placements[id], &|part| self.symbols[&part].clone());
            writeln!(f, "placement {}: {} = {data}", self.symbols[&Operand::Placement(id)], self.ty(ty))?;
        }
        for (constant, index) in self.contents.constants.iter().zip(0..) {
            writeln!(f, "constant {} = {}", self.symbols[&Operand::Constant(ConstantId(index))], constant.value)?;
        }
        for (global, index) in globals.iter().zip(0..) {
            let (ty, space) = types.pointee(global.ty).ok_or(fmt::Error)?;
            let keyword = if space == Space::Shared { "shared" } else { "private" };
            writeln!(f, "{keyword} {}: {}", self.symbols[&Operand::Global(GlobalId(index))], self.ty(ty))?;
        }
        for (resource, index) in resources.iter().zip(0..) {
            let (symbol, ty) = (&self.symbols[&Operand::Resource(ResourceId(index))], self.ty(resource.ty));
            writeln!(f, "resource {symbol}: {ty} = binding({})", root_signature::write_binding(resource.binding))?;
            if let Some(description) = &resource.description {
                writeln!(f, "describe {symbol} = {}", layout::write(description))?;
            }
        }
        for &(class, binding) in &self.contents.reserved_registers {
            writeln!(f, "reserve {class} = binding({})", root_signature::write_binding(binding))?;
        }
        if let Some(denormals) = self.contents.denormals {
            writeln!(f, "denormals {}", Denormals::NAMES[denormals as usize].1)?;
        }
        if self.contents.has_aliased_resources {
            writeln!(f, "alias_resources")?;
        }
        if self.contents.keeps_names {
            writeln!(f, "keep_names")?;
        }
        for (varying, index) in varyings.iter().zip(0..) {
            let (symbol, ty) = (&self.symbols[&Operand::Varying(Varying(index))], self.ty(varying.ty));
            write!(f, "{} {symbol}: {ty} = semantic({}", varying.direction, quoted(&varying.semantic()))?;
            if let Some(interpolation) = varying.interpolation {
                write!(f, ", interpolation: {interpolation}")?;
            }
            if !varying.row_indices.is_empty() {
                write!(f, ", row_indices: {}", list(&varying.row_indices))?;
            }
            if varying.stream != 0 {
                write!(f, ", stream: {}", varying.stream)?;
            }
            if let Some(normalization) = varying.normalization {
                write!(f, ", normalization: {normalization}")?;
            }
            writeln!(f, ")")?;
        }
        Ok(())
    }

    fn function(&self, f: &mut Formatter<'_>, index: usize, function: &FunctionData) -> fmt::Result {
        let parameters =
            function.parameters.iter().enumerate().map(|(index, &ty)| format!("%{index}: {}", self.ty(ty)));
        let symbol = &self.symbols[&Operand::Function(Function::at(index))];
        let keyword = if function.is_imported() { "import" } else { "fn" };
        write!(f, "\n{keyword} {symbol}({})", parameters.collect::<Vec<_>>().join(", "))?;
        if function.result != Type::VOID {
            write!(f, " -> {}", self.ty(function.result))?;
        }
        if let (true, Some(symbol)) = (function.is_imported(), &function.symbol) {
            write!(f, " = {}", quoted(symbol))?;
        }
        let mut depth = 1;
        for (number, inst) in
            self.contents.insts[function.insts.clone()].iter().enumerate().skip(function.parameters.len())
        {
            depth -= usize::from(inst.op == Op::End);
            write!(f, "\n{:1$}", "", 4 * (depth - usize::from(inst.op.divides_region())))?;
            depth += usize::from(inst.op.opens_region());
            if inst.ty != Type::VOID {
                write!(f, "%{number}: {} = ", self.ty(inst.ty))?;
            }
            self.operation(f, inst, function.insts.start)?;
        }
        if let Some(form) = linkage::write_function(&function.form) {
            write!(f, "\nform {symbol} = {form}")?;
        }
        let is_stated_elsewhere = function.is_imported() || self.exports.contains(&Function::at(index));
        if let (false, Some(own)) = (is_stated_elsewhere, &function.symbol) {
            write!(f, "\nsymbol {symbol} = {}", quoted(own))?;
        }
        if function.is_outlined {
            write!(f, "\noutline {symbol}")?;
        }
        writeln!(f)
    }

    fn operation(&self, f: &mut Formatter<'_>, inst: &Inst, first_inst: usize) -> fmt::Result {
        let info = inst.op.info();
        let is_precise =
            inst.precise && !matches!(inst.op, Op::End) && !inst.op.opens_region() && !inst.op.divides_region();
        write!(f, "{}{}", if is_precise { "precise " } else { "" }, inst.op.name())?;
        let operands =
            self.contents.operands(inst).iter().enumerate().filter(|&(_, &operand)| operand != Operand::Absent);
        let mut separator = " ";
        for (index, operand) in operands {
            f.write_str(std::mem::replace(&mut separator, ", "))?;
            if index >= info.required() && !inst.op.is_variadic() && inst.op != Op::Return {
                write!(f, "{}: ", inst.op.operand_names()[index])?;
            }
            match operand {
                Operand::Inst(used) => write!(f, "%{}", used.index() - first_inst)?,
                Operand::Literal(literal) => write!(f, "{literal}")?,
                _ => f.write_str(&self.symbols[operand])?,
            }
        }
        if let Some(hint) = inst.hint {
            write!(f, "{separator}hint: {}", Hint::NAMES[hint as usize].1)?;
        }
        Ok(())
    }

    fn published(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let symbol = |operand| self.symbols[&operand].clone();
        writeln!(f)?;
        for (global, index) in self.contents.globals.iter().zip(0..) {
            if let Some(function) = global.initializer {
                let variable = symbol(Operand::Global(GlobalId(index)));
                writeln!(f, "initialize {variable} = {}", symbol(Operand::Function(function)))?;
            }
        }
        for entry in &self.contents.entry_points {
            writeln!(f, "entry {} = {}", symbol(Operand::Function(entry.function)), pipeline::write(entry, &symbol))?;
        }
        for &export in &self.contents.exports {
            let own = self.contents.function(export).symbol.as_ref();
            let own = own.map_or(String::new(), |own| format!(" = {}", quoted(own)));
            writeln!(f, "export {}{own}", symbol(Operand::Function(export)))?;
        }
        for (name, subobject) in &self.contents.subobjects {
            writeln!(f, "subobject {} = {}", quoted(name), subobject::write(subobject))?;
        }
        Ok(())
    }
}
