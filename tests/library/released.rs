//! The programs that the manuals of releases 0.1.0 and 0.2.0 show. Today's manual runs as doc tests, but its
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

mod options {
    use nqueens::{Count, Error, Method};

    #[test]
    fn runs() -> Result<(), Error> {
        assert_eq!(Count::new(12).method(Method::Bitmask).threads(2).run()?, 14_200);
        assert_eq!(Count::new(8).unique(true).run()?, 12);

        let conflict = Count::new(8).unique(true).place(0, 0).check().unwrap_err();
        assert_eq!(conflict.to_string(), "`unique` cannot be used with `place`");
        Ok(())
    }
}

mod warnings {
    use nqueens::{Count, Method, Notice, Observer};

    struct Warnings(Vec<String>);

    impl Observer for Warnings {
        fn notice(&mut self, notice: Notice) {
            self.0.push(notice.to_string());
        }
    }

    #[test]
    fn runs() -> Result<(), nqueens::Error> {
        let mut warnings = Warnings(Vec::new());
        let outcome = Count::new(14).memory(1024).run_observed(&mut warnings)?;
        assert_eq!(outcome.method(), Method::Bitmask);
        assert!(warnings.0[0].contains("bitmask search is used"));
        Ok(())
    }
}

mod confirming {
    use nqueens::{Basis, Count, Route};

    #[test]
    fn runs() -> Result<(), nqueens::Error> {
        let first = Count::new(14).run_observed(&mut ())?;
        let second = Count::new(14).route(Route::Second).run_observed(&mut ())?;
        first.confirm(&second)?;
        assert_eq!(first.basis(), Some(Basis::Published));
        assert_eq!(first.count(), nqueens::published_count(14, false));
        Ok(())
    }
}

#[cfg(feature = "checkpoint")]
mod collections {
    use nqueens::checkpoint::Collection;
    use nqueens::{Count, Resources};

    #[test]
    fn runs() -> Result<(), Box<dyn std::error::Error>> {
        let folder = tempfile::tempdir()?;
        let resources = Resources::default();
        Count::new(12).shard(1, 3).checkpoint(folder.path().join("1.txt")).run_with(|_| {})?;

        let begun = Collection::of(&[folder.path().into()])?;
        assert_eq!(begun.accounts[0].missing_shards(3), [2, 3]);
        let mut whole = begun.resume(None, &resources, &mut ())?;
        assert_eq!(whole.total()?.count, 14_200);

        let random_pieces = 5;
        let seed = 1;
        let keeps_hosts = false;
        whole.accounts[0].audit(&[], (random_pieces, seed), &resources, &mut ())?;
        whole.accounts[0].write(&folder.path().join("record.txt"), keeps_hosts)?;
        Ok(())
    }
}

#[cfg(feature = "checkpoint")]
mod saving {
    use std::time::Duration;

    use nqueens::Count;
    use nqueens::checkpoint::Saving;

    #[test]
    fn runs() -> Result<(), Box<dyn std::error::Error>> {
        let folder = tempfile::tempdir()?;
        let resumes = true;
        let mut saving = Saving::new(vec![folder.path().into()], Duration::from_secs(10), resumes);
        let outcome = saving.run(&Count::new(12), &mut ())?;
        assert_eq!(outcome.count(), Some(14_200));
        saving.discard();
        Ok(())
    }
}

mod steps {
    use std::ops::ControlFlow::{Break, Continue};

    use nqueens::{Count, Step};

    #[test]
    fn runs() -> Result<(), nqueens::Error> {
        let mut backtracks = 0;
        let first = Count::new(6).steps(|step, board| {
            backtracks += u32::from(matches!(step, Step::Backtrack(_)));
            if step == Step::Solved { Break(*board) } else { Continue(()) }
        })?;
        assert_eq!((first.unwrap().column(0), backtracks), (Some(1), 25));
        Ok(())
    }
}

mod timing {
    use nqueens::{Count, Resources, Timer};

    #[test]
    fn runs() -> Result<(), nqueens::Error> {
        let timer = Timer::new(&Count::new(12), &mut ())?;
        for threads in [1, 2] {
            let run = timer
                .time(&Resources { threads: Some(threads), ..Resources::default() }, |_| {})?;
            println!("{} solutions in {:.4} s on {threads} threads", run.count, run.seconds);
        }
        Ok(())
    }
}
