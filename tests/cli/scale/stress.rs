//! `stress` on a sound machine. Its unit tests plant the faults.

use crate::support::run;

#[test]
fn every_worker_makes_whole_rounds_without_an_error() {
    let ran = run("stress --for 1MS -t 2 -f json");
    assert!(ran.err.contains("counts/s"), "{ran:?}");
    let workers = ran.json();
    assert_eq!(super::fields(&workers, &["worker", "errors"]), ["0 0", "1 0"]);
    for worker in workers {
        let counts = worker["counts"].as_u64().unwrap();
        assert!(counts > 0 && counts % 4 == 0 && worker["throughput"][0].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn a_time_needs_a_unit() {
    for time in ["10", "0s", "-5m", "long"] {
        run(&format!("stress --for {time}")).refused(2, "10m");
    }
}
