//! A lattice, and the placements of queens on it.

use fastrand::Rng;

use crate::board::bits;
use crate::work::{PieceHandle, Stopped};

/// A set of rows, or of columns, of one parity.
pub type Set = u32;

/// The squares in some rows of one parity and in all columns of one parity.
#[derive(Clone, Debug)]
pub struct Lattice {
    pub n: u32,
    /// Board rows, the most central first: those queens attack the most.
    pub rows: Vec<u32>,
    pub column_parity: u32,
    /// The number of columns.
    pub width: u32,
    /// Where the first queen may stand: anywhere, unless only a sample is wanted.
    pub first_columns: Set,
}

/// Queens on the first rows of a lattice, none attacking another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub queens: usize,
    pub columns: Set,
    /// Bit ⌊(r + c)/2⌋ and bit n + ⌊(c − r + n)/2⌋ for each queen. Within one colour, two
    /// placements go together exactly if these share no bit.
    pub diagonals: u64,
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
    pub fn new(n: u32, rows: Set, row_parity: u32, column_parity: u32) -> Self {
        let width = (n + 1 - column_parity) / 2;
        Lattice {
            n,
            rows: central_first(n, rows, row_parity),
            column_parity,
            width,
            first_columns: (1 << width) - 1,
        }
    }

    /// The bits of the two diagonals through a row's first square. Column j adds j to both.
    #[inline(always)]
    pub fn first_diagonals(&self, row: u32) -> (u32, u32) {
        ((row + self.column_parity) / 2, self.n + (self.column_parity + self.n - row) / 2)
    }

    /// The columns of `row` that a placement leaves alone.
    #[inline(always)]
    pub fn open_columns(&self, placement: &Placement, row: u32) -> Set {
        let (rising, falling) = self.first_diagonals(row);
        let attacked = (placement.diagonals >> rising | placement.diagonals >> falling) as Set;
        ((1 << self.width) - 1) & !(placement.columns | attacked)
    }

    /// Every way to add a queen on the next row.
    #[inline(always)]
    pub fn children(&self, parent: Placement) -> impl Iterator<Item = Placement> + use<> {
        let row = self.rows[parent.queens];
        let (rising, falling) = self.first_diagonals(row);
        let first_square: u64 = 1 << rising | 1 << falling;
        let open =
            if parent.queens == 0 { self.first_columns } else { self.open_columns(&parent, row) };
        bits(open).map(move |column| Placement {
            queens: parent.queens + 1,
            columns: parent.columns | 1 << column,
            diagonals: parent.diagonals | first_square << column,
            path: parent.path << 4 | u64::from(column),
        })
    }

    /// Visits every way to extend `from` to `queens` queens, in ascending order of path.
    pub fn extend(
        &self,
        from: Placement,
        queens: usize,
        handle: &PieceHandle,
        visit: &mut impl FnMut(Placement),
    ) -> Result<(), Stopped> {
        match queens - from.queens {
            0 => visit(from),
            1 => self.children(from).for_each(visit),
            2 => self.children(from).for_each(|child| self.children(child).for_each(&mut *visit)),
            _ => {
                handle.check()?;
                for child in self.children(from) {
                    self.extend(child, queens, handle, visit)?;
                }
            }
        }
        Ok(())
    }

    /// Estimates the number of placements of 0, 1, 2… queens, by random descents (Knuth, 1975).
    pub fn estimate_sizes(&self, descents: u32, rng: &mut Rng) -> Vec<f64> {
        let mut sizes = vec![0.0; self.rows.len() + 1];
        sizes[0] = 1.0;
        for _ in 0..descents {
            let (mut at, mut siblings) = (Placement::default(), 1.0);
            for (&row, size) in self.rows.iter().zip(&mut sizes[1..]) {
                let open = self.open_columns(&at, row).count_ones() as usize;
                let Some(child) = self.children(at).nth(rng.usize(..open.max(1))) else { break };
                (at, siblings) = (child, siblings * open as f64);
                *size += siblings / f64::from(descents);
            }
        }
        sizes
    }
}
