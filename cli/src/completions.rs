//! `dixel completions`. clap's generators cannot spell dxc's long flags with one dash, so these scripts are our own.

use clap::{CommandFactory, ValueEnum};
use dixel::Target;

use crate::commands::Command;

#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Fish,
    Powershell,
    Zsh,
}

/// Each script offers profiles after `-T`, a command's flags or the compiler's after a dash, and otherwise files and,
/// as the first word, commands.
pub fn script(shell: Shell) -> String {
    let (template, case) = match shell {
        Shell::Bash => (include_str!("completions/dixel.bash"), "        NAME) words='FLAGS' ;;\n"),
        Shell::Zsh => (include_str!("completions/dixel.zsh"), "        NAME) compadd -- FLAGS ;;\n"),
        Shell::Fish => {
            (include_str!("completions/dixel.fish"), "        case NAME\n            printf '%s\\n' FLAGS\n")
        }
        Shell::Powershell => (include_str!("completions/dixel.ps1"), "            'NAME' { 'FLAGS' }\n"),
    };
    let mut all = Command::command().disable_help_subcommand(true);
    all.build();
    let cases = all.get_subcommands().map(|command| {
        let flags = command.get_arguments().filter_map(|flag| Some(format!("--{}", flag.get_long()?)));
        case.replace("NAME", command.get_name()).replace("FLAGS", &spaced(flags))
    });
    let done = dixel::arguments::flags().iter().filter(|flag| flag.meaning().is_some());
    let stages = ["ps", "vs", "gs", "hs", "ds", "cs", "lib", "ms", "as"];
    let profiles = stages.into_iter().flat_map(|stage| (0..=9).map(move |minor| format!("{stage}_6_{minor}")));
    template
        .replace("@CASES@\n", &cases.collect::<String>())
        .replace("@COMMANDS@", &spaced(all.get_subcommands().map(|command| command.get_name().to_owned())))
        .replace("@FLAGS@", &spaced(done.flat_map(|flag| flag.spellings()).filter(|flag| flag != "-?")))
        .replace("@PROFILES@", &spaced(profiles.filter(|profile| profile.parse::<Target>().is_ok())))
}

fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}
