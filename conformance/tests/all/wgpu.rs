//! With wgpu's options, dixel's shaders must fit the pipelines that naga's and DXC's fit, and draw the same.

use std::path::PathBuf;

use dixel::{Compiler, Stage, naga31::Options};
use dixel_conformance::{
    Scratch,
    corpus::{self, Case},
    dxc, dxref, dxrun, in_parallel, pipelines, reference,
};
use dixel_container::reflection::Records;
use serde_json::Value;

/// Our container and DXC's for a case.
fn both(scratch: &Scratch, name: &str, case: &Case, fragment: Option<&str>, options: &Options) -> (PathBuf, PathBuf) {
    let (shader, entry) = (case.shader().unwrap(), case.entry.as_deref().unwrap());
    let module =
        shader.translate(Some(entry), case.target(), options).unwrap_or_else(|error| panic!("{name}: {error}"));
    let job = reference::job(scratch, name, shader.module(), entry, fragment, case.target(), options);
    let theirs = dxc::compile(dxc::Version::V1_8, &job).unwrap();
    (scratch.compile(name, &module, case.target()), scratch.write(&format!("{name}.dxc.dxil"), theirs))
}

fn naga_cases(cases: Vec<Case>) -> Vec<Case> {
    cases.into_iter().filter(|case| case.file.extension().unwrap() != "dix").collect()
}

#[test]
fn bindings_and_signatures_are_those_of_naga_and_dxc() {
    let (scratch, cases) = (Scratch::new("wgpu-fit"), naga_cases(corpus::own()));
    let compile = |case: &Case| {
        let shader = case.shader().unwrap();
        let mut options = pipelines::wgpu_options(
            shader.module(),
            &shader.module().global_variables.iter().map(|(_, it)| it).collect::<Vec<_>>(),
        );
        let fragment = (case.target().stage() == Stage::Vertex).then_some("fragment");
        fragment.into_iter().for_each(|name| options.link_to_fragment(shader.module(), name).unwrap());
        both(&scratch, &case.name(), case, fragment, &options)
    };
    let (ours, references): (Vec<_>, Vec<_>) = cases.iter().map(compile).unzip();
    dxref::assert_valid(&ours);
    for (ours, reference) in ours.iter().zip(&references) {
        let [own, theirs] = [ours, reference].map(|file| {
            let bytes = std::fs::read(file).unwrap();
            let Records { stage, shader_model, pipeline, mut resources, .. } = Records::read(&bytes).unwrap();
            resources.sort_by_key(|it| (it.class, it.binding.space(), it.binding.register()));
            (stage, shader_model, pipeline, resources)
        });
        assert_eq!(own, theirs, "{}", ours.display());
    }
}

/// Equal bits, or floats within what reordering and fusing operations can change.
fn is_close(a: &Value, b: &Value) -> bool {
    let is_denormal = |x: f64| x != 0.0 && x.abs() < f32::MIN_POSITIVE.into();
    a == b
        || a.as_f64()
            .zip(b.as_f64())
            .is_some_and(|(a, b)| !is_denormal(a) && !is_denormal(b) && (a - b).abs() <= 2e-3 * a.abs().max(1.0))
}

/// Runs a compute shader, or a vertex and a fragment shader, both ways on the same data.
fn run_both_ways(scratch: &Scratch, cases: &[&Case]) -> Result<(), String> {
    let (shader, entries) =
        (cases[0].shader().unwrap(), cases.iter().map(|case| case.entry.as_deref().unwrap()).collect::<Vec<_>>());
    let (module, fragment) = (shader.module(), entries.get(1).copied());
    let globals = pipelines::used_globals(module, &entries);
    let mut options = pipelines::wgpu_options(module, &globals);
    fragment.into_iter().for_each(|name| options.link_to_fragment(module, name).unwrap());
    let name = |case: &Case| format!("{}-{}", cases[cases.len() - 1].name(), case.target());
    let (ours, references): (Vec<_>, Vec<_>) =
        cases.iter().map(|case| both(scratch, &name(case), case, fragment, &options)).unzip();

    let vertex =
        fragment.and(module.entry_points.iter().find(|entry| entry.name == entries[0])).map(|entry| &entry.function);
    let job = pipelines::job(module, &globals, &options, vertex, 1);
    let theirs = dxrun::try_run(&references.iter().map(|file| &**file).collect::<Vec<_>>(), &job)?.concat();
    let own = dxrun::try_run(&ours.iter().map(|file| &**file).collect::<Vec<_>>(), &job)?.concat();
    let differing = own.iter().zip(&theirs).filter(|(a, b)| !is_close(a, b)).count();
    match differing {
        0 if own == untouched(&job) => Err(format!("{} writes nothing with this data", name(cases[0]))),
        0 => Ok(()),
        _ => Err(format!("{}: {differing} of {} values differ", name(cases[0]), own.len())),
    }
}

/// What a run reports if the shaders write nothing.
fn untouched(job: &Value) -> Vec<Value> {
    let writable = job["resources"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["register"].as_str().unwrap().starts_with(['u', 'o']));
    let value = |given: &Value| match given.as_str().and_then(|text| u32::from_str_radix(&text[2..], 16).ok()) {
        Some(bits) => f64::from(f32::from_bits(bits)).into(),
        None => given.clone(),
    };
    let contents = |it: &Value| {
        it["data"].as_array().map_or_else(
            || vec![0.0.into(); it["count"].as_u64().unwrap() as usize],
            |data| data.iter().map(value).collect(),
        )
    };
    writable.flat_map(contents).collect()
}

/// Pipelines as a file's name and its entry points.
const OWN: &[(&str, &[&str])] =
    &[("pipeline.wgsl", &["compute"]), ("pipeline.wgsl", &["vertex", "fragment"]), ("prefix_sum.wgsl", &["main"])];
/// Shaders of the corpus whose results do not depend on the order of their invocations, and that finish on any data.
const REAL: &[(&str, &[&str])] = &[
    ("bevy/atmosphere_aerial_view.wgsl", &["main"]),
    ("bevy/atmosphere_multiscattering.wgsl", &["main"]),
    ("bevy/atmosphere_sky_view.wgsl", &["main"]),
    ("bevy/atmosphere_transmittance.wgsl", &["main"]),
    ("bevy/build_indirect_params.wgsl", &["main"]),
    ("bevy/mesh_preprocess.wgsl", &["main"]),
    ("bevy/ssao.wgsl", &["ssao"]),
    ("bevy/ssao_denoise.wgsl", &["spatial_denoise"]),
    ("bevy/ssao_depth.wgsl", &["preprocess_depth"]),
    ("blade/a-trous.wgsl", &["temporal_accum"]),
    ("blade/a-trous.wgsl", &["atrous3x3"]),
    ("blade/env-prepare.wgsl", &["downsample"]),
    ("blade/skin.wgsl", &["skin"]),
    ("block_compression/bc1_to_5.wgsl", &["compress_bc1"]),
    ("block_compression/bc1_to_5.wgsl", &["compress_bc2"]),
    ("block_compression/bc1_to_5.wgsl", &["compress_bc3"]),
    ("block_compression/bc1_to_5.wgsl", &["compress_bc4"]),
    ("block_compression/bc1_to_5.wgsl", &["compress_bc5"]),
    ("vello/backdrop.wgsl", &["main"]),
    ("vello/backdrop_dyn.wgsl", &["main"]),
    ("vello/bbox_clear.wgsl", &["main"]),
    ("vello/binning.wgsl", &["main"]),
    ("vello/clip_leaf.wgsl", &["main"]),
    ("vello/clip_reduce.wgsl", &["main"]),
    ("vello/draw_leaf.wgsl", &["main"]),
    ("vello/draw_reduce.wgsl", &["main"]),
    ("vello/path_count.wgsl", &["main"]),
    ("vello/path_count_setup.wgsl", &["main"]),
    ("vello/path_tiling.wgsl", &["main"]),
    ("vello/path_tiling_setup.wgsl", &["main"]),
    ("vello/pathtag_reduce.wgsl", &["main"]),
    ("vello/pathtag_reduce2.wgsl", &["main"]),
    ("vello/pathtag_scan1.wgsl", &["main"]),
    ("vello/pathtag_scan_large.wgsl", &["main"]),
    ("vello/pathtag_scan_small.wgsl", &["main"]),
    ("vello/tile_alloc.wgsl", &["main"]),
    ("wgpu-core/timestamps.wgsl", &["main"]),
    ("bevy/deferred_lighting.wgsl", &["vertex", "fragment"]),
    ("bevy/skybox.wgsl", &["skybox_vertex", "skybox_fragment"]),
    ("bevy/smaa_blend.wgsl", &["neighborhood_blending_vertex_main", "neighborhood_blending_fragment_main"]),
    ("bevy/smaa_edges.wgsl", &["edge_detection_vertex_main", "luma_edge_detection_fragment_main"]),
    (
        "bevy/smaa_weights.wgsl",
        &["blending_weight_calculation_vertex_main", "blending_weight_calculation_fragment_main"],
    ),
    ("blade/debug-blit.wgsl", &["blit_vs", "blit_fs"]),
    ("blade/post-proc.wgsl", &["postfx_vs", "postfx_fs"]),
    ("egui-wgpu/egui.wgsl", &["vs_main", "fs_main_linear_framebuffer"]),
    ("egui-wgpu/texture_copy.wgsl", &["vs_main", "fs_main"]),
    ("gpui/shaders.wgsl", &["vs_path", "fs_path"]),
    ("iced_wgpu/blit.wgsl", &["vs_main", "fs_main"]),
];

#[test]
fn pipelines_give_the_same_results() {
    let scratch = Scratch::new("wgpu-runs");
    let given = corpus::given().filter(|cases| cases.iter().any(|case| case.set == "wgsl-apps"));
    let pipelines: Vec<_> = OWN.iter().chain(given.iter().flat_map(|_| REAL)).collect();
    let cases: Vec<_> = corpus::own().into_iter().chain(given.into_iter().flatten()).collect();
    let find = |file: &str, entry: &str| {
        cases.iter().find(|case| case.file.ends_with(file) && case.entry.as_deref() == Some(entry)).unwrap()
    };
    let outcomes = in_parallel(&pipelines, |(file, entries)| {
        run_both_ways(&scratch, &entries.iter().map(|entry| find(file, entry)).collect::<Vec<_>>())
    });
    let faults: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{} pipelines give the same results", pipelines.len());
}

#[test]
fn every_shader_is_valid_and_survives_its_text_form() {
    let scratch = Scratch::new("corpus");
    let cases = [corpus::own(), corpus::given_modules()].concat();
    let files = in_parallel(&cases.iter().enumerate().collect::<Vec<_>>(), |&(index, case)| {
        let container = case.compile(case.target());
        let again =
            Compiler::new().compile(&case.module().to_string().parse().unwrap(), case.entry.as_deref(), case.target());
        assert!(again.unwrap() == container, "{} changes when it goes through text", case.name());
        scratch.write(&format!("{index}-{}.dxil", case.name()), container)
    });
    dxref::assert_valid(&files);
}
