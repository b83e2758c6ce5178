//! Each number in the budget, at just under its peak.

use crate::everything::{everything, source};
use brimful_engine::memory::Limit;
use brimful_engine::prelude::*;
use brimful_engine::tiles::Tile;
use brimful_testkit::{Fixture, brimful};
use serde_json::{Value, json};

const TICKS: u64 = 40;

fn level_with(limit: Limit, amount: Value) -> Fixture {
    let mut config = source("game.json");
    *limit.to_string().split('.').fold(&mut config, |object, key| &mut object[key]) = amount;
    everything().config("start", json!("level")).config("memory", config["memory"].take())
}

#[test]
fn the_message_names_the_key_and_a_size_that_is_enough() {
    let mut console = everything().config("start", json!("level")).boot();
    for _ in 0..TICKS {
        console.run(1);
        console.draw();
    }
    // Voices give way instead.
    let used: Vec<_> =
        console.engine.ledger().filter(|usage| usage.peak > 0 && usage.limit != Limit::Voices).collect();
    assert_eq!(used.iter().filter(|usage| matches!(usage.limit, Limit::Region(_))).count(), 6);
    for usage in used {
        let play = |amount| {
            let folder = level_with(usage.limit, amount).folder();
            brimful!(folder, "play", ".", "--target", "framebuffer", "--ticks", TICKS.to_string())
        };
        let said = play(json!(usage.peak - 1)).exits(1).stderr;
        let (_, message) =
            said.split_once(&format!("`{}` is ", usage.limit)).unwrap_or_else(|| panic!("{usage:?}: {said}"));
        let (needed, _) = message.split_once("(needs ").unwrap().1.split_once(" of ").unwrap();
        play(needed.parse::<u64>().map_or(json!(needed), Value::from)).exits(0);
    }
}

#[test]
fn so_do_the_pools_that_only_code_fills() {
    for limit in [Limit::TilePatches, Limit::DebugShapes] {
        let usage_with = |amount: usize| {
            let mut console = level_with(limit, json!(amount)).boot_with(|game| {
                game.system(|cx| {
                    for column in 0..8 {
                        _ = cx.set_tile(cx.find("map").unwrap(), "ground", [column, 0], Tile::new(2));
                        cx.debug.line(Vec2::ZERO, Vec2::ONE, Color::WHITE);
                    }
                });
            });
            console.run(2);
            console.engine.ledger().find(|usage| usage.limit == limit).unwrap()
        };
        let shortfall = usage_with(usage_with(99).peak - 1).shortfall().unwrap();
        assert!(shortfall.to_string().starts_with(&format!("`{limit}` is 1 short")), "{shortfall}");
        assert_eq!(usage_with(shortfall.needed).shortfall(), None);
    }
}
