//! The one list of the methods.

use std::fmt;

use crate::colour::ColourJoin;
use crate::search::Search;
use crate::work::{Abilities, Algorithm};

/// A way to count. All give the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Joins the placements on white squares with those on black ones. By far the fastest on
    /// large boards, unless many queens are fixed.
    Colour,
    /// Backtracking on bit masks, vectorised.
    Bitmask,
    /// Textbook backtracking, by a loop.
    Iterative,
    /// Textbook backtracking, by recursion.
    Recursive,
}

impl Method {
    /// Every method.
    pub const ALL: &[Method] = &[Self::Colour, Self::Bitmask, Self::Iterative, Self::Recursive];

    pub(crate) fn algorithm(self) -> &'static dyn Algorithm {
        match self {
            Method::Colour => &ColourJoin,
            Method::Bitmask => &Search::Bitmask,
            Method::Iterative => &Search::Iterative,
            Method::Recursive => &Search::Recursive,
        }
    }

    /// The method's name in lower case, as a checkpoint holds it.
    pub fn name(self) -> &'static str {
        self.algorithm().stored_name()
    }

    pub(crate) fn abilities(self) -> Abilities {
        self.algorithm().abilities()
    }

    /// The search that lists and traces solutions by this method, unless it only counts.
    pub(crate) fn search(self) -> Option<Search> {
        Search::ALL.into_iter().find(|search| search.stored_name() == self.name())
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
