//! Crowds of each kind of thing in play.

use super::files::{maze, with_sheet};
use crate::Contender;
use crate::engine::circles;
use crate::games::{Folder, assert_had_room};
use brimful_engine::physics::Shape;
use brimful_engine::prelude::*;
use brimful_host::Console;
use fastrand::Rng;
use serde_json::{Value, json};

const SCREEN: [u16; 2] = [1280, 720];

/// A game with room for a crowd of `count`.
fn roomy(count: usize) -> Folder {
    let events = json!({"trigger_pairs": count, "trigger_enter": count, "trigger_exit": count});
    let memory = json!({"entities": count + 8, "frame": "128 MiB", "scratch": "64 MiB", "scene": "16 MiB", "voices": 256, "events": events});
    Folder::new(SCREEN, memory).json("scenes/main.json", json!({"preload": ["sprites/dot.png"]}))
}

fn anywhere(rng: &mut Rng) -> Vec2 {
    vec2(rng.f32() * f32::from(SCREEN[0]), rng.f32() * f32::from(SCREEN[1]))
}

/// A game whose scene has `count` entities, at random places, with these components.
fn scattered(folder: Folder, count: usize, components: Value) -> Folder {
    let mut rng = Rng::with_seed(1);
    let entity =
        |_| json!({"archetype": "one", "components": {"transform": {"position": anywhere(&mut rng)}}});
    let scene = json!({"entities": Vec::from_iter((0..count).map(entity))});
    folder.json("archetypes/one.json", json!({"components": components})).json("scenes/main.json", scene)
}

/// Ticks, and builds draw lists between ticks as a window does.
fn frames(mut console: Console) -> Contender {
    Contender::long("Brimful", move || {
        console.run(1);
        console.engine.draw(0.5, |_| ());
        assert_had_room(&console);
    })
}

/// What decides which sprite is in front.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Created,
    Shuffled,
    Layered,
    ByY,
}

pub fn sprites(count: usize, order: Order) -> Contender {
    let scene =
        json!({"preload": ["sprites/dot.png"], "y_sort": Vec::from_iter((order == Order::ByY).then_some(0))});
    let (mut console, mut rng) =
        (roomy(count).json("scenes/main.json", scene).boot(|_| {}), Rng::with_seed(1));
    let world = &console.context().world;
    let spawn = |rng: &mut Rng| {
        let sprite =
            Sprite { layer: if order == Order::Layered { rng.i16(0..8) } else { 0 }, ..Sprite::new("dot") };
        world.spawn((Transform::at(anywhere(rng)), sprite)).expect("room")
    };
    let mut entities = Vec::from_iter((0..count).map(|_| spawn(&mut rng)));
    if order == Order::Shuffled {
        rng.shuffle(&mut entities);
        for entity in entities {
            world.despawn(entity);
            spawn(&mut rng);
        }
    }
    frames(console)
}

pub fn turned(count: usize) -> Contender {
    let components = json!({"transform": {"rotation": 33, "scale": [1.5, 1.5]}, "sprite": {"image": "dot"}});
    frames(scattered(roomy(count), count, components).boot(|_| {}))
}

fn spawn_family(cx: &Context, position: Vec2) {
    let root = cx.world.spawn((Transform::at(position), Sprite::new("dot"))).expect("room");
    (0..3).fold(root, |parent, _| {
        cx.world.spawn((Transform::at(Vec2::ONE), Sprite::new("dot"), Parent(parent))).expect("room")
    });
}

fn with_families(count: usize, register: impl FnOnce(&mut Game)) -> Contender {
    let (mut console, mut rng) = (roomy(count).boot(register), Rng::with_seed(1));
    (0..count / 4).for_each(|_| spawn_family(console.context(), anywhere(&mut rng)));
    frames(console)
}

pub fn families(count: usize) -> Contender {
    with_families(count, |_| {})
}

pub fn changing_families(count: usize) -> Contender {
    fn replace_one(cx: &mut Context) {
        let (root, ()) = cx.query_mut::<(Entity, Without<Parent>)>().next().expect("a family");
        cx.despawn(root);
        spawn_family(cx, Vec2::ONE);
    }
    with_families(count, |game| _ = game.system(replace_one))
}

pub fn animated(count: usize) -> Contender {
    let clips = json!({"sheet": "sheet", "animations": {"all": {"frames": "*", "frames per second": 30}}});
    let folder = with_sheet(roomy(count), "sheet", 16).json("animations/clips.json", clips);
    frames(
        scattered(folder, count, json!({"sprite": {}, "animator": {"animations": "clips", "play": "all"}}))
            .boot(|_| {}),
    )
}

pub fn particles(count: usize) -> Contender {
    let emitter = json!({"rate": 100, "prewarm": true, "lifetime": [1, 1], "gravity": [0, 60], "sizes": [3, 1], "colors": ["#ffff00", "#ff000080"]});
    frames(scattered(roomy(count), count / 100, json!({"emitter": emitter})).boot(|_| {}))
}

pub fn letters(count: usize) -> Contender {
    let text = json!({"value": "so many short words ".repeat(5), "style": {"wrap": 120, "align": "center"}});
    frames(scattered(roomy(count), count / 100, json!({"text": text})).boot(|_| {}))
}

fn with_circles(count: usize, body: Body, trigger: bool, register: impl FnOnce(&mut Game)) -> Contender {
    /// Keeps the crowd as dense as it began.
    fn turn_back(cx: &mut Context) {
        if cx.ticks().is_multiple_of(30) {
            cx.query_mut::<&mut Body>().for_each(|body| body.velocity *= -1.0);
        }
    }
    let mut console = roomy(count).boot(|game| register(game.system(turn_back)));
    let collider = Collider { trigger, ..Collider::new(Shape::Circle(4.0)) };
    for (position, velocity) in circles(count) {
        console
            .context()
            .world
            .spawn((Transform::at(position), Body { velocity, ..body }, collider))
            .expect("room");
    }
    frames(console)
}

pub fn bodies(count: usize) -> Contender {
    with_circles(count, Body { gravity: Vec2::ZERO, bounce: 1.0, ..Body::default() }, false, |_| {})
}

pub fn triggers(count: usize) -> Contender {
    fn ask(cx: &mut Context) {
        std::hint::black_box(cx.query::<Entity>().iter().map(|one| cx.touching(one).count()).sum::<usize>());
    }
    with_circles(count, Body::kinematic(Vec2::ZERO), true, |game| _ = game.system(ask))
}

pub fn rays(count: usize) -> Contender {
    fn look_ahead(cx: &mut Context) {
        for (transform, body) in &mut cx.query::<(&Transform, &Body)>() {
            std::hint::black_box(cx.raycast(
                transform.position,
                transform.position + body.velocity,
                "default",
            ));
        }
    }
    with_circles(count, Body::kinematic(Vec2::ZERO), true, |game| _ = game.system(look_ahead))
}

pub fn overlaps(count: usize) -> Contender {
    fn step_and_feel(cx: &mut Context) {
        for one in &mut cx.query::<Entity>() {
            let Some(mut transform) = cx.get_mut::<Transform>(one) else { continue };
            transform.position.x += 0.01;
            let position = transform.position;
            drop(transform);
            std::hint::black_box(cx.overlaps(position, Shape::Circle(16.0), "default").count());
        }
    }
    with_circles(count, Body::kinematic(Vec2::ZERO), true, |game| _ = game.system(step_and_feel))
}

fn in_maze(folder: Folder, side: usize, mut entities: Vec<Value>) -> Console {
    entities.push(json!({"components": {"tilemap": {"map": "maze"}}}));
    maze(folder, "maze", side).json("scenes/main.json", json!({"entities": entities})).boot(|_| {})
}

pub fn chasers(count: usize) -> Contender {
    let chaser = |number| json!({"components": {"transform": {"position": [4, 500 + number % 500]}, "brain": {"machine": "hunt"}}});
    let player = json!({"name": "player", "components": {"transform": {"position": [1000, 4]}}});
    let folder = roomy(count).json("machines/hunt.json", json!({"states": {"hunt": {"behavior": "chase"}}}));
    let mut console = in_maze(folder, 128, (0..count).map(chaser).chain([player]).collect());
    // Searches are spread over ticks, so no one tick is typical.
    let mut second = Contender::long("Brimful", move || console.run(60));
    Contender { name: "Brimful", run: Box::new(move || (second.run)() / 60) }
}

pub fn path(cells: usize) -> Contender {
    let mut console = in_maze(roomy(0), cells.isqrt(), Vec::new());
    let far = cells.isqrt() as f32 * 8.0 - 4.0;
    Contender::long("Brimful", move || {
        console.run(1);
        let mut finder = console.context().path_finder(cells as u32).expect("room");
        finder.toward(vec2(4.0, far), vec2(far, 4.0), Vec2::ZERO).expect("a way").cells_searched
    })
}

pub fn voices(count: usize) -> Contender {
    let sound = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/platformer/sounds/launch.wav"))
        .expect("a checkout");
    let folder = roomy(0)
        .file("sounds/one.wav", sound)
        .json("scenes/main.json", json!({"preload": ["sounds/one.wav"]}));
    let mut console = folder.boot(|_| {});
    for voice in 0..count {
        let playback = Playback { volume: 0.01, pitch: 0.9 + voice as f32 / 1000.0, ..Playback::LOOP };
        console.context().play_sound_with("one", playback);
        console.run(1);
    }
    frames(console)
}
