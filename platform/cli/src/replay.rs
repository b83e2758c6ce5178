//! Replays as tests.

use crate::Program;
use crate::content::Content;
use crate::run::{self, Pace};
use crate::script::{Arguments, Script};
use anyhow::{Result, bail, ensure};
use brimful_engine::Game;
use brimful_host::{Console, read_config, user_cache};
use std::path::Path;

/// Plays a replay to its end with no window, and gives the game as that left it. `game` is a folder or a
/// cartridge, `replay` a path inside it or on disk, and `register` adds the game's code.
///
/// It fails if a file has a fault, if memory falls short, if the state parts from the hashes of a recording, or,
/// where [`HeapGuard`](crate::HeapGuard) is the global allocator, if play uses the heap.
///
/// ```no_run
/// # fn register(_: &mut brimful_engine::Game) {}
/// let console = brimful_cli::replay(env!("CARGO_MANIFEST_DIR"), "replays/complete.replay", register).unwrap();
/// assert_eq!(console.engine.scene_id(), "won");
/// ```
pub fn replay(game: impl AsRef<Path>, replay: impl AsRef<Path>, register: fn(&mut Game)) -> Result<Console> {
    brimful_host::log_to_stderr();
    let mut files = Program::new(register).files(Some(game.as_ref()))?.with_cache(user_cache());
    let config = read_config(&mut files)?;
    let mut content = Content { files, config, register: &register };
    let arguments = Arguments { replay: Some(replay.as_ref().into()), ..Arguments::default() };
    let bytes = arguments.read_replay(&content)?;
    let mut script = Script::new(&arguments, &bytes, &mut content.config)?;
    let mut console = Console::boot_with(content.config, content.files, register)?;
    let outcome =
        run::play(&mut console.engine, &mut console.target, &mut script, Pace::Every(1), |_, _, _| Ok(()))?;

    run::verdict(&console.engine, true)?;
    ensure!(outcome.heap_calls == 0, "play made {} heap calls", outcome.heap_calls);
    if let Some(tick) = outcome.differs_at {
        bail!(
            "the game differs from the recording by tick {tick}: record it again, or delete its `hashes` lines"
        );
    }
    Ok(console)
}
