//! The keyboard and mouse buttons in the engine's terms, less the keys that belong to the window.

#![forbid(unsafe_code)]

use brimful_engine::platform::{Event, Key, MouseButton};
use sdl2::keyboard::{Mod, Scancode};
use sdl2::mouse::MouseButton as SdlButton;

/// Remembers which keys the game saw go down, so that it sees only those come up.
pub(crate) struct Keyboard {
    held: [bool; 256],
}

impl Keyboard {
    pub fn new() -> Self {
        Self { held: [false; 256] }
    }

    /// The event for a key, if it changes what the game knows. Media keys have no [`Key`].
    pub fn set(&mut self, scancode: Scancode, down: bool) -> Option<Event> {
        let code = u8::try_from(scancode as i32).ok()?;
        let was_down = std::mem::replace(&mut self.held[usize::from(code)], down);
        (down != was_down).then_some(Event::Key { key: Key(code), down })
    }
}

/// Whether a press is F11 or Alt+Enter.
pub(crate) fn toggles_fullscreen(scancode: Scancode, modifiers: Mod) -> bool {
    match scancode {
        Scancode::F11 => true,
        Scancode::Return | Scancode::KpEnter => modifiers.intersects(Mod::LALTMOD | Mod::RALTMOD),
        _ => false,
    }
}

/// The event for a mouse button, if it is one of the usual three.
pub(crate) fn mouse_button(button: SdlButton, down: bool) -> Option<Event> {
    let button = match button {
        SdlButton::Left => MouseButton::Left,
        SdlButton::Middle => MouseButton::Middle,
        SdlButton::Right => MouseButton::Right,
        _ => return None,
    };
    Some(Event::MouseButton { button, down })
}
