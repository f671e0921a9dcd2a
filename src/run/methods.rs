//! The one list of the methods.

use std::fmt;

use crate::colour::ColourJoin;
use crate::search::Search;
use crate::work::{Abilities, Algorithm};

/// Each entry is a variant of [`Method`], its name for people, and its [`Algorithm`].
macro_rules! methods {
    ($($(#[$doc:meta])* $variant:ident($name:literal) => $algorithm:expr,)*) => {
        /// A way to count. All give the same answer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Method {
            $($(#[$doc])* $variant,)*
        }

        impl Method {
            pub(crate) const ALL: &[Method] = &[$(Method::$variant),*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Method::$variant => $name,)* }
            }

            /// As [`Error::Conflict`](crate::Error::Conflict) holds it.
            pub(crate) fn option(self) -> &'static str {
                match self { $(Method::$variant => concat!("--method ", $name),)* }
            }

            pub(crate) fn algorithm(self) -> &'static dyn Algorithm {
                match self { $(Method::$variant => &$algorithm,)* }
            }
        }
    };
}

methods! {
    /// Joins the placements on white squares with those on black ones. By far the fastest on
    /// large boards, unless many queens are fixed.
    Colour("colour") => ColourJoin,
    /// Backtracking on bit masks, vectorised.
    Bitmask("bitmask") => Search::Bitmask,
    /// Textbook backtracking, by a loop.
    Iterative("iterative") => Search::Iterative,
    /// Textbook backtracking, by recursion.
    Recursive("recursive") => Search::Recursive,
}

impl Method {
    pub(crate) fn abilities(self) -> Abilities {
        self.algorithm().abilities()
    }

    /// The search that lists and traces solutions by this method, unless it only counts.
    pub(crate) fn search(self) -> Option<Search> {
        let name = self.algorithm().stored_name();
        Search::ALL.into_iter().find(|search| search.stored_name() == name)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
