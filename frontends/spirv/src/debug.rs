//! Where instructions come from, and the names that a debugger shows.

use std::sync::Arc;

use dixel_ir::{File, Result, SourceMember, SourceType, SourceVariable, Span, Value};
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::{
    binary::{Id, Inst},
    module::{Definition, Set},
    reader::Reader,
    types::Ty,
};

/// Instructions of `NonSemantic.Shader.DebugInfo.100`.
const DEBUG_SOURCE: u32 = 35;
pub const DEBUG_LINE: u32 = 103;

#[derive(Default)]
pub struct Places {
    /// By the id of its name, or of its `DebugSource`.
    files: FxHashMap<Id, File>,
    types: FxHashMap<Id, Arc<SourceType>>,
}

impl Reader<'_> {
    /// Follows an `OpLine`.
    pub fn line(&mut self, inst: &Inst) -> Result<()> {
        let (line, column) = (inst.word(1)?, inst.word(2)?);
        if self.options.tokens.is_some() {
            self.b.set_place(Span::Tokens { first: line, last: column });
            return Ok(());
        }
        self.go_to(inst.id(0)?, line, column)
    }

    pub fn debug_line(&mut self, inst: &Inst) -> Result<()> {
        self.go_to(inst.id(4)?, self.module.integer(inst.id(5)?)?, self.module.integer(inst.id(7)?)?)
    }

    /// Takes the place of a declaration from the `OpLine` before it.
    pub fn at_declaration(&mut self, position: usize) -> Result<()> {
        match position.checked_sub(1).map(|before| &self.module.insts[before]) {
            Some(line @ Inst { op: Op::Line, .. }) => self.line(line),
            _ => Ok(()),
        }
    }

    fn go_to(&mut self, source: Id, line: u32, column: u32) -> Result<()> {
        let file = match self.places.files.get(&source) {
            Some(&known) => known,
            None => {
                let (name, text) = self.name_and_text(source);
                let file = self.b.add_file(&name, &text)?;
                *self.places.files.entry(source).or_insert(file)
            }
        };
        self.b.set_location(file, line.max(1), column.max(1))
    }

    fn name_and_text(&self, source: Id) -> (String, String) {
        let module = self.module;
        let instruction =
            |id| if let Definition::Other(at) = module.definition(id) { Some(module.insts[at as usize]) } else { None };
        let string =
            |id: Option<Id>| id.and_then(instruction).map(|inst| inst.text(1).0.into_owned()).unwrap_or_default();
        if let Some(inst @ Inst { op: Op::ExtInst, operands: &[_, _, set, DEBUG_SOURCE, ..], .. }) = instruction(source)
            && matches!(module.definition(Id(set)), Definition::Set(Set::DebugInfo))
        {
            return (string(inst.ids(4).next()), string(inst.ids(5).next()));
        }
        let is_own = |inst: &Inst| inst.op == Op::Source && inst.ids(2).next() == Some(source);
        let mut pieces = module.insts[..module.first_function].iter().skip_while(|inst| !is_own(inst));
        let first = pieces.next().map(|inst| inst.text(3).0);
        let rest = pieces.take_while(|inst| inst.op == Op::SourceContinued).map(|inst| inst.text(0).0);
        (string(Some(source)), first.into_iter().chain(rest).collect())
    }

    /// `holder` is a value of the type, or a local pointer to one.
    pub fn show(&mut self, id: Id, ty: Id, holder: Value, parameter: Option<u16>) -> Result<()> {
        let Some(name) = self.options.describes_source.then(|| self.module.name(id, None)).flatten() else {
            return Ok(());
        };
        let variable = SourceVariable { name: name.into_owned(), ty: self.source_type(ty)?, span: self.b.place() };
        self.b.show(holder, variable, parameter)
    }

    pub fn show_function(&mut self, id: Id, name: &str) -> Result<()> {
        if !self.options.describes_source {
            return Ok(());
        }
        let blocks = self.options.tokens.and_then(|tokens| tokens.blocks.get(&id.0));
        self.b.show_function(name.to_owned(), blocks.cloned().unwrap_or_default())
    }

    fn source_type(&mut self, id: Id) -> Result<Arc<SourceType>> {
        if let Some(known) = self.places.types.get(&id) {
            return Ok(known.clone());
        }
        let (module, ty) = (self.module, self.ty(id)?);
        let described = Arc::new(match *module.ty(id)? {
            Ty::Number(number, None) => SourceType::Scalar(number.shape.scalar.name(), number.shape.scalar),
            Ty::Number(number, Some(part)) => {
                let parts = if number.shape.is_matrix() { SourceType::Array } else { SourceType::Vector };
                let parts = parts(self.source_type(part)?, module.part_count(id)?.unwrap_or(1));
                SourceType::Alias(self.b.type_name(ty), parts.into())
            }
            Ty::Array(element, Some(length)) => SourceType::Array(self.source_type(element)?, length),
            Ty::Struct(members) if !members.is_empty() => {
                let member = |(member, index)| {
                    Ok(SourceMember::new(module.member_name(id, index).into_owned(), self.source_type(member)?))
                };
                let members = members.iter().zip(0..).map(member).collect::<Result<_>>()?;
                SourceType::Struct(module.name(id, None).unwrap_or_default().into_owned(), members)
            }
            _ => SourceType::Opaque(self.b.scalar_count(ty)),
        });
        self.places.types.insert(id, described.clone());
        Ok(described)
    }
}
