//! Builds that do only what has changed.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::{Duration, SystemTime},
};

use dixel::pack::Pack;
use serde_json::Value;

use crate::{DIXEL, Folder, HLSL, threads};

const MANIFEST: &str = "include = ['first', 'second']
    [[shader]]
    file = 'a.hlsl'
    profile = 'cs_6_0'
    defines = { X = [1, 2, 3] }";

/// Only the last permutation includes `y.h`.
fn project() -> Folder {
    let folder = Folder::with("shaders.toml", MANIFEST);
    folder.write("a.hlsl", format!("#if X == 3\n#include <y.h>\n#endif\n{HLSL}"));
    folder.write("second/y.h", "#define Y 5\n#warning seen\n");
    folder
}

fn reused(report: &Value) -> Vec<bool> {
    report["entries"].as_array().unwrap().iter().map(|entry| entry["reused"] == true).collect()
}

impl Folder {
    /// Says which permutations came from the cache. All else must be as without one.
    #[track_caller]
    fn build_with_cache(&self) -> Vec<bool> {
        let build = |flags| {
            let report = self.run(&format!("build --json {flags}")).succeeded();
            (report.json(), report.stdout.replace("\"reused\": true", "\"reused\": false"), self.read("shaders.dxpack"))
        };
        let (cached, fresh) = (build("--cache cache"), build(""));
        assert!(cached.1 == fresh.1 && cached.2 == fresh.2);
        reused(&cached.0)
    }

    fn last_threads(&self) -> [u32; 3] {
        threads(Pack::read(&self.read("shaders.dxpack")).unwrap().get("a", &[("X", "3")]).unwrap())
    }

    fn modified(&self, name: &str) -> SystemTime {
        self.path(name).metadata().unwrap().modified().unwrap()
    }

    /// Writes a file so that it is newer than another, however coarse the file system's clock is.
    fn write_after(&self, other: &str, name: &str, text: &str) {
        self.write(name, text);
        while self.modified(name) <= self.modified(other) {
            std::thread::sleep(Duration::from_millis(5));
            self.write(name, text);
        }
    }
}

#[test]
fn only_what_has_changed_is_compiled() {
    let folder = project();
    assert_eq!([folder.build_with_cache(), folder.build_with_cache()], [[false; 3], [true; 3]]);
    folder.write("second/y.h", "#define Y 6\n");
    assert_eq!((folder.build_with_cache(), folder.last_threads()), (vec![true, true, false], [3, 6, 1]));
    folder.write("first/y.h", "#define Y 7\n");
    assert_eq!((folder.build_with_cache(), folder.last_threads()), (vec![true, true, false], [3, 7, 1]));
    folder.write("shaders.toml", MANIFEST.replace("[1, 2", "[4, 2"));
    assert_eq!(folder.build_with_cache(), [false, true, true]);
    folder.write("shaders.toml", format!("flags = ['@more']\n{MANIFEST}"));
    for flags in ["-Od", "-Zi -Fd pdbs/"] {
        folder.write("more", flags);
        assert_eq!(folder.build_with_cache(), [false; 3]);
    }
    let pdbs = folder.names_in("pdbs");
    std::fs::remove_dir_all(folder.path("pdbs")).unwrap();
    assert_eq!(reused(&folder.run("build --json --cache cache").succeeded().json()), [true; 3]);
    assert_eq!((pdbs.len(), folder.names_in("pdbs")), (3, pdbs));
}

#[cfg(target_os = "linux")]
#[test]
fn a_new_spelling_of_an_include_is_noticed() {
    let folder = project();
    std::fs::rename(folder.path("second/y.h"), folder.path("second/Y.h")).unwrap();
    folder.write("first/other.h", "");
    folder.run("build --cache cache").succeeded();
    folder.write("first/y.H", "#define Y 8\n");
    folder.run("build --cache cache").succeeded();
    assert_eq!(folder.last_threads(), [3, 8, 1]);
}

#[test]
fn any_damaged_file_is_made_again() {
    let folder = project();
    folder.build_with_cache();
    for (index, name) in folder.names_in("cache").iter().map(|name| format!("cache/{name}")).enumerate() {
        let mut bytes = folder.read(&name);
        bytes[1] ^= 1;
        folder.write(&name, if index % 2 == 0 { &bytes } else { &bytes[..9] });
        assert!(folder.build_with_cache().contains(&false), "{name}");
    }
    assert_eq!(folder.build_with_cache(), [true; 3]);
}

#[test]
fn builds_share_a_cache_that_stays_within_its_bound() {
    let folder = project();
    folder.write("shaders.toml", MANIFEST.replace("[1, 2, 3]", &format!("{:?}", Vec::from_iter(1..=200))));
    folder.write("cache/notes.txt", "not dixel's");
    folder.run("build").succeeded();
    std::thread::scope(|scope| {
        for name in ["one.dxpack", "two.dxpack", "three.dxpack"] {
            let folder = &folder;
            scope.spawn(move || {
                folder.run(&format!("build --cache cache --cache-size 1 -o {name}")).succeeded();
                assert!(folder.read(name) == folder.read("shaders.dxpack"));
            });
        }
    });
    let names = folder.names_in("cache");
    assert!((100..=257).contains(&names.len()) && names.contains(&"notes.txt".into()), "{}", names.len());
}

#[test]
fn an_output_that_would_be_the_same_is_left_alone() {
    let folder = project();
    let outputs = ["shaders.dxpack", "loose/a.X=1.dxil", "loose/a.X=3.dxil"];
    let build = || {
        folder.run("build").succeeded();
        folder.run("build -o loose").succeeded();
        outputs.map(|name| folder.modified(name))
    };
    let before = build();
    folder.write_after(outputs[2], "second/y.h", "#define Y 5 // the same\n");
    assert_eq!(build(), before);
    folder.write("second/y.h", "#define Y 6\n");
    let after = build();
    assert!(after[0] > before[0] && after[1] == before[1] && after[2] > before[2]);
}

#[test]
fn keep_going_writes_what_compiles() {
    let folder = project();
    folder.write("second/y.h", "#error broken\n");
    folder.run("build --keep-going --depfile d").failed(1, "1 of 3 permutations failed; the others were written");
    assert_eq!(Pack::read(&folder.read("shaders.dxpack")).unwrap().entries().len(), 2);
    assert!(folder.modified("shaders.dxpack") < folder.modified("a.hlsl"));
}

#[test]
fn a_watch_builds_again_after_each_change() {
    struct Stopped(std::process::Child);
    impl Drop for Stopped {
        fn drop(&mut self) {
            self.0.kill().and_then(|()| self.0.wait()).unwrap();
        }
    }
    let folder = project();
    let mut command = Command::new(DIXEL);
    let mut watch =
        Stopped(command.args(["build", "--watch"]).current_dir(&folder.0).stderr(Stdio::piped()).spawn().unwrap());
    let (lines, (sender, receiver)) =
        (BufReader::new(watch.0.stderr.take().unwrap()).lines(), std::sync::mpsc::channel());
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let told = || -> String {
        let lines = std::iter::repeat_with(|| receiver.recv_timeout(Duration::from_secs(120)).unwrap());
        lines.take_while(|line| !line.starts_with("Waiting")).collect()
    };
    // In one step, so that each change gives one build.
    let save = |name: &str, text: &str| {
        folder.write("saving", text);
        std::fs::rename(folder.path("saving"), folder.path(name)).unwrap();
    };
    std::fs::create_dir(folder.path("first")).unwrap();
    assert!(told().contains("seen"));
    save("second/y.h", "#error broken\n");
    assert!(told().contains("broken") && folder.last_threads() == [3, 5, 1]);
    save("shaders.toml", "nonsense");
    assert!(told().contains("shaders.toml:1:"));
    save("shaders.toml", MANIFEST);
    assert!(told().contains("broken"));
    save("first/y.h", "#define Y 9\n");
    assert_eq!((told(), folder.last_threads()), (String::new(), [3, 9, 1]));
}

#[cfg(unix)]
#[test]
#[ignore = "needs CMake, Ninja and Make; `.ci/run` runs it"]
fn build_systems_settle_even_if_the_output_stays_the_same() {
    let cmake = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\ninclude(\"{}/../examples/pipeline/dixel.cmake\")
        dixel_shaders(shaders shaders.toml ../shaders.dxpack)",
        env!("CARGO_MANIFEST_DIR")
    );
    let by_hand = [("make", "shaders.dxpack"), ("ninja", "shaders.dxpack"), ("make", "loose"), ("ninja", "loose")];
    for (tool, output) in by_hand.into_iter().chain([("Ninja", "shaders.dxpack"), ("Unix Makefiles", "shaders.dxpack")])
    {
        let folder = project();
        folder.write(
            "counted",
            format!("#!/bin/sh\necho >> '{}'\nexec '{DIXEL}' \"$@\"\n", folder.path("runs").display()),
        );
        folder.spawn("chmod", &["+x", "counted"]).succeeded();
        let command = format!("./counted build -o {output} --depfile out.d --cache cache");
        folder.write("Makefile", format!("{output}:\n\t{command}\n-include out.d\n"));
        folder.write("build.ninja", format!("rule r\n command = {command}\n depfile = out.d\nbuild {output}: r\n"));
        folder.write("CMakeLists.txt", &cmake);
        let is_generator = tool.starts_with(char::is_uppercase);
        if is_generator {
            let program = format!("-DDIXEL={}", folder.path("counted").display());
            folder.spawn("cmake", &["-G", tool, "-B", "build", &program]).succeeded();
        }
        let runs = || {
            if is_generator { folder.spawn("cmake", &["--build", "build"]) } else { folder.spawn(tool, &[]) }
                .succeeded();
            folder.read("runs").len()
        };
        assert_eq!([runs(), runs()], [1, 1], "{tool} {output}");
        folder.write_after(output, "second/y.h", "#define Y 5 // the same\n");
        assert_eq!([runs(), runs()], [2, 2], "{tool} {output}");
        folder.write_after(output, "second/y.h", "#define Y 6\n");
        assert_eq!([runs(), runs()], [3, 3], "{tool} {output}");
        assert!(output == "loose" || folder.last_threads() == [3, 6, 1]);
    }
}
