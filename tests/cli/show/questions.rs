//! `--block`, `--symmetry` and `--any`.

use fastrand::Rng;

use super::{METHODS, is_solution, list};
use crate::published;
use crate::support::{Folder, run};

fn keeps(columns: &[usize], turn: &str) -> bool {
    let last = columns.len() - 1;
    columns.iter().enumerate().all(|(row, &column)| match turn {
        "half" => columns[last - row] == last - column,
        _ => columns[column] == last - row,
    })
}

#[test]
fn blocked_squares_agree_with_filtering_the_whole_list() {
    let mut rng = Rng::with_seed(1);
    for n in [7, 8] {
        let blocked = Vec::from_iter((0..n).map(|_| (rng.usize(..n), rng.usize(..n))));
        let mut expected = list(&n.to_string());
        expected.retain(|columns| blocked.iter().all(|&(row, column)| columns[row] != column));
        assert!(!expected.is_empty());
        let value =
            String::from_iter(blocked.iter().map(|(row, column)| format!("[{row},{column}] ")));
        for method in METHODS {
            assert_eq!(list(&format!("{n} -m {method} --block '{value}'")), expected);
        }
    }
    assert_eq!(list("8 --place 'a8 e7' --place h6"), [[0, 4, 7, 5, 2, 6, 1, 3]]);
    run("solve 4 --block 'b4 c4'").refused(1, "no solution with those blocked squares");
}

#[test]
fn squares_are_read_as_people_write_them_and_as_json_prints_them() {
    let placed = |value: &str| run(&format!("8 --place '{value}' -f json"));
    let expected = serde_json::json!([[0, 0], [1, 4]]);
    let values = [
        "a8 e7",
        " A8,\tE7\r\n",
        "a8,e7",
        "[0,0] [1,4]",
        "(0, 0), (1, 4)",
        "0,0 1,4",
        "0 , 0; 1, 4",
        "0,0, 1,4",
        "a8 1,4",
        "[[0,0],[1,4]]",
        "[\"a8\", \"e7\"]",
    ];
    for value in values {
        assert_eq!(placed(value).json()[0]["place"], expected, "{value}");
    }
    assert_eq!(run("8 --unique --place [] --block []").ok(), "12\n");
    for value in [
        "",
        ",",
        "4",
        "b",
        "é4",
        "-1,0",
        "4,1,2",
        "[4,1)",
        "0,0,1,4",
        "0, 0, 1, 4",
        "0 0 1 4",
        "a8e7",
        "[0,0 [1,4]",
    ] {
        placed(value).refused(2, "a square is row,column");
    }
    for value in ["8,0", "0,8", "a0", "a9", "i1"] {
        placed(value).refused(2, &format!("{value} is off"));
    }
}

/// These boards are large enough for a subtree to be ruled out in another order than the list's.
#[test]
fn large_blocked_boards_list_all_their_solutions_in_order() {
    let mut rng = Rng::with_seed(2);
    let mut sizes = Vec::new();
    for open_in_100 in [26, 28, 30, 32, 34, 36] {
        let blocked = (0..22 * 22).filter(|_| rng.u32(..100) >= open_in_100);
        let value = String::from_iter(blocked.map(|at| format!("{},{} ", at / 22, at % 22)));
        let all = list(&format!("22 --block '{value}'"));
        assert_eq!(all, list(&format!("22 -m recursive --block '{value}'")));
        sizes.push(all.len());
    }
    assert!(sizes.contains(&0) && sizes.iter().any(|&size| size > 10), "{sizes:?}");
}

#[test]
fn a_blocked_square_has_its_own_mark() {
    assert_eq!(run("solve 4 --block b4").ok(), ". # Q .\nQ . . .\n. . . Q\n. Q . .\n");
    let folder = Folder::new();
    let trace = folder.run("solve 4 --block 'b4 d3' --place a3 --trace --attacks --svg a.svg").ok();
    assert!(trace.starts_with("queen on row 0, column 2\nx # Q x\nQ x x #\n"), "{trace}");
    assert_eq!(folder.read("a.svg").matches("blocked").count(), 2);
    let steps = run("solve 4 --block b4 --trace --attacks -f json").json();
    assert_eq!(steps[0]["attacked"][0], serde_json::json!([0, 2]));
}

#[test]
fn symmetric_lists_agree_with_filtering_the_whole_list() {
    for (n, turn) in [(5, "quarter"), (9, "half"), (10, "half"), (12, "quarter")] {
        for options in ["", "--unique", "--place 0,4", "--block '1,1 0,4'"] {
            let mut expected = list(&format!("{n} {options}"));
            expected.retain(|columns| keeps(columns, turn));
            assert_eq!(list(&format!("{n} {options} --symmetry {turn}")), expected);
        }
    }
    assert_eq!(Some(list("15 --symmetry HALF").len() as u128), published::half_turn(15));
    assert_eq!(Some(list("20 --symmetry quarter").len() as u128), published::quarter_turn(20));
    let first = list("32 --symmetry quarter --limit 1").remove(0);
    assert!(is_solution(&first) && keeps(&first, "quarter"));
    let trace = run("solve 7 --symmetry half --trace --style columns").ok();
    assert!(
        trace.contains(&format!(
            "solution 1\n{}",
            run("solve 7 --symmetry half --style columns").ok()
        ))
    );
    run("solve 8 --symmetry quarter").refused(1, "no solution that a quarter turn");
}

#[test]
fn any_solution_of_a_large_board() {
    for n in [33, 38, 10_000] {
        let out = run(&format!("solve {n} --any")).ok();
        let columns =
            Vec::from_iter(out.trim_end().split(' ').map(|column| column.parse().unwrap()));
        assert!(columns.len() == n && is_solution(&columns));
    }
    let folder = Folder::new();
    assert_eq!(folder.run("solve 4 --any --svg a.svg").ok(), run("solve 4").ok());
    assert_eq!(folder.read("a.svg").matches("href=\"#queen\"").count(), 4);
    assert_eq!(run("solve 4 --any -f csv").ok(), "number,columns\n1,1 3 0 2\n");
    run("solve 3 --any").refused(1, "no solution");
}

#[test]
fn questions_that_make_no_sense_are_refused() {
    let cases = [
        ("solve 1000", "--any"),
        ("solve 10000001 --any", "10000000"),
        ("solve 8 --any --place a1", "--place"),
        ("solve 8 --any --block a1", "--block"),
        ("solve 8 --any --white-rows 0", "--white-rows"),
        ("solve 8 --any --symmetry half", "--symmetry"),
        ("solve 8 --any -m bitmask", "--method"),
        ("solve 8 --any --trace", "--trace"),
        ("solve 8 --any --tree t.svg", "--tree"),
        ("solve 8 --any --delay 1", "--delay"),
        ("solve 8 --any --attacks", "--attacks"),
        ("solve 8 --any --animate a.svg", "--animate"),
        ("solve 33 --any --svg a.svg", "32"),
        ("solve 5001 --any --style matrix", "5000"),
        ("list 8 --any", "--any"),
        ("list 8 --unique --block a1", "--block"),
        ("list 8 --place 'a1 b3' --block B3", "b3 has a queen"),
        ("list 8 --block 'a1 a9'", "a9 is off"),
        ("list 8 --symmetry third", "third"),
    ];
    for (arguments, cause) in cases {
        run(arguments).refused(2, cause);
    }
}
