//! `nqueens selftest`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::output::{FormatOption, Records};
use crate::board::Board;
use crate::colour::GpuError;
use crate::run::{self, Backend, Device, Fault, Method, Problem, Request, Resources, Route};
use crate::{Error, Simd, published};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    format: FormatOption,
}

enum Verdict {
    Passed,
    Skipped(String),
    Failed(String),
}

pub fn run(args: &Args) -> Result<()> {
    let on =
        |simd| (Simd::to_string(&simd), Resources { simd: Some(simd), ..Resources::default() });
    let gpu = ("cuda".into(), Resources { device: Device::Gpu, ..Resources::default() });
    let mut checks = vec![
        (Method::Recursive, 9, on(Simd::Portable)),
        (Method::Iterative, 9, on(Simd::Portable)),
    ];
    checks.extend(Simd::ALL.map(|simd| (Method::Bitmask, 13, on(simd))));
    checks.extend(Simd::ALL.map(|simd| (Method::Colour, 16, on(simd))));
    checks.push((Method::Colour, 12, gpu));

    let (mut records, mut failures) = (Records::new(args.format.format), 0);
    for (method, n, (backend, resources)) in checks {
        let (result, detail) = match check(method, n, &resources) {
            Verdict::Passed => ("ok", format!("n = {n} and {}", n + 1)),
            Verdict::Skipped(why) => ("skipped", why),
            Verdict::Failed(why) => ("FAILED", why),
        };
        failures += usize::from(result == "FAILED");
        let record = json!({ "method": method.name(), "backend": backend, "result": result.to_lowercase(), "detail": detail });
        records.print(&format!("{method:10} {backend:9} {result:8} {detail}"), &record)?;
    }
    ensure!(
        failures == 0,
        "{failures} of the checks failed, so do not trust those back ends on this machine"
    );
    Ok(())
}

/// Counts an odd and an even size, one on each route, and one of them up to symmetry.
fn check(method: Method, n: u32, resources: &Resources) -> Verdict {
    for (n, unique, route) in [(n, true, Route::Second), (n + 1, false, Route::First)] {
        let problem = Problem { board: Board::new(n, &[]).expect("the size is valid"), unique };
        let request = Request {
            method: Some(method),
            route,
            resources: resources.clone(),
            ..Request::new(problem)
        };
        let counted = request
            .plan()
            .map_err(Fault::from)
            .and_then(|(plan, _)| run::count(&Backend::new(&plan, resources)?, |_| Ok(())));
        match counted {
            Ok((count, _)) if Some(count) == published::count(n, unique) => {}
            Ok((count, _)) => return Verdict::Failed(format!("`nqueens {problem}` gave {count}")),
            Err(Fault::Refused(Error::MissingSimd(_))) => {
                return Verdict::Skipped("not on this processor".into());
            }
            Err(Fault::Gpu(GpuError::NoDriver | GpuError::NoDevice)) => {
                return Verdict::Skipped("no CUDA device".into());
            }
            Err(Fault::Gpu(old @ (GpuError::OldDriver | GpuError::OldDevice(_)))) => {
                return Verdict::Skipped(old.to_string());
            }
            Err(fault) => return Verdict::Failed(fault.to_string()),
        }
    }
    Verdict::Passed
}
