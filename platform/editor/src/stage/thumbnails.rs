//! A picture of each archetype, drawn by the engine when it first comes into view.

use super::{Look, Register, Stage};
use brimful_engine::app::Viewpoint;
use brimful_engine::graphics::Projection;
use brimful_engine::platform::{DrawList, Screen};
use brimful_engine::{Bounds, Color, Vec2};
use brimful_host::{GameFiles, SoftwareRenderer};
use egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};
use serde_json::json;
use std::collections::HashMap;

/// A larger archetype is reduced.
const LONGEST_SIDE: f32 = 160.0;

/// No file has this id, since hidden files are no part of a game.
const SCENE: &str = ".thumbnail";

pub(crate) struct Thumbnail {
    pub texture: TextureHandle,
    /// What it shows, from the entity's position.
    pub bounds: Bounds,
}

pub(crate) struct Thumbnails<'a> {
    register: Register<'a>,
    files: GameFiles,
    stage: Option<Stage<'a>>,
    /// Each with whether a file has changed since. It serves until it is drawn again.
    drawn: HashMap<String, (Option<Thumbnail>, bool)>,
    drawn_in_frame: Option<u64>,
}

impl<'a> Thumbnails<'a> {
    pub fn new(register: Register<'a>, files: GameFiles) -> Self {
        Self { register, files, stage: None, drawn: HashMap::new(), drawn_in_frame: None }
    }

    pub fn reset(&mut self, files: GameFiles) {
        (self.files, self.stage) = (files, None);
        self.drawn.values_mut().for_each(|(_, stale)| *stale = true);
    }

    /// There is none for an archetype that draws nothing. Only one is drawn in a frame, so that none takes long.
    pub fn get(&mut self, context: &Context, archetype: &str) -> Option<&Thumbnail> {
        if self.drawn.get(archetype).is_none_or(|&(_, stale)| stale) {
            context.request_repaint();
            let frame = Some(context.cumulative_frame_nr());
            if std::mem::replace(&mut self.drawn_in_frame, frame) != frame {
                let thumbnail = self.draw(context, archetype);
                self.drawn.insert(archetype.into(), (thumbnail, false));
            }
        }
        self.drawn.get(archetype)?.0.as_ref()
    }

    fn draw(&mut self, context: &Context, archetype: &str) -> Option<Thumbnail> {
        if self.stage.is_none() {
            self.stage = Stage::new(self.register, self.files.clone()).ok();
        }
        let (stage, scene) = (self.stage.as_mut()?, json!({"entities": [{"archetype": archetype}]}));
        stage.show(
            self.files.with_overlay([(format!("scenes/{SCENE}.json"), scene.to_string().into_bytes())]),
            SCENE,
            1,
        );
        let thing = *stage.things.first().filter(|thing| thing.look != Look::Marker)?;
        let zoom = (LONGEST_SIDE / (thing.bounds.max - thing.bounds.min).max_element()).min(1.0);
        let corner = (thing.bounds.min * zoom).floor();
        let size =
            ((thing.bounds.max * zoom).ceil() - corner).max(Vec2::ONE).min(Vec2::splat(LONGEST_SIDE + 2.0));
        let screen = Screen { width: size.x as u16, height: size.y as u16, ..Screen::default() };

        // A frame is opaque, so how clear a pixel is shows in how it differs over black and over white.
        let mut renderer = SoftwareRenderer::new(screen);
        let [dark, light] =
            stage.draw(Viewpoint { screen, projection: Projection { zoom, corner } }, |list| {
                [Color::BLACK, Color::WHITE].map(|background| {
                    renderer.draw(&DrawList { background, ..list.clone() });
                    renderer.pixels().to_vec()
                })
            });
        let pixels = dark.iter().zip(light).map(|(dark, light)| {
            Color32::from_rgba_premultiplied(dark.r, dark.g, dark.b, 255 - light.g.saturating_sub(dark.g))
        });
        let image = ColorImage::new([screen.width.into(), screen.height.into()], pixels.collect());
        let options = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
        let bounds = Bounds { min: corner / zoom - thing.origin, max: (corner + size) / zoom - thing.origin };
        Some(Thumbnail { texture: context.load_texture(archetype, image, options), bounds })
    }
}
