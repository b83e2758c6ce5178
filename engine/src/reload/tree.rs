//! A value of any registered type as a tree, which can be compared, merged and made into a value again.

use crate::json::{Document, Faults, Key, Position, Printer, Saved, Token};
use crate::memory::{Arena, Region};
use crate::world::{Entity, Held, World};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tree {
    Plain(Token<'static>),
    Text(String),
    Handle(Entity),
    Some(Box<Tree>),
    Variant(String, Box<Tree>),
    Array(Vec<Tree>),
    /// Keys and values in turn.
    Object(Vec<Tree>),
}

/// Who wins a field that both the file and the running game have changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Winner {
    File,
    Game,
}

impl Tree {
    /// Each entity that the value names goes through `translate`.
    pub fn of(value: &Held, translate: &dyn Fn(Entity) -> Entity) -> Self {
        let mut flat = Vec::new();
        value.erased().encode(&mut |token| {
            flat.push(match token {
                Token::Text(text) => Self::Text(text.into()),
                Token::Variant(name) => Self::Variant(name.into(), Box::new(Self::Plain(Token::Null))),
                Token::Id(_, hash) => Self::Plain(Token::Id("", hash)),
                Token::Bool(value) => Self::Plain(Token::Bool(value)),
                Token::Unsigned(value) => Self::Plain(Token::Unsigned(value)),
                Token::Signed(value) => Self::Plain(Token::Signed(value)),
                Token::F32(value) => Self::Plain(Token::F32(value)),
                Token::F64(value) => Self::Plain(Token::F64(value)),
                Token::Null => Self::Plain(Token::Null),
                Token::Handle => Self::Plain(Token::Handle),
                Token::Some => Self::Plain(Token::Some),
                Token::Array => Self::Plain(Token::Array),
                Token::Object => Self::Plain(Token::Object),
                Token::End => Self::Plain(Token::End),
            });
        });
        Self::nest(&mut flat.into_iter(), translate).unwrap_or(Self::Plain(Token::Null))
    }

    /// The next whole value, unless its container ends first.
    fn nest(flat: &mut dyn Iterator<Item = Self>, translate: &dyn Fn(Entity) -> Entity) -> Option<Self> {
        let first = flat.next()?;
        let mut next = || Self::nest(flat, translate);
        Some(match first {
            Self::Plain(Token::End) => return None,
            Self::Plain(Token::Some) => Self::Some(next()?.into()),
            Self::Variant(name, _) => Self::Variant(name, next()?.into()),
            Self::Plain(Token::Array) => Self::Array(core::iter::from_fn(next).collect()),
            Self::Plain(Token::Object) => Self::Object(core::iter::from_fn(next).collect()),
            Self::Plain(Token::Handle) => Self::Handle(next()?.as_entity().map_or(Entity::NONE, translate)),
            leaf => leaf,
        })
    }

    fn as_entity(&self) -> Option<Entity> {
        let Self::Some(pair) = self else { return None };
        let Self::Array(pair) = &**pair else { return None };
        let [Self::Plain(Token::Unsigned(slot)), Self::Plain(Token::Unsigned(creation))] = pair[..] else {
            return None;
        };
        Some(Some([slot as u32, creation as u32]).into())
    }

    /// Gives this the fields that differ between `old` and `new`. As in an override, an array is one field.
    pub fn merge(&mut self, old: &Self, new: &Self, winner: Winner) {
        let same_keys = |a: &[Self], b: &[Self]| a.iter().step_by(2).eq(b.iter().step_by(2));
        match (&mut *self, old, new) {
            _ if old == new => {}
            (Self::Object(live), Self::Object(old), Self::Object(new))
                if same_keys(live, old) && same_keys(old, new) =>
            {
                live.iter_mut()
                    .zip(old.iter().zip(new))
                    .for_each(|(live, (old, new))| live.merge(old, new, winner));
            }
            (Self::Some(live), Self::Some(old), Self::Some(new)) => live.merge(old, new, winner),
            (Self::Variant(name, live), Self::Variant(was, old), Self::Variant(is, new))
                if name == was && was == is =>
            {
                live.merge(old, new, winner);
            }
            (live, ..) if winner == Winner::File || live == old => live.clone_from(new),
            _ => {}
        }
    }

    pub fn tokens(&self, sink: &mut dyn FnMut(Token<'_>)) {
        match self {
            Self::Plain(token) => sink(*token),
            Self::Text(text) => sink(Token::Text(text)),
            Self::Handle(entity) => crate::json::encode(entity, &mut |token: Token<'_>| sink(token)),
            Self::Some(inner) => {
                sink(Token::Some);
                inner.tokens(sink);
            }
            Self::Variant(name, inner) => {
                sink(Token::Variant(name));
                inner.tokens(sink);
            }
            Self::Array(items) | Self::Object(items) => {
                sink(if matches!(self, Self::Array(_)) { Token::Array } else { Token::Object });
                items.iter().for_each(|item| item.tokens(sink));
                sink(Token::End);
            }
        }
    }
}

/// Makes trees into values, by way of the JSON that a save would hold.
pub(super) struct Forge<'a> {
    world: &'a World,
    text: String,
    scratch: Option<Arena>,
}

impl<'a> Forge<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, text: String::new(), scratch: None }
    }

    /// A value of the same type as `like`, unless that type refuses it.
    pub fn value(&mut self, tree: &Tree, like: &Held) -> Option<Held> {
        self.text.clear();
        let (mut printer, mut printed) = (Printer::new(&mut self.text), Ok(()));
        tree.tokens(&mut |token| printed = printed.and_then(|()| printer.put(token)));
        drop(printer);
        printed.ok()?;

        // Room for the value, and for the tokens of its default.
        let room = (1 << 16) + 64 * (like.size() + self.text.len());
        if self.scratch.as_ref().is_none_or(|scratch| scratch.usage().capacity < room) {
            self.scratch = Arena::new(Region::Scratch, 2 * room).ok();
        }
        let (scratch, unheard) = (self.scratch.as_mut()?, Faults::new(&|_| {}));
        scratch.reset();
        let document = Document::new("", self.text.as_bytes(), scratch, &unheard).ok()?;
        let staged = document
            .saved(&AsWritten, Position::START)
            .read(|value| self.world.stage((like.role, like.index), value, scratch, &mut |_| Ok(())));
        staged.ok().as_ref().map(Held::of)
    }

    /// `value`, with each entity that it names put through `translate`.
    pub fn translated(&mut self, value: &Held, translate: &dyn Fn(Entity) -> Entity) -> Held {
        let changed = names_entities(value).then(|| self.value(&Tree::of(value, translate), value));
        changed.flatten().unwrap_or_else(|| value.clone())
    }
}

/// Whether a value holds any entity but [`Entity::NONE`].
pub(super) fn names_entities(value: &Held) -> bool {
    let (mut after_mark, mut found) = (false, false);
    value.erased().encode(&mut |token| {
        found |= after_mark && token == Token::Some;
        after_mark = token == Token::Handle;
    });
    found
}

/// This build wrote the JSON, so nothing in it is unknown or renamed.
struct AsWritten;

impl Saved for AsWritten {
    fn unclaimed(&self, _: &Document<'_>, _: Key<'_>) {}

    fn renamed(&self, _: &str, _: Result<&str, u64>) -> Option<&str> {
        None
    }
}
