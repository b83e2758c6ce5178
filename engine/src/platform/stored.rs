//! One texture of a stack, as a tool looks at it.

use super::{Color, Format, Palette};

/// A texture where it lies.
#[derive(Clone, Copy, Debug)]
pub struct StoredTexture<'a> {
    /// What is in use of its stack.
    pub stack: &'a [u8],
    /// Of its first texel.
    pub offset: u32,
    /// In texels.
    pub size: [u16; 2],
    /// How they are stored.
    pub format: Format,
    /// What it is found by. For a picture, that is the hash of its id.
    pub key: u64,
}

impl<'a> StoredTexture<'a> {
    /// Its texels, in tight rows.
    pub fn bytes(&self) -> &'a [u8] {
        let length = usize::from(self.size[0]) * usize::from(self.size[1]) * self.format.texel_bytes();
        self.stack.get(self.offset as usize..self.offset as usize + length).unwrap_or_default()
    }

    /// The colours that its texels stand for, which are none unless it is [`Format::Indexed`].
    pub fn palette(&self) -> &'a [Color] {
        if self.format != Format::Indexed || self.bytes().is_empty() {
            return &[];
        }
        let Palette { offset, last } = Palette::of(self.stack, self.offset);
        bytemuck::cast_slice(&self.stack[offset as usize..][..(usize::from(last) + 1) * size_of::<Color>()])
    }

    /// Its premultiplied colours, in rows from the top.
    pub fn colors(&self) -> impl Iterator<Item = Color> + use<'a> {
        let (format, palette) = (self.format, self.palette());
        self.bytes().chunks_exact(format.texel_bytes()).map(move |texel| match format {
            Format::Rgba => bytemuck::pod_read_unaligned(texel),
            Format::Alpha => Color::rgba(texel[0], texel[0], texel[0], texel[0]),
            Format::Indexed => palette[usize::from(texel[0])],
        })
    }
}
