//! The user's options for sbatch, some of which meet our own.

use std::ffi::OsString;

use anyhow::{Result, bail};

use crate::Usage;

/// An option of sbatch, which also takes any start of its name that is not ambiguous.
struct Flag {
    name: &'static str,
    shortest: &'static str,
    letter: Option<&'static str>,
}

const ARRAY: Flag = Flag { name: "--array", shortest: "--ar", letter: Some("-a") };
const DEPENDENCY: Flag = Flag { name: "--dependency", shortest: "--dep", letter: Some("-d") };
const GRES: Flag = Flag { name: "--gres", shortest: "--gres", letter: None };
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
    /// A count that `needs_gpu` asks for one in every job, since a partition of GPUs may refuse a
    /// merge that asks for none.
    pub fn new(words: &[OsString], needs_gpu: bool) -> Result<Self> {
        let mut gres: Option<String> = None;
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
            } else if let Some(list) = value(&GRES) {
                gres = Some(list);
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
        // It is one list, so ours must join the user's.
        if needs_gpu && !passed.asks_for_gpus() && !gres.as_deref().is_some_and(names_gpu) {
            let others = gres.filter(|list| !list.is_empty() && !list.eq_ignore_ascii_case("none"));
            gres = Some(others.map_or("gpu:1".into(), |others| format!("gpu:1,{others}")));
        }
        passed.options.extend(gres.map(|list| format!("--gres={list}").into()));
        Ok(passed)
    }

    fn asks_for_gpus(&self) -> bool {
        self.has(|word| word.starts_with("--gpus") || word.starts_with("-G"))
            || self.has(|word| word.contains("gres/gpu"))
    }

    /// Slurm refuses two kinds of request for memory in one job.
    pub fn asks_for_memory(&self) -> bool {
        self.has(|word| word.split('=').next() == Some("--mem") || word.starts_with("--mem-per-"))
    }

    fn has(&self, option: impl Fn(&str) -> bool) -> bool {
        self.options.iter().any(|word| option(&word.to_string_lossy()))
    }
}

/// Whether a list of resources, such as `lscratch:10,gpu:a100:2`, has a GPU or a share of one.
fn names_gpu(list: &str) -> bool {
    list.split(',').any(|item| {
        let mut names = item.split([':', '/']).filter(|&word| word != "gres");
        matches!(names.next(), Some("gpu" | "mps" | "shard"))
    })
}
