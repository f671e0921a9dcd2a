//! Cheap limits that find the greatest cell of each orbit.
//!
//! Every set has a *key*: the greatest set that a symmetry can make of it in p's place. A cell can
//! be greatest only if no key exceeds p. Column sets are ranked by key, so the cells of a unit lie
//! in a rectangle of ranks. They all weigh 8, but for *ties*, which need the full test.
//!
//! A board that is not bare has no limits and no ties.

use std::ops::Range;

use super::class::{Class, Colour, Lines, Set};
use super::orbit::{Images, Part};

/// The rank of a set that no counted cell has. It is beyond every limit.
pub const UNRANKED: u16 = u16::MAX;

/// The sets that s, or t, can be, in ascending order of key.
pub struct Ranking {
    lines: Lines,
    pub sets: Vec<Set>,
    pub images: Vec<Images>,
    keys: Vec<Set>,
    ranks: Vec<u16>,
}

impl Ranking {
    fn new(class: &Class, part: Part, lines: Lines, key: impl Fn(Set) -> Option<Set>) -> Self {
        let mut keyed = Vec::from_iter(lines.sets().filter_map(|set| Some((key(set)?, set))));
        keyed.sort_unstable();
        let (keys, sets): (Vec<Set>, Vec<Set>) = keyed.into_iter().unzip();
        let mut ranks = vec![UNRANKED; 1 << lines.width];
        for (rank, &set) in (0..).zip(&sets) {
            ranks[set as usize] = rank;
        }
        let images = sets.iter().map(|&set| Images::of_part(class, part, set)).collect();
        Ranking { lines, sets, images, keys, ranks }
    }

    /// The rank of white's column set, given the columns that one colour uses.
    #[inline(always)]
    pub fn rank(&self, colour: Colour, columns: Set) -> u16 {
        self.ranks[self.lines.used_by(colour, columns) as usize]
    }

    /// How many sets go with p.
    pub fn limit(&self, p: Set) -> usize {
        self.keys.partition_point(|&key| key <= p)
    }

    /// The share of all sets, ranked or not, that go with p.
    pub fn share(&self, p: Set) -> f64 {
        self.limit(p) as f64 / self.lines.sets().count() as f64
    }
}

/// The limits of one class.
pub struct Limits {
    pub class: Class,
    /// The sets that p can be, in descending order.
    pub ps: Vec<Set>,
    pub s: Ranking,
    pub t: Ranking,
}

impl Limits {
    pub fn new(class: Class) -> Self {
        let Class { lead, other, is_bare, .. } = class;
        let key = |set: Set| if class.is_balanced() { set.max(lead.complement(set)) } else { set };
        let lead_key = |set: Set| (!class.is_odd() || set >= lead.reversed(set)).then(|| key(set));
        // On an odd board no symmetry changes the parity of a line.
        let other_key = |set: Set| Some(if class.is_odd() { 0 } else { key(other.reversed(set)) });
        let mut ps = Vec::from_iter(lead.sets().filter(|&p| !is_bare || lead_key(p) == Some(p)));
        ps.reverse();
        let ranking = |part, lines, key: &dyn Fn(Set) -> Option<Set>| {
            Ranking::new(&class, part, lines, |set| if is_bare { key(set) } else { Some(0) })
        };
        let s = ranking(Part::S, class.lead_columns, &lead_key);
        let t = ranking(Part::T, class.other_columns, &other_key);
        Limits { class, ps, s, t }
    }

    /// The ranking of the columns of [`Class::lattice_of_p`], and that of `lattice_of_q`.
    pub fn rankings(&self, colour: Colour) -> (&Ranking, &Ranking) {
        match colour {
            Colour::White => (&self.s, &self.t),
            Colour::Black => (&self.t, &self.s),
        }
    }

    /// Whether the unit (p, q) can hold a counted cell.
    pub fn counts_unit(&self, p: Set, q: Set) -> bool {
        if !self.class.is_bare {
            true
        } else if self.class.is_odd() {
            p != self.class.lead.reversed(p) || q >= self.class.other.reversed(q)
        } else {
            self.key_of_q(q) <= p
        }
    }

    fn key_of_q(&self, q: Set) -> Set {
        self.t.keys[usize::from(self.t.rank(Colour::White, q))]
    }

    /// Whether every cell of a unit needs the full test.
    pub fn unit_ties(&self, p: Set, q: Set) -> bool {
        if !self.class.is_bare {
            false
        } else if self.class.is_odd() {
            p == self.class.lead.reversed(p) && q == self.class.other.reversed(q)
        } else {
            self.key_of_q(q) == p
        }
    }

    /// Whether the cells with this rank of s, which is within p's limit, need the full test.
    pub fn s_ties(&self, p: Set, rank: usize) -> bool {
        let (class, s) = (&self.class, self.s.sets[rank]);
        class.is_bare && (self.s.keys[rank] == p || class.is_odd() && s == class.lead.reversed(s))
    }

    /// The ranks of t whose cells need the full test. They end at p's limit.
    pub fn t_ties(&self, p: Set) -> Range<usize> {
        let limit = self.t.limit(p);
        let first =
            if self.class.is_bare { self.t.keys.partition_point(|&key| key < p) } else { limit };
        first..limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colour::math::orbit::weight;
    use crate::testing::bare;
    use crate::work::ROUTES;

    #[test]
    fn limits_keep_every_counted_cell_and_only_ties_weigh_less_than_8() {
        for (n, route) in (6..=13).flat_map(|n| ROUTES.map(|route| (n, route))) {
            for class in Class::all(&bare(n), route) {
                let limits = Limits::new(class);
                let pairs = class.lead.sets().flat_map(|p| class.other.sets().map(move |q| (p, q)));
                let pairs = Vec::from_iter(pairs);
                for &(p, q) in &pairs {
                    let counted = limits.ps.contains(&p) && limits.counts_unit(p, q);
                    let t_ties = limits.t_ties(p);
                    for &(s, t) in &pairs {
                        let s_rank = usize::from(limits.s.rank(Colour::White, s));
                        let t_rank = usize::from(limits.t.rank(Colour::White, t));
                        let weight = weight(&class, [p, q, s, t]);
                        if !counted || s_rank >= limits.s.limit(p) || t_rank >= t_ties.end {
                            assert_eq!(weight, 0, "{class:?} {p} {q} {s} {t}");
                        } else if !(limits.unit_ties(p, q)
                            || limits.s_ties(p, s_rank)
                            || t_ties.contains(&t_rank))
                        {
                            assert_eq!(weight, 8, "{class:?} {p} {q} {s} {t}");
                        }
                    }
                }
            }
        }
    }
}
