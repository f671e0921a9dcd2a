//! Classes, and the sets of rows and columns that name their units and cells.
//!
//! A *cell* (p, q, s, t) names the lines that the white queens use: p and s are their rows and
//! columns of the *leading* parity, and q and t those of the other. Even lines lead on route 1, and
//! odd lines on route 2. Bit i of a set is the i-th line of its parity.

use super::lattice::Lattice;
pub use super::lattice::Set;
use crate::work::Route;

/// One of the two colours of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    White,
    Black,
}

pub const COLOURS: [Colour; 2] = [Colour::White, Colour::Black];

/// The lines of one parity, and how many of them the white queens of a class use.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub parity: u32,
    pub width: u32,
    pub white: u32,
}

impl Lines {
    pub fn complement(self, set: Set) -> Set {
        set ^ ((1 << self.width) - 1)
    }

    pub fn reversed(self, set: Set) -> Set {
        set.reverse_bits().checked_shr(Set::BITS - self.width).unwrap_or(0)
    }

    /// Every set that the white queens could use, in ascending order.
    pub fn sets(self) -> impl Iterator<Item = Set> {
        (0..1 << self.width).filter(move |set: &Set| set.count_ones() == self.white)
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
    /// The lines of p and s.
    pub lead: Lines,
    /// The lines of q and t.
    pub other: Lines,
}

impl Class {
    /// The classes that are counted, by ascending number of white queens.
    ///
    /// On an even board a mirror swaps the colours, so white has at least half of the queens.
    pub fn all(n: u32, route: Route) -> Vec<Class> {
        let (even_width, odd_width) = (n.div_ceil(2), n / 2);
        let fewest = if n % 2 == 1 { 1 } else { even_width.div_ceil(2) };
        let classes = (fewest..=even_width).map(|a| {
            let even = Lines { parity: 0, width: even_width, white: a };
            let odd = Lines { parity: 1, width: odd_width, white: a - n % 2 };
            match route {
                Route::First => Class { n, lead: even, other: odd },
                Route::Second => Class { n, lead: odd, other: even },
            }
        });
        classes.filter(Class::can_have_solutions).collect()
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
        Lattice::new(self.n, rows.used_by(colour, set), rows.parity, column_parity)
    }
}
