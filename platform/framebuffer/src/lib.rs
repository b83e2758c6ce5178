//! Brimful's software rasteriser. [`Rasteriser`] draws exactly the pixels of [`reference::draw`], a vector
//! at a time, on any processor and with no heap call.
//!
//! ```text
//! rasteriser   cuts the screen into bands, and sends each quad down one of these paths:
//!   upright      quads that are not turned or shrunk: whole rows of texels at a time
//!   affine       every other quad: texel by texel, in batches
//! texels       how each format is read
//! paint        how texels combine with the screen
//! colors       the arithmetic, on vectors of colours
//! band         the rows being drawn
//! ```

#![no_std]
#![forbid(unsafe_code)]

mod affine;
mod band;
mod colors;
mod paint;
mod rasteriser;
pub mod reference;
mod texels;
mod upright;

pub use fearless_simd::Level;
pub use rasteriser::Rasteriser;
