//! The six frames on which the rasteriser is measured against its peers.

use super::Scene;
use brimful_engine::platform::{Blend, Coverage, Format};
use std::f64::consts::TAU;

/// The screen on which the targets are set.
pub const SCREEN: [u16; 2] = [1280, 720];

/// `count` sprites at their own size, of eight pictures.
pub fn sprites(screen: [u16; 2], count: usize, side: u16, coverage: Coverage) -> Scene {
    let mut scene = Scene::new(screen);
    scene.add_pictures(8, [side; 2], Format::Rgba, coverage);
    for _ in 0..count {
        scene.scatter([1.0; 2], 0.0);
    }
    scene
}

/// 10,000 sprites of 32x32 whose alpha is 0 or 255.
pub fn cutout() -> Scene {
    sprites(SCREEN, 10_000, 32, Coverage::Cutout)
}

/// 10,000 sprites of 32x32 with smooth alpha.
pub fn soft() -> Scene {
    sprites(SCREEN, 10_000, 32, Coverage::Soft)
}

/// 20,000 additive sprites of 16x16, in 16 tints.
pub fn bullets() -> Scene {
    let mut scene = sprites(SCREEN, 20_000, 16, Coverage::Soft);
    scene.quads.iter_mut().for_each(|quad| quad.style = quad.style.with_blend(Blend::Add));
    tint(scene)
}

/// 2,000 soft sprites of 32x32, at any angle and at scales from 0.5 to 2.
pub fn rotated() -> Scene {
    let mut scene = sprites(SCREEN, 0, 32, Coverage::Soft);
    for _ in 0..2000 {
        let (scale, radians) = (0.5 + 1.5 * scene.rng.f64(), scene.rng.f64() * TAU);
        scene.scatter([scale; 2], radians);
    }
    scene
}

/// Three scrolled layers of 16x16 tiles over the background colour: one opaque, and two with a cut-out tile in
/// 40% of their cells.
pub fn tiles() -> Scene {
    const KINDS: usize = 32;
    let mut scene = Scene::new(SCREEN);
    scene.add_pictures(KINDS, [16; 2], Format::Rgba, Coverage::Opaque);
    scene.add_pictures(KINDS, [16; 2], Format::Rgba, Coverage::Cutout);
    for (first, filled, scroll) in [(0, 1.0, [3, 5]), (KINDS, 0.4, [7, 10]), (KINDS, 0.4, [13, 2])] {
        for row in 0..=SCREEN[1] / 16 {
            for column in 0..=SCREEN[0] / 16 {
                if scene.rng.f64() < filled {
                    let centre = [(column, 0), (row, 1)]
                        .map(|(cell, axis)| f64::from(i32::from(cell) * 16 + 8 - scroll[axis]));
                    let picture = first + scene.rng.usize(..KINDS);
                    scene.place(picture, centre, [1.0; 2], 0.0);
                }
            }
        }
    }
    scene
}

/// 5,000 glyphs of 8x12, in 16 tints.
pub fn text() -> Scene {
    let mut scene = Scene::new(SCREEN);
    scene.add_pictures(95, [8, 12], Format::Alpha, Coverage::Soft);
    for _ in 0..5000 {
        scene.scatter([1.0; 2], 0.0);
    }
    tint(scene)
}

fn tint(mut scene: Scene) -> Scene {
    let tints = [(); 16].map(|()| scene.bright_color());
    for quad in &mut scene.quads {
        quad.tint = tints[scene.rng.usize(..tints.len())];
    }
    scene
}
