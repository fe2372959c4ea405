//! The subobjects of ray-tracing libraries.

use dixel_spec::{
    root_signature::{RootFlags, RootSignature},
    subobject::{HitGroupKind, Subobject},
};

use super::Checker;
use crate::{
    constant::Constant::Integer,
    report::{Diagnostic, Result, fail, require},
    symbol::Symbol,
    token::Span,
    tree::{
        Argument::{Number, Text},
        ExprId,
    },
};

impl Checker<'_> {
    pub fn names_subobject(&self, word: Symbol) -> bool {
        let text = self.text(word);
        matches!(
            text,
            "StateObjectConfig" | "GlobalRootSignature" | "LocalRootSignature" | "SubobjectToExportsAssociation"
        ) || matches!(text, "RaytracingShaderConfig" | "RaytracingPipelineConfig" | "RaytracingPipelineConfig1")
            || matches!(text, "TriangleHitGroup" | "ProceduralPrimitiveHitGroup")
    }

    pub fn declare_subobject(&mut self, kind: Symbol, name: Symbol, values: &[ExprId], span: Span) -> Result<()> {
        let arguments = values.iter().map(|&value| self.argument(value)).collect::<Result<Vec<_>>>()?;
        let root = |text| -> Result<RootSignature> {
            self.options.root_signature(text).map_err(|error| Diagnostic::from(error).at(span))
        };
        let hit_group = |kind, any_hit: &String, closest_hit: &String, intersection: &str| Subobject::HitGroup {
            kind,
            any_hit: any_hit.clone(),
            closest_hit: closest_hit.clone(),
            intersection: intersection.to_owned(),
        };
        let subobject = match (self.text(kind), &arguments[..]) {
            ("StateObjectConfig", &[Number(Integer(flags))]) => Subobject::StateObjectConfig { flags: flags as u32 },
            ("GlobalRootSignature", [Text(text)]) => {
                let signature = root(text)?;
                require!(
                    !signature.flags.contains(RootFlags::LOCAL),
                    span,
                    "a global root signature cannot have the local flag"
                );
                Subobject::GlobalRootSignature(signature)
            }
            ("LocalRootSignature", [Text(text)]) => Subobject::LocalRootSignature(root(text)?),
            ("SubobjectToExportsAssociation", [Text(subobject), Text(exports)]) => {
                let exports = exports.split(';').filter(|export| !export.is_empty()).map(str::to_owned).collect();
                Subobject::Association { subobject: subobject.clone(), exports }
            }
            ("RaytracingShaderConfig", &[Number(Integer(payload)), Number(Integer(attributes))]) => {
                Subobject::ShaderConfig { max_payload_bytes: payload as u32, max_attribute_bytes: attributes as u32 }
            }
            ("RaytracingPipelineConfig", &[Number(Integer(depth))]) => {
                Subobject::PipelineConfig { max_recursion: depth as u32, flags: None }
            }
            ("RaytracingPipelineConfig1", &[Number(Integer(depth)), Number(Integer(flags))]) => {
                Subobject::PipelineConfig { max_recursion: depth as u32, flags: Some(flags as u32) }
            }
            ("TriangleHitGroup", [Text(any), Text(closest)]) => hit_group(HitGroupKind::Triangles, any, closest, ""),
            ("ProceduralPrimitiveHitGroup", [Text(any), Text(closest), Text(intersection)]) => {
                hit_group(HitGroupKind::Procedural, any, closest, intersection)
            }
            (kind, _) => fail!(span, "these are not the values that a `{kind}` holds"),
        };
        self.program.subobjects.push((self.text(name).to_owned(), subobject, span));
        Ok(())
    }
}
