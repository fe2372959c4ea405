//! dixel's stand-in for DXC's libraries, and the C client that tries them and Microsoft's alike.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use crate::{corpus, dxc::Version, dxref, in_repository, run};

/// It is optimised for corpora and for timing, and otherwise quick to build.
pub fn is_optimised() -> bool {
    corpus::is_given() || !cfg!(debug_assertions)
}

/// Builds the libraries and the client, once.
fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let profile = if is_optimised() { "release" } else { "dev" };
        let output = run(Command::new(in_repository("conformance/tools/dxcompiler/build")).arg(profile));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        in_repository("conformance/target/dxcompiler").join(profile)
    });
    &FOLDER
}

/// The folder with `libdxcompiler.so` and `libdxil.so`.
pub fn for_linux() -> PathBuf {
    folder().join("linux")
}

/// The folder with `dxcompiler.dll` and `dxil.dll`.
pub fn for_windows() -> PathBuf {
    folder().join("windows")
}

/// The folder of a version's DLLs, as Wine spells it.
pub fn in_wine(version: Version) -> String {
    format!("Z:{}", dxref::dxref_with(version, "folder", &[""; 0]).trim_end())
}

/// The client for Linux, with the verb and the libraries as its first arguments. `wrapper` runs it.
pub fn native_client(wrapper: &[&str], verb: &str) -> Command {
    let mut command = Command::new("env");
    command.args(wrapper).arg(folder().join("client")).arg(verb).arg(for_linux());
    command
}

/// The client under Wine, likewise.
pub fn wine_client(version: Version, verb: &str) -> Command {
    let mut command = Command::new(crate::tool_path("dxref"));
    command.arg("wine").arg(folder().join("client.exe")).arg(verb).arg(in_wine(version));
    command
}

/// What a client prints in a folder. It must come to its end.
pub fn transcript(mut client: Command, folder: &Path, arguments: &[&OsStr]) -> String {
    let output = run(client.args(arguments).current_dir(folder));
    let text = String::from_utf8_lossy(&output.stdout);
    match text.strip_suffix("done\n").filter(|_| output.status.success()) {
        Some(text) => text.to_owned(),
        None => panic!("{client:?} ends early:\n{text}{}", String::from_utf8_lossy(&output.stderr)),
    }
}

/// What a client prints before it ends, crashes or has taken two minutes.
pub fn partial_transcript(client: Command) -> String {
    let mut limited = Command::new("timeout");
    limited.arg("120").arg(client.get_program()).args(client.get_args());
    limited.current_dir(client.get_current_dir().unwrap_or(Path::new(".")));
    let text = String::from_utf8_lossy(&run(&mut limited).stdout).into_owned();
    text.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines).to_owned()
}
