//! The colour join on CUDA devices.

use super::pieces::Numbering;
use crate::error::Error;
use crate::work::{Counter, Resources};

pub fn counter<'a>(_: &'a Numbering, _: &Resources) -> Result<Box<dyn Counter + 'a>, Error> {
    Err(Error::NoGpu("the merged join has no GPU kernel yet".into()))
}
