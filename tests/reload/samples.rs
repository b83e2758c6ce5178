//! The sample games, reloaded as they are played.

use crate::*;
use brimful_host::GameFiles;
use brimful_platformer::{Pickup, Runner};
use brimful_testkit::samples::Sample;

const PLATFORMER: Sample = Sample { name: "platformer", register: brimful_platformer::register };
const SHOOTER: Sample = Sample { name: "shooter", register: brimful_shooter::register };

#[test]
fn reloading_the_same_files_changes_nothing_that_follows() {
    for (sample, replay, reloads) in [(PLATFORMER, "menus", 6), (SHOOTER, "tour", 6)] {
        let files = GameFiles::folder(&sample.folder()).unwrap();
        let mut plain = sample.replay(replay, |_, _| {});
        let mut reloaded = sample.replay(replay, |console, tick| {
            if tick % (plain.ticks / reloads) == 1 {
                console.reload(files.clone(), sample.register).unwrap();
            }
        });
        assert_eq!(plain.console.engine.state_hash(), reloaded.console.engine.state_hash(), "{replay}");
        assert!(plain.console.draw() == reloaded.console.draw(), "{replay}");
    }
}

#[test]
fn the_hero_is_tuned_in_a_continued_game_and_stays_where_they_are() {
    let mut console = PLATFORMER.soak("meadow", 1, 200, |_, _| {}).console;
    while console.engine.scene_count() > 1 {
        console.context().pop_scene();
        console.change_scene().unwrap();
    }
    let gem = console.context().first::<Pickup>().unwrap().0;
    console.context().despawn(gem);
    console.context().save("slot");
    console.context().load("slot");
    console.run(1);
    let facts = |console: &mut Console| (get::<Transform>(console, "hero"), console.context().entity_count());
    let (before, files) = (facts(&mut console), GameFiles::folder(&PLATFORMER.folder()).unwrap());
    let hero = String::from_utf8(files.contents("archetypes/hero.json").unwrap()).unwrap();
    let faster = hero.replace("\"speed\": 120", "\"speed\": 200").into_bytes();
    console
        .reload(files.with_overlay([("archetypes/hero.json".into(), faster)]), PLATFORMER.register)
        .unwrap();
    assert_eq!((get::<Runner>(&mut console, "hero").speed, facts(&mut console)), (200.0, before));
}
