//! The builder's loads and stores of whole structs, against DXC's for the same declarations.

use dixel::{
    Compiler,
    ir::{Binding, Builder, EntryPoint, Layout, Packing, Pipeline, ResourceType, Type},
};
use dixel_conformance::{
    Scratch,
    dxc::{self, Version},
    job::Job,
};
use dixel_evaluator::{RUNS, Verdict, compare};

const TWIN: &str = "
    struct Inner { float2 a; uint b; };
    struct Outer { float first; row_major float3x2 rows; float3 tail; column_major float3x2 columns; Inner inner[2]; };
    ConstantBuffer<Outer> source : register(b0);
    RWStructuredBuffer<Outer> copies : register(u0);
    RWStructuredBuffer<float3> second_columns : register(u1);
    [numthreads(1, 1, 1)] void main() {
        Outer old = copies[2];
        copies[1] = source;
        second_columns[0] = transpose(old.rows)[1];
        second_columns[1] = transpose(old.columns)[1];
    }";

fn outer(packing: Packing, rows: fn(Type) -> Layout) -> Layout {
    let matrix = Type::F32.matrix(2, 3);
    let inner =
        Layout::packed("Inner", packing, [("a", Layout::vector(Type::F32, 2)), ("b", Layout::scalar(Type::U32))]);
    let members = [
        ("first", Layout::scalar(Type::F32)),
        ("rows", rows(matrix)),
        ("tail", Layout::vector(Type::F32, 3)),
        ("columns", Layout::column_major(matrix)),
        ("inner", inner.array(2)),
    ];
    Layout::packed("Outer", packing, members)
}

fn built(rows: fn(Type) -> Layout) -> dixel::Result<Vec<u8>> {
    let (padded, natural) = (outer(Packing::Rows, rows), outer(Packing::Natural, rows));
    let mut b = Builder::new();
    let source =
        b.resource("source", ResourceType::constant_buffer(padded.bytes(Packing::Rows)), Binding::new(0, 0))?;
    let ty = ResourceType::structured_buffer(natural.bytes(Packing::Natural)).writable();
    let copies = b.resource("copies", ty, Binding::new(0, 0))?;
    let ty = ResourceType::structured_buffer(12).writable();
    let second_columns = b.resource("second_columns", ty, Binding::new(0, 1))?;

    let main = b.begin_function("main", &[], Type::VOID)?;
    let old = b.layout_load(&natural, copies, 0u32, Some(2u32.into()))?;
    let new = b.layout_load(&padded, source, 0u32, None)?;
    b.layout_store(&natural, copies, 0u32, new, Some(1u32.into()))?;
    for (name, element) in ["rows", "columns"].into_iter().zip(0u32..) {
        let matrix = b.extract(old, natural.position_of(name).unwrap())?;
        let column = b.extract(matrix, 1u32)?;
        b.buffer_store(second_columns, 0, column, Some(element.into()))?;
    }
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [1, 1, 1] }))?;
    Compiler::new().with_validation().compile(&b.finish()?, None, "cs_6_0".parse()?)
}

#[test]
fn structs_move_as_they_do_in_hlsl() {
    let file = Scratch::new("by-layout").write("twin.hlsl", TWIN);
    let reference = dxc::compile(Version::V1_9, &Job::new(&file, ["-T", "cs_6_0"])).unwrap();
    let verdict = |rows| compare(&built(rows).unwrap(), &reference, RUNS).verdict;
    assert_eq!(verdict(Layout::row_major), Verdict::Same);
    assert_ne!(verdict(Layout::column_major), Verdict::Same);
}
