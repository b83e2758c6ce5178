use crate::sprite_at;
use brimful_engine::platform::{Event, Platform};
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

/// A red hero three pixels wide, who walks at `speed`, and a green post at x = 20.
fn walk(mut camera: Value, speed: f32) -> Console {
    camera["follow"] = "hero".into();
    let hero = json!({"name": "hero", "components": {"transform": {"position": [0, 1]}, "sprite": {"image": "hero", "pivot": [0.5, 1]}}});
    let entities =
        json!([{"components": {"camera": camera}}, hero, sprite_at("post", [20.0, 1.0], json!({}))]);
    let fixture =
        Fixture::new(200, 8).picture("sprites/hero.png", &["RRR"]).picture("sprites/post.png", &["G"]);
    fixture.entities(entities).boot_with(|game| {
        game.system(move |cx| cx.get_mut::<Transform>(cx.find("hero").unwrap()).unwrap().position.x += speed);
    })
}

/// The columns at which the hero and the post start.
fn columns(console: &mut Console, blend: f32) -> [usize; 2] {
    console.engine.draw(blend, |list| console.target.present(list));
    [0xff0000, 0x00ff00]
        .map(|rgb| console.target.pixels().iter().position(|&pixel| pixel == Color::hex(rgb)).unwrap() % 200)
}

fn frames(console: &mut Console, ticks: u32) -> Vec<[usize; 2]> {
    let tick = |_| {
        console.run(1);
        [0.3, 0.7, 1.0].map(|blend| columns(console, blend))
    };
    (0..ticks).flat_map(tick).collect()
}

#[test]
fn a_followed_sprite_holds_still_and_the_world_never_steps_back() {
    for (zoom, speed, smoothing) in
        [(1.0, 0.37, 0.0), (2.0, 0.61, 0.0), (1.5, 0.29, 0.0), (1.0, 0.73, 0.02), (3.0, 0.41, 0.03)]
    {
        let mut console = walk(json!({"zoom": zoom, "smoothing": smoothing}), speed);
        console.run(30);
        let frames = frames(&mut console, 60);
        assert!(frames.iter().all(|[hero, _]| *hero == frames[0][0]), "zoom {zoom}: {frames:?}");
        assert!(
            frames.is_sorted_by(|a, b| a[1] >= b[1]) && frames[0][1] > frames[179][1],
            "zoom {zoom}: {frames:?}"
        );
    }
}

#[test]
fn the_view_stays_put_inside_the_dead_zone() {
    let mut console = walk(json!({"dead_zone": [20, 0]}), 0.37);
    assert!(frames(&mut console, 26).iter().all(|&[_, post]| post == 120));
    console.run(73);
    assert_eq!(columns(&mut console, 1.0), [108, 93]);
}

#[test]
fn the_view_stops_exactly_at_its_bounds() {
    let mut console = walk(json!({"smoothing": 0.05, "bounds": {"min": [-10, -50], "max": [205, 50]}}), 0.73);
    assert_eq!(columns(&mut console, 1.0), [8, 30]);
    console.run(200);
    assert_eq!(columns(&mut console, 1.0)[1], 15);
}

#[test]
fn bounds_smaller_than_the_view_are_centred() {
    let camera = json!({"components": {"camera": {"zoom": 2, "bounds": {"min": [0, 0], "max": [1, 1]}}}});
    let fixture = Fixture::new(4, 2)
        .picture("sprites/r.png", &["R"])
        .entities(json!([camera, sprite_at("r", [0.0, 0.0], json!({}))]));
    assert_eq!(screen(&mut fixture.boot()), [".RR.", ".RR."]);
}

#[test]
fn a_teleport_cuts_and_the_pointer_follows_the_view() {
    let mut console = walk(json!({"zoom": 2, "smoothing": 5}), 0.0);
    let hero = console.context().find("hero").unwrap();
    console.context().teleport(hero, vec2(40.0, 1.0));
    console.target.send(Event::Pointer { x: 61, y: 4 });
    console.run(1);
    assert_eq!(columns(&mut console, 0.1), [97, 60]);
    assert_eq!(
        (console.context().input().pointer(), console.context().pointer_in_world().floor()),
        (vec2(61.0, 4.0), vec2(20.0, 1.0))
    );
}
