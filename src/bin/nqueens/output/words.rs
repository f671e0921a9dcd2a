//! Quantities, as people read them.

/// Three digits or so, in the unit that suits.
pub fn duration(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    // The least value to show in a unit, the unit's size, and its name.
    const UNITS: [(f64, f64, &str); 5] = [
        (730.0 * DAY, 365.25 * DAY, "years"),
        (2.0 * DAY, DAY, "days"),
        (7200.0, 3600.0, "h"),
        (120.0, 60.0, "min"),
        (1.0, 1.0, "s"),
    ];
    let (_, size, name) =
        UNITS.into_iter().find(|&(least, ..)| seconds >= least).unwrap_or((0.0, 0.001, "ms"));
    let value = seconds / size;
    format!("{value:.*} {name}", if value < 10.0 { 2 } else { usize::from(value < 100.0) })
}

/// Rounded down, so that only all of it is 100%. The start of a long run gets more digits.
pub fn percent(share: f64) -> String {
    let digits = if share > 0.0 && share < 0.001 { 4 } else { 1 };
    let steps = 10f64.powi(digits as i32);
    format!("{:.digits$}%", (100.0 * steps * share).floor() / steps)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As `3 of 8 pieces`.
pub fn pieces((done, all): (usize, usize)) -> String {
    format!("{done} of {}", counted(all, "piece"))
}

/// Ascending numbers, as `1-3,7`.
pub fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        single => single[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|&a, &b| a + 1 == b).map(range)).join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities() {
        assert_eq!(
            [0.0123, 4.567, 119.0, 600.0, 9e5].map(duration),
            ["12.3 ms", "4.57 s", "119 s", "10.0 min", "10.4 days"]
        );
        assert_eq!(
            [0.0, 1.25e-5, 0.99999, 1.0].map(percent),
            ["0.0%", "0.0012%", "99.9%", "100.0%"]
        );
        assert_eq!(ranges(&[1, 2, 3, 7, 9, 10]), "1-3,7,9-10");
    }
}
