//! Truncated and altered containers, `.dix` text and HLSL: an error or a result, never a panic.

use dixel::{Compiler, ir::Module, validation};
use fastrand::Rng;

use crate::{
    Shader,
    faults::{self, Area},
    seeds::{alter, for_each_seed},
};

fn containers() -> Vec<Vec<u8>> {
    Shader::all().iter().map(|shader| shader.compile(&mut Compiler::new())).collect()
}

/// Gives a container to everything that reads one, and says whether it is valid.
fn read(container: &[u8]) -> bool {
    let _ = (dixel::reflect(container), validation::disassemble(container));
    let mut signed = container.to_vec();
    match validation::sign(&mut signed) {
        Ok(()) => validation::validate(&signed).unwrap(),
        Err(faults) => {
            assert_eq!(signed, container, "an invalid container was changed");
            assert!(faults.iter().all(|fault| !fault.message().is_empty() && !fault.message().contains('\n')));
        }
    }
    validation::validate(container).is_ok()
}

#[test]
fn a_container_cut_anywhere_is_invalid() {
    for container in containers() {
        assert!(read(&container));
        assert!((0..container.len()).step_by(7).all(|length| !read(&container[..length])));
    }
}

#[test]
fn a_container_with_any_bit_changed_is_invalid() {
    let containers = containers();
    for_each_seed(1000, |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut container = rng.choice(&containers).unwrap().clone();
        let at = rng.usize(..container.len());
        container[at] ^= 1 << rng.u32(..8);
        assert!(!read(&container));
    });
}

#[test]
fn a_container_with_edited_records_is_read_or_refused() {
    let (containers, mut refused) = (containers(), 0);
    let cases = for_each_seed(1000, |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut container = rng.choice(&containers).unwrap().clone();
        for _ in 0..rng.u32(1..3) {
            container = faults::damage(&container, rng.choice(Area::ALL).unwrap(), &mut rng).unwrap_or(container);
        }
        refused += u64::from(!read(&container));
    });
    assert!(refused > cases / 2, "only {refused} edits made a fault");
}

/// Each altered shader must be refused with a message or compile to a valid container, and both must happen.
fn judge_altered(compile: impl Fn(&Shader, &mut Rng) -> (String, Result<Vec<u8>, String>)) {
    let (shaders, mut valid) = (Shader::all(), 0);
    let cases = for_each_seed(1500, |seed| {
        let mut rng = Rng::with_seed(seed);
        let (text, outcome) = compile(rng.choice(&shaders).unwrap(), &mut rng);
        match outcome.map(|container| validation::validate(&container)) {
            Ok(Ok(())) => valid += 1,
            Ok(Err(faults)) => panic!("{faults}\n{text}"),
            Err(printed) => assert!(printed.lines().any(|line| line.starts_with("error: ")), "{printed}"),
        }
    });
    assert!((cases / 20..cases / 2).contains(&valid), "{valid} of {cases} compile");
}

#[test]
fn altered_dix_is_refused_or_valid() {
    const STRANGERS: [&str; 9] = ["4294967295 ", "0 ", "-1 ", "1e99 ", "\"", "é", "\0", "[", "end\n"];
    judge_altered(|shader, rng| {
        let text = alter(&shader.text, &STRANGERS, rng);
        let compile = |module: Module| Compiler::new().compile(&module, shader.entry.as_deref(), shader.target);
        let outcome = text.parse().and_then(compile).map_err(|error| error.render("it.dix", &text));
        (text, outcome)
    });
}

#[test]
fn altered_hlsl_is_refused_or_valid() {
    const STRANGERS: [&str; 14] = [
        "4294967295 ",
        "0 ",
        "-1 ",
        "1e99 ",
        "\"",
        "é",
        "\0",
        "[",
        "{",
        "\n#",
        "inout ",
        "static ",
        "double ",
        "void ",
    ];
    judge_altered(|shader, rng| {
        let text = alter(&shader.twin, &STRANGERS, rng);
        let outcome = shader.compile_hlsl(&mut Compiler::new(), &text).map_err(|error| error.to_string());
        (text, outcome)
    });
}
