//! Counts a board with fixed queens on its fastest image.
//!
//! The colour join searches for its seeds on the even rows. A fixed queen there leaves her colour
//! few seeds, and so nearly empty passes. On an odd row, the same count is about 1.3 times as fast.

use super::choice::SMALLEST_FOR_COLOUR;
use super::count::Count;
use super::methods::Method;
use crate::board::{Board, Motion};
use crate::work::Route;

impl Count {
    /// Whether this count is faster with its fixed queens on odd rows.
    pub(crate) fn prefers_odd_rows(&self) -> bool {
        let board = &self.problem.board;
        self.method.is_none_or(|method| method == Method::Colour)
            && self.route == Route::First
            && self.split_rows.is_none()
            && self.problem.symmetry.is_none()
            && board.open_row_count() >= SMALLEST_FOR_COLOUR
    }

    /// The same count on the image of its board that is fastest, which may be the board itself.
    pub(crate) fn on_fastest_image(&self) -> Count {
        let board = &self.problem.board;
        let mut count = self.clone();
        // Blocked squares can matter more than the queens' rows.
        if self.prefers_odd_rows() && board.blocked().next().is_none() {
            let on_even_rows =
                |image: &Board| image.queens().filter(|(row, _)| row % 2 == 0).count();
            let images = Motion::all().map(|motion| motion.apply_to_board(board));
            count.problem.board = images.min_by_key(on_even_rows).expect("there are eight");
        }
        count
    }
}
