//! The `counter` component, and the `readout` that shows one.

use crate::assets::{Assets, FrameName, ImageRef, Name, SheetRef};
use crate::debug::Warnings;
use crate::graphics::text::TextStyle;
use crate::graphics::{Canvas, Space, Sprite, Stage};
use crate::world::{Entity, Transform, World};
use core::fmt;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A whole number that rules change and test: a score, lives, keys or the seconds left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter {
    /// What it stands at.
    pub value: i32,
    /// The least that a rule takes it to.
    pub min: i32,
    /// The most that a rule takes it to.
    pub max: i32,
}

impl Default for Counter {
    fn default() -> Self {
        Self { value: 0, min: 0, max: i32::MAX }
    }
}

impl Counter {
    /// Adds `amount`, which may be negative, and stays within `min` and `max`.
    pub fn add(&mut self, amount: i32) {
        self.value = self.value.saturating_add(amount).min(self.max).max(self.min);
    }
}

/// Shows a counter at the entity's position, as text or as a row of icons.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Readout {
    /// The name of the entity with the counter. Unless it is given, this one.
    pub counter: Name,
    /// The text, in which `{}` stands for the number. Unless it is given, the number alone, or nothing if there
    /// are icons.
    pub label: Name,
    /// How the text looks.
    pub style: TextStyle,
    /// An icon, drawn as many times as the number says, up to 256.
    pub image: ImageRef,
    /// A sprite sheet, in place of `image`.
    pub sheet: SheetRef,
    /// The frame of the sheet. Unless it is given, the first.
    pub frame: FrameName,
    /// From each icon to the next, in pixels.
    pub step: Vec2,
    /// As for a sprite.
    pub layer: i16,
    /// Whether the position is on the screen or in the world.
    pub space: Space,
}

impl Default for Readout {
    fn default() -> Self {
        Self {
            counter: Name::NONE,
            label: Name::NONE,
            style: TextStyle::DEFAULT,
            image: ImageRef::NONE,
            sheet: SheetRef::NONE,
            frame: FrameName::NONE,
            step: Vec2::new(16.0, 0.0),
            layer: 0,
            space: Space::Screen,
        }
    }
}

impl Readout {
    const MAX_ICONS: i32 = 256;

    fn paint(&self, canvas: &mut Canvas<'_>, assets: &Assets, position: Vec2, value: i32) {
        let has_icons = !(self.image.is_none() && self.sheet.is_none());
        let icon = Sprite { image: self.image, ..Sprite::from_sheet(self.sheet, self.frame) };
        for index in (0..value.min(Self::MAX_ICONS)).filter(|_| has_icons) {
            canvas.sprite(&icon, Transform::at(position + self.step * index as f32));
        }
        if let Some(label) = assets.text(self.label).or((!has_icons).then_some("{}")) {
            let text = fmt::from_fn(|f| {
                let mut pieces = label.split("{}");
                f.write_str(pieces.next().unwrap_or_default())?;
                pieces.try_for_each(|piece| write!(f, "{value}{piece}"))
            });
            canvas.text(text, position, &self.style);
        }
    }
}

/// The entity whose counter `name` means to `asker`: one of this scene, or else of another on the stack. A
/// missing one is logged, once.
pub(crate) fn find_counter(
    world: &World,
    (assets, warnings): (&Assets, &Warnings),
    asker: Entity,
    name: Name,
) -> Option<Entity> {
    let elsewhere = || world.all_entities().find(|&entity| world.get::<Name>(entity) == Some(name));
    let owner = if name.is_none() { Some(asker) } else { world.find(name).or_else(elsewhere) };
    let found = owner.filter(|&owner| world.has::<Counter>(owner));
    if found.is_none() {
        warnings.once(("counter", name.hash()), |f| match assets.text(name) {
            Some(name) => write!(f, "no entity named {name:?} has a `counter`"),
            None => f.write_str("a rule or a readout names no counter, and its own entity has none"),
        });
    }
    found
}

pub(crate) fn paint_readouts(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    let (assets, warnings) = canvas.assets_and_warnings();
    for (entity, readout) in &mut stage.world.query::<(Entity, &Readout)>() {
        let owner = find_counter(stage.world, (assets, warnings), entity, readout.counter);
        if let Some(counter) = owner.and_then(|owner| stage.world.get::<Counter>(owner)) {
            let position = stage.placement(entity).translation;
            canvas.space(readout.space).layer_at(readout.layer, position.y);
            readout.paint(canvas, assets, position, counter.value);
        }
    }
}
