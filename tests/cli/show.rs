//! `solve`, `list` and `--place`.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use crate::published;
use crate::support::{Folder, run};

const METHODS: [&str; 3] = ["bitmask", "iterative", "recursive"];

fn list(arguments: &str) -> Vec<Vec<usize>> {
    let listing = run(&format!("list {arguments}")).ok();
    listing
        .lines()
        .map(|line| line.split(' ').map(|column| column.parse().unwrap()).collect())
        .collect()
}

fn is_solution(columns: &[usize]) -> bool {
    let n = columns.len();
    let distinct = |line: &dyn Fn(usize) -> usize| BTreeSet::from_iter((0..n).map(line)).len() == n;
    columns.iter().all(|&column| column < n)
        && distinct(&|row| columns[row])
        && distinct(&|row| row + columns[row])
        && distinct(&|row| n + row - columns[row])
}

fn places(queens: impl IntoIterator<Item = (usize, usize)>) -> String {
    String::from_iter(queens.into_iter().map(|(row, column)| format!(" --place {row},{column}")))
}

#[test]
fn lists_are_whole_valid_and_in_order_for_every_method() {
    for n in 1..=12 {
        let all = list(&n.to_string());
        assert_eq!(Some(all.len() as u128), published::count(n, false));
        assert!(all.is_sorted_by(|a, b| a < b) && all.iter().all(|columns| is_solution(columns)));
        for method in METHODS.iter().filter(|_| n <= 10) {
            assert_eq!(list(&format!("{n} -m {method}")), all);
        }
        assert_eq!(Some(list(&format!("{n} --unique")).len() as u128), published::count(n, true));
    }
}

#[test]
fn numbering_limits_and_formats() {
    let ran = run("list 8 --numbered");
    assert!(
        ran.out.ends_with("91: 7 2 0 5 1 4 6 3\n92: 7 3 0 2 5 1 6 4\n")
            && ran.err == "92 solutions\n",
        "{ran:?}"
    );
    assert_eq!(run("list 4 -f csv").ok(), "number,columns\n1,1 3 0 2\n2,2 0 3 1\n");
    assert_eq!(
        run("list 8 --limit 1 -f json").json(),
        [json!({"number": 1, "columns": [0, 4, 7, 5, 2, 6, 1, 3]})]
    );
    assert_eq!(run("list 8 --limit 0").ok() + &run("list 3").ok(), "");
    assert_eq!(list("6 --unique"), [[1, 3, 5, 0, 2, 4]]);
}

#[test]
fn the_five_styles() {
    let styles = [
        ("board", ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"),
        ("columns", "1 3 0 2\n"),
        ("matrix", "0\t1\t0\t0\n0\t0\t0\t1\n1\t0\t0\t0\n0\t0\t1\t0\n"),
        ("pairs", "[0,1] [1,3] [2,0] [3,2]\n"),
        ("CHESS", "b4 d3 a2 c1\n"),
    ];
    for (style, expected) in styles {
        assert_eq!(run(&format!("solve 4 --style {style}")).ok(), expected);
    }
    assert_eq!(run("solve 4").ok(), styles[0].1);
}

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
fn fixed_queens_agree_with_filtering_the_whole_list() {
    let mut rng = Rng::with_seed(1);
    for n in [5, 8, 9, 10] {
        let all = list(&n.to_string());
        for case in 0..8 {
            // The first case keeps the mirror on odd boards. Others mix the queens of two solutions.
            let sources = [rng.choice(&all).unwrap(), rng.choice(&all).unwrap()];
            let queens = Vec::from_iter(
                (0..rng.usize(1..4))
                    .map(|_| rng.usize(..n))
                    .map(|row| (row, sources[row % 2][row])),
            );
            let queens = if case == 0 { vec![(1, n / 2)] } else { queens };
            let options = places(queens.iter().copied());
            let expected = Vec::from_iter(
                all.iter()
                    .filter(|columns| queens.iter().all(|&(row, column)| columns[row] == column))
                    .cloned(),
            );
            if run(&format!("{n}{options}")).status == Some(2) {
                assert!(expected.is_empty());
                continue;
            }
            for method in METHODS {
                assert_eq!(list(&format!("{n} -m {method}{options}")), expected);
                assert_eq!(
                    run(&format!("{n} -m {method} --double-check{options}")).ok(),
                    format!("{}\n", expected.len())
                );
            }
        }
    }
    assert_eq!(run("4 --place a1").ok(), "0\n");
}

#[test]
fn nearly_full_boards_of_the_largest_sizes() {
    let mut rng = Rng::with_seed(2);
    for n in [31, 32] {
        let first = list(&format!("{n} --limit 1")).remove(0);
        assert!(is_solution(&first));
        for open in [0, 1, 10, 14] {
            let options = places(rng.choose_multiple(first.iter().copied().enumerate(), n - open));
            let completions = list(&format!("{n} -m recursive{options}"));
            assert!(
                completions.contains(&first)
                    && completions.iter().all(|columns| is_solution(columns))
            );
            assert_eq!(list(&format!("{n}{options}")), completions);
            assert_eq!(
                run(&format!("{n} --double-check{options}")).ok(),
                format!("{}\n", completions.len())
            );
        }
    }
}

#[test]
fn pictures_have_their_queens_and_no_text_but_numbers() {
    let folder = Folder::new();
    folder.run("solve 8 --svg one.svg").ok();
    assert!(
        folder.read("one.svg").matches("<use ").count() == 8
            && !folder.read("one.svg").contains("<text")
    );
    assert!(folder.run("list 10 --svg sheet.svg").err.contains("first 500"));
    assert_eq!(folder.read("sheet.svg").matches("<use ").count(), 5000);

    let before = folder.read("one.svg");
    folder.run("solve 3 --svg one.svg").refused(1, "no solution");
    assert_eq!(folder.read("one.svg"), before);
    folder.run("list 8 --svg missing/sheet.svg").refused(1, "cannot write");
}

#[test]
fn options_that_cannot_work_are_refused() {
    let cases = [
        ("solve 8 -m colour", "--method colour"),
        ("list 8 --unique --place a1", "--place"),
        ("solve 8 --trace -f csv", "--trace"),
        ("solve 8 --delay 5", "--trace"),
        ("solve 27 --style chess", "26"),
        ("list 8 --style pairs -f json", "--style"),
        ("solve 8 --numbered", "--numbered"),
    ];
    for (arguments, cause) in cases {
        run(arguments).refused(2, cause);
    }
}
