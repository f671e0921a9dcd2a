//! The lines of a checkpoint. `docs/checkpoints.md` describes them, and every later release must
//! read them.

use std::fmt;
use std::time::Duration;

use crate::board::Board;
use crate::run::ledger::Record;
use crate::run::{Job, Method, Problem, Shard};
use crate::work::ROUTES;

pub const MAGIC: &str = "nqueens-checkpoint";
const VERSION: u32 = 1;

/// The first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub job: Job,
    pub pieces: usize,
    pub shard: Option<Shard>,
}

/// Why a first line is no header.
#[derive(Debug, PartialEq, Eq)]
pub enum BadHeader {
    Foreign,
    Newer(u32),
    Damaged,
}

/// Any other line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub record: Record,
    /// The time for which the file had been worked on, over all its runs.
    pub elapsed: Duration,
}

fn checksum(seed: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(text.as_bytes());
    hasher.finalize()
}

fn seal(seed: u32, text: &str) -> String {
    format!("{text} {:08x}\n", checksum(seed, text))
}

/// The text of a line whose checksum is whole and right.
fn unseal(seed: u32, line: &[u8]) -> Option<&str> {
    let (text, sum) = str::from_utf8(line.trim_ascii()).ok()?.rsplit_once(' ')?;
    (sum.len() == 8 && u32::from_str_radix(sum, 16) == Ok(checksum(seed, text))).then_some(text)
}

impl Header {
    /// The part of the line that all shards of a job share.
    fn job_text(&self) -> String {
        let Job { problem: Problem { board, unique, .. }, method, split_rows, route } = self.job;
        let place =
            Vec::from_iter(board.queens().map(|(row, column)| format!("{row},{column}"))).join(";");
        let (n, pieces) = (board.size(), self.pieces);
        let (method, route) = (method.algorithm().stored_name(), route as u8);
        format!(
            "{MAGIC} {VERSION} n={n} unique={unique} place={place} method={method} split={split_rows} route={route} pieces={pieces}"
        )
    }

    /// What the entries' checksums start from, so that a line of another job is never taken in.
    pub fn seed(&self) -> u32 {
        checksum(0, &self.job_text())
    }

    pub fn line(&self) -> String {
        let shard =
            self.shard.map_or_else(String::new, |Shard { number, of }| format!("{number}/{of}"));
        seal(0, &format!("{} shard={shard}", self.job_text()))
    }

    pub fn parse(line: &[u8]) -> Result<Self, BadHeader> {
        let text = String::from_utf8_lossy(line);
        let text = text.trim_start_matches('\u{feff}').trim_ascii();
        let mut words = text.split(' ');
        if words.next() != Some(MAGIC) {
            // With its first word damaged, a header must not be passed over as some other file.
            let resembles = text
                .get(MAGIC.len()..)
                .is_some_and(|rest| rest.contains(" unique=") && rest.contains(" shard="));
            return Err(if resembles || text.starts_with(MAGIC) {
                BadHeader::Damaged
            } else {
                BadHeader::Foreign
            });
        }
        match words.next().and_then(|version| version.parse().ok()) {
            Some(version) if version > VERSION => Err(BadHeader::Newer(version)),
            _ => Self::from_fields(words)
                .filter(|header| header.line().trim_end() == text)
                .ok_or(BadHeader::Damaged),
        }
    }

    fn from_fields<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut value = || Some(words.next()?.split_once('=')?.1);
        let (n, unique) = (value()?.parse().ok()?, value()?.parse().ok()?);
        let square = |text: &str| {
            text.split_once(',')
                .and_then(|(row, column)| Some((row.parse().ok()?, column.parse().ok()?)))
        };
        let queens = value()?.split_terminator(';').map(square).collect::<Option<Vec<_>>>()?;
        let problem = Problem { board: Board::new(n, &queens).ok()?, unique, symmetry: None };
        let (method, split_rows, route) =
            (value()?, value()?.parse().ok()?, value()?.parse::<u8>().ok()?);
        let method = *Method::ALL.iter().find(|known| known.algorithm().stored_name() == method)?;
        let route = ROUTES.into_iter().find(|&known| known as u8 == route)?;
        let job = Some(Job { problem, method, split_rows, route }).filter(Job::is_valid)?;
        let (pieces, shard) = (value()?.parse().ok()?, value()?.split_once('/'));
        let shard =
            shard.and_then(|(number, of)| Shard::new(number.parse().ok()?, of.parse().ok()?).ok());
        Some(Header { job, pieces, shard })
    }
}

/// For messages. [`Header::line`] is what a file holds.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.job.fmt(f)?;
        self.shard.map_or(Ok(()), |shard| write!(f, ", shard {shard}"))
    }
}

impl Entry {
    pub fn line(&self, seed: u32) -> String {
        let Entry { record: Record { piece, subtotal, busy }, elapsed } = self;
        seal(seed, &format!("{piece} {subtotal} {} {}", busy.as_micros(), elapsed.as_millis()))
    }

    /// `None` if the line is damaged.
    pub fn parse(line: &[u8], seed: u32, pieces: usize) -> Option<Self> {
        // Bounds that no real entry comes near keep every sum from overflowing.
        let mut words = unseal(seed, line)?.split(' ');
        let mut below = |bound: u128| words.next()?.parse().ok().filter(|&number| number < bound);
        let (piece, subtotal) = (below(pieces as u128)? as usize, below(1 << 100)?);
        let busy = Duration::from_micros(below(1 << 56)? as u64);
        let elapsed = Duration::from_millis(below(1 << 46)? as u64);
        words
            .next()
            .is_none()
            .then_some(Entry { record: Record { piece, subtotal, busy }, elapsed })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::run::Request;
    use crate::work::{Resources, Route};

    fn headers() -> impl Strategy<Value = Header> {
        (5..=32u32, 0..4usize, any::<[bool; 4]>(), 0..1_000_000usize).prop_map(
            |(n, method, [unique, fixed, second, sharded], pieces)| {
                let queens: &[_] =
                    if fixed && !unique && method > 0 { &[(0, 1), (4, 2)] } else { &[] };
                let problem =
                    Problem { board: Board::new(n, queens).unwrap(), unique, symmetry: None };
                let route = if second { Route::Second } else { Route::First };
                let job = Request {
                    method: Some(Method::ALL[method]),
                    route,
                    stored: true,
                    problem,
                    split_rows: None,
                    resources: Resources::default(),
                }
                .job();
                Header { job, pieces, shard: sharded.then_some(Shard { number: n, of: 40 }) }
            },
        )
    }

    fn entries() -> impl Strategy<Value = Entry> {
        (0..1000usize, 0..1u128 << 100, 0..1u64 << 40).prop_map(|(piece, subtotal, time)| Entry {
            record: Record { piece, subtotal, busy: Duration::from_micros(time) },
            elapsed: Duration::from_millis(time),
        })
    }

    /// The line with each bit flipped in turn, and cut at each byte.
    fn damaged(line: &str) -> impl Iterator<Item = Vec<u8>> {
        let bytes = line.trim_end().as_bytes();
        let flips = (0..8 * bytes.len()).map(|bit| {
            let mut flipped = bytes.to_vec();
            flipped[bit / 8] ^= 1 << (bit % 8);
            flipped
        });
        flips.chain((0..bytes.len()).map(|len| bytes[..len].to_vec()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn headers_read_back_and_damage_shows(header in headers()) {
            let line = header.line();
            prop_assert_eq!(Header::parse(line.as_bytes()), Ok(header));
            prop_assert_eq!(Header::parse(format!("\u{feff}{}", line.replace('\n', "\r\n")).as_bytes()), Ok(header));
            prop_assert!(damaged(&line).all(|line| Header::parse(&line).is_err()));
        }

        #[test]
        fn entries_read_back_and_damage_never_changes_one(entry in entries(), seed: u32) {
            let line = entry.line(seed);
            prop_assert_eq!(Entry::parse(line.as_bytes(), seed, 1000), Some(entry));
            prop_assert_eq!(Entry::parse(line.as_bytes(), seed ^ 1, 1000), None);
            prop_assert_eq!(Entry::parse(line.as_bytes(), seed, entry.record.piece), None);
            prop_assert!(damaged(&line).all(|line| Entry::parse(&line, seed, 1000).is_none_or(|read| read == entry)));
        }

        #[test]
        fn noise_is_refused(noise: Vec<u8>) {
            prop_assert!(Header::parse(&[MAGIC.as_bytes(), b" 1 ", &noise].concat()).is_err());
            prop_assert_eq!(Entry::parse(&noise, 0, 1000), None);
        }
    }
}
