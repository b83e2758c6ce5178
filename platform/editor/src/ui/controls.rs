//! A control for each kind of plain value. Each gives the new value, if the user has changed it.

use brimful_engine::Color;
use egui::color_picker::{Alpha, color_edit_button_hsva};
use egui::ecolor::Hsva;
use egui::text::{CCursor, CCursorRange};
use egui::{DragValue, Key, KeyboardShortcut, Modifiers, ScrollArea, TextEdit, Ui, vec2};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

/// A new value, and whether the pointer is still changing it.
pub(super) struct Changed {
    pub value: Value,
    pub ongoing: bool,
}

pub(super) fn done(value: impl Into<Value>) -> Changed {
    Changed { value: value.into(), ongoing: false }
}

/// With a range, it is a whole number.
pub(super) fn number(
    ui: &mut Ui,
    old: f64,
    range: Option<RangeInclusive<i64>>,
    width: f32,
) -> Option<Changed> {
    let mut new = old;
    // Shares and scales need a finer hand than pixels. The speed holds for the whole of a drag.
    let speed_id = ui.next_auto_id().with("speed");
    if !ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| {
            data.insert_temp(speed_id, if old.abs() < 4.0 && old != 0.0 { 0.01 } else { 1.0 })
        });
    }
    let control =
        DragValue::new(&mut new).update_while_editing(false).custom_formatter(|number, _| number.to_string());
    let control = match range.clone() {
        Some(range) => control.range(range).clamp_existing_to_range(false).speed(0.1).max_decimals(0),
        None => control.speed(ui.data(|data| data.get_temp::<f64>(speed_id)).unwrap_or(1.0)),
    };
    let response = ui.add_sized(vec2(width, ui.spacing().interact_size.y), control.clip_text(true));
    let value = if range.is_some() { json!(new.round() as i64) } else { json!(new) };
    (new != old && new.is_finite()).then(|| Changed { value, ongoing: response.dragged() })
}

/// What is typed counts on Enter, or when the focus goes elsewhere. Shift+Enter starts a line.
pub(super) fn text(ui: &mut Ui, old: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id().with("text");
    let mut typed: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| old.into());
    let field = TextEdit::multiline(&mut typed).id(id).desired_rows(1).desired_width(width - 8.0);
    let response = ui.add(field.return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)));
    let (entered, escaped) = ui.input(|input| {
        (input.key_pressed(Key::Enter) && !input.modifiers.shift, input.key_pressed(Key::Escape))
    });
    if response.gained_focus() {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(typed.chars().count()))));
        TextEdit::store_state(ui.ctx(), id, state);
    }
    if entered {
        response.surrender_focus();
    }
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (typed != old && !escaped).then_some(typed)
}

/// Text, with a menu of what it could be.
pub(super) fn choice(ui: &mut Ui, old: &str, choices: impl FnOnce() -> Vec<String>) -> Option<String> {
    let typed = text(ui, old, ui.available_width() - 28.0);
    let menu = ui.menu_button("▾", |ui| {
        let (choices, height) = (choices(), ui.spacing().interact_size.y);
        ui.set_min_width(180.0);
        let mut chosen = ui.button("(none)").clicked().then(String::new);
        ScrollArea::vertical().max_height(360.0).show_rows(ui, height, choices.len(), |ui, rows| {
            for choice in &choices[rows] {
                if ui.add(egui::Button::selectable(choice == old, choice).truncate()).clicked() {
                    chosen = Some(choice.clone());
                }
            }
        });
        chosen
    });
    typed.or(menu.inner.flatten()).filter(|new| new != old)
}

pub(super) fn color(ui: &mut Ui, old: &str) -> Option<Changed> {
    let Color { r, g, b, a } = Color::parse(old).unwrap_or_default();
    // A grey has no hue and black has no shade, so the picker's own are kept while they match.
    let id = ui.next_auto_id().with("picked");
    let kept =
        ui.data(|data| data.get_temp::<Hsva>(id)).filter(|kept| kept.to_srgba_unmultiplied() == [r, g, b, a]);
    let mut picked = kept.unwrap_or(Hsva { a: f32::from(a) / 255.0, ..Hsva::from_srgb([r, g, b]) });
    let button = color_edit_button_hsva(ui, &mut picked, Alpha::OnlyBlend);
    ui.data_mut(|data| data.insert_temp(id, picked));
    let typed = text(ui, old, ui.available_width().min(90.0));
    if button.changed() {
        let ([r, g, b, a], ongoing) =
            (picked.to_srgba_unmultiplied(), ui.input(|input| input.pointer.any_down()));
        return Some(Changed { value: json!(Color { r, g, b, a }), ongoing });
    }
    typed.map(|typed| done(format!("#{}", typed.trim().trim_start_matches('#'))))
}
