//! Counts some finished pieces again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use super::account::Account;
use super::defect::Defect;
use super::destination::Destination;
use super::entry::Entry;
use super::header::Header;
use super::join::Pass;
use super::line::LineFormat;
use super::reader::Reader;
use super::{disk, side};
use crate::error::Error;
use crate::run::{Notice, Observer, Progress};
use crate::work::Resources;

/// An audit that fails names so many of the pieces that differ.
const MOST_NAMED: usize = 10;

/// An audit in which every piece had the same subtotal again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The pieces that were counted again, in ascending order.
    pub pieces: Vec<usize>,
    /// The share of the finished work that those pieces are.
    pub share: f64,
    /// The number of witnesses that had counted them, and of those that have counted any piece.
    pub origins: (usize, usize),
}

impl Account {
    /// Counts those of the `named` pieces that are finished or disputed, and `random` others that
    /// `seed` decides. The account gains a line for each, and so does a side file beside its files.
    /// If a subtotal differs, that is [`Error::Miscount`].
    pub fn audit(
        &mut self,
        named: &[usize],
        (random, seed): (usize, u64),
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Audit, Error> {
        self.job().check(resources)?;
        let by_witness = self.pieces_by_witness();
        let mut chosen = choose(&by_witness, named, random, seed);
        chosen.extend(named.iter().filter(|&&piece| self.is_disputed(piece)));
        let pieces = Vec::from_iter(chosen.iter().copied());

        let is_audited = |entry: &&Entry| chosen.contains(&entry.piece());
        let earlier = self.first_standing_entries().filter(is_audited);
        let earlier = earlier.map(|entry| (entry.piece, entry.clone())).collect();
        let mut keeper = Keeper { earlier, ..Keeper::default() };
        let backend = self.believed_backends(resources)?.swap_remove(0);
        let file = keeper.open(self, observer)?;
        let pass =
            Pass { pieces: pieces.clone(), file, is_audit: true, start: Progress::default() };
        let counted = pass.run(self, &backend.resources, &mut keeper, observer);
        // A miscount matters more than the stop that came after it.
        keeper.check(pieces.len()).and(counted)?;

        let cost = |pieces: &[usize]| {
            pieces.iter().fold(0.0, |sum, &piece| sum + self.workload.cost(piece))
        };
        let share = cost(&pieces) / cost(&by_witness.concat()).max(f64::MIN_POSITIVE);
        let is_reached = |pieces: &&Vec<usize>| pieces.iter().any(|piece| chosen.contains(piece));
        let reached = by_witness.iter().filter(is_reached).count();
        Ok(Audit { pieces, share, origins: (reached, by_witness.len()) })
    }

    /// The finished pieces of each witness. The order does not depend on the names, so a seed
    /// chooses the same pieces of a published record.
    fn pieces_by_witness(&self) -> Vec<Vec<usize>> {
        let mut by_witness = BTreeMap::<_, Vec<usize>>::new();
        for entry in self.first_standing_entries() {
            by_witness.entry(self.witnesses.of(entry)).or_default().push(entry.piece());
        }
        let mut lists = Vec::from_iter(by_witness.into_values());
        lists.sort();
        lists
    }
}

/// Compares an audit's lines with the earlier ones, and appends them to side files.
///
/// It takes no lock, since an audit must work while a count goes on. Each audit begins with a
/// header of its own, so a side file is a log.
#[derive(Default)]
struct Keeper {
    /// For each audited piece, the line that stood before.
    earlier: BTreeMap<u32, Entry>,
    /// For each piece whose subtotal differs, the audit's line and a phrase that says so.
    differences: BTreeMap<u32, (Entry, String)>,
    /// The side files that have been tried. One that has failed is `None`.
    files: BTreeMap<PathBuf, Option<File>>,
}

impl Keeper {
    fn check(&self, audited: usize) -> Result<(), Error> {
        let differing = self.differences.len();
        if differing == 0 {
            return Ok(());
        }
        let phrases = self.differences.values().map(|(_, phrase)| phrase.as_str());
        let named = Vec::from_iter(phrases.take(MOST_NAMED)).join("; ");
        Err(Error::Miscount(format!("{differing} of {audited} differ: {named}")))
    }

    /// Keeps each line that differs beside every file that it contradicts. Such a file may later be
    /// read without its folder, or without the others.
    fn warn_contradicted_files(&mut self, account: &Account, observer: &mut dyn Observer) {
        let header = account.header(None);
        for path in account.files() {
            let mut lines = BTreeMap::new();
            // A file that can no longer be read gives no total either.
            let _ = Reader::open(path).and_then(|reader| {
                reader.read(|entry| match self.differences.get(&entry.piece) {
                    Some((line, _)) if line.subtotal != entry.subtotal => {
                        lines.insert(entry.piece, line.clone());
                    }
                    _ => {}
                })
            });
            let side = side::beside(path, &header);
            if Some(&side) != side_file(account).as_ref() {
                lines.values().for_each(|line| self.append(&side, &header, line, observer));
            }
        }
    }

    fn append(&mut self, path: &Path, header: &Header, entry: &Entry, observer: &mut dyn Observer) {
        let line = LineFormat::under(header).spell(entry);
        let mut tell = |cause| observer.notice(Notice::AuditNotKept(Defect::Io(cause).at(path)));
        let file = self.files.entry(path.into());
        let file = file.or_insert_with(|| begin(path, header).map_err(&mut tell).ok());
        if let Some(open) = file
            && let Err(cause) = open.write_all(line.as_bytes())
        {
            tell(cause);
            *file = None;
        }
    }
}

/// The side file that takes all of an audit's lines.
fn side_file(account: &Account) -> Option<PathBuf> {
    let header = account.header(None);
    match &account.folder {
        Some(folder) => Some(side::inside(folder, &header)),
        None => account.files().next().map(|first| side::beside(first, &header)),
    }
}

fn begin(path: &Path, header: &Header) -> io::Result<File> {
    let mut file = File::options().append(true).create(true).open(path)?;
    file.write_all(header.line().as_bytes())?;
    Ok(file)
}

impl Destination for Keeper {
    fn open(&mut self, _: &mut Account, _: &mut dyn Observer) -> Result<Option<u32>, Error> {
        Ok(None)
    }

    fn update(
        &mut self,
        new: Option<&Entry>,
        account: &Account,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let Some(entry) = new else { return Ok(()) };
        if let Some(earlier) = self.earlier.get(&entry.piece)
            && earlier.subtotal != entry.subtotal
        {
            let Entry { piece, subtotal, .. } = entry;
            let phrase =
                format!("piece {piece} has {subtotal} here, but {}", account.describe(earlier));
            self.differences.insert(*piece, (entry.clone(), phrase));
        }
        if let Some(path) = side_file(account) {
            self.append(&path, &account.header(None), entry, observer);
        }
        Ok(())
    }

    fn finish(&mut self, account: &mut Account, observer: &mut dyn Observer) -> Result<(), Error> {
        if !self.differences.is_empty() {
            self.warn_contradicted_files(account, observer);
        }
        for (path, file) in &self.files {
            if let Some(Err(cause)) = file.as_ref().map(disk::sync) {
                observer.notice(Notice::AuditNotKept(Defect::Io(cause).at(path)));
            }
            disk::sync_name(path);
        }
        Ok(())
    }
}

/// Chooses an audit's pieces: the `named` ones that are finished, and so many `random` others.
/// Those are taken from each witness in turn, so that a small one is not passed over.
fn choose(by_witness: &[Vec<usize>], named: &[usize], random: usize, seed: u64) -> BTreeSet<usize> {
    let mut rng = Rng::with_seed(seed);
    let mut lists = by_witness.to_vec();
    rng.shuffle(&mut lists);
    let mut chosen = BTreeSet::new();
    let mut turns = Vec::new();
    for mut pieces in lists {
        chosen.extend(pieces.extract_if(.., |piece| named.contains(piece)));
        rng.shuffle(&mut pieces);
        turns.extend(pieces.into_iter().enumerate());
    }
    turns.sort_by_key(|&(turn, _)| turn);
    chosen.extend(turns.into_iter().take(random).map(|(_, piece)| piece));
    chosen
}
