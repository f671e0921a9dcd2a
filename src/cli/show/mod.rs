//! `nqueens solve` and `nqueens list`.

mod printer;
mod style;
mod svg;
mod trace;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use self::printer::Printer;
use self::style::Style;
use super::options::Queens;
use super::output::{Format, FormatOption, OutputFile};
use super::values::{self, MethodChoice};
use super::words;
use crate::board::Board;
use crate::search::Search;
use crate::{Error, Solution, Solutions};

pub const SOLVE_EXAMPLES: &str = "Examples:
  nqueens solve 8
  nqueens solve 8 --place b4 --style chess
  nqueens solve 6 --trace --delay 300          an animation
  nqueens solve 12 --svg board.svg";

pub const LIST_EXAMPLES: &str = "Examples:
  nqueens list 8 --numbered
  nqueens list 8 --unique --svg twelve.svg
  nqueens list 30 --limit 3 --format json
  nqueens list 4 --trace --style board";

/// The most boards on a sheet.
const SHEET: usize = 500;

#[derive(clap::Args)]
pub struct Args {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
    n: u32,

    #[command(flatten)]
    queens: Queens,

    /// board, columns, matrix, pairs or chess
    ///
    /// The default is `board` for solve, and `columns` for list.
    #[arg(long, ignore_case = true, hide_possible_values = true)]
    style: Option<Style>,

    #[command(flatten)]
    format: FormatOption,

    /// bitmask, iterative or recursive
    #[arg(short, long, value_name = "NAME", ignore_case = true, hide_possible_values = true)]
    method: Option<MethodChoice>,

    /// Also draw a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Show each placement and each backtrack
    #[arg(long)]
    trace: bool,

    /// With --trace: pause, and redraw in place
    #[arg(long, value_name = "MS", value_parser = values::within("a delay", 0..=3_600_000), allow_negative_numbers = true)]
    delay: Option<u32>,
}

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    show: Args,

    /// Number the solutions, and give their total
    #[arg(long)]
    numbered: bool,

    /// Stop after K solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<usize>,

    /// Only the least of each symmetry class
    #[arg(long)]
    unique: bool,
}

/// The solutions to show.
struct Selection {
    board: Board,
    search: Search,
    unique: bool,
    limit: usize,
}

impl Selection {
    fn wants(&self, solution: &Solution) -> bool {
        !self.unique || solution.is_least()
    }

    fn solutions(&self) -> impl Iterator<Item = Solution> {
        Solutions::new(self.board, self.search)
            .filter(|solution| self.wants(solution))
            .take(self.limit)
    }
}

pub fn solve(args: &Args) -> Result<()> {
    let selection = args.selection(false, 1)?;
    if let Some(file) = args.svg.as_deref().map(OutputFile::check).transpose()? {
        selection
            .solutions()
            .try_for_each(|solution| file.write(svg::board(&solution, &selection.board)))?;
    }
    let shown = args.show(
        &selection,
        Printer::new(args.format.format, args.style.unwrap_or(Style::Board), false),
    )?;
    let fixed = if selection.board.queens().next().is_some() { " with those queens" } else { "" };
    ensure!(shown > 0, "the {0}×{0} board has no solution{fixed}", args.n);
    Ok(())
}

pub fn list(ListArgs { show: args, numbered, limit, unique }: &ListArgs) -> Result<()> {
    let selection = args.selection(*unique, limit.unwrap_or(usize::MAX))?;
    // The sheet comes first, so that it is whole even if the listing is cut short.
    if let Some(file) = args.svg.as_deref().map(OutputFile::check).transpose()? {
        let solutions = Vec::from_iter(selection.solutions().take(SHEET + 1));
        if solutions.len() > SHEET {
            say!("nqueens: the sheet has only the first {SHEET} solutions");
        }
        file.write(svg::sheet(&solutions[..solutions.len().min(SHEET)], &selection.board))?;
    }
    let shown = args.show(
        &selection,
        Printer::new(args.format.format, args.style.unwrap_or(Style::Columns), *numbered),
    )?;
    if *numbered {
        say!(
            "{}{}",
            words::counted(shown, "solution"),
            if shown == selection.limit { ", as far as --limit" } else { "" }
        );
    }
    Ok(())
}

impl Args {
    /// Refuses options that cannot work together.
    fn selection(&self, unique: bool, limit: usize) -> Result<Selection> {
        let board = self.queens.board(self.n)?;
        let search = self
            .method
            .and_then(MethodChoice::chosen)
            .map_or(Some(Search::Bitmask), |method| method.search());
        let Some(search) = search else {
            bail!(Error::Conflict("--method colour", "solve or list, since it only counts"))
        };
        let format = self.format.format;
        let conflicts = [
            (unique && board.queens().next().is_some(), "--unique", "--place"),
            (self.trace && format == Format::Csv, "--trace", "--format csv"),
            (self.style.is_some() && format != Format::Text, "--style", "--format json or csv"),
            (
                self.style == Some(Style::Chess) && self.n > 26,
                "--style chess",
                "a size above 26, for want of letters",
            ),
        ];
        if let Some((_, a, b)) = conflicts.into_iter().find(|conflict| conflict.0) {
            bail!(Error::Conflict(a, b));
        }
        ensure!(self.trace || self.delay.is_none(), super::Usage("--delay needs --trace".into()));
        Ok(Selection { board, search, unique, limit })
    }

    /// Returns the number of solutions shown.
    fn show(&self, selection: &Selection, mut printer: Printer) -> Result<usize> {
        printer.begin()?;
        if self.trace {
            trace::run(selection, &mut printer, self.delay)?;
        } else {
            // The next solution of a large board can be long in coming.
            let eager = selection.board.size() > 18 || selection.search != Search::Bitmask;
            for solution in selection.solutions() {
                printer.solution(&solution)?;
                if eager || printer.shown == 1 {
                    printer.out.flush()?;
                }
            }
        }
        printer.out.flush()?;
        Ok(printer.shown)
    }
}
