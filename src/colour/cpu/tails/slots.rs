//! Deals the states of 32 lanes to the 64 *slots* of a slice, a byte each.
//!
//! The longest lane has about twice the states of the mean one. With two slots for every lane, over
//! half of a slice would so be empty. Here a lane takes as many slots as it needs, up to four.

use crate::board::bits;
use crate::colour::cpu::lanes::{CAPACITY, Lanes, State};
use crate::simd::{BLOCK, CACHE_LINE, CacheLine, LANES, NO_PICK};

const MOST_FOR_A_LANE: usize = 4;

pub struct Slots {
    /// The blocks in each slot.
    pub words: usize,
    /// For each slot, its lane and its first block there.
    sources: [(u8, u8); CACHE_LINE],
    /// For each slot, the states of its lane from that block on.
    lens: [u16; CACHE_LINE],
    /// Each lane's first two slots, and its last two.
    pub picks: [CacheLine; 2],
}

impl Slots {
    #[inline(always)]
    pub fn new(lanes: &Lanes) -> Self {
        let blocks = lanes.lens.map(|len| len.div_ceil(BLOCK as u32) as u16);
        let needed = |words: usize| {
            let begun =
                |slots: usize| blocks.iter().filter(|&&own| own > (slots * words) as u16).count();
            (0..MOST_FOR_A_LANE).map(begun).sum::<usize>()
        };
        let all = usize::from(blocks.iter().sum::<u16>());
        let mut words =
            all.div_ceil(CACHE_LINE).max(lanes.longest().div_ceil(BLOCK * MOST_FOR_A_LANE));
        while needed(words) > CACHE_LINE {
            words += 1;
        }
        let picks = [CacheLine([NO_PICK; _]); 2];
        let (mut slots, mut slot) = (Slots { words, sources: [(0, 0); _], lens: [0; _], picks }, 0);
        for own in 0..MOST_FOR_A_LANE {
            let first = own * words;
            for lane in bits(lanes.longer_than(first * BLOCK)).map(|lane| lane as usize) {
                slots.sources[slot] = (lane as u8, first as u8);
                slots.lens[slot] = (lanes.lens[lane] as usize - first * BLOCK) as u16;
                slots.picks[own / 2].0[2 * lane + own % 2] = slot as u8;
                slot += 1;
            }
        }
        slots
    }

    /// The states that a slot has in a word, and perhaps some that are not [filled](Slots::filled).
    #[inline(always)]
    pub fn block<'a>(&self, lanes: &'a Lanes, slot: usize, word: usize) -> &'a [State; BLOCK] {
        let (lane, first) = self.sources[slot];
        let blocks = lanes.states[usize::from(lane) % LANES].as_chunks().0;
        &blocks[(usize::from(first) + word) % (CAPACITY / BLOCK)]
    }

    /// For each slot, the bits of a word that hold a state.
    #[inline(always)]
    pub fn filled(&self, word: usize) -> CacheLine {
        let mut filled = CacheLine::ZERO;
        for (bits, len) in filled.0.iter_mut().zip(self.lens) {
            *bits =
                !(u16::MAX << len.saturating_sub((word * BLOCK) as u16).min(BLOCK as u16)) as u8;
        }
        filled
    }
}
