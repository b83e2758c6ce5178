//! The software rendering rows: the rasteriser on one thread against pixman, SDL2, tiny-skia and vello_cpu.
//! Every renderer clears and draws the whole frame, and its picture is checked before it is timed.

mod pixman_peer;
mod recording;
mod scene;
mod sdl_peer;
mod vector_peers;
pub mod workloads;

pub use recording::Recording;
pub use scene::{Picture, Scene};

use crate::{Contender, Race, Row};
use brimful_engine::platform::{Color, Quad};
use brimful_framebuffer::{Level, reference};
use brimful_host::SoftwareRenderer;
use fearless_simd::Simd;
use pixman_peer::Pixman;
use sdl_peer::{Encoding, Sdl};
use std::rc::Rc;
use vector_peers::{TinySkia, Vello};

/// The target for every workload on a processor without AVX-512.
const NARROW_TARGET: f64 = 2.5;

/// The six workloads at the machine's best SIMD level, and again with AVX2 if that level is AVX-512.
pub fn rows() -> Vec<Row> {
    let workloads = [
        ("cutout", 4.5, workloads::cutout as fn() -> Scene),
        ("soft", 4.0, workloads::soft),
        ("bullets", 4.5, workloads::bullets),
        ("rotated", 2.5, workloads::rotated),
        ("tiles", 3.7, workloads::tiles),
        ("text", 3.7, workloads::text),
    ];
    let best = Level::new();
    let narrower = avx2_below_avx512();
    let mut rows = Vec::new();
    for (name, target, scene) in workloads {
        let target = if narrower.is_some() { target } else { NARROW_TARGET };
        rows.push(Row::new(format!("raster/{name}"), target, move || race(scene(), best)));
    }
    if let Some(level) = narrower {
        for (name, _, scene) in workloads {
            rows.push(Row::new(format!("raster-avx2/{name}"), NARROW_TARGET, move || race(scene(), level)));
        }
    }
    rows
}

/// AVX2, on a processor that has AVX-512.
pub fn avx2_below_avx512() -> Option<Level> {
    core::cfg_select! {
        target_arch = "x86_64" => Level::new().as_avx512().and(Level::new().as_avx2()).map(Simd::level),
        _ => None,
    }
}

/// Draws one scene, over and over.
trait Renderer {
    fn draw(&mut self);

    /// The last frame, four bytes a pixel. The fourth is not compared.
    fn bytes(&self) -> Vec<u8>;
}

struct Ours(Rc<Scene>, SoftwareRenderer);

impl Renderer for Ours {
    fn draw(&mut self) {
        self.1.draw(&self.0.list());
    }

    fn bytes(&self) -> Vec<u8> {
        bytemuck::cast_slice(self.1.pixels()).to_vec()
    }
}

/// How far a picture may be from the reference's.
#[derive(Clone, Copy)]
struct Tolerance {
    /// In any channel, out of 255.
    levels: u8,
    /// The share of pixels that may be further off than that.
    strays: f64,
}

fn race(scene: Scene, level: Level) -> Race {
    const EXACT: Tolerance = Tolerance { levels: 0, strays: 0.0 };
    let scene = Rc::new(scene);
    let mut expected = vec![Color::BLACK; usize::from(scene.screen.width) * usize::from(scene.screen.height)];
    reference::draw(&scene.list(), &mut expected);
    let check = |name, tolerance, renderer| checked(name, tolerance, renderer, &expected);

    let upright = scene.quads.iter().all(is_upright);
    // Peers that divide by 256 lose a level or so at each of a pixel's layers, and those that sample in
    // floating point take the next texel at a few pixels of a turned sprite.
    let close = Tolerance { levels: 20, strays: if upright { 0.0 } else { 0.005 } };
    let mut peers = vec![
        check("pixman", if upright { EXACT } else { close }, Box::new(Pixman::new(&scene))),
        check("tiny-skia", close, Box::new(TinySkia::new(&scene))),
        check("vello_cpu", close, Box::new(Vello::new(&scene, None))),
    ];
    if !upright {
        peers.push(check("vello_cpu, hard edges", close, Box::new(Vello::new(&scene, Some(128)))));
    }
    for encoding in Encoding::ALL.into_iter().filter(|encoding| encoding.can_draw(&scene)) {
        peers.push(check(encoding.name(), close, Box::new(Sdl::new(&scene, encoding))));
    }
    let ours = Ours(scene.clone(), SoftwareRenderer::single_threaded(scene.screen, level));
    Race { ours: check("Brimful", EXACT, Box::new(ours)), peers }
}

fn checked(
    name: &'static str,
    tolerance: Tolerance,
    mut renderer: Box<dyn Renderer>,
    expected: &[Color],
) -> Contender {
    // The second frame shows whether the first is cleared away.
    renderer.draw();
    renderer.draw();
    let bytes = renderer.bytes();
    let drawn: &[Color] = bytemuck::cast_slice(&bytes);
    assert_eq!(drawn.len(), expected.len());
    let errors = drawn
        .iter()
        .zip(expected)
        .map(|(a, b)| a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b)));
    let strays = errors.clone().filter(|&error| error > tolerance.levels).count();
    assert!(
        strays as f64 <= tolerance.strays * expected.len() as f64,
        "{name} draws another picture: {strays} pixels are off by more than {}, and by up to {}",
        tolerance.levels,
        errors.max().unwrap_or(0),
    );
    Contender::new(name, move || renderer.draw())
}

/// Whether `quad` is a plain copy of part of its picture.
fn is_upright(quad: &Quad) -> bool {
    quad.step_x == [Quad::ONE, 0] && quad.step_y == [0, Quad::ONE]
}

/// The left, top, width and height of `quad`'s box.
fn screen_box(quad: &Quad) -> [i32; 4] {
    let bounds = quad.bounds;
    [bounds.left, bounds.top, bounds.right - bounds.left, bounds.bottom - bounds.top].map(i32::from)
}
