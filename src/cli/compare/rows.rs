//! Cuts JSON or CSV into rows of named cells.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The fields that a row cannot do without.
const NEEDED: [&str; 4] = ["n", "method", "threads", "median"];

const NO_RESULTS: &str = "it is not results of `nqueens scale` in JSON or CSV";

pub struct Row {
    /// Where it stands, as `line 3`.
    pub place: String,
    cells: HashMap<String, String>,
    /// The character between its cells, if it is from a CSV.
    pub separator: Option<u8>,
}

impl Row {
    /// An empty cell is a missing one.
    pub fn get(&self, field: &str) -> Option<&str> {
        self.cells.get(field).map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

pub fn split(text: &str) -> Result<Vec<Row>> {
    ensure!(!text.trim().is_empty(), "it is empty");
    let rows = if text.trim_start().starts_with(['{', '[']) { json(text)? } else { csv(text)? };
    ensure!(!rows.is_empty(), "it has no rows");
    Ok(rows)
}

/// An object a line, or what `jq` makes of them.
fn json(text: &str) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let objects = match value.context("its JSON is damaged")? {
            Value::Array(objects) => objects,
            object => vec![object],
        };
        for object in objects {
            let fields = object.as_object().context(NO_RESULTS)?.iter();
            let cells = fields.map(|(name, value)| (name.to_lowercase(), cell(value))).collect();
            rows.push(Row { place: format!("row {}", rows.len() + 1), cells, separator: None });
        }
    }
    Ok(rows)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(Value::to_string)).join(" "),
        other => other.to_string(),
    }
}

/// Spreadsheets save with commas, semicolons or tabs, and people put a title above the heading.
fn csv(text: &str) -> Result<Vec<Row>> {
    for separator in *b",;\t" {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(separator).has_headers(false).flexible(true);
        let lines = reader.trim(csv::Trim::All).from_reader(text.as_bytes()).into_records();
        let (mut heading, mut rows) = (None::<Vec<String>>, Vec::new());
        for line in lines {
            let line = line?;
            let names = Vec::from_iter(line.iter().map(str::to_lowercase));
            if NEEDED.iter().all(|&needed| names.iter().any(|name| name == needed)) {
                heading = Some(names);
            } else if let Some(heading) = &heading
                && line.iter().any(|cell| !cell.is_empty())
            {
                let place = format!("line {}", line.position().map_or(0, csv::Position::line));
                ensure!(
                    line.iter().skip(heading.len()).all(str::is_empty),
                    "{place} has more cells than the heading; does a number have a decimal comma?"
                );
                let named = heading.iter().rposition(|name| !name.is_empty()).unwrap_or(0);
                ensure!(line.len() > named, "{place} has fewer cells than the heading");
                // An apostrophe only marks a cell as text.
                let cells = line.iter().map(|cell| cell.trim_start_matches('\'').into());
                let cells = heading.iter().cloned().zip(cells).collect();
                rows.push(Row { place, cells, separator: Some(separator) });
            }
        }
        if heading.is_some() {
            return Ok(rows);
        }
    }
    anyhow::bail!("{NO_RESULTS}: no heading has the columns n, method, threads and median")
}
