//! Published counts. They check an answer, and never give one.
//!
//! The figures are from the On-Line Encyclopedia of Integer Sequences (oeis.org, CC BY-SA 4.0).

/// Q(n) for n = 1 to 27 is sequence A000170. Q(28) is from github.com/peterallenwebb/pnqueens and
/// github.com/SergeyChere/colorsplit-nqueens, which agree.
const ALL: [u128; 28] = [
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
    2_564_269_152_506_723_832,
];

/// Q(29), from github.com/peterallenwebb/pnqueens alone.
const ALL_OF_29: u128 = 28_898_919_943_828_158_328;

/// The solutions that a half turn leaves unchanged: sequence A032522.
const HALF_TURN: [u128; 32] = [
    1,
    0,
    0,
    2,
    2,
    4,
    8,
    4,
    16,
    12,
    48,
    80,
    136,
    420,
    1_240,
    3_000,
    8_152,
    18_104,
    44_184,
    144_620,
    375_664,
    1_250_692,
    3_581_240,
    11_675_080,
    34_132_592,
    115_718_268,
    320_403_024,
    1_250_901_440,
    3_600_075_088,
    14_589_438_024,
    43_266_334_696,
    181_254_386_312,
];

/// The solutions that a quarter turn leaves unchanged: sequence A033148.
const QUARTER_TURN: [u128; 32] = [
    1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3_328, 3_264, 0, 0,
    32_896, 43_776, 0, 0, 406_784,
];

/// The published count of the solutions that a half turn leaves unchanged, if there is one.
pub fn half_turn(n: u32) -> Option<u128> {
    of_size(&HALF_TURN, n)
}

/// The published count of the solutions that a quarter turn leaves unchanged, if there is one.
pub fn quarter_turn(n: u32) -> Option<u128> {
    of_size(&QUARTER_TURN, n)
}

/// The published number of solutions, or with `unique` of those up to symmetry, if there is one.
/// It is for checking an answer.
pub fn count(n: u32, unique: bool) -> Option<u128> {
    let all = of_size(&ALL, n)?;
    // This gives sequence A002562. At n = 1 the reflections leave the solution unchanged too.
    Some(if unique { (all + symmetric_share(n)?).div_ceil(8) } else { all })
}

/// What Burnside's lemma adds to the count of all solutions, before it divides by 8.
pub fn symmetric_share(n: u32) -> Option<u128> {
    Some(half_turn(n)? + 2 * quarter_turn(n)?)
}

/// A count of all solutions that has been published, but that nobody has confirmed.
pub fn computed_once(n: u32) -> Option<u128> {
    (n == 29).then_some(ALL_OF_29)
}

fn of_size(counts: &[u128], n: u32) -> Option<u128> {
    counts.get(n.checked_sub(1)? as usize).copied()
}
