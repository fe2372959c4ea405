//! One compilation, from dxc's arguments to the outputs that DXC gives for them.

use std::{ffi::OsString, fmt::Write, path::Path};

use dixel::{
    Compiled, Compiler, DebugInfo, Diagnostic, Language, Product, Severity, Source,
    arguments::{Arguments, Output, make_rule},
};

use crate::{
    blob::Blob,
    com::{HResult, Status, Unknown},
    includes, pool,
    result::{Kind, Outcome},
    text,
};

const DEFAULT_NAME: &str = "hlsl.hlsl";

/// The source is HLSL whatever its name. Reflection is always given apart, as if an output with no name asked for it.
const IMPLIED: [&str; 4] = ["-x", "hlsl", "-Fre", ""];

/// Whether a caller has a way to get a PDB. If not, `-Zi` embeds what it would hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Pdb {
    Taken,
    Lost,
}

pub fn compile(
    source: &[u8],
    code_page: u32,
    words: Vec<OsString>,
    handler: Option<&Unknown>,
    pdb: Pdb,
) -> Status<Outcome> {
    pool::with_compiler(|compiler| compile_with(compiler, source, code_page, words, handler, pdb))
}

fn compile_with(
    compiler: &mut Compiler,
    source: &[u8],
    code_page: u32,
    words: Vec<OsString>,
    handler: Option<&Unknown>,
    pdb: Pdb,
) -> Status<Outcome> {
    let words = IMPLIED.map(OsString::from).into_iter().chain(words);
    let arguments = match Arguments::parse(words, |path| std::fs::read(path)) {
        Ok(arguments) if arguments.asks_for_help() || arguments.asks_for_version() => {
            return Ok(Outcome::refusal(
                HResult::INVALID_ARGUMENT,
                "error: only the command has help and a version\n".into(),
            ));
        }
        Ok(arguments) => arguments,
        Err(error) => return Ok(Outcome::refusal(HResult::INVALID_ARGUMENT, messages(&error.diagnostics()))),
    };
    let (name, text) = (arguments.shader().unwrap_or(DEFAULT_NAME.as_ref()), text::source(source, code_page)?);
    let source = Source::memory(name, &text).with_callback(|path| includes::load(handler, path));
    let mut options = arguments.options().clone().with_language(Language::Hlsl);
    if pdb == Pdb::Taken && arguments.implies_embedding() {
        options = options.with_debug_info(DebugInfo::Separate);
    }
    let compiled = compiler.compile_source(source, &options);
    let outputs = Outputs { arguments: &arguments, name };
    let outcome = compiled.and_then(|compiled| outputs.of_success(compiled));
    Ok(outcome.unwrap_or_else(|error| outputs.common(HResult::FAIL, Vec::new(), &error.diagnostics())))
}

/// In clang's form. Notes that stand alone are left out, since some clients take any text for a failure.
fn messages(diagnostics: &[Diagnostic]) -> String {
    let mut text = String::new();
    for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.severity() > Severity::Note) {
        for line in [diagnostic].into_iter().chain(diagnostic.notes()) {
            writeln!(text, "{line}").expect("a string takes any text");
        }
    }
    text
}

struct Outputs<'a> {
    arguments: &'a Arguments,
    name: &'a Path,
}

impl Outputs<'_> {
    fn name_of(&self, output: Output) -> Option<&Path> {
        self.arguments.outputs().get(&output).map(|path| path.as_path()).filter(|path| !path.as_os_str().is_empty())
    }

    /// What even a compilation that fails has.
    fn common(&self, status: HResult, primary: Vec<u8>, diagnostics: &[Diagnostic]) -> Outcome {
        let (kind, blob, output) = match self.arguments.options().product() {
            Product::Preprocessed => (Kind::HLSL, Blob::utf8(primary), Output::Preprocessed),
            Product::Dependencies => (Kind::TEXT, Blob::utf8(primary), Output::Container),
            _ => (Kind::OBJECT, Blob::data(primary), Output::Container),
        };
        let mut outcome = Outcome::new(status, kind).with(Kind::REMARKS, Blob::utf8(""));
        outcome.add(kind, blob, self.name_of(output));
        outcome.add(Kind::ERRORS, Blob::utf8(messages(diagnostics)), self.name_of(Output::Messages));
        outcome
    }

    fn of_success(&self, mut compiled: Compiled) -> dixel::Result<Outcome> {
        let product = self.arguments.options().product();
        let others = (product == Product::Container).then(|| {
            [
                (Kind::HASH, Output::Hash, compiled.hash_data()),
                (Kind::REFLECTION, Output::Reflection, compiled.reflection_data()),
                (Kind::ROOT_SIGNATURE, Output::RootSignature, compiled.root_signature()),
            ]
        });
        let primary = match product {
            Product::Dependencies => make_rule(self.name_of(Output::Container).unwrap_or(self.name), &compiled.opened)?,
            _ => std::mem::take(&mut compiled.output),
        };
        let mut outcome = self.common(HResult::OK, primary, compiled.diagnostics());
        for (kind, output, bytes) in others.into_iter().flatten() {
            if let Some(bytes) = bytes {
                outcome.add(kind, Blob::data(bytes), self.name_of(output));
            }
        }
        if let Some(name) = compiled.pdb_name().map(str::to_owned) {
            outcome.add_later(Kind::PDB, move || Blob::data(compiled.pdb().unwrap_or_default()), Some(name.as_ref()));
            outcome.pdb_name = Some(name);
        }
        Ok(outcome)
    }
}
