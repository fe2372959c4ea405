//! SPIR-V and GLSL, and the stages that a shader is linked to.

use std::path::Path;

use dixel_ir::bail;
use dixel_spirv::Neighbour;

use super::{Goal, Language, Made, Options, Product, Run, Source, options::Link};
use crate::{Code, Diagnostic, Error, Result, Severity, Stage, Target};

impl Options {
    fn for_spirv_reader<'a>(&'a self, neighbours: &'a [Neighbour]) -> dixel_spirv::Options<'a> {
        dixel_spirv::Options {
            entry_point: self.entry_point(),
            overrides: &self.overrides,
            registers: &self.vulkan.registers,
            registers_by_name: &self.vulkan.registers_by_name,
            push_constants: self.vulkan.push_constants,
            flips_y: self.vulkan.flips_y,
            patch_size: self.vulkan.patch_size,
            neighbours,
            clamps_indices: !self.naga.skips_index_clamps,
            bounds_loops: !self.naga.skips_loop_bounds,
            zeroes_workgroup_memory: !self.naga.skips_zeroing,
            describes_source: self.debug.describes_source(),
            tokens: None,
        }
    }
}

impl Run<'_> {
    pub(super) fn spirv(&mut self, source: &mut Source, bytes: &[u8]) -> Result<Made, Vec<Diagnostic>> {
        self.opened.push(source.path.clone());
        let neighbours = self.neighbours(source)?;
        let file = || source.path.to_string_lossy();
        let mut make = || {
            if self.goal == Goal::Output(Product::Dependencies) {
                return Ok(Made::nothing());
            }
            self.refuse_plain_functions()?;
            let options = self.options.for_spirv_reader(&neighbours);
            let (module, warnings) =
                dixel_spirv::translate_file(bytes, self.options.target, &options, &mut self.compiler.spirv_reader)?;
            for warning in warnings.into_iter().filter(|_| !self.options.is_quiet()) {
                let diagnostic = Diagnostic::new(Severity::Warning, Code::LeftOut, warning.message);
                self.diagnostics.push(diagnostic.in_file(file()).at(warning.location));
            }
            let Goal::Output(product) = self.goal else { return self.finish(module, None) };
            let made = self.output(product, &module, None);
            self.compiler.spirv_reader.take_back(module);
            made
        };
        make().map_err(|error| in_file(&error, &file()))
    }

    fn refuse_plain_functions(&self) -> Result<()> {
        if self.goal == Goal::Functions {
            bail!(Unsupported, "a module of plain functions is made from HLSL or WGSL");
        }
        Ok(())
    }

    /// Reads the shaders that this one is linked to, with the same macros and folders.
    pub(super) fn neighbours(&mut self, source: &mut Source) -> Result<Vec<Neighbour>, Vec<Diagnostic>> {
        let mut neighbours = Vec::new();
        for Link { path, contents } in &self.options.vulkan.links {
            let file = path.display().to_string();
            let bytes = match contents {
                Some(bytes) => bytes.to_vec(),
                None => source.open(path).map_err(|error| in_file(&Error::of(Code::File, error), &file))?,
            };
            neighbours.push(self.neighbour(source, path, &bytes)?);
        }
        Ok(neighbours)
    }

    fn neighbour(&mut self, source: &mut Source, path: &Path, bytes: &[u8]) -> Result<Neighbour, Vec<Diagnostic>> {
        let mut options = Options { entry_point: None, overrides: Vec::new(), language: None, ..self.options.clone() };
        options.vulkan.links.clear();
        let file = path.display().to_string();
        match Language::of(path) {
            Some(Language::Spirv) => {
                self.opened.push(path.to_owned());
                let neighbour = dixel_spirv::words(bytes)
                    .and_then(|words| dixel_spirv::neighbour(&words, options.target, &options.for_spirv_reader(&[])));
                neighbour.map_err(|error| in_file(&error, &file))
            }
            #[cfg(feature = "glsl")]
            None => self.glsl_neighbour(source, path, bytes, &options.for_spirv_reader(&[])),
            // Of the other languages, only a pixel shader tells its neighbours anything.
            _ => {
                let model = options.target.shader_model();
                let pixel = Target::new(Stage::Pixel, model).map_err(|error| in_file(&error.into(), &file))?;
                options.target = if options.target.has_native_16bit_types() {
                    pixel.with_native_16bit_types().unwrap_or(pixel)
                } else {
                    pixel
                };
                let other = Source::memory(path, bytes).with_callback(|path| source.open(path));
                let translated = self.compiler.translate(other, &options).map_err(|error| error.diagnostics())?;
                self.opened.extend(translated.opened);
                let no_shader = || in_file(&Error::of(Code::EntryPoint, "it has no entry point"), &file);
                Neighbour::of(&translated.module).ok_or_else(no_shader)
            }
        }
    }
}

#[cfg(feature = "glsl")]
impl Run<'_> {
    fn glsl_unit(&self, source: &Source, path: &Path) -> dixel_glsl::Unit {
        let stated = super::language::stage_of(path);
        dixel_glsl::Unit::new(
            self.options.for_preprocessor(source.root()),
            stated.unwrap_or(self.options.target.stage()),
        )
    }

    pub(super) fn glsl(&mut self, source: &mut Source, bytes: &[u8]) -> Result<Made, Vec<Diagnostic>> {
        let (path, neighbours) = (source.path.clone(), self.neighbours(source)?);
        let options = self.options.for_spirv_reader(&neighbours);
        let mut unit = self.glsl_unit(source, &path);
        let open = &mut |path: &Path| source.open(path);
        let made = match self.goal {
            Goal::Output(Product::Preprocessed) => unit.preprocess(&path, bytes, open).map(Made::text),
            Goal::Output(Product::Dependencies) => unit.preprocess(&path, bytes, open).map(|_| Made::nothing()),
            _ => self
                .refuse_plain_functions()
                .and_then(|()| unit.translate(&path, bytes, open, self.options.target, &options))
                .and_then(|module| self.finish(module, None)),
        };
        self.opened.splice(..0, unit.opened().map(Path::to_owned));
        let diagnostics = unit.diagnostics(made.as_ref().err());
        let Ok(made) = made else { return Err(diagnostics) };
        self.diagnostics.splice(..0, diagnostics);
        Ok(made)
    }

    fn glsl_neighbour(
        &mut self,
        source: &mut Source,
        path: &Path,
        bytes: &[u8],
        options: &dixel_spirv::Options,
    ) -> Result<Neighbour, Vec<Diagnostic>> {
        let mut unit = self.glsl_unit(source, path);
        let neighbour = unit.neighbour(path, bytes, &mut |path| source.open(path), self.options.target, options);
        self.opened.extend(unit.opened().map(Path::to_owned));
        neighbour.map_err(|error| unit.diagnostics(Some(&error)))
    }

    /// Whether a text with no `#version` is GLSL all the same.
    pub(super) fn reads_as_glsl(&self, source: &mut Source, bytes: &[u8]) -> bool {
        let path = source.path.clone();
        self.glsl_unit(source, &path).is_well_formed(&path, bytes, &mut |path| source.open(path))
    }
}

fn in_file(error: &Error, file: &str) -> Vec<Diagnostic> {
    let place =
        |diagnostic: Diagnostic| if diagnostic.file().is_some() { diagnostic } else { diagnostic.in_file(file) };
    error.diagnostics().into_iter().map(place).collect()
}
