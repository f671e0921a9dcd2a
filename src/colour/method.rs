//! The colour join as a method of counting.

use super::cost::Costs;
use super::cpu::{Allowance, MergedJoin, fastest_tail};
use super::lists::ListJoin;
use super::pieces::Numbering;
use super::plan::TailLength;
use crate::board::Board;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Abilities, Algorithm, Counter, Device, Edition, Part, Pieces, Resources, Route};

/// From this size on, the merged join with long tails beats the list join on a bare board. With a
/// fixed queen it takes 1.4 times as long at n = 21, and 1.1 times at 22.
const LONG_TAILS_WIN_FROM: u32 = 21;

pub struct ColourJoin;

impl Algorithm for ColourJoin {
    fn stored_name(&self) -> &'static str {
        "colour"
    }

    fn abilities(&self) -> Abilities {
        Abilities { vectors: true, gpu: true, short_piece_rows: None, costs_in_cycles: true }
    }

    fn pieces(&self, board: &Board, _split_rows: u32, route: Route, _: Edition) -> Box<dyn Pieces> {
        let numbering = Numbering::new(board, route);
        Box::new(ColourPieces { n: board.size(), costs: Costs::new(&numbering), numbering })
    }

    fn has_two_editions(&self, board: &Board) -> bool {
        !board.has_restrictions() && board.size().is_multiple_of(2)
    }

    fn cycles(&self, board: &Board) -> Option<f64> {
        let numbering = Numbering::new(board, Route::First);
        Some(Costs::new(&numbering).of_all(&numbering))
    }
}

struct ColourPieces {
    n: u32,
    numbering: Numbering,
    costs: Costs,
}

impl Pieces for ColourPieces {
    fn len(&self) -> usize {
        self.numbering.len()
    }

    fn cost(&self, piece: usize) -> f64 {
        self.costs.cycles(&self.numbering.get(piece))
    }

    fn parts(&self) -> Vec<Part> {
        let part =
            |(white, pieces)| Part { name: format!("the class with {white} white queens"), pieces };
        self.numbering.ranges().map(part).collect()
    }

    fn check_memory(&self, limit: usize) -> Result<(), Error> {
        Allowance::new(self.n, &self.numbering, limit, 1).map(drop)
    }

    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        match resources.device {
            Device::Cpu => self.on_processor(resources),
            #[cfg(feature = "cuda")]
            Device::Gpu => {
                let gpus = super::cuda::Gpus::open(&self.numbering, resources)?;
                Ok(Box::new(gpus))
            }
            #[cfg(not(feature = "cuda"))]
            Device::Gpu => Err(Error::NoGpu("this build lacks the feature `cuda`".into())),
        }
    }
}

impl ColourPieces {
    fn on_processor(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        let (n, pieces, simd) = (self.n, &self.numbering, resources.simd(Simd::has_bytes)?);
        let (memory, threads) = (resources.memory(), resources.useful_threads());
        let is_bare = pieces.classes.iter().all(|class| class.limits.class.is_bare);
        let lists_win =
            n < LONG_TAILS_WIN_FROM || !is_bare || fastest_tail(simd) == TailLength::Short;
        Ok(match ListJoin::new(n, pieces, simd, memory, threads).filter(|_| lists_win) {
            Some(lists) => Box::new(lists),
            None => {
                Box::new(MergedJoin::new(pieces, simd, Allowance::new(n, pieces, memory, threads)?))
            }
        })
    }
}
