//! The formats of a report, and how foreign text stays text in each.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use super::table;
use crate::Usage;
use crate::output::{Format, Records};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    #[value(alias = "txt")]
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

#[derive(clap::Args)]
pub struct ReportFormatOption {
    /// text, json, csv or markdown
    #[arg(short, long, default_value = "text")]
    #[arg(hide_default_value = true)]
    pub format: ReportFormat,
}

impl ReportFormat {
    pub fn of_file(path: &Path) -> Result<Self, Usage> {
        let format =
            path.extension().and_then(|ending| ReportFormat::from_str(ending.to_str()?, true).ok());
        format.ok_or_else(|| {
            Usage(format!("--output needs a file that ends in .json, .csv or .md, not {path:?}"))
        })
    }

    pub fn is_for_people(self) -> bool {
        matches!(self, ReportFormat::Text | ReportFormat::Markdown)
    }

    /// A line of JSON or CSV for each struct.
    pub fn records(self, all: impl Iterator<Item = impl Serialize>) -> Result<String> {
        let format = if self == ReportFormat::Csv { Format::Csv } else { Format::Json };
        let (mut records, mut out) = (Records::new(format), Vec::new());
        for record in all {
            let mut record = serde_json::to_value(record)?;
            for field in record.as_object_mut().expect("a record is a struct").values_mut() {
                if let Value::String(text) = field {
                    *text = self.escape(text);
                }
            }
            records.write(&mut out, "", &record)?;
        }
        Ok(String::from_utf8(out)?)
    }

    /// Lines that stay apart.
    pub fn list(self, lines: impl IntoIterator<Item = String>) -> String {
        let item = if self == ReportFormat::Markdown { "- " } else { "" };
        lines.into_iter().map(|line| format!("{item}{}\n", self.escape(&line))).collect()
    }

    /// A table for people. In text it is at most `room` characters wide.
    pub fn table<'a>(
        self,
        heading: impl IntoIterator<Item = &'a str>,
        lines: impl IntoIterator<Item = Vec<String>>,
        room: usize,
    ) -> String {
        let lines = [heading.into_iter().map(String::from).collect()].into_iter().chain(lines);
        let lines =
            lines.map(|line: Vec<_>| line.iter().map(|it| self.escape(it)).collect()).collect();
        if self == ReportFormat::Markdown {
            table::markdown(lines)
        } else {
            table::text(lines, room)
        }
    }

    /// Keeps a name from being taken for a formula, for markup or for a terminal's command.
    pub fn escape(self, text: &str) -> String {
        match self {
            ReportFormat::Json => text.into(),
            ReportFormat::Csv if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{}", printable(text))
            }
            ReportFormat::Csv | ReportFormat::Text => printable(text),
            ReportFormat::Markdown => {
                let escape = |letter| r"\`*_[]<>|&~$#".contains(letter).then_some('\\');
                let text = printable(text);
                text.chars().flat_map(|letter| escape(letter).into_iter().chain([letter])).collect()
            }
        }
    }
}

/// Without the characters that break a line, drive a terminal or are not allowed in XML.
pub fn printable(text: &str) -> String {
    let unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(unfit, "\u{fffd}")
}
