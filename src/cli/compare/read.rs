//! Reads the results that `nqueens scale` saved, also after a spreadsheet has saved them again.

use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use encoding_rs_io::DecodeReaderBytes;

use super::rows::{self, Row};
use crate::Method;
use crate::bounds::{MAX_SIZE, MAX_THREADS};
use crate::cli::values::MethodChoice;
use crate::measure::Times;
use crate::measure::comparison::{Key, Saved, Timing};

const MOST_MEBIBYTES: usize = 64;

/// From a nanosecond to thirty thousand years.
const SECONDS: RangeInclusive<f64> = 1e-9..=1e12;

/// A median this many times that of its own runs has lost its decimal point.
const LOST_POINT: f64 = 500.0;

pub fn saved(path: &Path) -> Result<Saved> {
    let mut bytes = Vec::new();
    let most = MOST_MEBIBYTES << 20;
    DecodeReaderBytes::new(File::open(path)?).take(most as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= most, "it has over {MOST_MEBIBYTES} MiB, too much for results");
    let rows = rows::split(&String::from_utf8_lossy(&bytes))?;

    let text = |field| rows[0].get(field).map(String::from);
    let cores = |field| optional(&rows[0], field).map(|cores| cores as usize);
    let mut saved = Saved {
        file: path.display().to_string(),
        processor: text("processor"),
        logical_cores: cores("logical_cores"),
        physical_cores: cores("physical_cores"),
        version: text("version"),
        commit: text("commit"),
        date: text("date"),
        series: Default::default(),
    };
    let mut repeated = None;
    for row in &rows {
        let (key, threads, timing) = timing(row).with_context(|| row.place.clone())?;
        match saved.series.entry(key).or_default().entry(threads) {
            Entry::Vacant(entry) => drop(entry.insert(timing)),
            Entry::Occupied(_) => repeated = repeated.or(Some(&row.place)),
        }
    }
    if let Some(place) = repeated {
        say!("nqueens: {path:?} repeats rows, as at {place}; only the first of each is used");
    }
    Ok(saved)
}

fn timing(row: &Row) -> Result<(Key, usize, Timing)> {
    let key = Key {
        n: whole(row, "n", MAX_SIZE)?,
        method: method(row)?.to_string(),
        backend: row.get("backend").unwrap_or_default().to_lowercase(),
    };
    let threads = whole(row, "threads", MAX_THREADS as u32)? as usize;
    let timing = Timing {
        times: times(row)?,
        // A spreadsheet writes a long count as 3.9E+10, which says too little to compare.
        count: row.get("count").and_then(|count| count.parse().ok()),
        benchmark: optional(row, "benchmark"),
        split_rows: optional(row, "split_rows"),
        pinned: row.get("pinned").and_then(|pinned| pinned.to_lowercase().parse().ok()),
    };
    Ok((key, threads, timing))
}

fn needed<'a>(row: &'a Row, field: &str) -> Result<&'a str> {
    row.get(field).with_context(|| format!("it has no {field}, as a result of `nqueens scale` has"))
}

fn method(row: &Row) -> Result<Method> {
    let name = needed(row, "method")?;
    let method = MethodChoice::from_str(name, true).ok().and_then(MethodChoice::chosen);
    method.with_context(|| format!("its method is {name:?}, which this release does not have"))
}

fn number(row: &Row, field: &str, text: &str) -> Result<f64> {
    // Only where semicolons part the cells is a comma surely not between thousands.
    let decimal = if row.separator == Some(b';') { text.replace(',', ".") } else { text.into() };
    decimal.parse().ok().with_context(|| {
        format!("its {field} is {text:?}; write a plain number, with a decimal point if any")
    })
}

fn whole(row: &Row, field: &str, most: u32) -> Result<u32> {
    let text = needed(row, field)?;
    let value = number(row, field, text)?;
    ensure!(
        value.fract() == 0.0 && (1.0..=most.into()).contains(&value),
        "its {field} is {text:?}, and not a whole number from 1 to {most}"
    );
    Ok(value as u32)
}

fn optional(row: &Row, field: &str) -> Option<u32> {
    whole(row, field, u32::MAX).ok()
}

fn seconds(row: &Row, field: &str, text: &str) -> Result<f64> {
    let time = number(row, field, text)?;
    ensure!(
        SECONDS.contains(&time),
        "its {field} is {text:?}, which no run can take; was it rounded, or edited?"
    );
    Ok(time)
}

/// A spreadsheet rounds the median to what it shows, but takes a list of times as text and keeps it.
fn times(row: &Row) -> Result<Times> {
    let text = needed(row, "median")?;
    let Some(list) = row.get("times") else {
        return Ok(Times::of(&[seconds(row, "median", text)?]));
    };
    let list = list.split_whitespace().map(|time| seconds(row, "time", time));
    let runs = Times::of(&list.collect::<Result<Vec<_>>>()?);
    if row.separator.is_some() {
        let median = number(row, "median", text)?;
        let error = (median - runs.median).abs();
        // The release rounded the times too, to the microsecond.
        if error > 1e-6 && error <= last_digit(text) / 2.0 {
            return Ok(runs);
        } else if median.is_finite() && median > LOST_POINT * runs.median {
            bail!("its median is {text:?}, far above its times; was the decimal point lost?");
        }
    }
    Ok(runs.around(seconds(row, "median", text)?))
}

/// What the last digit of a number is worth.
fn last_digit(number: &str) -> f64 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let decimals = digits.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    10f64.powf(exponent.parse().unwrap_or(0.0) - decimals as f64)
}
