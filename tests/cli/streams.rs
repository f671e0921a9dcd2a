//! Outputs that are no plain files: streams, named pipes, and files that cannot be replaced.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::support::{BINARY, Folder, skipped};

/// Commands that write a file, whose name follows.
const WRITERS: [&str; 3] = ["merge c --output", "solve 6 --svg", "squares 8 --svg"];

/// A folder that holds the checkpoint `c`.
fn with_checkpoint() -> Folder {
    let folder = Folder::new();
    folder.run("10 --checkpoint c").ok();
    folder
}

/// The file that a command's error names as the one that holds its output.
fn rescued(error: &str) -> String {
    let (_, rest) = error.split_once("its contents are in \"").expect(error);
    fs::read_to_string(rest.split_once('"').unwrap().0).unwrap()
}

#[test]
fn a_file_that_is_a_stream_is_whole_and_erases_nothing() {
    let folder = with_checkpoint();
    folder.shell("ln -s /dev/stdout out; ln -s /dev/fd/3 third").ok();
    for command in WRITERS {
        let result = folder.run(&format!("{command} plain")).ok();
        let file = folder.read("plain");
        fs::remove_file(folder.path("plain")).unwrap();
        for ending in ["/dev/stdout >log", "/dev/fd/1 | cat >log", "out >log", "log >log"] {
            let ran = folder.shell(&format!("nqueens {command} {ending}"));
            assert!(ran.status == Some(0) && ran.err.ends_with(&result), "{ending}: {ran:?}");
            assert_eq!(folder.read("log"), file, "{command} {ending}");
        }
        for ending in ["/dev/stdout >>log", "log >>log", "/dev/fd/3 3>>log", "third 3>>log"] {
            folder.write("log", "earlier\n");
            folder.shell(&format!("nqueens {command} {ending}; nqueens {command} {ending}")).ok();
            assert_eq!(folder.read("log"), format!("earlier\n{file}{file}"), "{command} {ending}");
        }
        folder.write("log", "earlier\n");
        assert_eq!(folder.shell(&format!("nqueens {command} /dev/stderr 2>>log")).ok(), result);
        assert!(folder.read("log").starts_with("earlier\n") && folder.read("log").contains(&file));
    }
    assert_eq!(folder.shell("nqueens solve 6 --svg /dev/null >/dev/null").err, "");
}

#[test]
fn the_reader_of_a_named_pipe_gets_the_whole_file() {
    let folder = with_checkpoint();
    folder.shell("mkfifo pipe").ok();
    for command in WRITERS {
        let result = folder.run(&format!("{command} plain")).ok();
        let line =
            format!("timeout 60 cat pipe >got & timeout -k 1 60 nqueens {command} pipe && wait");
        assert_eq!(folder.shell(&line).ok(), result);
        assert_eq!(folder.read("got"), folder.read("plain"), "{command}");
        fs::remove_file(folder.path("plain")).unwrap();
    }
}

#[test]
#[ignore = "slow; .ci/run calls it"]
fn a_signal_ends_the_wait_for_a_reader_and_the_results_are_kept() {
    let cases = [
        ("squares 8 --svg pipe.json", "</svg>"),
        ("scale 8 -t 1 --runs 1 --output pipe.json", r#""count":"92""#),
    ];
    for (command, contents) in cases {
        let folder = Folder::new();
        let ran = folder.shell(&format!(
            "mkfifo pipe.json; timeout -s KILL 100 nqueens {command} 2>err &
            while kill -0 $! && ! grep -qs 'waiting for' err; do sleep 0.05; done; kill $!; wait $!"
        ));
        assert!(ran.status == Some(143) && !ran.out.is_empty(), "{ran:?}");
        assert!(rescued(&folder.read("err")).contains(contents));
    }
}

#[test]
fn a_file_that_fails_after_the_work_costs_no_result() {
    let folder = with_checkpoint();
    let result = folder.run("squares 8 --svg plain").ok();
    let ran = folder.run("squares 8 --svg /dev/full");
    assert!(ran.status == Some(1) && ran.out == result && ran.err.contains("No space"), "{ran:?}");
    assert_eq!(rescued(&ran.err), folder.read("plain"));

    let ran = folder.run("merge c --output /dev/full");
    assert!(ran.status == Some(1) && ran.out == "724\n", "{ran:?}");

    // The picture is larger than a pipe holds, and its reader leaves early.
    let ran = folder
        .shell("mkfifo pipe; head -c 1 pipe >/dev/null & nqueens list 10 --limit 400 --svg pipe");
    assert!(ran.status == Some(1) && rescued(&ran.err).contains("</svg>"), "{ran:?}");
}

#[test]
fn a_file_that_cannot_be_replaced_is_overwritten() {
    let folder = with_checkpoint();
    let set_mode = |name, mode| {
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    };
    // Root may replace any file, so it runs a copy of the command as nobody.
    let is_root = folder.path("c").metadata().unwrap().uid() == 0;
    let mut program = "nqueens";
    let mut modes = vec![0o555];
    if is_root {
        fs::copy(BINARY, folder.path("copy")).unwrap();
        set_mode("", 0o755);
        program = "setpriv --reuid 65534 --regid 65534 --clear-groups ./copy";
        modes.push(0o1777);
    } else {
        skipped("another user's file in a sticky folder, which only root can make");
    }
    fs::create_dir(folder.path("shared")).unwrap();
    for command in WRITERS {
        folder.run(&format!("{command} plain")).ok();
        for &mode in &modes {
            folder.write("shared/file", "earlier");
            set_mode("shared/file", 0o666);
            set_mode("shared", mode);
            let full = folder.shell(&format!("ulimit -f 1; {program} {command} shared/file"));
            assert!(full.status == Some(1) && folder.read("shared/file") == "earlier", "{full:?}");
            folder.shell(&format!("{program} {command} shared/file")).ok();
            assert_eq!(folder.read("shared/file"), folder.read("plain"), "{command}");
            assert_eq!(folder.path("shared").read_dir().unwrap().count(), 1);
            set_mode("shared", 0o755);
        }
        fs::remove_file(folder.path("plain")).unwrap();
    }
}
