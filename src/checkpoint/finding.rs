//! What the lines for one piece say, and which of them stands.

use std::cmp::Reverse;

use crate::run::{Entry, Purpose};

/// One count of a piece.
#[derive(Clone)]
pub struct Finding {
    pub entry: Entry,
    /// The index of its file among the account's.
    pub file: usize,
}

impl Finding {
    pub fn piece(&self) -> usize {
        self.entry.finished.piece
    }

    pub fn subtotal(&self) -> u128 {
        self.entry.finished.subtotal
    }

    /// Its machine's name, unless a published record has replaced that, or it was never known.
    pub fn host(&self) -> Option<&str> {
        let machine = &*self.entry.stamp.as_ref()?.origin.machine;
        let number = machine.strip_prefix(ANONYMOUS).and_then(|rest| rest.parse::<u32>().ok());
        number.is_none().then_some(machine)
    }

    /// Whether both tell of one and the same count, as when a merged file lies beside its sources.
    pub fn is_copy_of(&self, other: &Finding) -> bool {
        let differ = self.host().zip(other.host()).is_some_and(|(ours, theirs)| ours != theirs);
        self.entry.key() == other.entry.key() && !differ
    }
}

/// A published record has this and a number for each host's name.
pub const ANONYMOUS: &str = "machine";

/// The first of one piece's findings whose subtotal stands. Where they differ, that takes a recount,
/// and more findings than any other subtotal has. A recount also overrules a single other finding,
/// as in a file that is read without the one that disputed it.
pub fn standing(findings: &[Finding]) -> Option<&Finding> {
    let with = |subtotal: u128| findings.iter().filter(move |other| other.subtotal() == subtotal);
    let votes = |finding: &Finding| with(finding.subtotal()).count();
    let is_recounted = |finding: &Finding| {
        with(finding.subtotal()).any(|one| one.entry.purpose() == Purpose::Recount)
    };
    let best = findings.iter().min_by_key(|one| Reverse((votes(one), is_recounted(one))))?;
    let is_overruled = |rival: &Finding| {
        is_recounted(best)
            && (votes(rival) < votes(best) || findings.len() == 2 && !is_recounted(rival))
    };
    let mut rivals = findings.iter().filter(|other| other.subtotal() != best.subtotal());
    rivals.all(is_overruled).then_some(best)
}
