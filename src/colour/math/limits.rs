//! Cheap limits that find the greatest cell of each orbit.
//!
//! Every set has a *key*: the greatest rank that a symmetry can give it in p's place. A cell can be
//! greatest only if no key exceeds p's. So the cells of a unit are some s times some t. They all
//! weigh 8, but for *ties*, which need the full test.
//!
//! A board that is not bare has no limits and no ties.

use super::class::{Class, Set, Unit};
use super::orbit::{Images, Part, SYMMETRIES};
use super::order::Order;

/// A set that s, or t, can be.
#[derive(Clone, Copy)]
pub struct Columns {
    pub set: Set,
    pub images: Images,
    key: u16,
    /// Whether the set ties with every p.
    always_ties: bool,
}

/// The limits of one class.
pub struct Limits {
    pub class: Class,
    pub order: Order,
    /// Whether p and its reverse are counted together, and so have one key.
    pub pairs_rows: bool,
    ranks: Vec<u16>,
    /// The sets that s can be, and those that t can be, by ascending key.
    columns: [Vec<Columns>; 2],
}

impl Limits {
    pub fn new(class: Class, order: Order) -> Self {
        let Class { lead, is_bare, .. } = class;
        let pairs_rows = is_bare && !class.is_odd() && order != Order::ByValue;
        let ranks = order.ranks(lead);
        let mut limits = Limits { class, order, pairs_rows, ranks, columns: Default::default() };
        let is_mirrored = is_bare && class.is_odd();
        let columns = |part, set, key| {
            let images = Images::of_part(&class, &limits.ranks, part, set);
            let always_ties = is_mirrored && part == Part::S && set == lead.reversed(set);
            Columns { set, images, key, always_ties }
        };
        let ss = class.lead_columns.sets().filter(|&s| !is_mirrored || s >= lead.reversed(s));
        let ts = class.other_columns.sets();
        limits.columns = [
            ss.map(|s| columns(Part::S, s, limits.key(s))).collect(),
            ts.map(|t| columns(Part::T, t, limits.key_of_other(t))).collect(),
        ];
        limits.columns.iter_mut().for_each(|sets| sets.sort_by_key(|columns| columns.key));
        limits
    }

    pub fn rank(&self, set: Set) -> u16 {
        self.ranks[set as usize]
    }

    /// The key of p or s.
    fn key(&self, set: Set) -> u16 {
        let Class { lead, is_bare, .. } = self.class;
        let reversed = |set| if self.pairs_rows { lead.reversed(set) } else { set };
        let greater = |set| self.rank(set).max(self.rank(reversed(set)));
        match (is_bare, self.class.is_balanced()) {
            (false, _) => 0,
            (true, false) => greater(set),
            (true, true) => greater(set).max(greater(lead.complement(set))),
        }
    }

    /// The key of q or t. On an odd board no symmetry changes the parity of a track.
    fn key_of_other(&self, set: Set) -> u16 {
        if self.class.is_odd() { 0 } else { self.key(self.class.other.reversed(set)) }
    }

    /// Whether no symmetry makes a greater set of p alone.
    pub fn counts_p(&self, p: Set) -> bool {
        let Class { lead, is_bare, .. } = self.class;
        if is_bare && self.class.is_odd() {
            return p >= lead.reversed(p);
        }
        if is_bare && self.class.is_balanced() {
            return self.rank(p) > self.rank(lead.complement(p));
        }
        true
    }

    /// Whether a unit, whose p is counted, can hold a counted cell.
    pub fn counts_unit(&self, Unit { p, q }: Unit) -> bool {
        let Class { lead, other, is_bare, .. } = self.class;
        match (is_bare, self.class.is_odd()) {
            (false, _) => other.is_possible(q),
            (true, true) => p != lead.reversed(p) || q >= other.reversed(q),
            (true, false) => self.key_of_other(q) <= self.key(p),
        }
    }

    /// The sets of s, and those of t, that go with p.
    pub fn columns(&self, p: Set) -> [&[Columns]; 2] {
        let limit = self.key(p);
        self.columns
            .each_ref()
            .map(|sets| &sets[..sets.partition_point(|columns| columns.key <= limit)])
    }

    /// Every set that s can be, and every set that t can be.
    pub fn all_columns(&self) -> [&[Columns]; 2] {
        self.columns.each_ref().map(Vec::as_slice)
    }

    /// Whether every cell of a unit needs the full test.
    pub fn unit_ties(&self, Unit { p, q }: Unit) -> bool {
        let Class { lead, other, is_bare, .. } = self.class;
        match (is_bare, self.class.is_odd()) {
            (false, _) => false,
            (true, true) => p == lead.reversed(p) && q == other.reversed(q),
            (true, false) => self.key_of_other(q) == self.key(p),
        }
    }

    /// Whether the cells of p with these columns need the full test.
    pub fn columns_tie(&self, p: Set, columns: &Columns) -> bool {
        self.class.is_bare && (columns.always_ties || columns.key == self.key(p))
    }

    pub fn images(&self, Unit { p, q }: Unit) -> Images {
        self.images_of(Part::P, p).merge(&self.images_of(Part::Q, q))
    }

    fn images_of(&self, part: Part, set: Set) -> Images {
        Images::of_part(&self.class, &self.ranks, part, set)
    }

    /// The weight of a cell that does not tie. A board that is not bare is counted without symmetry.
    pub fn full_weight(&self) -> u32 {
        if self.class.is_bare { SYMMETRIES as u32 } else { 1 }
    }

    /// The weight of any cell, by the full test.
    pub fn weight(&self, [p, q, s, t]: [Set; 4]) -> u32 {
        if !self.class.is_bare {
            return 1;
        }
        let columns = self.images_of(Part::S, s).merge(&self.images_of(Part::T, t));
        self.images(Unit { p, q }).weight(&columns, 0b1111_1110)
    }
}
