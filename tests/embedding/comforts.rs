//! Layouts, broadcasts, constants and questions about types.

use dixel::{
    Code, Compiler, Options, Source,
    ir::{Binding, Builder, Layout, Module, Packing, ResourceType, Type},
    reflection::Variable,
};

use crate::{compile, compute, stored, stored_floats, storing};

/// The layout of `S` in [`DECLARATIONS`].
fn layout(packing: Packing) -> Layout {
    let float = Layout::scalar(Type::F32);
    let inner =
        Layout::packed("Inner", packing, [("d", Layout::scalar(Type::F64)), ("on", Layout::scalar(Type::BOOL))]);
    let members = [
        ("a", float.clone()),
        ("b", Layout::vector(Type::F32, 2).array(2)),
        ("c", float.clone()),
        ("columns", Layout::column_major(Type::F32.matrix(2, 3))),
        ("e", float),
        ("rows", Layout::row_major(Type::I32.matrix(2, 3))),
        ("v", Layout::vector(Type::U32, 3)),
        ("inner", inner.array(2)),
    ];
    Layout::packed("S", packing, members)
}

const DECLARATIONS: &str = "struct Inner { double d; bool on; };
    struct S { float a; float2 b[2]; float c; float3x2 columns; float e; row_major int3x2 rows; uint3 v; Inner inner[2]; };";

fn element(container: &[u8]) -> Variable {
    let shader = dixel::reflect(container).unwrap();
    let in_rows = shader.constant_buffers.first().map(|buffer| buffer.variables[0].clone());
    in_rows.unwrap_or_else(|| shader.resource("s").unwrap().element.clone().unwrap())
}

#[test]
fn a_packed_layout_is_hlsls() {
    for (packing, class, index) in
        [(Packing::Rows, "ConstantBuffer", ""), (Packing::Natural, "StructuredBuffer", "[0]")]
    {
        let (layout, mut b) = (layout(packing), Builder::new());
        let is_structured = packing == Packing::Natural;
        let ty = if is_structured { ResourceType::structured_buffer } else { ResourceType::constant_buffer };
        let buffer = b.resource("s", ty(layout.bytes(packing)), Binding::new(0, 0)).unwrap();
        b.describe(buffer, layout.clone()).unwrap();
        let built = storing(b, |b| {
            let whole = b.layout_load(&layout, buffer, 0u32, is_structured.then_some(0u32.into()))?;
            b.extract(whole, layout.position_of("v").unwrap())
        });
        let text = format!(
            "{DECLARATIONS} {class}<S> s; RWByteAddressBuffer o; [numthreads(1, 1, 1)] void main() {{ o.Store3(0, s{index}.v); }}"
        );
        let written = Compiler::new().compile_source(Source::memory("a.hlsl", &text), &Options::new(compute()));
        assert_eq!(element(&compile(&built.unwrap())), element(&written.unwrap().output));
    }
}

#[test]
fn a_scalar_stands_for_each_component() {
    let module = storing(Builder::new(), |b| {
        let vector = b.construct(Type::F32.vector(3), &[1f32.into(), 4f32.into(), 9f32.into()])?;
        // Neither of these leaves a trace.
        assert!(b.mul(vector, 2u32).is_err() && b.clamp(vector, 0f32, 1u32).is_err());
        let doubled = b.mul(2f32, vector)?;
        b.clamp(doubled, 3f32, 10f32)
    });
    let module = module.unwrap();
    assert_eq!(stored_floats(&compile(&module)), [3.0, 8.0, 10.0]);
    assert_eq!(module.to_string().matches("construct").count(), 4);
}

#[test]
fn a_type_says_what_it_is() {
    let facts = |ty: Type| (ty.scalar(), ty.length(), ty.columns(), ty.name());
    assert_eq!(facts(Type::U16.vector(3)), (Some(Type::U16), Some(3), Some(0), Some("u16x3".into())));
    assert_eq!(facts(Type::F32.matrix(4, 2)), (Some(Type::F32), Some(2), Some(4), Some("f32x4x2".into())));
    let mut b = Builder::new();
    let array = b.array_type(Type::BOOL, 5).unwrap();
    assert_eq!((facts(array), b.type_name(array)), ((None, None, None, None), "array(bool, 5)".into()));
}

#[test]
fn another_builders_value_has_no_type() {
    let [(mut one, own), (_, foreign)] = [(); 2].map(|()| {
        let mut b = Builder::new();
        b.begin_function("f", &[Type::F32], Type::VOID).unwrap();
        let parameter = b.parameter(0).unwrap();
        (b, parameter)
    });
    assert_eq!([own, foreign, 1u32.into()].map(|value| one.type_of(value)), [Some(Type::F32), None, Some(Type::U32)]);
    assert_eq!(one.add(own, foreign).unwrap_err().code(), Code::Ir);
}

/// It stores the sum of the numbers below `count`, and its double.
fn summing() -> Module {
    let mut b = Builder::new();
    let count = b.constant("count", 3u32).unwrap();
    assert!(b.constant("count", 4u32).is_err() && b.constant("other", count).is_err());
    let module = storing(b, |b| {
        let below = b.sub(count, 1u32)?;
        let twice = b.mul(count, below)?;
        let sum = b.div(twice, 2u32)?;
        b.construct(Type::U32.vector(3), &[count, sum, twice])
    });
    module.unwrap()
}

#[test]
fn a_constant_is_specialised_and_folded() {
    let mut module = summing();
    assert_eq!(stored(&compile(&module)), [3, 3, 6]);
    let with = |value| {
        Compiler::new().compile_source(Source::module(&module), &Options::new(compute()).with_override("count", value))
    };
    assert_eq!(stored(&with(5.0).unwrap().output), [5, 10, 20]);
    assert!([-1.0, 0.5, 4294967296.0].map(with).iter().all(|it| it.as_ref().is_err_and(|it| it.code() == Code::Usage)));
    assert!(module.specialize("count", 4f32).is_err() && module.specialize("counts", 4u32).is_err());
    module.specialize("count", 4u32).unwrap();
    assert_eq!(stored(&compile(&module)), [4, 6, 12]);
}

#[test]
fn a_fingerprint_goes_by_meaning_and_not_by_place() {
    let mut module = summing();
    let moved: Module = format!("// A comment.\n\n{module}").parse().unwrap();
    assert_eq!([moved.fingerprint(), summing().fingerprint()], [module.fingerprint(); 2]);
    module.specialize("count", 4u32).unwrap();
    assert_ne!(module.fingerprint(), moved.fingerprint());
}
