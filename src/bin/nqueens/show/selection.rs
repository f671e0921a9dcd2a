//! Which solutions to show.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::{Result, ensure};
use nqueens::{Board, Count, Method, Solution, Step, Symmetry};

use super::frame::{Frame, Totals};
use crate::Usage;
use crate::options::with;

#[derive(Clone, Copy)]
pub enum Goal {
    First,
    List { unique: bool, limit: Option<usize> },
}

impl Goal {
    pub fn most_solutions(self) -> usize {
        match self {
            Goal::First => 1,
            Goal::List { limit, .. } => limit.unwrap_or(usize::MAX),
        }
    }
}

pub struct Selection {
    pub board: Board,
    pub symmetry: Option<Symmetry>,
    method: Method,
    count: Count,
    pub goal: Goal,
}

impl Selection {
    pub fn new(
        board: Board,
        symmetry: Option<Symmetry>,
        method: Option<Method>,
        goal: Goal,
    ) -> Result<Self> {
        let method = method.unwrap_or(Method::Bitmask);
        ensure!(
            method != Method::Colour,
            Usage("--method colour only counts, so it cannot solve or list".into())
        );
        let unique = matches!(goal, Goal::List { unique: true, .. });
        let count = with(Count::of(board).method(method).unique(unique), symmetry, Count::symmetry);
        count.check()?;
        Ok(Selection { board, symmetry, method, count, goal })
    }

    /// The same question about a bare board of another size.
    pub fn resized(&self, n: u32) -> Result<Self> {
        Selection::new(Board::new(n, &[])?, self.symmetry, Some(self.method), self.goal)
    }

    /// Whether the next solution can be long in coming.
    pub fn is_slow(&self) -> bool {
        self.board.size() > 18 || self.method != Method::Bitmask
    }

    pub fn solutions(&self) -> impl Iterator<Item = Solution> {
        self.count.solutions().expect("it was checked").take(self.goal.most_solutions())
    }

    /// Visits each frame of the search, until `visit` fails.
    pub fn frames<E>(&self, mut visit: impl FnMut(&Frame) -> Result<(), E>) -> Result<Totals, E> {
        let mut totals = Totals::default();
        let ended = self.count.steps(|step, &board| {
            match step {
                _ if totals.solutions == self.goal.most_solutions() => return Break(Ok(())),
                Step::Place(_) => totals.placements += 1,
                Step::Backtrack(_) => totals.backtracks += 1,
                Step::Solved => totals.solutions += 1,
            }
            visit(&Frame { step, board, totals }).map_or_else(|error| Break(Err(error)), Continue)
        });
        ended.expect("it was checked").transpose().map(|_| totals)
    }

    /// What a solution must meet, in words that can follow "no solution".
    pub fn conditions(&self) -> String {
        let restrictions = match (self.board.queens().next(), self.board.blocked().next()) {
            (None, None) => "",
            (Some(_), None) => " with those queens",
            (None, Some(_)) => " with those blocked squares",
            (Some(_), Some(_)) => " with those queens and blocked squares",
        };
        let turn =
            self.symmetry.map(|turn| format!(" that a {} turn leaves unchanged", turn.name()));
        format!("{restrictions}{}", turn.unwrap_or_default())
    }
}

/// How much of a selection was shown.
pub struct Shown {
    pub solutions: usize,
    /// Whether the user left before the search ended.
    pub quit: bool,
}
