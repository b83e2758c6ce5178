//! Loads clips: from an animations file, or straight from the tags of the sheet with the same id.
//!
//! Code can ask an animator for any of its clips, so naming one loads them all. Each clip is worked out here
//! into a plain list of steps, and playing it never looks at a name.

mod clip;
mod file;
mod pattern;

pub(crate) use clip::{Clip, Step};

use super::sheet::{Catalog, TagFrames};
use super::{
    AnimationsRef, AssetId, AssetKind, Assets, ClipName, FrameName, Loading, Named, Origin, Path, Request,
    SheetRef, mix,
};
use crate::json::{Failed, Nearest, Position, suggest};
use crate::memory::{Arena, Record, Span};
use crate::platform::clipped;
use bytemuck::{Pod, Zeroable};
use clip::{Builder, Settings};

/// The clips of one set of animations, in file order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Contents(Span<ClipName>);

impl Record for Contents {
    const TAG: [u8; 4] = *b"anim";
}

impl Assets {
    /// The clips of some loaded animations, in file order. [`Assets::text`] has their names.
    pub fn clips(&self, animations: AnimationsRef) -> &[ClipName] {
        self.table.get(animations.hash()).map_or(&[], |&Contents(clips)| self.table.stack.get(clips))
    }

    /// The frames of a loaded clip, once round, each with its sheet.
    pub fn clip_frames(
        &self,
        animations: AnimationsRef,
        clip: ClipName,
    ) -> impl Iterator<Item = (SheetRef, FrameName)> {
        let clip = self.clip(animations, clip).into_iter();
        clip.flat_map(|clip| self.table.stack.get(clip.steps).iter().map(|step| (clip.sheet, step.frame)))
    }

    /// A loaded clip. [`ClipName::NONE`] stands for the first.
    #[inline]
    pub(crate) fn clip(&self, animations: AnimationsRef, clip: ClipName) -> Option<&Clip> {
        self.table.get(mix(animations.hash(), clip.hash()))
    }
}

impl Loading<'_> {
    /// Loads `request`, and checks every other waiting request for the same animations.
    pub(crate) fn load_animations(&mut self, request: Request, scratch: &Arena) -> Result<(), Failed> {
        let asset = request.asset;
        let (parts, _) = self.take_parts::<ClipName>(request, scratch)?;
        if self.assets.table.get::<Contents>(asset.hash).is_none() {
            if self.find(asset)?.is_none()
                && let Some(sheet) = self.tagged_sheet(asset)?
            {
                self.load_tags(asset, sheet, scratch)?;
            } else {
                self.with_document(asset, scratch, |loading, document| {
                    file::read(loading, asset, &document, scratch)
                })?;
            }
        }
        let animations = bytemuck::cast(asset.hash);
        let mut result = Ok(());
        for &clip in parts.iter().filter(|&&clip| self.assets.clip(animations, clip).is_none()) {
            let described = Named::from(animations).describe(self.assets);
            let name = Named::from(clip).describe(self.assets);
            let nearest = self.nearest_clip(self.assets.clips(animations), self.assets.text(clip));
            let message = format_args!("the {described} have no {name}{nearest}");
            result = Err(self.fault_at_part(asset, clip.into(), message));
        }
        result
    }

    fn nearest_clip(&self, clips: &[ClipName], wanted: Option<&str>) -> Nearest {
        suggest(wanted.unwrap_or_default(), clips.iter().filter_map(|&clip| self.assets.text(clip)))
    }

    /// The sheet with the same id as some animations, if there is one.
    fn tagged_sheet(&mut self, animations: AssetId) -> Result<Option<AssetId>, Failed> {
        let id: Path = clipped(self.assets.text(animations).unwrap_or_default());
        let (sheet, origin) = (AssetId::new(AssetKind::Sheet, &id), self.assets.origin(animations));
        let Origin { file, position } = origin.unwrap_or(Origin::GAME);
        let file: Path = clipped(file);
        let labelled = self.assets.label(sheet, &id, Origin { file: &file, position });
        labelled.map_err(|short| self.shortfall(animations, short))?;
        Ok(self.find(sheet)?.map(|_| sheet))
    }

    fn load_tags(&mut self, animations: AssetId, sheet: AssetId, scratch: &Arena) -> Result<(), Failed> {
        let path = self.locate(sheet)?;
        let catalog = Catalog::read(self, sheet, &path, scratch)?;
        let mut builder = Builder::new(animations, sheet, &catalog, scratch);
        builder.add_tags(self, &path, true)?;
        builder.finish(self)
    }
}

impl Builder<'_, '_> {
    /// Makes a clip of each tag whose name is still free and that has any frames. TexturePacker lists nearly
    /// every frame of a sheet, so its lists are added only `with_lists`.
    fn add_tags(&mut self, loading: &mut Loading<'_>, file: &str, with_lists: bool) -> Result<(), Failed> {
        let catalog = self.catalog;
        for tag in catalog.tags.iter().filter(|tag| with_lists || matches!(tag.frames, TagFrames::Places(..)))
        {
            let name = ClipName::new(tag.name);
            if name.is_none() || self.has(loading, name) {
                continue;
            }
            self.picks.clear();
            self.pick_tag(tag).map_err(|short| loading.shortfall(self.animations, short))?;
            if !self.picks.is_empty() {
                let labelled =
                    loading.assets.label(name.into(), tag.name, Origin { file, position: Position::START });
                labelled.map_err(|short| loading.shortfall(self.animations, short))?;
                let settings =
                    Settings { direction: tag.direction, repeat: tag.repeat, ..Settings::default() };
                self.store(loading, name, settings)?;
            }
        }
        Ok(())
    }

    /// Settles the clip that plays when none is named: the first, or else all the frames of the sheet.
    fn finish(mut self, loading: &mut Loading<'_>) -> Result<(), Failed> {
        let animations = self.animations;
        let first =
            self.names.first().and_then(|&name| loading.assets.clip(bytemuck::cast(animations.hash), name));
        match first.copied() {
            Some(clip) => loading.store(animations, clip)?,
            None if self.catalog.len() == 0 => return Err(loading.report_empty_sheet(self.sheet)),
            None => {
                self.picks.clear();
                self.pick_places(0..self.catalog.len())
                    .map_err(|short| loading.shortfall(animations, short))?;
                self.store(loading, ClipName::NONE, Settings::default())?;
            }
        }
        let names = loading.assets.table.stack.push_slice(&self.names);
        loading.store(animations, Contents(names.map_err(|short| loading.shortfall(animations, short))?))
    }
}
