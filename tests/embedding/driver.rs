//! Typed options in, and values out.

use std::{io, path::Path};

use dixel::{Code, Compiled, Compiler, Language, Options, Severity, Source, arguments::Arguments};

use crate::compute;

const MAIN: &str = "[numthreads(1, 1, 1)] void main()";

fn compile(name: &str, text: &str, options: &Options) -> dixel::Result<Compiled> {
    Compiler::new().compile_source(Source::memory(name, text), options)
}

#[test]
fn an_error_is_data_in_every_language() {
    for (name, text, code, line, column) in [
        ("a.hlsl", format!("// é\n{MAIN} {{ /* é */ nowhere(); }}"), Code::Undeclared, 2, 45),
        ("a.hlsl", format!("{MAIN} {{ int a = 1 }}"), Code::Syntax, 1, 45),
        ("a.hlsl", "\n#include \"b.h\"".into(), Code::Include, 2, 10),
        ("a.hlsl", format!("{MAIN} {{\n discard; }}"), Code::Stage, 2, 2),
        ("a.wgsl", "\nfn f() { let a = b; }".into(), Code::Language, 2, 18),
        ("a.dix", "dix 1\nfn @f()\n  %a = add 1, 1.0\nend".into(), Code::Ir, 3, 3),
    ] {
        let error = compile(name, &text, &Options::new(compute())).unwrap_err();
        let [diagnostic] = &error.diagnostics()[..] else { panic!("{error}") };
        let found =
            (diagnostic.severity(), diagnostic.code(), diagnostic.file(), diagnostic.line(), diagnostic.column());
        assert_eq!(found, (Severity::Error, code, Some(name), Some(line), Some(column)), "{error}");
        assert_eq!((error.code(), diagnostic.render().trim_end()), (code, &*error.to_string()));
        assert!(diagnostic.to_string().starts_with(&format!("{name}:{line}:{column}: error: ")));
    }
}

#[test]
fn a_warning_keeps_its_code_when_it_is_made_an_error() {
    let (text, options) = (format!("#define A 1\n#define A 2\n{MAIN} {{}}"), Options::new(compute()));
    let warned = compile("a.hlsl", &text, &options).unwrap();
    let failed = compile("a.hlsl", &text, &options.with_warnings_as_errors()).unwrap_err();
    let kinds = [warned.diagnostics(), &failed.diagnostics()].map(|all| (all.len(), all[0].severity(), all[0].code()));
    assert_eq!(kinds, [(1, Severity::Warning, Code::MacroRedefined), (1, Severity::Error, Code::MacroRedefined)]);
}

#[test]
fn paths_reach_the_callback_as_the_manual_says() {
    let text = format!(
        "#include \"engine://x.h\"\n#include \"sub\\\\..\\\\once.h\"\n#include \"once.h\"\n#include <far.h>\n{MAIN} {{}}"
    );
    let mut asked = Vec::new();
    let open = |path: &Path| {
        asked.push(path.to_str().unwrap().to_owned());
        Ok(match path.to_str().unwrap().replace('\\', "/").as_str() {
            "engine://x.h" => b"#include \"near.h\"".to_vec(),
            "shaders/sub/../once.h" => b"#pragma once\nstruct Once {};".to_vec(),
            "engine://near.h" | "second/far.h" => Vec::new(),
            _ => return Err(io::ErrorKind::NotFound.into()),
        })
    };
    let options = Options::new(compute()).with_include_folder("first").with_include_folder("second");
    let compiled =
        Compiler::new().compile_source(Source::memory("shaders/a.hlsl", &text).with_callback(open), &options);
    assert_eq!(compiled.unwrap().opened.len(), 5);
    let wanted = ["engine://x.h", "engine://near.h", "shaders/sub/../once.h", "first/far.h", "second/far.h"];
    assert_eq!(Vec::from_iter(asked.iter().map(|path| path.replace('\\', "/"))), wanted);
}

#[test]
fn arguments_are_options() {
    let text = "[RootSignature(\"UAV(u0)\")] [numthreads(N, 1, 1)] void fill() {}";
    let arguments = Arguments::parse(["-T cs_6_0", "-Efill", "-DN=8", "-Qstrip_rootsignature", "-x", "hlsl"], |path| {
        std::fs::read(path)
    });
    let typed = Options::new(compute()).with_entry_point("fill").with_define("N", 8).with_language(Language::Hlsl);
    let parsed = compile("a.wgsl", text, arguments.unwrap().options()).unwrap();
    assert!(parsed.output == compile("a.wgsl", text, &typed.without_root_signature()).unwrap().output);
    assert_eq!(parsed.reflection().unwrap().threads, Some([8, 1, 1]));
    assert!(dixel::reflect(&parsed.output).unwrap().root_signature.is_none());
    assert_eq!(dixel::root_signature::deserialize(&parsed.root_signature().unwrap()).unwrap().parameters.len(), 1);
    assert!(parsed.output.windows(16).any(|bytes| bytes == parsed.hash().unwrap()));
}
