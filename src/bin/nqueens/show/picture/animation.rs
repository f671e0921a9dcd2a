//! `--animate`: a picture that plays the search with no script.
//!
//! Each layer, such as the queen on one square, is drawn once, with the times at which it comes and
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

/// The layers of an animation, in the order of painting.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    StuckRow(u32),
    Attack(Square),
    LiftedQueen(Square),
    Queen(Square),
    Solved,
    Caption(String),
    Reason(String),
}

/// When each layer comes and goes in turn, counted in steps.
#[derive(Default)]
struct Timeline {
    changes: BTreeMap<Layer, Vec<u32>>,
    length: u32,
}

impl Timeline {
    fn show(&mut self, layers: Vec<Layer>, steps: u32) {
        for layer in layers {
            let changes = self.changes.entry(layer).or_default();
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
    timeline.show(board_layers(&drawing.start, attacks), 1);
    for (index, frame) in frames.iter().enumerate() {
        let lingers = frame.step == Step::Solved || index + 1 == frames.len();
        timeline.show(frame_layers(frame, attacks), if lingers { LINGER } else { 1 });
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
    for (layer, changes) in &timeline.changes {
        board =
            board.add(timed(paint(drawing, layer), changes, timeline.length, endless("opacity")));
    }
    let title = Title::new(format!("Backtracking on the {0}×{0} board", drawing.start.size()));
    format!("{}\n", page((width, edge + side + FOOT), width.min(WIDEST)).add(title).add(board))
}

fn board_layers(board: &Board, attacks: bool) -> Vec<Layer> {
    let mut layers = Vec::from_iter(board.queens().map(Layer::Queen));
    if attacks {
        layers.extend(attacked_squares(board).map(Layer::Attack));
    }
    layers
}

fn frame_layers(frame: &Frame, attacks: bool) -> Vec<Layer> {
    let mut layers = board_layers(&frame.board, attacks && frame.step != Step::Solved);
    layers.push(Layer::Caption(frame.sentence()));
    match frame.step {
        Step::Place(_) => {}
        Step::Backtrack(square) => layers.push(Layer::LiftedQueen(square)),
        Step::Solved => layers.push(Layer::Solved),
    }
    if let Some(stuck) = frame.stuck_row().filter(|_| attacks) {
        layers.push(Layer::StuckRow(stuck.row));
        layers.push(Layer::Reason(format!("row {}: {}", stuck.row, stuck.reason)));
    }
    layers
}

fn paint(drawing: &Drawing, layer: &Layer) -> Group {
    let group = Group::new();
    let side = drawing.side();
    let outline = |at, height, colour| {
        rectangle(at, (side, height), colour).set("stroke", colour).set("stroke-width", 4)
    };
    match layer {
        Layer::StuckRow(row) => {
            group.add(outline(corner((*row, 0)), SQUARE, RED).set("fill-opacity", 0.2))
        }
        Layer::Attack(square) => group.add(cross(*square)),
        Layer::LiftedQueen(square) => group.add(drawing.queen(*square).set("opacity", 0.25)),
        Layer::Queen(square) => group.add(drawing.queen(*square)),
        Layer::Solved => group.add(outline((0, 0), side, GREEN).set("fill-opacity", 0)),
        Layer::Caption(phrase) => {
            group.add(text(phrase, (side / 2, side + 36), 15).set("fill", INK))
        }
        Layer::Reason(phrase) => {
            group.add(text(phrase, (side / 2, side + 58), 15).set("fill", RED))
        }
    }
}

/// Makes a layer come and go. A viewer that plays nothing shows the last frame.
fn timed(layer: Group, changes: &[u32], length: u32, opacity: Animate) -> Group {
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
    layer.set("opacity", u8::from(stays)).add(opacity)
}
