//! Builds a frame's draw list from the scenes that are shown.

use super::features::physics;
use super::{Context, Engine, Game, View};
use crate::assets::{MaterialRef, Path};
use crate::debug::Warnings;
use crate::graphics::{self, Canvas, Looks, Matrices, Projection, Space, Stage, Supplies};
use crate::input::Input;
use crate::json::{Failed, Faults, Position};
use crate::memory::Shortfall;
use crate::platform::{Color, DrawList, Screen, clipped};
use glam::Vec2;

/// Somewhere to look at a scene from, in place of its camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The size of the picture.
    pub screen: Screen,
    /// From the world to that picture.
    pub projection: Projection,
}

impl Viewpoint {
    /// Has the scene that `canvas` has begun seen from here, with the game's screen lying in the world where the scene's camera has it.
    fn adopt(viewpoint: Option<Self>, canvas: &mut Canvas<'_>, camera: Projection) {
        if let Some(Self { projection, .. }) = viewpoint {
            let zoom = projection.zoom / camera.zoom;
            let corner = (projection.corner - camera.corner * zoom).round();
            canvas.project(projection, Projection { zoom, corner });
        }
    }
}

impl Engine {
    /// Builds the draw list and lends it to `present`. `blend` is how far the display is from the state before
    /// the last tick (0) to the state after it (1). Drawing never changes state.
    pub fn draw<R>(&mut self, blend: f32, present: impl FnOnce(&DrawList<'_>) -> R) -> R {
        self.build_list(
            if self.jumped { 1.0 } else { blend },
            None,
            |warnings, shortfall, activity| warnings.shortfall(shortfall, activity),
            present,
        )
    }

    /// Builds a draw list only to report, as faults of the top scene, what it falls short of.
    pub fn check_frame(&mut self, faults: &Faults<'_>) -> Result<(), Failed> {
        let file: Path = clipped(format_args!("scenes/{}.json", self.scene_id()));
        let report = |_: &Warnings, shortfall: Shortfall, activity: &str| {
            faults.report(&file, Position::START, shortfall.during(activity));
        };
        self.build_list(1.0, None, report, |_| faults.result())
    }

    pub(super) fn build_list<R>(
        &mut self,
        blend: f32,
        viewpoint: Option<Viewpoint>,
        fell_short: impl Fn(&Warnings, Shortfall, &str),
        present: impl FnOnce(&DrawList<'_>) -> R,
    ) -> R {
        let Context {
            world,
            debug,
            config,
            assets,
            frame,
            scratch,
            glyphs,
            history,
            warnings,
            scenes,
            outputs,
            saves,
            ..
        } = &mut self.cx;
        let screen = viewpoint.map_or(config.screen, |viewpoint| viewpoint.screen);
        let changed_sprites = assets.sprites.take_changed();
        let (looks, mut matrices) = (world.state::<Looks>(), Matrices::default());
        let grade = looks
            .grade
            .or_else(|| looks.material(assets, scenes.grade()))
            .and_then(|grade| grade.color_matrix());
        let scenes = scenes.scenes();
        let input = Input::new(*world.state(), &config.bindings, warnings);
        let lowest = scenes.iter().rposition(|scene| !scene.look.show_below).unwrap_or(0);
        let background = scenes.get(lowest).and_then(|scene| scene.look.background).unwrap_or(Color::BLACK);
        loop {
            frame.reset();
            scratch.reset();
            glyphs.begin_list();
            let mut canvas = Canvas::new(
                Supplies {
                    screen,
                    assets,
                    glyphs,
                    looks: &looks,
                    matrices: &mut matrices,
                    swaps: heapless::Vec::new(),
                    scratch,
                    warnings,
                },
                frame,
            );
            // Only the top scene is moving.
            let blend_at = |level| if level + 1 == scenes.len() { blend } else { 1.0 };
            let shown = (scenes.iter().enumerate().skip(lowest))
                .map(|(level, scene)| (level, scene, Stage { world, history, blend: blend_at(level) }));
            for (level, scene, stage) in shown.clone() {
                world.viewing(level, || {
                    canvas.begin_scene(level, graphics::projection(stage), &scene.look.y_sorted_layers);
                    if viewpoint.is_some() {
                        Viewpoint::adopt(viewpoint, &mut canvas, graphics::projection(stage));
                        // Draw functions lay themselves out on the game's own screen.
                        return self
                            .game
                            .entity_painters
                            .iter()
                            .for_each(|painter| painter(&mut canvas, stage));
                    }
                    if let Some(veil) = scene.look.background.filter(|_| level > lowest) {
                        canvas.rect(Vec2::ZERO, canvas.size(), veil);
                    }
                    paint_scene(
                        &self.game,
                        &View { stage, assets, scene: scene.id, slots: &saves.slots, input },
                        &mut canvas,
                    );
                });
            }
            canvas.space(Space::World).layer(i16::MAX);
            debug.iter().for_each(|(outline, color)| canvas.outline(outline, color));
            outputs.paint(&mut canvas, assets);
            for (level, scene, stage) in shown {
                world.viewing(level, || {
                    canvas.begin_scene(level, graphics::projection(stage), &scene.look.y_sorted_layers);
                    Viewpoint::adopt(viewpoint, &mut canvas, graphics::projection(stage));
                    self.game.last_painters.iter().for_each(|painter| painter(&mut canvas, stage));
                });
            }
            if debug.shows_physics() {
                physics::paint_outlines(&mut canvas, Stage { world, history, blend }, assets);
            }
            let (quads, fitted, Supplies { glyphs, matrices, swaps, .. }) = canvas.finish();

            match glyphs.end_list() {
                Ok(true) => continue,
                Ok(false) => {}
                Err(shortfall) => fell_short(warnings, shortfall, "drawing one frame's text"),
            }
            if let Err(shortfall) = fitted {
                fell_short(warnings, shortfall, "building the draw list");
            }
            let Screen { width, height, .. } = screen;
            let background = background.premultiplied().with_alpha(255);
            let (sprites, text) = (assets.sprites.texels(changed_sprites), glyphs.texels());
            return present(&DrawList {
                width,
                height,
                background,
                quads,
                matrices: &matrices.0,
                swaps: &swaps,
                grade,
                sprites,
                text,
            });
        }
    }
}

fn paint_scene(game: &Game, view: &View<'_>, canvas: &mut Canvas<'_>) {
    game.entity_painters.iter().for_each(|painter| painter(canvas, view.stage));
    for painter in &game.painters {
        painter(view, canvas.space(Space::Screen).layer(i16::MAX));
        canvas.material(MaterialRef::NONE);
    }
}
