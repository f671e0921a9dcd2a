//! The colour join as a method of counting.

use super::cost::Costs;
use super::cpu::{Allowance, Processor};
use super::pieces::Numbering;
use crate::board::Board;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{
    Abilities, Algorithm, Counter, Device, Edition, Pieces, Resources, Route, Section,
};

pub struct ColourJoin;

impl Algorithm for ColourJoin {
    fn stored_name(&self) -> &'static str {
        "colour"
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            vectors: true,
            runs_on: Simd::has_lanes,
            gpu: true,
            short_piece_rows: None,
            costs_in_cycles: true,
        }
    }

    fn pieces(&self, board: &Board, _: u32, route: Route, edition: Edition) -> Box<dyn Pieces> {
        let numbering = Numbering::new(board, route, edition);
        Box::new(ColourPieces { costs: Costs::new(&numbering), numbering })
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

    fn sections(&self) -> Vec<Section> {
        let part = |(white, pieces)| Section {
            name: format!("the class with {white} white queens"),
            pieces,
        };
        self.numbering.ranges().map(part).collect()
    }

    fn check_memory(&self, limit: usize) -> Result<(), Error> {
        Allowance::new(&self.numbering, limit, 1).map(drop)
    }

    fn counter(&self, resources: &Resources) -> Result<Box<dyn Counter + '_>, Error> {
        match resources.device {
            Device::Cpu => {
                let simd = resources.simd(Simd::has_lanes)?;
                let memory = resources.memory();
                let threads = resources.useful_threads();
                let allowance = Allowance::new(&self.numbering, memory, threads)?;
                Ok(Box::new(Processor::new(&self.numbering, simd, allowance)))
            }
            #[cfg(feature = "cuda")]
            Device::Gpu => Ok(Box::new(super::cuda::Gpus::open(&self.numbering, resources)?)),
            #[cfg(not(feature = "cuda"))]
            Device::Gpu => Err(Error::NoGpu("this build lacks the feature `cuda`".into())),
        }
    }
}
