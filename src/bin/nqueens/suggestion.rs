//! The command that was meant. Arguments that begin with none go to `count`, whose errors would mislead.

use std::ffi::OsString;

use clap::Command;
use clap::error::{ContextKind, Error, ErrorKind};

/// The Jaro similarity from which an argument is taken for a misspelt command.
const ALIKE: f64 = 0.8;

pub fn for_error(error: &Error, program: &Command, arguments: &[OsString]) -> Option<String> {
    let typed: Vec<&str> =
        arguments.iter().skip(1).map(|argument| argument.to_str()).collect::<Option<_>>()?;
    let typed = typed.strip_prefix(&["count"]).unwrap_or(&typed);
    if program.find_subcommand(typed.first()?).is_some() {
        return None;
    }
    // A suggestion may be incomplete, but must not be wrong.
    let corrected = |command: &str, rest: &[&str]| {
        let line = [&["nqueens", command], rest].concat();
        let fault = program.clone().try_get_matches_from(&line).err().map(|error| error.kind());
        let parses = matches!(
            fault,
            None | Some(ErrorKind::MissingRequiredArgument | ErrorKind::DisplayHelp)
        );
        shlex::try_join(line).ok().filter(|_| parses)
    };
    let misplaced = |(index, argument): (usize, &&str)| {
        let likeness = |name| (strsim::jaro(&argument.to_lowercase(), name), name);
        let names = program.get_subcommands().map(Command::get_name).chain(["help"]);
        let (likeness, name) = names.map(likeness).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let rest = [&typed[..index], &typed[index + 1..]].concat();
        let is_meant = likeness >= ALIKE && !argument.starts_with('-');
        let line = is_meant.then(|| corrected(name, &rest))??;
        Some(if name == *argument {
            format!("the command comes first; try `{line}`")
        } else {
            format!("{argument:?} is neither a size nor a command; try `{line}`")
        })
    };
    typed.iter().enumerate().find_map(misplaced).or_else(|| {
        let option = error.get(ContextKind::InvalidArg)?.to_string();
        let name =
            option.strip_prefix("--").filter(|_| error.kind() == ErrorKind::UnknownArgument)?;
        let has_it = |command: &&Command| {
            command.get_arguments().any(|option| option.get_long() == Some(name))
        };
        let owners =
            Vec::from_iter(program.get_subcommands().filter(has_it).map(Command::get_name));
        let line = owners.iter().find_map(|owner| corrected(owner, typed));
        let advice = line.map(|line| format!("; try `{line}`")).unwrap_or_default();
        (!owners.is_empty())
            .then(|| format!("{option} is an option of {}{advice}", owners.join(" and ")))
    })
}
