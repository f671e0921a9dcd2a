//! A lattice, and the placements of queens on it.

use fastrand::Rng;

use crate::board::{Board, MAX_SIZE, bits};

/// A set of rows, or of columns, of one parity.
pub type Set = u32;

/// The diagonals that some queens of one colour take: bit ⌊(r + c)/2⌋ and bit n + ⌊(c − r + n)/2⌋
/// for each. Two placements go together exactly if theirs share no bit.
pub type Diagonals = u64;

/// The squares in some rows of one parity and in all columns of one parity.
#[derive(Clone, Debug)]
pub struct Lattice {
    pub n: u32,
    /// Board rows: those of fixed queens, and then the most central, whose queens attack the most.
    pub rows: Vec<u32>,
    pub column_parity: u32,
    /// The number of columns.
    pub width: u32,
    /// For each board row of its parity, its own or not, the columns on which a queen may stand.
    allowed: [u16; MAX_SIZE as usize],
}

/// Queens on the first rows of a lattice, none attacking another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub queens: usize,
    pub columns: Set,
    pub diagonals: Diagonals,
    /// The queens' columns as hexadecimal digits, the last queen's lowest.
    pub path: u64,
}

/// Board lines of one parity, the most central first.
pub fn central_first(n: u32, set: Set, parity: u32) -> Vec<u32> {
    let mut lines = Vec::from_iter(bits(set).map(|i| 2 * i + parity));
    lines.sort_by_key(|&line| (2 * line + 1).abs_diff(n));
    lines
}

impl Lattice {
    pub fn new(board: &Board, rows: Set, row_parity: u32, column_parity: u32) -> Self {
        let n = board.size();
        let (mut rows, mut allowed) = (central_first(n, rows, row_parity), [0; _]);
        rows.sort_by_key(|&row| board.column(row).is_none());
        for row in (row_parity..n).step_by(2) {
            let own = bits(board.safe_columns(row)).filter(|column| column % 2 == column_parity);
            allowed[row as usize] = own.map(|column| 1 << (column / 2)).sum();
        }
        Lattice { n, rows, column_parity, width: (n + 1 - column_parity) / 2, allowed }
    }

    pub fn all_columns(&self) -> Set {
        (1 << self.width) - 1
    }

    /// The columns of a row that are neither blocked nor attacked by a fixed queen.
    #[inline(always)]
    pub fn allowed_columns(&self, row: u32) -> Set {
        self.allowed[(row % MAX_SIZE) as usize].into()
    }

    /// The bits of the two diagonals through a row's first square. Column j adds j to both.
    #[inline(always)]
    pub fn first_diagonals(&self, row: u32) -> (u32, u32) {
        ((row + self.column_parity) / 2, self.n + (self.column_parity + self.n - row) / 2)
    }

    /// The diagonals of a queen on a board row and on the lattice's `column`-th column.
    #[inline(always)]
    pub fn queen(&self, row: u32, column: u32) -> Diagonals {
        let (rising, falling) = self.first_diagonals(row);
        (1 << rising | 1 << falling) << column
    }

    /// The allowed columns of `row` that lie on none of these diagonals.
    #[inline(always)]
    pub fn open_columns(&self, taken: Diagonals, row: u32) -> Set {
        let (rising, falling) = self.first_diagonals(row);
        self.allowed_columns(row) & !(taken >> rising | taken >> falling) as Set
    }

    /// Every way to add a queen on the next row.
    #[inline(always)]
    pub fn children(&self, parent: Placement) -> impl Iterator<Item = Placement> + use<> {
        let row = self.rows[parent.queens];
        let first_square = self.queen(row, 0);
        bits(self.open_columns(parent.diagonals, row) & !parent.columns).map(move |column| {
            Placement {
                queens: parent.queens + 1,
                columns: parent.columns | 1 << column,
                diagonals: parent.diagonals | first_square << column,
                path: parent.path << 4 | u64::from(column),
            }
        })
    }

    /// Visits every way to extend `from` to `queens` queens, in ascending order of path.
    pub fn extend(&self, from: Placement, queens: usize, visit: &mut impl FnMut(Placement)) {
        match queens - from.queens {
            0 => visit(from),
            1 => self.children(from).for_each(visit),
            2 => self.children(from).for_each(|child| self.children(child).for_each(&mut *visit)),
            _ => {
                for child in self.children(from) {
                    self.extend(child, queens, visit);
                }
            }
        }
    }

    /// Estimates the number of placements of 0, 1, 2… queens, by random descents (Knuth, 1975).
    pub fn estimate_sizes(&self, descents: u32, rng: &mut Rng) -> Vec<f64> {
        let mut sizes = vec![0.0; self.rows.len() + 1];
        sizes[0] = 1.0;
        for _ in 0..descents {
            let (mut at, mut siblings) = (Placement::default(), 1.0);
            for (&row, size) in self.rows.iter().zip(&mut sizes[1..]) {
                let open =
                    (self.open_columns(at.diagonals, row) & !at.columns).count_ones() as usize;
                let Some(child) = self.children(at).nth(rng.usize(..open.max(1))) else { break };
                (at, siblings) = (child, siblings * open as f64);
                *size += siblings / f64::from(descents);
            }
        }
        sizes
    }
}
