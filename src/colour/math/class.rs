//! Classes, and the sets of rows and columns that name their units and cells.
//!
//! A *cell* (p, q, s, t) names the tracks that the white queens use: p and s are their rows and
//! columns of the *leading* parity, and q and t those of the other. Even tracks lead on route 1, and
//! odd tracks on route 2. Bit i of a set is the i-th track of its parity.

use crate::board::{Board, Square, bits};
use crate::work::Route;

/// A set of rows, or of columns, of one parity.
pub type Set = u32;

/// The rows of the white queens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub p: Set,
    pub q: Set,
}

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

/// The set with its `width` tracks in the opposite order.
pub fn reversed(set: Set, width: u32) -> Set {
    set.reverse_bits().checked_shr(Set::BITS - width).unwrap_or(0)
}

/// The tracks of one parity, and how many of them the white queens of a class use.
#[derive(Clone, Copy, Debug)]
pub struct Tracks {
    pub parity: u32,
    pub width: u32,
    pub white: u32,
    /// For each colour, the tracks on which it has a safe square.
    usable: [Set; 2],
    /// The tracks that have a fixed queen.
    fixed: Set,
}

impl Tracks {
    fn new(board: &Board, parity: u32, white: u32, track_of: fn(Square) -> u32) -> Self {
        let n = board.size();
        let mut usable = [0; 2];
        let mut fixed = 0;
        let safe = (0..n).flat_map(|row| bits(board.safe_columns(row)).map(move |at| (row, at)));
        for square in safe.filter(|&square| track_of(square) % 2 == parity) {
            let track = 1 << (track_of(square) / 2);
            usable[Colour::of(square) as usize] |= track;
            fixed |= if board.column(square.0).is_some() { track } else { 0 };
        }
        Tracks { parity, width: (n + 1 - parity) / 2, white, usable, fixed }
    }

    pub fn complement(self, set: Set) -> Set {
        set ^ ((1 << self.width) - 1)
    }

    pub fn reversed(self, set: Set) -> Set {
        reversed(set, self.width)
    }

    /// Moves each track up, and those that pass the end round to the start.
    pub fn turned(self, set: Set, by: u32) -> Set {
        (set << by | set >> (self.width - by)) & self.complement(0)
    }

    /// On an even board, the set in the mirror that reverses the tracks of the other parity. The track
    /// at the edge has no image on the board, and stays as it is.
    pub fn reflected(self, set: Set) -> Set {
        self.turned(self.reversed(set), if self.parity == 0 { 1 } else { self.width - 1 })
    }

    /// The tracks that a colour uses, when white uses `set`.
    pub fn used_by(self, colour: Colour, set: Set) -> Set {
        match colour {
            Colour::White => set,
            Colour::Black => self.complement(set),
        }
    }

    /// Every set with as many tracks as white has, in ascending order.
    pub fn all_sets(self) -> impl Iterator<Item = Set> {
        (0..1 << self.width).filter(move |set: &Set| set.count_ones() == self.white)
    }

    /// The sets that are [possible](Tracks::is_possible).
    pub fn sets(self) -> impl Iterator<Item = Set> {
        self.all_sets().filter(move |&set| self.is_possible(set))
    }

    /// Whether the set leaves each colour a safe square on each of its tracks.
    pub fn is_possible(self, set: Set) -> bool {
        self.unusable(set) == 0
    }

    /// Whether the set gives the track of each fixed queen her colour.
    pub fn suits_fixed_queens(self, set: Set) -> bool {
        self.unusable(set) & self.fixed == 0
    }

    /// Whether a track without a fixed queen has no safe square of some colour.
    pub fn has_barred_track(self) -> bool {
        self.complement(self.usable[0] & self.usable[1] | self.fixed) != 0
    }

    fn unusable(self, set: Set) -> Set {
        set & !self.usable[0] | self.complement(set) & !self.usable[1]
    }
}

/// All solutions with one number of white queens.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    pub n: u32,
    pub board: Board,
    /// Whether the board has no fixed queens and no blocked squares, and so all eight symmetries.
    pub is_bare: bool,
    /// The rows of p. On a bare board the columns of s are the same.
    pub lead: Tracks,
    /// The rows of q, and likewise the columns of t.
    pub other: Tracks,
    pub lead_columns: Tracks,
    pub other_columns: Tracks,
}

impl Class {
    /// The classes that are counted, by ascending number of white queens.
    ///
    /// On a bare even board a mirror swaps the colours, so white has at least half of the queens.
    pub fn all(board: &Board, route: Route) -> Vec<Class> {
        let n = board.size();
        let even_width = board.size().div_ceil(2);
        let is_bare = !board.has_restrictions();
        let fewest = if is_bare && n.is_multiple_of(2) { even_width.div_ceil(2) } else { n % 2 };
        let classes = (fewest..=even_width).map(|a| {
            let parities = if route == Route::First { [0, 1] } else { [1, 0] };
            let tracks = |track_of| {
                parities.map(|parity| Tracks::new(board, parity, a - parity * (n % 2), track_of))
            };
            let [lead, other] = tracks(|(row, _)| row);
            let [lead_columns, other_columns] = tracks(|(_, column)| column);
            Class { n, board: *board, is_bare, lead, other, lead_columns, other_columns }
        });
        classes.filter(Class::can_have_solutions).collect()
    }

    /// The tracks of p, q, s and t.
    pub fn tracks(&self) -> [Tracks; 4] {
        [self.lead, self.other, self.lead_columns, self.other_columns]
    }

    /// The bound on classes: the diagonals of k queens of one colour need a spread that grows as
    /// k(k² − 1), and the two colours share a fixed amount. `docs/kernel.md` has the proof.
    fn can_have_solutions(&self) -> bool {
        let spread = |colour| self.queens(colour).pow(3) - self.queens(colour);
        2 * (spread(Colour::White) + spread(Colour::Black)) <= self.n.pow(3) - self.n
    }

    pub fn queens(&self, colour: Colour) -> u32 {
        let white = self.lead.white + self.other.white;
        if colour == Colour::White { white } else { self.n - white }
    }

    /// Whether each colour has a row of p, and the two rows of a tail in q. It has from n = 14.
    pub fn has_tails(&self) -> bool {
        (1..self.lead.width).contains(&self.lead.white)
            && (2..=self.other.width.saturating_sub(2)).contains(&self.other.white)
    }

    pub fn is_odd(&self) -> bool {
        self.n % 2 == 1
    }

    /// Whether swapping the colours leads back to this class.
    pub fn is_balanced(&self) -> bool {
        2 * self.queens(Colour::White) == self.n
    }
}
