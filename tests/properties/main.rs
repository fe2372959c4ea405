//! What must hold for any input. Every case comes from a seed, which a failure names.
//!
//! `DIXEL_CASES=100000` tries that many of each, in place of the few that are quick.

mod damaged;
mod determinism;
mod faults;
mod modules;
mod random_ir;
mod seeds;

use std::{fs, path::Path};

use dixel::{Compiler, Target, ir::Module};

/// An entry point of one of the tests' shaders.
struct Shader {
    text: String,
    /// The same shader in HLSL.
    twin: String,
    entry: Option<String>,
    target: Target,
}

impl Shader {
    /// Each `// compile: ENTRY PROFILE FLAGS` line of the `.dix` files.
    fn all() -> Vec<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = fs::read_dir(root.join("tests/shaders")).unwrap();
        let mut files: Vec<_> = folder.map(|file| file.unwrap().path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "dix"));
        files.sort();
        let mut shaders = Vec::new();
        for file in files {
            let twin = root.join("conformance/twins").join(file.with_extension("hlsl").file_name().unwrap());
            let [text, twin] = [file, twin].map(|file| fs::read_to_string(file).unwrap());
            for line in text.lines().filter_map(|line| line.strip_prefix("// compile: ")) {
                let words: Vec<_> = line.split(' ').collect();
                let target: Target = words[1].parse().unwrap();
                let target = if words.len() > 2 { target.with_native_16bit_types().unwrap() } else { target };
                let entry = (words[0] != "-").then(|| words[0].to_owned());
                shaders.push(Self { text: text.clone(), twin: twin.clone(), entry, target });
            }
        }
        assert!(shaders.len() > 10);
        shaders
    }

    fn compile(&self, compiler: &mut Compiler) -> Vec<u8> {
        compiler.compile(&self.text.parse::<Module>().unwrap(), self.entry.as_deref(), self.target).unwrap()
    }

    /// Compiles `text` as the twin is compiled, and leaves validating it to the caller.
    fn compile_hlsl(&self, compiler: &mut Compiler, text: &str) -> dixel::Result<Vec<u8>> {
        let profile = self.target.to_string();
        let mut arguments = vec!["it.hlsl", "-Vd", "-T", &profile];
        arguments.extend(self.entry.iter().flat_map(|entry| ["-E", entry]));
        arguments.extend(self.target.has_native_16bit_types().then_some("-enable-16bit-types"));
        Ok(compiler.compile_file(arguments, |_| Ok(text.into()))?.output)
    }
}
