use dixel::{Compiler, ir::Module};

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Compiles for a profile, and writes `NAME.dxil` into the folder given on the command line or the current one.
pub fn save(name: &str, module: &Module, profile: &str) -> Outcome {
    let folder = std::path::PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    let path = folder.join(name).with_extension("dxil");
    std::fs::write(&path, Compiler::new().compile(module, None, profile.parse()?)?)?;
    println!("wrote {}", path.display());
    Ok(())
}
