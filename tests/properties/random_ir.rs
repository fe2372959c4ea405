//! Any IR that the verifier accepts.

use dixel::{Code, Compiler, ir::Module, validation::validate};

use crate::{modules::generate, seeds::for_each_seed};

/// Why a well-formed module may not compile.
const REASONS: [Code; 6] = [Code::Target, Code::Stage, Code::Signature, Code::Resource, Code::ControlFlow, Code::Dxil];

#[test]
fn it_compiles_to_a_valid_container_or_is_refused_for_a_stated_reason() {
    let (mut compiler, mut valid, mut failures) = (Compiler::new(), 0, Vec::new());
    let cases = for_each_seed(1500, |seed| {
        let Some((module, target)) = generate(seed) else { return };
        match compiler.compile(&module, None, target).map(|container| validate(&container)) {
            Ok(Ok(())) => valid += 1,
            Ok(Err(faults)) => failures.push(format!("seed {seed}, {target}: {faults}")),
            Err(error) if REASONS.contains(&error.code()) => {}
            Err(error) => failures.push(format!("seed {seed}, {target}: {error}")),
        }
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(valid > cases / 3, "only {valid} modules compile");
}

#[test]
fn its_text_reads_back_as_the_same_module() {
    for_each_seed(300, |seed| {
        let Some((module, target)) = generate(seed) else { return };
        let text = module.to_string();
        let again: Module = text.parse().unwrap_or_else(|error: dixel::Error| panic!("{}", error.render("it", &text)));
        assert_eq!(again.to_string(), text);
        let [first, second] = [module, again].map(|module| Compiler::new().compile(&module, None, target).ok());
        assert!(first == second, "it compiles to other bytes:\n{text}");
    });
}
