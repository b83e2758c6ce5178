//! Which files a game needs: those with an id, its replays, and whatever the loader opens on their behalf.

use crate::{FaultList, GameFiles, asset_paths, gather_faults, replay_paths, with_enough_memory};
use brimful_engine::app::Config;
use brimful_engine::assets::AssetKind;
use brimful_engine::platform::cartridge::layout::Kind;
use brimful_engine::platform::{AfterOpening, FileError, Files, Picture, SoundFile};
use std::collections::{BTreeMap, BTreeSet};

/// The path of each, and the form in which it is read.
pub fn find(files: &GameFiles) -> Result<BTreeMap<String, Kind>, FaultList> {
    let plain = replay_paths(files).into_iter().chain([Config::FILE.into()]).map(|path| (path, Kind::Plain));
    let (mut watched, mut naming) = (Watched { files: files.clone(), needed: plain.collect() }, Vec::new());
    for path in asset_paths(files) {
        let kind = match AssetKind::of_path(&path) {
            Some((AssetKind::Image, _)) => Kind::Picture,
            Some((AssetKind::Sound, _)) => Kind::Sound,
            Some((AssetKind::Sheet | AssetKind::Map | AssetKind::Font, _)) => {
                naming.push(path.clone());
                Kind::Plain
            }
            _ => Kind::Plain,
        };
        watched.needed.insert(path, kind);
    }
    let faults: BTreeSet<_> = with_enough_memory(&mut Config::default(), &|_| {}, |engine| {
        let load =
            |path: &String| gather_faults(|faults| engine.check_asset(path, &mut watched, faults)).err();
        naming.iter().filter_map(load).flat_map(|list| list.0).collect()
    })?;
    if faults.is_empty() { Ok(watched.needed) } else { Err(FaultList(faults.into_iter().collect())) }
}

/// Notes what is read. It lists no archetypes, so that a map loads without the game's code.
struct Watched {
    files: GameFiles,
    needed: BTreeMap<String, Kind>,
}

impl Files for Watched {
    fn size(&mut self, path: &str) -> Result<u64, FileError> {
        self.files.size(path)
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        // A grid looks at its picture's header too, and that stays a picture.
        self.needed.entry(path.into()).or_insert(Kind::Plain);
        self.files.read(path, offset, buffer)
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        self.needed.insert(path.into(), Kind::Picture);
        self.files.read_picture(path, take)
    }

    fn open_sound(
        &mut self,
        path: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        self.files.open_sound(path, take)
    }

    fn read_sound(&mut self, sound: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        self.files.read_sound(sound, offset, buffer)
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        if folder != AssetKind::Archetype.folder_and_endings().0 {
            self.files.list(folder, each);
        }
    }
}
