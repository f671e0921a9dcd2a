//! The pieces of a search: the ways to fill its first open rows, halved by the mirror.
//!
//! Checkpoints name pieces by number, so nothing in this file may change which subtree a number
//! stands for. `docs/checkpoints.md` states the order.

use super::subtree::Subtree;
use crate::board::{Board, Square};
use crate::work::Route;

/// A deeper split would take too much memory to list. Its further rows are split inside the pieces.
const MOST_PIECES: usize = 1 << 21;

/// A bound on the pieces of a split, without listing them.
pub fn most_pieces(board: &Board, rows: u32) -> usize {
    let choices =
        board.open_rows().take(rows as usize).map(|row| board.safe_columns(row).count_ones());
    choices.fold(1, |pieces, choices| MOST_PIECES.min(pieces * choices.max(1) as usize))
}

/// A queen, and the index in the level above of the board that it was added to.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    row: u8,
    column: u8,
}

pub struct Split {
    root: Board,
    route: Route,
    /// For each row of the split, its boards in lexicographic order. The last are the pieces.
    levels: Vec<Vec<Node>>,
}

impl Split {
    /// Splits a board at its first open rows. It must have at least so many.
    pub fn new(board: Board, rows: u32, route: Route) -> Self {
        // Where the mirror cannot halve the board, route 2 searches its image.
        let root = if route == Route::Second { board.mirrored() } else { board };
        let mut split = Split { root, route, levels: Vec::new() };
        for _ in 0..rows {
            let nodes = (0..split.len()).flat_map(|parent| {
                let node = move |(row, column): Square| Node {
                    parent: parent as u32,
                    row: row as u8,
                    column: column as u8,
                };
                split.kept_squares(split.board(parent)).map(node)
            });
            let level = Vec::from_iter(nodes.take(MOST_PIECES + 1));
            if level.len() > MOST_PIECES {
                break;
            }
            split.levels.push(level);
        }
        split
    }

    /// The squares on which the next queen is tried. While a board is its own mirror image, only
    /// one half of the next row is kept.
    fn kept_squares(&self, board: Board) -> impl Iterator<Item = Square> + use<> {
        let halved = board == board.mirrored();
        let route = self.route;
        board.next_squares().filter(move |&(_, column)| match route {
            _ if !halved => true,
            Route::First => 2 * column < board.size(),
            Route::Second => 2 * column + 1 >= board.size(),
        })
    }

    pub fn len(&self) -> usize {
        self.levels.last().map_or(1, Vec::len)
    }

    fn board(&self, piece: usize) -> Board {
        let add = |(board, index): (Board, usize), level: &Vec<Node>| {
            let Node { parent, row, column } = level[index];
            (board.with((row.into(), column.into())), parent as usize)
        };
        self.levels.iter().rfold((self.root, piece), add).0
    }

    /// A piece's subtree, and how many solutions each of its own stands for.
    pub fn subtree(&self, piece: usize) -> (Subtree, u128) {
        let board = self.board(piece);
        let is_halved = self.root == self.root.mirrored() && board != board.mirrored();
        (board.into(), if is_halved { 2 } else { 1 })
    }
}
