//! Reads a checkpoint, in bounded memory and without a lock.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use super::defect::Defect;
use super::format::{BadHeader, Entry, Header, MAGIC};
use crate::run::{Ledger, Plan};

/// Longer than any header or entry.
const LONGEST_LINE: u64 = 512;

/// What the entries of a file say, besides their subtotals.
#[derive(Debug, Default)]
pub struct Contents {
    pub elapsed: Duration,
    pub damaged_lines: usize,
    /// Whether the last line lacks its line ending.
    pub torn: bool,
}

/// A checkpoint whose header has been read.
pub struct Reader {
    pub header: Header,
    lines: BufReader<File>,
    line: Vec<u8>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Defect> {
        // A pipe or a device might never end, or never open.
        if !fs::metadata(path)?.is_file() {
            return Err(Defect::Foreign);
        }
        Self::new(File::open(path)?)
    }

    pub(super) fn new(file: File) -> Result<Self, Defect> {
        let size = file.metadata()?.len();
        let (mut lines, mut line) = (BufReader::new(file), Vec::new());
        (&mut lines).take(LONGEST_LINE).read_until(b'\n', &mut line)?;
        let begins_a_header = line.iter().zip(MAGIC.bytes()).all(|(&a, b)| a == b);
        let header = Header::parse(&line).map_err(|bad| match bad {
            BadHeader::Newer(version) => Defect::Newer(version),
            _ if begins_a_header && line.len() as u64 >= size && !line.ends_with(b"\n") => {
                Defect::Unbegun(line.clone())
            }
            BadHeader::Foreign => Defect::Foreign,
            BadHeader::Damaged => Defect::DamagedHeader,
        })?;
        // This leaves room for each piece several times over, and for what crashes leave.
        if size > (header.pieces as u64).saturating_mul(LONGEST_LINE).saturating_add(1 << 20) {
            return Err(Defect::TooLarge);
        }
        Ok(Reader { header, lines, line })
    }

    /// Enters the file's pieces in the ledger of its job's plan.
    pub fn read_into(mut self, plan: &Plan, ledger: &mut Ledger) -> Result<Contents, Defect> {
        if self.header.pieces != plan.len() {
            return Err(Defect::DamagedHeader);
        }
        let (seed, mut contents) = (self.header.seed(), Contents::default());
        loop {
            contents.torn = !self.line.ends_with(b"\n");
            self.line.clear();
            if (&mut self.lines).take(LONGEST_LINE).read_until(b'\n', &mut self.line)? == 0 {
                return Ok(contents);
            }
            if let Some(Entry { record, elapsed }) = Entry::parse(&self.line, seed, plan.len()) {
                ledger.enter(record).map_err(Defect::Miscount)?;
                contents.elapsed = contents.elapsed.max(elapsed);
            } else if !self.line.trim_ascii().is_empty() {
                contents.damaged_lines += 1;
            }
        }
    }
}
