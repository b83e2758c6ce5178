//! Game pads: which device has which player's number, and their events in the engine's terms.

#![forbid(unsafe_code)]

use brimful_engine::platform::{Event, MAX_PADS, PadAxis, PadButton};
use sdl2::GameControllerSubsystem;
use sdl2::controller::{Axis, Button, GameController};
use sdl2::event::Event as SdlEvent;
use std::time::Duration;

/// The pads in play. A fifth waits, and joins when a number comes free.
pub(crate) struct Pads {
    subsystem: GameControllerSubsystem,
    numbered: [Option<GameController>; MAX_PADS],
    /// Whether a pad without a number may be plugged in.
    unsettled: bool,
}

impl Pads {
    pub fn new(subsystem: GameControllerSubsystem) -> Self {
        Self { subsystem, numbered: Default::default(), unsettled: true }
    }

    /// Gives the lowest free number to a pad that has none. Looking at all devices is safer than taking the
    /// index in SDL's event, which is stale if another device has gone since.
    pub fn admit(&mut self) -> Option<Event> {
        if !std::mem::take(&mut self.unsettled) {
            return None;
        }
        let free = self.numbered.iter().position(Option::is_none)?;
        let newcomer = (0..self.subsystem.num_joysticks().ok()?)
            .filter(|&index| self.subsystem.is_game_controller(index))
            .filter_map(|index| {
                self.subsystem.open(index).inspect_err(|error| log::warn!("cannot open a pad: {error}")).ok()
            })
            .find(|device| self.number_of(device.instance_id()).is_none())?;
        self.numbered[free] = Some(newcomer);
        self.unsettled = true;
        Some(Event::PadAdded { pad: free as u8 })
    }

    /// What an event means to the game, if it comes from a pad in play.
    pub fn translate(&mut self, event: &SdlEvent) -> Option<Event> {
        match *event {
            SdlEvent::ControllerDeviceAdded { .. } => {
                self.unsettled = true;
                None
            }
            SdlEvent::ControllerDeviceRemoved { which, .. } => {
                let pad = self.number_of(which)?;
                self.numbered[usize::from(pad)] = None;
                self.unsettled = true;
                Some(Event::PadRemoved { pad })
            }
            SdlEvent::ControllerButtonDown { which, button, .. }
            | SdlEvent::ControllerButtonUp { which, button, .. } => Some(Event::PadButton {
                pad: self.number_of(which)?,
                button: pad_button(button)?,
                down: matches!(event, SdlEvent::ControllerButtonDown { .. }),
            }),
            SdlEvent::ControllerAxisMotion { which, axis, value, .. } => Some(Event::PadAxis {
                pad: self.number_of(which)?,
                axis: pad_axis(axis),
                value: value.max(-i16::MAX),
            }),
            _ => None,
        }
    }

    pub fn rumble(&mut self, pad: u8, low: u16, high: u16, duration: Duration) {
        let Some(Some(device)) = self.numbered.get_mut(usize::from(pad)) else { return };
        // To SDL, no time at all means for ever.
        let milliseconds = duration.as_millis().clamp(1, u16::MAX.into()) as u32;
        if let Err(error) = device.set_rumble(low, high, milliseconds) {
            log::debug!("pad {pad} does not rumble: {error}");
        }
    }

    fn number_of(&self, instance_id: u32) -> Option<u8> {
        let is_it =
            |slot: &Option<GameController>| slot.as_ref().is_some_and(|it| it.instance_id() == instance_id);
        self.numbered.iter().position(is_it).map(|number| number as u8)
    }
}

fn pad_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::A => PadButton::A,
        Button::B => PadButton::B,
        Button::X => PadButton::X,
        Button::Y => PadButton::Y,
        Button::Back => PadButton::Back,
        Button::Start => PadButton::Start,
        Button::LeftStick => PadButton::LeftStick,
        Button::RightStick => PadButton::RightStick,
        Button::LeftShoulder => PadButton::LeftShoulder,
        Button::RightShoulder => PadButton::RightShoulder,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        _ => return None,
    })
}

fn pad_axis(axis: Axis) -> PadAxis {
    match axis {
        Axis::LeftX => PadAxis::LeftX,
        Axis::LeftY => PadAxis::LeftY,
        Axis::RightX => PadAxis::RightX,
        Axis::RightY => PadAxis::RightY,
        Axis::TriggerLeft => PadAxis::LeftTrigger,
        Axis::TriggerRight => PadAxis::RightTrigger,
    }
}
