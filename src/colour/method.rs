//! The colour join as a method of counting.

use super::cost::Costs;
use super::cpu::{Allowance, Processor, Sleeper};
use super::pieces::Numbering;
use crate::board::Board;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Abilities, Algorithm, Counter, Device, Edition, Part, Pieces, Resources, Route};

pub struct ColourJoin;

impl Algorithm for ColourJoin {
    fn stored_name(&self) -> &'static str {
        "colour"
    }

    fn abilities(&self) -> Abilities {
        Abilities { vectors: true, gpu: true, short_piece_rows: None, costs_in_cycles: true }
    }

    fn pieces(
        &self,
        board: &Board,
        _split_rows: u32,
        route: Route,
        edition: Edition,
    ) -> Box<dyn Pieces> {
        let numbering = Numbering::new(board, route, edition);
        Box::new(ColourPieces { n: board.size(), costs: Costs::new(&numbering), numbering })
    }

    fn has_two_editions(&self, board: &Board) -> bool {
        Numbering::has_two_editions(board)
    }

    fn cycles(&self, board: &Board) -> Option<f64> {
        let numbering = Numbering::new(board, Route::First, Edition::Second);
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
            Device::Cpu => Ok(Box::new(self.processor(resources)?)),
            #[cfg(feature = "cuda")]
            Device::Gpu => {
                let gpus = super::cuda::Gpus::open(&self.numbering, resources)?;
                Ok(Box::new(gpus))
            }
            #[cfg(not(feature = "cuda"))]
            Device::Gpu => Err(Error::NoGpu("this build lacks the feature `cuda`".into())),
        }
    }

    fn sleeper(
        &self,
        resources: &Resources,
        pieces: &[usize],
        pace: f64,
    ) -> Result<Box<dyn Counter + '_>, Error> {
        Ok(Box::new(Sleeper::new(self.processor(resources)?, &self.costs, pieces, pace)))
    }
}

impl ColourPieces {
    fn processor(&self, resources: &Resources) -> Result<Processor<'_>, Error> {
        let simd = resources.simd(Simd::has_lanes)?;
        let (memory, threads) = (resources.memory(), resources.useful_threads());
        let allowance = Allowance::new(self.n, &self.numbering, memory, threads)?;
        Ok(Processor::new(&self.numbering, simd, allowance))
    }
}
