//! Any IR that the verifier accepts.

use dixel::{Compiler, ir::Module, validation::validate};

use crate::{modules::generate, seeds::for_each_seed};

/// Why a well-formed module may not compile. Each is a part of a message.
const REASONS: &[&str] = &[
    // The target lacks something.
    "needs shader model",
    "needs validator version",
    "needs native 16-bit types",
    "is not available in a",
    "outside a pixel shader",
    "cannot hold native 16-bit types",
    // DXIL forbids it.
    "never stops",
    "never writes its output",
    "cannot write private variable",
    "cannot have a counter",
    "do not divide into quads",
    "outside -8 to 7",
    "at most one depth",
    "conservative depth",
    "both incremented and decremented",
    "no output is in stream",
    "cannot be used together with",
    "must stand once",
    // The stage decides how a varying is read and written.
    "cannot read its",
    "cannot write its",
    "needs `vertex` here",
    "takes no `vertex` here",
    "`vertex` must be the constant",
    "must be flat to be read at a vertex",
    " has 2 indices",
    " has 3 indices",
    // Only inlining shows which resource a handle is.
    "), not a ",
    // A varying does not suit its semantic.
    "must be one ",
    "must be made of floats",
    "must be three floats",
    "must be four floats",
    " interpolation",
    "cannot be interpolated anew",
];

#[test]
fn it_compiles_to_a_valid_container_or_is_refused_for_a_stated_reason() {
    let (mut compiler, mut valid, mut failures) = (Compiler::new(), 0, Vec::new());
    let cases = for_each_seed(1500, |seed| {
        let Some((module, target)) = generate(seed) else { return };
        match compiler.compile(&module, None, target).map(|container| validate(&container)) {
            Ok(Ok(())) => valid += 1,
            Ok(Err(faults)) => failures.push(format!("seed {seed}, {target}: {faults}")),
            Err(error) if REASONS.iter().any(|reason| error.to_string().contains(reason)) => {}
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
