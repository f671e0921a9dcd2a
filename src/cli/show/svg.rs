//! Pictures of solutions. Queens are drawn as shapes, so they need no font.

use crate::Solution;
use crate::board::Board;

/// A square's side, in the picture's own units.
const SQUARE: u32 = 40;

/// The most pixels that a picture asks to be shown at, across.
const WIDEST: u32 = 1200;

const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="80" height="80" patternUnits="userSpaceOnUse"><path fill="#f0d9b5" d="M0 0h80v80H0z"/><path fill="#b58863" d="M40 0h40v40H40zM0 40h40v40H0z"/></pattern>
<g id="queen"><path d="M11 28 6.5 13l6.5 8 .5-11.5L17.5 20 20 8l2.5 12 4-10.5L27 21l6.5-8L29 28z"/><rect x="9.5" y="29.5" width="21" height="4.5" rx="1.5"/><circle cx="6.5" cy="12.5" r="2"/><circle cx="13.5" cy="9" r="2"/><circle cx="20" cy="7.5" r="2"/><circle cx="26.5" cy="9" r="2"/><circle cx="33.5" cy="12.5" r="2"/></g>
</defs>"##;

/// One solution. The queens that `fixed` has are red.
pub fn board(solution: &Solution, fixed: &Board) -> String {
    let side = SQUARE * fixed.size();
    document((side, side), side.min(WIDEST), &drawing(solution, fixed))
}

/// Numbered solutions, in rows.
pub fn sheet(solutions: &[Solution], fixed: &Board) -> String {
    let side = SQUARE * fixed.size();
    let (gap, count) = (side / 6, solutions.len() as u32);
    let across = (2 * count).isqrt().next_multiple_of(2).min(count).max(1);
    let (pitch_x, pitch_y) = (side + gap, side + 3 * gap / 2);
    let mut body = String::new();
    for (place, solution) in (0..).zip(solutions) {
        let (x, y) = (gap + place % across * pitch_x, gap + place / across * pitch_y);
        let style =
            format!(r#"font-family="sans-serif" font-size="{}" text-anchor="middle""#, 2 * gap / 3);
        let label = format!(
            r#"<text x="{}" y="{}" {style}>{}</text>"#,
            side / 2,
            side + 5 * gap / 6,
            place + 1
        );
        body += &format!(
            "<g transform=\"translate({x} {y})\">\n{}{label}</g>\n",
            drawing(solution, fixed)
        );
    }
    let size = (gap + across * pitch_x, gap + count.div_ceil(across) * pitch_y);
    document(size, (size.0 / 2).min(WIDEST), &body)
}

fn drawing(solution: &Solution, fixed: &Board) -> String {
    let side = SQUARE * fixed.size();
    let mut drawing = format!(
        "<rect width=\"{side}\" height=\"{side}\" fill=\"url(#squares)\" stroke=\"#6b4a2f\" stroke-width=\"2\"/>\n"
    );
    for (row, &column) in (0..).zip(solution.columns()) {
        let (x, y) = (SQUARE * u32::from(column), SQUARE * row);
        let fill = if fixed.column(row).is_some() { "#a11212" } else { "#1c1c1c" };
        drawing += &format!("<use href=\"#queen\" x=\"{x}\" y=\"{y}\" fill=\"{fill}\"/>\n");
    }
    drawing
}

fn document((width, height): (u32, u32), pixels: u32, body: &str) -> String {
    let size = format!(
        r#"width="{pixels}" height="{}" viewBox="0 0 {width} {height}""#,
        pixels * height / width
    );
    let paper = r#"<rect width="100%" height="100%" fill="white"/>"#;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>\n{DEFINITIONS}\n{paper}\n{body}</svg>\n"
    )
}
