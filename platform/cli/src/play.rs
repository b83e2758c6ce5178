//! `brimful play`.

use crate::command::WrongUsage;
use crate::content::Content;
use crate::run::{self, Outcome, Pace};
use crate::script::{self, Script};
use crate::trace::Trace;
use crate::{Program, output, report};
use anyhow::{Context, Result};
use brimful_engine::app::Engine;
use brimful_engine::platform::{Color, FRAMES_PER_TICK, Platform};
use brimful_host::{Headless, WavFile};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
pub struct Arguments {
    #[command(flatten)]
    script: script::Arguments,
    /// Where to play
    #[arg(long, value_enum, default_value_t)]
    target: Target,
    /// What draws in the window
    #[arg(long, value_enum, default_value_t)]
    renderer: Renderer,
    /// Cover the display. F11 or Alt+Enter switches
    #[arg(long)]
    fullscreen: bool,
    /// Save the last frame, at the game's resolution
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Save the run's hashes and memory use
    #[arg(long, value_name = "FILE.json")]
    report: Option<PathBuf>,
    /// Save the sound of a run on the framebuffer target
    #[arg(long, value_name = "FILE.wav")]
    wav: Option<PathBuf>,
    /// Save the time of every system and profiling scope, for Perfetto
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
}

impl Arguments {
    /// A copy of it would otherwise only raise the run's peak memory.
    fn wants_last_frame(&self) -> bool {
        self.screenshot.is_some() || self.report.is_some()
    }
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq)]
enum Target {
    /// A window
    #[cfg_attr(feature = "desktop", default)]
    Desktop,
    /// No window: every tick is drawn in software, as fast as it goes
    #[cfg_attr(not(feature = "desktop"), default)]
    Framebuffer,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq)]
enum Renderer {
    /// OpenGL where it is usable, else software
    #[default]
    Auto,
    /// OpenGL, or an error
    Opengl,
    /// The software rasteriser
    Software,
}

pub fn run(program: &Program, arguments: &Arguments) -> Result<()> {
    if arguments.target == Target::Framebuffer && !arguments.script.is_bounded() {
        return Err(
            WrongUsage("the framebuffer target needs --ticks or --replay, or it would never end").into()
        );
    }
    if arguments.wav.is_some() && arguments.target != Target::Framebuffer {
        return Err(WrongUsage("--wav needs --target framebuffer").into());
    }
    if arguments.renderer == Renderer::Opengl && arguments.target != Target::Desktop {
        return Err(WrongUsage("--renderer opengl needs --target desktop").into());
    }
    let mut content = program.open(arguments.script.game.game.as_deref())?;
    let replay = arguments.script.read_replay(&content)?;
    let mut script = Script::new(&arguments.script, &replay, &mut content.config)?;
    let trace = arguments.trace.as_deref().map(|path| Trace::start(path, &content.config.title));
    let mut trace = trace.transpose()?;
    #[cfg(feature = "editor")]
    let reloader = (!arguments.script.is_bounded())
        .then(|| crate::live::Reloader::new(program, &mut content, &arguments.script))
        .flatten();
    #[cfg(feature = "editor")]
    let mut engine = if reloader.is_some() { crate::live::start(&content)? } else { content.start()? };
    #[cfg(not(feature = "editor"))]
    let mut engine = content.start()?;
    let mut wav = arguments.wav.as_deref().map(|path| Recorder::start(path, script.ticks)).transpose()?;
    let (outcome, pixels) = match arguments.target {
        Target::Framebuffer => {
            on_framebuffer(&content, &mut engine, &mut script, arguments, wav.as_mut(), trace.as_mut())?
        }
        #[cfg(feature = "desktop")]
        Target::Desktop => {
            #[cfg(feature = "editor")]
            let attendant = crate::live::Live::new(reloader);
            #[cfg(not(feature = "editor"))]
            let attendant = run::presenting(|desktop: &mut brimful_desktop::Desktop, list, _| {
                desktop.present(list);
                Ok(())
            });
            in_window(&content, &mut engine, &mut script, arguments, attendant, trace.as_mut())?
        }
        #[cfg(not(feature = "desktop"))]
        Target::Desktop => return Err(crate::command::NO_DESKTOP.into()),
    };

    // One output that cannot be written must not cost the others.
    let recorded = script.finish();
    let width = engine.config().screen.width;
    let shot =
        arguments.screenshot.as_ref().map_or(Ok(()), |path| output::save_picture(path, width, &pixels));
    let reported =
        arguments.report.as_ref().map_or(Ok(()), |path| report::save(path, &mut engine, outcome, &pixels));
    let heard = wav.map_or(Ok(()), Recorder::finish);
    let traced = trace.map_or(Ok(()), |trace| trace.finish(&engine));
    recorded.and(heard).and(shot).and(reported).and(traced)?;
    anyhow::ensure!(!outcome.was_waiting, "a scene failed to load");
    run::verdict(&engine, arguments.script.is_bounded())
}

/// Writes `--wav`. A failure waits for the end of the run.
struct Recorder<'a> {
    path: &'a Path,
    file: std::io::Result<WavFile>,
}

impl<'a> Recorder<'a> {
    fn start(path: &'a Path, ticks: Option<u64>) -> Result<Self> {
        if ticks.is_some_and(|ticks| ticks > WavFile::MAX_FRAMES / FRAMES_PER_TICK as u64) {
            return Err(WrongUsage(
                "this run is too long for --wav: a WAV file has a limit of 4 GiB, or 6 hours",
            )
            .into());
        }
        Ok(Self { path, file: Ok(WavFile::create(path).with_context(|| output::cannot_write(path))?) })
    }

    fn write(&mut self, sound: &[[i16; 2]]) {
        if let Ok(Err(error)) = self.file.as_mut().map(|file| file.write(sound)) {
            self.file = Err(error);
        }
    }

    fn finish(self) -> Result<()> {
        self.file.and_then(WavFile::commit).with_context(|| output::cannot_write(self.path))
    }
}

fn on_framebuffer(
    content: &Content<'_>,
    engine: &mut Engine,
    script: &mut Script<'_>,
    arguments: &Arguments,
    mut wav: Option<&mut Recorder<'_>>,
    trace: Option<&mut Trace>,
) -> Result<(Outcome, Vec<Color>)> {
    let mut target = Headless::new(content.files.clone(), content.config.screen);
    let mut attendant = run::presenting(|target: &mut Headless, list, _| {
        target.present(list);
        wav.iter_mut().for_each(|wav| wav.write(target.sound()));
        Ok(())
    });
    let outcome = run::play_attended(engine, &mut target, script, Pace::Every(1), &mut attendant, trace)?;
    Ok((outcome, if arguments.wants_last_frame() { target.pixels().to_vec() } else { Vec::new() }))
}

#[cfg(feature = "desktop")]
fn in_window(
    content: &Content<'_>,
    engine: &mut Engine,
    script: &mut Script<'_>,
    arguments: &Arguments,
    attendant: impl run::Attendant<brimful_desktop::Desktop>,
    trace: Option<&mut Trace>,
) -> Result<(Outcome, Vec<Color>)> {
    use brimful_desktop::RendererChoice;
    let mut desktop = crate::window::open(content, |options| {
        options.fullscreen = arguments.fullscreen;
        options.renderer = match arguments.renderer {
            Renderer::Auto => RendererChoice::Auto,
            Renderer::Opengl => RendererChoice::OpenGl,
            Renderer::Software => RendererChoice::Software,
        };
    })?;
    if script.is_a_persons() {
        desktop.player_data = brimful_host::PlayerData::of_user(&content.config);
    }
    // It may hold parts of the window, and so is dropped first.
    let mut attendant = attendant;
    let outcome = run::play_attended(engine, &mut desktop, script, Pace::RealTime, &mut attendant, trace)?;
    let (screen, mut pixels) = (engine.config().screen, Vec::new());
    if arguments.wants_last_frame() {
        pixels.resize(usize::from(screen.width) * usize::from(screen.height), Color::BLACK);
        desktop.read_pixels(&mut pixels);
    }
    Ok((outcome, pixels))
}
