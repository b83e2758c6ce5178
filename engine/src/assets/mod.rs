//! A game's content as plain data, found by id.
//!
//! State holds only an id's hash. What the hash stands for is a record in the scene region, so an asset
//! that has been released is simply not found. Each kind of asset has a module here that loads it.

#![forbid(unsafe_code)]

pub(crate) mod animations;
mod documents;
pub(crate) mod font;
mod frame;
mod id;
mod image;
mod in_play;
mod inspect;
mod loading;
pub(crate) mod machine;
pub(crate) mod map;
mod material;
mod palettes;
mod parts;
mod paths;
mod queue;
mod savings;
mod sheet;
pub mod sound;
mod strays;
mod texture;

pub use frame::Frame;
pub(crate) use id::mix;
pub use id::{
    AnimationsRef, ArchetypeRef, AssetId, AssetKind, ClipName, FontRef, FrameName, ImageRef, MachineRef,
    MapRef, MaterialRef, MusicRef, Name, Named, SceneRef, SheetRef, SoundRef,
};
pub(crate) use in_play::Deed;
pub(crate) use loading::{Loading, Origin, Path};
pub use material::Material;
pub(crate) use parts::PartMentions;
pub use queue::Owner;
pub(crate) use queue::{Request, Requests};
pub use savings::Savings;
pub use texture::TextureError;

use crate::json::Position;
use crate::memory::{Budget, Mark, OutOfMemory, Record, Region, Shortfall, Span, Stack, Table};
use bytemuck::{Pod, Zeroable};
use palettes::Palettes;

/// The longest id or name of an asset, in bytes.
pub const MAX_ID_BYTES: usize = 255;

/// Everything that the scenes on the stack have loaded.
#[derive(Debug)]
pub struct Assets {
    pub(crate) table: Table,
    pub(crate) sprites: Stack,
    pub(crate) palettes: Palettes,
    pub(crate) sound: Stack,
}

/// The heights of the three stacks that scenes load into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// Of [`Region::Scene`].
    pub scene: Mark,
    /// Of [`Region::Sprites`].
    pub sprites: Mark,
    /// Of [`Region::Sound`].
    pub sound: Mark,
}

impl Marks {
    /// As records and snapshots hold them.
    pub(crate) fn heights(self) -> [u32; 3] {
        [self.scene, self.sprites, self.sound].map(|mark| mark.bytes() as u32)
    }
}

/// The text behind a hash, and the first place that wrote it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Label {
    text: Span<u8>,
    file: Span<u8>,
    position: Position,
}

impl Record for Label {
    const TAG: [u8; 4] = *b"labl";
}

impl Assets {
    pub(crate) fn new(budget: &Budget, indexed: bool) -> Result<Self, OutOfMemory> {
        let stack = |region| Stack::new(region, budget.size(region));
        let table = Table::new(Region::Scene, budget.size(Region::Scene))?;
        Ok(Self {
            table,
            palettes: Palettes::new(indexed),
            sprites: stack(Region::Sprites)?,
            sound: stack(Region::Sound)?,
        })
    }

    /// The text of an id or a name, if a loaded file wrote it.
    pub fn text(&self, id: impl Into<AssetId>) -> Option<&str> {
        self.table.get::<Label>(id.into().hash).map(|label| self.str(label.text))
    }

    /// Whether a loaded file wrote `id` as this text. Faster than comparing [`Assets::text`].
    #[inline]
    pub(crate) fn is_labelled(&self, id: AssetId, text: &str) -> bool {
        self.table
            .get::<Label>(id.hash)
            .is_some_and(|label| self.table.stack.get(label.text) == text.as_bytes())
    }

    /// The first place that wrote an id.
    pub(crate) fn origin(&self, id: impl Into<AssetId>) -> Option<Origin<'_>> {
        self.table
            .get::<Label>(id.into().hash)
            .map(|label| Origin { file: self.str(label.file), position: label.position })
    }

    /// Remembers the text behind `id`, unless it is known already.
    pub(crate) fn label(&mut self, id: AssetId, text: &str, origin: Origin<'_>) -> Result<(), Shortfall> {
        if self.table.get::<Label>(id.hash).is_some() {
            return Ok(());
        }
        let file = self.store_path(origin.file)?;
        let text = self.table.stack.push_slice(text.as_bytes())?;
        self.table.insert(id.hash, Label { text, file, position: origin.position }).map(drop)
    }

    fn store_path(&mut self, path: &str) -> Result<Span<u8>, Shortfall> {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(transparent)]
        struct StoredPath(Span<u8>);
        impl Record for StoredPath {
            const TAG: [u8; 4] = *b"path";
        }
        let key = Name::new(path).hash();
        if let Some(&StoredPath(span)) = self.table.get(key) {
            return Ok(span);
        }
        let span = self.table.stack.push_slice(path.as_bytes())?;
        self.table.insert(key, StoredPath(span)).map(|_| span)
    }

    /// Text that was stored in the scene region.
    pub(crate) fn str(&self, span: Span<u8>) -> &str {
        str::from_utf8(self.table.stack.get(span)).unwrap_or_default()
    }

    /// The present heights.
    pub fn marks(&self) -> Marks {
        Marks { scene: self.table.stack.mark(), sprites: self.sprites.mark(), sound: self.sound.mark() }
    }

    /// Releases everything loaded since `marks`.
    pub(crate) fn rewind(&mut self, marks: Marks) {
        self.table.rewind(marks.scene);
        self.sprites.rewind(marks.sprites);
        self.sound.rewind(marks.sound);
    }
}
