//! Which solutions to show.

use crate::board::Board;
use crate::search::Search;
use crate::{Solution, Solutions};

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
    pub search: Search,
    pub goal: Goal,
}

impl Selection {
    pub fn wants(&self, solution: &Solution) -> bool {
        !self.goal.is_unique() || solution.is_least()
    }

    pub fn solutions(&self) -> impl Iterator<Item = Solution> {
        Solutions::new(self.board, self.search)
            .filter(|solution| self.wants(solution))
            .take(self.goal.most_solutions())
    }
}

/// How much of a selection was shown.
pub struct Shown {
    pub solutions: usize,
    /// Whether the user left before the search ended.
    pub quit: bool,
}
