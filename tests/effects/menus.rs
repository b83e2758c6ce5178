//! Menus, worked by keys, pads and the pointer.

use crate::{boot_hearing, get};
use brimful_engine::app::Status;
use brimful_engine::effects::{Menu, MenuEvent, MenuEventKind, MenuItem};
use brimful_engine::platform::{Event, Key, MouseButton, PadAxis, PadButton};
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::Fixture;
use brimful_testkit::keys::{DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP};
use serde_json::{Value, json};

/// Binds the actions that the manual gives.
pub fn with_input(fixture: Fixture) -> Fixture {
    let manual = include_str!("../../docs/effects.md");
    let (_, block) = manual.split_once("```json\n\"input\":").unwrap();
    fixture.config("input", serde_json::from_str(block.split("```").next().unwrap()).unwrap())
}

fn scene(menu: Value, items: Value) -> Value {
    let mut entities = vec![
        json!({"name": "menu", "components": {"transform": {"position": [40, 20]}, "menu": menu}}),
        json!({"name": "arrow", "components": {}}),
    ];
    for (name, item) in items.as_object().unwrap() {
        entities.push(json!({"name": name, "parent": "menu", "components": {"text": {"value": name}, "menu_item": item}}));
    }
    json!({"entities": entities})
}

fn game(menu: Value) -> Fixture {
    let items = json!({"start": {}, "load": {"enabled": false}, "volume": {"max": 2, "value": 1}, "music": {"labels": "off|on"}});
    with_input(Fixture::new(200, 100)).json("scenes/main.json", scene(menu, items))
}

fn send(console: &mut Console, event: Event) -> Status {
    console.target.send(event);
    console.run(1)
}

fn tap(console: &mut Console, key: Key) -> Status {
    send(console, Event::Key { key, down: true });
    send(console, Event::Key { key, down: false })
}

fn selected(console: &mut Console) -> u16 {
    get::<Menu>(console, "menu").selected
}

fn selections<const N: usize>(menu: Value, keys: [Key; N]) -> [u16; N] {
    let mut console = game(menu).boot();
    keys.map(|key| {
        tap(&mut console, key);
        selected(&mut console)
    })
}

#[test]
fn keys_move_the_selection_past_disabled_items() {
    assert_eq!(selections(json!({}), [DOWN, DOWN, DOWN, UP, UP, UP]), [2, 3, 0, 3, 2, 0]);
    assert_eq!(selections(json!({"wrap": false}), [UP, DOWN, DOWN, DOWN]), [0, 2, 3, 3]);
    assert_eq!(selections(json!({"horizontal": true}), [DOWN, RIGHT, LEFT]), [0, 2, 0]);
    assert_eq!(selections(json!({"active": false, "selected": 1}), [DOWN]), [2]);
}

#[test]
fn items_are_placed_and_coloured_and_the_cursor_follows() {
    let mut console = game(json!({"cursor": "arrow", "color": "#0000ff", "selected_color": "#00ff00", "disabled_color": "#ff0000"})).boot();
    let look = |console: &mut Console| {
        let colors = ["start", "load", "volume"].map(|name| get::<Text>(console, name).style.color);
        (colors, get::<Transform>(console, "arrow").position)
    };
    assert_eq!(look(&mut console), ([0x00ff00, 0xff0000, 0x0000ff].map(Color::hex), vec2(28.0, 20.0)));
    tap(&mut console, DOWN);
    assert_eq!(look(&mut console), ([0x0000ff, 0xff0000, 0x00ff00].map(Color::hex), vec2(28.0, 52.0)));
}

#[test]
fn a_stick_or_a_dpad_repeats_while_it_is_held() {
    let pushes = [
        Event::PadAxis { pad: 0, axis: PadAxis::LeftY, value: i16::MAX },
        Event::PadButton { pad: 0, button: PadButton::Down, down: true },
    ];
    for push in pushes {
        let (mut console, heard) = boot_hearing::<MenuEvent>(&game(json!({})));
        send(&mut console, push);
        console.run(40);
        assert_eq!(heard.try_iter().map(|(tick, _)| tick).collect::<Vec<_>>(), [1, 25, 31, 37]);
    }
}

#[test]
fn choosing_adjusting_and_cancelling_send_events() {
    use MenuEventKind::*;
    let (mut console, heard) = boot_hearing::<MenuEvent>(&game(json!({})));
    for key in [ENTER, RIGHT, DOWN, RIGHT, RIGHT, LEFT, DOWN, ENTER, ENTER, ESCAPE] {
        tap(&mut console, key);
    }
    let events: Vec<_> = heard.try_iter().map(|(_, event)| event).collect();
    let kinds: Vec<_> = events.iter().map(|event| (event.kind, event.value)).collect();
    assert_eq!(
        kinds,
        [
            (Chosen, 0),
            (Moved, 1),
            (Adjusted, 2),
            (Adjusted, 1),
            (Moved, 0),
            (Adjusted, 1),
            (Adjusted, 0),
            (Cancelled, 0)
        ]
    );
    assert!(events[0].chose("start") && events[2].adjusted("volume") == Some(2));
    assert_eq!(get::<MenuItem>(&mut console, "volume").value, 1);
}

#[test]
fn values_are_written_beside_their_items() {
    let text =
        |value, x| json!({"components": {"transform": {"position": [x, 20]}, "text": {"value": value}}});
    for (item, shown) in
        [(json!({"labels": "off|on", "value": 1}), "< on >"), (json!({"max": 9, "value": 7}), "< 7 >")]
    {
        let mut menu =
            game(json!({})).json("scenes/main.json", scene(json!({}), json!({"set": item}))).boot();
        let mut plain = Fixture::new(200, 100).entities(json!([text("set", 40), text(shown, 136)])).boot();
        assert!(menu.draw() == plain.draw());
    }
}

#[test]
fn the_pointer_selects_when_it_moves_and_chooses_what_it_clicks() {
    let (mut console, heard) = boot_hearing::<MenuEvent>(&game(json!({})));
    let mut click_at = |x, y| {
        send(&mut console, Event::Pointer { x, y });
        for down in [true, false] {
            send(&mut console, Event::MouseButton { button: MouseButton::Left, down });
        }
        heard.try_iter().filter(|(_, event)| event.chose("start")).count()
    };
    assert_eq!([click_at(50, 25), click_at(30, 25), click_at(50, 40)], [1, 0, 0]);
    send(&mut console, Event::Pointer { x: 50, y: 55 });
    assert_eq!(selected(&mut console), 2);
    tap(&mut console, DOWN);
    assert_eq!(selected(&mut console), 3);
}

#[test]
fn scene_actions_need_no_code_and_the_opening_press_does_not_choose() {
    let only = |menu, action| scene(menu, json!({"go": {"action": action}}));
    let mut console = game(json!({}))
        .json("scenes/main.json", only(json!({}), json!({"push": "pause"})))
        .json("scenes/pause.json", only(json!({"cancel": "pop"}), json!({"replace": "sure"})))
        .json("scenes/sure.json", only(json!({}), json!({"restart": "end"})))
        .json("scenes/end.json", only(json!({}), json!("quit")))
        .boot();
    for (key, scene) in
        [(ENTER, "pause"), (ESCAPE, "main"), (ENTER, "pause"), (ENTER, "sure"), (ENTER, "end")]
    {
        console.target.send(Event::Key { key, down: true });
        console.run(40);
        send(&mut console, Event::Key { key, down: false });
        assert_eq!(console.engine.scene_id(), scene);
    }
    assert_eq!(console.context().entity_count(), 3);
    assert_eq!(tap(&mut console, ENTER), Status::Ended);
}

#[test]
fn a_menu_that_code_opens_ignores_that_press() {
    let open = |cx: &mut Context| {
        let pressed = cx.input().pressed("menu_choose");
        cx.query_mut::<&mut Menu>().for_each(|menu| menu.active |= pressed);
        assert_eq!(cx.events::<MenuEvent>().count(), usize::from(cx.ticks() == 2));
    };
    let mut console = game(json!({"active": false})).boot_with(|game| _ = game.system(open));
    tap(&mut console, ENTER);
    tap(&mut console, ENTER);
}
