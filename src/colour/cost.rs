//! The expected time of a piece. It weighs progress and estimates, and chooses a method, so it can
//! change no subtotal.
//!
//! A colour's time is its cells, times a cost for each that grows with the placements in a cell:
//!
//! ```text
//! (CELL + STATES × orders^0.446 × exp(−0.375 k² / (n × spread))) × cells
//! ```
//!
//! *Orders* are the ways to give each of a cell's rows a column, if diagonals did not matter. The
//! last factor is the chance that they are safe, for k queens whose rows lie this far out. Units and
//! targets share their cores and levels, so fewer of them save less than their share.
//!
//! The constants are a least-squares fit to the times of 420 random pieces of n = 18 to 28, on one
//! core with AVX2. Most of those are within a quarter of the formula.

use super::lists;
use super::math::class::{COLOURS, Class, Colour, Lines, Set};
use super::math::lattice::Lattice;
use super::pieces::{ClassPieces, Numbering, Piece, RUN};
use crate::board::bits;
use crate::simd::LANES;

/// In cycles.
const CELL: f64 = 0.36;
const STATES: f64 = 1.38;
const PLANNING: f64 = 1e5;

/// A join's time against the formula's, and its factor for each fixed queen, who leaves lanes
/// emptier and lists less shared. They are fitted to random boards of n = 17 to 28, but for the
/// 1.1, which is judged from a few timed boards of n = 18 to 22.
const BY_LISTS: (f64, f64) = (0.65, 1.1);
const MERGED: (f64, f64) = (1.0, 1.2);

/// The pieces of a class whose mean stands for all.
const SAMPLES: usize = 101;

pub struct Costs(Vec<[ColourCosts; 2]>);

/// One colour of one class.
struct ColourCosts {
    /// Raised to its power.
    orders: f64,
    /// The sum of the rows' [`spread`]: for each p, and the mean for each run of q.
    of_p: Vec<f64>,
    of_run: Vec<f64>,
}

impl Costs {
    pub fn new(pieces: &Numbering) -> Self {
        let of_class = |class| COLOURS.map(|colour| ColourCosts::new(class, colour));
        Costs(pieces.classes.iter().map(of_class).collect())
    }

    pub fn cycles(&self, piece: &Piece) -> f64 {
        let limits = &piece.class_pieces.limits;
        let (class, units) = (&limits.class, piece.units().count() as f64);
        let of_colour = |(colour, costs): (Colour, &ColourCosts)| {
            let (lanes, targets) = limits.rankings(colour);
            let all_targets = targets.sets.len() as f64;
            let cells = lanes.limit(piece.p).max(LANES) as f64 * RUN as f64 * all_targets;
            let used = (units / RUN as f64).powf(0.62)
                * (targets.limit(piece.p) as f64 / all_targets).powf(0.3);
            let white = class.white_queens();
            let k = f64::from(if colour == Colour::White { white } else { class.n - white });
            let spread =
                (costs.of_p[piece.p_place] + costs.of_run[piece.run]).max(0.1) / k.max(1.0);
            let safe = (-0.375 * k * k / (f64::from(class.n) * spread)).exp();
            (CELL + STATES * costs.orders * safe) * cells * used
        };
        let colours: f64 = COLOURS.into_iter().zip(&self.0[piece.class_place]).map(of_colour).sum();
        let fixed = (class.n - class.board.open_row_count()) as i32;
        let (factor, for_a_fixed_queen) =
            if lists::SIZES.contains(&class.n) { BY_LISTS } else { MERGED };
        (PLANNING + colours) * factor * for_a_fixed_queen.powi(fixed)
    }

    /// The sum over all pieces, from a few of each class.
    pub fn of_all(&self, pieces: &Numbering) -> f64 {
        let of_class = |class: &ClassPieces| {
            let sample = |i| self.cycles(&pieces.get(class.first + i * class.len() / SAMPLES));
            (0..SAMPLES).map(sample).sum::<f64>() * class.len() as f64 / SAMPLES as f64
        };
        pieces.classes.iter().map(of_class).sum()
    }
}

impl ColourCosts {
    fn new(ClassPieces { limits, qs, .. }: &ClassPieces, colour: Colour) -> Self {
        let class = &limits.class;
        let sum = |lines: Lines, set: Set| -> f64 {
            bits(lines.used_by(colour, set)).map(|i| spread(class.n, 2 * i + lines.parity)).sum()
        };
        let mean =
            |run: &[Set]| run.iter().map(|&q| sum(class.other, q)).sum::<f64>() / run.len() as f64;
        let lattices =
            [class.lattice_of_p(colour, limits.ps[0]), class.lattice_of_q(colour, qs[0])];
        ColourCosts {
            orders: lattices
                .map(|lattice| orders(class, &lattice))
                .iter()
                .product::<f64>()
                .powf(0.446),
            of_p: limits.ps.iter().map(|&p| sum(class.lead, p)).collect(),
            of_run: qs.chunks(RUN).map(mean).collect(),
        }
    }
}

/// A row's squared distance from the centre, scaled so that the mean of all rows is about 1.
fn spread(n: u32, row: u32) -> f64 {
    3.0 * (f64::from((2 * row + 1).abs_diff(n)) / f64::from(n)).powi(2)
}

/// The orders of a lattice's open rows, thinned by the share of its squares that are allowed.
fn orders(Class { board, .. }: &Class, lattice: &Lattice) -> f64 {
    let Some(parity) = lattice.rows.first().map(|row| row % 2) else { return 1.0 };
    let rows = Vec::from_iter(board.open_rows().filter(|row| row % 2 == parity));
    let columns = board.open_columns().filter(|column| column % 2 == lattice.column_parity).count();
    let allowed: u32 = rows.iter().map(|&row| lattice.allowed_columns(row).count_ones()).sum();
    let share = f64::from(allowed) / (rows.len() * columns).max(1) as f64;
    let open = lattice.rows.iter().filter(|row| rows.contains(row)).count();
    (1..=open).map(|choices| choices as f64 * share).product()
}
