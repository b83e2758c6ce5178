//! What large maps cost.

use crate::*;
use brimful_engine::tiles::Tile;

#[test]
fn a_map_of_2048_squared_loads_in_the_default_scratch_and_draws_only_what_is_on_screen() {
    let gid = |cell: u32| 1 + (cell / 3 + cell / 2048) % 4;
    let data: Vec<u32> = (0..2048 * 2048).map(gid).collect();
    let camera = json!({"components": {"transform": {"position": [3001, 3001]}, "camera": {}}});
    let game =
        game(20, 10, map(json!([zlib_layer(2048, 2048, &data)]))).config("memory", json!({"scene": "2 MiB"}));
    let mut console = game.entities(json!([tilemap(json!({})), camera])).boot();
    assert!((50..=66).contains(&console.engine.draw(1.0, |list| list.quads.len())));
    let map = console.context().terrain().maps()[0];
    for cell in (0..2048 * 2048).step_by(4099).chain([2048 * 2048 - 1]) {
        assert_eq!(map.tile("", [cell as i32 % 2048, cell as i32 / 2048]), Tile::from_gid(gid(cell)));
    }
}

#[test]
fn a_block_holds_256_different_tiles_and_a_map_64_layers() {
    let data: Vec<u32> = (1..=256).collect();
    let game =
        game(32, 32, map(vec![layer(16, &data); 64].into())).config("memory", json!({"frame": "2 MiB"}));
    let color = |x: u32, y: u32| Color::rgba(x as u8, y as u8, 0, 255);
    let mut console = game.painted("maps/tiles.png", [32, 32], color).boot();
    assert!((0..).zip(console.draw()).all(|(index, &pixel)| pixel == color(index % 32, index / 32)));
}

#[test]
fn only_the_tiles_that_a_map_uses_are_stored() {
    let game = game(2, 2, map(json!([layer(4, &[7, 900, 7 | FLIP_X, 0])])));
    let console =
        game.painted("maps/tiles.png", [64, 64], |x, y| Color::rgba(x as u8, y as u8, 0, 255)).boot();
    assert_eq!(console.engine.marks().sprites.bytes(), 2 * 16);
}
