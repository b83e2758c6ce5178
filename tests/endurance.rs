//! An hour of play. It has a process to itself, so that the resident memory is its own.

#[path = "proof/everything.rs"]
mod everything;

use brimful_engine::app::Status;
use brimful_engine::prelude::*;
use brimful_host::Console;

const HOUR_TICKS: u64 = 3600 * TICKS_PER_SECOND as u64;

type Change = fn(&Context);

/// Eight changes, with the ticks that follow each.
const ROUND: [(Change, u64); 8] = [
    (|cx| cx.push_scene("hall"), 200),
    (|cx| cx.replace_scene("level"), 10),
    (|cx| cx.push_scene("hall"), 200),
    (Context::pop_scene, 10),
    (|cx| cx.replace_scene("sheets"), 8),
    (|cx| cx.restart("porch"), 400),
    (|cx| cx.push_scene("hall"), 400),
    (Context::pop_scene, 500),
];

fn play_round(console: &mut Console) {
    for (change, ticks) in ROUND {
        change(console.context());
        assert_eq!(console.run(ticks), Status::Running);
        console.draw();
    }
}

/// The process's own pages, where the system tells.
fn resident_kib() -> Option<u64> {
    let status = cfg!(target_os = "linux").then(|| std::fs::read_to_string("/proc/self/status").unwrap())?;
    Some(status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap())
}

#[test]
fn an_hour_with_a_thousand_scene_changes_ends_as_it_began() {
    let mut console = everything::everything().boot();
    let standing = |console: &mut Console| (console.engine.marks(), console.context().entity_count());
    // The host's decoders and the call stack reach their full size in the first rounds.
    (0..2).for_each(|_| play_round(&mut console));
    let (began, resident) = (standing(&mut console), resident_kib());
    let (ticks, changes) = (console.context().ticks(), console.engine.scene_changes());

    for _ in 0..125 {
        play_round(&mut console);
        assert_eq!(standing(&mut console), began);
    }
    assert_eq!(
        (console.context().ticks() - ticks, console.engine.scene_changes() - changes),
        (HOUR_TICKS, 1000)
    );
    assert_eq!(console.engine.failed_loads(), 0);
    assert_eq!(console.engine.ledger().find_map(|usage| usage.shortfall()), None);
    // The system's allocator may shift a few pages. A leak of 70 bytes a change would show.
    assert!(resident_kib() <= resident.map(|kib| kib + 64), "{resident:?} KiB became {:?}", resident_kib());
}
