//! Tables and records in each format, in which foreign text stays text.

use anyhow::Result;
use serde_json::Value;

use super::{Format, Records, table};

impl Format {
    pub fn is_for_people(self) -> bool {
        matches!(self, Format::Text | Format::Markdown)
    }

    /// A line of JSON or CSV for each record.
    pub fn records(self, all: impl Iterator<Item = Value>) -> Result<String> {
        let mut records = Records::new(self);
        let mut out = Vec::new();
        for mut record in all {
            for field in record.as_object_mut().expect("a record has fields").values_mut() {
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
        let item = if self == Format::Markdown { "- " } else { "" };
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
            lines.map(|line: Vec<_>| line.iter().map(|cell| self.escape(cell)).collect()).collect();
        if self == Format::Markdown { table::markdown(lines) } else { table::text(lines, room) }
    }

    /// Keeps a name from being taken for a formula, for markup or for a terminal's command.
    pub fn escape(self, text: &str) -> String {
        match self {
            Format::Json => text.into(),
            Format::Csv if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{}", printable(text))
            }
            Format::Csv | Format::Text => printable(text),
            Format::Markdown => {
                let escape = |letter| r"\`*_[]<>|&~$#".contains(letter).then_some('\\');
                let text = printable(text);
                text.chars().flat_map(|letter| escape(letter).into_iter().chain([letter])).collect()
            }
        }
    }
}

/// A text without the characters that break a line, drive a terminal or are not allowed in XML.
pub fn printable(text: &str) -> String {
    let unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(unfit, "\u{fffd}")
}
