//! A model of what a join costs, from which the kernel, the prefix depth and the batch are chosen.
//!
//! Nothing here can change a count. Sizes are estimated with a fixed seed, and costs are cycles on
//! an AVX-512 core.

use fastrand::Rng;

use super::block::{BLOCK, MAX_STACK, SLOTS};
use super::join::Kernel;
use super::queries::MAX_TAIL;
use crate::colour::math::class::{COLOURS, Colour, Set};
use crate::colour::math::lattice::Lattice;
use crate::colour::math::limits::Limits;
use crate::colour::pieces::RUN;
use crate::simd::LINE;

/// The bytes of histogram that the units of a batch may work on at once. A larger batch shares
/// the cost of slicing more widely, until its strips no longer fit the second-level cache.
const STRIP_CACHE: usize = 1 << 20;

/// What each step of a join costs. Sieving and slicing argue for a shallow prefix, scanning for a
/// deep one, and the rest decides between the kernels.
mod cycles {
    /// For each placement that meets a prefix queen.
    pub const SIEVE: f64 = 0.7;
    pub const LEAF: f64 = 500.0;
    /// For each block.
    pub const SLICE: f64 = 1500.0;
    /// For each unit and block.
    pub const PAIR_TABLE: f64 = 60.0;
    /// For each unit and stack.
    pub const START_SCAN: f64 = 40.0;
    /// For each entry of a query, and each block.
    pub const LOOKUP: f64 = 0.9;
    /// For each query and stack: reading it, and adding a row to the histogram.
    pub const DENSE_QUERY: f64 = 7.0;
    /// For each query and stack.
    pub const SPARSE_QUERY: f64 = 2.0;
    /// For each query and block: noting a hit.
    pub const SPARSE_NOTE: f64 = 1.5;
    /// For each pair that survives.
    pub const SPARSE_PAIR: f64 = 35.0;
}

/// How a unit's join is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JoinShape {
    pub kernel: Kernel,
    /// The queens in the prefix.
    pub depth: usize,
}

/// The typical join of one colour in a class.
struct Side {
    /// The placements in the index, within the limit.
    indexed: f64,
    lanes: f64,
    /// The number of prefixes of each depth. The last is that of the queries, within the limit.
    prefixes: Vec<f64>,
    /// The share of the index that survives a prefix of each depth.
    surviving: Vec<f64>,
}

/// The typical unit of a class.
pub struct Model {
    /// The most units to join at once.
    pub batch: usize,
    sides: [Side; 2],
    /// The share of a run's units that a typical p counts.
    counted: f64,
}

impl Model {
    pub fn new(limits: &Limits) -> Self {
        let Limits { ps, s, t, .. } = limits;
        // The greater p, the more cells go with it, so the typical one is past the middle.
        let p = ps[ps.len() / 4];
        let counted = t.limit(p) as f64 / t.sets.len() as f64;
        let batch = (STRIP_CACHE / (s.limit(p).max(t.limit(p)) * LINE)).clamp(1, RUN);
        let sides = COLOURS.map(|colour| Side::new(limits, colour, p));
        Model { batch, sides, counted }
    }

    /// The shape for each q of a run. Units that share more central rows can afford a deeper
    /// prefix, since they share the slicing.
    pub fn shapes(&self, limits: &Limits, colour: Colour, qs: &[Set]) -> Vec<JoinShape> {
        let lattices = Vec::from_iter(qs.iter().map(|&q| limits.class.lattice_of_q(colour, q)));
        self.plan(&self.sides[colour as usize], &lattices, 0, self.batch).0
    }

    /// The best shapes, and their cost, for units that share their first `depth` rows.
    fn plan(
        &self,
        side: &Side,
        lattices: &[Lattice],
        depth: usize,
        batch: usize,
    ) -> (Vec<JoinShape>, f64) {
        let mut best = (Vec::new(), f64::INFINITY);
        if side.depths().contains(&depth) {
            let units = lattices.len() as f64 * self.counted;
            // A group that is not alone in its batch is cut in two as often as not.
            let groups = (units - 1.0).max(0.0) / batch as f64 + units.min(1.0);
            let (shape, cycles) = side.cheapest(depth..depth + 1, units / groups);
            best = (vec![shape; lattices.len()], cycles * groups);
        }
        if depth + 1 < side.depths().end {
            let mut deeper = (Vec::new(), 0.0);
            for group in lattices.chunk_by(|a, b| a.rows[depth] == b.rows[depth]) {
                let (shapes, cycles) = self.plan(side, group, depth + 1, batch);
                deeper.0.extend(shapes);
                deeper.1 += cycles;
            }
            if deeper.1 < best.1 {
                best = deeper;
            }
        }
        best
    }
}

impl Side {
    fn new(limits: &Limits, colour: Colour, p: Set) -> Self {
        let class = &limits.class;
        let (lanes, rows) = limits.rankings(colour);
        let mut rng = Rng::with_seed(0);
        let of_p = mean_sizes(&limits.ps, &mut rng, |p| class.lattice_of_p(colour, p));
        let mut prefixes = mean_sizes(&Vec::from_iter(class.other.sets()), &mut rng, |q| {
            class.lattice_of_q(colour, q)
        });
        let (queens, tail) = (of_p.len() - 1, prefixes.len() - 1);
        prefixes[tail] *= rows.share(p);

        // A fit to measured rates: a queen needs two free diagonals, and each further queen finds
        // the index's queens crowded on to fewer of them.
        let width = f64::from(class.n) / 2.0;
        let mut surviving = vec![1.0];
        for queen in 0..tail {
            let crowding = 1.0 + 0.7 * queen as f64 / width;
            let free = (1.0 - 0.72 * crowding * queens as f64 / width).max(0.05);
            surviving.push(surviving[queen] * free * free);
        }
        let indexed = of_p[queens] * lanes.share(p);
        Side { indexed, lanes: lanes.limit(p) as f64, prefixes, surviving }
    }

    /// The depths that leave a query a tail that it can hold.
    fn depths(&self) -> std::ops::Range<usize> {
        let queens = self.prefixes.len() - 1;
        queens.saturating_sub(MAX_TAIL)
            ..queens.saturating_sub(MAX_TAIL).max(queens.saturating_sub(2)) + 1
    }

    fn cheapest(&self, depths: std::ops::Range<usize>, units: f64) -> (JoinShape, f64) {
        let shapes = depths.flat_map(|depth| {
            [Kernel::Dense, Kernel::Sparse].map(|kernel| JoinShape { kernel, depth })
        });
        let costed = shapes.map(|shape| (shape, self.cycles(shape, units)));
        costed.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a depth")
    }

    /// The cost of joining `units` units at once.
    fn cycles(&self, JoinShape { kernel, depth }: JoinShape, units: f64) -> f64 {
        let queens = self.prefixes.len() - 1;
        let (queries, lookups) = (self.prefixes[queens], (queens - depth) as f64 - 1.0);
        let windows = (self.lanes / kernel.window() as f64 + 0.4).max(1.0);
        let survivors = self.indexed * self.surviving[depth];
        let (blocks, for_each_stack, for_each_block, for_each_pair) = match kernel {
            Kernel::Dense => {
                // The longest lane of a window sets its blocks.
                let mean = survivors / self.lanes;
                let longest = 1.5 * mean + 2.5 * mean.sqrt();
                ((longest / SLOTS as f64 + 0.5).max(1.0), cycles::DENSE_QUERY, 0.0, 0.0)
            }
            Kernel::Sparse => (
                (survivors / windows / BLOCK as f64 + 0.5).max(1.0),
                cycles::SPARSE_QUERY,
                cycles::SPARSE_NOTE,
                cycles::SPARSE_PAIR,
            ),
        };
        let stacks = (blocks / MAX_STACK as f64 + 0.4).max(1.0);
        let sieved: f64 =
            (0..depth).map(|d| self.prefixes[d + 1] * self.indexed * self.surviving[d]).sum();
        let leaves = windows * self.prefixes[depth];
        let shared = cycles::SIEVE * sieved + leaves * (cycles::LEAF + cycles::SLICE * blocks);
        let starts = leaves * (stacks * cycles::START_SCAN + blocks * cycles::PAIR_TABLE);
        let for_each_block = for_each_block + cycles::LOOKUP * lookups;
        let scans = windows * queries * (stacks * for_each_stack + blocks * for_each_block);
        let pairs = queries * self.indexed * self.surviving[queens];
        shared + units * (starts + scans + pairs * for_each_pair)
    }
}

/// The placements of 0, 1, 2… queens, for a random one of these sets of rows.
fn mean_sizes(sets: &[Set], rng: &mut Rng, lattice: impl Fn(Set) -> Lattice) -> Vec<f64> {
    const SAMPLES: usize = 16;
    let samples = Vec::from_iter(
        (0..SAMPLES).map(|i| lattice(sets[i * sets.len() / SAMPLES]).estimate_sizes(16, rng)),
    );
    let mean =
        |queens: usize| samples.iter().map(|sizes| sizes[queens]).sum::<f64>() / SAMPLES as f64;
    (0..samples[0].len()).map(mean).collect()
}
