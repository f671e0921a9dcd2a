//! Reads a checkpoint or a log, without a lock.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::defect::Defect;
use super::entry::Entry;
use super::header::{Header, MAGIC};
use super::line::{LineFormat, resembles_piece};

/// Longer than any header, which can list every square and many shards.
const LONGEST_LINE: u64 = 1 << 18;

/// Longer than the line of any piece.
const LONGEST_PIECE_LINE: usize = 256;

/// Room for each piece's line, and for those of many audits.
const BYTES_FOR_A_PIECE: u64 = 4096;

/// Room for a header, for the text that comes before it in a log, and for what crashes leave.
const BYTES_FOR_A_HEADER: u64 = 1 << 20;

/// What reading a file showed, besides its pieces.
#[derive(Debug, Default)]
pub struct Contents {
    pub damaged_lines: usize,
    /// Whether the last line lacks its line ending.
    pub torn: bool,
    /// Whether the file has several headers, or other text before the first.
    pub is_log: bool,
    /// The greatest number of shards that a header names.
    pub shard_count: Option<u32>,
}

/// A file whose first header has been read.
pub struct Reader {
    pub header: Header,
    lines: Lines,
    /// The lines before the header that are not blank.
    skipped: Skipped,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Defect> {
        // A pipe or a device might never end, or never open.
        if !fs::metadata(path)?.is_file() {
            return Err(Defect::Foreign);
        }
        let mut lines = Lines::of(File::open(path)?);
        let mut skipped = Skipped::default();
        let mut defect = Defect::CutHeader(Vec::new());
        while lines.bytes < BYTES_FOR_A_HEADER && lines.advance()? {
            if let Some((before, header)) = header_in(&lines.current)? {
                skipped.add(before);
                return Ok(Reader { header, lines, skipped });
            }
            let line = lines.current.trim_ascii_start();
            if !line.is_empty() {
                defect = diagnose(line, skipped.is_empty(), defect);
                skipped.add(line);
            }
        }
        let is_endless_blank = skipped.is_empty() && lines.bytes >= BYTES_FOR_A_HEADER;
        Err(if is_endless_blank { Defect::Foreign } else { defect })
    }

    /// Reads the rest of the file, and hands each sound line to `take`.
    pub fn read(self, mut take: impl FnMut(Entry)) -> Result<Contents, Defect> {
        let Reader { header: first, mut lines, mut skipped } = self;
        let mut contents = Contents { is_log: !skipped.is_empty(), ..Contents::default() };
        contents.shard_count = first.shards.as_ref().map(|shards| shards.of);
        // Machines with different releases can write one job in different versions.
        let mut formats = BTreeMap::from([(first.version, LineFormat::under(&first))]);
        let mut room = (first.pieces as u64).saturating_mul(BYTES_FOR_A_PIECE);
        room = room.saturating_add(lines.bytes + BYTES_FOR_A_HEADER);
        while lines.advance()? {
            if lines.bytes > room {
                return Err(Defect::TooLarge);
            }
            let mut parse =
                |line: &[u8]| formats.values_mut().find_map(|format| format.parse(line));
            let line = &lines.current[..];
            if let Some(entry) = parse(line) {
                take(entry);
            } else if let Some((before, header)) = header_in(line)? {
                match parse(before) {
                    Some(entry) => take(entry),
                    None => skipped.add(before),
                }
                if header.job != first.job {
                    return Err(Defect::MixedLog(first.job.into(), header.job.into()));
                }
                if header.pieces != first.pieces {
                    return Err(Defect::DamagedHeader);
                }
                formats.entry(header.version).or_insert_with(|| LineFormat::under(&header));
                contents.is_log = true;
                contents.shard_count =
                    contents.shard_count.max(header.shards.map(|shards| shards.of));
                room = room.saturating_add(BYTES_FOR_A_HEADER);
            } else {
                // In a log, one shard's whole line can follow straight on another's torn one.
                let starts = line.len().saturating_sub(LONGEST_PIECE_LINE).max(1)..line.len();
                let mut starts = starts.filter(|&start| line[start].is_ascii_digit());
                if let Some(entry) = starts.find_map(|start| parse(&line[start..])) {
                    take(entry);
                }
                skipped.add(line);
            }
        }
        contents.torn = lines.is_torn;
        contents.damaged_lines = skipped.damaged + if contents.is_log { 0 } else { skipped.other };
        Ok(contents)
    }
}

/// The lines of a file, one at a time.
struct Lines {
    text: BufReader<DecodeReaderBytes<File, Vec<u8>>>,
    current: Vec<u8>,
    /// The bytes up to the end of the current line.
    bytes: u64,
    /// Whether the last line that was read lacks its line ending.
    is_torn: bool,
}

impl Lines {
    fn of(file: File) -> Self {
        let text = BufReader::new(DecodeReaderBytes::new(file));
        Lines { text, current: Vec::new(), bytes: 0, is_torn: false }
    }

    /// Reads the next line, and returns whether there is one.
    fn advance(&mut self) -> std::io::Result<bool> {
        self.current.clear();
        let length = (&mut self.text).take(LONGEST_LINE).read_until(b'\n', &mut self.current)?;
        if length > 0 {
            self.bytes += length as u64;
            self.is_torn = !self.current.ends_with(b"\n");
        }
        Ok(length > 0)
    }
}

/// The numbers of lines that are neither sound nor blank.
#[derive(Default)]
struct Skipped {
    /// Lines that begin as a header or a piece's line does.
    damaged: usize,
    /// Other lines, which in a log do no harm.
    other: usize,
}

impl Skipped {
    fn add(&mut self, line: &[u8]) {
        let line = line.trim_ascii();
        let mut numbers = line.split(|&byte| byte == b' ').take(2);
        if line.is_empty() {
            return;
        }
        if line.starts_with(MAGIC.as_bytes())
            || numbers.all(|number| number.iter().all(u8::is_ascii_digit))
        {
            self.damaged += 1;
        } else {
            self.other += 1;
        }
    }

    fn is_empty(&self) -> bool {
        self.damaged + self.other == 0
    }
}

/// The sound header that ends a line, if there is one, and the torn text that comes before it.
fn header_in(line: &[u8]) -> Result<Option<(&[u8], Header)>, Defect> {
    let start = line.windows(MAGIC.len()).rposition(|window| window == MAGIC.as_bytes());
    let Some((before, rest)) = start.map(|start| line.split_at(start)) else { return Ok(None) };
    match Header::parse(rest) {
        Ok(header) => Ok(Some((before, header))),
        Err(newer @ Defect::Newer(_)) => Err(newer),
        Err(_) => Ok(None),
    }
}

/// What is wrong with a file that has no sound header, given one more line and the verdict so far.
fn diagnose(line: &[u8], is_first: bool, so_far: Defect) -> Defect {
    let text = String::from_utf8_lossy(line);
    let is_cut_header = !line.ends_with(b"\n")
        && (line.len() as u64) < LONGEST_LINE
        && line.iter().zip(MAGIC.bytes()).all(|(&a, b)| a == b);
    let has_traces_of_a_checkpoint = text.starts_with(MAGIC)
        || text.contains(" unique=") && text.contains(" shard=")
        || resembles_piece(line)
        // A crash can leave a block of zeros.
        || is_first && line.starts_with(&[0; 16]);
    if matches!(so_far, Defect::LineEndings | Defect::DamagedHeader) {
        so_far
    } else if is_first && ends_in_cr(line) {
        Defect::LineEndings
    } else if is_first && is_cut_header {
        Defect::CutHeader(line.into())
    } else if has_traces_of_a_checkpoint {
        Defect::DamagedHeader
    } else {
        Defect::Foreign
    }
}

/// Whether a sound header runs on into the next line.
fn ends_in_cr(line: &[u8]) -> bool {
    line.split(|&byte| byte == b'\r').next().is_some_and(|first| Header::parse(first).is_ok())
}

/// Whether a file is a checkpoint, however damaged.
pub fn resembles_checkpoint(path: &Path) -> bool {
    Reader::open(path).err().is_none_or(|defect| defect.is_of_a_checkpoint())
}
