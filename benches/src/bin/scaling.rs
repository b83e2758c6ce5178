//! Prints what each job costs an item at three sizes, as one Markdown table. The three should be alike.

use brimful_benches::{fastest_times, scaling};
use clap::Parser;
use std::time::Duration;

/// Times the engine and the command as their work grows. Build it with `--release`.
#[derive(Parser)]
struct Options {
    /// Run only the jobs whose names contain one of these.
    filters: Vec<String>,
}

fn main() {
    let Options { filters } = Options::parse();
    println!("| Work | Items | Each | At 10 times | At 100 times |");
    println!("|---|--:|--:|--:|--:|");
    for (name, least, prepare) in scaling::JOBS {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            let costs = [least, least * 10, least * 100].map(|count| {
                let time = fastest_times(&mut [prepare(count)], Duration::from_millis(200))[0];
                match time.as_nanos() as f64 / count as f64 {
                    nanoseconds @ ..1000.0 => format!("{nanoseconds:.1}ns"),
                    nanoseconds => format!("{:.1?}", Duration::from_nanos(nanoseconds as u64)),
                }
            });
            println!("| {name} | {least} | {} |", costs.join(" | "));
        }
    }
}
