//! A part of a search: the ways to complete one board.

use super::Step;
use super::bitmask::vector;
use super::walk::Search;
use crate::board::{Board, MAX_SIZE, Solution, Square, Symmetry, bits};
use crate::simd::Simd;

/// The solutions of a board, or only those that a turn leaves unchanged.
#[derive(Clone, Copy, Debug)]
pub struct Subtree {
    pub board: Board,
    /// A symmetry that has been imposed on the board, so that queens are placed by whole orbits.
    symmetry: Option<Symmetry>,
}

impl From<Board> for Subtree {
    fn from(board: Board) -> Self {
        Subtree { board, symmetry: None }
    }
}

impl Subtree {
    /// The solutions of a board that a turn leaves unchanged. Returns `None` if there plainly are
    /// none.
    pub fn symmetric(board: &Board, symmetry: Symmetry) -> Option<Self> {
        Some(Subtree { board: symmetry.impose(board)?, symmetry: Some(symmetry) })
    }

    /// The part with a queen on this safe square.
    pub fn with(&self, square: Square) -> Self {
        let board = match self.symmetry {
            None => self.board.with(square),
            Some(turn) => turn.orbit(self.board.size(), square).fold(self.board, Board::with),
        };
        Subtree { board, ..*self }
    }

    pub fn is_full(&self) -> bool {
        self.board.open_row_count() == 0
    }

    /// The most open rows of a *leaf*: a subtree that takes some milliseconds. More keep the vector
    /// kernel's stacks fuller. On a larger board, more queens above have thinned the same number of rows.
    pub fn leaf_rows(&self, search: Search) -> u32 {
        let n = self.board.size();
        match (search, self.symmetry) {
            (Search::Bitmask, Some(Symmetry::Half)) => 2 * (n / 8 + 7),
            (Search::Bitmask, Some(Symmetry::Quarter)) => 16,
            (Search::Bitmask, None) => n / 8 + 12,
            _ => n / 8 + 9,
        }
    }

    /// A number in proportion to the work: the ways to choose a safe square on each row down to
    /// where the search is widest, if those queens did not attack each other.
    pub fn breadth(&self) -> f64 {
        let board = &self.board;
        let rows = board.open_rows().take(board.open_row_count().saturating_sub(4) as usize);
        let ways: f64 =
            rows.map(|row| f64::from(board.safe_columns(row).count_ones()).max(0.5)).product();
        self.symmetry.map_or(ways, |turn| ways.powf(1.0 / f64::from(turn.order())))
    }

    /// The safe squares of the row that a count fills next: the first open one, or under a turn
    /// the first from the middle down, since central queens attack the most.
    pub fn usual_squares(&self) -> Vec<Square> {
        let from = if self.symmetry.is_some() { self.board.size() / 2 } else { 0 };
        let row = self.board.open_rows().find(|&row| row >= from);
        row.map_or_else(Vec::new, |row| self.squares_of(row))
    }

    /// The safe squares of the open row or column that has the fewest. Each solution has a queen
    /// on exactly one of them. The board must not be full.
    pub fn tightest_squares(&self) -> Vec<Square> {
        let board = &self.board;
        let mut choices = [0; MAX_SIZE as usize];
        for column in board.open_rows().flat_map(|row| bits(board.safe_columns(row))) {
            choices[column as usize] += 1;
        }
        let rows = board.open_rows().map(|row| (board.safe_columns(row).count_ones(), row));
        let columns = board.open_columns().map(|column| (choices[column as usize], column));
        let ((in_row, row), (in_column, column)) =
            rows.min().zip(columns.min()).expect("the board is not full");
        if in_row <= in_column {
            return self.squares_of(row);
        }
        let rows = board.open_rows().filter(|&row| board.safe_columns(row) >> column & 1 == 1);
        rows.map(|row| (row, column)).collect()
    }

    fn squares_of(&self, row: u32) -> Vec<Square> {
        bits(self.board.safe_columns(row)).map(|column| (row, column)).collect()
    }

    /// A subtree with the same solutions, and a queen wherever a row or a column has one safe square.
    /// `None` if one has none.
    pub fn with_forced_queens(mut self) -> Option<Self> {
        while !self.is_full() {
            match self.tightest_squares()[..] {
                [] => return None,
                [only] => self = self.with(only),
                _ => break,
            }
        }
        Some(self)
    }

    /// Whether a search that takes the tightest rows and columns first ends within `budget`
    /// boards, and without a solution.
    pub fn is_dead_end(&self, budget: &mut u32) -> bool {
        if self.is_full() || *budget == 0 {
            return false;
        }
        *budget -= 1;
        self.tightest_squares().into_iter().all(|square| self.with(square).is_dead_end(budget))
    }

    /// The number of a leaf's solutions.
    pub fn count(&self, search: Search, simd: Simd) -> u64 {
        match (search, self.symmetry) {
            (Search::Bitmask, None) => vector::count::<false>(&self.board, simd),
            (Search::Bitmask, Some(Symmetry::Half)) => vector::count::<true>(&self.board, simd),
            (_, None) => {
                let mut solutions = 0;
                search.all_steps(&self.board, |step| solutions += u64::from(step == Step::Solved));
                solutions
            }
            _ => self.list(search, simd).len() as u64,
        }
    }

    /// A leaf's solutions, in lexicographic order.
    pub fn list(&self, search: Search, simd: Simd) -> Vec<Solution> {
        let mut found = Vec::new();
        match (search, self.symmetry) {
            (Search::Bitmask, None) => return vector::list::<false>(&self.board, simd),
            (Search::Bitmask, Some(Symmetry::Half)) => {
                return vector::list::<true>(&self.board, simd);
            }
            (Search::Bitmask, Some(Symmetry::Quarter)) => self.list_by_orbits(&mut found),
            _ => {
                let mut solution = Solution::begin(&self.board);
                search.all_steps(&self.board, |step| match step {
                    Step::Place(square) => solution.place(square),
                    Step::Backtrack(_) => {}
                    Step::Solved => found.push(solution),
                });
                found.retain(|solution| self.symmetry.is_none_or(|turn| solution.keeps(turn)));
            }
        }
        found
    }

    /// A quarter turn leaves at most eight queens to choose, which needs no kernel.
    fn list_by_orbits(&self, found: &mut Vec<Solution>) {
        if self.is_full() {
            found.push(Solution::begin(&self.board));
        }
        self.board.next_squares().for_each(|square| self.with(square).list_by_orbits(found));
    }
}
