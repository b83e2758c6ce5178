//! The game that these tests play. It has a little of everything that state can be.

use brimful_engine::input::{Bot, InputFrame};
use brimful_engine::platform::Storage;
use brimful_engine::prelude::*;
use brimful_engine::save::{SaveError, SaveEvent};
use brimful_host::{Console, gather_faults, hash_pixels};
use brimful_testkit::Fixture;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const FILE: &str = "save-quick.json";

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Mote {
    pub velocity: Vec2,
    pub life: u32,
    pub friend: Entity,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Nest {
    pub hatches: ArchetypeRef,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub faded: u64,
    pub newest: Entity,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Best {
    pub score: u32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Faded {
    weight: u32,
}

/// The answers that the game has heard.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Heard(pub Option<SaveEvent>);

/// The hero comes from `main` and outlives it, with a picture and a text that `cave` never names.
pub fn fixture() -> Fixture {
    let at = |x: u32, y: u32| json!({"position": [x, y]});
    let mote =
        |image| json!({"components": {"transform": {}, "sprite": {"image": image}, "mote": {"life": 25}}});
    let nest = |hatches| json!({"components": {"transform": at(20, 12), "nest": {"hatches": hatches}}});
    let hero = json!({"name": "hero", "persistent": true, "components": {
        "transform": at(4, 4), "sprite": {"image": "hero"}, "text": {"value": "\"Hi\"\\\n"}, "camera": {"smoothing": 0.2}}});
    Fixture::new(48, 32)
        .config("memory", json!({"entities": 200, "components": {"mote": 120, "nest": 4}}))
        .config(
            "input",
            json!({"actions": {"fire": ["space"]}, "axes": {"x": {"negative": ["left"], "positive": ["right"]}}}),
        )
        .picture("sprites/hero.png", &["YY", "YY"])
        .picture("sprites/red.png", &["R"])
        .picture("sprites/blue.png", &["BB"])
        .json("archetypes/spark.json", mote("red"))
        .json("archetypes/drip.json", mote("blue"))
        .entities(json!([hero, nest("spark")]))
        .json("scenes/cave.json", json!({"background": "#00ff00", "entities": [nest("drip")]}))
        .json("scenes/empty.json", json!({}))
        .json("scenes/pause.json", json!({"show_below": true, "entities": [nest("drip")]}))
}

/// The types alone, and a system that remembers the last answer.
pub fn types(game: &mut Game) {
    game.component::<Mote>("mote").component::<Nest>("nest").state::<Tally>("tally").event::<Faded>("faded");
    game.kept_state::<Best>("best").kept_state::<Heard>("heard").system(|cx| {
        if let Some(event) = cx.events::<SaveEvent>().last() {
            cx.state_mut::<Heard>().0 = Some(event);
        }
    });
}

/// Play that stays in one scene.
pub fn staying(game: &mut Game) {
    types(game);
    // This runs before the sender, so events are still waiting when a tick ends.
    game.system(|cx| {
        cx.events::<Faded>().for_each(|faded| cx.state_mut::<Tally>().faded += u64::from(faded.weight))
    });
    game.system(hatch).system(drift);
}

/// Play that also changes scene.
pub fn roaming(game: &mut Game) {
    staying(game);
    game.system(|cx| {
        let roll = cx.random().below(90);
        match (roll, cx.scene() == SceneRef::new("pause")) {
            (0..12, true) => cx.pop_scene(),
            (0..3, false) => cx.push_scene("pause"),
            (3..6, false) => cx.replace_scene("cave"),
            (6, false) => cx.restart("main"),
            (12, _) => cx.restart("cave"),
            _ => {}
        }
    });
}

fn hatch(cx: &mut Context) {
    for (transform, nest) in &mut cx.query::<(&Transform, &Nest)>() {
        for _ in 0..1 + 3 * u32::from(cx.input().pressed("fire")) {
            let mut random = cx.random();
            let velocity = vec2(random.between(-1.0..1.0), random.between(-0.5..0.5));
            let mote = Mote { velocity, life: random.below(40), friend: cx.state::<Tally>().newest };
            if let Ok(entity) = cx.spawn_with(nest.hatches, (*transform, mote)) {
                cx.state_mut::<Tally>().newest = entity;
            }
        }
    }
}

fn drift(cx: &mut Context) {
    let wind = vec2(cx.input().axis("x"), 0.0);
    for (entity, transform, mote) in &mut cx.query::<(Entity, &mut Transform, &mut Mote)>() {
        transform.position += mote.velocity + if cx.contains(mote.friend) { wind } else { -wind };
        match mote.life.checked_sub(1) {
            Some(life) => mote.life = life,
            None => {
                cx.send(Faded { weight: entity.creation() }).unwrap();
                cx.despawn(entity);
            }
        }
    }
}

pub fn bot_frames(console: &Console, seed: u64, ticks: usize) -> Vec<InputFrame> {
    let (mut bot, config) = (Bot::new(seed), console.engine.config());
    (0..ticks).map(|_| bot.next_frame(&config.bindings, config.screen)).collect()
}

/// Of the state and of the frame.
pub fn hashes(console: &mut Console) -> [u64; 2] {
    [console.engine.state_hash(), hash_pixels(console.draw())]
}

/// The hashes after each tick.
pub fn play(console: &mut Console, frames: &[InputFrame]) -> Vec<[u64; 2]> {
    let tick = |&frame| {
        console.engine.tick(frame, &mut console.target);
        hashes(console)
    };
    frames.iter().map(tick).collect()
}

pub fn stored(console: &mut Console, name: &str) -> String {
    let data = &mut console.target.player_data;
    let mut bytes = vec![0; data.size(name).unwrap() as usize];
    data.read(name, 0, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn store(console: &mut Console, name: &str, text: &str) {
    console.target.player_data.write(name, &mut |out| out.write_str(text)).unwrap();
}

/// The text of a save of the game as it is.
pub fn save(console: &mut Console) -> String {
    gather_faults(|faults| {
        console
            .engine
            .save("quick", &mut console.target.player_data, faults)
            .map_err(|_| brimful_engine::json::Failed)
    })
    .unwrap();
    stored(console, FILE)
}

/// Loads `text`, and gives the count of unclaimed pieces, or the error and its messages.
pub fn load(console: &mut Console, text: &str) -> Result<u32, (SaveError, String)> {
    store(console, FILE, text);
    let mut error = SaveError::Refused;
    let loaded = gather_faults(|faults| {
        console.engine.load("quick", &mut console.target, faults).map_err(|cause| {
            error = cause;
            brimful_engine::json::Failed
        })
    });
    loaded.map_err(|faults| (error, faults.to_string()))
}

/// A save with a change made to it, laid out as another program would.
pub fn edited(text: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut value = serde_json::from_str(text).unwrap();
    edit(&mut value);
    format!("{value:#}")
}

/// Makes a request as a system would, and gives the answer that the game then hears.
pub fn ask(console: &mut Console, request: impl FnOnce(&mut Context)) -> SaveEvent {
    request(console.context());
    console.run(2);
    console.context().state_mut::<Heard>().0.take().expect("an answer")
}
