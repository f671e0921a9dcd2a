//! What a run that resumes by a slow method would save by starting again.

use std::time::Duration;

use super::backend::Backend;
use super::cancel::Cancel;
use super::estimate::core_seconds_of;
use super::plan::Plan;
use super::request::Request;
use super::session::Session;
use crate::error::Error;

/// The methods are a hundred times apart, so a glance at each is enough.
const SAMPLING: Duration = Duration::from_millis(200);

/// Of a usual core. The faster method is not sampled, since it may not fit the memory.
const CYCLES_A_SECOND: f64 = 3e9;

/// Times are on one core, and for the session's shards.
#[derive(Debug)]
pub struct FreshStart {
    pub going_on_seconds: f64,
    pub afresh_seconds: f64,
    /// Why the faster method would not fit the request's memory.
    pub shortage: Option<Error>,
}

impl FreshStart {
    /// `None` unless the session's checkpoint keeps it from the method that `request` would get.
    pub fn of(session: &Session, request: &Request) -> Result<Option<Self>, Error> {
        let job = request.job();
        if job.method == session.plan.job.method || !job.method.abilities().costs_in_cycles {
            return Ok(None);
        }
        let missing = session.missing();
        if missing.is_empty() {
            return Ok(None);
        }
        let (backend, fresh) = (Backend::new(&session.plan, &request.resources)?, Plan::new(job));
        let is_ours = |&piece: &usize| session.shards.as_ref().is_none_or(|own| own.holds(piece));
        let cycles: f64 = (0..fresh.len()).filter(is_ours).map(|piece| fresh.cost(piece)).sum();
        Ok(Some(FreshStart {
            going_on_seconds: core_seconds_of(&backend, &missing, SAMPLING, &Cancel::new())?,
            afresh_seconds: cycles / CYCLES_A_SECOND,
            shortage: fresh.check_memory(request.resources.memory()).err(),
        }))
    }
}
