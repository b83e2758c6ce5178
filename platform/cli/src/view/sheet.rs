//! Views a sheet or an animations file.

use super::picture::camera_over;
use super::subject::Subject;
use super::{Gallery, Viewer};
use anyhow::Result;
use brimful_engine::app::Engine;
use brimful_engine::assets::{AnimationsRef, AssetKind, Assets, ClipName, SheetRef};
use brimful_engine::graphics::animation::Animator;
use brimful_engine::platform::Platform;
use brimful_engine::prelude::*;
use brimful_host::Headless;
use serde_json::{Value, json};
use std::sync::Arc;

/// Frames are drawn many at a time, on a screen with at least this side.
const PROOF_SIDE: u32 = 512;

/// Fewer than the default budget has entities.
const FRAMES_AT_ONCE: usize = 1024;

pub(super) const VIEWER: Viewer = Viewer { write, show };

/// One frame to look at.
struct Still {
    name: String,
    sprite: Sprite,
    size: Vec2,
}

/// A clip, or a list of frames that does not play.
struct Group {
    name: String,
    clip: Option<ClipName>,
    stills: Vec<Still>,
}

fn still(assets: &Assets, name: String, sprite: Sprite) -> Option<Still> {
    let size = sprite.frame(assets)?.size();
    size.cmpgt(Vec2::ZERO).all().then_some(Still { name, sprite, size })
}

/// A sheet's frames, and then its slices.
fn lists(assets: &Assets, id: &str) -> [Group; 2] {
    let sheet = SheetRef::new(id);
    let group = |title: &str, names: &mut dyn Iterator<Item = &str>| Group {
        name: title.into(),
        clip: None,
        stills: names
            .filter_map(|name| still(assets, name.into(), Sprite::from_sheet(sheet, name)))
            .collect(),
    };
    [group("frames", &mut assets.frame_names(sheet)), group("slices", &mut assets.slice_names(sheet))]
}

fn clips(assets: &Assets, id: &str) -> Vec<Group> {
    let animations = AnimationsRef::new(id);
    let named = assets.clips(animations);
    let group = |&clip: &ClipName| {
        let name = assets.text(clip).unwrap_or("all frames");
        let stills =
            assets.clip_frames(animations, clip).enumerate().filter_map(|(place, (sheet, frame))| {
                still(assets, format!("{name}/{place}"), Sprite::from_sheet(sheet, frame))
            });
        Group { name: name.into(), clip: Some(clip), stills: stills.collect() }
    };
    if named.is_empty() { &[ClipName::NONE] } else { named }.iter().map(group).collect()
}

fn write(subject: &Subject<'_>, gallery: &mut Gallery) -> Result<()> {
    let scene = json!({"preload": [subject.path]});
    let stills: Vec<Still> = subject.headless([1, 1], scene.clone(), &|_| {}, |engine, _| {
        let [frames, _] = lists(engine.assets(), &subject.id);
        let of_clips = clips(engine.assets(), &subject.id).into_iter().flat_map(|clip| clip.stills);
        frames.stills.into_iter().chain(of_clips).collect()
    })?;
    let screen = stills.iter().fold(Vec2::splat(PROOF_SIDE as f32), |most, still| most.max(still.size));
    let size = screen.to_array().map(|side| side as u16);
    // The same files have already loaded, and the sprites are well within the budget, so this runs once.
    subject.headless(size, scene, &|_| {}, |engine, target| {
        let mut rest = stills.as_slice();
        while !rest.is_empty() {
            let corners = lay_out(rest, screen);
            write_screenful(engine, target, rest.iter().zip(corners.iter().copied()), gallery)?;
            rest = &rest[corners.len()..];
        }
        Ok(())
    })?
}

/// The corners of as many of `stills` as fit on the screen, in rows.
fn lay_out(stills: &[Still], screen: Vec2) -> Vec<Vec2> {
    let (mut pen, mut row_bottom) = (Vec2::ZERO, 0.0f32);
    let place = |still: &Still| {
        let corner = if pen.x + still.size.x > screen.x { vec2(0.0, row_bottom) } else { pen };
        (pen, row_bottom) = (corner + vec2(still.size.x, 0.0), row_bottom.max(corner.y + still.size.y));
        (row_bottom <= screen.y).then_some(corner)
    };
    stills.iter().take(FRAMES_AT_ONCE).map_while(place).collect()
}

fn write_screenful<'a>(
    engine: &mut Engine,
    target: &mut Headless,
    placed: impl Iterator<Item = (&'a Still, Vec2)> + Clone,
    gallery: &mut Gallery,
) -> Result<()> {
    let mut entities = Vec::new();
    for (still, corner) in placed.clone() {
        let sprite = Sprite { pivot: Some(Vec2::ZERO), ..still.sprite };
        entities.push(engine.context().world.spawn((sprite, Transform::at(corner)))?);
    }
    engine.draw(1.0, |list| target.present(list));
    entities.into_iter().for_each(|entity| _ = engine.context().despawn(entity));
    for (still, corner) in placed {
        let [[left, top], [width, height]] =
            [corner, still.size].map(|it| it.to_array().map(|it| it as usize));
        let rows = target.pixels().chunks(engine.config().screen.width.into()).skip(top).take(height);
        let pixels: Vec<_> = rows.flat_map(|row| &row[left..left + width]).copied().collect();
        gallery.add_picture(&still.name, width as u32, &pixels)?;
    }
    Ok(())
}

fn show(subject: &Subject<'_>) -> Result<()> {
    let scene = |camera: Value| {
        let animations = format!("{}/{}.json", AssetKind::Animations.folder_and_endings().0, subject.id);
        json!({"preload": [subject.path, animations], "entities": [
            {"name": "subject", "components": {"transform": {}, "sprite": {}, "animator": {}}},
            {"components": camera},
        ]})
    };
    let groups: Arc<[Group]> = subject.headless([1, 1], scene(json!({})), &|_| {}, |engine, _| {
        let all = lists(engine.assets(), &subject.id).into_iter().chain(clips(engine.assets(), &subject.id));
        all.filter(|group| !group.stills.is_empty()).collect()
    })?;
    let stills = groups.iter().flat_map(|group| &group.stills);
    let largest = stills.fold(Vec2::ONE, |most, still| most.max(still.size));
    let animations = AnimationsRef::new(&subject.id);
    subject.show(scene(camera_over(-largest * 0.6, largest * 1.2)), &|game| {
        let (for_ticks, for_drawing) = (groups.clone(), groups.clone());
        game.state::<Cursor>("cursor")
            .system(move |cx| browse(cx, &for_ticks, animations))
            .draw(move |view, canvas| caption(view, canvas, &for_drawing));
    })
}

/// The group, the place in it, and whether a clip is paused there.
type Cursor = (usize, usize, bool);

fn browse(cx: &mut Context, groups: &[Group], animations: AnimationsRef) {
    let (input, (mut index, mut place, mut paused)) = (cx.input(), *cx.state::<Cursor>());
    let turn = |at: usize, count: usize, forward: &str, back: &str| {
        (at + count + usize::from(input.pressed(forward)) - usize::from(input.pressed(back))) % count
    };
    let Some(entity) = cx.find("subject").filter(|_| !groups.is_empty()) else { return };
    let changed_group = input.pressed("next_group") || input.pressed("previous_group");
    if changed_group {
        (index, place, paused) = (turn(index, groups.len(), "next_group", "previous_group"), 0, false);
    }
    let group = &groups[index];
    place = turn(place, group.stills.len(), "next", "previous");
    paused = (paused != input.pressed("confirm")) || input.pressed("next") || input.pressed("previous");
    *cx.state_mut::<Cursor>() = (index, place, paused);

    for (sprite, animator) in cx.query::<(&mut Sprite, &mut Animator)>().get(entity).into_iter() {
        // Every frame is centred, and stays in the window wherever its pivot is.
        *sprite = Sprite { pivot: Some(Vec2::splat(0.5)), ..group.stills[place].sprite };
        match group.clip.filter(|_| !paused) {
            Some(clip) if changed_group || animator.animations.is_none() => {
                *animator = Animator::new(animations, clip);
            }
            Some(_) => {}
            None => *animator = Animator::default(),
        }
    }
    for camera in &mut cx.query::<&mut Camera>() {
        super::picture::zoom(&input, camera);
    }
}

fn caption(view: &View<'_>, canvas: &mut Canvas<'_>, groups: &[Group]) {
    let (index, place, paused) = *view.state::<Cursor>();
    let Some(group) = groups.get(index) else { return };
    let (Still { name, size, .. }, count) = (&group.stills[place], group.stills.len());
    let (style, screen) = (TextStyle::default(), canvas.size());
    for top in [0.0, screen.y - 20.0] {
        canvas.rect(vec2(0.0, top), vec2(screen.x, 20.0), Color::rgba(0, 0, 0, 192));
    }
    let detail = std::fmt::from_fn(|f| match group.clip {
        Some(_) if !paused => write!(f, "playing {count} frames"),
        _ => write!(f, "{name} ({} of {count}), {}x{}", place + 1, size.x, size.y),
    });
    let title = format_args!("{} ({} of {}): {detail}", group.name, index + 1, groups.len());
    canvas.text(title, vec2(8.0, 4.0), &style);
    let keys = "left, right: frame    up, down: clip    space: play or pause    +, -: zoom";
    canvas.text(keys, vec2(8.0, screen.y - 16.0), &style);
}
