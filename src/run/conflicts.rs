//! The rules that say which options of a count cannot work together.

use super::job::{Job, Problem};
use super::methods::Method;
use crate::MAX_THREADS;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Device, Resources};

/// Refuses a problem that makes no sense, or that a named method or split cannot count.
pub fn check_problem(
    problem: &Problem,
    method: Option<Method>,
    has_split: bool,
) -> Result<(), Error> {
    let has_symmetry = problem.symmetry.is_some();
    if problem.unique
        && let Some(restriction) = problem.restriction()
    {
        return Err(Error::conflict("unique", restriction));
    }
    if let Some(method) = method {
        if has_split && !method.abilities().splits() {
            return Err(method_conflict(method, "split_rows"));
        }
        if has_symmetry && method.search().is_none() {
            return Err(method_conflict(method, "symmetry"));
        }
    }
    if has_split && has_symmetry {
        return Err(Error::conflict("symmetry", "split_rows"));
    }
    Ok(())
}

/// Refuses resources that are out of range, or on which the problem, a named method or a split
/// cannot be counted.
pub fn check_resources(
    resources: &Resources,
    problem: &Problem,
    method: Option<Method>,
    has_split: bool,
) -> Result<(), Error> {
    if let Some(threads) = resources.threads
        && !(1..=MAX_THREADS).contains(&threads)
    {
        return Err(Error::Threads(threads));
    }
    if resources.device == Device::Gpu {
        if let Some(method) = method
            && !method.abilities().gpu
        {
            return Err(Error::conflict("device gpu", &format!("method {method}")));
        }
        // A GPU implies the colour join, which is no search.
        if has_split {
            return Err(Error::conflict("device gpu", "split_rows"));
        }
        if problem.symmetry.is_some() {
            return Err(Error::conflict("device gpu", "symmetry"));
        }
        if resources.simd.is_some() {
            return Err(Error::conflict("device gpu", "simd"));
        }
    }
    let wants_vectors = resources.simd.is_some_and(|simd| simd != Simd::Portable);
    if let Some(method) = method
        && wants_vectors
        && !method.abilities().vectors
    {
        return Err(method_conflict(method, "simd"));
    }
    Ok(())
}

fn method_conflict(method: Method, option: &str) -> Error {
    Error::conflict(&format!("method {method}"), option)
}

impl Job {
    /// Refuses resources that are out of range, or on which this job cannot be counted.
    pub(crate) fn check(&self, resources: &Resources) -> Result<(), Error> {
        check_resources(resources, &self.problem, Some(self.method), self.splits())
    }
}
