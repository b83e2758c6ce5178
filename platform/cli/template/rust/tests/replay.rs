//! Plays the game from a replay, with no window.

use brimful_cli::HeapGuard;

/// With this, a replay also fails if a system uses the heap.
#[global_allocator]
static HEAP: HeapGuard = HeapGuard;

#[test]
fn the_replay_wins_the_game() {
    let folder = env!("CARGO_MANIFEST_DIR");
    let console = brimful_cli::replay(folder, "replays/complete.replay", game::register).unwrap();
    assert_eq!(console.engine.scene_id(), "won");
}
