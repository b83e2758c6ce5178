//! A game on the headless target, stepped by hand: for a game's own tests, and for tools.

use crate::{FaultList, GameFiles, Headless, gather_faults, read_config};
use brimful_engine::app::{Config, Engine, Status};
use brimful_engine::input::Controls;
use brimful_engine::platform::{Color, Platform};
use brimful_engine::{Context, Game};

/// An engine and a headless target together.
///
/// ```
/// use brimful_engine::prelude::*;
/// use brimful_host::{Console, GameFiles};
///
/// let files = GameFiles::in_memory([
///     ("game.json".into(), br#"{"start": "yard"}"#.as_slice()),
///     ("scenes/yard.json".into(), br##"{"background": "#102030"}"##.as_slice()),
/// ]);
/// let mut console = Console::boot(files, |_game| {}).unwrap();
/// console.run(60);
/// assert_eq!(console.draw()[0], Color::hex(0x102030));
/// ```
pub struct Console {
    /// The game.
    pub engine: Engine,
    /// Takes events and holds the last frame.
    pub target: Headless,
    controls: Controls,
}

impl Console {
    /// Boots a game and loads its first scene.
    pub fn boot(mut files: GameFiles, register: impl FnOnce(&mut Game)) -> Result<Self, FaultList> {
        let config = read_config(&mut files)?;
        Self::boot_with(config, files, register)
    }

    /// As [`Console::boot`], with `config` in place of the game's `game.json`.
    pub fn boot_with(
        config: Config,
        mut files: GameFiles,
        register: impl FnOnce(&mut Game),
    ) -> Result<Self, FaultList> {
        let mut game = Game::new();
        register(&mut game);
        let mut engine = gather_faults(|faults| Engine::new(config, game, faults))?;
        gather_faults(|faults| engine.start(&mut files, faults))?;
        Ok(Self {
            target: Headless::new(files, engine.config().screen),
            engine,
            controls: Controls::default(),
        })
    }

    /// The game's world and services, as a system gets them.
    pub fn context(&mut self) -> &mut Context {
        self.engine.context()
    }

    /// Runs up to `ticks` ticks without drawing, on the events sent to the target.
    pub fn run(&mut self, ticks: u64) -> Status {
        while let Some(event) = self.target.poll_event() {
            self.controls.handle(event, &self.engine.config().bindings);
        }
        let mut statuses = (0..ticks).map(|_| self.engine.tick(self.controls.next_frame(), &mut self.target));
        statuses.find(|&status| status == Status::Ended).unwrap_or(Status::Running)
    }

    /// Carries out at once the scene change asked for through [`Console::context`].
    pub fn change_scene(&mut self) -> Result<(), FaultList> {
        gather_faults(|faults| self.engine.change_scene(self.target.files(), faults))
    }

    /// Draws the present state, and gives the pixels in rows from the top.
    pub fn draw(&mut self) -> &[Color] {
        self.engine.draw(1.0, |list| self.target.present(list));
        self.target.pixels()
    }
}
