use crate::sprite_at;
use brimful_engine::memory::Limit;
use brimful_engine::platform::Platform;
use brimful_engine::prelude::*;
use brimful_engine::world::SpawnError;
use brimful_host::Console;
use brimful_testkit::{Fixture, heap_calls_in, screen};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Ping(u64);

/// For each of three systems, how many pings it has seen and the tick at which it saw the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Seen([(u32, Option<u64>); 3]);

fn dots() -> Fixture {
    (Fixture::new(8, 1)
        .picture("sprites/red.png", &["R"])
        .json("archetypes/dot.json", sprite_at("red", [0.0, 0.0], json!({}))))
    .config("preload", json!(["archetypes/dot.json"]))
}

#[test]
fn every_system_sees_each_event_once() {
    let mut console = Fixture::new(1, 1).boot_with(|game| {
        game.event::<Ping>("ping").state::<Seen>("seen");
        for system in 0..3 {
            game.system(move |cx| {
                if system == 1 && cx.ticks() < 1000 {
                    cx.send(Ping(cx.ticks())).unwrap();
                }
                for Ping(number) in cx.events() {
                    let (count, first) = &mut cx.state_mut::<Seen>().0[system];
                    assert_eq!(number, u64::from(*count));
                    (*count, *first) = (*count + 1, first.or(Some(cx.ticks())));
                }
            });
        }
    });
    console.run(1010);
    assert_eq!(*console.context().state::<Seen>(), Seen([(1000, Some(1)), (1000, Some(1)), (1000, Some(0))]));
}

#[test]
fn a_full_pool_in_play_is_an_error_and_the_game_goes_on() {
    let mut console = dots().config("memory", json!({"entities": 3})).boot_with(|game| {
        game.system(|cx| {
            assert_eq!(cx.spawn_at("dot", vec2(cx.ticks() as f32, 0.0)).is_ok(), cx.ticks() < 3)
        });
    });
    assert_eq!(heap_calls_in(|| _ = console.run(6)), 0);
    assert_eq!(screen(&mut console), ["RRR....."]);
    assert_eq!(
        Vec::from_iter(console.engine.ledger().filter_map(|usage| Some(usage.shortfall()?.limit))),
        [Limit::Entities]
    );
    assert_eq!(console.context().spawn("absent"), Err(SpawnError::NotLoaded));
}

fn churn(game: &mut Game) {
    game.event::<Ping>("ping").system(|cx| {
        for (entity, transform) in &mut cx.query::<(Entity, &mut Transform)>() {
            transform.rotation += cx.random().between(0.0..9.0);
            if cx.random().chance(0.1) {
                cx.despawn(entity);
                cx.send(Ping(0)).unwrap();
            }
        }
        let x = cx.random().between(0.0..8.0);
        cx.spawn_at("dot", vec2(x, 0.0)).unwrap();
        cx.debug.circle(vec2(x, 0.0), 3.0, Color::WHITE);
        assert!(!cx.input().held("undeclared"));
    });
    game.draw(|view, canvas| {
        canvas.text(format_args!("{}", view.ticks()), Vec2::ZERO, &TextStyle::default())
    });
}

fn play(console: &mut Console, ticks: u32) {
    for _ in 0..ticks {
        console.run(1);
        console.draw();
    }
}

#[test]
fn play_makes_no_heap_call_even_when_it_logs() {
    brimful_host::log_to_stderr();
    let mut console = dots().boot_with(churn);
    assert_eq!(heap_calls_in(|| play(&mut console, 2000)), 0);
    assert!(heap_calls_in(|| drop(std::hint::black_box(vec![1]))) > 0, "the guard should be counting");
}

#[test]
fn the_state_follows_the_seed_and_not_the_drawing() {
    let hash = |seed: u64, drawn: bool| {
        let mut console = dots().config("seed", json!(seed)).boot_with(churn);
        if drawn {
            play(&mut console, 100)
        } else {
            _ = console.run(100)
        }
        console.engine.state_hash()
    };
    assert_eq!(hash(1, true), hash(1, false));
    assert_ne!(hash(1, true), hash(2, true));
}

#[test]
fn a_display_draws_between_ticks_but_not_through_spawns_and_teleports() {
    let halfway = |console: &mut Console| {
        console.run(1);
        console.engine.draw(0.5, |list| console.target.present(list));
        console.target.pixels().iter().position(|&pixel| pixel != Color::BLACK)
    };
    let mut console = dots().boot_with(|game| {
        game.system(|cx| {
            let dot = cx.query::<Entity>().iter().next();
            match (cx.ticks(), dot) {
                (0, _) => _ = cx.spawn_at("dot", vec2(2.0, 0.0)),
                (1, Some(dot)) => cx.get_mut::<Transform>(dot).unwrap().position.x = 6.0,
                (2, Some(dot)) => cx.teleport(dot, Vec2::ZERO),
                _ => {}
            }
        });
    });
    assert_eq!([(); 3].map(|()| halfway(&mut console)), [Some(2), Some(4), Some(0)]);
}
