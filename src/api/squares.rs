//! How many solutions have a queen on each square.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use crate::board::{Board, Motion, Square};
use crate::error::Error;
use crate::run::{Count, Notice, Observer, Outcome, Progress, RunClock};

impl Count {
    /// For each of these rows and each column, the number of solutions with a queen there.
    ///
    /// It counts the whole board, and then once with a queen on each square that is no image of
    /// another. `progress` is called as by [`Count::run_with`]. A checkpoint is a folder here, with a
    /// file for each of those counts.
    ///
    /// ```
    /// let rows = nqueens::Count::new(8).squares(0..1, |_| {})?;
    /// assert_eq!(rows, [[4, 8, 16, 18, 18, 16, 8, 4]]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Count::run`]. It takes no `unique` or `shard`. [`Error::Miscount`] if a
    /// row does not add up to the count of the whole board.
    pub fn squares(
        &self,
        rows: Range<u32>,
        mut progress: impl FnMut(Progress),
    ) -> Result<Vec<Vec<u128>>, Error> {
        self.squares_by(rows, &mut progress, Count::run_observed)
    }

    /// As [`Count::squares`], but the observer also hears every [`Notice`], and `run` makes each count.
    /// That is [`Count::run_observed`], or a closure that also saves it.
    pub fn squares_by(
        &self,
        rows: Range<u32>,
        observer: &mut dyn Observer,
        mut run: impl FnMut(&Count, &mut dyn Observer) -> Result<Outcome, Error>,
    ) -> Result<Vec<Vec<u128>>, Error> {
        self.check()?;
        let board = self.problem.board;
        let n = board.size();
        if self.problem.unique {
            return Err(Error::conflict("unique", "squares"));
        }
        if self.shards.is_some() {
            return Err(Error::conflict("shard", "squares"));
        }
        if let Some(row) = rows.clone().next_back().filter(|&row| row >= n) {
            return Err(Error::OffBoard { square: (row, 0), n });
        }

        // Each square that can hold a queen, and the one that is counted for it. A fixed queen is
        // in every solution, so hers is the whole board.
        let usable = |&(row, column): &Square| board.safe_columns(row) >> column & 1 == 1;
        let squares = rows.clone().flat_map(|row| (0..n).map(move |column| (row, column)));
        let stand_in =
            |square: Square| board.column(square.0).is_none().then(|| self.stand_in(square));
        let stand_ins =
            BTreeMap::from_iter(squares.filter(usable).map(|square| (square, stand_in(square))));
        let needed = BTreeSet::from_iter(stand_ins.values().copied().chain([None]));

        if let Some(folder) = &self.checkpoint {
            open_folder(folder, observer)?;
        }
        let mut counts = BTreeMap::new();
        let mut whole = Whole {
            observer,
            clock: RunClock::start(),
            counts: needed.len(),
            finished: 0,
            earlier: 0.0,
            running_earlier: 0.0,
        };
        for queen in needed {
            let mut count = self.clone();
            count.problem.board = queen.map_or(board, |square| board.with(square));
            count.checkpoint = count.checkpoint.map(|folder| folder.join(file_name(queen)));
            counts.insert(queen, run(&count, &mut whole)?.count().expect("it is no shard"));
            whole.finished += 1;
            whole.earlier += whole.running_earlier;
        }
        let of_square = |square| stand_ins.get(&square).map_or(0, |stand_in| counts[stand_in]);
        let of_row = |row| Vec::from_iter((0..n).map(|column| of_square((row, column))));
        rows.map(|row| checked(row, of_row(row), counts[&None])).collect()
    }

    /// The image of a square that is counted for it. That is the least, and a count without a
    /// checkpoint finds a faster one by itself. A new checkpoint is begun on the faster one.
    fn stand_in(&self, square: Square) -> Square {
        let images = images(&self.problem.board, square);
        let least = *images.first().expect("a square is its own image");
        let Some(folder) = &self.checkpoint else { return least };
        let begun = images.iter().find(|&&image| folder.join(file_name(Some(image))).exists());
        let faster = images.iter().find(|(row, _)| row % 2 == 1 && self.prefers_odd_rows());
        begun.or(faster).copied().unwrap_or(least)
    }
}

fn file_name(queen: Option<Square>) -> String {
    queen.map_or("all.txt".into(), |(row, column)| format!("row{row}-column{column}.txt"))
}

fn open_folder(folder: &Path, observer: &mut dyn Observer) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::Checkpoint {
        path: folder.into(),
        message: format!("cannot make the folder {folder:?} for the squares' checkpoints: {cause}"),
    })?;
    if folder.join(file_name(None)).exists() {
        observer.notice(Notice::Saved(folder.into()));
    }
    Ok(())
}

/// Tells the progress of each count as a part of all.
struct Whole<'a> {
    observer: &'a mut dyn Observer,
    clock: RunClock,
    counts: usize,
    finished: usize,
    /// The shares that earlier runs had done of the finished counts, added up.
    earlier: f64,
    /// The share that earlier runs had done of the running count.
    running_earlier: f64,
}

impl Observer for Whole<'_> {
    fn progress(&mut self, running: Progress) {
        self.running_earlier = running.earlier_share;
        let all = self.counts as f64;
        let earlier = self.earlier + self.running_earlier;
        let done = self.finished as f64 + running.share();
        self.observer.progress(Progress {
            earlier_share: earlier / all,
            done: if earlier < all { (done - earlier) / (all - earlier) } else { 1.0 },
            running: self.clock.elapsed(),
            ..Progress::default()
        });
    }

    fn notice(&mut self, notice: Notice) {
        // Its share would be that of one count.
        if !matches!(notice, Notice::Resuming(..)) {
            self.observer.notice(notice);
        }
    }
}

/// The squares to which the symmetries of a board take this one, in ascending order.
fn images(board: &Board, square: Square) -> BTreeSet<Square> {
    let symmetries = Motion::all().filter(|motion| motion.apply_to_board(board) == *board);
    symmetries.map(|motion| motion.apply(board.size(), square)).collect()
}

/// Passes a row's counts on if they add up to the total, since every solution has one queen there.
fn checked(row: u32, counts: Vec<u128>, total: u128) -> Result<Vec<u128>, Error> {
    match counts.iter().sum::<u128>() {
        sum if sum == total => Ok(counts),
        sum => Err(Error::Miscount(format!(
            "the squares of row {row} add up to {sum}, but the board has {total} solutions"
        ))),
    }
}
