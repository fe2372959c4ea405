//! Globals and the heads of functions.

use dixel_spec::triple::{Stage, Stages};

use super::{Checker, Seen, overloads::is_operation};
use crate::{
    module::{
        Attribute, AttributeGroup, Def, FunctionId, GROUPSHARED, Global, GlobalId, Linkage, Module, Type, TypeId,
    },
    rule::{Decl, Flow, Meta, Rule, Sm},
    shader::Entry,
};

const MAX_GROUPSHARED_BYTES: u64 = 32768;
const MAX_MESH_GROUPSHARED_BYTES: u64 = 28672;

pub(super) fn is_lifetime_marker(module: &Module, function: FunctionId) -> bool {
    matches!(&module[module[function].name], b"llvm.lifetime.start" | b"llvm.lifetime.end")
}

impl Checker<'_> {
    pub(super) fn declarations(&self, seen: &mut Seen) {
        let module = self.module;
        // A constant expression counts as a use, even if nothing uses it.
        for value in &module.values {
            match value.def {
                Def::Cast(_, source) => seen.is_used[source.index()] = true,
                Def::Gep { operands, .. } => seen.is_used[module[operands][0].index()] = true,
                _ => {}
            }
        }
        for (index, global) in module.globals.iter().enumerate() {
            self.global(GlobalId::new(index), seen.is_used[global.value.index()]);
        }
        let shared_size =
            |global: &Global| if global.space == GROUPSHARED { self.shapes[global.contents].size } else { 0 };
        seen.findings.shared_sizes = module.globals.iter().map(shared_size).collect();
        let bytes = seen.findings.shared_sizes.iter().copied().fold(0, u64::saturating_add);
        let (rule, limit) = match self.shader.stage {
            Stage::Mesh => (Sm::MaxMSSMSize, MAX_MESH_GROUPSHARED_BYTES),
            _ => (Sm::MaxTGSMSize, MAX_GROUPSHARED_BYTES),
        };
        self.report.require(bytes <= limit, rule, format_args!("groupshared memory has {bytes} bytes, over {limit}"));
        seen.findings.groupshared_bytes = bytes;
        module.function_ids().for_each(|id| self.function(id, seen.is_used[module[id].value.index()]));
    }

    fn is_variable(&self, id: GlobalId) -> bool {
        let global = &self.module[id];
        global.space == GROUPSHARED || global.space == 0 && global.linkage == Linkage::Internal
    }

    /// Whether a global belongs to the shader, unlike an external one.
    pub(super) fn may_be_used(&self, id: GlobalId) -> bool {
        let is_helper_flag = || self.shader.is_library() && self.module[self.module[id].name] == *b"dx.ishelper";
        self.is_variable(id) || self.resources[id.index()].is_some() || is_helper_flag()
    }

    fn global(&self, id: GlobalId, is_used: bool) {
        let (global, stage) = (&self.module[id], self.shader.stage);
        let name = self.module.quote(global.name);
        let message = format_args!("the variable {name} is never used");
        self.report.require(is_used || !self.may_be_used(id), Decl::UsedInternal, message);
        if let Some(rule) = self.type_fault(global.contents).filter(|_| self.is_variable(id)) {
            self.report.add(rule, format_args!("the variable {name} has a type that memory cannot hold"));
        }
        let has_group = Stages::THREAD_GROUP.and(&[Stage::Library]).contains(stage);
        let message = format_args!("the variable {name} is groupshared, in a {stage} shader");
        self.report.require(has_group || global.space != GROUPSHARED, Sm::TGSMUnsupported, message);
    }

    fn function(&self, id: FunctionId, is_used: bool) {
        let (module, is_library) = (self.module, self.shader.is_library());
        let (function, name) = (&module[id], &module[module[id].name]);
        let require = |holds, rule: Rule, cause: &str| self.function_must(id, holds, rule, cause);
        let (result, parameters) = module.types.signature(function.ty);
        if function.is_declaration {
            require(self.role(id).is_none(), Meta::EntryFunction.into(), "is an entry point with no body");
            if is_lifetime_marker(module, id) && self.shader.dxil >= [1, 6] {
                return;
            }
            let may_be_imported = is_library && !name.starts_with(b"llvm.");
            require(
                may_be_imported || is_operation(module, id),
                Decl::DxilFnExtern.into(),
                "is external, and no operation",
            );
            require(is_used, Decl::UsedExternalFunction.into(), "is declared and never called");
            if is_operation(module, id) {
                return;
            }
        } else {
            let is_reserved = is_operation(module, id) || name.starts_with(b"llvm.");
            require(!is_reserved, Decl::DxilNsReserved.into(), "has a body and a reserved name");
            if let Some(entry) = self.role(id) {
                require(module[result] == Type::Void, Decl::ShaderReturnVoid.into(), "is a shader with a result");
                self.shader_parameters(id, entry, parameters);
            }
            let is_flat =
                is_library || !parameters.iter().any(|&ty| module[self.shapes[self.passed(ty)].element].is_struct());
            require(is_flat, Decl::FnFlattenParam.into(), "takes a struct, outside a library");
        }
        let passes_resource = parameters.iter().chain([&result]).any(|&ty| self.shapes[ty].has_resource);
        require(!passes_resource, Decl::ResourceInFnSig.into(), "takes or returns a resource");
        let is_known = |attribute| match attribute {
            Attribute::Keyword(..) => true,
            Attribute::Text(key, value) => matches!(
                (&module[key], &module[value]),
                (b"fp32-denorm-mode", b"any" | b"ftz" | b"preserve") | (b"waveops-include-helper-lanes", _)
            ),
        };
        let are_known = is_library || module.attributes(function.attributes, AttributeGroup::FUNCTION).all(is_known);
        require(are_known, Decl::FnAttribute.into(), "has an attribute that DXIL does not know");
    }

    fn function_must(&self, id: FunctionId, holds: bool, rule: impl Into<Rule>, cause: &str) {
        self.report.require(
            holds,
            rule,
            format_args!("the function {} {cause}", self.module.quote(self.module[id].name)),
        );
    }

    /// What a parameter holds or points to.
    fn passed(&self, ty: TypeId) -> TypeId {
        self.module[ty].pointee().unwrap_or(ty)
    }

    fn shader_parameters(&self, id: FunctionId, entry: &Entry, parameters: &[TypeId]) {
        let payload = (Decl::PayloadStruct, entry.payload_bytes);
        let expected: &[(Decl, u32)] = match entry.stage {
            Stage::AnyHit | Stage::ClosestHit => &[payload, (Decl::AttrStruct, entry.attribute_bytes)],
            Stage::Miss => &[payload],
            Stage::Callable => &[(Decl::ParamStruct, entry.payload_bytes)],
            _ => {
                return self.function_must(
                    id,
                    parameters.is_empty(),
                    Flow::FunctionCall,
                    "is a shader with parameters",
                );
            }
        };
        self.function_must(id, parameters.len() <= expected.len(), Decl::ExtraArgs, "has a parameter too many");
        self.function_must(id, parameters.len() >= expected.len(), Decl::ShaderMissingArg, "lacks a parameter");
        for (ty, &(rule, bytes)) in parameters.iter().map(|&ty| self.passed(ty)).zip(expected) {
            self.function_must(id, self.module[ty].is_struct(), rule, "has a parameter that is no struct");
            let fits = self.shapes[ty].size <= bytes.into();
            self.function_must(id, fits, Sm::RayShaderPayloadSize, "has a parameter larger than it declares");
        }
    }
}
