//! Compiling one file, and writing what its flags ask for.

use std::{ffi::OsString, path::Path};

use dixel::{
    Compiled, Compiler,
    arguments::{Action, Arguments, Output},
};

use crate::{Failure, depfile, files, files::Outputs, header, help, print, tell};

pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let mut arguments = Arguments::parse(words, &mut files::read)?;
    arguments.hlsl.lists_folders = true;
    match arguments.action {
        Action::Help => return print(help::full()),
        Action::Version => return print(concat!("dixel ", env!("CARGO_PKG_VERSION"), "\n")),
        _ => {}
    }
    let mut inputs = arguments.response_files.clone();
    let outcome = arguments.run(&mut Compiler::new(), &mut |path| {
        inputs.push(path.to_owned());
        files::read(path)
    });
    let mut outputs = Outputs::sparing(inputs);
    let messages = outcome.as_ref().map_or_else(|error| format!("{error}\n"), |compiled| compiled.warnings.clone());
    match arguments.outputs.get(&Output::Messages) {
        Some(path) => outputs.add(path, messages.as_bytes())?,
        None => tell(&messages),
    }
    match outcome {
        Ok(compiled) => deliver(&arguments, &compiled, outputs),
        Err(_) => outputs.commit().and(Err(Failure::Input(String::new()))),
    }
}

fn deliver(arguments: &Arguments, compiled: &Compiled, mut outputs: Outputs) -> Result<(), Failure> {
    use Output::*;
    // The first of these that is asked for is the target of a depfile's rule.
    let products: &[Output] = match arguments.action {
        Action::Preprocess => &[Preprocessed],
        Action::PrintIr => &[Container, Listing],
        _ => &[Container, Header, Listing, RootSignature],
    };
    let asked: Vec<(Output, &Path)> =
        products.iter().filter_map(|kind| Some((*kind, arguments.outputs.get(kind)?.as_path()))).collect();
    let rule = || depfile::rule(asked.first().map_or(&arguments.shader, |&(_, path)| path), &compiled.opened);
    let contents = |kind| match kind {
        Listing if arguments.action == Action::Compile => {
            dixel::validation::disassemble(&compiled.output).map(Vec::from).map_err(Failure::input)
        }
        Header => {
            let default = format!("g_{}", arguments.hlsl.entry.as_deref().unwrap_or("main"));
            header::array(arguments.header_variable.as_ref().unwrap_or(&default), &compiled.output).map(Vec::from)
        }
        RootSignature => (compiled.root_signature.clone())
            .ok_or_else(|| Failure::in_file(&arguments.shader, "it has no root signature for -Frs to write")),
        _ => Ok(compiled.output.clone()),
    };

    // The depfile goes first, so that no new output ever stands beside an old list of its inputs.
    match (arguments.outputs.get(&Depfile), arguments.action) {
        (Some(path), _) => outputs.add(path, &rule()?)?,
        (None, Action::ListDependencies) => print(rule()?)?,
        (None, _) if asked.is_empty() => print(contents(Listing)?)?,
        (None, _) => {}
    }
    if arguments.action != Action::ListDependencies {
        asked.iter().rev().try_for_each(|&(kind, path)| outputs.add(path, &contents(kind)?))?;
    }
    outputs.commit()
}
