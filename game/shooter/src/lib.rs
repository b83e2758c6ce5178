//! Duotone, Brimful's sample shooter.
//!
//! Everything is ice or ember. The ship flips between the two, absorbs bullets of its own colour and dies to the
//! other. This crate has the rules, as general components: the waves, the patterns, the boss and their numbers
//! are all JSON in the game's folder.

#![no_std]
#![forbid(unsafe_code)]

mod backdrop;
mod boss;
mod fade;
mod flight;
mod foe;
mod gun;
mod hud;
mod menus;
mod parts;
mod polarity;
mod score;
mod shield;
mod ship;
mod shot;
mod stage;
mod volley;
mod wave;

pub use flight::Flight;
pub use foe::Foe;
pub use polarity::Polarity;
pub use score::{HighScore, Run};
pub use shield::Bullet;
pub use ship::Ship;

use brimful_engine::prelude::*;

/// Adds the game's code.
pub fn register(game: &mut Game) {
    game.state::<Run>("run").kept_state::<HighScore>("high_score").kept_state::<menus::Options>("options");

    game.component::<backdrop::Backdrop>("backdrop")
        .component::<boss::Boss>("boss")
        .component::<Bullet>("bullet")
        .component::<fade::Fade>("fade")
        .component::<Flight>("flight")
        .component::<Foe>("foe")
        .component::<gun::Gun>("gun")
        .component::<parts::Parts>("parts")
        .component::<Polarity>("polarity")
        .component::<hud::Readout>("readout")
        .component::<shield::Shield>("shield")
        .component::<Ship>("ship")
        .component::<shot::Shot>("shot")
        .component::<polarity::Skins>("skins")
        .component::<stage::Stage>("stage")
        .component::<wave::Wave>("wave");

    game.system(menus::obey)
        .system(stage::direct)
        .system(wave::send_foes)
        .system(boss::start_phases)
        .system(ship::fly)
        .system(ship::shoot)
        .system(gun::fire)
        .system(shot::home_in)
        .system(flight::fly)
        .system(backdrop::scroll);

    // By now, physics has found what touches what.
    game.late_system(shield::absorb)
        .late_system(shot::hit)
        .late_system(foe::suffer)
        .late_system(ship::crash)
        .late_system(score::keep_high_score)
        .late_system(parts::assemble)
        .late_system(polarity::wear_skins)
        .late_system(fade::run);

    game.on_scene_start(parts::assemble)
        .on_scene_start(polarity::wear_skins)
        .on_scene_start(fade::show)
        .on_scene_start(menus::show_options);
    game.on_close(score::write_high_score);

    game.draw(backdrop::paint).draw(hud::paint).draw(hud::paint_readouts);
}
