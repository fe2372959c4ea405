//! A warm compiler keeps its buffers, so its allocations do not grow with the shader.

#[path = "../../benches/modules/mod.rs"]
mod modules;

use dixel::{Compiler, Target, ir::Module};

/// For a shader of any stage. The container itself is one.
const MOST: u64 = 50;

fn warm_allocations(module: &Module, entry: Option<&str>, target: Target) -> u64 {
    let mut compiler = Compiler::new();
    let mut compile = || drop(compiler.compile(module, entry, target).unwrap());
    compile();
    allocation_counter::measure(compile).count_total
}

#[test]
fn the_count_is_the_same_at_any_size() {
    for (name, shape) in modules::SHAPES {
        let count = |size| warm_allocations(&shape(size).unwrap(), None, "cs_6_6".parse().unwrap());
        let counts = [100, 1_000, 10_000].map(count);
        assert!(counts == [counts[0]; 3] && (1..=MOST).contains(&counts[0]), "{name}: {counts:?}");
    }
}

#[test]
fn the_count_is_small_in_every_stage() {
    for text in [
        include_str!("../shaders/bindings.dix"),
        include_str!("../shaders/geometry.dix"),
        include_str!("../shaders/mesh.dix"),
        include_str!("../shaders/raster.dix"),
        include_str!("../shaders/reflected.dix"),
        include_str!("../shaders/tessellation.dix"),
    ] {
        let module: Module = text.parse().unwrap();
        for (name, stage) in module.entry_points() {
            let count = warm_allocations(&module, Some(name), Target::new(stage, dixel::ShaderModel::V6_8).unwrap());
            assert!(count <= MOST, "{name}: {count}");
        }
    }
}
