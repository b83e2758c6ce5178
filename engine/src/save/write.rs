//! Writes a save: one line for each state, event and entity, so that it can be read, compared and edited.

use super::{VERSION, VERSION_KEY};
use crate::assets::{AssetId, AssetKind, Assets};
use crate::json::{Printer, Token, encode, quoted};
use crate::scene::Place;
use crate::world::{Erased, World};
use core::fmt::{self, Write};

/// The whole game, but for the states named in `kept`.
pub(crate) fn write_game(
    out: &mut dyn Write,
    world: &mut World,
    places: &[Place],
    assets: &Assets,
    kept: &[&str],
) -> fmt::Result {
    let mut writer = Writer::begin(out, assets);
    writer.text(",\n  \"scenes\": ");
    writer.tokens(|mut sink| encode(&places, &mut sink));
    writer.text(format_args!(",\n  \"next_creation\": {}", world.next_creation()));
    writer.states(world, |name| !kept.contains(&name));
    writer.list("events", "[]", |writer| {
        world.for_each_event(|name, age, value| {
            writer.item(format_args!("{{\"age\": {age}, \"event\": {{{}: ", quoted(name)));
            writer.value(value);
            writer.text("}}");
        });
    });
    writer.list("entities", "[]", |writer| {
        world.for_each_entity(|entity, level, components| {
            let (slot, creation) = (entity.slot(), entity.creation());
            writer
                .item(format_args!("{{\"id\": [{slot}, {creation}], \"level\": {level}, \"components\": {{"));
            for (index, (name, value)) in components.enumerate() {
                writer.text(format_args!("{}{}: ", if index > 0 { ", " } else { "" }, quoted(name)));
                writer.value(value);
            }
            writer.text("}}");
        });
    });
    writer.finish()
}

/// One state by itself.
pub(crate) fn write_state(
    out: &mut dyn Write,
    world: &mut World,
    assets: &Assets,
    name: &str,
) -> fmt::Result {
    let mut writer = Writer::begin(out, assets);
    writer.states(world, |other| other == name);
    writer.finish()
}

/// Keeps its first error for the end, since the world's walks cannot be stopped.
struct Writer<'a> {
    out: &'a mut dyn Write,
    assets: &'a Assets,
    list_is_empty: bool,
    result: fmt::Result,
}

impl<'a> Writer<'a> {
    fn begin(out: &'a mut dyn Write, assets: &'a Assets) -> Self {
        let result = write!(out, "{{\n  \"{VERSION_KEY}\": {VERSION}");
        Self { out, assets, list_is_empty: true, result }
    }

    fn finish(mut self) -> fmt::Result {
        self.text("\n}\n");
        self.result
    }

    fn states(&mut self, world: &mut World, wanted: impl Fn(&str) -> bool) {
        self.list("state", "{}", |writer| {
            world.for_each_state(|name, value| {
                if wanted(name) {
                    writer.item(format_args!("{}: ", quoted(name)));
                    writer.value(value);
                }
            });
        });
    }

    fn list(&mut self, key: &str, brackets: &str, items: impl FnOnce(&mut Self)) {
        let (open, close) = brackets.split_at(1);
        self.text(format_args!(",\n  \"{key}\": {open}"));
        self.list_is_empty = true;
        items(self);
        let gap = if self.list_is_empty { "" } else { "\n  " };
        self.text(format_args!("{gap}{close}"));
    }

    fn item(&mut self, start: impl fmt::Display) {
        let comma = if core::mem::take(&mut self.list_is_empty) { "" } else { "," };
        self.text(format_args!("{comma}\n    {start}"));
    }

    fn text(&mut self, text: impl fmt::Display) {
        self.result = self.result.and_then(|()| write!(self.out, "{text}"));
    }

    fn value(&mut self, value: Erased<'_>) {
        self.tokens(|sink| value.encode(sink));
    }

    fn tokens(&mut self, encode: impl FnOnce(&mut dyn FnMut(Token<'_>))) {
        let mut printer = Printer::new(self.out);
        encode(&mut |token| {
            let text = match token {
                Token::Id(kind, hash) => {
                    AssetKind::from_name(kind).and_then(|kind| self.assets.text(AssetId { kind, hash }))
                }
                _ => None,
            };
            self.result = self.result.and_then(|()| printer.put(text.map_or(token, Token::Text)));
        });
    }
}
