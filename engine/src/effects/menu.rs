//! The `menu` and `menu_item` components, and the event that a menu sends.

use crate::assets::{Assets, Name, SceneRef, SoundRef};
use crate::platform::Color;
use crate::world::{Entity, Parent, World};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Lets the players choose among the entity's children that have a `menu_item`, in the order of their creation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Menu {
    /// Which item is selected, counting from 0. It moves on from one that is disabled.
    pub selected: u16,
    /// Whether it takes input.
    pub active: bool,
    /// From each item to the next, in pixels. `null` leaves the items where their transforms put them.
    pub step: Option<Vec2>,
    /// Whether left and right move the selection, and up and down adjust values.
    pub horizontal: bool,
    /// Whether the selection goes round from the last item to the first.
    pub wrap: bool,
    /// The box in which the pointer finds an item, in pixels. It is aligned as the item's text is, or centred.
    pub item_size: Vec2,
    /// The colour of an item's text, or the tint of its sprite.
    pub color: Color,
    /// That of the selected item.
    pub selected_color: Color,
    /// That of a disabled item.
    pub disabled_color: Color,
    /// The name of an entity to keep at the selected item.
    pub cursor: Name,
    /// From the selected item to the cursor, in pixels.
    pub cursor_offset: Vec2,
    /// From an adjustable item to where its value is written, in pixels.
    pub value_offset: Vec2,
    /// What cancelling does, besides sending an event.
    pub cancel: Option<SceneAction>,
    /// Played when the selection moves or a value changes.
    pub move_sound: SoundRef,
    /// Played when an item is chosen. To be heard across a change of scene, it must be in the game's `preload`.
    pub choose_sound: SoundRef,
    /// Kept by the engine: the held direction and the pointer.
    pub progress: MenuProgress,
}

impl Default for Menu {
    fn default() -> Self {
        Self {
            selected: 0,
            active: true,
            step: Some(Vec2::new(0.0, 16.0)),
            horizontal: false,
            wrap: true,
            item_size: Vec2::new(160.0, 16.0),
            color: Color::hex(0xb0b0b0),
            selected_color: Color::WHITE,
            disabled_color: Color::hex(0x606060),
            cursor: Name::NONE,
            cursor_offset: Vec2::new(-12.0, 0.0),
            value_offset: Vec2::new(96.0, 0.0),
            cancel: None,
            move_sound: SoundRef::NONE,
            choose_sound: SoundRef::NONE,
            progress: MenuProgress::default(),
        }
    }
}

/// What a menu remembers of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MenuProgress {
    /// The direction that was last pressed and is still held, and the ticks until it repeats.
    pub(super) repeating: Option<[u8; 2]>,
    pub(super) pointer: Option<[i16; 2]>,
}

/// One line of its parent's `menu`. It is shown by the entity's own `text` or `sprite`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuItem {
    /// Whether it can be selected.
    pub enabled: bool,
    /// What choosing it does, besides sending an event.
    pub action: Option<SceneAction>,
    /// The setting of an adjustable item, from 0.
    pub value: u16,
    /// The highest `value`. More than 0 makes the item adjustable.
    pub max: u16,
    /// A word for each value, as in `"off|on"`, in place of `max` and of numbers.
    pub labels: Name,
}

impl Default for MenuItem {
    fn default() -> Self {
        Self { enabled: true, action: None, value: 0, max: 0, labels: Name::NONE }
    }
}

impl MenuItem {
    pub(super) fn highest(&self, assets: &Assets) -> u16 {
        assets.text(self.labels).map_or(self.max, |labels| labels.matches('|').count() as u16)
    }
}

/// A change of scene that needs no code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SceneAction {
    /// Ends the top scene and loads this one.
    Replace(SceneRef),
    /// Loads this scene on top.
    Push(SceneRef),
    /// Ends the top scene.
    Pop,
    /// Ends every scene and loads this one.
    Restart(SceneRef),
    /// Ends the game.
    Quit,
}

/// Something that a player did in a menu.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MenuEvent {
    /// What it was.
    pub kind: MenuEventKind,
    /// The menu.
    pub menu: Entity,
    /// The selected item, if there is one.
    pub item: Entity,
    /// That entity's name.
    pub name: Name,
    /// Its value now.
    pub value: u16,
}

impl MenuEvent {
    /// Whether the item of this name was chosen.
    pub fn chose(&self, name: impl Into<Name>) -> bool {
        self.kind == MenuEventKind::Chosen && self.name == name.into()
    }

    /// The new value, if the item of this name was adjusted.
    pub fn adjusted(&self, name: impl Into<Name>) -> Option<u16> {
        (self.kind == MenuEventKind::Adjusted && self.name == name.into()).then_some(self.value)
    }
}

/// What a player did in a menu.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MenuEventKind {
    /// Selected another item.
    #[default]
    Moved,
    /// Chose an item that is not adjustable.
    Chosen,
    /// Changed an item's value.
    Adjusted,
    /// Backed out.
    Cancelled,
}

/// An item in its place.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub index: u16,
    pub entity: Entity,
    pub item: MenuItem,
}

/// A menu's items in order. Each step searches them all, which needs no memory, and menus are short.
pub(super) fn rows(world: &World, menu: Entity) -> impl Iterator<Item = Row> {
    let after = move |index, creation| {
        let mut items = world.query::<(Entity, &MenuItem, &Parent)>();
        let later =
            items.iter().filter(|(entity, _, parent)| parent.0 == menu && entity.creation() > creation);
        later.min_by_key(|(entity, ..)| entity.creation()).map(|(entity, &item, _)| Row {
            index,
            entity,
            item,
        })
    };
    core::iter::successors(after(0, 0), move |row| after(row.index.checked_add(1)?, row.entity.creation()))
}

impl Menu {
    /// The selected item, after moving on from one that is disabled or gone.
    pub(super) fn settle(&mut self, world: &World, entity: Entity) -> Option<Row> {
        let enabled = rows(world, entity).filter(|row| row.item.enabled);
        let row = enabled.min_by_key(|row| row.index.wrapping_sub(self.selected))?;
        self.selected = row.index;
        Some(row)
    }
}
