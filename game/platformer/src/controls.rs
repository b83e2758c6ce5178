//! The screen for rebinding. A menu item that has the name of a control in `game.json` rebinds that control.

use crate::hud::{GOLD, LABEL};
use brimful_engine::prelude::*;
use core::fmt;

/// From an item to its keys, and to its button on the pad.
const COLUMNS: [Vec2; 2] = [vec2(70.0, 0.0), vec2(170.0, 0.0)];

fn control<'a>(assets: &'a Assets, input: Input<'_>, item: Name) -> Option<&'a str> {
    assets.text(item).filter(|name| input.controls().any(|control| control.is(name)))
}

pub fn rebind(cx: &mut Context) {
    for event in cx.events::<MenuEvent>().filter(|event| event.kind == MenuEventKind::Chosen) {
        if event.chose("reset_controls") {
            cx.reset_bindings();
        } else if let Some(control) = control(cx.assets(), cx.input(), event.name) {
            cx.rebind(0, control);
        }
    }
}

pub fn draw(view: &View<'_>, canvas: &mut Canvas<'_>) {
    let input = view.input();
    for (item, &name, ()) in &mut view.query::<(Entity, &Name, With<MenuItem>)>() {
        let Some(control) = control(view.assets(), input, name) else { continue };
        let [keys_at, button_at] = COLUMNS.map(|column| view.position(item) + column);

        if let Some((_, ticks_left)) = input.rebinding().filter(|(waiting, _)| waiting.is(control)) {
            let seconds = ticks_left.div_ceil(TICKS_PER_SECOND);
            let style = TextStyle { color: GOLD, ..LABEL };
            canvas.text(format_args!("Press a key or a button ({seconds})"), keys_at, &style);
            continue;
        }
        let keys = fmt::from_fn(|f| {
            let mut keys = input.bound(control).filter(|name| !name.starts_with("pad."));
            keys.next().map_or(Ok(()), |first| f.write_str(first))?;
            keys.try_for_each(|key| write!(f, ", {key}"))
        });
        canvas.text(keys, keys_at, &LABEL);
        if let Some(button) = input.bound(control).find_map(|name| name.strip_prefix("pad.")) {
            canvas.text(button, button_at, &LABEL);
        }
    }
}
