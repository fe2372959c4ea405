//! The throughput of each step, in DXIL instructions.

#[allow(dead_code, reason = "the other shapes are for `growth`")]
mod modules;

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use dixel_container::digest::{container_digest, shader_hash};
use dixel_dxil_writer::Backend;

fn steps(criterion: &mut Criterion) {
    let (target, mut backend) = ("cs_6_2".parse().unwrap(), Backend::default());
    let mut group = criterion.benchmark_group("compile");
    group.sample_size(10);
    for size in [100, 10_000, 1_000_000] {
        let module = modules::shader(size).unwrap();
        let container = backend.compile(&module, None, target).unwrap();
        group.throughput(Throughput::Elements(backend.instruction_count() as u64));
        let mut measure = |name, step: &mut dyn FnMut()| {
            group.bench_function(BenchmarkId::new(name, size), |bencher| bencher.iter(&mut *step));
        };
        measure("lowering", &mut || assert!(backend.lower(&module, None, target).is_ok()));
        measure("writer", &mut || assert!(!backend.write_bitcode(target).is_empty()));
        let bitcode = backend.write_bitcode(target).to_vec();
        measure("digests", &mut || _ = black_box((shader_hash(&bitcode), container_digest(&container))));
        measure("whole", &mut || drop(black_box(backend.compile(&module, None, target))));
    }
}

criterion_group!(benches, steps);
criterion_main!(benches);
