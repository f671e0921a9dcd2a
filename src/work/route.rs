//! The two routes to a count.

use std::fmt;

/// One of two ways to the same count, through different intermediate results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    /// The usual route.
    #[default]
    First = 1,
    /// The route that confirms the first.
    Second = 2,
}

pub const ROUTES: [Route; 2] = [Route::First, Route::Second];

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}
