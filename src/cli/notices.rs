//! What a count says on standard error besides its progress.

use anyhow::Result;

use super::words;
use crate::run::{FreshStart, Notice, Plan, Request, Session};

/// `label` names the count.
pub fn tell(label: &str, notice: Notice) {
    match notice {
        Notice::FellBack(shortage) => {
            say!("nqueens: {shortage}, so the much slower bitmask search is used; see --memory");
        }
        Notice::Unlocked { path, cause } => {
            say!(
                "nqueens: cannot lock {path:?} ({cause}), so take care that no other process uses it"
            );
        }
        Notice::DamagedLines { path, lines } => {
            let lines = words::counted(lines, "damaged line");
            say!("nqueens: {path:?} has {lines}; any piece that is lost is counted again");
        }
        Notice::Mended { path, pieces } => {
            let pieces = words::counted(pieces, "piece");
            say!(
                "nqueens: {path:?} was deleted or changed during the run; wrote {pieces} to it again"
            );
        }
        Notice::Resuming { share, pieces_left } => {
            let (share, pieces) = (words::percent(share), words::counted(pieces_left, "piece"));
            say!("{label}: resuming from {share}, with {pieces} to go");
        }
        Notice::FewerThreads(threads) => {
            let threads = words::counted(threads, "thread");
            say!(
                "nqueens: using {threads}, since the memory (see --memory) or the cores allow no more"
            );
        }
    }
}

/// Warns if a session's checkpoint keeps it to a slower method than `request` would get afresh.
pub fn slow_method(session: &Session, request: &Request) -> Result<()> {
    if session.notices.iter().any(|notice| matches!(notice, Notice::FellBack(_))) {
        return Ok(());
    }
    if let Some(faster) = request.faster_without_shards()
        && faster != session.plan.job.method
    {
        say!(
            "nqueens: with --shard the default is {}, but --method {faster} is faster here; give it to every shard, in new files",
            request.job().method
        );
    }
    let Some(FreshStart { going_on_seconds, afresh_seconds, shortage }) =
        FreshStart::of(session, request)?
    else {
        return Ok(());
    };
    let verdict = match going_on_seconds - afresh_seconds {
        saved if saved > 0.0 => format!("save about {}", words::duration(saved)),
        _ => "save nothing".into(),
    };
    say!(
        "nqueens: the checkpoint keeps this run to the slower {} search, with about {} left on one core; a fresh start with the colour join, in a new file, would {verdict}{}",
        session.plan.job.method,
        words::duration(going_on_seconds),
        shortage.map(|shortage| format!(" ({shortage})")).unwrap_or_default(),
    );
    Ok(())
}

/// A request's plan, with a warning if it had to give up the colour join.
pub fn plan(request: &Request) -> Result<Plan> {
    let (plan, shortage) = request.plan()?;
    if let Some(shortage) = shortage {
        tell(&request.problem.to_string(), Notice::FellBack(shortage));
    }
    Ok(plan)
}
