//! Quantities, as people read them.

/// A time to three digits or so, in the units that suit it.
pub fn duration(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    const YEAR: f64 = 365.25 * DAY;
    let whole_seconds = seconds.round() as u64;
    let minutes = (seconds / 60.0).round() as u64;
    if seconds < 1.0 {
        format!("{} ms", three_digits(1000.0 * seconds))
    } else if seconds < 120.0 {
        format!("{} s", three_digits(seconds))
    } else if whole_seconds < 3600 {
        format!("{} min {} s", whole_seconds / 60, whole_seconds % 60)
    } else if seconds < 2.0 * DAY {
        format!("{} h {} min", minutes / 60, minutes % 60)
    } else if seconds < 2.0 * YEAR {
        format!("{} days", three_digits(seconds / DAY))
    } else {
        format!("{} years", three_digits(seconds / YEAR))
    }
}

/// A positive number, rounded to three significant digits.
pub fn three_digits(value: f64) -> String {
    let digits_before_point = value.max(1.0).log10().floor() as i32 + 1;
    if digits_before_point <= 3 {
        return format!("{value:.*}", (3 - digits_before_point) as usize);
    }
    let step = 10f64.powi(digits_before_point - 3);
    format!("{:.0}", (value / step).round() * step)
}

/// A share, rounded down so that only all of it is 100%. The start of a long run gets more digits.
pub fn percent(share: f64) -> String {
    let digits = if share > 0.0 && share < 0.001 { 4 } else { 1 };
    let steps = 10f64.powi(digits as i32);
    format!("{:.digits$}%", (100.0 * steps * share).floor() / steps)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The pieces that are done and all the pieces, as `3 of 8 pieces`.
pub fn pieces((done, all): (usize, usize)) -> String {
    format!("{done} of {}", counted(all, "piece"))
}

/// Ascending numbers, as `1-3,7`.
pub fn ranges(numbers: &[u32]) -> String {
    let range = |range: &[u32]| match range {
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
            [0.0123, 4.567, 119.0, 154.2, 3599.7, 9e3, 9e5].map(duration),
            ["12.3 ms", "4.57 s", "119 s", "2 min 34 s", "1 h 0 min", "2 h 30 min", "10.4 days"]
        );
        assert_eq!([0.5, 46.04, 46_049.0].map(three_digits), ["0.50", "46.0", "46000"]);
        assert_eq!(
            [0.0, 1.25e-5, 0.99999, 1.0].map(percent),
            ["0.0%", "0.0012%", "99.9%", "100.0%"]
        );
        assert_eq!(ranges(&[1, 2, 3, 7, 9, 10]), "1-3,7,9-10");
    }
}
