//! Which solutions to show.

use crate::board::{Board, Symmetry};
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
    pub symmetry: Option<Symmetry>,
    pub search: Search,
    pub goal: Goal,
}

impl Selection {
    pub fn wants(&self, solution: &Solution) -> bool {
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
