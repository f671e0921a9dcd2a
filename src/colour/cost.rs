//! The expected time of a piece. It weighs progress and estimates, and chooses a method, so it can
//! change no subtotal.
//!
//! A colour's time is its cells, times a cost for each that grows with the placements in a cell:
//!
//! ```text
//! (CELL + STATES × orders^ORDERS × exp(−CROWDING × k² / (n × spread))) × cells
//! ```
//!
//! *Orders* are the ways to give each of a cell's rows a column, if diagonals did not matter. The
//! last factor is the chance that they are safe, for k queens whose rows lie this far out.
//!
//! The constants are fitted to 4100 timed samples of pieces, a group of each colour from each, on
//! one core with AVX2. They are of n = 16 to 28, on bare boards and with up to four fixed queens.
//! Half of the samples are within a factor of 1.5 of the formula.

use super::math::class::{COLOURS, Class, Colour, Set, Tracks};
use super::pieces::{ClassPieces, Numbering, Piece, SPAN};
use crate::board::bits;
use crate::simd::LANES;

/// The cycles that the product takes for one cell.
const CELL: f64 = 0.29;
const STATES: f64 = 1.31;
pub const PLANNING: f64 = 7e5;

const ORDERS: f64 = 0.314;
const CROWDING: f64 = 0.165;

/// Units share their heads, and targets their levels. So a part of either takes this power of its
/// share of the time.
const UNITS: f64 = 0.6;
const TARGETS: f64 = 0.16;

/// The factor for each fixed queen, who leaves lanes emptier.
const FIXED_QUEEN: f64 = 1.09;

/// The pieces of a class whose mean stands for all.
const SAMPLES: usize = 101;

pub struct Costs(Vec<[ColourCosts; 2]>);

/// One colour of one class.
struct ColourCosts {
    /// The orders of the colour's rows, raised to their power.
    orders: f64,
    /// The sum of the rows' [`spread`]: for each p, and for all q before each one.
    of_p: Vec<f64>,
    before_q: Vec<f64>,
}

impl Costs {
    pub fn new(pieces: &Numbering) -> Self {
        let of_class = |class| COLOURS.map(|colour| ColourCosts::new(class, colour));
        Costs(pieces.classes.iter().map(of_class).collect())
    }

    pub fn cycles(&self, piece: &Piece) -> f64 {
        PLANNING + COLOURS.map(|colour| self.of_colour(piece, colour)).iter().sum::<f64>()
    }

    /// A piece's cycles for the searches of one colour, and for half of the products.
    pub fn of_colour(&self, piece: &Piece, colour: Colour) -> f64 {
        let limits = &piece.class.limits;
        let costs = &self.0[piece.class_index][colour as usize];
        let class = &limits.class;
        let columns = limits.columns(piece.p);
        let lanes = columns[colour as usize].len().max(LANES) as f64;
        let targets = columns[1 - colour as usize].len() as f64;
        let all_targets = limits.all_columns()[1 - colour as usize].len() as f64;
        let cells = lanes * SPAN as f64 * all_targets;
        let used = (piece.counted_qs() as f64 / SPAN as f64).powf(UNITS)
            * (targets / all_targets.max(1.0)).powf(TARGETS);

        let k = f64::from(class.queens(colour));
        let spread = costs.spread(piece).max(0.1) / k.max(1.0);
        let safe = (-CROWDING * k * k / (f64::from(class.n) * spread)).exp();
        let fixed = (class.n - class.board.open_row_count()) as i32;
        (CELL + STATES * costs.orders * safe) * cells * used * FIXED_QUEEN.powi(fixed)
    }

    /// The sum over all pieces, from a few of each class.
    pub fn of_all(&self, pieces: &Numbering) -> f64 {
        let of_class = |class: &ClassPieces| {
            let sample = |i| self.cycles(&pieces.get(class.first + i * class.len() / SAMPLES));
            (0..SAMPLES).map(sample).sum::<f64>() * class.len() as f64 / SAMPLES as f64
        };
        pieces.classes.iter().filter(|class| class.len() > 0).map(of_class).sum()
    }
}

impl ColourCosts {
    fn new(ClassPieces { limits, ps, qs, .. }: &ClassPieces, colour: Colour) -> Self {
        let class = &limits.class;
        let sum = |tracks: Tracks, set: Set| -> f64 {
            bits(tracks.used_by(colour, set)).map(|i| spread(class.n, 2 * i + tracks.parity)).sum()
        };
        let after_q = qs.iter().scan(0.0, |all, &q| {
            *all += sum(class.other, q);
            Some(*all)
        });
        ColourCosts {
            orders: (orders(class, colour, class.lead) * orders(class, colour, class.other))
                .powf(ORDERS),
            of_p: ps.iter().map(|&p| sum(class.lead, p)).collect(),
            before_q: std::iter::once(0.0).chain(after_q).collect(),
        }
    }

    /// The q that go with a p lie about evenly among all.
    fn spread(&self, Piece { p_index, span, among, class, .. }: &Piece) -> f64 {
        let [first, end] = [span.start, span.end].map(|at| at * class.qs.len() / among);
        self.of_p[*p_index] + (self.before_q[end] - self.before_q[first]) / (end - first) as f64
    }
}

/// A row's squared distance from the centre, scaled so that the mean of all rows is about 1.
fn spread(n: u32, row: u32) -> f64 {
    3.0 * (f64::from((2 * row + 1).abs_diff(n)) / f64::from(n)).powi(2)
}

/// The orders of a colour's open rows among these, thinned by the share of its squares that are safe.
fn orders(Class { board, .. }: &Class, colour: Colour, tracks: Tracks) -> f64 {
    let column_parity = (tracks.parity + colour as u32) % 2;
    let safe = |row| board.safe_columns(row) & 0x5555_5555 << column_parity;
    let rows = board.open_rows().filter(|row| row % 2 == tracks.parity).map(safe);
    let squares = Vec::from_iter(rows.map(u32::count_ones).filter(|&squares| squares > 0));
    let columns = board.open_columns().filter(|column| column % 2 == column_parity).count();
    let share = f64::from(squares.iter().sum::<u32>()) / (squares.len() * columns).max(1) as f64;

    let all = if colour == Colour::White { tracks.white } else { tracks.width - tracks.white };
    let is_in_lattice =
        |&(row, column): &_| row % 2 == tracks.parity && column % 2 == column_parity;
    let open = all as usize - board.queens().filter(is_in_lattice).count();
    (1..=open).map(|choices| choices as f64 * share).product()
}
