//! Views: the ways in which one search serves several cells.
//!
//! A colour's count depends only on the shape of its rows and columns. So the tracks of a cell may
//! be reflected about the middle of the seeds' lattice, and moved along by whole steps of it. The
//! tracks of the other lattice then need a *window*, which is wider than the board.

use crate::colour::math::class::{Set, Tracks, reversed};

/// The lattice of the seeds, or that into which they are extended.
#[derive(Clone, Copy)]
pub enum Of {
    P,
    Q,
}

/// One way to lay a cell's rows, or its columns, into a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    pub mirrored: bool,
    /// How far the view moves a set after the mirror, in steps of a lattice.
    pub shift: u32,
}

/// Which views a window has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharing {
    pub mirrors: bool,
    /// The positions that a shape can take, from 1.
    pub shifts: u32,
}

impl Sharing {
    pub const NONE: Self = Sharing { mirrors: false, shifts: 1 };

    pub fn views(self) -> impl Iterator<Item = View> {
        let mirrors = &[false, true][..1 + usize::from(self.mirrors)];
        (0..self.shifts)
            .flat_map(move |shift| mirrors.iter().map(move |&mirrored| View { mirrored, shift }))
    }
}

/// The rows of a join, or its columns: those of both lattices, which take turns.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub sharing: Sharing,
    /// Whether the seeds' lattice has the first track, 0, or the second, 1.
    seeds_first: u32,
    seeds_width: u32,
    /// The tracks of the other lattice before any shift, and where the board's begin among them.
    width: u32,
    offset: u32,
}

impl Window {
    pub fn new(seeds: Tracks, other: Tracks, sharing: Sharing) -> Self {
        let seeds_width = seeds.width;
        let width = other.width;
        // On an even board the mirror takes one of the other tracks beyond the edge.
        if sharing.mirrors && seeds_width == width {
            Window { sharing, seeds_first: 1, seeds_width, width: width + 1, offset: other.parity }
        } else {
            Window { sharing, seeds_first: seeds.parity, seeds_width, width, offset: 0 }
        }
    }

    /// A lattice's first track, and its number of tracks.
    pub fn tracks(&self, of: Of) -> (u32, u32) {
        match of {
            Of::P => (self.seeds_first, self.seeds_width),
            Of::Q => (1 - self.seeds_first, self.width + self.sharing.shifts - 1),
        }
    }

    /// The number of tracks from the first to the last, of either lattice.
    pub fn size(&self) -> u32 {
        let end = |(first, tracks): (u32, u32)| first + 2 * tracks - 1;
        end(self.tracks(Of::P)).max(end(self.tracks(Of::Q)))
    }

    /// The board's tracks that a view lays on these tracks of the seeds' lattice, if there are any.
    pub fn served(&self, view: View, lane: Set) -> Option<Set> {
        let set = (lane.trailing_zeros() >= view.shift).then_some(lane >> view.shift)?;
        Some(if view.mirrored { reversed(set, self.seeds_width) } else { set })
    }

    /// Where a view lays the board's tracks of the other lattice.
    #[inline]
    pub fn lay(&self, view: View, set: Set) -> Set {
        let set = set << self.offset;
        (if view.mirrored { reversed(set, self.width) } else { set }) << view.shift
    }
}
