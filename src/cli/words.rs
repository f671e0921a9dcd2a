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

/// Rounded down, so that only all of it is 100%.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", (1000.0 * share).floor() / 10.0)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
        assert_eq!([0.0, 0.99999, 1.0].map(percent), ["0.0%", "99.9%", "100.0%"]);
        assert_eq!(ranges(&[1, 2, 3, 7, 9, 10]), "1-3,7,9-10");
    }
}
