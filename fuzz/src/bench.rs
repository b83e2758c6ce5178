//! A target with the game in memory. It decodes nothing: every picture is a pattern and every sound is silence.

use brimful_engine::assets::sound::qoa::{MAGIC, Shape};
use brimful_engine::platform::{
    AfterOpening, Color, DrawList, Event, Feedback, FileError, Files, Picture, Pixels, Platform, SoundFile, Source,
    Storage,
};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;
use std::{fmt, fs};

type Folder = BTreeMap<String, Vec<u8>>;

static GAME: LazyLock<Folder> = LazyLock::new(|| {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/proof/game/");
    let (mut files, mut left) = (Folder::new(), vec![root.into()]);
    while let Some(path) = left.pop() {
        match fs::read_dir::<&std::path::PathBuf>(&path) {
            Ok(folder) => left.extend(folder.map(|entry| entry.unwrap().path())),
            Err(_) => _ = files.insert(path.to_str().unwrap()[root.len()..].into(), fs::read(path).unwrap()),
        }
    }
    files
});

/// The game's own pictures, which are small. Any other has room for an exporter's sheet.
const SMALL_PICTURES: [&str; 5] =
    ["sprites/dot.png", "sprites/hero.png", "sprites/packed.png", "maps/tiles.png", "fonts/page.png"];
const LARGE_SIDE: u32 = 256;

static PIXELS: LazyLock<Vec<Color>> = LazyLock::new(|| {
    let colors = [Color::WHITE, Color::CLEAR, Color::hex(0xff00ff), Color::rgba(9, 99, 199, 128)];
    (0..LARGE_SIDE * LARGE_SIDE).map(|index| colors[(index % 7 % 4) as usize]).collect()
});

static SILENCE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let shape = Shape { frames: 200, rate: 8000, channels: 1 };
    let mut file = [MAGIC, shape.frames.to_be_bytes(), (1 << 24 | shape.rate).to_be_bytes()].concat();
    file.resize(shape.bytes() as usize, 0);
    file
});

/// The game's files, and the player's.
#[derive(Default)]
pub struct Bench {
    replaced: Folder,
    stored: Folder,
}

impl Bench {
    /// The game with `input` as one of its files: the first path whose marker the input holds. Seeds can so
    /// be ordinary files.
    pub fn replacing(input: &[u8], markers_and_paths: &[(&str, &str)]) -> Self {
        let text = String::from_utf8_lossy(input);
        let chosen = markers_and_paths.iter().find(|(marker, _)| text.contains(marker));
        Self {
            replaced: chosen.map(|&(_, path)| (path.into(), input.into())).into_iter().collect(),
            ..Self::default()
        }
    }

    /// The path of the file that was replaced.
    pub fn replaced(&self) -> String {
        self.replaced.keys().cloned().collect()
    }

    /// Gives the player a file.
    pub fn store(&mut self, name: &str, bytes: &[u8]) {
        self.stored.insert(name.into(), bytes.into());
    }

    /// One of the player's files.
    pub fn stored(&self, name: &str) -> &[u8] {
        &self.stored[name]
    }

    fn file(&self, path: &str) -> Result<&[u8], FileError> {
        let decoded = path.ends_with(".png") || path.ends_with(".wav");
        let file = self.replaced.get(path).or(GAME.get(path)).map(Vec::as_slice);
        file.or(decoded.then_some(&[])).ok_or(FileError::NotFound)
    }
}

fn copy(file: &[u8], offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
    let part = file.get(offset as usize..offset as usize + buffer.len());
    part.map(|part| buffer.copy_from_slice(part)).ok_or(FileError::unreadable("it is too short"))
}

impl Files for Bench {
    fn size(&mut self, path: &str) -> Result<u64, FileError> {
        assert!(
            !path.starts_with('/') && !path.split('/').any(|part| part == ".."),
            "{path} leaves the folder"
        );
        self.file(path).map(|file| file.len() as u64)
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        copy(self.file(path)?, offset, buffer)
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        let side = if SMALL_PICTURES.contains(&path) { 32 } else { LARGE_SIDE };
        take(Picture { width: side, height: side, pixels: Pixels::Rgba(&PIXELS[..(side * side) as usize]) });
        Ok(())
    }

    fn open_sound(
        &mut self,
        _: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        take(&SILENCE);
        Ok(SoundFile(0))
    }

    fn read_sound(&mut self, _: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        copy(&SILENCE, offset, buffer)
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        GAME.keys().filter(|path| path.starts_with(folder)).for_each(|path| each(path));
    }
}

impl Storage for Bench {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        self.stored.keys().for_each(|name| each(name));
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        self.stored.get(name).map(|file| file.len() as u64).ok_or(FileError::NotFound)
    }

    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        copy(self.stored(name), offset, buffer)
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        let mut text = String::new();
        contents(&mut text).map_err(FileError::unreadable)?;
        self.store(name, text.as_bytes());
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<(), FileError> {
        self.stored.remove(name).map(drop).ok_or(FileError::NotFound)
    }
}

impl Platform for Bench {
    fn files(&mut self) -> &mut dyn Files {
        self
    }

    fn storage(&mut self) -> &mut dyn Storage {
        self
    }

    fn poll_event(&mut self) -> Option<Event> {
        None
    }

    fn now(&mut self) -> Duration {
        Duration::ZERO
    }

    /// Checks what renderers take on trust.
    fn present(&mut self, list: &DrawList<'_>) {
        for quad in list.quads {
            let (bounds, [width, height]) = (quad.bounds, quad.size.map(usize::from));
            assert!(bounds.left < bounds.right && bounds.right <= list.width, "{quad:?}");
            assert!(bounds.top < bounds.bottom && bounds.bottom <= list.height, "{quad:?}");
            assert!(width * height > 0 && usize::from(quad.matrix) <= list.matrices.len(), "{quad:?}");
            let end = quad.offset as usize + width * height * quad.style.format().texel_bytes();
            match quad.style.source() {
                Source::Sprites => assert!(end <= list.sprites.bytes.len(), "{quad:?}"),
                Source::Text => assert!(end <= list.text.bytes.len(), "{quad:?}"),
                Source::Solid => {}
            }
        }
    }

    fn sound_wanted(&mut self, _: bool) -> usize {
        80
    }

    fn play(&mut self, _: Feedback<'_>) {}
}
