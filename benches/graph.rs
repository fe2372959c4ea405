//! The time from an edited material graph to a validated container. The libraries have been parsed before.

#[path = "../examples/material/graph.rs"]
mod graph;

use criterion::{Criterion, criterion_group, criterion_main};
use dixel::Compiler;

fn edit(criterion: &mut Criterion) {
    let (mut compiler, target) = (Compiler::new().with_validation(), "ps_6_0".parse().unwrap());
    let (libraries, graph) = (graph::Libraries::read(&mut compiler, target).unwrap(), graph::mossy_stone());
    let mut group = criterion.benchmark_group("graph");
    group.bench_function("module", |bencher| bencher.iter(|| libraries.pixel_shader(&graph).unwrap()));
    group.bench_function("validated", |bencher| {
        bencher.iter(|| compiler.compile(&libraries.pixel_shader(&graph).unwrap(), None, target).unwrap())
    });
}

criterion_group!(benches, edit);
criterion_main!(benches);
