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
pub(crate) use regions::{OpenRegions, Regions};
pub use root_signature::check as check_root_signature;

use crate::{
    Contents, Error, Inst, Numeric, Operand, ResourceData, Result, Space, Type, TypeData, bail, ensure,
    op::{Op, Pattern, Signature},
};

pub(crate) fn is_declared(contents: &Contents, operand: Operand) -> bool {
    match operand {
        Operand::Absent | Operand::Literal(_) => true,
        Operand::Inst(id) => id.index() < contents.insts.len(),
        Operand::Constant(id) => id.index() < contents.constants.len(),
        Operand::Global(id) => id.index() < contents.globals.len(),
        Operand::Resource(id) => id.index() < contents.resources.len(),
        Operand::Function(id) => id.index() < contents.functions.len(),
        Operand::Varying(id) => id.index() < contents.varyings.len(),
        Operand::Placement(id) => contents.placements.has(id),
    }
}

/// Checks an instruction's operands, and gives its result's type.
#[inline(always)]
pub(crate) fn inst(contents: &mut Contents, inst: &Inst, has_resources: bool) -> Result<Type> {
    let (info, operands) = (inst.op.info(), contents.operands(inst));
    let (required, given) = (info.required(), operands.len());
    let counted = if inst.op.is_variadic() { given + 1 >= required } else { given == required + info.optional() };
    ensure!(counted, "it takes {required} operands ({}), not {given}", inst.op.operand_names().join(", "));
    contents.types.check(inst.ty)?;
    let check = Check { contents, op: inst.op, operands, given: inst.ty };
    if has_resources {
        check.single_resources()?;
    }
    match (&info.signature, inst.op) {
        (Some(signature), _) => check.signature(signature),
        (None, Op::Access) => {
            let (pointee, space) = check.pointer(0)?;
            let element = check.element(pointee, 1)?;
            contents.types.intern(TypeData::Pointer(element, space))
        }
        (None, _) => check.structure(),
    }
}

/// One instruction under test. Operands are named by position.
struct Check<'a> {
    contents: &'a Contents,
    op: Op,
    operands: &'a [Operand],
    given: Type,
}

impl Check<'_> {
    fn name(&self, index: usize) -> String {
        let names = self.op.operand_names();
        format!("`{}`", names[index.min(names.len() - 1)])
    }

    #[inline(always)]
    fn ty(&self, index: usize) -> Type {
        match self.operands[index] {
            // The usual case is worth having inline.
            Operand::Inst(inst) => self.contents.insts[inst.index()].ty,
            other => self.contents.type_of(other),
        }
    }

    /// An array of resources is an operand only where an element is taken of it.
    fn single_resources(&self) -> Result<()> {
        for (index, &operand) in self.operands.iter().enumerate() {
            let Operand::Resource(id) = operand else { continue };
            let is_array = self.contents.resources[id.index()].binding.count() != 1;
            let is_indexed = index == 0 && matches!(self.op, Op::Element | Op::NonUniformElement);
            ensure!(is_indexed || !is_array, "{} is an array of resources; take an `element` of it", self.name(index));
        }
        Ok(())
    }

    fn has(&self, index: usize) -> bool {
        self.operands[index] != Operand::Absent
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

    #[inline]
    fn exact(&self, index: usize, ty: Type) -> Result<()> {
        if self.ty(index) == ty { Ok(()) } else { self.mismatch(index, self.display(ty)) }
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

    fn below(&self, index: usize, bound: u32) -> Result<u32> {
        match self.operands[index].as_u32() {
            Some(value) if value < bound => Ok(value),
            Some(value) => bail!("{} must be below {bound}, not {}", self.name(index), value as i32),
            None => bail!("{} must be a constant i32 or u32", self.name(index)),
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

    fn absent(&self, index: usize) -> Result<()> {
        ensure!(!self.has(index), "{} has no meaning here", self.name(index));
        Ok(())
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

    fn signature(&self, signature: &Signature) -> Result<Type> {
        let patterns = self.op.patterns();
        let mut generic = Type::U32;
        if let Some(index) = patterns.iter().position(|&pattern| pattern == Pattern::Generic) {
            generic = self.ty(index);
            if !generic.numeric().is_some_and(|numeric| signature.generic.contains(numeric)) {
                return self.mismatch(index, signature.generic.describe());
            }
        }
        let resolve = |pattern| match pattern {
            Pattern::Generic => generic,
            Pattern::Element => generic.scalar().unwrap_or(generic),
            Pattern::Shaped(scalar) => generic.numeric().map_or(generic, |shape| shape.of(scalar)),
            Pattern::Exact(ty) => ty,
            Pattern::Index | Pattern::Below(_) | Pattern::Scene => Type::U32,
        };
        for (index, &pattern) in patterns.iter().enumerate() {
            match pattern {
                Pattern::Index => self.index(index)?,
                Pattern::Below(bound) => drop(self.below(index, bound)?),
                Pattern::Scene => self.scene(index)?,
                _ => self.exact(index, resolve(pattern))?,
            }
        }
        Ok(resolve(signature.result))
    }
}
