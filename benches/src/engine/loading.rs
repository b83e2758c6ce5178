//! A scene of 10,000 archetype instances: the loader against `serde_json` into typed structs, spawned in hecs.

use crate::clock::processor_time;
use crate::games::{Folder, time_load};
use crate::{Contender, Race};
use brimful_engine::prelude::*;
use brimful_host::Console;
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;

pub const INSTANCES: usize = 10_000;
const ARCHETYPES: [&str; 8] = ["crate", "barrel", "coin", "lamp", "bush", "rock", "sign", "fence"];

/// Every instance overrides its position, and every fourth a field of its sprite too.
fn scene(count: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(3);
    let entities = (0..count).map(|number| {
        let mut components =
            json!({"transform": {"position": [rng.u16(..4000), f64::from(rng.u16(..4000)) / 4.0]}});
        if number % 4 == 0 {
            components["sprite"] = json!({"flip_x": true});
        }
        json!({"archetype": ARCHETYPES[rng.usize(..ARCHETYPES.len())], "components": components}).to_string()
    });
    format!(r#"{{"entities":[{}]}}"#, Vec::from_iter(entities).join(",")).into()
}

#[derive(Deserialize)]
struct Scene<'a> {
    #[serde(borrow)]
    entities: Vec<Instance<'a>>,
}

#[derive(Deserialize)]
struct Instance<'a> {
    archetype: &'a str,
    components: Overrides,
}

#[derive(Deserialize)]
struct Overrides {
    transform: Option<TransformOverride>,
    sprite: Option<SpriteOverride>,
}

#[derive(Deserialize)]
struct TransformOverride {
    position: Option<Vec2>,
    rotation: Option<f32>,
    scale: Option<Vec2>,
}

#[derive(Deserialize)]
struct SpriteOverride {
    flip_x: Option<bool>,
    tint: Option<Color>,
    layer: Option<i16>,
}

fn load_into_hecs(text: &[u8], archetypes: &HashMap<&str, (Transform, Sprite)>, world: &mut hecs::World) {
    let scene: Scene<'_> = serde_json::from_str(str::from_utf8(text).unwrap()).unwrap();
    for Instance { archetype, components } in scene.entities {
        let (mut transform, mut sprite) = archetypes[archetype];
        if let Some(TransformOverride { position, rotation, scale }) = components.transform {
            transform.position = position.unwrap_or(transform.position);
            transform.rotation = rotation.unwrap_or(transform.rotation);
            transform.scale = scale.unwrap_or(transform.scale);
        }
        if let Some(SpriteOverride { flip_x, tint, layer }) = components.sprite {
            sprite.flip_x = flip_x.unwrap_or(sprite.flip_x);
            sprite.tint = tint.unwrap_or(sprite.tint);
            sprite.layer = layer.unwrap_or(sprite.layer);
        }
        world.spawn((transform, sprite));
    }
}

/// A game whose scene `full` has so many instances.
pub fn game_of_instances(count: usize) -> Console {
    let archetype = json!({"components": {"transform": {}, "sprite": {"image": "dot"}}});
    let folder = Folder::new([480, 270], json!({"entities": count})).file("scenes/full.json", scene(count));
    let add = |folder: Folder, id| folder.json(&format!("archetypes/{id}.json"), archetype.clone());
    ARCHETYPES.into_iter().fold(folder, add).boot(|_| {})
}

pub fn instances() -> Race {
    let (mut console, text, mut world) = (game_of_instances(INSTANCES), scene(INSTANCES), hecs::World::new());
    let archetypes = ARCHETYPES.map(|id| (id, (Transform::default(), Sprite::new("dot")))).into();
    load_into_hecs(&text, &archetypes, &mut world);
    time_load(&mut console, "full", |console| {
        assert!(
            console
                .context()
                .query_mut::<(&Transform, &Sprite)>()
                .eq(world.query_mut::<(&Transform, &Sprite)>())
        );
    });

    let ours = move || time_load(&mut console, "full", |_| {});
    let peer = move || {
        world.clear();
        processor_time(|| load_into_hecs(&text, &archetypes, &mut world))
    };
    Race {
        ours: Contender { name: "Brimful", run: Box::new(ours) },
        peers: vec![Contender { name: "serde_json and hecs", run: Box::new(peer) }],
    }
}
