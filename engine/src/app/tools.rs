//! What an editor asks of an engine. Components come and go as JSON, so it needs to know no type. These use the heap.

use super::{Context, Engine, Viewpoint};
use crate::assets::{AssetId, AssetKind, Assets};
use crate::json::{Document, Failed, Faults, Merger, Printer, Token, quoted};
use crate::memory::OutOfMemory;
use crate::platform::{DrawList, Files};
use crate::save::{Notes, Snapshot};
use crate::scene::Loader;
use crate::world::{Archive, Entity, Erased};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

/// Names that the engine's defaults hold, and that no file need have written.
const OWN_NAMES: [&str; 4] = ["all", "default", "player", "tiles"];

impl Engine {
    /// Empties the world, and loads a scene as it is written: the game's `on_scene_start` does not run, and what
    /// has faults stays, as far as it could be read. Assets stay loaded from one call to the next.
    ///
    /// It gives an entity for each in the file, in order, and then those of its maps.
    pub fn sketch_scene(&mut self, id: &str, files: &mut dyn Files, faults: &Faults<'_>) -> Vec<Entity> {
        let Self { game, cx, .. } = self;

        cx.frame.reset();
        cx.scratch.reset();
        let mut loader = Loader::new(&mut cx.world, &mut cx.assets, &mut cx.scratch, files, faults);
        cx.scenes.sketch(id, &mut loader, &game.texture_maker(&cx.warnings));
        cx.debug.clear();
        game.scene_preparers.iter().for_each(|prepare| prepare(cx));
        let mut entities = Vec::from_iter(cx.world.all_entities());
        entities.sort_unstable_by_key(|entity| entity.creation());
        entities
    }

    /// As [`Engine::draw`], from somewhere other than the camera, and without the game's draw functions. What does
    /// not fit is left in the ledger, and not logged.
    pub fn draw_from<R>(&mut self, viewpoint: Viewpoint, present: impl FnOnce(&DrawList<'_>) -> R) -> R {
        self.build_list(1.0, Some(viewpoint), |_, _, _| {}, present)
    }

    /// The `components` object, with every field spelt out, of an entity that has this `archetype` (or `""`) and
    /// lays `components` over it. What has a fault is left as it was.
    pub fn resolve(
        &mut self,
        archetype: &str,
        components: &str,
        files: &mut dyn Files,
        faults: &Faults<'_>,
    ) -> String {
        let Context { world, scratch, assets, .. } = &mut self.cx;
        scratch.reset();
        let (mut loader, mut members) = (Loader::new(world, assets, scratch, files, faults), Vec::new());
        let _ = loader.resolve(archetype, components.as_bytes(), &mut |value, assets| {
            members.extend(member(value, assets))
        });
        alloc::format!("{{{}}}", members.join(", "))
    }

    /// The `components` object that describes an entity as it is now.
    pub fn describe(&mut self, entity: Entity) -> String {
        let Context { world, assets, .. } = &mut self.cx;
        let members = Vec::from_iter(world.components_of(entity).filter_map(|value| member(value, assets)));
        alloc::format!("{{{}}}", members.join(", "))
    }

    /// Lays a `components` object over those that an entity has. It loads nothing.
    pub fn adjust(&mut self, entity: Entity, components: &str, faults: &Faults<'_>) -> Result<(), Failed> {
        let Context { world, scratch, .. } = &mut self.cx;
        scratch.reset();
        let mut merger = Merger::new(scratch);
        Document::new("", components.as_bytes(), scratch, faults)?.read(|top| {
            top.object(|key, value| world.merge_into((entity, key.text), value, &mut merger, &mut |_| Ok(())))
        })
    }

    /// A snapshot that is no larger than this moment needs, with its size in bytes. It cannot be taken again.
    pub fn keepsake(&mut self) -> Result<(Snapshot, usize), OutOfMemory> {
        let Context { world, scenes, assets, .. } = &mut self.cx;
        let notes = Notes { scene_changes: self.scene_changes, scenes, assets };
        let bytes = Archive::ENTRY_BYTES + notes.bytes() + world.image_bytes();
        let mut snapshot = Snapshot(Archive::new(world, bytes)?);
        self.snapshot(&mut snapshot);
        Ok((snapshot, bytes))
    }
}

/// A component's key and value, unless files cannot hold it. An id whose text is unknown is its hash.
fn member(value: Erased<'_>, assets: &Assets) -> Option<String> {
    let mut text = String::new();
    write!(text, "{}: ", quoted(value.name_in_files()?)).ok()?;
    let (mut printer, mut printed) = (Printer::new(&mut text), Ok(()));
    value.encode(&mut |token| {
        let id = match token {
            Token::Id(kind, hash) => AssetKind::from_name(kind).map(|kind| AssetId { kind, hash }),
            _ => None,
        };
        let own = |id: AssetId| OWN_NAMES.into_iter().find(|name| AssetId::new(id.kind, name) == id);
        let spelt = id.and_then(|id| assets.text(id).or(own(id)));
        printed = printed.and_then(|()| printer.put(spelt.map_or(token, Token::Text)));
    });
    printed.ok().map(|()| text)
}
