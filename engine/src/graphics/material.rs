//! Materials in play: those that code has set, the screen's grade, and the matrices of one draw list.

use crate::assets::{Assets, Material, MaterialRef};
use crate::platform::{Blend, ColorMatrix, Filter, Style};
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
}

impl Looks {
    pub fn material(&self, assets: &Assets, id: MaterialRef) -> Option<Material> {
        let set = self.set.iter().flatten().find(|(hash, _)| *hash == id.hash());
        set.map(|&(_, material)| material).or_else(|| assets.material(id))
    }
}

/// What a material does to a quad.
#[derive(Clone, Copy, Default)]
pub(super) struct Finish {
    filter: Filter,
    blend: Blend,
    pub matrix: u16,
}

impl Finish {
    #[inline]
    pub fn apply(self, style: Style) -> Style {
        if self.blend == Blend::Normal { style } else { style.with_blend(self.blend) }
            .with_filter(self.filter)
    }
}

/// The colour matrices of one draw list.
#[derive(Debug, Default)]
pub(crate) struct Matrices(pub heapless::Vec<ColorMatrix, MAX_MATRICES>);

impl Matrices {
    /// `None` if the list is full.
    pub(super) fn finish_of(&mut self, material: &Material) -> Option<Finish> {
        let mut number = |matrix| {
            let known = self.0.iter().position(|&other| other == matrix);
            known
                .or_else(|| self.0.push(matrix).ok().map(|()| self.0.len() - 1))
                .map(|index| index as u16 + 1)
        };
        Some(Finish {
            filter: material.filter,
            blend: material.blend,
            matrix: material.color_matrix().map_or(Some(0), &mut number)?,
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
        let super::Supplies { assets, looks, matrices, warnings, .. } = &mut self.supplies;
        let finish = looks.material(assets, id).map(|material| matrices.finish_of(&material));
        match finish {
            None if !id.is_none() => {
                warnings.not_loaded(id.hash(), crate::assets::Named::from(id).describe(assets))
            }
            Some(None) => warnings.once("matrices", |f| {
                write!(f, "this frame is over the limit of {MAX_MATRICES} colour matrices")
            }),
            _ => {}
        }
        finish.flatten().unwrap_or_default()
    }
}
