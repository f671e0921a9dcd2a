//! The names of the formats that a benchmark's report can have.

use std::path::Path;

use anyhow::Result;

use crate::Usage;
use crate::options::values;
use crate::output::Format;

/// The names are also the endings of files.
const NAMES: [(&str, Format); 6] = [
    ("text", Format::Text),
    ("txt", Format::Text),
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("markdown", Format::Markdown),
    ("md", Format::Markdown),
];

#[derive(clap::Args)]
pub struct FormatOption {
    /// text, json, csv or markdown
    #[arg(short, long, default_value = "text", hide_default_value = true, value_parser = values::one_of(NAMES))]
    pub format: Format,
}

impl Format {
    pub fn of_file(path: &Path) -> Result<Self, Usage> {
        let ending = path.extension().unwrap_or_default();
        let known = NAMES.into_iter().find(|(name, _)| ending.eq_ignore_ascii_case(name));
        let why = format!("--output needs a file that ends in .json, .csv or .md, not {path:?}");
        known.map(|(_, format)| format).ok_or(Usage(why))
    }
}
