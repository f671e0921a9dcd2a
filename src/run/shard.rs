//! Shards: the shares of a job's pieces that different machines count.
//!
//! Checkpoints name their shards, so which pieces one holds may never change.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// This limit keeps a checkpoint's header within the longest line that is read.
const MOST_RANGES: usize = 10_000;

/// The number of the shard that holds a piece. Pieces are dealt to and fro, which evens out a cost
/// that rises or falls.
pub fn shard_of(piece: usize, shards: u32) -> u32 {
    let round = piece / shards as usize;
    let hand = (piece % shards as usize) as u32;
    if round.is_multiple_of(2) { hand + 1 } else { shards - hand }
}

/// Of so many pieces, the ones that some shards hold, or all.
pub fn pieces_of(shards: Option<&Shards>, pieces: usize) -> impl Iterator<Item = usize> {
    (0..pieces).filter(move |&piece| shards.is_none_or(|shards| shards.holds(piece)))
}

/// Some of the shards 1 to `of`, written as `3/16` or `1-3,7/16`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shards {
    /// The first and the last number of each range. They ascend, and no two touch.
    ranges: Vec<(u32, u32)>,
    pub(crate) of: u32,
}

impl Shards {
    pub(crate) fn one(number: u32, of: u32) -> Result<Self, Error> {
        if (1..=of).contains(&number) {
            Ok(Shards { ranges: vec![(number, number)], of })
        } else {
            Err(Error::Shard { number, of })
        }
    }

    pub(crate) fn count(&self) -> u32 {
        self.ranges.iter().map(|(first, last)| last - first + 1).sum()
    }

    pub(crate) fn first(&self) -> u32 {
        self.ranges[0].0
    }

    /// Whether one of these shards has one of some ascending numbers.
    pub(crate) fn has_any_of(&self, numbers: &[u32]) -> bool {
        self.ranges.iter().any(|&(first, last)| {
            let index = numbers.partition_point(|&number| number < first);
            numbers.get(index).is_some_and(|&number| number <= last)
        })
    }

    pub(crate) fn holds(&self, piece: usize) -> bool {
        let number = shard_of(piece, self.of);
        let index = self.ranges.partition_point(|&(_, last)| last < number);
        self.ranges.get(index).is_some_and(|&(first, _)| first <= number)
    }
}

impl FromStr for Shards {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "a shard is I/K with I from 1 to K, such as 3/16; several are 1-3,7/16";
        let number = |text: &str| text.trim().parse::<u32>().map_err(|_| FORM);
        let (list, of) = text.split_once('/').ok_or(FORM)?;
        let of = number(of)?;
        let range = |part: &str| {
            let ends = ["..=", "..", "-"].iter().find_map(|dots| part.split_once(dots));
            let (first, last) = ends.unwrap_or((part, part));
            let first = number(first)?;
            let last = number(last)?;
            if 1 <= first && first <= last && last <= of { Ok((first, last)) } else { Err(FORM) }
        };
        let mut ranges = list.split(',').map(range).collect::<Result<Vec<_>, _>>()?;
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 - 1 <= kept.1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        if ranges.len() > MOST_RANGES {
            return Err("one checkpoint takes at most 10000 ranges of shards");
        }
        Ok(Shards { ranges, of })
    }
}

impl fmt::Display for Shards {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let range = |&(first, last): &(u32, u32)| {
            if first == last { first.to_string() } else { format!("{first}-{last}") }
        };
        write!(f, "{}/{}", Vec::from_iter(self.ranges.iter().map(range)).join(","), self.of)
    }
}
