//! What the players' input does to a menu.
//!
//! Menus run before any of the game's systems, and act only on presses. So the press that opens a menu is over
//! by the time that the menu first looks.

use super::menu::{Row, rows};
use super::{Menu, MenuEvent, MenuEventKind, MenuItem};
use crate::assets::Assets;
use crate::graphics::Projection;
use crate::input::Input;
use crate::platform::MAX_PADS;
use crate::world::{Entity, World};

/// Back and forth along a list, then back and forth across it.
const DIRECTIONS: [&str; 4] = ["menu_up", "menu_down", "menu_left", "menu_right"];
const FIRST_REPEAT_TICKS: u8 = 24;
const REPEAT_TICKS: u8 = 6;

fn anyone<'a>(input: Input<'a>, does: impl Fn(Input<'a>) -> bool) -> bool {
    (0..MAX_PADS).any(|player| does(input.player(player)))
}

/// Gives a menu this tick's input, and tells `report` what came of it.
pub(crate) fn run_menu(
    world: &World,
    assets: &Assets,
    (input, camera): (Input<'_>, Projection),
    (entity, menu): (Entity, &mut Menu),
    mut report: impl FnMut(MenuEvent),
) {
    if !menu.active {
        menu.progress = Default::default();
        return;
    }
    let mut tell = |kind, row: Option<Row>| {
        let (item, value) = row.map_or((Entity::NONE, 0), |row| (row.entity, row.item.value));
        report(MenuEvent { kind, menu: entity, item, name: world.get(item).unwrap_or_default(), value });
    };
    let selected = menu.settle(world, entity);
    if anyone(input, |input| input.pressed("menu_cancel")) {
        return tell(MenuEventKind::Cancelled, selected);
    }
    let Some(mut row) = selected else { return };

    let pointer = input.pointer().to_array().map(|part| part as i16);
    let clicked = input.pressed("menu_click");
    // A pointer that merely lies over an item leaves the keys in charge.
    let pointing = menu.progress.pointer.replace(pointer).is_some_and(|last| last != pointer) || clicked;
    let is_under = |row: &Row| {
        let [min, max] = menu.item_box(world, camera, row.entity);
        row.item.enabled && input.pointer().cmpge(min).all() && input.pointer().cmplt(max).all()
    };
    let pointed = if pointing { rows(world, entity).filter(is_under).last() } else { None };
    let (along, across) = menu.steps(input);
    if let Some(next) =
        pointed.or_else(|| menu.neighbour(world, entity, along)).filter(|next| next.index != row.index)
    {
        (row, menu.selected) = (next, next.index);
        tell(MenuEventKind::Moved, Some(row));
    }

    let chosen = (clicked && pointed.is_some()) || anyone(input, |input| input.pressed("menu_choose"));
    let value = match row.item.highest(assets) {
        0 if chosen => return tell(MenuEventKind::Chosen, Some(row)),
        0 => return,
        highest if chosen && row.item.value >= highest => 0,
        highest => row.item.value.saturating_add_signed(if chosen { 1 } else { across }).min(highest),
    };
    if value != row.item.value {
        row.item.value = value;
        world.get_mut::<MenuItem>(row.entity).into_iter().for_each(|mut item| item.value = value);
        tell(MenuEventKind::Adjusted, Some(row));
    }
}

impl Menu {
    /// This tick's step along the list and across it, from a press or from the repeat of one.
    fn steps(&mut self, input: Input<'_>) -> (i16, i16) {
        let pressed = DIRECTIONS.iter().position(|action| anyone(input, |input| input.pressed(action)));
        let is_held = |&[direction, _]: &[u8; 2]| {
            DIRECTIONS
                .get(usize::from(direction))
                .is_some_and(|action| anyone(input, |input| input.held(action)))
        };
        let (direction, repeating) = match (pressed, self.progress.repeating.filter(is_held)) {
            (Some(direction), _) => (Some(direction as u8), Some([direction as u8, FIRST_REPEAT_TICKS])),
            (None, Some([direction, (..=1)])) => (Some(direction), Some([direction, REPEAT_TICKS])),
            (None, waiting) => (None, waiting.map(|[direction, ticks]| [direction, ticks - 1])),
        };
        self.progress.repeating = repeating;
        let (x, y) =
            direction.map_or((0, 0), |direction| [(0, -1), (0, 1), (-1, 0), (1, 0)][usize::from(direction)]);
        if self.horizontal { (x, -y) } else { (y, x) }
    }

    /// The nearest enabled item in the direction of `step`.
    fn neighbour(&self, world: &World, entity: Entity, step: i16) -> Option<Row> {
        if step == 0 {
            return None;
        }
        let ahead = |row: &Row| (i32::from(row.index) - i32::from(self.selected)) * i32::from(step);
        let candidates = rows(world, entity).filter(|row| row.item.enabled && (self.wrap || ahead(row) > 0));
        candidates.min_by_key(|row| (ahead(row) <= 0, ahead(row)))
    }
}
