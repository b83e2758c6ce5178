//! Keys, the mouse and window events, put into SDL's queue and taken from the desktop.

use crate::lists;
use brimful_desktop::{Desktop, RendererChoice};
use brimful_engine::platform::{Event, Key, MouseButton, Platform};
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::keyboard::{Mod, Scancode};
use sdl2::mouse::{self, MouseState};

/// Puts `events` in an emptied queue, and gives what the game gets of them.
fn pass(desktop: &mut Desktop, events: impl IntoIterator<Item = SdlEvent>) -> Vec<Event> {
    while desktop.poll_event().is_some() {}
    let queue = sdl2::init().unwrap().event().unwrap();
    events.into_iter().for_each(|event| queue.push_event(event).unwrap());
    std::iter::from_fn(|| desktop.poll_event()).collect()
}

/// A hidden window, so that no real input is mixed in.
fn open() -> Desktop {
    lists::open(lists::options(RendererChoice::Auto))
}

fn press(scancode: Scancode, keymod: Mod, repeat: bool) -> SdlEvent {
    SdlEvent::KeyDown { timestamp: 0, window_id: 0, keycode: None, scancode: Some(scancode), keymod, repeat }
}

fn release(scancode: Scancode) -> SdlEvent {
    let (scancode, keymod) = (Some(scancode), Mod::NOMOD);
    SdlEvent::KeyUp { timestamp: 0, window_id: 0, keycode: None, scancode, keymod, repeat: false }
}

fn tap(scancode: Scancode, keymod: Mod) -> [SdlEvent; 3] {
    [press(scancode, keymod, false), press(scancode, keymod, true), release(scancode)]
}

fn tapped(usage: u8) -> [Event; 2] {
    [true, false].map(|down| Event::Key { key: Key(usage), down })
}

pub fn keys_come_by_place_without_repeats_or_text() {
    let mut desktop = open();
    assert_eq!(pass(&mut desktop, tap(Scancode::A, Mod::NOMOD)), tapped(0x04));
    assert_eq!(pass(&mut desktop, tap(Scancode::RShift, Mod::RSHIFTMOD)), tapped(0xe5));
    // Cut to a byte, this key's code would be that of a letter.
    assert_eq!(pass(&mut desktop, tap(Scancode::AudioPlay, Mod::NOMOD)), []);
    assert!(!sdl2::init().unwrap().video().unwrap().text_input().is_active());
}

pub fn fullscreen_keys_do_not_reach_the_game() {
    let mut desktop = open();
    for (scancode, keymod, fullscreen) in [
        (Scancode::F11, Mod::NOMOD, true),
        (Scancode::Return, Mod::LALTMOD, false),
        (Scancode::KpEnter, Mod::RALTMOD | Mod::NUMMOD, true),
    ] {
        assert_eq!(pass(&mut desktop, tap(scancode, keymod)), []);
        assert_eq!(desktop.is_fullscreen(), fullscreen);
    }
    assert_eq!(pass(&mut desktop, tap(Scancode::Return, Mod::NOMOD)), tapped(0x28));
    assert!(desktop.is_fullscreen());
}

pub fn buttons_focus_and_quit_come_in_order() {
    let (timestamp, window_id, which, clicks, x, y) = (0, 0, 0, 1, 0, 0);
    let down = |mouse_btn| SdlEvent::MouseButtonDown { timestamp, window_id, which, mouse_btn, clicks, x, y };
    let up = |mouse_btn| SdlEvent::MouseButtonUp { timestamp, window_id, which, mouse_btn, clicks, x, y };
    let sent = [
        down(mouse::MouseButton::Left),
        down(mouse::MouseButton::X1),
        down(mouse::MouseButton::Middle),
        up(mouse::MouseButton::Right),
        SdlEvent::Window { timestamp, window_id, win_event: WindowEvent::FocusLost },
        SdlEvent::Quit { timestamp },
    ];
    let wanted = [
        Event::MouseButton { button: MouseButton::Left, down: true },
        Event::MouseButton { button: MouseButton::Middle, down: true },
        Event::MouseButton { button: MouseButton::Right, down: false },
        Event::FocusLost,
        Event::Quit,
    ];
    assert_eq!(pass(&mut open(), sent), wanted);
}

pub fn the_pointer_comes_once_for_each_game_pixel(renderer: RendererChoice) {
    // A hidden window has the game's own size.
    let mut desktop = lists::open(lists::options(renderer));
    let moved = |(x, y)| {
        let mousestate = MouseState::from_sdl_state(0);
        SdlEvent::MouseMotion { timestamp: 0, window_id: 0, which: 0, mousestate, x, y, xrel: 0, yrel: 0 }
    };
    let points = [(-1, 0), (10, 3), (10, 3), (11, 0)];
    let wanted = [(-1, 0), (10, 3), (11, 0)].map(|(x, y)| Event::Pointer { x, y });
    assert_eq!(pass(&mut desktop, points.map(moved)), wanted);
}
