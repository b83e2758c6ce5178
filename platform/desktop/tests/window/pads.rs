//! Game pads, played by SDL's virtual joysticks.

#![expect(unsafe_code, reason = "the sdl2 crate does not wrap virtual joysticks")]

use crate::lists::{self, Frame};
use brimful_desktop::{Desktop, RendererChoice, WindowOptions};
use brimful_engine::platform::{Event, Feedback, PadAxis, PadButton, Platform, Rumble};
use sdl2::controller::{Axis, Button};
use sdl2::sys;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::time::Duration;

/// A device that is pulled out when this is dropped.
struct VirtualPad {
    joystick: *mut sys::SDL_Joystick,
    motors: Box<Cell<[u16; 2]>>,
}

impl VirtualPad {
    fn plug() -> Self {
        unsafe extern "C" fn rumble(motors: *mut c_void, low: u16, high: u16) -> c_int {
            // SAFETY: this is the pad's own cell, which outlives the device.
            unsafe { &*motors.cast::<Cell<[u16; 2]>>() }.set([low, high]);
            0
        }
        let motors = Box::new(Cell::new([0; 2]));
        // SAFETY: SDL asks for a description that is zero where it is not set, and copies it.
        let joystick = unsafe {
            let description = sys::SDL_VirtualJoystickDesc {
                version: sys::SDL_VIRTUAL_JOYSTICK_DESC_VERSION as u16,
                type_: sys::SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER as u16,
                naxes: 6,
                nbuttons: 15,
                userdata: motors.as_ptr().cast(),
                Rumble: Some(rumble),
                ..std::mem::zeroed()
            };
            sys::SDL_JoystickOpen(sys::SDL_JoystickAttachVirtualEx(&description))
        };
        assert!(!joystick.is_null(), "{}", sdl2::get_error());
        Self { joystick, motors }
    }

    fn set_button(&self, button: Button, down: bool) {
        // SAFETY: the joystick is open.
        let status = unsafe { sys::SDL_JoystickSetVirtualButton(self.joystick, button as i32, down.into()) };
        assert_eq!(status, 0, "{}", sdl2::get_error());
    }

    fn set_axis(&self, axis: Axis, value: i16) {
        // SAFETY: the joystick is open.
        let status = unsafe { sys::SDL_JoystickSetVirtualAxis(self.joystick, axis as i32, value) };
        assert_eq!(status, 0, "{}", sdl2::get_error());
    }
}

impl Drop for VirtualPad {
    fn drop(&mut self) {
        // SAFETY: the joystick is open until the last call, and SDL checks device indexes.
        unsafe {
            let id = sys::SDL_JoystickInstanceID(self.joystick);
            let index =
                (0..sys::SDL_NumJoysticks()).find(|&it| sys::SDL_JoystickGetDeviceInstanceID(it) == id);
            sys::SDL_JoystickDetachVirtual(index.unwrap_or(-1));
            sys::SDL_JoystickClose(self.joystick);
        }
    }
}

fn open() -> Desktop {
    let mut desktop = lists::open(WindowOptions { visible: true, ..lists::options(RendererChoice::Auto) });
    // Without a window manager, the window may never have the focus.
    sdl2::hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1");
    // Leaves out the real pads of the machine. Virtual ones have no maker's or product's number.
    sdl2::hint::set("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000");
    desktop.present(&Frame::new(Vec::new()).list());
    // The first poll after a frame starts looking for pads.
    pad_events(&mut desktop);
    desktop
}

fn pad_events(desktop: &mut Desktop) -> Vec<Event> {
    let from_a_pad = |event: &Event| !matches!(event, Event::Pointer { .. } | Event::FocusLost);
    std::iter::from_fn(|| desktop.poll_event()).filter(from_a_pad).collect()
}

fn comings_and_goings(desktop: &mut Desktop) -> Vec<Event> {
    let mut events = pad_events(desktop);
    events.retain(|event| !matches!(event, Event::PadAxis { .. }));
    events
}

pub fn every_button_and_axis_arrives() {
    let mut desktop = open();
    let device = VirtualPad::plug();
    assert_eq!(comings_and_goings(&mut desktop), [Event::PadAdded { pad: 0 }]);

    for (theirs, button) in [
        (Button::A, PadButton::A),
        (Button::B, PadButton::B),
        (Button::X, PadButton::X),
        (Button::Y, PadButton::Y),
        (Button::Back, PadButton::Back),
        (Button::Start, PadButton::Start),
        (Button::LeftStick, PadButton::LeftStick),
        (Button::RightStick, PadButton::RightStick),
        (Button::LeftShoulder, PadButton::LeftShoulder),
        (Button::RightShoulder, PadButton::RightShoulder),
        (Button::DPadUp, PadButton::Up),
        (Button::DPadDown, PadButton::Down),
        (Button::DPadLeft, PadButton::Left),
        (Button::DPadRight, PadButton::Right),
    ] {
        for down in [true, false] {
            device.set_button(theirs, down);
            assert_eq!(pad_events(&mut desktop), [Event::PadButton { pad: 0, button, down }]);
        }
    }

    for (theirs, axis, lowest) in [
        (Axis::LeftX, PadAxis::LeftX, -32767),
        (Axis::LeftY, PadAxis::LeftY, -32767),
        (Axis::RightX, PadAxis::RightX, -32767),
        (Axis::RightY, PadAxis::RightY, -32767),
        (Axis::TriggerLeft, PadAxis::LeftTrigger, 0),
        (Axis::TriggerRight, PadAxis::RightTrigger, 0),
    ] {
        for (raw, value) in [(i16::MAX, 32767), (i16::MIN, lowest)] {
            device.set_axis(theirs, raw);
            assert_eq!(pad_events(&mut desktop).last(), Some(&Event::PadAxis { pad: 0, axis, value }));
        }
    }
}

pub fn pads_keep_their_numbers_as_others_come_and_go() {
    let mut desktop = open();
    let [first, second, _third, fourth, fifth] = [(); 5].map(|()| VirtualPad::plug());
    assert_eq!(comings_and_goings(&mut desktop), [0, 1, 2, 3].map(|pad| Event::PadAdded { pad }));
    fifth.set_button(Button::A, true);
    assert_eq!(comings_and_goings(&mut desktop), []);
    fifth.set_button(Button::A, false);
    assert_eq!(comings_and_goings(&mut desktop), []);

    drop(second);
    assert_eq!(comings_and_goings(&mut desktop), [Event::PadRemoved { pad: 1 }, Event::PadAdded { pad: 1 }]);
    drop(first);
    assert_eq!(comings_and_goings(&mut desktop), [Event::PadRemoved { pad: 0 }]);
    let again = VirtualPad::plug();
    assert_eq!(comings_and_goings(&mut desktop), [Event::PadAdded { pad: 0 }]);

    for (device, pad) in [(&again, 0), (&fifth, 1), (&fourth, 3)] {
        device.set_button(Button::B, true);
        assert_eq!(
            comings_and_goings(&mut desktop),
            [Event::PadButton { pad, button: PadButton::B, down: true }]
        );
    }
}

pub fn rumble_reaches_one_pad_and_ends() {
    let mut desktop = open();
    let devices = [(); 2].map(|()| VirtualPad::plug());
    assert_eq!(comings_and_goings(&mut desktop).len(), 2);
    let motors = || devices.each_ref().map(|device| device.motors.get());

    for pad in [1, 2, 200] {
        desktop.rumble(pad, 1000, 2000, Duration::MAX);
    }
    pad_events(&mut desktop);
    assert_eq!(motors(), [[0, 0], [1000, 2000]]);

    desktop.rumble(1, 3000, 4000, Duration::ZERO);
    std::thread::sleep(Duration::from_millis(10));
    pad_events(&mut desktop);
    assert_eq!(motors(), [[0, 0]; 2]);
}

pub fn a_lone_players_rumble_goes_to_the_pad_in_hand() {
    let mut desktop = open();
    let devices = [(); 2].map(|()| VirtualPad::plug());
    assert_eq!(comings_and_goings(&mut desktop).len(), 2);
    for (used, strength, expected) in [(0, 1000, [1000, 0]), (1, 2000, [1000, 2000])] {
        devices[used].set_button(Button::A, true);
        pad_events(&mut desktop);
        let rumble = Rumble { pad: None, low: strength, high: 0, duration: Duration::from_secs(60) };
        desktop.play(Feedback { sound: &[], rumbles: &[rumble] });
        assert_eq!(devices.each_ref().map(|device| device.motors.get()[0]), expected);
    }
}
