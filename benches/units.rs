//! A fixed sample of the colour join's units in each class, on boards too large to count here.
//!
//! `cargo bench --bench units` takes n = 20 to 28, and `cargo bench --bench units -- 24 26` those
//! sizes alone. One run of a sample takes up to minutes, which is too long for criterion.

use nqueens::__private::time_sample;

/// A size, and one in how many p and q are taken.
const SAMPLES: [(u32, usize); 9] =
    [(20, 8), (21, 10), (22, 20), (23, 40), (24, 100), (25, 120), (26, 200), (27, 400), (28, 700)];

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let mut sizes =
        Vec::from_iter(arguments.iter().filter_map(|argument| argument.parse::<u32>().ok()));
    // As a test, it only shows that it runs.
    if !arguments.contains(&"--bench".into()) || arguments.contains(&"--test".into()) {
        sizes = vec![20];
    }
    for (n, one_in) in SAMPLES.into_iter().filter(|(n, _)| sizes.is_empty() || sizes.contains(n)) {
        let classes = time_sample(n, one_in);
        let all: f64 = classes.iter().map(|(_, seconds)| seconds).sum();
        let shares = Vec::from_iter(
            classes
                .iter()
                .map(|(white, seconds)| format!("{white}: {:.0}%", 100.0 * seconds / all)),
        );
        println!("n = {n}: {all:.3e} core-seconds; by white queens {}", shares.join(", "));
    }
}
