//! Turns device events into one frame of input a tick.

use super::bindings::Target;
use super::source::Source;
use super::{Bindings, FULL_AXIS, InputFrame, Listening, MAX_ACTIONS, MAX_AXES, PlayerFrame};
use crate::platform::{Event, MAX_PADS, PadAxis};

/// How far a stick or a trigger must be pushed to turn an action on.
const ACTION_THRESHOLD: f32 = 0.5;

/// How far a stick or a trigger moves to be chosen as a binding, and how far back it must then come.
const PUSHED: u16 = 1 << 14;
const AT_REST: u16 = 1 << 13;

/// The most changes of one action that wait for a tick: two whole presses.
const MAX_WAITING: u8 = 4;

#[derive(Clone, Copy, Default)]
struct Pad {
    buttons: u16,
    axes: [i16; 6],
    /// Axes that were pushed to be bound, and do nothing until they have come back to rest.
    muted: [bool; 6],
}

/// The state of the player's devices. It is not game state: a tick sees only the frames that it makes.
#[derive(Clone)]
pub struct Controls {
    keys: [bool; 256],
    mouse: [bool; 3],
    pads: [Pad; MAX_PADS],
    /// What the devices say at this moment.
    live: [PlayerFrame; MAX_PADS],
    /// How many times each action has changed without a tick seeing it. A tick takes one change, so a press
    /// shorter than a tick is neither lost nor doubled.
    waiting: [[u8; MAX_ACTIONS]; MAX_PADS],
    /// The peak of each axis's last push, if no tick has seen it, for the same reason.
    flicks: [[i8; MAX_AXES]; MAX_PADS],
    frame: InputFrame,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            keys: [false; _],
            mouse: [false; _],
            pads: Default::default(),
            live: Default::default(),
            waiting: [[0; _]; _],
            flicks: [[0; _]; _],
            frame: InputFrame::default(),
        }
    }
}

impl Controls {
    /// Takes in one event.
    pub fn handle(&mut self, event: Event, bindings: &Bindings) {
        if self.is_overheard(event, bindings) {
            return;
        }
        match event {
            Event::Key { key, down } => self.keys[usize::from(key.0)] = down,
            Event::MouseButton { button, down } => self.mouse[button as usize] = down,
            Event::PadButton { pad, button, down } if let Some(pad) = self.pads.get_mut(usize::from(pad)) => {
                pad.buttons = pad.buttons & !(1 << button as u16) | u16::from(down) << button as u16;
            }
            Event::PadAxis { pad, axis, value } if let Some(pad) = self.pads.get_mut(usize::from(pad)) => {
                pad.muted[axis as usize] &= value.unsigned_abs() >= AT_REST;
                pad.axes[axis as usize] = if pad.muted[axis as usize] { 0 } else { value };
            }
            Event::PadRemoved { pad } if let Some(pad) = self.pads.get_mut(usize::from(pad)) => {
                *pad = Pad::default();
                self.frame.interrupted = true;
            }
            Event::FocusLost => {
                (self.keys, self.mouse, self.pads) = ([false; _], [false; _], Default::default());
                self.frame.interrupted = true;
            }
            Event::Pointer { x, y } => return self.frame.pointer = [x, y],
            _ => return,
        }
        (0..bindings.players).for_each(|player| self.update(player, bindings));
    }

    /// While a control is being rebound, takes every press from the game, and reports the player's first.
    fn is_overheard(&mut self, event: Event, bindings: &Bindings) -> bool {
        let Some(Listening { player, .. }) = bindings.listening else { return false };
        let (source, pad) = match event {
            Event::Key { key, down: true } => (Source::Key(key), None),
            Event::MouseButton { button, down: true } => (Source::Mouse(button), None),
            Event::PadButton { pad, button, down: true } => (Source::PadButton(button), Some(pad)),
            Event::PadAxis { pad: number, axis, value }
                if let Some(pad) = self.pads.get_mut(usize::from(number))
                    && value.unsigned_abs() >= PUSHED
                    && pad.axes[axis as usize].unsigned_abs() < PUSHED
                    && !pad.muted[axis as usize] =>
            {
                (pad.muted[axis as usize], pad.axes[axis as usize]) = (true, 0);
                (0..bindings.players).for_each(|player| self.update(player, bindings));
                (Source::PadAxis(axis, value.signum() as i8), Some(number))
            }
            _ => return false,
        };
        if pad.is_none_or(|pad| bindings.players == 1 || usize::from(pad) == player) {
            self.frame.pushed = self.frame.pushed.or(source.number());
        }
        true
    }

    /// The input for the next tick.
    pub fn next_frame(&mut self) -> InputFrame {
        for (player, frame) in self.frame.players.iter_mut().enumerate() {
            for (action, waiting) in
                self.waiting[player].iter_mut().enumerate().filter(|(_, waiting)| **waiting > 0)
            {
                *waiting -= 1;
                frame.held ^= 1 << action;
            }
            for (axis, value) in frame.axes.iter_mut().enumerate() {
                let (live, flick) = (self.live[player].axes[axis], &mut self.flicks[player][axis]);
                *value = match live {
                    // A second tap the same way shows only after a tick at rest.
                    0 if flick.signum() == value.signum() => 0,
                    0 => core::mem::take(flick),
                    _ => {
                        *flick = 0;
                        live
                    }
                };
            }
        }
        let next = self.frame.continued();
        core::mem::replace(&mut self.frame, next)
    }

    fn update(&mut self, player: usize, bindings: &Bindings) {
        let (mut held, mut ends) = (0u64, [[0.0f32; 2]; MAX_AXES]);
        for (target, source) in bindings.of_player(player) {
            let amount = self.amount(source, player, bindings);
            match target {
                Target::Action(action) => held |= u64::from(amount >= ACTION_THRESHOLD) << action,
                Target::Axis(axis, sign) => {
                    let end = &mut ends[axis][usize::from(sign > 0)];
                    *end = end.max(amount);
                }
            }
        }
        let axes =
            ends.map(|[negative, positive]| libm::roundf((positive - negative) * f32::from(FULL_AXIS)) as i8);
        let before = core::mem::replace(&mut self.live[player], PlayerFrame { held, axes });
        let changed = before.held ^ held;
        for (_, waiting) in
            self.waiting[player].iter_mut().enumerate().filter(|(action, _)| changed >> action & 1 == 1)
        {
            *waiting = if *waiting < MAX_WAITING { *waiting + 1 } else { *waiting - 1 };
        }
        for ((flick, value), before) in self.flicks[player].iter_mut().zip(axes).zip(before.axes) {
            let starts = value != 0 && value.signum() != before.signum();
            if starts || (value.signum() == flick.signum() && value.abs() > flick.abs()) {
                *flick = value;
            }
        }
    }

    fn amount(&self, source: Source, player: usize, bindings: &Bindings) -> f32 {
        // A lone player can pick up any pad.
        let pads = if bindings.players == 1 { &self.pads[..] } else { &self.pads[player..=player] };
        match source {
            Source::Key(key) => self.keys[usize::from(key.0)].into(),
            Source::Mouse(button) => self.mouse[button as usize].into(),
            Source::PadButton(button) => pads.iter().any(|pad| pad.buttons >> button as u16 & 1 == 1).into(),
            Source::PadAxis(axis, sign) => pads
                .iter()
                .map(|pad| pad.axis(axis, bindings.dead_zone) * f32::from(sign))
                .fold(0.0, f32::max),
        }
    }
}

impl Pad {
    /// The dead zone is a circle round a stick's centre, so no direction is favoured, and values rise from 0
    /// at its edge.
    fn axis(&self, axis: PadAxis, dead_zone: f32) -> f32 {
        let level = |axis: PadAxis| f32::from(self.axes[axis as usize]) / f32::from(i16::MAX);
        let length = match axis {
            PadAxis::LeftX | PadAxis::LeftY => libm::hypotf(level(PadAxis::LeftX), level(PadAxis::LeftY)),
            PadAxis::RightX | PadAxis::RightY => libm::hypotf(level(PadAxis::RightX), level(PadAxis::RightY)),
            PadAxis::LeftTrigger | PadAxis::RightTrigger => level(axis),
        };
        if length <= dead_zone {
            0.0
        } else {
            level(axis) / length * ((length - dead_zone) / (1.0 - dead_zone)).min(1.0)
        }
    }
}
