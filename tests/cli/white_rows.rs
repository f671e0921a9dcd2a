//! `--white-rows`.

use std::collections::BTreeMap;

use crate::support::{Folder, run, subtotals};

/// The solutions of a plain search, by the mask of their white rows.
fn solutions_by_mask(n: u32) -> BTreeMap<u32, String> {
    let mut by_mask = BTreeMap::<u32, String>::new();
    for solution in run(&format!("list {n} -m recursive")).ok().lines() {
        let mut mask = 0;
        for (row, column) in solution.split(' ').enumerate() {
            if (row + column.parse::<usize>().unwrap()) % 2 == 0 {
                mask |= 1 << row;
            }
        }
        *by_mask.entry(mask).or_default() += &format!("{solution}\n");
    }
    by_mask
}

#[test]
fn each_set_has_the_solutions_of_a_plain_search() {
    for n in [1, 4, 5, 8, 9, 10] {
        let by_mask = solutions_by_mask(n);
        // Small boards try every set, also those without a solution.
        let masks = match n {
            ..=5 => Vec::from_iter(0..1 << n),
            _ => Vec::from_iter(by_mask.keys().copied().step_by(by_mask.len() / 8)),
        };
        for mask in masks {
            let solutions = by_mask.get(&mask).cloned().unwrap_or_default();
            let question = format!("{n} --white-rows {mask:#x}");
            assert_eq!(run(&format!("list {question}")).ok(), solutions, "{question}");
            for method in ["colour", "bitmask"] {
                let count = run(&format!("{question} -m {method} --double-check")).ok();
                assert_eq!(count, format!("{}\n", solutions.lines().count()), "{question}");
            }
        }
    }
}

#[test]
fn the_colour_join_agrees_with_the_search_on_larger_boards() {
    for question in ["17 --white-rows 0x13333", "18 --white-rows 0x33333"] {
        let by_colour = run(&format!("{question} -m colour")).ok();
        assert_eq!(by_colour, run(&format!("{question} -m bitmask")).ok());
        assert_ne!(by_colour, "0\n");
    }
}

#[test]
fn a_set_is_a_list_or_a_mask() {
    let expected = &solutions_by_mask(8)[&0x3c];
    for rows in ["2,3,4,5", "5 4 3 2 2", "[2, 3, 4, 5]", "2-5", "0x3c", " 0X003C\r"] {
        assert_eq!(run(&format!("list 8 --white-rows '{rows}'")).ok(), *expected, "{rows}");
    }
    assert_eq!(run("8 --white-rows []").ok(), "0\n");
    for rows in ["", "3c", "0x", "0x-1", "0x+1", "0x100000000", "0013", "32", "-1", "[2,3"] {
        run(&format!("8 --white-rows '{rows}'")).refused(2, "--white-rows");
    }
}

#[test]
fn refusals_name_the_option() {
    let cases = [
        ("8 --white-rows 0,8", "--white-rows: row 8 is off the 8×8 board"),
        ("9 8 --white-rows 0x100", "--white-rows: row 8 is off"),
        ("8 --white-rows 0,1 --unique", "--unique cannot be used with --white-rows"),
        ("list 8 --white-rows 0,1 --unique", "--unique cannot be used with --white-rows"),
        ("8 --white-rows 0,1 --place b8", "b8 is on black, but --white-rows has row 0"),
        ("squares 8 --white-rows 1 --place 0,0", "0,0 is on white, but --white-rows lacks row 0"),
    ];
    for (arguments, cause) in cases {
        run(arguments).refused(2, cause);
    }
}

#[test]
fn a_checkpoint_is_described_by_its_white_rows() {
    let folder = Folder::new();
    let question = "8 --white-rows 0x3c --block 0,1";
    let count = folder.run(&format!("{question} --checkpoint c")).ok();
    assert!(folder.read("c").contains(" block=0,0;0,1;0,2;0,4;0,6;1,1;"));
    assert!(folder.run("status c").ok().contains(&format!("{question} --method")));
    assert_eq!(folder.run("merge c").ok(), count);
    folder
        .run("8 --checkpoint c")
        .refused(1, "n = 8, white rows [2, 3, 4, 5], 0,1 blocked, method");
}

#[test]
fn a_set_of_a_large_board_is_one_piece_or_none() {
    for (n, mask, pieces) in [(28, 0x333_3333, 1), (29, 0x1333_3333, 1), (30, 0x13, 0)] {
        let folder = Folder::new();
        // The one piece is in the first shard, so the second only begins and ends.
        folder.run(&format!("{n} --white-rows {mask:#x} --shard 2/2 --checkpoint c")).ok();
        let checkpoint = folder.read("c");
        assert!(checkpoint.contains(&format!("method=colour split=0 route=1 pieces={pieces} ")));
        assert_eq!(subtotals(&checkpoint), []);
    }
}
