//! The pieces of the colour join: a class, a run of q, and one p.
//!
//! Checkpoints name pieces by number, so nothing in this file may change which units a number
//! stands for. `docs/checkpoints.md` states the order.

use std::cmp::Reverse;
use std::ops::Range;

use super::class::{Class, Set};
use super::lattice::central_first;
use super::limits::Limits;
use super::tuning::Model;
use crate::run::Route;

/// The sets in a run of q.
pub const RUN: usize = 64;

/// One class, with all that is known of it before any list is built.
pub struct Section {
    pub limits: Limits,
    pub model: Model,
    /// Every q, ordered so that neighbours share their most central rows.
    pub qs: Vec<Set>,
    /// The number of the class's first piece.
    pub first: usize,
}

impl Section {
    pub fn new(class: Class, first: usize) -> Self {
        let lines = central_first(class.n, class.other.complement(0), class.other.parity);
        let mut qs = Vec::from_iter(class.other.sets());
        qs.sort_by_cached_key(|q| {
            Reverse(lines.iter().fold(0, |key, line| key << 1 | q >> (line / 2) & 1))
        });
        let limits = Limits::new(class);
        Section { model: Model::new(&limits), limits, qs, first }
    }

    pub fn len(&self) -> usize {
        self.qs.len().div_ceil(RUN) * self.limits.ps.len()
    }
}

/// A piece, spelled out.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub section: &'a Section,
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
    /// The places in the run of the units that can hold a counted cell.
    pub fn units(&self) -> impl Iterator<Item = usize> {
        (0..self.qs.len()).filter(|&place| self.section.limits.counts_unit(self.p, self.qs[place]))
    }
}

/// All pieces of a board.
pub struct Pieces {
    pub sections: Vec<Section>,
}

impl Pieces {
    pub fn new(n: u32, route: Route) -> Self {
        let mut pieces = Pieces { sections: Vec::new() };
        for class in Class::all(n, route) {
            pieces.sections.push(Section::new(class, pieces.len()));
        }
        pieces
    }

    pub fn len(&self) -> usize {
        self.sections.last().map_or(0, |last| last.first + last.len())
    }

    pub fn get(&self, number: usize) -> Piece<'_> {
        let class_place = self.sections.partition_point(|section| section.first <= number) - 1;
        let section = &self.sections[class_place];
        let ps = &section.limits.ps;
        let (run, p_place) =
            ((number - section.first) / ps.len(), (number - section.first) % ps.len());
        let qs = &section.qs[run * RUN..section.qs.len().min((run + 1) * RUN)];
        Piece { section, class_place, p_place, p: ps[p_place], run, qs }
    }

    /// The expected work of a piece, in cycles.
    pub fn cost(&self, number: usize) -> f64 {
        let piece = self.get(number);
        let Limits { s, t, .. } = &piece.section.limits;
        let units = (piece.qs.len() * t.limit(piece.p)) as f64 / t.sets.len() as f64;
        piece.section.model.piece_cycles(units, s.limit(piece.p), t.limit(piece.p))
    }

    /// Each class's white queens, and the numbers of its pieces.
    pub fn classes(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        self.sections.iter().map(|section| {
            (section.limits.class.white_queens(), section.first..section.first + section.len())
        })
    }
}
