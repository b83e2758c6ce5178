use crate::sprite_at;
use brimful_engine::app::Status;
use brimful_engine::prelude::*;
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

fn dot(image: &str, x: f32) -> Value {
    sprite_at(image, [x, 0.0], json!({}))
}

/// `main` has a red dot and a persistent green hero, `cave` a blue dot and a door, and `pause` a yellow dot.
fn game() -> Fixture {
    let mut hero = dot("green", 1.0);
    (hero["name"], hero["persistent"], hero["components"]["traveler"]) =
        ("hero".into(), true.into(), json!({}));
    let door = json!({"name": "door", "components": {"transform": {"position": [3, 0]}}});
    let colors = [("red", "R"), ("green", "G"), ("blue", "B"), ("yellow", "Y")];
    (colors
        .into_iter()
        .fold(Fixture::new(4, 1), |game, (id, row)| game.picture(&format!("sprites/{id}.png"), &[row])))
    .entities(json!([dot("red", 0.0), hero]))
    .json("scenes/cave.json", json!({"entities": [dot("blue", 0.0), door]}))
    .json(
        "scenes/pause.json",
        json!({"show_below": true, "entities": [sprite_at("yellow", [0.0, 0.0], json!({"layer": -5}))]}),
    )
    .json("scenes/broken.json", json!({"entities": [dot("blue", 0.0), dot("missing", 1.0)]}))
}

fn drift(game: &mut Game) {
    game.system(|cx| cx.query_mut::<&mut Transform>().for_each(|transform| transform.position.x += 1.0));
}

#[test]
fn a_persistent_entity_travels_with_its_picture_and_is_not_doubled_on_return() {
    let mut console = game().boot();
    let hero = console.context().find("hero");
    console.context().replace_scene_at("cave", "door");
    console.run(1);
    assert_eq!((screen(&mut console), console.engine.scene_id()), (vec!["B..G".into()], "cave"));
    assert_eq!(console.context().entry(), Name::new("door"));
    console.context().replace_scene("main");
    console.run(1);
    assert_eq!(screen(&mut console), ["R..G"]);
    assert_eq!((console.context().entity_count(), console.context().find("hero")), (2, hero));
    console.context().restart("main");
    console.run(1);
    assert_eq!(screen(&mut console), ["RG.."]);
}

#[test]
fn only_the_top_scene_ticks_and_it_draws_over_those_below() {
    let mut console = game().boot_with(drift);
    let marks = console.engine.marks();
    console.context().push_scene("pause");
    console.change_scene().unwrap();
    assert_eq!(screen(&mut console), ["YG.."]);
    console.run(2);
    assert_eq!(screen(&mut console), ["RGY."]);
    console.context().push_scene("cave");
    console.change_scene().unwrap();
    assert_eq!(screen(&mut console), ["B..."]);
    for _ in 0..2 {
        console.context().pop_scene();
        console.change_scene().unwrap();
    }
    assert_eq!(console.engine.marks(), marks);
    console.run(1);
    assert_eq!(screen(&mut console), [".RG."]);
    console.context().pop_scene();
    assert_eq!(console.run(5), Status::Ended);
}

#[test]
fn a_persistent_entity_comes_down_from_a_popped_scene_with_its_picture() {
    let mut console = game().config("start", json!("cave")).boot();
    console.context().push_scene("main");
    console.run(1);
    console.context().pop_scene();
    console.run(1);
    assert_eq!(screen(&mut console), ["BG.."]);
}

#[test]
fn a_failed_push_changes_nothing() {
    let mut console = game().boot();
    let before = (console.engine.marks(), console.engine.state_hash());
    console.context().push_scene("broken");
    assert!(console.change_scene().unwrap_err().to_string().contains("cannot find image \"missing\""));
    assert_eq!((console.engine.marks(), console.engine.state_hash()), before);
    assert_eq!(screen(&mut console), ["RG.."]);
}

#[test]
fn a_failed_replace_ends_at_the_mark_below_the_old_scene() {
    for (scene, entry, cause) in [
        ("broken", "", "\"missing\""),
        ("cave", "dor", "no entity named \"dor\" to enter at; did you mean \"door\"?"),
    ] {
        let mut console = game().boot();
        let marks = console.engine.marks();
        console.context().push_scene("pause");
        console.run(1);
        console.context().replace_scene_at(scene, entry);
        assert!(console.change_scene().unwrap_err().to_string().contains(cause));
        assert_eq!((console.engine.marks(), console.engine.scene_id()), (marks, "main"));
        assert_eq!(screen(&mut console), ["RG.."]);
    }
}

#[test]
fn the_stack_refuses_a_ninth_scene() {
    let mut console = game().boot();
    let pushes = Vec::from_iter((0..8).map(|_| {
        console.context().push_scene("pause");
        console.change_scene()
    }));
    assert!(pushes[..7].iter().all(Result::is_ok));
    assert!(pushes[7].clone().unwrap_err().to_string().ends_with("the stack is at its limit of 8 scenes"));
}

#[test]
fn a_thousand_scene_changes_with_changing_text_end_at_the_marks_of_the_first() {
    let mut console = game().config("screen", json!({"width": 120, "height": 16})).boot_with(|game| {
        game.system(|cx| cx.replace_scene(if cx.scene() == SceneRef::new("main") { "cave" } else { "main" }));
        game.draw(|view, canvas| {
            canvas.text(format_args!("tick {}", view.ticks() * 7919), Vec2::ZERO, &TextStyle::default())
        });
    });
    let mut after = |changes| {
        for _ in 0..changes {
            console.run(1);
            console.draw();
        }
        let text_height = console.engine.draw(1.0, |list| list.text.changed.end);
        (console.engine.marks(), console.context().entity_count(), text_height)
    };
    let (first, warm, last) = (after(2), after(20), after(1000));
    assert_eq!((first.0, first.1), (last.0, last.1));
    assert_eq!(warm, last);
    assert_eq!((console.engine.scene_changes(), console.engine.failed_loads()), (1023, 0));
}
