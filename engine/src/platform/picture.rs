//! A decoded picture, in the forms that a target can lend one.

use super::Color;

/// The longest side of a picture that a target must decode.
pub const MAX_PICTURE_SIDE: u32 = 8192;

/// A decoded picture.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// At most [`MAX_PICTURE_SIDE`].
    pub width: u32,
    /// At most [`MAX_PICTURE_SIDE`].
    pub height: u32,
    /// Rows from the top, with straight alpha.
    pub pixels: Pixels<'a>,
}

/// A picture's pixels, each of which can be read where it lies.
#[derive(Clone, Copy, Debug)]
pub enum Pixels<'a> {
    /// A colour for each pixel.
    Rgba(&'a [Color]),
    /// A place in a palette for each pixel.
    Indexed {
        /// A place past its end stands for [`Color::CLEAR`].
        palette: &'a [Color],
        /// The size of one place, from 1 to [`Pixels::MAX_BITS`].
        bits: u8,
        /// The places end to end, from the lowest bit of each byte up: [`Pixels::indexed_bytes`] in all.
        places: &'a [u8],
    },
}

impl Pixels<'_> {
    /// The widest place in a palette.
    pub const MAX_BITS: u8 = 16;

    /// The room that `count` places take. Three spare bytes let any of them be read as one word.
    pub const fn indexed_bytes(count: usize, bits: u8) -> usize {
        (count * bits as usize).div_ceil(8) + 3
    }
}

impl Picture<'_> {
    /// The pixel `index` places from the top left one, counting along the rows.
    ///
    /// # Panics
    /// It may if the picture has no such pixel.
    #[inline]
    pub fn at(&self, index: usize) -> Color {
        match self.pixels {
            Pixels::Rgba(colors) => colors[index],
            Pixels::Indexed { palette, bits, places } => {
                let first_bit = index * usize::from(bits);
                let word = places[first_bit / 8..].first_chunk().map_or(0, |&word| u32::from_le_bytes(word));
                let place = word >> (first_bit % 8) & ((1 << bits) - 1);
                palette.get(place as usize).copied().unwrap_or(Color::CLEAR)
            }
        }
    }

    /// Every pixel, in rows from the top.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        (0..self.width as usize * self.height as usize).map(|index| self.at(index))
    }
}
