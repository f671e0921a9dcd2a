//! A batch, as the words that the kernels read. `kernels.cu` explains their structs.

use fastrand::Rng;

use crate::board::bits;
use crate::colour::math::class::{COLOURS, Colour, Set};
use crate::colour::math::lattice::Lattice;
use crate::colour::math::orbit::{Images, full_weight};
use crate::colour::plan::{Batch, CoreLayout, Join, Layout, NO_TARGET, TailLength};

const NONE: u32 = u32::MAX;

/// The kernels' `Join`. Lists are named by their offsets among the words.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct JoinHeader {
    steps: u32,
    lanes: u32,
    units: u32,
    pub unit_count: u32,
    pub target_count: u32,
    pair_starts: u32,
    seed_list: u32,
    pub depths: u32,
    pub tail_rows: u32,
    pub checked_lane: u32,
    pub fullest_unit: u32,
    pub picked_unit: u32,
    pub picked_target: u32,
    ss: u32,
    ts: u32,
    black_target_count: u32,
    full_weight: u32,
    unused: u32,
}

pub struct Description {
    pub words: Vec<u32>,
    /// White's and black's.
    pub joins: [JoinHeader; 2],
}

struct Step {
    first_square: u64,
    allowed: Set,
    depth: u32,
    parent: u32,
    sibling: u32,
    /// The offset of its column sets, and their number.
    sets: [u32; 2],
    makes_seeds: bool,
    core: u32,
}

/// No number in a description is near 2^32, but none may wrap unseen.
pub fn word(number: usize) -> u32 {
    u32::try_from(number).expect("a description has a few million words at most")
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// A `Unit`, an `S` or a `T`.
fn part(images: &Images, ties: bool, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> + use<> {
    images.0.into_iter().flat_map(halves).chain([ties.into(), a, b, 0])
}

impl Description {
    /// Both of the batch's joins have cores, with short tails.
    pub fn new(batch: &Batch) -> Self {
        assert!(COLOURS.iter().all(|&colour| batch.join(colour).tail_length == TailLength::Short));
        let mut description = Description { words: Vec::new(), joins: Default::default() };
        let mut rng = Rng::with_seed(batch.seed());
        description.joins = COLOURS.map(|colour| description.add_join(batch, colour, &mut rng));
        description.add_product(batch);
        description
    }

    /// Returns the list's offset, which suits words of 64 bits too.
    fn add(&mut self, list: impl IntoIterator<Item = u32>) -> u32 {
        let offset = self.words.len().next_multiple_of(2);
        self.words.resize(offset, 0);
        self.words.extend(list);
        word(offset)
    }

    fn add_sets(&mut self, sets: &[Set]) -> [u32; 2] {
        [self.add(sets.iter().copied()), word(sets.len())]
    }

    fn add_join(&mut self, batch: &Batch, colour: Colour, rng: &mut Rng) -> JoinHeader {
        let (join, &Batch { limits, p, qs, .. }) = (batch.join(colour), batch);
        let (layout, steps) = (Layout::new(join), join.of_p.rows.len() + join.cores[0].rows.len());
        let unit = |(place, &q)| {
            let (first, second) = (layout.line(place, 0), layout.line(place, 1));
            let images = Images::of_unit(&limits.class, p, q);
            part(&images, limits.unit_ties(p, q), [first, second - first].map(word))
        };
        let (unit_count, target_count) = (word(qs.len()), word(join.targets.len()));
        JoinHeader {
            steps: self.add_steps(join, &layout),
            lanes: self.add(join.lanes.iter().copied()),
            units: self.add(qs.iter().enumerate().flat_map(unit)),
            unit_count,
            target_count,
            pair_starts: self.add_pairs(join),
            seed_list: (1 << join.of_p.rows.len()) - 1,
            depths: word(steps.max(join.of_p.rows.len() + 1)),
            tail_rows: word(layout.cores.iter().map(|core| core.rows.len()).fold(0, usize::max)),
            checked_lane: rng.u32(..word(join.lanes.len())),
            fullest_unit: rng.u32(..unit_count),
            picked_unit: rng.u32(..unit_count),
            picked_target: rng.u32(..target_count),
            ..JoinHeader::default()
        }
    }

    fn add_steps(&mut self, join: &Join, layout: &Layout) -> u32 {
        let (mut steps, seed_rows) = (Vec::new(), join.of_p.rows.len());
        let step = |lattice: &Lattice, row: Option<u32>, sets| Step {
            first_square: row.map_or(0, |row| lattice.queen(row, 0)),
            allowed: row.map_or(0, |row| lattice.allowed_columns(row)),
            depth: 0,
            parent: NONE,
            sibling: NONE,
            sets,
            makes_seeds: false,
            core: NONE,
        };
        // The places of the steps from the first down to the latest.
        let mut path = Vec::new();
        let mut push = |steps: &mut Vec<Step>, above: usize, step: Step| {
            if let Some(&elder) = path.get(above) {
                steps[elder as usize].sibling = word(steps.len());
            }
            path.truncate(above);
            let parent = path.last().copied().unwrap_or(NONE);
            path.push(word(steps.len()));
            steps.push(Step { depth: word(above + 1), parent, ..step });
        };
        for (above, &row) in join.of_p.rows.iter().enumerate() {
            let sets = (0..1 << seed_rows).filter(|set: &Set| set.count_ones() == word(above + 1));
            let sets = self.add_sets(&Vec::from_iter(sets));
            push(
                &mut steps,
                above,
                Step { makes_seeds: true, ..step(&join.of_p, Some(row), sets) },
            );
        }
        let sets = Vec::from_iter(join.column_sets.iter().map(|sets| self.add_sets(sets)));
        let mut earlier: &[u32] = &[];
        for (core, layout) in join.cores.iter().zip(&layout.cores) {
            let shared = earlier.iter().zip(&core.rows).take_while(|(a, b)| a == b).count();
            for (above, &row) in core.rows.iter().enumerate().skip(shared) {
                push(&mut steps, seed_rows + above, step(&join.of_q, Some(row), sets[above + 1]));
            }
            if core.rows.is_empty() {
                push(&mut steps, seed_rows, step(&join.of_q, None, sets[0]));
            }
            steps.last_mut().expect("a core has a step").core = self.add_core(&join.of_q, layout);
            earlier = &core.rows;
        }
        self.add(steps.into_iter().flat_map(|step| {
            let Step { allowed, depth, parent, sibling, sets: [sets, count], core, .. } = step;
            let [low, high] = halves(step.first_square);
            [low, high, allowed, depth, parent, sibling, sets, count, step.makes_seeds.into(), core]
        }))
    }

    fn add_core(&mut self, lattice: &Lattice, layout: &CoreLayout) -> u32 {
        let rows = self.add(layout.rows.iter().map(|&row| {
            let (rising, falling) = lattice.first_diagonals(row);
            rising | falling << 8 | lattice.allowed_columns(row) << 16
        }));
        let (all, lines) = (&layout.tails, layout.lines(0));
        let tails = self.add(all.iter().map(|tail| {
            let [a, b] = [tail.trailing_zeros(), tail.ilog2()];
            let [first, second] = [a, b].map(|row| 16 * word(layout.place(row)));
            first | second << 8 | (a.abs_diff(b) / 2) << 16
        }));
        let (row_count, tail_count) = (word(layout.rows.len()), word(all.len()));
        self.add([
            rows,
            row_count,
            tails,
            tail_count,
            u32::div_ceil(1 << 20, tail_count),
            word(lines.start),
        ])
    }

    /// For each column set of a whole core, the pairs of columns that make it a target.
    fn add_pairs(&mut self, join: &Join) -> u32 {
        let mut starts = Vec::new();
        for &set in join.column_sets.last().expect("the empty set is always there") {
            starts.push(word(self.words.len()));
            let free = join.of_q.all_columns() ^ set;
            for y in bits(free) {
                for x in bits(free & ((1 << y) - 1)) {
                    match join.target_of[(set | 1 << x | 1 << y) as usize] {
                        NO_TARGET => {}
                        target => self.words.push(x | y << 4 | u32::from(target) << 8),
                    }
                }
            }
        }
        starts.push(word(self.words.len()));
        self.add(starts)
    }

    /// Tells white's lanes and targets where black keeps the counts of their cells.
    fn add_product(&mut self, batch: &Batch) {
        let &Batch { limits, p, ref white, ref black, mirrors, .. } = batch;
        let (lead, other) = (limits.class.lead, limits.class.other);
        let ss = self.add(white.lanes.iter().flat_map(|&s| {
            let rank = usize::from(limits.s.rank(Colour::White, s));
            let images = [s, if mirrors { lead.reversed(s) } else { s }];
            let targets = images.map(|s| black.target_of[lead.complement(s) as usize].into());
            part(&limits.s.images[rank], limits.s_ties(p, rank), targets)
        }));
        let mut lane_of = vec![None; 1 << other.width];
        for (lane, &columns) in (0..).zip(&black.lanes) {
            lane_of[other.complement(columns) as usize] = Some(lane);
        }
        let ties = limits.t_ties(p);
        let ts = self.add(white.targets.iter().flat_map(|&t| {
            let rank = usize::from(limits.t.rank(Colour::White, t));
            let lane = match lane_of[t as usize] {
                Some(lane) => [lane, 0],
                None => {
                    [lane_of[other.reversed(t) as usize].expect("t or its image has a lane"), 1]
                }
            };
            part(&limits.t.images[rank], ties.contains(&rank), lane)
        }));
        let [of_white, of_black] = &mut self.joins;
        let (black_target_count, full_weight) = (of_black.target_count, full_weight(&limits.class));
        *of_white = JoinHeader { ss, ts, black_target_count, full_weight, ..*of_white };
    }
}
