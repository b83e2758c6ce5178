//! What happens to a texel once it is fetched: matrix, tint and blend. Each common case is a type, so that
//! a kernel is compiled with only the steps that it needs; [`Any`] does the rest.

use crate::colors::{Colors, Matrix};
use brimful_engine::platform::{Blend, Color, ColorMatrix, Coverage, Quad, Source};
use fearless_simd::prelude::*;

/// The cheapest [`Paint`] that is right for a quad.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    Replace,
    Stamp,
    Over,
    Add,
    TintedStamp,
    TintedOver,
    TintedAdd,
    None,
}

impl Shortcut {
    /// Chooses for `quad`, taking its texels as they are stored, with no filter.
    #[inline(always)]
    pub fn of(quad: &Quad) -> Self {
        let coverage = match quad.style.source() {
            Source::Solid => Coverage::Opaque,
            _ => quad.style.coverage(),
        };
        match (quad.style.blend(), coverage, quad.tint == Color::WHITE) {
            _ if quad.matrix != 0 => Self::None,
            (Blend::Normal, Coverage::Opaque, true) => Self::Replace,
            (Blend::Normal, Coverage::Cutout, true) => Self::Stamp,
            (Blend::Normal, Coverage::Soft, true) => Self::Over,
            (Blend::Normal, Coverage::Opaque | Coverage::Cutout, _) if quad.tint.a == 255 => {
                Self::TintedStamp
            }
            (Blend::Normal, ..) => Self::TintedOver,
            (Blend::Add, _, true) => Self::Add,
            (Blend::Add, ..) => Self::TintedAdd,
            (Blend::Multiply, ..) => Self::None,
        }
    }
}

/// Combines texels with the screen. All but [`Replace`] leave it alone where a texel is clear.
pub trait Paint<S: Simd>: Copy {
    /// Takes what it needs from `quad`.
    fn new(simd: S, quad: &Quad, matrices: &[ColorMatrix]) -> Self;

    /// Whether it can paint a quad like the one it was chosen for, but with this tint.
    #[inline(always)]
    fn takes_tint(_: Color) -> bool {
        true
    }

    /// What the screen's `dst` becomes under `src`.
    fn apply(&self, src: Colors<S>, dst: S::u32s) -> S::u32s;
}

/// Defines a paint that needs nothing from its quad.
macro_rules! blend {
    ($(#[$doc:meta])* $name:ident, |$src:ident, $dst:pat_param| $result:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name;

        impl<S: Simd> Paint<S> for $name {
            #[inline(always)]
            fn new(_: S, _: &Quad, _: &[ColorMatrix]) -> Self {
                Self
            }

            #[inline(always)]
            fn takes_tint(tint: Color) -> bool {
                bytemuck::must_cast::<Color, u32>(tint) == u32::MAX
            }

            #[inline(always)]
            fn apply(&self, $src: Colors<S>, $dst: S::u32s) -> S::u32s {
                $result
            }
        }
    };
}

blend! {
    /// [`Blend::Normal`] for opaque texels.
    Replace, |src, _| src.packed
}
blend! {
    /// [`Blend::Normal`] for texels that are either opaque or clear.
    Stamp, |src, dst| src.packed.bitcast::<S::i32s>().simd_lt(0).select(src.packed, dst)
}
blend! {
    /// [`Blend::Normal`].
    Over, |src, dst| src.plus(Colors::new(dst).tinted(src.transparency())).packed
}
blend! {
    /// [`Blend::Add`].
    Add, |src, dst| src.plus(Colors::new(dst)).packed
}
blend! {
    /// [`Blend::Multiply`].
    Multiply, |src, dst| Colors::new(dst).tinted(src.plus(src.transparency())).packed
}

/// The quad's tint, and then `P`.
#[derive(Clone, Copy)]
pub struct Tinted<S: Simd, P>(Colors<S>, P);

impl<S: Simd, P: Paint<S>> Paint<S> for Tinted<S, P> {
    #[inline(always)]
    fn new(simd: S, quad: &Quad, matrices: &[ColorMatrix]) -> Self {
        Self(Colors::splat(simd, quad.tint), P::new(simd, quad, matrices))
    }

    #[inline(always)]
    fn apply(&self, src: Colors<S>, dst: S::u32s) -> S::u32s {
        self.1.apply(src.tinted(self.0), dst)
    }
}

/// Right for every quad: it decides on each step as it goes.
#[derive(Clone, Copy)]
pub struct Any<S: Simd> {
    matrix: Option<Matrix<S>>,
    tint: Option<Colors<S>>,
    blend: Blend,
}

impl<S: Simd> Paint<S> for Any<S> {
    #[inline(always)]
    fn new(simd: S, quad: &Quad, matrices: &[ColorMatrix]) -> Self {
        Self {
            matrix: match usize::from(quad.matrix) {
                0 => None,
                number => Some(Matrix::new(simd, &matrices[number - 1])),
            },
            tint: if quad.tint == Color::WHITE { None } else { Some(Colors::splat(simd, quad.tint)) },
            blend: quad.style.blend(),
        }
    }

    #[inline(always)]
    fn apply(&self, mut src: Colors<S>, dst: S::u32s) -> S::u32s {
        if let Some(matrix) = &self.matrix {
            src = src.transformed(matrix);
        }
        if let Some(tint) = self.tint {
            src = src.tinted(tint);
        }
        match self.blend {
            Blend::Normal => Over.apply(src, dst),
            Blend::Add => Add.apply(src, dst),
            Blend::Multiply => Multiply.apply(src, dst),
        }
    }
}
