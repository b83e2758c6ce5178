//! Text that state names and that no loaded file wrote: it outlived its scene, or came from a save.
//!
//! Loading the same scenes again would not bring it back, so it is kept on a list that snapshots copy.

use super::{AssetId, Assets, Label, Marks, Origin};
use crate::memory::{Record, Shortfall, Span};
use bytemuck::{Pod, Zeroable};

/// Every link is stored under this key, so the table always finds the newest that has not been released.
const NEWEST: u64 = 0x7374_7261_7973_2e2e;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    hash: u64,
    older: Span<Link>,
}

impl Record for Link {
    const TAG: [u8; 4] = *b"stry";
}

impl Assets {
    /// Remembers the text behind `id` as a stray, unless it is known already.
    pub(crate) fn label_stray(
        &mut self,
        id: AssetId,
        text: &str,
        origin: Origin<'_>,
    ) -> Result<(), Shortfall> {
        if id.hash == 0 || self.text(id).is_some() {
            return Ok(());
        }
        self.label(id, text, origin)?;
        let older = self.table.find(NEWEST).unwrap_or(Span::EMPTY);
        self.table.insert(NEWEST, Link { hash: id.hash, older }).map(drop)
    }

    /// The hash and the text of each stray.
    pub(crate) fn strays(&self) -> impl Iterator<Item = (u64, &str)> {
        core::iter::successors(self.table.get::<Link>(NEWEST), |link| {
            self.table.stack.get(link.older).first()
        })
        .filter_map(|link| Some((link.hash, self.str(self.table.get::<Label>(link.hash)?.text))))
    }

    /// The text of `id`, if rewinding to `marks` would release it.
    pub(crate) fn text_above(&self, id: AssetId, marks: Marks) -> Option<&str> {
        let label = self.table.get::<Label>(id.hash)?;
        (label.text.offset() as usize >= marks.scene.bytes()).then(|| self.str(label.text))
    }
}
