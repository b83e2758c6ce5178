//! Materials in play: those that code has set, the screen's grade, and the matrices and swaps of one draw list.

use super::swaps::SetSwaps;
use crate::assets::{Assets, Material, MaterialRef, Named};
use crate::platform::{Blend, ColorMatrix, ColorSwap, Coverage, Filter, Style};
use serde::{Deserialize, Serialize};

/// How many materials code can have set at once.
pub const MAX_SET_MATERIALS: usize = 16;

/// How many different colour matrices one frame can use.
pub const MAX_MATRICES: usize = 128;

/// The state of materials.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Looks {
    /// By hash alone: as an id, it would be taken to name a file.
    pub set: [Option<(u64, Material)>; MAX_SET_MATERIALS],
    pub grade: Option<Material>,
    #[serde(default)]
    pub swaps: SetSwaps,
}

impl Looks {
    pub fn material(&self, assets: &Assets, id: MaterialRef) -> Option<Material> {
        let set = self.set.iter().flatten().find(|(hash, _)| *hash == id.hash());
        let only_swaps = || (!self.swaps.of(id).is_empty()).then_some(Material::PLAIN);
        set.map(|&(_, material)| material).or_else(|| assets.material(id)).or_else(only_swaps)
    }

    fn swap<'a>(&'a self, assets: &'a Assets, id: MaterialRef) -> &'a [ColorSwap] {
        Some(self.swaps.of(id)).filter(|set| !set.is_empty()).unwrap_or_else(|| assets.swap(id))
    }
}

/// What a material does to a quad.
#[derive(Clone, Copy, Default)]
pub(super) struct Finish {
    filter: Filter,
    blend: Blend,
    pub matrix: u16,
    /// The swap's number, and the coverage of the colours that it brings in.
    swap: Option<(u8, Coverage)>,
}

impl Finish {
    #[inline]
    pub fn apply(self, style: Style) -> Style {
        let style = self.swap.map_or(style, |(number, coverage)| style.with_swap(number.into(), coverage));
        let style = if self.blend == Blend::Normal { style } else { style.with_blend(self.blend) };
        // Soft glyphs that are scaled or turned ask to be smoothed, whatever the material.
        if self.filter == Filter::Nearest { style } else { style.with_filter(self.filter) }
    }
}

/// The swaps of one draw list.
pub(crate) type Swaps<'a> = heapless::Vec<&'a [ColorSwap], { Style::MAX_SWAPS }>;

/// One more than the place of `item` in `list`, where it is added if need be. `None` if the list is full.
fn number_in<T: PartialEq, const N: usize>(list: &mut heapless::Vec<T, N>, item: T) -> Option<usize> {
    let known = list.iter().position(|other| *other == item);
    known.map(|index| index + 1).or_else(|| list.push(item).ok().map(|()| list.len()))
}

/// The colour matrices of one draw list.
#[derive(Debug, Default)]
pub(crate) struct Matrices(pub heapless::Vec<ColorMatrix, MAX_MATRICES>);

impl Matrices {
    /// `None` if the list is full.
    pub(super) fn finish_of(&mut self, material: &Material) -> Option<Finish> {
        Some(Finish {
            filter: material.filter,
            blend: material.blend,
            matrix: material.color_matrix().map_or(Some(0), |matrix| number_in(&mut self.0, matrix))? as u16,
            swap: None,
        })
    }
}

/// The materials that a canvas has lately worked out, so that a sprite rarely costs more than one comparison.
#[derive(Default)]
pub(super) struct RecentFinishes([(MaterialRef, Finish); 16]);

impl super::Canvas<'_> {
    /// Has later painting use a material, until the next call or the end of the draw function.
    /// [`MaterialRef::NONE`] is plain.
    #[inline]
    pub fn material(&mut self, material: impl Into<MaterialRef>) -> &mut Self {
        self.finish = self.finish_of(material.into());
        self
    }

    /// Paints with a material, unless it names nothing, and then goes back to the canvas's own.
    #[inline]
    pub(super) fn with_material(&mut self, material: MaterialRef, paint: impl FnOnce(&mut Self)) {
        let before = self.finish;
        if !material.is_none() {
            self.material(material);
        }
        paint(self);
        self.finish = before;
    }

    #[inline]
    fn finish_of(&mut self, id: MaterialRef) -> Finish {
        let slot = id.hash() as usize % self.recent_finishes.0.len();
        if self.recent_finishes.0[slot].0 != id {
            self.recent_finishes.0[slot] = (id, self.work_out_finish(id));
        }
        self.recent_finishes.0[slot].1
    }

    fn work_out_finish(&mut self, id: MaterialRef) -> Finish {
        let super::Supplies { assets, looks, matrices, swaps, warnings, .. } = &mut self.supplies;
        let finish = looks.material(assets, id).map(|material| matrices.finish_of(&material));
        match finish {
            None => warnings.missing(Named::from(id), assets),
            Some(None) => warnings.once("matrices", |f| {
                write!(f, "this frame is over the limit of {MAX_MATRICES} colour matrices")
            }),
            _ => {}
        }
        let colors = looks.swap(assets, id);
        let swap = colors.iter().map(|color| Coverage::of(color.to.a)).max().and_then(|coverage| {
            let number = number_in(swaps, colors);
            if number.is_none() {
                let limit = Style::MAX_SWAPS;
                warnings.once("swaps", |f| write!(f, "this frame is over the limit of {limit} colour swaps"));
            }
            Some((number? as u8, coverage))
        });
        Finish { swap, ..finish.flatten().unwrap_or_default() }
    }
}
