//! The user's options for sbatch, some of which meet our own.

use std::ffi::OsString;

use anyhow::{Result, bail};

use crate::cli::Usage;

/// An option of sbatch, which also takes any start of its name that is not ambiguous.
struct Flag {
    name: &'static str,
    shortest: &'static str,
    letter: Option<&'static str>,
}

const ARRAY: Flag = Flag { name: "--array", shortest: "--ar", letter: Some("-a") };
const DEPENDENCY: Flag = Flag { name: "--dependency", shortest: "--dep", letter: Some("-d") };
const QUIET: Flag = Flag { name: "--quiet", shortest: "--qu", letter: Some("-Q") };

/// With these, the tasks would count elsewhere or not at all.
const REFUSED: [Flag; 3] = [
    Flag { name: "--chdir", shortest: "--chd", letter: Some("-D") },
    Flag { name: "--wrap", shortest: "--wr", letter: None },
    Flag { name: "--test-only", shortest: "--te", letter: None },
];

impl Flag {
    /// If the word is this option: the value that is joined to it, which may be empty.
    fn joined_value<'a>(&self, word: &'a str) -> Option<&'a str> {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        if name.starts_with(self.shortest) && self.name.starts_with(name) {
            return Some(value);
        }
        word.strip_prefix(self.letter?)
    }
}

#[derive(Default)]
pub struct Passed {
    /// For every job.
    pub options: Vec<OsString>,
    /// What the first jobs wait for.
    pub dependency: Option<String>,
    /// The most tasks of an array that run at once, as `%50`.
    pub throttle: String,
    /// It is not passed on, since sbatch would then keep the job's number to itself.
    pub quiet: bool,
}

impl Passed {
    pub fn new(words: &[OsString]) -> Result<Self> {
        let (mut passed, mut words) = (Passed::default(), words.iter());
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let mut value = |flag: &Flag| match flag.joined_value(&text)? {
                "" => {
                    Some(words.next().map(|next| next.to_string_lossy()).unwrap_or_default().into())
                }
                joined => Some(joined.to_owned()),
            };
            if let Some(dependency) = value(&DEPENDENCY) {
                passed.dependency = Some(dependency);
            } else if let Some(array) = value(&ARRAY) {
                if array.strip_prefix('%').is_none_or(|most| most.parse::<u32>().is_err()) {
                    bail!(Usage(
                        "--shards decides the array, so --array takes only a limit, such as --array=%50".into()
                    ));
                }
                passed.throttle = array;
            } else if QUIET.joined_value(&text) == Some("") {
                passed.quiet = true;
            } else if let Some(flag) =
                REFUSED.iter().find(|flag| flag.joined_value(&text).is_some())
            {
                bail!(Usage(format!(
                    "{} cannot be passed to sbatch; see --dir and --dry-run",
                    flag.name
                )));
            } else {
                passed.options.push(word.clone());
            }
        }
        Ok(passed)
    }

    pub fn asks_for_gpus(&self) -> bool {
        self.has(|word| word.starts_with("--gpus") || word.starts_with("-G"))
            || self.has(|word| word.split('=').next() == Some("--gres"))
    }

    /// Slurm refuses two kinds of request for memory in one job.
    pub fn asks_for_memory(&self) -> bool {
        self.has(|word| word.split('=').next() == Some("--mem") || word.starts_with("--mem-per-"))
    }

    fn has(&self, option: impl Fn(&str) -> bool) -> bool {
        self.options.iter().any(|word| option(&word.to_string_lossy()))
    }
}
