//! The colour join as a method of counting.

use super::cost::Costs;
use super::cpu::engine::{Engine, Hardware};
use super::cpu::memory::Allowance;
use super::pieces::Numbering;
use crate::board::Board;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Abilities, Algorithm, Counter, Device, Part, Pieces, Resources, Route};

pub struct ColourJoin;

impl Algorithm for ColourJoin {
    fn stored_name(&self) -> &'static str {
        "colour"
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            fixed_queens: false,
            vectors: true,
            gpu: true,
            short_piece_rows: None,
            costs_in_cycles: true,
        }
    }

    fn pieces(&self, board: &Board, _split_rows: u32, route: Route) -> Box<dyn Pieces> {
        let numbering = Numbering::new(board.size(), route);
        Box::new(ColourPieces { costs: Costs::new(&numbering), numbering })
    }
}

struct ColourPieces {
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
        Allowance::new(&self.numbering, limit, 1).map(drop)
    }

    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        let allowance =
            Allowance::new(&self.numbering, resources.memory(), resources.useful_threads())?;
        let hardware: Box<dyn Hardware> = match resources.device {
            Device::Cpu => Box::new(resources.simd(Simd::has_bytes)?),
            #[cfg(feature = "cuda")]
            Device::Gpu => Box::new(super::cuda::Gpus::open(&self.numbering)?),
            #[cfg(not(feature = "cuda"))]
            Device::Gpu => return Err(Error::NoGpu("this build lacks the feature `cuda`".into())),
        };
        Ok(Box::new(Engine::new(&self.numbering, hardware, allowance)))
    }
}
