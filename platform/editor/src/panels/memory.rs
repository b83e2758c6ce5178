//! Each region's and each pool's use, peak and capacity.

use super::{BAR_COLOR, bar, number};
use brimful_engine::app::Engine;
use brimful_engine::memory::{Bytes, Limit, Usage};
use egui::{Grid, RichText, ScrollArea, Ui};

pub(super) fn show(ui: &mut Ui, engine: &mut Engine) {
    ui.horizontal(|ui| {
        let reserved = Bytes(engine.regions().map(|usage| usage.capacity).sum());
        ui.label(match engine.config().budget.total {
            Some(total) => format!("{reserved} reserved of {}", Bytes(total)),
            None => format!("{reserved} reserved"),
        });
        if ui.button("Reset peaks").clicked() {
            engine.reset_peaks();
        }
    });
    ScrollArea::both().id_salt("memory").auto_shrink(false).show(ui, |ui| {
        Grid::new("ledger").striped(true).show(ui, |ui| {
            let pools = engine.pools().map(|(usage, _)| usage).filter(|usage| usage.peak + usage.refused > 0);
            table(ui, "Region", engine.regions());
            table(ui, "Pool", pools);
        });
    });
}

fn table(ui: &mut Ui, heading: &str, lines: impl Iterator<Item = Usage>) {
    ui.strong(heading);
    ui.label("");
    ["Used", "Peak", "Capacity"].into_iter().for_each(|title| number(ui, RichText::new(title).strong()));
    ui.end_row();
    for usage @ Usage { limit, capacity, used, peak, .. } in lines {
        let key = limit.to_string();
        let name = key.trim_start_matches("memory.").trim_start_matches("components.");
        let color = match usage.shortfall() {
            Some(shortfall) => {
                let color = ui.visuals().error_fg_color;
                ui.colored_label(color, name).on_hover_text(shortfall.during("at worst").to_string());
                color
            }
            None => {
                ui.label(name).on_hover_text(&key);
                BAR_COLOR
            }
        };
        let share = |amount| amount as f32 / capacity.max(1) as f32;
        bar(ui, share(used), share(peak), color);
        for amount in [used, peak, capacity] {
            number(
                ui,
                if let Limit::Region(_) = limit { Bytes(amount).to_string() } else { amount.to_string() },
            );
        }
        ui.end_row();
    }
}
