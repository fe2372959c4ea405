//! Our validator, held against Microsoft's. `docs/validation.md` has the figures that these print.

mod containers;
#[path = "../../../tests/properties/faults/mod.rs"]
mod faults;
mod faulty;
mod listing;
#[path = "../../../tests/properties/modules/mod.rs"]
mod modules;
mod rules;

use dixel::Compiler;
use dixel_conformance::{Scratch, dxref};
use dixel_validator_shim::validate;

#[test]
fn no_false_alarm() {
    let all = containers::all();
    let alarms = all.iter().filter_map(|it| Some(format!("{}:\n{}", it.file.display(), validate(&it.bytes).err()?)));
    let (alarms, from_dxc) = (alarms.collect::<Vec<_>>(), all.iter().filter(|it| it.is_from_dxc).count());
    println!("{} false alarms on {from_dxc} containers from DXC and {} from dixel", alarms.len(), all.len() - from_dxc);
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}

/// A fault of the writer that our validator misses would be signed. Random IR goes where no shader of ours does.
#[test]
fn what_we_accept_of_random_modules_is_valid() {
    let (scratch, mut compiler) = (Scratch::new("random-modules"), Compiler::new());
    let accepted = (0..containers::quick_or_long(600, 10_000)).filter_map(|seed| {
        let (module, target) = modules::generate(seed)?;
        let container = compiler.compile(&module, None, target).ok()?;
        validate(&container).is_ok().then(|| scratch.write(&format!("{seed}.dxil"), container))
    });
    let files: Vec<_> = accepted.collect();
    dxref::assert_valid(&files);
    println!("dxil.dll accepts all {} random modules that we accept", files.len());
    assert!(files.len() > 300);
}
