//! `--trace` and `--attacks`, through a pipe.

use serde_json::json;

use super::METHODS;
use crate::support::run;

#[test]
fn the_trace_is_the_textbook_one() {
    let steps = run("solve 8 --trace -f json").json();
    for method in METHODS {
        assert_eq!(run(&format!("solve 8 --trace -f json -m {method}")).json(), steps);
    }
    let step = |name, column| json!({"step": name, "row": 5, "column": column});
    assert!(
        steps
            .windows(3)
            .any(|three| three == [step("place", 2), step("backtrack", 2), step("place", 3)])
    );
    assert_eq!(steps.last(), Some(&json!({"placements": 113, "backtracks": 105})));
    let text = run("solve 8 --trace --style columns").ok();
    assert!(
        text.contains("0 4 1 7 5 2 . .\nback to row 5, going on from column 3\n0 4 1 7 5 . . .\n")
    );

    let whole = run("list 4 --trace --delay 1").ok();
    assert!(
        whole.contains("solution 2\n2 0 3 1\n")
            && whole.ends_with("16 placements, 16 backtracks\n"),
        "{whole}"
    );
}

#[test]
fn attacks_show_both_reasons_to_turn_back() {
    let expected = "\
queen on row 1, column 2
Q x x x
x x Q x
x x x x <- every square is attacked
x . x x

back to row 1, going on from column 3
Q x x x
x x . .
x . x .
x . . x
";
    let text = run("list 4 --trace --attacks").ok();
    assert!(text.contains(expected), "{text}");
    assert!(text.contains("x x x Q\nx . x x <- every safe square was tried\n"), "{text}");
}

#[test]
fn attacks_follow_the_rules_and_a_stuck_row_comes_before_each_backtrack() {
    for (n, options, fixed) in [(6, "", vec![]), (7, "--place 3,1", vec![(3_i64, 1_i64)])] {
        let records = run(&format!("list {n} --trace --attacks -f json {options}")).json();
        let mut queens = fixed;
        for pair in records.windows(2).filter(|pair| pair[0]["step"].is_string()) {
            let step = &pair[0];
            let next = &pair[1];
            if step["step"] == "place" {
                queens.push((step["row"].as_i64().unwrap(), step["column"].as_i64().unwrap()));
            } else {
                queens.pop();
            }
            let attacked = |&(row, column): &(i64, i64)| {
                let hits = |&(r, c): &(i64, i64)| {
                    r == row || c == column || r.abs_diff(row) == c.abs_diff(column)
                };
                !queens.contains(&(row, column)) && queens.iter().any(hits)
            };
            let squares = (0..n * n).map(|index| (index / n, index % n));
            assert_eq!(step["attacked"], json!(Vec::from_iter(squares.filter(attacked))));

            let open_row = (0..n).find(|&row| queens.iter().all(|queen| queen.0 != row));
            assert_eq!(step["stuck_row"], json!(open_row.filter(|_| next["step"] != "place")));
        }
    }
}

#[test]
fn attacks_and_a_delay_bring_the_trace_with_them() {
    for option in ["--attacks", "--delay 0"] {
        let trace = run(&format!("solve 4 --trace {option}")).ok();
        assert_eq!(run(&format!("solve 4 {option}")).ok(), trace);
    }
}
