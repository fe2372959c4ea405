//! A stage's inputs and outputs.
//!
//! Each variable is a tree of *ports*, whose leaves are parts of the signature's *elements*. There is an element for each
//! location, named `LOC` and its number, and those are sorted by location with the system values last. So two stages that
//! declare the same agree on their registers.

mod access;
mod built_ins;
mod layout;
mod linking;
mod mesh;
mod qualifiers;
mod system_values;

use std::{borrow::Cow, sync::Arc};

pub use access::Interpolant;
use dixel_ir::{NumberedSemantic, Numeric, Result, Scalar, Value, Varying, ensure, vulkan};
use dixel_spec::{
    semantic::{Direction, Interpolation},
    triple::Stage,
};
pub use linking::Neighbour;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::BuiltIn;

use crate::{
    module::Variable,
    pointers::{Index, is_float},
    reader::Reader,
    tessellation::Interval,
};

/// The order of system values in a signature.
const SYSTEM_ORDER: [&str; 10] = [
    "SV_PrimitiveID",
    "SV_Position",
    "SV_ClipDistance",
    "SV_CullDistance",
    "SV_InstanceID",
    "SV_VertexID",
    "SV_Depth",
    "SV_IsFrontFace",
    "SV_Barycentrics",
    "SV_SampleIndex",
];

/// The name of the element that keeps a point size for the shader's own use.
const POINT_SIZE: &str = "point_size";

fn vector(scalar: Scalar, length: u32) -> Numeric {
    Numeric { scalar, rows: length as u16, columns: 0 }
}

#[derive(Clone, Debug)]
pub struct Element {
    pub direction: Direction,
    name: Cow<'static, str>,
    index: u32,
    row: Numeric,
    /// The length, if it is an array.
    rows: Option<u32>,
    interpolation: Option<Interpolation>,
    pub stream: u8,
    port: vulkan::Port,
}

impl Element {
    fn is_system_value(&self) -> bool {
        self.port.built_in.is_some() || (self.name.starts_with("SV_") && self.name != "SV_Target")
    }

    /// Where it stands among the system values, if it is one.
    fn system_rank(&self) -> Option<usize> {
        let rank = || SYSTEM_ORDER.iter().position(|name| self.name.starts_with(name)).unwrap_or(SYSTEM_ORDER.len());
        self.is_system_value().then(rank)
    }

    fn is_named_as(&self, other: &Self) -> bool {
        self.index == other.index && self.name == other.name
    }
}

struct Slot {
    element: Element,
    system_rank: Option<usize>,
    /// A bit for each component that a variable has.
    taken: u8,
    varying: Option<Varying>,
    /// What the last read of a whole input gave.
    last_read: Option<Value>,
    /// The variable that holds an output until it is written, since it may be read or changed before that.
    shadow: Option<Value>,
    /// Whether the shader always sets the whole shadow before any other use, so that it needs no clearing.
    is_set_first: bool,
    /// Whether its one store has gone straight to the output, so that it has no shadow.
    is_written: bool,
    /// Where it stands in the signature of the stage that this one is linked to.
    linked_position: Option<usize>,
    /// What the linked stage has of each row, which may be fewer components.
    signature_row: Option<Numeric>,
    /// An output that nothing after the shader reads has only its shadow.
    is_dropped: bool,
}

#[derive(Clone, Copy)]
enum Leaf {
    /// Some components of one row of an element.
    Slot { slot: usize, row: Option<u32>, first: u32 },
    /// Two components of an element, which hold a number of 64 bits.
    Words { slot: usize, first: u32 },
    /// An input that is an operation in Direct3D, or an output that it treats apart.
    Special(BuiltIn),
    /// An input for a tessellation factor that the domain does not have, or a built-in that the shader does not use.
    Nothing,
}

#[derive(Clone)]
enum Port {
    Leaf(Leaf),
    /// A struct's members, an array's elements or a matrix's columns.
    Parts(Arc<[Port]>),
}

#[derive(Clone)]
struct Tree {
    port: Port,
    /// Whether the variable is an array with one for each vertex or primitive.
    is_arrayed: bool,
    is_output: bool,
    is_patch: bool,
}

#[derive(Default)]
pub struct Interface {
    slots: Vec<Slot>,
    /// By the number of a global variable.
    trees: Vec<Option<Tree>>,
    /// The length of the arrays of inputs.
    pub input_vertices: Option<u32>,
    /// The built-ins that the shader's code mentions.
    used: Vec<BuiltIn>,
    /// Whether it is a fragment shader that runs for each sample.
    is_per_sample: bool,
    staging: Option<mesh::Staging>,
    /// The shadows of a patch's slots after its first interval.
    later_shadows: FxHashMap<(usize, Interval), Option<Value>>,
}

impl Interface {
    pub fn clear(&mut self) {
        let Self { slots, trees, input_vertices, used, is_per_sample, staging, later_shadows } = self;
        slots.clear();
        trees.clear();
        used.clear();
        later_shadows.clear();
        (*input_vertices, *is_per_sample, *staging) = Default::default();
    }

    pub fn uses(&self, built_in: BuiltIn) -> bool {
        self.used.contains(&built_in)
    }

    /// Whether any output is kept in a variable until the shader ends.
    pub fn has_shadows(&self) -> bool {
        self.slots.iter().any(|slot| slot.element.direction != Direction::Input && !slot.is_written)
    }

    #[inline(always)]
    fn add(&mut self, element: Element) -> usize {
        self.slots.push(Slot {
            system_rank: element.system_rank(),
            element,
            taken: 0,
            varying: None,
            last_read: None,
            shadow: None,
            is_set_first: false,
            is_written: false,
            linked_position: None,
            signature_row: None,
            is_dropped: false,
        });
        self.slots.len() - 1
    }

    /// Some slots of the signatures, in their order.
    fn in_order(&self, stage: Stage, is_chosen: impl Fn(&Element) -> bool) -> SmallVec<[usize; 16]> {
        let is_listed = |&slot: &usize| !self.slots[slot].is_dropped && is_chosen(&self.slots[slot].element);
        let mut order = SmallVec::from_iter((0..self.slots.len()).filter(is_listed));
        order.sort_by_key(|&slot: &usize| {
            let Slot { element, system_rank, linked_position, .. } = &self.slots[slot];
            // What no other shader links with stays as it is declared.
            let is_sorted = !matches!(
                (stage, element.direction),
                (Stage::Vertex, Direction::Input) | (Stage::Pixel, Direction::Output)
            );
            let own = is_sorted.then(|| (system_rank.map(|rank| (rank, &element.name)), element.index));
            (linked_position.unwrap_or(usize::MAX), own)
        });
        order
    }
}

impl Reader<'_> {
    #[inline]
    fn varying(&mut self, slot: usize) -> Result<Varying> {
        self.shader.interface.slots[slot].varying.map_or_else(|| self.declare_varying(slot), Ok)
    }

    #[inline(never)]
    fn declare_varying(&mut self, slot: usize) -> Result<Varying> {
        let is_for_vulkan = self.is_for_vulkan();
        let Slot { element, varying, signature_row, .. } = &mut self.shader.interface.slots[slot];
        let row = signature_row.unwrap_or(element.row).ty();
        let ty = element.rows.map_or(Ok(row), |rows| self.b.array_type(row, rows))?;
        let Element { direction, ref name, index, interpolation, stream, .. } = *element;
        let semantic = NumberedSemantic { name: name.clone(), index, interpolation, stream };
        let varying = *varying.insert(self.b.numbered_varying(direction, semantic, ty)?);
        if is_for_vulkan {
            self.vulkan.ports.insert(varying, element.port.clone());
        }
        Ok(varying)
    }

    pub fn varyings(&mut self) -> Result<SmallVec<[Varying; 16]>> {
        let slots = self.shader.interface.in_order(self.shader.stage, |_| true);
        let mut varyings = SmallVec::new();
        for &slot in &slots {
            varyings.push(self.varying(slot)?);
        }
        Ok(varyings)
    }

    /// A mesh shader writes its outputs at once, or else to shadows that the whole group shares.
    #[inline]
    fn shadow(&mut self, slot: usize) -> Result<Option<Value>> {
        let Slot { element, is_written, .. } = &self.shader.interface.slots[slot];
        if element.direction == Direction::Input || *is_written {
            return Ok(None);
        }
        self.shadow_in(slot, self.shader.phase.interval)
    }

    /// For a slot that is no input.
    fn shadow_in(&mut self, slot: usize, interval: Interval) -> Result<Option<Value>> {
        let (stage, Interface { slots, later_shadows, .. }) = (self.shader.stage, &mut self.shader.interface);
        let Slot { element, shadow, .. } = &mut slots[slot];
        let is_later = interval != Interval::FIRST && element.direction == Direction::PatchConstant;
        let shadow = if is_later { later_shadows.entry((slot, interval)).or_default() } else { shadow };
        let is_read = (stage, element.direction) == (Stage::Domain, Direction::PatchConstant);
        if shadow.is_none() && !is_read && stage != Stage::Mesh {
            let ty = element.rows.map_or(Ok(element.row.ty()), |rows| self.b.array_type(element.row.ty(), rows))?;
            *shadow = Some(self.b.private_variable(&element.name, ty)?);
        }
        Ok(*shadow)
    }

    fn is_of_patch(&self, slot: usize) -> bool {
        self.shader.interface.slots[slot].element.direction == Direction::PatchConstant
    }

    fn clear_shadows(&mut self, of_patch: bool) -> Result<()> {
        for slot in 0..self.shader.interface.slots.len() {
            if let Some(shadow) = self.shadow(slot)?
                && self.is_of_patch(slot) == of_patch
                && !self.shader.interface.slots[slot].is_set_first
            {
                self.b.clear(shadow, None)?;
            }
        }
        Ok(())
    }

    pub fn copy_patch(&mut self, from: Interval, to: Interval) -> Result<()> {
        for slot in 0..self.shader.interface.slots.len() {
            if self.is_of_patch(slot)
                && let Some((source, target)) = self.shadow_in(slot, from)?.zip(self.shadow_in(slot, to)?)
            {
                self.b.copy(target, source)?;
            }
        }
        Ok(())
    }

    pub fn initialize_patch(&mut self) -> Result<()> {
        self.clear_shadows(true)?;
        self.apply_initializers(true)
    }

    pub fn initialize_outputs(&mut self) -> Result<()> {
        self.clear_shadows(false)?;
        self.apply_initializers(false)
    }

    fn apply_initializers(&mut self, of_patch: bool) -> Result<()> {
        for (number, &Variable { id, initializer, .. }) in self.module.variables.iter().enumerate() {
            let Some(initializer) = initializer else { continue };
            let tree =
                self.shader.interface.trees[number].as_ref().filter(|tree| tree.is_output && tree.is_patch == of_patch);
            let Some(&Tree { is_arrayed, .. }) = tree else { continue };
            ensure!(self.shader.stage != Stage::Mesh, Unsupported, "a mesh shader's output cannot have an initialiser");
            let (mut pointer, mut value) = (self.pointer(id)?, self.value(initializer)?);
            if is_arrayed {
                let own = self.invocation_in_patch()?;
                pointer.path.push(Index::Parameter(own));
                value = self.b.extract(value, own)?;
            }
            // It comes before every invocation, so it has no place in their order.
            let order = std::mem::take(&mut self.shader.order);
            self.write_port(id, &pointer, value)?;
            self.shader.order = order;
        }
        Ok(())
    }

    /// Writes the shadows of some outputs.
    pub fn write_outputs(&mut self, is_chosen: impl Fn(&Element) -> bool) -> Result<()> {
        let is_written = |element: &Element| element.direction != Direction::Input && is_chosen(element);
        for slot in self.shader.interface.in_order(self.shader.stage, is_written) {
            let Some(shadow) = self.shadow(slot)? else { continue };
            let whole = self.b.load(shadow)?;
            match self.shader.interface.slots[slot].element.rows {
                None => self.write_row(slot, whole, None, None)?,
                Some(rows) => (0..rows).try_for_each(|row| {
                    self.b.extract(whole, row).and_then(|value| self.write_row(slot, value, Some(row), None))
                })?,
            }
        }
        Ok(())
    }

    fn write_row(&mut self, slot: usize, mut value: Value, row: Option<u32>, vertex: Option<Value>) -> Result<()> {
        use dixel_ir::Building;
        let (varying, element) = (self.varying(slot)?, &self.shader.interface.slots[slot].element);
        let is_invariant = element.port.is_invariant;
        if element.name == "SV_Position" && self.flips_position() && !self.writes_at_once() {
            let flipped = self.b.extract(value, 1).and_then(|y| self.b.neg(y))?;
            value = self.b.insert(value, 1, flipped)?;
        }
        if let Some(row) = self.shader.interface.slots[slot].signature_row {
            value = self.b.swizzle(value, &[0, 1, 2, 3][..row.rows.into()])?;
        }
        let write = |it: &mut Self| it.b.write_at(varying, value, row.map(Value::from), vertex);
        if is_invariant { self.precisely(write) } else { write(self) }
    }

    fn writes_at_once(&self) -> bool {
        self.shader.stage == Stage::Mesh && self.shader.interface.staging.is_none()
    }

    fn flips_position(&self) -> bool {
        self.options.flips_y && self.shader.stage != Stage::Hull
    }

    fn drop_point_size(&mut self, size: Value) {
        if !is_float(size, 1.0) {
            self.warn("the point size is left out, since Direct3D's points cover one pixel");
        }
    }
}
