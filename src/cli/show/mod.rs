//! `nqueens solve` and `nqueens list`.

mod args;
mod frame;
mod grid;
mod layout;
mod picture;
mod selection;
mod style;
mod trace;

use std::io::{self, Write};

use anyhow::{Result, ensure};

pub use self::args::{Args, LIST_EXAMPLES, ListArgs, SOLVE_EXAMPLES};
use self::layout::Layout;
use self::selection::{Goal, Selection, Shown};
use self::style::Style;
use super::output::{Format, Stdout};
use super::words;
use crate::search::Search;

pub fn solve(args: &Args) -> Result<()> {
    let selection = args.selection(Goal::First)?;
    let shown = show(args, &selection, &args.layout(Style::Board, false)?)?;
    let fixed = if selection.board.queens().next().is_some() { " with those queens" } else { "" };
    let n = selection.board.size();
    ensure!(shown.solutions > 0 || shown.quit, "the {n}×{n} board has no solution{fixed}");
    Ok(())
}

pub fn list(&ListArgs { show: ref args, numbered, limit, unique }: &ListArgs) -> Result<()> {
    let selection = args.selection(Goal::List { unique, limit })?;
    let shown = show(args, &selection, &args.layout(Style::Columns, numbered)?)?;
    if numbered {
        let extent = if shown.quit {
            ", as far as the search went"
        } else if Some(shown.solutions) == limit {
            ", as far as --limit"
        } else {
            ""
        };
        say!("{}{extent}", words::counted(shown.solutions, "solution"));
    }
    Ok(())
}

fn show(args: &Args, selection: &Selection, layout: &Layout) -> Result<Shown> {
    // Pictures come first, so that they are whole even if the listing is cut short.
    args.pictures().write(selection)?;
    let mut out = Stdout::new();
    let shown = if args.trace {
        trace::run(selection, layout, args.delay(), &mut out)?
    } else {
        print_solutions(selection, layout, &mut out)?
    };
    out.flush()?;
    Ok(shown)
}

fn print_solutions(selection: &Selection, layout: &Layout, out: &mut Stdout) -> io::Result<Shown> {
    if layout.format == Format::Csv {
        writeln!(out, "number,columns")?;
    }
    // The next solution of a large board can be long in coming.
    let eager = selection.board.size() > 18 || selection.search != Search::Bitmask;
    let (mut text, mut solutions) = (Vec::new(), 0);
    for solution in selection.solutions() {
        text.clear();
        if solutions > 0 && layout.is_multiline() {
            text.push(b'\n');
        }
        solutions += 1;
        layout.solution(solutions, &solution, &mut text)?;
        out.write_all(&text)?;
        if eager || solutions == 1 {
            out.flush()?;
        }
    }
    Ok(Shown { solutions, quit: false })
}
