//! Chooses a colour's lanes, so that few of them serve all its column sets.

use super::view::{Of, Sharing, Window};
use crate::board::bits;
use crate::colour::math::class::{Set, Tracks};
use crate::simd::LANES;

/// A lane serves two positions of its shape at most, each also in the mirror. A third position
/// needs a window so wide that it gains nothing.
pub const MOST_SHARING: Sharing = Sharing { mirrors: true, shifts: 2 };
pub const MOST_VIEWS: usize = 4;
pub const SHARINGS: [Sharing; 3] =
    [Sharing::NONE, Sharing { mirrors: true, shifts: 1 }, MOST_SHARING];

/// A column set in the lattice of p, which is searched.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub set: Set,
    /// For each view, the index of the wanted set that it stands for.
    pub serves: [Option<u16>; MOST_VIEWS],
}

/// The lanes that have one window, and so the same targets.
pub struct Family {
    pub window: Window,
    pub lanes: Vec<Lane>,
    /// The column sets in the window that some view needs, in ascending order.
    pub targets: Vec<Set>,
}

/// The column sets whose counts are wanted in one lattice, as the colour itself uses them.
pub struct Wanted {
    pub tracks: Tracks,
    pub sets: Vec<Set>,
}

/// Gives each of the `seeds` to one view of one lane. Lanes that can shift are a family of their
/// own, so that the others keep a narrower window.
pub fn families(seeds: &Wanted, other: &Wanted, sharing: Sharing) -> Vec<Family> {
    let window = |shifts| Window::new(seeds.tracks, other.tracks, Sharing { shifts, ..sharing });
    let mut unserved = vec![None; 2 << seeds.tracks.width];
    (0..).zip(&seeds.sets).for_each(|(index, &set)| unserved[set as usize] = Some(index));
    let mut sets = seeds.sets.clone();
    sets.sort_unstable_by_key(|set| (set.trailing_zeros(), *set));

    let mut wide = Vec::new();
    let mut narrow = Vec::new();
    for set in sets {
        if unserved[set as usize].is_none() {
            continue;
        }
        let widest = window(sharing.shifts);
        // Its reverse may be the one that is wanted a step further on, as on odd boards.
        let is_wanted = |lane: &Set| {
            let mut views = sharing.views().filter(|view| view.shift == 0);
            lane >> seeds.tracks.width == 0
                && views.any(|view| {
                    widest.served(view, *lane).is_some_and(|set| unserved[set as usize].is_some())
                })
        };
        let shapes =
            [set, seeds.tracks.reversed(set)].into_iter().take(1 + usize::from(sharing.mirrors));
        let shifted = shapes.map(|set| set << 1).find(is_wanted).filter(|_| sharing.shifts > 1);
        let (its_window, lanes) =
            if shifted.is_some() { (widest, &mut wide) } else { (window(1), &mut narrow) };
        let mut lane = Lane { set: shifted.unwrap_or(set), serves: [None; _] };
        for (serves, view) in lane.serves.iter_mut().zip(its_window.sharing.views()) {
            *serves =
                its_window.served(view, lane.set).and_then(|set| unserved[set as usize].take());
        }
        lanes.push(lane);
    }
    // The rest of the wide family's last group would be searched for nothing.
    let spare = (wide.len().next_multiple_of(LANES) - wide.len()).min(narrow.len());
    wide.extend(narrow.drain(..spare));
    let family = |(window, lanes): (Window, Vec<Lane>)| {
        (!lanes.is_empty()).then(|| Family {
            targets: targets(&window, &other.sets),
            window,
            lanes,
        })
    };
    [(window(sharing.shifts), wide), (window(1), narrow)].into_iter().filter_map(family).collect()
}

fn targets(window: &Window, sets: &[Set]) -> Vec<Set> {
    let mut is_target = vec![0u32; (1usize << window.tracks(Of::Q).1).div_ceil(32)];
    for target in
        window.sharing.views().flat_map(|view| sets.iter().map(move |&set| window.lay(view, set)))
    {
        is_target[target as usize / 32] |= 1 << (target % 32);
    }
    let words = (0..).zip(is_target);
    words.flat_map(|(at, word)| bits(word).map(move |bit| 32 * at + bit)).collect()
}

/// A number in proportion to the time of searching some families.
pub fn cost(families: &[Family]) -> usize {
    families.iter().map(|family| family.lanes.len().div_ceil(LANES) * family.targets.len()).sum()
}

pub fn groups(families: &[Family]) -> usize {
    families.iter().map(|family| family.lanes.len().div_ceil(LANES)).sum()
}
