//! The debug panels: memory, time, both texture stacks and the log, and outlines over the game. They only read the
//! engine, and take nothing from its budget.

mod log;
mod memory;
mod outlines;
mod textures;
mod time;

use brimful_engine::app::Engine;
use brimful_engine::platform::Source;
use egui::Ui;
use textures::Gallery;
use time::Timings;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Memory,
    Time,
    Sprites,
    Text,
    Log,
}

/// The panels, as tabs that fill any [`Ui`].
#[derive(Default)]
pub struct Panels {
    tab: Tab,
    colliders: bool,
    paths: bool,
    /// Only while they are on show, so that scopes cost nothing otherwise.
    timings: Option<Timings>,
    gallery: Gallery,
}

impl Panels {
    /// Call it once a frame, on the thread that runs the engine.
    pub fn show(&mut self, ui: &mut Ui, engine: &mut Engine) {
        ui.horizontal_wrapped(|ui| {
            use Tab::*;
            for (tab, name) in
                [(Memory, "Memory"), (Time, "Time"), (Sprites, "Sprites"), (Text, "Text"), (Log, "Log")]
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
            ui.checkbox(&mut self.colliders, "Colliders");
            ui.checkbox(&mut self.paths, "Paths");
        });
        ui.separator();
        self.timings.take_if(|_| self.tab != Tab::Time);
        match self.tab {
            Tab::Memory => memory::show(ui, engine),
            Tab::Time => self.timings.get_or_insert_with(Timings::start).show(ui),
            Tab::Sprites => self.gallery.show(ui, engine, Source::Sprites),
            Tab::Text => self.gallery.show(ui, engine, Source::Text),
            Tab::Log => log::show(ui),
        }
    }

    /// Stops timing and frees the pictures, for while the panels are not being shown.
    pub fn rest(&mut self) {
        (self.timings, self.gallery) = Default::default();
    }

    /// Whether [`Panels::outlines`] has been asked for any.
    pub fn has_outlines(&self) -> bool {
        self.colliders || self.paths
    }
}

/// A bar that is `filled` of the way, from 0 to 1, with a fainter one to `reach`.
fn bar(ui: &mut Ui, filled: f32, reach: f32, color: egui::Color32) {
    let (whole, _) = ui.allocate_exact_size(egui::vec2(72.0, 10.0), egui::Sense::hover());
    let back = ui.visuals().extreme_bg_color;
    for (part, color) in [(1.0, back), (reach, color.gamma_multiply(0.4)), (filled, color)] {
        let width = (whole.width() * part.min(1.0)).ceil();
        if width > 0.0 {
            ui.painter().rect_filled(whole.with_max_x(whole.left() + width), 0.0, color);
        }
    }
}

/// A cell of a grid, set to the right as numbers are.
fn number(ui: &mut Ui, text: impl Into<egui::WidgetText>) {
    let right = egui::Layout::right_to_left(egui::Align::Center);
    ui.allocate_ui_with_layout(egui::vec2(70.0, 14.0), right, |ui| ui.add(egui::Label::new(text).extend()));
}

const BAR_COLOR: egui::Color32 = egui::Color32::from_rgb(90, 170, 255);
