//! Reads a checkpoint, without a lock.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::defect::Defect;
use super::header::{Header, MAGIC};
use super::line::{LineFormat, resembles_piece};
use crate::run::Entry;

/// Longer than any header, which can list every square and many shards.
const LONGEST_LINE: u64 = 1 << 18;

/// Room for each piece's line, and for those of many audits.
const BYTES_FOR_A_PIECE: u64 = 4096;

/// Room for the header, and for what crashes leave.
const SPARE_BYTES: u64 = 1 << 20;

/// What follows a header.
#[derive(Debug, Default)]
pub struct Contents {
    pub entries: Vec<Entry>,
    pub damaged_lines: usize,
    /// Whether the last line lacks its line ending.
    pub torn: bool,
}

/// A checkpoint whose header has been read.
pub struct Reader {
    pub header: Header,
    text: BufReader<DecodeReaderBytes<File, Vec<u8>>>,
    line: Vec<u8>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Defect> {
        // A pipe or a device might never end, or never open.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Defect::Foreign);
        }
        let mut text = BufReader::new(DecodeReaderBytes::new(File::open(path)?));
        let (mut start, mut line) = ((&mut text).take(LONGEST_LINE), Vec::new());
        while line.trim_ascii().is_empty() && start.read_until(b'\n', &mut line)? > 0 {}
        let (first, at_end) = (line.trim_ascii_start(), start.limit() > 0);
        let is_cut = at_end && !first.ends_with(b"\n");
        let header = match Header::parse(first) {
            Ok(header) => header,
            Err(newer @ Defect::Newer(_)) => return Err(newer),
            Err(_) if ends_in_cr(first) => return Err(Defect::LineEndings),
            Err(_) if is_cut && first.iter().zip(MAGIC.bytes()).all(|(&a, b)| a == b) => {
                return Err(Defect::CutHeader(first.into()));
            }
            Err(_) if has_traces(first.chain(start))? => return Err(Defect::DamagedHeader),
            Err(_) => return Err(Defect::Foreign),
        };
        let room = (header.pieces as u64).saturating_mul(BYTES_FOR_A_PIECE);
        if metadata.len() > room.saturating_add(SPARE_BYTES) {
            return Err(Defect::TooLarge);
        }
        Ok(Reader { header, text, line })
    }

    pub fn contents(mut self) -> io::Result<Contents> {
        let (mut lines, mut contents) = (LineFormat::under(&self.header), Contents::default());
        loop {
            contents.torn = !self.line.ends_with(b"\n");
            self.line.clear();
            if (&mut self.text).take(LONGEST_LINE).read_until(b'\n', &mut self.line)? == 0 {
                return Ok(contents);
            }
            match lines.parse(&self.line) {
                Some(entry) => contents.entries.push(entry),
                None if self.line.trim_ascii().is_empty() => {}
                None => contents.damaged_lines += 1,
            }
        }
    }
}

/// Whether a sound header runs on into the next line.
fn ends_in_cr(first: &[u8]) -> bool {
    first.split(|&byte| byte == b'\r').next().is_some_and(|line| Header::parse(line).is_ok())
}

/// Whether the start of a file without a header shows that it was a checkpoint: by the remains of a
/// header, by a piece's line, or by the block of zeros that a crash can leave.
fn has_traces(mut start: impl Read) -> io::Result<bool> {
    let mut bytes = Vec::new();
    start.read_to_end(&mut bytes)?;
    let is_ours = |line: &[u8]| {
        let text = String::from_utf8_lossy(line);
        text.starts_with(MAGIC)
            || text.contains(" unique=") && text.contains(" shard=")
            || resembles_piece(line)
    };
    Ok(bytes.starts_with(&[0; 16]) || bytes.split(|&byte| byte == b'\n').any(is_ours))
}

/// Whether a file is a checkpoint, however damaged.
pub fn resembles_checkpoint(path: &Path) -> bool {
    Reader::open(path).err().is_none_or(|defect| defect.is_of_a_checkpoint())
}
