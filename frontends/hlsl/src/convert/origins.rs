//! Which declared resource a variable's resources come from.
//!
//! The IR must know a resource's number, but forgets it in an array that takes a computed index. If all that flows into
//! a variable comes from one global, or from the heap, the number is that one's. The analysis ignores order, and tells
//! members apart only by their types.

use dixel_ir::{ResourceId, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Converter,
    place::{Home, Place},
};
use crate::{
    modifiers::Modifiers,
    tree::{ExprId, ExprKind, FunctionId, GlobalId, LocalId, Program, Statement, Storage},
    types::Ty,
};

/// The most flows that are followed back from one read.
const FUEL: usize = 4096;

/// Something that resources flow through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Expression(ExprId),
    Local(LocalId),
    Global(GlobalId),
    Result(FunctionId),
}

impl Node {
    /// The variable or result of which an expression names a part.
    fn beneath(program: &Program, part: ExprId) -> Option<Self> {
        match program[program.root(part)].kind {
            ExprKind::Local(id) => Some(Self::Local(id)),
            ExprKind::Global(id) => Some(Self::Global(id)),
            ExprKind::Call(id, _) => Some(Self::Result(id)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Global(GlobalId),
    Heap,
}

/// Empty for a program that keeps no resources in arrays of its own.
#[derive(Default)]
pub struct Flows {
    /// What each variable and result is given.
    sources: FxHashMap<Node, Vec<Node>>,
    /// The expressions that are assigned, or passed as outputs.
    targets: FxHashSet<ExprId>,
}

fn has_resource_arrays(program: &Program) -> bool {
    let is_one = |ty| {
        let census = program.types.census(ty);
        census.has_objects && census.has_arrays && program.types.innermost(ty).1.is_some()
    };
    program.locals.iter().any(|(_, local)| is_one(local.ty))
        || program.globals.iter().any(|(_, global)| global.storage == Storage::Static && is_one(global.ty))
}

impl Flows {
    fn new(program: &Program) -> Self {
        let mut flows = Self::default();
        if !has_resource_arrays(program) {
            return flows;
        }
        for (_, expression) in program.exprs.iter() {
            match expression.kind {
                ExprKind::Assign(target, value) => {
                    flows.write(program, program.shortened(target).unwrap_or(target), Node::Expression(value))
                }
                ExprKind::Call(callee, arguments) => flows.pass(program, callee, &program[arguments]),
                _ => {}
            }
        }
        for (id, global) in program.globals.iter() {
            if let Some(value) = global.initializer {
                flows.give(program, Node::Global(id), value);
            }
        }
        for (id, _) in program.functions.iter() {
            for &(statement, _) in program.body(id) {
                match statement {
                    Statement::Declare(local, Some(value)) => flows.give(program, Node::Local(local), value),
                    Statement::Return(Some(value)) => flows.give(program, Node::Result(id), value),
                    _ => {}
                }
            }
        }
        flows
    }

    fn give(&mut self, program: &Program, receiver: Node, value: ExprId) {
        if program.types.census(program[value].ty).has_objects {
            self.sources.entry(receiver).or_default().push(Node::Expression(value));
        }
    }

    fn write(&mut self, program: &Program, target: ExprId, source: Node) {
        if program.types.census(program[target].ty).has_objects {
            self.targets.insert(target);
            if let Some(variable) = Node::beneath(program, target) {
                self.sources.entry(variable).or_default().push(source);
            }
        }
    }

    fn pass(&mut self, program: &Program, callee: FunctionId, arguments: &[ExprId]) {
        for (&parameter, &argument) in program.functions[callee].parameters.iter().zip(arguments) {
            self.give(program, Node::Local(parameter), argument);
            if program.locals[parameter].modifiers.contains(Modifiers::OUT) {
                self.write(program, argument, Node::Local(parameter));
            }
        }
    }
}

impl Converter<'_> {
    /// The resource that an expression reads from a variable, with a constant number if that is sure.
    pub(super) fn with_known_origin(&mut self, read: ExprId, place: Place) -> Result<Place> {
        if !matches!(place.home, Home::Pointer(..) | Home::Value(_)) {
            return Ok(place);
        }
        let number = match self.sole_origin(read) {
            Some(Origin::Heap) => ResourceId::HEAP,
            Some(Origin::Global(id)) if let Some(Place { home: Home::Resource(origin), .. }) = self.globals[id] => {
                self.b.resource_number(origin.declared)?
            }
            _ => return Ok(place),
        };
        let value = self.load(&place)?;
        let renumbered = self.b.insert(value, 0u32, number)?;
        Ok(Place::new(place.ty, Home::Value(renumbered)))
    }

    fn sole_origin(&self, read: ExprId) -> Option<Origin> {
        let program = self.program;
        let flows = self.flows.get_or_init(|| Flows::new(program));
        if flows.sources.is_empty() || flows.targets.contains(&read) {
            return None;
        }
        let (mut waiting, mut seen) = (vec![Node::Expression(read)], FxHashSet::default());
        let (mut origins, mut is_coherent) = (Vec::new(), false);
        while let Some(node) = waiting.pop() {
            match node {
                _ if seen.len() + waiting.len() > FUEL => return None,
                _ if !seen.insert(node) => {}
                Node::Expression(id) if !self.may_hold(program[id].ty, program[read].ty) => {}
                Node::Expression(id) => {
                    let element = self.types.innermost(program[id].ty).0;
                    is_coherent |= self.types.as_object(element).is_some_and(|object| object.is_coherent);
                    match program[program.root(id)].kind {
                        ExprKind::HeapEntry(_) => origins.push(Origin::Heap),
                        _ => waiting.extend(self.operands_with_resources(id)?),
                    }
                }
                Node::Global(id) if matches!(program.globals[id].storage, Storage::Uniform(_)) => {
                    origins.extend(self.reach.has(id).then_some(Origin::Global(id)));
                }
                _ => waiting.extend(flows.sources.get(&node).into_iter().flatten()),
            }
        }
        origins.dedup();
        match origins[..] {
            // The heap has a second number, for what starts out `globallycoherent`.
            [Origin::Heap] if is_coherent => None,
            [sole] => Some(sole),
            _ => None,
        }
    }

    fn may_hold(&self, holder: Ty, resource: Ty) -> bool {
        let element = self.types.innermost(holder).0;
        match self.types.family(element) {
            Some(_) => self.types.same(element, resource),
            None => self.types.census(element).has_objects,
        }
    }

    /// What an expression takes its resources from. `None` if that is not followed.
    fn operands_with_resources(&self, id: ExprId) -> Option<Vec<Node>> {
        let program = self.program;
        if let Some(variable) = Node::beneath(program, id) {
            return Some(vec![variable]);
        }
        let operands = match program[program.root(id)].kind {
            ExprKind::Construct(parts) => program[parts].to_vec(),
            ExprKind::Convert(value) | ExprKind::Assign(_, value) | ExprKind::Comma(_, value) => vec![value],
            ExprKind::Conditional(_, first, second) | ExprKind::Select(_, first, second) => vec![first, second],
            _ => return None,
        };
        Some(operands.into_iter().map(Node::Expression).collect())
    }
}
