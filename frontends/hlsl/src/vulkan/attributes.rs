//! The attributes in `[[vk::…]]`, and what they state.

use dixel_ir::{
    Result, bail,
    vulkan::{BuiltIn, Capability, ExecutionMode, ImageFormat},
};

use crate::{
    constant::Constant,
    tree::{Argument, Attribute},
};

/// What an attribute may stand before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Global,
    Block,
    Member,
    Parameter,
    Function,
    Other,
}

pub struct Signature {
    pub name: &'static str,
    pub holders: &'static [Holder],
    pub arguments: std::ops::RangeInclusive<usize>,
}

const MODES: [(&str, ExecutionMode); 9] = [
    ("vk::post_depth_coverage", ExecutionMode::PostDepthCoverage),
    ("vk::early_and_late_tests", ExecutionMode::EarlyAndLateFragmentTestsAMD),
    ("vk::depth_unchanged", ExecutionMode::DepthUnchanged),
    ("vk::stencil_ref_unchanged_front", ExecutionMode::StencilRefUnchangedFrontAMD),
    ("vk::stencil_ref_greater_equal_front", ExecutionMode::StencilRefGreaterFrontAMD),
    ("vk::stencil_ref_less_equal_front", ExecutionMode::StencilRefLessFrontAMD),
    ("vk::stencil_ref_unchanged_back", ExecutionMode::StencilRefUnchangedBackAMD),
    ("vk::stencil_ref_greater_equal_back", ExecutionMode::StencilRefGreaterBackAMD),
    ("vk::stencil_ref_less_equal_back", ExecutionMode::StencilRefLessBackAMD),
];

const BUILT_INS: [(&str, BuiltIn); 6] = [
    ("PointSize", BuiltIn::PointSize),
    ("HelperInvocation", BuiltIn::HelperInvocation),
    ("BaseVertex", BuiltIn::BaseVertex),
    ("BaseInstance", BuiltIn::BaseInstance),
    ("DrawIndex", BuiltIn::DrawIndex),
    ("DeviceIndex", BuiltIn::DeviceIndex),
];

/// In the order of SPIR-V's numbers.
const FORMATS: &str = "unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 rg16 \
    rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i \
    rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";

/// `None` for an attribute that dixel does not have.
pub fn signature_of(name: &str) -> Option<Signature> {
    use Holder::*;
    const PORTS: &[Holder] = &[Member, Parameter, Function];
    const OTHERS: [(&str, &[Holder], usize, usize); 16] = [
        ("vk::binding", &[Global, Block], 1, 2),
        ("vk::counter_binding", &[Global], 1, 1),
        ("vk::location", PORTS, 1, 1),
        ("vk::index", PORTS, 1, 1),
        ("vk::builtin", PORTS, 1, 1),
        ("vk::offset", &[Member, Global], 1, 1),
        ("vk::push_constant", &[Global], 0, 0),
        ("vk::shader_record_ext", &[Global, Block], 0, 0),
        ("vk::shader_record_nv", &[Global, Block], 0, 0),
        ("vk::constant_id", &[Global], 1, 1),
        ("vk::input_attachment_index", &[Global], 1, 1),
        ("vk::image_format", &[Global], 1, 1),
        ("vk::combinedImageSampler", &[Global], 0, 0),
        ("vk::ext_builtin_input", &[Global], 1, 1),
        ("vk::ext_capability", &[Global, Function], 1, 1),
        ("vk::ext_extension", &[Global, Function], 1, 1),
    ];
    let modes = MODES.iter().map(|&(name, _)| (name, &[Function][..], 0, 0));
    let (name, holders, fewest, most) = OTHERS.into_iter().chain(modes).find(|known| known.0 == name)?;
    Some(Signature { name, holders, arguments: fewest..=most })
}

/// Where a variable or block lies, if in no buffer that is bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoredIn {
    PushConstants,
    ShaderRecord,
    SpecialisationConstant(u32),
    BuiltInInput(BuiltIn),
}

/// What the attributes of one declaration say.
#[derive(Clone, Debug, Default)]
pub struct Stated {
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub counter_binding: Option<u32>,
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub built_in: Option<BuiltIn>,
    pub offset: Option<u32>,
    pub stored_in: Option<StoredIn>,
    pub attachment_index: Option<u32>,
    pub format: Option<ImageFormat>,
    pub is_combined: bool,
    pub modes: Vec<ExecutionMode>,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
}

impl Stated {
    /// `None` if none of them is Vulkan's.
    pub fn of(attributes: &[Attribute]) -> Result<Option<Box<Self>>> {
        let mut stated: Option<Box<Self>> = None;
        for attribute in attributes.iter().filter(|attribute| attribute.name.starts_with("vk::")) {
            stated.get_or_insert_default().add(attribute).map_err(|error| error.at(attribute.span.into()))?;
        }
        Ok(stated)
    }

    fn add(&mut self, attribute: &Attribute) -> Result<()> {
        let name = attribute.name;
        let number = |position: usize| match attribute.arguments[position] {
            Argument::Number(Constant::Integer(value)) if let Ok(value) = u32::try_from(value) => Ok(value),
            _ => bail!("`{name}` takes integers that are not negative"),
        };
        let text = || match &attribute.arguments[0] {
            Argument::Text(text) => Ok(text.as_str()),
            _ => bail!("`{name}` takes a string"),
        };
        let unknown = || dixel_ir::Error::of(dixel_ir::Code::Unsupported, format_args!("`{name}` knows no such value"));
        match name {
            "vk::binding" => {
                self.binding = Some(number(0)?);
                self.set = (attribute.arguments.len() > 1).then(|| number(1)).transpose()?;
            }
            "vk::counter_binding" => self.counter_binding = Some(number(0)?),
            "vk::location" => self.location = Some(number(0)?),
            "vk::index" => self.index = Some(number(0)?),
            "vk::builtin" => {
                let text = text()?;
                self.built_in = Some(BUILT_INS.iter().find(|known| known.0 == text).ok_or_else(unknown)?.1);
            }
            "vk::offset" => self.offset = Some(number(0)?),
            "vk::push_constant" => self.stored_in = Some(StoredIn::PushConstants),
            "vk::shader_record_ext" | "vk::shader_record_nv" => self.stored_in = Some(StoredIn::ShaderRecord),
            "vk::constant_id" => self.stored_in = Some(StoredIn::SpecialisationConstant(number(0)?)),
            "vk::input_attachment_index" => self.attachment_index = Some(number(0)?),
            "vk::image_format" => {
                let text = text()?;
                let position = FORMATS.split_ascii_whitespace().position(|known| known == text);
                self.format = Some(position.and_then(|it| ImageFormat::from_u32(it as u32)).ok_or_else(unknown)?);
            }
            "vk::combinedImageSampler" => self.is_combined = true,
            "vk::ext_builtin_input" => {
                self.stored_in = Some(StoredIn::BuiltInInput(BuiltIn::from_u32(number(0)?).ok_or_else(unknown)?));
            }
            "vk::ext_capability" => self.capabilities.push(Capability::from_u32(number(0)?).ok_or_else(unknown)?),
            "vk::ext_extension" => self.extensions.push(text()?.to_owned()),
            _ => self.modes.extend(MODES.iter().filter(|known| known.0 == name).map(|known| known.1)),
        }
        Ok(())
    }
}
