//! Aseprite's durations, tags and slices.

use super::*;

/// Frames `RGBY` of 50 ms, which is three ticks, played at a frame a tick by the file `fast`.
fn tagged(tags: Value) -> Fixture {
    let frame = |x| json!({"filename": "", "frame": rect([x, 0, 1, 1]), "duration": 50});
    let sheet = json!({"meta": {"frameTags": tags}, "frames": [frame(0), frame(1), frame(2), frame(3)]});
    letters().json("sprites/s.json", sheet).json("animations/fast.json", fast(json!({})))
}

fn fast(more: Value) -> Value {
    json!({"sheet": "s", "animations": {"t": with(json!({"frames per second": 60}), more)}})
}

fn tag(more: Value) -> Value {
    with(json!({"name": "t", "from": 0, "to": 2, "direction": "forward"}), more)
}

#[test]
fn tags_play_with_no_animations_file_and_each_frame_has_its_own_duration() {
    let frame = |x, duration| json!({"frame": rect([x, 0, 1, 1]), "duration": duration});
    let frames = json!({"c": frame(0, 50), "b": frame(1, 100), "a": frame(2, 25)});
    for (meta, clip) in [(json!({"frameTags": [tag(json!({}))]}), "t"), (json!({}), "")] {
        let game = letters().json("sprites/s.json", json!({"frames": frames, "meta": meta}));
        assert_eq!(film(&mut playing(game, "s", clip).boot(), 22), "RRRGGGGGGBBRRRGGGGGGBR");
    }
}

#[test]
fn directions_and_repeats_play_as_in_aseprite() {
    for (direction, repeat, expected) in [
        ("forward", json!(null), "RGBRGBRGBR"),
        ("reverse", json!("0"), "BGRBGRBGRB"),
        ("pingpong", json!(null), "RGBGRGBGRG"),
        ("pingpong_reverse", json!(null), "BGRGBGRGBG"),
        ("forward", json!("2"), "RGBRGBBBBB"),
        ("reverse", json!(1), "BGRRRRRRRR"),
        ("pingpong", json!("1"), "RGBBBBBBBB"),
        ("pingpong", json!("2"), "RGBGRRRRRR"),
        ("pingpong", json!("3"), "RGBGRGBBBB"),
    ] {
        let game = tagged(json!([tag(json!({"direction": direction, "repeat": repeat}))]));
        assert_eq!(film(&mut playing(game, "fast", "t").boot(), 10), expected, "{direction} {repeat}");
    }
}

#[test]
fn the_first_tag_of_a_name_wins_and_a_tag_stops_at_the_last_frame() {
    let tags = json!([
        tag(json!({"name": "gone", "from": 9, "to": 12})),
        tag(json!({"from": 2, "to": 40})),
        tag(json!({})),
        tag(json!({"name": "one", "from": 1, "to": 1, "direction": "pingpong"})),
    ]);
    assert_eq!(film(&mut playing(tagged(tags.clone()), "s", "t").boot(), 8), "BBBYYYBB");
    assert_eq!(film(&mut playing(tagged(tags.clone()), "fast", "t").boot(), 4), "BYBY");
    assert_eq!(film(&mut playing(tagged(tags), "s", "one").boot(), 8), "GGGGGGGG");
}

#[test]
fn an_animations_file_has_its_sheets_tags_and_can_adjust_them() {
    let game = tagged(json!([tag(json!({"name": "other", "from": 2, "to": 3, "repeat": "1"}))]));
    let adjusted =
        |more| game.clone().json("animations/fast.json", fast(with(json!({"tag": "other"}), more)));
    assert_eq!(film(&mut playing(adjusted(json!({})), "fast", "other").boot(), 8), "BBBYYYYY");
    assert_eq!(film(&mut playing(adjusted(json!({})), "fast", "t").boot(), 4), "BYYY");
    assert_eq!(
        film(&mut playing(adjusted(json!({"loop": true, "direction": "reverse"})), "fast", "t").boot(), 4),
        "YBYB"
    );
}

#[test]
fn texture_packers_lists_are_clips_too() {
    let frames = json!({"a": {"frame": rect([0, 0, 1, 1])}, "b": {"frame": rect([1, 0, 1, 1])}});
    let game =
        tagged(json!([])).json("sprites/s.json", json!({"animations": {"t": ["b", "a"]}, "frames": frames}));
    assert_eq!(film(&mut playing(game.clone(), "s", "t").boot(), 8), "GGGGGGRR");
    assert_eq!(film(&mut playing(game, "fast", "t").boot(), 3), "GRG");
}

/// Two frames of 4x3, trimmed to `RGB` over `YMW` at (1, 1).
fn sliced(slices: Value, position: [i32; 2], sprite: Value) -> Vec<String> {
    let frame = json!({"frame": rect([0, 0, 3, 2]), "spriteSourceSize": rect([1, 1, 3, 2]), "sourceSize": {"w": 4, "h": 3}});
    let game = Fixture::new(5, 3)
        .picture("sprites/s.png", &["RGB", "YMW"])
        .json("sprites/s.json", json!({"frames": {"0": frame, "1": frame}, "meta": {"slices": slices}}));
    screen(&mut game.entities(json!([placed(position, with(json!({"sheet": "s"}), sprite))])).boot())
}

#[test]
fn a_slice_is_a_frame_with_its_own_pivot_and_centre() {
    let key = json!({"frame": 1, "bounds": rect([1, 1, 3, 1]), "pivot": {"x": 1, "y": 0}, "center": rect([1, 0, 1, 1])});
    let slices = json!([{"name": "bar", "keys": [key]}, {"name": "0", "keys": [key]}, {"name": "no keys"}]);
    assert_eq!(sliced(slices.clone(), [1, 1], json!({"frame": "bar"})), [".....", "RGB..", "....."]);
    let stretched = json!({"frame": "bar", "size": [5, 1], "pivot": [0, 0]});
    assert_eq!(sliced(slices.clone(), [0, 0], stretched)[0], "RGGGB");
    assert_eq!(sliced(slices, [0, 0], json!({"frame": "0", "pivot": [0, 0]})), [".....", ".RGB.", ".YMW."]);
}

#[test]
fn a_slices_pivot_is_that_of_each_frame_that_its_key_covers() {
    let key = |frame, x| json!({"frame": frame, "bounds": rect([1, 1, 1, 1]), "pivot": {"x": x, "y": 0}});
    let slices = json!([{"name": "feet", "keys": [key(0, 0), key(1, 2)]}]);
    assert_eq!(sliced(slices.clone(), [0, 0], json!({"frame": "0"}))[0], "RGB..");
    assert_eq!(sliced(slices, [0, 0], json!({"frame": "1"}))[0], "B....");
}
