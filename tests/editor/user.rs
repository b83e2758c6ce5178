//! Gives the interface the events that a window would, and finds its controls by their text.

use crate::*;
use brimful_editor::Editor;
use brimful_editor::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape};
use brimful_engine::platform::{Platform, Screen};
use brimful_host::Headless;

pub struct User {
    pub editor: Editor<'static>,
    context: egui::Context,
    host: Headless,
    /// All that the last frame said, and where.
    pub texts: Vec<(String, Rect)>,
}

impl User {
    pub fn of(workspace: Workspace<'static>) -> Self {
        let host = Headless::new(yard().files(), Screen { width: 96, height: 64, ..Screen::default() });
        let mut user = Self {
            editor: Editor::new(workspace),
            context: egui::Context::default(),
            host,
            texts: Vec::new(),
        };
        user.send([]);
        user
    }

    /// A frame for each event, and three for things to settle.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events.into_iter().map(Some).chain([None, None, None]) {
            let input = egui::RawInput {
                screen_rect: Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(1200.0, 1000.0))),
                events: event.into_iter().collect(),
                predicted_dt: 0.2,
                ..Default::default()
            };
            let output = self.context.run_ui(input, |ui| self.editor.show(ui));
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => Some((text.galley.text().into(), text.visual_bounding_rect())),
                _ => None,
            });
            self.texts = texts.collect();
            output.drop_without_applying_deltas();
            self.editor.advance(&mut self.host);
            // The host's clock moves a tick for each frame that it is given.
            if self.editor.game().is_some() {
                self.editor.draw(|list| self.host.present(list));
            }
        }
    }

    #[track_caller]
    pub fn find(&self, text: &str) -> Pos2 {
        let found = self.texts.iter().rfind(|(other, _)| other == text);
        found
            .unwrap_or_else(|| {
                panic!("no {text:?} in {:?}", Vec::from_iter(self.texts.iter().map(|text| &text.0)))
            })
            .1
            .center()
    }

    /// The control that shows `text` on the line of a field.
    #[track_caller]
    pub fn beside(&self, field: &str, text: &str) -> Pos2 {
        let line = self.find(field).y;
        self.texts
            .iter()
            .find(|(other, area)| other == text && (area.center().y - line).abs() < 8.0)
            .unwrap()
            .1
            .center()
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.send([
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ]);
    }

    pub fn click_at(&mut self, point: Pos2) {
        self.send([Event::PointerMoved(point), button(point, true), button(point, false)]);
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) {
        self.click_at(self.find(text));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    pub fn at(&self, x: f32, y: f32) -> Pos2 {
        self.editor.in_window(vec2(x, y))
    }

    pub fn scene(&self) -> String {
        text(&self.editor.workspace, MAIN)
    }

    pub fn turret_x(&mut self) -> f32 {
        let cx = self.editor.game().unwrap().context();
        cx.position(cx.first::<Turret>().unwrap().0).unwrap().x
    }
}

pub fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}
