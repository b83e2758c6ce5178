//! Named actions and axes.
//!
//! [`Controls`] turns device events into one [`InputFrame`] a tick, by the game's [`Bindings`]. A frame is all
//! that a tick knows of the outside, so a [`Replay`] or a [`Bot`] can stand in for the player.

#![forbid(unsafe_code)]

mod bindings;
mod bot;
mod controls;
mod rebinding;
mod replay;
mod source;

pub use bindings::{Bindings, MAX_ACTIONS, MAX_AXES};
pub use bot::Bot;
pub use controls::Controls;
pub use rebinding::Control;
pub(crate) use rebinding::Listening;
pub use replay::{Replay, ReplayWriter};

use crate::debug::Warnings;
use crate::json::suggest;
use crate::platform::MAX_PADS;
use alloc::string::String;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// An axis pushed all the way. Axes are whole numbers so that a replay holds them exactly.
const FULL_AXIS: i8 = 127;

/// What the players are doing during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputFrame {
    players: [PlayerFrame; MAX_PADS],
    /// In screen pixels.
    pointer: [i16; 2],
    /// The window lost focus, or a pad was pulled, just before this tick.
    interrupted: bool,
    /// The number of the key or button that was pushed for a control that is being rebound.
    pushed: Option<u8>,
}

impl InputFrame {
    /// The next tick's, if nothing changes.
    fn continued(self) -> Self {
        Self { interrupted: false, pushed: None, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct PlayerFrame {
    /// One bit for each action, in the order of the bindings.
    held: u64,
    axes: [i8; MAX_AXES],
}

/// This tick's frame and the last, which together give the edges.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct InputState {
    now: InputFrame,
    before: InputFrame,
}

impl InputState {
    pub fn now(&self) -> InputFrame {
        self.now
    }

    pub fn advance(&mut self, frame: InputFrame) {
        self.before = core::mem::replace(&mut self.now, frame);
    }

    /// Counts what is held in `live` as held already, so that it makes no press in the next tick.
    pub fn hold_too(&mut self, live: &Self) {
        self.now
            .players
            .iter_mut()
            .zip(&live.now.players)
            .for_each(|(player, live)| player.held |= live.held);
    }
}

/// One player's input during this tick.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// # use serde_json::json;
/// use brimful_engine::platform::{Event, PadButton};
///
/// // In game.json: "input": {"actions": {"jump": ["space", "pad.a"]}}
/// # let mut console = Fixture::new(1, 1).config("input", json!({"actions": {"jump": ["space", "pad.a"]}})).boot();
/// console.target.send(Event::PadButton { pad: 0, button: PadButton::A, down: true });
/// console.run(1);
/// assert!(console.context().input().pressed("jump"));
///
/// console.run(1);
/// let input = console.context().input();
/// assert!(input.held("jump") && !input.pressed("jump"));
/// ```
#[derive(Clone, Copy)]
pub struct Input<'a> {
    state: InputState,
    player: usize,
    bindings: &'a Bindings,
    warnings: &'a Warnings,
}

impl<'a> Input<'a> {
    pub(crate) fn new(state: InputState, bindings: &'a Bindings, warnings: &'a Warnings) -> Self {
        Self { state, player: 0, bindings, warnings }
    }

    /// The input of another player, counting from 0. One who is not playing does nothing.
    pub fn player(self, player: usize) -> Self {
        Self { player, ..self }
    }

    /// Whether an action is on.
    pub fn held(&self, action: &str) -> bool {
        self.now_and_before(action)[0]
    }

    /// Whether an action came on in this tick.
    pub fn pressed(&self, action: &str) -> bool {
        self.now_and_before(action) == [true, false]
    }

    /// Whether an action went off in this tick.
    pub fn released(&self, action: &str) -> bool {
        self.now_and_before(action) == [false, true]
    }

    /// An axis, from -1 to 1.
    pub fn axis(&self, axis: &str) -> f32 {
        let place = self.find("axis", axis, &self.bindings.axes);
        let value = self
            .state
            .now
            .players
            .get(self.player)
            .zip(place)
            .map_or(0, |(player, place)| player.axes[place]);
        f32::from(value) / f32::from(FULL_AXIS)
    }

    /// Two axes as a direction no longer than 1, so that diagonals are no faster.
    pub fn direction(&self, x_axis: &str, y_axis: &str) -> Vec2 {
        Vec2::new(self.axis(x_axis), self.axis(y_axis)).clamp_length_max(1.0)
    }

    /// The screen pixel under the pointer.
    pub fn pointer(&self) -> Vec2 {
        Vec2::from_array(self.state.now.pointer.map(f32::from))
    }

    /// Whether the window lost focus, or a pad was pulled, just before this tick. A good time to pause.
    pub fn interrupted(&self) -> bool {
        self.state.now.interrupted
    }

    /// Every action, and then both ends of every axis: the rows of a menu of bindings.
    pub fn controls(&self) -> impl Iterator<Item = Control<'a>> + use<'a> {
        self.bindings.controls()
    }

    /// The names of the keys and buttons that drive one of this player's controls, as `game.json` spells them.
    pub fn bound(&self, control: &str) -> impl Iterator<Item = &'static str> + use<'a> {
        let (bindings, player) = (self.bindings, self.player);
        let wanted = bindings.control(control).map(|control| control.target);
        if wanted.is_none() {
            self.warnings
                .once(("control", control), |f| write!(f, "`input` in game.json has no control {control:?}"));
        }
        let all = (player < bindings.players).then(|| bindings.of_player(player)).into_iter().flatten();
        all.filter(move |&(target, _)| Some(target) == wanted).map(|(_, source)| source.name())
    }

    /// The control of this player that is waiting for a key or a button, and the ticks that the wait has left.
    pub fn rebinding(&self) -> Option<(Control<'a>, u32)> {
        let listening = self.bindings.listening.filter(|listening| listening.player == self.player)?;
        Some((self.controls().find(|control| control.target == listening.target)?, listening.ticks_left))
    }

    pub(crate) fn player_count(&self) -> usize {
        self.bindings.players
    }

    /// Each action and axis of a player, with the two places from 0 to 1 between which its gauge is filled.
    pub(crate) fn gauges(&self, player: usize) -> impl Iterator<Item = (&'a str, f32, f32)> + use<'a> {
        let PlayerFrame { held, axes } = self.state.now.players[player];
        let actions = (self.bindings.actions.iter().enumerate())
            .map(move |(action, name)| (name.as_str(), 0.0, (held >> action & 1) as f32));
        let axes = (self.bindings.axes.iter().zip(axes))
            .map(|(name, value)| (name.as_str(), 0.5, 0.5 + 0.5 * f32::from(value) / f32::from(FULL_AXIS)));
        actions.chain(axes)
    }

    fn now_and_before(&self, action: &str) -> [bool; 2] {
        let bit = self.find("action", action, &self.bindings.actions).map_or(0, |place| 1 << place);
        [&self.state.now, &self.state.before]
            .map(|frame| frame.players.get(self.player).is_some_and(|player| player.held & bit != 0))
    }

    fn find(&self, kind: &str, name: &str, known: &[String]) -> Option<usize> {
        let place = known.iter().position(|other| other == name);
        if place.is_none() {
            self.warnings.once((kind, name), |f| {
                write!(
                    f,
                    "`input` in game.json has no {kind} {name:?}{}",
                    suggest(name, known.iter().map(String::as_str))
                )
            });
        }
        place
    }
}
