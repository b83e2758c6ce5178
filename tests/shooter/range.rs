//! The real game in a stage with no foes, where a test places its own and presses the real keys.

use crate::SHOOTER;
use brimful_engine::platform::{Event, Key};
use brimful_engine::prelude::*;
use brimful_host::{Console, GameFiles};
use brimful_shooter::{Bullet, Flight, Polarity, Run, Ship};
use serde_json::{Value, json};

pub use brimful_testkit::keys::{C as SPECIAL, ENTER, ESCAPE, LEFT, X as FLIP, Z as SHOOT};

pub struct Range(pub Console);

impl Range {
    /// A range with a ship that can be hurt.
    pub fn new() -> Self {
        let mut range = Self::with(json!({}));
        range.await_ship();
        range
    }

    /// A range that also has `entity`, before its first tick.
    pub fn with(entity: Value) -> Self {
        let scene = json!({"preload": ["archetypes/bullets/small.json"], "entities": [
            {"archetype": "stage/rules"},
            {"archetype": "waves/column", "components": {"wave": {"at": 3600}}},
            entity,
        ]});
        let files = GameFiles::folder(&SHOOTER.folder()).unwrap();
        let files = files.with_overlay([("scenes/range.json".into(), scene.to_string().into_bytes())]);
        let mut console = Console::boot(files, SHOOTER.register).unwrap();
        console.context().replace_scene("range");
        console.change_scene().unwrap();
        Self(console)
    }

    /// Waits for the next ship, and for the end of its grace.
    pub fn await_ship(&mut self) {
        let ready = (0..600).any(|_| {
            self.0.run(1);
            self.0.context().first::<Ship>().is_some_and(|(_, ship)| ship.grace.is_finished())
        });
        assert!(ready, "no ship came");
    }

    pub fn ship(&mut self) -> Entity {
        self.0.context().first::<Ship>().expect("a ship").0
    }

    pub fn polarity(&mut self) -> Polarity {
        let ship = self.ship();
        Polarity::of(self.0.context(), ship)
    }

    pub fn run(&mut self) -> Run {
        *self.0.context().state()
    }

    pub fn hold(&mut self, key: Key, down: bool) {
        self.0.target.send(Event::Key { key, down });
    }

    /// Takes two ticks: one down and one up.
    pub fn tap(&mut self, key: Key) {
        for down in [true, false] {
            self.hold(key, down);
            self.0.run(1);
        }
    }

    /// Puts something that stands still at `offset` from the ship.
    pub fn place(&mut self, archetype: &str, polarity: Polarity, offset: Vec2) -> Entity {
        let (ship, cx) = (self.ship(), self.0.context());
        let transform = Transform::at(cx.position(ship).unwrap() + offset);
        cx.spawn_with(archetype, (transform, polarity)).unwrap()
    }

    /// Shoots down a dart.
    pub fn kill(&mut self, polarity: Polarity) {
        let dart = self.place("foes/dart", polarity, vec2(0.0, -60.0));
        self.tap(SHOOT);
        self.0.run(10);
        assert!(!self.0.context().contains(dart));
    }

    /// Has a bullet of the other colour hit the ship.
    pub fn die(&mut self) {
        let polarity = self.polarity().opposite();
        self.place("bullets/small", polarity, Vec2::ZERO);
        self.0.run(1);
    }

    /// The foes' bullets that are in flight, oldest first.
    pub fn bullets(&mut self) -> Vec<(Flight, Polarity)> {
        let mut query = self.0.context().query::<(Entity, &Flight, &Polarity, With<Bullet>)>();
        let mut bullets: Vec<_> = query.iter().collect();
        bullets.sort_by_key(|(entity, ..)| entity.creation());
        bullets.into_iter().map(|(_, &flight, &polarity, _)| (flight, polarity)).collect()
    }
}
