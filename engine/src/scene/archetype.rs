//! Archetype files, and the `components` object that they share with a scene's entities.

use super::sheetless;
use crate::assets::{AssetId, AssetKind, Loading, Origin, PartMentions};
use crate::json::{Document, Failed, Merger, Shape, Value};
use crate::memory::{Arena, Buffer, Shortfall};
use crate::world::{Draft, Persistent, Prototype, World};
use core::fmt;

/// How long a chain of `extends` can be.
const MAX_EXTENDS: usize = 64;

/// Builds archetypes and entities. A scene's file stays in scratch while it is read, so archetypes that it
/// meets on the way take turns in one buffer.
pub(super) struct Archetypes<'a> {
    pub draft: Draft<'a>,
    /// Where the last transform that was merged into the draft is in its file.
    pub transform_offset: Option<usize>,
    merger: Merger<'a>,
    file: Buffer<'a, u8>,
    scratch: &'a Arena,
}

enum Progress {
    Built(Prototype),
    /// This parent must be built first.
    Extends(AssetId),
}

impl<'a> Archetypes<'a> {
    pub fn new(world: &'a World, scratch: &'a Arena) -> Result<Self, Shortfall> {
        Ok(Self {
            draft: Draft::new(world, scratch)?,
            transform_offset: None,
            merger: Merger::new(scratch),
            file: Buffer::new(scratch),
            scratch,
        })
    }

    /// Starts the draft again as an archetype, which is loaded with its ancestors if need be. One with faults has
    /// them reported once, and stands as far as it could be read.
    #[inline]
    pub fn start_from(&mut self, loading: &mut Loading<'_>, archetype: AssetId) {
        let loaded = loading.assets.table.get(archetype.hash).copied();
        let prototype = loaded.unwrap_or_else(|| self.load_chain(loading, archetype));
        self.draft.clear();
        self.draft.inherit(prototype, &loading.assets.table.stack);
    }

    fn load_chain(&mut self, loading: &mut Loading<'_>, archetype: AssetId) -> Prototype {
        let mut chain = heapless::Vec::<AssetId, MAX_EXTENDS>::from([archetype]);
        let mut prototype = Prototype::EMPTY;
        while let Some(&current) = chain.last().filter(|_| !loading.faults.given_up()) {
            prototype = match self.load(loading, &chain) {
                Ok(Progress::Built(prototype)) => prototype,
                Ok(Progress::Extends(parent)) if chain.push(parent).is_ok() => continue,
                _ => Prototype::EMPTY,
            };
            // A shortfall ends the load by itself.
            let _ = loading.store(current, prototype);
            chain.pop();
        }
        prototype
    }

    /// Reads the last archetype of `chain`.
    fn load(&mut self, loading: &mut Loading<'_>, chain: &[AssetId]) -> Result<Progress, Failed> {
        let archetype = chain[chain.len() - 1];
        let path = loading.locate(archetype)?;
        loading.read_into(archetype, &path, &mut self.file)?;
        let document = Document::new(&path, &self.file, self.scratch, loading.faults)?;

        let mut extends = None;
        document.read(|top| {
            top.object(|key, value| match key.text {
                "extends" => {
                    extends = Some((value.offset(), value.string()?));
                    Ok(())
                }
                _ => Ok(()),
            })
        })?;
        self.draft.clear();
        if let Some((offset, id)) = extends {
            let parent = loading.note_id(&document, AssetKind::Archetype, id, offset)?;
            match (loading.assets.table.get(parent.hash), chain.iter().position(|&other| other == parent)) {
                (Some(&prototype), _) => self.draft.inherit(prototype, &loading.assets.table.stack),
                (None, Some(start)) => {
                    let names = chain[start..].iter().filter_map(|&link| loading.assets.text(link));
                    let cycle =
                        fmt::from_fn(|f| names.clone().try_for_each(|name| write!(f, "{name:?} extends ")));
                    return Err(
                        document.fault(offset, format_args!("`extends` goes in a cycle: {cycle}{id:?}"))
                    );
                }
                (None, None) if chain.len() == MAX_EXTENDS => {
                    return Err(document.fault(
                        offset,
                        format_args!("this chain of `extends` is over the limit of {MAX_EXTENDS}"),
                    ));
                }
                (None, None) => return Ok(Progress::Extends(parent)),
            }
        }

        // Faults here have been reported, and what could be read still serves to check the archetype's users.
        let _ = document.read(|top| {
            top.object(|key, value| match key.text {
                "extends" => Ok(()),
                "components" => {
                    merge_components(&mut self.draft, &mut self.merger, loading, value, &mut None)
                }
                "persistent" => value
                    .read::<bool>()
                    .map(|persistent| self.draft.set(persistent.then(Persistent::default))),
                _ => Err(value.unknown_key(key, ["extends", "components", "persistent"])),
            })
        });
        let prototype = self.draft.store(&mut loading.assets.table.stack);
        prototype.map(Progress::Built).map_err(|short| loading.shortfall(archetype, short))
    }

    /// Lays a `components` object over the draft.
    pub fn merge_components(
        &mut self,
        loading: &mut Loading<'_>,
        components: Value<'_, '_>,
    ) -> Result<(), Failed> {
        merge_components(&mut self.draft, &mut self.merger, loading, components, &mut self.transform_offset)
    }
}

fn merge_components(
    draft: &mut Draft<'_>,
    merger: &mut Merger<'_>,
    loading: &mut Loading<'_>,
    components: Value<'_, '_>,
    transform_offset: &mut Option<usize>,
) -> Result<(), Failed> {
    let document = components.document();
    let mut mentions = PartMentions::default();
    let merged = components.object(|key, value| {
        if key.text == "transform" {
            *transform_offset = (value.shape() == Shape::Object).then_some(value.offset());
        }
        draft.merge(key, value, merger, &mut |mention| {
            mentions.add(mention);
            loading.note(document, mention)
        })
    });
    mentions.note(loading, document, |each| draft.components().for_each(|value| value.ids(each)));
    for frame in sheetless::frames(draft) {
        if let Some(offset) = mentions.offset_of(frame.hash()) {
            loading
                .note_sheetless(frame, Origin { file: document.path(), position: document.position(offset) });
        }
    }
    merged
}
