//! Counts with fixed queens, blocked squares and symmetries, and `squares`.

use fastrand::Rng;
use serde_json::json;

use crate::published;
use crate::support::{Folder, fixture, run, subtotals, with_wrong_subtotal};

fn count(arguments: &str) -> u128 {
    run(arguments).ok().trim_end().parse().unwrap()
}

fn numbers<T: std::str::FromStr<Err: std::fmt::Debug>>(lines: &str) -> Vec<Vec<T>> {
    let row = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
    lines.lines().map(row).collect()
}

#[test]
fn every_method_and_route_agrees_with_filtering_the_whole_list() {
    let mut rng = Rng::with_seed(1);
    for n in [9, 10] {
        let all: Vec<Vec<usize>> = numbers(&run(&format!("list {n} -m recursive")).ok());
        // A queen on each of the four lattices in turn.
        for (row, column) in [(2, 4), (3, 1), (0, 5), (7, 2)] {
            let blocked = (0..n).map(|_| (rng.usize(..n), rng.usize(..n)));
            let blocked = Vec::from_iter(blocked.filter(|&square| square != (row, column)));
            let fits = |columns: &&Vec<usize>| {
                columns[row] == column && blocked.iter().all(|&(row, at)| columns[row] != at)
            };
            let block = String::from_iter(blocked.iter().map(|(row, at)| format!("{row},{at} ")));
            for method in ["colour", "bitmask", "iterative", "recursive"] {
                let options = format!("--place {row},{column} --block '{block}' --double-check");
                let counted = count(&format!("{n} -m {method} {options}"));
                assert_eq!(counted, all.iter().filter(fits).count() as u128, "{n} {options}");
            }
        }
    }
}

#[test]
fn the_two_fast_methods_agree_on_boards_too_large_to_count_whole() {
    for board in [
        "21 --place '0,3 7,8 10,20 13,5 18,14' --block '1,1 2,9'",
        "22 --place '0,3 7,8 10,20 13,5 18,14 21,1' --route 2",
    ] {
        let [colour, bitmask] = ["colour", "bitmask"].map(|m| count(&format!("{board} -m {m}")));
        assert!(colour == bitmask && colour > 0, "{board}: {colour} against {bitmask}");
    }
}

#[test]
fn symmetric_counts_are_the_lengths_of_their_lists() {
    for turn in ["half", "quarter"] {
        for options in
            ["1 --unique", "5 --unique", "12 --unique", "13 --place 0,3", "12 --block 0,4"]
        {
            let options = format!("{options} --symmetry {turn}");
            let listed = run(&format!("list {options}")).ok().lines().count() as u128;
            for method in ["auto", "iterative"] {
                assert_eq!(count(&format!("{options} -m {method} --double-check")), listed);
            }
        }
    }
    assert_eq!(Some(count("21 --symmetry half")), published::half_turn(21));
    assert_eq!(Some(count("25 --symmetry quarter")), published::quarter_turn(25));
    let record = run("8 --symmetry Half --block 0,2 -f json").json().remove(0);
    let fields = json!([record["count"], record["block"], record["symmetry"]]);
    assert_eq!(fields, json!(["3", [[0, 2]], "half"]));
}

#[test]
fn checkpoints_of_version_2_keep_their_pieces() {
    for (name, options) in [
        ("v2-colour-place-block", "13 -m colour --place 2,5 --block '0,0 7,3'"),
        ("v2-colour-even-route2-place", "14 -m colour --place '1,4 6,6' --route 2"),
        ("v2-bitmask-block", "10 -m bitmask --block '0,0 0,9 1,3'"),
        ("v2-half-unique", "13 --symmetry half --unique"),
        ("v2-quarter-route2-block", "16 --symmetry quarter --block 0,1 --route 2"),
    ] {
        let folder = Folder::new();
        let expected = folder.run(&format!("{options} --checkpoint new")).ok();
        assert_eq!(subtotals(&folder.read("new")), subtotals(&fixture(name)), "{name}");
        folder.write("old", String::from_iter(fixture(name).split_inclusive('\n').take(3)));
        assert_eq!(folder.run("resume old").ok(), expected);
        assert_eq!(folder.run("merge old new --audit 2").ok(), expected);
    }
}

#[test]
fn a_shard_with_fixed_queens_takes_the_fast_method() {
    let folder = Folder::new();
    let ran = folder.run("18 --place 0,3 --shard 1/200 --checkpoint a");
    assert!(ran.err.lines().count() == 1 && folder.read("a").contains("method=colour"), "{ran:?}");
    for shard in [1, 2] {
        folder
            .run(&format!("15 --place 0,3 -m colour --shard {shard}/2 --checkpoint {shard}"))
            .ok();
    }
    assert_eq!(folder.run("merge 1 2").ok(), run("15 --place 0,3 -m bitmask").ok());
}

#[test]
fn squares_agree_with_a_tally_of_the_list() {
    for options in [
        "1",
        "3",
        "9",
        "10",
        "9 --place 1,1",
        "10 --place 2,5 --block 0,0",
        "8 --block '0,0 0,7'",
        "9 --block '0,1 1,8 8,7 7,0'",
    ] {
        let n: usize = options.split(' ').next().unwrap().parse().unwrap();
        let mut expected = vec![vec![0; n]; n];
        for columns in numbers::<usize>(&run(&format!("list {options} -m recursive")).ok()) {
            columns.iter().enumerate().for_each(|(row, &column)| expected[row][column] += 1);
        }
        for method in ["auto", "colour"] {
            let counted = run(&format!("squares {options} -m {method}")).ok();
            assert_eq!(numbers::<u64>(&counted), expected, "{options}");
        }
        let last = run(&format!("squares {options} --row {}", n - 1)).ok();
        assert_eq!(numbers::<u64>(&last), expected[n - 1..]);
    }
}

#[test]
fn squares_have_formats_a_picture_and_refusals() {
    let counts = ["4", "8", "16", "18", "18", "16", "8", "4"];
    assert_eq!(
        run("squares 8 --row 0 -f json").json(),
        [json!({"n": 8, "row": 0, "counts": counts})]
    );
    assert_eq!(run("squares 4 --row 1 -f csv").ok(), "n,row,counts\n4,1,1 0 0 1\n");
    let folder = Folder::new();
    assert!(folder.run("squares 8 --svg a.svg --progress always").err.contains("100%"));
    let picture = folder.read("a.svg");
    assert!(picture.matches("<title>").count() == 64 && picture.contains("0,3: 18"));
    folder.run("8 --checkpoint c").ok();
    folder.run("squares 8 --svg c").refused(1, "is a checkpoint");
    run("squares 8 --row 8").refused(2, "row 8 is off");
    run("squares 8 --device gpu --simd avx2").refused(2, "--simd");
}

#[test]
fn squares_print_nothing_if_a_row_misses_the_total() {
    let folder = Folder::new();
    let file = "saved/row0-column1.txt";
    assert_eq!(folder.run("squares 8 --row 0 --checkpoint saved").ok(), "4 8 16 18 18 16 8 4\n");
    folder.write(file, with_wrong_subtotal(&folder.read(file), 0));
    let ran = folder.run("squares 8 --row 0 --checkpoint saved");
    assert!(ran.status == Some(1) && ran.out.is_empty(), "{ran:?}");
    assert!(ran.err.contains("row 0 add up to 108, but the board has 92"), "{ran:?}");
}

#[test]
fn one_set_of_white_rows_is_one_piece_and_a_dead_line_is_none() {
    let blocking = |n: u32, is_blocked: &dyn Fn(u32, u32) -> bool| {
        let squares = (0..n * n).map(|at| (at / n, at % n)).filter(|&(r, c)| is_blocked(r, c));
        format!("{n} --block '{}'", String::from_iter(squares.map(|(r, c)| format!("{r},{c} "))))
    };
    let one_set = |n| blocking(n, &|row, column| (row + column) % 2 != row / 2 % 2);
    let [by_colour, by_search] =
        ["colour", "bitmask"].map(|m| count(&format!("{} -m {m}", one_set(18))));
    assert!(by_colour == by_search && by_colour > 0);

    let folder = Folder::new();
    folder.run(&format!("{} --checkpoint c", one_set(24))).ok();
    assert!(folder.read("c").contains("method=colour") && subtotals(&folder.read("c")).len() == 1);
    for dead in [blocking(28, &|row, _| row == 20), blocking(28, &|_, column| column == 20)] {
        assert_eq!(count(&format!("{dead} -m colour")), 0);
    }
}
