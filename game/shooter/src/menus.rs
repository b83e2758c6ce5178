//! The menu items that need code: starting a run, and the volumes. The rest only change scene, and say so in JSON.

use crate::score::Run;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// The highest setting of a volume.
const FULL: u16 = 10;

/// The player's settings. They last from one start of the game to the next.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Options {
    music: u16,
    effects: u16,
}

impl Default for Options {
    fn default() -> Self {
        Self { music: FULL, effects: FULL }
    }
}

impl Options {
    /// Each volume, with the name of its menu item and the bus that it sets.
    fn volumes(&mut self) -> [(&'static str, Bus, &mut u16); 2] {
        [("music", Bus::Music, &mut self.music), ("effects", Bus::Effects, &mut self.effects)]
    }
}

pub fn obey(cx: &mut Context) {
    for event in cx.events::<MenuEvent>() {
        if event.chose("retry") {
            cx.restart(cx.state::<Run>().stage);
        }
        if event.chose("start") || event.chose("retry") {
            *cx.state_mut() = Run::default();
        }
    }
    for (name, bus, volume) in cx.state_mut::<Options>().volumes() {
        if let Some(value) = cx.events::<MenuEvent>().find_map(|event| event.adjusted(name)) {
            *volume = value;
            cx.keep::<Options>();
        }
        cx.set_volume(bus, f32::from(*volume) / f32::from(FULL));
    }
}

pub fn show_options(cx: &mut Context) {
    for (name, _, volume) in cx.state_mut::<Options>().volumes() {
        if let Some(mut item) = cx.find(name).and_then(|item| cx.get_mut::<MenuItem>(item)) {
            (item.value, item.max) = (FULL.min(*volume), FULL);
        }
    }
}
