//! Maps that code makes, and tiles that it sets.

use crate::*;
use brimful_engine::tiles::{Tile, TileError, Tilemap};
use brimful_testkit::heap_calls_in;

fn workshop() -> Fixture {
    let set = tileset(json!({"tiles": [{"id": 1, "properties": properties(json!({"solid": true}))}]}));
    let map =
        with(map(json!([layer(2, &[2, 1])])), json!({"tilesets": [{"firstgid": 1, "source": "set.tsj"}]}));
    game(4, 2, map).json("maps/set.tsj", set)
}

fn with_all_tiles() -> Fixture {
    workshop().config("preload", json!(["maps/set.tsj"]))
}

#[test]
fn drawing_collision_and_the_hash_follow_a_changed_tile() {
    let mut console = workshop().boot();
    let (map, hash) = (the_map(&mut console), console.engine.state_hash());
    let cx = console.context();
    cx.set_tile(map, "ground", [0, 0], Tile::new(1)).unwrap();
    assert_eq!(console.engine.state_hash(), hash);
    let cx = console.context();
    cx.set_tile(map, "ground", [0, 0], Tile::EMPTY).unwrap();
    cx.set_tile(map, "", [1, 0], Tile::new(1)).unwrap();
    assert_eq!([0, 1].map(|column| cx.terrain().grid().unwrap().is_blocked(column, 0)), [false, true]);
    assert_ne!(console.engine.state_hash(), hash);
    console.run(100);
    assert_eq!(screen(&mut console), ["..WW", "..WW"]);
}

#[test]
fn code_makes_a_map_from_a_tileset() {
    let mut console = with_all_tiles().entities(json!([])).boot();
    let cx = console.context();
    let map = cx.world.spawn((Tilemap::blank("set", [2, 1]),)).unwrap();
    cx.set_tile(map, "", [0, 0], Tile::new(0).flipped_x().turned()).unwrap();
    cx.set_tile(map, "", [1, 0], cx.map(map).unwrap().tile_of("t", 2).unwrap()).unwrap();
    assert_eq!(screen(&mut console), ["WGYY", "BRYY"]);
}

#[test]
fn a_tile_that_no_map_uses_is_there_only_if_it_is_asked_for() {
    let marked = json!({"properties": properties(json!({"all_tiles": true}))});
    let set_yellow = |game: Fixture| {
        let mut console = game.boot();
        let map = the_map(&mut console);
        console.context().set_tile(map, "", [0, 0], Tile::new(2)).map(|()| screen(&mut console).remove(0))
    };
    assert_eq!(set_yellow(workshop()), Err(TileError::NotLoaded));
    assert_eq!(set_yellow(with_all_tiles()).unwrap(), "YYRG");
    assert_eq!(set_yellow(workshop().json("maps/set.tsj", tileset(marked.clone()))).unwrap(), "YYRG");
    assert_eq!(set_yellow(game(4, 2, with(map(json!([layer(2, &[2, 1])])), marked))).unwrap(), "YYRG");
}

#[test]
fn a_refused_change_says_why_and_a_despawned_map_makes_room() {
    let mut console = with_all_tiles().config("memory", json!({"tile_patches": 1})).boot();
    let first = the_map(&mut console);
    let (cx, tile) = (console.context(), Tile::new(2));
    let second = cx.world.spawn((Tilemap::blank("set", [9, 9]),)).unwrap();
    assert_eq!(cx.set_tile(Entity::NONE, "", [0, 0], tile), Err(TileError::NoMap));
    assert_eq!(cx.set_tile(first, "sky", [0, 0], tile), Err(TileError::NoLayer));
    assert_eq!(cx.set_tile(first, "", [2, 0], tile), Err(TileError::Outside));
    cx.set_tile(first, "", [0, 0], tile).unwrap();
    let refusal = cx.set_tile(second, "", [8, 8], tile).unwrap_err().to_string();
    assert_eq!(refusal, "`memory.tile_patches` is 1 short setting a tile (needs 2 of 1)");
    cx.despawn(first);
    assert_eq!(cx.set_tile(second, "", [8, 8], tile), Ok(()));
}

#[test]
fn many_changes_to_several_maps_match_a_model_whatever_the_budget() {
    let hashes = [400, 5000].map(|patches| {
        let mut console = with_all_tiles().config("memory", json!({"tile_patches": patches})).boot();
        let cx = console.context();
        let maps = [(); 3].map(|()| cx.world.spawn((Tilemap::blank("set", [40, 40]),)).unwrap());
        let mut model = std::collections::BTreeMap::new();
        for step in 0..3000 {
            let [map, x, y, gid] = [3, 40, 40, 5].map(|count| cx.random().below(count));
            if step == 1500 {
                cx.despawn(maps[0]);
                model.retain(|&(map, _), _| map != 0);
            }
            let (map, cell, tile) = (map as usize, [x as i32, y as i32], Tile::from_gid(gid));
            if cx.set_tile(maps[map], "", cell, tile).is_ok() {
                model.insert((map, cell), tile);
            }
        }
        assert!(model.len() > 1000);
        assert!(model.iter().all(|(&(map, cell), &tile)| cx.map(maps[map]).unwrap().tile("", cell) == tile));
        console.engine.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn changes_end_with_their_scene() {
    let mut console = workshop().boot();
    let map = the_map(&mut console);
    console.context().set_tile(map, "", [0, 0], Tile::EMPTY).unwrap();
    console.context().replace_scene("main");
    console.change_scene().unwrap();
    assert_eq!(screen(&mut console), ["WWRG", "WWBW"]);
    assert_eq!(
        console.engine.ledger().find(|usage| usage.limit.to_string() == "memory.tile_patches").unwrap().used,
        0
    );
}

#[test]
fn play_makes_no_heap_call() {
    let mut console = crate::commands::showcase().boot_with(|game| {
        game.system(|cx| {
            let map = cx.world.spawn((Tilemap::new("m"),)).unwrap();
            cx.set_tile(map, "", [1, 1], Tile::new(0).turned()).unwrap();
            assert!(cx.terrain().touches(Vec2::ZERO, Vec2::splat(9.0), "solid"));
        });
    });
    let calls = heap_calls_in(|| {
        for _ in 0..8 {
            console.run(1);
            console.draw();
        }
    });
    assert_eq!(calls, 0);
}
