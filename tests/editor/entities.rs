//! Placing, moving, copying and deleting.

use crate::*;

#[test]
fn a_move_changes_only_the_number_that_differs_and_carries_children() {
    let mut workspace = selecting([0, 1]);
    workspace.move_by(vec2(0.1, 0.0)).unwrap();
    assert_eq!(text(&workspace, MAIN), YARD.replace("[16.0, 1.6e1]", "[16.1, 1.6e1]"));
    assert_eq!(origins(&workspace), [[16.1, 16.0], [16.1, 8.0], [48.0, 32.0]]);
}

#[test]
fn a_child_of_a_turned_and_scaled_parent_goes_where_it_is_pulled() {
    let mut workspace = selecting([0]);
    workspace.set_field(&path("transform.rotation"), &json!(90)).unwrap();
    workspace.set_field(&path("transform.scale"), &json!([2, 2])).unwrap();
    workspace.selection = [1].into();
    workspace.move_by(vec2(6.0, 2.0)).unwrap();
    assert_eq!(origins(&workspace)[1], [38.0, 18.0]);
    assert!(entity(&workspace, 1).contains("[1, -11]"));
}

#[test]
fn an_entity_moved_to_its_archetypes_place_overrides_nothing() {
    let mut workspace = selecting([0]);
    workspace.move_by(vec2(-16.0, -16.0)).unwrap();
    assert_eq!(entity(&workspace, 0), r#"{"archetype": "crate", "name": "first"}"#);
}

#[test]
fn a_placed_entity_gets_a_line_in_the_files_own_style() {
    let new = r#"{"archetype": "crate", "components": {"transform": {"position": [8, 4]}}}"#;
    for (before, after) in [
        ("{}", format!("{{\"entities\": [\n    {new}\n  ]}}")),
        ("{\n  \"entities\": []\n}\n", format!("{{\n  \"entities\": [\n    {new}\n  ]\n}}\n")),
        (
            "\u{feff}{\r\n\t\"entities\": [\r\n\t\t{}\r\n\t]\r\n}",
            format!("\u{feff}{{\r\n\t\"entities\": [\r\n\t\t{{}},\r\n\t\t{new}\r\n\t]\r\n}}"),
        ),
    ] {
        let mut workspace = open(yard().file(MAIN, before).files());
        workspace.place(Some("crate"), vec2(8.0, 4.0)).unwrap();
        assert_eq!(text(&workspace, MAIN), after);
    }
}

#[test]
fn what_is_on_the_games_screen_is_placed_and_moved_through_the_camera() {
    let label = json!({"components": {"transform": {}, "text": {"value": "Hi"}}});
    let camera = json!([{"components": {"transform": {"position": [1000, 500]}, "camera": {"zoom": 2}}}]);
    let mut workspace = open(yard().json("archetypes/label.json", label).entities(camera).files());
    workspace.place(Some("label"), vec2(1000.0, 500.0)).unwrap();
    assert!(entity(&workspace, 1).contains("[48, 32]"));
    workspace.move_by(vec2(3.0, 0.0)).unwrap();
    assert!(entity(&workspace, 1).contains("[54, 32]"));
    assert_eq!(origins(&workspace)[1], [1003.0, 500.0]);
}

#[test]
fn a_duplicate_brings_its_children_under_a_new_name() {
    let mut workspace = selecting([0]);
    for _ in 0..2 {
        workspace.duplicate(vec2(10.0, 0.0)).unwrap();
    }
    assert_eq!(origins(&workspace)[3..], [[26.0, 16.0], [26.0, 8.0], [36.0, 16.0], [36.0, 8.0]]);
    assert_eq!(workspace.scene().unwrap().headings()[6].parent.as_deref(), Some("first_3"));
    assert_eq!(workspace.check(), Default::default());
}

#[test]
fn a_child_pasted_into_another_scene_loses_its_parent_and_other_text_is_refused() {
    let mut workspace = selecting([1]);
    let copied = workspace.copy().unwrap();
    workspace.new_scene("other", false).unwrap();
    for text in ["", "words", "[]", "[1]", "{}"] {
        assert_eq!(workspace.paste(text, |_| Vec2::ZERO), Err("the clipboard holds no entities".into()));
    }
    workspace.paste(&copied, |first| vec2(5.0, 6.0) - first).unwrap();
    assert_eq!((origins(&workspace), workspace.check()), (vec![[5.0, 6.0]], Default::default()));
}

#[test]
fn deleting_takes_descendants_and_leaves_the_other_lines() {
    let mut workspace = selecting([0]);
    workspace.delete().unwrap();
    let kept = YARD.split_inclusive('\n').filter(|line| !line.contains("first"));
    assert_eq!(text(&workspace, MAIN), String::from_iter(kept));
}

#[test]
fn names_stay_unique_and_children_follow_them() {
    let mut workspace = selecting([0]);
    assert!(workspace.rename("").is_err());
    workspace.rename("the \"first\"").unwrap();
    assert_eq!(text(&workspace, MAIN), YARD.replace("first", r#"the \"first\""#));
    workspace.selection = [2].into();
    assert!(workspace.rename("the \"first\"").is_err());
}

#[test]
fn a_new_parent_leaves_an_entity_where_it_is_and_makes_no_cycle() {
    let mut workspace = selecting([1, 2]);
    let before = origins(&workspace);
    for parent in ["first", ""] {
        workspace.set_parent(parent).unwrap();
        assert_eq!(origins(&workspace), before);
        assert_eq!(entity(&workspace, 2).contains("parent"), !parent.is_empty());
    }
    workspace.selection = [0].into();
    assert!(workspace.set_parent("first").is_err() && workspace.set_parent("nobody").is_err());
}

#[test]
fn the_selection_goes_with_a_change_of_order() {
    let mut workspace = selecting([0, 1]);
    workspace.reorder(true).unwrap();
    assert_eq!(origins(&workspace), [[48.0, 32.0], [16.0, 16.0], [16.0, 8.0]]);
    assert_eq!(workspace.selection, [1, 2].into());
    workspace.reorder(false).unwrap();
    assert_eq!(text(&workspace, MAIN), YARD);
}

#[test]
fn a_maps_objects_show_but_cannot_be_edited() {
    let object = json!({"id": 1, "type": "crate", "x": 5, "y": 6, "point": true});
    let layer = json!({"type": "objectgroup", "name": "things", "objects": [object]});
    let map = json!({"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "orientation": "orthogonal", "layers": [layer], "tilesets": []});
    let game =
        yard().json("maps/field.tmj", map).entities(json!([{"components": {"tilemap": {"map": "field"}}}]));
    let mut workspace = open(game.files());
    assert_eq!(origins(&workspace), [[0.0, 0.0], [5.0, 6.0]]);
    workspace.selection = [1].into();
    for outcome in [workspace.delete(), workspace.move_by(Vec2::X), workspace.duplicate(Vec2::X)] {
        assert_eq!(outcome, Err("a map's objects are edited in Tiled".into()));
    }
}

#[test]
fn a_scene_past_its_budget_is_still_shown_and_one_step_raises_the_budget() {
    let mut workspace =
        open(yard().config("memory", json!({"entities": 3, "components": {"turret": 1}})).files());
    assert_eq!(workspace.check(), Default::default());
    workspace.selection = [2].into();
    workspace.duplicate(Vec2::X).unwrap();
    let shortfalls = workspace.check().shortfalls;
    let needs = Vec::from_iter(shortfalls.iter().map(|short| format!("{} {}", short.limit, short.needed)));
    assert_eq!(
        (workspace.things().len(), needs.join(", ")),
        (4, "memory.entities 4, memory.components.turret 2".into())
    );
    workspace.raise_budget(&shortfalls).unwrap();
    brimful_host::Console::boot(workspace.document().files(), register).unwrap();
}
