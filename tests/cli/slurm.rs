//! `slurm`, with stand-ins for Slurm's commands. `scripts/test-slurm` uses the real ones.

use crate::support::{Folder, Ran};

/// Runs a line of shell in which these functions are programs.
fn with_programs(folder: &Folder, programs: &[(&str, &str)], line: &str) -> Ran {
    std::fs::create_dir_all(folder.path("bin")).unwrap();
    let install = programs.iter().map(|(name, body)| {
        let script = shlex::try_quote(&format!("#!/bin/sh\n{body}")).unwrap().into_owned();
        format!("printf '%s\\n' {script} >bin/{name}; chmod +x bin/{name}; ")
    });
    folder.shell(&format!("{} PATH=$PWD/bin:$PATH; {line}", String::from_iter(install)))
}

fn dry_run(options: &str) -> Ran {
    Folder::new().run(&format!("slurm 20 --shards 4 --dir d --dry-run {options}"))
}

/// The commands for the array and for the merge.
fn commands(options: &str) -> [String; 2] {
    let scripts = dry_run(options).ok();
    let commands = scripts.lines().filter(|line| line.starts_with("sbatch ")).map(String::from);
    Vec::from_iter(commands).try_into().unwrap()
}

#[test]
fn tasks_ask_for_their_gpu_and_memory_unless_the_user_does() {
    let [array, merge] = commands("--device gpu --memory 1G");
    assert!(array.contains("--gres=gpu:1") && array.contains("--mem=1280M"), "{array}");
    assert!(merge.contains("--gres=gpu:1") && !merge.contains("--mem"), "{merge}");
    let [array, _] = commands("--device gpu --memory 1G -- --gpus 4 --mem-per-cpu=2G");
    assert!(!array.contains("--gres") && !array.contains("--mem="), "{array}");
    for (passed, asked) in [
        ("--gres=lscratch:10", " --gres=gpu:1,lscratch:10 "),
        ("--gres tmp:1,gpu:a100:2", " --gres=tmp:1,gpu:a100:2 "),
    ] {
        for command in commands(&format!("--device gpu -- {passed}")) {
            let command = command.replace('\'', "");
            assert!(command.contains(asked) && command.matches("--gres").count() == 1, "{command}");
        }
    }
    dry_run("--memory 1K").refused(1, "MiB of memory");
    dry_run("--memory 1K --device gpu").ok();
}

#[test]
fn passed_options_do_not_collide_with_ours() {
    for passed in [
        "--dependency=afterok:7 --array=%9 --quiet",
        "-d afterok:7 -a%9 -Q",
        "--dep afterok:7 --arr %9",
    ] {
        let [array, merge] = commands(&format!("-- {passed}"));
        assert!(
            array.contains("--dependency=afterok:7") && array.contains("--array=1-4%9"),
            "{array}"
        );
        assert!(merge.contains("afterany:JOB"), "{merge}");
        for word in ["afterok", "%9", "--quiet", " -Q"] {
            assert!(!merge.contains(word), "{merge}");
        }
    }
    for passed in ["--array=1-2", "-a 3", "--chdir=/", "--wrap true", "--test-only"] {
        dry_run(&format!("-- {passed}")).refused(2, "--");
    }
}

#[test]
fn a_refusal_says_what_was_submitted_and_nothing_is_submitted_twice() {
    let folder = Folder::new();
    let submit = |most: u32, shards: u32| {
        let sbatch = format!(
            "cat >/dev/null; touch calls; job=$(($(wc -l <calls) + 1))
             [ $job -le {most} ] || {{ echo too many >&2; exit 1; }}; echo \"$*\" >>calls; echo $job"
        );
        let squeue = "seq 3 1000 | sed 's/.*/1 & PENDING/'; echo 1 2 RUNNING; echo 1 1 FAILED";
        let line = format!("nqueens slurm 22 --shards {shards} --dir d");
        with_programs(&folder, &[("sbatch", &sbatch), ("squeue", squeue)], &line)
    };
    submit(1, 1500).refused(1, "submitted shards 1-1000 of 1500 as job 1");
    submit(9, 1400).refused(1, "job 1 is still at work");
    let ran = submit(9, 1500);
    assert!(ran.status == Some(0) && ran.err.contains("running: shards 2-1000"), "{ran:?}");
    let calls = folder.read("calls");
    let [_, failed, rest, merge] = Vec::from_iter(calls.lines())[..] else { panic!("{calls}") };
    assert!(failed.contains("--array=1 ") && rest.contains("--array=1-500 "), "{calls}");
    assert!(merge.contains("--dependency=afterany:1:2:3 "), "{calls}");
}

#[test]
fn a_killed_task_is_requeued_unless_it_lacked_memory_or_gets_nowhere() {
    let task = include_str!("../../src/bin/nqueens/slurm/task.sh").replace("@COUNT@", "counter");
    let programs = [
        ("counter", "eval \"$BEFORE\"; kill -KILL $$"),
        ("scontrol", "[ $1 = requeue ] && echo requeued || echo ' JobState=RUNNING '"),
        ("grep", "case $2 in *oom_kill*) cat kills ;; *) cat pieces ;; esac"),
    ];
    for (before, restarts, requeued) in [
        ("echo 1 >pieces", 19, true),
        ("echo 1 >pieces", 20, false),
        ("true", 1, true),
        ("true", 2, false),
        ("echo 1 >pieces; echo oom_kill 1 >kills", 0, false),
    ] {
        let folder = Folder::new();
        folder.write("task", &task);
        let line = format!(
            "touch kills pieces; BEFORE='{before}' SLURM_RESTART_COUNT={restarts} SLURM_ARRAY_TASK_ID=1 sh task 0"
        );
        let ran = with_programs(&folder, &programs, &line);
        assert_eq!((ran.status, ran.out.contains("requeued")), (Some(137), requeued), "{ran:?}");
    }
}
