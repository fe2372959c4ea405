//! `.dix` text: it round-trips, and what compiles is valid.
#![no_main]

use dixel::{ShaderModel, Stage, Target, ir::Module};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let module = match text.parse::<Module>() {
        Ok(module) => module,
        Err(error) => return drop(error.render("it.dix", text)),
    };
    let printed = module.to_string();
    assert_eq!(printed.parse::<Module>().unwrap().to_string(), printed);
    let model = ShaderModel::new(6, text.len() as u8 % 9).unwrap();
    let entry_points = module.entry_points().map(|(name, stage)| (Some(name), stage));
    for (name, stage) in entry_points.chain([(None, Stage::Library)]) {
        if let Ok(target) = Target::new(stage, model) {
            dixel_fuzz::compile(&module, name, target);
        }
    }
});
