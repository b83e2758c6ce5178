//! What is not edited keeps its bytes, and what is can be undone.

use crate::*;
use brimful_engine::assets::AssetKind;
use brimful_host::asset_paths;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

#[test]
fn every_sample_scene_is_saved_as_it_was_and_a_move_changes_one_line() {
    let samples: [(_, fn(&mut Game)); 2] =
        [("platformer", brimful_platformer::register), ("shooter", brimful_shooter::register)];
    for (name, register) in samples {
        let source =
            GameFiles::folder(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(name))
                .unwrap();
        let copy = |fixture: Fixture, path: &String| fixture.file(path, source.contents(path).unwrap());
        let folder = source.paths("").iter().fold(Fixture::new(1, 1), copy).folder();
        std::fs::write(folder.path().join("game.json"), source.contents("game.json").unwrap()).unwrap();
        let mut workspace =
            Workspace::open(GameFiles::folder(folder.path()).unwrap(), &register, None).unwrap();
        let scenes = source.paths("scenes");
        assert!(scenes.len() >= 8);
        for path in scenes {
            let original = String::from_utf8(source.contents(&path).unwrap()).unwrap();
            let saved = |workspace: &mut Workspace<'_>| {
                workspace.save().unwrap();
                std::fs::read_to_string(folder.path().join(&path)).unwrap()
            };
            workspace.switch_scene(AssetKind::Scene.id_of(&path).unwrap());
            assert_eq!(saved(&mut workspace), original);

            workspace.selection = [workspace.scene().unwrap().headings().len() - 1].into();
            workspace.move_by(vec2(3.0, 5.0)).unwrap();
            let moved = saved(&mut workspace);
            let new_lines = moved.lines().filter(|line| !original.lines().any(|old| old == *line)).count();
            let added = moved.lines().count() - original.lines().count();
            assert!(new_lines == 1 && added <= 1, "{moved}");
            workspace.undo();
            assert_eq!(saved(&mut workspace), original);
        }
    }
}

/// One of the editor's edits, chosen by number. Many are refused, which must change nothing either.
fn edit(workspace: &mut Workspace<'_>, kind: u8, number: u8) -> Result<(), String> {
    let (amount, name) =
        (f32::from(number) / 4.0 - 20.0, ["first", "second", "é \"x\"", ""][usize::from(number) % 4]);
    let fields = [
        ("transform.rotation", json!(amount)),
        ("transform.position.1", json!(amount)),
        ("sprite.layer", json!(number % 4)),
        ("sprite.pivot", json!([0, amount])),
        ("turret.aim", json!({"at": name})),
        ("turret.route", json!([[amount, 0]])),
        ("background", json!("#336699")),
    ];
    let (field, value) = &fields[usize::from(number) % fields.len()];
    let keys = Vec::from_iter(field.split('.').take(1 + usize::from(number) % 2));
    match kind {
        0 => workspace.place(Some("crate"), vec2(amount, 1.0)),
        1 => workspace.move_by(vec2(amount, 0.3)),
        2 => workspace.delete(),
        3 => workspace.duplicate(vec2(amount, 0.0)),
        4 => workspace.rename(name),
        5 => workspace.set_parent(name),
        6 => workspace.reorder(number > 127),
        7 => workspace.reset_field(&keys),
        8 => workspace.apply_to_archetype(&keys),
        9 => workspace.save_as_archetype(&format!("made_{number}")),
        10 => workspace.new_scene(&format!("made_{number}"), number > 60),
        11 => workspace.add_component(["sprite", "turret"][usize::from(number) % 2]),
        12 => workspace.remove_component(["sprite", "turret", "transform"][usize::from(number) % 3]),
        _ => workspace.set_field(&path(field), value),
    }
}

fn contents(workspace: &Workspace<'_>) -> BTreeMap<String, String> {
    let paths = asset_paths(&workspace.document().files());
    paths
        .into_iter()
        .filter(|path| path.ends_with(".json"))
        .map(|path| (path.clone(), text(workspace, &path)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_and_as_many_undos_restore_every_file(
        style in 0..4_usize,
        edits in prop::collection::vec((0..17_u8, any::<u8>(), prop::collection::btree_set(0..5_usize, 0..3)), 1..20),
    ) {
        let tree: Value = serde_json::from_str(YARD).unwrap();
        let styles = [YARD.into(), format!("\u{feff}{}", YARD.replace('\n', "\r\n").replace("  ", "\t")), tree.to_string(), format!("{tree:#}")];
        let mut workspace = open(yard().file(MAIN, styles[style].clone()).files());
        let mut states = vec![contents(&workspace)];
        for (kind, number, selection) in edits {
            workspace.selection = selection.into_iter().filter(|&index| index < workspace.things().len()).collect();
            let outcome = edit(&mut workspace, kind, number);
            let state = contents(&workspace);
            if Some(&state) != states.last() {
                prop_assert_eq!(outcome, Ok(()));
                prop_assert!(style != 1 || !text(&workspace, MAIN).replace("\r\n", "").contains('\n'));
                states.push(state);
            }
        }
        prop_assert_eq!(workspace.check(), Default::default());
        for state in states.iter().rev().skip(1) {
            prop_assert!(workspace.undo());
            prop_assert_eq!(&contents(&workspace), state);
        }
        prop_assert!(!workspace.undo() && workspace.document().unsaved().count() == 0);
        for state in &states[1..] {
            prop_assert!(workspace.redo());
            prop_assert_eq!(&contents(&workspace), state);
        }
    }
}
