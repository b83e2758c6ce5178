//! How a game reaches materials and the screen's grade. What it sets is state, and outlives scenes.

use crate::app::{Context, Game};
use crate::assets::{Material, MaterialRef};
use crate::graphics::{Looks, MAX_SET_MATERIALS, MAX_SET_SWAP_COLORS};
use crate::platform::Color;

pub(super) fn register(game: &mut Game) {
    game.state::<Looks>("looks");
}

impl Context {
    /// A material as code last set it, or else as its file gives it.
    pub fn material(&self, id: impl Into<MaterialRef>) -> Option<Material> {
        self.state::<Looks>().material(&self.assets, id.into())
    }

    /// Makes a material, or changes one for every sprite that uses it. It says whether there was room: at most
    /// [`MAX_SET_MATERIALS`] can be set at once.
    pub fn set_material(&self, id: impl Into<MaterialRef>, material: Material) -> bool {
        let id = id.into();
        self.unset_material(id);
        let set = self
            .state_mut::<Looks>()
            .set
            .iter_mut()
            .find(|slot| slot.is_none())
            .map(|slot| *slot = Some((id.hash(), material)));
        if set.is_none() {
            self.warnings.once("set_material", |f| {
                write!(f, "code has set more than the limit of {MAX_SET_MATERIALS} materials")
            });
        }
        set.is_some()
    }

    /// Has a material show the second of each pair of colours in place of the first, instead of the `swap` in
    /// its file, if it has one. It says whether there was room: at most [`MAX_SET_SWAP_COLORS`] pairs can be set
    /// at once, over all materials.
    pub fn set_swap(&self, id: impl Into<MaterialRef>, colors: &[(Color, Color)]) -> bool {
        let fits = self.state_mut::<Looks>().swaps.set(id.into(), colors);
        if !fits {
            self.warnings.once("set_swap", |f| {
                write!(f, "code has swapped more than the limit of {MAX_SET_SWAP_COLORS} colours")
            });
        }
        fits
    }

    /// Undoes [`Context::set_material`] and [`Context::set_swap`].
    pub fn reset_material(&self, id: impl Into<MaterialRef>) {
        let id = id.into();
        self.unset_material(id);
        self.set_swap(id, &[]);
    }

    fn unset_material(&self, id: MaterialRef) {
        self.state_mut::<Looks>()
            .set
            .iter_mut()
            .for_each(|slot| _ = slot.take_if(|(hash, _)| *hash == id.hash()));
    }

    /// Applies a material's colour fields to the whole screen, in place of the scene's own `grade`. `None`
    /// goes back to that.
    pub fn set_grade(&self, grade: Option<Material>) {
        self.state_mut::<Looks>().grade = grade;
    }

    /// Fades the whole screen towards `color`, by `amount` from 0 to 1, on top of the scene's own `grade`.
    pub fn fade(&self, color: Color, amount: f32) {
        let base = self.material(self.scenes.grade()).unwrap_or_default();
        self.set_grade(
            (amount > 0.0).then(|| Material { flash: Material::flash(color, amount).flash, ..base }),
        );
    }
}
