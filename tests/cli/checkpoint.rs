//! Checkpoints: resuming, damage and crashes.

use std::fs::{self, File};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use fastrand::Rng;

use crate::support::{Folder, fixture, published, subtotals};

/// Written by releases, and kept for good: a name, its command and its count.
const FIXTURES: [(&str, &str, &str); 17] = [
    ("v1-colour", "19 -m colour", "4968057848\n"),
    ("v1-colour-route2-unique", "13 -m colour --route 2 --unique", "9233\n"),
    ("v1-colour-even", "18 -m colour", "666090624\n"),
    ("v1-colour-even-route2", "16 -m colour --route 2", "14772512\n"),
    ("v1-bitmask", "11 -m bitmask --unique", "341\n"),
    ("v1-bitmask-route2-place", "10 -m bitmask --route 2 --place 4,1 --split-rows 3", "89\n"),
    ("v1-iterative", "9 -m iterative --route 2", "352\n"),
    ("v1-recursive", "9 -m recursive --place 3,4", "20\n"),
    ("v2-colour-unique", "12 -m colour --unique", "1787\n"),
    ("v2-merged", "9 -m iterative --route 2", "352\n"),
    ("v3-bitmask-audited", "9 -m bitmask", "352\n"),
    ("v3-colour-place", "12 -m colour --place 0,3", "1359\n"),
    ("v3-colour-even", "18 -m colour", "666090624\n"),
    ("v3-colour-even-route2", "16 -m colour --route 2", "14772512\n"),
    ("v3-colour-odd", "17 -m colour", "95815104\n"),
    ("v3-colour-odd-route2", "15 -m colour --route 2", "2279184\n"),
    ("v3-colour-block", "12 -m colour --block '0,0 0,2 0,4 0,6 0,8 0,10'", "7100\n"),
];

#[test]
fn released_files_still_open_and_name_the_same_pieces() {
    let folder = Folder::new();
    for (name, command, count) in FIXTURES {
        let fixture = fixture(name);
        folder.write("whole", &fixture);
        assert_eq!(folder.run("merge whole").ok(), count);
        assert_eq!(folder.run(&format!("{command} --checkpoint whole")).ok(), count);
        assert_eq!(folder.read("whole"), fixture);

        folder.write("begun", fixture.split_inclusive('\n').next().unwrap());
        assert_eq!(folder.run(&format!("{command} --checkpoint begun")).ok(), count);
        let mut expected = subtotals(&fixture);
        expected.dedup();
        assert_eq!(subtotals(&folder.read("begun")), expected, "{name}");
    }
}

#[test]
fn a_run_resumes_with_the_method_and_split_of_its_file() {
    let folder = Folder::new();
    folder.run("14 -m bitmask --split-rows 3 --checkpoint c").ok();
    let whole = folder.read("c");
    let half = String::from_iter(whole.split_inclusive('\n').take(400));
    folder.write("c", &half);
    let ran = folder.run("14 --checkpoint c -t 3 --simd portable -f json");
    assert!(ran.err.contains("resuming"), "{ran:?}");
    let record = ran.json().remove(0);
    assert!(record["count"] == "365596" && record["method"] == "bitmask");
    assert!(folder.read("c").starts_with(&half));
    assert_eq!(subtotals(&folder.read("c")), subtotals(&whole));
}

#[test]
fn boards_without_pieces_have_checkpoints_too() {
    let folder = Folder::new();
    for (n, method) in
        [(1, "colour"), (1, "bitmask"), (2, "colour"), (2, "bitmask"), (3, "recursive")]
    {
        for _ in 0..2 {
            assert_eq!(
                folder.run(&format!("{n} -m {method} --checkpoint {n}{method}")).ok(),
                published(n)
            );
        }
        assert_eq!(folder.run(&format!("merge {n}{method} --audit 3")).ok(), published(n));
    }
}

#[test]
fn kills_in_the_middle_of_a_count_lose_no_finished_piece() {
    let folder = Folder::new();
    let mut rng = Rng::with_seed(1);
    let read = || fs::read_to_string(folder.path("c")).unwrap_or_default();
    let command = "18 -m colour -t 1 --checkpoint c";
    let mut before = String::new();
    for _ in 0..12 {
        let mut child =
            folder.command(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // A kill before the run has recorded a piece would show nothing.
        let lines = before.lines().count().max(1) + rng.usize(1..20);
        while read().lines().count() < lines && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        let finished = child.wait().unwrap().success();
        let now = read();
        assert!(now.starts_with(&before) && (finished || now.lines().count() >= lines));
        before = now;
    }
    assert_eq!(folder.run(command).ok(), published(18));
    // A piece that was counted again would be there twice.
    assert_eq!(folder.run("status c -f json").json()[0]["total"], subtotals(&read()).len());
}

#[test]
#[ignore = "slow; .ci/run calls it"]
fn a_file_cut_at_any_byte_resumes() {
    let folder = Folder::new();
    folder.run("4 --checkpoint c").ok();
    let whole = folder.read("c");
    for length in 0..whole.len() {
        folder.write("c", &whole[..length]);
        assert_eq!(folder.run("4 --checkpoint c").ok(), "2\n", "{length}");
        assert_eq!(folder.run("merge c").ok(), "2\n", "{length}");
    }
}

#[test]
fn a_flipped_bit_in_any_byte_is_redone_or_refused() {
    let folder = Folder::new();
    let mut rng = Rng::with_seed(2);
    folder.run("4 --checkpoint c").ok();
    let whole = folder.read("c");
    for place in 0..whole.len() {
        let mut bytes = whole.clone().into_bytes();
        // Bit 5 only changes the case of a checksum's letter, which does no harm.
        bytes[place] ^= 1 << rng.choice([0, 1, 2, 3, 4, 6, 7]).unwrap();
        folder.write("c", &bytes);
        let ran = folder.run("4 --checkpoint c");
        if place <= whole.find('\n').unwrap() {
            ran.refused(1, "\"c\"");
            assert_eq!(fs::read(folder.path("c")).unwrap(), bytes);
        } else {
            assert!(ran.err.contains("damaged"), "{ran:?}");
            assert_eq!(ran.ok(), "2\n");
        }
    }
}

#[test]
fn a_copy_through_windows_reads_the_same() {
    let folder = Folder::new();
    folder.run("9 --checkpoint c").ok();
    let copy = folder.read("c").replace('\n', "\r\n") + "\r\n";
    folder.write("c", &copy);
    let ran = folder.run("9 --checkpoint c");
    assert_eq!((&*ran.out, &*ran.err, folder.read("c")), ("352\n", "", copy));
}

#[test]
fn files_that_do_not_fit_are_refused_and_untouched() {
    let folder = Folder::new();
    folder.run("9 --checkpoint c").ok();
    let whole = folder.read("c");
    for other in [
        "10",
        "9 --unique",
        "9 --place a1",
        "9 -m colour",
        "9 --split-rows 3",
        "9 --route 2",
        "9 --shard 1/2",
    ] {
        folder.run(&format!("{other} --checkpoint c")).refused(1, "belongs to");
        assert_eq!(folder.read("c"), whole);
    }
    let newer = whole.replacen("checkpoint 3", "checkpoint 4", 1);
    for (contents, cause) in
        [(&*newer, "newer release"), ("my notes\n", "not a checkpoint"), ("no", "not a checkpoint")]
    {
        folder.write("c", contents);
        folder.run("9 --checkpoint c").refused(1, cause);
        assert_eq!(folder.read("c"), contents);
    }
    folder.run("30 -m bitmask --checkpoint missing/c").refused(1, "missing/c");
    folder.run("9 --checkpoint .").refused(1, "not a checkpoint");

    folder.write("c", &whole);
    File::options().write(true).open(folder.path("c")).unwrap().set_len(1 << 26).unwrap();
    folder.run("9 --checkpoint c").refused(1, "far larger");
}

#[cfg(unix)]
#[test]
fn a_file_in_use_is_refused_but_its_status_can_be_read() {
    let folder = Folder::new();
    let mut first =
        folder.command("26 -m bitmask --split-rows 2 -t 1 --checkpoint c").spawn().unwrap();
    while !fs::read(folder.path("c")).is_ok_and(|bytes| bytes.ends_with(b"\n")) {
        thread::sleep(Duration::from_millis(5));
    }
    let second = folder.run("26 --checkpoint c");
    let status = folder.run("status c -f json");
    // Where locks are mandatory, one on the checkpoint itself would keep `status` out.
    let is_free = File::open(folder.path("c")).unwrap().try_lock().is_ok();
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(is_free);
    second.refused(1, "in use");
    assert_eq!(status.json()[0]["done"], 0);
}
