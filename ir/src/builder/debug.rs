//! Files, lines and names for a debugger.

use std::sync::Arc;

use super::Builder;
use crate::{
    Code, Error, InstId, Operand, Result, SourceFile, SourceFunction, SourceLocal, SourceType, SourceVariable, Space,
    Span, Type, Value, bail, ensure,
    op::Op,
    source::{ListedFile, SourceId},
    value::Maker,
};

/// A file that [`Builder::add_file`] has added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File(SourceId, Maker);

/// What a debugger shows. None of it changes the code, and `.dix` text does not keep it.
impl Builder {
    /// Adds a file for [`Self::set_location`]. The debugger shows its text, which may be anything, such as a line for
    /// each node of a graph.
    pub fn add_file(&mut self, name: &str, text: &str) -> Result<File> {
        let too_many = |_| Error::of(Code::Limit, format_args!("a module has at most {} files", u16::MAX));
        let id = u16::try_from(self.contents.included_sources.len()).map_err(too_many)?;
        self.contents.included_sources.push(Arc::new(ListedFile(SourceFile::new(name, text.to_owned()))));
        Ok(File(SourceId(id), self.contents.maker))
    }

    /// The line and column, each from one, that what follows comes from. Errors give them too.
    pub fn set_location(&mut self, File(source, maker): File, line: u32, column: u32) -> Result<()> {
        ensure!(maker == self.contents.maker, "the file belongs to another module");
        ensure!(line > 0 && column > 0, "lines and columns count from one");
        self.span = ListedFile::span(line, column).in_source(source);
        Ok(())
    }

    /// Shows a value, or what a local pointer points to, as a variable that is declared at the current location.
    ///
    /// A value that nothing uses cannot be shown. Without optimisation, all that is stored in a variable can.
    pub fn set_name(&mut self, value: Value, name: &str) -> Result<()> {
        self.check_name(name)?;
        let ty = SourceType::of(&self.contents, self.placed(self.shown_type(value))?);
        self.show(value, SourceVariable { name: name.to_owned(), ty, span: self.span }, None)
    }
}

#[doc(hidden)]
impl Builder {
    /// As [`Self::set_name`], with the source's own type. `parameter` is its position among the source's parameters.
    pub fn show(&mut self, holder: Value, variable: SourceVariable, parameter: Option<u16>) -> Result<()> {
        let ty = self.placed(self.shown_type(holder))?;
        debug_assert_eq!(self.contents.types.scalars(ty), variable.ty.scalars(), "{variable:?}");
        if let (Operand::Global(id), None) = (holder.operand(), parameter) {
            self.contents.globals[id.index()].source = Some(variable.into());
            return Ok(());
        }
        let start = self.start_of(holder.operand());
        let locals = &mut self.source_function()?.locals;
        let position = locals.partition_point(|local| local.start <= start);
        locals.insert(position, SourceLocal { variable, parameter, holder: holder.operand(), start });
        Ok(())
    }

    pub fn scalar_count(&self, ty: Type) -> u32 {
        self.contents.types.scalars(ty)
    }

    /// Gives the current function its name in the source, and its lexical blocks.
    pub fn show_function(&mut self, name: String, blocks: Vec<Span>) -> Result<()> {
        let function = self.source_function()?;
        function.name = Some(name);
        function.blocks = blocks;
        Ok(())
    }
}

impl Builder {
    fn source_function(&mut self) -> Result<&mut SourceFunction> {
        match self.contents.functions.last_mut() {
            Some(function) if !self.regions.is_empty() => Ok(function.source.get_or_insert_default()),
            _ => Err(Error::new("only a global variable can be named outside a function").at(self.span)),
        }
    }

    fn shown_type(&self, value: Value) -> Result<Type> {
        let Some(ty) = self.type_of(value) else { bail!("the value belongs to another module") };
        ensure!(self.sees(value), "the value was made in a region or function that has ended");
        match self.contents.types.pointee(ty) {
            Some((pointee, Space::Local)) => Ok(pointee),
            Some(_) => bail!("of pointers, only a local one can be named"),
            None => self.contents.types.check_data(ty).map(|()| ty),
        }
    }

    /// What a parameter points to holds from the start of its function, and all else from the next instruction.
    fn start_of(&self, holder: Operand) -> InstId {
        let contents = &self.contents;
        let is_pointer = contents.types.pointee(contents.type_of(holder)).is_some();
        match (holder, contents.functions.last()) {
            (Operand::Inst(id), Some(function)) if is_pointer && contents.insts[id.index()].op == Op::Parameter => {
                InstId::at(function.insts.start)
            }
            _ => InstId::at(contents.insts.len()),
        }
    }
}
