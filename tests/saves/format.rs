//! What a save can hold, and how it outlasts the build that wrote it.

use crate::arena::*;
use brimful_engine::app::Engine;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Mood {
    #[default]
    Calm,
    Cross(Option<Entity>),
    Torn(i8, char),
    Lost {
        since: f32,
    },
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Everything {
    singles: [f32; 8],
    doubles: [f64; 4],
    wide: (u64, i64),
    letter: char,
    nested: [Option<Option<u8>>; 3],
    moods: [Mood; 4],
    names: [Option<Name>; 3],
    nothing: (),
}

fn round_trip(everything: Everything) -> String {
    let boot = || Fixture::new(4, 4).boot_with(|game| _ = game.state::<Everything>("everything"));
    let (mut first, mut second) = (boot(), boot());
    *first.context().state_mut() = everything;
    let text = save(&mut first);
    serde_json::from_str::<serde_json::Value>(&text).unwrap();
    assert_eq!(load(&mut second, &text), Ok(0));
    assert_eq!(format!("{:?}", *second.context().state::<Everything>()), format!("{everything:?}"));
    assert_eq!(second.engine.state_hash(), first.engine.state_hash());
    text
}

#[test]
fn awkward_values_come_back_exactly() {
    let text = round_trip(Everything {
        // The shortest form of the last comes back wrong if it is read as an `f64` and rounded again.
        singles: [
            f32::NAN,
            f32::INFINITY,
            f32::NEG_INFINITY,
            -0.0,
            f32::MAX,
            1e-45,
            0.1,
            f32::from_bits(0x15ae_43fd),
        ],
        doubles: [f64::NAN, f64::NEG_INFINITY, -0.0, 9_007_199_254_740_994.0],
        wide: (u64::MAX, i64::MIN),
        letter: '"',
        nested: [None, Some(None), Some(Some(0))],
        moods: [
            Mood::Calm,
            Mood::Cross(Some(Entity::NONE)),
            Mood::Torn(-1, '\0'),
            Mood::Lost { since: f32::NAN },
        ],
        names: [None, Some(Name::NONE), Some(Name::new("only code wrote this"))],
        nothing: (),
    });
    assert!(
        text.contains(r#""singles": ["NaN", "Infinity", "-Infinity", -0.0, 3.4028235e38, 1e-45, 0.1, "#),
        "{text}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_numbers_and_letters_come_back_exactly(singles: [u32; 8], doubles: [u64; 4], wide: (u64, i64), letter: char) {
        let (singles, doubles) = (singles.map(f32::from_bits), doubles.map(f64::from_bits));
        round_trip(Everything { singles, doubles, wide, letter, ..Everything::default() });
    }
}

#[test]
fn a_save_of_version_1_opens() {
    let mut console = fixture().boot_with(staying);
    assert_eq!(load(&mut console, include_str!("version-1.json")), Ok(0));
    assert_eq!(console.engine.scene_id(), "pause");
    let cx = console.context();
    assert_eq!((cx.ticks(), cx.entity_count(), cx.state::<Tally>().faded), (40, 4, 17));
    let mote = cx.get::<Mote>(cx.state::<Tally>().newest).unwrap();
    assert_eq!((mote.velocity, mote.life), (vec2(0.25, -0.5), 9));
    assert_eq!(cx.assets().text(cx.get::<Text>(mote.friend).unwrap().value), Some("Caf\u{e9} \"open\""));
    console.run(1);
    assert_eq!(console.context().state::<Tally>().faded, 22, "the waiting event arrives");
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Speck {
    #[serde(alias = "velocity")]
    speed: Vec2,
    life: u32,
    mass: f32,
}

impl Default for Speck {
    fn default() -> Self {
        Self { speed: Vec2::ZERO, life: 0, mass: 2.5 }
    }
}

/// A later build, in which `mote` is `speck`, `tally` is `score`, `cave` is `grotto` and `drip` is `drop`.
fn later_build(former_names: bool) -> Console {
    let former_ids = json!({"archetypes/drop.json": ["drip"], "scenes/grotto.json": ["cavern", "cave"]});
    Fixture::new(48, 32)
        .config("former_names", former_ids)
        .picture("sprites/hero.png", &["Y"])
        .picture("sprites/blue.png", &["B"])
        .json("archetypes/drop.json", json!({"components": {"speck": {}}}))
        .json("scenes/grotto.json", json!({}))
        .boot_with(|game| {
            game.component::<Speck>("speck").component::<Nest>("nest").state::<Tally>("score");
            game.kept_state::<Best>("record");
            if former_names {
                game.former_names("speck", &["mote"])
                    .former_names("score", &["tally"])
                    .former_names("record", &["best"]);
            }
        })
}

fn in_the_cave() -> (Console, String, Entity) {
    let mut earlier = fixture().boot_with(staying);
    earlier.context().replace_scene("cave");
    earlier.run(3);
    let newest = earlier.context().state::<Tally>().newest;
    let text = save(&mut earlier);
    (earlier, text, newest)
}

#[test]
fn renamed_things_are_found_and_new_fields_take_their_defaults() {
    let (mut earlier, text, newest) = in_the_cave();
    let (mote, motes) = (earlier.context().get::<Mote>(newest).unwrap(), text.matches("\"mote\"").count());
    let by_hash = text.replace("\"drip\"", &ArchetypeRef::new("drip").hash().to_string());
    for text in [text, by_hash] {
        let mut later = later_build(true);
        assert_eq!(load(&mut later, &text), Ok(motes as u32), "nothing claims `friend`");
        assert_eq!(Engine::scene_id(&later.engine), "grotto");
        let cx = later.context();
        let speck = cx.get::<Speck>(cx.state::<Tally>().newest).unwrap();
        assert_eq!((speck.speed, speck.life, speck.mass), (mote.velocity, mote.life, 2.5));
        let hatches = cx.query::<&Nest>().iter().next().unwrap().hatches;
        assert!(hatches == ArchetypeRef::new("drop") && cx.spawn(hatches).is_ok());
    }
}

#[test]
fn a_renamed_kept_state_is_read_from_its_former_file() {
    let (mut earlier, ..) = in_the_cave();
    earlier.context().state_mut::<Best>().score = 70;
    ask(&mut earlier, |cx| cx.keep::<Best>());
    let mut later = later_build(true);
    later.target.player_data = earlier.target.player_data.clone();
    later.run(1);
    assert_eq!(later.context().state::<Best>().score, 70);
}

#[test]
fn what_nothing_claims_is_counted() {
    let (_, text, _) = in_the_cave();
    let text = edited(&text, |save| {
        save["thumbnail"] = json!([1, 2]);
        save["events"] = json!([{"age": 1, "event": {"gone": {}}}]);
    });
    let motes = text.matches("\"mote\"").count() as u32;
    assert_eq!(load(&mut later_build(false), &text), Ok(motes + 3), "and `tally`, `thumbnail` and `gone`");
}

#[test]
fn a_save_far_larger_than_scratch_loads() {
    let memory = json!({"entities": 3000, "scratch": "32 KiB"});
    let mut console = fixture().config("memory", memory).boot_with(types);
    while console.context().spawn("spark").is_ok() {}
    let (text, before) = (save(&mut console), hashes(&mut console));
    console.context().restart("empty");
    console.run(1);
    assert!(text.len() > 20 * (32 << 10));
    assert_eq!((load(&mut console, &text), hashes(&mut console)), (Ok(0), before));
}
