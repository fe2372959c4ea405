//! Recompiles a shader whenever it or one of its includes changes, as a game would between frames.
//!
//! ```sh
//! cargo run --features hlsl --example hot_reload -- examples/pipeline/blur.hlsl -T cs_6_0 -I examples/pipeline/include
//! ```

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use dixel::{Compiled, Compiler};

struct LiveShader {
    compiler: Compiler,
    arguments: Vec<OsString>,
    /// Every path that the last compilation asked for, even in vain, and when its file had been changed.
    watched: Option<Vec<(PathBuf, Option<SystemTime>)>>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

impl LiveShader {
    fn new(arguments: Vec<OsString>) -> Self {
        Self { compiler: Compiler::new(), arguments, watched: None }
    }

    /// Compiles, unless nothing has changed since the last time.
    fn poll(&mut self) -> Option<dixel::Result<Compiled>> {
        if self.watched.as_ref().is_some_and(|watched| watched.iter().all(|(path, time)| modified(path) == *time)) {
            return None;
        }
        let watched = self.watched.insert(Vec::new());
        Some(self.compiler.compile_file(&self.arguments, |path| {
            // The time is taken first, so that an edit during the compilation is noticed next time.
            watched.push((path.to_owned(), modified(path)));
            fs::read(path)
        }))
    }
}

fn main() {
    let mut shader = LiveShader::new(std::env::args_os().skip(1).collect());
    loop {
        match shader.poll() {
            // A renderer would make a new pipeline of `compiled.output` here.
            Some(Ok(compiled)) => println!("{}compiled: {} bytes", compiled.warnings, compiled.output.len()),
            Some(Err(error)) => println!("{error}\nkeeping the last good shader"),
            None => std::thread::sleep(Duration::from_millis(100)),
        }
    }
}

#[test]
fn follows_an_include_that_appears_breaks_and_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str, second: u64| {
        fs::write(folder.path().join(name), text).unwrap();
        let file = fs::File::options().write(true).open(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
    };
    let mut shader = LiveShader::new(vec![folder.path().join("a.hlsl").into(), "-Tcs_6_0".into()]);
    let mut width = || Some(shader.poll()?.map(|it| dixel::reflect(&it.output).unwrap().threads.unwrap()[0]).ok());

    save("a.hlsl", "#include \"width.h\"\n[numthreads(WIDTH, 1, 1)] void main() {}", 1);
    assert_eq!([width(), width()], [Some(None), None]);
    save("width.h", "#define WIDTH 8", 2);
    assert_eq!([width(), width()], [Some(Some(8)), None]);
    save("width.h", "#define WIDTH", 3);
    assert_eq!(width(), Some(None));
    save("width.h", "#define WIDTH 16", 4);
    assert_eq!(width(), Some(Some(16)));
}
