//! Random boards and cells, for the tests of the join.

use fastrand::Rng;

use super::math::cell::Cell;
use super::math::class::{COLOURS, Class, Colour, Set, Unit};
use super::math::limits::{Columns, Limits};
use super::math::order::Order;
use super::pieces::Numbering;
use crate::board::{Board, Square, bits};
use crate::testing::{bare, random_solution};
use crate::work::{Edition, ROUTES, Route};

pub const EDITIONS: [Edition; 2] = [Edition::First, Edition::Second];

/// A board that has a solution, with up to three fixed queens and up to 2n blocked squares.
pub fn restricted_board(n: u32, rng: &mut Rng) -> Board {
    let mut solution = random_solution(n, rng);
    rng.shuffle(&mut solution);
    let squares = (0..rng.u32(..=2 * n)).map(|_| (rng.u32(..n), rng.u32(..n)));
    let blocked = Vec::from_iter(squares.filter(|square| !solution.contains(square)));
    Board::new(n, &solution[..rng.usize(..4).min(n as usize)])
        .unwrap()
        .with_blocked(&blocked)
        .unwrap()
}

/// Pieces on either route and of either edition, of a board that is bare as often as not.
pub fn random_pieces(n: u32, rng: &mut Rng) -> Numbering {
    let board = if rng.bool() { bare(n) } else { restricted_board(n, rng) };
    Numbering::new(&board, rng.choice(ROUTES).unwrap(), rng.choice(EDITIONS).unwrap())
}

/// One cell of a board that is too large to count.
pub struct LargeCell {
    pub limits: Limits,
    pub cell: Cell,
}

impl LargeCell {
    /// The cell of a solution that has at least so many queens on one lattice, so that neither of
    /// its counts is 0. Unless the board `is_bare`, it has many blocked squares.
    pub fn of_a_solution(n: u32, queens: u32, is_bare: bool, rng: &mut Rng) -> Self {
        let solution = lopsided_solution(n, queens, rng);
        let route = rng.choice(ROUTES).unwrap();
        let mirrored = Vec::from_iter(solution.iter().map(|&(row, column)| (row, n - 1 - column)));
        // A bare board counts only one of the two.
        let counted = [solution, mirrored].into_iter().find_map(|solution| {
            let mut cell: Cell = [0; 4];
            for &(row, column) in solution.iter().filter(|(row, column)| (row + column) % 2 == 0) {
                let other = usize::from((row % 2 == 1) == (route == Route::First));
                cell[other] |= 1 << (row / 2);
                cell[2 + other] |= 1 << (column / 2);
            }
            let board = if is_bare { bare(n) } else { thinned(n, &solution, rng) };
            let white = cell[0].count_ones() + cell[1].count_ones();
            let mut classes = Class::all(&board, route).into_iter();
            let class = classes.find(|class| class.queens(Colour::White) == white)?;
            let limits = Limits::new(class, Order::ByNecklace);
            let has_s = limits.all_columns()[0].iter().any(|columns| columns.set == cell[2]);
            has_s.then_some(LargeCell { limits, cell })
        });
        counted.expect("a solution or its mirror image is counted")
    }

    /// A random cell of each class, on a board with many blocked squares. Few of those in lopsided
    /// classes have a placement.
    pub fn of_each_class(n: u32, rng: &mut Rng) -> Vec<Self> {
        let classes = Class::all(&thinned(n, &[], rng), rng.choice(ROUTES).unwrap());
        let of_class = |class: Class| {
            let cell =
                class.tracks().map(|tracks| rng.choice(Vec::from_iter(tracks.sets())).unwrap());
            LargeCell { limits: Limits::new(class, Order::ByValue), cell }
        };
        classes.into_iter().map(of_class).collect()
    }

    /// The cell's unit, and where rows have views, a unit with the reverse of its p.
    pub fn units(&self) -> Vec<Unit> {
        let Class { lead, other, .. } = self.limits.class;
        let [p, q, ..] = self.cell;
        let reflected = Unit { p: lead.reversed(p), q: other.reflected(q) };
        [Unit { p, q }].into_iter().chain(self.limits.pairs_rows.then_some(reflected)).collect()
    }

    /// The sets of s and of t that have the same shapes as its own, which come first.
    pub fn columns(&self) -> [Vec<Columns>; 2] {
        COLOURS.map(|colour| {
            let at = colour as usize;
            alike(&self.limits.class, colour, self.limits.all_columns()[at], self.cell[2 + at])
        })
    }
}

/// Some of the sets that a colour's lanes serve: its `own`, and then its reflections and shifts.
pub fn alike(class: &Class, colour: Colour, all: &[Columns], wanted: Set) -> Vec<Columns> {
    let tracks = class.tracks()[2 + colour as usize];
    let shape = |set| {
        let set = tracks.used_by(colour, set);
        [set, tracks.reversed(set)].map(|set| set >> set.trailing_zeros()).into_iter().max()
    };
    let mut alike =
        Vec::from_iter(all.iter().copied().filter(|other| shape(other.set) == shape(wanted)));
    alike.sort_by_key(|other| other.set != wanted);
    alike.truncate(4);
    alike
}

/// Blocked squares keep the searches of a large board short.
fn thinned(n: u32, spared: &[Square], rng: &mut Rng) -> Board {
    let squares = (0..n * n).map(|at| (at / n, at % n)).filter(|square| !spared.contains(square));
    let blocked = Vec::from_iter(squares.filter(|_| rng.u32(..100) < 2 * n - 30));
    bare(n).with_blocked(&blocked).unwrap()
}

/// A random solution with at least so many queens on one lattice: it prefers one colour for as long
/// as that is needed.
fn lopsided_solution(n: u32, queens: u32, rng: &mut Rng) -> Vec<Square> {
    loop {
        let mut board = bare(n);
        let colour = rng.u32(..2);
        let on_lattice = |board: &Board| {
            board.queens().filter(|&(row, column)| row % 2 == 0 && column % 2 == colour).count()
                as u32
        };
        while let Some(row) =
            board.open_rows().min_by_key(|&row| board.safe_columns(row).count_ones())
        {
            let safe = board.safe_columns(row);
            let wanted = 0x5555_5555 << ((row + colour) % 2);
            let prefers = on_lattice(&board) < queens && safe & wanted != 0 && rng.bool();
            let columns = Vec::from_iter(bits(if prefers { safe & wanted } else { safe }));
            let Some(column) = rng.choice(columns) else { break };
            board = board.with((row, column));
        }
        if board.open_row_count() == 0 && on_lattice(&board) >= queens {
            return board.queens().collect();
        }
    }
}
