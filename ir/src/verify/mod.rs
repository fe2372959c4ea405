//! The verifier. The builder runs it on every instruction and declaration, so a module guarantees that:
//!
//! - regions nest, each operand is in scope, and a function with a result returns one on every path;
//! - every operand and result has the type that its operation demands;
//! - calls go to earlier functions only, and inlining them stays within the limits;
//! - entry points, exports, root signatures and subobjects are well formed in themselves.
//!
//! What depends on the target, or on which code survives folding, is checked when the module is compiled.

mod declarations;
mod linkage;
mod nodes;
mod regions;
mod resources;
mod root_signature;
mod structure;

use std::fmt::Display;

pub(crate) use declarations::{
    Published, binding, description, entry_point, initializer, name, reservation, subobject, symbol,
};
use dixel_spec::resource::ResourceKind;
pub(crate) use linkage::{export, function_form, linkable, outlined, struct_form};
pub(crate) use nodes::node_type;
pub(crate) use regions::{OpenRegions, Regions, Scope};
pub use root_signature::check as check_root_signature;

use crate::{
    Contents, Error, Numeric, Operand, ResourceData, Result, Space, Type, TypeData, Value, ensure,
    op::{Op, Pattern, Signature},
};

/// Checks an instruction's operands, and gives its result's type.
#[inline(always)]
pub(crate) fn inst(
    contents: &mut Contents,
    op: Op,
    given: Type,
    operands: &[Value],
    has_resources: bool,
) -> Result<Type> {
    let (info, count) = (op.info(), operands.len());
    if count != info.required() + info.optional() && !(op.is_variadic() && count + 1 >= info.required()) {
        return Err(wrong_count(op, count));
    }
    contents.types.check(given)?;
    let check = Check { contents, op, operands, given };
    if has_resources {
        check.single_resources()?;
    }
    match op {
        _ if op.is_plain() => check.signature(info.signature.as_ref().expect("a plain operation has one")),
        Op::Access => {
            let (pointee, space) = check.pointer(0)?;
            let element = check.element(pointee, 1)?;
            contents.types.intern(TypeData::Pointer(element, space))
        }
        _ => check.structure(),
    }
}

#[cold]
fn wrong_count(op: Op, count: usize) -> Error {
    let (required, names) = (op.info().required(), op.operand_names().join(", "));
    Error::new(format_args!("it takes {required} operands ({names}), not {count}"))
}

/// One instruction under test. Operands are named by position.
struct Check<'a> {
    contents: &'a Contents,
    op: Op,
    operands: &'a [Value],
    given: Type,
}

impl Check<'_> {
    fn name(&self, index: usize) -> String {
        let names = self.op.operand_names();
        format!("`{}`", names[index.min(names.len() - 1)])
    }

    #[inline(always)]
    fn ty(&self, index: usize) -> Type {
        self.operands[index].ty()
    }

    #[inline(always)]
    fn operand(&self, index: usize) -> Operand {
        self.operands[index].operand()
    }

    /// An array of resources is an operand only where an element is taken of it.
    fn single_resources(&self) -> Result<()> {
        for (index, value) in self.operands.iter().enumerate() {
            let Operand::Resource(id) = value.operand() else { continue };
            let is_array = self.contents.resources[id.index()].binding.count() != 1;
            let is_indexed = index == 0 && matches!(self.op, Op::Element | Op::NonUniformElement);
            ensure!(is_indexed || !is_array, "{} is an array of resources; take an `element` of it", self.name(index));
        }
        Ok(())
    }

    fn has(&self, index: usize) -> bool {
        !self.operands[index].is_absent()
    }

    fn display(&self, ty: Type) -> String {
        self.contents.types.display(ty)
    }

    #[cold]
    fn mismatch<T>(&self, index: usize, wanted: impl Display) -> Result<T> {
        Err(self.mismatch_error(index, &wanted))
    }

    #[inline(never)]
    fn mismatch_error(&self, index: usize, wanted: &dyn Display) -> Error {
        let name = self.name(index);
        if self.has(index) {
            Error::new(format_args!("{name} must be {wanted}, not {}", self.display(self.ty(index))))
        } else {
            Error::new(format_args!("{name} is missing; it must be {wanted}"))
        }
    }

    #[cold]
    fn wrong_type(&self, index: usize, wanted: Type) -> Error {
        self.mismatch_error(index, &self.display(wanted))
    }

    #[inline]
    fn exact(&self, index: usize, ty: Type) -> Result<()> {
        if self.ty(index) == ty { Ok(()) } else { Err(self.wrong_type(index, ty)) }
    }

    #[inline(always)]
    fn numeric(&self, index: usize) -> Result<Numeric> {
        self.ty(index).numeric().map_or_else(|| self.mismatch(index, "a scalar, vector or matrix"), Ok)
    }

    fn integers(&self, index: usize, count: u32) -> Result<()> {
        let (signed, unsigned) = (Type::I32.vector(count), Type::U32.vector(count));
        if [signed, unsigned].contains(&self.ty(index)) {
            return Ok(());
        }
        self.mismatch(index, format_args!("{} or {}", self.display(signed), self.display(unsigned)))
    }

    fn index(&self, index: usize) -> Result<()> {
        self.integers(index, 1)
    }

    #[inline]
    fn below(&self, index: usize, bound: u32) -> Result<u32> {
        self.operands[index].as_u32().filter(|&value| value < bound).ok_or_else(|| self.not_below(index, bound))
    }

    #[cold]
    fn not_below(&self, index: usize, bound: u32) -> Error {
        let name = self.name(index);
        match self.operands[index].as_u32() {
            Some(value) => Error::new(format_args!("{name} must be below {bound}, not {}", value as i32)),
            None => Error::new(format_args!("{name} must be a constant i32 or u32")),
        }
    }

    /// Checks an optional operand with `check` if it is there.
    fn optional(&self, index: usize, check: impl FnOnce(usize) -> Result<()>) -> Result<()> {
        if self.has(index) { check(index) } else { Ok(()) }
    }

    /// Checks an index that is needed if `needed`, and has no meaning otherwise.
    fn index_if(&self, index: usize, needed: bool) -> Result<()> {
        if needed { self.index(index) } else { self.absent(index) }
    }

    #[inline]
    fn absent(&self, index: usize) -> Result<()> {
        if self.has(index) { Err(self.meaningless(index)) } else { Ok(()) }
    }

    #[cold]
    fn meaningless(&self, index: usize) -> Error {
        Error::new(format_args!("{} has no meaning here", self.name(index)))
    }

    #[inline(always)]
    fn pointer(&self, index: usize) -> Result<(Type, Space)> {
        self.contents.types.pointee(self.ty(index)).map_or_else(|| self.mismatch(index, "a pointer"), Ok)
    }

    fn resource(&self, index: usize, wanted: &str, fits: impl Fn(ResourceData) -> bool) -> Result<ResourceData> {
        let resource = self.contents.types.resource(self.ty(index)).filter(|&resource| fits(resource));
        resource.map_or_else(|| self.mismatch(index, wanted), Ok)
    }

    fn scene(&self, index: usize) -> Result<()> {
        let is_scene = |resource: ResourceData| resource.kind == ResourceKind::AccelerationStructure;
        self.resource(index, "an acceleration structure", is_scene).map(drop)
    }

    #[inline(always)]
    fn signature(&self, signature: &Signature) -> Result<Type> {
        let mut generic = Type::U32;
        if let Some(index) = signature.first_generic() {
            generic = self.ty(index);
            if !generic.numeric().is_some_and(|numeric| signature.generic.contains(numeric)) {
                return self.mismatch(index, signature.generic.describe());
            }
        }
        for (index, value) in self.operands.iter().enumerate() {
            if !signature.is_generic(index) || value.ty() != generic {
                self.pattern(index, generic)?;
            }
        }
        Ok(signature.result.resolve(generic))
    }

    #[inline(never)]
    fn pattern(&self, index: usize, generic: Type) -> Result<()> {
        match self.op.patterns()[index] {
            Pattern::Index => self.index(index),
            Pattern::Below(bound) => self.below(index, bound).map(drop),
            Pattern::Scene => self.scene(index),
            pattern => self.exact(index, pattern.resolve(generic)),
        }
    }
}
