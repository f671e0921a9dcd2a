//! `scale`. These tests check the arithmetic and the files, and never a speed.

use crate::support::{Folder, run};

#[test]
fn each_method_and_thread_count_has_a_row() {
    let rows =
        run("scale 12 -t 3,1..2 -m bitmask -m colour --runs 3 --pin --split-rows 3 -f json").json();
    let keys = Vec::from_iter(
        rows.iter().map(|row| format!("{} {}", row["method"].as_str().unwrap(), row["threads"])),
    );
    assert_eq!(keys, ["bitmask 1", "bitmask 2", "bitmask 3", "colour 1", "colour 2", "colour 3"]);
    for (place, row) in rows.iter().enumerate() {
        let number = |field: &str| row[field].as_f64().unwrap();
        let mut times = Vec::from_iter(
            row["times"].as_array().unwrap().iter().map(|time| time.as_f64().unwrap()),
        );
        times.sort_by(f64::total_cmp);
        assert_eq!(times, [number("min"), number("median"), number("max")]);
        let base = rows[place / 3 * 3]["median"].as_f64().unwrap();
        assert!((number("speedup") * number("median") / base - 1.0).abs() < 0.05);
        assert!((number("efficiency") * number("threads") - number("speedup")).abs() < 1e-9);
        assert!(
            (0.0..=1.0).contains(&number("idle"))
                && row["count"] == "14200"
                && row["processor"].is_string()
        );
    }
}

#[test]
fn files_follow_their_endings() {
    let folder = Folder::new();
    for (file, start) in
        [("a.json", "{\"n\":8,"), ("a.CSV", "n,method,threads,times,"), ("a.md", "nqueens ")]
    {
        let ran = folder.run(&format!("scale 8 -t 1,500 --runs 1 --output {file} --plot a.svg"));
        assert!(ran.err.contains("expecting") && ran.err.contains("exceed"), "{ran:?}");
        assert!(ran.ok().contains("efficiency") && folder.read(file).starts_with(start));
    }
    assert!(folder.read("a.md").contains("| threads |") && folder.read("a.svg").contains("ideal"));
}

#[test]
fn bad_input_is_found_before_the_first_run() {
    let cases = [
        ("-t ''", "1 to 4096"),
        ("-t 0,1", "1 to 4096"),
        ("--runs 0", "runs"),
        ("--output a.pdf", ".csv"),
        ("--plot a.png", ".svg"),
    ];
    for (options, cause) in cases {
        run(&format!("scale 30 {options}")).refused(2, cause);
    }
    run("scale 30 -m colour --split-rows 3").refused(2, "--split-rows");
    run("scale 30 --plot missing/a.svg").refused(1, "cannot write");
    run("scale 30 --output missing/a.csv").refused(1, "cannot write");
}
