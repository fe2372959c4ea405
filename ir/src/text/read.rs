//! Reading a module from text.

use std::{str::FromStr, sync::LazyLock};

use dixel_spec::{Coded, resource::ResourceKind, semantic::Direction};
use rustc_hash::FxHashMap;

use super::{
    VERSION, layout, linkage, payload, pipeline, placement, root_signature, subobject,
    term::Term,
    token::{Kind, Token, Tokens},
};
use crate::{
    Builder, Denormals, Error, Function, Hint, Module, NodeRole, NodeType, Operand, ResourceType, Result, Scalar,
    Semantic, Space, Type, Value, bail, ensure, limits, op::Op,
};

impl FromStr for Module {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self> {
        ensure!(
            source.len() <= limits::TEXT_BYTES,
            Limit,
            "the text is longer than the limit of {} bytes",
            limits::TEXT_BYTES
        );
        let mut reader = Reader {
            tokens: Tokens::new(source),
            builder: Builder::new(),
            symbols: FxHashMap::default(),
            structs: FxHashMap::default(),
            locals: FxHashMap::default(),
        };
        reader.skip_blank_lines()?;
        reader.header()?;
        while reader.next_line()? {
            let line = &source[reader.tokens.next.start..];
            let length = line.find(['\n', '\r']).unwrap_or(line.len());
            reader.builder.set_span(reader.tokens.next.start..reader.tokens.next.start + length);
            reader.statement()?;
        }
        reader.builder.finish()
    }
}

const DECLARATIONS: [&str; 21] = [
    "struct",
    "constant",
    "initialize",
    "placement",
    "private",
    "shared",
    "resource",
    "qualify",
    "describe",
    "keep_names",
    "alias_resources",
    "reserve",
    "denormals",
    "form",
    "symbol",
    "outline",
    "fn",
    "import",
    "entry",
    "export",
    "subobject",
];

struct Reader<'a> {
    tokens: Tokens<'a>,
    builder: Builder,
    symbols: FxHashMap<&'a str, Operand>,
    structs: FxHashMap<&'a str, Type>,
    locals: FxHashMap<&'a str, Value>,
}

fn define<'a, T>(names: &mut FxHashMap<&'a str, T>, name: Token<'a>, meaning: T) -> Result<()> {
    match names.insert(name.text, meaning) {
        Some(_) => Err(name.error(format_args!("`{}` is defined twice", name.text))),
        None => Ok(()),
    }
}

fn look_up<T: Copy>(names: &FxHashMap<&str, T>, name: Token) -> Result<T> {
    names.get(name.text).copied().ok_or_else(|| name.error(format_args!("`{}` is not defined before this", name.text)))
}

impl<'a> Reader<'a> {
    fn skip_blank_lines(&mut self) -> Result<()> {
        while self.tokens.next.kind == Kind::LineEnd {
            self.tokens.advance()?;
        }
        Ok(())
    }

    fn next_line(&mut self) -> Result<bool> {
        if !self.tokens.at_line_end() {
            return Err(self.tokens.next.unexpected("the end of the line"));
        }
        self.skip_blank_lines()?;
        Ok(self.tokens.next.kind != Kind::End)
    }

    fn header(&mut self) -> Result<()> {
        if !self.tokens.accept("dix")? {
            return Err(self.tokens.next.unexpected(format_args!("the header `dix {VERSION}`")));
        }
        self.term(|_, version| match version.number()? {
            1..=VERSION => Ok(()),
            other => bail!("this is dix {other}, but this release reads up to dix {VERSION}"),
        })
    }

    fn term<T>(&mut self, read: impl FnOnce(&mut Self, &mut Term<'a>) -> Result<T>) -> Result<T> {
        Term::parse(&mut self.tokens)?.read(|term| read(self, term))
    }

    /// Reads `= term`, whose head must be `head` if one is given.
    fn definition<T>(
        &mut self,
        head: Option<&str>,
        read: impl FnOnce(&mut Self, &mut Term<'a>) -> Result<T>,
    ) -> Result<T> {
        self.tokens.expect("=")?;
        match head {
            Some(head) if self.tokens.next.text != head => Err(self.tokens.next.unexpected(format_args!("`{head}`"))),
            _ => self.term(read),
        }
    }

    fn name(&mut self, sigil: char) -> Result<Token<'a>> {
        match self.tokens.next {
            Token { kind: Kind::Name, text, .. } if text.starts_with(sigil) => self.tokens.advance(),
            other => Err(other.unexpected(format_args!("a name that starts with `{sigil}`"))),
        }
    }

    fn typed_name(&mut self, sigil: char) -> Result<(Token<'a>, Type)> {
        let name = self.name(sigil)?;
        self.tokens.expect(":")?;
        Ok((name, self.term(Self::ty)?))
    }

    fn function_name(&mut self) -> Result<Function> {
        let name = self.name('@')?;
        match look_up(&self.symbols, name)? {
            Operand::Function(function) => Ok(function),
            _ => Err(name.unexpected("a function")),
        }
    }

    fn ty(&mut self, term: &mut Term<'a>) -> Result<Type> {
        let head = term.head;
        let mut inner = |term: &mut Term<'a>| term.next("a type")?.read(|term| self.ty(term));
        if let Some(&(role, _)) = NodeRole::NAMES.iter().find(|(_, name)| *name == head.text) {
            let mut node = NodeType::new(role, inner(term)?);
            node.0.writable |= term.switch("writable");
            node.0.tracks_sharing = term.switch("tracks_sharing");
            return self.builder.node_type(node);
        }
        match head.text {
            "void" => Ok(Type::VOID),
            "ray_query" => Ok(Type::RAY_QUERY),
            "hit_object" => Ok(Type::HIT_OBJECT),
            "array" => {
                let (element, length) = (inner(term)?, term.next("a length")?.read(Term::number)?);
                self.builder.array_type(element, length)
            }
            "pointer" => {
                let pointee = inner(term)?;
                let space = Space::NAMES.iter().find(|(_, name)| term.switch(name));
                let Some(&(space, _)) = space else {
                    bail!("a pointer is local, shared, payload, record, resource, buffer or read_only_buffer")
                };
                self.builder.pointer_type(pointee, space)
            }
            _ if ResourceKind::from_name(head.text).is_some() => {
                let kind: ResourceKind = term.named()?;
                let has_texel = kind.is_typed();
                let has_bytes = kind.has_rows() || kind == ResourceKind::StructuredBuffer;
                let texel = if has_texel { inner(term)? } else { Type::VOID };
                let bytes = if has_bytes { term.next("a size in bytes")?.read(Term::number)? } else { 0 };
                let mut resource = ResourceType::new(kind, texel, bytes)
                    .with_samples(term.optional("samples", Term::number)?.unwrap_or(0))
                    .with_alignment(term.optional("alignment", Term::number)?.unwrap_or(1));
                resource.0.feedback = term.optional("records", Term::named)?;
                resource.0.switches().into_iter().for_each(|(name, on)| *on = term.switch(name));
                self.builder.handle_type(resource)
            }
            _ if head.kind == Kind::Name => look_up(&self.structs, head),
            text => numeric_type(text).ok_or_else(|| head.unexpected("a type")),
        }
    }

    fn statement(&mut self) -> Result<()> {
        let keyword = self.tokens.next.text;
        let direction = Direction::from_name(keyword);
        if !DECLARATIONS.contains(&keyword) && direction.is_none() {
            return self.instruction();
        }
        self.tokens.advance()?;
        match keyword {
            "struct" => {
                let name = self.name('$')?;
                let members = self.definition(None, |reader, members| members.list(|member| reader.ty(member)))?;
                define(&mut self.structs, name, self.builder.struct_type(&name.contents(), &members)?)
            }
            "qualify" => {
                let name = self.name('$')?;
                let access = self.definition(None, |_, members| members.list(payload::read))?;
                self.builder.qualify_payload(look_up(&self.structs, name)?, access)
            }
            "describe" => {
                let name = self.name('@')?;
                let (buffer, description) =
                    (look_up(&self.symbols, name)?, self.definition(None, |_, term| layout::read(term))?);
                self.builder.set_description(self.builder.own(buffer), description)
            }
            "constant" => {
                let name = self.name('@')?;
                self.tokens.expect("=")?;
                let default = self.tokens.advance()?;
                let constant = self.builder.constant(&name.contents(), self.value(default)?)?;
                define(&mut self.symbols, name, constant.operand())
            }
            "initialize" => {
                let variable = self.name('@')?;
                self.tokens.expect("=")?;
                let function = self.function_name()?;
                self.builder.set_initializer(self.value(variable)?, function)
            }
            "keep_names" => {
                self.builder.keep_names();
                Ok(())
            }
            "alias_resources" => {
                self.builder.alias_resources();
                Ok(())
            }
            "reserve" => {
                let class = self.term(|_, class| class.named())?;
                let binding = self.definition(Some("binding"), |_, term| root_signature::read_binding(term))?;
                self.builder.reserve_registers(class, binding)
            }
            "denormals" => {
                let word = self.tokens.advance()?;
                let known = Denormals::NAMES.iter().find(|(_, name)| *name == word.text);
                self.builder.set_denormals(known.ok_or_else(|| word.unexpected("`preserve` or `flush`"))?.0);
                Ok(())
            }
            "form" => self.form(),
            "outline" => self.function_name().and_then(|function| self.builder.outline(function)),
            "symbol" => {
                let function = self.function_name()?;
                let symbol = self.definition(None, |_, symbol| symbol.text())?;
                self.builder.set_symbol(function, &symbol)
            }
            "fn" | "import" => self.function(keyword == "import"),
            "entry" => {
                let function = self.function_name()?;
                let entry = self.definition(None, |reader, term| {
                    pipeline::read(term, function, &|name| look_up(&reader.symbols, name.head))
                })?;
                self.builder.entry_point(entry)
            }
            "export" => {
                let function = self.function_name()?;
                if self.tokens.at_line_end() {
                    return self.builder.export(function);
                }
                let symbol = self.definition(None, |_, symbol| symbol.text())?;
                self.builder.export_as(function, &symbol)
            }
            "subobject" => {
                let name = self.term(|_, name| name.text())?;
                let subobject = self.definition(None, |_, term| subobject::read(term))?;
                self.builder.subobject(&name, subobject)
            }
            _ => self.variable(keyword, direction),
        }
    }

    fn form(&mut self) -> Result<()> {
        if self.tokens.next.text.starts_with('$') {
            let name = self.name('$')?;
            let form = self.definition(None, |_, term| linkage::read_struct(term))?;
            return self.builder.set_struct_form(look_up(&self.structs, name)?, form);
        }
        let function = self.function_name()?;
        let form = self.definition(None, |_, term| linkage::read_function(term))?;
        self.builder.set_function_form(function, form)
    }

    fn variable(&mut self, keyword: &str, direction: Option<Direction>) -> Result<()> {
        let (name, ty) = self.typed_name('@')?;
        let meaning = match (keyword, direction) {
            (_, Some(direction)) => {
                let semantic = self.definition(Some("semantic"), |_, term| {
                    Ok(Semantic {
                        text: term.next("a semantic")?.read(Term::text)?.into(),
                        interpolation: term.optional("interpolation", Term::named)?,
                        stream: term.optional("stream", Term::number)?.unwrap_or(0).try_into().unwrap_or(u8::MAX),
                        row_indices: term.optional("row_indices", |all| all.list(Term::number))?.unwrap_or_default(),
                        normalization: term.optional("normalization", Term::named)?,
                    })
                })?;
                Operand::Varying(self.builder.varying(direction, semantic, ty)?)
            }
            ("placement", _) => {
                let data = self.definition(None, |reader, term| {
                    placement::read(term, &|name| look_up(&reader.symbols, name.head))
                })?;
                Operand::Placement(self.builder.placement(ty, data)?)
            }
            ("private", _) => self.builder.private_variable(&name.contents(), ty)?.operand(),
            ("shared", _) => self.builder.shared_variable(&name.contents(), ty)?.operand(),
            _ => {
                let resource = self.builder.contents.types.resource(ty);
                let resource =
                    resource.ok_or_else(|| name.error("a resource needs a resource type, such as `raw_buffer`"))?;
                let binding = self.definition(Some("binding"), |_, term| root_signature::read_binding(term))?;
                self.builder.resource(&name.contents(), ResourceType(resource), binding)?.operand()
            }
        };
        define(&mut self.symbols, name, meaning)
    }

    fn function(&mut self, is_imported: bool) -> Result<()> {
        let name = self.name('@')?;
        let mut parameters = Vec::new();
        self.tokens.expect("(")?;
        while !self.tokens.accept(")")? {
            parameters.push(self.typed_name('%')?);
            if self.tokens.next.text != ")" {
                self.tokens.expect(",")?;
            }
        }
        let result = if self.tokens.accept("->")? { self.term(Self::ty)? } else { Type::VOID };
        let (names, types): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        if is_imported {
            let symbol = self.definition(None, |_, symbol| symbol.text())?;
            let function = self.builder.import(&name.contents(), &symbol, &types, result)?;
            return define(&mut self.symbols, name, Operand::Function(function));
        }
        let function = self.builder.begin_function(&name.contents(), &types, result)?;
        self.locals = FxHashMap::default();
        for (index, name) in names.into_iter().enumerate() {
            define(&mut self.locals, name, self.builder.parameter(index)?)?;
        }
        define(&mut self.symbols, name, Operand::Function(function))
    }

    fn instruction(&mut self) -> Result<()> {
        static OPS: LazyLock<FxHashMap<&str, Op>> =
            LazyLock::new(|| Op::ALL.iter().map(|&op| (op.name(), op)).collect());

        let (mut name, mut stated) = (None, None);
        if self.tokens.next.kind == Kind::Name {
            name = Some(self.name('%')?);
            stated = self.tokens.accept(":")?.then(|| self.term(Self::ty)).transpose()?;
            self.tokens.expect("=")?;
        }
        let precise = self.tokens.accept("precise")?;
        let word = self.tokens.advance()?;
        let &op = OPS.get(word.text).ok_or_else(|| word.unexpected("an operation or declaration"))?;
        if op.takes_type() && stated.is_none() {
            return Err(word.error(format_args!("`{0}` needs its result's type, as in `%x: TYPE = {0}`", word.text)));
        }
        let (operands, hint) = self.operands(op)?;
        self.builder.set_precise(precise);
        let value = self.builder.push(op, stated.unwrap_or(Type::VOID), &operands)?;
        hint.map_or(Ok(()), |hint| self.builder.hint(hint))?;
        let (contents, Some(name)) = (&self.builder.contents, name) else { return Ok(()) };
        let actual = contents.type_of(value.operand());
        if actual == Type::VOID || stated.is_some_and(|stated| stated != actual) {
            return Err(name.error(format_args!("`{}` gives {} here", word.text, contents.types.display(actual))));
        }
        define(&mut self.locals, name, value)
    }

    fn operands(&mut self, op: Op) -> Result<(Vec<Value>, Option<Hint>)> {
        let (info, mut hint) = (op.info(), None);
        let (mut operands, mut options) = (Vec::new(), vec![Value::ABSENT; info.optional()]);
        while !self.tokens.at_line_end() {
            let first = self.tokens.advance()?;
            if first.text == "hint" && hint.is_none() && self.tokens.accept(":")? {
                let word = self.tokens.advance()?;
                let known = Hint::NAMES.iter().find(|(_, name)| *name == word.text);
                hint = Some(known.ok_or_else(|| word.unexpected("one of branch, flatten, unroll, loop"))?.0);
            } else if first.kind == Kind::Word && self.tokens.accept(":")? {
                let names = op.operand_names().into_iter().skip(info.required());
                let slot = names.zip(&mut options).find(|&(name, _)| name == first.text);
                let slot = slot.map(|(_, slot)| slot).filter(|slot| **slot == Value::ABSENT);
                let value = self.tokens.advance()?;
                *slot.ok_or_else(|| first.error(format_args!("`{}` takes no `{}` here", op.name(), first.text)))? =
                    self.value(value)?;
            } else if op == Op::Return && options[0] == Value::ABSENT {
                options[0] = self.value(first)?;
            } else {
                operands.push(self.value(first)?);
            }
            if !self.tokens.at_line_end() {
                self.tokens.expect(",")?;
            }
        }
        if !op.is_variadic() && operands.len() != info.required() {
            let (names, count) = (op.operand_names()[..info.required()].join(", "), operands.len());
            return Err(self.tokens.next.error(format_args!(
                "`{}` takes {} operands ({names}), not {count}",
                op.name(),
                info.required()
            )));
        }
        operands.extend(options);
        Ok((operands, hint))
    }

    fn value(&self, token: Token) -> Result<Value> {
        match token.kind {
            Kind::Number => token.literal().map(Value::from),
            Kind::Name if token.text.starts_with('%') => look_up(&self.locals, token),
            Kind::Name => look_up(&self.symbols, token).map(|symbol| self.builder.own(symbol)),
            _ => token.text.parse::<bool>().map(Value::from).map_err(|_| token.unexpected("a value")),
        }
    }
}

/// `f32`, `f32x4`, or `f32x4x3` for four columns of three.
pub(super) fn numeric_type(text: &str) -> Option<Type> {
    let mut parts = text.split('x');
    let name = parts.next()?;
    let scalar = Scalar::ALL.iter().find(|scalar| scalar.name() == name)?.ty();
    let sizes = parts.map(|size| size.parse().ok()).collect::<Option<Vec<u32>>>()?;
    let ty = match sizes[..] {
        [] => scalar,
        [length] => scalar.long_vector(length),
        [columns, rows] => scalar.matrix(columns, rows),
        _ => return None,
    };
    ty.numeric().map(|_| ty)
}
