//! How one frame is cut out of its page and set upright.

use crate::assets::{Assets, Frame};
use crate::memory::Shortfall;
use crate::platform::Picture;

/// Numbers too large for these fields saturate, which is still far outside any picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub page: u32,
    /// The top left corner of the packed pixels on the page.
    pub corner: [i16; 2],
    /// Their upright size.
    pub packed: [u16; 2],
    /// Whether they lie turned 90 degrees clockwise.
    pub rotated: bool,
    /// Where they start in the untrimmed frame, which clips them.
    pub start: [i16; 2],
    pub full_size: [u16; 2],
}

impl Cut {
    /// An upright rectangle of a page that is the whole of its frame.
    pub fn plain(page: usize, corner: [i16; 2], size: [u16; 2]) -> Self {
        Self { page: page as u32, corner, packed: size, rotated: false, start: [0; 2], full_size: size }
    }

    /// Takes `padding` pixels off every side of the packed pixels.
    pub fn without_padding(self, padding: u16) -> Self {
        Self {
            corner: self.corner.map(|edge| edge.saturating_add_unsigned(padding)),
            packed: self.packed.map(|side| side - 2 * padding),
            ..self
        }
    }

    /// A rectangle of the untrimmed frame, as a frame of its own.
    pub fn part(self, corner: [i16; 2], full_size: [u16; 2]) -> Self {
        Self { start: [0, 1].map(|axis| self.start[axis].saturating_sub(corner[axis])), full_size, ..self }
    }

    pub fn lies_within(&self, page: Picture<'_>) -> bool {
        let [width, height] = self.packed.map(i64::from);
        let [across, down] = if self.rotated { [height, width] } else { [width, height] };
        let [left, top] = self.corner.map(i64::from);
        left.min(top) >= 0 && left + across <= page.width.into() && top + down <= page.height.into()
    }

    /// Stores the frame, which must lie within `page`.
    pub fn store(&self, assets: &mut Assets, page: Picture<'_>) -> Result<Frame, Shortfall> {
        let start = self.start.map(i32::from);
        let first = [0, 1].map(|axis| start[axis].clamp(0, self.full_size[axis].into()));
        let size = [0, 1].map(|axis| {
            let end = (start[axis] + i32::from(self.packed[axis])).min(self.full_size[axis].into());
            (end - first[axis]).max(0) as u16
        });
        let [skip_x, skip_y] = [0, 1].map(|axis| (first[axis] - start[axis]).max(0) as usize);
        let (width, [left, top]) = (page.width as usize, self.corner.map(|edge| edge as usize));
        let frame = if self.rotated {
            let right = left + usize::from(self.packed[1]);
            assets.store_pixels(size, |x, y| page.at((top + skip_x + x) * width + right - 1 - skip_y - y))
        } else {
            assets.store_pixels(size, |x, y| page.at((top + skip_y + y) * width + left + skip_x + x))
        }?;
        let trim = [0, 1].map(|axis| frame.trim[axis] + first[axis] as u16);
        Ok(Frame { trim, full_size: self.full_size, ..frame })
    }
}
