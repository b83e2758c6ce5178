//! Only the fields that changed in the file change.

use crate::*;

fn with_base(game: Fixture, unit: Value) -> Fixture {
    game.json("archetypes/base.json", json!({"components": {"transform": {}, "unit": unit}}))
}

/// `guard` extends `base`. The scene has a plain one and a fast one, and its map has the same.
fn guards() -> Fixture {
    let fast = json!([{"name": "unit.speed", "value": 9}]);
    let objects = json!([{"id": 1, "name": "mapped", "type": "guard"}, {"id": 2, "name": "fast mapped", "type": "guard", "properties": fast}]);
    with_base(dots(4), json!({"speed": 1, "health": 10, "armour": {"front": 1, "back": 1}}))
        .json("archetypes/guard.json", json!({"extends": "base"}))
        .json("maps/m.tmj", map_of(objects))
        .entities(json!([
            {"archetype": "guard", "name": "plain"},
            {"archetype": "guard", "name": "fast", "components": {"unit": {"speed": 9}}},
            {"components": {"tilemap": {"map": "m"}}},
        ]))
}

fn tuned() -> Fixture {
    with_base(guards(), json!({"speed": 2, "health": 10, "armour": {"front": 5, "back": 1}}))
}

const NAMES: [&str; 6] = ["plain", "mapped", "spawned", "fast", "fast mapped", "fast spawned"];

/// Every guard has been hurt, has lost its back armour and has walked off.
fn played() -> Console {
    let mut console = boot(&guards());
    let cx = console.context();
    cx.spawn_with("guard", (Name::new("spawned"),)).unwrap();
    let fast = Unit { speed: 9, ..cx.archetype_component("guard").unwrap() };
    cx.spawn_with("guard", (Name::new("fast spawned"), fast)).unwrap();
    for (unit, transform) in cx.query_mut::<(&mut Unit, &mut Transform)>() {
        (unit.health, unit.armour.back, transform.position.x) = (3, 0, 40.0);
    }
    console.run(5);
    console
}

#[track_caller]
fn assert_tuned(console: &mut Console) {
    for name in NAMES {
        let speed = if name.starts_with("fast") { 9 } else { 2 };
        let expected = Unit { speed, health: 3, armour: Armour { front: 5, back: 0 }, ..Unit::default() };
        assert_eq!(get::<Unit>(console, name), expected, "{name}");
        assert_eq!(get::<Transform>(console, name).position.x, 40.0, "{name}");
    }
}

#[test]
fn a_changed_field_reaches_every_descendant_and_beats_no_override() {
    let mut console = played();
    let handles = NAMES.map(|name| named(&mut console, name));
    reload(&mut console, &tuned());
    assert_tuned(&mut console);
    assert_eq!(NAMES.map(|name| named(&mut console, name)), handles);
    assert_eq!(console.context().ticks(), 5);
}

#[test]
fn entities_from_a_save_are_recognised() {
    let mut console = played();
    console.context().save("slot");
    console.context().load("slot");
    console.run(1);
    reload(&mut console, &tuned());
    assert_tuned(&mut console);
}

#[test]
fn a_field_that_both_the_file_and_play_changed_takes_the_files_value() {
    let mut console = played();
    reload(&mut console, &with_base(guards(), json!({"speed": 1, "health": 20})));
    let healths = NAMES.map(|name| get::<Unit>(&mut console, name).health);
    // Code gave the last one all of its `unit`.
    assert_eq!(healths, [20, 20, 20, 20, 20, 3]);
}

#[test]
fn components_come_and_go_with_the_file() {
    let mut console = played();
    let plain = named(&mut console, "plain");
    console.context().insert(plain, Shake::default()).unwrap();
    let guard = json!({"extends": "base", "components": {"sprite": sprite("G"), "unit": null}});
    reload(&mut console, &guards().json("archetypes/guard.json", guard));
    for name in NAMES {
        let entity = named(&mut console, name);
        assert_eq!(get::<Sprite>(&mut console, name).image, ImageRef::new("G"), "{name}");
        assert_eq!(console.context().has::<Unit>(entity), name.starts_with("fast"), "{name}");
    }
    assert!(console.context().has::<Shake>(plain));
}

#[test]
fn what_play_removed_stays_removed() {
    let mut console = played();
    let [plain, mapped] = ["plain", "mapped"].map(|name| named(&mut console, name));
    console.context().remove::<Unit>(plain);
    console.context().despawn(mapped);
    reload(&mut console, &tuned());
    assert!(!console.context().has::<Unit>(plain));
    assert_eq!(console.context().find("mapped"), None);
}

#[test]
fn a_persistent_entity_is_tuned_after_its_scene_has_gone() {
    let game = |unit| {
        with_base(dots(1), unit).json("scenes/next.json", json!({})).entities(json!([
            {"archetype": "base", "name": "hero", "persistent": true, "components": {"unit": {"health": 7}}}
        ]))
    };
    let mut console = boot(&game(json!({"speed": 1, "health": 1})));
    console.context().replace_scene("next");
    console.run(1);
    reload(&mut console, &game(json!({"speed": 2, "health": 2})));
    let Unit { speed, health, .. } = get(&mut console, "hero");
    assert_eq!((speed, health, console.engine.scene_id()), (2, 7, "next"));
}

#[test]
fn a_changed_tween_keeps_its_origin() {
    let game = |reach: i32| {
        let tween = json!({"seconds": 1, "position": [[0, 0], [reach, 0]]});
        dots(1).entities(
            json!([{"name": "it", "components": {"transform": {"position": [100, 0]}, "tween": tween}}]),
        )
    };
    let mut console = boot(&game(10));
    console.run(30);
    reload(&mut console, &game(50));
    console.run(60);
    assert_eq!(get::<Transform>(&mut console, "it").position.x, 150.0);
}
