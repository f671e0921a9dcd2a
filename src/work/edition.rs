//! Which of a method's sets of pieces a count has.

/// Which of a method's sets of pieces a count has. A begun count keeps its pieces, so a method that
/// gains better ones still has the earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edition {
    /// The pieces of checkpoint formats 1 and 2.
    First,
    /// The pieces of format 3.
    #[default]
    Second,
}
