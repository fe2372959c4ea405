//! The command line.

use std::{ffi::OsString, path::PathBuf};

use clap::{Args, Parser, Subcommand};
use dixel::{Target, ValidatorVersion};

/// Compiles a shader to signed DXIL for Direct3D 12.
#[derive(Parser)]
#[command(name = "dixel", version, args_conflicts_with_subcommands = true, arg_required_else_help = true)]
#[command(override_usage = "dixel FILE -T PROFILE [-E ENTRY] -Fo OUT\n       dixel <COMMAND>")]
#[command(after_help = "The exit status is 0 on success, 1 for bad input and 2 for bad usage.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub compile: Option<Compile>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Prints the normalised triple of a triple or profile, then its versions
    Target {
        #[arg(value_name = "TRIPLE_OR_PROFILE")]
        target: String,
    },
    /// Prints what a DXIL container says about its shader
    Reflect {
        file: PathBuf,
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct Compile {
    /// The shader: .wgsl, .vert, .frag, .comp, .spv or .dix
    pub file: PathBuf,
    /// A profile such as cs_6_0, or a triple such as dxil-pc-shadermodel6.0-compute
    #[arg(short = 'T', long, value_name = "PROFILE")]
    pub target: Target,
    /// The entry point, if there are several for the stage
    #[arg(short = 'E', long, value_name = "ENTRY")]
    pub entry: Option<String>,
    /// The file to write; also spelled -Fo
    #[arg(long, value_name = "OUT")]
    pub output: PathBuf,
    /// Makes 16-bit types exactly 16 bits wide, from shader model 6.2; also with one dash
    #[arg(long)]
    pub enable_16bit_types: bool,
    /// The validator version to write for [default: 1.7, or the DXIL version if higher]; also with one dash
    #[arg(long, value_name = "MAJOR.MINOR")]
    pub validator_version: Option<ValidatorVersion>,
    /// Writes the shader as .dix text rather than DXIL
    #[arg(long)]
    pub dix: bool,
    /// Sets a pipeline override, by its name or @id
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = parse_override, help_heading = NAGA)]
    pub overrides: Vec<(String, f64)>,
    /// Does not clamp computed indices
    #[arg(long, help_heading = NAGA)]
    pub no_restrict_indexing: bool,
    /// Does not guard against endless loops
    #[arg(long, help_heading = NAGA)]
    pub no_loop_bounding: bool,
    /// Does not zero workgroup memory
    #[arg(long, help_heading = NAGA)]
    pub no_zero_workgroup_memory: bool,
}

const NAGA: &str = "WGSL, GLSL and SPIR-V";

fn parse_override(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("it must have the form NAME=VALUE")?;
    let number = value.parse::<bool>().map(f64::from).or_else(|_| value.parse());
    Ok((name.to_owned(), number.map_err(|_| format!("`{value}` is neither a number nor true or false"))?))
}

/// dxc spells some long flags with one dash, which clap would read as a run of short ones.
fn respell(argument: OsString) -> OsString {
    match argument.to_str() {
        Some("-Fo") => "--output".into(),
        Some(flag @ ("-enable-16bit-types" | "-validator-version")) => format!("-{flag}").into(),
        Some(joined) if joined.starts_with("-Fo") => joined.replacen("-Fo", "--output=", 1).into(),
        _ => argument,
    }
}

impl Arguments {
    pub fn from_command_line() -> Self {
        let mut is_flag = true;
        Self::parse_from(std::env::args_os().map(|argument| {
            is_flag &= argument != "--";
            if is_flag { respell(argument) } else { argument }
        }))
    }
}
