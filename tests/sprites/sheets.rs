//! The ways in which exporters write a sheet, and plain grids.

use super::*;

/// A sheet whose page is `RGBY` over `MW  `, with one entry, `f`.
fn one(entry: Value) -> Fixture {
    page().json("sprites/s.json", json!({"frames": {"f": entry}}))
}

fn page() -> Fixture {
    Fixture::new(4, 3).picture("sprites/s.png", &["RGBY", "MW  "])
}

fn dot(x: i32) -> Value {
    json!({"frame": rect([x, 0, 1, 1])})
}

#[track_caller]
fn first_pixel(game: &Fixture, frame: &str) -> char {
    shown(game, frame)[0].chars().next().unwrap()
}

#[test]
fn frames_are_a_hash_or_an_array_at_the_top_or_in_each_page() {
    let array = |name: &str, x| json!([with(dot(x), json!({"filename": name}))]);
    for sheet in [
        json!({"frames": {"f": dot(1)}}),
        json!({"frames": array("f", 1)}),
        json!({"textures": [{"image": "other.png", "frames": array("e", 0)}, {"frames": {"f": dot(1)}, "image": "s.png"}]}),
        json!({"textures": [{"image": "other.png", "frames": array("f", 0)}]}),
    ] {
        let game = page().picture("sprites/other.png", &["G"]).json("sprites/s.json", sheet.clone());
        assert_eq!(first_pixel(&game, "f"), 'G', "{sheet}");
    }
}

#[test]
fn related_packs_are_part_of_the_sheet_though_they_name_each_other() {
    let pack = |name: &str, related: Value| json!({"frames": {name: dot(0)}, "meta": {"related_multi_packs": related}});
    let game = page()
        .json("sprites/s.json", pack("here", json!(["s-1.json", "s.json"])))
        .json("sprites/s-1.json", pack("there", json!(["s.json"])))
        .picture("sprites/s-1.png", &["Y"]);
    assert_eq!([first_pixel(&game, "here"), first_pixel(&game, "there")], ['R', 'Y']);
}

#[test]
fn a_rotated_frame_was_stored_clockwise_and_gives_its_upright_size() {
    assert_eq!(
        shown(&one(json!({"frame": rect([0, 0, 2, 3]), "rotated": true})), "f"),
        ["B...", "GW..", "RM.."]
    );
}

#[test]
fn trimmed_pixels_go_at_their_offset_whatever_the_flag_says_and_are_clipped() {
    let entry = |kept, rotated| json!({"frame": rect([0, 0, 2, 2]), "trimmed": false, "rotated": rotated, "spriteSourceSize": rect(kept), "sourceSize": {"w": 3, "h": 3}});
    assert_eq!(shown(&one(entry([1, 1, 2, 2], false)), "f"), ["....", ".RG.", ".MW."]);
    assert_eq!(shown(&one(entry([2, -1, 2, 2], false)), "f"), ["..M.", "....", "...."]);
    assert_eq!(shown(&one(entry([-1, -1, 2, 2], true)), "f"), ["M...", "....", "...."]);
    assert_eq!(shown(&one(entry([7, -7, 2, 2], true)), "f"), ["...."; 3]);
}

#[test]
fn the_pivot_lies_across_the_untrimmed_frame_and_a_flip_mirrors_the_offset() {
    let entry = json!({"frame": rect([0, 0, 1, 1]), "spriteSourceSize": rect([0, 0, 1, 1]), "sourceSize": {"w": 4, "h": 2}});
    let at_2_2 = |more_entry, more_sprite| {
        let sprite = with(json!({"sheet": "s", "frame": "f"}), more_sprite);
        screen(&mut one(with(entry.clone(), more_entry)).entities(json!([placed([2, 2], sprite)])).boot())
    };
    assert_eq!(at_2_2(json!({}), json!({})), ["....", "R...", "...."]);
    assert_eq!(at_2_2(json!({}), json!({"flip_x": true, "flip_y": true})), ["....", "....", "...R"]);
    for key in ["pivot", "anchor"] {
        let feet = json!({key: {"x": 0.25, "y": 1}});
        assert_eq!(at_2_2(feet.clone(), json!({})), [".R..", "....", "...."]);
        assert_eq!(at_2_2(feet, json!({"pivot": [0, 0]})), ["....", "....", "..R."]);
    }
}

#[test]
fn inner_padding_is_removed_and_coordinates_floor() {
    let game = Fixture::new(2, 1).picture("sprites/s.png", &["BBBB", "BRGB", "BBBB"]).json(
        "sprites/s.json",
        json!({"frames": {"f": {"frame": {"x": 0.9, "y": 0.0, "w": 4.5, "h": 3.0}, "spriteSourceSize": rect([0, 0, 2, 1]), "sourceSize": {"w": 2, "h": 1}}}}),
    );
    assert_eq!(shown(&game, "f"), ["RG"]);
}

#[test]
fn scale_and_unknown_keys_change_nothing() {
    for meta in [json!({"scale": "0.5"}), json!({"scale": 2}), json!({"app": [{"frames": 1}]}), json!(null)] {
        let entry = with(dot(2), json!({"vertices": [[0, 0]], "rotated": null}));
        let game = page().json("sprites/s.json", json!({"meta": meta, "frames": {"f": entry}, "extra": {}}));
        assert_eq!(shown(&game, "f"), ["B...", "....", "...."]);
    }
}

#[test]
fn entries_with_no_rectangle_are_skipped_and_the_last_of_a_repeated_key_wins() {
    let hash = format!(r#"{{"frames": {{"EOL": "true", "f": {}, "g": {{}}, "f": {}}}}}"#, dot(0), dot(3));
    let array = json!({"frames": [{"EOL": "true"}, with(dot(3), json!({"filename": "f"}))]}).to_string();
    for sheet in [hash, array] {
        let game = page().file("sprites/s.json", sheet);
        assert_eq!([first_pixel(&game, "f"), first_pixel(&game, "")], ['Y', 'Y']);
    }
}

#[test]
fn names_can_be_anything_and_frames_can_share_a_rectangle_or_be_clear() {
    let long = "é".repeat(127) + "x";
    let entries =
        [(json!(7), 0), (json!(""), 1), (json!("hero/run 1.png"), 2), (json!("走る🏃"), 2), (json!(long), 3)];
    let mut frames = Vec::from(entries.map(|(name, x)| with(dot(x), json!({"filename": name}))));
    frames.push(json!({"filename": "clear", "frame": rect([2, 1, 2, 1])}));
    frames.push(json!({"filename": "nothing", "frame": rect([0, 0, 0, 0])}));
    let game = page().json("sprites/s.json", json!({"frames": frames}));
    let names = ["7", "", "hero/run 1.png", "走る🏃", &long, "clear", "nothing"];
    assert_eq!(String::from_iter(names.map(|name| first_pixel(&game, name))), "RGBBY..");
}

#[test]
fn a_sheet_with_no_frame_named_shows_its_first_and_hides_an_image() {
    let game = page()
        .json("sprites/s.json", json!({"frames": {"z": dot(2), "a": dot(0)}}))
        .entities(json!([placed([0, 0], json!({"image": "s", "sheet": "s", "pivot": [0, 0]}))]));
    assert_eq!(screen(&mut game.boot())[0], "B...");
}

#[test]
fn a_page_is_found_as_given_then_beside_the_file_then_by_the_files_name() {
    let game = page().picture("sprites/art/p.png", &["G"]).picture("sprites/p.png", &["B"]);
    for (image, expected) in [
        (json!(r"art\p.png"), 'G'),
        (json!("../sprites/art/p.png"), 'G'),
        (json!(r"C:\Users\art\p.png"), 'B'),
        (json!("/sprites/art/p.png"), 'B'),
        (json!("../../sprites/art/p.png"), 'B'),
        (json!("gone.png"), 'R'),
        (json!(null), 'R'),
    ] {
        let game =
            game.clone().json("sprites/s.json", json!({"frames": {"f": dot(0)}, "meta": {"image": image}}));
        assert_eq!(first_pixel(&game, "f"), expected, "{image}");
    }
}

#[test]
fn files_saved_on_windows_load_the_same() {
    let resaved = |text: &str| format!("\u{feff}{}\r\n", text.replace(", ", ",\r\n\t"));
    let clips = r#"{"animations": {"a": {"frames per second": 60.0, "frames": ["a\/\u0062", "\ud83c\udfc3", 0.0]}}, "sheet": "s"}"#;
    for sheet in [
        r#"{"frames": {"a\u002fb": {"frame": {"h": 1.0, "w": 1e0, "y": 0, "x": 0}}, "🏃": {"frame": {"x": 1, "y": 0, "w": 1, "h": 1}}}}"#,
        r#"{"names": ["a\/b", "🏃"], "margin": 0.0, "count": 2.0, "grid": [1.0, 1]}"#,
    ] {
        let game = page().file("sprites/s.json", resaved(sheet)).file("animations/c.json", resaved(clips));
        assert_eq!(film(&mut playing(game, "c", "a").boot(), 4), "RGRR");
    }
}

#[test]
fn a_grid_has_margin_spacing_and_optional_names() {
    let game = Fixture::new(2, 1)
        .picture("sprites/cells.png", &["WWWWWWW", "WRRWGGW", "WWWWWWW", "WWWWWWW", "WBBWY W"])
        .json(
            "sprites/s.json",
            json!({"image": "cells.png", "grid": [2, 1], "margin": 1, "spacing": [1, 2], "names": ["red", "", "blue"]}),
        );
    assert_eq!(["red", "1", "blue", "3"].map(|name| shown(&game, name).concat()), ["RR", "GG", "BB", "Y."]);
}

#[test]
fn a_grid_gives_every_cell_its_pivot_and_can_stop_short() {
    let game = letters().json("sprites/s.json", json!({"grid": 1, "count": 2, "pivot": [1, 1]}));
    let showing =
        |frame| game.clone().entities(json!([placed([1, 1], json!({"sheet": "s", "frame": frame}))]));
    assert_eq!(screen(&mut showing("1").boot()), ["G"]);
    assert!(showing("2").faults().contains(r#"has no frame "2""#));
}
