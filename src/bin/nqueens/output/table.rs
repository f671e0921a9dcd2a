//! Lays out a table whose first line is its heading.

const GAP: &str = "  ";

/// The width that standard output has for a table.
pub fn room() -> usize {
    let terminal = terminal_size::terminal_size_of(std::io::stdout());
    terminal.map_or(usize::MAX, |(width, _)| width.0.into())
}

pub fn markdown(mut lines: Vec<Vec<String>>) -> String {
    lines.insert(1, vec!["---:".into(); lines[0].len()]);
    align(&mut lines);
    lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

/// Lays out a table as text. One that is wider than `room` is cut into several, which each repeat
/// the first column.
pub fn text(mut lines: Vec<Vec<String>>, room: usize) -> String {
    align(&mut lines);
    let columns = lines[0].len();
    let mut parts = Vec::new();
    let mut start = 1;
    while start < columns {
        let line = |cells: &[String], end| [&cells[..1], &cells[start..end]].concat().join(GAP);
        let fits = |&end: &usize| line(&lines[0], end).chars().count() <= room;
        let end = (start + 1..=columns).rfind(fits).unwrap_or(start + 1);
        let part = lines.iter().map(|cells| format!("{}\n", line(cells, end).trim_end()));
        parts.push(String::from_iter(part));
        start = end;
    }
    parts.join("\n")
}

fn align(lines: &mut [Vec<String>]) {
    for column in 0..lines[0].len() {
        let width = lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
        for cells in &mut *lines {
            cells[column] = format!("{:>width$}", cells[column]);
        }
    }
}
