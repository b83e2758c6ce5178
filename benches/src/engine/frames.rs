//! The rasteriser's soft workload as 10,000 entities: building its draw list, and a whole frame of play.

use crate::games::{Folder, assert_had_room};
use crate::raster::{self, Picture, Scene, workloads};
use crate::{Contender, Race};
use brimful_engine::prelude::*;
use brimful_framebuffer::{Level, reference};
use brimful_host::{Console, SoftwareRenderer, encode_png};
use serde_json::json;

/// A picture as a file holds it, with straight alpha.
pub fn straight(picture: &Picture) -> Vec<Color> {
    let divided = |&Color { r, g, b, a }: &Color| {
        let [r, g, b] = [r, g, b].map(|level| (f32::from(level) * 255.0 / f32::from(a)).round() as u8);
        Color::rgba(r, g, b, a)
    };
    picture.texels.iter().map(divided).collect()
}

/// The picture of each of a scene's sprites, and where its top left corner is.
pub fn sprites(scene: &Scene) -> impl Iterator<Item = (usize, [i32; 2])> {
    scene.quads.iter().map(|quad| {
        let corner = [quad.bounds.left, quad.bounds.top].map(i32::from);
        (scene.picture_of(quad), [0, 1].map(|axis| corner[axis] - (quad.origin[axis] >> 16)))
    })
}

/// What a scene should look like.
pub fn expected(scene: &Scene) -> Vec<Color> {
    let mut pixels = vec![Color::BLACK; usize::from(scene.screen.width) * usize::from(scene.screen.height)];
    reference::draw(&scene.list(), &mut pixels);
    pixels
}

/// A game that draws exactly `scene`.
pub fn game_of(scene: &Scene) -> Console {
    let entities = sprites(scene).map(|(picture, corner)| {
        let sprite = json!({"image": picture.to_string(), "pivot": [0, 0]});
        json!({"components": {"transform": {"position": corner}, "sprite": sprite}})
    });
    let main = json!({"background": "#203048", "entities": Vec::from_iter(entities)});
    let mut folder =
        Folder::new(workloads::SCREEN, json!({"entities": scene.quads.len()})).json("scenes/main.json", main);
    for (number, picture) in scene.pictures.iter().enumerate() {
        folder = folder
            .file(&format!("sprites/{number}.png"), encode_png(picture.size[0].into(), &straight(picture)));
    }
    let mut console = folder.boot(|_| {});
    assert!(console.draw() == expected(scene), "the entities draw another picture");
    assert_had_room(&console);
    console
}

fn soft_race() -> Race {
    (raster::rows().into_iter().find(|row| row.name == "raster/soft").expect("the soft row").prepare)()
}

pub fn draw_list() -> Race {
    let mut console = game_of(&workloads::soft());
    let ours = Contender::new("Brimful", move || console.engine.draw(1.0, |list| list.quads.len()));
    Race { ours, peers: vec![Contender { name: "Brimful rasterising it", ..soft_race().ours }] }
}

/// The calls of `brimful play --target framebuffer`, with its rasteriser held to one thread.
pub fn whole_frame() -> Race {
    let scene = workloads::soft();
    let (mut console, mut renderer) =
        (game_of(&scene), SoftwareRenderer::single_threaded(scene.screen, Level::new()));
    let ours = Contender::long("Brimful", move || {
        console.run(1);
        console.engine.draw(1.0, |list| renderer.draw(list));
    });
    let mut pixman = soft_race().peers.into_iter().find(|peer| peer.name == "pixman").expect("pixman");
    Race { ours, peers: vec![Contender::long(pixman.name, move || (pixman.run)())] }
}
