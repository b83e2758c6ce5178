use crate::{sprite_at, usage};
use brimful_engine::memory::Region;
use brimful_engine::prelude::*;
use brimful_testkit::{Fixture, screen};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Turret {
    fires: ArchetypeRef,
    #[serde(alias = "delay", alias = "rate")]
    period: f32,
    aim: Aim,
    spare: Option<Aim>,
    mode: Mode,
    barrels: [Option<u8>; 2],
    armed: bool,
    letter: char,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Aim {
    range: u32,
    lead: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Idle,
    Fixed(f32),
    Between(u8, u8),
    Sweep { from: f32, to: f32 },
}

impl Default for Turret {
    fn default() -> Self {
        let aim = Aim { range: 100, lead: -1 };
        Self {
            fires: ArchetypeRef::NONE,
            period: 1.5,
            aim,
            spare: None,
            mode: Mode::Idle,
            barrels: [Some(1), None],
            armed: true,
            letter: 'é',
        }
    }
}

/// The turret of an entity whose archetype extends another, given what each of the three says.
fn merged(layers: [Value; 3]) -> Turret {
    let [base, derived, entity] = layers.map(|turret| json!({"turret": turret}));
    let fixture = (Fixture::new(1, 1).json("archetypes/base.json", json!({"components": base})))
        .json("archetypes/derived.json", json!({"components": derived, "extends": "base"}))
        .entities(json!([{"archetype": "derived", "components": entity}, {"components": entity, "archetype": "derived"}]));
    let mut console = fixture.boot_with(|game| _ = game.component::<Turret>("turret"));
    let turrets = Vec::from_iter(console.context().query_mut::<&Turret>().copied());
    assert_eq!(turrets[0], turrets[1], "the order of keys should not matter");
    turrets[0]
}

#[test]
fn overrides_merge_field_by_field_at_every_depth() {
    let turret = merged([
        json!({"period": 2, "aim": {"range": 5}, "spare": {"range": 1, "lead": 2}, "mode": {"sweep": {"from": 1, "to": 2}}}),
        json!({"armed": false, "spare": {"lead": 3}, "barrels": [null, 7]}),
        json!({"aim": {"lead": 4.0}, "mode": {"sweep": {"to": 9}}}),
    ]);
    let (aim, spare) = (Aim { range: 5, lead: 4 }, Some(Aim { range: 1, lead: 3 }));
    let mode = Mode::Sweep { from: 1.0, to: 9.0 };
    assert_eq!(
        turret,
        Turret { period: 2.0, aim, spare, mode, barrels: [None, Some(7)], armed: false, ..Turret::default() }
    );
}

#[test]
fn every_kind_of_value_survives_an_override_of_another() {
    for (json, mode) in [
        (json!("idle"), Mode::Idle),
        (json!({"fixed": 0.1}), Mode::Fixed(0.1)),
        (json!({"between": [1, 2]}), Mode::Between(1, 2)),
        (json!({"sweep": {"from": 1, "to": 2}}), Mode::Sweep { from: 1.0, to: 2.0 }),
    ] {
        assert_eq!(
            merged([json!({"mode": json}), json!({}), json!({})]),
            Turret { mode, ..Turret::default() }
        );
    }
}

#[test]
fn a_field_answers_to_its_former_names() {
    assert_eq!(
        merged([json!({"period": 2}), json!({"rate": 3}), json!({})]),
        Turret { period: 3.0, ..Turret::default() }
    );
}

#[test]
fn null_takes_an_inherited_component_away() {
    let fixture = (Fixture::new(2, 1).picture("sprites/red.png", &["R"]))
        .json("archetypes/dot.json", sprite_at("red", [0.0, 0.0], json!({})))
        .entities(json!([{"archetype": "dot", "components": {"sprite": null}}]));
    assert_eq!(screen(&mut fixture.boot()), [".."]);
}

#[test]
fn a_thousand_entities_with_one_picture_take_the_sprite_memory_of_one() {
    let sprite_bytes = |count| {
        let fixture = Fixture::new(8, 8).painted("sprites/a.png", [32, 32], |x, y| Color::hex(x << 8 | y));
        usage(
            &fixture.entities(vec![sprite_at("a", [0.0, 0.0], json!({})); count].into()).boot(),
            Region::Sprites,
        )
        .peak
    };
    assert_eq!([sprite_bytes(1), sprite_bytes(1000)], [32 * 32 * 4; 2]);
}

#[test]
fn padding_is_free_and_identical_pictures_share_their_pixels() {
    let fixture = (Fixture::new(4, 3)
        .picture("sprites/a.png", &["RG"])
        .picture("sprites/b.png", &["    ", "  RG", "    "]))
    .picture("sprites/clear.png", &["  "])
    .entities(["a", "b", "clear"].map(|image| sprite_at(image, [0.0, 0.0], json!({}))).into());
    let mut console = fixture.boot();
    assert_eq!(screen(&mut console), ["RG..", "..RG", "...."]);
    assert_eq!(usage(&console, Region::Sprites).peak, 8);
}

#[test]
fn a_scene_loads_what_it_can_reach_and_nothing_else() {
    let image = |id: &str| json!({"components": {"sprite": {"image": id}}});
    let mut fixture = (Fixture::new(1, 1).json("archetypes/shot.json", image("shot")).json("archetypes/unused.json", image("unused")))
        .json("archetypes/gun.json", json!({"components": {"sprite": {"image": "overridden"}, "turret": {"fires": "shot"}}}))
        .config("preload", json!(["sprites/everywhere.png"]))
        .json("scenes/main.json", json!({"preload": ["sprites/ui/listed.png"], "entities": [{"archetype": "gun", "components": image("gun")["components"]}]}));
    let ids = ["everywhere", "gun", "overridden", "shot", "ui/listed", "unused"];
    for id in ids {
        fixture = fixture.picture(&format!("sprites/{id}.png"), &["R"]);
    }
    let console = fixture.boot_with(|game| _ = game.component::<Turret>("turret"));
    let loaded = Vec::from_iter(
        ids.into_iter().filter(|id| console.engine.assets().image(ImageRef::new(id)).is_some()),
    );
    assert_eq!(loaded, ["everywhere", "gun", "shot", "ui/listed"]);
}

#[test]
fn a_child_may_be_listed_before_its_parent_and_goes_when_that_does() {
    let mut child = sprite_at("red", [1.0, 0.0], json!({}));
    (child["parent"], child["name"]) = ("base".into(), "child".into());
    let base = json!({"name": "base", "components": {"transform": {"position": [2, 0]}}});
    let fixture = Fixture::new(4, 1)
        .picture("sprites/red.png", &["R"])
        .entities(json!([{"parent": "child"}, child, base]));
    let mut console =
        fixture.boot_with(|game| _ = game.system(|cx| _ = cx.despawn(cx.find("base").unwrap())));
    assert_eq!(screen(&mut console), ["...R"]);
    console.run(1);
    assert_eq!(console.context().entity_count(), 0);
}
