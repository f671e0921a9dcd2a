//! A seeded story of one count: stops, kills, copies, damage, audits and resumes, on three machines
//! of which one miscounts.
//!
//! The test keeps its own account of the files, by the rules of `docs/checkpoints.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;

use crate::support::{Folder, edited, run, subtotals};

/// No published figure checks this count, and its method has a single back end.
const COUNT: &str = "9 --place b4 -m recursive";
const MACHINES: [&str; 3] = ["ada", "bee", "faulty"];

/// A line's piece, subtotal, machine and whole text.
type Line = (u64, u128, String, String);

struct Story {
    folder: Folder,
    rng: Rng,
    /// The right subtotal of each piece.
    truth: BTreeMap<u64, u128>,
    /// What has happened, for the message of a failure.
    events: Vec<String>,
}

impl Story {
    /// The distinct sound lines of all files. Damage is always a `?`, or a line without its end.
    fn lines(&self) -> BTreeSet<Line> {
        let mut all = BTreeSet::new();
        for name in self.files() {
            for line in self.folder.read(&name).lines().filter(|line| !line.contains('?')) {
                if let [piece, subtotal, _, _, _, _, _, machine, checksum] =
                    Vec::from_iter(line.split(' '))[..]
                    && checksum.len() == 8
                {
                    all.insert((
                        piece.parse().unwrap(),
                        subtotal.parse().unwrap(),
                        machine.into(),
                        line.into(),
                    ));
                }
            }
        }
        all
    }

    fn files(&self) -> Vec<String> {
        self.folder.names().into_iter().filter(|name| !name.starts_with('.')).collect()
    }

    /// Whether some piece has lines that differ.
    fn is_contested(lines: &BTreeSet<Line>) -> bool {
        let claims = BTreeSet::from_iter(lines.iter().map(|line| (line.0, line.1)));
        claims.len() > BTreeSet::from_iter(claims.iter().map(|claim| claim.0)).len()
    }

    /// Runs a command, and checks any total that it prints.
    fn run(&mut self, machine: &str, command: &str) -> bool {
        let ran = self.folder.run_on(machine, command);
        self.events.push(format!("{machine}: {command}: {ran:?}"));
        assert!(matches!(ran.status, Some(0 | 1)), "{:#?}", self.events);
        if let Ok(total) = ran.out.trim().parse::<u128>() {
            let is_right = total == self.truth.values().sum::<u128>();
            // Nobody can know of a miscount until two lines differ.
            assert!(is_right || !Self::is_contested(&self.lines()), "{:#?}", self.events);
        }
        ran.status == Some(0)
    }

    /// Counts a shard. The faulty machine gets every third piece wrong, and always in the same way.
    fn count_shard(&mut self, machine: &str) {
        let shard = self.rng.u32(1..=3);
        let name = format!("{machine}{shard}");
        let before = self.lines();
        let pieces_before = self.sound_pieces(&name);
        self.run(machine, &format!("{COUNT} --shard {shard}/3 --checkpoint {name}"));
        let new = Vec::from_iter(self.lines().difference(&before).cloned());
        let has_reason = Self::is_contested(&before);
        assert!(
            has_reason || new.iter().all(|line| !pieces_before.contains(&line.0)),
            "{:#?}",
            self.events
        );

        let mut text = self.folder.read(&name);
        let header = text.lines().next().unwrap().to_owned();
        for (piece, subtotal, _, line) in
            new.iter().filter(|line| machine == "faulty" && line.0 % 3 == 0)
        {
            let wrong = edited(&format!("{header}\n{line}\n"), |fields| {
                if fields[0] == piece.to_string() {
                    fields[1] = (subtotal + 8).to_string();
                }
            });
            text = text.replace(line, wrong.lines().nth(1).unwrap());
        }
        // A stop leaves out some of the run's lines, and a kill can tear the last.
        let new_bytes: usize = new.iter().map(|line| line.3.len()).sum();
        text.truncate(text.len() - self.rng.usize(..=new_bytes) * usize::from(self.rng.bool()));
        if self.rng.bool() {
            text.truncate(text.rfind('\n').unwrap() + 1);
        }
        self.folder.write(&name, text);
    }

    fn sound_pieces(&self, name: &str) -> BTreeSet<u64> {
        let text = fs::read_to_string(self.folder.path(name)).unwrap_or_default();
        self.lines().into_iter().filter(|line| text.contains(&line.3)).map(|line| line.0).collect()
    }

    fn resume(&mut self, machine: &str, options: &str) -> bool {
        let before = self.lines();
        let has_succeeded = self.run(machine, &format!("resume . {options}"));
        let new = Vec::from_iter(self.lines().difference(&before).cloned());
        let pieces = BTreeSet::from_iter(new.iter().map(|line| line.0));
        assert_eq!(pieces.len(), new.len(), "{:#?}", self.events);
        // Only a line of the faulty machine is a reason to count a piece again.
        for piece in pieces {
            let earlier = Vec::from_iter(before.iter().filter(|line| line.0 == piece));
            let has_reason =
                Self::is_contested(&before) && earlier.iter().any(|line| line.2 == "faulty");
            assert!(earlier.is_empty() || has_reason, "piece {piece}: {:#?}", self.events);
        }
        has_succeeded
    }

    fn step(&mut self) {
        let machine = self.rng.choice(MACHINES).unwrap();
        let sound_machine = self.rng.choice(&MACHINES[..2]).unwrap();
        let Some(file) = self.rng.choice(self.files()) else { return self.count_shard(machine) };
        let text = self.folder.read(&file);
        match self.rng.u8(..9) {
            0..=2 => self.count_shard(machine),
            3 => self.folder.write(&format!("copy{}", self.events.len()), text),
            4 => {
                let mut lines = Vec::from_iter(text.split_inclusive('\n').map(String::from));
                let index = self.rng.usize(..lines.len());
                if !lines[index].starts_with("nqueens") {
                    lines[index] = lines[index].replacen(' ', "?", 1);
                }
                self.folder.write(&file, lines.concat());
            }
            5 | 6 => {
                let seed = self.rng.u32(..);
                self.run(sound_machine, &format!("status . --audit 4 --seed {seed}"));
            }
            7 => {
                let shard = self.rng.u32(1..=2);
                self.resume(sound_machine, &format!("--shard {shard}/2"));
            }
            _ => drop(self.run(machine, "merge .")),
        }
    }
}

#[test]
fn no_piece_is_counted_twice_without_a_reason_and_no_known_miscount_reaches_a_total() {
    let truth =
        BTreeMap::from_iter(subtotals(&run(&format!("{COUNT} --shard 1/1 --checkpoint -")).ok()));
    let mut contested = 0;
    for seed in 0..25 {
        let rng = Rng::with_seed(seed);
        let mut story =
            Story { folder: Folder::new(), rng, truth: truth.clone(), events: Vec::new() };
        (0..14).for_each(|_| story.step());
        // Between them, two sound machines finish any count and settle any dispute.
        story.run("ada", "status . --audit 999");
        story.resume("ada", "");
        assert!(story.resume("bee", ""), "{:#?}", story.events);
        assert_eq!(story.folder.run("merge .").ok(), format!("{}\n", truth.values().sum::<u128>()));
        contested += usize::from(Story::is_contested(&story.lines()));
    }
    assert!(contested >= 8, "{contested}");
}
