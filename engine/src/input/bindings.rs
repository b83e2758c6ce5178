//! The `input` object of `game.json`: the game's actions and axes, and what drives each.

use super::Listening;
use super::source::{Source, split_player};
use crate::json::{Failed, Key, Value};
use crate::platform::MAX_PADS;
use alloc::string::String;
use alloc::vec::Vec;

/// How many actions a game can have.
pub const MAX_ACTIONS: usize = 64;

/// How many axes a game can have.
pub const MAX_AXES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Action(usize),
    /// An axis, in the direction of the sign.
    Axis(usize, i8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Binding {
    target: Target,
    source: Source,
    /// Whose it is. Unless that is said, keys and the mouse are the first player's, and each pad its own player's.
    player: Option<usize>,
}

/// A game's actions and axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings {
    pub(super) actions: Vec<String>,
    pub(super) axes: Vec<String>,
    all: Vec<Binding>,
    /// What each player has chosen for each control: a key or a mouse button, and something on a pad.
    pub(super) chosen: Vec<[Option<Source>; 2]>,
    pub(super) listening: Option<Listening>,
    pub(super) players: usize,
    /// How far a stick or a trigger moves, from 0 to 1, before it counts.
    pub(super) dead_zone: f32,
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            actions: Vec::new(),
            axes: Vec::new(),
            all: Vec::new(),
            chosen: Vec::new(),
            listening: None,
            players: 1,
            dead_zone: 0.2,
        }
    }
}

impl Bindings {
    pub(crate) fn read(value: Value<'_, '_>) -> Result<Self, Failed> {
        let mut bindings = Self::default();
        value.object(|key, value| match key.text {
            "actions" => value.object(|name, sources| {
                let action = declare(&mut bindings.actions, name, &sources, MAX_ACTIONS, "actions")?;
                bindings.read_sources(Target::Action(action), sources)
            }),
            "axes" => value.object(|name, ends| {
                let axis = declare(&mut bindings.axes, name, &ends, MAX_AXES, "axes")?;
                ends.object(|end, sources| match end.text {
                    "negative" => bindings.read_sources(Target::Axis(axis, -1), sources),
                    "positive" => bindings.read_sources(Target::Axis(axis, 1), sources),
                    _ => Err(sources.unknown_key(end, ["negative", "positive"])),
                })
            }),
            "players" => value.read_within(1..=MAX_PADS).map(|players| bindings.players = players),
            "dead_zone" => value.read_within(0.0..=0.9).map(|dead_zone| bindings.dead_zone = dead_zone),
            _ => Err(value.unknown_key(key, ["actions", "axes", "players", "dead_zone"])),
        })?;
        bindings.chosen = alloc::vec![[None; 2]; bindings.controls().count() * bindings.players];
        Ok(bindings)
    }

    /// How many players the game has.
    pub fn players(&self) -> usize {
        self.players
    }

    /// Everything that drives one player's controls: what is left of `game.json`'s, and then their own choices.
    pub(super) fn of_player(&self, player: usize) -> impl Iterator<Item = (Target, Source)> {
        let chosen = move |target| self.chosen[self.place(target, player)];
        let stands = move |&&Binding { target, source, player: owner }: &&Binding| {
            owner.map_or(player == 0 || source.is_of_pad(), |owner| owner == player)
                && chosen(target)[usize::from(source.is_of_pad())].is_none()
        };
        let choices = move |target| chosen(target).into_iter().flatten().map(move |source| (target, source));
        let standing = self.all.iter().filter(stands).map(|binding| (binding.target, binding.source));
        standing.chain(self.controls().flat_map(move |control| choices(control.target)))
    }

    /// Where a player's choices for a control are.
    pub(super) fn place(&self, target: Target, player: usize) -> usize {
        let control = match target {
            Target::Action(action) => action,
            Target::Axis(axis, sign) => self.actions.len() + 2 * axis + usize::from(sign > 0),
        };
        control * self.players + player
    }

    fn read_sources(&mut self, target: Target, sources: Value<'_, '_>) -> Result<(), Failed> {
        sources.array(|value| {
            let (document, offset) = (value.document(), value.offset());
            let (player, name) = split_player(value.string()?);
            let source = Source::read(name, document, offset)?;
            self.all.push(Binding { target, source, player });
            Ok(())
        })
    }
}

fn declare(
    names: &mut Vec<String>,
    name: Key<'_>,
    value: &Value<'_, '_>,
    limit: usize,
    kind: &str,
) -> Result<usize, Failed> {
    let fault = |message| Err(value.document().fault(name.offset, message));
    // Replays write these names bare.
    if name.text.is_empty()
        || name.text == "pointer"
        || !name.text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    {
        return fault(format_args!(
            "names of {kind} take only letters, digits and '_', and \"pointer\" is taken"
        ));
    }
    if names.iter().any(|other| other == name.text) {
        return fault(format_args!("the key {:?} is given twice", name.text));
    }
    if names.len() == limit {
        return fault(format_args!("this is over the limit of {limit} {kind}"));
    }
    names.push(name.text.into());
    Ok(names.len() - 1)
}
