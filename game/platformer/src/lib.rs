//! Stray Comet, Brimful's sample platformer: a red panda gathers five parts of a ship, and flies home.
//!
//! Each module holds a component or two and the systems that run them. What they are attached to, and the numbers
//! that tune them, are in `assets/platformer`.

#![no_std]
#![forbid(unsafe_code)]

mod controls;
mod curtain;
mod enemies;
mod fixtures;
mod health;
mod hud;
mod menus;
mod notice;
mod pickups;
mod progress;
mod runner;

pub use health::Health;
pub use notice::Notice;
pub use pickups::{Pickup, Prize};
pub use progress::Progress;
pub use runner::Runner;

use brimful_engine::prelude::*;

/// Adds the game's code.
pub fn register(game: &mut Game) {
    game.state::<Progress>("progress").state::<curtain::Darkness>("darkness");

    game.component::<Runner>("runner")
        .component::<Health>("health")
        .component::<Pickup>("pickup")
        .component::<enemies::Enemy>("enemy")
        .component::<enemies::Leap>("leap")
        .component::<fixtures::Spring>("spring")
        .component::<fixtures::Checkpoint>("checkpoint")
        .component::<fixtures::Exit>("exit")
        .component::<fixtures::Sign>("sign")
        .component::<curtain::Curtain>("curtain")
        .component::<Notice>("notice");

    game.on_scene_start(progress::begin_level).on_scene_start(health::note_start);

    game.system(menus::title)
        .system(menus::wake)
        .system(menus::pause)
        .system(controls::rebind)
        .system(runner::steer)
        .system(enemies::leap)
        .system(notice::report_saves)
        .system(progress::keep_time);

    // These see where physics has just put everything.
    game.late_system(runner::animate)
        .late_system(enemies::meet_hero)
        .late_system(health::meet_hazards)
        .late_system(health::blink)
        .late_system(pickups::collect)
        .late_system(fixtures::springs)
        .late_system(fixtures::signs)
        .late_system(fixtures::checkpoints)
        .late_system(fixtures::exits)
        .late_system(curtain::fade);

    game.draw(hud::draw).draw(hud::draw_results).draw(controls::draw).draw(notice::draw);
}

/// The name of the entity that the player steers. A scene that has one is a level.
const HERO: &str = "hero";

/// The entities with a `T` that the hero has just walked into. A level's triggers meet nothing else.
fn entered<T: Component>(cx: &Context) -> impl Iterator<Item = (Entity, T)> {
    cx.events::<TriggerEnter>().filter_map(|event| Some((event.trigger, cx.get(event.trigger)?)))
}

/// Where an entity is. Everything in a level has a transform.
fn place_of(cx: &Context, entity: Entity) -> Vec2 {
    cx.position(entity).unwrap_or_default()
}
