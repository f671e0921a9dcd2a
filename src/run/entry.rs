//! A finished piece, with who counted it and when.

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::work::Finished;
use crate::work::machine;

/// What counted a piece. Each field is one word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The release of nqueens.
    pub version: String,
    /// The instruction set, or `cuda`.
    pub backend: String,
    /// The host's name.
    pub machine: String,
}

impl Origin {
    pub(crate) fn here(backend: &str) -> Self {
        let word = |text: &str| {
            let plain = |letter: char| if letter.is_ascii_graphic() { letter } else { '_' };
            String::from_iter(text.chars().take(64).map(plain))
        };
        Origin {
            version: env!("CARGO_PKG_VERSION").into(),
            backend: word(backend),
            machine: word(&machine::name()),
        }
    }
}

/// Why a piece was counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Count,
    /// To check its subtotal.
    Audit,
    /// To decide between two subtotals.
    Recount,
}

/// When a piece was counted, and by what.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// When it was finished, to the second.
    pub time: SystemTime,
    /// What counted it.
    pub origin: Arc<Origin>,
    pub(crate) purpose: Purpose,
}

impl Stamp {
    pub(crate) fn now(origin: &Arc<Origin>, purpose: Purpose) -> Self {
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        Stamp { time, origin: Arc::clone(origin), purpose }
    }
}

/// All that a checkpoint's line says of a piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub piece: usize,
    pub subtotal: u128,
    /// The time that threads spent on it.
    pub busy: Duration,
    /// The time for which its file had been worked on, over all runs.
    pub elapsed: Duration,
    /// Format version 1 has none.
    pub stamp: Option<Stamp>,
    /// In an account, the index of the file that it is from.
    pub file: usize,
}

impl Entry {
    pub fn new(finished: Finished, elapsed: Duration, stamp: Option<Stamp>) -> Self {
        let Finished { piece, subtotal, busy } = finished;
        Entry { piece, subtotal, busy, elapsed, stamp, file: 0 }
    }

    pub fn purpose(&self) -> Purpose {
        self.stamp.as_ref().map_or(Purpose::Count, |stamp| stamp.purpose)
    }

    /// What tells it from other counts of its piece, and is the same in every file that has it.
    pub fn key(&self) -> impl Eq + Hash + use<> {
        (self.piece, self.subtotal, self.busy.as_micros(), self.elapsed.as_millis(), self.purpose())
    }
}
