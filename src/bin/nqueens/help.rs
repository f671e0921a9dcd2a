//! The layout of `-h`, `--help` and the manual page.

use std::ffi::OsString;
use std::io;

use clap::Command;

/// Headings, each with the names of its options. Any other option stands under "Options".
const GROUPS: [(&str, &str); 8] = [
    ("What to find", "unique place block white-rows symmetry row any limit"),
    ("How to search", "method split-rows route double-check edition"),
    ("Timing", "runs warmup pin"),
    ("Watching the search", "trace attacks delay animate tree"),
    ("Long runs", "checkpoint fresh shard shards dir dry-run"),
    ("Auditing", "audit piece seed"),
    ("The machine", "threads simd memory device"),
    (
        "Output",
        "format machines style labels numbered svg plot output partial keep-hosts time progress",
    ),
];

/// The options of a count that `nqueens -h` shows.
const FIRST_OPTIONS: [&str; 4] = ["threads", "unique", "format", "time"];

/// A command with fewer options needs no headings.
const FEWEST_TO_GROUP: usize = 7;

const EXAMPLES_FIRST: &str =
    "{about-with-newline}\n{usage-heading} {usage}{after-help}\n\n{all-args}";

/// The program, laid out for the help that these arguments may ask for.
pub fn arranged(program: Command, arguments: &[OsString]) -> Command {
    // `-h` is short, and has no room for headings, nor for all of `count`'s options at the top level.
    if !arguments.iter().any(|argument| argument == "--help" || argument == "help") {
        return program.mut_args(|option| {
            let is_shown = option.get_long().is_some_and(|name| FIRST_OPTIONS.contains(&name));
            option.hide_short_help(!is_shown)
        });
    }
    let examples_first = |command| grouped(command).help_template(EXAMPLES_FIRST);
    // With no long text left, clap gives each option of the top level a single line.
    let examples = program.get_after_long_help().cloned().unwrap_or_default();
    let program = program.after_long_help(None).after_help(examples);
    let program = program.mut_args(|option| option.long_help(None).hide_short_help(false));
    examples_first(program).mut_subcommands(examples_first)
}

fn grouped(mut command: Command) -> Command {
    if command.get_arguments().count() < FEWEST_TO_GROUP {
        return command;
    }
    // Headings appear in the order of their first options, and `mut_arg` moves an option to the end.
    for (heading, names) in GROUPS {
        for (index, name) in names.split(' ').enumerate() {
            let option = command.get_arguments().find(|option| option.get_long() == Some(name));
            if let Some(id) = option.map(|option| option.get_id().clone()) {
                command =
                    command.mut_arg(id, |option| option.help_heading(heading).display_order(index));
            }
        }
    }
    command
}

/// The program's page, and then one for each command.
pub fn manual(program: Command) -> io::Result<Vec<u8>> {
    let mut program = grouped(program).mut_subcommands(grouped).disable_help_subcommand(true);
    let mut pages = Vec::new();
    program.build();
    for command in [&program].into_iter().chain(program.get_subcommands()) {
        clap_mangen::Man::new(command.clone()).render(&mut pages)?;
    }
    Ok(pages)
}
