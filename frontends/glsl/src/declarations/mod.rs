//! Declarations of types and variables.

mod functions;
mod interface;
mod local_size;
mod placement;
mod qualifiers;
mod shader;
mod spellings;

use dixel_preprocessor::{
    report::{Result, fail, require},
    symbol::sym,
    token::{Kind, Span},
};
pub use functions::Functions;
use placement::Site;
pub use qualifiers::Qualifiers;
pub use shader::Shader;
use spirv::{Decoration, StorageClass};

use crate::{
    expressions::{Expr, Form, Place},
    open_arrays::OpenArray,
    parser::{Entity, Parser},
    types::{Member, Struct, Ty},
};

/// Operands of one instruction, which bounds a struct's members and the elements that are listed for an array.
pub const MAX_PARTS: usize = 65_000;

impl<'a> Parser<'a> {
    pub fn starts_declaration(&mut self) -> bool {
        if self.is_at_qualifier() || matches!(self.text(0), "struct" | "precision") {
            return true;
        }
        // A type starts a constructor too, but then no name follows it.
        let (mut ahead, mut depth) = (1, 0);
        while (depth > 0 || self.token(ahead).symbol == sym::OPEN_BRACKET)
            && self.token(ahead).kind != Kind::End
            && self.type_at(0).is_some()
        {
            depth += i32::from(self.token(ahead).symbol == sym::OPEN_BRACKET)
                - i32::from(self.token(ahead).symbol == sym::CLOSE_BRACKET);
            ahead += 1;
        }
        self.token(0).kind == Kind::Name && self.token(ahead).kind == Kind::Name
    }

    pub fn declaration(&mut self) -> Result<()> {
        if self.text(0) == "precision" {
            self.advance();
            self.written_qualifiers()?;
            self.type_specifier()?;
            return self.expect(sym::SEMICOLON).map(drop);
        }
        let (start, written) = (self.here(), self.written_qualifiers()?);
        let is_name = self.token(0).kind == Kind::Name && self.peek() != sym::STRUCT && self.type_at(0).is_none();
        match self.token(1).symbol {
            _ if self.peek() == sym::SEMICOLON => {
                let qualifiers = self.qualifiers(written, Site::Defaults);
                self.note_defaults(&qualifiers, self.since(start))?;
                return self.expect(sym::SEMICOLON).map(drop);
            }
            sym::OPEN_BRACE if is_name => {
                let qualifiers = self.qualifiers(written, Site::Block);
                self.block(qualifiers)?;
                return self.expect(sym::SEMICOLON).map(drop);
            }
            sym::SEMICOLON | sym::COMMA if is_name && start != self.here() => {
                let qualifiers = self.qualifiers(written, Site::Requalified);
                return self.requalify(&qualifiers);
            }
            _ => {}
        }
        let ty = self.type_specifier()?;
        if self.token(1).symbol == sym::OPEN_PAREN {
            let qualifiers = self.qualifiers(written, Site::Result);
            return self.function(ty, qualifiers);
        }
        let site = if self.text(0).starts_with("gl_") { Site::BuiltIn } else { Site::Variable(&ty) };
        let qualifiers = self.qualifiers(written, site);
        self.note_modes(&qualifiers, self.since(start))?;
        self.list(sym::SEMICOLON, |it| it.variable(&qualifiers, &ty)).map(drop)
    }

    /// Declares one variable with its value, and gives it.
    pub fn initialized_variable(&mut self) -> Result<Expr> {
        let (written, ty) = (self.written_qualifiers()?, self.type_specifier()?);
        let qualifiers = self.qualifiers(written, Site::Variable(&ty));
        let (name, span) = (self.text(0), self.here());
        require!(self.token(1).symbol == sym::ASSIGN, span, Syntax, "a variable that is declared here needs a value");
        self.variable(&qualifiers, &ty)?;
        self.named(name, span)
    }

    pub fn type_specifier(&mut self) -> Result<Ty> {
        let ty = match self.type_at(0) {
            _ if self.eat(sym::STRUCT) => {
                let name = (self.peek() != sym::OPEN_BRACE).then(|| self.name()).transpose()?;
                let ty = self.members(name.map_or("Anonymous", |(name, _)| name), &Qualifiers::default())?;
                name.map_or(Ok(()), |(name, span)| self.declare(name, Entity::Type(ty.clone()), span)).map(|()| ty)?
            }
            Some(ty) => {
                self.advance();
                ty
            }
            None if self.token(0).kind == Kind::Name => {
                self.declaring = (self.token(1).kind == Kind::Name).then(|| (self.text(1), self.here()));
                let common =
                    ["float", "int", "uint", "bool", "void", "vec2", "vec3", "vec4", "mat3", "mat4", "sampler2D"];
                return self.undeclared("type", self.text(0), self.here(), common);
            }
            None => return Err(self.unexpected("a type")),
        };
        self.dimensions(ty)
    }

    /// `ty`, or an array of it if brackets follow.
    pub fn dimensions(&mut self, ty: Ty) -> Result<Ty> {
        let (start, mut lengths) = (self.here(), Vec::new());
        while self.eat(sym::OPEN_BRACKET) {
            lengths.push((self.peek() != sym::CLOSE_BRACKET).then(|| self.constant_word()).transpose()?);
            self.expect(sym::CLOSE_BRACKET)?;
        }
        require!(!lengths.contains(&Some(0)), self.since(start), "an array cannot be empty");
        self.check_depth(ty.depth().saturating_add(lengths.len() as u32), start)?;
        self.within_member_limit(lengths.into_iter().rev().fold(ty, Ty::array), start)
    }

    fn check_depth(&self, depth: u32, span: Span) -> Result<()> {
        let most = dixel_spirv::limits::NESTING;
        require!(depth <= most, span, Limit, "types nest at most {most} deep");
        Ok(())
    }

    fn within_member_limit(&self, ty: Ty, span: Span) -> Result<Ty> {
        let most = dixel_ir::limits::LAYOUT_PARTS;
        require!(ty.nested_types() <= most, span, Limit, "a type has at most {most} members in all");
        Ok(ty)
    }

    /// From `{` to `}`. `outer` are a block's qualifiers.
    fn members(&mut self, name: &str, outer: &Qualifiers) -> Result<Ty> {
        let (start, mut members, mut names) =
            (self.expect(sym::OPEN_BRACE)?, Vec::new(), rustc_hash::FxHashSet::default());
        while !self.eat(sym::CLOSE_BRACE) {
            let (written, ty) = (self.written_qualifiers()?, self.nested(Self::type_specifier)?);
            let mut qualifiers = self.qualifiers(written, Site::Member(outer.class));
            qualifiers.align = qualifiers.align.or(outer.align);
            members.extend(self.list(sym::SEMICOLON, |it| {
                let ((name, span), mut ty) = (it.name()?, it.dimensions(ty.clone())?);
                it.note_dependence(name, it.since(span));
                require!(names.insert(name), span, "there is a member `{name}` already");
                require!(!ty.is_opaque() && ty != Ty::Void, span, "a member cannot be a `{ty}`");
                // The end of a buffer is open at run time, and a built-in keeps its own length.
                let is_implied =
                    outer.class.is_some_and(|class| class != StorageClass::StorageBuffer) && !name.starts_with("gl_");
                let open_array =
                    is_implied.then(|| it.open_arrays.complete(&mut ty, OpenArray::Values(span.first))).flatten();
                Ok(Member { name: name.to_owned(), ty, qualifiers: qualifiers.clone(), open_array })
            })?);
        }
        require!((1..=MAX_PARTS).contains(&members.len()), start, "a struct or block has 1 to {MAX_PARTS} members");
        let ty = self.new_struct(name, members);
        self.check_depth(ty.depth(), start)?;
        self.within_member_limit(ty, start)
    }

    pub fn new_struct(&mut self, name: &str, members: Vec<Member>) -> Ty {
        let scalars = members.iter().fold(0, |sum: u32, member| sum.saturating_add(member.ty.scalars()));
        let depth = members.iter().map(|member| member.ty.depth()).max().unwrap_or(0) + 1;
        let nested_types = members.iter().fold(1, |sum: u32, member| sum.saturating_add(member.ty.nested_types()));
        let (number, end) = (self.writer.id(), self.last().last);
        Ty::Struct(Struct { number, end, name: name.to_owned(), members, scalars, depth, nested_types }.into())
    }

    fn variable(&mut self, qualifiers: &Qualifiers, ty: &Ty) -> Result<()> {
        let (name, span) = self.name()?;
        self.declaring = Some((name, span));
        let ty = self.dimensions(ty.clone())?;
        self.note_dependence(name, self.since(span));
        require!(*ty.innermost() != Ty::Void, span, "a variable cannot be `void`");
        if name.starts_with("gl_") {
            return self.redeclare(name, &ty, qualifiers, span);
        }
        if let Some(class) = qualifiers.class {
            require!(self.is_global(), span, "only a global variable can be stored this way");
            let qualifiers = Qualifiers { is_zeroed: self.null_initializer(class)?, ..qualifiers.clone() };
            let variable = self.interface_variable(Some(name), class, ty, &qualifiers, span)?;
            return self.declare(name, Entity::Value(variable), span);
        }
        let value = self.eat(sym::ASSIGN).then(|| self.initializer(&ty)).transpose()?;
        let is_plain = value.is_none() && !qualifiers.is_const && !qualifiers.is_precise;
        if is_plain && self.state_length(name, &ty, span)? {
            return Ok(());
        }
        let mut ty = value.as_ref().map_or(ty, |value| value.ty.clone());
        let open_array = self.open_arrays.complete(&mut ty, OpenArray::Values(span.first));
        require!(!ty.is_opaque() || *ty.innermost() == Ty::RayQuery, span, "a `{ty}` must be `uniform`");
        require!(value.is_some() || !qualifiers.is_const, span, "a constant needs a value");
        let variable = match value {
            Some(value @ Expr { form: Form::Constant(_), .. }) if qualifiers.is_const => {
                self.specialized(name, qualifiers, value)?
            }
            _ if qualifiers.constant_id.is_some() => {
                fail!(span, "a specialisation constant is `const`, and has a constant value")
            }
            value => {
                let id = self.storage(name, &ty, span);
                let place = Place { is_precise: qualifiers.is_precise, open_array, ..Place::to(id) };
                let mut variable = Expr { ty, form: Form::Place(place), span };
                value.map_or(Ok(()), |value| self.store(&variable, &value, span))?;
                variable.qualify(qualifiers.is_const, qualifiers.has(Decoration::NonUniform));
                variable
            }
        };
        self.declare(name, Entity::Value(variable), span)
    }

    /// Of the variables that the pipeline provides, only a `shared` one has an initialiser, and that is `{}`.
    fn null_initializer(&mut self, class: StorageClass) -> Result<bool> {
        let span = self.here();
        if !self.eat(sym::ASSIGN) {
            return Ok(false);
        }
        require!(class == StorageClass::Workgroup, span, "a variable that is stored this way has no initialiser");
        let is_null = self.eat(sym::OPEN_BRACE) && self.eat(sym::CLOSE_BRACE);
        require!(is_null, span, "the initialiser of a `shared` variable can only be `{{}}`");
        Ok(true)
    }

    fn storage(&mut self, name: &str, ty: &Ty, span: Span) -> crate::writer::Id {
        if self.is_global() {
            let ty = self.writer.ty(ty);
            return self.writer.global(span, Some(name), StorageClass::Private, ty, None);
        }
        let id = self.local_variable(span, ty);
        self.writer.name(id, name);
        id
    }

    /// Gives a value of the type, whose lengths it may fill in.
    fn initializer(&mut self, ty: &Ty) -> Result<Expr> {
        let start = self.here();
        if !self.eat(sym::OPEN_BRACE) {
            let value = self.assignment().and_then(|value| self.loaded(value))?;
            return if is_completed_by(ty, &value.ty) { Ok(value) } else { self.converted(value, ty) };
        }
        let mut index = 0;
        let parts = self.list(sym::CLOSE_BRACE, |it| {
            let has_room = ty.part_count().map_or(matches!(ty, Ty::Array(..)), |count| index < count);
            require!(has_room, it.here(), "a `{ty}` has no room for this");
            index += 1;
            it.nested(|it| it.initializer(&ty.part(index - 1)))
        })?;
        if parts.is_empty() && ty.scalars() > 0 {
            let own = self.writer.ty(ty);
            return Ok(Expr::value(ty.clone(), self.writer.null(own), start));
        }
        self.composite(ty, parts, self.since(start))
    }
}

/// Whether `stated` lacks lengths, and is `given` with them.
pub fn is_completed_by(stated: &Ty, given: &Ty) -> bool {
    match (stated, given) {
        (Ty::Array(a, length), Ty::Array(b, other)) => (length.is_none() || length == other) && is_completed_by(a, b),
        _ => stated == given,
    }
}
