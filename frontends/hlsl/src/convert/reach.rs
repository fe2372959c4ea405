//! What the shader uses, in the order in which it can be converted.

use dixel_spec::triple::{Stage, Target};
use rustc_hash::FxHashSet;

use super::Root;
use crate::{
    arena::{Arena, Id},
    modifiers::Modifiers,
    report::{Result, fail, require},
    symbol::Symbols,
    tree::{Forward, FunctionId, Global, GlobalId, LocalId, Program, Statement, Storage, Use},
    types::Object,
};

const NEVER_COPIED: Modifiers =
    Modifiers::MESH_OUTPUT.union(Modifiers::PAYLOAD).union(Modifiers::PRIMITIVE).union(Modifiers::GROUPSHARED);

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    /// With whether what it gives can change while the shader runs.
    Done {
        varies: bool,
    },
}

pub struct Reach {
    /// Callees come first.
    pub functions: Vec<FunctionId>,
    /// The parameters that must stand for their arguments themselves, not for copies.
    pub needs_place: Arena<LocalId, bool>,
    function_visits: Arena<FunctionId, Visit>,
    global_visits: Arena<GlobalId, Visit>,
}

fn uses_of(program: &Program, user: Use) -> &[Use] {
    match user {
        Use::Function(id) => &program.uses[program.functions[id].uses],
        Use::Global(id) => &program.globals[id].uses,
    }
}

/// Whether code can change what a global gives.
fn is_mutable(program: &Program, id: GlobalId) -> bool {
    let (global, types) = (&program.globals[id], &program.types);
    let element = types.innermost(global.ty).0;
    let is_writable = types.family(element).map_or(types.census(element).has_objects, |family| family.is_writable());
    global.is_assigned || global.storage == Storage::Shared || is_writable
}

/// The statics whose initialisers run even if nothing reads them, since they may have effects. A library has none.
///
/// Without optimisation, so do those that compute numbers from constants: as with DXC, they can be stepped through.
fn eager_statics(program: &Program, target: Target) -> Vec<Use> {
    if target.stage() == Stage::Library {
        return Vec::new();
    }
    let has_effects =
        |used: &Use| matches!(*used, Use::Global(id) if is_mutable(program, id)) || matches!(used, Use::Function(_));
    let statics = program.globals.iter().filter(|(_, global)| global.storage == Storage::Static);
    let is_plain = |global: &Global| global.storage == Storage::Static && !program.types.census(global.ty).has_objects;
    let is_computed = |global: &Global| {
        let uses_statics =
            global.uses.iter().all(|&used| matches!(used, Use::Global(id) if is_plain(&program.globals[id])));
        is_plain(global) && uses_statics && (global.has_folded_call || !global.uses.is_empty())
    };
    let is_eager =
        |global: &Global| global.uses.iter().any(has_effects) || (!target.optimizes() && is_computed(global));
    statics.filter(|(_, global)| is_eager(global)).map(|(id, _)| Use::Global(id)).collect()
}

/// The globals that a function leads to, in the order of their declarations.
///
/// A library asks this of each function that it shows, so the work is only that of what is reached.
pub fn globals_of(program: &Program, function: FunctionId, target: Target) -> Vec<GlobalId> {
    let mut starts = eager_statics(program, target);
    starts.push(Use::Function(function));
    let as_global = |used| if let Use::Global(id) = used { Some(id) } else { None };
    let mut globals: Vec<_> = reached(program, starts).into_iter().filter_map(as_global).collect();
    globals.sort_unstable_by_key(|id| id.index());
    globals
}

/// Whether a function is `used`, or uses it, directly or not.
pub fn leads_to(program: &Program, function: FunctionId, used: Use) -> bool {
    reached(program, vec![Use::Function(function)]).contains(&used)
}

fn reached(program: &Program, mut waiting: Vec<Use>) -> FxHashSet<Use> {
    let mut seen = FxHashSet::default();
    while let Some(next) = waiting.pop() {
        if seen.insert(next) {
            waiting.extend(uses_of(program, next));
        }
    }
    seen
}

impl Reach {
    pub fn new(program: &Program) -> Self {
        Self {
            functions: Vec::new(),
            needs_place: program.locals.table(false),
            function_visits: program.functions.table(Visit::Never),
            global_visits: program.globals.table(Visit::Never),
        }
    }

    pub fn has(&self, global: GlobalId) -> bool {
        self.global_visits[global] != Visit::Never
    }

    /// Whether a static has the value of its initialiser wherever that is computed.
    pub fn is_steady(&self, global: GlobalId) -> bool {
        self.global_visits[global] == Visit::Done { varies: false }
    }

    pub fn uses_mutable_globals(&self, function: FunctionId) -> bool {
        self.function_visits[function] == Visit::Done { varies: true }
    }

    pub fn add(&mut self, program: &Program, symbols: &Symbols, root: &Root, target: Target) -> Result<()> {
        let is_library = target.stage() == Stage::Library;
        let functions = root.patch_constants.into_iter().chain([root.function]).map(Use::Function);
        let mut starts = eager_statics(program, target).into_iter().chain(functions);
        let is_undefined = |id: FunctionId| program.functions[id].body.is_none() && !is_library;
        starts.try_for_each(|start| self.walk(program, symbols, start, &is_undefined, &mut Vec::new()))
    }

    pub fn add_uniform(&mut self, program: &Program, id: GlobalId) {
        self.global_visits[id] = Visit::Done { varies: is_mutable(program, id) };
    }

    /// Adds a function unless it leads to one that is refused, has no body or is `left_out`.
    pub fn add_if_possible(
        &mut self,
        program: &Program,
        symbols: &Symbols,
        function: FunctionId,
        left_out: &FxHashSet<FunctionId>,
    ) {
        let is_undefined = |id: FunctionId| program.functions[id].body.is_none() || left_out.contains(&id);
        let mut stack = Vec::new();
        if self.walk(program, symbols, Use::Function(function), &is_undefined, &mut stack).is_err() {
            for (used, _) in stack.into_iter().filter(|&(_, is_leaving)| is_leaving) {
                *self.visit(used) = Visit::Never;
            }
        }
    }

    fn visit(&mut self, used: Use) -> &mut Visit {
        match used {
            Use::Function(id) => &mut self.function_visits[id],
            Use::Global(id) => &mut self.global_visits[id],
        }
    }

    /// After an error, `stack` still has what was open, marked as waiting to be left.
    fn walk(
        &mut self,
        program: &Program,
        symbols: &Symbols,
        start: Use,
        is_undefined: &dyn Fn(FunctionId) -> bool,
        stack: &mut Vec<(Use, bool)>,
    ) -> Result<()> {
        stack.push((start, false));
        while let Some((used, is_leaving)) = stack.pop() {
            match (*self.visit(used), used) {
                _ if is_leaving => self.leave(program, used),
                (Visit::Never, _) => {
                    if let Use::Function(id) = used {
                        let function = &program.functions[id];
                        if let Some(refusal) = &function.refusal {
                            return Err(refusal.clone());
                        }
                        require!(
                            !is_undefined(id),
                            function.span,
                            "`{}` is used, but has no body",
                            &symbols[function.name]
                        );
                    }
                    *self.visit(used) = Visit::Open;
                    stack.push((used, true));
                    stack.extend(uses_of(program, used).iter().rev().map(|&next| (next, false)));
                }
                (Visit::Open, Use::Function(id)) => {
                    let function = &program.functions[id];
                    fail!(
                        function.span,
                        "`{}` leads back to itself, and HLSL has no recursion",
                        &symbols[function.name]
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn leave(&mut self, program: &Program, used: Use) {
        let varies = match used {
            Use::Global(id) => is_mutable(program, id),
            Use::Function(id) => {
                self.find_needs(program, id);
                self.functions.push(id);
                program.functions[id].body.is_none()
            }
        };
        let varies =
            varies || uses_of(program, used).iter().any(|&next| *self.visit(next) != Visit::Done { varies: false });
        *self.visit(used) = Visit::Done { varies };
    }

    fn find_needs(&mut self, program: &Program, id: FunctionId) {
        let (function, types) = (&program.functions[id], &program.types);
        for &parameter in &function.parameters {
            let local = &program.locals[parameter];
            self.needs_place[parameter] = local.needs_place
                || types.as_object(local.ty).is_some_and(Object::is_port)
                || types.innermost(local.ty).1.is_none()
                || local.modifiers.intersects(NEVER_COPIED);
        }
        for &Forward { parameter, callee, position } in &program.forwards[function.forwards] {
            self.needs_place[parameter] |= self.needs_place[program.functions[callee].parameters[position]];
        }
        // An input may be interpolated through copies of it.
        for &(statement, _) in program.body(id).iter().rev() {
            if let Statement::Declare(copy, Some(value)) = statement
                && (program.locals[copy].needs_place || self.needs_place[copy])
                && let Some(source) = program.root_local(value)
            {
                self.needs_place[source] = true;
            }
        }
    }
}
