//! Frames drawn at a size of their own.

use super::*;
use brimful_engine::prelude::*;
use proptest::prelude::*;

const PANEL: [&str; 3] = ["RYGG", "WMBB", "GYRR"];

fn stretched(page: &[&str], sheet: Value, sprite: Value) -> Vec<String> {
    let sprite = with(json!({"sheet": "s", "pivot": [0.5, 0.5]}), sprite);
    let game = Fixture::new(6, 4).picture("sprites/s.png", page).json("sprites/s.json", sheet);
    screen(&mut game.entities(json!([placed([3, 2], sprite)])).boot())
}

fn grid() -> Value {
    json!({"grid": [4, 3], "borders": [1, 1, 2, 1]})
}

#[test]
fn corners_stay_and_borders_are_upright_in_every_format() {
    let entry = |more| json!({"frames": {"f": with(json!({"frame": rect([0, 0, 4, 3])}), more)}});
    let (centre, turned) = (rect([1, 1, 1, 1]), ["GWR", "YMY", "RBG", "RBG"]);
    let slice =
        json!({"name": "all", "keys": [{"frame": 0, "bounds": rect([0, 0, 4, 3]), "center": centre}]});
    for (page, sheet) in [
        (&PANEL[..], grid()),
        (&PANEL, entry(json!({"scale9Borders": centre}))),
        (&PANEL, with(entry(json!({})), json!({"meta": {"slices": [slice]}}))),
        (&turned, entry(json!({"rotated": true, "scale9Borders": centre}))),
        (&turned, entry(json!({"rotated": true, "borders": {"left": 1, "top": 1, "right": 2, "bottom": 1}}))),
    ] {
        assert_eq!(stretched(page, sheet, json!({"size": [6, 4]})), ["RYYYGG", "WMMMBB", "WMMMBB", "GYYYRR"]);
    }
}

#[test]
fn a_panel_flips_shrinks_and_vanishes() {
    assert_eq!(stretched(&PANEL, grid(), json!({"size": [6, 4], "flip_x": true}))[0], "GGYYYR");
    assert_eq!(stretched(&PANEL, grid(), json!({"size": [2, 2]})), ["......", "..RG..", "..GR..", "......"]);
    for size in [[0, 4], [-3, 4]] {
        assert_eq!(stretched(&PANEL, grid(), json!({"size": size})), ["......"; 4]);
    }
}

#[test]
fn clear_edges_keep_their_place_and_a_frame_with_no_borders_stretches() {
    let ringed = json!({"grid": [5, 1], "borders": [2, 0, 2, 0]});
    assert_eq!(stretched(&[" RGB "], ringed, json!({"size": [6, 4]})), [".RGGB."; 4]);
    assert_eq!(stretched(&[" RG"], json!({"grid": [3, 1]}), json!({"size": [6, 4]})), ["..RRGG"; 4]);
    let no_centre = json!({"grid": [2, 1], "borders": [1, 0, 9, 0]});
    assert_eq!(stretched(&["RG"], no_centre, json!({"size": [6, 4]})), ["RRRRRG"; 4]);
}

#[test]
fn a_draw_function_paints_frames_and_panels() {
    let mut console = Fixture::new(10, 3)
        .picture("sprites/s.png", &PANEL)
        .json("sprites/s.json", grid())
        .json("scenes/main.json", json!({"preload": ["sprites/s.json"]}))
        .boot_with(|game| {
            game.draw(|_, canvas| {
                canvas.frame("s", "0", Vec2::ZERO);
                canvas.nine_slice("s", "0", vec2(5.0, 0.0), vec2(5.0, 3.0));
                canvas.frame("s", "missing", Vec2::ZERO);
            });
        });
    assert_eq!(screen(&mut console), ["RYGG.RYYGG", "WMBB.WMMBB", "GYRR.GYYRR"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96, rng_seed: proptest::test_runner::RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// The panel is half clear, so a pixel that two pieces cover is as plain to see as one that none does.
    #[test]
    fn no_seam_shows_at_any_place_scale_or_angle(
        quarters in [120..200i32, 120..200],
        size in [3.0..70.0f32, 3.0..70.0f32],
        scale in prop_oneof![Just(1.0), Just(-1.5), 0.3..3.0f32],
        rotation in prop_oneof![Just(0.0), Just(45.0), Just(90.0), 0.0..360.0f32],
    ) {
        let position = vec2(quarters[0] as f32, quarters[1] as f32) / 4.0;
        let transform = Transform { position, rotation, scale: Vec2::splat(scale) };
        let mut console = Fixture::new(80, 80)
            .picture("sprites/s.png", &["wwwww"; 5])
            .json("sprites/s.json", json!({"grid": 5, "borders": [2, 2, 2, 2]}))
            .entities(json!([{"components": {"transform": transform, "sprite": {"sheet": "s", "size": size}}}]))
            .boot();
        let to_panel = transform.affine().inverse();
        for (index, pixel) in console.draw().iter().enumerate() {
            let point = to_panel.transform_point2(vec2((index % 80) as f32, (index / 80) as f32) + 0.5);
            let outside = (point.abs() - Vec2::from_array(size) / 2.0).max_element();
            prop_assert!(outside.abs() < 0.01 || pixel.r == if outside < 0.0 { 128 } else { 0 }, "{index}: {pixel:?}");
        }
    }
}
