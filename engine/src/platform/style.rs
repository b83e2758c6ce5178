//! How a quad's texels are stored, sampled and blended, with the exact arithmetic of each choice.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A quad's [`Source`], [`Format`], [`Coverage`], [`Blend`] and [`Filter`]: two bits each, from the lowest.
/// The top six are its [swap](Self::swap).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Style(u16);

impl Style {
    /// How many swaps one list can have.
    pub const MAX_SWAPS: usize = 63;

    /// A style that blends normally and takes the nearest texel.
    pub const fn new(source: Source, format: Format, coverage: Coverage) -> Self {
        Self(source as u16 | (format as u16) << 2 | (coverage as u16) << 4)
    }

    /// The same, with another blend.
    pub const fn with_blend(self, blend: Blend) -> Self {
        Self(self.0 & !(3 << 6) | (blend as u16) << 6)
    }

    /// The same, with another filter.
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self(self.0 & !(3 << 8) | (filter as u16) << 8)
    }

    /// The same, with another swap, from 0 to [`Self::MAX_SWAPS`]. The coverage is widened to at least
    /// `coverage`, which is that of the colours that the swap brings in.
    pub const fn with_swap(self, swap: usize, coverage: Coverage) -> Self {
        let (own, brought) = (self.0 >> 4 & 3, coverage as u16);
        Self(self.0 & 0b11_1100_1111 | (if own > brought { own } else { brought }) << 4 | (swap as u16) << 10)
    }

    /// 0 for none, else one more than an index into [`DrawList::swaps`](super::DrawList::swaps).
    pub const fn swap(self) -> usize {
        (self.0 >> 10) as usize
    }

    /// Where the texels are.
    pub const fn source(self) -> Source {
        match self.0 & 3 {
            0 => Source::Sprites,
            1 => Source::Text,
            _ => Source::Solid,
        }
    }

    /// How a texel is stored.
    pub const fn format(self) -> Format {
        match self.0 >> 2 & 3 {
            0 => Format::Rgba,
            1 => Format::Alpha,
            _ => Format::Indexed,
        }
    }

    /// Which alphas the texture holds.
    pub const fn coverage(self) -> Coverage {
        match self.0 >> 4 & 3 {
            0 => Coverage::Opaque,
            1 => Coverage::Cutout,
            _ => Coverage::Soft,
        }
    }

    /// How the quad combines with the screen.
    pub const fn blend(self) -> Blend {
        match self.0 >> 6 & 3 {
            0 => Blend::Normal,
            1 => Blend::Add,
            _ => Blend::Multiply,
        }
    }

    /// How texels are sampled.
    pub const fn filter(self) -> Filter {
        if self.0 >> 8 & 3 == 0 { Filter::Nearest } else { Filter::Bilinear }
    }
}

/// Where a quad's texels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// In [`DrawList::sprites`](super::DrawList::sprites).
    Sprites,
    /// In [`DrawList::text`](super::DrawList::text).
    Text,
    /// Nowhere: every texel is opaque white.
    Solid,
}

/// How a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Four bytes: a [`Color`](super::Color), premultiplied once it is in a stack.
    Rgba,
    /// One byte: white with that opacity, so all four premultiplied channels equal it.
    Alpha,
    /// One byte: a place in a [`Palette`](super::Palette). Only the sprite stack has these, and only the loader makes them.
    Indexed,
}

impl Format {
    /// The size of one texel.
    pub const fn texel_bytes(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Alpha | Self::Indexed => 1,
        }
    }
}

/// Which alphas a texture holds. It lets a target take a short cut, and never changes the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// Only 255.
    Opaque,
    /// Only 0 and 255.
    Cutout,
    /// Any.
    Soft,
}

impl Coverage {
    /// The narrowest that allows `alpha`.
    #[inline]
    pub const fn of(alpha: u8) -> Self {
        match alpha {
            255 => Self::Opaque,
            0 => Self::Cutout,
            _ => Self::Soft,
        }
    }
}

/// How a premultiplied colour `src` combines with the screen's `dst`. The screen's alpha stays 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    /// `dst = min(255, src + mul(dst, 255 - src.a))`
    #[default]
    Normal,
    /// `dst = min(255, src + dst)`
    Add,
    /// `dst = mul(dst, src + 255 - src.a)`
    Multiply,
}

/// How a texture is sampled at `(u, v)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// The texel at `(u >> 16, v >> 16)`.
    #[default]
    Nearest,
    /// A mix of four texels. With `s = u - 0x8000`, the columns are `s >> 16` and the next, both clamped to
    /// the texture, and the weight is `w = (s >> 8) & 255`; rows likewise. Each channel is mixed across and
    /// then down by `(first * (256 - w) + second * w + 128) >> 8`.
    Bilinear,
}
