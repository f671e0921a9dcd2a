//! What the merged join must do for one piece, on any device.

mod cover;
mod join;
mod layout;
mod seeds;

pub use cover::TailLength;
pub use join::{Join, NO_TARGET};
pub use layout::{CoreLayout, Layout};
pub use seeds::Seeds;

use super::math::cell::Cell;
use super::math::class::{COLOURS, Class, Colour, Set};
use super::math::limits::Limits;

/// Some units of one p, and the two joins that count all their cells.
pub struct Batch<'a> {
    pub limits: &'a Limits,
    pub p: Set,
    pub qs: &'a [Set],
    /// Its lanes are s, and its targets t, by rank.
    pub white: Join,
    /// Its lanes follow from t, and its targets from s.
    pub black: Join,
    /// Whether black has lanes only for t ≥ t′. The others are read in the mirror, since
    /// Black(p, q, s, t) = Black(p, q, s′, t′) on a bare odd board.
    pub mirrors: bool,
}

impl<'a> Batch<'a> {
    /// There are 1 to 64 units, and each lattice has a row. No tail is longer than `longest`.
    pub fn new(limits: &'a Limits, p: Set, qs: &'a [Set], longest: TailLength) -> Self {
        let class = &limits.class;
        let (lead, other, mirrors) = (class.lead, class.other, mirrors(class));
        let (ss, ts) = (&limits.s.sets[..limits.s.limit(p)], &limits.t.sets[..limits.t.limit(p)]);
        let black_lanes = ts.iter().filter(|&&t| has_lane(class, t));
        let mut lanes = [ss.to_vec(), black_lanes.map(|&t| other.complement(t)).collect()];
        for (colour, lanes) in COLOURS.into_iter().zip(&mut lanes) {
            join::sort_lanes(&class.lattice_of_p(colour, p), lanes);
        }
        let [white_lanes, black_lanes] = lanes;

        // In the order of white's lanes, so that the product reads black's counts in order.
        let images = white_lanes.iter().map(|&s| (s, lead.reversed(s)));
        let images = images.filter(|&(s, image)| mirrors && image != s).map(|(_, image)| image);
        let black_targets = white_lanes.iter().copied().chain(images).map(|s| lead.complement(s));
        let black =
            Join::new(class, Colour::Black, p, qs, black_lanes, black_targets.collect(), longest);
        let white = Join::new(class, Colour::White, p, qs, white_lanes, ts.to_vec(), longest);
        Batch { limits, p, qs, white, black, mirrors }
    }

    /// The most targets that either colour has in any batch of a class.
    pub fn most_targets(Limits { class, s, t, .. }: &Limits) -> usize {
        let images = s.sets.iter().filter(|&&s| mirrors(class) && s != class.lead.reversed(s));
        t.sets.len().max(s.sets.len() + images.count())
    }

    pub fn most_black_lanes(limits: &Limits) -> usize {
        limits.t.sets.iter().filter(|&&t| has_lane(&limits.class, t)).count()
    }

    /// The cell of which a colour's join has this count.
    pub fn cell(&self, colour: Colour, unit: usize, lane: usize, target: usize) -> Cell {
        let (class, join) = (&self.limits.class, self.join(colour));
        let (lane, target) = (join.lanes[lane], join.targets[target]);
        match colour {
            Colour::White => [self.p, self.qs[unit], lane, target],
            Colour::Black => {
                [self.p, self.qs[unit], class.lead.complement(target), class.other.complement(lane)]
            }
        }
    }

    /// The same for every count of this batch, so that a spot check can be repeated.
    pub fn seed(&self) -> u64 {
        u64::from(self.p) << 32 | u64::from(self.qs[0]) << 16
    }

    pub fn join(&self, colour: Colour) -> &Join {
        match colour {
            Colour::White => &self.white,
            Colour::Black => &self.black,
        }
    }
}

/// Cuts a piece's units, of which it has some, into batches of about one size.
pub fn batches(qs: &[Set], most_units: usize) -> std::slice::Chunks<'_, Set> {
    qs.chunks(qs.len().div_ceil(qs.len().div_ceil(most_units)))
}

fn mirrors(class: &Class) -> bool {
    class.is_odd() && class.is_bare
}

/// Whether black has a lane for t.
fn has_lane(class: &Class, t: Set) -> bool {
    !mirrors(class) || t >= class.other.reversed(t)
}
