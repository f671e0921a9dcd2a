//! The turns that leave some solutions unchanged.

use super::{Board, Square, attack};

/// A turn that leaves some solutions unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// A turn by 180 degrees.
    Half,
    /// A turn by 90 degrees.
    Quarter,
}

impl Symmetry {
    /// Both turns.
    pub const ALL: [Symmetry; 2] = [Symmetry::Half, Symmetry::Quarter];

    /// The turn's name, `half` or `quarter`. Checkpoints hold it, so it may never change.
    pub fn name(self) -> &'static str {
        match self {
            Symmetry::Half => "half",
            Symmetry::Quarter => "quarter",
        }
    }

    /// How many of these turns make a whole one.
    pub(crate) fn order(self) -> u32 {
        match self {
            Symmetry::Half => 2,
            Symmetry::Quarter => 4,
        }
    }

    /// A square's *orbit*: itself, and where the turn takes it again and again.
    pub(crate) fn orbit(self, n: u32, square: Square) -> impl Iterator<Item = Square> {
        std::iter::successors(Some(square), move |&(row, column)| Some((column, n - 1 - row)))
            .take(4)
            .step_by(4 / self.order() as usize)
    }

    /// Whether the queens of a square's orbit attack each other.
    pub(crate) fn attacks_itself(self, n: u32, square: Square) -> bool {
        self.orbit(n, square).any(|other| other != square && attack(square, other))
    }

    /// A board that the turn leaves unchanged, with the same symmetric solutions as this one. On
    /// it, a queen on any safe square brings a whole orbit of safe ones. `None` if the queens and
    /// blocked squares of the board already rule the symmetry out.
    pub(crate) fn impose(self, board: &Board) -> Option<Board> {
        let n = board.size();
        let orbit = |square| self.orbit(n, square);
        let squares = (0..n * n).map(|index| (index / n, index % n));
        let blocked =
            board.blocked().flat_map(orbit).chain(squares.filter(|&at| self.attacks_itself(n, at)));
        // The middle row turns into itself, so its queen must stay where she is.
        let centre = (n % 2 == 1).then_some((n / 2, n / 2));
        let queens = Vec::from_iter(board.queens().flat_map(orbit).chain(centre));
        let board = Board::new(n, &queens).ok()?.with_blocked(&Vec::from_iter(blocked)).ok()?;
        board.open_row_count().is_multiple_of(self.order()).then_some(board)
    }
}
