//! A module tells the file and position of each of its parts by itself.

use std::{io, path::Path};

use dixel::ir::{Builder, Module, Type};
use dixel_hlsl::{Options, Unit};
use dixel_ir::{Contents, InstId, SourceFile, Span, op::Op};

const HEADER: &str = "RWBuffer<uint> o;
#define MIX(a) (5 ^ a)
uint twice(uint a) {
  return a * a;
}";

const SHADER: &str = "#include \"b.h\"\r
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {\r
    uint mixed = MIX(i);\r
#line 70 \"made.hlsl\"\r
    o[0] = twice(mixed) | i;\r
}";

fn place_of(module: &Module, op: Op) -> String {
    let ir = Contents::of(module);
    let position = ir.insts.iter().position(|inst| inst.op == op).unwrap();
    ir.location(ir.span(InstId::at(position))).unwrap().to_string()
}

#[test]
fn hlsl_is_placed_through_includes_macros_and_line_marks() {
    let mut unit = Unit::new(Options::default(), "cs_6_0".parse().unwrap(), Default::default());
    let mut open = |_: &Path| io::Result::Ok(HEADER.into());
    let module = unit
        .translate("a.hlsl".as_ref(), SHADER.as_bytes(), &mut open, &mut Default::default(), None)
        .unwrap()
        .unwrap();
    // Neither another run nor the unit's end takes the module's source away.
    unit.preprocess("c.hlsl".as_ref(), b"other", &mut open).unwrap();
    drop(unit.into_buffers());

    assert_eq!(place_of(&module, Op::Mul), "b.h:4:10");
    assert_eq!(place_of(&module, Op::Xor), "a.hlsl:3:18");
    assert_eq!(place_of(&module, Op::Or), "made.hlsl:70:12");
    let ir = Contents::of(&module);
    assert_eq!(ir.location(ir.resources[0].span).unwrap().to_string(), "b.h:1:16");
    assert_eq!(ir.location(Span::from(0..1)), None);
}

#[test]
fn one_text_is_placed_by_bytes() {
    let text = "dix 1\nfn @f(%a: u32)\n  %b = mul %a, %a\nend";
    let module = Contents::with_source(text.parse().unwrap(), SourceFile::new("a.dix", text.into()));
    assert_eq!(place_of(&module, Op::Mul), "a.dix:3:3");
}

#[test]
fn an_error_gives_no_tokens_as_bytes() {
    let mut b = Builder::new();
    let tokens = Span::Tokens { first: 3, last: 4 };
    b.set_place(tokens);
    let error = b.array_type(Type::VOID, 2).unwrap_err();
    assert_eq!(error.place(), tokens);
    assert_eq!(error.span(), None);
}
