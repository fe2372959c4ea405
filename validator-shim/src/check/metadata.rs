//! The module's triple, versions and metadata names.

use super::Checker;
use crate::rule::{Meta, Sm};

const KNOWN: [&str; 10] = [
    "dx.version",
    "dx.valver",
    "dx.shaderModel",
    "dx.entryPoints",
    "dx.resources",
    "dx.typeAnnotations",
    "dx.viewIdState",
    "dx.dxrPayloadAnnotations",
    "llvm.ident",
    "llvm.module.flags",
];

impl Checker<'_> {
    pub(super) fn named_metadata(&self) {
        let (module, shader, report) = (self.module, self.shader, self.report);
        let message = format_args!("the triple is {}, not `dxil-ms-dx`", module.quote(module.triple));
        report.require(module[module.triple] == *b"dxil-ms-dx", Meta::Target, message);

        let [major, minor] = shader.validator;
        let message = format_args!("it is written for validator {major}.{minor}, not for one from 1.0 to 1.9");
        report.require(shader.has_known_validator(), Meta::VersionSupported, message);
        let (model, wanted, [major, minor]) = (shader.model, shader.model.dxil_version(), shader.dxil);
        let message = format_args!("shader model {model} needs DXIL {wanted}, not {major}.{minor}");
        report.require(shader.dxil == [wanted.major(), wanted.minor()].map(u32::from), Sm::DxilVersion, message);

        let mut is_seen = [false; KNOWN.len()];
        for &(name, _) in &module.named_metadata {
            let quoted = module.quote(name);
            match KNOWN.iter().position(|known| *known.as_bytes() == module[name]) {
                Some(index) if !std::mem::replace(&mut is_seen[index], true) => {}
                Some(_) => report.add(Meta::WellFormed, format_args!("the metadata {quoted} is given twice")),
                None => report.add(Meta::Known, format_args!("the metadata {quoted} is not DXIL's")),
            }
        }
        report.accept(self.annotations());
    }
}
