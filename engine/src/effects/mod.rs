//! Timers, tweens and menus.

#![forbid(unsafe_code)]

mod ease;
mod menu;
mod menu_input;
mod menu_look;
mod outlines;
mod timer;
mod tween;

pub use ease::Ease;
pub use menu::{Menu, MenuEvent, MenuEventKind, MenuItem, MenuProgress, SceneAction};
pub(crate) use menu_input::run_menu;
pub(crate) use menu_look::{arrange_menus, paint_menu_values};
pub(crate) use outlines::outline_effects;
pub(crate) use timer::run_timers;
pub use timer::{Timer, TimerEnded};
pub use tween::{Repeat, Tween, TweenEnded, TweenProgress};
pub(crate) use tween::{run_tweens, start_tweens};

use crate::graphics::Sprite;
use crate::graphics::text::Text;
use crate::platform::Color;
use crate::world::{Entity, World};

/// Colours whatever an entity draws.
fn set_color(world: &World, entity: Entity, color: Color) {
    if let Some(mut sprite) = world.get_mut::<Sprite>(entity) {
        sprite.tint = color;
    }
    if let Some(mut text) = world.get_mut::<Text>(entity) {
        text.style.color = color;
    }
}
