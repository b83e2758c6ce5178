//! Tiled maps and tilesets: loaded, drawn, collided with and changed.

#![no_main]

use brimful_engine::physics::Filter;
use brimful_engine::prelude::*;
use brimful_engine::tiles::Tile;
use brimful_fuzz::{Bench, boot, mutate, play};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fn probe(cx: &mut Context) {
    let (min, max) = (vec2(-20.0, -9.0), vec2(70.0, 50.0));
    cx.raycast(min, max, Filter::TILES);
    cx.terrain().touches(min, max, "ladder");
    cx.terrain().bounds();
    _ = cx.set_tile(cx.find("map").unwrap(), "", [2, 1], Tile::new(1));
    if let Ok(mut finder) = cx.path_finder(64) {
        finder.toward(vec2(12.0, 4.0), max, Vec2::ONE);
    }
}

fuzz_target!(|input: &[u8]| {
    let mut bench = Bench::replacing(input, &[("layers", "maps/yard.tmj"), ("", "maps/tiles.tsj")]);
    let mut game = Game::new();
    game.system(probe);
    if let Some(mut engine) = boot(&mut bench, "maps", game) {
        play(&mut engine, &mut bench);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
