use dixel::{
    Compiler,
    ir::{Builder, Module, Type, Value},
};
use proptest::prelude::*;

use crate::{assert_refused, shader_files};

#[test]
fn every_shader_survives_printing_and_reading() {
    for file in shader_files() {
        let source = std::fs::read_to_string(&file).unwrap();
        let module: Module = source.parse().unwrap();
        let again: Module = module.to_string().parse().unwrap();
        assert_eq!(again.to_string(), module.to_string());

        for words in source
            .lines()
            .filter_map(|line| line.strip_prefix("// compile: "))
            .map(|line| line.split(' ').collect::<Vec<_>>())
        {
            let (entry, target) =
                (Some(words[0]).filter(|&name| name != "-"), words[1].parse::<dixel::Target>().unwrap());
            let target = if words.len() > 2 { target.with_native_16bit_types().unwrap() } else { target };
            let [first, second] =
                [&module, &again].map(|module| Compiler::new().compile(module, entry, target).unwrap());
            assert!(first == second, "{}", file.display());
        }
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    let clean = include_str!("../shaders/bindings.dix");
    let printed = |text: &str| text.parse::<Module>().unwrap().to_string();
    for variant in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " \r"),
        format!("\u{feff}{}", clean.replace("    ", "\t").trim_end()),
    ] {
        assert_eq!(printed(&variant), printed(clean));
    }
}

#[test]
fn faults_are_named_and_placed() {
    for (text, message, place) in [
        ("fn @main()", "expected the header `dix 1`, found `fn`", "fn"),
        ("dix 2", "this is dix 2, but this release reads up to dix 1", "2"),
        ("dix 1\nfn @f()\n%x = frob 1\nend", "expected an operation or declaration", "frob"),
        ("dix 1\nfn @f()\n%x = neg %y\nend", "`%y` is not defined before this", "%y"),
        ("dix 1\nfn @f()\n%x: f32 = neg 1\nend", "`neg` gives u32 here", "%x"),
        ("dix 1\nfn @f()\n%x = convert 1\nend", "`convert` needs its result's type", "convert"),
        ("dix 1\nfn @f()\n%x = neg 70000_u16\nend", "`70000` is not a valid u16", "70000_u16"),
        ("dix 1\nfn @f()\n%x = add 1, 1.0\nend", "`b` must be u32, not f32", "%x = add 1, 1.0"),
        ("dix 1\nfn @f()\nif true\nend", "function `f` lacks an `end`", "fn @f()"),
        ("dix 1\nresource @r: raw_buffer(writeable) = binding(register: 0)", "takes no `writeable`", "writeable"),
        ("dix 1\nsubobject \"open = x", "lacks its closing quote", "\"open = x"),
        ("dix 1\nfn @f()\nend\nentry @f = node()", "`node` needs `launch:`", "node"),
        (
            "dix 1\nresource @r: feedback_texture_2d = binding(register: 0)",
            "a feedback texture is writable",
            "resource @r",
        ),
    ] {
        let error = text.parse::<Module>().unwrap_err();
        assert!(
            error.to_string().contains(message) && text[error.span().unwrap()].starts_with(place),
            "{}",
            error.render("it", text)
        );
    }
    assert_refused(
        format!("dix 1\nprivate @p: {}", "array(".repeat(100_000)).parse::<Module>(),
        "nest at most 255 deep",
    );
    assert_refused(format!("dix 1\nfn @f()\n{}", "loop\n".repeat(100_000)).parse::<Module>(), "nest at most 1000 deep");
}

proptest! {
    #[test]
    fn any_name_and_constant_round_trips(name in "\\PC{1,12}", single: u32, double: u64, integer: i64, half in -7e4f32..7e4) {
        let mut b = Builder::new();
        let ty = b.struct_type(&name, &[Type::F32]).unwrap();
        b.private_variable(&name, ty).unwrap();
        b.begin_function(&name, &[], Type::VOID).unwrap();
        for constant in [f32::from_bits(single).into(), f64::from_bits(double).into(), integer.into(), (integer as i16).into(), Value::half(half)] {
            b.neg(constant).unwrap();
        }
        b.end().unwrap();
        let text = b.finish().unwrap().to_string();
        prop_assert_eq!(text.parse::<Module>().unwrap().to_string(), text);
    }

    /// Swapping words and lines keeps most of a shader sensible, which takes it further in than random bytes would.
    #[test]
    fn a_mangled_shader_compiles_or_is_refused_with_a_message(file in 0..shader_files().len(), edits: [(usize, usize, bool); 2]) {
        let mut text = std::fs::read_to_string(&shader_files()[file]).unwrap();
        for (from, to, by_line) in edits {
            let separator = if by_line { "\n" } else { " " };
            let mut pieces: Vec<_> = text.split(separator).collect();
            let count = pieces.len();
            pieces[to % count] = pieces[from % count];
            text = pieces.join(separator);
        }
        let compile_all = |module: Module| module.entry_points().try_for_each(|(name, stage)| {
            Compiler::new().compile(&module, Some(name), dixel::Target::new(stage, dixel::ShaderModel::V6_8)?).map(drop)
        });
        if let Err(error) = text.parse().and_then(compile_all) {
            prop_assert!(error.render("it", &text).starts_with("error: "));
        }
    }
}
