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
use dixel_conformance::{Scratch, dxc::Version, dxref};
use dixel_validator_shim::validate;

/// Makes a test of each comparison with one release of Microsoft's validator.
macro_rules! against {
    ($module:ident, $version:expr) => {
        mod $module {
            use super::*;

            #[test]
            fn there_is_no_false_alarm() {
                no_false_alarm($version);
            }

            #[test]
            fn we_refuse_what_microsoft_refuses() {
                faulty::compare_verdicts($version);
            }

            #[test]
            fn writing_bitcode_again_does_no_damage() {
                faulty::rewrite_unedited($version);
            }

            #[test]
            fn a_broken_rule_is_named() {
                rules::break_each($version);
            }

            #[test]
            fn the_code_is_listed_as_dxc_lists_it() {
                listing::compare($version);
            }
        }
    };
}

against!(dxc_1_8, Version::V1_8);
against!(dxc_1_9, Version::V1_9);

fn no_false_alarm(version: Version) {
    let all = containers::all(version);
    let alarms = all.iter().filter_map(|it| Some(format!("{}:\n{}", it.file.display(), validate(&it.bytes).err()?)));
    let (alarms, from_dxc) = (alarms.collect::<Vec<_>>(), all.iter().filter(|it| it.is_from_dxc).count());
    let (name, from_dixel) = (version.name(), all.len() - from_dxc);
    println!("{} false alarms on {from_dxc} containers from DXC {name} and {from_dixel} from dixel", alarms.len());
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
    dxref::assert_valid_with(Version::V1_9, &files);
    println!("dxil.dll accepts all {} random modules that we accept", files.len());
    assert!(files.len() > 300);
}
