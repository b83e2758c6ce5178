//! Changed scenes and maps: added objects appear, removed ones go, moved ones move, and the player stays.

use crate::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn walk_to(console: &mut Console, name: &str, x: f32) {
    change::<Transform>(console, name, |transform| transform.position.x = x);
}

fn despawn_at(console: &mut Console, x: f32) {
    let cx = console.context();
    let found =
        cx.query::<(Entity, &Transform)>().iter().find(|(_, at)| at.position.x == x).map(|(it, _)| it);
    cx.despawn(found.unwrap());
}

#[test]
fn a_scenes_entities_are_added_removed_and_moved() {
    let hero = called("hero", at("R", 0));
    let mut console = boot(&dots(8).entities(json!([at("G", 1), hero, at("G", 2), at("B", 3), at("G", 4)])));
    walk_to(&mut console, "hero", 7.0);
    despawn_at(&mut console, 2.0);
    assert_eq!(row(&mut console), ".G.BG..R");
    reload(&mut console, &dots(8).entities(json!([at("B", 6), hero, at("G", 2), at("G", 5), at("B", 3)])));
    assert_eq!(row(&mut console), "...B.GBR");
}

#[test]
fn a_maps_objects_are_too() {
    let object = |id: u32, class: &str, x: u32| json!({"id": id, "type": class, "x": x});
    let hero = json!({"id": 9, "name": "hero", "type": "R"});
    let game = |objects| dots(8).json("maps/m.tmj", map_of(objects));
    let listed = json!([{"components": {"tilemap": {"map": "m"}}}]);
    for is_listed in [true, false] {
        let game = |objects| match is_listed {
            true => game(objects).entities(listed.clone()),
            false => game(objects).config("preload", json!(["maps/m.tmj"])),
        };
        let mut console = boot(&game(json!([object(1, "G", 1), hero, object(2, "G", 2), object(3, "G", 3)])));
        if !is_listed {
            console.context().world.spawn((Tilemap::new("m"),)).unwrap();
            console.run(1);
        }
        walk_to(&mut console, "hero", 7.0);
        despawn_at(&mut console, 2.0);
        reload(&mut console, &game(json!([hero, object(2, "G", 2), object(3, "G", 4), object(4, "B", 5)])));
        console.run(1);
        assert_eq!(row(&mut console), "....GB.R");
        let hero = named(&mut console, "hero");
        assert_eq!(console.context().map_object(hero).unwrap().name(), Name::new("hero"));
    }
}

#[test]
fn what_play_took_away_comes_back_when_it_is_moved() {
    let child = json!({"archetype": "B", "parent": "gem", "components": {"transform": {"position": [1, 0]}}});
    let game = |x| dots(4).entities(json!([child, called("gem", at("G", x))]));
    let mut console = boot(&game(0));
    despawn_at(&mut console, 0.0);
    console.run(1);
    reload(&mut console, &game(2));
    assert_eq!(row(&mut console), "..GB");
}

#[test]
fn an_entity_put_between_two_is_drawn_between_them_and_handles_still_hold() {
    let (low, high) = (called("low", at("R", 0)), called("high", at("B", 1)));
    let mut console = boot(&dots(2).entities(json!([low, high])));
    let friend = named(&mut console, "high");
    change::<Unit>(&mut console, "low", |unit| unit.friend = friend);
    reload(&mut console, &dots(2).entities(json!([low, at("G", 0), at("G", 1), high])));
    assert_eq!(row(&mut console), "GB");
    assert_eq!(get::<Unit>(&mut console, "low").friend, named(&mut console, "high"));
}

#[test]
fn every_scene_of_a_stack_is_reloaded_and_keeps_its_pictures() {
    let game = |x, over: &str| {
        let pause = json!({"show_below": true, "entities": [at(over, 3)]});
        dots(4).entities(json!([called("hero", at("R", 0)), at("G", x)])).json("scenes/pause.json", pause)
    };
    let mut console = boot(&game(1, "B"));
    walk_to(&mut console, "hero", 1.0);
    console.context().push_scene("pause");
    console.run(1);
    reload(&mut console, &game(2, "R"));
    assert_eq!((row(&mut console).as_str(), console.engine.scene_count()), (".RGR", 2));
    console.context().pop_scene();
    console.run(1);
    assert_eq!(row(&mut console), ".RG.");
}

#[test]
fn what_code_loaded_and_painted_in_play_is_still_there() {
    let draw = |game: &mut Game| {
        register(game);
        game.draw(|_, canvas| {
            for (x, id) in [(0.5, "G"), (1.5, "painted")] {
                canvas.sprite(&Sprite { image: id.into(), ..Sprite::default() }, Transform::at(vec2(x, 0.5)));
            }
        });
    };
    let mut console = dots(2).boot_with(draw);
    console.context().mark_sprites("both");
    console.context().load_sprites("sprites/G.png");
    console.run(1);
    console.context().textures().set("painted", [1, 1], Format::Rgba, &[255, 0, 0, 255]).unwrap();
    console.reload(dots(2).picture("sprites/G.png", &["Y"]).files(), draw).unwrap();
    assert_eq!(row(&mut console), "YR");
    assert!(console.context().release_sprites("both"));
    assert_eq!(row(&mut console), "..");
}

#[test]
fn a_scene_that_fails_to_load_can_be_waited_for() {
    let game = |next: &str| dots(1).entities(json!([at("R", 0)])).file("scenes/next.json", next);
    let mut console = boot(&game("{"));
    console.context().replace_scene("next");
    let Console { engine, target, .. } = &mut console;
    assert!(brimful_host::gather_faults(|faults| engine.try_scene_change(target, faults)).is_err());
    assert_eq!(row(&mut console), "R");
    reload(&mut console, &game(&json!({"entities": [at("B", 0)]}).to_string()));
    console.change_scene().unwrap();
    assert_eq!(row(&mut console), "B");
}

#[test]
fn a_push_is_waited_for_only_if_it_lacks_room() {
    let large = json!({"entities": [at("R", 0), at("R", 0), at("R", 0)]});
    let game = dots(1).config("memory", json!({"entities": 2})).json("scenes/large.json", large);
    for (scene, waits) in [("large", true), ("missing", false)] {
        let Console { mut engine, mut target, .. } = boot(&game);
        engine.context().push_scene(scene);
        let tried = brimful_host::gather_faults(|faults| engine.try_scene_change(&mut target, faults));
        assert_eq!((tried.is_err(), engine.failed_loads()), (waits, 0));
        engine.end_tick(&mut target);
        assert_eq!((engine.scene_id(), engine.failed_loads()), ("main", 1));
    }
}

fn any_list() -> impl Strategy<Value = Vec<Value>> {
    let entity = (prop::sample::select(vec!["R", "G", "B"]), 0..4, any::<bool>(), any::<bool>());
    prop::collection::vec(entity, 0..7).prop_map(|list| {
        let mut last = None;
        let entity = |(place, (id, x, is_named, is_child)): (usize, (&str, i32, bool, bool))| {
            let mut entity = at(id, x);
            if let Some(parent) = last.filter(|_| is_child) {
                entity["parent"] = format!("e{parent}").into();
            }
            last = if is_named { Some(place) } else { last };
            if is_named { called(&format!("e{place}"), entity) } else { entity }
        };
        list.into_iter().enumerate().map(entity).collect()
    })
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_unplayed_scene_looks_after_any_edits_as_if_it_had_been_loaded(lists in prop::collection::vec(any_list(), 4)) {
        let small = json!({"entities": 16, "sprites": 4096, "sound": 0, "scratch": "64 KiB", "scene": "16 KiB"});
        let mut games = lists.into_iter().map(|list| dots(8).config("memory", small.clone()).entities(list.into()));
        let mut console = boot(&games.next().unwrap());
        for game in games {
            reload(&mut console, &game);
            let mut loaded = game.boot_with(register);
            prop_assert_eq!(row(&mut console), row(&mut loaded));
            prop_assert_eq!(console.context().entity_count(), loaded.context().entity_count());
        }
    }
}
