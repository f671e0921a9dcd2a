//! `nqueens check`.
//!
//! [`input`] cuts the text into lines, [`entry`] says what each holds, and [`reader`] puts the entries
//! together as [`position`]s, which are judged one at a time. `docs/questions.md` states the grammar.

mod entry;
mod input;
mod position;
mod reader;
mod row;
mod step;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use self::reader::Reader;
use crate::Usage;
use crate::output::{FormatOption, Records, Stdout, words};

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  echo 1 3 0 2 | nqueens check                 prints valid
  echo b4 d3 a2 c1 | nqueens check
  nqueens solve 1000000 --any | nqueens check
  nqueens check boards.txt

Exit status: 0 if all boards are valid, 1 if one is not, 2 if the text is no board.")]
pub struct Args {
    /// Boards as solve or list prints them [default: standard input]
    ///
    /// Also as people type them: a row of numbers from 0 or from 1, a drawn board, or chess squares.
    file: Option<PathBuf>,

    #[command(flatten)]
    format: FormatOption,
}

#[derive(Serialize)]
struct Verdict {
    number: usize,
    n: u32,
    valid: bool,
    reason: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let path = args.file.as_ref().filter(|&path| path.as_os_str() != "-");
    let name = path.map_or("standard input".into(), |path| format!("{path:?}"));
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(
            File::open(path).map_err(|error| Usage(format!("cannot read {name}: {error}")))?,
        ),
        None => Box::new(io::stdin()),
    };
    if path.is_none() && io::stdin().is_terminal() {
        let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        say!("waiting for boards, such as 1 3 0 2; end with {key}");
    }
    let mut reader = Reader::new(input);
    let mut records = Records::new(args.format.format);
    let mut out = Stdout::new();
    let mut boards = 0;
    let mut faulty = 0;
    while let Some(position) = reader.next_board().map_err(|why| Usage(format!("{name}, {why}")))? {
        let reason = position.fault();
        boards += 1;
        faulty += usize::from(reason.is_some());
        let verdict = Verdict { number: boards, n: position.n, valid: reason.is_none(), reason };
        records.write(&mut out, verdict.reason.as_deref().unwrap_or("valid"), &verdict)?;
        if reader.must_wait() {
            out.flush()?;
        }
    }
    out.flush()?;
    ensure!(boards > 0, Usage(format!("{name} holds no board")));
    ensure!(faulty == 0, "not valid: {faulty} of {}", words::counted(boards, "board"));
    Ok(())
}
