//! What storing frames one by one has saved.

use super::{Assets, Frame};
use crate::platform::Format;

/// Bytes of the sprite region that the loaded frames would take, and do not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Savings {
    /// By leaving out clear borders.
    pub trimmed_bytes: usize,
    /// By storing identical frames once.
    pub shared_bytes: usize,
    /// By storing a byte for each pixel, less what palettes and headers take.
    pub indexed_bytes: usize,
}

impl Assets {
    /// What has been saved on the frames that are loaded now.
    pub fn savings(&self) -> Savings {
        let area = |[width, height]: [u16; 2]| usize::from(width) * usize::from(height);
        let (mut savings, mut stored_bytes) = (Savings::default(), 0);
        for (_, frame) in self.table.iter::<Frame>() {
            let (whole, own) = (Format::Rgba.texel_bytes(), frame.style.format().texel_bytes());
            savings.trimmed_bytes += area(frame.full_size).saturating_sub(area(frame.size)) * whole;
            savings.indexed_bytes += area(frame.size) * (whole - own);
            stored_bytes += area(frame.size) * own;
        }
        let palette_bytes = self.extra_bytes(Format::Indexed);
        savings.indexed_bytes = savings.indexed_bytes.saturating_sub(palette_bytes);
        stored_bytes += palette_bytes + self.extra_bytes(Format::Rgba);
        Savings { shared_bytes: stored_bytes.saturating_sub(self.sprites.mark().bytes()), ..savings }
    }
}
