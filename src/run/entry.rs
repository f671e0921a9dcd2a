//! A finished piece, with who counted it and when.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::ledger::Record;
use crate::work::machine;

/// What counted a piece. Each field is one word.
#[derive(Debug, PartialEq, Eq)]
pub struct Origin {
    pub version: String,
    pub backend: String,
    pub machine: String,
}

impl Origin {
    pub fn here(backend: &str) -> Self {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// When the piece was finished, in seconds since 1970.
    pub second: i64,
    pub origin: Arc<Origin>,
}

impl Stamp {
    pub fn now(origin: &Arc<Origin>) -> Self {
        let second = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64;
        Stamp { second, origin: Arc::clone(origin) }
    }
}

/// All that a checkpoint's line says of a piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub record: Record,
    /// The time for which its file had been worked on, over all runs.
    pub elapsed: Duration,
    /// Format version 1 has none.
    pub stamp: Option<Stamp>,
}
