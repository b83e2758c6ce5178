//! The scene editor: its edits on files, its interface with no window, and the command in a real one.

mod disk;
mod entities;
mod fields;
mod history;
mod interface;
mod user;
mod window;

use brimful_editor::{Part, Workspace};
use brimful_engine::prelude::*;
use brimful_host::GameFiles;
use brimful_testkit::Fixture;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MAIN: &str = "scenes/main.json";

const YARD: &str = r#"{
  "entities": [
    {"archetype": "crate", "name": "first", "components": {"transform": {"position": [16.0, 1.6e1]}}},
    {"parent": "first", "components": {"transform": {"position": [0, -8]}, "sprite": {"image": "lamp"}}},
    {"archetype": "crate", "components": {"transform": {"position": [48, 32]},
      "turret": {"period": 3}}}
  ]
}
"#;

/// A game's own component, of which the editor knows nothing.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Turret {
    fires: ArchetypeRef,
    period: f32,
    ammunition: u8,
    glow: Option<Color>,
    aim: Aim,
    route: List<Vec2, 2>,
    pair: (bool, SoundRef),
    target: Entity,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Aim {
    #[default]
    Ahead,
    At(Name),
    Sweep {
        from: f32,
        to: f32,
    },
}

fn register(game: &mut Game) {
    game.component::<Turret>("turret").system(|cx| {
        cx.query_mut::<(&mut Transform, &Turret)>().for_each(|(transform, _)| transform.position.x += 1.0);
    });
}

fn yard() -> Fixture {
    Fixture::new(96, 64)
        .painted("sprites/crate.png", [8, 8], |_, _| Color::hex(0xff0000))
        .painted("sprites/lamp.png", [4, 4], |_, _| Color::hex(0x00ff00))
        .file("archetypes/prop.json", r#"{"components": {"transform": {}, "sprite": {"layer": 2}}}"#)
        .file("archetypes/crate.json", "{\n  \"extends\": \"prop\",\n  \"components\": {\n    \"sprite\": {\"image\": \"crate\"}\n  }\n}\n")
        .file(MAIN, YARD)
}

fn open(files: GameFiles) -> Workspace<'static> {
    Workspace::open(files, &register, None).unwrap()
}

/// The yard, with these entities selected.
fn selecting<const N: usize>(selection: [usize; N]) -> Workspace<'static> {
    let mut workspace = open(yard().files());
    workspace.selection = selection.into();
    workspace
}

fn text(workspace: &Workspace<'_>, path: &str) -> String {
    String::from_utf8(workspace.document().files().contents(path).unwrap()).unwrap()
}

fn entity<'w>(workspace: &'w Workspace<'_>, index: usize) -> &'w str {
    workspace.scene().unwrap().entity(index)
}

fn origins(workspace: &Workspace<'_>) -> Vec<[f32; 2]> {
    workspace.things().iter().map(|thing| thing.origin.into()).collect()
}

/// Such as `transform.position.0`.
fn path(parts: &str) -> Vec<Part> {
    parts.split('.').map(|part| part.parse().map_or(part.into(), Part::Item)).collect()
}
