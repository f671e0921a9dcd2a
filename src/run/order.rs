//! The order in which a run begins its pieces.

/// 2^64 over the golden ratio. Steps of this size around a circle leave no large gap, wherever they
/// stop.
const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// So many of the last pieces for each thread are begun longest first.
const TAIL_FOR_A_THREAD: usize = 4;

/// Mixes pieces, each with its cost, so that the finished ones are a fair sample of all, and their pace
/// predicts the rest even where the costs misjudge a whole class. The run ends on short pieces.
pub fn mixed(mut pieces: Vec<(usize, f64)>, threads: usize) -> Vec<(usize, f64)> {
    // By index and not by number, since a shard's numbers have a pattern of their own.
    let mut indexes = Vec::from_iter(0..pieces.len());
    indexes.sort_unstable_by_key(|&index| (index as u64 + 1).wrapping_mul(GOLDEN_STEP));
    pieces = Vec::from_iter(indexes.into_iter().map(|index| pieces[index]));
    let tail = pieces.len().saturating_sub(TAIL_FOR_A_THREAD * threads);
    pieces[tail..].sort_by(|a, b| b.1.total_cmp(&a.1));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pieces_predict_the_whole_and_the_last_are_short() {
        // Ten classes, whose true times are 1 to 2 times what the model says.
        let cost = |piece: usize| 1.0 + (piece % 7) as f64;
        let time = |piece: usize| cost(piece) * (1.0 + (piece / 500) as f64 / 9.0);
        let (order, _): (Vec<_>, Vec<_>) =
            mixed((0..5000).map(|piece| (piece, cost(piece))).collect(), 2).into_iter().unzip();
        let pace = |pieces: &[usize]| {
            pieces.iter().map(|&piece| time(piece)).sum::<f64>()
                / pieces.iter().map(|&piece| cost(piece)).sum::<f64>()
        };
        for begun in [10, 50, 1000] {
            assert!((pace(&order[..begun]) / pace(&order) - 1.0).abs() < 0.1, "{begun}");
        }
        assert!(order[4992..].is_sorted_by(|&a, &b| cost(a) >= cost(b)));
        assert!(std::collections::BTreeSet::from_iter(order).into_iter().eq(0..5000));
    }
}
