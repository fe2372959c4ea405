//! Named metadata, field by field.

use dixel_spec::{flags::ShaderFlags, resource::ResourceClass, tags};
use dixel_validator_shim::module::{Metadata, MetadataId, Module};

use crate::{encoding::Encoding, spelling};

type Node = Option<MetadataId>;

const ELEMENT_FIELDS: [&str; 10] =
    ["id", "name", "type", "kind", "indices", "interpolation", "rows", "columns", "first row", "first column"];

/// The fields that follow a resource's register. Its id depends on which others survive, so it is not compared.
fn resource_fields(class: ResourceClass) -> &'static [&'static str] {
    match class {
        ResourceClass::Srv => &["count", "kind", "samples"],
        ResourceClass::Uav => &["count", "kind", "coherence", "counter", "rasterizer order"],
        ResourceClass::Cbv => &["count", "size"],
        ResourceClass::Sampler => &["count", "kind"],
    }
}

/// What pairs a resource with its twin. Only those of a library can lack a register, and they have names.
pub fn resource_name(class: ResourceClass, space: u32, register: u32, name: &[u8]) -> String {
    if register == u32::MAX { name.escape_ascii().to_string() } else { format!("{class} {register} in space {space}") }
}

pub fn note(encoding: &mut Encoding, module: &Module) {
    let mut reader = Reader { encoding, module };
    for &(name, nodes) in &module.named_metadata {
        reader.named(&spelling::text(module, name), &module[nodes]);
    }
}

struct Reader<'a> {
    encoding: &'a mut Encoding,
    module: &'a Module,
}

impl<'a> Reader<'a> {
    fn members(&self, node: Node) -> &'a [Node] {
        match node.map(|id| self.module[id]) {
            Some(Metadata::Node { members, .. }) => &self.module[members],
            _ => &[],
        }
    }

    fn number(&self, node: Node) -> u64 {
        let Metadata::Value(value) = self.module[node.unwrap()] else { panic!("metadata is no number") };
        self.module.int(value).unwrap()
    }

    fn string(&self, node: Node) -> &'a [u8] {
        let Metadata::String(text) = self.module[node.unwrap()] else { panic!("metadata is no string") };
        &self.module[text]
    }

    fn field(&mut self, subject: impl std::fmt::Display, instance: &str, node: Node) {
        self.encoding.note(subject, instance, spelling::node(self.module, node));
    }

    fn tags(&mut self, owner: &str, instance: &str, pairs: &[Node]) {
        let tags: Vec<_> = pairs.iter().step_by(2).map(|&tag| self.number(tag)).collect();
        self.encoding.note_all(format_args!("{owner}: tags"), instance, &tags);
        for (tag, pair) in tags.iter().zip(pairs.chunks(2)) {
            self.field(format_args!("{owner}: tag {tag}"), instance, pair[1]);
        }
    }

    fn named(&mut self, name: &str, nodes: &[Node]) {
        self.encoding.note("named metadata", "", name);
        for &node in nodes {
            match name {
                "dx.resources" => self.resources(node),
                "dx.entryPoints" => self.entry(node),
                "dx.typeAnnotations" => self.field("dx.typeAnnotations: lists", "", self.members(node)[0]),
                _ => self.field(name, "", node),
            }
        }
    }

    fn resources(&mut self, lists: Node) {
        let classes = [ResourceClass::Srv, ResourceClass::Uav, ResourceClass::Cbv, ResourceClass::Sampler];
        for (class, &list) in classes.into_iter().zip(self.members(lists)) {
            for &record in self.members(list) {
                let [_, symbol, name, space, register, ref fields @ .., tags] = *self.members(record) else {
                    panic!("a resource's record is short")
                };
                let (owner, name) = (format!("record of a {class}"), self.string(name));
                let instance = resource_name(class, self.number(space) as u32, self.number(register) as u32, name);
                self.field(format_args!("{owner}: symbol"), &instance, symbol);
                self.encoding.note(
                    format_args!("{owner}: name"),
                    &instance,
                    if name.is_empty() { "empty" } else { "kept" },
                );
                for (role, &field) in resource_fields(class).iter().zip(fields) {
                    self.field(format_args!("{owner}: {role}"), &instance, field);
                }
                self.tags(&owner, &instance, self.members(tags));
            }
        }
    }

    fn entry(&mut self, record: Node) {
        let [_, name, signatures, _, properties] = *self.members(record) else { panic!("an entry has five fields") };
        let name = self.string(name).escape_ascii().to_string();
        self.encoding.note("entry points", "", &name);
        let (flags, others): (Vec<_>, Vec<_>) =
            self.members(properties).chunks(2).partition(|pair| self.number(pair[0]) == u64::from(tags::entry::FLAGS));
        let flags = ShaderFlags::from_bits_retain(flags.first().map_or(0, |pair| self.number(pair[1])));
        self.encoding.note_all("shader flags", &name, flags.iter().map(flag_name));
        self.tags("entry point", &name, &others.concat());

        for (side, &list) in ["input", "output", "patch constant or primitive"].iter().zip(self.members(signatures)) {
            self.encoding.note(format_args!("{side} signature: length"), &name, self.members(list).len());
            for &element in self.members(list) {
                let (&tags, fields) = self.members(element).split_last().unwrap();
                let (semantic, indices) =
                    (self.string(fields[1]).escape_ascii(), spelling::node(self.module, fields[4]));
                let (owner, instance) = (format!("{side} element"), format!("{name} {semantic} {indices}"));
                self.encoding.note(format_args!("{side} signature: elements"), &name, &instance);
                for (role, &field) in ELEMENT_FIELDS.iter().zip(fields) {
                    self.field(format_args!("{owner}: {role}"), &instance, field);
                }
                self.tags(&owner, &instance, self.members(tags));
            }
        }
    }
}

fn flag_name(flag: ShaderFlags) -> String {
    flag.iter_names().next().map_or(format!("{:#x}", flag.bits()), |(name, _)| name.to_owned())
}
