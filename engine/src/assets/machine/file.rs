//! Reads `machines/ID.json`. A first pass gathers the states' names, so that a transition can name a later one.

use super::{Amount, Behavior, Flag, MAX_STATES, State, Stored, Transition};
use crate::assets::{AssetId, AssetKind, Loading, Name, Request};
use crate::json::{Document, Failed, Key, Value, suggest};
use crate::memory::{Arena, Buffer, Shortfall, Span};

const STATE_KEYS: [&str; 8] =
    ["behavior", "clip", "speed", "distance", "jump", "drops", "paths", "transitions"];
const TRANSITION_KEYS: [&str; 10] =
    ["to", "sees", "lost", "near", "far", "after", "blocked", "arrived", "finished", "signal"];

impl Loading<'_> {
    pub(crate) fn load_machine(&mut self, asset: AssetId, scratch: &Arena) -> Result<(), Failed> {
        let stored = self.with_document(asset, scratch, |loading, document| {
            let (names, transitions) = (Buffer::new(scratch), Buffer::new(scratch));
            let mut reader = Reader { loading, asset, names, transitions, animations: None };
            let outline = document.read(|top| reader.outline(top));
            if reader.names.is_empty() || document.stopped() {
                let message = "a machine needs \"states\": an object with at least one state in it";
                return outline.and_then(|()| Err(document.fault(0, message)));
            }
            outline.and(document.read_at(0, |top| reader.machine(top)))
        })?;
        self.store(asset, stored)
    }
}

struct Reader<'r, 'l, 's> {
    loading: &'r mut Loading<'l>,
    asset: AssetId,
    names: Buffer<'s, &'s str>,
    /// Those of the list that is being read.
    transitions: Buffer<'s, Transition>,
    animations: Option<AssetId>,
}

impl<'s> Reader<'_, '_, 's> {
    fn outline(&mut self, top: Value<'_, 's>) -> Result<(), Failed> {
        top.object(|key, value| match key.text {
            "states" => value.object(|name, value| self.declare(value.document(), name)),
            "animations" => self.id(AssetKind::Animations, value).map(|id| self.animations = Some(id)),
            "start" | "any" => Ok(()),
            _ => Err(value.unknown_key(key, ["start", "states", "any", "animations"])),
        })
    }

    fn declare(&mut self, document: &Document<'_>, Key { text, offset }: Key<'s>) -> Result<(), Failed> {
        if text.is_empty() {
            return Err(document.fault(offset, "a state needs a name"));
        }
        if self.names.contains(&text) {
            return Err(document.fault(offset, format_args!("the state {text:?} is given twice")));
        }
        if self.names.len() == MAX_STATES {
            return Err(document.fault(offset, format_args!("this is over the limit of {MAX_STATES} states")));
        }
        self.loading.note_id(document, AssetKind::Name, text, offset)?;
        self.names.push(text).map_err(|short| self.short(short))
    }

    fn machine(&mut self, top: Value<'_, '_>) -> Result<Stored, Failed> {
        let states = self.loading.assets.table.stack.push_zeroed(self.names.len());
        let mut stored =
            Stored { states: states.map_err(|short| self.short(short))?, any: Span::EMPTY, start: 0 };
        top.object(|key, value| match key.text {
            "start" => self.state_named(value).map(|start| stored.start = start),
            "any" => self.transitions(value).map(|any| stored.any = any),
            "states" => value.object(|name, value| {
                let place = self.names.iter().position(|&known| known == name.text).ok_or(Failed)?;
                let state = self.state(name.text, value)?;
                self.loading.assets.table.stack.get_mut(stored.states)[place] = state;
                Ok(())
            }),
            _ => Ok(()),
        })?;
        Ok(stored)
    }

    fn state(&mut self, name: &str, value: Value<'_, '_>) -> Result<State, Failed> {
        let mut state = State { name: Name::new(name), ..State::IDLE };
        value.object(|key, value| match key.text {
            "behavior" => value.read::<Behavior>().map(|behavior| state.behavior = behavior as u16),
            "clip" => {
                let clip = self.id(AssetKind::Clip, value)?.hash;
                state.clip = bytemuck::cast(clip);
                self.animations
                    .map_or(Ok(()), |asset| self.loading.request(Request { asset, part: Some(clip) }))
            }
            "speed" => state.speed.read(value),
            "distance" => state.distance.read(value),
            "jump" => state.jump.read(value),
            "drops" => state.drops.read(value),
            "paths" => state.paths.read(value),
            "transitions" => self.transitions(value).map(|transitions| state.transitions = transitions),
            _ => Err(value.unknown_key(key, STATE_KEYS)),
        })?;
        Ok(state)
    }

    fn transitions(&mut self, list: Value<'_, '_>) -> Result<Span<Transition>, Failed> {
        self.transitions.clear();
        list.array(|value| {
            let transition = self.transition(value)?;
            self.transitions.push(transition).map_err(|short| self.short(short))
        })?;
        self.loading.assets.table.stack.push_slice(&self.transitions).map_err(|short| self.short(short))
    }

    fn transition(&mut self, value: Value<'_, '_>) -> Result<Transition, Failed> {
        let (document, offset, mut to) = (value.document(), value.offset(), None);
        let [lost, near, far, after] = [Amount::ABSENT; 4];
        let mut transition = Transition { lost, near, far, after, ..bytemuck::Zeroable::zeroed() };
        value.object(|key, value| match key.text {
            "to" => self.state_named(value).map(|state| to = Some(state)),
            "sees" => transition.sees.read(value),
            "lost" => transition.lost.read(value),
            "near" => transition.near.read(value),
            "far" => transition.far.read(value),
            "after" => transition.after.read(value),
            "blocked" => transition.blocked.read(value),
            "arrived" => transition.arrived.read(value),
            "finished" => transition.finished.read(value),
            "signal" => self.id(AssetKind::Name, value).map(|id| transition.signal = bytemuck::cast(id.hash)),
            _ => Err(value.unknown_key(key, TRANSITION_KEYS)),
        })?;
        let missing = || document.fault(offset, "the key \"to\" is missing: it names the next state");
        Ok(Transition { to: to.ok_or_else(missing)?, ..transition })
    }

    fn state_named(&self, value: Value<'_, '_>) -> Result<u32, Failed> {
        let (document, offset, name) = (value.document(), value.offset(), value.string()?);
        self.names.iter().position(|&known| known == name).map(|place| place as u32).ok_or_else(|| {
            let nearest = suggest(name, self.names.iter().copied());
            document.fault(offset, format_args!("this machine has no state {name:?}{nearest}"))
        })
    }

    fn id(&mut self, kind: AssetKind, value: Value<'_, '_>) -> Result<AssetId, Failed> {
        let (document, offset, text) = (value.document(), value.offset(), value.string()?);
        if text.is_empty() {
            return Err(document.fault(offset, "expected a name, found an empty string"));
        }
        self.loading.note_id(document, kind, text, offset)
    }

    fn short(&self, shortfall: Shortfall) -> Failed {
        self.loading.shortfall(self.asset, shortfall)
    }
}

impl Amount {
    fn read(&mut self, value: Value<'_, '_>) -> Result<(), Failed> {
        value.read_within(0.0..=1e6).map(|amount| self.0 = amount)
    }
}

impl Flag {
    fn read(&mut self, value: Value<'_, '_>) -> Result<(), Failed> {
        value.read().map(|flag| *self = Self::new(flag))
    }
}
