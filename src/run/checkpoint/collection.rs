//! Gathers many checkpoints of one problem, and adds them up.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::defect::Defect;
use super::reader::Reader;
use crate::error::Error;
use crate::run::{Ledger, Plan, Shard};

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
    /// With no file yet.
    pub fn new(plan: Plan) -> Self {
        Account {
            ledger: Ledger::new(&plan),
            plan,
            files: 0,
            shards: None,
            elapsed: Duration::ZERO,
        }
    }

    /// The numbers of the shards, out of `shards`, that lack a piece.
    pub fn missing_shards(&self, shards: u32) -> Vec<u32> {
        let missing = self.ledger.missing(None).into_iter();
        BTreeSet::from_iter(missing.map(|piece| Shard::of_piece(piece, shards).number))
            .into_iter()
            .collect()
    }
}

#[derive(Default)]
pub struct Collection {
    pub accounts: Vec<Account>,
    /// The files with damaged lines, and how many.
    pub damaged: Vec<(PathBuf, usize)>,
    /// Files in a folder that cannot be read, or whose header is damaged. Their pieces are missing.
    pub unreadable: Vec<Error>,
}

impl Collection {
    /// Reads checkpoints, and folders of them. In a folder, other files are passed over.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut collection = Collection::default();
        for path in paths {
            if !path.is_dir() {
                collection.add(path).map_err(|defect| defect.at(path))?;
                continue;
            }
            let files = fs::read_dir(path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let files: BTreeSet<PathBuf> = files.map_err(|cause| Defect::Io(cause).at(path))?;
            for file in files.into_iter().filter(|file| file.is_file()) {
                match collection.add(&file) {
                    Ok(()) | Err(Defect::Foreign | Defect::Unbegun(_)) => {}
                    Err(defect @ (Defect::DamagedHeader | Defect::Io(_))) => {
                        collection.unreadable.push(defect.at(&file))
                    }
                    Err(defect) => return Err(defect.at(&file)),
                }
            }
        }
        collection.accounts.sort_by_key(|account| account.plan.job.route as u8);
        Ok(collection)
    }

    /// The count, if every account is complete and all agree. `None` if there is no account.
    pub fn total(&self) -> Result<Option<u128>, Error> {
        let totals = self.accounts.iter().map(|account| account.ledger.total(&account.plan));
        let totals = totals.collect::<Result<Vec<_>, _>>()?;
        let sums = Vec::from_iter(
            self.accounts.iter().map(|account| account.ledger.part_sums(&account.plan)),
        );
        for (place, ours) in sums.iter().enumerate() {
            sums[place + 1..].iter().try_for_each(|theirs| ours.compare(theirs))?;
        }
        Ok(totals.first().copied())
    }

    fn add(&mut self, path: &Path) -> Result<(), Defect> {
        let reader = Reader::open(path)?;
        let header = reader.header;
        if let Some(first) =
            self.accounts.first().filter(|first| first.plan.job.problem != header.job.problem)
        {
            return Err(Defect::mismatch(header.job.problem, first.plan.job.problem));
        }
        let place = self.accounts.iter().position(|account| account.plan.job == header.job);
        let place = place.unwrap_or_else(|| {
            self.accounts.push(Account::new(Plan::new(header.job)));
            self.accounts.len() - 1
        });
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
