//! The checked program: every name resolved, every expression typed, every conversion explicit.

use dixel_ir::Hint;
use dixel_spec::{resource::ResourceClass, subobject::Subobject};
use rustc_hash::FxHashMap;

use crate::{
    arena::{Arena, Few, List, Pool, ids},
    builtin::{Action, Method},
    constant::Constant,
    modifiers::Modifiers,
    operator::Binary,
    report::Diagnostic,
    symbol::Symbol,
    token::Span,
    types::{StructId, Ty, Types},
    vulkan::Stated,
};

ids! { ExprId LocalId GlobalId FunctionId BlockId }

/// Positions in a vector, or in a matrix row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Components {
    positions: [u8; 4],
    length: u8,
}

impl Components {
    /// `None` unless there are one to four.
    pub fn new(each: impl IntoIterator<Item = u8>) -> Option<Self> {
        let mut components = Self { positions: [0; 4], length: 0 };
        for position in each {
            *components.positions.get_mut(usize::from(components.length))? = position;
            components.length += 1;
        }
        (components.length > 0).then_some(components)
    }
}

impl std::ops::Deref for Components {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.positions[..self.length.into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    /// Flips the bits of an integer, or a `bool`.
    Not,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Constant(Constant),
    /// Adjacent string tokens.
    String,
    Local(LocalId),
    Global(GlobalId),
    /// By its position among the struct's fields.
    Field(ExprId, u32),
    /// Of an array, patch, matrix, vector, buffer or texture, or of a node's records or array of outputs.
    Index(ExprId, ExprId),
    /// A texel of one level or sample of a texture.
    Texel {
        texture: ExprId,
        plane: ExprId,
        coordinates: ExprId,
    },
    Swizzle(ExprId, Components),
    /// The struct in a `ConstantBuffer` or `TextureBuffer`.
    Contents(ExprId),
    HeapEntry(ExprId),
    /// `RayQuery<…>()` or `dx::HitObject()`.
    NewObject,
    Convert(ExprId),
    /// Filled in order with the scalars and objects of the parts.
    Construct(List<ExprId>),
    /// As `Construct`, where the whole or a part has bit fields.
    ConstructWithBitFields(List<ExprId>, BitFields),
    Unary(Unary, ExprId),
    /// Both sides are evaluated, and have one type.
    Binary(Binary, ExprId, ExprId),
    /// Only the chosen side is evaluated.
    Conditional(ExprId, ExprId, ExprId),
    Select(ExprId, ExprId, ExprId),
    Assign(ExprId, ExprId),
    /// `target op= value`, computed in the value's type.
    Update {
        op: Binary,
        target: ExprId,
        value: ExprId,
        gives_old: bool,
    },
    Comma(ExprId, ExprId),
    /// An argument for an `out` parameter keeps its own type. A method's object comes first.
    Call(FunctionId, List<ExprId>),
    Intrinsic(Action, List<ExprId>),
    /// The object comes first.
    Method(Method, List<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
}

/// Statements form one flat run, in which `If`, `Loop` and `Switch` each last until their `End`.
#[derive(Clone, Copy, Debug)]
pub enum Statement {
    Evaluate(ExprId),
    Declare(LocalId, Option<ExprId>),
    If(ExprId, Option<Hint>),
    Else,
    /// With the most iterations that `[unroll(n)]` allows.
    Loop(Option<Hint>, Option<u32>),
    /// Leaves the loop unless the condition holds.
    While(ExprId),
    Continuing,
    Switch(ExprId, Option<Hint>),
    Case(u32),
    Default,
    End,
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
}

/// A local variable or a parameter.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: Symbol,
    pub ty: Ty,
    pub modifiers: Modifiers,
    pub span: Span,
    pub function: Option<FunctionId>,
    pub semantic: Option<Symbol>,
    /// A parameter's default, or a constant's value.
    pub value: Option<ExprId>,
    /// Whether anything but its initialiser may write it.
    pub is_assigned: bool,
    /// How often it is named, other than as the target of a plain assignment.
    pub reads: u32,
    /// Whether an operation needs to know where its argument lives, as an atomic one does.
    pub needs_place: bool,
    /// Whether it is declared among the cases of a switch, which may jump past the declaration.
    pub is_among_cases: bool,
}

/// What a function or an initialiser mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    Function(FunctionId),
    Global(GlobalId),
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// In lower case.
    pub name: &'static str,
    pub arguments: Vec<Argument>,
    pub span: Span,
}

/// A value in an attribute or a subobject.
#[derive(Clone, Debug)]
pub enum Argument {
    Number(Constant),
    /// A string, or the name of a parameter.
    Text(String),
    /// One that the shader works out, with what it uses.
    Computed(ExprId, Vec<Use>),
}

/// Of overloads that fit a call as well, the least general is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Generality(u32);

impl Generality {
    pub const NO_TEMPLATE: Self = Self(0);

    /// `detail` is how much a template's parameters ask of their arguments.
    pub fn of_template(detail: u32) -> Self {
        Self(u32::MAX - detail)
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    /// The namespaces around it, the innermost first.
    pub namespaces: Vec<Symbol>,
    pub owner: Option<StructId>,
    /// A method that is not static has `this` first.
    pub parameters: Few<LocalId>,
    pub result: Ty,
    pub semantic: Option<Symbol>,
    pub modifiers: Modifiers,
    pub attributes: Vec<Attribute>,
    pub span: Span,
    /// The closing brace of its body.
    pub end: Span,
    pub generality: Generality,
    pub is_called: bool,
    pub body: Option<List<(Statement, Span)>>,
    /// Why it cannot be compiled, though DXC compiles it.
    pub refusal: Option<Diagnostic>,
    pub uses: List<Use>,
    pub forwards: List<Forward>,
}

/// A parameter that is handed on, and the parameter that takes it.
#[derive(Clone, Copy, Debug)]
pub struct Forward {
    pub parameter: LocalId,
    pub callee: FunctionId,
    pub position: usize,
}

impl Function {
    pub fn has_this(&self) -> bool {
        self.owner.is_some() && !self.modifiers.contains(Modifiers::STATIC)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().rfind(|attribute| attribute.name == name)
    }
}

/// A `register(...)`. With no class it gives only the space.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub class: Option<ResourceClass>,
    pub number: u32,
    pub space: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Static,
    Shared,
    /// Given by the application: resources, and numbers in a block.
    Uniform(BlockId),
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// The namespaces around it, the innermost first.
    pub namespaces: Vec<Symbol>,
    pub ty: Ty,
    pub storage: Storage,
    pub modifiers: Modifiers,
    pub span: Span,
    pub initializer: Option<ExprId>,
    pub uses: Vec<Use>,
    pub registers: Vec<Register>,
    /// Its byte offset from `packoffset` or `register(c…)`.
    pub offset: Option<u32>,
    pub is_assigned: bool,
    /// Whether its initialiser has a call that was folded, and so is no constant to C++.
    pub has_folded_call: bool,
    /// What its attributes say for Vulkan.
    pub vulkan: Option<Box<Stated>>,
}

/// A `cbuffer` or `tbuffer`. The first is `$Globals`.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    /// How many namespaces are around it.
    pub depth: usize,
    pub is_texture: bool,
    pub registers: Vec<Register>,
    pub members: Vec<GlobalId>,
    pub span: Span,
    /// Its closing brace.
    pub last_token: u32,
    /// The block that it is declared in.
    pub outer: Option<BlockId>,
    /// What its attributes say for Vulkan.
    pub vulkan: Option<Box<Stated>>,
}

#[derive(Clone, Default)]
pub struct Program {
    pub types: Types,
    pub exprs: Arena<ExprId, Expr>,
    pub lists: Pool<ExprId>,
    pub statements: Pool<(Statement, Span)>,
    pub uses: Pool<Use>,
    pub forwards: Pool<Forward>,
    pub locals: Arena<LocalId, Local>,
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    pub blocks: Arena<BlockId, Block>,
    pub subobjects: Vec<(String, Subobject, Span)>,
    pub parameter_attributes: FxHashMap<LocalId, Vec<Attribute>>,
    /// Kept only for a debugger.
    pub lexical_blocks: FxHashMap<FunctionId, Few<Span>>,
    pub asks_for_helper_lanes: bool,
}

impl std::ops::Index<ExprId> for Program {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id]
    }
}

impl std::ops::Index<List<ExprId>> for Program {
    type Output = [ExprId];

    fn index(&self, list: List<ExprId>) -> &[ExprId] {
        &self.lists[list]
    }
}

impl Program {
    /// As [`Arena::rewind_to`].
    pub fn rewind_to(&mut self, other: &Self) {
        let Self {
            types,
            exprs,
            lists,
            statements,
            uses,
            forwards,
            locals,
            globals,
            functions,
            blocks,
            subobjects,
            parameter_attributes,
            lexical_blocks,
            asks_for_helper_lanes,
        } = other;
        let Types { arrays, structs, enums, objects } = types;
        self.types.arrays.rewind_to(arrays);
        self.types.structs.rewind_to(structs);
        self.types.enums.rewind_to(enums);
        self.types.objects.rewind_to(objects);
        self.exprs.rewind_to(exprs);
        self.lists.rewind_to(lists);
        self.statements.rewind_to(statements);
        self.uses.rewind_to(uses);
        self.forwards.rewind_to(forwards);
        self.locals.rewind_to(locals);
        self.globals.rewind_to(globals);
        self.functions.rewind_to(functions);
        self.blocks.rewind_to(blocks);
        self.subobjects.clone_from(subobjects);
        self.parameter_attributes.clone_from(parameter_attributes);
        self.lexical_blocks.clone_from(lexical_blocks);
        self.asks_for_helper_lanes = *asks_for_helper_lanes;
    }

    /// An empty one, in the memory of this one.
    pub fn emptied(self) -> Self {
        Self {
            exprs: self.exprs.emptied(),
            lists: self.lists.emptied(),
            statements: self.statements.emptied(),
            uses: self.uses.emptied(),
            forwards: self.forwards.emptied(),
            locals: self.locals.emptied(),
            globals: self.globals.emptied(),
            functions: self.functions.emptied(),
            ..Self::default()
        }
    }

    /// Empty for a function without one.
    pub fn body(&self, id: FunctionId) -> &[(Statement, Span)] {
        &self.statements[self.functions[id].body.unwrap_or(List::EMPTY)]
    }

    /// The whole of which an expression names a part.
    pub fn container(&self, id: ExprId) -> Option<ExprId> {
        match self[id].kind {
            ExprKind::Index(handle, _) if self.types.is_handle(self[handle].ty) => None,
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => Some(whole),
            ExprKind::Comma(_, second) if self[id].ty.is_aggregate() => Some(second),
            // A cast that only drops components names those that it keeps.
            ExprKind::Convert(whole) => {
                let (from, to) = (self[whole].ty.numeric()?, self[id].ty.numeric()?);
                (from.scalar == to.scalar && from.count() > to.count()).then_some(whole)
            }
            _ => None,
        }
    }

    /// The array or struct of which a cast keeps only the start.
    pub fn shortened(&self, id: ExprId) -> Option<ExprId> {
        match self[id].kind {
            ExprKind::Convert(whole)
                if self[id].ty.is_aggregate() && self.types.starts_with(self[whole].ty, self[id].ty) =>
            {
                Some(whole)
            }
            _ => None,
        }
    }

    /// The variable, buffer element or value of which an expression names a part.
    pub fn root(&self, id: ExprId) -> ExprId {
        std::iter::successors(Some(id), |&part| self.container(part)).last().unwrap_or(id)
    }

    pub fn root_local(&self, id: ExprId) -> Option<LocalId> {
        if let ExprKind::Local(local) = self[self.root(id)].kind { Some(local) } else { None }
    }

    /// Whether evaluating the expressions may write a local variable. Any call that is given a part of it counts.
    pub fn may_assign(&self, expressions: &[ExprId], local: LocalId) -> bool {
        use ExprKind::*;
        let is_part = |&id: &ExprId| self.root_local(id) == Some(local);
        let mut waiting = expressions.to_vec();
        while let Some(id) = waiting.pop() {
            match self[id].kind {
                Assign(target, _) | Update { target, .. } if is_part(&self.shortened(target).unwrap_or(target)) => {
                    return true;
                }
                Call(_, list) | Intrinsic(_, list) | Method(_, list) if self[list].iter().any(is_part) => return true,
                Constant(_) | String | NewObject | Local(_) | Global(_) => {}
                Field(a, _) | Swizzle(a, _) | Contents(a) | HeapEntry(a) | Convert(a) | Unary(_, a) => waiting.push(a),
                Index(a, b) | Binary(_, a, b) | Assign(a, b) | Update { target: a, value: b, .. } | Comma(a, b) => {
                    waiting.extend([a, b]);
                }
                Texel { texture: a, plane: b, coordinates: c } | Conditional(a, b, c) | Select(a, b, c) => {
                    waiting.extend([a, b, c]);
                }
                Construct(list)
                | ConstructWithBitFields(list, _)
                | Call(_, list)
                | Intrinsic(_, list)
                | Method(_, list) => {
                    waiting.extend(&self[list]);
                }
            }
        }
        false
    }
}

/// What the bit fields that share an integer count as, where a struct is taken apart or put together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BitFields {
    Apart,
    /// The integer, once. Casts see them so.
    AsStorage,
    /// The integer, once for each of them.
    EachAsStorage,
}
