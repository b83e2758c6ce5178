//! Bullet patterns. A pattern is an archetype with a gun, which a foe lists among its parts.

use crate::flight::{heading_to, is_on_screen};
use crate::polarity::Polarity;
use crate::ship::Ship;
use crate::volley::Volley;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Fires volleys in its entity's colour, the way that its transform is turned. A `tween` can sweep it to and fro.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Gun {
    /// What it fires.
    volley: Volley,
    /// The wait before the first volley, in seconds.
    delay: f32,
    /// The wait between the volleys of a burst, in seconds.
    every: f32,
    /// How many volleys make a burst. 0 never rests.
    burst: u32,
    /// The wait between bursts, in seconds.
    rest: f32,
    /// Whether every second burst has the opposite colour.
    alternate: bool,
    /// Whether it turns to the ship between bursts.
    aimed: bool,
    /// How far it turns after each volley, in degrees clockwise.
    spin: f32,
    /// Whether it also fires each volley's mirror image.
    mirror: bool,
    /// It holds its fire while the ship is within so many pixels, where there would be no time to dodge.
    mercy: f32,
    /// Kept by the game: the wait for the next volley.
    wait: Option<Timer>,
    /// Kept by the game: how many volleys have been due.
    volleys: u32,
}

impl Gun {
    fn is_between_bursts(&self) -> bool {
        self.burst == 0 || self.volleys.is_multiple_of(self.burst)
    }

    fn polarity(&self, own: Polarity) -> Polarity {
        let bursts = self.volleys.checked_div(self.burst).unwrap_or(0);
        if self.alternate && bursts % 2 == 1 { own.opposite() } else { own }
    }

    fn reload(&mut self) {
        self.volleys += 1;
        let resting = self.burst > 0 && self.is_between_bursts();
        self.wait = Some(Timer::once(if resting { self.rest } else { self.every }));
    }
}

pub fn fire(cx: &mut Context) {
    let ship = cx.first::<Ship>().and_then(|(ship, _)| cx.position(ship));
    for (entity, gun) in &mut cx.query::<(Entity, &mut Gun)>() {
        let (Some(origin), Some(mut transform)) = (cx.position(entity), cx.get_mut::<Transform>(entity))
        else {
            continue;
        };
        if let Some(ship) = ship.filter(|_| gun.aimed && gun.is_between_bursts()) {
            transform.rotation = heading_to(origin, ship);
        }
        if !gun.wait.get_or_insert(Timer::once(gun.delay)).tick() {
            continue;
        }
        let heading = transform.rotation;
        transform.rotation = (heading + gun.spin) % 360.0;
        drop(transform);

        if is_on_screen(cx, origin) && ship.is_none_or(|ship| ship.distance(origin) >= gun.mercy) {
            let polarity = gun.polarity(Polarity::of(cx, entity));
            gun.volley.fire(cx, origin, heading, polarity);
            if gun.mirror {
                gun.volley.mirrored().fire(cx, origin, -heading, polarity);
            }
        }
        gun.reload();
    }
}
