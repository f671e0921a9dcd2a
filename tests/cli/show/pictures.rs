//! The SVG files, as text. `scripts/test-pictures` checks them in a browser.

use crate::support::Folder;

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
fn labels_number_each_row_and_column_of_a_picture() {
    let folder = Folder::new();
    assert_eq!(folder.run("list 4 --labels --svg two.svg").ok(), "1 3 0 2\n2 0 3 1\n");
    assert_eq!(folder.read("two.svg").matches("<text").count(), 2 * (8 + 1));
}

#[test]
fn an_animation_is_small_has_no_script_and_leaves_the_trace_alone() {
    let folder = Folder::new();
    let trace = "solve 8 --trace --attacks --labels";
    assert_eq!(folder.run(&format!("{trace} --animate a.svg")).ok(), folder.run(trace).ok());
    let picture = folder.read("a.svg");
    assert!(
        picture.len() < 100_000 && picture.contains("<animate") && !picture.contains("<script")
    );
}

#[test]
fn a_tree_has_a_node_for_each_placement_and_marks_its_leaves() {
    let cases = [
        ("list 4", 16, 4, 2),
        ("solve 4", 8, 2, 1),
        ("list 8", 2056, 644, 92),
        ("list 3", 5, 3, 0),
        ("list 1 --place a1", 0, 0, 1),
    ];
    for (search, placements, dead_ends, solutions) in cases {
        let folder = Folder::new();
        folder.run(&format!("{search} --tree t.svg")).ok();
        let tree = folder.read("t.svg");
        let count = |text| tree.matches(text).count();
        assert_eq!(
            (count(" r=\"10\""), count("<title>dead end"), count("<title>solution")),
            (placements, dead_ends, solutions),
            "{search}"
        );
    }
}

#[test]
fn a_long_search_is_refused_with_advice_that_works() {
    let folder = Folder::new();
    for picture in ["--tree a.svg", "--trace --animate a.svg"] {
        folder.run(&format!("solve 32 {picture} --svg b.svg")).refused(2, "over 5000 steps");
        assert!(!folder.path("a.svg").exists() && !folder.path("b.svg").exists());
    }
    for search in ["solve 16", "list 10", "list 9 --unique"] {
        let advice = folder.run(&format!("{search} --tree a.svg")).err;
        let number_after = |word| -> Option<u32> {
            advice.split_once(word)?.1.split([',', '\n']).next()?.parse().ok()
        };
        let (command, _) = search.split_once(' ').unwrap();
        folder.run(&format!("{command} {} --tree a.svg", number_after("size ").unwrap())).ok();
        if command == "list" {
            let limit = number_after("--limit ").unwrap();
            folder.run(&format!("{search} --limit {limit} --tree a.svg")).ok();
            folder.run(&format!("{search} --limit {} --tree a.svg", limit + 1)).refused(2, "5000");
        }
    }
}

#[test]
fn an_animation_alone_prints_only_the_solution() {
    let folder = Folder::new();
    let search = "list 4 --attacks --delay 100000";
    assert_eq!(folder.run(&format!("{search} --animate a.svg")).ok(), "1 3 0 2\n2 0 3 1\n");
    let picture = folder.read("a.svg");
    assert!(picture.contains("every square is attacked") && picture.contains("00000ms"));
}

#[test]
fn no_picture_is_written_under_the_name_of_another_format() {
    let folder = Folder::new();
    for command in
        ["solve 4 --svg", "list 4 --tree", "solve 4 --animate", "squares 4 --svg", "scale 4 --plot"]
    {
        folder.run(&format!("{command} out.PNG")).refused(2, "out.svg");
        assert!(!folder.path("out.PNG").exists());
    }
    folder.run("solve 4 --svg tmp.x1Yz").ok();
}
