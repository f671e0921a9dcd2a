//! *Crossings*: the nine squares where the rows of a long tail cross three columns.
//!
//! A queen on one of them leaves two rows and two columns. If those are equally far apart, the other
//! two queens attack each other either way round, so the square is *dead*. Dead squares are all that
//! a tail needs to know of its own queens, and they depend only on the columns' distances.

use std::array::from_fn;
use std::ops::Range;

use crate::board::bits;
use crate::colour::plan::{HeadLayout, MAX_TRACKS};
use crate::simd::CACHE_LINE;

/// The bytes of a column's slices: one that is empty, and then one for each row.
pub const COLUMN: usize = (1 + MAX_TRACKS) * CACHE_LINE;

/// A dead square is read from an empty slice.
const DEAD: u16 = 0;

/// Where a square's slice lies, in bytes. `index` is that of its row in [`HeadLayout::tail_rows`].
#[inline(always)]
pub fn slice_at(column: usize, index: usize) -> usize {
    column * COLUMN + (1 + index) * CACHE_LINE
}

#[derive(Clone, Copy)]
pub struct Crossing {
    /// The squares' slices, counted from those of the first column. If any is dead, the first is.
    pub squares: [[u16; 3]; 3],
    /// The tail's index among a target's tallies.
    pub tally: u16,
}

/// The crossings of all tails of a head.
pub struct Crossings {
    all: Vec<Crossing>,
    /// By the distances from the first column to the others: those with no dead square, and the rest.
    kinds: Vec<[Range<u16>; 2]>,
}

impl Crossings {
    pub fn new(head: &HeadLayout, width: u32) -> Self {
        let rows = Vec::from_iter(head.tails.iter().map(|&tail| {
            let mut rows = bits(tail).map(|row| (row as usize, head.index_of(row)));
            from_fn(|_| rows.next().expect("a long tail has three rows"))
        }));
        let mut all = Vec::new();
        let mut kinds = vec![[0..0, 0..0]; MAX_TRACKS * MAX_TRACKS];
        let mut with_dead = Vec::new();
        for z in 2..width as usize {
            for y in 1..z {
                let start = all.len() as u16;
                for (tally, &rows) in (0..).zip(&rows) {
                    let crossing = Crossing { squares: squares(rows, [0, y, z]), tally };
                    let kind =
                        if crossing.squares[0][0] == DEAD { &mut with_dead } else { &mut all };
                    kind.push(crossing);
                }
                let middle = all.len() as u16;
                all.append(&mut with_dead);
                kinds[y * MAX_TRACKS + z] = [start..middle, middle..all.len() as u16];
            }
        }
        Crossings { all, kinds }
    }

    /// The crossings of the columns x < y < z: those with no dead square, and those with one.
    #[inline(always)]
    pub fn of(&self, x: u32, y: u32, z: u32) -> [&[Crossing]; 2] {
        let [whole, with_dead] = &self.kinds[(y - x) as usize * MAX_TRACKS + (z - x) as usize];
        let part = |range: &Range<u16>| &self.all[range.start.into()..range.end.into()];
        [part(whole), part(with_dead)]
    }
}

/// The slices of a crossing. Each row comes with its index, and both rows and columns ascend.
fn squares(rows: [(usize, usize); 3], columns: [usize; 3]) -> [[u16; 3]; 3] {
    let others_apart = |[a, b, c]: [usize; 3]| [c - b, c - a, b - a];
    let down = others_apart(rows.map(|(row, _)| row));
    let across = others_apart(columns);
    let mut squares: [[u16; 3]; 3] = from_fn(|r| {
        from_fn(
            |c| if down[r] == across[c] { DEAD } else { slice_at(columns[c], rows[r].1) as u16 },
        )
    });
    // The order of the rows and of the columns does not change the number of ways.
    if let Some(dead) = squares.as_flattened().iter().position(|&square| square == DEAD) {
        squares.swap(0, dead / 3);
        squares.iter_mut().for_each(|row| row.swap(0, dead % 3));
    }
    squares
}
