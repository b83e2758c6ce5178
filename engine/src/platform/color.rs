//! Colours, and the integer arithmetic on them that every target must match.

use bytemuck::{Pod, Zeroable};
use core::fmt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Red, green, blue and alpha, in that byte order. Written `#rrggbb` or `#rrggbbaa` in JSON.
///
/// Games give straight alpha. Texels and the tints of quads are [premultiplied](Color::premultiplied).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

impl Color {
    /// Opaque white, which as a tint changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);
    /// No colour at all.
    pub const CLEAR: Self = Self::rgba(0, 0, 0, 0);

    /// A colour from its four channels.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { r, g, b, a: 255 }
    }

    /// The same colour with another opacity.
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// The product of two channel levels, where 255 stands for one.
    #[inline]
    pub const fn mul(x: u8, y: u8) -> u8 {
        ((x as u32 * y as u32 + 127) / 255) as u8
    }

    /// Each channel multiplied by the same channel of `tint`.
    #[inline]
    pub const fn tinted(self, tint: Self) -> Self {
        Self {
            r: Self::mul(self.r, tint.r),
            g: Self::mul(self.g, tint.g),
            b: Self::mul(self.b, tint.b),
            a: Self::mul(self.a, tint.a),
        }
    }

    /// The colour `part` of the way, from 0 to 1, to `other`.
    #[inline]
    pub fn lerp(self, other: Self, part: f32) -> Self {
        let weight = ((part * 256.0) as u32).min(256);
        let mix =
            |from: u8, to: u8| ((u32::from(from) * (256 - weight) + u32::from(to) * weight + 128) >> 8) as u8;
        Self::rgba(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    /// Red, green and blue scaled by alpha.
    #[inline]
    pub const fn premultiplied(self) -> Self {
        if self.a == 255 { self } else { self.tinted(Self::rgba(self.a, self.a, self.a, 255)) }
    }

    /// Reads `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let value = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self::hex(value)),
            8 => Some(Self::hex(value >> 8).with_alpha(value as u8)),
            _ => None,
        }
    }

    /// `#rrggbbaa`, without the cost of `core::fmt`: every override of a sprite passes through here.
    fn spelling(self) -> [u8; 9] {
        let value = u32::from_be_bytes([self.r, self.g, self.b, self.a]);
        core::array::from_fn(|place| match place {
            0 => b'#',
            _ => b"0123456789abcdef"[(value >> (32 - 4 * place)) as usize & 15],
        })
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let spelling = self.spelling();
        let length = if self.a == 255 { 7 } else { 9 };
        serializer.serialize_str(str::from_utf8(&spelling[..length]).map_err(serde::ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Spelling;
        impl de::Visitor<'_> for Spelling {
            type Value = Color;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a colour such as \"#rrggbb\" or \"#rrggbbaa\"")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
                Color::parse(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
            }
        }
        deserializer.deserialize_str(Spelling)
    }
}

/// Mixes a premultiplied colour's channels: one row each for red, green and blue, with weights for
/// red, green, blue and alpha in which 256 stands for one. Alpha passes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct ColorMatrix(pub [[i16; 4]; 3]);

impl ColorMatrix {
    /// Changes nothing.
    pub const IDENTITY: Self = Self([[256, 0, 0, 0], [0, 256, 0, 0], [0, 0, 256, 0]]);

    /// The exact result that every target gives.
    pub fn apply(&self, color: Color) -> Color {
        let levels = [color.r, color.g, color.b, color.a].map(i32::from);
        let [r, g, b] = self.0.map(|row| {
            let sum: i32 = row.iter().zip(levels).map(|(&weight, level)| i32::from(weight) * level).sum();
            ((sum + 128) >> 8).clamp(0, levels[3]) as u8
        });
        Color { r, g, b, a: color.a }
    }
}
