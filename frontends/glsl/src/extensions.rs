//! `#version`, `#extension` and `#pragma STDGL`. What an extension adds is there whether or not it is turned on.

use dixel_preprocessor::{
    Options,
    report::{Reports, Result, Warning, fail, require},
    source::Sources,
    token::Token,
};
use dixel_spec::triple::Stage;

/// By their vendors.
const EXTENSIONS: [(&str, &str); 7] = [
    ("AMD", "gpu_shader_half_float gpu_shader_int16"),
    (
        "ARB",
        "separate_shader_objects shading_language_420pack shading_language_include gpu_shader_int64 gpu_shader_fp64 gpu_shader5 \
         shader_draw_parameters viewport_array shader_viewport_layer_array shader_stencil_export sparse_texture2 \
         sparse_texture_clamp fragment_shader_interlock derivative_control compute_shader tessellation_shader enhanced_layouts \
         explicit_attrib_location shader_storage_buffer_object shader_image_load_store texture_gather texture_cube_map_array \
         arrays_of_arrays conservative_depth cull_distance sample_shading shader_bit_encoding shader_group_vote \
         shader_image_size shader_texture_image_samples shading_language_packing texture_multisample texture_query_levels \
         texture_query_lod shader_ballot uniform_buffer_object",
    ),
    (
        "EXT",
        "nonuniform_qualifier scalar_block_layout multiview samplerless_texture_functions control_flow_attributes \
         shader_16bit_storage shader_8bit_storage shader_explicit_arithmetic_types shader_explicit_arithmetic_types_int8 \
         shader_explicit_arithmetic_types_int16 shader_explicit_arithmetic_types_int32 shader_explicit_arithmetic_types_int64 \
         shader_explicit_arithmetic_types_float16 shader_explicit_arithmetic_types_float32 \
         shader_explicit_arithmetic_types_float64 shader_subgroup_extended_types_int8 shader_subgroup_extended_types_int16 \
         shader_subgroup_extended_types_int64 shader_subgroup_extended_types_float16 shader_atomic_int64 shader_atomic_float \
         shader_atomic_float2 shader_image_int64 shader_image_load_formatted demote_to_helper_invocation terminate_invocation \
         ray_tracing ray_query ray_flags_primitive_culling mesh_shader fragment_shader_barycentric fragment_shading_rate \
         texture_shadow_lod null_initializer debug_printf geometry_shader tessellation_shader gpu_shader5 shader_io_blocks \
         texture_buffer texture_cube_map_array clip_cull_distance blend_func_extended maximal_reconvergence \
         conservative_depth control_flow_attributes2 device_group expect_assume geometry_point_size integer_dot_product \
         nontemporal_keyword shader_implicit_conversions shader_integer_mix shader_non_constant_global_initializers \
         shader_quad_control subgroup_uniform_control_flow tessellation_point_size",
    ),
    ("GOOGLE", "include_directive cpp_style_line_directive"),
    (
        "KHR",
        "vulkan_glsl shader_subgroup_basic shader_subgroup_vote shader_subgroup_arithmetic shader_subgroup_ballot \
         shader_subgroup_shuffle shader_subgroup_shuffle_relative shader_subgroup_clustered shader_subgroup_quad \
         shader_subgroup_rotate compute_shader_derivatives memory_scope_semantics",
    ),
    ("NV", "compute_shader_derivatives conservative_raster_underestimation fragment_shader_barycentric"),
    (
        "OES",
        "standard_derivatives sample_variables shader_image_atomic shader_multisample_interpolation \
         texture_storage_multisample_2d_array geometry_point_size geometry_shader gpu_shader5 shader_io_blocks \
         tessellation_point_size tessellation_shader texture_buffer texture_cube_map_array",
    ),
];

fn all() -> impl Iterator<Item = String> {
    EXTENSIONS.iter().flat_map(|(vendor, names)| names.split(' ').map(move |name| format!("GL_{vendor}_{name}")))
}

/// glslang defines one of these, so that a file can hold several stages.
const STAGE_MACROS: [(Stage, &str); 14] = [
    (Stage::Vertex, "VERTEX_SHADER"),
    (Stage::Hull, "TESSELLATION_CONTROL_SHADER"),
    (Stage::Domain, "TESSELLATION_EVALUATION_SHADER"),
    (Stage::Geometry, "GEOMETRY_SHADER"),
    (Stage::Pixel, "FRAGMENT_SHADER"),
    (Stage::Compute, "COMPUTE_SHADER"),
    (Stage::Amplification, "TASK_SHADER_EXT"),
    (Stage::Mesh, "MESH_SHADER_EXT"),
    (Stage::RayGeneration, "RAY_GENERATION_SHADER_EXT"),
    (Stage::Intersection, "INTERSECTION_SHADER_EXT"),
    (Stage::AnyHit, "ANY_HIT_SHADER_EXT"),
    (Stage::ClosestHit, "CLOSEST_HIT_SHADER_EXT"),
    (Stage::Miss, "MISS_SHADER_EXT"),
    (Stage::Callable, "CALLABLE_SHADER_EXT"),
];

/// The definitions that come before a shader's text.
pub fn macros(stage: Stage) -> String {
    static COMMON: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let first = "#define VULKAN 100\n#define GL_FRAGMENT_PRECISION_HIGH 1\n".to_owned();
        all().fold(first, |text, name| text + "#define " + &name + " 1\n")
    });
    match STAGE_MACROS.iter().find(|(own, _)| *own == stage) {
        Some((_, name)) => format!("{}#define GL_{name} 1\n", *COMMON),
        None => COMMON.clone(),
    }
}

/// Whether a line makes every output invariant.
pub fn is_invariant_all(line: &[Token], sources: &Sources) -> bool {
    line.iter().map(|token| &sources.symbols[token.symbol]).eq(["STDGL", "invariant", "(", "all", ")"])
}

/// `line` starts with the directive's name, or with `STDGL`.
pub fn check(line: &[Token], sources: &mut Sources, options: &Options, reports: &mut Reports) -> Result<()> {
    let span = sources.keep_aside(*line.get(1).unwrap_or(&line[0]));
    match Vec::from_iter(line.iter().map(|token| &sources.symbols[token.symbol]))[..] {
        ["version", number] | ["version", number, "core" | "compatibility" | "es"] => {
            let is_known =
                number.parse().is_ok_and(|number: u32| (140..=460).contains(&number) && number.is_multiple_of(10));
            require!(is_known, span, Unsupported, "Vulkan's GLSL has the versions 140 to 460, and 310 and 320 of ES");
        }
        ["extension", name, ":", behaviour @ ("require" | "enable" | "warn" | "disable")] => {
            if name != "all" && behaviour != "disable" && !all().any(|known| known == name) {
                require!(behaviour != "require", span, Unsupported, "the extension `{name}` is not supported");
                reports.warn(
                    options,
                    Warning::IgnoredPragmas,
                    span,
                    format_args!("the extension `{name}` is not supported"),
                );
            }
        }
        // GLSL has a compiler pass over the pragmas that it does not know.
        ["STDGL", ..] => {}
        ["version", ..] => fail!(span, Preprocessor, "expected a number, and perhaps `core` or `es`"),
        _ => fail!(span, Preprocessor, "expected a name, `:`, and `require`, `enable`, `warn` or `disable`"),
    }
    Ok(())
}
