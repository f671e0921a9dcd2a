//! Reads the values of arguments: sizes, thread counts, amounts of memory and the names of pictures.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, PossibleValue, TypedValueParser};

pub use crate::bounds::MAX_SIZE;
use crate::bounds::MAX_THREADS;
use crate::work::{ROUTES, Route};
use crate::{Device, Method, Simd};

fn number(text: &str, what: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{what} is a whole number from {} to {}", range.start(), range.end())
    })
}

/// Reads a whole number in a range, and names the range otherwise.
pub fn within(
    what: &'static str,
    range: RangeInclusive<u32>,
) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| number(text, what, range.clone())
}

pub fn size(text: &str) -> Result<u32, String> {
    number(text, "a size", 1..=MAX_SIZE)
}

pub fn threads(text: &str) -> Result<u32, String> {
    number(text, "a thread count", 1..=MAX_THREADS as u32)
}

/// Numbers and inclusive ranges, separated by commas or spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    pub numbers: Vec<u32>,
    /// Whether it was written as one bare number.
    pub single: bool,
}

fn list(text: &str, item: fn(&str) -> Result<u32, String>) -> Result<List, String> {
    let mut numbers = Vec::new();
    for part in text.split(',').filter(|part| !part.trim().is_empty()) {
        match ["..=", "..", "-"].iter().find_map(|dots| part.split_once(dots)) {
            Some((first, last)) => match (item(first)?, item(last)?) {
                (first, last) if first <= last => numbers.extend(first..=last),
                (first, last) => {
                    return Err(format!("a range goes upwards, as in {last}..{first}"));
                }
            },
            None => {
                numbers.extend(part.split_whitespace().map(item).collect::<Result<Vec<_>, _>>()?)
            }
        }
    }
    match numbers[..] {
        [] => item("").map(|_| unreachable!("no number is empty")),
        _ => Ok(List { numbers, single: item(text).is_ok() }),
    }
}

pub fn sizes(text: &str) -> Result<List, String> {
    list(text, size)
}

pub fn thread_counts(text: &str) -> Result<List, String> {
    list(text, threads)
}

/// Bytes, from `512M`, `1.5G`, `4GB` or `4GiB`, all in powers of 1024.
pub fn memory(text: &str) -> Result<u64, &'static str> {
    let config = parse_size::Config::new().with_binary();
    config
        .parse_size(text.trim())
        .ok()
        .filter(|&bytes| bytes > 0)
        .ok_or("an amount of memory looks like 512M, 4G or 4GiB")
}

/// A file for an SVG. Any name will do that promises no other format, since scripts use such names as
/// `/dev/stdout`.
pub fn picture() -> impl TypedValueParser<Value = PathBuf> {
    const OTHER_FORMATS: &str =
        "apng avif bmp eps gif heic ico jpeg jpg mov mp4 pdf png ps svgz tif tiff webm webp";
    PathBufValueParser::new().try_map(|path| {
        let ending = path.extension().unwrap_or_default();
        match OTHER_FORMATS.split(' ').any(|format| ending.eq_ignore_ascii_case(format)) {
            true => Err(format!("pictures are SVG, so name it {:?}", path.with_extension("svg"))),
            false => Ok(path),
        }
    })
}

pub fn route(text: &str) -> Result<Route, String> {
    number(text, "a route", 1..=2).map(|number| ROUTES[number as usize - 1])
}

/// A method, or `auto`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodChoice(Option<Method>);

impl MethodChoice {
    pub fn chosen(self) -> Option<Method> {
        self.0
    }
}

impl ValueEnum for MethodChoice {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<MethodChoice>> = LazyLock::new(|| {
            [None]
                .into_iter()
                .chain(Method::ALL.iter().copied().map(Some))
                .map(MethodChoice)
                .collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let value = PossibleValue::new(self.0.map_or("auto", Method::name));
        Some(value.aliases((self.0 == Some(Method::Colour)).then_some("color")))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SimdChoice {
    Auto,
    Avx512,
    Avx2,
    Neon,
    Portable,
}

impl SimdChoice {
    pub fn chosen(self) -> Option<Simd> {
        match self {
            SimdChoice::Auto => None,
            SimdChoice::Avx512 => Some(Simd::Avx512),
            SimdChoice::Avx2 => Some(Simd::Avx2),
            SimdChoice::Neon => Some(Simd::Neon),
            SimdChoice::Portable => Some(Simd::Portable),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum DeviceChoice {
    Cpu,
    Gpu,
}

impl DeviceChoice {
    pub fn chosen(self) -> Device {
        match self {
            DeviceChoice::Cpu => Device::Cpu,
            DeviceChoice::Gpu => Device::Gpu,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges() {
        for text in ["4..6", "4..=6", "4-6", "4,5,6", " 4, 5 ,6,", "4 5 6", "4 .. 5,6"] {
            assert_eq!(sizes(text), Ok(List { numbers: vec![4, 5, 6], single: false }), "{text}");
        }
        assert!(sizes(" 8\r").unwrap().single && !sizes("8..8").unwrap().single);
        for text in ["", ",", "0", "-1", "33", "4..", "..4", "9..4", "1..2..3", "8.0", "eight"] {
            assert!(sizes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn memory_is_in_powers_of_1024() {
        for text in ["1536M", "1536mb", "1536 MiB", "1.5G", "1610612736"] {
            assert_eq!(memory(text), Ok(1536 << 20), "{text}");
        }
        for text in ["", "0", "-1G", "G", "4X", "lots", "99999999999999T"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }
}
