//! The pieces that a count of all solutions needs besides its own, to count them up to symmetry.
//!
//! By Burnside's lemma, the solutions up to symmetry number (all + half + 2 × quarter) / 8, since
//! no reflection fixes a solution for n > 1. The search places a queen's whole orbit at once.

use crate::board::{Square, attack, bits};
use crate::work::{PieceHandle, Route, Stopped};

/// The lines that some queens take.
#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u32,
    columns: u32,
    /// Bit r + c.
    rising: u64,
    /// Bit c − r + 31.
    falling: u64,
}

impl Taken {
    fn of((row, column): Square) -> Self {
        Taken {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (row + column),
            falling: 1 << (column + 31 - row),
        }
    }

    fn and(self, other: Taken) -> Self {
        Taken {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }
}

/// The search for the solutions that one turn fixes.
struct Turn {
    /// How many of the eight symmetries fix the same solutions.
    weight: u128,
    /// For each row, in the order of the search: its number, the columns whose orbit does not
    /// attack itself, and the lines of each column's orbit.
    rows: Vec<(u32, u32, Vec<Taken>)>,
}

impl Turn {
    fn new(n: u32, quarters: usize, order: &[u32]) -> Self {
        let orbit = |square: Square| {
            let turns =
                std::iter::successors(Some(square), |&(row, column)| Some((column, n - 1 - row)));
            Vec::from_iter(turns.take(4).step_by(quarters))
        };
        let peaceful = |square: Square| {
            orbit(square).into_iter().all(|other| other == square || !attack(square, other))
        };
        let lines = |square: Square| {
            orbit(square).into_iter().map(Taken::of).fold(Taken::default(), Taken::and)
        };
        let rows = order.iter().map(|&row| {
            let usable =
                (0..n).filter(|&column| peaceful((row, column))).map(|column| 1 << column).sum();
            (row, usable, (0..n).map(|column| lines((row, column))).collect())
        });
        Turn { weight: if quarters == 1 { 2 } else { 1 }, rows: rows.collect() }
    }

    /// The ways to fill the first open row from place `from` on, unless the board is full. The
    /// board is symmetric, so if one queen of an orbit is safe, all are.
    fn children(&self, taken: Taken, from: usize) -> Option<(usize, impl Iterator<Item = Taken>)> {
        let place =
            (from..self.rows.len()).find(|&place| taken.rows >> self.rows[place].0 & 1 == 0)?;
        let (row, usable, orbits) = &self.rows[place];
        let attacked = taken.columns | (taken.rising >> row | taken.falling >> (31 - row)) as u32;
        Some((
            place + 1,
            bits(usable & !attacked).map(move |column| taken.and(orbits[column as usize])),
        ))
    }

    fn count(&self, taken: Taken, from: usize, handle: &PieceHandle) -> Result<u128, Stopped> {
        handle.check()?;
        match self.children(taken, from) {
            Some((from, children)) => children.map(|child| self.count(child, from, handle)).sum(),
            None => Ok(1),
        }
    }
}

/// The pieces that a count up to symmetry adds: for each turn, the ways to place two orbits.
pub struct SymmetricPieces {
    n: u32,
    turns: [Turn; 2],
    starts: Vec<(usize, Taken)>,
}

impl SymmetricPieces {
    pub fn new(n: u32, route: Route) -> Self {
        // Central queens attack the most, so they prune soonest.
        let mut order = Vec::from_iter(0..n);
        order.sort_by_key(|row| (2 * row + 1).abs_diff(n));
        if route == Route::Second {
            order.swap(0, n as usize / 3);
        }
        let turns = [2, 1].map(|quarters| Turn::new(n, quarters, &order));
        let deepen = |(turn, taken): (usize, Taken)| match turns[turn].children(taken, 0) {
            Some((_, children)) => children.map(|child| (turn, child)).collect(),
            None => vec![(turn, taken)],
        };
        let starts = [0, 1]
            .map(|turn| (turn, Taken::default()))
            .into_iter()
            .flat_map(deepen)
            .flat_map(deepen)
            .collect();
        SymmetricPieces { n, turns, starts }
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// The expected work of a piece, in cycles. It is fitted to measured times.
    pub fn cost(&self, number: usize) -> f64 {
        let half_turns = self.starts.partition_point(|start| start.0 == 0);
        let all = 2e8 * 3.1f64.powi(self.n as i32 - 20);
        if number < half_turns { all / half_turns as f64 } else { 1.0 }
    }

    /// A piece's solutions, once for each symmetry that they are counted under.
    pub fn count(&self, number: usize, handle: &PieceHandle) -> Result<u128, Stopped> {
        let (turn, taken) = self.starts[number];
        Ok(self.turns[turn].weight * self.turns[turn].count(taken, 0, handle)?)
    }

    /// The number of classes, from all solutions plus all these pieces. `None` means that the sum
    /// is wrong.
    pub fn classes(&self, sum: u128) -> Option<u128> {
        let reflections = if self.n == 1 { 4 } else { 0 };
        (sum + reflections).is_multiple_of(8).then_some((sum + reflections) / 8)
    }
}
