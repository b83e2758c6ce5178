//! Prints every row's time, fastest peer and ratio as one Markdown table.

use brimful_benches::{fastest_times, rows};
use clap::Parser;
use std::{process::ExitCode, time::Duration};

/// Times Brimful beside its peers. Build it with `--release`.
#[derive(Parser)]
struct Options {
    /// Run only the rows whose names contain one of these.
    filters: Vec<String>,
    /// About how long to spend on each row.
    #[arg(long, default_value_t = 2)]
    seconds: u64,
    /// Also print every peer's time, to standard error.
    #[arg(long)]
    all_peers: bool,
}

fn main() -> ExitCode {
    let Options { filters, seconds, all_peers } = Options::parse();
    let mut rows = rows();
    rows.retain(|row| filters.is_empty() || filters.iter().any(|filter| row.name.contains(filter)));
    if rows.is_empty() {
        eprintln!("no row's name contains any of {filters:?}");
        return ExitCode::from(2);
    }
    println!("| Work | Brimful | Fastest peer | Its time | Ratio | Target | Met |");
    println!("|---|--:|---|--:|--:|--:|---|");
    for row in rows {
        let mut contenders = (row.prepare)().into_contenders();
        let times = fastest_times(&mut contenders, Duration::from_secs(seconds));
        let peers = contenders.iter().map(|contender| contender.name).zip(&times).skip(1);
        if all_peers {
            peers.clone().for_each(|(peer, time)| eprintln!("{}: {peer} {time:.2?}", row.name));
        }
        let (peer, theirs) = peers.min_by_key(|&(_, time)| time).expect("a race has a peer");
        let (ours, ratio) = (times[0], theirs.div_duration_f64(times[0]));
        let met = if ratio >= row.target { "yes" } else { "**no**" };
        println!(
            "| {} | {ours:.2?} | {peer} | {theirs:.2?} | {ratio:.2}x | {:.2}x | {met} |",
            row.name, row.target
        );
    }
    ExitCode::SUCCESS
}
