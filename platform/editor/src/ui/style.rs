//! How the editor differs from egui as it comes.

use egui::Color32;

/// Marks what is selected, and what overrides an archetype.
pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 190, 70);

pub(super) fn set(context: &egui::Context) {
    // Only the monospaced font has the triangles and the dot.
    let mut fonts = egui::FontDefinitions::default();
    let monospaced = fonts.families[&egui::FontFamily::Monospace].clone();
    fonts.families.entry(egui::FontFamily::Proportional).or_default().extend(monospaced);
    context.set_fonts(fonts);
    // What has been typed is then taken before the click that follows it changes the selection.
    context.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        // A bar that hides itself also hides that there is more.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(210);
        style.visuals.error_fg_color = Color32::from_rgb(255, 115, 105);
        style.spacing.item_spacing = egui::vec2(6.0, 3.0);
    });
}
