//! Which solutions to show, and the only calls of the library's search.

use anyhow::Result;

use super::frame::{Board, Frame, Step, Totals};
use crate::cli::Usage;
use crate::search::Search;
use crate::{Method, Solution, Solutions, Symmetry};

#[derive(Clone, Copy)]
pub enum Goal {
    First,
    List { unique: bool, limit: Option<usize> },
}

impl Goal {
    pub fn is_unique(self) -> bool {
        matches!(self, Goal::List { unique: true, .. })
    }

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
    search: Search,
    pub goal: Goal,
}

impl Selection {
    pub fn new(
        board: Board,
        symmetry: Option<Symmetry>,
        method: Option<Method>,
        goal: Goal,
    ) -> Result<Self, Usage> {
        let search = method.unwrap_or(Method::Bitmask).search();
        let search = search.ok_or_else(|| {
            Usage("--method colour only counts, so it cannot solve or list".into())
        })?;
        Ok(Selection { board, symmetry, search, goal })
    }

    /// The same question about a bare board of another size.
    pub fn resized(&self, n: u32) -> Result<Self> {
        Ok(Selection { board: Board::new(n, &[])?, ..*self })
    }

    /// Whether the next solution can be long in coming.
    pub fn is_slow(&self) -> bool {
        self.board.size() > 18 || self.search != Search::Bitmask
    }

    fn wants(&self, solution: &Solution) -> bool {
        self.symmetry.is_none_or(|turn| solution.keeps(turn)) && self.stands_for_its_class(solution)
    }

    fn stands_for_its_class(&self, solution: &Solution) -> bool {
        !self.goal.is_unique() || solution.is_least()
    }

    pub fn solutions(&self) -> impl Iterator<Item = Solution> {
        Solutions::with_symmetry(self.board, self.symmetry, self.search)
            .filter(|solution| self.stands_for_its_class(solution))
            .take(self.goal.most_solutions())
    }

    /// Visits each frame of the search, until `visit` fails.
    pub fn frames<E>(&self, mut visit: impl FnMut(&Frame) -> Result<(), E>) -> Result<Totals, E> {
        let mut totals = Totals::default();
        // The search ends early with `None` at the last solution wanted, and with `Some` on an error.
        let ended = self.search.trace(&self.board, |step, &board| {
            match step {
                _ if totals.solutions == self.goal.most_solutions() => return Err(None),
                Step::Place(_) => totals.placements += 1,
                Step::Backtrack(_) => totals.backtracks += 1,
                Step::Solved if self.wants(&Solution::begin(&board)) => totals.solutions += 1,
                Step::Solved => return Ok(()),
            }
            visit(&Frame { step, board, totals }).map_err(Some)
        });
        ended.err().flatten().map_or(Ok(totals), Err)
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
