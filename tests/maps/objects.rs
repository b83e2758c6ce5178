//! Objects that spawn archetypes.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Patrol {
    speed: f32,
    laps: u8,
    heading: Vec2,
    goal: Name,
}

fn with_guard(map: Value) -> Fixture {
    let guard = json!({"components": {"patrol": {"speed": 1, "laps": 2}, "sprite": {"image": "guard", "pivot": [0, 0]}}});
    game(4, 2, map)
        .json("archetypes/guard.json", guard)
        .picture("sprites/guard.png", &["R"])
        .picture("sprites/boss.png", &["B"])
}

fn boot(game: &Fixture) -> Console {
    game.boot_with(|game| _ = game.component::<Patrol>("patrol"))
}

fn patrol_of(object: Value) -> Patrol {
    let list = json!([with(json!({"id": 1, "type": "guard"}), object), {"id": 2, "name": "gate"}]);
    *boot(&with_guard(map(json!([objects(list)])))).context().query::<&Patrol>().iter().next().unwrap()
}

#[test]
fn an_object_whose_class_is_an_archetype_spawns_it_with_its_name_at_its_place() {
    let list = json!([{"name": "a", "type": "guard", "x": 0.5, "y": 1.25, "rotation": 30}, {"name": "b", "class": "guard"}, {"name": "c", "type": "note"}]);
    let placed = json!([{"components": {"tilemap": {"map": "m"}, "transform": {"position": [100, 0]}}}]);
    let mut console =
        boot(&with_guard(map(json!([with(objects(list), json!({"offsetx": 10}))]))).entities(placed));
    let cx = console.context();
    let transform = |name| {
        cx.find(name).and_then(|entity| cx.get::<Transform>(entity)).map(|own| (own.position, own.rotation))
    };
    assert_eq!(
        ["a", "b", "c"].map(transform),
        [Some((vec2(110.5, 1.25), 30.0)), Some((vec2(110.0, 0.0), 0.0)), None]
    );
}

#[test]
fn a_tiles_class_and_properties_serve_its_objects_and_the_sprite_takes_its_place() {
    let set = json!({"tiles": [{"id": 1, "type": "guard", "properties": properties(json!({"patrol.speed": 5, "patrol.laps": 6}))}]});
    let list =
        json!([{"gid": 2 | FLIP_X, "x": 2, "y": 1, "properties": properties(json!({"patrol.laps": 7}))}]);
    let mut console = boot(&with_guard(map_with(set, json!([objects(list)]))));
    assert_eq!(screen(&mut console), ["....", ".R.."]);
    assert_eq!(
        console
            .context()
            .query::<&Patrol>()
            .iter()
            .map(|patrol| (patrol.speed, patrol.laps))
            .collect::<Vec<_>>(),
        [(5.0, 7)]
    );
}

#[test]
fn properties_override_fields() {
    let (base, set) = (Patrol { speed: 1.0, laps: 2, ..Patrol::default() }, |values| {
        patrol_of(json!({"properties": properties(values)}))
    });
    assert_eq!(set(json!({"patrol.speed": 2.5, "note": "kept"})), Patrol { speed: 2.5, ..base });
    assert_eq!(
        set(json!({"patrol": {"laps": 3, "heading": {"y": 1}}})),
        Patrol { laps: 3, heading: Vec2::Y, ..base }
    );
    assert_eq!(
        set(json!({"patrol.heading": "[1, 0]", "patrol.laps": "4"})),
        Patrol { laps: 4, heading: Vec2::X, ..base }
    );
    assert_eq!(set(json!({"patrol.goal": "[\"a\\b\"]\n"})).goal, "[\"a\\b\"]\n".into());
    let reference =
        |id| patrol_of(json!({"properties": [{"name": "patrol.goal", "type": "object", "value": id}]})).goal;
    assert_eq!([2, 1, 0].map(reference), ["gate".into(), "#1".into(), Name::NONE]);
}

#[test]
fn what_an_override_names_is_loaded_and_what_it_replaces_is_not() {
    let listed = json!([{"name": "sprite.image", "type": "file", "value": "../sprites/boss.png"}, {"name": "sprite.tint", "type": "color", "value": "#800000ff"}]);
    let mut console =
        boot(&with_guard(map(json!([objects(json!([{"type": "guard", "properties": listed}]))]))));
    assert_eq!(console.draw()[0], Color::hex(0x000080));
    assert!(console.engine.assets().image("guard".into()).is_none());
}

#[test]
fn a_game_learns_the_size_and_points_of_an_entitys_object() {
    let list = json!([
        {"name": "box", "type": "guard", "x": 1, "y": 2, "width": 30, "height": 40},
        {"name": "path", "type": "guard", "x": 5, "y": 5, "polyline": [{"x": 0, "y": 0}, {"x": 10, "y": -2}]},
    ]);
    let mut console = boot(&with_guard(map(json!([objects(list)]))));
    let cx = console.context();
    let [area, path] = ["box", "path"].map(|name| cx.map_object(cx.find(name).unwrap()).unwrap());
    assert_eq!((area.size(), area.bounds()), (vec2(30.0, 40.0), (vec2(1.0, 2.0), vec2(31.0, 42.0))));
    assert_eq!(path.points().collect::<Vec<_>>(), [vec2(5.0, 5.0), vec2(15.0, 3.0)]);
}

#[test]
fn each_placing_of_a_map_spawns_its_objects_once() {
    let game = with_guard(map(json!([objects(json!([{"type": "guard"}]))])));
    let mut console = boot(
        &game
            .json("archetypes/room.json", json!({"components": {"tilemap": {"map": "m"}}}))
            .config("preload", json!(["archetypes/room.json"])),
    );
    console.context().spawn_at("room", vec2(2.0, 1.0)).unwrap();
    console.run(3);
    assert_eq!(screen(&mut console), ["R...", "..R."]);
    assert_eq!(console.context().entity_count(), 4);
}

#[test]
fn a_persistent_object_is_not_doubled_and_any_named_object_is_an_entry_point() {
    let hero = json!({"persistent": true, "components": {"traveler": {}}});
    let list = json!([{"name": "hero", "type": "hero"}, {"name": "door", "point": true, "x": 7, "y": 8}]);
    let mut console = game(2, 2, map(json!([objects(list)]))).json("archetypes/hero.json", hero).boot();
    console.context().replace_scene_at("main", "door");
    console.change_scene().unwrap();
    let cx = console.context();
    assert_eq!((cx.entity_count(), cx.position(cx.find("hero").unwrap())), (2, Some(vec2(7.0, 8.0))));
}

#[test]
fn an_object_that_gives_a_frame_needs_a_sheet() {
    let game = |values: Value| {
        let list = json!([{"type": "prop", "properties": properties(values)}]);
        game(4, 2, map(json!([objects(list)])))
            .json("archetypes/prop.json", json!({"components": {"sprite": {}}}))
            .picture("sprites/s.png", &["RG"])
            .json("sprites/s.json", json!({"grid": 1, "names": ["red", "green"]}))
    };
    game(json!({"sprite.frame": "green", "sprite.sheet": "s"})).boot();
    let faults = game(json!({"sprite.frame": "green"})).faults();
    assert!(
        faults.starts_with("maps/m.tmj:1:") && faults.contains(r#"the frame "green" needs a "sheet""#),
        "{faults}"
    );
}
