//! A copy of the whole game in memory: an image of the world, and notes on what it needs to have loaded.

use super::restore::{Parts, Source};
use crate::assets::{AssetId, AssetKind, Assets, Origin};
use crate::json::{Failed, Faults};
use crate::memory::OutOfMemory;
use crate::platform::Storage;
use crate::scene::{Place, Places, SceneStack};
use crate::world::{Archive, Image, MAX_SCENES, World};
use bytemuck::Pod;

/// Room for the game at one moment. It can be restored any number of times, to the engine that took it or to
/// another with the same types and budget.
pub struct Snapshot(pub(crate) Archive);

impl Snapshot {
    pub(crate) fn new(world: &World, assets: &Assets) -> Result<Self, OutOfMemory> {
        // Stray text takes less room here than in the scene region.
        let notes =
            size_of::<Stamp>() + MAX_SCENES * size_of::<Place>() + assets.table.stack.usage().capacity;
        Archive::new(world, Archive::ENTRY_BYTES + notes + world.most_image_bytes()).map(Self)
    }
}

/// The count of scene changes, the heights of the three stacks, and the count of scenes.
type Stamp = [u32; 5];

/// What goes beside an image: a stamp, the scenes, and each stray's hash, length and text.
#[derive(Clone, Copy)]
pub(crate) struct Notes<'a> {
    pub scene_changes: u64,
    pub scenes: &'a SceneStack,
    pub assets: &'a Assets,
}

impl Notes<'_> {
    pub fn bytes(self) -> usize {
        let mut bytes = 0;
        self.pieces(|piece| bytes += piece.len());
        bytes
    }

    pub fn write(self, mut room: &mut [u8]) {
        self.pieces(|piece| {
            room.split_off_mut(..piece.len()).into_iter().for_each(|room| room.copy_from_slice(piece))
        });
    }

    /// Whether nothing has been loaded or released since `image` was taken.
    pub fn still_hold_for(self, image: Image<'_>) -> bool {
        let (mut rest, mut equal) = (image.notes, true);
        self.pieces(|piece| equal &= rest.split_off(..piece.len()) == Some(piece));
        equal && rest.is_empty()
    }

    fn pieces(self, mut each: impl FnMut(&[u8])) {
        let ([scene, sprites, sound], places) = (self.assets.marks().heights(), self.scenes.places());
        each(bytemuck::bytes_of::<Stamp>(&[
            self.scene_changes as u32,
            scene,
            sprites,
            sound,
            places.len() as u32,
        ]));
        each(bytemuck::cast_slice(&places));
        for (hash, text) in self.assets.strays() {
            [&hash.to_ne_bytes(), &(text.len() as u32).to_ne_bytes()[..], text.as_bytes()]
                .into_iter()
                .for_each(&mut each);
        }
    }
}

/// An image as something to go back to.
pub(crate) struct Moment<'a> {
    pub image: Image<'a>,
    /// States that stay as they are.
    pub spared: &'a [&'static str],
}

impl Moment<'_> {
    /// The scenes, and the strays that follow them.
    fn split_notes(&self) -> (Places, &[u8]) {
        let mut rest = self.image.notes;
        let [.., scenes] = take::<Stamp>(&mut rest).unwrap_or_default();
        ((0..scenes).map_while(|_| take::<Place>(&mut rest)).collect(), rest)
    }
}

impl Source for Moment<'_> {
    fn places(&self) -> Places {
        self.split_notes().0
    }

    fn put_back(
        &self,
        parts: &mut Parts<'_>,
        _: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        let (Origin { file, position }, (_, mut strays)) = (Origin::GAME, self.split_notes());
        self.image.restore(parts.world, self.spared).map_err(|_| {
            faults.report(file, position, "the snapshot is of a game with other types or another budget")
        })?;
        while let (Some(hash), Some(length)) = (take(&mut strays), take::<u32>(&mut strays)) {
            let text = strays.split_off(..length as usize).and_then(|text| str::from_utf8(text).ok());
            parts
                .assets
                .label_stray(AssetId { kind: AssetKind::Name, hash }, text.unwrap_or_default(), Origin::GAME)
                .map_err(|short| faults.report_last(file, position, short.during("restoring a snapshot")))?;
        }
        Ok(())
    }
}

fn take<T: Pod>(bytes: &mut &[u8]) -> Option<T> {
    bytes.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
