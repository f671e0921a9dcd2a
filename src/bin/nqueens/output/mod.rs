//! Where results go: standard output and files, as text, JSON or CSV.

pub mod drawing;
pub mod watch;
pub mod words;

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use nqueens::checkpoint;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    /// Only reports have it.
    #[value(skip)]
    Markdown,
}

#[derive(clap::Args)]
pub struct FormatOption {
    /// text, json or csv
    #[arg(short, long, default_value = "text", hide_default_value = true)]
    pub format: Format,
}

/// Buffered standard output, whose errors say where they come from.
pub struct Stdout(BufWriter<StdoutLock<'static>>);

impl Stdout {
    pub fn new() -> Self {
        Stdout(BufWriter::with_capacity(1 << 16, io::stdout().lock()))
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)?;
        self.flush()
    }
}

fn on_stdout(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(on_stdout)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(on_stdout)
    }
}

/// Whether the reader of the output has merely seen enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// Writes results that all have the same fields.
pub struct Records {
    format: Format,
    header_due: bool,
}

impl Records {
    pub fn new(format: Format) -> Self {
        Records { format, header_due: format == Format::Csv }
    }

    /// Writes `text`, or the fields of `record`, as a line. Scripts rely on their order, so new ones go last.
    pub fn write(
        &mut self,
        out: &mut impl Write,
        text: &str,
        record: &impl Serialize,
    ) -> io::Result<()> {
        match self.format {
            Format::Text | Format::Markdown => writeln!(out, "{text}"),
            Format::Json => writeln!(out, "{}", serde_json::to_string(record)?),
            Format::Csv => {
                // The csv crate would spread a list over several columns, and give it no heading.
                let record = serde_json::to_value(record)?;
                let fields = record.as_object().expect("a record has fields");
                let mut csv = csv::Writer::from_writer(Vec::new());
                if std::mem::take(&mut self.header_due) {
                    csv.write_record(fields.keys())?;
                }
                csv.write_record(fields.values().map(|value| cell(value, " ")))?;
                out.write_all(&csv.into_inner().map_err(|error| error.into_error())?)
            }
        }
    }

    /// Writes to standard output, at once.
    pub fn print(&mut self, text: &str, record: &impl Serialize) -> io::Result<()> {
        let mut out = Stdout::new();
        self.write(&mut out, text, record)?;
        out.flush()
    }
}

/// The fields of some records, one after the other.
pub fn all_fields<const N: usize>(records: [Value; N]) -> Value {
    records.iter().filter_map(Value::as_object).flat_map(Map::clone).collect()
}

/// A list's items are separated by spaces, and a square's row and column by a comma.
pub fn cell(value: &Value, separator: &str) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            Vec::from_iter(items.iter().map(|item| cell(item, ","))).join(separator)
        }
        other => other.to_string(),
    }
}

/// A file that is written in one step once the work is done, but is tried before it starts. It is never
/// a checkpoint that was there before.
pub struct OutputFile<'a>(&'a Path);

impl<'a> OutputFile<'a> {
    /// Leaves the file as it was.
    pub fn check(path: &'a Path) -> Result<Self> {
        spare_checkpoint(path)?;
        check_writable(path).map(|()| OutputFile(path))
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        spare_checkpoint(self.0)?;
        checkpoint::write_whole(self.0, contents.as_ref())
            .with_context(|| format!("cannot write {:?}", self.0))
    }
}

/// Tries whether a file can be written, and leaves it as it was.
pub fn check_writable(path: &Path) -> Result<()> {
    let tried = || match File::create_new(path) {
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            File::options().append(true).open(path)?;
            // It will be replaced by a new file from its folder.
            let real = fs::canonicalize(path).ok().filter(|real| real.is_file());
            let folder = real.as_deref().and_then(Path::parent);
            folder.map_or(Ok(()), |folder| tempfile::tempfile_in(folder).map(drop))
        }
        Err(error) => Err(error),
    };
    tried().with_context(|| format!("cannot write {path:?}"))
}

fn spare_checkpoint(path: &Path) -> Result<()> {
    ensure!(
        !checkpoint::resembles_checkpoint(path),
        "{path:?} is a checkpoint, and is never overwritten; choose another name"
    );
    Ok(())
}

/// Seconds for a record, to the microsecond.
pub fn seconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}
