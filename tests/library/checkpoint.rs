//! Checkpoints, shards and merging.

use std::fs;
use std::path::Path;

use nqueens::{Count, Error, Method, Simd};

#[test]
fn shards_have_no_count_until_all_are_merged() {
    let folder = tempfile::tempdir().unwrap();
    for number in 1..=3 {
        assert!(matches!(nqueens::merge([&folder]), Err(Error::Incomplete { .. })));
        let file = folder.path().join(number.to_string());
        let shard = Count::new(15).unique(true).shard(number, 3).checkpoint(&file);
        assert!(shard.run() == Err(Error::ShardHasNoCount) && !file.exists());
        assert_eq!(shard.run_with(|_| {}).unwrap().count(), None);
    }
    assert_eq!(nqueens::merge([&folder]), Ok(285_053));
}

#[test]
fn bad_shards_are_refused() {
    let error = |number, of| Count::new(8).shard(number, of).run_with(|_| {}).unwrap_err();
    for (number, of) in [(0, 3), (4, 3), (0, 0)] {
        assert!(matches!(error(number, of), Error::Shard { .. }));
    }
    assert_eq!(error(1, 3), Error::ShardHasNoCount);
}

#[test]
fn a_count_resumes_by_the_method_of_its_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let count = Count::new(14).checkpoint(file.path());
    assert_eq!(count.clone().method(Method::Bitmask).run(), Ok(365_596));
    assert_eq!(count.estimate().unwrap().seconds(), 0.0);
    let whole = fs::read_to_string(&file).unwrap();
    fs::write(&file, String::from_iter(whole.split_inclusive('\n').take(40))).unwrap();

    let mut shares = Vec::new();
    let outcome = count.run_with(|progress| shares.push(progress.share())).unwrap();
    assert_eq!((outcome.count(), outcome.method()), (Some(365_596), Method::Bitmask));
    assert!(0.0 < shares[0] && shares[0] < 1.0, "{shares:?}");
    assert_eq!(count.run_with(|_| {}).unwrap().backend(), "checkpoint");

    let error = count.unique(true).run().unwrap_err();
    assert!(matches!(&error, Error::Checkpoint { path, .. } if path == file.path()));
    assert!(
        error.to_string().contains("belongs to") && !error.to_string().contains(" --"),
        "{error}"
    );
}

#[test]
fn a_miscount_is_an_error() {
    for (unique, solutions) in [(true, 46), (false, 352)] {
        miscount(Count::new(9).unique(unique), solutions);
    }
}

fn miscount(count: Count, solutions: u128) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let count = count.checkpoint(file.path());
    assert_eq!(count.run(), Ok(solutions));
    // One subtotal grows by 1, and its line's checksum is made to fit.
    let whole = fs::read_to_string(&file).unwrap();
    let (others, last) = whole.trim_end().rsplit_once('\n').unwrap();
    let [piece, subtotal, ..] = Vec::from_iter(last.split(' '))[..] else { panic!("{last}") };
    let wrong = format!("{piece} {} 1 1 - - - -", subtotal.parse::<u64>().unwrap() + 1);
    let job = whole.split_once(" shard=").unwrap().0;
    let checksum = crc32fast::hash(format!("{job}{wrong}").as_bytes());
    fs::write(&file, format!("{others}\n{wrong} {checksum:08x}\n")).unwrap();
    assert!(matches!(count.run(), Err(Error::Miscount(_))));
    assert!(matches!(nqueens::merge([&file]), Err(Error::Miscount(_))));
}

#[test]
fn a_file_that_is_spoilt_during_a_run_is_whole_at_its_end() {
    let mishaps: [fn(&Path, String); 4] = [
        |file, _| fs::remove_file(file).unwrap(),
        |file, _| fs::write(file, "").unwrap(),
        |file, text| fs::write(file, text.replacen("portable", "edited..", 3)).unwrap(),
        |file, text| {
            fs::write(file.with_extension("new"), text).unwrap();
            fs::rename(file.with_extension("new"), file).unwrap();
        },
    ];
    for mishap in mishaps {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("c");
        let count = Count::new(10).simd(Simd::Portable).checkpoint(&file);
        count.run().unwrap();
        let half =
            String::from_iter(fs::read_to_string(&file).unwrap().split_inclusive('\n').take(9));
        fs::write(&file, &half).unwrap();

        let mut half = Some(half);
        let outcome = count.run_with(|_| half.take().map_or((), |half| mishap(&file, half)));
        assert_eq!((outcome.unwrap().count(), nqueens::merge([&file])), (Some(724), Ok(724)));
    }
}
