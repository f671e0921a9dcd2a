//! Finishing a count, and the record that it leaves: `resume`, `merge --output`, audits, and
//! `scripts/verify-record`.

use std::fs;

use serde_json::json;

use crate::support::{Folder, fixture, published, skipped, subtotals, with_wrong_subtotal};

fn first_lines(text: &str, lines: usize) -> String {
    String::from_iter(text.split_inclusive('\n').take(lines))
}

#[test]
fn a_total_that_is_not_the_published_one_is_never_printed() {
    for options in ["9", "9 --unique"] {
        let folder = Folder::new();
        folder.run(&format!("{options} --checkpoint c")).ok();
        folder.write("c", with_wrong_subtotal(&folder.read("c"), 3));
        for command in [&format!("{options} --checkpoint c"), "merge c -o out", "resume c"] {
            folder.run(command).refused(1, "published count");
        }
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn several_shards_go_into_one_checkpoint() {
    let folder = Folder::new();
    assert_eq!(folder.run("10 --shard '7, 1-3/8' --checkpoint a").ok(), "");
    assert!(folder.read("a").contains(" shard=1-3,7/8 "));
    assert_eq!(folder.run("status a -f json").json()[0]["missing_shards"], json!([4, 5, 6, 8]));
    folder.run("10 --shard 1-3/8 --checkpoint a").refused(1, "belongs to");
    folder.run("10 --shard 4..6,8/8 --checkpoint b").ok();
    assert_eq!(folder.run("merge a b").ok(), published(10));
}

#[test]
fn resume_counts_what_is_lacking_and_nothing_twice() {
    for paths in [".", "a b"] {
        let folder = Folder::new();
        for (shard, file) in [(1, "a"), (3, "b")] {
            folder
                .run(&format!("10 --place b4 --route 2 --shard {shard}/4 --checkpoint {file}"))
                .ok();
        }
        folder.write("b", first_lines(&folder.read("b"), 3));
        let status = folder.run(&format!("status {paths} -f json")).json().remove(0);
        assert!(status["seconds_left"].is_f64(), "{status}");
        folder.run(&format!("resume {paths} --device gpu")).refused(2, "--device gpu");

        let count = folder.run("10 --place b4").ok();
        for command in ["resume -t 3 --simd portable", "resume", "merge"] {
            assert_eq!(folder.run(&format!("{command} {paths}")).ok(), count);
        }
        let pieces = folder
            .path("")
            .read_dir()
            .unwrap()
            .map(|file| subtotals(&fs::read_to_string(file.unwrap().path()).unwrap()).len());
        assert_eq!(status["total"], pieces.sum::<usize>());
        assert_eq!(folder.run(&format!("status {paths} -f json")).json()[0]["seconds_left"], 0.0);
    }
}

#[test]
fn version_1_stays_so_when_it_resumes_and_merges_with_version_2() {
    let (folder, old) = (Folder::new(), fixture("v1-iterative"));
    folder.write("old", first_lines(&old, 20));
    folder.run("9 -m iterative --route 2 --shard 1/1 --checkpoint new").ok();
    folder.write("new", folder.read("new").replace("\n0 ", "\nx "));
    assert_eq!(folder.run("merge old new --output whole").ok(), "352\n");
    let whole = folder.read("whole");
    assert!(whole.starts_with("nqueens-checkpoint 3 ") && whole.contains(" - - - - "), "{whole}");
    assert_eq!(subtotals(&whole), subtotals(&old));

    assert_eq!(folder.run("resume old").ok(), "352\n");
    assert!(folder.read("old").lines().skip(1).all(|line| line.split(' ').count() == 5));
}

#[test]
fn a_record_says_what_counted_each_piece_and_when() {
    let (folder, began) = (Folder::new(), jiff::Timestamp::now().as_second());
    folder.run("8 --simd portable --checkpoint c").ok();
    for line in folder.read("c").lines().skip(1) {
        let words = Vec::from_iter(line.split(' '));
        assert!(words[4].parse::<jiff::Timestamp>().unwrap().as_second() >= began);
        assert_eq!(words[5..7], [env!("CARGO_PKG_VERSION"), "portable"]);
        assert_eq!(words[7], sysinfo::System::host_name().unwrap());
    }
    assert!(folder.run("status c").ok().contains("back end portable"));
}

#[test]
fn a_seed_decides_an_audit() {
    let folder = Folder::new();
    folder.run("10 --checkpoint c").ok();
    let merge = |options: &str| folder.run(&format!("merge c {options} -f json")).json().remove(0);
    let first = merge("--audit 5 -t 1 --simd portable --memory 1G --device cpu");
    assert!(first["audited"].as_array().unwrap().len() == 5 && first["published"] == true);
    assert_eq!(merge(&format!("--audit 5 --seed {}", first["seed"])), first);
    assert_ne!(merge("--audit 5 --seed 1")["audited"], merge("--audit 5 --seed 2")["audited"]);
    for unused in ["--seed 1", "-t 2", "--device cpu"] {
        folder.run(&format!("merge c {unused}")).refused(2, "--audit");
    }
    folder.run("10 --place a1 --checkpoint placed").ok();
    assert_eq!(folder.run("merge placed -f json").json()[0]["published"], false);
}

#[test]
fn no_output_overwrites_a_checkpoint() {
    let (folder, whole) = (Folder::new(), fixture("v1-recursive"));
    folder.write("c", &whole);
    for contents in [whole.clone(), whole.replacen("nqueens", "damage", 1)] {
        for (command, file) in [
            ("merge c --output", "d.txt"),
            ("solve 8 --svg", "d.svg"),
            ("scale 8 --plot", "d.svg"),
            ("scale 8 --output", "d.json"),
        ] {
            folder.write(file, &contents);
            folder.run(&format!("{command} {file}")).refused(1, "is a checkpoint");
            assert_eq!(folder.read(file), contents);
        }
    }
}

#[cfg(unix)]
#[test]
fn the_independent_script_agrees_and_refuses() {
    let folder = Folder::new();
    if folder.shell("python3 --version").status != Some(0) {
        return skipped("scripts/verify-record, for want of Python");
    }
    let verify = |contents: &str| {
        folder.write("c", contents);
        folder.shell(&format!("'{}/scripts/verify-record' c", env!("CARGO_MANIFEST_DIR")))
    };
    assert_eq!(verify(&fixture("v1-bitmask")).ok(), "341\n");
    assert_eq!(verify(&fixture("v2-half-unique")).ok(), "36\n");
    assert_eq!(verify(&fixture("v2-quarter-route2-block")).ok(), "64\n");
    let whole = fixture("v2-colour-unique");
    assert_eq!(verify(&format!("\u{feff}\n{}", whole.replace('\n', "\r\n"))).ok(), "1787\n");
    verify(&first_lines(&whole, 9)).refused(1, "only 8 of");
    verify(&whole.replacen("\n3 ", "\n3 1", 1)).refused(1, "damaged");
    verify(&whole.replacen("n=12", "n=13", 1)).refused(1, "header");
    let wrong = with_wrong_subtotal(&whole, 3);
    verify(&format!("{whole}{}", wrong.lines().last().unwrap())).refused(1, "two different");
}
