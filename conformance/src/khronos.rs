//! glslang and SPIRV-Tools.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Once,
};

use crate::Scratch;

/// Gives what the program printed, as an error if it failed.
pub fn run(program: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String, String> {
    static INSTALL: Once = Once::new();
    let output = crate::run(crate::tool("khronos", &INSTALL).arg(program).args(arguments));
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(printed) } else { Err(printed) }
}

/// Writes the module beside its source, whose extension names the stage. `environment` is such as `vulkan1.0`.
pub fn glslang(source: &Path, environment: &str) -> PathBuf {
    let module = source.with_added_extension("spv");
    let arguments = [source.as_os_str(), "--target-env".as_ref(), environment.as_ref(), "-o".as_ref(), module.as_ref()];
    run("glslang", arguments).unwrap_or_else(|message| panic!("{message}"));
    module
}

/// Writes the module of a `.spvasm` file, which must be valid.
pub fn assemble(scratch: &Scratch, text: &Path) -> PathBuf {
    let module = scratch.path(&text.with_extension("spv").file_name().unwrap().to_string_lossy());
    let arguments = [text.as_os_str(), "--target-env".as_ref(), "vulkan1.1".as_ref(), "-o".as_ref(), module.as_ref()];
    run("spirv-as", arguments).and_then(|_| run("spirv-val", [&module])).unwrap_or_else(|message| panic!("{message}"));
    module
}

/// Writes what `spirv-opt -O` makes of a module beside it.
pub fn optimise(module: &Path) -> PathBuf {
    let optimised = module.with_extension("opt.spv");
    let arguments =
        [module.as_os_str(), "-O".as_ref(), "--scalar-block-layout".as_ref(), "-o".as_ref(), optimised.as_ref()];
    run("spirv-opt", arguments).unwrap_or_else(|message| panic!("{}: {message}", module.display()));
    optimised
}
