//! `nqueens selftest`.

use anyhow::{Result, ensure};
use nqueens::{Count, Device, Error, Method, Route, Simd};
use serde_json::json;

use crate::output::{FormatOption, Records};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    format: FormatOption,
}

pub fn run(args: &Args) -> Result<()> {
    // A check without an instruction set is for the GPUs.
    let mut checks = vec![
        (Method::Recursive, 9, Some(Simd::Portable)),
        (Method::Iterative, 9, Some(Simd::Portable)),
    ];
    checks.extend(Simd::ALL.iter().map(|&simd| (Method::Bitmask, 13, Some(simd))));
    // Size 18 takes every view, and both lengths of tail.
    checks.extend(Simd::ALL.iter().map(|&simd| (Method::Colour, 17, Some(simd))));
    checks.push((Method::Colour, 12, None));

    let mut records = Records::new(args.format.format);
    let mut failures = 0;
    for (method, n, simd) in checks {
        let backend = simd.map_or("cuda", Simd::name);
        let (result, detail) = match check(method, n, simd) {
            Ok(()) => ("ok", format!("n = {n} and {}", n + 1)),
            Err(Error::MissingSimd(_)) => ("skipped", "not on this processor".into()),
            Err(Error::NoGpu(why)) => ("skipped", why),
            Err(error) => ("FAILED", error.to_string()),
        };
        failures += usize::from(result == "FAILED");
        let line = format!("{method:10} {backend:9} {result:8} {detail}");
        let record = json!({
            "method": method.name(),
            "backend": backend,
            "result": result.to_lowercase(),
            "detail": detail,
        });
        records.print(&line, &record)?;
    }
    ensure!(
        failures == 0,
        "{failures} of the checks failed, so do not trust those back ends on this machine"
    );
    Ok(())
}

/// Counts an odd and an even size, one on each route, and one of them up to symmetry. The library
/// holds each count to the published one.
fn check(method: Method, n: u32, simd: Option<Simd>) -> Result<(), Error> {
    for (n, unique, route) in [(n, true, Route::Second), (n + 1, false, Route::First)] {
        let count = Count::new(n).unique(unique).method(method).route(route);
        simd.map_or(count.clone().device(Device::Gpu), |simd| count.simd(simd)).run()?;
    }
    Ok(())
}
