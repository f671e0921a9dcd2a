//! `--tree`: the search tree. A level is a row of the board, and a node is a queen's column.

use nqueens::{Board, Square, Step};
use svg::node::element::{Group, Path, Title};

use super::board::{GREEN, INK, RED, SQUARE, cross, page};
use crate::output::drawing::{GREY, circle, line, moved, text, text_from};
use crate::output::words;
use crate::show::frame::{Frame, is_dead_end};

/// The distance between neighbouring leaves, and between levels.
const PITCH: (u32, u32) = (26, 46);
const RADIUS: u32 = 10;
const EDGE: u32 = 24;
const LABELS_WIDTH: u32 = 56;

/// The key under the tree needs this width.
const NARROWEST: u32 = 340;
const KEY_HEIGHT: u32 = 76;

#[derive(Clone, Copy, PartialEq)]
enum Leaf {
    DeadEnd,
    /// A solution with its number, unless `--unique` or `--symmetry` passes over it.
    Solution(Option<usize>),
}

struct Node {
    /// The index of the node's parent, and the queen that was added to it. The root has neither.
    parent_and_queen: Option<(usize, Square)>,
    depth: u32,
    leaf: Option<Leaf>,
    leads_to_solution: bool,
    /// The first and the last leaf under the node, counted from the left.
    span: (u32, u32),
}

impl Node {
    fn new(board: &Board, parent_and_queen: Option<(usize, Square)>, depth: u32, at: u32) -> Self {
        let solved = board.open_rows().next().is_none();
        let dead_end = is_dead_end(board).then_some(Leaf::DeadEnd);
        let leaf = if solved { Some(Leaf::Solution(None)) } else { dead_end };
        Node { parent_and_queen, depth, leaf, leads_to_solution: solved, span: (at, at) }
    }

    fn centre(&self) -> (u32, u32) {
        (PITCH.0 * (self.span.0 + self.span.1) / 2, PITCH.1 * self.depth)
    }
}

/// The nodes in the order of the search, from the root.
fn grow(start: &Board, frames: &[Frame]) -> Vec<Node> {
    let mut nodes = vec![Node::new(start, None, 0, 0)];
    let mut path = vec![0];
    let mut leaves = 0;
    for frame in frames {
        let last = path[path.len() - 1];
        match frame.step {
            Step::Place(queen) => {
                let node = Node::new(&frame.board, Some((last, queen)), path.len() as u32, leaves);
                for &ancestor in &path {
                    nodes[ancestor].span.1 = leaves;
                    nodes[ancestor].leads_to_solution |= node.leads_to_solution;
                }
                leaves += u32::from(node.leaf.is_some());
                path.push(nodes.len());
                nodes.push(node);
            }
            Step::Backtrack(_) => drop(path.pop()),
            Step::Solved => nodes[last].leaf = Some(Leaf::Solution(Some(frame.totals.solutions))),
        }
    }
    nodes
}

pub fn draw(start: &Board, frames: &[Frame], labels: bool) -> String {
    let nodes = grow(start, frames);
    let levels = nodes.iter().map(|node| node.depth).max().unwrap_or(0);
    let left = EDGE + if labels { LABELS_WIDTH } else { 0 };
    let width = (left + PITCH.0 * nodes[0].span.1 + EDGE).max(NARROWEST);
    let bottom = EDGE + PITCH.1 * levels;

    let mut tree = moved((left, EDGE)).add(branches(&nodes, false)).add(branches(&nodes, true));
    tree = nodes.iter().map(paint).fold(tree, Group::add);
    let title = Title::new(format!("The search tree of the {0}×{0} board", start.size()));
    // A wide tree is shown at full size, to be scrolled: shrunk to a window, it cannot be read.
    let mut picture = page((width, bottom + KEY_HEIGHT), width).add(title);
    if labels {
        for (depth, row) in (1..=levels).zip(start.open_rows()) {
            let at = (LABELS_WIDTH / 2 + 4, EDGE + PITCH.1 * depth + 5);
            picture = picture.add(text(format!("row {row}"), at, 14));
        }
    }
    format!("{}\n", picture.add(tree).add(key(&nodes, bottom + KEY_HEIGHT - EDGE)))
}

/// The branches that lead to a solution, which are thick, or the others.
fn branches(nodes: &[Node], to_solution: bool) -> Path {
    let branch = |node: &Node| {
        let (x, y) = node.centre();
        let (from_x, from_y) = nodes[node.parent_and_queen?.0].centre();
        Some(format!("M{from_x} {from_y}v{}H{x}V{y}", PITCH.1 / 2))
    };
    let chosen = nodes.iter().filter(|node| node.leads_to_solution == to_solution);
    let (colour, thickness) = if to_solution { (GREEN, 3) } else { (GREY, 1) };
    line(String::from_iter(chosen.filter_map(branch)), colour, thickness)
}

fn paint(node: &Node) -> Group {
    let mut group = moved(node.centre());
    group = match node.parent_and_queen {
        None => group.add(circle(RADIUS / 2, INK)),
        Some((_, (_, column))) => {
            let (paper, outline, ink) = match node.leaf {
                Some(Leaf::DeadEnd) => ("#fbe3e0", RED, INK),
                Some(Leaf::Solution(_)) => (GREEN, GREEN, "white"),
                None => ("white", if node.leads_to_solution { GREEN } else { GREY }, INK),
            };
            group
                .add(circle(RADIUS, paper).set("stroke", outline))
                .add(text(column, (0, 4), 12).set("fill", ink))
        }
    };
    let Some(leaf) = node.leaf else { return group };
    let name = match leaf {
        Leaf::DeadEnd => "dead end".into(),
        Leaf::Solution(Some(number)) => format!("solution {number}"),
        Leaf::Solution(None) => "a solution that is not listed".into(),
    };
    group.add(Title::new(name)).add(moved((0, 2 * RADIUS + 2)).add(mark(leaf)))
}

/// A cross or a tick around the origin, so that leaves differ without colour.
fn mark(leaf: Leaf) -> Group {
    let half = SQUARE / 2;
    match leaf {
        Leaf::DeadEnd => Group::new()
            .set("transform", format!("scale(.8) translate(-{half} -{half})"))
            .add(cross((0, 0))),
        Leaf::Solution(_) => Group::new().add(line("M-6 0l4 5 8-10", GREEN, 3)),
    }
}

fn key(nodes: &[Node], y: u32) -> Group {
    let leaves = || nodes.iter().filter_map(|node| node.leaf);
    let dead_ends = leaves().filter(|&leaf| leaf == Leaf::DeadEnd).count();
    let entry = |x: u32, leaf, count, noun| {
        moved((x, 0)).add(mark(leaf)).add(text_from(words::counted(count, noun), (14, 5), 14))
    };
    moved((EDGE, y)).add(entry(0, Leaf::DeadEnd, dead_ends, "dead end")).add(entry(
        160,
        Leaf::Solution(None),
        leaves().count() - dead_ends,
        "solution",
    ))
}
