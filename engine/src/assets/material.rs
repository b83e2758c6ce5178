//! Materials: named looks, from `materials/ID.json` or from code.

use super::{AssetId, Assets, Loading, MaterialRef};
use crate::json::{Failed, Value};
use crate::memory::{Arena, Record, Span};
use crate::platform::{Blend, Color, ColorMatrix, ColorSwap, Filter, Palette};
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

/// How much red, green and blue add to brightness (ITU-R BT.709).
const LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// How a sprite is sampled, coloured and blended. Its colour fields apply in the order listed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Material {
    /// How texels are sampled.
    pub filter: Filter,
    /// How it combines with what is behind. Anything but `normal` takes the place of the sprite's own.
    pub blend: Blend,
    /// Rows for red, green and blue, each with weights for red, green and blue, then an offset from -1 to 1.
    pub matrix: [[f32; 4]; 3],
    /// Turns the colours round the colour wheel, in degrees: 120 takes red to green.
    pub hue: f32,
    /// How much colour is taken out, from 0 to 1.
    pub gray: f32,
    /// Mixes in this colour, by as much as its alpha: a flash on a sprite, or a fade on the screen.
    pub flash: Color,
}

impl Material {
    /// Changes nothing.
    pub const PLAIN: Self = Self {
        filter: Filter::Nearest,
        blend: Blend::Normal,
        matrix: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]],
        hue: 0.0,
        gray: 0.0,
        flash: Color::CLEAR,
    };

    /// Mixes in `color`, by `amount` from 0 to 1.
    pub fn flash(color: Color, amount: f32) -> Self {
        Self { flash: color.with_alpha((amount * 255.0 + 0.5) as u8), ..Self::PLAIN }
    }

    /// All the colour fields as one matrix, unless together they change nothing.
    pub(crate) fn color_matrix(&self) -> Option<ColorMatrix> {
        let turn = Mat3::from_axis_angle(Vec3::ONE.normalize(), self.hue.to_radians());
        let (gray, flash) = (self.gray.clamp(0.0, 1.0), f32::from(self.flash.a) / 255.0);
        let drain = Mat3::IDENTITY * (1.0 - gray) + Mat3::from_cols(LUMA, LUMA, LUMA).transpose() * gray;
        let after = drain * turn * (1.0 - flash);
        let mut columns: [Vec3; 4] =
            core::array::from_fn(|column| after * Vec3::from_array(self.matrix.map(|row| row[column])));
        columns[3] +=
            Vec3::from_array([self.flash.r, self.flash.g, self.flash.b].map(f32::from)) / 255.0 * flash;
        let matrix = ColorMatrix(core::array::from_fn(|row| {
            columns.map(|column| libm::roundf(column[row] * 256.0) as i16)
        }));
        (matrix != ColorMatrix::IDENTITY).then_some(matrix)
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// A material as the scene region holds it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stored {
    matrix: [[f32; 4]; 3],
    hue: f32,
    gray: f32,
    flash: Color,
    filter: u16,
    blend: u16,
    swap: Span<ColorSwap>,
}

impl Record for Stored {
    const TAG: [u8; 4] = *b"matl";
}

impl Assets {
    /// A material as its file gives it.
    pub fn material(&self, material: MaterialRef) -> Option<Material> {
        let &Stored { matrix, hue, gray, flash, filter, blend, .. } = self.table.get(material.hash())?;
        let filter = [Filter::Nearest, Filter::Bilinear][usize::from(filter)];
        Some(Material {
            filter,
            blend: [Blend::Normal, Blend::Add, Blend::Multiply][usize::from(blend)],
            matrix,
            hue,
            gray,
            flash,
        })
    }

    /// The colours that a material's file swaps.
    pub fn swap(&self, material: MaterialRef) -> &[ColorSwap] {
        self.table.get::<Stored>(material.hash()).map_or(&[], |stored| self.table.stack.get(stored.swap))
    }
}

impl Loading<'_> {
    pub(crate) fn load_material(&mut self, asset: AssetId, scratch: &Arena) -> Result<(), Failed> {
        let Material { mut filter, mut blend, mut matrix, mut hue, mut gray, mut flash } = Material::PLAIN;
        let mut swap = Swap::new();
        let members = |top: Value<'_, '_>| {
            top.object(|key, value| match key.text {
                "filter" => value.read().map(|read| filter = read),
                "blend" => value.read().map(|read| blend = read),
                "swap" => read_swap(value, &mut swap),
                "matrix" => value.read().map(|read| matrix = read),
                "hue" => value.read().map(|read| hue = read),
                "gray" => value.read().map(|read| gray = read),
                "flash" => value.read().map(|read| flash = read),
                _ => {
                    Err(value.unknown_key(key, ["filter", "blend", "swap", "matrix", "hue", "gray", "flash"]))
                }
            })
        };
        self.with_document(asset, scratch, |_, document| document.read(members))?;
        let swap = self.assets.table.stack.push_slice(&swap).map_err(|short| self.shortfall(asset, short))?;
        self.store(
            asset,
            Stored { matrix, hue, gray, flash, filter: filter as u16, blend: blend as u16, swap },
        )
    }
}

type Swap = heapless::Vec<ColorSwap, { Palette::MAX_COLORS }>;

/// Reads an object from colour to colour.
fn read_swap(value: Value<'_, '_>, swap: &mut Swap) -> Result<(), Failed> {
    let document = value.document();
    value.object(|key, value| {
        let fault = |message: &str| document.fault(key.offset, format_args!("{:?} {message}", key.text));
        match Color::parse(key.text) {
            None => Err(fault("is not a colour such as \"#rrggbb\" or \"#rrggbbaa\"")),
            Some(Color { a: 0, .. }) => Err(fault("is clear, and only visible colours can be swapped")),
            Some(from) if swap.iter().any(|earlier| earlier.from == from) => Err(fault("is swapped twice")),
            Some(from) => swap.push(ColorSwap { from, to: value.read()? }).map_err(|_| {
                let limit = Palette::MAX_COLORS;
                document.fault(key.offset, format_args!("this swap is over the limit of {limit} colours"))
            }),
        }
    })
}
