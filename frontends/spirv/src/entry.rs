//! The function that Direct3D calls: it prepares the globals, calls the shader, and does what the shader left to it.
//! Where there is none of that to do, it is the shader's own function.

use std::borrow::Cow;

use dixel_ir::{Crew, EntryPoint, Function, Pipeline, Result, Type, Value, ensure};
use dixel_spec::triple::Stage;
use rustc_hash::FxHashMap;
use spirv::StorageClass;

use crate::{
    aliases::BindPoints,
    binary::Id,
    calls::{Callee, Frame, Version},
    interface::Interface,
    modes::Modes,
    module::Entry,
    outline::Mention,
    reader::{Few, Reader},
    tables::ConstantTables,
    tessellation::{Order, Phase},
    types::Ty,
};

/// What belongs to one entry point.
pub struct Shader {
    pub stage: Stage,
    pub modes: Modes,
    pub interface: Interface,
    /// The global variables that its functions mention, in the order of their declarations.
    pub mentioned: Vec<Id>,
    /// Sorted by their variables.
    mentions: Vec<Mention>,
    /// Those of them that state a binding.
    pub bind_points: BindPoints,
    pub tables: ConstantTables,
    /// The offsets of the stores ahead that would end a [loan](crate::lending).
    pub needless_stores: Few<u32>,
    pub callees: FxHashMap<Version, Callee>,
    pub callers: Few<Id>,
    pub frame: Frame,
    pub phase: Phase,
    pub order: Order,
    /// Whether a geometry shader has an instruction that emits a vertex.
    pub emits: bool,
    /// By a variable, or by the constant of a table.
    pub globals: FxHashMap<Id, Value>,
    pub ending: Option<Value>,
    /// The mesh groups that a task shader has asked for.
    groups: Option<Value>,
}

impl Default for Shader {
    fn default() -> Self {
        Self {
            stage: Stage::Library,
            modes: Modes::default(),
            interface: Interface::default(),
            mentioned: Vec::new(),
            mentions: Vec::new(),
            bind_points: BindPoints::default(),
            tables: ConstantTables::default(),
            needless_stores: Few::new(),
            callees: FxHashMap::default(),
            callers: Few::new(),
            frame: Frame::OUTSIDE,
            phase: Phase::default(),
            order: Order::default(),
            emits: false,
            globals: FxHashMap::default(),
            ending: None,
            groups: None,
        }
    }
}

impl Shader {
    /// Forgets the last entry point, and keeps its memory.
    fn restart(&mut self, new_stage: Stage) {
        let Self {
            stage,
            modes,
            interface,
            mentioned,
            mentions,
            bind_points,
            tables,
            needless_stores,
            callees,
            callers,
            frame,
            phase,
            order,
            emits,
            globals,
            ending,
            groups,
        } = self;
        (*stage, *frame) = (new_stage, Frame::OUTSIDE);
        (*modes, *bind_points, *tables, *phase, *order, *emits, *ending, *groups) = Default::default();
        interface.clear();
        mentioned.clear();
        mentions.clear();
        needless_stores.clear();
        callees.clear();
        callers.clear();
        globals.clear();
    }

    /// `variable` is how many variables are declared before it.
    pub fn mentions_of(&self, variable: usize) -> &[Mention] {
        let start = self.mentions.partition_point(|mention| (mention.variable as usize) < variable);
        let count = self.mentions[start..].iter().take_while(|mention| mention.variable as usize == variable).count();
        &self.mentions[start..][..count]
    }

    pub fn invocations(&self) -> u32 {
        self.modes.threads.unwrap_or([1; 3]).into_iter().fold(1, u32::saturating_mul)
    }
}

/// An entry point's name, without the characters that mean something in DXIL's symbols.
fn symbol(name: &str) -> Cow<'_, str> {
    let is_reserved = |letter: char| letter.is_control() || matches!(letter, '.' | '@');
    match name {
        "" => "main".into(),
        _ if name.contains(is_reserved) => name.replace(is_reserved, "_").into(),
        _ => name.into(),
    }
}

impl Reader<'_> {
    /// Starts on an entry point, and lays out its inputs and outputs.
    pub fn open(&mut self, entry: &Entry) -> Result<()> {
        let module = self.module;
        self.shader.restart(entry.stage);
        self.at_declaration(module.function(entry.function)?.insts.start)?;
        let Shader { modes, mentioned, mentions, bind_points, .. } = self.shader;
        module.for_each_reached(entry.function, |_, body| mentions.extend_from_slice(body.mentions))?;
        mentions.sort_unstable_by_key(|mention| mention.variable);
        let of_each_variable = mentions.chunk_by(|one, next| one.variable == next.variable);
        mentioned.extend(of_each_variable.map(|own| module.variables[own[0].variable as usize].id));
        *modes = module.modes(entry)?;
        let partners = self.options.neighbours.iter().filter(|it| matches!(it.stage, Stage::Hull | Stage::Domain));
        modes.tessellation = partners.fold(modes.tessellation, |own, other| own.or(other.tessellation));
        *bind_points = BindPoints::of(module, mentioned);
        self.lay_out(entry)
    }

    pub fn entry_point(&mut self, entry: &Entry) -> Result<()> {
        self.open(entry)?;
        self.shader.tables = ConstantTables::of(self.module, entry.function, &self.shader.mentioned)?;
        let (modes, place) = (self.shader.modes, self.b.place());
        self.link()?;
        if entry.stage == Stage::Mesh {
            self.plan_mesh(entry)?;
        }
        modes.denormals.into_iter().for_each(|denormals| self.b.set_denormals(denormals));
        self.b.set_precise(modes.keeps_special_floats);
        let name = symbol(&entry.name);
        let (function, pipeline) = match entry.stage {
            Stage::Hull => self.hull_shader(entry, &name)?,
            _ => (self.wrapper(entry, &name)?, self.pipeline()?),
        };
        self.b.set_place(place);
        if self.is_for_vulkan() {
            self.pass_on_modes(function, entry)?;
        }
        let point = EntryPoint::new(function, pipeline).with_varyings(self.varyings()?);
        self.b.entry_point(if modes.tests_early { point.with_early_depth_stencil() } else { point })
    }

    fn pipeline(&mut self) -> Result<Pipeline> {
        let (modes, stage) = (self.shader.modes, self.shader.stage);
        let lacks = |what| dixel_ir::Error::new(format_args!("this {stage} shader does not state {what}"));
        let threads = || modes.threads.ok_or_else(|| lacks("its workgroup size"));
        let is_row = matches!(modes.threads, Some([_, 1, 1]));
        let message = "Direct3D takes derivatives over linear groups only in a workgroup of one row";
        ensure!(!modes.has_linear_quads || is_row || self.is_for_vulkan(), Unsupported, "{message}");
        let vertices = || modes.vertices.ok_or_else(|| lacks("how many vertices it writes"));
        Ok(match stage {
            Stage::Vertex => Pipeline::Vertex,
            Stage::Pixel => Pipeline::Pixel,
            Stage::Compute => Pipeline::Compute { threads: threads()? },
            Stage::Amplification => Pipeline::Amplification { threads: threads()? },
            Stage::Domain => self.domain_pipeline()?,
            Stage::Geometry => Pipeline::Geometry {
                input: modes.input.ok_or_else(|| lacks("the primitive that it reads"))?,
                output: modes.output.ok_or_else(|| lacks("the primitives that it writes"))?,
                max_vertices: vertices()?,
                instances: modes.instances.unwrap_or(1),
            },
            Stage::Mesh => {
                ensure!(modes.output.is_none(), Unsupported, "Direct3D has no meshes of points");
                Pipeline::Mesh {
                    threads: threads()?,
                    topology: modes.topology.ok_or_else(|| lacks("the primitives that it writes"))?,
                    max_vertices: vertices()?,
                    max_primitives: modes.primitives.ok_or_else(|| lacks("how many primitives it writes"))?,
                }
            }
            Stage::RayGeneration => Pipeline::RayGeneration,
            Stage::Intersection => Pipeline::Intersection,
            Stage::AnyHit => Pipeline::AnyHit,
            Stage::ClosestHit => Pipeline::ClosestHit,
            Stage::Miss => Pipeline::Miss,
            _ => Pipeline::Callable,
        })
    }

    fn wrapper(&mut self, entry: &Entry, name: &str) -> Result<Function> {
        let classes: &[_] = match entry.stage {
            Stage::AnyHit | Stage::ClosestHit => &[StorageClass::IncomingRayPayloadKHR, StorageClass::HitAttributeKHR],
            Stage::Miss => &[StorageClass::IncomingRayPayloadKHR],
            Stage::Callable => &[StorageClass::IncomingCallableDataKHR],
            _ => &[],
        };
        let place = self.b.place();
        let received = classes.iter().map(|&class| self.record_of_class(entry, class)).collect::<Result<Vec<_>>>()?;
        let types: Vec<_> = received.iter().filter_map(|&record| self.b.type_of(record)).collect();
        self.b.set_place(place);
        let main = self.translate_main(entry.function, Some(name).filter(|_| !self.is_stepped()))?;
        if !self.needs_wrapper(entry)? {
            return Ok(main);
        }
        self.b.begin_function(name, &types, Type::VOID)?;
        if entry.stage == Stage::Mesh {
            self.declare_mesh_payload(entry)?;
        }
        self.fill_tables()?;
        self.initialize_globals()?;
        for (position, &record) in received.iter().enumerate() {
            self.b.copy(record, self.b.parameter(position)?)?;
        }
        self.b.call(main, &[])?;
        self.current = None;
        if let Some(&payload) = received.first() {
            self.b.copy(self.b.parameter(0)?, payload)?;
        }
        match entry.stage {
            Stage::Vertex | Stage::Domain | Stage::Pixel => self.write_outputs(|_| true)?,
            // DXIL wants every system value written, even if no vertex takes it.
            Stage::Geometry if !self.shader.emits => self.write_outputs(|_| true)?,
            Stage::Mesh => self.write_staged_mesh()?,
            Stage::Amplification => {
                let groups = self.groups().and_then(|groups| self.b.load(groups))?;
                let payload = self.record_of_class(entry, StorageClass::TaskPayloadWorkgroupEXT)?;
                self.b.dispatch_mesh(groups, payload)?;
            }
            Stage::AnyHit => self.end_any_hit()?,
            _ => {}
        }
        self.b.end_function()
    }

    /// Whether the shader's own function, once translated, has left anything to be done before or after it.
    fn needs_wrapper(&self, entry: &Entry) -> Result<bool> {
        let Shader { mentioned, interface, ending, .. } = &*self.shader;
        let is_given = |&id: &Id| {
            use StorageClass::*;
            let is_outside =
                |class| matches!(class, Input | Output | Uniform | UniformConstant | StorageBuffer | PushConstant);
            self.module.variable(id).is_ok_and(|variable| is_outside(variable.class))
        };
        let has_variables = self.module.has_tables || ending.is_some() || !mentioned.iter().all(is_given);
        let result = self.module.insts[self.module.function(entry.function)?.insts.start].id(0)?;
        let is_plain = matches!(entry.stage, Stage::Vertex | Stage::Domain | Stage::Pixel | Stage::Compute)
            && matches!(self.module.ty(result)?, Ty::Void);
        Ok(!is_plain || has_variables || interface.has_shadows() || self.is_stepped())
    }

    pub fn initialize_globals(&mut self) -> Result<()> {
        let (place, mut needs_barrier) = (self.b.place(), false);
        for position in 0..self.shader.mentioned.len() {
            let id = self.shader.mentioned[position];
            let variable = self.module.variable(id)?;
            let is_zeroed = self.options.zeroes_workgroup_memory || variable.initializer.is_some();
            match variable.class {
                _ if self.shader.tables.held_by(id).is_some() => {}
                StorageClass::Private | StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR => {
                    let address = self.global(id)?;
                    self.initialize(address, variable.pointee, variable.initializer)?;
                }
                StorageClass::Workgroup if is_zeroed => {
                    let crew = self.crew()?;
                    self.global(id).and_then(|address| self.b.clear(address, Some(crew)))?;
                    needs_barrier = true;
                }
                _ => {}
            }
        }
        if let Some(ending) = self.shader.ending {
            self.b.clear(ending, None)?;
        }
        if self.shader.stage == Stage::Amplification {
            self.groups().and_then(|groups| self.b.clear(groups, None))?;
        }
        needs_barrier |= self.clear_staged_counts()?;
        self.initialize_outputs()?;
        self.b.set_place(place);
        if needs_barrier { self.b.shared_barrier_sync() } else { Ok(()) }
    }

    /// The workgroup's invocations.
    pub fn crew(&mut self) -> Result<Crew> {
        Ok(Crew { index: self.b.thread_index_in_group()?, size: self.shader.invocations() })
    }

    /// The IR's pointer to a global variable that lies in memory.
    pub fn global(&mut self, id: Id) -> Result<Value> {
        let variable = self.module.variable(id)?;
        if !matches!(variable.class, StorageClass::Private | StorageClass::Workgroup) {
            let record = self.record(id)?;
            return if matches!(self.module.ty(variable.pointee)?, Ty::Struct(_)) {
                Ok(record)
            } else {
                self.b.access(record, 0)
            };
        }
        if let Some(&known) = self.shader.globals.get(&id) {
            return Ok(known);
        }
        if let Some(table) = self.shader.tables.held_by(id) {
            return self.table(table, id);
        }
        let is_aliased =
            self.module.has(variable.pointee, spirv::Decoration::Block) && variable.class == StorageClass::Workgroup;
        ensure!(!is_aliased, Unsupported, "workgroup memory cannot have a layout");
        let place = self.b.place();
        self.at_declaration(variable.position as usize)?;
        let (name, ty) = (self.module.name(id, None).unwrap_or_else(|| "global".into()), self.ty(variable.pointee)?);
        let address = if variable.class == StorageClass::Private {
            let address = self.b.private_variable(&name, ty)?;
            self.show(id, variable.pointee, address, None).map(|()| address)?
        } else {
            self.b.shared_variable(&name, ty)?
        };
        self.b.set_place(place);
        Ok(*self.shader.globals.entry(id).or_insert(address))
    }

    pub fn groups(&mut self) -> Result<Value> {
        let groups = self.shader.groups.map_or_else(|| self.b.private_variable("groups", Type::U32.vector(3)), Ok)?;
        Ok(*self.shader.groups.insert(groups))
    }
}
