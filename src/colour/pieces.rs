//! The pieces of the colour join: a class, one p and a span of q.
//!
//! Checkpoints name pieces by number, so nothing in this file may change which units a number
//! stands for. `docs/checkpoints.md` states the order.

use std::cmp::Reverse;
use std::ops::Range;

use super::math::class::{Class, Colour, Set, Tracks, Unit};
use super::math::limits::Limits;
use super::math::order::Order;
use crate::board::Board;
use crate::work::{Edition, Route};

/// The most sets in a span of q.
pub const SPAN: usize = 64;

/// The pieces of one class.
pub struct ClassPieces {
    pub limits: Limits,
    /// The sets p that lead a piece, by descending rank.
    pub ps: Vec<Set>,
    /// The sets q, ordered so that neighbours share their most central rows.
    pub qs: Vec<Set>,
    /// The number of the class's first piece.
    pub first: usize,
    spans: Spans,
}

/// How the q are cut into spans.
enum Spans {
    /// The first edition cuts all q into spans of 64, and p changes fastest.
    Shared,
    /// The second cuts those that p's necklace allows into spans of about one size, and the span
    /// changes fastest.
    OfEachP {
        /// For each q, the necklace that limits it.
        necklaces: Vec<Set>,
        /// For each p, its number of q, and the end of its pieces.
        sizes: Vec<(usize, usize)>,
    },
}

impl ClassPieces {
    /// The pieces of a class, numbered from `first`. Returns `None` if it has none.
    fn new(class: Class, route: Route, edition: Edition, first: usize) -> Option<Self> {
        let Class { n, lead, other, is_bare, .. } = class;
        let order = match (edition, route) {
            (Edition::Second, Route::First) if is_bare => Order::ByNecklace,
            (Edition::Second, Route::Second) if is_bare => Order::AgainstNecklace,
            _ => Order::ByValue,
        };
        let fits = if edition == Edition::First {
            Tracks::suits_fixed_queens
        } else {
            Tracks::is_possible
        };
        let [mut ps, mut qs, ss, ts] = (class.tracks())
            .map(|tracks| Vec::from_iter(tracks.all_sets().filter(|&set| fits(tracks, set))));
        if [&ps, &qs, &ss, &ts].iter().any(|sets| sets.is_empty()) {
            return None;
        }
        let limits = Limits::new(class, order);
        ps.retain(|&p| limits.counts_p(p) && partner(&limits, p).is_none_or(|other| other < p));
        ps.sort_by_key(|&p| Reverse(limits.rank(p)));

        // A pair of p shares its rows in the mirror about the middle of the leading tracks.
        let twice_centre = if limits.pairs_rows { 2 * (n / 2 - 1 + lead.parity) } else { n - 1 };
        let mut tracks = Vec::from_iter(0..other.width);
        tracks.sort_by_key(|track| (2 * (2 * track + other.parity)).abs_diff(twice_centre));
        qs.sort_by_cached_key(|q| {
            Reverse(tracks.iter().fold(0, |key, track| key << 1 | q >> track & 1))
        });

        let spans = if order == Order::ByValue {
            Spans::Shared
        } else {
            Spans::of_each_p(&limits, &ps, &qs)
        };
        Some(ClassPieces { limits, ps, qs, first, spans })
    }

    pub fn len(&self) -> usize {
        match &self.spans {
            Spans::Shared => self.qs.len().div_ceil(SPAN) * self.ps.len(),
            Spans::OfEachP { sizes, .. } => sizes.last().map_or(0, |&(_, end)| end),
        }
    }

    /// Whether two pieces of one p are counted as one batch. Rows without views give a piece only 64
    /// row sets, and twice as many share more of their heads. Larger boards gain nothing by that.
    pub fn has_twins(&self) -> bool {
        const LARGEST_WITH_TWINS: u32 = 22;
        let class = &self.limits.class;
        !self.limits.pairs_rows && class.has_tails() && class.n <= LARGEST_WITH_TWINS
    }

    /// The number within the class of the piece that has the same p, and the neighbouring span.
    fn twin(&self, number: usize) -> Option<usize> {
        let (span, spans, step) = match &self.spans {
            Spans::Shared => (number / self.ps.len(), self.qs.len().div_ceil(SPAN), self.ps.len()),
            Spans::OfEachP { sizes, .. } => {
                let (qs, end) = sizes[sizes.partition_point(|&(_, end)| end <= number)];
                (number + qs.div_ceil(SPAN) - end, qs.div_ceil(SPAN), 1)
            }
        };
        let twin_span = span ^ 1;
        (self.has_twins() && twin_span < spans).then(|| number - span * step + twin_span * step)
    }

    /// A piece, by its number within the class.
    fn get(&self, class_index: usize, number: usize) -> Piece<'_> {
        let (p_index, span, among) = match &self.spans {
            Spans::Shared => {
                let first = number / self.ps.len() * SPAN;
                (number % self.ps.len(), first..self.qs.len().min(first + SPAN), self.qs.len())
            }
            Spans::OfEachP { sizes, .. } => {
                let p_index = sizes.partition_point(|&(_, end)| end <= number);
                let (qs, end) = sizes[p_index];
                let spans = qs.div_ceil(SPAN);
                let span = number + spans - end;
                (p_index, span * qs / spans..(span + 1) * qs / spans, qs)
            }
        };
        Piece { class: self, class_index, p_index, p: self.ps[p_index], span, among }
    }
}

impl Spans {
    fn of_each_p(limits: &Limits, ps: &[Set], qs: &[Set]) -> Self {
        let necklaces = Vec::from_iter(qs.iter().map(|&q| limiting_necklace(limits, q)));
        let mut ascending = necklaces.clone();
        let mut end = 0;
        ascending.sort_unstable();
        let sizes = ps.iter().map(|&p| {
            let limit = limiting_necklace(limits, p);
            let qs = ascending.partition_point(|&necklace| necklace <= limit);
            end += qs.div_ceil(SPAN);
            (qs, end)
        });
        Spans::OfEachP { sizes: sizes.collect(), necklaces }
    }
}

/// The necklace that limits a set: a q goes with p only if q's is no greater. On an odd board every
/// q does.
fn limiting_necklace(Limits { class, order, .. }: &Limits, set: Set) -> Set {
    let necklace = |set| order.necklace(class.lead, set);
    match (class.is_odd(), class.is_balanced()) {
        (true, _) => 0,
        (false, false) => necklace(set),
        (false, true) => necklace(set).max(necklace(class.lead.complement(set))),
    }
}

/// The other p whose units are counted with this one's: its reverse.
fn partner(limits: &Limits, p: Set) -> Option<Set> {
    let reverse = limits.class.lead.reversed(p);
    (limits.pairs_rows && reverse != p && limits.counts_p(reverse)).then_some(reverse)
}

/// A piece, spelled out.
#[derive(Clone)]
pub struct Piece<'a> {
    pub class: &'a ClassPieces,
    pub class_index: usize,
    /// The index of `p` among the class's.
    pub p_index: usize,
    pub p: Set,
    /// The indexes of the piece's q, `among` so many that go with p.
    pub span: Range<usize>,
    pub among: usize,
}

impl Piece<'_> {
    /// How many of the piece's q have a unit, or nearly so. That is quicker to find than the units.
    pub fn counted_qs(&self) -> usize {
        match self.class.spans {
            Spans::Shared => self.units().len(),
            Spans::OfEachP { .. } => self.span.len(),
        }
    }

    /// The units that can hold a counted cell. Each with p's partner follows the one whose
    /// reflection it is, but for the row that has no image on the board.
    pub fn units(&self) -> Vec<Unit> {
        let ClassPieces { limits, qs, spans, .. } = self.class;
        let p = self.p;
        if !limits.class.lead.is_possible(p) || limits.columns(p).iter().any(|sets| sets.is_empty())
        {
            return Vec::new();
        }
        let qs = match spans {
            Spans::Shared => qs[self.span.clone()].to_vec(),
            Spans::OfEachP { necklaces, .. } => {
                let limit = limiting_necklace(limits, p);
                let allowed = qs.iter().zip(necklaces).filter(|&(_, &necklace)| necklace <= limit);
                allowed.skip(self.span.start).take(self.span.len()).map(|(&q, _)| q).collect()
            }
        };
        let other = limits.class.other;
        let partner = partner(limits, p);
        let both = |q| [Some(Unit { p, q }), partner.map(|p| Unit { p, q: other.reflected(q) })];
        qs.into_iter().flat_map(both).flatten().filter(|&unit| limits.counts_unit(unit)).collect()
    }
}

/// All pieces of a board, by their numbers.
pub struct Numbering {
    pub classes: Vec<ClassPieces>,
}

impl Numbering {
    pub fn new(board: &Board, route: Route, edition: Edition) -> Self {
        let mut pieces = Numbering { classes: Vec::new() };
        for class in Class::all(board, route) {
            pieces.classes.extend(ClassPieces::new(class, route, edition, pieces.len()));
        }
        pieces
    }

    /// Whether the editions have different pieces on a board. The second edition orders a bare
    /// board's sets by necklace, and leaves out the sets that are impossible on any other.
    pub fn has_two_editions(board: &Board) -> bool {
        let classes = Class::all(board, Route::First);
        classes.iter().any(|class| {
            class.is_bare || class.tracks().iter().any(|tracks| tracks.has_barred_track())
        })
    }

    pub fn len(&self) -> usize {
        self.classes.last().map_or(0, |last| last.first + last.len())
    }

    pub fn get(&self, number: usize) -> Piece<'_> {
        let index = self.classes.partition_point(|class| class.first <= number) - 1;
        self.classes[index].get(index, number - self.classes[index].first)
    }

    /// The piece with which a piece can share a batch.
    pub fn twin(&self, number: usize) -> Option<usize> {
        let class = self.get(number).class;
        class.twin(number - class.first).map(|twin| class.first + twin)
    }

    pub fn limits(&self) -> impl Iterator<Item = &Limits> {
        self.classes.iter().map(|class| &class.limits)
    }

    /// Each class's white queens, and the numbers of its pieces.
    pub fn ranges(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        let range = |class: &ClassPieces| class.first..class.first + class.len();
        self.classes
            .iter()
            .map(move |class| (class.limits.class.queens(Colour::White), range(class)))
    }
}
