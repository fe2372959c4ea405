//! The part of reflection that lies in bitcode: the names of resources, and the variables of constant buffers.

use std::collections::HashMap;

use dixel_container::{
    Container, PartName,
    program::Program,
    reflection::{ConstantBuffer, Reflection, Variable},
};
use dixel_spec::{
    Coded,
    resource::{ComponentType, ResourceClass, ResourceKind},
    tags::{annotations::OF_STRUCTS, field as tag},
    triple::ValidatorVersion,
};
use dixel_validator_shim::{
    Fault,
    module::{Module, Type, TypeId},
    shader::{Node, Resource, Shader, Source},
};

use crate::{Error, Result};

const MAX_NESTING: usize = 64;
/// Structs can be shared, so a small module could stand for any amount of text.
const MAX_TEXT_BYTES: usize = 1 << 26;

pub fn added_to(mut reflection: Reflection, container: &[u8]) -> Result<Reflection> {
    let container = Container::read(container).map_err(Error::new)?;
    let part = container.part(PartName::STATISTICS).or(container.part(PartName::PROGRAM)).unwrap_or_default();
    let bitcode = Program::read(part).map_err(Error::new)?.bitcode;
    let unreadable = |cause: &str| Error::new(format_args!("its reflection data cannot be read: {cause}"));
    let module = dixel_validator_shim::read::read(bitcode).map_err(|cause| unreadable(&cause.to_string()))?;
    add_from(&mut reflection, &module).map_err(|fault| unreadable(fault.message()))?;
    Ok(reflection)
}

fn add_from(reflection: &mut Reflection, module: &Module) -> Result<(), Fault> {
    let (shader, source) = (Shader::read(module)?, Source::new(module));
    let mut structs = HashMap::new();
    for list in source.named("dx.typeAnnotations") {
        let mut items = list.list()?;
        if items.next().map(Node::u32).transpose()? == Some(OF_STRUCTS) {
            while let Some((instance, annotation)) = items.next().zip(items.next()) {
                structs.insert(module[instance.value()?].ty, annotation);
            }
        }
    }
    let mut reader = Reader { module, shader: &shader, structs, budget: MAX_TEXT_BYTES };

    for class in ResourceClass::AS_LISTED {
        // Both lists are in the order of the resources' ids.
        let listed = reflection.resources.iter_mut().filter(|resource| resource.class == class);
        for (listed, resource) in listed.zip(shader.resources(class)).filter(|(_, it)| !it.name.is_empty()) {
            let name = reader.text(resource.name, source.node(None, "a resource"))?;
            listed.name = Some(name.clone());
            if matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) {
                reflection.constant_buffers.extend(reader.buffer(name, resource)?);
            }
        }
    }
    Ok(())
}

struct Reader<'a> {
    module: &'a Module,
    shader: &'a Shader<'a>,
    /// Each struct's size, then a list of tags and values for each of its fields.
    structs: HashMap<TypeId, Node<'a, 'a>>,
    budget: usize,
}

impl Reader<'_> {
    fn buffer(&mut self, name: String, resource: &Resource) -> Result<Option<ConstantBuffer>, Fault> {
        let (ty, _) = self.element(resource.ty);
        let Some(annotation) = self.structs.get(&ty) else { return Ok(None) };
        let stated = annotation.list()?.next().map_or(Ok(0), Node::u32)?;
        let bytes = if resource.class == ResourceClass::Cbv { resource.bytes } else { stated };
        let mut buffer = ConstantBuffer::default();
        (buffer.name, buffer.bytes) = (name, bytes.checked_next_multiple_of(16).unwrap_or(bytes));
        buffer.variables = self.members(ty, 0)?;
        // A buffer is listed only if it is used, and so then is its only variable.
        if let [only] = &mut buffer.variables[..] {
            only.is_used = Some(true);
        }
        Ok(Some(buffer))
    }

    fn members(&mut self, ty: TypeId, depth: usize) -> Result<Vec<Variable>, Fault> {
        let (Type::Struct { fields, .. }, Some(&annotation)) = (&self.module[ty], self.structs.get(&ty)) else {
            return Ok(Vec::new());
        };
        if depth == MAX_NESTING {
            return Err(annotation.malformed(format_args!("structs nested deeper than the limit of {MAX_NESTING}")));
        }
        let annotated = fields.iter().zip(annotation.list()?.skip(1));
        annotated.map(|(&field, tags)| self.variable(field, tags, depth)).collect()
    }

    fn variable(&mut self, ty: TypeId, tags: Node, depth: usize) -> Result<Variable, Fault> {
        const ROW_MAJOR: u32 = 1;
        let (mut variable, mut matrix, mut component) = (Variable::default(), None, None);
        let has_used_flag =
            depth == 0 && (self.shader.follows(ValidatorVersion::V1_5) || self.shader.validator == [0, 0]);
        let (mut name, mut is_used) = (&[][..], false);
        tags.for_each_tag(|tag, value| {
            match tag {
                tag::MATRIX => matrix = Some(value.numbers()?),
                tag::OFFSET => variable.offset = value.u32()?,
                tag::NAME => name = value.text()?,
                tag::COMPONENT => component = ComponentType::from_code(value.u32()?),
                tag::IS_USED => is_used = value.bool()?,
                _ => {}
            }
            Ok(())
        })?;
        variable.name = self.text(name, tags)?;
        variable.is_used = has_used_flag.then_some(is_used);

        let element;
        (element, variable.dimensions) = self.element(ty);
        let scalar = component.map_or("", |component| scalar_name(component, self.shader.has_minimum_precision()));
        variable.type_name = match (matrix, &self.module[element]) {
            (Some([rows, columns, order]), stored) => {
                variable.is_row_major = order == ROW_MAJOR;
                // A matrix is stored as an array of vectors, unless one vector holds it.
                if !stored.is_struct() && if variable.is_row_major { rows > 1 } else { columns > 1 } {
                    variable.dimensions.pop();
                }
                format!("{scalar}{rows}x{columns}")
            }
            (None, Type::Vector { length, .. }) => format!("{scalar}{length}"),
            (None, &Type::Struct { name, .. }) => {
                variable.members = self.members(element, depth + 1)?;
                let name = self.text(name.map_or(&[], |name| &self.module[name]), tags)?;
                let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
                prefixes.iter().fold(&*name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name)).to_owned()
            }
            (None, _) => scalar.to_owned(),
        };
        Ok(variable)
    }

    /// What a type is an array of, and its lengths from the outside in.
    fn element(&self, mut ty: TypeId) -> (TypeId, Vec<u32>) {
        let mut lengths = Vec::new();
        while let (&Type::Array { element, length }, ..MAX_NESTING) = (&self.module[ty], lengths.len()) {
            lengths.push(length as u32);
            ty = element;
        }
        (ty, lengths)
    }

    fn text(&mut self, bytes: &[u8], place: Node) -> Result<String, Fault> {
        let rest = self.budget.checked_sub(bytes.len() + size_of::<Variable>());
        self.budget = rest.ok_or_else(|| place.malformed("too many variables and names to list"))?;
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}

fn scalar_name(component: ComponentType, is_minimum_precision: bool) -> &'static str {
    use ComponentType::*;
    match (component, is_minimum_precision) {
        (I1, _) => "bool",
        (I16, true) => "min16int",
        (U16, true) => "min16uint",
        (F16 | SnormF16 | UnormF16, true) => "min16float",
        (I16, false) => "int16_t",
        (U16, false) => "uint16_t",
        (F16 | SnormF16 | UnormF16, false) => "float16_t",
        (I32, _) => "int",
        (U32, _) => "uint",
        (F32 | SnormF32 | UnormF32, _) => "float",
        (I64, _) => "int64_t",
        (U64, _) => "uint64_t",
        (F64, _) => "double",
    }
}
