//! Lays out a table whose first line is its heading.

const GAP: &str = "  ";

pub fn markdown<const N: usize>(mut lines: Vec<[String; N]>) -> String {
    lines.insert(1, [(); N].map(|_| "---:".into()));
    align(&mut lines);
    lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

/// A table that is wider than `room` is cut into several, which each repeat the first column.
pub fn text<const N: usize>(mut lines: Vec<[String; N]>, room: usize) -> String {
    align(&mut lines);
    let mut parts = Vec::new();
    let mut start = 1;
    while start < N {
        let line =
            |cells: &[String; N], end: usize| [&cells[..1], &cells[start..end]].concat().join(GAP);
        let fits = |&end: &usize| line(&lines[0], end).len() <= room;
        let end = (start + 1..=N).rfind(fits).unwrap_or(start + 1);
        parts.push(String::from_iter(lines.iter().map(|cells| line(cells, end) + "\n")));
        start = end;
    }
    parts.join("\n")
}

fn align<const N: usize>(lines: &mut [[String; N]]) {
    for column in 0..N {
        let width = lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
        for cells in &mut *lines {
            cells[column] = format!("{:>width$}", cells[column]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_cut_to_fit_and_loses_no_column() {
        let lines = || {
            [["n", "time", "idle"], ["16", "2", "3"]].map(|line| line.map(String::from)).to_vec()
        };
        assert_eq!(text(lines(), 14), " n  time  idle\n16     2     3\n");
        for room in [0, 13] {
            assert_eq!(text(lines(), room), " n  time\n16     2\n\n n  idle\n16     3\n");
        }
    }
}
