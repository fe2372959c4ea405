//! Making a stage's signature fit its neighbour's.
//!
//! Direct3D links stages by register, so only one side of a boundary may give way: the outputs become what the next stage
//! reads. A domain shader is the exception, since its inputs must be all that the hull shader writes.

use dixel_ir::{Contents, Module, Result, ensure, vulkan::Port};
use dixel_spec::{
    Coded,
    semantic::{Direction, SemanticKind},
    triple::Stage,
};
use spirv::StorageClass::TaskPayloadWorkgroupEXT;

use super::Element;
use crate::{modes::Tessellation, module::Entry, reader::Reader};

/// What a shader says of its boundaries.
#[derive(Clone, Debug)]
pub struct Neighbour {
    pub(crate) stage: Stage,
    pub(crate) tessellation: Tessellation,
    has_task_payload: bool,
    /// In the order of its signatures.
    elements: Vec<Element>,
}

impl Neighbour {
    /// The first entry point of a module from any language.
    pub fn of(module: &Module) -> Option<Self> {
        let contents = Contents::of(module);
        let entry = contents.entry_points.first()?;
        let element = |varying: &dixel_ir::Varying| {
            let data = &contents.varyings[varying.index()];
            // Semantics ignore case.
            let name = match data.kind {
                SemanticKind::Arbitrary => data.name.to_ascii_uppercase().into(),
                kind => kind.name().into(),
            };
            Element {
                direction: data.direction,
                name,
                index: data.index,
                row: data.row,
                rows: data.rows.map(u32::from),
                interpolation: data.interpolation,
                stream: data.stream,
                port: Port::default(),
            }
        };
        let (stage, elements) = (entry.pipeline.stage(), entry.varyings.iter().map(element).collect());
        Some(Self {
            stage,
            tessellation: Tessellation::default(),
            has_task_payload: stage == Stage::Amplification,
            elements,
        })
    }

    /// The locations that it reads, if it is a pixel shader.
    pub fn pixel_inputs(&self) -> Option<impl Iterator<Item = u32>> {
        let inputs = self.elements.iter().filter(|it| it.direction == Direction::Input && it.name == "LOC");
        (self.stage == Stage::Pixel).then(|| inputs.map(|it| it.index))
    }
}

/// Where a stage stands among those that draw.
fn rank(stage: Stage) -> Option<usize> {
    use Stage::*;
    [Vertex, Hull, Domain, Geometry, Mesh, Pixel].iter().position(|&it| it == stage)
}

/// Whether a stage that lacks a system value must still declare it for the next. The device makes the others.
fn is_owed(stage: Stage, name: &str) -> bool {
    match name {
        // A mesh has no one place at which to write it.
        _ if stage == Stage::Mesh => false,
        "SV_PrimitiveID" => stage == Stage::Geometry,
        "SV_Position"
        | "SV_ClipDistance"
        | "SV_CullDistance"
        | "SV_RenderTargetArrayIndex"
        | "SV_ViewportArrayIndex" => true,
        _ => false,
    }
}

/// A neighbour in HLSL may have elements that are no location.
fn check_is_linkable(element: &Element) -> Result<()> {
    let Element { name, index, rows, .. } = element;
    let is_location = name == "LOC" && rows.is_none_or(|rows| rows == 1);
    let rule = "a location is one scalar or vector, whose semantic is `LOC` and its number";
    ensure!(is_location || element.is_system_value(), Signature, "the linked shader has `{name}{index}`, but {rule}");
    Ok(())
}

/// How full each of the two registers is that clip and cull distances share.
#[derive(Default)]
struct DistanceRows([u16; 2]);

impl DistanceRows {
    /// The register and column that a signature gives the next element.
    fn place(&mut self, element: &Element) -> Option<(usize, u16)> {
        let (row, filled) = self.0.iter_mut().enumerate().find(|(_, filled)| **filled + element.row.rows <= 4)?;
        Some((row, std::mem::replace(filled, *filled + element.row.rows)))
    }
}

impl Reader<'_> {
    pub fn describe_boundary(&mut self, entry: &Entry) -> Result<Neighbour> {
        self.open(entry)?;
        let (stage, interface) = (entry.stage, &self.shader.interface);
        let elements =
            interface.in_order(stage, |_| true).into_iter().map(|slot| interface.slots[slot].element.clone()).collect();
        let has_task_payload = self.variable_of_class(entry, TaskPayloadWorkgroupEXT).is_some();
        Ok(Neighbour { stage, tessellation: self.shader.modes.tessellation, has_task_payload, elements })
    }

    /// The task shader that launches this mesh shader in Direct3D.
    pub(super) fn linked_task(&self) -> Option<&Neighbour> {
        let is_launched = self.shader.stage == Stage::Mesh && !self.is_for_vulkan();
        self.options.neighbours.iter().find(|it| is_launched && it.stage == Stage::Amplification)
    }

    /// Direct3D compares the sizes of the two stages' payloads, whether or not the mesh shader reads its own.
    pub fn declare_mesh_payload(&mut self, entry: &Entry) -> Result<()> {
        if let Some(id) = self.variable_of_class(entry, TaskPayloadWorkgroupEXT) {
            return self.record(id).map(drop);
        }
        match self.linked_task() {
            Some(Neighbour { has_task_payload: true, .. }) => {
                self.warn("the task shader's payload is left out here, but Direct3D wants both stages to declare it");
            }
            Some(_) => _ = self.empty_record_type(TaskPayloadWorkgroupEXT).and_then(|ty| self.b.mesh_payload(ty))?,
            None => {}
        }
        Ok(())
    }

    pub fn link(&mut self) -> Result<()> {
        // Vulkan links stages by location, and lets an output go unread.
        if self.is_for_vulkan() {
            return Ok(());
        }
        let stage = self.shader.stage;
        for neighbour in self.options.neighbours {
            let theirs = |direction| neighbour.elements.iter().filter(move |it| it.direction == direction);
            if (stage, neighbour.stage) == (Stage::Domain, Stage::Hull) {
                self.adopt(theirs(Direction::Output), Direction::Input)?;
                self.adopt(
                    theirs(Direction::PatchConstant).filter(|it| !it.is_system_value()),
                    Direction::PatchConstant,
                )?;
            } else if stage != Stage::Hull && rank(stage).is_some() && rank(stage) < rank(neighbour.stage) {
                self.adopt(theirs(Direction::Input), Direction::Output)?;
            }
        }
        Ok(())
    }

    /// Puts the neighbour's elements first, in its order and with its types.
    fn adopt<'e>(&mut self, theirs: impl Iterator<Item = &'e Element>, direction: Direction) -> Result<()> {
        let (stage, interface) = (self.shader.stage, &mut self.shader.interface);
        let is_ours = |element: &Element| {
            element.stream == 0 && (element.direction == direction || element.direction == Direction::Primitive)
        };
        let (mut our_distances, mut their_distances) = (DistanceRows::default(), DistanceRows::default());
        for (position, wanted) in theirs.enumerate() {
            check_is_linkable(wanted)?;
            let declared = interface.slots.iter().position(|it| is_ours(&it.element) && it.element.is_named_as(wanted));
            let is_system_output = wanted.is_system_value() && direction == Direction::Output;
            let slot = match declared {
                Some(slot) => slot,
                None if is_system_output && !is_owed(stage, &wanted.name) => continue,
                None if is_system_output => interface.add(Element { direction, interpolation: None, ..wanted.clone() }),
                None => interface.add(Element { direction, ..wanted.clone() }),
            };
            let own = &mut interface.slots[slot];
            own.linked_position = Some(position);
            own.is_dropped = false;
            let (index, row) = (wanted.index, own.element.row);
            own.element.row.rows = row.rows.max(wanted.row.rows);
            // A mesh links by semantic.
            if matches!(&*wanted.name, "SV_ClipDistance" | "SV_CullDistance") && stage != Stage::Mesh {
                ensure!(
                    our_distances.place(&own.element) == their_distances.place(wanted),
                    Signature,
                    "the linked shader has fewer distances before {}, which moves it; declare as many in both stages",
                    wanted.name
                );
            }
            if !wanted.is_system_value() {
                ensure!(
                    row.scalar == wanted.row.scalar,
                    Signature,
                    "location {index} has other types in the two stages"
                );
                own.element.interpolation = wanted.interpolation;
                own.signature_row = Some(wanted.row);
            }
        }
        for slot in interface.slots.iter_mut().filter(|it| is_ours(&it.element) && it.linked_position.is_none()) {
            let (is_system_value, location) = (slot.element.is_system_value(), slot.element.index);
            let may_be_alone = is_system_value || direction == Direction::Output;
            ensure!(may_be_alone, Signature, "the control shader does not write location {location}");
            // The device reads the system values among the outputs, and always has the factors.
            slot.is_dropped = !is_system_value || direction == Direction::Input;
        }
        Ok(())
    }
}
