//! The variables whose names start with `gl_`. Each is declared when it is first named.

use dixel_preprocessor::{
    report::{Result, fail, require},
    token::Span,
};
use dixel_spec::triple::Stage::{self, *};
use spirv::{BuiltIn, Decoration, StorageClass};

use super::named_constants;
use crate::{
    declarations::Qualifiers,
    expressions::{Expr, Form},
    open_arrays::OpenArray,
    parser::Parser,
    types::{Base, Member, Ty},
};

const NONE: &[Stage] = &[];
const ALL: &[Stage] = &[
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Mesh,
    Amplification,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
];
const GROUPS: &[Stage] = &[Compute, Mesh, Amplification];
const VERTICES: &[Stage] = &[Vertex, Domain, Geometry];
const RAYS: &[Stage] = &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
const TRACED: &[Stage] = &[Intersection, AnyHit, ClosestHit, Miss];
const HITS: &[Stage] = &[Intersection, AnyHit, ClosestHit];

/// A name, its meaning and type, the stages that read it, and those that write it.
type Row = (&'static str, BuiltIn, &'static str, &'static [Stage], &'static [Stage]);

const VARIABLES: &[Row] = {
    use BuiltIn::*;
    &[
        ("gl_Position", Position, "vec4", NONE, VERTICES),
        ("gl_PointSize", PointSize, "float", NONE, VERTICES),
        ("gl_ClipDistance", ClipDistance, "float[]", &[Pixel], VERTICES),
        ("gl_CullDistance", CullDistance, "float[]", &[Pixel], VERTICES),
        ("gl_VertexIndex", VertexIndex, "int", &[Vertex], NONE),
        ("gl_InstanceIndex", InstanceIndex, "int", &[Vertex], NONE),
        ("gl_BaseVertex", BaseVertex, "int", &[Vertex], NONE),
        ("gl_BaseInstance", BaseInstance, "int", &[Vertex], NONE),
        ("gl_DrawID", DrawIndex, "int", &[Vertex, Mesh, Amplification], NONE),
        ("gl_ViewIndex", ViewIndex, "int", ALL, NONE),
        ("gl_DeviceIndex", DeviceIndex, "int", ALL, NONE),
        ("gl_PrimitiveIDIn", PrimitiveId, "int", &[Geometry], NONE),
        ("gl_PrimitiveID", PrimitiveId, "int", &[Hull, Domain, Pixel, Intersection, AnyHit, ClosestHit], &[Geometry]),
        ("gl_InvocationID", InvocationId, "int", &[Hull, Geometry], NONE),
        ("gl_Layer", Layer, "int", &[Pixel], VERTICES),
        ("gl_ViewportIndex", ViewportIndex, "int", &[Pixel], VERTICES),
        ("gl_PatchVerticesIn", PatchVertices, "int", &[Hull, Domain], NONE),
        ("gl_TessLevelOuter", TessLevelOuter, "float[4]", &[Domain], &[Hull]),
        ("gl_TessLevelInner", TessLevelInner, "float[2]", &[Domain], &[Hull]),
        ("gl_TessCoord", TessCoord, "vec3", &[Domain], NONE),
        ("gl_FragCoord", FragCoord, "vec4", &[Pixel], NONE),
        ("gl_FrontFacing", FrontFacing, "bool", &[Pixel], NONE),
        ("gl_PointCoord", PointCoord, "vec2", &[Pixel], NONE),
        ("gl_SampleID", SampleId, "int", &[Pixel], NONE),
        ("gl_SamplePosition", SamplePosition, "vec2", &[Pixel], NONE),
        ("gl_SampleMaskIn", SampleMask, "int[1]", &[Pixel], NONE),
        ("gl_SampleMask", SampleMask, "int[1]", NONE, &[Pixel]),
        ("gl_HelperInvocation", HelperInvocation, "bool", &[Pixel], NONE),
        ("gl_FragFullyCoveredNV", FullyCoveredEXT, "bool", &[Pixel], NONE),
        ("gl_FragDepth", FragDepth, "float", NONE, &[Pixel]),
        ("gl_FragStencilRef", FragStencilRefEXT, "int", NONE, &[Pixel]),
        ("gl_BaryCoord", BaryCoordKHR, "vec3", &[Pixel], NONE),
        ("gl_BaryCoordNoPersp", BaryCoordNoPerspKHR, "vec3", &[Pixel], NONE),
        ("gl_ShadingRate", ShadingRateKHR, "int", &[Pixel], NONE),
        ("gl_PrimitiveShadingRate", PrimitiveShadingRateKHR, "int", NONE, VERTICES),
        ("gl_NumWorkGroups", NumWorkgroups, "uvec3", GROUPS, NONE),
        ("gl_WorkGroupID", WorkgroupId, "uvec3", GROUPS, NONE),
        ("gl_LocalInvocationID", LocalInvocationId, "uvec3", GROUPS, NONE),
        ("gl_GlobalInvocationID", GlobalInvocationId, "uvec3", GROUPS, NONE),
        ("gl_LocalInvocationIndex", LocalInvocationIndex, "uint", GROUPS, NONE),
        ("gl_NumSubgroups", NumSubgroups, "uint", GROUPS, NONE),
        ("gl_SubgroupID", SubgroupId, "uint", GROUPS, NONE),
        ("gl_SubgroupSize", SubgroupSize, "uint", ALL, NONE),
        ("gl_SubgroupInvocationID", SubgroupLocalInvocationId, "uint", ALL, NONE),
        ("gl_SubgroupEqMask", SubgroupEqMask, "uvec4", ALL, NONE),
        ("gl_SubgroupGeMask", SubgroupGeMask, "uvec4", ALL, NONE),
        ("gl_SubgroupGtMask", SubgroupGtMask, "uvec4", ALL, NONE),
        ("gl_SubgroupLeMask", SubgroupLeMask, "uvec4", ALL, NONE),
        ("gl_SubgroupLtMask", SubgroupLtMask, "uvec4", ALL, NONE),
        ("gl_PrimitiveLineIndices", PrimitiveLineIndicesEXT, "uvec2[256]", NONE, &[Mesh]),
        ("gl_PrimitiveTriangleIndices", PrimitiveTriangleIndicesEXT, "uvec3[256]", NONE, &[Mesh]),
        ("gl_CullPrimitive", CullPrimitiveEXT, "bool", NONE, NONE),
        ("gl_LaunchID", LaunchIdKHR, "uvec3", RAYS, NONE),
        ("gl_LaunchSize", LaunchSizeKHR, "uvec3", RAYS, NONE),
        ("gl_WorldRayOrigin", WorldRayOriginKHR, "vec3", TRACED, NONE),
        ("gl_WorldRayDirection", WorldRayDirectionKHR, "vec3", TRACED, NONE),
        ("gl_RayTmin", RayTminKHR, "float", TRACED, NONE),
        ("gl_RayTmax", RayTmaxKHR, "float", TRACED, NONE),
        ("gl_IncomingRayFlags", IncomingRayFlagsKHR, "uint", TRACED, NONE),
        ("gl_ObjectRayOrigin", ObjectRayOriginKHR, "vec3", HITS, NONE),
        ("gl_ObjectRayDirection", ObjectRayDirectionKHR, "vec3", HITS, NONE),
        ("gl_HitT", RayTmaxKHR, "float", HITS, NONE),
        ("gl_HitKind", HitKindKHR, "uint", HITS, NONE),
        ("gl_InstanceID", InstanceId, "int", HITS, NONE),
        ("gl_InstanceCustomIndex", InstanceCustomIndexKHR, "int", HITS, NONE),
        ("gl_GeometryIndex", RayGeometryIndexKHR, "int", HITS, NONE),
        ("gl_ObjectToWorld", ObjectToWorldKHR, "mat4x3", HITS, NONE),
        ("gl_WorldToObject", WorldToObjectKHR, "mat4x3", HITS, NONE),
    ]
};

/// Those of earlier extensions, whose masks are one integer.
const OLDER_NAMES: [(&str, &str); 9] = [
    ("gl_SubGroupSizeARB", "gl_SubgroupSize"),
    ("gl_SubGroupInvocationARB", "gl_SubgroupInvocationID"),
    ("gl_SubGroupEqMaskARB", "gl_SubgroupEqMask"),
    ("gl_SubGroupGeMaskARB", "gl_SubgroupGeMask"),
    ("gl_SubGroupGtMaskARB", "gl_SubgroupGtMask"),
    ("gl_SubGroupLeMaskARB", "gl_SubgroupLeMask"),
    ("gl_SubGroupLtMaskARB", "gl_SubgroupLtMask"),
    ("gl_BaryCoordNV", "gl_BaryCoordEXT"),
    ("gl_BaryCoordNoPerspNV", "gl_BaryCoordNoPerspEXT"),
];

const OF_VERTICES: &[&str] = &["gl_Position", "gl_PointSize", "gl_ClipDistance", "gl_CullDistance"];
const OF_PRIMITIVES: &[&str] =
    &["gl_PrimitiveID", "gl_Layer", "gl_ViewportIndex", "gl_CullPrimitiveEXT", "gl_PrimitiveShadingRateEXT"];

/// What a shader's own declaration says of a built-in.
#[derive(Default)]
pub struct Redeclared {
    length: Option<u32>,
    is_invariant: bool,
    stream: Option<u32>,
}

fn without_vendor(name: &str) -> &str {
    name.strip_suffix("EXT").or(name.strip_suffix("ARB")).unwrap_or(name)
}

fn row_of(name: &str) -> Option<&'static Row> {
    VARIABLES.iter().find(|row| row.0 == without_vendor(name))
}

impl<'a> Parser<'a> {
    pub fn redeclare(&mut self, name: &str, ty: &Ty, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let Some(&(_, _, own_type, ..)) = row_of(name) else { fail!(span, "names that start with `gl_` are reserved") };
        let own_type = super::spelled(own_type);
        require!(ty.innermost() == own_type.innermost(), span, "`{name}` is a `{own_type}`, not a `{ty}`");
        let own = self.shader.redeclared.entry((name.to_owned(), qualifiers.class)).or_default();
        own.length = own.length.or(if let Ty::Array(_, length) = ty { *length } else { None });
        own.is_invariant |= qualifiers.has(Decoration::Invariant) || qualifiers.is_precise;
        own.stream = own.stream.or(qualifiers.operand(Decoration::Stream));
        self.declaring = None;
        Ok(())
    }

    pub fn built_in_variable(&mut self, name: &'a str, span: Span) -> Result<Expr> {
        let declared = self.shader.built_ins.get(name).cloned();
        if let Some(known) = declared.or_else(|| named_constants::find(without_vendor(name), span)) {
            return Ok(Expr { span, ..known });
        }
        let mut open_array = None;
        let (class, ty, qualifiers) = match (name, self.stage) {
            ("gl_WorkGroupSize", Compute | Mesh | Amplification) => {
                self.shader.local_size.first_read.get_or_insert(span);
                return Ok(named_constants::extent(Base::Uint, self.shader.local_size.extent(), span));
            }
            ("gl_ObjectToWorld3x4EXT" | "gl_WorldToObject3x4EXT", _) => {
                let columns = self.built_in_variable(
                    if name.contains("ToWorld") { "gl_ObjectToWorld" } else { "gl_WorldToObject" },
                    span,
                )?;
                let (ty, columns) = (super::spelled("mat3x4"), self.value(&columns)?);
                return Ok(Expr::value(ty.clone(), self.emit(span, spirv::Op::Transpose, &ty, &[columns]), span));
            }
            _ if let Some(&(_, newer)) = OLDER_NAMES.iter().find(|row| row.0 == name) => {
                let variable = self.built_in_variable(newer, span)?;
                return if newer.ends_with("Mask") { self.narrow_mask(variable) } else { Ok(variable) };
            }
            ("gl_in", Hull | Domain | Geometry) => {
                (StorageClass::Input, self.built_in_block(OF_VERTICES, StorageClass::Input), Qualifiers::default())
            }
            ("gl_out", Hull) | ("gl_MeshVerticesEXT", Mesh) => {
                (StorageClass::Output, self.built_in_block(OF_VERTICES, StorageClass::Output), Qualifiers::default())
            }
            ("gl_MeshPrimitivesEXT", Mesh) => {
                let qualifiers =
                    Qualifiers { decorations: vec![(Decoration::PerPrimitiveEXT, 0)], ..Qualifiers::default() };
                (StorageClass::Output, self.built_in_block(OF_PRIMITIVES, StorageClass::Output), qualifiers)
            }
            _ => {
                let Some(row @ &(.., readers, writers)) = row_of(name) else {
                    return self.undeclared("variable", name, span, VARIABLES.iter().map(|row| row.0));
                };
                let is_written = writers.contains(&self.stage);
                require!(
                    is_written || readers.contains(&self.stage),
                    span,
                    Stage,
                    "a {} shader has no `{name}`",
                    self.stage
                );
                let class = if is_written { StorageClass::Output } else { StorageClass::Input };
                let member = self.built_in_member(name, row, class);
                open_array = member.open_array;
                (class, member.ty, member.qualifiers)
            }
        };
        let mut variable = self.interface_variable(Some(name), class, ty, &qualifiers, span)?;
        if let Form::Place(place) = &mut variable.form {
            place.open_array = open_array;
        }
        Ok(self.shader.built_ins.entry(name).or_insert(variable).clone())
    }

    fn built_in_block(&mut self, names: &[&str], class: StorageClass) -> Ty {
        let members = names.iter().filter_map(|name| Some(self.built_in_member(name, row_of(name)?, class))).collect();
        self.new_struct("gl_PerVertex", members).array(None)
    }

    fn built_in_member(&self, name: &str, &(_, built_in, ty, ..): &Row, class: StorageClass) -> Member {
        let stated =
            [Some(class), None].into_iter().find_map(|class| self.shader.redeclared.get(&(name.to_owned(), class)));
        let mut ty = match ty.strip_suffix("[]") {
            Some(element) => super::spelled(element).array(stated.and_then(|it| it.length)),
            None => super::spelled(ty),
        };
        let open_array = self.open_arrays.complete(&mut ty, OpenArray::BuiltIn(built_in, class));
        let mut decorations = vec![(Decoration::BuiltIn, built_in as u32)];
        decorations.extend(stated.filter(|it| it.is_invariant).map(|_| (Decoration::Invariant, 0)));
        decorations.extend(stated.and_then(|it| it.stream).map(|stream| (Decoration::Stream, stream)));
        let qualifiers = Qualifiers { decorations, ..Qualifiers::default() };
        Member { name: name.to_owned(), ty, qualifiers, open_array }
    }
}
