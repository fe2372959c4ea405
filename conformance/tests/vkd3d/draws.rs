//! Draws with hull, domain and geometry shaders, through the Direct3D 12 API.

use std::path::PathBuf;

use dixel_conformance::{Scratch, dxref, in_repository, job::Job, khronos, ours, vkd3d::Run};

use crate::{Compiler, bind, counting, outputs};

/// Values of `D3D_PRIMITIVE_TOPOLOGY`.
const LINES: u32 = 2;
const PATCHES_OF_3: u32 = 35;
const PATCHES_OF_4: u32 = 36;

const SIZE: usize = 8;
const CLEARED: [f32; 4] = [-1.0; 4];

struct Draw {
    file: &'static str,
    /// Each stage's prefix and entry point.
    stages: &'static [(&'static str, &'static str)],
    /// The same stages in GLSL.
    twins: &'static [&'static str],
    topology: u32,
    vertices: u32,
    /// How often the geometry shader runs.
    invocations: u32,
    /// The colour of a pixel, by its column and row.
    picture: fn(f32, f32) -> [f32; 4],
}

const QUADS: Draw = Draw {
    file: "tessellation.hlsl",
    stages: &[("vs", "vertex"), ("hs", "quad_hull"), ("ds", "quad_domain"), ("ps", "pixel")],
    twins: &["patch.vert", "quad.tesc", "quad.tese", "colour.frag"],
    topology: PATCHES_OF_4,
    vertices: 4,
    invocations: 0,
    picture: |x, y| [x + 0.5, y + 0.5, 60606.5, 102.0],
};

const COUNTED_QUADS: Draw = Draw {
    stages: &[("vs", "vertex"), ("hs", "quad_hull"), ("ds", "quad_domain"), ("gs", "count_triangles"), ("ps", "pixel")],
    twins: &["patch.vert", "quad.tesc", "quad.tese", "count.geom", "colour.frag"],
    invocations: 8,
    ..QUADS
};

const TRIANGLES: Draw = Draw {
    file: "tessellation.hlsl",
    stages: &[
        ("vs", "vertex"),
        ("hs", "triangle_hull"),
        ("ds", "triangle_domain"),
        ("gs", "count_triangles"),
        ("ps", "pixel"),
    ],
    twins: &["patch.vert", "triangle.tesc", "triangle.tese", "count.geom", "colour.frag"],
    topology: PATCHES_OF_3,
    vertices: 3,
    invocations: 3,
    picture: |x, y| [x + 0.5, y + 0.5, 2.0, 20.0],
};

const BANDS: Draw = Draw {
    file: "geometry.hlsl",
    stages: &[("vs", "vertex"), ("gs", "bands"), ("ps", "pixel")],
    twins: &["bands.vert", "bands.geom", "bands.frag"],
    topology: LINES,
    vertices: 4,
    invocations: 2,
    picture: |x, y| {
        let (band, last_end) = ((y / 2.0).floor(), if y < 4.0 { 1.0 } else { 3.0 });
        match x {
            0.0 | 3.0 | 7.0 => CLEARED,
            ..3.0 => [x + 0.5, y + 0.5, band, last_end],
            _ => [x + 0.5, y + 0.5, band, 10.0 * last_end],
        }
    },
};

impl Draw {
    fn shaders(&self, scratch: &Scratch, compiler: Compiler) -> Vec<PathBuf> {
        let source = in_repository("conformance/tests/vkd3d/shaders").join(self.file);
        let job = |(stage, entry): &(&str, &str)| Job::new(&source, ["-T", &format!("{stage}_6_0"), "-E", entry]);
        self.stages.iter().map(|stage| compiler.compile(scratch, &job(stage))).collect()
    }

    /// Each stage is linked to the next, and an evaluation shader to its control shader too.
    fn linked(&self, scratch: &Scratch, sources: &[PathBuf]) -> Vec<PathBuf> {
        let compile = |(index, (stage, _)): (usize, &(&str, &str))| {
            let neighbours = sources.get(index + 1).into_iter().chain((*stage == "ds").then(|| &sources[index - 1]));
            let links = neighbours.flat_map(|file| ["--link-to".into(), file.display().to_string()]);
            let job = Job::new(&sources[index], ["-T", &format!("{stage}_6_0")]).with(links);
            scratch.write(&format!("{stage}.dxil"), ours::compile(&job).unwrap())
        };
        self.stages.iter().enumerate().map(compile).collect()
    }

    /// The first thing that comes out wrong.
    fn fault(&self, scratch: &Scratch, shaders: &[PathBuf]) -> Option<String> {
        let run = Run::default().with("topology", self.topology).with("count", self.vertices);
        let run = self.stages.iter().zip(shaders).fold(run, |run, ((stage, _), shader)| run.with_file(stage, shader));
        let run = bind(run, scratch, "b0:constants", counting(8));
        let outputs = outputs(&bind(run, scratch, "u0:raw", [0; 4]));
        if outputs["u0"][0] != self.invocations {
            return Some(format!("the geometry shader ran {} times", outputs["u0"][0]));
        }
        assert_eq!(outputs["target"].len(), 4 * SIZE * SIZE);
        outputs["target"].chunks(4).enumerate().find_map(|(index, pixel)| {
            let (x, y) = (index % SIZE, index / SIZE);
            let actual: Vec<_> = pixel.iter().map(|&bits| f32::from_bits(bits)).collect();
            let expected = (self.picture)(x as f32, y as f32);
            let is_near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 0.05);
            (!is_near).then(|| format!("pixel ({x}, {y}) is {actual:?}, not {expected:?}"))
        })
    }

    fn check(&self, scratch: &str) {
        let scratch = Scratch::new(scratch);
        let faults = Compiler::BOTH.map(|compiler| self.fault(&scratch, &self.shaders(&scratch, compiler)));
        assert_eq!(faults, [None, None], "dixel's, then DXC's");

        let copy = |name: &&str| {
            scratch.write(name, std::fs::read(in_repository("conformance/tests/vkd3d/glsl").join(name)).unwrap())
        };
        let texts = Vec::from_iter(self.twins.iter().map(copy));
        let modules = Vec::from_iter(texts.iter().map(|text| khronos::glslang(text, "vulkan1.1")));
        let optimised = Vec::from_iter(modules.iter().map(|module| khronos::optimise(module)));
        let faults = [texts, modules, optimised].map(|sources| self.fault(&scratch, &self.linked(&scratch, &sources)));
        assert_eq!(faults, [None, None, None], "from GLSL, then from glslang's SPIR-V, then from spirv-opt's");
    }
}

#[test]
fn quad_patches_are_drawn() {
    QUADS.check("vkd3d-quads");
}

#[test]
fn a_geometry_shader_follows_tessellation() {
    COUNTED_QUADS.check("vkd3d-counted-quads");
}

#[test]
fn triangle_patches_are_drawn() {
    TRIANGLES.check("vkd3d-triangles");
}

#[test]
fn a_geometry_shader_emits_strips() {
    BANDS.check("vkd3d-bands");
}

#[test]
fn a_planted_fault_is_noticed() {
    let scratch = Scratch::new("vkd3d-planted-draw");
    let mut shaders = QUADS.shaders(&scratch, Compiler::Dixel);
    // The hull shader adds where it should multiply.
    let listing = dxref::disassemble(&shaders[1..2]);
    assert!(listing.contains("= mul i32"));
    dxref::dxref("assemble", &[scratch.write("faulty.ll", listing.replace("= mul i32", "= add i32"))]);
    let mut faulty = std::fs::read(scratch.path("faulty.ll.dxil")).unwrap();
    dixel_container::Container::sign(&mut faulty);
    shaders[1] = scratch.write("faulty.dxil", faulty);
    assert!(QUADS.fault(&scratch, &shaders).is_some_and(|fault| fault.starts_with("pixel")));
}
