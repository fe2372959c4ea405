//! Declaring variables.

use dixel_spec::resource::{ResourceClass, ResourceKind};

use super::{Body, Checker, Entity, Initializer, ScopeKind, scopes::Scopes};
use crate::{
    arena::Id,
    modifiers::Modifiers,
    report::{Result, Warning, fail, require},
    symbol::{Symbol, sym},
    token::Span,
    tree::{
        Attribute, Block, BlockId, ExprId, ExprKind, Global, GlobalId, Local, LocalId, Register, Statement, Storage,
        Unary, Use,
    },
    types::{Shape, Ty},
    vulkan::{Stated, StoredIn},
};

/// One name of a declaration, with all that is said of it.
#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Symbol,
    pub span: Span,
    pub ty: Ty,
    pub modifiers: Modifiers,
    pub semantic: Option<Symbol>,
    /// Few have any, and those that have none are cheap to move.
    annotations: Option<Box<Annotations>>,
}

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    pub registers: Vec<Register>,
    /// From `packoffset`.
    pub packed_offset: Option<u32>,
    /// From `register(c…)`.
    pub constant_offset: Option<u32>,
    /// Those of a parameter.
    pub attributes: Vec<Attribute>,
    /// What its attributes say for Vulkan.
    pub vulkan: Option<Box<Stated>>,
}

impl Declarator {
    pub fn new(name: Symbol, span: Span, ty: Ty, modifiers: Modifiers) -> Self {
        Self { name, span, ty, modifiers, semantic: None, annotations: None }
    }

    pub fn annotations(&self) -> &Annotations {
        static NONE: Annotations = Annotations {
            registers: Vec::new(),
            packed_offset: None,
            constant_offset: None,
            attributes: Vec::new(),
            vulkan: None,
        };
        self.annotations.as_deref().unwrap_or(&NONE)
    }

    pub fn annotate(&mut self) -> &mut Annotations {
        self.annotations.get_or_insert_default()
    }

    pub fn allow(&self, allowed: Modifiers, what: &str) -> Result<()> {
        let others = self.modifiers - allowed - Modifiers::OF_TYPES - Modifiers::PRECISE;
        require!(others.is_empty(), self.span, "{what} cannot be `{}`", others.name());
        Ok(())
    }
}

impl Checker<'_> {
    pub fn check_complete(&self, ty: Ty, span: Span) -> Result<()> {
        match self.program.types.innermost(ty) {
            (Ty::Void, _) => fail!(span, "nothing can have the type `void`"),
            (Ty::Struct(id), _) if !self.program.types.structs[id].is_complete => {
                fail!(span, "{} is not defined yet", self.quoted(Ty::Struct(id)))
            }
            (Ty::Struct(id), _) if self.program.types.structs[id].is_interface => {
                fail!(span, "{} is an interface, so it can only be a base", self.quoted(Ty::Struct(id)))
            }
            (_, None) => fail!(span, "the length of {} must be stated", self.quoted(ty)),
            _ => Ok(()),
        }
    }

    /// A constant scalar needs no storage. One that C++ would not count as constant keeps it, since DXC folds it late.
    fn as_constant(&self, declarator: &Declarator, value: Option<ExprId>) -> Option<Entity> {
        let is_scalar =
            self.program.types.arithmetic(declarator.ty).is_some_and(|numeric| numeric.shape == Shape::Scalar);
        let value = value.filter(|_| is_scalar && declarator.modifiers.contains(Modifiers::CONST))?;
        Some(Entity::Constant(self.immediate(value, 0).filter(|_| !self.has_folded_call(value))?, declarator.ty))
    }

    pub(super) fn new_local(&mut self, declarator: &Declarator, value: Option<ExprId>) -> LocalId {
        let &Declarator { name, span, ty, modifiers, semantic, .. } = declarator;
        let (function, is_among_cases) = (self.body.function, self.is_among_cases());
        let (is_assigned, needs_place) = (false, false);
        self.program.locals.push(Local {
            name,
            ty,
            modifiers,
            span,
            function,
            semantic,
            value,
            is_assigned,
            reads: 0,
            needs_place,
            is_among_cases,
        })
    }

    /// Before 2021 the variable of a `for` outlives it, and so `may_repeat` a name.
    pub fn declare_local(
        &mut self,
        mut declarator: Declarator,
        initializer: Option<Initializer>,
        may_repeat: bool,
    ) -> Result<()> {
        declarator.allow(Modifiers::STATIC | Modifiers::VOLATILE, "a local variable")?;
        let Declarator { name, span, modifiers, .. } = declarator;
        require!(
            declarator.annotations().registers.is_empty() && declarator.annotations().packed_offset.is_none(),
            span,
            "only a global variable has a register"
        );
        let value = initializer.map(|it| self.initial_value(&mut declarator, it)).transpose()?;
        self.check_complete(declarator.ty, span)?;
        require!(!matches!(declarator.ty, Ty::String), span, "only a global variable can be a `string`");
        let entity = match self.as_constant(&declarator, value) {
            Some(constant) => {
                // Its uses take the constant. The variable is for a debugger to stop at and to show.
                if !self.target.optimizes() && !modifiers.contains(Modifiers::STATIC) {
                    let local = self.new_local(&declarator, value);
                    self.push(Statement::Declare(local, value), span);
                }
                constant
            }
            None if modifiers.contains(Modifiers::STATIC) => Entity::Global(self.static_local(&declarator, value)?),
            None => {
                let local = self.new_local(&declarator, value.filter(|_| modifiers.contains(Modifiers::CONST)));
                self.push(Statement::Declare(local, value), span);
                Entity::Local(local)
            }
        };
        let was_of_loop =
            self.scopes.own(self.scope, name).map(|(_, earlier)| self.loop_variables.contains(&earlier.first));
        if may_repeat {
            self.loop_variables.insert(span.first);
        }
        if was_of_loop.is_some_and(|was_of_loop| was_of_loop || may_repeat) {
            let message = format!(
                "this `{}` takes the place of an earlier one, since a `for` has no scope before HLSL 2021",
                self.text(name)
            );
            self.warn(Warning::ForRedefinition, span, message);
            self.scopes.set(self.scope, name, entity, span);
            return Ok(());
        }
        self.declare(name, entity, span)
    }

    /// Declares a variable that its own initialiser names at `mention`.
    pub fn declare_early(&mut self, declarator: Declarator, mention: Span) -> Result<Option<LocalId>> {
        let name = declarator.name;
        if self.lookup(name).is_some() {
            let message =
                format!("this `{}` is the one that is being declared, which has no value yet", self.text(name));
            self.warn(Warning::DxcFault, mention, message);
        }
        // A `for` with no scope of its own may declare the name again.
        let may_repeat =
            self.scopes.own(self.scope, name).is_some_and(|(_, it)| self.loop_variables.contains(&it.first));
        self.declare_local(declarator, None, may_repeat)?;
        Ok(if let Some(Entity::Local(local)) = self.lookup(name) { Some(local) } else { None })
    }

    /// Gives its first value to a variable that has been [declared early](Self::declare_early).
    pub fn initialize_late(
        &mut self,
        local: LocalId,
        mut declarator: Declarator,
        initializer: Initializer,
    ) -> Result<()> {
        let (ty, span) = (declarator.ty, declarator.span);
        let value = self.initial_value(&mut declarator, initializer)?;
        let target = self.add(ExprKind::Local(local), ty, span);
        let assignment = self.add(ExprKind::Assign(target, value), ty, span);
        self.program.locals[local].is_assigned = true;
        self.push(Statement::Evaluate(assignment), span);
        Ok(())
    }

    /// Whether a value is the same whenever it is computed.
    fn is_timeless(&self, value: ExprId) -> bool {
        let mut waiting = vec![value];
        while let Some(next) = waiting.pop() {
            match self.program[next].kind {
                ExprKind::Constant(_) => {}
                ExprKind::Convert(operand) | ExprKind::Unary(_, operand) | ExprKind::Swizzle(operand, _) => {
                    waiting.push(operand)
                }
                ExprKind::Binary(_, left, right) => waiting.extend([left, right]),
                ExprKind::Construct(parts) | ExprKind::ConstructWithBitFields(parts, _) => {
                    waiting.extend(&self.program[parts])
                }
                _ => return false,
            }
        }
        true
    }

    /// A static variable is initialised the first time that its declaration is reached.
    fn static_local(&mut self, declarator: &Declarator, value: Option<ExprId>) -> Result<GlobalId> {
        let (ty, span) = (declarator.ty, declarator.span);
        let Some(value) = value.filter(|&value| !self.is_timeless(value)) else {
            return Ok(self.new_global(declarator, Storage::Static, value, Vec::new()));
        };
        let global = self.new_global(declarator, Storage::Static, None, Vec::new());
        let flag = Declarator::new(declarator.name, span, Ty::BOOL, Modifiers::empty());
        let flag = self.new_global(&flag, Storage::Static, None, Vec::new());
        self.program.globals[global].is_assigned = true;
        self.note_use(Use::Global(global));

        let (flag, yes) =
            (self.name(Entity::Global(flag), sym::EMPTY, span)?, self.constant(true.into(), Ty::BOOL, span));
        let (is_first, target) =
            (self.add(ExprKind::Unary(Unary::Not, flag), Ty::BOOL, span), self.add(ExprKind::Global(global), ty, span));
        let steps =
            [self.assign(flag, yes)?, self.add(ExprKind::Assign(target, value), ty, span)].map(Statement::Evaluate);
        for statement in [Statement::If(is_first, None), steps[0], steps[1], Statement::End] {
            self.push(statement, span);
        }
        Ok(global)
    }

    fn new_global(
        &mut self,
        declarator: &Declarator,
        storage: Storage,
        initializer: Option<ExprId>,
        uses: Vec<Use>,
    ) -> GlobalId {
        let &Declarator { ty, modifiers, span, .. } = declarator;
        let name = match storage {
            Storage::Uniform(_) => self.text(declarator.name).to_owned(),
            // Modules that are joined share the variables that have one name.
            _ if let Some(function) = self.body.function.filter(|_| self.options.yields_functions) => {
                let function = self.text(self.program.functions[function].name);
                self.qualified(&format!("{function}::{}", self.text(declarator.name)))
            }
            _ => self.qualified(self.text(declarator.name)),
        };
        let is_loose = storage == Storage::Uniform(BlockId::at(0));
        let (registers, offset) = (
            declarator.annotations().registers.clone(),
            if is_loose { declarator.annotations().constant_offset } else { declarator.annotations().packed_offset },
        );

        let namespaces = self.namespaces();
        let has_folded_call = initializer.is_some_and(|value| self.has_folded_call(value));
        self.program.globals.push(Global {
            has_folded_call,
            name,
            namespaces,
            ty,
            storage,
            modifiers,
            span,
            initializer,
            uses,
            registers,
            offset,
            is_assigned: false,
            vulkan: declarator.annotations().vulkan.clone(),
        })
    }

    /// Sets the body aside while a global's initialiser or a default argument is read.
    pub fn suspend(&mut self) -> Body {
        std::mem::take(&mut self.body)
    }

    /// Takes a body up again, and gives what has been used since it was set aside.
    pub fn resume(&mut self, body: Body) -> Vec<Use> {
        std::mem::replace(&mut self.body, body).uses
    }

    pub fn declare_global(
        &mut self,
        mut declarator: Declarator,
        initializer: Option<Initializer>,
        uses: Vec<Use>,
        block: Option<BlockId>,
    ) -> Result<()> {
        use Modifiers as M;
        let Declarator { name, span, modifiers, .. } = declarator;
        let (storage, allowed, what) = match modifiers {
            _ if modifiers.contains(M::GROUPSHARED) => {
                (Storage::Shared, M::GROUPSHARED | M::STATIC | M::VOLATILE, "a groupshared variable")
            }
            _ if modifiers.contains(M::STATIC) || matches!(declarator.ty, Ty::String) => {
                (Storage::Static, M::STATIC | M::VOLATILE | M::INLINE, "a static variable")
            }
            _ => (
                Storage::Uniform(block.unwrap_or(BlockId::at(0))),
                M::UNIFORM | M::EXTERN | M::SHARED | M::INTERPOLATION,
                "a uniform variable",
            ),
        };
        declarator.allow(allowed, what)?;
        let value = initializer.map(|it| self.initial_value(&mut declarator, it)).transpose()?;
        self.correct_register_classes(&mut declarator);
        self.check_global(&declarator, storage, block)?;
        if let Some(constant) = self.as_constant(&declarator, value).filter(|_| storage == Storage::Static) {
            return self.define_static(name, constant, span);
        }
        let value = match (declarator.annotations().vulkan.as_ref().and_then(|stated| stated.stored_in), storage) {
            (Some(StoredIn::SpecialisationConstant(_)), Storage::Uniform(_)) => {
                Some(self.default_of(&declarator, value)?)
            }
            (Some(StoredIn::BuiltInInput(_)), Storage::Uniform(_) | Storage::Shared) => {
                fail!(span, "a built-in input must be `static`")
            }
            (_, Storage::Uniform(_)) | (None, Storage::Shared) => None,
            (None | Some(StoredIn::BuiltInInput(_)), _) => value,
            (Some(_), _) => fail!(span, "what a pipeline gives a value cannot be {what}"),
        };
        let global = self.new_global(&declarator, storage, value, uses);
        if let Storage::Uniform(block) = storage {
            self.program.blocks[block].members.push(global);
        }
        // DXC declares the variables of a block globally, whatever namespace the block is in.
        let depth = self.program.globals[global].namespaces.len();
        let is_hoisted = block.is_some_and(|block| depth > 0 && self.program.blocks[block].depth == depth);
        if is_hoisted && self.scopes.own(Scopes::global(), name).is_none() {
            self.scopes.set(Scopes::global(), name, Entity::Global(global), span);
        }
        self.define_static(name, Entity::Global(global), span)
    }

    /// The value of a specialisation constant that a pipeline leaves alone.
    fn default_of(&mut self, declarator: &Declarator, value: Option<ExprId>) -> Result<ExprId> {
        let &Declarator { ty, span, .. } = declarator;
        let is_scalar = self.program.types.arithmetic(ty).is_some_and(|numeric| numeric.shape == Shape::Scalar);
        match value.and_then(|value| self.evaluate(value)) {
            Some(default) if is_scalar => Ok(self.constant(default, ty, span)),
            _ => fail!(span, "a specialisation constant is a scalar with a constant value"),
        }
    }

    /// A struct's static member may be declared in it and defined after it.
    fn define_static(&mut self, name: Symbol, entity: Entity, span: Span) -> Result<()> {
        let home = self.home();
        match (self.scopes.kind(home), self.scopes.own(home, name), entity) {
            (ScopeKind::Struct(id), Some((Entity::Global(old), _)), _)
                if self.program.types.structs[id].is_complete =>
            {
                match entity {
                    Entity::Global(new) => self.program.globals[old] = self.program.globals[new].clone(),
                    Entity::Constant(value, ty) => {
                        self.program.globals[old].initializer = Some(self.constant(value, ty, span));
                        self.scopes.set(home, name, entity, span);
                    }
                    _ => {}
                }
            }
            (ScopeKind::Struct(_), Some((Entity::Constant(..), _)), Entity::Global(new))
                if self.program.globals[new].initializer.is_none() => {}
            _ => self.declare(name, entity, span)?,
        }
        Ok(())
    }

    fn check_global(&self, declarator: &Declarator, storage: Storage, block: Option<BlockId>) -> Result<()> {
        let (types, &Declarator { ty, span, .. }) = (&self.program.types, declarator);
        let (element, is_uniform) = (types.innermost(ty).0, matches!(storage, Storage::Uniform(_)));

        let family = types.family(element).filter(|_| is_uniform);
        let bounded = types.as_array(ty).filter(|_| family.is_some()).map_or(ty, |array| array.element);
        self.check_complete(bounded, span)?;
        if is_uniform {
            self.check_has_layout(ty, span)?;
            require!(
                !types.census(ty).has_long_vectors,
                span,
                "a constant buffer cannot hold a vector of more than 4 components"
            );
        }
        let is_port = types.as_object(element).is_some_and(|object| object.is_port());
        let is_given = is_port || (is_uniform && types.node_kind(element).is_some());
        require!(!is_given, span, "a global variable cannot be {}", self.quoted(element));
        require!(!types.census(ty).has_hit_objects, span, "only a local variable can hold a hit object");
        require!(
            storage == Storage::Static || !types.census(ty).has_queries,
            span,
            Unsupported,
            "a global ray query must be `static`"
        );
        require!(
            storage != Storage::Shared || !types.census(ty).has_objects,
            span,
            "groupshared memory cannot hold a resource"
        );
        // DXC gives it room in the buffer for Vulkan, and none for Direct3D.
        require!(
            storage != Storage::Shared || block.is_none() || self.target.vulkan().is_none(),
            span,
            Unsupported,
            "for Vulkan, a groupshared variable must stand outside the block"
        );
        require!(
            declarator.annotations().packed_offset.is_none() || block.is_some(),
            span,
            "`packoffset` belongs in a `cbuffer`"
        );
        let Some(family) = family else { return Ok(()) };
        self.check_registers(&declarator.annotations().registers, family.class())?;
        require!(declarator.annotations().constant_offset.is_none(), span, "a resource cannot have a `c` register");
        Ok(())
    }

    /// DXC takes an `s` register of a texture for a `t` register, and the reverse for a sampler.
    fn correct_register_classes(&self, declarator: &mut Declarator) {
        let types = &self.program.types;
        let Some(family) = types.family(types.innermost(declarator.ty).0) else { return };
        let mistaken = match family.kind {
            ResourceKind::Sampler => ResourceClass::Srv,
            kind if kind.is_texture() && !family.is_writable() => ResourceClass::Sampler,
            _ => return,
        };
        for register in declarator.annotate().registers.iter_mut().filter(|register| register.class == Some(mistaken)) {
            register.class = Some(family.class());
        }
    }

    fn check_registers(&self, registers: &[Register], class: ResourceClass) -> Result<()> {
        for register in registers {
            require!(
                register.class.is_none_or(|own| own == class),
                register.span,
                "this needs a `{}` register",
                class.register_letter()
            );
            require!(register.number == registers[0].number, register.span, "this has another register already");
        }
        Ok(())
    }

    pub fn declare_block(
        &mut self,
        declarator: Declarator,
        is_texture: bool,
        outer: Option<BlockId>,
    ) -> Result<BlockId> {
        let Declarator { name, span, .. } = declarator;
        let Annotations { registers, vulkan, .. } = declarator.annotations().clone();
        self.check_registers(&registers, if is_texture { ResourceClass::Srv } else { ResourceClass::Cbv })?;
        let depth = self.namespaces().len();
        Ok(self.program.blocks.push(Block {
            name: self.text(name).to_owned(),
            depth,
            is_texture,
            registers,
            members: Vec::new(),
            span,
            last_token: span.last,
            outer,
            vulkan,
        }))
    }
}
