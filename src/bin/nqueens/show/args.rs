//! The options of `solve` and `list`, and the refusal of those that cannot work together.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use nqueens::{MAX_SIZE, Method};

use super::grid::Grid;
use super::printer::Printer;
use super::selection::{Goal, Selection};
use super::style::{MOST_DRAWN, Style};
use crate::Usage;
use crate::options::queens::{Queens, SymmetryOption};
use crate::options::values::{self, Auto};
use crate::output::{Format, FormatOption};

/// The greatest size of `solve --any`.
pub const MOST_QUEENS: u32 = 10_000_000;

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  nqueens solve 8
  nqueens solve 8 --place b4 --style chess
  nqueens solve 8 --block 'a8 e7' --symmetry half
  nqueens solve 1000000 --any
  nqueens solve 6 --attacks --delay 500      plays the search; space pauses
  nqueens solve 6 --attacks --animate six.svg
  nqueens solve 12 --labels --svg board.svg")]
pub struct Args {
    /// The size, from 1 to 32, or with --any to 10000000
    #[arg(value_parser = solve_size)]
    pub(super) n: u32,

    /// Construct some solution, without a search
    #[arg(long, conflicts_with_all = ["place", "block", "white_rows", "symmetry", "method"])]
    #[arg(conflicts_with_all = ["trace", "attacks", "delay", "animate", "tree"])]
    pub(super) any: bool,

    #[command(flatten)]
    pub(super) show: Options,
}

fn solve_size(text: &str) -> Result<u32, String> {
    values::within("a size", 1..=MOST_QUEENS)(text).map_err(|_| {
        format!("a size is a whole number from 1 to {MAX_SIZE}, or with --any to {MOST_QUEENS}")
    })
}

/// What `solve` and `list` share.
#[derive(clap::Args)]
#[command(mut_arg("block", |block| block.hide_short_help(false)))]
#[command(mut_arg("symmetry", |symmetry| symmetry.hide_short_help(false)))]
pub struct Options {
    #[command(flatten)]
    pub(super) queens: Queens,

    #[command(flatten)]
    symmetry: SymmetryOption,

    /// board, columns, matrix, pairs or chess
    ///
    /// The default is `board` for solve up to size 32, and otherwise `columns`.
    #[arg(long)]
    style: Option<Style>,

    /// Number the rows and columns of a board, and of a picture
    #[arg(long, hide_short_help = true)]
    pub(super) labels: bool,

    #[command(flatten)]
    format: FormatOption,

    /// bitmask, iterative or recursive
    #[arg(short, long, value_name = "NAME", value_parser = values::method())]
    method: Option<Auto<Method>>,

    /// Also draw a picture
    #[arg(long, value_name = "FILE")]
    pub(super) svg: Option<PathBuf>,

    /// Also draw the search tree, as SVG
    ///
    /// The search may have up to 5000 steps.
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub(super) tree: Option<PathBuf>,

    /// Show each placement and each backtrack
    #[arg(long)]
    trace: bool,

    /// Trace, and mark the attacked squares
    ///
    /// Also marks the row that has no square left, which is why the search turns back.
    #[arg(long)]
    pub(super) attacks: bool,

    /// Trace, with a pause after each step
    ///
    /// A terminal redraws the board in place. There, space pauses, right and left step, + and -
    /// change the speed, and q quits.
    #[arg(long, value_name = "MS", value_parser = values::within("a delay", 0..=3_600_000))]
    delay: Option<u32>,

    /// Also draw an SVG that plays the search
    ///
    /// The search may have up to 5000 steps. Each lasts half a second, or as long as --delay says.
    /// --attacks and --delay then apply to the picture, and the steps are printed only with --trace.
    #[arg(long, value_name = "FILE")]
    pub(super) animate: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  nqueens list 8 --numbered
  nqueens list 8 --unique --svg twelve.svg
  nqueens list 12 --symmetry quarter
  nqueens list 30 --limit 3 --format json
  nqueens list 4 --attacks
  nqueens list 5 --labels --tree tree.svg")]
pub struct ListArgs {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size)]
    pub(super) n: u32,

    #[command(flatten)]
    pub(super) show: Options,

    /// Number the solutions, and give their total
    #[arg(long)]
    pub(super) numbered: bool,

    /// Stop after K solutions
    #[arg(long, value_name = "K")]
    pub(super) limit: Option<usize>,

    /// Leave out turns and reflections of earlier solutions
    #[arg(long)]
    pub(super) unique: bool,
}

impl Options {
    pub(super) fn selection(&self, n: u32, goal: Goal) -> Result<Selection> {
        Selection::new(self.queens.board(n)?, self.symmetry.symmetry, self.method.flatten(), goal)
    }

    /// The option that asks for the steps on standard output, if one does.
    pub(super) fn trace_option(&self) -> Option<&'static str> {
        if self.trace {
            return Some("--trace");
        }
        // The other two then apply to the picture.
        if self.animate.is_some() {
            return None;
        }
        if self.attacks {
            return Some("--attacks");
        }
        self.delay.map(|_| "--delay")
    }

    pub(super) fn printer(&self, n: u32, usual_style: Style, numbered: bool) -> Result<Printer> {
        let format = self.format.format;
        let text_needs_labels = self.labels && self.pictures().next().is_none();
        let trace = self.trace_option();
        let wants_board = text_needs_labels || self.attacks && trace.is_some();
        let style = self.style.unwrap_or(if wants_board { Style::Board } else { usual_style });
        let is_text = format == Format::Text;
        if let Some(trace) = trace
            && format == Format::Csv
        {
            bail!(Usage(format!("{trace} cannot be used with --format csv")));
        }
        if self.style.is_some() && !is_text {
            bail!(Usage("--style cannot be used with --format json or csv".into()));
        }
        if style == Style::Chess && n > 26 {
            bail!(Usage("--style chess has letters for sizes up to 26".into()));
        }
        if style.is_drawn() && n > MOST_DRAWN {
            bail!(Usage(format!("a board or a matrix is drawn for sizes up to {MOST_DRAWN}")));
        }
        if self.svg.is_some() && n > MAX_SIZE {
            bail!(Usage("--svg draws sizes up to 32".into()));
        }
        if self.attacks && style != Style::Board && self.animate.is_none() {
            bail!(Usage("--attacks needs --style board, --format json or --animate".into()));
        }
        if text_needs_labels && !(is_text && style == Style::Board) {
            bail!(Usage("--labels needs --style board, or a picture".into()));
        }

        let blocked =
            if n > MAX_SIZE { Vec::new() } else { self.queens.board(n)?.blocked().collect() };
        let grid = Grid::new(self.labels, blocked);
        Ok(Printer { format, style, numbered, attacks: self.attacks, grid })
    }

    /// The files to draw.
    pub(super) fn pictures(&self) -> impl Iterator<Item = &Path> {
        [&self.svg, &self.animate, &self.tree].into_iter().flat_map(Option::as_deref)
    }

    pub(super) fn delay(&self) -> Option<Duration> {
        self.delay.map(|milliseconds| Duration::from_millis(milliseconds.into()))
    }
}
