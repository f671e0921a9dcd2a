//! `nqueens check`.

use serde_json::json;

use crate::support::{Folder, Ran, run};

fn check(text: impl AsRef<[u8]>, options: &str) -> Ran {
    let folder = Folder::new();
    folder.write("boards", text);
    folder.run(&format!("check boards {options}"))
}

#[test]
fn it_reads_whatever_solve_and_list_print() {
    let folder = Folder::new();
    let looks = [
        "--style board",
        "--style columns",
        "--style matrix",
        "--style pairs",
        "--style chess",
        "-f json",
        "-f csv",
        "--labels",
    ];
    let mut cases = vec![
        ("list 4 --trace --attacks --labels".into(), 2),
        ("list 4 --trace --numbered --style pairs".into(), 2),
        ("list 4 --trace --attacks -f json".into(), 2),
        ("list 6 --block 'a6 a1 c3' --style board".into(), 4),
        ("solve 100000 --any".into(), 1),
    ];
    for look in looks {
        cases.push((format!("solve 1 {look}"), 1));
        cases.push((format!("list 5 --numbered {look}"), 10));
        cases.push((format!("list 11 --limit 2 {look}"), 2));
        cases.push((
            format!("solve {} --any {look}", if look.ends_with("chess") { 26 } else { 101 }),
            1,
        ));
    }
    for (arguments, boards) in cases {
        let is_drawn = arguments.contains("board") || arguments.contains("labels");
        for colour in ["", "1"].into_iter().take(1 + usize::from(is_drawn)) {
            let mut command = folder.command(&arguments);
            let printed =
                command.env("CLICOLOR_FORCE", colour).env("NO_COLOR", "").output().unwrap();
            let ran = check([printed.stdout, printed.stderr].concat(), "");
            assert_eq!(ran.out, "valid\n".repeat(boards), "{arguments} {colour}: {}", ran.err);
        }
    }
}

#[test]
fn it_reads_what_people_type() {
    let texts = [
        "1,3,0,2",
        "\u{feff}[1, 3, 0, 2]\r\n\r\n",
        "# from 1\n(2 4 1 3)",
        "2413",
        "B4, d3, A2, c1",
        "c1 b4 d3 a2",
        "[(0, 1), (1, 3), (2, 0), (3, 2)]",
        "1,2 2,4 3,1 4,3",
        ".q..\n...q\n\nq...\n..q.",
        "+-+-+-+-+\n4 |_|Q|_|_|\n3 |_|_|_|Q|\n2 |Q|_|_|_|\n1 |_|_|Q|_|\n   a b c d",
        "[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]\n [0 0 1 0]]",
        "0100\n0001\n1000\n0010",
        "{\n  \"columns\": [\n    1,\n    3,\n    0,\n    2\n  ]\n}",
        "```json\n[{\"columns\": [1, 3, 0, 2]}]\n```",
        "1,1 3 0 2",
        "\"Number\";\"Columns\"\n\"1\";\"1 3 0 2\"",
    ];
    for text in texts {
        let expected = json!({"number": 1, "n": 4, "valid": true, "reason": null});
        assert_eq!(check(text, "-f json").json(), [expected], "{text}");
    }
    let utf16 = Vec::from_iter("\u{feff}1 3 0 2\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(check(utf16, "").ok(), "valid\n");
}

#[test]
fn it_says_why_a_board_is_no_solution() {
    let cases = [
        ("0 1 2 3", "the queens at 0,0 and 1,1 attack each other"),
        ("0 0 0 0", "the queens at 0,0 and 1,0 attack each other"),
        ("2 4 3 1", "the queens at 2,4 and 3,3 attack each other (counted from 1)"),
        ("b4 d3 a2 d1", "the queens at d3 and d1 attack each other"),
        ("1 3 0 4", "the queen at 3,4 is off the 4×4 board, which has a row for each queen"),
        (".Q.Q\n....\n....\n....", "the queens at 0,1 and 0,3 attack each other"),
        (".Q..\n...Q\n....\n..Q.", "row 2 has no queen"),
    ];
    for (text, reason) in cases {
        let ran = check(format!("1 3 0 2\n{text}\n2 0 3 1\n"), "");
        assert_eq!((ran.status, ran.out), (Some(1), format!("valid\n{reason}\nvalid\n")));
    }
}

#[test]
fn text_that_is_no_board_is_refused() {
    let wide = ".".repeat(5001);
    let cases = [
        ("", "no board"),
        ("\nhello", "line 2: \"hello\" is no board"),
        ("number,columns\n#VALUE!,1 3 0 2", "no board"),
        ("92", "no board"),
        ("1 3 -1 2", "no board"),
        ("1 3 0 99999999999", "99999999999"),
        (".Q..\n...Q", "ends after 2"),
        (".Q..\n..Q\n", "3 squares"),
        ("[1, 3,", "bracket"),
        ("1 3 0 2\r2 0 3 1\r", "CR"),
        ("{\"n\":8}", "columns"),
        (&wide, "5000"),
    ];
    for (text, cause) in cases {
        check(text, "").refused(2, cause);
    }
    check(b"\xff\x00\xff", "").refused(2, "as text");
    run("check missing").refused(2, "missing");
    run("check").refused(2, "standard input");
}
