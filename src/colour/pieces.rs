//! The pieces of the colour join: a class, a run of q, and one p.
//!
//! Checkpoints name pieces by number, so nothing in this file may change which units a number
//! stands for. `docs/checkpoints.md` states the order.

use std::cmp::Reverse;
use std::ops::Range;

use super::math::class::{Class, Set};
use super::math::lattice::central_first;
use super::math::limits::Limits;
use crate::board::Board;
use crate::work::Route;

/// The sets in a run of q.
pub const RUN: usize = 64;

/// The pieces of one class.
pub struct ClassPieces {
    pub limits: Limits,
    /// Every q, ordered so that neighbours share their most central rows.
    pub qs: Vec<Set>,
    /// The number of the class's first piece.
    pub first: usize,
}

impl ClassPieces {
    pub fn new(class: Class, first: usize) -> Self {
        let lines = central_first(class.n, class.other.complement(0), class.other.parity);
        let mut qs = Vec::from_iter(class.other.sets());
        qs.sort_by_cached_key(|q| {
            Reverse(lines.iter().fold(0, |key, line| key << 1 | q >> (line / 2) & 1))
        });
        ClassPieces { limits: Limits::new(class), qs, first }
    }

    pub fn len(&self) -> usize {
        self.qs.len().div_ceil(RUN) * self.limits.ps.len()
    }
}

/// A piece, spelled out.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub class_pieces: &'a ClassPieces,
    /// The place of the class among the board's.
    pub class_place: usize,
    /// The place of `p` among the class's.
    pub p_place: usize,
    pub p: Set,
    /// The place of `qs` among the class's runs.
    pub run: usize,
    pub qs: &'a [Set],
}

impl Piece<'_> {
    /// The q of its [`Piece::units`].
    pub fn counted_qs(&self) -> Vec<Set> {
        self.units().map(|place| self.qs[place]).collect()
    }

    /// The places in the run of the units that can hold a counted cell.
    pub fn units(&self) -> impl Iterator<Item = usize> {
        (0..self.qs.len())
            .filter(|&place| self.class_pieces.limits.counts_unit(self.p, self.qs[place]))
    }
}

/// All pieces of a board, by their numbers.
pub struct Numbering {
    pub classes: Vec<ClassPieces>,
}

impl Numbering {
    pub fn new(board: &Board, route: Route) -> Self {
        let mut pieces = Numbering { classes: Vec::new() };
        for class in Class::all(board, route) {
            pieces.classes.push(ClassPieces::new(class, pieces.len()));
        }
        pieces
    }

    pub fn len(&self) -> usize {
        self.classes.last().map_or(0, |last| last.first + last.len())
    }

    pub fn get(&self, number: usize) -> Piece<'_> {
        let class_place =
            self.classes.partition_point(|class_pieces| class_pieces.first <= number) - 1;
        let class_pieces = &self.classes[class_place];
        let ps = &class_pieces.limits.ps;
        let (run, p_place) =
            ((number - class_pieces.first) / ps.len(), (number - class_pieces.first) % ps.len());
        let qs = &class_pieces.qs[run * RUN..class_pieces.qs.len().min((run + 1) * RUN)];
        Piece { class_pieces, class_place, p_place, p: ps[p_place], run, qs }
    }

    /// Each class's white queens, and the numbers of its pieces.
    pub fn ranges(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        self.classes.iter().map(|class_pieces| {
            (
                class_pieces.limits.class.white_queens(),
                class_pieces.first..class_pieces.first + class_pieces.len(),
            )
        })
    }
}
