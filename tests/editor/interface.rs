//! The interface, with no window.

use crate::user::{User, button};
use crate::*;
use brimful_editor::egui::{self, Event, Key, Modifiers, Pos2};

#[test]
fn a_box_selects_and_a_drag_snaps_and_is_one_step() {
    let mut user = User::of(selecting([]));
    user.drag(user.at(30.0, 2.0), user.at(60.0, 60.0));
    assert_eq!(user.editor.workspace.selection, [2].into());
    user.drag(user.at(49.0, 33.0), user.at(63.0, 30.0));
    assert_eq!(user.scene(), YARD.replace("[48, 32]", "[64, 32]"));
    user.press(Modifiers::NONE, Key::G);
    user.drag(user.at(16.0, 16.0), user.at(19.0, 21.0));
    assert_eq!(origins(&user.editor.workspace), [[19.0, 21.0], [19.0, 13.0], [64.0, 32.0]]);
    (0..2).for_each(|_| user.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(user.scene(), YARD);
}

#[test]
fn a_backdrop_moves_only_once_it_is_selected_and_a_second_click_reaches_it() {
    let backdrop = r#"[{"components": {"transform": {"position": [48, 32]}, "sprite": {"image": "lamp", "size": [96, 64]}}},"#;
    let mut user = User::of(open(yard().file(MAIN, YARD.replacen('[', backdrop, 1)).files()));
    user.drag(user.at(30.0, 20.0), user.at(60.0, 60.0));
    assert_eq!(
        (user.editor.workspace.selection.clone(), origins(&user.editor.workspace)[0]),
        ([3].into(), [48.0, 32.0])
    );
    user.click_at(user.at(48.0, 32.0));
    user.drag(user.at(30.0, 20.0), user.at(38.0, 20.0));
    assert_eq!(origins(&user.editor.workspace)[0], [56.0, 32.0]);
}

#[test]
fn a_drag_shows_before_it_ends_and_escape_gives_it_up() {
    let mut user = User::of(selecting([]));
    let (from, to) = (user.at(48.0, 32.0), user.at(72.0, 32.0));
    user.send([Event::PointerMoved(from), button(from, true), Event::PointerMoved(to)]);
    assert_eq!((origins(&user.editor.workspace)[2], user.scene()), ([72.0, 32.0], YARD.into()));
    user.press(Modifiers::NONE, Key::Escape);
    user.send([button(to, false)]);
    assert_eq!((origins(&user.editor.workspace)[2], user.scene()), ([48.0, 32.0], YARD.into()));
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_space_pans() {
    let mut user = User::of(selecting([]));
    let (pivot, other) = (user.at(16.0, 16.0), user.at(48.0, 32.0));
    let (unit, phase, source) =
        (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
    let wheel =
        Event::MouseWheel { unit, delta: egui::vec2(0.0, -2.0), phase, source, modifiers: Modifiers::NONE };
    user.send([Event::PointerMoved(pivot), wheel]);
    assert!(user.at(16.0, 16.0).distance(pivot) <= 1.5 && user.at(48.0, 32.0).x < other.x - 50.0);

    let pivot = user.at(16.0, 16.0);
    user.send([Event::Key {
        key: Key::Space,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    }]);
    user.drag(pivot, pivot + egui::vec2(40.0, 20.0));
    assert_eq!((user.at(16.0, 16.0) - pivot, user.scene()), (egui::vec2(40.0, 20.0), YARD.into()));
}

#[test]
fn an_archetype_is_dragged_from_the_palette() {
    let mut user = User::of(selecting([]));
    user.drag(user.find("prop"), user.at(71.0, 41.0));
    assert_eq!(
        entity(&user.editor.workspace, 3),
        r#"{"archetype": "prop", "components": {"transform": {"position": [72, 40]}}}"#
    );
}

#[test]
fn a_games_own_component_has_menus_for_its_variants_and_its_assets() {
    let mut user = User::of(selecting([2]));
    user.click("ahead");
    user.click("sweep");
    user.click_at(user.beside("fires", "▾"));
    user.click("prop");
    user.click_at(user.beside("route", "+"));
    let written =
        r#"{"fires": "prop", "period": 3, "aim": {"sweep": {"from": 0, "to": 0}}, "route": [[0, 0]]}"#;
    assert_eq!(user.scene(), YARD.replace(r#"{"period": 3}"#, written));

    user.click_at(user.beside("period", "●"));
    user.click("Apply to the archetype crate");
    assert!(text(&user.editor.workspace, "archetypes/crate.json").contains(r#""turret": {"period": 3}"#));
    user.click_at(user.beside("fires", "●"));
    user.click("Reset to \"\"");
    assert!(user.scene().contains(r#""turret": {"aim""#));
}

#[test]
fn dragging_a_number_is_one_step() {
    let mut user = User::of(selecting([2]));
    let from = user.beside("position", "48");
    let moves = [10.0, 20.0, 30.0].map(|along| Event::PointerMoved(from + egui::vec2(along, 0.0)));
    user.send([Event::PointerMoved(from), button(from, true)].into_iter().chain(moves));
    let shown = origins(&user.editor.workspace)[2];
    assert!(shown[0] > 60.0 && user.scene() == YARD, "{shown:?}");
    user.send([button(from + egui::vec2(30.0, 0.0), false)]);
    assert_eq!(user.scene(), YARD.replace("48", &shown[0].to_string()));
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.scene(), YARD);
}

#[test]
fn what_is_being_typed_goes_to_its_own_entity_when_another_is_clicked_or_the_editor_quits() {
    let mut user = User::of(selecting([2]));
    user.click_at(user.beside("position", "48"));
    user.send([Event::Text("50".into())]);
    user.click_at(user.at(16.0, 16.0));
    assert_eq!(
        (user.scene(), user.editor.workspace.selection.clone()),
        (YARD.replace("48", "50"), [0].into())
    );
    user.press(Modifiers::COMMAND, Key::Z);

    user.click_at(user.at(16.0, 16.0));
    user.click_at(user.beside("name", "first"));
    user.send([Event::Text("other".into())]);
    user.editor.handle(brimful_engine::platform::Event::Quit);
    user.send([]);
    assert_eq!(user.scene(), YARD.replace("first", "other"));
    user.click("Cancel");
    assert!(!user.editor.is_closed());
    user.press(Modifiers::COMMAND, Key::Q);
    user.click("Discard and quit");
    assert!(user.editor.is_closed());
}

#[test]
fn play_pauses_steps_and_scrubs_and_stopping_returns_to_the_edited_scene() {
    let mut user = User::of(selecting([2]));
    user.press(Modifiers::SHIFT, Key::ArrowRight);
    user.press(Modifiers::NONE, Key::F5);
    (0..10).for_each(|_| user.send([]));
    user.press(Modifiers::NONE, Key::F6);
    let paused = user.turret_x();
    assert!(paused > 70.0, "{paused}");
    for (key, moved) in [(Key::F8, 1.0), (Key::F7, 0.0), (Key::F7, -1.0), (Key::F8, 0.0)] {
        user.press(Modifiers::NONE, key);
        assert_eq!(user.turret_x(), paused + moved);
    }

    let clock = user.texts.iter().find(|(text, _)| text.contains(" s, tick")).unwrap().1.left_center();
    user.drag(clock - egui::vec2(100.0, 0.0), Pos2::new(0.0, clock.y));
    assert_eq!(user.turret_x(), 56.0);
    user.press(Modifiers::NONE, Key::F6);
    assert!((57.0..62.0).contains(&user.turret_x()));

    user.click("■ Stop");
    assert!(user.editor.game().is_none());
    assert_eq!((origins(&user.editor.workspace)[2], user.scene()), ([56.0, 32.0], YARD.replace("48", "56")));
}

#[test]
fn stepping_back_crosses_a_change_of_scene() {
    let mut user = User::of(open(yard().file("scenes/cave.json", "{}").files()));
    user.press(Modifiers::NONE, Key::F8);
    user.editor.game().unwrap().context().replace_scene("cave");
    for (key, scene) in [(Key::F8, "cave"), (Key::F7, "main"), (Key::F8, "cave"), (Key::F7, "main")] {
        user.press(Modifiers::NONE, key);
        assert_eq!(user.editor.game().unwrap().scene_id(), scene);
    }
    assert_eq!(user.turret_x(), 49.0);
}

#[test]
fn a_fault_stops_play_and_leads_to_its_entity() {
    let mut user = User::of(open(yard().file(MAIN, YARD.replace("lamp", "lump")).files()));
    user.click("▶ Play");
    assert!(user.editor.game().is_none());
    user.click(&user.editor.workspace.check().faults[0]);
    assert_eq!(user.editor.workspace.selection, [1].into());
}

#[test]
fn scenes_are_made_and_switched_between_with_their_unsaved_work() {
    let mut user = User::of(selecting([2]));
    user.press(Modifiers::NONE, Key::Delete);
    user.press(Modifiers::COMMAND, Key::N);
    user.send([Event::Text("cave".into())]);
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!((user.editor.workspace.scene_id(), user.editor.workspace.things().len()), ("cave", 0));
    user.click("cave *");
    user.click("main *");
    assert_eq!((user.editor.workspace.scene_id(), user.editor.workspace.things().len()), ("main", 2));
}

#[test]
fn a_frame_of_ten_thousand_entities_lays_out_only_what_is_in_view() {
    let entity = |number: u32| json!({"archetype": "crate", "components": {"transform": {"position": [number % 100 * 16, number / 100 * 16]}}});
    let mut user = User::of(open(yard().entities((0..10_000).map(entity).collect()).files()));
    user.drag(user.at(16.0, 16.0), user.at(24.0, 24.0));
    assert_eq!(
        (user.editor.workspace.things().len(), origins(&user.editor.workspace)[101]),
        (10_000, [24.0, 24.0])
    );
    assert!(user.texts.len() < 300, "{}", user.texts.len());
}
