//! The table that a terminal shows for several sizes with `--time`.

use nqueens::Outcome;

use crate::output::words;

/// No count has more digits than Q(32).
const MOST_DIGITS: usize = 23;

/// The layout of the table. Each row is printed as its count ends, so the widths are fixed
/// beforehand.
pub struct TimeTable {
    count_width: usize,
}

impl TimeTable {
    pub fn up_to(largest: u32) -> Self {
        let published = nqueens::published_count(largest, false);
        let digits = published.map_or(MOST_DIGITS, |count| count.to_string().len());
        TimeTable { count_width: digits.max("solutions".len()) }
    }

    pub fn heading(&self) -> String {
        self.line(["n", "solutions", "time", "method", "back end", "threads"])
    }

    pub fn row(&self, outcome: &Outcome, count: u128, seconds: f64, is_resumed: bool) -> String {
        let row = self.line([
            &outcome.job().problem.board.size().to_string(),
            &count.to_string(),
            &words::duration(seconds),
            outcome.method().name(),
            outcome.backend(),
            &outcome.threads().to_string(),
        ]);
        row + if is_resumed { "  (with earlier runs)" } else { "" }
    }

    fn line(&self, [n, count, time, method, backend, threads]: [&str; 6]) -> String {
        let width = self.count_width;
        format!("{n:>2}  {count:>width$}  {time:>11}  {method:9}  {backend:10}  {threads:>7}")
    }
}
