//! Stray Comet, played through the library and in its window.

mod journey;
mod jumping;
mod levels;
mod menus;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod window;

use brimful_engine::platform::{Event, Key};
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_platformer::{Notice, Pickup, Prize, Progress};
use brimful_testkit::keys::{DOWN, ENTER, ESCAPE, J, LEFT, RIGHT, SPACE, UP};
use brimful_testkit::samples::Sample;

const GAME: Sample = Sample { name: "platformer", register: brimful_platformer::register };

/// Long enough for any fade to close.
const FADE_TICKS: u64 = 60;

/// The game, with a keyboard in front of it.
struct Player(Console);

impl Player {
    fn start(scene: &str) -> Self {
        let mut player = Self(GAME.boot(scene));
        player.wait(5);
        player
    }

    fn wait(&mut self, ticks: u64) {
        self.0.run(ticks);
    }

    fn set(&mut self, key: Key, down: bool) {
        self.0.target.send(Event::Key { key, down });
    }

    fn hold(&mut self, key: Key, ticks: u64) {
        self.set(key, true);
        self.wait(ticks);
        self.set(key, false);
    }

    fn tap(&mut self, keys: &[Key]) {
        for &key in keys {
            self.hold(key, 1);
            self.wait(2);
        }
    }

    #[track_caller]
    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) -> u64 {
        for ticks in 0..600 {
            if done(self) {
                return ticks;
            }
            self.wait(1);
        }
        panic!("ten seconds went by, and the hero is at {}", self.feet());
    }

    fn scene(&self) -> &str {
        self.0.engine.scene_id()
    }

    fn hero<T: Component>(&mut self) -> T {
        let cx = self.0.context();
        cx.get(cx.find("hero").unwrap()).unwrap()
    }

    fn feet(&mut self) -> Vec2 {
        self.hero::<Transform>().position
    }

    fn put(&mut self, feet: Vec2) {
        let cx = self.0.context();
        let hero = cx.find("hero").unwrap();
        cx.teleport(hero, feet);
        cx.get_mut::<Body>(hero).unwrap().velocity = Vec2::ZERO;
        self.wait(2);
    }

    /// Where the first object of a class was placed in the level's map.
    fn place_of(&mut self, class: &str) -> Vec2 {
        let terrain = self.0.context().terrain();
        let mut objects = terrain.maps()[0].objects();
        objects.find(|object| object.properties().class() == Name::new(class)).unwrap().position()
    }

    fn parts_left(&mut self) -> Vec<Vec2> {
        let mut pickups = self.0.context().query::<(&Pickup, &Transform)>();
        let parts = pickups.iter().filter(|(pickup, _)| matches!(pickup.prize, Prize::Part(_)));
        parts.map(|(_, transform)| transform.position).collect()
    }

    fn progress(&mut self) -> Progress {
        *self.0.context().state()
    }

    fn notice(&mut self) -> Option<Notice> {
        self.0.context().first().map(|(_, notice)| notice)
    }
}

/// The middle of the top of a tile.
fn on_tile(column: f32, row: f32) -> Vec2 {
    vec2(column + 0.5, row) * 16.0
}
