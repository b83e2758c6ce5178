//! Brimful's software rasteriser. [`Rasteriser`] draws exactly the pixels of [`reference::draw`], a vector
//! at a time, on any processor and with no heap call.
//!
//! ```text
//! display      hands a frame to an `embedded-graphics` display, a band at a time
//! scalar       the same pixels, for a processor with no vectors
//! rasteriser   cuts the screen into bands, and sends each quad down one of these paths:
//!   blit         quads that show their texture pixel for pixel
//!   upright      mirrored and scaled quads, and boxes
//!   sideways     the same, turned by a quarter
//!   affine       every other quad: texel by texel, in batches
//!   crowd        deep piles of opaque and cut-out sprites: front to back, each pixel once
//! sieve        which quads meet a band
//! cache        plain copies of indexed and swapped textures
//! filters      nearest and bilinear, for a column of an upright quad
//! texels       how each format is read
//! palette      how indices become colours, and colours are swapped
//! paint        how texels combine with the screen
//! colors       the arithmetic, on vectors of colours
//! instructions the little that is written for one processor
//! band         the rows being drawn
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod affine;
mod band;
mod blit;
mod cache;
mod colors;
mod crowd;
mod display;
mod filters;
mod instructions;
mod paint;
mod palette;
mod rasteriser;
pub mod reference;
mod scalar;
mod sideways;
mod sieve;
mod texels;
mod upright;

pub use display::{Bands, DrawRows};
pub use fearless_simd::Level;
pub use rasteriser::Rasteriser;
pub use scalar::ScalarRasteriser;
