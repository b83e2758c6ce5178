//! What tools ask of the loaded assets as a whole. It uses the heap.

use super::{AssetId, AssetKind, Assets, Frame, FrameName, Label, SheetRef, mix};
use crate::memory::Span;
use crate::platform::StoredTexture;
use alloc::format;
use alloc::string::String;

impl Assets {
    pub(crate) fn stored_textures(&self) -> impl Iterator<Item = StoredTexture<'_>> {
        let stack = self.sprites.get(Span::new(0, self.sprites.mark().bytes()));
        self.table.iter::<Frame>().map(move |(key, frame)| StoredTexture {
            stack,
            offset: frame.offset,
            size: frame.size,
            format: frame.style.format(),
            key,
        })
    }

    /// The picture, or the sheet and the frame, that a [`StoredTexture::key`] stands for. A tile has no name.
    pub fn texture_name(&self, key: u64) -> Option<String> {
        let in_sheet = |asset: AssetId| {
            let sheet: SheetRef = bytemuck::cast(asset.hash);
            let labels = self.table.iter::<Label>().map(|(_, label)| self.str(label.text));
            let mut names = labels.chain(self.frame_names(sheet)).chain(self.slice_names(sheet)).chain([""]);
            let frame = names.find(|name| mix(asset.hash, FrameName::new(name).hash()) == key)?;
            Some(format!("{} {frame}", self.text(asset)?))
        };
        let sheets = self.owners().map(|owner| owner.asset).filter(|asset| asset.kind == AssetKind::Sheet);
        let sheets = alloc::collections::BTreeMap::from_iter(sheets.map(|asset| (asset.hash, asset)));
        let picture = self.text(AssetId { kind: AssetKind::Image, hash: key });
        picture.map(String::from).or_else(|| sheets.into_values().find_map(in_sheet))
    }
}
