//! How the colour join divides the memory that it may use.

use fastrand::Rng;

use super::index::Index;
use super::tuning::Model;
use crate::colour::math::class::{COLOURS, Class};
use crate::colour::math::lattice::{Lattice, central_first};
use crate::colour::math::limits::Limits;
use crate::colour::pieces::{ClassPieces, Numbering, RUN};
use crate::error::Error;
use crate::simd::LINE;

/// The program itself, with the runner's record of the pieces.
pub const BASE: usize = 10 << 20;

/// A thread's stack and tables.
pub const THREAD: usize = 1 << 19;

/// For each placement of an index: its copy in a window, and the survivors of each prefix queen.
pub const SIEVE_BYTES: usize = 13;

/// The allocator keeps some of what is freed, so only this many fifths of the limit are planned.
const USABLE_FIFTHS: usize = 4;

/// Keeping a class's indexes saves building them for each run of q. That counts only where pieces
/// are short, so it is not worth more memory than this.
const MOST_FOR_INDEXES: usize = 192 << 20;

/// Upper estimates, in bytes, of what a class needs.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// The two indexes of a p.
    pub indexes: usize,
    /// The two lists of queries of a q.
    pub queries: usize,
    /// The two histograms of a unit.
    pub histograms: usize,
    /// What building and sieving an index take on top.
    scratch: usize,
}

impl Needs {
    pub fn of(limits: &Limits) -> Self {
        let class = &limits.class;
        let any_p = limits.ps[0];
        let of_p = COLOURS.map(|colour| longest_list(class, &class.lattice_of_p(colour, any_p)));
        let of_q = COLOURS
            .map(|colour| longest_list(class, &class.lattice_of_q(colour, limits.t.sets[0])));
        let cells =
            limits.s.sets.len().next_multiple_of(LINE) * limits.t.sets.len().next_multiple_of(LINE);
        // At n = 28 a cell's mean count is about 200, so two planes hold the counts up to there.
        // The sparse kernel's pending additions take up to one more.
        let planes = if class.n > 28 { 4 } else { 3 };
        Needs {
            indexes: size_of::<u64>() * (of_p[0] + of_p[1]),
            queries: (size_of::<u64>() + 1) * (of_q[0] + of_q[1]),
            histograms: 2 * planes * cells,
            scratch: (Index::BUILD_BYTES + SIEVE_BYTES) * of_p[0].max(of_p[1]),
        }
    }

    fn thread(&self, batch: usize) -> usize {
        THREAD + self.indexes + self.scratch + batch * (self.queries + self.histograms)
    }
}

/// An upper estimate of the placements on any lattice with as many rows as this one.
///
/// Rows far apart attack each other least, so the longest lists are those of the outermost rows.
pub fn longest_list(class: &Class, like: &Lattice) -> usize {
    const MARGIN: f64 = 1.3;
    let Some(parity) = like.rows.first().map(|row| row % 2) else { return 1 };
    let all = central_first(class.n, (1 << ((class.n + 1 - parity) / 2)) - 1, parity);
    let outermost = Lattice { rows: all[all.len() - like.rows.len()..].to_vec(), ..like.clone() };
    let sizes = outermost.estimate_sizes(500, &mut Rng::with_seed(0));
    (MARGIN * sizes[like.rows.len()]) as usize + 1
}

/// The threads, batches and shared lists that fit a limit.
#[derive(Debug)]
pub struct Allowance {
    pub threads: usize,
    /// For each class.
    pub classes: Vec<ClassAllowance>,
    /// The bytes for lists that are kept between pieces.
    pub shelves: usize,
}

#[derive(Debug)]
pub struct ClassAllowance {
    pub batch: usize,
    pub keeps_indexes: bool,
    /// The share of the lists of queries that may find no room on the shelves.
    pub rebuilt_queries: f64,
}

impl Allowance {
    pub fn new(pieces: &Numbering, limit: usize, threads: usize) -> Result<Self, Error> {
        let needs = Vec::from_iter(
            pieces.classes.iter().map(|class_pieces| Needs::of(&class_pieces.limits)),
        );
        let least = needs.iter().map(|needs| needs.thread(1)).max().unwrap_or(THREAD);
        let usable = (limit / 5 * USABLE_FIFTHS).saturating_sub(BASE);
        if usable < least {
            let needed = (BASE + least).div_ceil(USABLE_FIFTHS) * 5;
            return Err(Error::TooLittleMemory { needed: needed as u64, limit: limit as u64 });
        }
        let threads = threads.min(usable / least);
        // Half is held back for the shelves: a list that is not kept is built again for every p.
        let for_a_thread = (usable / 2 / threads).max(least);
        let batch = |class_pieces: &ClassPieces, needs: &Needs| {
            (1..=Model::batch(&class_pieces.limits))
                .rfind(|&batch| needs.thread(batch) <= for_a_thread)
                .unwrap_or(1)
        };
        let classes = || pieces.classes.iter().zip(&needs);
        let working = classes()
            .map(|(class_pieces, needs)| threads * needs.thread(batch(class_pieces, needs)))
            .max()
            .unwrap_or(0);
        let shelves = usable - working;

        let classes = classes().map(|(class_pieces, needs)| {
            let queries = needs.queries * RUN.min(class_pieces.qs.len());
            let indexes = needs.indexes * class_pieces.limits.ps.len();
            let keeps_indexes = class_pieces.qs.len() > RUN
                && indexes <= MOST_FOR_INDEXES
                && indexes + queries <= shelves;
            ClassAllowance {
                batch: batch(class_pieces, needs),
                keeps_indexes,
                rebuilt_queries: queries.saturating_sub(shelves) as f64 / queries as f64,
            }
        });
        Ok(Allowance { threads, classes: classes.collect(), shelves })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colour::math::reference::placements;
    use crate::work::Route;

    #[test]
    fn no_list_is_longer_than_its_estimate() {
        for class in [14, 17, 18].into_iter().flat_map(|n| Class::all(n, Route::First)) {
            for colour in COLOURS {
                for lattice in class.lead.sets().map(|p| class.lattice_of_p(colour, p)) {
                    assert!(
                        placements(&lattice).len() <= longest_list(&class, &lattice),
                        "{lattice:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn less_memory_means_fewer_threads_and_then_a_refusal_that_names_enough() {
        let pieces = Numbering::new(25, Route::First);
        assert_eq!(Allowance::new(&pieces, 64 << 30, 64).unwrap().threads, 64);
        let tight = Allowance::new(&pieces, 512 << 20, 64).unwrap();
        assert!((1..64).contains(&tight.threads), "{tight:?}");
        let Err(Error::TooLittleMemory { needed, .. }) = Allowance::new(&pieces, 1 << 20, 64)
        else {
            panic!()
        };
        assert_eq!(Allowance::new(&pieces, needed as usize, 64).unwrap().threads, 1);
    }
}
