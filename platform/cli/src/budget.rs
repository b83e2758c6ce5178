//! `brimful budget`.

use crate::command::GameArgument;
use crate::{Program, output};
use anyhow::Result;
use brimful_engine::app::Engine;
use brimful_engine::memory::{Bytes, Limit, Region};
use std::collections::BTreeMap;

/// How many of a region's owners are named.
const OWNERS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArgument,
}

pub fn run(program: &Program, arguments: &Arguments) -> Result<()> {
    let content = program.open(arguments.game.game.as_deref())?;
    let mut text = String::new();
    let loaded = content.visit_scenes(|scene, engine| text += &table(scene, engine));
    output::print(&text)?;
    Ok(loaded?)
}

fn table(scene: &str, engine: &Engine) -> String {
    let row = |name: &str, capacity: &str, peak: &str, rest: &str| {
        format!("  {name:<8} {capacity:>11} {peak:>11}  {rest}").trim_end().to_owned() + "\n"
    };
    let size = |bytes| Bytes(bytes).to_string();
    let mut text = format!("scene {scene:?}\n") + &row("region", "capacity", "peak", "largest owners");
    for (region, usage) in Region::ALL.into_iter().zip(engine.regions()) {
        text += &row(region.name(), &size(usage.capacity), &size(usage.peak), &owners(region, engine));
    }
    let (capacity, peak) = engine
        .regions()
        .fold((0, 0), |(capacity, peak), usage| (capacity + usage.capacity, peak + usage.peak));
    text + &row("total", &size(capacity), &size(peak), "") + "\n"
}

fn owners(region: Region, engine: &Engine) -> String {
    let mut held = BTreeMap::<&str, usize>::new();
    for owner in engine.assets().owners() {
        *held.entry(engine.assets().text(owner.asset).unwrap_or_default()).or_default() += match region {
            Region::Scene => owner.scene_bytes,
            Region::Sprites => owner.sprite_bytes,
            Region::Sound => owner.sound_bytes,
            _ => 0,
        };
    }
    for (usage, bytes_each) in engine.pools().filter(|_| region == Region::World) {
        let name =
            if let Limit::Component(name) | Limit::Events(name) = usage.limit { name } else { "entities" };
        *held.entry(name).or_default() += usage.peak * bytes_each;
    }
    let mut held: Vec<_> = held.into_iter().filter(|&(_, bytes)| bytes > 0).collect();
    held.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    let named: Vec<_> =
        held.iter().take(OWNERS_SHOWN).map(|&(name, bytes)| format!("{name} {}", Bytes(bytes))).collect();
    named.join(", ")
}
