//! SDL's events in egui's terms.

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use sdl2::VideoSubsystem;
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::keyboard::{Keycode, Mod};
use sdl2::mouse::MouseButton;
use std::collections::VecDeque;

pub(super) struct Input {
    video: VideoSubsystem,
    events: VecDeque<Event>,
    modifiers: Modifiers,
    pub focused: bool,
}

impl Input {
    pub fn new(video: VideoSubsystem) -> Self {
        Self { video, events: VecDeque::new(), modifiers: Modifiers::NONE, focused: true }
    }

    /// Queues an event, and says whether the game must not see it. A release always reaches the game.
    pub fn take(&mut self, event: &SdlEvent, context: &Context) -> bool {
        let point = |x: i32, y: i32| pos2(x as f32, y as f32) / context.zoom_factor();
        match *event {
            SdlEvent::MouseMotion { x, y, .. } => self.events.push_back(Event::PointerMoved(point(x, y))),
            SdlEvent::MouseButtonDown { mouse_btn, x, y, .. } => {
                self.button(mouse_btn, point(x, y), true);
                return context.egui_wants_pointer_input();
            }
            SdlEvent::MouseButtonUp { mouse_btn, x, y, .. } => self.button(mouse_btn, point(x, y), false),
            SdlEvent::MouseWheel { precise_x, precise_y, .. } => self.events.push_back(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: vec2(-precise_x, precise_y),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: self.modifiers,
            }),
            SdlEvent::KeyDown { keycode, keymod, .. } => {
                self.key(keycode, keymod, true);
                return context.text_edit_focused();
            }
            SdlEvent::KeyUp { keycode, keymod, .. } => self.key(keycode, keymod, false),
            SdlEvent::TextInput { ref text, .. } if !self.modifiers.command || self.modifiers.alt => {
                self.events.push_back(Event::Text(text.clone()));
            }
            SdlEvent::Window { win_event: WindowEvent::Leave, .. } => {
                self.events.push_back(Event::PointerGone)
            }
            SdlEvent::Window {
                win_event: change @ (WindowEvent::FocusGained | WindowEvent::FocusLost),
                ..
            } => {
                self.focused = change == WindowEvent::FocusGained;
                self.events.push_back(Event::WindowFocused(self.focused));
            }
            _ => {}
        }
        false
    }

    /// The events for one frame. egui acts on where the pointer and the focus end up, so a slow frame that had a
    /// whole drag, or a click and then typing, would lose it: a press or a release gets a frame to itself.
    pub fn next_batch(&mut self) -> Vec<Event> {
        let stands_alone = |event: &Event| match event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                modifiers.command || matches!(key, Key::Tab | Key::Enter | Key::Escape | Key::Delete)
            }
            _ => matches!(event, Event::PointerButton { .. } | Event::Paste(_)),
        };
        let count = self.events.iter().position(stands_alone).map_or(self.events.len(), |place| place.max(1));
        self.events.drain(..count).collect()
    }

    /// Whether events are waiting for a later frame.
    pub fn is_behind(&self) -> bool {
        !self.events.is_empty()
    }

    fn button(&mut self, button: MouseButton, pos: Pos2, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            _ => return,
        };
        self.events.push_back(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
    }

    fn key(&mut self, code: Option<Keycode>, held: Mod, pressed: bool) {
        let ctrl = held.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD);
        let mac_cmd = cfg!(target_os = "macos") && held.intersects(Mod::LGUIMOD | Mod::RGUIMOD);
        let modifiers = Modifiers {
            alt: held.intersects(Mod::LALTMOD | Mod::RALTMOD),
            ctrl,
            shift: held.intersects(Mod::LSHIFTMOD | Mod::RSHIFTMOD),
            mac_cmd,
            command: if cfg!(target_os = "macos") { mac_cmd } else { ctrl },
        };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.events.push_back(Event::ModifiersChanged(modifiers));
        }
        let Some(key) = code.and_then(|code| Key::from_name(code.name().trim_start_matches("Keypad ")))
        else {
            return;
        };
        // egui works out by itself whether a press repeats.
        self.events.push_back(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        self.events.extend(match key {
            _ if !(pressed && modifiers.command_only()) => None,
            Key::C => Some(Event::Copy),
            Key::X => Some(Event::Cut),
            Key::V => self.video.clipboard().clipboard_text().ok().map(Event::Paste),
            _ => None,
        });
    }
}
