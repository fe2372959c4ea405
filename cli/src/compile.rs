//! Compiling one file, and writing what its flags ask for.

use std::{ffi::OsString, mem::ManuallyDrop, path::Path};

use dixel::{
    Compiled, Compiler, Product, Source,
    arguments::{Arguments, Output, make_rule},
};

use crate::{Failure, files, files::Outputs, header, help, print, tell};

pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let arguments = Arguments::parse(words, files::read)?;
    if arguments.asks_for_help() {
        return print(help::full());
    }
    if arguments.asks_for_version() {
        return print(format!("dixel {}\n", dixel::VERSION));
    }
    let mut inputs = arguments.response_files().to_vec();
    let source = Source::file(arguments.shader()?).with_file_system("").with_callback(|path| {
        inputs.push(path.to_owned());
        files::read(path)
    });
    // The process ends soon, which frees its memory faster.
    let outcome = ManuallyDrop::new(Compiler::new()).compile_source(source, arguments.options());
    let mut outputs = Outputs::sparing(inputs);
    let messages = outcome.as_ref().map_or_else(|error| format!("{error}\n"), |compiled| compiled.warnings.clone());
    match arguments.outputs().get(&Output::Messages) {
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
    let product = arguments.options().product();
    // The first of these that is asked for is the target of a depfile's rule.
    let kinds: &[Output] = match product {
        Product::Preprocessed => &[Preprocessed],
        Product::Ir => &[Container, Listing],
        _ => &[Container, Header, Listing, RootSignature, Reflection, Hash],
    };
    let asked: Vec<(Output, &Path)> =
        kinds.iter().filter_map(|kind| Some((*kind, arguments.outputs().get(kind)?.as_path()))).collect();
    let target = asked.first().map_or(arguments.shader()?, |&(_, path)| path);
    let rule = || make_rule(target, compiled.opened.iter().chain(arguments.response_files())).map_err(Failure::input);

    // The depfile goes first, so that no new output ever stands beside an old list of its inputs.
    match (arguments.outputs().get(&Depfile), product) {
        (Some(path), _) => outputs.add(path, &rule()?)?,
        (None, Product::Dependencies) => print(rule()?)?,
        (None, _) if asked.is_empty() => print(contents(Listing, arguments, compiled)?.unwrap_or_default())?,
        (None, _) => {}
    }
    if let Some(path) = compiled.pdb_name().and_then(|name| arguments.pdb_path(name))
        && let Some(pdb) = compiled.pdb()
    {
        outputs.add_with_folder(&path, &pdb)?;
    }
    for &(kind, path) in asked.iter().rev().filter(|_| product != Product::Dependencies) {
        if let Some(contents) = contents(kind, arguments, compiled)? {
            outputs.add(path, &contents)?;
        }
    }
    outputs.commit()
}

/// `None` if the compilation has no such thing. As in dxc, its file is then left alone.
fn contents(kind: Output, arguments: &Arguments, compiled: &Compiled) -> Result<Option<Vec<u8>>, Failure> {
    let options = arguments.options();
    Ok(match (kind, options.product()) {
        (Output::Listing, Product::Container) if options.target().vulkan().is_some() => {
            return Err(Failure::input(
                "dixel has no listing of SPIR-V; write the module with -Fo, and read it with spirv-dis",
            ));
        }
        (Output::Listing, Product::Container) => {
            Some(dixel::validation::disassemble(&compiled.output).map_err(Failure::input)?.into())
        }
        (Output::Listing, Product::RootSignature) => None,
        (Output::Header, _) => {
            let default = format!("g_{}", options.entry_point().unwrap_or("main"));
            Some(header::array(arguments.header_variable().unwrap_or(&default), &compiled.output)?.into())
        }
        (Output::RootSignature, _) => compiled.root_signature(),
        (Output::Reflection, _) => compiled.reflection_data(),
        (Output::Hash, _) => compiled.hash_data(),
        _ => Some(compiled.output.clone()),
    })
}
