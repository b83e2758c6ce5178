//! The inspector's edits: overrides, archetypes and faults.

use crate::*;
use brimful_engine::assets::AssetKind;
use brimful_engine::world::Form;

const CRATE: &str = "archetypes/crate.json";

#[test]
fn the_form_of_a_games_own_component_is_found_from_its_type() {
    let workspace = selecting([]);
    for (part, form) in [
        ("fires", Form::Id(AssetKind::Archetype)),
        ("period", Form::Number),
        ("ammunition", Form::Whole(0, 255)),
        ("glow", Form::Color),
        ("aim", Form::Enum(&["ahead", "at", "sweep"])),
        ("aim.ahead", Form::Unit),
        ("aim.at", Form::Id(AssetKind::Name)),
        ("aim.sweep.to", Form::Number),
        ("route", Form::List),
        ("route.5", Form::Tuple(2)),
        ("pair.1", Form::Id(AssetKind::Sound)),
        ("target", Form::Handle),
    ] {
        let schema = workspace.schema().at(&path(&format!("turret.{part}"))).unwrap();
        assert_eq!(schema.unwrapped().form, form, "{part}");
    }
}

#[test]
fn every_component_of_the_engine_and_the_samples_can_be_added_and_has_a_form_for_each_field() {
    fn assert_known(name: &str, schema: &brimful_editor::Schema) {
        assert_ne!(schema.form, Form::Unknown, "{name}");
        schema.parts.iter().for_each(|(key, part)| assert_known(&format!("{name}.{key}"), part));
    }
    for register in [brimful_platformer::register, brimful_shooter::register] {
        let mut workspace = Workspace::open(yard().entities(json!([{}])).files(), &register, None).unwrap();
        workspace.selection = [0].into();
        for (name, schema) in workspace.schema().parts.clone() {
            assert_known(name, &schema);
            workspace.add_component(name).unwrap();
            assert!(workspace.inspect(Some(0)).values.get(name).is_some(), "{name}");
            workspace.remove_component(name).unwrap();
        }
        assert_eq!(entity(&workspace, 0), "{}");
    }
}

#[test]
fn only_overrides_are_written_and_in_one_order_whichever_came_first() {
    let edits =
        [("sprite.layer", json!(7)), ("sprite.tint", json!("#102030")), ("transform.scale.1", json!(0.5))];
    for order in [[0, 1, 2], [2, 1, 0]] {
        let mut workspace = selecting([0]);
        order.iter().for_each(|&edit| workspace.set_field(&path(edits[edit].0), &edits[edit].1).unwrap());
        let written = r##"1.6e1], "scale": [1, 0.5]}, "sprite": {"tint": "#102030", "layer": 7}}"##;
        assert_eq!(text(&workspace, MAIN), YARD.replace("1.6e1]}}", written));

        // The layer is the archetype's parent's.
        workspace.set_field(&path("sprite.layer"), &json!(2)).unwrap();
        workspace.reset_field(&["sprite", "tint"]).unwrap();
        workspace.set_field(&path("transform.scale.1"), &json!(1)).unwrap();
        assert_eq!(text(&workspace, MAIN), YARD);
    }
}

#[test]
fn resetting_the_last_field_of_an_added_component_keeps_the_component() {
    let mut workspace = selecting([2]);
    workspace.reset_field(&["turret", "period"]).unwrap();
    assert_eq!(text(&workspace, MAIN), YARD.replace(r#"{"period": 3}"#, "{}"));
}

#[test]
fn one_axis_is_set_for_all_the_selected_and_each_keeps_its_other() {
    let mut workspace = selecting([0, 2]);
    workspace.set_field(&path("transform.position.1"), &json!(5)).unwrap();
    assert_eq!(origins(&workspace), [[16.0, 5.0], [16.0, -3.0], [48.0, 5.0]]);
}

#[test]
fn a_value_that_the_loader_refuses_changes_nothing() {
    let mut workspace = selecting([2]);
    let refusal = workspace.set_field(&path("turret.route"), &json!([[0, 0], [1, 1], [2, 2]]));
    assert_eq!(refusal, Err("this is over the limit of 2 items".into()));
    assert!(workspace.set_field(&path("sprite.tint"), &json!("red")).is_err());
    workspace.selection.clear();
    workspace.set_field(&path("background"), &json!("#123456")).unwrap();
    assert!(workspace.set_field(&path("background"), &json!("#12")).is_err());
    assert_eq!(text(&workspace, MAIN), YARD.replacen('\n', "\n  \"background\": \"#123456\",\n", 1));
}

#[test]
fn an_inherited_component_is_removed_by_null_and_comes_back_without_a_trace() {
    let mut workspace = selecting([0]);
    workspace.remove_component("sprite").unwrap();
    assert!(entity(&workspace, 0).ends_with(r#""sprite": null}}"#));
    assert_eq!(workspace.things()[0].look, brimful_editor::Look::Marker);
    workspace.add_component("sprite").unwrap();
    assert_eq!(text(&workspace, MAIN), YARD);
}

#[test]
fn an_applied_override_reaches_every_entity_of_the_archetype_and_is_undone_as_one() {
    let mut workspace = selecting([0]);
    let before = text(&workspace, CRATE);
    workspace.set_field(&path("sprite.flip_x"), &json!(true)).unwrap();
    workspace.apply_to_archetype(&["sprite"]).unwrap();
    assert_eq!(text(&workspace, MAIN), YARD);
    assert_eq!(text(&workspace, CRATE), before.replace(r#""crate"}"#, r#""crate", "flip_x": true}"#));
    assert_eq!(workspace.inspect(Some(2)).values["sprite"]["flip_x"], true);
    workspace.undo();
    assert_eq!(text(&workspace, CRATE), before);
    assert_eq!(
        [0, 2].map(|index| workspace.inspect(Some(index)).values["sprite"]["flip_x"] == true),
        [true, false]
    );
}

#[test]
fn applying_one_variant_replaces_the_archetypes_other() {
    let mut workspace = selecting([2]);
    for aim in [json!({"at": "first"}), json!({"sweep": {"from": 1.0, "to": 2.0}})] {
        workspace.set_field(&path("turret.aim"), &aim).unwrap();
        workspace.apply_to_archetype(&["turret", "aim"]).unwrap();
        assert_eq!(workspace.inspect(Some(0)).values["turret"]["aim"], aim);
    }
    assert_eq!((text(&workspace, MAIN), workspace.check()), (YARD.into(), Default::default()));
}

#[test]
fn a_new_archetype_takes_all_but_the_position() {
    let mut workspace = selecting([2]);
    let before = workspace.inspect(Some(2)).values;
    for id in ["", "Crate", "../out", "a//b", "what?", ".hidden", &"x".repeat(300)] {
        assert!(workspace.save_as_archetype(id).is_err(), "{id}");
    }
    workspace.save_as_archetype("guns/slow").unwrap();
    let file = "{\n  \"extends\": \"crate\",\n  \"components\": {\n    \"turret\": {\"period\": 3}\n  }\n}\n";
    assert_eq!(text(&workspace, "archetypes/guns/slow.json"), file);
    assert_eq!(
        entity(&workspace, 2),
        r#"{"archetype": "guns/slow", "components": {"transform": {"position": [48, 32]}}}"#
    );
    assert_eq!(workspace.inspect(Some(2)).values, before);
}

#[test]
fn a_scene_with_faults_opens_lists_them_and_can_be_mended() {
    let broken = YARD.replace("period", "peroid").replace("lamp", "lump");
    let mut workspace = open(yard().file(MAIN, broken).files());
    assert_eq!(origins(&workspace), [[16.0, 16.0], [16.0, 8.0], [48.0, 32.0]]);
    let faults = workspace.check().faults;
    assert!(faults.len() == 2 && faults[0].starts_with("scenes/main.json:6:18: "), "{faults:?}");

    workspace.selection = [2].into();
    workspace.reset_field(&["turret", "peroid"]).unwrap();
    workspace.selection = [1].into();
    workspace.set_field(&path("sprite.image"), &json!("lamp")).unwrap();
    assert_eq!(workspace.check(), Default::default());
    assert_eq!(workspace.things()[1].look, brimful_editor::Look::Picture);
}

#[test]
fn a_file_that_is_not_json_is_reported_and_left_alone() {
    for bytes in [&YARD.as_bytes()[..150], b"", b"\xff\xfe{\0}\0", b"[]", br#"{"entities": 3}"#] {
        let mut workspace = open(yard().file(MAIN, bytes).files());
        assert!(workspace.check().faults[0].starts_with("scenes/main.json:"));
        assert!(workspace.place(Some("crate"), Vec2::ZERO).unwrap_err().contains("well-formed"));
        assert_eq!(workspace.document().unsaved().count(), 0);
    }
}
