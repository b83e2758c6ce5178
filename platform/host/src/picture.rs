//! PNG files, in and out.

use crate::files::Stream;
use brimful_engine::platform::{Color, FileError, MAX_PICTURE_SIDE};
use image::codecs::png::{PngDecoder, PngEncoder};
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, Limits, RgbaImage,
};

/// The heap that a PNG's metadata may take. Its pixels are capped by [`MAX_PICTURE_SIDE`].
const MAX_METADATA_BYTES: u64 = 32 << 20;

pub(crate) fn decode(mut stream: impl Stream) -> Result<RgbaImage, FileError> {
    match image::guess_format(stream.fill_buf().map_err(FileError::unreadable)?) {
        Ok(ImageFormat::Png) => {}
        Ok(other) => {
            return Err(FileError::unreadable(format_args!(
                "it is {}, not PNG: export it as PNG",
                other.to_mime_type()
            )));
        }
        Err(_) => return Err(FileError::unreadable("it is not a PNG file: export it as PNG")),
    }
    let damaged = |error: ImageError| FileError::unreadable(format_args!("it is a damaged PNG: {error}"));
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_METADATA_BYTES);
    let decoder = PngDecoder::with_limits(stream, limits).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_PICTURE_SIDE {
        return Err(FileError::unreadable(format_args!(
            "it is {width}x{height}, over the limit of {MAX_PICTURE_SIDE} pixels a side"
        )));
    }
    DynamicImage::from_decoder(decoder).map(DynamicImage::into_rgba8).map_err(damaged)
}

/// A PNG file of `pixels`, which are rows of `width` with straight alpha.
///
/// # Panics
/// If `pixels` is not a whole number of rows, or is empty.
pub fn encode_png(width: u32, pixels: &[Color]) -> Vec<u8> {
    let (mut file, height) = (Vec::new(), pixels.len() as u32 / width);
    let encoded = PngEncoder::new(&mut file).write_image(
        bytemuck::cast_slice(pixels),
        width,
        height,
        ExtendedColorType::Rgba8,
    );
    encoded.expect("writing to memory cannot fail");
    file
}

/// The `frame_hash` of a picture.
pub fn hash_pixels(pixels: &[Color]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(pixels))
}
