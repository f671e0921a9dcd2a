//! `--animate`: a picture that plays the search with no script.
//!
//! Each part, such as the queen on one square, is drawn once, with the times at which it comes and
//! goes. So the file grows with the changes, and not by a board for each step.

use std::collections::BTreeMap;
use std::time::Duration;

use nqueens::{Board, Square, Step};
use svg::node::element::{Animate, Group, Title};

use super::board::{Drawing, GREEN, INK, RED, SQUARE, WIDEST, corner, cross, page};
use crate::output::drawing::{rectangle, text};
use crate::show::frame::{Frame, attacked_squares};

const USUAL_DELAY: Duration = Duration::from_millis(500);

/// A browser plays nothing that lasts no time.
const SHORTEST_DELAY: Duration = Duration::from_millis(1);

/// How many steps' time a solution stays, and so does the end.
const LINGER: u32 = 4;

/// The longest caption needs this width.
const NARROWEST: u32 = 340;

/// The height of the progress bar and the two lines of text under the board.
const FOOT: u32 = 72;

/// In the order of painting.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    StuckRow(u32),
    Attack(Square),
    LiftedQueen(Square),
    Queen(Square),
    Solved,
    Caption(String),
    Reason(String),
}

/// When each part comes and goes in turn, counted in steps.
#[derive(Default)]
struct Timeline {
    changes: BTreeMap<Part, Vec<u32>>,
    length: u32,
}

impl Timeline {
    fn show(&mut self, parts: Vec<Part>, steps: u32) {
        for part in parts {
            let changes = self.changes.entry(part).or_default();
            if changes.pop_if(|gone| *gone == self.length).is_none() {
                changes.push(self.length);
            }
            changes.push(self.length + steps);
        }
        self.length += steps;
    }
}

pub fn draw(drawing: &Drawing, frames: &[Frame], attacks: bool, delay: Option<Duration>) -> String {
    let mut timeline = Timeline::default();
    timeline.show(board_parts(&drawing.start, attacks), 1);
    for (index, frame) in frames.iter().enumerate() {
        let lingers = frame.step == Step::Solved || index + 1 == frames.len();
        timeline.show(frame_parts(frame, attacks), if lingers { LINGER } else { 1 });
    }
    let duration = delay.unwrap_or(USUAL_DELAY).max(SHORTEST_DELAY) * timeline.length;
    let endless = |attribute: &str| {
        Animate::new()
            .set("attributeName", attribute)
            .set("dur", format!("{}ms", duration.as_millis()))
            .set("repeatCount", "indefinite")
    };

    let side = drawing.side();
    let edge = drawing.margin().max(SQUARE / 4);
    let width = (side + 2 * edge).max(NARROWEST);
    let progress = rectangle((0, side + 8), (side, 4), "#b58863")
        .add(endless("width").set("from", 0).set("to", side));
    let mut board = drawing.empty_board(((width - side) / 2, edge)).add(progress);
    for (part, changes) in &timeline.changes {
        board =
            board.add(timed(paint(drawing, part), changes, timeline.length, endless("opacity")));
    }
    let title = Title::new(format!("Backtracking on the {0}×{0} board", drawing.start.size()));
    format!("{}\n", page((width, edge + side + FOOT), width.min(WIDEST)).add(title).add(board))
}

fn board_parts(board: &Board, attacks: bool) -> Vec<Part> {
    let mut parts = Vec::from_iter(board.queens().map(Part::Queen));
    if attacks {
        parts.extend(attacked_squares(board).map(Part::Attack));
    }
    parts
}

fn frame_parts(frame: &Frame, attacks: bool) -> Vec<Part> {
    let mut parts = board_parts(&frame.board, attacks && frame.step != Step::Solved);
    parts.push(Part::Caption(frame.sentence()));
    match frame.step {
        Step::Place(_) => {}
        Step::Backtrack(square) => parts.push(Part::LiftedQueen(square)),
        Step::Solved => parts.push(Part::Solved),
    }
    if let Some(stuck) = frame.stuck_row().filter(|_| attacks) {
        parts.push(Part::StuckRow(stuck.row));
        parts.push(Part::Reason(format!("row {}: {}", stuck.row, stuck.reason)));
    }
    parts
}

fn paint(drawing: &Drawing, part: &Part) -> Group {
    let group = Group::new();
    let side = drawing.side();
    let outline = |at, height, colour| {
        rectangle(at, (side, height), colour).set("stroke", colour).set("stroke-width", 4)
    };
    match part {
        Part::StuckRow(row) => {
            group.add(outline(corner((*row, 0)), SQUARE, RED).set("fill-opacity", 0.2))
        }
        Part::Attack(square) => group.add(cross(*square)),
        Part::LiftedQueen(square) => group.add(drawing.queen(*square).set("opacity", 0.25)),
        Part::Queen(square) => group.add(drawing.queen(*square)),
        Part::Solved => group.add(outline((0, 0), side, GREEN).set("fill-opacity", 0)),
        Part::Caption(words) => group.add(text(words, (side / 2, side + 36), 15).set("fill", INK)),
        Part::Reason(words) => group.add(text(words, (side / 2, side + 58), 15).set("fill", RED)),
    }
}

/// Makes a part come and go. A viewer that plays nothing shows the last frame.
fn timed(part: Group, changes: &[u32], length: u32, opacity: Animate) -> Group {
    let mut keys = Vec::from_iter(changes.iter().copied().zip(["1", "0"].into_iter().cycle()));
    let stays = keys.pop_if(|key| key.0 == length).is_some();
    if changes[0] > 0 {
        keys.insert(0, (0, "0"));
    }
    let share = |time: u32| format!("{:.6}", f64::from(time) / f64::from(length));
    let opacity = opacity
        .set("calcMode", "discrete")
        .set("keyTimes", Vec::from_iter(keys.iter().map(|key| share(key.0))).join(";"))
        .set("values", Vec::from_iter(keys.iter().map(|key| key.1)).join(";"));
    part.set("opacity", u8::from(stays)).add(opacity)
}
