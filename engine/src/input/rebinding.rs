//! The bindings that players choose in play, and the file that keeps them.
//!
//! A choice takes the place of what `game.json` binds for the same player, action and kind of device. Only the
//! choices are stored, so a new build's other bindings still reach the player.

use super::Bindings;
use super::bindings::Target;
use super::source::{Source, split_player};
use crate::json::{Document, Failed, Position, quoted};
use core::fmt::{self, Write};

/// How long the engine waits for a key or a button.
const LISTEN_TICKS: u32 = 5 * crate::TICKS_PER_SECOND;

const VERSION_KEY: &str = "brimful_bindings";
const VERSION: u32 = 1;

/// Something that can be bound: an action such as `jump`, or one end of an axis, such as `move_x-`. It displays
/// as that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control<'a> {
    name: &'a str,
    pub(super) target: Target,
}

impl Control<'_> {
    /// Whether it has this name.
    pub fn is(&self, name: &str) -> bool {
        name.strip_prefix(self.name) == Some(self.ending())
    }

    fn ending(&self) -> &'static str {
        match self.target {
            Target::Action(_) => "",
            Target::Axis(_, ..0) => "-",
            Target::Axis(..) => "+",
        }
    }
}

impl fmt::Display for Control<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.ending())
    }
}

/// A wait for one player's next key or button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Listening {
    pub(super) target: Target,
    pub(super) player: usize,
    pub(super) ticks_left: u32,
}

impl Bindings {
    /// Every action, and then both ends of every axis, in the order of `game.json`.
    pub fn controls(&self) -> impl Iterator<Item = Control<'_>> {
        let actions = self
            .actions
            .iter()
            .enumerate()
            .map(|(action, name)| Control { name, target: Target::Action(action) });
        let axes = self.axes.iter().enumerate();
        actions.chain(
            axes.flat_map(|(axis, name)| {
                [-1, 1].map(|sign| Control { name, target: Target::Axis(axis, sign) })
            }),
        )
    }

    pub(crate) fn control(&self, name: &str) -> Option<Control<'_>> {
        self.controls().find(|control| control.is(name))
    }

    /// The wait that rebinding a control starts, if the game has that player and that control.
    pub(crate) fn listening_for(&self, player: usize, control: &str) -> Option<Listening> {
        let control = self.control(control).filter(|_| player < self.players)?;
        Some(Listening { target: control.target, player, ticks_left: LISTEN_TICKS })
    }

    pub(crate) fn set_listening(&mut self, listening: Option<Listening>) {
        self.listening = listening;
    }

    /// Ends a tick of the wait, and says whether its input chose a binding.
    pub(crate) fn hear(&mut self, frame: super::InputFrame) -> bool {
        let Some(Listening { target, player, ticks_left }) = self.listening.take() else { return false };
        let source = frame.pushed.and_then(Source::numbered);
        match source {
            Some(source) => self.choose(target, player, source),
            None if frame.interrupted || ticks_left == 1 => {}
            None => self.listening = Some(Listening { target, player, ticks_left: ticks_left - 1 }),
        }
        source.is_some()
    }

    pub(crate) fn reset(&mut self) {
        self.chosen.fill([None; 2]);
    }

    pub(crate) fn write_choices(&self, out: &mut dyn Write) -> fmt::Result {
        write!(out, "{{\n  \"{VERSION_KEY}\": {VERSION}")?;
        for (player, control) in
            (0..self.players).flat_map(|player| self.controls().map(move |control| (player, control)))
        {
            let mut names = self.chosen[self.place(control.target, player)]
                .into_iter()
                .flatten()
                .map(|source| quoted(source.name()));
            if let Some(first) = names.next() {
                // `game.json` allows nothing in a control's name that needs escaping.
                write!(out, ",\n  \"p{}.{control}\": [{first}", player + 1)?;
                names.try_for_each(|name| write!(out, ", {name}"))?;
                out.write_char(']')?;
            }
        }
        out.write_str("\n}\n")
    }

    /// Checks a file of choices, and with `adopt` makes them.
    pub(crate) fn read_choices(&mut self, document: &Document<'_>, adopt: bool) -> Result<(), Failed> {
        let mut marked = false;
        document.read(|top| {
            top.object(|key, value| {
                if key.text == VERSION_KEY {
                    marked = true;
                    return match value.read::<u32>()? {
                        VERSION => Ok(()),
                        other => Err(document.fault(
                            key.offset,
                            format_args!(
                                "these are version {other} bindings, and this build reads version {VERSION}"
                            ),
                        )),
                    };
                }
                let (player, name) = split_player(key.text);
                let Some(Listening { target, player, .. }) = self.listening_for(player.unwrap_or(0), name)
                else {
                    let (file, Position { line, column }) = (document.path(), document.position(key.offset));
                    adopt.then(|| {
                        log::warn!("{file}:{line}:{column}: nothing claims the control {:?}", key.text)
                    });
                    return Ok(());
                };
                value.array(|value| {
                    let offset = value.offset();
                    let source = Source::read(value.string()?, document, offset)?;
                    adopt.then(|| self.choose(target, player, source));
                    Ok(())
                })
            })
        })?;
        if marked {
            Ok(())
        } else {
            Err(document.fault(0, format_args!("the key {VERSION_KEY:?} is missing")))
        }
    }

    fn choose(&mut self, target: Target, player: usize, source: Source) {
        let place = self.place(target, player);
        self.chosen[place][usize::from(source.is_of_pad())] = Some(source);
    }
}
