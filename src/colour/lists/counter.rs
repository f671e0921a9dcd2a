//! Counts pieces by the list join. Threads share the lists, and idle ones steal a piece's batches.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use fastrand::Rng;
use rayon::prelude::*;

use super::batch::{Batch, Unit, Workspace};
use super::index::Index;
use super::join::Kernel;
use super::queries::Queries;
use super::tuning::{JoinShape, Model};
use crate::colour::math::class::{COLOURS, Colour};
use crate::colour::pieces::{ClassPieces, Numbering, Piece, RUN};
use crate::colour::pool::Pool;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Counter, PieceHandle};

/// Below these sizes a lattice can have no rows. Above them the merged join is always faster.
pub const SIZES: RangeInclusive<u32> = 6..=22;

pub struct ListJoin<'a> {
    pieces: &'a Numbering,
    /// The processor must be able to run it.
    simd: Simd,
    threads: usize,
    bytes: usize,
    classes: Vec<Lists>,
    workspaces: Pool<Workspace>,
}

/// The lists of a class, white's and black's. Each is built when it is first needed.
struct Lists {
    model: Model,
    /// For each p.
    indexes: Vec<OnceLock<[Index; 2]>>,
    /// For each run, the shapes of its units.
    shapes: Vec<OnceLock<[Vec<JoinShape>; 2]>>,
    /// For each q.
    queries: Vec<OnceLock<[(Kernel, Queries); 2]>>,
}

impl Lists {
    fn new(class: &ClassPieces) -> Self {
        fn unbuilt<T>(len: usize) -> Vec<OnceLock<T>> {
            (0..len).map(|_| OnceLock::new()).collect()
        }
        Lists {
            model: Model::new(&class.limits),
            indexes: unbuilt(class.limits.ps.len()),
            shapes: unbuilt(class.qs.len().div_ceil(RUN)),
            queries: unbuilt(class.qs.len()),
        }
    }

    fn indexes(&self, piece: &Piece) -> &[Index; 2] {
        let build = |colour| Index::new(&piece.class_pieces.limits, colour, piece.p);
        self.indexes[piece.p_place].get_or_init(|| COLOURS.map(build))
    }

    /// The unit at this place in the piece's run.
    fn unit(&self, piece: &Piece, place: usize) -> Unit<'_> {
        let (limits, q) = (&piece.class_pieces.limits, piece.qs[place]);
        let shapes = self.shapes[piece.run]
            .get_or_init(|| COLOURS.map(|colour| self.model.shapes(limits, colour, piece.qs)));
        let build = |colour: Colour| {
            let JoinShape { kernel, depth } = shapes[colour as usize][place];
            (kernel, Queries::new(limits, colour, limits.class.lattice_of_q(colour, q), depth))
        };
        let joins = self.queries[piece.run * RUN + place].get_or_init(|| COLOURS.map(build));
        Unit { q, joins: joins.each_ref().map(|(kernel, queries)| (*kernel, queries)) }
    }
}

impl<'a> ListJoin<'a> {
    /// `None` unless it can count this size within the memory.
    pub fn new(
        n: u32,
        pieces: &'a Numbering,
        simd: Simd,
        memory: usize,
        threads: usize,
    ) -> Option<Self> {
        // Upper bounds of the measured peaks, which double with each size.
        let bytes = || (10 << 20) + (192 << n) + threads * ((1 << 20) + (12 << n));
        (SIZES.contains(&n) && bytes() <= memory).then(|| {
            let classes = pieces.classes.iter().map(Lists::new).collect();
            ListJoin { pieces, simd, threads, bytes: bytes(), classes, workspaces: Pool::new() }
        })
    }
}

impl Counter for ListJoin<'_> {
    fn backend(&self) -> String {
        self.simd.to_string()
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn peak_memory(&self) -> usize {
        self.bytes
    }

    fn count(&self, number: usize, handle: &PieceHandle) -> Result<u128, Error> {
        let piece = self.pieces.get(number);
        let (lists, places) = (&self.classes[piece.class_place], Vec::from_iter(piece.units()));
        if places.is_empty() {
            return Ok(0);
        }
        let (limits, indexes) =
            (&piece.class_pieces.limits, handle.timed(|| lists.indexes(&piece)).each_ref());
        let count = |own: &[usize]| {
            let units = Vec::from_iter(own.iter().map(|&place| lists.unit(&piece, place)));
            let batch = Batch { limits, p: piece.p, indexes, units: &units, handle };
            let mut workspace = self.workspaces.lend(|| Ok::<_, Error>(Workspace::default()))?;
            let subtotal = batch.count(self.simd, &mut workspace)?;
            if own[0] == places[0] {
                batch.spot_check(&workspace, &mut Rng::with_seed(number as u64))?;
            }
            handle.advance(own.len() as f64 / places.len() as f64);
            Ok(subtotal)
        };
        let batches =
            places.par_chunks(places.len().div_ceil(places.len().div_ceil(lists.model.batch)));
        batches
            .with_max_len(1)
            .map(|own| handle.timed(|| count(own)))
            .try_reduce(|| 0, |a, b| Ok(a + b))
    }

    /// A piece takes milliseconds, so it is timed whole. Its lists serve many pieces, so they are
    /// built before that.
    fn sample(&self, number: usize, _: &mut Rng, handle: &PieceHandle) -> Result<f64, Error> {
        let piece = self.pieces.get(number);
        let lists = &self.classes[piece.class_place];
        lists.indexes(&piece);
        piece.units().for_each(|place| _ = lists.unit(&piece, place));
        let own = PieceHandle::unwatched();
        handle.check()?;
        self.count(number, &own).map(|_| own.finish().as_secs_f64())
    }
}
