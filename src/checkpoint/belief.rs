//! Who is believed where the lines of a piece differ. `docs/checkpoints.md` states the rules.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{Entry, Purpose, is_anonymous};

/// A machine, as far as the files tell them apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Machine {
    pub name: String,
    /// For an anonymous name, the file within which it means something.
    pub file: Option<u32>,
}

/// One back end on one machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Witness {
    pub machine: Machine,
    pub backend: String,
}

/// What the believed lines of a piece say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// This subtotal stands.
    Stands(u128),
    /// The lines differ, and no subtotal stands.
    Disputed,
    /// No line is believed.
    Missing,
}

/// The witnesses of one account.
#[derive(Default)]
pub struct Witnesses {
    /// The machines that anonymous names have turned out to stand for.
    aliases: BTreeMap<Machine, Machine>,
    outvoted: BTreeSet<Witness>,
}

impl Witnesses {
    pub fn of(&self, entry: &Entry) -> Witness {
        Witness { machine: self.machine_of(entry), backend: entry.backend().into() }
    }

    fn machine_of(&self, entry: &Entry) -> Machine {
        let file = entry.file.filter(|_| is_anonymous(entry.machine()));
        let mut machine = Machine { name: entry.machine().into(), file };
        while let Some(known_as) = self.aliases.get(&machine) {
            machine = known_as.clone();
        }
        machine
    }

    /// Learns from two copies of a line that their machines are one. So a record's `machine2` loses
    /// belief together with the host that it stands for.
    pub fn learn_from_copy(&mut self, copy: &Entry, kept: &Entry) {
        // The lines without a stamp in one file can be from many machines.
        if copy.stamp.is_none() || kept.stamp.is_none() || !is_anonymous(copy.machine()) {
            return;
        }
        let alias = self.machine_of(copy);
        let known_as = self.machine_of(kept);
        if alias.file.is_some() && alias.file != known_as.file {
            self.aliases.insert(alias, known_as);
        }
    }

    /// Finds, in one pass over the lines of each piece, the witnesses that are no longer believed.
    pub fn find_outvoted<'a>(&mut self, pieces: impl Iterator<Item = &'a [Entry]>) {
        let mut outvoted = BTreeSet::new();
        for lines in pieces.filter(|lines| !agree(lines)) {
            let votes = self.votes(lines.iter());
            if let Finding::Stands(subtotal) = decide(&votes) {
                let others = votes.into_iter().filter(|(_, vote)| *vote != Some(subtotal));
                outvoted.extend(others.map(|(witness, _)| witness));
            }
        }
        self.outvoted = outvoted;
    }

    pub fn outvoted(&self) -> impl Iterator<Item = &Witness> {
        self.outvoted.iter()
    }

    pub fn believes(&self, witness: &Witness) -> bool {
        !self.outvoted.contains(witness)
    }

    pub fn believes_line(&self, entry: &Entry) -> bool {
        self.outvoted.is_empty() || self.believes(&self.of(entry))
    }

    /// What some lines of one piece say, without those of witnesses that are not believed.
    pub fn finding(&self, lines: &[Entry]) -> Finding {
        let believed = || lines.iter().filter(|line| self.believes_line(line));
        let Some(first) = believed().next() else { return Finding::Missing };
        if believed().all(|line| line.subtotal == first.subtotal) {
            return Finding::Stands(first.subtotal);
        }
        decide(&self.votes(believed()))
    }

    /// The vote of each witness, which has one however often it has counted.
    fn votes<'a>(&self, lines: impl Iterator<Item = &'a Entry>) -> BTreeMap<Witness, Option<u128>> {
        let mut by_witness = BTreeMap::<_, Vec<_>>::new();
        for line in lines {
            by_witness.entry(self.of(line)).or_default().push(line);
        }
        by_witness.into_iter().map(|(witness, lines)| (witness, vote(&lines))).collect()
    }
}

/// Whether all the lines of a piece have one subtotal.
pub fn agree(lines: &[Entry]) -> bool {
    lines.iter().all(|line| line.subtotal == lines[0].subtotal)
}

/// What the votes on a piece decide. A lone witness decides. Among several, a subtotal needs two
/// votes, and more than any other.
fn decide(votes: &BTreeMap<Witness, Option<u128>>) -> Finding {
    let needed = votes.len().min(2);
    match most_frequent(votes.values().copied().flatten()) {
        Some((subtotal, count)) if count >= needed => Finding::Stands(subtotal),
        _ => Finding::Disputed,
    }
}

/// What one witness's lines for a piece decide. If they differ, that takes a recount.
pub fn vote(lines: &[&Entry]) -> Option<u128> {
    // This is so in a file that is read without the one that disputed it.
    if let [one, other] = lines {
        match (one.purpose(), other.purpose()) {
            (Purpose::Recount, Purpose::Count) => return Some(one.subtotal),
            (Purpose::Count, Purpose::Recount) => return Some(other.subtotal),
            _ => {}
        }
    }
    let (subtotal, count) = most_frequent(lines.iter().map(|line| line.subtotal))?;
    let is_recounted =
        lines.iter().any(|line| line.subtotal == subtotal && line.purpose() == Purpose::Recount);
    (count == lines.len() || is_recounted).then_some(subtotal)
}

/// The subtotal that comes more often than any other, and how often.
fn most_frequent(subtotals: impl Iterator<Item = u128>) -> Option<(u128, usize)> {
    let mut counts = BTreeMap::<u128, usize>::new();
    for subtotal in subtotals {
        *counts.entry(subtotal).or_default() += 1;
    }
    let (&subtotal, &most) = counts.iter().max_by_key(|&(_, count)| count)?;
    let is_tied = counts.values().filter(|&&count| count == most).count() > 1;
    (!is_tied).then_some((subtotal, most))
}
