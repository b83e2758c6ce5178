//! Views a font: the text of `--text`, or a specimen.

use super::picture::{camera_over, pan_and_zoom};
use super::subject::{Subject, WINDOW};
use super::{Gallery, Viewer};
use anyhow::Result;
use brimful_engine::assets::FontRef;
use brimful_engine::platform::Platform;
use brimful_engine::prelude::*;
use serde_json::{Value, json};

const SENTENCE: &str = "Wavy jackdaws flap over my big quartz throne.";

/// The sizes at which an outline font is shown. The last is also that of `--text`.
const OUTLINE_SIZES: [f32; 5] = [10.0, 12.0, 16.0, 24.0, 32.0];

/// How many of a font's characters a specimen lists.
const CHARACTERS_SHOWN: usize = 256;

/// Room for glyphs that overhang their line, in pixels.
const OVERHANG: f32 = 128.0;

/// The background that is left around a written picture, in pixels.
const MARGIN: usize = 8;

pub(super) const VIEWER: Viewer = Viewer { write, show };

/// Blocks of text, one below another.
struct Specimen {
    entities: Vec<Value>,
    size: Vec2,
}

impl Specimen {
    fn of(subject: &Subject<'_>) -> Result<Self> {
        let loader = json!({"entities": [{"components": {"text": {"style": {"font": subject.id}}}}]});
        subject.headless([1, 1], loader, &|_| {}, |engine, _| Self::lay_out(subject, engine.context()))
    }

    fn lay_out(subject: &Subject<'_>, cx: &Context) -> Self {
        let font = FontRef::new(&subject.id);
        // A bitmap font is sharp only at its own size, and a list may hold one.
        let has_one_size = subject.path.ends_with(".fnt") || subject.path.ends_with(".json");
        let sizes: &[f32] = if has_one_size { &[0.0] } else { &OUTLINE_SIZES };
        let (largest, page_width) = (sizes[sizes.len() - 1], f32::from(WINDOW[0]) - 2.0 * MARGIN as f32);
        let mut specimen = Self { entities: Vec::new(), size: Vec2::ZERO };
        let mut add = |text: &str, size: f32, wrap: f32| {
            let taken = cx.measure_text(text, &TextStyle { font, size, wrap, ..TextStyle::DEFAULT }).size;
            specimen.entities.push(json!({"components": {
                "transform": {"position": [OVERHANG, OVERHANG + specimen.size.y]},
                "text": {"value": text, "space": "world", "style": {"font": subject.id, "size": size, "wrap": wrap}},
            }}));
            specimen.size = vec2(specimen.size.x.max(taken.x), specimen.size.y + taken.y);
        };
        let has = |&letter: &char| cx.assets().has_glyph(font, letter);
        if let Some(text) = &subject.arguments.text {
            add(text, largest, 0.0);
        } else {
            if SENTENCE.chars().filter(|letter| letter.is_alphabetic()).all(|letter| has(&letter)) {
                sizes.iter().for_each(|&size| add(SENTENCE, size, page_width));
            }
            let visible = ('!'..=char::MAX).filter(|letter| !letter.is_control() && !letter.is_whitespace());
            let characters: Vec<_> = visible.filter(has).take(CHARACTERS_SHOWN).map(String::from).collect();
            // A zero-width space lets a line end after any of them.
            add(&characters.join("\u{200b}"), largest, page_width);
        }
        specimen
    }
}

fn write(subject: &Subject<'_>, gallery: &mut Gallery) -> Result<()> {
    let Specimen { entities, size } = Specimen::of(subject)?;
    let screen = (size + 2.0 * OVERHANG).ceil().to_array().map(|side| side as u16);
    let (width, pixels) =
        subject.headless(screen, json!({"entities": entities}), &|_| {}, |engine, target| {
            engine.draw(1.0, |list| target.present(list));
            cropped(target.pixels(), engine.config().screen.width.into())
        })?;
    gallery.add_picture(&subject.name, width as u32, &pixels)
}

/// The width and pixels of the part of a picture that differs from its corner, with a margin.
fn cropped(pixels: &[Color], width: usize) -> (usize, Vec<Color>) {
    let inked = || (0..pixels.len()).filter(|&index| pixels[index] != pixels[0]);
    let span = |place: &dyn Fn(usize) -> usize, length: usize| {
        let [first, last] =
            [inked().map(place).min(), inked().map(place).max()].map(Option::unwrap_or_default);
        first.saturating_sub(MARGIN)..(last + 1 + MARGIN).min(length)
    };
    let (columns, rows) =
        (span(&|index| index % width, width), span(&|index| index / width, pixels.len() / width));
    (columns.len(), rows.flat_map(|y| &pixels[y * width..][columns.clone()]).copied().collect())
}

fn show(subject: &Subject<'_>) -> Result<()> {
    let Specimen { mut entities, size } = Specimen::of(subject)?;
    let mut camera = camera_over(Vec2::splat(OVERHANG), size);
    // Each size is to be seen as a game would show it.
    camera["camera"]["zoom"] = json!(1);
    entities.push(json!({"components": camera}));
    subject.show(json!({"entities": entities}), &|game| {
        game.system(pan_and_zoom);
    })
}
