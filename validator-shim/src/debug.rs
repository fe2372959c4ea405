//! The rules for a debug module. Microsoft's validator only loads one; these are LLVM's, which debuggers rely on.

use dixel_spec::debug::{BIT_PIECE, DECLARE_INTRINSIC, Field, Node, VALUE_INTRINSIC, named};

use crate::module::{DebugCall, DebugNode, Def, FunctionId, Location, Metadata, MetadataId, Module, referent};

/// How many typedefs and qualifiers are passed on the way to a type's size.
const MAX_ALIASES: usize = 64;

type Verdict<T = ()> = Result<T, String>;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}

/// Gives the first fault.
pub fn check(module: &Module) -> Verdict {
    let ids = || (0..module.metadata.len()).map(MetadataId::new);
    ids().filter_map(|id| module.debug_node(id)).try_for_each(|node| check_fields(module, node))?;
    let is_unit = |id: &Option<MetadataId>| id.is_some_and(|id| kind_of(module, id) == Some(Node::CompileUnit));
    require(module.named(named::UNITS).is_none_or(|units| units.iter().all(is_unit)), || {
        format!("`{}` lists what is no compile unit", named::UNITS)
    })?;
    let mut scopes = Scopes { module, outermost: vec![None; module.metadata.len()] };
    for function in module.definitions() {
        let mut last = None;
        for inst in module[function].insts.ids() {
            module.debug_calls_before(inst).iter().try_for_each(|call| scopes.check_call(function, call))?;
            if let Some(location) = module.location(inst).filter(|&location| last.replace(location) != Some(location)) {
                scopes.check_location(function, location)?;
            }
        }
    }
    Ok(())
}

fn kind_of(module: &Module, id: MetadataId) -> Option<Node> {
    module.debug_node(id).map(|node| node.kind)
}

fn check_fields(module: &Module, node: DebugNode) -> Verdict {
    use Node::*;
    for (name, field, number) in node.fields() {
        let Some(id) = referent(field, number) else { continue };
        let (found, kind) = (module.metadata.get(id.index()), kind_of(module, id));
        let is_text = matches!(found, Some(Metadata::String(_)));
        let is_type = is_text || matches!(kind, Some(BasicType | DerivedType | CompositeType | SubroutineType));
        let is_local_scope = matches!(kind, Some(Subprogram | LexicalBlock | LexicalBlockFile));
        let suits = match field {
            Field::Number | Field::Any => found.is_some(),
            Field::Text => is_text,
            Field::File => kind == Some(File),
            Field::Type => is_type,
            Field::Scope => is_type || is_local_scope || matches!(kind, Some(File | CompileUnit | Namespace)),
            Field::BareScope => is_local_scope,
            Field::List => matches!(found, Some(Metadata::Node { .. })),
            Field::Location => kind == Some(Location),
        };
        require(suits, || format!("the `{name}` of a DI{} is of the wrong kind", node.kind.name()))?;
    }
    Ok(())
}

struct Scopes<'a> {
    module: &'a Module,
    /// By scope, its subprogram; by location, the last that it is inlined at. Each chain is followed once.
    outermost: Vec<Option<MetadataId>>,
}

impl Scopes<'_> {
    /// The last node that a field leads to from `start`.
    fn follow(&mut self, start: MetadataId, next: impl Fn(DebugNode) -> Option<MetadataId>) -> Verdict<MetadataId> {
        let (mut path, mut last) = (Vec::new(), start);
        while let Some(node) = self.module.debug_node(last) {
            if let Some(known) = self.outermost[last.index()] {
                last = known;
                break;
            }
            require(path.len() < self.outermost.len(), || "a scope or an inlined call lies inside itself".into())?;
            path.push(last);
            let Some(outer) = next(node) else { break };
            last = outer;
        }
        path.into_iter().for_each(|id| self.outermost[id.index()] = Some(last));
        Ok(last)
    }

    fn subprogram(&mut self, scope: Option<MetadataId>) -> Verdict<MetadataId> {
        let is_block = |node: &DebugNode| matches!(node.kind, Node::LexicalBlock | Node::LexicalBlockFile);
        let found =
            scope.map(|scope| self.follow(scope, |node| Some(node).filter(is_block)?.id("scope"))).transpose()?;
        found.filter(|&id| kind_of(self.module, id) == Some(Node::Subprogram)).ok_or("a scope is in no function".into())
    }

    /// Gives the subprogram that it is in.
    fn check_location(&mut self, function: FunctionId, location: Location) -> Verdict<MetadataId> {
        let (module, own) = (self.module, self.subprogram(Some(location.scope))?);
        let mut outermost = own;
        if let Some(call) = location.inlined_at {
            require(kind_of(module, call) == Some(Node::Location), || "code is inlined at what is no place".into())?;
            let first = self.follow(call, |node| node.id("inlinedAt"))?;
            outermost = self.subprogram(module.debug_node(first).and_then(|node| node.id("scope")))?;
        }
        let described = module.debug_node(outermost).and_then(|node| node.id("function")).map(|id| module[id]);
        let is_other = matches!(described, Some(Metadata::Value(it)) if matches!(module[it].def, Def::Function(it) if it != function));
        require(!is_other, || format!("{} has a place in another function", module.quote(module[function].name)))?;
        Ok(own)
    }

    fn check_call(&mut self, function: FunctionId, call: &DebugCall) -> Verdict {
        let module = self.module;
        let (name, wanted) =
            (module[call.callee].name, if call.is_address { DECLARE_INTRINSIC } else { VALUE_INTRINSIC });
        require(module[name] == *wanted.as_bytes(), || format!("{} is no debug intrinsic", module.quote(name)))?;
        let node = |id, kind| module.debug_node(id).filter(|node| node.kind == kind);
        let (Some(variable), Some(expression), Some(location)) =
            (node(call.variable, Node::LocalVariable), node(call.expression, Node::Expression), call.location)
        else {
            return Err(format!("a call of `{wanted}` lacks a variable, an expression or a place"));
        };
        let fault = |cause| move || format!("the variable `{}` {cause}", variable.text("name").escape_ascii());
        let is_own = self.check_location(function, location)? == self.subprogram(variable.id("scope"))?;
        require(is_own, fault("is given a place in another function"))?;
        let is_pointer = call.subject.is_none_or(|it| module.is_undef(it) || module.type_of(it).pointee().is_some());
        require(is_pointer || !call.is_address, fault("has an address that is no pointer"))?;
        let types = std::iter::successors(variable.node("type"), |ty| ty.node("baseType")).take(MAX_ALIASES);
        let size = types.map(|ty| ty.number("size")).find(|&bits| bits > 0);
        match (expression.numbers, size) {
            (&[op, offset, bits], Some(size)) if op == u64::from(BIT_PIECE) => {
                require(offset.saturating_add(bits) <= size, fault("has a piece that ends past it"))
            }
            _ => Ok(()),
        }
    }
}
