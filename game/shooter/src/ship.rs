//! The player's ship: flying, flipping, shooting and dying.

use crate::foe::Foe;
use crate::polarity::Polarity;
use crate::score::Run;
use crate::volley::Volley;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

const UP: f32 = 180.0;

/// How far the stick must be pushed for the ship to bank.
const BANK: f32 = 0.3;

/// The player flies this entity. Its collider is the one spot at which it can be hit, and its animations have the
/// clips `level`, `left`, `right` and `flip`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Ship {
    /// In pixels a second.
    speed: f32,
    /// How far it keeps from the edges of the screen, in pixels.
    margin: Vec2,
    /// What `shoot` fires.
    shots: Volley,
    /// The wait between shots.
    reload: Timer,
    /// What `special` fires. Its `count` is the number of cells that are charged.
    special: Volley,
    /// How long a new ship blinks and cannot be hurt.
    pub grace: Timer,
    /// The archetype that it leaves when it dies.
    wreck: ArchetypeRef,
}

pub fn fly(cx: &mut Context) {
    let input = cx.input();
    let stick = input.direction("move_x", "move_y");
    for (entity, ship, transform, polarity) in
        &mut cx.query::<(Entity, &Ship, &mut Transform, &mut Polarity)>()
    {
        let moved = transform.position + stick * ship.speed * TICK_SECONDS;
        transform.position = moved.min(cx.screen_size() - ship.margin).max(ship.margin);

        let flipping = cx.get::<Animator>(entity).is_some_and(|it| it.clip() == ClipName::new("flip"));
        if input.pressed("flip") && !flipping {
            *polarity = polarity.opposite();
            cx.animate(entity, "flip");
            cx.play_sound("flip");
        }
        // The flip is not overrideable, so this waits for it to end.
        let bank = match stick.x {
            x if x < -BANK => "left",
            x if x > BANK => "right",
            _ => "level",
        };
        cx.animate(entity, bank);
    }
}

pub fn shoot(cx: &mut Context) {
    let input = cx.input();
    for (ship, transform, &polarity) in &mut cx.query::<(&mut Ship, &Transform, &Polarity)>() {
        ship.reload.tick();
        if input.held("shoot") && ship.reload.is_finished() {
            ship.reload.restart();
            ship.shots.fire(cx, transform.position, UP, polarity);
        }
        let mut run = cx.state_mut::<Run>();
        if input.pressed("special") && run.cells() > 0 {
            ship.special.count = run.spend_cells();
            ship.special.fire(cx, transform.position, UP, polarity);
            cx.rumble(0, 0.2, 0.6, 0.25);
        }
    }
}

pub fn crash(cx: &mut Context) {
    for (entity, ship, transform, sprite) in &mut cx.query::<(Entity, &mut Ship, &Transform, &mut Sprite)>() {
        ship.grace.tick();
        sprite.visible = ship.grace.is_finished() || cx.ticks() % 8 < 5;

        let polarity = Polarity::of(cx, entity);
        let is_deadly = |other| cx.has::<Foe>(other) || cx.get(other) == Some(polarity.opposite());
        if ship.grace.is_finished() && cx.touching(entity).any(is_deadly) {
            cx.despawn(entity);
            cx.state_mut::<Run>().lose_ship();
            cx.rumble(0, 1.0, 0.6, 0.6);
            polarity.spawn(cx, ship.wreck, transform.position);
        }
    }
}
