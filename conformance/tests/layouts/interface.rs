//! What a container tells an application of its layouts.

use dixel_container::{Container, PartName, program::Program};
use dixel_spec::tags::payload;
use dixel_validator_shim::{
    Fault,
    module::{Module, Type},
    shader::{Shader, Source},
};

/// The sizes of buffers and payloads, the strides of structured buffers, and the payload access qualifiers.
pub fn declared(container: &[u8]) -> Vec<String> {
    let part = Container::read(container).unwrap().part(PartName::PROGRAM).unwrap();
    let module = dixel_validator_shim::read::read(Program::read(part).unwrap().bitcode).unwrap();
    let shader = Shader::read(&module).unwrap();
    let resources = shader.all_resources().filter(|it| it.bytes > 0);
    let mut lines: Vec<_> = resources.map(|it| format!("{:?} {}: {} bytes", it.class, it.register, it.bytes)).collect();
    let sizes = shader.entries.iter().map(|it| (it.payload_bytes, it.attribute_bytes));
    lines.extend(sizes.map(|(payload, attributes)| format!("payload: {payload} bytes; attributes: {attributes}")));
    lines.extend(qualifiers(&module).unwrap());
    lines.sort();
    lines
}

/// Those of each member that takes room.
fn qualifiers(module: &Module) -> Result<Vec<String>, Fault> {
    let (source, mut lines) = (Source::new(module), Vec::new());
    let Some(list) = source.only("dx.dxrPayloadAnnotations")? else { return Ok(lines) };
    let mut items = list.list()?;
    assert_eq!(items.next().unwrap().u32()?, payload::OF_STRUCTS);
    while let Some((instance, members)) = items.next().zip(items.next()) {
        let Type::Struct { name: Some(name), ref fields, .. } = *module.type_of(instance.value()?) else {
            return Err(instance.malformed("a payload that is no named struct"));
        };
        let members = members.list()?.zip(fields.iter()).filter(|&(_, &ty)| takes_room(module, &module[ty]));
        let masks = members.map(|(member, _)| member.numbers::<2>()).collect::<Result<Vec<_>, _>>()?;
        lines.push(format!("{} {masks:?}", module.quote(name)));
    }
    Ok(lines)
}

fn takes_room(module: &Module, ty: &Type) -> bool {
    match *ty {
        Type::Struct { ref fields, .. } => fields.iter().any(|&field| takes_room(module, &module[field])),
        Type::Array { element, .. } => takes_room(module, &module[element]),
        _ => true,
    }
}
