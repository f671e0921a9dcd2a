//! `--memory` and the estimate of memory, against the peak that Linux reports.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use crate::support::{Folder, run, subtotals};

/// A count's greatest resident memory, in MiB.
fn real_peak(arguments: &str) -> u64 {
    let folder = Folder::new();
    let mut child =
        folder.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let (file, mut peak) = (format!("/proc/{}/status", child.id()), 0);
    // The figure never falls, and it goes from the file when the process ends.
    while let Some((_, rest)) = fs::read_to_string(&file).unwrap().split_once("VmHWM:") {
        peak = rest.split_whitespace().next().unwrap().parse::<u64>().unwrap().div_ceil(1 << 10);
        thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success(), "{arguments}");
    peak
}

#[test]
fn a_count_stays_within_the_least_limit_that_it_accepts() {
    let count = "23 -m colour -t 16 --shard 7/3000 --checkpoint c";
    let refusal = run(&format!("{count} --memory 1M")).err;
    let needed = refusal.split_once("needs ").unwrap().1.split(' ').next().unwrap();
    let least: u64 = needed.parse().unwrap();
    let (limited, free) = (real_peak(&format!("{count} --memory {least}M")), real_peak(count));
    assert!(limited <= least, "{limited} MiB within {least} MiB");
    assert!(free > least, "the limit of {least} MiB held nothing back from {free} MiB");
}

#[test]
fn the_estimate_of_memory_is_near_the_real_peak() {
    // One for each join.
    for count in ["19 -t 2", "23 -t 2 --shard 7/3000 --checkpoint c"] {
        let estimate = run(&format!("estimate {count} -f json")).json().remove(0);
        let (expected, real) = (estimate["memory_bytes"].as_u64().unwrap() >> 20, real_peak(count));
        assert!((expected / 3..=expected).contains(&real), "{real} MiB against {expected} MiB");
    }
}

#[test]
fn the_largest_boards_of_the_list_join_have_the_same_subtotals_without_room_for_lists() {
    for n in [20, 21, 22] {
        let [by_lists, merged] = ["2G", "64M"].map(|memory| {
            let folder = Folder::new();
            folder.run(&format!("{n} -t 2 --shard 7/499 --checkpoint c --memory {memory}")).ok();
            subtotals(&folder.read("c"))
        });
        assert!(by_lists.iter().any(|&(_, subtotal)| subtotal > 0));
        assert_eq!(by_lists, merged, "n = {n}");
    }
}
