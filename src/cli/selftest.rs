//! `nqueens selftest`.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::output::{FormatOption, Records};
use crate::board::published;
use crate::work::Route;
use crate::{Count, Device, Error, Method, Simd};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    format: FormatOption,
}

#[derive(Serialize)]
struct CheckRecord<'a> {
    method: &'a str,
    backend: &'a str,
    result: String,
    detail: &'a str,
}

enum Verdict {
    Passed,
    Skipped(String),
    Failed(String),
}

pub fn run(args: &Args) -> Result<()> {
    // A check without an instruction set is for the GPUs.
    let mut checks = vec![
        (Method::Recursive, 9, Some(Simd::Portable)),
        (Method::Iterative, 9, Some(Simd::Portable)),
    ];
    checks.extend(Simd::ALL.map(|simd| (Method::Bitmask, 13, Some(simd))));
    checks.extend(Simd::ALL.map(|simd| (Method::Colour, 16, Some(simd))));
    checks.push((Method::Colour, 12, None));

    let (mut records, mut failures) = (Records::new(args.format.format), 0);
    for (method, n, simd) in checks {
        let backend = simd.map_or_else(|| "cuda".into(), |simd| simd.to_string());
        let (result, detail) = match check(method, n, simd) {
            Verdict::Passed => ("ok", format!("n = {n} and {}", n + 1)),
            Verdict::Skipped(why) => ("skipped", why),
            Verdict::Failed(why) => ("FAILED", why),
        };
        failures += usize::from(result == "FAILED");
        let record = CheckRecord {
            method: method.name(),
            backend: &backend,
            result: result.to_lowercase(),
            detail: &detail,
        };
        records.print(&format!("{method:10} {backend:9} {result:8} {detail}"), &record)?;
    }
    ensure!(
        failures == 0,
        "{failures} of the checks failed, so do not trust those back ends on this machine"
    );
    Ok(())
}

/// Counts an odd and an even size, one on each route, and one of them up to symmetry.
fn check(method: Method, n: u32, simd: Option<Simd>) -> Verdict {
    for (n, unique, route) in [(n, true, Route::Second), (n + 1, false, Route::First)] {
        let count = Count::new(n).unique(unique).method(method).route(route);
        let count = match simd {
            Some(simd) => count.simd(simd),
            None => count.device(Device::Gpu),
        };
        match count.run() {
            Ok(count) if Some(count) == published::count(n, unique) => {}
            Ok(count) => {
                let option = if unique { " --unique" } else { "" };
                return Verdict::Failed(format!("`nqueens {n}{option}` gave {count}"));
            }
            Err(Error::MissingSimd(_)) => return Verdict::Skipped("not on this processor".into()),
            Err(Error::NoGpu(why)) => return Verdict::Skipped(why),
            Err(error) => return Verdict::Failed(error.to_string()),
        }
    }
    Verdict::Passed
}
