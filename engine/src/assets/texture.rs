//! Textures that code makes: frames that are neither trimmed nor shared, and so can be rewritten in place.

use super::{Assets, Frame, ImageRef};
use crate::memory::{Shortfall, Span};
use crate::platform::{Color, Coverage, Format, MAX_PICTURE_SIDE, Source, Style};
use core::fmt;

/// Why code could not make or change a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureError {
    /// A side is 0 or over [`MAX_PICTURE_SIDE`], or the pixels are not width times height texels.
    WrongSize,
    /// The format is [`Format::Indexed`], which only pictures from files can have.
    Indexed,
    /// There is no room for it.
    Full(Shortfall),
}

impl fmt::Display for TextureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongSize => {
                write!(f, "a texture needs sides of 1 to {MAX_PICTURE_SIDE} and one texel for each pixel")
            }
            Self::Indexed => f.write_str("a texture made by code must be RGBA or alpha, not indexed"),
            Self::Full(shortfall) => shortfall.during("making a texture").fmt(f),
        }
    }
}

impl core::error::Error for TextureError {}

impl Assets {
    /// Makes a texture from straight-alpha `pixels`, or rewrites it in place if its size and format are the same.
    pub(crate) fn set_texture(
        &mut self,
        image: ImageRef,
        size: [u16; 2],
        format: Format,
        pixels: &[u8],
    ) -> Result<(), TextureError> {
        if format == Format::Indexed {
            return Err(TextureError::Indexed);
        }
        let texels = usize::from(size[0]) * usize::from(size[1]);
        if texels == 0
            || size.iter().any(|&side| u32::from(side) > MAX_PICTURE_SIDE)
            || pixels.len() != texels * format.texel_bytes()
        {
            return Err(TextureError::WrongSize);
        }
        let mut frame = match self.repaintable(image, size, format) {
            Some(frame) => frame,
            None => self.reserve_texture(image, size, format).map_err(TextureError::Full)?,
        };
        let stored = self.sprites.get_mut(frame.bytes());
        stored.copy_from_slice(pixels);
        if format == Format::Rgba {
            bytemuck::cast_slice_mut::<u8, Color>(stored)
                .iter_mut()
                .for_each(|texel| *texel = texel.premultiplied());
        }
        let alphas = stored.iter().skip(format.texel_bytes() - 1).step_by(format.texel_bytes());
        frame.style = Style::new(
            Source::Sprites,
            format,
            alphas.map(|&alpha| Coverage::of(alpha)).max().unwrap_or(Coverage::Soft),
        );
        self.table.get_mut(image.hash()).into_iter().for_each(|record| *record = frame);
        Ok(())
    }

    /// Makes a texture what it is in `other`, where code made it.
    pub(crate) fn copy_texture(&mut self, image: ImageRef, other: &Self) -> Result<(), Shortfall> {
        let Some(&source) = other.image(image).filter(|frame| frame.made_by_code == 1) else { return Ok(()) };
        let frame = match self.repaintable(image, source.size, source.style.format()) {
            Some(frame) => frame,
            None => self.reserve_texture(image, source.size, source.style.format())?,
        };
        self.sprites.get_mut(frame.bytes()).copy_from_slice(other.sprites.get(source.bytes()));
        self.table.get_mut::<Frame>(image.hash()).into_iter().for_each(|record| record.style = source.style);
        Ok(())
    }

    fn repaintable(&self, image: ImageRef, size: [u16; 2], format: Format) -> Option<Frame> {
        let fits =
            |frame: &Frame| frame.made_by_code == 1 && frame.size == size && frame.style.format() == format;
        self.image(image).copied().filter(fits)
    }

    fn reserve_texture(
        &mut self,
        image: ImageRef,
        size: [u16; 2],
        format: Format,
    ) -> Result<Frame, Shortfall> {
        let mark = self.sprites.mark();
        let offset =
            self.reserve_texels(usize::from(size[0]) * usize::from(size[1]) * format.texel_bytes())?;
        let style = Style::new(Source::Sprites, format, Coverage::Soft);
        let frame = Frame {
            offset,
            size,
            trim: [0; 2],
            full_size: size,
            pivot: [0.5; 2],
            borders: [0; 4],
            style,
            made_by_code: 1,
        };
        self.table.insert(image.hash(), frame).map(|_| frame).inspect_err(|_| self.sprites.rewind(mark))
    }
}

impl Frame {
    fn bytes(&self) -> Span<u8> {
        Span::new(
            self.offset as usize,
            usize::from(self.size[0]) * usize::from(self.size[1]) * self.style.format().texel_bytes(),
        )
    }
}
