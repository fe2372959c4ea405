//! HLSL, through its front end.

use std::path::Path;

use dixel_hlsl::{Open, Recall, Unit};

use super::{Compiled, Goal, Made, Product, Run, Source};
use crate::{Diagnostic, Result, root_signature};

/// Gives what came of an earlier shader with this fingerprint.
pub type Earlier<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Compiled>;

impl Run<'_> {
    pub(super) fn hlsl(&mut self, source: &mut Source, bytes: &[u8]) -> Result<Made, Vec<Diagnostic>> {
        let options = dixel_hlsl::Options {
            entry: self.options.entry_point.clone(),
            text: self.options.for_preprocessor(source.root()),
            yields_functions: self.goal == Goal::Functions,
            describes_source: self.options.debug.describes_source(),
            ..self.options.hlsl.clone()
        };
        let mut unit = Unit::new(options, self.options.target, std::mem::take(&mut self.compiler.hlsl));
        let path = source.path.clone();
        let open = &mut |path: &Path| source.open(path);
        let made = match self.goal {
            Goal::Output(Product::Preprocessed) => unit.preprocess(&path, bytes, open).map(Made::text),
            Goal::Output(Product::Dependencies) => unit.preprocess(&path, bytes, open).map(|_| Made::nothing()),
            Goal::Output(Product::RootSignature) => unit
                .root_signature(&path, bytes, open)
                .and_then(|signature| root_signature::serialize(&signature))
                .map(|output| Made::Output { output, unstripped: None }),
            _ => self.translate_hlsl(&mut unit, &path, bytes, open),
        };
        self.opened.extend(unit.opened().map(Path::to_owned));
        let diagnostics = unit.diagnostics(made.as_ref().err());
        self.compiler.hlsl = unit.into_buffers();
        let Ok(made) = made else { return Err(diagnostics) };
        self.diagnostics.splice(..0, diagnostics);
        Ok(made)
    }

    fn translate_hlsl(&mut self, unit: &mut Unit, path: &Path, bytes: &[u8], open: &mut Open) -> Result<Made> {
        let mut recalled = Compiled::default();
        let mut recall = self.earlier.take().map(|earlier| {
            |fingerprint: &[u8]| {
                recalled = earlier(fingerprint)?;
                Some(std::mem::take(&mut recalled.token_warnings))
            }
        });
        let recall = recall.as_mut().map(|recall| recall as Recall);
        let module = unit.translate(path, bytes, open, &mut self.compiler.headers, recall)?;
        self.token_warnings = unit.warnings();
        match module {
            // The front end has chosen the entry point already.
            Some(module) => self.finish(module, None),
            None => Ok(Made::Output { output: recalled.output, unstripped: recalled.unstripped }),
        }
    }
}
