//! A batch, as the words that the kernels read. `kernels.cu` explains their structs.

use fastrand::Rng;

use crate::board::bits;
use crate::colour::math::class::{COLOURS, Colour, Set};
use crate::colour::math::limits::Columns;
use crate::colour::math::orbit::Images;
use crate::colour::plan::{
    Batch, HeadLayout, Join, Lattice, MAX_TRACKS, MOST_VIEWS, NO_TARGET, TailLength,
};

const NONE: u32 = u32::MAX;

// The kernels have the same.
const _: () = assert!(MAX_TRACKS == 17 && MOST_VIEWS == 4);

/// The kernels' `Join`. Lists are named by their offsets among the words.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct JoinHeader {
    steps: u32,
    lanes: u32,
    row_sets: u32,
    targets: u32,
    pair_starts: u32,
    seed_list: u32,
    pub depths: u32,
    pub tail_rows: u32,
    tallies: u32,
}

/// The kernels' `Cells`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Cells {
    units: u32,
    unit_count: u32,
    ss: [u32; 2],
    ts: [u32; 2],
    black_row_sets: u32,
    full_weight: u32,
    pub checked_s: u32,
    pub checked_cell: u32,
}

pub struct Description<'a> {
    /// The batch that is described. The kernels have short tails only, and keep black's counts by
    /// cell, whatever its groups.
    pub batch: Batch<'a>,
    pub words: Vec<u32>,
    /// The headers of white's joins, and of black's.
    pub joins: [Vec<JoinHeader>; 2],
    pub cells: Cells,
}

struct Words(Vec<u32>);

struct SearchRow {
    first_square: u64,
    allowed: Set,
    depth: u32,
    parent: u32,
    sibling: u32,
    /// The offset of the row's column sets, and their number.
    sets: [u32; 2],
    makes_seeds: bool,
    head: u32,
}

/// A number as a word of a description. No number in a description is near 2^32, but none may wrap
/// unseen.
pub fn word(number: usize) -> u32 {
    u32::try_from(number).expect("a description has a few million words at most")
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// The words of the kernels' `Part`, which is a unit, an s or a t of a cell.
fn part(images: &Images, ties: bool, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> + use<> {
    images.0.into_iter().flat_map(halves).chain([ties.into(), a, b, 0])
}

impl<'a> Description<'a> {
    pub fn new(batch: Batch<'a>) -> Self {
        let mut words = Words(Vec::new());
        let joins = COLOURS.map(|colour| {
            batch
                .side(colour)
                .joins
                .iter()
                .map(|join| words.add_join(&batch, colour, join))
                .collect()
        });
        Description { cells: words.add_cells(&batch), words: words.0, joins, batch }
    }

    /// The number of lanes in all joins.
    pub fn lanes(&self) -> usize {
        self.batch.sides.iter().flat_map(|side| &side.joins).map(|join| join.lanes.len()).sum()
    }
}

impl Words {
    /// Appends a list, and returns its offset, which suits words of 64 bits too.
    fn add(&mut self, list: impl IntoIterator<Item = u32>) -> u32 {
        let offset = self.0.len().next_multiple_of(2);
        self.0.resize(offset, 0);
        self.0.extend(list);
        word(offset)
    }

    fn add_sets(&mut self, sets: &[Set]) -> [u32; 2] {
        [self.add(sets.iter().copied()), word(sets.len())]
    }

    fn add_cells(&mut self, batch: &Batch) -> Cells {
        let Batch { limits, units, columns: [ss, ts], sides } = batch;
        let mut add_columns = |all: &[Columns]| {
            let part = |columns: &Columns| {
                part(&columns.images, limits.columns_tie(units[0].p, columns), [0; 2])
            };
            [self.add(all.iter().flat_map(part)), word(all.len())]
        };
        let unit = |(index, &unit)| {
            let row_sets = sides.each_ref().map(|side| word(side.rows.of_unit[index]));
            part(&limits.images(unit), limits.unit_ties(unit), row_sets)
        };
        let mut rng = Rng::with_seed(batch.seed());
        Cells {
            ss: add_columns(ss),
            ts: add_columns(ts),
            units: self.add(units.iter().enumerate().flat_map(unit)),
            unit_count: word(units.len()),
            black_row_sets: word(batch.side(Colour::Black).rows.sets.len()),
            full_weight: limits.full_weight(),
            checked_s: rng.u32(..word(ss.len())),
            checked_cell: rng.u32(..word(ts.len() * units.len())),
        }
    }

    fn add_join(&mut self, batch: &Batch, colour: Colour, join: &Join) -> JoinHeader {
        assert!(join.tail_length == TailLength::Short);
        let layout = &join.layout;
        let seed_rows = join.of_p.rows.len();
        let lanes = join.lanes.iter().flat_map(|lane| {
            [lane.set].into_iter().chain(lane.serves.map(|set| set.map_or(NONE, u32::from)))
        });
        let row_sets = (0..batch.side(colour).rows.sets.len()).flat_map(|row_set| {
            let (first, step) = layout.row_set(row_set);
            [first, step].map(word)
        });
        let class = &batch.limits.class;
        let [ss, ts] = batch.columns;
        let (tracks, others) = match colour {
            Colour::White => (class.other_columns, ts),
            Colour::Black => (class.lead_columns, ss),
        };
        let targets = join.views.iter().flat_map(|&view| {
            others.iter().map(move |other| {
                let target = join.target(view, tracks.used_by(colour, other.set));
                assert!(target != NO_TARGET, "a join has a target for each view of each set");
                target.into()
            })
        });
        let tail_rows = layout.heads.iter().map(|head| head.tail_rows.len());
        JoinHeader {
            steps: self.add_steps(join),
            lanes: self.add(lanes),
            row_sets: self.add(row_sets),
            targets: self.add(targets),
            pair_starts: self.add_pairs(join),
            seed_list: (1 << seed_rows) - 1,
            depths: word(seed_rows + layout.heads[0].rows.len().max(1)),
            tail_rows: word(tail_rows.fold(0, usize::max)),
            tallies: word(layout.tallies),
        }
    }

    fn add_steps(&mut self, join: &Join) -> u32 {
        let mut steps = Vec::new();
        let seed_rows = join.of_p.rows.len();
        let step = |lattice: &Lattice, row: Option<u32>, sets| SearchRow {
            first_square: row.map_or(0, |row| lattice.queen(row, 0)),
            allowed: row.map_or(0, |row| lattice.allowed_columns(row)),
            depth: 0,
            parent: NONE,
            sibling: NONE,
            sets,
            makes_seeds: false,
            head: NONE,
        };
        // The places of the steps from the first down to the latest.
        let mut path = Vec::new();
        let mut push = |steps: &mut Vec<SearchRow>, above: usize, step: SearchRow| {
            if let Some(&elder) = path.get(above) {
                steps[elder as usize].sibling = word(steps.len());
            }
            path.truncate(above);
            let parent = path.last().copied().unwrap_or(NONE);
            path.push(word(steps.len()));
            steps.push(SearchRow { depth: word(above + 1), parent, ..step });
        };
        for (above, &row) in join.of_p.rows.iter().enumerate() {
            let sets = (0..1 << seed_rows).filter(|set: &Set| set.count_ones() == word(above + 1));
            let sets = self.add_sets(&Vec::from_iter(sets));
            push(
                &mut steps,
                above,
                SearchRow { makes_seeds: true, ..step(&join.of_p, Some(row), sets) },
            );
        }
        let sets = Vec::from_iter(join.column_sets.iter().map(|sets| self.add_sets(sets)));
        let mut earlier: &[u32] = &[];
        for head in &join.layout.heads {
            let shared = earlier.iter().zip(&head.rows).take_while(|(a, b)| a == b).count();
            for (above, &row) in head.rows.iter().enumerate().skip(shared) {
                push(&mut steps, seed_rows + above, step(&join.of_q, Some(row), sets[above + 1]));
            }
            if head.rows.is_empty() {
                push(&mut steps, seed_rows, step(&join.of_q, None, sets[0]));
            }
            steps.last_mut().expect("a head has a step").head = self.add_head(&join.of_q, head);
            earlier = &head.rows;
        }
        self.add(steps.into_iter().flat_map(|step| {
            let SearchRow { allowed, depth, parent, sibling, sets: [sets, count], head, .. } = step;
            let [low, high] = halves(step.first_square);
            [low, high, allowed, depth, parent, sibling, sets, count, step.makes_seeds.into(), head]
        }))
    }

    fn add_head(&mut self, lattice: &Lattice, head: &HeadLayout) -> u32 {
        assert!(lattice.width <= 16 || !head.rows.is_empty(), "the kernels take 16 free columns");
        let rows = self.add(head.tail_rows.iter().map(|&row| {
            let (rising, falling) = lattice.first_diagonals(row);
            rising | falling << 6 | lattice.allowed_columns(row) << 12
        }));
        let tails = self.add(head.tails.iter().map(|tail| {
            let [a, b] = [tail.trailing_zeros(), tail.ilog2()];
            let [first, second] = [a, b].map(|row| word(MAX_TRACKS * head.index_of(row)));
            first | second << 10 | (b - a) << 20
        }));
        let row_count = word(head.tail_rows.len());
        let tail_count = word(head.tails.len());
        let per_tail = u32::div_ceil(1 << 24, tail_count);
        let first_tally = word(head.tallies(0).start);
        self.add([rows, row_count, tails, tail_count, per_tail, first_tally])
    }

    /// For each column set of a whole head, the pairs of columns that make it a target.
    fn add_pairs(&mut self, join: &Join) -> u32 {
        let mut starts = Vec::new();
        for &set in join.column_sets.last().expect("the empty set is always there") {
            starts.push(word(self.0.len()));
            let free = join.of_q.all_columns() ^ set;
            for y in bits(free) {
                for x in bits(free & ((1 << y) - 1)) {
                    match join.target_of[(set | 1 << x | 1 << y) as usize] {
                        NO_TARGET => {}
                        target => self.0.push(x | y << 8 | u32::from(target) << 16),
                    }
                }
            }
        }
        starts.push(word(self.0.len()));
        self.add(starts)
    }
}
