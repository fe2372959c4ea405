use dixel::{
    Compiler, Result,
    ir::{Binding, Builder, Direction, EntryPoint, Pipeline, ResourceKind, ResourceType, Sampling, Type, Value},
};

use crate::assert_refused;

fn in_function() -> Builder {
    let mut b = Builder::new();
    b.begin_function("main", &[], Type::VOID).unwrap();
    b
}

#[test]
fn fmod_takes_halves_and_floats_of_one_width() -> Result<()> {
    let mut b = in_function();
    let mut fmod = |left, right| {
        b.zero(left).and_then(|x| b.zero(right).and_then(|y| b.fmod(x, y))).map(|result| b.type_of(result))
    };
    for ty in (1..=4).flat_map(|width| [Type::F16.vector(width), Type::F32.vector(width)]) {
        assert_eq!(fmod(ty, ty)?, Some(ty));
    }
    for ty in [Type::BOOL, Type::I32, Type::U16.vector(2), Type::F64, Type::F32.matrix(2, 2)] {
        assert_refused(fmod(ty, ty), "`fmod`: `a` must be a scalar or vector of f16 or f32");
    }
    assert_refused(fmod(Type::F32, Type::F16), "`b` must be f32, not f16");
    assert_refused(fmod(Type::F32.vector(2), Type::F32.vector(3)), "`b` must be f32x2, not f32x3");
    Ok(())
}

#[test]
fn a_refused_call_changes_nothing() -> Result<()> {
    let build = |misstep: fn(&mut Builder)| {
        let mut b = in_function();
        misstep(&mut b);
        b.add(1, 2)?;
        b.end()?;
        b.finish().map(|module| module.to_string())
    };
    let stumbling = build(|b| {
        assert_refused(b.add(1, 2f32), "`b` must be i32, not f32 (at instruction 0 of `main`)");
        assert_refused(b.begin_else(), "there is no `if` for it");
        assert_refused(b.break_(), "it is in no loop or switch");
        assert_refused(b.variable(Type::F32.vector(5)), "1 to 4 long");
        assert_refused(b.begin_function("inner", &[], Type::VOID), "function `main` lacks an `end`");
    });
    assert_eq!(stumbling?, build(|_| ())?);
    Ok(())
}

#[test]
fn things_of_another_builder_are_refused() -> Result<()> {
    let mut other = in_function();
    let (value, ty) = (other.add(1, 2).and_then(|three| other.neg(three))?, other.array_type(Type::F32, 2)?);
    let mut b = in_function();
    assert_refused(b.neg(value), "belongs to another module");
    assert_refused(b.zero(ty), "belongs to another module");
    assert_eq!(b.type_of(value), None);
    Ok(())
}

#[test]
fn a_parameter_is_hidden_once_its_function_has_ended() -> Result<()> {
    let mut b = Builder::new();
    b.begin_function("first", &[Type::F32], Type::VOID)?;
    b.begin_if(true)?;
    let inside = b.parameter(0)?;
    b.end()?;
    b.neg(inside)?;
    b.end()?;
    let after = b.parameter(0)?;
    b.begin_function("second", &[Type::F32], Type::VOID)?;
    for parameter in [inside, after] {
        assert_eq!(b.type_of(parameter), Some(Type::F32));
        assert_refused(b.neg(parameter), "region or function that has ended");
    }
    Ok(())
}

#[test]
fn spans_come_back_in_errors() -> Result<()> {
    let mut b = Builder::new();
    let main = b.begin_function("main", &[], Type::VOID)?;
    b.add(1, 2)?;
    b.set_span(4..11);
    b.discard_if(true)?;
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Vertex))?;
    let error = Compiler::new().compile(&b.finish()?, None, "vs_6_0".parse()?).unwrap_err();
    assert_eq!(error.span(), Some(4..11));
    assert!(error.render("mine.fx", "if (discard)").contains("mine.fx:1:5"));
    Ok(())
}

/// The methods that no front end or example calls must put their operands where the text form names them.
#[test]
fn optional_operands_land_in_their_places() -> Result<()> {
    let mut b = Builder::new();
    let mut declare = |name, ty| b.resource(name, ty, Binding::new(0, 0));
    let image = declare("image", ResourceType::typed(ResourceKind::Texture2D, Type::U32))?;
    let multi = declare("multi", ResourceType::typed(ResourceKind::Texture2DMs, Type::F32).writable())?;
    let (sampler, list) =
        (declare("sampler", ResourceType::sampler())?, declare("list", ResourceType::structured_buffer(4).writable())?);
    let (uv, hit) = (b.varying(Direction::Input, "UV", Type::F32)?, b.struct_type("Hit", &[Type::F32])?);
    b.begin_function("main", &[], Type::VOID)?;
    let (place, cell, hit) = (b.zero(Type::F32.vector(2))?, b.zero(Type::I32.vector(2))?, b.variable(hit)?);
    let sampled = b.sample(image, sampler, place, Sampling::default().bias(1f32).min_level(2f32).offset(cell))?;
    b.is_mapped(sampled)?;
    b.gather_raw(Type::U32.vector(4), image, sampler, place, Some(cell))?;
    b.level_of_detail(image, sampler, place, false)?;
    b.texel_store(multi, cell, 3f32, Some(1.into()))?;
    b.sample_position(multi, 2u32)?;
    b.increment_counter(list)?;
    b.decrement_counter(list)?;
    b.resource_barrier(list, 4)?;
    b.heap_handle(ResourceType::raw_buffer(), 5u32)?;
    b.non_uniform_heap_handle(ResourceType::comparison_sampler(), 6u32)?;
    b.unpack_4x8(Type::I16.vector(4), 7u32)?;
    b.read_at_centroid(uv, None)?;
    b.read_at_sample(uv, 8u32, None)?;
    b.read_at_offset(uv, cell, None)?;
    b.report_hit(0.5f32, 9u32, hit)?;
    b.call_shader(10u32, hit)?;
    b.neg(Value::half(0.25))?;
    b.end()?;
    let expected = "
    %3: u32 = sample @image, @sampler, %0, offset: %1, bias: 1.0, min_level: 2.0
    %4: bool = is_mapped %3
    %5: u32x4 = gather_raw @image, @sampler, %0, offset: %1
    %6: f32 = level_of_detail @image, @sampler, %0, false
    texel_store @multi, %1, 3.0, sample: 1_i32
    %8: f32x2 = sample_position @multi, 2
    %9: u32 = increment_counter @list
    %10: u32 = decrement_counter @list
    resource_barrier @list, 4
    %12: raw_buffer = heap_handle 5
    %13: sampler(comparison) = non_uniform_heap_handle 6
    %14: i16x4 = unpack_4x8 7
    %15: f32 = read_at_centroid @UV
    %16: f32 = read_at_sample @UV, 8
    %17: f32 = read_at_offset @UV, %1
    %18: bool = report_hit 0.5, 9, %2
    call_shader 10, %2
    %20: f16 = neg 0.25_f16
";
    let text = b.finish()?.to_string();
    assert!(text.contains(expected), "{text}");
    Ok(())
}

#[test]
fn inlining_past_the_limit_is_refused_at_once() -> Result<()> {
    let mut b = Builder::new();
    let mut callee = b.begin_function("leaf", &[], Type::VOID)?;
    let doubling = (0..40).try_for_each(|_| {
        b.end()?;
        let caller = b.begin_function("twice", &[], Type::VOID)?;
        b.call(callee, &[])?;
        b.call(std::mem::replace(&mut callee, caller), &[]).map(drop)
    });
    assert_refused(doubling, "over 8388608 scalar operations once its calls are inlined");
    Ok(())
}

#[test]
fn a_compiler_can_move_between_threads() {
    let compiler = Compiler::new();
    assert_eq!(std::thread::spawn(move || format!("{compiler:?}")).join().unwrap(), "Compiler { .. }");
}
