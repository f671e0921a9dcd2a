//! `--device gpu`, on a stand-in for the driver that runs the real kernel source on the processor.

use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Folder, Ran, published, skipped, subtotals};

/// The folder of the stand-in, which is built once.
static DRIVER: LazyLock<&str> = LazyLock::new(|| {
    let (folder, source) = (
        env!("CARGO_TARGET_TMPDIR"),
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cuda/driver.cpp"),
    );
    let built = format!("{folder}/driver-{}", std::process::id());
    // Fortified jumps refuse to land on another fibre's stack.
    let flags = [
        "-std=c++17",
        "-O2",
        "-U_FORTIFY_SOURCE",
        "-fcf-protection=none",
        "-fno-semantic-interposition",
        "-shared",
        "-fPIC",
    ];
    let compiled = Command::new("c++").args(flags).args([source, "-o", &built]).status();
    assert!(compiled.expect("these tests need a C++ compiler").success());
    std::fs::rename(built, format!("{folder}/libcuda.so")).unwrap();
    folder
});

fn on_stand_in(folder: &Folder, arguments: &str, settings: &[(&str, &str)]) -> Ran {
    let mut command = folder.command(&format!("{arguments} --device gpu"));
    command.env("LD_LIBRARY_PATH", *DRIVER).envs(settings.iter().copied()).output().unwrap().into()
}

/// Counts on the GPU and on the processor, whose pieces the unit tests hold to the reference join.
fn compare(options: &str, on_gpu: impl Fn(&Folder, &str) -> Ran) {
    let folder = Folder::new();
    let count = on_gpu(&folder, &format!("{options} --checkpoint gpu")).ok();
    assert_eq!(folder.run(&format!("{options} -m colour --checkpoint cpu")).ok(), count);
    assert_eq!(subtotals(&folder.read("gpu")), subtotals(&folder.read("cpu")), "{options}");
}

#[test]
fn pieces_have_the_subtotals_of_the_processor() {
    for options in ["5", "6", "11 --route 2", "12 --unique", "13"] {
        compare(options, |folder, arguments| on_stand_in(folder, arguments, &[]));
    }
}

#[test]
fn several_small_cards_share_the_pieces_of_a_larger_board() {
    let small = [("FAKE_DEVICES", "2"), ("FAKE_SHARED_BYTES", "49152"), ("FAKE_MEMORY_MIB", "30")];
    for options in ["17 --shard 40/100 -t 3", "20 --shard 1450/2000"] {
        compare(options, |folder, arguments| on_stand_in(folder, arguments, &small));
    }
}

#[test]
fn each_fault_is_one_line_and_no_count() {
    let faults = [
        ("FAKE_DEVICES", "0", "no CUDA device"),
        ("FAKE_VERSION", "12040", "driver is too old"),
        ("FAKE_MAJOR", "6", "compute capability"),
        ("FAKE_MEMORY_MIB", "4", "MiB of memory free"),
        ("FAKE_FILL", "1", "self-check"),
        ("FAKE_FILL", "255", "would have wrapped"),
    ];
    for (setting, value, cause) in faults {
        on_stand_in(&Folder::new(), "12", &[(setting, value)]).refused(1, cause);
    }
}

#[test]
fn a_run_that_fails_midway_ends_on_the_processor() {
    let folder = Folder::new();
    on_stand_in(&folder, "12 --checkpoint c", &[("FAKE_GOOD_LAUNCHES", "40")])
        .refused(1, "ILLEGAL_ADDRESS");
    assert!(!subtotals(&folder.read("c")).is_empty());
    assert_eq!(folder.run("12 --checkpoint c").ok(), published(12));
}

#[test]
fn a_real_device_has_the_subtotals_of_the_processor() {
    let probe = Folder::new().run("8 --device gpu");
    if probe.err.contains("no NVIDIA driver") || probe.err.contains("no CUDA device") {
        probe.refused(1, "--device cpu");
        return skipped("the tests on a real GPU, since there is none");
    }
    for options in ["7", "16 --route 2", "19", "20", "23 --shard 7/500", "24 --shard 900/9000"] {
        compare(options, |folder, arguments| folder.run(&format!("{arguments} --device gpu")));
    }
}
