//! Whole counts: each method, each kernel on each instruction set, and thread scaling.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, criterion_group, criterion_main};
use nqueens::{Count, Error, Method, Simd};

/// For each fast method, a size that takes some tens of milliseconds.
const FAST: [(Method, u32); 2] = [(Method::Bitmask, 15), (Method::Colour, 17)];

fn time(group: &mut BenchmarkGroup<WallTime>, name: String, count: Count) {
    group.sample_size(20).bench_function(name, |bencher| bencher.iter(|| count.run().unwrap()));
}

fn methods(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("methods");
    for method in [Method::Colour, Method::Bitmask, Method::Iterative, Method::Recursive] {
        time(&mut group, format!("{method}/11"), Count::new(11).method(method).threads(1));
    }
    group.bench_function("list/11", |bencher| {
        bencher.iter(|| nqueens::solutions(11).unwrap().count())
    });
}

fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernels");
    for (method, n) in FAST {
        for simd in [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable] {
            if Count::new(1).method(method).simd(simd).run() == Err(Error::MissingSimd(simd)) {
                eprintln!("skipped {method} on {simd}, which this processor cannot run");
            } else {
                time(
                    &mut group,
                    format!("{method}/{simd}/{n}"),
                    Count::new(n).method(method).simd(simd).threads(1),
                );
            }
        }
    }
}

fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scaling");
    for (method, n) in FAST {
        for threads in (0..=num_cpus::get().ilog2()).map(|power| 1 << power) {
            time(
                &mut group,
                format!("{method}/{}/{threads}", n + 1),
                Count::new(n + 1).method(method).threads(threads),
            );
        }
    }
}

criterion_group!(benches, methods, kernels, scaling);
criterion_main!(benches);
