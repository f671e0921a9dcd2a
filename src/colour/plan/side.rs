//! One colour's half of a batch.

use super::Tuning;
use super::cover::{TailLength, cover};
use super::join::Join;
use super::lanes::{self, Family, Lane, MOST_SHARING, SHARINGS, Wanted};
use super::lattice::{self, Lattice};
use super::view::{Of, Sharing, View, Window};
use crate::colour::math::class::{COLOURS, Class, Colour, Set, Unit};
use crate::colour::math::limits::{Columns, Limits};
use crate::simd::LANES;

/// On smaller odd boards a wider window costs more than shifts save: 13% more at n = 19. At n = 18
/// it costs 5%, which is the price of a self-test that reaches every view.
const SMALLEST_ODD_WITH_SHIFTS: u32 = 23;

pub struct Side {
    /// The joins. They have the same rows, and between them their lanes serve each column set once.
    pub joins: Vec<Join>,
    pub rows: Rows,
    pub groups: Vec<Group>,
}

/// Up to 32 lanes of one join, which are searched together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub join: usize,
    pub first_lane: usize,
}

/// One colour's rows in the lattice of q.
pub struct Rows {
    window: Window,
    /// The row sets. Two units can have the same one, if one of them has it in the mirror.
    pub sets: Vec<Set>,
    /// For each unit, the index of its row set.
    pub of_unit: Vec<usize>,
}

impl Rows {
    pub(super) fn new(class: &Class, colour: Colour, units: &[Unit]) -> Self {
        let p = units[0].p;
        let mut sets = Vec::new();
        let mirrors = units.iter().any(|unit| unit.p != p);
        let window = Window::new(class.lead, class.other, Sharing { mirrors, shifts: 1 });
        let of_unit = Vec::from_iter(units.iter().map(|unit| {
            let view = View { mirrored: unit.p != p, shift: 0 };
            let set = window.lay(view, class.other.used_by(colour, unit.q));
            if sets.last() != Some(&set) {
                sets.push(set);
            }
            sets.len() - 1
        }));
        Rows { window, sets, of_unit }
    }
}

impl Side {
    pub(super) fn new(
        class: &Class,
        colour: Colour,
        units: &[Unit],
        columns: [&[Columns]; 2],
        tuning: Tuning,
    ) -> Self {
        let p = units[0].p;
        let rows = Rows::new(class, colour, units);
        let any_rows = rows.sets.iter().fold(0, |any, rows| any | rows);
        let lattices = |family: &Family| {
            [(Of::P, class.lead.used_by(colour, p)), (Of::Q, any_rows)].map(|(of, its_rows)| {
                Lattice::new(&class.board, of, [&rows.window, &family.window], its_rows)
            })
        };

        let families = families(class, colour, &rows.window, columns, tuning);
        let has_room = rows.sets[0].count_ones() as usize >= tuning.longest_tail.rows();
        let tail_length = if has_room { tuning.longest_tail } else { TailLength::Short };
        let counts = families.iter().map(|family| family.lanes.len() * family.targets.len()).sum();
        let heads = cover(&lattices(&families[0]), &rows.sets, tail_length, counts);
        let join = |family| Join::new(lattices(&family), family, &heads, tail_length);
        let joins = Vec::from_iter(families.into_iter().map(join));
        let groups = joins.iter().enumerate().flat_map(|(index, join)| {
            (0..join.lanes.len())
                .step_by(LANES)
                .map(move |first_lane| Group { join: index, first_lane })
        });
        Side { groups: groups.collect(), joins, rows }
    }

    pub fn lanes(&self, Group { join, first_lane }: Group) -> &[Lane] {
        let rest = &self.joins[join].lanes[first_lane..];
        &rest[..rest.len().min(LANES)]
    }
}

/// The lanes with the views that were asked for, or else with those that should be fastest.
fn families(
    class: &Class,
    colour: Colour,
    rows: &Window,
    [ss, ts]: [&[Columns]; 2],
    tuning: Tuning,
) -> Vec<Family> {
    let wanted =
        [(class.lead_columns, ss), (class.other_columns, ts)].map(|(tracks, all)| Wanted {
            tracks,
            sets: all.iter().map(|columns| tracks.used_by(colour, columns.set)).collect(),
        });
    let seeds = &wanted[colour as usize];
    let other = &wanted[1 - colour as usize];
    let fits = |&sharing: &Sharing| {
        sharing == Sharing::NONE
            || class.is_bare
                && lattice::fits(rows, &Window::new(seeds.tracks, other.tracks, sharing))
    };
    let mut fitting = SHARINGS.into_iter().filter(fits);
    let of = |sharing| lanes::families(seeds, other, sharing);
    let may_shift = !class.is_odd() || class.n >= SMALLEST_ODD_WITH_SHIFTS;
    let pays = |sharing: &Sharing| sharing.shifts == 1 || may_shift;
    let best = match tuning.sharing {
        Some(asked) => fitting
            .rfind(|sharing| sharing.shifts <= asked.shifts && sharing.mirrors <= asked.mirrors)
            .map(of),
        None => fitting.filter(pays).map(of).min_by_key(|families| {
            let groups = if colour == Colour::Black { lanes::groups(families) } else { 0 };
            (groups.saturating_sub(tuning.most_black_groups), lanes::cost(families))
        }),
    };
    best.expect("the board itself fits")
}

/// The most that any batch of some classes has, which decides the size of its memory.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub n: u32,
    /// The columns of a lattice, and the targets of a join.
    pub width: u32,
    pub targets: usize,
    /// The cells of a unit.
    pub cells: usize,
    /// Black's groups, under the views that should be fastest.
    pub black_groups: usize,
}

impl Extent {
    pub fn of<'a>(classes: impl IntoIterator<Item = &'a Limits>) -> Self {
        let mut most = Extent { n: 1, width: 1, targets: 1, cells: 1, black_groups: 1 };
        for limits in classes.into_iter().filter(|limits| limits.class.has_tails()) {
            let class = &limits.class;
            let mirrors = limits.pairs_rows;
            let columns @ [ss, ts] = limits.all_columns();
            let rows = Window::new(class.lead, class.other, Sharing { mirrors, shifts: 1 });
            let of = |colour, sharing| {
                families(class, colour, &rows, columns, Tuning { sharing, ..Tuning::SHORT })
            };
            for family in COLOURS.into_iter().flat_map(|colour| of(colour, Some(MOST_SHARING))) {
                most.width = most.width.max(family.window.tracks(Of::Q).1).max(class.n.div_ceil(2));
                most.targets = most.targets.max(family.targets.len());
            }
            most.black_groups = most.black_groups.max(lanes::groups(&of(Colour::Black, None)));
            most.n = most.n.max(class.n);
            most.cells = most.cells.max(ss.len() * ts.len());
        }
        most
    }

    /// The most rows in which the tails of one head can lie.
    pub fn tail_rows(&self) -> u32 {
        self.n / 2 + 1
    }
}
