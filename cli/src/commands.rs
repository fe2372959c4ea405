//! The commands other than compiling, whose arguments are dxc's and are read by the library.

use std::{ffi::OsStr, num::NonZeroUsize, path::PathBuf};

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
    /// Prints the outcome as JSON
    #[arg(long)]
    pub json: bool,
}

impl Command {
    pub fn is_named(word: &OsStr) -> bool {
        word.to_str().is_some_and(Self::has_subcommand)
    }
}
