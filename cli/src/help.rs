//! `dixel --help`, made from the commands and the table of flags.

use clap::CommandFactory;

use crate::commands::Command;

const USAGE: &str = "\
Compiles HLSL, WGSL, GLSL, SPIR-V or .dix to signed DXIL for Direct3D 12.

Usage: dixel FILE -T PROFILE [-E ENTRY] -Fo OUT [FLAGS]
       dixel COMMAND ...

Examples:
  dixel lit.hlsl -T ps_6_0 -E PSMain -D SHADOWS=1 -I include -Fo lit.dxil
  dixel lit.hlsl /Tvs_6_0 /EVSMain /Fhlit.inc /Vnlit_vs
  dixel blur.wgsl -T cs_6_0 --override radius=4 -Fo blur.dxil
  dixel build shaders.toml
  dixel reflect lit.dxil --json
";

const SYNTAX: &str = "
Flags are dxc's: they start with - or /, a value is joined or apart, and @FILE stands for the arguments in FILE.
A file is HLSL unless it ends in .wgsl, .spv or .dix, or is GLSL and ends in .vert, .frag or .comp.
The exit status is 0 on success, 1 for bad input or a feature that dixel lacks, and 2 for bad usage.
";

fn row(term: &str, meaning: impl std::fmt::Display) -> String {
    const WIDTH: usize = 26;
    let gap = if term.len() > WIDTH { format!("\n  {:WIDTH$}", "") } else { String::new() };
    format!("  {term:WIDTH$}{gap}  {meaning}\n")
}

fn commands() -> String {
    let all = Command::command();
    let rows = all.get_subcommands().map(|it| row(it.get_name(), it.get_about().cloned().unwrap_or_default()));
    format!("{USAGE}\nCommands, each with its own --help:\n{}", rows.collect::<String>())
}

pub fn summary() -> String {
    commands() + "\n`dixel --help` lists the flags.\n"
}

pub fn full() -> String {
    let (mut text, mut heading) = (commands(), "");
    for flag in dixel::arguments::flags() {
        let Some(meaning) = flag.meaning() else { continue };
        if flag.scope() != heading {
            heading = flag.scope();
            text += &format!("\nFlags for {heading}:\n");
        }
        text += &row(&flag.usage(), meaning);
    }
    text + SYNTAX
}
