//! Classes, and the sets of rows and columns that name their units and cells.
//!
//! A *cell* (p, q, s, t) names the lines that the white queens use: p and s are their rows and
//! columns of the *leading* parity, and q and t those of the other. Even lines lead on route 1, and
//! odd lines on route 2. Bit i of a set is the i-th line of its parity.

use super::lattice::Lattice;
pub use super::lattice::Set;
use crate::board::{Board, Square};
use crate::work::Route;

/// One of the two colours of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    White,
    Black,
}

pub const COLOURS: [Colour; 2] = [Colour::White, Colour::Black];

impl Colour {
    fn of((row, column): Square) -> Self {
        COLOURS[((row + column) % 2) as usize]
    }
}

/// The lines of one parity, and how many of them the white queens of a class use.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub parity: u32,
    pub width: u32,
    pub white: u32,
    /// The lines that have a fixed queen, and those of them on which she is white.
    fixed: Set,
    fixed_white: Set,
}

impl Lines {
    /// `queens` are the line and the colour of each fixed queen.
    fn new(n: u32, parity: u32, white: u32, queens: impl Iterator<Item = (u32, Colour)>) -> Self {
        let mut lines =
            Lines { parity, width: (n + 1 - parity) / 2, white, fixed: 0, fixed_white: 0 };
        for (line, colour) in queens.filter(|(line, _)| line % 2 == parity) {
            lines.fixed |= 1 << (line / 2);
            lines.fixed_white |= Set::from(colour == Colour::White) << (line / 2);
        }
        lines
    }

    pub fn complement(self, set: Set) -> Set {
        set ^ ((1 << self.width) - 1)
    }

    pub fn reversed(self, set: Set) -> Set {
        set.reverse_bits().checked_shr(Set::BITS - self.width).unwrap_or(0)
    }

    /// Every set that the white queens could use, in ascending order.
    pub fn sets(self) -> impl Iterator<Item = Set> {
        let possible =
            move |set: &Set| set.count_ones() == self.white && set & self.fixed == self.fixed_white;
        (0..1 << self.width).filter(possible)
    }

    /// The lines that a colour uses, when white uses `set`.
    pub fn used_by(self, colour: Colour, set: Set) -> Set {
        match colour {
            Colour::White => set,
            Colour::Black => self.complement(set),
        }
    }
}

/// All solutions with one number of white queens.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    pub n: u32,
    pub board: Board,
    /// Whether the board has no fixed queens and no blocked squares, and so all eight symmetries.
    pub is_bare: bool,
    /// The rows of p. But for fixed queens, the columns of s are the same.
    pub lead: Lines,
    /// The rows of q, and likewise the columns of t.
    pub other: Lines,
    pub lead_columns: Lines,
    pub other_columns: Lines,
}

impl Class {
    /// The classes that are counted, by ascending number of white queens.
    ///
    /// On a bare even board a mirror swaps the colours, so white has at least half of the queens.
    pub fn all(board: &Board, route: Route) -> Vec<Class> {
        let (n, even_width) = (board.size(), board.size().div_ceil(2));
        let is_bare = !board.has_restrictions();
        let fewest = if is_bare && n.is_multiple_of(2) { even_width.div_ceil(2) } else { n % 2 };
        let classes = (fewest..=even_width).map(|a| {
            let parities = if route == Route::First { [0, 1] } else { [1, 0] };
            let lines = |line_of: fn(Square) -> u32| {
                let queens = || board.queens().map(|queen| (line_of(queen), Colour::of(queen)));
                parities.map(|parity| Lines::new(n, parity, a - parity * (n % 2), queens()))
            };
            let [lead, other] = lines(|(row, _)| row);
            let [lead_columns, other_columns] = lines(|(_, column)| column);
            Class { n, board: *board, is_bare, lead, other, lead_columns, other_columns }
        });
        classes.filter(|class| class.can_have_solutions() && class.fits_fixed_queens()).collect()
    }

    fn fits_fixed_queens(&self) -> bool {
        let all = [self.lead, self.other, self.lead_columns, self.other_columns];
        all.iter().all(|lines| lines.sets().next().is_some())
    }

    /// The bound on classes: the diagonals of k queens of one colour need a spread that grows as
    /// k(k² − 1), and the two colours share a fixed amount. `docs/methods.md` has the proof.
    fn can_have_solutions(&self) -> bool {
        let spread = |k: u32| k.pow(3) - k;
        let white = self.white_queens();
        2 * (spread(white) + spread(self.n - white)) <= spread(self.n)
    }

    pub fn white_queens(&self) -> u32 {
        self.lead.white + self.other.white
    }

    /// Whether a lattice has no queens, as only happens below n = 6.
    pub fn has_empty_lattice(&self) -> bool {
        [self.lead, self.other].iter().any(|lines| lines.white == 0 || lines.white == lines.width)
    }

    /// Whether both lattices of q have the two rows of a tail, and those of p a row. They do from n = 14.
    pub fn has_tails(&self) -> bool {
        !self.has_empty_lattice()
            && (2..=self.other.width.saturating_sub(2)).contains(&self.other.white)
    }

    pub fn is_odd(&self) -> bool {
        self.n % 2 == 1
    }

    /// Whether swapping the colours leads back to this class.
    pub fn is_balanced(&self) -> bool {
        2 * self.white_queens() == self.n
    }

    /// The lattice of a colour whose rows follow from p.
    pub fn lattice_of_p(&self, colour: Colour, p: Set) -> Lattice {
        self.lattice(colour, self.lead, p)
    }

    /// The lattice of a colour whose rows follow from q.
    pub fn lattice_of_q(&self, colour: Colour, q: Set) -> Lattice {
        self.lattice(colour, self.other, q)
    }

    fn lattice(&self, colour: Colour, rows: Lines, set: Set) -> Lattice {
        let column_parity = rows.parity ^ u32::from(colour == Colour::Black);
        Lattice::new(&self.board, rows.used_by(colour, set), rows.parity, column_parity)
    }
}
