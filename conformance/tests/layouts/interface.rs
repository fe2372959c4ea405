//! What a container tells an application of its layouts.

use std::path::PathBuf;

use dixel_conformance::dxref::dxref;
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

/// For each file, what Direct3D's reflection says of its buffers and their members.
pub fn reflected(files: &[PathBuf]) -> Vec<Vec<String>> {
    let mut all: Vec<Vec<String>> = Vec::new();
    for line in dxref("reflect", files).lines() {
        match line.split_whitespace().next() {
            Some("file") => all.push(Vec::new()),
            Some("failed") => all.push(vec!["no reflection".to_owned()]),
            Some("buffer" | "variable" | "member") => all.last_mut().unwrap().extend(comparable(line)),
            _ => {}
        }
    }
    assert_eq!(all.len(), files.len(), "the reflection has crashed on {}", files[all.len().max(1) - 1].display());
    all
}

/// A line of reflection, less the differences that `docs/hlsl.md` lists.
fn comparable(line: &str) -> Option<String> {
    let mut cells: Vec<_> = line.split('\t').collect();
    let (name, ty) = (cells[1], cells[cells.len() - 1]);
    let (is_bit_field, is_empty_struct) = (name.is_empty() || name.starts_with('b'), ty.contains(" columns=0 "));
    if is_bit_field || is_empty_struct {
        return None;
    }
    // DXC takes the last dimension of an array of thin matrices for one of the matrix.
    let is_matrix = ty.starts_with("class=2 ") || ty.starts_with("class=3 ");
    if is_matrix && (ty.contains(" rows=1 ") || ty.contains(" columns=1 ")) {
        cells[2] = cells[2].split(' ').next().unwrap();
        cells.pop();
    }
    // A struct's columns are the sum of its members'.
    if ty.starts_with("class=5 ") {
        *cells.last_mut().unwrap() = ty.rsplit(' ').next().unwrap();
    }
    Some(cells.join(" "))
}
