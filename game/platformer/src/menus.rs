//! The little that the menus need beyond their scene files.

use crate::curtain::{self, Curtain};
use crate::progress::SLOT;
use crate::{HERO, Progress};
use brimful_engine::prelude::*;

const FIRST_LEVEL: SceneRef = SceneRef::new("meadow");

pub fn title(cx: &mut Context) {
    for event in cx.events::<MenuEvent>() {
        if event.chose("new_game") {
            *cx.state_mut() = Progress::default();
            curtain::close(cx, Curtain::Scene(FIRST_LEVEL));
        } else if event.chose("continue") {
            cx.load(SLOT);
        }
    }

    // "Continue" is the first item. A player who has a save finds it already selected.
    if let Some(mut item) = cx.find("continue").and_then(|item| cx.get_mut::<MenuItem>(item))
        && !item.enabled
        && cx.has_save(SLOT)
    {
        item.enabled = true;
        cx.query::<&mut Menu>().iter().for_each(|menu| menu.selected = 0);
    }
}

/// The ending's menu sleeps until its timer ends, so that a stray press does not skip the launch.
pub fn wake(cx: &mut Context) {
    for ended in cx.events::<TimerEnded>() {
        if let Some(mut menu) = cx.get_mut::<Menu>(ended.entity) {
            menu.active = true;
        }
    }
}

pub fn pause(cx: &mut Context) {
    if cx.find(HERO).is_some() && (cx.input().pressed("pause") || cx.input().interrupted()) {
        cx.push_scene("pause");
    }
}
