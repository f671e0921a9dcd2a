//! Single pieces of n = 23 to 28, whose lattices have nine queens and more.

use crate::support::{Folder, subtotals};

fn count_pieces(fixture: &str) {
    for line in fixture.lines().filter(|line| !line.starts_with('#')) {
        let numbers = Vec::from_iter(line.split(' ').map(|word| word.parse::<u64>().unwrap()));
        let [n, pieces, piece, subtotal] = numbers[..] else { panic!("{line}") };
        // With as many shards as pieces, each shard is one piece.
        let (folder, shard) = (Folder::new(), piece + 1);
        folder.run(&format!("{n} -m colour --shard {shard}/{pieces} --checkpoint c")).ok();
        assert_eq!(subtotals(&folder.read("c")), [(piece, subtotal.into())], "n = {n}");
    }
}

#[test]
fn quick_pieces_have_their_known_subtotals() {
    count_pieces(include_str!("../fixtures/large-pieces-quick.txt"));
}

#[test]
#[ignore = "takes a minute and gigabytes; .ci/run calls it"]
fn slow_pieces_have_their_known_subtotals() {
    count_pieces(include_str!("../fixtures/large-pieces-slow.txt"));
}
