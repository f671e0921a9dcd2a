//! Where results go: standard output and files, as text, JSON or CSV.

pub mod drawing;
mod file;
mod report;
mod stdout;
pub mod table;
pub mod watch;
pub mod words;

use std::io::{self, Write};

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Map, Value};

pub use self::file::{OutputFile, check_writable, may_wait_for};
pub use self::report::printable;
pub use self::stdout::{Stdout, is_closed_pipe};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    /// Only the reports of benchmarks can be Markdown.
    #[value(skip)]
    Markdown,
}

#[derive(clap::Args)]
pub struct FormatOption {
    /// text, json or csv
    #[arg(short, long, default_value = "text", hide_default_value = true)]
    pub format: Format,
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

    /// Writes a result to standard output, at once.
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

/// A value as the text of a cell. A list's items are separated by spaces, and a square's row and column by a comma.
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

/// Seconds for a record, to the microsecond.
pub fn seconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}
