//! What happens to checkpoints in real folders: editors, copies, deletions and dead nodes.

use std::fs::{self, File};

use crate::support::{Folder, fixture, published, subtotals};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(bytes))
}

#[test]
fn blank_lines_and_utf16_are_read_and_resumed() {
    let whole = fixture("v1-iterative");
    let half = String::from_iter(whole.split_inclusive('\n').take(9));
    let windows = half.replace('\n', "\r\n");
    for (bytes, text) in [
        (format!("\n \r\n{half}").into_bytes(), format!("\n \r\n{half}")),
        (format!("\u{feff}{half}").into_bytes(), format!("\u{feff}{half}")),
        (utf16(&windows, u16::to_le_bytes), windows),
        (utf16(&half, u16::to_be_bytes), half),
    ] {
        let folder = Folder::new();
        folder.write("c", &bytes);
        assert_eq!(folder.run("status . -f json").json()[0]["done"], 8);
        assert_eq!(fs::read(folder.path("c")).unwrap(), bytes);
        assert_eq!(folder.run("9 --route 2 --checkpoint c").ok(), "352\n");
        let now = folder.read("c");
        assert_eq!(now.strip_prefix(&text).unwrap().lines().count(), 20);
        assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn lines_that_end_in_cr_alone_are_named() {
    let folder = Folder::new();
    folder.write("c", fixture("v1-iterative").replace('\n', "\r"));
    folder.run("merge c").refused(1, "CR alone");
    folder.run("9 --route 2 --checkpoint c").refused(1, "CR alone");
}

#[test]
fn an_unreadable_copy_is_named_and_does_not_stop_a_merge() {
    let whole = fixture("v1-colour-even");
    let mut zeroed = whole.clone().into_bytes();
    zeroed[..4096].fill(0);
    let headless = whole.split_once('\n').unwrap().1;
    let newer = whole.replacen(" 1 ", " 99 ", 1);
    for copy in
        [&zeroed[..], &[0; 900], headless.as_bytes(), newer.as_bytes(), &whole.as_bytes()[..30]]
    {
        let folder = Folder::new();
        folder.write("copy", copy);
        folder.write("job.log", "1 2 3 4 5\n");
        folder.run("merge .").refused(1, "copy");
        folder.write("whole", &whole);
        for paths in [".", "copy whole"] {
            let ran = folder.run(&format!("merge {paths}"));
            assert!(
                ran.err.matches("passing over").count() == 1 && ran.err.contains("copy"),
                "{ran:?}"
            );
            assert_eq!(ran.ok(), published(18));
        }
        folder.run("merge whole misspelt").refused(1, "misspelt");
    }
}

#[test]
fn a_finished_file_answers_without_being_written() {
    let folder = Folder::new();
    folder.run("9 --checkpoint c").ok();
    let mut permissions = fs::metadata(folder.path("c")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("c"), permissions).unwrap();
    // Root may write any file, but a writer would also have to wait for this.
    let lock = File::create(folder.path(".c.lock")).unwrap();
    lock.lock().unwrap();
    for command in ["9 --checkpoint c", "resume c"] {
        assert_eq!(folder.run(command).ok(), "352\n");
    }
}

#[test]
fn a_lock_that_lingers_is_escaped_as_the_message_says() {
    let folder = Folder::new();
    folder.write("c", fixture("v1-iterative").split_inclusive('\n').next().unwrap());
    let lock = File::create(folder.path(".c.lock")).unwrap();
    lock.lock().unwrap();
    for command in ["9 --route 2 --checkpoint c", "resume ."] {
        folder.run(command).refused(1, ".c.lock");
    }
    fs::remove_file(folder.path(".c.lock")).unwrap();
    assert_eq!(folder.run("resume .").ok(), "352\n");
}

/// The run cannot end before `mishap`, since it is stopped for it.
#[cfg(target_os = "linux")]
fn count_through(folder: &Folder, mishap: &str) -> crate::support::Ran {
    folder.shell(&format!(
        "nqueens 14 -m recursive -t 1 --shard 1/12 --split-rows 4 --checkpoint c &
         until grep -qs '^[0-9]' c; do :; done; kill -STOP $!; {mishap}; kill -CONT $!; wait $!"
    ))
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_replaced_by_another_is_spared_and_the_work_is_saved() {
    let folder = Folder::new();
    let ran = count_through(&folder, "echo notes >new; mv new c");
    let files = ran.err.split_once("`nqueens resume ").expect(&ran.err).1;
    let saved = folder.read(files.split('`').next().unwrap());
    ran.refused(1, "changed during the run");
    assert!(folder.read("c") == "notes\n" && !subtotals(&saved).is_empty());
}
