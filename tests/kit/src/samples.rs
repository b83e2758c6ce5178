//! Plays the sample games through the library: replays, bots and golden pictures.
//!
//! Every run here also holds the game to the engine's promises: no shortfall, no failed load, no early end and
//! no heap call in play.

use crate::{heap_calls_in, read_png};
use brimful_engine::Game;
use brimful_engine::app::{Config, Engine, Status};
use brimful_engine::input::{Bot, InputFrame, Replay};
use brimful_host::{Console, GameFiles, encode_png, gather_faults};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A game in `assets/`, and its code.
#[derive(Clone, Copy)]
pub struct Sample {
    /// The name of its folder, in `assets/` and in `tests/`.
    pub name: &'static str,
    /// Adds its code.
    pub register: fn(&mut Game),
}

/// How a run went.
pub struct Played {
    /// The game, as the run left it.
    pub console: Console,
    /// How many ticks ran.
    pub ticks: u64,
    /// Every scene that was on top at some time.
    pub scenes: BTreeSet<String>,
}

impl Sample {
    /// The game's folder.
    pub fn folder(&self) -> PathBuf {
        root().join("assets").join(self.name)
    }

    /// Boots the game in `scene`.
    #[track_caller]
    pub fn boot(&self, scene: &str) -> Console {
        let mut config = self.config();
        config.start = scene.into();
        self.boot_with(config, self.files())
    }

    /// Plays `replays/NAME.replay`. `each` runs after every tick, with the number of ticks so far.
    #[track_caller]
    pub fn replay(&self, name: &str, each: impl FnMut(&mut Console, u64)) -> Played {
        self.replay_from(self.files(), name, each)
    }

    /// As [`Sample::replay`], with `files` in place of the game's folder.
    #[track_caller]
    pub fn replay_from(&self, files: GameFiles, name: &str, each: impl FnMut(&mut Console, u64)) -> Played {
        let (path, mut config) = (format!("replays/{name}.replay"), self.config());
        let bytes = files.contents(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
        let mut replay = gather_faults(|faults| Replay::read(&path, &bytes, &config.bindings, faults))
            .unwrap_or_else(|faults| panic!("{faults}"));
        config.seed = replay.seed.unwrap_or(config.seed);
        config.start = replay.scene.unwrap_or(&config.start).into();
        play(self.boot_with(config, files), replay.ticks, |config| replay.next_frame(&config.bindings), each)
    }

    /// Has the bot of `--bot SEED` play for so many ticks from `scene`. `each` is as for [`Sample::replay`].
    #[track_caller]
    pub fn soak(&self, scene: &str, seed: u64, ticks: u64, each: impl FnMut(&mut Console, u64)) -> Played {
        let mut bot = Bot::new(seed);
        play(self.boot(scene), ticks, |config| bot.next_frame(&config.bindings, config.screen), each)
    }

    /// Draws a frame, and compares it with `tests/GAME/golden/NAME.png`. If that differs or is missing, the frame
    /// is written under `target/` and the error says where, so that one run can report all its pictures.
    pub fn compare_with_golden(&self, console: &mut Console, name: &str) -> Result<(), String> {
        let golden = root().join(format!("tests/{}/golden/{name}.png", self.name));
        let (width, pixels) = (console.engine.config().screen.width.into(), console.draw());
        let problem = match golden.exists().then(|| read_png(&golden)) {
            None => "is missing".into(),
            Some((other_width, other)) if (other_width, other.len()) != (width, pixels.len()) => {
                "is another size".into()
            }
            Some((_, other)) => match other.iter().zip(pixels).filter(|(a, b)| a != b).count() {
                0 => return Ok(()),
                count => format!("differs in {count} pixels"),
            },
        };
        let folder = root().join("target/golden").join(self.name);
        let actual = folder.join(format!("{name}.png"));
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(&actual, encode_png(width, pixels)).unwrap();
        Err(format!("{} {problem}: if {} looks right, copy it there", golden.display(), actual.display()))
    }

    /// The game, packed.
    pub fn cartridge(&self) -> &'static [u8] {
        brimful_host::pack(&self.files(), &mut |_| {}).unwrap_or_else(|faults| panic!("{faults}")).leak()
    }

    /// The files in the game's folder.
    pub fn files(&self) -> GameFiles {
        GameFiles::folder(&self.folder()).unwrap().with_cache(Some(root().join("target/sound-cache")))
    }

    fn config(&self) -> Config {
        gather_faults(|faults| Config::read(&mut self.files(), faults))
            .unwrap_or_else(|faults| panic!("{faults}"))
    }

    #[track_caller]
    fn boot_with(&self, config: Config, files: GameFiles) -> Console {
        match Console::boot_with(config, files, self.register) {
            Ok(console) => console,
            Err(faults) => panic!("the game did not boot:\n{faults}"),
        }
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Runs the ticks, and builds a draw list after each without rasterising it.
#[track_caller]
fn play(
    mut console: Console,
    ticks: u64,
    mut input: impl FnMut(&Config) -> InputFrame,
    mut each: impl FnMut(&mut Console, u64),
) -> Played {
    let mut scenes = BTreeSet::from([console.engine.scene_id().to_owned()]);
    console.engine.open_storage(&mut console.target.player_data);
    for tick in 1..=ticks {
        let Console { engine, target, .. } = &mut console;
        let (frame, uses, mut status) = (input(engine.config()), host_uses(engine), Status::Running);
        let in_tick = heap_calls_in(|| status = engine.tick(frame, target));
        let in_play = host_uses(engine) == uses;
        let in_draw = heap_calls_in(|| engine.draw(1.0, |_| {}));

        let scene = engine.scene_id();
        assert_eq!(status, Status::Running, "the game ended in tick {tick}");
        assert_eq!(engine.failed_loads(), 0, "a load failed in tick {tick}, leaving {scene:?}");
        assert!(!in_play || in_tick == 0, "tick {tick} made {in_tick} heap calls in {scene:?}");
        assert_eq!(in_draw, 0, "drawing {scene:?} after tick {tick} made heap calls");
        if !in_play {
            scenes.insert(scene.into());
        }
        each(&mut console, tick);
    }
    let shortfalls = console.engine.ledger().filter_map(|usage| usage.shortfall());
    let shortfalls: Vec<_> = shortfalls.map(|short| short.during("at worst").to_string()).collect();
    assert!(shortfalls.is_empty(), "the game fell short of memory:\n{}", shortfalls.join("\n"));
    Played { console, ticks, scenes }
}

/// Rises whenever a tick has the host open files, for which it may use the heap.
fn host_uses(engine: &Engine) -> u64 {
    engine.scene_changes() + engine.storage_uses()
}
