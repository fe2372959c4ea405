//! Declaring and defining functions.

use super::{Body, Checker, Declarator, Entity, Overload, ScopeId, ScopeKind, flow, overloads::OverloadSet};
use crate::{
    arena::{Few, List},
    limits,
    modifiers::Modifiers,
    report::{Diagnostic, Result, fail, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::{Argument, Attribute, ExprId, Function, FunctionId, Generality, LocalId, Use},
    types::{ObjectKind, StructId, Ty},
};

/// A function's declaration, up to its body.
pub struct Header {
    /// Its type is the result.
    pub declarator: Declarator,
    /// With their defaults.
    pub parameters: Vec<(Declarator, Option<ExprId>)>,
    pub attributes: Vec<Attribute>,
    /// What the defaults use.
    pub uses: Vec<Use>,
}

impl Checker<'_> {
    fn owner(&self) -> Option<StructId> {
        if let ScopeKind::Struct(id) = self.scopes.kind(self.home()) { Some(id) } else { None }
    }

    /// Makes a function that no name leads to.
    pub fn new_function(&mut self, header: Header, generality: Generality) -> Result<FunctionId> {
        let Declarator { name, span, ty: result, modifiers, semantic, .. } = header.declarator;
        let allowed =
            Modifiers::STATIC | Modifiers::INLINE | Modifiers::EXPORT | Modifiers::EXTERN | Modifiers::INTERPOLATION;
        header.declarator.allow(allowed, "a function")?;

        let function = Function {
            name,
            namespaces: self.namespaces(),
            owner: self.owner(),
            parameters: Few::new(),
            result,
            semantic,
            modifiers,
            attributes: Vec::new(),
            span,
            end: Span::default(),
            generality,
            is_called: false,
            body: None,
            refusal: None,
            uses: List::EMPTY,
            forwards: List::EMPTY,
        };
        let id = self.program.functions.push(function);
        self.redeclare(id, header).map(|()| id)
    }

    /// Takes the parameters' names, and all else that is new, from a later declaration.
    pub fn redeclare(&mut self, id: FunctionId, mut header: Header) -> Result<()> {
        for argument in header.attributes.iter().flat_map(|attribute| &attribute.arguments) {
            if let Argument::Computed(_, uses) = argument {
                header.uses.extend(uses);
            }
        }
        let function = &self.program.functions[id];
        let mut this = function.owner.filter(|_| function.has_this()).map(|owner| {
            (Declarator::new(sym::THIS, function.span, Ty::Struct(owner), Modifiers::IN | Modifiers::OUT), None)
        });
        let (mut parameters, mut has_defaults): (Few<LocalId>, _) = (Few::new(), false);
        for &mut (ref mut declarator, default) in this.iter_mut().chain(&mut header.parameters) {
            self.check_parameter(declarator)?;
            let earlier =
                self.program.functions[id].parameters.get(parameters.len()).map(|&it| &self.program.locals[it]);
            let default = default.or(earlier.and_then(|earlier| earlier.value));
            require!(
                default.is_some() || !has_defaults,
                declarator.span,
                "a parameter after one with a default needs one too"
            );
            has_defaults |= default.is_some();
            let local = self.new_local(declarator, default);
            if !declarator.annotations().attributes.is_empty() {
                self.program.parameter_attributes.insert(local, declarator.annotations().attributes.clone());
            }
            (self.program.locals[local].function, self.program.locals[local].is_among_cases) = (Some(id), false);
            parameters.push(local);
        }
        let function = &mut self.program.functions[id];
        function.attributes.append(&mut header.attributes);
        if !header.uses.is_empty() {
            function.uses = self.program.uses.add(&[&self.program.uses[function.uses], &header.uses].concat());
        }
        function.modifiers |= header.declarator.modifiers;
        function.semantic = header.declarator.semantic.or(function.semantic);
        (function.parameters, function.span) = (parameters, header.declarator.span);
        Ok(())
    }

    fn check_parameter(&self, declarator: &mut Declarator) -> Result<()> {
        use Modifiers as M;
        declarator.allow(
            M::IN
                | M::OUT
                | M::UNIFORM
                | M::INTERPOLATION
                | M::PRIMITIVE
                | M::MESH_OUTPUT
                | M::PAYLOAD
                | M::GROUPSHARED,
            "a parameter",
        )?;
        require!(!declarator.ty.is_void(), declarator.span, "a parameter cannot be `void`");
        let kind = self.program.types.as_object(declarator.ty).map(|object| object.kind);
        let is_stream = matches!(kind, Some(ObjectKind::Stream(_)));
        require!(
            !is_stream || declarator.modifiers.contains(M::IN | M::OUT),
            declarator.span,
            "a stream must be `inout`"
        );
        if declarator.modifiers.contains(M::GROUPSHARED) {
            let direction = declarator.modifiers & (M::IN | M::OUT);
            require!(direction.is_empty(), declarator.span, "a `groupshared` parameter is neither `in` nor `out`");
            declarator.modifiers |= M::IN | M::OUT;
        }
        // A stream is never copied, so it has no direction.
        if is_stream {
            declarator.modifiers -= M::OUT;
        }
        // Only its declaration makes a query or a hit object, so an output needs the caller's.
        if self.program.types.census(declarator.ty).is_constructed() {
            declarator.modifiers |= M::IN;
        }
        declarator.modifiers.set(M::IN, declarator.modifiers.contains(M::IN) || !declarator.modifiers.contains(M::OUT));
        Ok(())
    }

    /// Whether a function has the parameters that a header declares.
    pub fn has_parameters(&self, id: FunctionId, header: &Header) -> bool {
        self.takes(id, header.parameters.iter().map(|(parameter, _)| (parameter.ty, parameter.modifiers)))
    }

    fn takes(&self, id: FunctionId, parameters: impl ExactSizeIterator<Item = (Ty, Modifiers)>) -> bool {
        let (own, locals) = (self.written_parameters(id), &self.program.locals);
        let is_same = |(&own, (ty, modifiers)): (&LocalId, (Ty, Modifiers))| {
            let is_out = |modifiers: Modifiers| modifiers.contains(Modifiers::OUT) && !matches!(ty, Ty::Object(_));
            self.program.types.same(locals[own].ty, ty) && is_out(locals[own].modifiers) == is_out(modifiers)
        };
        own.len() == parameters.len() && own.iter().zip(parameters).all(is_same)
    }

    fn overload_set(&self, scope: ScopeId, name: Symbol) -> Option<&OverloadSet> {
        match self.scopes.own(self.scopes.home(scope), name) {
            Some((Entity::Functions(id), _)) => Some(&self.scopes.overloads[id]),
            _ => None,
        }
    }

    /// The overloads that a name has in the scope that it is being declared in.
    pub fn own_overloads(&self, name: Symbol) -> &[Overload] {
        self.overloads_in(self.scope, name)
    }

    pub fn overloads_in(&self, scope: ScopeId, name: Symbol) -> &[Overload] {
        self.overload_set(scope, name).map_or(&[], OverloadSet::members)
    }

    /// The function that a header declares again.
    fn earlier_function(&self, header: &Header) -> Option<FunctionId> {
        let set = self.overload_set(self.scope, header.declarator.name)?;
        let is_declared = |id| self.has_parameters(id, header) && self.is_spelled_as(id, header);
        if let Some(shortlist) = set.shortlist(header.parameters.iter().map(|(parameter, _)| parameter.ty)) {
            return shortlist.iter().copied().find(|&id| is_declared(id));
        }
        set.members().iter().find_map(|&overload| match overload {
            Overload::Function(id) => is_declared(id).then_some(id),
            Overload::Template(_) => None,
        })
    }

    pub fn add_overload(&mut self, name: Symbol, overload: Overload, span: Span) -> Result<()> {
        if let Some((Entity::Functions(id), _)) = self.scopes.own(self.home(), name) {
            if self.scopes.overloads[id].members().len() >= limits::OVERLOADS {
                return Err(Diagnostic::new(format_args!("a name has at most {} overloads", limits::OVERLOADS))
                    .or_code(dixel_ir::Code::Limit)
                    .at(span)
                    .fatal());
            }
            self.scopes.overloads[id].add(&self.program, overload);
            return Ok(());
        }
        let id = self.scopes.overloads.push(OverloadSet::new(overload));
        self.declare(name, Entity::Functions(id), span)
    }

    /// Adds a function that `using` names, unless the scope has it already, or a method that hides it.
    pub(super) fn adopt_overload(&mut self, name: Symbol, adopted: Overload, span: Span) -> Result<()> {
        let is_hidden_by = |&own: &Overload| match (own, adopted) {
            (Overload::Function(own), Overload::Function(adopted)) if self.owner().is_some() => {
                self.have_same_parameters(own, adopted)
            }
            _ => own == adopted,
        };
        if self.own_overloads(name).iter().any(is_hidden_by) { Ok(()) } else { self.add_overload(name, adopted, span) }
    }

    pub fn have_same_parameters(&self, first: FunctionId, second: FunctionId) -> bool {
        let others = self.written_parameters(second).iter().map(|&other| &self.program.locals[other]);
        self.takes(first, others.map(|other| (other.ty, other.modifiers)))
    }

    /// A declaration with a qualified name may not be a new one.
    pub fn declare_function(&mut self, header: Header, has_body: bool, may_be_new: bool) -> Result<FunctionId> {
        let Declarator { name, span, ty, .. } = header.declarator;
        let earlier = self.earlier_function(&header);
        // A method hides one that `using` has brought from a base.
        let hidden = earlier.filter(|&id| self.program.functions[id].owner != self.owner());
        if let Some(hidden) = hidden
            && let Some((Entity::Functions(set), _)) = self.scopes.own(self.home(), name)
        {
            let id = self.new_function(header, Generality::NO_TEMPLATE)?;
            self.scopes.overloads[set].replace(&self.program, Overload::Function(hidden), Overload::Function(id));
            return Ok(id);
        }
        let Some(id) = earlier else {
            require!(may_be_new, span, "no `{}` with these parameters is declared there", self.text(name));
            let id = self.new_function(header, Generality::NO_TEMPLATE)?;
            return self.add_overload(name, Overload::Function(id), span).map(|()| id);
        };
        let function = &self.program.functions[id];
        if !self.program.types.same(function.result, ty) {
            let error = Diagnostic::new("overloads cannot differ in their results alone");
            return Err(error
                .at(span)
                .related(function.span, format_args!("this returns {}", self.quoted(function.result))));
        }
        match function.body {
            Some(_) if has_body => Err(self.redeclared(name, span, function.span)),
            Some(_) => Ok(id),
            None => self.redeclare(id, header).map(|()| id),
        }
    }

    pub fn is_in_function(&self) -> bool {
        self.body.function.is_some()
    }

    /// Gives what [`Self::end_body`] must put back.
    pub fn begin_body(&mut self, id: FunctionId) -> (Body, ScopeId) {
        let (mut body, function) = (std::mem::take(&mut self.spare_body), &mut self.program.functions[id]);
        (body.function, function.body) = (Some(id), Some(List::EMPTY));
        body.uses.extend(&self.program.uses[function.uses]);
        (std::mem::replace(&mut self.body, body), self.enter(ScopeKind::Block))
    }

    pub fn declare_parameters(&mut self, id: FunctionId) -> Result<()> {
        let function = &self.program.functions[id];
        if !function.result.is_void() {
            self.check_complete(function.result, function.span)?;
        }
        for position in 0..function.parameters.len() {
            let parameter = self.program.functions[id].parameters[position];
            let crate::tree::Local { name, ty, span, .. } = self.program.locals[parameter];
            let is_of_resources =
                |element| self.program.types.family(self.program.types.innermost(element).0).is_some();
            let bounded = self
                .program
                .types
                .as_array(ty)
                .filter(|array| array.length.is_none() || is_of_resources(array.element));
            if name != sym::THIS {
                self.check_complete(bounded.map_or(ty, |array| array.element), span)?;
            }
            self.declare(name, Entity::Local(parameter), span)?;
        }
        Ok(())
    }

    /// `end` is the closing brace, if the body had no error.
    pub fn end_body(&mut self, id: FunctionId, (body, scope): (Body, ScopeId), end: Option<Span>) -> Result<()> {
        let Body { mut statements, mut uses, mut forwards, has_nested_labels, .. } =
            std::mem::replace(&mut self.body, body);
        self.scope = scope;
        let falls_off = !self.program.functions[id].result.is_void() && flow::reaches_end(&self.program, &statements);
        if has_nested_labels && end.is_some() {
            statements = self.without_nested_labels(&statements);
        }
        let function = &mut self.program.functions[id];
        function.body = Some(self.program.statements.add(&statements));
        function.end = end.unwrap_or(function.span);
        (function.uses, function.forwards) = (self.program.uses.add(&uses), self.program.forwards.add(&forwards));
        statements.clear();
        uses.clear();
        forwards.clear();
        self.spare_body = Body { statements, uses, forwards, ..Body::default() };
        match end {
            Some(end) if falls_off => {
                fail!(end, "`{}` can get here without returning a value", &self.symbols[function.name])
            }
            _ => Ok(()),
        }
    }
}
