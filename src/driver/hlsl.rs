//! HLSL, through its front end.

use std::path::Path;

use dixel_hlsl::Unit;

use super::{Goal, Made, Product, Run, Source};
use crate::{Diagnostic, Result, root_signature};

impl Run<'_> {
    pub(super) fn hlsl(&mut self, source: &mut Source, bytes: &[u8]) -> Result<Made, Vec<Diagnostic>> {
        let options = dixel_hlsl::Options {
            entry: self.options.entry_point.clone(),
            text: self.options.for_preprocessor(source.root()),
            yields_functions: self.goal == Goal::Functions,
            describes_source: self.options.debug.describes_source(),
            ..self.options.hlsl.clone()
        };
        let mut unit = Unit::new(&options, self.options.target, std::mem::take(&mut self.compiler.hlsl));
        let path = source.path.clone();
        let open = &mut |path: &Path| source.open(path);
        let made = match self.goal {
            Goal::Output(Product::Preprocessed) => unit.preprocess(&path, bytes, open).map(Made::text),
            Goal::Output(Product::Dependencies) => unit.preprocess(&path, bytes, open).map(|_| Made::nothing()),
            Goal::Output(Product::RootSignature) => unit
                .root_signature(&path, bytes, open)
                .and_then(|signature| root_signature::serialize(&signature))
                .map(|output| Made::Output { output, unstripped: None }),
            // The front end has chosen the entry point already.
            _ => unit
                .translate(&path, bytes, open, &mut self.compiler.headers)
                .and_then(|module| self.finish(module, None)),
        };
        self.opened.extend(unit.opened().map(Path::to_owned));
        let diagnostics = unit.diagnostics(made.as_ref().err());
        self.compiler.hlsl = unit.into_buffers();
        let Ok(made) = made else { return Err(diagnostics) };
        self.diagnostics.splice(..0, diagnostics);
        Ok(made)
    }
}
