//! What a mistake in a sheet, a clip or a name is told as, and where.

use super::*;

#[track_caller]
fn assert_faults(game: Fixture, expected: &[&str]) {
    let faults = game.faults();
    let lines: Vec<_> = faults.lines().collect();
    assert!(
        lines.len() == expected.len()
            && lines.iter().zip(expected).all(|(line, start)| line.starts_with(start)),
        "{faults}"
    );
}

fn sheet(text: impl Into<Vec<u8>>) -> Fixture {
    letters().file("sprites/s.json", text).json("scenes/main.json", json!({"preload": ["sprites/s.json"]}))
}

/// The clip's keys start at column 1 of line 2.
fn clip(keys: &str) -> Fixture {
    let text = format!("{{\"sheet\": \"s\", \"animations\": {{\"run\": {{\n{keys}}}}}}}");
    playing(letters().file("animations/c.json", text), "c", "run")
}

#[test]
fn a_missing_frame_or_clip_is_blamed_where_it_is_named_with_its_asset() {
    let scene = r#"{"entities": [
{"components": {"sprite": {"sheet": "other", "frame": "r"}, "animator": {"animations": "d", "play": "ran"}}},
{"components": {"sprite": {"frame": "r", "sheet": "s"}}},
{"components": {"animator": {"animations": "c", "play": "ran"}}},
{"archetype": "red", "components": {"sprite": {"sheet": "other"}}}]}"#;
    let game = clip(r#""frames": ["R"]"#)
        .json("sprites/other.json", json!({"image": "s.png", "grid": 1, "names": ["r"]}))
        .json("animations/d.json", json!({"sheet": "s", "animations": {"ran": {"frames": "R"}}}))
        .json("archetypes/red.json", json!({"components": {"sprite": {"sheet": "s", "frame": "R"}}}))
        .file("scenes/main.json", scene);
    let faults = game.faults();
    let mut lines: Vec<_> = faults.lines().collect();
    lines.sort();
    assert_eq!(
        lines,
        [
            r#"scenes/main.json:3:37: the sheet "s" has no frame "r"; letter case matters: did you mean "R"?"#,
            r#"scenes/main.json:4:57: the animations "c" have no clip "ran"; did you mean "run"?"#,
            r#"scenes/main.json:5:57: the sheet "other" has no frame "R"; letter case matters: did you mean "r"?"#,
        ]
    );
}

#[test]
fn each_mistake_in_a_clip_is_a_fault_at_its_place() {
    for (keys, expected) in [
        (r#""frames": ["R", "Gr"]"#, r#"2:17: the sheet "s" has no frame "Gr"; did you mean "R"?"#),
        (r#""frames": "walk_*""#, r#"2:11: the sheet "s" has no frame "walk_*""#),
        (r#""frames": []"#, "2:11: a clip needs at least one frame"),
        (r#""frames": [6]"#, "2:12: expected a number from 0 to 5, found 6"),
        (
            r#""frames": "R", "overridable": true"#,
            r#"2:16: unknown key "overridable"; did you mean "overrideable"?"#,
        ),
        (r#""frames": "R", "frames per second": 0"#, "2:37: expected a number from 0.001 to 1000, found 0"),
        (r#""frames": "R", "durations": [1, 2]"#, "2:29: expected 1 durations, one for each frame, found 2"),
        (
            r#""frames": "R", "events": {"1": "x"}"#,
            r#"2:27: expected a frame's place in the clip, from "0" to "0""#,
        ),
        (r#""frames": "R", "next": "rum""#, r#"2:24: there is no clip "rum"; did you mean "run"?"#),
        (
            r#""frames": "R", "loop": true, "next": "run""#,
            r#"2:24: a clip with "next" or "repeat" cannot loop"#,
        ),
        (
            r#""frames": "R", "direction": "ping-pong""#,
            r#"2:29: unknown value "ping-pong"; did you mean "pingpong"?"#,
        ),
        (r#""frames": "R", "tag": "run""#, r#"2:23: a clip has "frames" or a "tag", not both"#),
        (r#""loop": true"#, r#"1:31: this clip has no "frames", and the sheet has no tag "run""#),
        (r#""frames": "R"}, "run": {"#, "2:17: each clip needs a name of its own"),
        (r#""frames": "R","#, "2:14: JSON allows no trailing comma"),
    ] {
        assert_faults(clip(keys), &[&format!("animations/c.json:{expected}")]);
    }
}

#[test]
fn animations_need_a_sheet_that_exists() {
    let game = |text: &str| playing(letters().file("animations/c.json", text), "c", "");
    assert_faults(game("{}"), &[r#"animations/c.json:1:1: this file needs a "sheet""#]);
    assert_faults(
        game(r#"{"sheet": "S"}"#),
        &[r#"animations/c.json:1:11: cannot find sheet "S": there is no sprites/S.json; letter case"#],
    );
    assert!(
        playing(game("{}"), "cc", "")
            .faults()
            .contains(r#"there is no animations/cc.json; did you mean "c"?"#)
    );
}

#[test]
fn each_mistake_in_a_sheet_is_a_fault_at_its_place() {
    for (text, expected) in [
        (
            r#"{"frames": {"f": {"frame": {"x": 6, "y": 0, "w": 1, "h": 1}}}}"#,
            r#"1:18: the frame "f" lies outside sprites/s.png, which is 6x1"#,
        ),
        (
            r#"{"frames": {"f": {"frame": {"x": -1e99, "y": 0, "w": 1, "h": 1}}}}"#,
            r#"1:18: the frame "f" lies outside"#,
        ),
        (
            r#"{"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 1e9, "h": 1}}}}"#,
            "1:18: this is over the limit of 8192 pixels",
        ),
        (r#"{"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 1}}}}"#, r#"1:28: this needs the key "h""#),
        (
            r#"{"frames": {}, "meta": {"related_multi_packs": ["t.json"]}}"#,
            r#"1:49: cannot find the related file "t.json""#,
        ),
        (r#"{}"#, r#"1:1: a sheet needs a "grid""#),
        (r#"{"grid": 1, "spaceing": 1}"#, r#"1:13: unknown key "spaceing"; did you mean "spacing"?"#),
        (r#"{"grid": 0}"#, "1:10: expected 1 to 8192 pixels"),
        (r#"{"grid": 2}"#, "1:10: the picture is 6x1, which holds 0 of these cells"),
        (r#"{"grid": 1, "count": 1, "names": ["a", "b"]}"#, "1:40: there are more names than the 1 cells"),
        ("// art\n{}", "1:1: JSON has no comments"),
        ("{\"frames\": {\n<<<<<<< ours", "2:1: this is a merge-conflict marker"),
        ("<TextureAtlas/>", "1:1: this is XML, not JSON"),
    ] {
        assert_faults(sheet(text), &[&format!("sprites/s.json:{expected}")]);
    }
    assert_faults(sheet(*b"\xff\xfe{\0}\0"), &["sprites/s.json:1:1: this file is not UTF-8"]);
}

#[test]
fn a_missing_page_is_named_with_the_nearest_file() {
    let game = letters()
        .file("sprites/t.json", r#"{"grid": 1, "image": "S.png"}"#)
        .entities(json!([placed([0, 0], json!({"sheet": "t"}))]));
    let expected =
        r#"sprites/t.json:1:22: cannot find the picture "S.png"; letter case matters: did you mean "s.png"?"#;
    assert_faults(game, &[expected]);
}

#[test]
fn a_sheet_past_the_limit_of_frames_is_refused() {
    let game =
        sheet(r#"{"grid": 1}"#).painted("sprites/s.png", [400, 400], |_, _| brimful_engine::Color::WHITE);
    assert_faults(game, &["sprites/s.json:1:10: this sheet is over the limit of 100000 frames"]);
}

fn with_bases() -> Fixture {
    letters()
        .file("archetypes/pose.json", r#"{"components": {"sprite": {"frame": "G"}}}"#)
        .json("archetypes/green.json", json!({"extends": "pose", "components": {"sprite": {"sheet": "s"}}}))
}

#[test]
fn a_frame_with_no_sheet_is_a_fault_once_at_each_place() {
    let scene = r#"{"entities": [
{"components": {"sprite": {"frame": "R", "image": "s"}}},
{"components": {"emitter": {"frame": "R"}}},
{"archetype": "pose"}, {"archetype": "pose"}]}"#;
    let in_base = r#"archetypes/pose.json:1:37: the frame "G" needs a "sheet" beside it"#;
    assert_faults(
        with_bases().file("scenes/main.json", scene),
        &[
            r#"scenes/main.json:2:37: the frame "R" needs a "sheet""#,
            "scenes/main.json:3:38: the frame",
            in_base,
        ],
    );
    assert_faults(
        with_bases().json("scenes/main.json", json!({"preload": ["archetypes/pose.json"]})),
        &[in_base],
    );
}

#[test]
fn a_frames_sheet_can_come_from_an_override_or_an_animator_and_be_taken_away() {
    let game =
        with_bases().json("animations/c.json", json!({"sheet": "s", "animations": {"red": {"frames": "R"}}}));
    let game = game.entities(json!([
        {"archetype": "green"},
        {"archetype": "pose", "components": {"sprite": {"sheet": "s"}}},
        {"archetype": "pose", "components": {"animator": {"animations": "c"}}},
        {"archetype": "blue", "components": {"sprite": {"sheet": null, "image": "s"}}},
    ]));
    let game =
        game.json("archetypes/blue.json", json!({"components": {"sprite": {"sheet": "s", "frame": "B"}}}));
    brimful_testkit::brimful!(game.folder(), "check", ".").exits(0);
}
