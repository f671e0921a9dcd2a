//! The colour join as the mathematics states it: each cell by a plain search. It knows neither
//! views nor kernels, so it can check any of them, at any size.

use super::class::{Class, Colour, Set, Unit};
use super::limits::Limits;
use crate::board::bits;
use crate::error::Error;
use crate::work::{PieceHandle, Stopped};

/// A cell, as its four sets p, q, s and t.
pub type Cell = [Set; 4];

/// The sum of weight × White × Black over the cells of some units.
pub fn subtotal(limits: &Limits, units: &[Unit], handle: &PieceHandle) -> Result<u128, Stopped> {
    let class = &limits.class;
    let mut sum = 0;
    let [ss, ts] =
        [class.lead_columns, class.other_columns].map(|tracks| Vec::from_iter(tracks.sets()));
    for &Unit { p, q } in units {
        for cell in ss.iter().flat_map(|&s| ts.iter().map(move |&t| [p, q, s, t])) {
            let mut product = u128::from(limits.weight(cell));
            for colour in [Colour::White, Colour::Black] {
                if product > 0 {
                    product *= u128::from(count(class, colour, cell, handle)?);
                }
            }
            sum += product;
        }
    }
    Ok(sum)
}

/// Holds a kernel's count of White(cell) or Black(cell) to the plain one.
pub fn spot_check(
    class: &Class,
    colour: Colour,
    cell: Cell,
    counted: u64,
    handle: &PieceHandle,
) -> Result<(), Error> {
    match count(class, colour, cell, handle)? {
        plain if plain == counted => Ok(()),
        plain => Err(Error::Miscount(format!(
            "a spot check failed: {colour:?}{cell:?} was counted as {counted}, but a plain search finds {plain}; \
             suspect this machine's hardware or this program"
        ))),
    }
}

/// Counts White(cell) or Black(cell).
pub fn count(
    class: &Class,
    colour: Colour,
    [p, q, s, t]: Cell,
    handle: &PieceHandle,
) -> Result<u64, Stopped> {
    let on_board = |of_lead: Set, of_other: Set| {
        let tracks = [(class.lead, of_lead), (class.other, of_other)].into_iter();
        tracks.flat_map(|(tracks, set)| {
            bits(tracks.used_by(colour, set)).map(move |i| 2 * i + tracks.parity)
        })
    };
    let of_colour = |row: u32| 0x5555_5555 << ((row + u32::from(colour == Colour::Black)) % 2);
    let usable = |row: u32| (row, of_colour(row) & class.board.safe_columns(row));
    let mut rows = Vec::from_iter(on_board(p, q).map(usable));
    // Central queens attack the most, so they prune soonest.
    rows.sort_by_key(|&(row, _)| (2 * row + 1).abs_diff(class.n));
    fill(&rows, on_board(s, t).map(|column| 1 << column).sum(), [0, 0], handle)
}

/// The ways to fill some rows, each with its usable columns. `rising` has bit r + c for each queen,
/// and `falling` bit c − r + 31.
fn fill(
    rows: &[(u32, u32)],
    free: u32,
    [rising, falling]: [u64; 2],
    handle: &PieceHandle,
) -> Result<u64, Stopped> {
    let Some((&(row, usable), below)) = rows.split_first() else { return Ok(1) };
    handle.check()?;
    let attacked = (rising >> row | falling >> (31 - row)) as u32;
    let ways = bits(usable & free & !attacked).map(|column| {
        let queen = 1u64 << column;
        fill(
            below,
            free ^ 1 << column,
            [rising | queen << row, falling | queen << (31 - row)],
            handle,
        )
    });
    ways.sum()
}
