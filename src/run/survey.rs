//! Gathers many checkpoints of one problem, for `status`, `merge` and `slurm`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::journal::{JournalError, Reader, Trouble};
use super::{Ledger, Plan, Shard};

/// All that the files say of one job. Other routes, methods and splits have other pieces.
pub struct Account {
    pub plan: Plan,
    pub ledger: Ledger,
    pub files: usize,
    /// The greatest number of shards that a file names.
    pub shards: Option<u32>,
    /// The longest time for which one file was worked on.
    pub elapsed: Duration,
}

impl Account {
    /// The numbers of the shards, out of `shards`, that lack a piece.
    pub fn missing_shards(&self, shards: u32) -> Vec<u32> {
        let missing = self.ledger.missing(None).into_iter();
        BTreeSet::from_iter(missing.map(|piece| Shard::of_piece(piece, shards).number))
            .into_iter()
            .collect()
    }
}

#[derive(Default)]
pub struct Survey {
    pub accounts: Vec<Account>,
    /// The files with damaged lines, and how many.
    pub damaged: Vec<(PathBuf, usize)>,
    /// Files in a folder that cannot be read, or whose header is damaged. Their pieces are missing.
    pub unreadable: Vec<JournalError>,
}

impl Survey {
    /// Reads checkpoints, and folders of them. In a folder, other files are passed over.
    pub fn of(paths: &[PathBuf]) -> Result<Self, JournalError> {
        let mut survey = Survey::default();
        for path in paths {
            if !path.is_dir() {
                survey.add(path).map_err(JournalError::at(path))?;
                continue;
            }
            let files = fs::read_dir(path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let files: BTreeSet<PathBuf> = files.map_err(JournalError::at(path))?;
            for file in files.into_iter().filter(|file| file.is_file()) {
                match survey.add(&file).map_err(JournalError::at(&file)) {
                    Ok(())
                    | Err(JournalError {
                        trouble: Trouble::Foreign | Trouble::Unbegun(_), ..
                    }) => {}
                    Err(
                        error @ JournalError {
                            trouble: Trouble::DamagedHeader | Trouble::Io(_),
                            ..
                        },
                    ) => survey.unreadable.push(error),
                    Err(error) => return Err(error),
                }
            }
        }
        survey.accounts.sort_by_key(|account| account.plan.job.route as u8);
        Ok(survey)
    }

    fn add(&mut self, path: &Path) -> Result<(), Trouble> {
        let reader = Reader::open(path)?;
        let header = reader.header;
        if let Some(first) =
            self.accounts.first().filter(|first| first.plan.job.problem != header.job.problem)
        {
            return Err(Trouble::Mismatch {
                found: header.job.problem.to_string(),
                wanted: first.plan.job.problem.to_string(),
            });
        }
        let place =
            self.accounts.iter().position(|account| account.plan.job == header.job).unwrap_or_else(
                || {
                    let plan = Plan::new(header.job);
                    self.accounts.push(Account {
                        ledger: Ledger::new(&plan),
                        plan,
                        files: 0,
                        shards: None,
                        elapsed: Duration::ZERO,
                    });
                    self.accounts.len() - 1
                },
            );
        let account = &mut self.accounts[place];
        let contents = reader.read_into(&account.plan, &mut account.ledger)?;
        account.files += 1;
        account.shards = account.shards.max(header.shard.map(|shard| shard.of));
        account.elapsed = account.elapsed.max(contents.elapsed);
        if contents.damaged_lines > 0 {
            self.damaged.push((path.to_owned(), contents.damaged_lines));
        }
        Ok(())
    }
}
