//! The line of a finished piece.

use std::sync::Arc;
use std::time::Duration;

use super::checksum::{self, seal, unseal};
use super::header::Header;
use crate::run::{Entry, Origin, Purpose, Stamp};

/// Stands for a stamp's four words where a piece came from a file of version 1.
const NO_STAMP: &str = "- - - -";

/// What follows the back end's name on the line of a check.
const MARKS: [(Purpose, &str); 2] = [(Purpose::Audit, "+audit"), (Purpose::Recount, "+recount")];

/// Writes and reads the lines under one header.
pub struct LineFormat {
    seed: u32,
    pieces: usize,
    stamped: bool,
    /// That of the last line read, which the next one most likely shares.
    origin: Option<Arc<Origin>>,
}

impl LineFormat {
    pub fn under(header: &Header) -> Self {
        let stamped = header.version >= 2;
        LineFormat { seed: header.seed(), pieces: header.pieces, stamped, origin: None }
    }

    pub fn spell(&self, entry: &Entry) -> String {
        let Entry { piece, subtotal, busy, elapsed, stamp, .. } = entry;
        let mut text = format!("{piece} {subtotal} {} {}", busy.as_micros(), elapsed.as_millis());
        match stamp {
            // Even in version 1, a check needs its stamp.
            _ if !self.stamped && entry.purpose() == Purpose::Count => {}
            Some(Stamp { time, origin, purpose }) => {
                let date = humantime::format_rfc3339_seconds(*time);
                let mark = MARKS.iter().find(|mark| mark.0 == *purpose).map_or("", |mark| mark.1);
                let Origin { version, backend, machine } = &**origin;
                text += &format!(" {date} {version} {backend}{mark} {machine}");
            }
            None => text += &format!(" {NO_STAMP}"),
        }
        seal(self.seed, &text)
    }

    /// `None` if the line is damaged.
    pub fn parse(&mut self, line: &[u8]) -> Option<Entry> {
        // Bounds that no real entry comes near keep every sum from overflowing.
        let mut words = unseal(self.seed, line)?.splitn(5, ' ');
        let mut below = |bound: u128| words.next()?.parse().ok().filter(|&number| number < bound);
        let (piece, subtotal) = (below(self.pieces as u128)? as usize, below(1 << 100)?);
        let busy = Duration::from_micros(below(1 << 56)? as u64);
        let elapsed = Duration::from_millis(below(1 << 46)? as u64);
        let stamp = match (self.stamped, words.next()) {
            (false, None) | (true, Some(NO_STAMP)) => None,
            (_, Some(text)) => Some(self.stamp(text)?),
            _ => return None,
        };
        Some(Entry { piece, subtotal, busy, elapsed, stamp, file: 0 })
    }

    fn stamp(&mut self, text: &str) -> Option<Stamp> {
        let [date, version, backend, machine] = Vec::from_iter(text.split(' '))[..] else {
            return None;
        };
        let marked = |(purpose, mark)| Some((backend.strip_suffix(mark)?, purpose));
        let (backend, purpose) =
            MARKS.into_iter().find_map(marked).unwrap_or((backend, Purpose::Count));
        let origin =
            Origin { version: version.into(), backend: backend.into(), machine: machine.into() };
        let origin = self.origin.take().filter(|last| **last == origin).unwrap_or(Arc::new(origin));
        self.origin = Some(Arc::clone(&origin));
        Some(Stamp { time: humantime::parse_rfc3339(date).ok()?, origin, purpose })
    }
}

/// A whole checkpoint.
pub fn whole_text(header: &Header, entries: &[Entry]) -> String {
    let (lines, mut text) = (LineFormat::under(header), header.line());
    text.extend(entries.iter().map(|entry| lines.spell(entry)));
    text
}

/// Whether a line has the shape of a piece's, under whatever header.
pub fn resembles_piece(line: &[u8]) -> bool {
    checksum::split(line).is_some_and(|(text, _)| {
        let words = Vec::from_iter(text.split(' '));
        matches!(words.len(), 4 | 8) && words[..4].iter().all(|word| word.parse::<u128>().is_ok())
    })
}
