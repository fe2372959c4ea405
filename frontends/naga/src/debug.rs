//! What a debugger shows: the names and types of variables, and the blocks that they are in.

use std::{ops::Range, sync::Arc};

use dixel_ir::{Result, SourceMember, SourceType, SourceVariable, Value};
use naga::{AddressSpace, Expression, Handle, Statement, TypeInner, proc::TypeResolution};

use crate::{
    translator::{Term, Translator, name_or},
    types::length,
};

/// The blocks of a source, which naga forgets: each pair of braces, and each `for` statement that has them.
pub fn lexical_blocks(text: &str) -> Vec<Range<usize>> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let (mut blocks, mut open, mut last_for) = (Vec::new(), Vec::new(), None);
    let (mut at, mut comments) = (0, 0usize);
    while let rest @ [first, ..] = &text.as_bytes()[at..] {
        let start = at;
        at += match rest {
            [b'/', b'*', ..] => {
                comments += 1;
                2
            }
            [b'*', b'/', ..] if comments > 0 => {
                comments -= 1;
                2
            }
            _ if comments > 0 => 1,
            [b'/', b'/', ..] => rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count(),
            _ => rest.iter().take_while(|byte| is_in_word(byte)).count().max(1),
        };
        match first {
            _ if comments > 0 => {}
            b'f' if &text[start..at] == "for" => last_for = Some(start),
            b'{' => open.push([last_for.take(), Some(start)]),
            // A function's own braces are no block.
            b'}' if open.len() > 1 => blocks.extend(open.pop().into_iter().flatten().flatten().map(|start| start..at)),
            b'}' => open.clear(),
            _ => {}
        }
    }
    blocks.sort_by_key(|block| block.start);
    blocks
}

pub fn place(span: naga::Span) -> dixel_ir::Span {
    span.to_range().map(Into::into).unwrap_or_default()
}

impl Translator<'_> {
    pub fn name_function(&mut self) -> Result<()> {
        let Some(blocks) = &self.options.lexical_blocks else { return Ok(()) };
        let whole = naga::Span::total_span(self.function.body.span_iter().map(|(_, &span)| span));
        let whole = whole.to_range().unwrap_or_default();
        let inside = |end: usize| blocks.partition_point(|block| block.start < end);
        let own = blocks[inside(whole.start)..inside(whole.end)].iter().cloned().map(Into::into).collect();
        self.b.show_function(name_or(self.function.name.as_deref(), "function").into_owned(), own)
    }

    /// `holder` is a value of the type, or a local pointer to one.
    pub fn name_variable(
        &mut self,
        holder: Value,
        name: Option<&str>,
        span: naga::Span,
        ty: &TypeResolution,
        parameter: Option<u16>,
    ) -> Result<()> {
        let (Some(name), Some(_)) = (name, &self.options.lexical_blocks) else { return Ok(()) };
        let ty = match ty {
            TypeResolution::Handle(handle) => self.source_type(*handle)?,
            TypeResolution::Value(inner) => self.unnamed_source_type(inner)?,
        };
        let variable = SourceVariable { name: name.to_owned(), ty, span: place(span) };
        self.b.show(holder, variable, parameter)
    }

    /// A parameter or a `let` is only another name for a value. Without optimisation it gets a variable too, which
    /// nothing reads, so that its declaration is a store to stop at.
    pub fn show_expression(&mut self, handle: Handle<Expression>) -> Result<()> {
        let (function, is_optimized) = (self.function, self.target.optimizes());
        if is_optimized && self.options.lexical_blocks.is_none() {
            return Ok(());
        }
        let (name, parameter) = match function.expressions[handle] {
            Expression::FunctionArgument(index) => {
                (function.arguments[index as usize].name.as_ref(), Some(index as u16))
            }
            _ => (function.named_expressions.get(&handle), None),
        };
        let (Some(name), Term::Value(value)) = (name, self.terms[handle.index()]) else { return Ok(()) };
        let (span, ty) = (function.expressions.get_span(handle), &self.info[handle].ty);
        match *self.inner(handle) {
            TypeInner::Pointer { base, space: AddressSpace::Function | AddressSpace::Private }
                if parameter.is_some() =>
            {
                self.name_variable(value, Some(name), span, &TypeResolution::Handle(base), parameter)
            }
            _ if !self.inner(handle).is_constructible(&self.module.types) => Ok(()),
            _ if is_optimized => self.name_variable(value, Some(name), span, ty, parameter),
            _ => {
                self.at(span);
                let Some(stored) = self.b.type_of(value) else { return Ok(()) };
                let shadow = self.b.variable(stored)?;
                self.name_variable(shadow, Some(name), span, ty, parameter)?;
                self.b.store(shadow, value)
            }
        }
    }

    /// As [`Self::show_expression`], for the one that a statement gives.
    pub fn show_result(&mut self, statement: &Statement) -> Result<()> {
        match *statement {
            Statement::Call { result: Some(result), .. }
            | Statement::Atomic { result: Some(result), .. }
            | Statement::WorkGroupUniformLoad { result, .. }
            | Statement::SubgroupBallot { result, .. }
            | Statement::SubgroupGather { result, .. }
            | Statement::SubgroupCollectiveOperation { result, .. } => self.show_expression(result),
            _ => Ok(()),
        }
    }

    /// naga gives a variable its constant first value at the start of the function. Without optimisation it is given that
    /// again where it is declared, which is before the first statement that follows.
    pub fn pass_declarations(&mut self, next: naga::Span) -> Result<()> {
        let start = |span: naga::Span| span.to_range().map(|range| range.start);
        while let Some((span, pointer)) = self.undeclared.pop_if(|(span, _)| start(*span) < start(next)) {
            self.at(span);
            let value = self.b.load(pointer)?;
            self.b.store(pointer, value)?;
        }
        Ok(())
    }

    fn source_type(&mut self, handle: Handle<naga::Type>) -> Result<Arc<SourceType>> {
        if let Some(known) = self.source_types.get(&handle) {
            return Ok(known.clone());
        }
        let naga::Type { name, inner } = &self.module.types[handle];
        let described = match inner {
            TypeInner::Struct { members, .. } => {
                let member = |(index, it): (usize, &naga::StructMember)| {
                    Ok(SourceMember::new(it.name.clone().unwrap_or(format!("_{index}")), self.source_type(it.ty)?))
                };
                let members = members.iter().enumerate().map(member).collect::<Result<_>>()?;
                SourceType::Struct(name_or(name.as_deref(), "struct").into_owned(), members).into()
            }
            _ => self.unnamed_source_type(inner)?,
        };
        self.source_types.insert(handle, described.clone());
        Ok(described)
    }

    /// In WGSL's spelling. A matrix is an array of its columns, since debuggers take their own to have rows.
    fn unnamed_source_type(&mut self, inner: &TypeInner) -> Result<Arc<SourceType>> {
        let mut vector = |size: naga::VectorSize, scalar| -> Result<(&str, Arc<SourceType>)> {
            let (name, element) = (self.scalar(scalar)?.name(), self.unnamed_source_type(&TypeInner::Scalar(scalar))?);
            let parts = SourceType::Vector(element, size.into());
            Ok((name, SourceType::Alias(format!("vec{}<{name}>", u32::from(size)), parts.into()).into()))
        };
        Ok(Arc::new(match *inner {
            TypeInner::Vector { size, scalar } => return Ok(vector(size, scalar)?.1),
            TypeInner::Matrix { columns, rows, scalar } => {
                let (name, column) = vector(rows, scalar)?;
                let name = format!("mat{}x{}<{name}>", u32::from(columns), u32::from(rows));
                SourceType::Alias(name, SourceType::Array(column, columns.into()).into())
            }
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => {
                self.scalar(scalar).map(|scalar| SourceType::Scalar(scalar.name(), scalar))?
            }
            TypeInner::Array { base, size, .. } => SourceType::Array(self.source_type(base)?, length(size)?),
            _ => self.ty_of(inner, None).map(|ty| SourceType::Opaque(self.b.scalar_count(ty)))?,
        }))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_are_braces_and_for_statements_outside_comments() {
        let text = "fn forward() { /* { /* } */ } */ for (;;) { // }\n {} } }";
        let blocks: Vec<_> = super::lexical_blocks(text).into_iter().map(|block| &text[block]).collect();
        assert_eq!(blocks, ["for (;;) { // }\n {} }", "{ // }\n {} }", "{}"]);
    }
}
