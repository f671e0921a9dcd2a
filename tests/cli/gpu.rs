//! `--device gpu`, on a stand-in for the driver that runs the real kernel source on the processor.

use crate::support::{Folder, Ran, published, skipped, subtotals};

#[path = "../cuda/stand_in.rs"]
mod stand_in;

const NARROW: (&str, &str) = ("NQUEENS_GPU_SHAPE", "narrow");

/// Runs the binary with the stand-in for its driver. A toolkit's stub comes first on the path.
#[derive(Clone, Copy)]
struct StandIn(&'static std::path::Path);

impl StandIn {
    fn run(self, folder: &Folder, arguments: &str, settings: &[(&str, &str)]) -> Ran {
        folder.write("libcuda.so", "a stub");
        let path = std::env::join_paths([&*folder.path(""), self.0]).unwrap();
        let mut command = folder.command(arguments);
        command.env("LD_LIBRARY_PATH", path).envs(settings.iter().copied()).output().unwrap().into()
    }
}

macro_rules! stand_in {
    () => {{
        let Some(folder) = stand_in::folder() else { return };
        StandIn(folder)
    }};
}

/// Counts on the GPU and on the processor, whose pieces the unit tests hold to the reference join.
fn compare(options: &str, on_gpu: impl Fn(&Folder, &str) -> Ran) {
    let folder = Folder::new();
    let count = on_gpu(&folder, &format!("{options} --device gpu --checkpoint gpu")).ok();
    assert_eq!(folder.run(&format!("{options} -m colour --checkpoint cpu")).ok(), count);
    assert_eq!(subtotals(&folder.read("gpu")), subtotals(&folder.read("cpu")), "{options}");
}

#[test]
fn pieces_have_the_subtotals_of_the_processor() {
    let gpu = stand_in!();
    compare("11 --route 2", |folder, arguments| gpu.run(folder, arguments, &[]));
    for options in
        ["1", "5", "8", "12 --unique", "13 --place 2,5 --block 0,0", "12 --place '1,1 4,7'"]
    {
        compare(options, |folder, arguments| gpu.run(folder, arguments, &[NARROW]));
    }
    let estimate = gpu.run(&Folder::new(), "estimate 10 --device gpu -f json", &[NARROW]);
    assert!(estimate.json()[0]["seconds"].as_f64() > Some(0.0));
}

#[test]
fn several_small_cards_share_the_pieces_of_a_larger_board() {
    let gpu = stand_in!();
    let small =
        [("FAKE_DEVICES", "2"), ("FAKE_SHARED_BYTES", "49152"), ("FAKE_MEMORY_MIB", "3"), NARROW];
    for options in ["16 --shard 40/100 -t 3", "17 --shard 40/400"] {
        compare(options, |folder, arguments| gpu.run(folder, arguments, &small));
    }
}

#[test]
#[ignore = "takes a minute; .ci/run calls it"]
fn whole_pieces_of_large_boards_have_the_subtotals_of_the_processor() {
    let gpu = stand_in!();
    for options in ["20 --shard 1450/2000", "23 --shard 11716/12055"] {
        compare(options, |folder, arguments| gpu.run(folder, arguments, &[NARROW]));
    }
}

#[test]
fn each_fault_is_one_line_and_no_count() {
    let gpu = stand_in!();
    let faults = [
        ("FAKE_DEVICES", "0", "no CUDA device"),
        ("FAKE_VERSION", "11080", "driver is too old"),
        ("FAKE_CAPABILITY", "61", "compute capability"),
        ("FAKE_INIT_RESULT", "34", "no NVIDIA driver"),
        ("FAKE_INIT_RESULT", "803", "differ in version"),
        ("FAKE_INIT_RESULT", "804", "forward-compatible"),
        ("FAKE_INIT_RESULT", "917", "CUDA error 917"),
        ("FAKE_LAUNCH_RESULT", "1234", "CUDA error 1234"),
        ("FAKE_MEMORY_MIB", "0", "MiB of memory free"),
        ("FAKE_STUCK_BIT", "1", "self-check"),
        ("FAKE_COUNTER_BITS", "1", "wrapped"),
        ("NQUEENS_GPU_SHAPE", "round", "narrow, medium, wide"),
    ];
    for (setting, value, cause) in faults {
        let run = |arguments| gpu.run(&Folder::new(), arguments, &[(setting, value)]);
        run("12 --device gpu").refused(1, cause);
        // `selftest` skips a driver that cannot start, and fails a device that breaks down.
        if ["803", "804", "1234"].contains(&value) {
            let selftest = run("selftest");
            assert_eq!(selftest.status, Some((value == "1234").into()), "{selftest:?}");
            assert!(selftest.out.contains(cause), "{selftest:?}");
        }
    }
}

#[test]
fn a_fault_midway_records_nothing_wrong_and_the_run_ends_on_the_processor() {
    let gpu = stand_in!();
    for (fault, cause) in [
        (("FAKE_LAUNCH_RESULT", "700"), "error 700: an illegal memory access"),
        (("FAKE_STUCK_BIT", "4294967295"), "a spot check failed"),
        (("FAKE_COUNTER_BITS", "1"), "wrapped"),
    ] {
        let (folder, settings) = (Folder::new(), [("FAKE_GOOD_LAUNCHES", "10"), fault, NARROW]);
        gpu.run(&folder, "14 --device gpu -t 1 --checkpoint c", &settings).refused(1, cause);
        assert!(!subtotals(&folder.read("c")).is_empty());
        assert_eq!(folder.run("14 --checkpoint c").ok(), published(14));
    }
}

#[test]
fn a_real_device_has_the_subtotals_of_the_processor() {
    let check = Folder::new().run("selftest -f json").json().pop().unwrap();
    assert_eq!(check["backend"], "cuda");
    if check["result"] == "skipped" {
        return skipped(&format!("the tests on a real GPU: {}", check["detail"].as_str().unwrap()));
    }
    for options in
        ["7", "16 --route 2", "19", "20 --place 3,4", "23 --shard 7/500", "24 --shard 900/9000"]
    {
        compare(options, Folder::run);
    }
}
