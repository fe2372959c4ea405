//! What dxc's `-fvk-` and `-fspv-` flags ask of the writer.

use dixel_spec::resource::{Binding, ResourceClass};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BindingPoint {
    pub set: u32,
    pub binding: u32,
}

/// What is added to the registers of one class to make bindings of them.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub class: ResourceClass,
    /// `None` stands for every space that has no shift of its own.
    pub space: Option<u32>,
    pub amount: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub shifts: Vec<Shift>,
    /// Whether a resource without a register is shifted too.
    pub shifts_automatic_bindings: bool,
    /// If there are any, every resource must have one of these registers.
    pub bound_registers: Vec<(ResourceClass, Binding, BindingPoint)>,
    pub globals: Option<BindingPoint>,
    pub resource_heap: Option<BindingPoint>,
    pub sampler_heap: Option<BindingPoint>,
    pub counter_heap: Option<BindingPoint>,
    /// Whether each element of an array of resources is a variable, with a binding of its own.
    pub flattens_resource_arrays: bool,

    pub inverts_y: bool,
    /// Whether a pixel's position has `w`, as in Direct3D, where Vulkan gives `1 / w`.
    pub has_direct3d_position_w: bool,
    /// Whether the ids of vertices and instances count from zero in every draw, as in Direct3D.
    pub subtracts_base_vertex: bool,
    pub subtracts_base_instance: bool,
    /// Whether locations go by the alphabetical order of semantics.
    pub sorts_locations: bool,
    /// Whether inputs that the code does not read are declared.
    pub keeps_unused_inputs: bool,

    /// In place of the function's own.
    pub entry_point_name: Option<String>,
    /// If there are any, no others may be used. `KHR` stands for all of Khronos's.
    pub extensions: Vec<String>,
    pub reconverges_maximally: bool,
    pub id_limit: Option<u32>,
    /// Whether lines, sources and the names of local variables are written.
    pub describes_source: bool,
}

impl Options {
    pub(crate) fn shift(&self, class: ResourceClass, space: u32) -> u32 {
        let find = |space| self.shifts.iter().rfind(|shift| (shift.class, shift.space) == (class, space));
        find(Some(space)).or_else(|| find(None)).map_or(0, |shift| shift.amount)
    }

    /// Whether an extension has been asked for by name.
    pub(crate) fn names(&self, extension: &str) -> bool {
        self.extensions.iter().any(|name| name == extension)
    }

    pub(crate) fn allows(&self, extension: &str) -> bool {
        self.extensions.is_empty() || self.names(extension) || (self.names("KHR") && extension.starts_with("SPV_KHR_"))
    }
}
