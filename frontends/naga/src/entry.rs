//! The function that Direct3D calls: it prepares globals, reads inputs, calls the shader and writes outputs.

use dixel_ir::{Crew, EntryPoint, Function, Pipeline, Result, Type, Value, bail};
use dixel_spec::semantic::Direction;
use naga::{AddressSpace, BuiltIn, ConservativeDepth, EarlyDepthTest, ShaderStage, valid::FunctionInfo};

use crate::{
    interface::{self, Member, Varyings},
    rays::NO_PIPELINES,
    translator::{Term, Translator, name_or},
};

impl Translator<'_> {
    pub fn invocations(&self) -> u32 {
        self.entry().workgroup_size.into_iter().fold(1, u32::saturating_mul)
    }

    /// naga keeps no span of an entry point, so that of its first parameter or statement stands in.
    pub fn entry_place(&self) -> naga::Span {
        let function = &self.entry().function;
        let parameters = function.expressions.iter().take(function.arguments.len());
        let parameters = parameters.map(|(handle, _)| function.expressions.get_span(handle));
        let variables = function.local_variables.iter().map(|(handle, _)| function.local_variables.get_span(handle));
        let all = parameters.chain(variables.take(1)).chain(function.body.span_iter().map(|(_, &span)| span));
        all.filter(naga::Span::is_defined).min_by_key(|span| span.to_range().map(|it| it.start)).unwrap_or_default()
    }

    pub fn entry_point(&mut self, body: Function, info: &FunctionInfo) -> Result<()> {
        let (entry, mut varyings) = (self.entry(), Varyings::new());
        let place = self.entry_place();
        self.at(place);
        let function = self.b.begin_function(&name_or(Some(&entry.name), "main"), &[], Type::VOID)?;
        self.initialize_globals(info)?;
        self.at(place);
        let arguments = self.read_inputs(&mut varyings)?;
        self.at(place);
        let result = self.b.call(body, &arguments)?;
        let pipeline = match entry.stage {
            ShaderStage::Vertex => self.write_outputs(&mut varyings, result).map(|()| Pipeline::Vertex)?,
            ShaderStage::Fragment => self.write_outputs(&mut varyings, result).map(|()| Pipeline::Pixel)?,
            ShaderStage::Compute => Pipeline::Compute { threads: entry.workgroup_size },
            ShaderStage::Task => self.dispatch_meshes(result)?,
            ShaderStage::Mesh => self.write_mesh(&mut varyings)?,
            ShaderStage::RayGeneration | ShaderStage::Miss | ShaderStage::AnyHit | ShaderStage::ClosestHit => {
                bail!("{NO_PIPELINES}")
            }
        };
        self.b.end()?;
        self.at(place);
        let point = EntryPoint::new(function, pipeline).with_varyings(varyings);
        let tests_early = entry.stage == ShaderStage::Fragment && entry.early_depth_test == Some(EarlyDepthTest::Force);
        self.b.entry_point(if tests_early { point.with_early_depth_stencil() } else { point })
    }

    fn initialize_globals(&mut self, info: &FunctionInfo) -> Result<()> {
        let (module, mut needs_barrier) = (self.module, false);
        for (handle, global) in module.global_variables.iter().filter(|&(handle, _)| !info[handle].is_empty()) {
            let is_shared = match global.space {
                AddressSpace::Private => false,
                AddressSpace::WorkGroup if self.options.zero_initialize_workgroup_memory => true,
                AddressSpace::TaskPayload
                    if self.options.zero_initialize_workgroup_memory && self.entry().stage == ShaderStage::Task =>
                {
                    true
                }
                _ => continue,
            };
            let Term::Value(pointer) = self.global(handle)? else { continue };
            needs_barrier |= is_shared;
            if is_shared {
                let crew = Crew { index: self.b.thread_index_in_group()?, size: self.invocations() };
                self.b.clear(pointer, Some(crew))?;
            } else {
                self.initialize(pointer, global.init.map(|init| (&module.global_expressions, init)))?;
            }
        }
        if needs_barrier { self.b.shared_barrier_sync() } else { Ok(()) }
    }

    fn read_inputs(&mut self, varyings: &mut Varyings) -> Result<Vec<Value>> {
        let function = &self.entry().function;
        let mut members = interface::inputs(self.module, function);
        // naga's HLSL sorts inputs only where it has to gather them in a struct.
        let is_offset =
            |member: &Member| matches!(member.built_in(), Some(BuiltIn::VertexIndex | BuiltIn::InstanceIndex));
        if self.entry().stage == ShaderStage::Fragment
            || (self.options.special_constants_binding.is_some() && members.iter().any(is_offset))
        {
            interface::sort(&mut members);
        }
        let mut values = members
            .into_iter()
            .map(|member| Ok((member, self.read_input(varyings, &member)?)))
            .collect::<Result<Vec<_>>>()?;
        values.sort_by_key(|(member, _)| (member.argument, member.field));
        let gather = |parts: &[(Member, Value)]| match parts[0] {
            (Member { field: None, .. }, value) => Ok(value),
            (Member { argument, .. }, _) => {
                let ty = self.ty(function.arguments[argument].ty)?;
                self.b.construct(ty, &parts.iter().map(|&(_, value)| value).collect::<Vec<_>>())
            }
        };
        values.chunk_by(|a, b| a.0.argument == b.0.argument).map(gather).collect()
    }

    fn write_outputs(&mut self, varyings: &mut Varyings, result: Value) -> Result<()> {
        let Some(declared) = &self.entry().function.result else { return Ok(()) };
        let mut members = interface::members(self.module, 0, declared.ty, declared.binding.as_ref());
        let is_vertex = self.entry().stage == ShaderStage::Vertex;
        // Direct3D has no output for a depth that is promised not to change.
        let drops_depth =
            self.entry().early_depth_test == Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::Unchanged });
        members.retain(|member| match (member.location(), &self.options.fragment_inputs) {
            (Some(location), Some(read)) if is_vertex => read.contains(&location),
            _ => !drops_depth || member.built_in() != Some(BuiltIn::FragDepth),
        });
        if is_vertex || drops_depth {
            interface::sort(&mut members);
        }
        members.iter().try_for_each(|member| {
            let value = member.field.map_or(Ok(result), |field| self.b.extract(result, field))?;
            self.write_output(varyings, Direction::Output, member, value, None)
        })
    }
}
