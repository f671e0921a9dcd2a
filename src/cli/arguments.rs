//! A problem or a job as the command's arguments. None holds anything special to a shell.

use crate::run::{Job, Problem};

pub fn of_problem(Problem { board, unique, .. }: &Problem) -> String {
    let mut text = format!("{}{}", board.size(), if *unique { " --unique" } else { "" });
    text.extend(board.queens().map(|(row, column)| format!(" --place {row},{column}")));
    text
}

pub fn of_job(Job { problem, method, split_rows, route }: &Job) -> String {
    let split =
        method.abilities().splits().then(|| format!(" --split-rows {}", split_rows.max(&2)));
    format!(
        "{} --method {method}{} --route {route}",
        of_problem(problem),
        split.unwrap_or_default()
    )
}
