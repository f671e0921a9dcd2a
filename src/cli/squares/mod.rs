//! `nqueens squares`.

mod heat_map;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::options::{Machine, with};
use super::output::{FormatOption, OutputFile, Records};
use super::progress::{Indicator, ProgressOption};
use super::queens::Queens;
use super::values::{self, MethodChoice};
use super::{Usage, notices};
use crate::Count;
use crate::board::MAX_SIZE;

pub const EXAMPLES: &str = "Examples:
  nqueens squares 8
  nqueens squares 20 --row 0                   prints one line
  nqueens squares 12 --place a1 --svg heat.svg";

#[derive(clap::Args)]
pub struct Args {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
    n: u32,

    /// Only this row, from 0 at the top
    #[arg(long, value_name = "R", value_parser = values::within("a row", 0..=MAX_SIZE - 1), allow_negative_numbers = true)]
    row: Option<u32>,

    /// Also draw a heat map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    queens: Queens,

    /// auto, colour, bitmask, iterative or recursive
    #[arg(short, long, value_name = "NAME", ignore_case = true, hide_possible_values = true)]
    method: Option<MethodChoice>,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    format: FormatOption,

    #[command(flatten)]
    progress: ProgressOption,
}

#[derive(Serialize)]
struct RowRecord {
    n: u32,
    row: u32,
    counts: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let (n, board) = (args.n, args.queens.board(args.n)?);
    let rows = args.row.map_or(0..n, |row| row..row + 1);
    ensure!(
        rows.end <= n,
        Usage(format!(
            "row {} is off the {n}×{n} board, whose rows are 0 to {}",
            rows.start,
            n - 1
        ))
    );
    let count = Count::new(n).board(&board).resources(args.machine.resources());
    let count = with(count, args.method.and_then(MethodChoice::chosen), Count::method);
    let picture = args.svg.as_deref().map(OutputFile::check).transpose()?;

    let label = format!("n = {n}");
    let (mut indicator, mut has_told) =
        (Indicator::new(args.progress.progress, label.clone()), false);
    // Each of the counts would say the same.
    let tell_once = |notice| {
        if !std::mem::replace(&mut has_told, true) {
            notices::tell(&label, notice);
        }
    };
    let counts = count.squares_with_notices(rows.clone(), tell_once, |now| indicator.show(now))?;
    indicator.finish();

    // A reader who has seen enough of the lines must not cost the picture, nor the picture them.
    let drawn = picture.map(|file| file.write(heat_map::draw(&board, rows.start, &counts)));
    let mut records = Records::new(args.format.format);
    let printed = rows.zip(counts).try_for_each(|(row, counts)| {
        let counts = Vec::from_iter(counts.iter().map(u128::to_string));
        records.print(&counts.join(" "), &RowRecord { n, row, counts })
    });
    drawn.transpose()?;
    Ok(printed?)
}
