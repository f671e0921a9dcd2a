//! Progress, cancellation, outcomes, estimates and messages.

use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use nqueens::{Cancel, Count, Error, Method, Notice, Observer, Resources, Route, Timer};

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
        let cancel = Cancel::new();
        let (sender, reports) = mpsc::channel();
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
    let total = count.run().unwrap();
    let solutions = Vec::from_iter(count.solutions().unwrap());
    assert!(total > 0 && total == solutions.len() as u128);
    let on = |column| solutions.iter().filter(|one| one.columns()[3] == column).count() as u128;
    assert_eq!(count.squares(3..4, |_| {}), Ok(vec![Vec::from_iter((0..13).map(on))]));
    assert!(matches!(count.squares(0..14, |_| {}), Err(Error::OffBoard { .. })));
    assert!(matches!(Count::new(8).unique(true).squares(0..1, |_| {}), Err(Error::Conflict(..))));
    assert_eq!(Count::new(8).unique(true).solutions().unwrap().count(), 12);
    assert_eq!(nqueens::check_solution(&nqueens::any_solution(1000).unwrap()), Ok(()));
}

#[test]
fn a_fallback_is_told_to_the_observer_of_every_call() {
    struct Fallbacks(usize);
    impl Observer for Fallbacks {
        fn notice(&mut self, notice: Notice) {
            self.0 += usize::from(matches!(notice, Notice::FellBack(_)));
        }
    }
    let count = Count::new(14).memory(1);
    let mut heard = Fallbacks(0);
    count.run_observed(&mut heard).unwrap();
    count.estimate_observed(&mut heard).unwrap();
    Timer::new(&count, &mut heard).unwrap();
    assert_eq!(heard.0, 3);
    count.squares_by(0..1, &mut heard, Count::run_observed).unwrap();
    assert!(heard.0 > 3);
}

#[test]
fn only_a_short_search_stands_in_for_the_colour_join() {
    let timer = |n| Timer::new(&Count::new(n).threads(1).memory(1), &mut ());
    assert_eq!(timer(19).unwrap().job().method, Method::Bitmask);
    assert!(matches!(timer(21), Err(Error::TooLittleMemory { .. })));
}

#[test]
fn a_search_is_split_at_two_rows_wherever_that_gives_short_pieces() {
    let split = |count: Count| count.method(Method::Bitmask).job().unwrap().split_rows().unwrap();
    assert_eq!([8, 20, 21, 22, 24].map(|n| split(Count::new(n))), [2, 2, 3, 4, 5]);
    let far = (0..24u32 * 24).map(|at| (at / 24, at % 24)).filter(|(a, b)| a.abs_diff(*b) > 4);
    assert_eq!(split(far.fold(Count::new(24), |count, (a, b)| count.block(a, b))), 2);
    assert_eq!(split(Count::new(24).block(0, 0)), 5);
}

#[test]
fn an_outcome_confirms_only_its_own_problem() {
    let outcome = |count: Count| count.run_observed(&mut ()).unwrap();
    let first = outcome(Count::new(5));
    assert_eq!(first.confirm(&outcome(Count::new(5).route(Route::Second))), Ok(()));
    for other in [Count::new(6), Count::new(5).unique(true)] {
        assert!(matches!(first.confirm(&outcome(other)), Err(Error::Miscount(_))));
    }
}

#[test]
fn a_repeated_run_is_whole_counts_and_lasts_its_length() {
    let on = Resources { threads: Some(3), ..Resources::default() };
    for (count, solutions) in
        [(Count::new(9), 352), (Count::new(9).unique(true), 46), (Count::new(2), 0)]
    {
        let timer = Timer::new(&count, &mut ()).unwrap();
        let once = timer.repeat(&on, Duration::ZERO).unwrap();
        assert_eq!((once.count, once.repeats), (solutions, 1));
        let longer = timer.repeat(&on, Duration::from_millis(30)).unwrap();
        assert_eq!(longer.count, solutions);
        assert!(solutions == 0 || longer.seconds * longer.repeats as f64 >= 0.03);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn threads_are_pinned_only_if_the_system_pinned_them_all() {
    let timer = Timer::new(&Count::new(6), &mut ()).unwrap();
    let pinned = |cores: &[usize]| {
        let on = Resources { threads: Some(2), cores: cores.into(), ..Resources::default() };
        timer.time(&on, drop).unwrap().threads.pinned
    };
    let present = core_affinity::get_core_ids().unwrap()[0].id;
    let absent = 1023;
    assert_eq!([&[present][..], &[present, absent], &[]].map(pinned), [true, false, false]);
}

#[test]
fn a_simulation_gives_work_to_the_threads_that_the_memory_feeds() {
    let length = Duration::from_millis(100);
    for (count, limit) in
        [(Count::new(18), 40 << 20), (Count::new(15).method(Method::Bitmask), 9 << 20)]
    {
        let count = count.threads(24);
        let [free, limited] =
            [1 << 30, limit].map(|bytes| count.clone().memory(bytes).simulate(length).unwrap());
        assert!(free.threads == 24 && free.thread_speed == 1.0 && free.busy > 0.0, "{free:?}");
        assert!(
            limited.threads < 24 && limited.busy <= limited.threads as f64 / 24.0,
            "{limited:?}"
        );
    }
    assert!(matches!(Count::new(12).unique(true).simulate(length), Err(Error::Conflict(..))));
}
