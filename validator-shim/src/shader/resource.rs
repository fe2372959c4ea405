//! Resource records.

use std::fmt;

use dixel_spec::{
    Coded,
    resource::{ComponentType, FeedbackKind, ResourceClass, ResourceKind},
    tags::resource as tag,
};

use super::{Node, Result};
use crate::{
    module::{Cast, Def, GlobalId, Module, Quoted, TypeId},
    rule::{Meta, Sm},
};

pub struct Resource<'a> {
    pub class: ResourceClass,
    /// Its place among those of its class.
    pub id: u32,
    pub name: &'a [u8],
    /// The variable that stands for it in a library.
    pub global: Option<GlobalId>,
    /// Its type in HLSL, which is an array for an array of resources.
    pub ty: TypeId,
    pub space: u32,
    pub register: u32,
    pub count: u32,
    pub kind: ResourceKind,
    pub component: Option<ComponentType>,
    /// A constant buffer's size, or a structured buffer's stride.
    pub bytes: u32,
    pub samples: u32,
    pub is_comparison: bool,
    pub has_counter: bool,
    pub is_coherent: bool,
    pub is_reorder_coherent: bool,
    pub feedback: Option<FeedbackKind>,
    pub is_ordered: bool,
    pub uses_atomic_64: bool,
}

pub(super) fn read_all<'a>(module: &'a Module, lists: Node<'_, 'a>) -> Result<[Vec<Resource<'a>>; 4]> {
    let mut all: [Vec<Resource>; 4] = Default::default();
    for (&class, list) in ResourceClass::ALL.iter().zip(lists.part_of("a resource").optional_fields::<4>()?) {
        let records = list.optional_list()?.zip(0..);
        all[class as usize] =
            records.map(|(record, id)| Resource::read(module, record, class, id)).collect::<Result<_>>()?;
    }
    Ok(all)
}

impl<'a> Resource<'a> {
    fn read(module: &'a Module, record: Node<'_, 'a>, class: ResourceClass, id: u32) -> Result<Self> {
        let base = |fields: &[Node<'_, 'a>], kind| Self::read_base(module, fields, class, id, kind);
        let kind = |field: Node| match field.coded(Sm::InvalidResourceKind, "kind of resource")? {
            ResourceKind::ConstantBuffer | ResourceKind::Sampler => {
                Err(field.fault(Sm::InvalidResourceKind, "a view of a kind that no view has"))
            }
            kind => Ok(kind),
        };
        match class {
            ResourceClass::Srv => {
                let [ref fields @ .., shape, samples, properties] = record.fields::<9>()?;
                Self { samples: samples.u32()?, ..base(fields, kind(shape)?)? }.with_view_properties(properties)
            }
            ResourceClass::Uav => {
                let [ref fields @ .., shape, coherent, counter, ordered, properties] = record.fields::<11>()?;
                let (is_coherent, has_counter, is_ordered) = (coherent.bool()?, counter.bool()?, ordered.bool()?);
                Self { is_coherent, has_counter, is_ordered, ..base(fields, kind(shape)?)? }
                    .with_view_properties(properties)
            }
            ResourceClass::Cbv => {
                let [ref fields @ .., bytes, properties] = record.fields::<8>()?;
                let mut is_texture = false;
                properties.for_each_tag(|tag, value| match tag {
                    tag::IS_TEXTURE_BUFFER => value.bool().map(|flag| is_texture = flag),
                    _ => Err(value.unknown_tag(tag)),
                })?;
                let kind = if is_texture { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
                Ok(Self { bytes: bytes.u32()?, ..base(fields, kind)? })
            }
            ResourceClass::Sampler => {
                let [ref fields @ .., mode, _] = record.fields::<8>()?;
                match mode.u32()? {
                    mode @ 0..=2 => Ok(Self { is_comparison: mode == 1, ..base(fields, ResourceKind::Sampler)? }),
                    mode => Err(record.fault(Meta::ValidSamplerMode, format_args!("{mode}, which is no sampler mode"))),
                }
            }
        }
    }

    /// The six fields that every class starts with.
    fn read_base(
        module: &'a Module,
        fields: &[Node<'_, 'a>],
        class: ResourceClass,
        id: u32,
        kind: ResourceKind,
    ) -> Result<Self> {
        let &[stated_id, symbol, name, space, register, count] = fields else { unreachable!("there are six") };
        if stated_id.u32()? != id {
            return Err(stated_id.fault(Meta::DenseResIDs, format_args!("another id for {class} number {id}")));
        }
        let value = symbol.value()?;
        // From model 6.6 the variable holds a handle, and is cast to the HLSL type here.
        let variable = if let Def::Cast(Cast::Bits, variable) = module[value].def { variable } else { value };
        Ok(Self {
            class,
            id,
            name: name.text()?,
            global: if let Def::Global(global) = module[variable].def { Some(global) } else { None },
            ty: module.type_of(value).pointee().ok_or_else(|| symbol.malformed("a symbol that is no pointer"))?,
            space: space.u32()?,
            register: register.u32()?,
            count: count.u32()?,
            kind,
            component: None,
            bytes: 4,
            samples: 0,
            is_comparison: false,
            has_counter: false,
            is_coherent: false,
            is_reorder_coherent: false,
            feedback: None,
            is_ordered: false,
            uses_atomic_64: false,
        })
    }

    fn with_view_properties(mut self, properties: Node) -> Result<Self> {
        properties.for_each_tag(|tag, value| {
            match (tag, self.class) {
                (tag::COMPONENT, _) => self.component = ComponentType::from_code(value.u32()?),
                (tag::STRIDE, _) => self.bytes = value.u32()?,
                (tag::FEEDBACK, ResourceClass::Uav) => {
                    self.feedback = Some(value.coded(Sm::InvalidSamplerFeedbackType, "kind of sampler feedback")?);
                }
                (tag::REORDER_COHERENT, ResourceClass::Uav) => self.is_reorder_coherent = value.bool()?,
                (tag::ATOMIC_64, ResourceClass::Uav) => self.uses_atomic_64 = value.bool()?,
                _ => return Err(value.unknown_tag(tag)),
            }
            Ok(())
        })?;
        Ok(self)
    }

    /// A library may leave the register to its linker.
    pub fn is_bound(&self) -> bool {
        self.register != u32::MAX
    }

    pub fn is_unbounded(&self) -> bool {
        self.count == u32::MAX
    }

    pub fn last_register(&self) -> u32 {
        if self.is_unbounded() { u32::MAX } else { self.register.wrapping_add(self.count).wrapping_sub(1) }
    }

    pub fn is_raw_or_structured(&self) -> bool {
        matches!(self.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer)
    }
}

impl fmt::Display for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the resource ")?;
        if !self.name.is_empty() {
            write!(f, "{} ", Quoted(self.name))?;
        }
        if !self.is_bound() {
            return f.write_str("with no register");
        }
        write!(f, "at {}{}, space{}", self.class.register_letter(), self.register, self.space)
    }
}
