//! Physics as a game uses it: from JSON, through the context.

mod bodies;
mod crowds;
mod limits;
mod maps;
mod platforms;
mod queries;
mod triggers;

use brimful_engine::physics::Body;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::Fixture;
use serde_json::{Value, json};

/// An entity at a position, with more components.
fn thing(name: &str, position: [f32; 2], mut components: Value) -> Value {
    components["transform"]["position"] = json!(position);
    json!({"name": name, "components": components})
}

fn child_of(parent: &str, mut child: Value) -> Value {
    child["parent"] = json!(parent);
    child
}

/// A fixed box.
fn block(name: &str, position: [f32; 2], size: [f32; 2]) -> Value {
    thing(name, position, json!({"collider": {"shape": {"box": size}}}))
}

/// A floor whose top is at y = 100.
fn floor() -> Value {
    block("floor", [0.0, 110.0], [4000.0, 20.0])
}

/// A body with a box of 16 pixels.
fn cube(name: &str, position: [f32; 2], body: Value) -> Value {
    thing(name, position, json!({"collider": {}, "body": body}))
}

fn fixture(entities: impl IntoIterator<Item = Value>) -> Fixture {
    Fixture::new(32, 32).entities(entities.into_iter().collect())
}

fn boot(entities: impl IntoIterator<Item = Value>) -> Console {
    fixture(entities).boot()
}

/// Reaches entities by name.
trait Named {
    fn entity(&mut self, name: &str) -> Entity;
    fn at(&mut self, name: &str) -> Vec2;
    fn body(&mut self, name: &str) -> Body;
    fn change(&mut self, name: &str, change: impl FnOnce(&mut Body));
}

impl Named for Console {
    fn entity(&mut self, name: &str) -> Entity {
        self.context().find(name).unwrap()
    }

    fn at(&mut self, name: &str) -> Vec2 {
        let entity = self.entity(name);
        self.context().position(entity).unwrap()
    }

    fn body(&mut self, name: &str) -> Body {
        let entity = self.entity(name);
        self.context().get(entity).unwrap()
    }

    fn change(&mut self, name: &str, change: impl FnOnce(&mut Body)) {
        let entity = self.entity(name);
        change(&mut self.context().get_mut(entity).unwrap());
    }
}

#[track_caller]
fn assert_near(found: Vec2, expected: [f32; 2]) {
    assert!(found.distance(expected.into()) < 0.05, "{found} is not {expected:?}");
}
