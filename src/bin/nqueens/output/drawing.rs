//! The elements that all pictures are made of.

use svg::Document;
use svg::node::Value;
use svg::node::element::{Circle, Group, Path, Rectangle, Text};

pub const GREY: &str = "#8a8a8a";

/// A white page of `width` by `height` units that is shown `pixels` wide.
pub fn page((width, height): (u32, u32), pixels: u32) -> Document {
    Document::new()
        .set("width", pixels)
        .set("height", u64::from(pixels) * u64::from(height) / u64::from(width))
        .set("viewBox", (0, 0, width, height))
        .set("font-family", "sans-serif")
        .set("text-anchor", "middle")
        .add(rectangle((0, 0), (width, height), "white"))
}

/// A group whose origin is at this point.
pub fn moved((x, y): (impl Into<i64>, impl Into<i64>)) -> Group {
    Group::new().set("transform", format!("translate({} {})", x.into(), y.into()))
}

pub fn rectangle((x, y): (u32, u32), (width, height): (u32, u32), fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}

/// A circle around the origin.
pub fn circle(radius: u32, fill: &str) -> Circle {
    Circle::new().set("r", radius).set("fill", fill)
}

pub fn line(path: impl Into<Value>, colour: &str, width: u32) -> Path {
    Path::new().set("d", path).set("fill", "none").set("stroke", colour).set("stroke-width", width)
}

/// Text that is centred on `x`, and stands on `y`.
pub fn text<T: Into<Value>>(phrase: impl ToString, (x, y): (T, T), size: u32) -> Text {
    Text::new(phrase.to_string()).set("x", x).set("y", y).set("font-size", size)
}

/// A text that begins at its place, and is not centred on it.
pub fn text_from(phrase: impl ToString, at: (u32, u32), size: u32) -> Text {
    text(phrase, at, size).set("text-anchor", "start")
}
