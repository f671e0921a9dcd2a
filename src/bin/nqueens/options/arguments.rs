//! A problem, a job or a machine's options as the command's arguments. None holds anything special
//! to a shell.

use nqueens::{Device, Edition, Job, Problem, Resources};

pub fn of_problem(problem: &Problem) -> String {
    let board = &problem.board;
    let mut text = board.size().to_string();
    if problem.unique {
        text += " --unique";
    }
    for (row, column) in board.queens() {
        text += &format!(" --place {row},{column}");
    }
    if let Some(rows) = board.white_rows() {
        let mask: u32 = rows.iter().map(|row| 1 << row).sum();
        text += &format!(" --white-rows {mask:#x}");
    }
    for (row, column) in board.blocked_beyond_white_rows() {
        text += &format!(" --block {row},{column}");
    }
    if let Some(turn) = problem.symmetry {
        text += &format!(" --symmetry {}", turn.name());
    }
    text
}

pub fn of_job(job: &Job) -> String {
    let mut text = format!("{} --method {}", of_problem(&job.problem), job.method);
    if let Some(rows) = job.split_rows() {
        text += &format!(" --split-rows {}", rows.max(2));
    }
    text + &format!(" --route {}", job.route)
}

/// A job's arguments for a message, in which the two editions of one job must not look alike.
pub fn with_edition(job: &Job) -> String {
    of_job(job) + if job.edition == Edition::First { " --edition 1" } else { "" }
}

/// The machine's options that were given, each after a space.
pub fn of_machine(resources: &Resources) -> String {
    let mut text = String::new();
    if let Some(threads) = resources.threads {
        text += &format!(" --threads {threads}");
    }
    if let Some(simd) = resources.simd {
        text += &format!(" --simd {simd}");
    }
    if let Some(bytes) = resources.memory {
        text += &format!(" --memory {bytes}");
    }
    if resources.device == Device::Gpu {
        text += " --device gpu";
    }
    text
}
