//! The programs that the manual of release 0.1.0 shows. Today's manual runs as doc tests, but its
//! examples may be rewritten, and these must keep working all the same.

use std::time::Duration;

use nqueens::{Cancel, Count, Error, Solution, Symmetry};

#[test]
fn counting() {
    assert_eq!(nqueens::count(8), Ok(92));
    assert_eq!(Count::new(8).place(0, 0).threads(2).run(), Ok(4));
}

#[test]
fn watching_and_stopping_a_count() -> Result<(), Error> {
    let cancel = Cancel::new();
    let count = Count::new(14).cancel_on(&cancel);
    assert!(count.estimate()?.seconds() > 0.0);
    let mut share = 0.0;
    let outcome = count.run_with(|progress| {
        share = progress.share();
        if progress.elapsed() > Duration::from_secs(600) {
            cancel.cancel();
        }
    })?;
    assert_eq!((outcome.count(), share), (Some(365_596), 1.0));
    assert_eq!(outcome.method().to_string(), "colour");
    cancel.cancel();
    assert_eq!(count.run(), Err(Error::Cancelled));
    Ok(())
}

#[cfg(feature = "checkpoint")]
#[test]
fn checkpoints_and_shards() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    for number in 1..=4 {
        let file = folder.path().join(format!("{number}.txt"));
        Count::new(14).shard(number, 4).checkpoint(file).run_with(|_| {})?;
    }
    assert_eq!(nqueens::merge([folder.path()])?, 365_596);
    Ok(())
}

#[test]
fn other_questions() -> Result<(), Error> {
    let count = Count::new(8).place(0, 3).block(1, 1);
    assert_eq!(count.solutions()?.count() as u128, count.run()?);
    assert_eq!(Count::new(12).symmetry(Symmetry::Quarter).run()?, 8);
    assert_eq!(Count::new(6).squares(0..1, |_| {})?, [[0, 1, 1, 1, 1, 0]]);
    nqueens::check_solution(&nqueens::any_solution(1_000_000).unwrap())
}

#[test]
fn solutions() {
    let solution = Solution::from_columns(&[0, 2, 4, 1, 3]).unwrap();
    assert_eq!(solution.turned().to_string(), "4 1 3 0 2");
    assert_eq!(solution.reflected().to_string(), "4 2 0 3 1");
    assert!(Solution::from_columns(&[0, 1, 2]).is_err());
}
