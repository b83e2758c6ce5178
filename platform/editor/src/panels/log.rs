//! The latest lines of the log.

use egui::{ScrollArea, Ui};
use log::Level;

pub(super) fn show(ui: &mut Ui) {
    let lines = brimful_host::recent_log();
    if lines.is_empty() {
        ui.weak("Nothing has been logged.");
    }
    ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        for (level, text) in lines {
            let color = match level {
                Level::Error => egui::Color32::LIGHT_RED,
                Level::Warn => ui.visuals().warn_fg_color,
                _ => ui.visuals().text_color(),
            };
            ui.colored_label(color, text);
        }
    });
}
