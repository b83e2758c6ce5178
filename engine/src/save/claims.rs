//! Matches the names in a save to today's, and accounts for those that have no match.

use super::Pieces;
use super::SaveFile;
use crate::assets::AssetKind;
use crate::debug::Warnings;
use crate::json::{Document, Failed, Faults, Key, Position, Saved, Value};
use crate::memory::Arena;
use crate::world::{Role, World};
use core::cell::Cell;

pub(super) struct Claims<'a> {
    pub file: SaveFile<'a>,
    faults: &'a Faults<'a>,
    logs: bool,
    logged: Warnings,
    pub count: Cell<u32>,
}

impl<'a> Claims<'a> {
    pub fn new(file: SaveFile<'a>, faults: &'a Faults<'a>, logs: bool) -> Self {
        Self { file, faults, logs, logged: Warnings::default(), count: Cell::new(0) }
    }

    pub fn nothing_claims(&self, position: Position, what: &str, name: &str) {
        self.count.update(|count| count.saturating_add(1));
        if self.logs {
            let (file, Position { line, column }) = (self.file.name, position);
            self.logged.once((what, name), |f| {
                write!(f, "{file}:{line}:{column}: nothing claims the {what} {name:?}: if it was renamed, list its former name")
            });
        }
    }

    /// Which type a saved name stands for.
    pub fn claim(
        &self,
        world: &World,
        role: Role,
        name: &str,
        position: impl FnOnce() -> Position,
    ) -> Option<usize> {
        let SaveFile { rules, only, .. } = self.file;
        let renamed = rules.former_names.iter().filter(|&&(_, former)| former == name).map(|&(now, _)| now);
        let belongs = |name: &&str| {
            role != Role::State || only.map_or(!rules.kept.contains(name), |only| only == *name)
        };
        let index =
            [name].into_iter().chain(renamed).filter(belongs).find_map(|name| world.index_of(role, name));
        if index.is_none() {
            let what = match role {
                Role::Component => "component",
                Role::State => "state",
                Role::Event => "event",
            };
            self.nothing_claims(position(), what, name);
        }
        index
    }

    /// Reads the next value of the file.
    pub fn piece<T>(
        &self,
        pieces: &mut Pieces<'_>,
        scratch: &Arena,
        read: impl FnOnce(Value<'_, '_>) -> Result<T, Failed>,
    ) -> Result<T, Failed> {
        let (start, text) = pieces.value(scratch)?;
        if let Err(error) = str::from_utf8(&text) {
            let position = start.after(&text[..error.valid_up_to()]);
            return Err(self.faults.report(self.file.name, position, "this is not UTF-8"));
        }
        Document::new(self.file.name, &text, scratch, self.faults)?.saved(self, start).read(read)
    }

    /// Reads the next key of the file, and its colon.
    pub fn key<T>(
        &self,
        pieces: &mut Pieces<'_>,
        scratch: &mut Arena,
        read: impl FnOnce(&str, Position) -> T,
    ) -> Result<T, Failed> {
        scratch.reset();
        let key = self.piece(pieces, scratch, |key| {
            let position = key.document().position(key.offset());
            key.string().map(|text| read(text, position))
        })?;
        pieces.expect(b':').map(|()| key)
    }
}

impl Saved for Claims<'_> {
    fn unclaimed(&self, document: &Document<'_>, key: Key<'_>) {
        self.nothing_claims(document.position(key.offset), "field", key.text);
    }

    fn renamed(&self, kind: &str, former: Result<&str, u64>) -> Option<&str> {
        self.file.former_ids.current(AssetKind::from_name(kind)?, former)
    }
}
