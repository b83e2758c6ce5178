//! What particles, searches and seekers cost. `cargo bench -p brimful-host --bench crowds`.

use brimful_engine::prelude::*;
use brimful_host::{Console, GameFiles, encode_png};
use criterion::{BatchSize, Criterion};

fn boot(entities: &str, map: String) -> Console {
    let files = [
        (
            "game.json",
            br#"{"start": "main", "memory": {"frame": "16 MiB", "scene": "32 MiB", "scratch": "64 MiB"}}"#
                .to_vec(),
        ),
        ("scenes/main.json", format!(r#"{{"entities": [{entities}]}}"#).into()),
        ("machines/hunt.json", br#"{"states": {"hunt": {"behavior": "chase"}}}"#.to_vec()),
        ("maps/level.tmj", map.into()),
        ("maps/wall.png", encode_png(16, &[Color::WHITE; 256])),
    ];
    Console::boot(GameFiles::in_memory(files.map(|(path, bytes)| (path.into(), bytes))), |_| {}).unwrap()
}

/// A square map with walls on a fifth of its cells, and `entities`. Its top row and left column are open.
fn level(side: u32, entities: &str) -> Console {
    let mut random = brimful_engine::world::Random::new(1);
    let is_wall = |index: u32| u8::from(random.chance(0.2) && index >= side && !index.is_multiple_of(side));
    let map = format!(
        r#"{{"orientation": "orthogonal", "width": {side}, "height": {side}, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{{"firstgid": 1, "image": "wall.png", "imagewidth": 16, "imageheight": 16, "tilewidth": 16,
            "tileheight": 16, "tilecount": 1, "columns": 1,
            "tiles": [{{"id": 0, "properties": [{{"name": "solid", "type": "bool", "value": true}}]}}]}}],
        "layers": [{{"type": "tilelayer", "width": {side}, "height": {side}, "data": {:?}}}]}}"#,
        (0..side * side).map(is_wall).collect::<Vec<_>>()
    );
    boot(&format!(r#"{entities} {{"components": {{"tilemap": {{"map": "level"}}}}}}"#), map)
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (emitters, each) in [(1, 100), (1, 100_000), (1000, 10)] {
        let emitter = format!(
            r##"{{"components": {{"transform": {{"position": [200, 130]}}, "emitter": {{"rate": {each}, "prewarm": true,
            "lifetime": [1, 1], "gravity": [0, 60], "sizes": [3, 1], "colors": ["#ffff00", "#ff000080"]}}}}}}"##
        );
        let mut console = boot(&vec![emitter; emitters].join(","), String::new());
        criterion.bench_function(&format!("particles/{emitters}x{each}"), |bencher| {
            bencher.iter(|| (console.run(1), console.engine.draw(0.5, |list| list.quads.len())));
        });
    }
    for (side, span) in [(32, 31.0), (2048, 31.0), (2048, 250.0)] {
        let mut console = level(side, "");
        let mut finder = console.context().path_finder(32_768).unwrap();
        let mut search = || {
            finder.toward(vec2(8.0, span * 16.0), vec2(span * 16.0, 8.0), Vec2::ZERO).unwrap().cells_searched
        };
        criterion.bench_function(&format!("search/{side} map, {} cells", search()), |bencher| {
            bencher.iter(&mut search)
        });
    }
    for seekers in [10, 1000] {
        let seeker = |row| {
            format!(
                r#"{{"components": {{"transform": {{"position": [8, {row}8]}}, "brain": {{"machine": "hunt"}}}}}},"#
            )
        };
        let player = r#"{"name": "player", "components": {"transform": {}, "brain": {"waypoints": [[2000, 0]], "speed": 200}}},"#;
        let entities = (0..seekers).map(|index| seeker(100 + index % 100)).collect::<String>() + player;
        criterion.bench_function(&format!("60 ticks/{seekers} seekers"), |bencher| {
            bencher.iter_batched_ref(
                || level(128, &entities),
                |console| console.run(60),
                BatchSize::PerIteration,
            )
        });
    }
    criterion.final_summary();
}
