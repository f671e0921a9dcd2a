//! How sbatch finds one of its options among its arguments and its variables.

use std::env;
use std::ffi::OsString;

/// An option of sbatch.
pub struct Flag {
    pub name: &'static str,
    /// sbatch takes any start of the name that is at least this long.
    shortest: &'static str,
    letter: Option<&'static str>,
    /// The variable of the environment that sets the option, unless an argument does.
    variable: Option<&'static str>,
}

impl Flag {
    pub const fn new(name: &'static str, shortest: &'static str) -> Self {
        Flag { name, shortest, letter: None, variable: None }
    }

    pub const fn letter(self, letter: &'static str) -> Self {
        Flag { letter: Some(letter), ..self }
    }

    pub const fn variable(self, variable: &'static str) -> Self {
        Flag { variable: Some(variable), ..self }
    }

    /// If an argument is this option, returns the value that is joined to it, which may be empty.
    pub fn joined_value<'a>(&self, argument: &'a str) -> Option<&'a str> {
        let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
        if name.starts_with(self.shortest) && self.name.starts_with(name) {
            return Some(value);
        }
        argument.strip_prefix(self.letter?)
    }

    /// Removes this option and its value wherever they stand, and returns the last value.
    pub fn take(&self, arguments: &mut Vec<OsString>) -> Option<String> {
        let mut value = None;
        let mut all = std::mem::take(arguments).into_iter();
        while let Some(argument) = all.next() {
            match self.joined_value(&argument.to_string_lossy()) {
                Some("") => value = Some(all.next().unwrap_or_default().to_string_lossy().into()),
                Some(joined) => value = Some(joined.to_owned()),
                None => arguments.push(argument),
            }
        }
        value
    }

    pub fn is_among(&self, arguments: &[OsString]) -> bool {
        arguments.iter().any(|argument| self.joined_value(&argument.to_string_lossy()).is_some())
    }

    /// The value that sbatch would use: the last among the arguments, or else the variable's.
    pub fn value(&self, arguments: &[OsString]) -> Option<String> {
        if self.is_among(arguments) {
            return self.take(&mut arguments.to_vec());
        }
        env::var(self.variable?).ok().filter(|value| !value.is_empty())
    }
}
