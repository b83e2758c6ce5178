//! Every contender of every row under criterion, for following one figure from change to change.

use brimful_benches::rows;
use criterion::Criterion;
use std::time::Duration;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for row in rows() {
        let mut group = criterion.benchmark_group(&row.name);
        for mut contender in (row.prepare)().into_contenders() {
            group.bench_function(contender.name, |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| (contender.run)()).sum());
            });
        }
    }
    criterion.final_summary();
}
