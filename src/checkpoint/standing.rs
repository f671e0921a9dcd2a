//! What the lines for one piece say, and which of them stands.

use std::cmp::Reverse;

use crate::run::{Entry, Purpose};

/// An entry's machine, unless a published record has replaced its name, or that was never known.
pub fn host(entry: &Entry) -> Option<&str> {
    let machine = &*entry.stamp.as_ref()?.origin.machine;
    let number = machine.strip_prefix(ANONYMOUS).and_then(|rest| rest.parse::<u32>().ok());
    number.is_none().then_some(machine)
}

/// Whether both tell of one and the same count, as when a merged file lies beside its sources.
pub fn are_copies(one: &Entry, other: &Entry) -> bool {
    one.key() == other.key() && host(one).zip(host(other)).is_none_or(|(a, b)| a == b)
}

/// A published record has this and a number for each host's name.
pub const ANONYMOUS: &str = "machine";

/// The first of one piece's entries whose subtotal stands. Where they differ, that takes a recount,
/// and more entries than any other subtotal has. A recount also overrules a single other entry,
/// as in a file that is read without the one that disputed it.
pub fn standing(entries: &[Entry]) -> Option<&Entry> {
    let with = |subtotal: u128| entries.iter().filter(move |other| other.subtotal == subtotal);
    let votes = |entry: &Entry| with(entry.subtotal).count();
    let is_recounted =
        |entry: &Entry| with(entry.subtotal).any(|one| one.purpose() == Purpose::Recount);
    let best = entries.iter().min_by_key(|one| Reverse((votes(one), is_recounted(one))))?;
    let is_overruled = |rival: &Entry| {
        is_recounted(best)
            && (votes(rival) < votes(best) || entries.len() == 2 && !is_recounted(rival))
    };
    let mut rivals = entries.iter().filter(|other| other.subtotal != best.subtotal);
    rivals.all(is_overruled).then_some(best)
}
