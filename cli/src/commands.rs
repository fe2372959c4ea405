//! The commands other than compiling, whose arguments are dxc's and are read by the library.

use std::{
    ffi::{OsStr, OsString},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::{Args, Parser, Subcommand};

use crate::completions::Shell;

#[derive(Parser)]
#[command(name = "dixel")]
pub enum Command {
    /// Compiles every permutation of every shader in a manifest
    #[command(after_help = "Example:\n  dixel build shaders.toml -o shaders.dxpack --depfile shaders.d")]
    Build(Build),
    /// Prints what a container, or each entry of a pack, says about its shader
    Reflect {
        file: PathBuf,
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
    /// Prints a container's listing, in the form of DXC's
    Dump { file: PathBuf },
    /// Checks containers and packs from any compiler, and prints every fault
    Validate {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Also runs Microsoft's dxv from this folder
        #[arg(long, value_name = "FOLDER")]
        dxv_path: Option<PathBuf>,
    },
    /// Validates a container from any compiler, and writes its digest
    #[command(override_usage = "dixel sign FILE [-Fo OUT]")]
    Sign {
        file: PathBuf,
        /// The file to write, rather than the container's own; also spelled -Fo
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// Prints the normalised triple of a triple or profile, then its versions
    Target {
        #[arg(value_name = "TRIPLE_OR_PROFILE")]
        target: String,
    },
    /// Prints a script that completes dixel's arguments in a shell
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(dixel completions bash)")]
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct Build {
    #[arg(default_value = "shaders.toml")]
    pub manifest: PathBuf,
    /// A .dxpack, or a folder for loose containers, in place of the manifest's
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Writes a rule for Make or Ninja with every file that was read
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// How many shaders to compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Keeps outcomes in this folder, and compiles only the permutations that have changed
    #[arg(long, value_name = "FOLDER")]
    pub cache: Option<PathBuf>,
    /// The most that the cache may hold
    #[arg(long, value_name = "MIB", default_value_t = 1024, requires = "cache")]
    pub cache_size: u64,
    /// Writes the permutations that compile, even if others fail
    #[arg(short, long)]
    pub keep_going: bool,
    /// Builds again whenever a file changes, until it is stopped
    #[arg(long)]
    pub watch: bool,
    /// Prints the outcome as JSON
    #[arg(long)]
    pub json: bool,
}

impl Command {
    /// Exits on bad usage.
    pub fn read(words: &[OsString]) -> Self {
        // clap would take `-Fo` for two short flags.
        let respell = |word: &OsString| {
            let is_flag =
                |word: &&str| word.starts_with("-Fo") || (word.starts_with("/Fo") && !Path::new(word).exists());
            let rest = word.to_str().filter(is_flag).map(|flag| &flag["-Fo".len()..]);
            rest.filter(|_| words[1] == "sign").map_or(word.clone(), |rest| format!("-o{rest}").into())
        };
        Self::parse_from(words.iter().map(respell))
    }

    pub fn is_named(word: &OsStr) -> bool {
        word.to_str().is_some_and(Self::has_subcommand)
    }
}
