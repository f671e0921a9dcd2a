//! Random boards for the tests of the joins.

use fastrand::Rng;

use super::math::cell::Cell;
use super::math::class::{Class, Colour};
use super::math::limits::Limits;
use super::pieces::Numbering;
use super::plan::{Batch, Join, TailLength};
use crate::board::{Board, Square, bits};
use crate::testing::{bare, random_solution};
use crate::work::{ROUTES, Route};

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

/// On either route, of a board that is bare as often as not.
pub fn random_pieces(n: u32, rng: &mut Rng) -> Numbering {
    let board = if rng.bool() { bare(n) } else { restricted_board(n, rng) };
    Numbering::new(&board, rng.choice(ROUTES).unwrap())
}

/// One cell of a board that is too large to count.
pub struct LargeCell {
    pub limits: Limits,
    pub cell: Cell,
}

impl LargeCell {
    /// The cell of a solution that has at least so many queens on one lattice, so that neither of
    /// its counts is 0.
    pub fn of_a_solution(n: u32, queens: u32, rng: &mut Rng) -> Self {
        let solution = lopsided_solution(n, queens, rng);
        let route = rng.choice(ROUTES).unwrap();
        let mut cell: Cell = [0; 4];
        for &(row, column) in solution.iter().filter(|(row, column)| (row + column) % 2 == 0) {
            let other = usize::from((row % 2 == 1) == (route == Route::First));
            cell[other] |= 1 << (row / 2);
            cell[2 + other] |= 1 << (column / 2);
        }
        let white = cell[0].count_ones() + cell[1].count_ones();
        let classes = Class::all(&Self::thinned(n, &solution, rng), route);
        let class = classes.into_iter().find(|class| class.white_queens() == white).unwrap();
        LargeCell { limits: Limits::new(class), cell }
    }

    /// A random cell of each class. Few of those in lopsided classes have a placement.
    pub fn of_each_class(n: u32, rng: &mut Rng) -> Vec<Self> {
        let classes = Class::all(&Self::thinned(n, &[], rng), rng.choice(ROUTES).unwrap());
        let of_class = |class: Class| {
            let parts = [class.lead, class.other, class.lead_columns, class.other_columns];
            let cell = parts.map(|lines| rng.choice(Vec::from_iter(lines.sets())).unwrap());
            LargeCell { limits: Limits::new(class), cell }
        };
        classes.into_iter().map(of_class).collect()
    }

    /// Blocked squares lift the limits, so that every cell is counted, and keep the lists short.
    fn thinned(n: u32, spared: &[Square], rng: &mut Rng) -> Board {
        let squares =
            (0..n * n).map(|at| (at / n, at % n)).filter(|square| !spared.contains(square));
        bare(n)
            .with_blocked(&Vec::from_iter(squares.filter(|_| rng.u32(..100) < 2 * n - 30)))
            .unwrap()
    }

    /// With one lane and one target for each colour, and so only what leads to the cell.
    pub fn batch(&self, longest: TailLength) -> Batch<'_> {
        let (limits, [p, _, s, t], qs) = (&self.limits, self.cell, &self.cell[1..2]);
        let (lead, other) = (limits.class.lead, limits.class.other);
        let join = |colour, lane, target| {
            Join::new(&limits.class, colour, p, qs, vec![lane], vec![target], longest)
        };
        let black = join(Colour::Black, other.complement(t), lead.complement(s));
        Batch { limits, p, qs, white: join(Colour::White, s, t), black, mirrors: false }
    }
}

/// A random solution with at least so many queens on one lattice: it prefers one colour for as long
/// as that is needed.
fn lopsided_solution(n: u32, queens: u32, rng: &mut Rng) -> Vec<Square> {
    loop {
        let (mut board, colour) = (bare(n), rng.u32(..2));
        let on_lattice = |board: &Board| {
            board.queens().filter(|&(row, column)| row % 2 == 0 && column % 2 == colour).count()
                as u32
        };
        while let Some(row) =
            board.open_rows().min_by_key(|&row| board.safe_columns(row).count_ones())
        {
            let (safe, wanted) = (board.safe_columns(row), 0x5555_5555 << ((row + colour) % 2));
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
