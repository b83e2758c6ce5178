//! Times the rasteriser alone on many kinds of frame, to show any that costs more than its neighbours, and
//! what its threads gain.

use brimful_benches::raster::{Recording, Scene, avx2_below_avx512, workloads};
use brimful_benches::{Contender, Sheets, fastest_times};
use brimful_engine::platform::{Blend, Color, Coverage, Filter, Format, Quad, Source, Style};
use brimful_framebuffer::Level;
use brimful_host::SoftwareRenderer;
use brimful_testkit::samples::Sample;
use clap::Parser;
use std::{error::Error, path::PathBuf, rc::Rc, time::Duration};
use workloads::{SCREEN, sprites};

/// Times the rasteriser on many kinds of frame. Build it with `--release`.
#[derive(Parser)]
struct Options {
    /// Run only the frames whose names contain one of these.
    filters: Vec<String>,
    /// Also draw the frames of the sheets in or below this folder.
    #[arg(long)]
    sheets: Option<PathBuf>,
}

/// 2,000 soft sprites of 32x32, each scaled, turned and then changed.
fn varied(scale: [f64; 2], degrees: f64, change: impl Fn(&mut Quad)) -> Scene {
    let mut scene = sprites(SCREEN, 0, 32, Coverage::Soft);
    (0..2000).for_each(|_| change(scene.scatter(scale, degrees.to_radians())));
    scene
}

fn solid(quad: &mut Quad) {
    quad.style = Style::new(Source::Solid, Format::Rgba, Coverage::Opaque);
    quad.tint = Color::hex(0x40c080).with_alpha(200).premultiplied();
}

fn frames(wanted: impl Fn(&str) -> bool) -> Vec<(String, Scene)> {
    let bilinear = |quad: &mut Quad| quad.style = quad.style.with_filter(Filter::Bilinear);
    let blended = |blend| varied([1.0; 2], 0.0, |quad| quad.style = quad.style.with_blend(blend));
    let mut graded = sprites(SCREEN, 0, 32, Coverage::Soft);
    graded.grade = Some(Scene::SEPIA);
    let mut mixed = varied([1.0; 2], 0.0, |_| {});
    let kinds = [varied([-1.0, 1.0], 0.0, |_| {}), blended(Blend::Add), varied([1.0; 2], 0.0, solid)];
    for (number, quad) in mixed.quads.iter_mut().enumerate() {
        *quad = kinds.get(mixed.rng.usize(..4)).map_or(*quad, |kind| kind.quads[number]);
    }
    let named = [
        ("table: cutout", workloads::cutout()),
        ("table: soft", workloads::soft()),
        ("table: bullets", workloads::bullets()),
        ("table: rotated", workloads::rotated()),
        ("table: tiles", workloads::tiles()),
        ("table: text", workloads::text()),
        ("style: empty", sprites(SCREEN, 0, 32, Coverage::Soft)),
        ("style: empty, graded", graded),
        ("style: plain", varied([1.0; 2], 0.0, |_| {})),
        ("style: tinted", varied([1.0; 2], 0.0, |quad| quad.tint = Color::hex(0xff8040))),
        ("style: add", blended(Blend::Add)),
        ("style: multiply", blended(Blend::Multiply)),
        ("style: matrix", varied([1.0; 2], 0.0, |quad| quad.matrix = 1)),
        ("style: four kinds, shuffled", mixed),
        ("shape: boxes", varied([1.0; 2], 0.0, solid)),
        ("shape: rows", varied([1.0, 1.0 / 32.0], 0.0, solid)),
        ("shape: lines", varied([6.0, 1.0 / 32.0], 30.0, solid)),
        ("map: flipped across", varied([-1.0, 1.0], 0.0, |_| {})),
        ("map: flipped down", varied([1.0, -1.0], 0.0, |_| {})),
        ("map: scale 0.5", varied([0.5; 2], 0.0, |_| {})),
        ("map: scale 0.75", varied([0.75; 2], 0.0, |_| {})),
        ("map: scale 1.5", varied([1.5; 2], 0.0, |_| {})),
        ("map: scale 2", varied([2.0; 2], 0.0, |_| {})),
        ("map: scale 4", varied([4.0; 2], 0.0, |_| {})),
        ("map: 90 degrees", varied([1.0; 2], 90.0, |_| {})),
        ("map: 90 degrees, scale 2", varied([2.0; 2], 90.0, |_| {})),
        ("map: 30 degrees", varied([1.0; 2], 30.0, |_| {})),
        ("bilinear: scale 1", varied([1.0; 2], 0.0, bilinear)),
        ("bilinear: scale 0.75", varied([0.75; 2], 0.0, bilinear)),
        ("bilinear: scale 2", varied([2.0; 2], 0.0, bilinear)),
        ("bilinear: 30 degrees", varied([1.0; 2], 30.0, bilinear)),
    ];
    let mut frames: Vec<_> = named.into_iter().map(|(name, scene)| (name.to_owned(), scene)).collect();
    let swap = |quad: &mut Quad| quad.style = quad.style.with_swap(1, Coverage::Opaque);
    let kinds: [(&str, &dyn Fn() -> Scene); _] = [
        ("cutout", &workloads::cutout),
        ("soft", &workloads::soft),
        ("bullets", &workloads::bullets),
        ("rotated", &workloads::rotated),
        ("tiles", &workloads::tiles),
        ("flipped across", &|| varied([-1.0, 1.0], 0.0, |_| {})),
        ("bilinear", &|| varied([2.0; 2], 0.0, bilinear)),
        ("swapped", &|| varied([1.0; 2], 0.0, swap)),
    ];
    for (kind, scene) in kinds {
        frames.push((format!("format: {kind}, RGBA"), scene()));
        frames.extend(
            [32, 64, 256]
                .map(|colors| (format!("format: {kind}, {colors} colours"), scene().indexed(colors))),
        );
    }
    frames.retain(|(name, _)| wanted(name));
    let mut add_sprites = |name: String, screen, count, side, coverage| {
        if wanted(&name) {
            frames.push((name, sprites(screen, count, side, coverage)));
        }
    };
    for coverage in [Coverage::Soft, Coverage::Cutout] {
        for side in [3, 7, 13, 17, 33, 63, 129, 500] {
            let count = (4_000_000 / usize::from(side).pow(2)).min(20_000);
            add_sprites(format!("size: {coverage:?} {side}"), SCREEN, count, side, coverage);
        }
        for screen @ [width, height] in [[480, 270], SCREEN, [1920, 1080]] {
            for count in [100, 1000, 10_000, 100_000] {
                add_sprites(format!("count: {coverage:?} {width}x{height}"), screen, count, 32, coverage);
            }
        }
    }
    frames
}

/// The samples' busiest frames, and those of the sheets in `folder`.
fn real_frames(
    wanted: impl Fn(&str) -> bool,
    folder: Option<PathBuf>,
) -> Result<Vec<(String, Recording)>, Box<dyn Error>> {
    let samples = [
        (Sample { name: "platformer", register: brimful_platformer::register }, "meadow"),
        (Sample { name: "shooter", register: brimful_shooter::register }, "boss"),
    ];
    let mut frames = Vec::new();
    for (sample, scene) in samples {
        let name = format!("sample: {}, from {scene}", sample.name);
        if wanted(&name) {
            frames.push((name, Recording::busiest(sample, scene)));
        }
    }
    let mut found = Vec::new();
    if let Some(folder) = folder {
        Sheets::find(&folder, &mut found).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    for sheets in &found {
        for (format, indexed) in [("RGBA", false), ("indexed", true)] {
            let name = format!("sheets: {}, {format}", sheets.name());
            if wanted(&name) {
                frames.push((name, Recording::scattered(sheets, indexed)?));
            }
        }
    }
    Ok(frames)
}

fn main() -> Result<(), Box<dyn Error>> {
    let Options { filters, sheets } = Options::parse();
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let real = real_frames(wanted, sheets)?;
    println!(
        "| Frame | Quads | One thread | A pixel of a quad's box | With AVX2 | With threads | Their gain |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let made_up = frames(wanted).into_iter().map(|(name, scene)| (name, Recording::of(&scene.list())));
    for (name, scene) in made_up.chain(real) {
        let scene = Rc::new(scene);
        let single = |level| SoftwareRenderer::single_threaded(scene.screen, level);
        let renderers = [
            Some(single(Level::new())),
            Some(SoftwareRenderer::new(scene.screen)),
            avx2_below_avx512().map(single),
        ];
        let contender = |mut renderer: SoftwareRenderer| {
            let scene = scene.clone();
            Contender::new("Brimful", move || scene.lend(|list| renderer.draw(list)))
        };
        let mut contenders: Vec<_> = renderers.into_iter().flatten().map(contender).collect();
        let times = fastest_times(&mut contenders, Duration::from_millis(200));
        let area = |quad: &Quad| {
            f64::from(quad.bounds.right - quad.bounds.left) * f64::from(quad.bounds.bottom - quad.bounds.top)
        };
        let pixels: f64 = scene.quads.iter().map(area).sum();
        let each = if pixels > 0.0 {
            format!("{:.0}ps", times[0].as_secs_f64() * 1e12 / pixels)
        } else {
            String::new()
        };
        let avx2 = times.get(2).map_or(String::new(), |time| format!("{time:.1?}"));
        let gain = times[0].div_duration_f64(times[1]);
        println!(
            "| {name} | {} | {:.1?} | {each} | {avx2} | {:.1?} | {gain:.2}x |",
            scene.quads.len(),
            times[0],
            times[1]
        );
    }
    Ok(())
}
