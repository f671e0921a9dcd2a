//! Progress, cancellation, outcomes, estimates and messages.

use std::sync::mpsc;
use std::{panic, thread};

use nqueens::{Cancel, Count, Error, Method};

/// Counts that would take years.
fn endless() -> [Count; 2] {
    [Count::new(28).method(Method::Bitmask), Count::new(28).method(Method::Recursive)]
}

#[test]
fn progress_rises_from_nothing_to_all() {
    let mut seen = Vec::new();
    let outcome = Count::new(17).threads(1).run_with(|progress| seen.push(progress)).unwrap();
    assert_eq!((outcome.count(), outcome.threads()), (Some(95_815_104), 1));
    assert!(seen.is_sorted_by(|a, b| a.share() <= b.share() && a.elapsed() <= b.elapsed()));
    let [first, .., last] = seen[..] else { panic!("{seen:?}") };
    assert_eq!((first.share(), first.time_left()), (0.0, None));
    assert_eq!((last.share(), last.elapsed()), (1.0, outcome.elapsed()));
}

#[test]
fn another_thread_cancels_a_running_count() {
    for count in endless().into_iter().chain([Count::new(24)]) {
        let (cancel, (sender, reports)) = (Cancel::new(), mpsc::channel());
        let count = count.cancel_on(&cancel);
        let counting = thread::spawn(move || count.run_with(|_| sender.send(()).unwrap()));
        // The second report comes while the pieces are being counted.
        reports.iter().nth(1).unwrap();
        cancel.cancel();
        assert_eq!(counting.join().unwrap().unwrap_err(), Error::Cancelled);
    }
}

#[test]
fn a_used_cancel_stops_counts_and_estimates_before_they_start() {
    let cancel = Cancel::new();
    cancel.cancel();
    let count = Count::new(8).cancel_on(&cancel);
    assert_eq!(count.run(), Err(Error::Cancelled));
    assert_eq!(count.estimate().unwrap_err(), Error::Cancelled);
}

#[test]
fn a_panic_in_the_callback_does_not_wait_for_the_count() {
    let [count, _] = endless();
    let mut calls = 0;
    let give_up = move |_| {
        calls += 1;
        if calls == 2 {
            panic::resume_unwind(Box::new(()));
        }
    };
    assert!(panic::catch_unwind(|| count.run_with(give_up)).is_err());
}

#[test]
fn a_fallback_shows_in_the_outcome_and_the_estimate() {
    for (memory, method) in [(1 << 30, Method::Colour), (1, Method::Bitmask)] {
        let count = Count::new(14).memory(memory);
        let outcome = count.run_with(|_| {}).unwrap();
        assert_eq!((outcome.count(), outcome.method()), (Some(365_596), method));
        assert_eq!(count.estimate().unwrap().method(), method);
    }
}

#[test]
fn messages_name_methods_and_not_flags() {
    let message = |count: Count| count.run().unwrap_err().to_string();
    assert_eq!(
        message(Count::new(8).unique(true).place(0, 0)),
        "`unique` cannot be used with `place`"
    );
    assert_eq!(
        message(Count::new(8).method(Method::Recursive).device(nqueens::Device::Gpu)),
        "`device gpu` cannot be used with `method recursive`"
    );
}

#[test]
fn the_other_questions_agree_with_each_other() {
    let count = Count::new(13).symmetry(nqueens::Symmetry::Half).block(0, 2).place(6, 6);
    let (total, solutions) = (count.run().unwrap(), Vec::from_iter(count.solutions().unwrap()));
    assert!(total > 0 && total == solutions.len() as u128);
    let on = |column| solutions.iter().filter(|one| one.columns()[3] == column).count() as u128;
    assert_eq!(count.squares(3..4, |_| {}), Ok(vec![Vec::from_iter((0..13).map(on))]));
    assert!(matches!(count.squares(0..14, |_| {}), Err(Error::OffBoard { .. })));
    assert!(matches!(Count::new(8).unique(true).squares(0..1, |_| {}), Err(Error::Conflict(..))));
    assert_eq!(Count::new(8).unique(true).solutions().unwrap().count(), 12);
    assert_eq!(nqueens::check_solution(&nqueens::any_solution(1000).unwrap()), Ok(()));
}
