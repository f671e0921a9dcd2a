//! The plain calls, the traits of their types, and their errors.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::FusedIterator;
use std::panic::{RefUnwindSafe, UnwindSafe};

use nqueens::{Count, Error, Method, Simd, Solution, Solutions};

#[test]
fn types_can_be_shared_and_compared() {
    fn shared<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn value<T: Copy + Eq + Hash + Display>() {}
    fn error<T: std::error::Error + Clone + Eq>() {}
    fn iterator<T: FusedIterator<Item = Solution>>() {}
    shared::<(Count, Error, Method, Simd, Solution, Solutions)>();
    value::<Method>();
    value::<Simd>();
    value::<Solution>();
    error::<Error>();
    iterator::<Solutions>();
    assert_eq!(Count::new(6).clone().run(), Ok(4));
}

#[test]
fn counts() {
    let count: fn(u32) -> Result<u128, Error> = nqueens::count;
    assert_eq!(count(8), Ok(92));
    let methods = [Method::Colour, Method::Bitmask, Method::Iterative, Method::Recursive];
    for method in methods {
        let count = Count::new(9).method(method).threads(2).simd(Simd::Portable).memory(1u64 << 30);
        assert_eq!((count.run(), count.unique(true).run()), (Ok(352), Ok(46)));
    }
    assert_eq!(Count::new(8).place(0, 0).run(), Ok(4));
    assert_eq!(Count::new(14).memory(1).run(), Ok(365_596));
    assert_eq!(
        methods.map(|method| method.to_string()),
        ["colour", "bitmask", "iterative", "recursive"]
    );

    let simds = [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable];
    assert_eq!(simds.map(|simd| simd.to_string()), ["avx512", "avx2", "neon", "portable"]);
}

#[test]
fn solutions() {
    let all: Vec<Solution> = nqueens::solutions(6).unwrap().collect();
    assert!(BTreeSet::from_iter(&all).into_iter().eq(&all));
    assert_eq!(HashSet::<&Solution>::from_iter(&all).len(), 4);
    let columns: &[u8] = all[0].columns();
    assert_eq!((columns, &*all[0].to_string()), (&[1, 3, 5, 0, 2, 4][..], "1 3 5 0 2 4"));
    let completions: Solutions = nqueens::completions(8, &[(0, 0)]).unwrap();
    assert_eq!(completions.count(), 4);
}

#[test]
fn errors_say_what_was_wrong() {
    let error = |count: Count| count.run().unwrap_err();
    let eight = || Count::new(8);
    assert_eq!(error(Count::new(33)), Error::Size(33));
    assert_eq!(error(eight().threads(0)), Error::Threads(0));
    assert!(matches!(error(eight().place(8, 1)), Error::OffBoard { square: (8, 1), n: 8, .. }));
    assert_eq!(error(eight().place(0, 0).place(1, 1)), Error::Attack((0, 0), (1, 1)));
    assert!(matches!(error(eight().place(0, 0).unique(true)), Error::Conflict(..)));
    let foreign = if cfg!(target_arch = "aarch64") { Simd::Avx2 } else { Simd::Neon };
    assert_eq!(error(eight().simd(foreign)), Error::MissingSimd(foreign));
    let short = error(Count::new(20).method(Method::Colour).memory(1));
    assert!(matches!(short, Error::TooLittleMemory { needed: 2u64.., limit: 1u64, .. }));
}
