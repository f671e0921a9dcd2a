//! What totals are checked against.

use nqueens::{Basis, Count, published_count};

/// Q(n) up to rotation and reflection: sequence A002562.
const UNIQUE: [u128; 27] = [
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1_787,
    9_233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

#[test]
fn the_published_counts_fit_each_other() {
    assert!((1..=27).map(|n| published_count(n, true).unwrap()).eq(UNIQUE));
}

#[test]
fn totals_beyond_the_published_ones_are_held_to_what_is_known() {
    let of = |count: Count, total| Basis::of(&count.job().unwrap().problem, total).ok();
    let bare = |n, total| of(Count::new(n), total);
    let [q28, theirs] = [2_564_269_152_506_723_832, 28_898_919_943_828_158_328];
    assert_eq!(bare(28, q28), Some(Basis::Published));
    assert_eq!(of(Count::new(28).unique(true), (q28 + 1_250_967_232) / 8), Some(Basis::Published));
    for (total, agrees) in [(theirs, true), (theirs + 8, false)] {
        assert_eq!(bare(29, total), Some(Basis::ComputedOnce { theirs, agrees }));
    }
    let q30 = 337 * 10u128.pow(18);
    for (n, total) in [(30, q30), (30, q30 / 1000 * 981), (30, q30 / 1000 * 1019), (31, 12 * q30)] {
        assert_eq!(bare(n, total), Some(Basis::Symmetries));
    }
    assert_eq!(of(Count::new(30).unique(true), q30 / 8), Some(Basis::Symmetries));
    assert_eq!(of(Count::new(30).unique(true), q30), None);
    assert_eq!(of(Count::new(30).place(0, 0), 0), Some(Basis::Nothing));
    for (n, total) in [(30, 0), (30, q30 / 1000 * 978), (30, q30 / 1000 * 1021), (29, 8), (32, q30)]
    {
        assert_eq!(bare(n, total), None, "{n}, {total}");
    }
    for (n, total) in [(28, q28 + 8), (29, theirs + 4), (30, 1), (31, 4), (30, 1 << 110)] {
        assert_eq!(bare(n, total), None);
    }
    let placed = |total| of(Count::new(5).place(0, 0), total);
    assert_eq!([24, 25].map(placed), [Some(Basis::Nothing), None]);
}
