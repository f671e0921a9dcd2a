//! A problem, a job or a machine's options as the command's arguments. None holds anything special
//! to a shell.

use nqueens::{Device, Edition, Job, Problem, Resources};

pub fn of_problem(Problem { board, unique, symmetry, .. }: &Problem) -> String {
    let mut text = format!("{}{}", board.size(), if *unique { " --unique" } else { "" });
    text.extend(board.queens().map(|(row, column)| format!(" --place {row},{column}")));
    text.extend(board.blocked().map(|(row, column)| format!(" --block {row},{column}")));
    text.extend(symmetry.map(|turn| format!(" --symmetry {}", turn.name())));
    text
}

pub fn of_job(job @ Job { problem, method, route, .. }: &Job) -> String {
    let split = job.split_rows().map(|rows| format!(" --split-rows {}", rows.max(2)));
    format!(
        "{} --method {method}{} --route {route}",
        of_problem(problem),
        split.unwrap_or_default()
    )
}

/// For a message, in which the two editions of one job must not look alike.
pub fn with_edition(job: &Job) -> String {
    of_job(job) + if job.edition == Edition::First { " --edition 1" } else { "" }
}

/// Those that were given, each after a space.
pub fn of_machine(resources: &Resources) -> String {
    let mut text = String::new();
    text.extend(resources.threads.map(|threads| format!(" --threads {threads}")));
    text.extend(resources.simd.map(|simd| format!(" --simd {simd}")));
    text.extend(resources.memory.map(|bytes| format!(" --memory {bytes}")));
    text.extend((resources.device == Device::Gpu).then_some(" --device gpu"));
    text
}
