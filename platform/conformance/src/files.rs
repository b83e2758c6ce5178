//! The promises of [`Files`], against what the folder `game` is known to hold.

use crate::{Checked, lists};
use brimful_engine::assets::sound::qoa::Shape;
use brimful_engine::platform::{AfterOpening, Color, FileError, Files};

const CONFIG: &[u8] = br#"{"title": "Conformance", "start": "main""#;

pub fn parts(files: &mut dyn Files) -> Checked {
    let (length, mut room) = (files.size("game.json")?, [0; CONFIG.len()]);
    for start in [0, 1, 17, CONFIG.len()] {
        let part = &mut room[start..];
        files.read("game.json", start as u64, part)?;
        ensure!(*part == CONFIG[start..], "game.json has other bytes from offset {start}");
    }
    let mut last = [0];
    files.read("game.json", length.saturating_sub(1), &mut last)?;
    ensure!(last == *b"\n", "game.json does not end at its size of {length}");
    for offset in [length.saturating_sub(1), length + 1, 1 << 32] {
        ensure!(files.read("game.json", offset, &mut [0; 2]).is_err(), "it reads past the end, at {offset}");
    }
    let is_whole = |bytes: &[u8]| bytes.starts_with(CONFIG) && bytes.len() as u64 == length;
    ensure!(files.in_place("game.json").is_none_or(is_whole), "game.json has other bytes in place");
    Ok(())
}

pub fn exact_paths(files: &mut dyn Files) -> Checked {
    for path in ["GAME.JSON", "game.jso", "game.json2", "main.json", "scenes", "Sprites/ramp.png", ""] {
        let answers = [
            files.size(path).err(),
            files.read(path, 0, &mut [0]).err(),
            files.read_picture(path, &mut |_| {}).err(),
            files.open_sound(path, &mut |_| AfterOpening::Close).err(),
        ];
        let is_missing = answers.iter().all(|answer| *answer == Some(FileError::NotFound));
        ensure!(is_missing && files.in_place(path).is_none(), "{path:?} must give NotFound");
    }
    Ok(())
}

pub fn listings(files: &mut dyn Files) -> Checked {
    lists(&["sprites/ramp.png", "sprites/ui/checks.png"], |each| files.list("sprites", each))?;
    lists(&["sprites/ui/checks.png"], |each| files.list("sprites/ui", each))?;
    ["sprite", "maps"].into_iter().try_for_each(|folder| lists(&[], |each| files.list(folder, each)))
}

pub fn pictures(files: &mut dyn Files) -> Checked {
    picture(files, "sprites/ramp.png", [9, 5], |x, y| Color::rgba(x * 28, y * 60, 200, 255 - x * 30))?;
    picture(files, "sprites/ui/checks.png", [11, 7], |x, y| match (x + 2 * y) % 5 {
        0 => Color::rgba(0, 40, 90, 0),
        shade => Color::rgba(shade * 60, 40, 90, 255),
    })?;
    ensure!(files.read_picture("game.json", &mut |_| {}).is_err(), "it takes game.json for a picture");
    Ok(())
}

fn picture(files: &mut dyn Files, path: &str, size: [u8; 2], color_at: fn(u8, u8) -> Color) -> Checked {
    let expected = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| color_at(x, y)));
    let mut is_same = false;
    files.read_picture(path, &mut |lent| {
        is_same = [lent.width, lent.height] == size.map(u32::from) && lent.colors().eq(expected.clone());
    })?;
    ensure!(is_same, "{path} is not as it was drawn, in rows from the top with straight alpha");
    Ok(())
}

pub fn sounds(files: &mut dyn Files) -> Checked {
    let mut lent = heapless::Vec::<u8, 512>::new();
    let sound = files.open_sound("sounds/tone.wav", &mut |bytes| {
        lent = bytes.try_into().unwrap_or_default();
        AfterOpening::Stream
    })?;
    let shape = Shape::of(&lent);
    ensure!(shape == Some(Shape { frames: 800, rate: 8000, channels: 1 }), "it lends a sound of {shape:?}");
    // The engine opens other files while it streams.
    files.size("game.json")?;
    let mut piece = [0; 24];
    for offset in [100, 0, lent.len() - piece.len()] {
        files.read_sound(sound, offset as u64, &mut piece)?;
        ensure!(lent[offset..].starts_with(&piece), "it streams other bytes at offset {offset}");
    }
    ensure!(files.read_sound(sound, lent.len() as u64 - 1, &mut piece).is_err(), "it streams past the end");
    Ok(())
}
