//! `solve`, `list`, `check` and `--place`.

mod check;
#[cfg(unix)]
mod keys;
mod pictures;
mod questions;
mod trace;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use crate::published;
use crate::support::{Folder, Ran, run};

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
fn labels_stand_by_their_rows_and_columns() {
    let four = "  0 1 2 3\n0 . Q . .\n1 . . . Q\n2 Q . . .\n3 . . Q .\n";
    assert_eq!(run("solve 4 --labels").ok(), four);
    assert_eq!(run("list 4 --limit 1 --labels").ok(), four);
    let eleven = run("solve 11 --labels").ok();
    let lines = Vec::from_iter(eleven.lines());
    assert_eq!(lines[0], "    0  1  2  3  4  5  6  7  8  9 10");
    assert_eq!(lines[6], " 5  .  .  .  .  .  .  .  .  .  .  Q");
    assert_eq!(lines[11], "10  .  .  .  .  .  .  .  .  .  Q  .");
}

#[test]
fn colour_can_be_forced_and_forbidden() {
    let solve = |no_colour| {
        let folder = Folder::new();
        let mut command = folder.command("solve 1");
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_colour);
        Ran::from(command.output().unwrap()).ok()
    };
    assert_eq!(solve(""), "\x1b[38;5;16;48;5;223m ♛ \x1b[0m\n");
    assert_eq!(solve("1"), "Q\n");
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
fn options_that_cannot_work_are_refused() {
    let cases = [
        ("solve 8 -m colour", "--method colour"),
        ("list 8 --unique --place a1", "--place"),
        ("solve 8 --trace -f csv", "--trace"),
        ("solve 8 --delay 5 -f csv", "--delay"),
        ("solve 27 --style chess", "26"),
        ("list 8 --style pairs -f json", "--style"),
        ("solve 8 --trace --attacks --style pairs", "--attacks"),
        ("solve 8 --labels --style chess", "--labels"),
        ("list 8 --labels -f json", "--labels"),
        ("solve 8 --svg a.svg --tree ./a.svg", "file of its own"),
        ("solve 8 --numbered", "--numbered"),
    ];
    for (arguments, cause) in cases {
        run(arguments).refused(2, cause);
    }
}
