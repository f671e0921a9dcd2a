//! The solutions that a count would count.

use super::count::Count;
use crate::board::Solution;
use crate::error::Error;
use crate::run::Problem;
use crate::search::{Search, Solutions};

impl Count {
    /// The solutions that [`Count::run`] would count, in lexicographic order. With
    /// [`Count::unique`], they are the least of each class. Options that say how to count play no part.
    ///
    /// ```
    /// use nqueens::{Count, Symmetry};
    ///
    /// let turned = Count::new(8).symmetry(Symmetry::Half).block(0, 2).solutions()?;
    /// assert_eq!(turned.map(|solution| solution.columns()[0]).collect::<Vec<_>>(), [3, 4, 5]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range, or if two cannot work together.
    pub fn solutions(&self) -> Result<impl Iterator<Item = Solution> + Send + use<>, Error> {
        let Problem { board, unique, symmetry } = self.checked()?.0.problem;
        let all = Solutions::with_symmetry(board, symmetry, Search::Bitmask);
        Ok(all.filter(move |solution| !unique || solution.is_least()))
    }
}
