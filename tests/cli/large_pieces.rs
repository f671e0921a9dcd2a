//! Single pieces of n = 23 to 30, whose lattices have nine queens and more.

use crate::support::{Folder, run, skipped, subtotals};

const QUICK: &str = include_str!("../fixtures/large-pieces-quick.txt");
const SLOW: &str = include_str!("../fixtures/large-pieces-slow.txt");

/// The instruction sets that this processor has, the fastest first.
fn instruction_sets() -> Vec<&'static str> {
    let mut present = Vec::new();
    for simd in ["avx512", "avx2", "neon", "portable"] {
        let ran = run(&format!("14 -m colour --simd {simd}"));
        if ran.err.contains("this processor lacks") {
            skipped(&format!("large pieces by {simd}, which this processor lacks"));
        } else {
            assert_eq!(ran.ok(), "365596\n", "{simd}");
            present.push(simd);
        }
    }
    assert!(present.contains(&"portable"));
    present
}

fn count_pieces(fixture: &str, instruction_sets: &[&str]) {
    let lines = Vec::from_iter(fixture.lines().filter(|line| !line.starts_with('#')));
    assert!(!lines.is_empty());
    for line in lines {
        let numbers = Vec::from_iter(line.split(' ').map(|word| word.parse::<u64>().unwrap()));
        let [edition, n, pieces, piece, subtotal] = numbers[..] else { panic!("{line}") };
        // With as many shards as pieces, each shard is one piece.
        let count = format!("{n} -m colour --edition {edition} --shard {}/{pieces}", piece + 1);
        for simd in instruction_sets {
            let folder = Folder::new();
            folder.run(&format!("{count} --simd {simd} --checkpoint c")).ok();
            assert_eq!(subtotals(&folder.read("c")), [(piece, subtotal.into())], "{line}, {simd}");
        }
    }
}

#[test]
fn quick_pieces_have_their_known_subtotals() {
    count_pieces(QUICK, &instruction_sets()[..1]);
}

#[test]
#[ignore = "takes minutes and gigabytes; .ci/run calls it"]
fn all_pieces_have_their_known_subtotals_on_every_instruction_set() {
    let all = instruction_sets();
    count_pieces(QUICK, &all[1..]);
    count_pieces(SLOW, &all);
}
