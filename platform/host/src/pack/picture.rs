//! A picture in the smaller of a cartridge's two forms. Both keep every pixel, the colour of clear ones included.

use brimful_engine::platform::cartridge::layout::{PictureHeader, RGBA_BITS};
use brimful_engine::platform::{Color, Picture, Pixels};
use bytemuck::{bytes_of, cast, cast_slice};
use std::collections::HashMap;

pub fn encode(picture: Picture<'_>) -> Vec<u8> {
    let count = picture.width as usize * picture.height as usize;
    let header = |colors: usize, bits| PictureHeader {
        width: (picture.width as u16).to_le_bytes(),
        height: (picture.height as u16).to_le_bytes(),
        colors: (colors as u32).to_le_bytes(),
        bits,
    };
    if let Some((palette, places)) = index(picture) {
        let bits = palette.len().next_power_of_two().ilog2().max(1) as u8;
        let mut packed = vec![0; Pixels::indexed_bytes(count, bits)];
        if size_of_val(&palette[..]) + packed.len() < count * size_of::<Color>() {
            for (first_bit, place) in (0..).step_by(bits.into()).zip(places) {
                let word = (u32::from(place) << (first_bit % 8)).to_le_bytes();
                packed[first_bit / 8..].iter_mut().zip(word).for_each(|(byte, added)| *byte |= added);
            }
            return [bytes_of(&header(palette.len(), bits)), cast_slice(&palette), &packed].concat();
        }
    }
    let mut encoded = bytes_of(&header(0, RGBA_BITS)).to_vec();
    encoded.extend(picture.colors().flat_map(cast::<_, [u8; 4]>));
    encoded
}

/// The colours in order of first use, and each pixel's place among them, unless there are too many.
fn index(picture: Picture<'_>) -> Option<(Vec<Color>, Vec<u16>)> {
    let (mut palette, mut known, mut last) = (Vec::new(), HashMap::<u32, usize>::new(), 0);
    let places = picture.colors().map(|color| {
        if palette.get(last) != Some(&color) {
            last = *known.entry(cast(color)).or_insert_with(|| {
                palette.push(color);
                palette.len() - 1
            });
        }
        u16::try_from(last).ok()
    });
    places.collect::<Option<_>>().map(|places| (palette, places))
}
