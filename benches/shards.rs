//! Thin shards of boards too large to count here, each timed whole on one thread.
//!
//! `cargo bench --bench shards` takes n = 22 to 28, and `cargo bench --bench shards -- 24 26` those
//! sizes alone. A shard takes up to many minutes, which is too long for criterion.

use nqueens::Count;

/// A size, its number of shards, and those that are timed. A prime number of shards keeps each from
/// taking the same p again and again.
const SHARDS: [(u32, u32, &[u32]); 7] = [
    (22, 61, &[7, 20, 45]),
    (23, 307, &[50, 130, 270]),
    (24, 701, &[100, 333, 600]),
    (25, 4001, &[1000, 2222, 3500]),
    (26, 2003, &[500, 1100, 1700]),
    (27, 12007, &[3000, 8000]),
    (28, 10007, &[2700, 7300]),
];

fn seconds(n: u32, number: u32, of: u32) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let count = Count::new(n).threads(1).shard(number, of).checkpoint(folder.path().join("shard"));
    count.run_with(|_| {}).unwrap().elapsed().as_secs_f64()
}

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let sizes =
        Vec::from_iter(arguments.iter().filter_map(|argument| argument.parse::<u32>().ok()));
    // As a test, it only shows that it runs.
    if !arguments.contains(&"--bench".into()) || arguments.contains(&"--test".into()) {
        return println!("a shard of n = 22: {:.2} s", seconds(22, 20, 997));
    }
    for (n, of, numbers) in
        SHARDS.into_iter().filter(|(n, ..)| sizes.is_empty() || sizes.contains(n))
    {
        let times = Vec::from_iter(numbers.iter().map(|&number| seconds(n, number, of)));
        let whole = times.iter().sum::<f64>() / times.len() as f64 * f64::from(of);
        println!(
            "n = {n}: shards {numbers:?} of {of} take {times:.1?} s, so the board {whole:.2e} core-seconds"
        );
    }
}
