//! Timers, tweens and easing.

use crate::{boot_hearing, get};
use brimful_engine::effects::{Ease, Timer, TimerEnded, Tween, TweenEnded};
use brimful_engine::prelude::*;
use brimful_testkit::Fixture;
use serde_json::{Value, json};

fn with(key: &str, value: Value) -> Fixture {
    let components =
        json!({"transform": {"position": [0.1, 10], "rotation": 5}, "sprite": {}, "text": {}, key: value});
    Fixture::new(8, 8).entities(json!([{"name": "it", "components": components}]))
}

fn timer_ends(timer: Value) -> (Vec<u64>, usize) {
    let (mut console, heard) = boot_hearing::<TimerEnded>(&with("timer", timer));
    console.run(20);
    let ticks = heard.try_iter().filter(|(_, event)| event.name == Name::new("ring")).map(|(tick, _)| tick);
    (ticks.collect(), console.context().entity_count())
}

#[test]
fn a_timer_ends_once_repeats_waits_or_despawns() {
    assert_eq!(timer_ends(json!({"seconds": 0.1, "event": "ring"})), (vec![6], 1));
    assert_eq!(timer_ends(json!({"seconds": 0.1, "event": "ring", "repeat": true})), (vec![6, 12, 18], 1));
    assert_eq!(timer_ends(json!({"seconds": 0.1, "event": "ring", "paused": true})), (vec![], 1));
    assert_eq!(timer_ends(json!({"seconds": 0, "event": "ring", "despawn": true})), (vec![1], 0));
}

#[test]
fn a_repeating_timer_does_not_drift() {
    let mut timer = Timer::every(0.025);
    assert_eq!((0..60_000).filter(|_| timer.tick()).count(), 40_000);
}

#[test]
fn a_tween_starts_posed_waits_and_ends_exactly() {
    let tween = json!({"seconds": 0.5, "delay": 0.1, "ease": "in_quad", "position": [[0, -8], [0, 32]], "rotation": [0, 80],
        "scale": [[0, 1], [4, 1]], "tint": ["#000000", "#ff000000"], "event": "done"});
    let (mut console, heard) = boot_hearing::<TweenEnded>(&with("tween", tween));
    let poses = [0, 6, 15, 40].map(|ticks| {
        console.run(ticks);
        let (Transform { position, rotation, scale }, sprite) =
            (get(&mut console, "it"), get::<Sprite>(&mut console, "it"));
        assert_eq!(get::<Text>(&mut console, "it").style.color, sprite.tint);
        (position.y, rotation, scale.x, sprite.tint)
    });
    let start = (2.0, 5.0, 0.0, Color::BLACK);
    assert_eq!(
        poses,
        [
            start,
            start,
            (12.0, 25.0, 1.0, Color::rgba(64, 0, 0, 191)),
            (42.0, 85.0, 4.0, Color::rgba(255, 0, 0, 0))
        ]
    );
    assert_eq!(
        heard.try_iter().map(|(tick, event)| (tick, event.name)).collect::<Vec<_>>(),
        [(36, Name::new("done"))]
    );
}

#[test]
fn a_tween_loops_or_comes_back_and_never_drifts() {
    for (repeat, heights, rounds) in
        [("loop", [11, 12, 10, 11, 12, 10], 2), ("ping_pong", [11, 12, 13, 12, 11, 10], 1)]
    {
        let tween =
            json!({"seconds": 0.05, "repeat": repeat, "position": [[0, 0], [77.7, 3]], "event": "round"});
        let (mut console, heard) = boot_hearing::<TweenEnded>(&with("tween", tween));
        let seen = heights.map(|_| {
            console.run(1);
            get::<Transform>(&mut console, "it").position.y.round() as i32
        });
        assert_eq!((seen, heard.try_iter().count()), (heights, rounds));
        console.run(6000);
        assert_eq!(get::<Transform>(&mut console, "it").position, vec2(0.1, 10.0));
    }
}

#[test]
fn a_tween_adds_to_other_movement_and_can_despawn() {
    let fall =
        |cx: &mut Context| cx.query_mut::<&mut Transform>().for_each(|transform| transform.position.y += 1.0);
    let tween = json!({"position": [[0, 0], [0, 60]], "despawn": true});
    let mut console = with("tween", tween).boot_with(|game| _ = game.system(fall));
    console.run(30);
    assert!((get::<Transform>(&mut console, "it").position.y - 70.0).abs() < 1e-3);
    console.run(30);
    assert_eq!(console.context().entity_count(), 0);
}

#[test]
fn timers_and_tweens_load_inside_a_games_component() {
    #[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
    struct Door {
        wait: Timer,
        swing: Tween,
    }
    let open = |cx: &mut Context| {
        for door in cx.query_mut::<&mut Door>() {
            _ = if door.wait.is_finished() { door.swing.tick() } else { door.wait.tick() };
        }
    };
    let fixture = with("door", json!({"wait": {"seconds": 0.5}, "swing": {"ease": "out_quad"}}));
    let mut console = fixture.boot_with(|game| _ = game.component::<Door>("door").system(open));
    console.run(60);
    assert_eq!(get::<Door>(&mut console, "it").swing.between(0.0, 8.0), 6.0);
}

#[test]
fn every_ease_is_unbroken_and_has_its_usual_value() {
    let halfway = [
        ("sine", 0.293),
        ("quad", 0.25),
        ("cubic", 0.125),
        ("expo", 0.031),
        ("back", -0.088),
        ("elastic", -0.016),
        ("bounce", 0.234),
    ];
    for (family, value) in halfway {
        for (form, time, expected) in
            [("in", 0.5, value), ("out", 0.5, 1.0 - value), ("in_out", 0.25, value / 2.0)]
        {
            let ease: Ease = serde_json::from_value(json!(format!("{form}_{family}"))).unwrap();
            assert!((ease.at(time) - expected).abs() < 0.002, "{ease:?}");
            assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|time| ease.at(time)), [0.0, 0.0, 1.0, 1.0]);
            assert!(
                (0..1000)
                    .all(|step| (ease.at(step as f32 / 1e3) - ease.at((step + 1) as f32 / 1e3)).abs() < 0.02)
            );
        }
    }
}
