//! State machines, as plain data in the scene region.

mod file;

use super::{Assets, ClipName, MachineRef, Name};
use crate::memory::{Record, Span, Stack};
use bytemuck::{Pod, Zeroable};
use serde::Deserialize;

/// The most states that one machine can have.
const MAX_STATES: usize = 256;

/// What a state does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Behavior {
    Idle,
    Patrol,
    Chase,
    Flee,
    /// The game's code moves it.
    Own,
}

/// A number that a file may leave out. None is negative, so that stands for absence.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Amount(f32);

impl Amount {
    const ABSENT: Self = Self(-1.0);

    pub fn get(self) -> Option<f32> {
        (self.0 >= 0.0).then_some(self.0)
    }
}

/// True, false, or left out.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flag(u8);

impl Flag {
    const ABSENT: Self = Self(0);

    const fn new(value: bool) -> Self {
        Self(1 + value as u8)
    }

    pub fn is_on(self) -> bool {
        self == Self::new(true)
    }

    /// Whether it is left out, or agrees with `fact`.
    pub fn allows(self, fact: impl FnOnce() -> bool) -> bool {
        self == Self::ABSENT || self == Self::new(fact())
    }
}

/// The fields are the keys of a state in a file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct State {
    pub name: Name,
    pub clip: ClipName,
    transitions: Span<Transition>,
    pub speed: Amount,
    pub distance: Amount,
    pub jump: Amount,
    behavior: u16,
    pub drops: Flag,
    pub paths: Flag,
}

impl State {
    /// What a brain with no machine does. It goes straight, as a moving platform must.
    pub const PATROL: Self =
        Self { behavior: Behavior::Patrol as u16, paths: Flag::new(false), ..Self::IDLE };

    const IDLE: Self = Self {
        name: Name::NONE,
        clip: ClipName::NONE,
        transitions: Span::EMPTY,
        speed: Amount::ABSENT,
        distance: Amount::ABSENT,
        jump: Amount::ABSENT,
        behavior: Behavior::Idle as u16,
        drops: Flag::new(false),
        paths: Flag::new(true),
    };

    pub fn behavior(&self) -> Behavior {
        use Behavior::*;
        [Idle, Patrol, Chase, Flee, Own][usize::from(self.behavior)]
    }
}

/// The fields are the keys of a transition in a file. It is taken when all that are given hold.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Transition {
    pub signal: Name,
    pub lost: Amount,
    pub near: Amount,
    pub far: Amount,
    pub after: Amount,
    pub sees: Flag,
    pub blocked: Flag,
    pub arrived: Flag,
    pub finished: Flag,
    to: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stored {
    states: Span<State>,
    any: Span<Transition>,
    start: u32,
}

impl Record for Stored {
    const TAG: [u8; 4] = *b"mach";
}

/// A loaded machine.
#[derive(Clone, Copy)]
pub(crate) struct Machine<'a> {
    pub states: &'a [State],
    pub start: &'a State,
    any: &'a [Transition],
    stack: &'a Stack,
}

impl<'a> Machine<'a> {
    pub fn state(self, name: Name) -> Option<&'a State> {
        self.states.iter().find(|state| state.name == name)
    }

    /// The transitions from a state in the order in which they are tried, each with where it leads.
    pub fn ways_out(self, state: &'a State) -> impl Iterator<Item = (&'a Transition, &'a State)> {
        let lead = move |transition: &'a Transition| (transition, &self.states[transition.to as usize]);
        let shared = self.any.iter().map(lead).filter(|(_, next)| next.name != state.name);
        shared.chain(self.stack.get(state.transitions).iter().map(lead))
    }
}

impl Assets {
    pub(crate) fn machine(&self, machine: MachineRef) -> Option<Machine<'_>> {
        let (&Stored { states, any, start }, stack) = (self.table.get(machine.hash())?, &self.table.stack);
        let states = stack.get(states);
        Some(Machine { states, start: &states[start as usize], any: stack.get(any), stack })
    }
}
