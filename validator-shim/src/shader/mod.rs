//! What a module's metadata says about its shader. Reading stops at the first record that has the wrong form.

mod entry;
mod graph;
mod node;
mod resource;
mod signature;

use dixel_spec::{
    Coded,
    flags::ShaderFlags,
    resource::ResourceClass,
    triple::{ShaderModel, Stage, ValidatorVersion},
};
pub use entry::{Entry, State};
use node::Result;
pub use node::{Node, Source};
pub use resource::Resource;
pub use signature::{Element, Side, rows_used};

use crate::{
    fault::Fault,
    module::{Def, Module, Quoted, Type},
    rule::{Meta, Sm},
};

/// The last validator whose rules are known here is 1.9.
const LAST_VALIDATOR: u32 = 9;

pub struct Shader<'a> {
    pub stage: Stage,
    pub model: ShaderModel,
    /// Major and minor, as are the next.
    pub dxil: [u32; 2],
    pub validator: [u32; 2],
    pub flags: ShaderFlags,
    /// Exactly one, unless this is a library.
    pub entries: Vec<Entry<'a>>,
    /// By class, then by id.
    resources: [Vec<Resource<'a>>; 4],
    /// `dx.viewIdState`, or nothing.
    pub dependencies: &'a [u64],
}

impl<'a> Shader<'a> {
    pub fn read(module: &'a Module) -> Result<Self> {
        let source = Source::new(module);
        let (stage, model) = read_model(source.required("dx.shaderModel")?)?;
        let mut records = source.named("dx.entryPoints");
        let Some(first) = records.next().filter(|_| stage == Stage::Library || records.len() == 0) else {
            return Err(Fault::new(Meta::Required, "`dx.entryPoints` does not hold exactly one entry point"));
        };
        let [_, _, _, resources, properties] = first.fields()?;
        let (flags, entries) = if stage == Stage::Library {
            let entries = records.map(|record| Entry::read(record, stage, model)).collect::<Result<_>>()?;
            (entry::library_flags(properties)?, entries)
        } else {
            let entry = Entry::read(first, stage, model)?;
            (entry.flags, vec![entry])
        };
        Ok(Self {
            stage,
            model,
            dxil: source.required("dx.version")?.numbers()?,
            validator: source.only("dx.valver")?.map_or(Ok([1, 0]), Node::numbers)?,
            flags,
            entries,
            resources: resource::read_all(module, resources)?,
            dependencies: source.only("dx.viewIdState")?.map_or(Ok(&[][..]), |node| read_dependencies(module, node))?,
        })
    }

    pub fn is_library(&self) -> bool {
        self.stage == Stage::Library
    }

    pub fn has_known_validator(&self) -> bool {
        matches!(self.validator, [1, ..=LAST_VALIDATOR])
    }

    /// Whether it claims to follow this validator or a later one.
    pub fn follows(&self, version: ValidatorVersion) -> bool {
        self.validator >= [version.major(), version.minor()].map(u32::from)
    }

    /// Whether it may use what came with `model`. For `6.x`, the DXIL version decides.
    pub fn has_model(&self, model: ShaderModel) -> bool {
        self.model >= model && (self.model != ShaderModel::OFFLINE_LIBRARY || self.dxil >= [1, model.minor().into()])
    }

    pub fn has_minimum_precision(&self) -> bool {
        !self.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)
    }

    pub fn resources(&self, class: ResourceClass) -> &[Resource<'a>] {
        &self.resources[class as usize]
    }

    /// In the order of PSV0 and RDAT.
    pub fn all_resources(&self) -> impl Iterator<Item = &Resource<'a>> {
        ResourceClass::AS_LISTED.into_iter().flat_map(|class| self.resources(class))
    }
}

fn read_model(node: Node) -> Result<(Stage, ShaderModel)> {
    let [prefix, major, minor] = node.fields()?;
    let (prefix, major, minor) = (prefix.text()?, major.u32()?, minor.u32()?);
    let stage = Stage::ALL.iter().find(|stage| stage.profile_prefix().map(str::as_bytes) == Some(prefix));
    let model = u8::try_from(minor).ok().filter(|_| major == 6).and_then(|minor| ShaderModel::new(6, minor));
    match stage.zip(model) {
        // DXC still writes libraries for 6.1 and 6.2, with no validator.
        Some((&Stage::Library, model)) if model >= ShaderModel::V6_1 => Ok((Stage::Library, model)),
        Some((&stage, model)) if model >= stage.first_model() && model != ShaderModel::OFFLINE_LIBRARY => {
            Ok((stage, model))
        }
        _ => Err(node.fault(Sm::Name, format_args!("the unknown shader model {} {major}.{minor}", Quoted(prefix)))),
    }
}

fn read_dependencies<'a>(module: &'a Module, node: Node) -> Result<&'a [u64]> {
    let [table] = node.fields()?;
    let table = table.value()?;
    match (module[table].def, module.type_of(table)) {
        (Def::Null, Type::Array { .. }) => Ok(&[]),
        (Def::Data(words), &Type::Array { element, .. }) if module[element] == Type::Int(32) => Ok(&module[words]),
        _ => Err(node.malformed("something else where an array of i32 data belongs")),
    }
}
