//! The flags that matter only with `-spirv`. Each is then honoured or refused.

use dixel_hlsl::BufferLayout;
use dixel_ir::{bail, ensure};
use dixel_spec::{Coded, resource::Binding};
use dixel_spirv_writer::{BindingPoint, Shift};

use super::{
    Output,
    registers::{class_of, number},
    settle::Draft,
    split::{Given, Line},
};
use crate::{Error, Language, Product, Result, Target, VulkanVersion, driver::DebugInfo};

impl Draft {
    /// Makes the target one for Vulkan, if the flags or the triple ask for that.
    pub fn settle_vulkan(&mut self, line: &Line, target: Target) -> Result<Target> {
        if !self.switches.writes_spirv && target.vulkan().is_none() {
            return Ok(target);
        }
        let mut version = None;
        for given in &line.flags {
            let explained = |error: Error| error.reworded(|problem| format!("`{}`: {problem}", given.word.display()));
            self.apply_vulkan_flag(given, &mut version).map_err(explained)?;
        }
        let of_triple = target.vulkan();
        ensure!(
            version.zip(of_triple).is_none_or(|(one, other)| one == other),
            "-fspv-target-env contradicts the triple"
        );
        ensure!(self.options().product != Product::RootSignature, "Vulkan has no root signatures");
        let outputs = [Output::RootSignature, Output::Reflection, Output::Hash, Output::Pdb];
        for (output, flag) in outputs.into_iter().zip(["-Frs", "-Fre", "-Fsh", "-Fd"]) {
            let is_named = self.arguments.outputs.get(&output).is_some_and(|path| !path.as_os_str().is_empty());
            ensure!(!is_named, Unsupported, "{flag} writes a part of a DXIL container, so it cannot go with -spirv");
        }
        Ok(target.with_vulkan(version.or(of_triple).unwrap_or(VulkanVersion::V1_0)))
    }

    fn apply_vulkan_flag(&mut self, given: &Given, version: &mut Option<VulkanVersion>) -> Result<()> {
        let values = Vec::from_iter(given.values.iter().map(|value| value.to_string_lossy()));
        let values = Vec::from_iter(values.iter().map(|value| &**value));
        let spirv = &mut self.arguments.options.spirv;
        match (given.name, &values[..]) {
            ("fspv-", [rest]) => return self.apply_fspv_flag(rest, version),
            ("fspv-max-id", [limit]) => spirv.id_limit = Some(hexadecimal_or_decimal(limit)?),
            ("fvk-b-shift" | "fvk-t-shift" | "fvk-s-shift" | "fvk-u-shift", [amount, space]) => {
                let space = (*space != "all").then(|| number(space)).transpose()?;
                spirv.shifts.push(Shift {
                    class: class_of(&given.name["fvk-".len()..])?,
                    space,
                    amount: number(amount)?,
                });
            }
            ("fvk-auto-shift-bindings", _) => spirv.shifts_automatic_bindings = true,
            ("fvk-bind-register" | "vkbr", [register, space, binding, set]) => {
                let own = Binding::new(number(space)?, number(register.get(1..).unwrap_or_default())?);
                spirv.bound_registers.push((class_of(register)?, own, point(binding, set)?));
            }
            ("fvk-bind-globals", [binding, set]) => spirv.globals = Some(point(binding, set)?),
            ("fvk-bind-resource-heap", [binding, set]) => spirv.resource_heap = Some(point(binding, set)?),
            ("fvk-bind-sampler-heap", [binding, set]) => spirv.sampler_heap = Some(point(binding, set)?),
            ("fvk-bind-counter-heap", [binding, set]) => spirv.counter_heap = Some(point(binding, set)?),
            ("fvk-invert-y", _) => spirv.inverts_y = true,
            ("fvk-use-dx-position-w", _) => spirv.has_direct3d_position_w = true,
            ("fvk-support-nonzero-base-instance", _) => spirv.subtracts_base_instance = true,
            ("fvk-support-nonzero-base-vertex", _) => spirv.subtracts_base_vertex = true,
            ("fvk-stage-io-order=", [order @ ("alpha" | "decl")]) => spirv.sorts_locations = *order == "alpha",
            ("fvk-stage-io-order=", _) => bail!("the order is `alpha` or `decl`"),
            ("fvk-use-gl-layout", _) => self.choose_layout(BufferLayout::Gl)?,
            ("fvk-use-dx-layout", _) => self.choose_layout(BufferLayout::Dx)?,
            ("fvk-use-scalar-layout", _) => self.choose_layout(BufferLayout::Scalar)?,
            ("pack-optimized", _) => bail!(Unsupported, "dixel gives each varying of SPIR-V its own location"),
            ("dxv-path", _) => bail!(Unsupported, "dxv reads only DXIL"),
            (name, _) => debug_assert!(!name.starts_with("fvk-"), "-{name} is passed over"),
        }
        Ok(())
    }

    fn apply_fspv_flag(&mut self, flag: &str, version: &mut Option<VulkanVersion>) -> Result<()> {
        let spirv = &mut self.arguments.options.spirv;
        match flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value))) {
            // What suits Vulkan 1.2 is SPIR-V 1.5, and suits that version anywhere.
            ("target-env", Some("universal1.5")) => *version = Some(VulkanVersion::V1_2),
            ("target-env", Some(name)) => match VulkanVersion::from_name(name) {
                Some(named) => *version = Some(named),
                None => bail!("the targets are vulkan1.0, vulkan1.1, vulkan1.1spirv1.4, vulkan1.2 and vulkan1.3"),
            },
            ("extension", Some(name)) => spirv.extensions.push(name.to_owned()),
            ("entrypoint-name", Some(name)) => spirv.entry_point_name = Some(name.to_owned()),
            ("flatten-resource-arrays", None) => spirv.flattens_resource_arrays = true,
            ("preserve-interface", None) => spirv.keeps_unused_inputs = true,
            ("preserve-bindings", None) => self.only_for_hlsl()?.keeps_unused_resources = true,
            ("enable-maximal-reconvergence", None) => spirv.reconverges_maximally = true,
            ("use-unknown-image-format", None) => self.only_for_hlsl()?.has_unknown_formats = true,
            ("debug", Some("file" | "source" | "line" | "tool")) => self.options().debug.level = DebugInfo::Embedded,
            // No load is wider than what is used of it, and no call is left to take a pointer.
            ("reduce-load-size" | "fix-func-call-arguments", None) => {}
            _ => bail!(Unsupported, "dixel does not have this; docs/spirv.md lists the flags that it has"),
        }
        Ok(())
    }

    fn only_for_hlsl(&mut self) -> Result<&mut dixel_hlsl::VulkanOptions> {
        let may_be_hlsl = self.options().language.is_none_or(|language| language == Language::Hlsl);
        ensure!(may_be_hlsl, "it is only for HLSL");
        self.options().language = Some(Language::Hlsl);
        Ok(&mut self.hlsl().vulkan)
    }

    fn choose_layout(&mut self, layout: BufferLayout) -> Result<()> {
        let earlier = std::mem::replace(&mut self.only_for_hlsl()?.layout, layout);
        ensure!(earlier == layout || earlier == BufferLayout::default(), "another flag has chosen a layout already");
        Ok(())
    }
}

fn hexadecimal_or_decimal(text: &str) -> Result<u32> {
    text.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok()).map_or_else(|| number(text), Ok)
}

fn point(binding: &str, set: &str) -> Result<BindingPoint> {
    Ok(BindingPoint { set: number(set)?, binding: number(binding)? })
}
