//! Runs that are saved by default. `shell.rs` has the slow test that waits for one to be saved.

use std::fs;

use crate::support::{Folder, edited, first_lines, run, with_wrong_subtotal};

/// Puts a run into the state folder, as one that was killed after an hour would have left it.
fn save(folder: &Folder, arguments: &str, change: fn(&str) -> String) {
    let scratch = Folder::new();
    scratch.run(&format!("{arguments} --checkpoint c")).ok();
    let text = edited(&change(&scratch.read("c")), |words| {
        if words.len() == 8 {
            words[3] = "3600000".into();
        }
    });
    let job = crc32fast::hash(text.split_once(" shard=").unwrap().0.as_bytes());
    let n = arguments.split(' ').next().unwrap();
    fs::create_dir_all(folder.state().join("nqueens")).unwrap();
    fs::write(folder.state().join(format!("nqueens/nqueens-{n}-{job:08x}-1.txt")), text).unwrap();
}

fn begun(checkpoint: &str) -> String {
    first_lines(checkpoint, 4)
}

fn saved_runs(folder: &Folder) -> usize {
    folder.run("status -f json").json().len()
}

#[test]
fn the_same_question_resumes_and_its_file_goes_with_the_answer() {
    let folder = Folder::new();
    assert_eq!(folder.run("10").ok(), "724\n");
    assert_eq!(folder.state().read_dir().unwrap().count() + saved_runs(&folder), 0);
    save(&folder, "10", begun);
    for other in ["10 --fresh", "9", "10 -m recursive", "10 --unique"] {
        assert!(folder.run(other).err.is_empty() && saved_runs(&folder) == 1, "{other}");
    }
    let ran = folder.run("10 -t 1 --time -f json");
    assert!(ran.err.contains("resuming the run") && ran.err.contains("earlier runs"), "{ran:?}");
    let record = ran.json().remove(0);
    assert!(record["count"] == "724" && record["seconds"].as_f64() > Some(3600.0), "{record}");
    assert_eq!(folder.state().join("nqueens").read_dir().unwrap().count(), 0);
}

#[test]
fn both_routes_and_squares_resume() {
    for (command, runs) in
        [("10 --double-check", ["10", "10 --route 2"]), ("squares 10", ["10", "10 --place 0,1"])]
    {
        let folder = Folder::new();
        runs.iter().for_each(|arguments| save(&folder, arguments, begun));
        assert_eq!(saved_runs(&folder), 2);
        let ran = folder.run(command);
        assert!(ran.err.contains("resuming the run"), "{ran:?}");
        assert_eq!((ran.ok(), saved_runs(&folder)), (run(command).ok(), 0));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_cannot_be_written_stays_saved() {
    let folder = Folder::new();
    save(&folder, "10", begun);
    assert_eq!(folder.shell("nqueens 10 >/dev/full").status, Some(1));
    let record = folder.run("10 -f json").json().remove(0);
    assert!(record["count"] == "724" && record["backend"] == "checkpoint", "{record}");
}

#[test]
fn a_saved_miscount_is_not_printed_and_can_be_left_behind() {
    let folder = Folder::new();
    save(&folder, "10", |whole| with_wrong_subtotal(whole, 3));
    let ran = folder.run("10");
    assert!(ran.status == Some(1) && ran.out.is_empty() && ran.err.contains("--fresh"), "{ran:?}");
    assert_eq!(folder.run("10 --fresh").ok(), "724\n");
}

#[test]
fn squares_keep_their_checkpoints_in_a_folder() {
    let (folder, expected) = (Folder::new(), run("squares 9").ok());
    assert_eq!(folder.run("squares 9 --checkpoint c").ok(), expected);
    let kept = folder.read("c/row0-column2.txt");
    folder.write("c/all.txt", begun(&folder.read("c/all.txt")));
    assert_eq!(folder.run("squares 9 --checkpoint c").ok(), expected);
    assert_eq!(folder.read("c/row0-column2.txt"), kept);
    assert!(folder.run("squares 8 --checkpoint c").err.contains("belongs to"));
    folder.run("squares 9 --checkpoint c/all.txt").refused(1, "folder");
}
