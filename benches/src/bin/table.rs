//! Prints every row's time, fastest peer and ratio as one Markdown table, and then the use of memory.

use brimful_benches::{engine, fastest_times, rows};
use brimful_engine::memory::Bytes;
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

const RESIDENT: &str = "window/resident memory";
const BUDGETS: &str = "budgets";

fn print_row(name: &str, ours: &str, peer: &str, theirs: &str, ratio: f64, target: f64) {
    let met = if ratio >= target { "yes" } else { "**no**" };
    println!("| {name} | {ours} | {peer} | {theirs} | {ratio:.2}x | {target:.2}x | {met} |");
}

fn main() -> ExitCode {
    let Options { filters, seconds, all_peers } = Options::parse();
    let mut rows = rows();
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    rows.retain(|row| wanted(&row.name));
    if rows.is_empty() && !wanted(RESIDENT) && !wanted(BUDGETS) {
        eprintln!("no row's name contains any of {filters:?}");
        return ExitCode::from(2);
    }
    println!("| Work | Brimful | Best peer | Its figure | Ratio | Target | Met |");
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
        print_row(&row.name, &format!("{ours:.2?}"), peer, &format!("{theirs:.2?}"), ratio, row.target);
    }
    if wanted(RESIDENT) {
        let [ours, allowed] = engine::resident_bytes();
        let [shown, theirs] = [ours, allowed].map(|bytes| Bytes(bytes).to_string());
        print_row(RESIDENT, &shown, "bare SDL2, plus the budget", &theirs, allowed as f64 / ours as f64, 1.0);
    }
    if wanted(BUDGETS) {
        print!("\n{}", engine::budgets());
    }
    ExitCode::SUCCESS
}
