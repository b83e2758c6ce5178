//! What a program brings to the commands: its code, and the games built into it.

use crate::command;
use crate::content::Content;
use anyhow::{Context as _, Result, bail};
use brimful_engine::Game;
use brimful_engine::app::Config;
use brimful_host::{GameFiles, gather_faults, read_config};
use include_dir::Dir;
use std::path::Path;
use std::process::ExitCode;

struct BuiltIn {
    name: &'static str,
    files: Embedded,
    register: fn(&mut Game),
}

#[derive(Clone, Copy)]
enum Embedded {
    Folder(&'static Dir<'static>),
    Cartridge(&'static [u8]),
}

impl Embedded {
    fn open(self) -> Result<GameFiles> {
        match self {
            Self::Folder(folder) => {
                let mut files = Vec::new();
                collect(folder, &mut files);
                Ok(GameFiles::in_memory(files))
            }
            Self::Cartridge(bytes) => GameFiles::cartridge(bytes).context("cannot open the built-in game"),
        }
    }
}

/// A program that can play, check and measure games.
pub struct Program {
    register: Box<dyn Fn(&mut Game)>,
    own: Option<Embedded>,
    built_in: Vec<BuiltIn>,
}

impl Program {
    /// A program whose code `register` adds to every game folder that names no other.
    pub fn new(register: impl Fn(&mut Game) + 'static) -> Self {
        Self { register: Box::new(register), own: None, built_in: Vec::new() }
    }

    /// Builds in a cartridge, as `include_bytes!` gives one, as the game that runs when none is named.
    pub fn cartridge(self, bytes: &'static [u8]) -> Self {
        Self { own: Some(Embedded::Cartridge(bytes)), ..self }
    }

    /// Builds in a game. `name` then serves on the command line in place of a folder, and as the `code` of any
    /// `game.json` that wants `register`. The first is what runs when no game is named.
    pub fn built_in(
        mut self,
        name: &'static str,
        folder: &'static Dir<'static>,
        register: fn(&mut Game),
    ) -> Self {
        self.built_in.push(BuiltIn { name, files: Embedded::Folder(folder), register });
        self
    }

    /// As [`Program::built_in`], for a game that has been packed.
    pub fn built_in_cartridge(
        mut self,
        name: &'static str,
        bytes: &'static [u8],
        register: fn(&mut Game),
    ) -> Self {
        self.built_in.push(BuiltIn { name, files: Embedded::Cartridge(bytes), register });
        self
    }

    /// Does what the command line says.
    pub fn run(self) -> ExitCode {
        brimful_host::log_to_stderr();
        command::run(&self)
    }

    /// Finds a game by its `GAME` argument, and reads its `game.json`.
    pub(crate) fn open(&self, game: Option<&Path>) -> Result<Content<'_>> {
        self.open_files(self.files(game)?.with_cache(brimful_host::user_cache()))
    }

    pub(crate) fn open_files(&self, mut files: GameFiles) -> Result<Content<'_>> {
        let config = read_config(&mut files)?;
        let register: &dyn Fn(&mut Game) = match &config.code {
            None => &self.register,
            Some((code, position)) => gather_faults(|faults| {
                let is_crate = files.root().is_some_and(|root| root.join("Cargo.toml").exists());
                let advice = if is_crate {
                    ". This game builds its own: use `cargo run --` in its folder"
                } else {
                    ""
                };
                let unknown = || {
                    faults.report(
                        Config::FILE,
                        *position,
                        format_args!("this program has no code {code:?}{}{advice}", self.choices()),
                    )
                };
                self.built_in
                    .iter()
                    .find(|game| game.name == code)
                    .map(|game| &game.register)
                    .ok_or_else(unknown)
            })?,
        };
        Ok(Content { files, config, register })
    }

    pub(crate) fn files(&self, game: Option<&Path>) -> Result<GameFiles> {
        let built_in = self
            .built_in
            .iter()
            .find(|built_in| game.is_none_or(|game| !game.exists() && game == built_in.name));
        if let Some(embedded) = self.own.filter(|_| game.is_none()).or(built_in.map(|game| game.files)) {
            return embedded.open();
        }
        let game = game.unwrap_or(Path::new("."));
        let folder = if game.ends_with(Config::FILE) { game.with_file_name(".") } else { game.into() };
        if !folder.exists() {
            bail!("there is no game folder or cartridge {}{}", game.display(), self.choices());
        }
        if folder.is_file() {
            return GameFiles::cartridge_file(game)
                .with_context(|| format!("cannot open {}", game.display()));
        }
        if !folder.join(Config::FILE).exists() {
            bail!("{} is not a game folder: it has no {}", game.display(), Config::FILE);
        }
        GameFiles::folder(&folder).with_context(|| format!("cannot open {}", folder.display()))
    }

    fn choices(&self) -> String {
        let names: Vec<_> = self.built_in.iter().map(|game| game.name).collect();
        if names.is_empty() { String::new() } else { format!("; built in: {}", names.join(", ")) }
    }
}

fn collect(folder: &'static Dir<'static>, files: &mut Vec<(String, &'static [u8])>) {
    files.extend(folder.files().map(|file| (file.path().to_string_lossy().into_owned(), file.contents())));
    folder.dirs().for_each(|folder| collect(folder, files));
}
