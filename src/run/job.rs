//! What is counted, and how. A job fixes its pieces for good, whatever machine counts them.

use std::fmt;

use crate::board::Board;
use crate::search::Search;

/// A way to count. All give the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Joins the placements on white squares with those on black ones. By far the fastest on
    /// large boards, but it takes no fixed queens.
    Colour,
    /// Backtracking on bit masks, vectorised.
    Bitmask,
    /// Textbook backtracking, by a loop.
    Iterative,
    /// Textbook backtracking, by recursion.
    Recursive,
}

impl Method {
    pub(crate) const ALL: [Method; 4] =
        [Method::Colour, Method::Bitmask, Method::Iterative, Method::Recursive];

    /// `None` for the colour join.
    pub(crate) fn search(self) -> Option<Search> {
        match self {
            Method::Colour => None,
            Method::Bitmask => Some(Search::Bitmask),
            Method::Iterative => Some(Search::Iterative),
            Method::Recursive => Some(Search::Recursive),
        }
    }

    /// The command-line option that asks for it.
    pub(crate) fn option(self) -> &'static str {
        match self {
            Method::Colour => "--method colour",
            Method::Bitmask => "--method bitmask",
            Method::Iterative => "--method iterative",
            Method::Recursive => "--method recursive",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.option().trim_start_matches("--method ")
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One of two ways to the same count, through different intermediate results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    #[default]
    First = 1,
    Second = 2,
}

pub const ROUTES: [Route; 2] = [Route::First, Route::Second];

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}

/// The question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub board: Board,
    /// Whether solutions that differ by a rotation or a reflection count once.
    pub unique: bool,
}

/// As the command's arguments.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.board.size(), if self.unique { " --unique" } else { "" })?;
        self.board.queens().try_for_each(|(row, column)| write!(f, " --place {row},{column}"))
    }
}

/// A problem, and all that decides its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub problem: Problem,
    pub method: Method,
    /// The open rows that a search fills before it splits, and 0 for the colour join.
    pub split_rows: u32,
    pub route: Route,
}

impl Job {
    /// Whether [`Request::plan`](super::Request::plan) can lead to this job.
    pub fn is_valid(&self) -> bool {
        let Problem { board, unique } = self.problem;
        let open = board.open_row_count();
        let splits = if self.method == Method::Colour { 0..=0 } else { open.min(2)..=open };
        splits.contains(&self.split_rows)
            && (open == board.size() || !(unique || self.method == Method::Colour))
    }
}

/// As the command's arguments, none of which holds a space or anything special to a shell.
impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.problem, self.method.option())?;
        if self.method != Method::Colour {
            write!(f, " --split-rows {}", self.split_rows.max(2))?;
        }
        write!(f, " --route {}", self.route)
    }
}
