//! The file being viewed, and the one-scene game that is made up to hold it.

use super::Arguments;
use crate::content::Content;
use anyhow::{Context as _, Result, bail};
use brimful_engine::app::{Config, Engine};
use brimful_engine::assets::AssetKind;
use brimful_engine::json::{Document, Faults};
use brimful_engine::memory::{Arena, Region};
use brimful_engine::platform::Screen;
use brimful_engine::prelude::*;
use brimful_host::{FaultList, GameFiles, Headless, gather_faults};
use serde_json::{Value, json};
use std::path::Path;

/// The size of a viewer's window, in the engine's pixels.
pub const WINDOW: [u16; 2] = [960, 540];

pub struct Subject<'a> {
    pub arguments: &'a Arguments,
    pub kind: AssetKind,
    /// The id that the made-up game knows the file by.
    pub id: String,
    /// Its path in that game.
    pub path: String,
    /// Its own name, without its folder.
    pub name: String,
    files: GameFiles,
}

impl<'a> Subject<'a> {
    pub fn open(arguments: &'a Arguments) -> Result<Self> {
        let file = &arguments.file;
        let unreadable = || format!("cannot read {}", file.display());
        if !file.metadata().with_context(unreadable)?.is_file() {
            bail!("{} is not a file", file.display());
        }
        let (kind, ending) = identify(file)?;
        let folder = kind.folder_and_endings().0;
        // Animations and lists of fonts name other files by id, so they are seen from their game's folder.
        let names_ids = matches!((kind, ending), (AssetKind::Animations | AssetKind::Font, ".json"));
        let game = std::path::absolute(file)?
            .ancestors()
            .find(|above| above.ends_with(folder))
            .and_then(Path::parent)
            .map(Path::to_owned);
        let (files, path) = match game.filter(|_| names_ids) {
            Some(game) => (
                GameFiles::folder(&game)?,
                std::path::absolute(file)?.strip_prefix(&game)?.to_string_lossy().replace('\\', "/"),
            ),
            None => GameFiles::around(file, folder, ending).with_context(unreadable)?,
        };
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { arguments, kind, id: kind.id_of(&path).unwrap_or_default().into(), path, name, files })
    }

    /// Boots `scene` headless with as much memory as it needs, and gives it to `job`, which is run again if it
    /// falls short of memory.
    pub fn headless<T>(
        &self,
        size: [u16; 2],
        scene: Value,
        register: &dyn Fn(&mut Game),
        mut job: impl FnMut(&mut Engine, &mut Headless) -> T,
    ) -> Result<T> {
        self.fitted(&mut self.content(size, scene, register)?, &mut job)
    }

    /// Plays `scene` in a window until Escape. Its actions are `next`, `previous`, `next_group`,
    /// `previous_group` (the arrows), `confirm`, `zoom_in` and `zoom_out`, and its axes `move_x` and `move_y`.
    #[cfg(feature = "desktop")]
    pub fn show(&self, scene: Value, register: &dyn Fn(&mut Game)) -> Result<()> {
        use crate::run::{self, Pace};
        use brimful_engine::memory::Limit;
        use brimful_engine::platform::Platform;

        let register = |game: &mut Game| {
            register(game.system(|cx| {
                if cx.input().pressed("quit") {
                    cx.quit();
                }
            }));
        };
        let mut content = self.content(WINDOW, scene, &register)?;
        self.fitted(&mut content, &mut |_, _| ())?;
        // Zooming out and stepping on can need far more than the first frame did.
        for (region, least) in [(Region::Frame, 64 << 20), (Region::Text, 8 << 20)] {
            content.config.budget.set(Limit::Region(region), content.config.budget.size(region).max(least));
        }
        let mut script = crate::script::Script::new(&Default::default(), &[], &mut content.config)?;
        let (mut engine, mut desktop) = (content.start()?, crate::window::open(&content, |_| {})?);
        run::play(&mut engine, &mut desktop, &mut script, Pace::RealTime, |desktop, list, _| {
            desktop.present(list);
            Ok(())
        })?;
        Ok(())
    }

    #[cfg(not(feature = "desktop"))]
    pub fn show(&self, _: Value, _: &dyn Fn(&mut Game)) -> Result<()> {
        Err(crate::command::NO_DESKTOP.into())
    }

    fn fitted<T>(
        &self,
        content: &mut Content<'_>,
        job: &mut dyn FnMut(&mut Engine, &mut Headless) -> T,
    ) -> Result<T> {
        let result = content.with_enough_memory(|engine, files| {
            gather_faults(|faults| engine.start(files, faults))?;
            Ok(job(engine, &mut Headless::new(files.clone(), engine.config().screen)))
        });
        Ok(result.flatten().map_err(|faults| self.in_real_paths(faults))?)
    }

    fn content<'r>(
        &self,
        [width, height]: [u16; 2],
        mut scene: Value,
        register: &'r dyn Fn(&mut Game),
    ) -> Result<Content<'r>> {
        scene["background"] = serde_json::to_value(self.arguments.background)?;
        let [width, height] = [width, height].map(|side| side.clamp(1, Screen::MAX_SIDE));
        let config = json!({
            "title": self.name,
            "start": "view",
            "screen": {"width": width, "height": height},
            "memory": {"sprites": "16 MiB", "text": "4 MiB", "scene": "4 MiB", "scratch": "8 MiB", "sound": "8 MiB"},
            "input": {
                "actions": {
                    "next": ["right", "d"], "previous": ["left", "a"], "next_group": ["down", "s"], "previous_group": ["up", "w"],
                    "zoom_in": ["equals", "keypad_plus"], "zoom_out": ["minus", "keypad_minus"],
                    "confirm": ["space", "enter"], "quit": ["escape", "q"],
                },
                "axes": {
                    "move_x": {"negative": ["left", "a"], "positive": ["right", "d"]},
                    "move_y": {"negative": ["up", "w"], "positive": ["down", "s"]},
                },
            },
        });
        let made_up = [(Config::FILE, config), ("scenes/view.json", scene)];
        let mut files = self
            .files
            .with_overlay(made_up.map(|(path, value)| (path.into(), value.to_string().into_bytes())));
        let config = brimful_host::read_config(&mut files)?;
        Ok(Content { files, config, register })
    }

    /// Has faults speak of files as the user knows them.
    fn in_real_paths(&self, FaultList(lines): FaultList) -> FaultList {
        let file = self.arguments.file.to_string_lossy();
        let made_up_folder = &self.path[..self.path.rfind('/').map_or(0, |slash| slash + 1)];
        let real = |line: String| match line
            .strip_prefix("scenes/view.json:")
            .and_then(|rest| rest.split_once(": "))
        {
            Some((_, message)) => format!("{file}:1:1: {message}"),
            None => line
                .replace(&self.path, &file)
                .replace(made_up_folder, file.strip_suffix(&self.name).unwrap_or_default()),
        };
        FaultList(lines.into_iter().map(real).collect())
    }
}

/// The kind of a file, and the ending that the engine gives that kind.
fn identify(file: &Path) -> Result<(AssetKind, &'static str)> {
    let ending = format!(".{}", file.extension().unwrap_or_default().to_string_lossy().to_lowercase());
    let advice = match ending.as_str() {
        ".json" => return Ok((kind_of_json(file)?, ".json")),
        ".tmx" => "this is Tiled's XML format: save the map as JSON (.tmj)",
        ".tsx" => "this is a tileset: view a map that uses it",
        ".ase" | ".aseprite" => "this is Aseprite's own format: use Export Sprite Sheet with JSON Data",
        ".xml" | ".plist" | ".atlas" | ".tps" => {
            "export sheets as JSON (hash or array), and bitmap fonts as text .fnt"
        }
        _ => "view takes .png, .json, .tmj, .ttf, .otf, .fnt, .wav and .ogg files",
    };
    let own_ending =
        |&kind: &AssetKind| Some((kind, *kind.folder_and_endings().1.iter().find(|&&own| own == ending)?));
    AssetKind::ALL
        .iter()
        .find_map(own_ending)
        .with_context(|| format!("cannot view {}: {advice}", file.display()))
}

/// Maps, animations, lists of fonts and sheets all end in `.json`, so their keys decide.
fn kind_of_json(file: &Path) -> Result<AssetKind> {
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let (scratch, mut kind) = (Arena::new(Region::Scratch, bytes.len())?, AssetKind::Sheet);
    // The sheet loader reports whatever is wrong with a file that cannot be read here.
    let _ = Document::new("", &bytes, &scratch, &Faults::new(&|_| {})).and_then(|document| {
        document.read(|top| {
            top.object(|key, _| {
                match key.text {
                    "layers" | "tilesets" => kind = AssetKind::Map,
                    "sheet" => kind = AssetKind::Animations,
                    "fonts" => kind = AssetKind::Font,
                    _ => {}
                }
                Ok(())
            })
        })
    });
    Ok(kind)
}
