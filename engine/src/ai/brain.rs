//! The `brain` component, and the events that go to and from it.

use crate::assets::{MachineRef, Name};
use crate::physics::Layers;
use crate::world::{Entity, List};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Moves an entity by a state machine, or with no machine just patrols. One whose `body` is dynamic and has
/// gravity walks. Any other flies, or is seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brain {
    /// Its states and transitions.
    pub machine: MachineRef,
    /// The state that it is in. Unless it is given, the machine's `start`. Code may set it.
    pub state: Name,
    /// The name of the entity that it looks for, chases and flees.
    pub target: Name,
    /// For code: an entity that takes the place of `target` while it is alive.
    pub target_entity: Entity,
    /// In pixels a second, in states that give no speed of their own.
    pub speed: f32,
    /// How far it sees, in pixels.
    pub sight: f32,
    /// The width of its view around `facing`, in degrees.
    pub field_of_view: f32,
    /// The layers that it cannot see through.
    pub opaque: Layers,
    /// Which way it looks. It turns the way that it moves, and a patrol with no waypoints sets off this way.
    pub facing: Vec2,
    /// Whether to set the sprite's `flip_x` when it faces left.
    pub flip: bool,
    /// Up to 8 places to patrol, in pixels from where it starts, which is itself the first stop.
    pub waypoints: List<Vec2, 8>,
    /// What it does at the last waypoint.
    pub route: Route,
    /// How long it waits at each waypoint, or before turning round, in seconds.
    pub pause: f32,
    /// Kept by the engine: what it knows and where it is going.
    pub mind: Mind,
}

impl Default for Brain {
    fn default() -> Self {
        Self {
            machine: MachineRef::NONE,
            state: Name::NONE,
            target: Name::new("player"),
            target_entity: Entity::NONE,
            speed: 40.0,
            sight: 128.0,
            field_of_view: 360.0,
            opaque: Layers::TILES,
            facing: Vec2::X,
            flip: true,
            waypoints: List::default(),
            route: Route::PingPong,
            pause: 0.0,
            mind: Mind::default(),
        }
    }
}

/// What a patrol does at its last waypoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// Comes back the way that it went.
    #[default]
    PingPong,
    /// Goes straight back to the start.
    Loop,
    /// Stays there.
    Once,
}

/// What a brain remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mind {
    /// The state that it last entered, which tells when code has set another.
    pub(super) entered: Name,
    pub(super) ticks_in_state: u32,
    /// Counted from the start of the state at the earliest.
    pub(super) ticks_unseen: u32,
    pub(super) home: Option<Vec2>,
    /// How many waypoints of this round it has reached.
    pub(super) leg: u8,
    /// Whether its patrol has come to a stop. It lasts through other states, which may be how it pauses.
    pub(super) must_turn: bool,
    pub(super) ticks_paused: u32,
    pub(super) sees: bool,
    pub(super) progress: Progress,
    pub(super) plan: Plan,
}

/// What came of the last tick's aim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    #[default]
    Going,
    Blocked,
    Arrived,
}

/// The next few straight lines of a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Plan {
    pub corners: List<Vec2, 6>,
    /// Where the goal or the threat was when it was made.
    pub subject: Vec2,
    /// Until it is worth making again.
    pub fresh_ticks: u8,
    /// Whether its last corner is as far as there is any way to go.
    pub dead_end: bool,
}

impl Brain {
    /// Whether it is in the state of this name.
    pub fn is_in(&self, state: impl Into<Name>) -> bool {
        self.state == state.into()
    }

    /// How many ticks it has spent in this state. 1 for the first systems to see it there.
    pub fn ticks_in_state(&self) -> u32 {
        self.mind.ticks_in_state
    }

    /// Whether it could see its target in the last tick. A brain with no machine does not look.
    pub fn sees_target(&self) -> bool {
        self.mind.sees
    }

    /// The offset of the waypoint that a patrol is making for.
    pub(super) fn waypoint(&self) -> Vec2 {
        let (stops, leg) = (self.stops(), usize::from(self.mind.leg) + 1);
        let stop = match self.route {
            Route::PingPong => leg.min((2 * stops.len()).saturating_sub(leg)),
            Route::Loop => leg % (stops.len() + 1),
            Route::Once => leg.min(stops.len()),
        };
        stop.checked_sub(1).and_then(|stop| stops.get(stop)).copied().unwrap_or_default()
    }

    pub(super) fn take_next_waypoint(&mut self) {
        let (stops, leg) = (self.stops().len().max(1) as u8, self.mind.leg.saturating_add(1));
        self.mind.leg = match self.route {
            Route::PingPong => leg % (2 * stops),
            Route::Loop => leg % (stops + 1),
            Route::Once => leg.min(stops),
        };
    }

    /// The waypoints other than the start, whether or not that is listed.
    fn stops(&self) -> &[Vec2] {
        self.waypoints.strip_prefix(&[Vec2::ZERO]).filter(|rest| !rest.is_empty()).unwrap_or(&self.waypoints)
    }
}

/// A word from the game to one brain, for a transition's `signal`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signal {
    /// The entity with the brain.
    pub entity: Entity,
    /// The word.
    pub name: Name,
}

/// A brain has gone from one state to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateChanged {
    /// The entity with the brain.
    pub entity: Entity,
    /// The state that it left.
    pub from: Name,
    /// The state that it is now in.
    pub to: Name,
}
