//! Brimful's software rasteriser.

#![no_std]

pub mod reference;
