//! Measures a game: every scene as loaded, and then as played. It runs in as much memory as that takes, so it
//! works whatever the game declares.

use super::survey::{Amounts, Run, Sample, Scene, Survey, largest_first};
use crate::content::Content;
use crate::script::{Arguments, Script};
use anyhow::{Context, Result, ensure};
use brimful_engine::app::{Engine, Status};
use brimful_engine::input::Controls;
use brimful_engine::json::Faults;
use brimful_engine::memory::{Budget, Limit, Region};
use brimful_engine::platform::Platform;
use brimful_engine::world::MAX_SCENES;
use brimful_host::{FaultList, GameFiles, Headless, gather_faults, shortfalls};

const SCRATCH: Limit = Limit::Region(Region::Scratch);

impl Survey {
    /// Plays every replay, and each of the bots `seeds` for `bot_ticks` in every scene.
    pub fn take(content: &Content<'_>, seeds: &[u64], bot_ticks: u64) -> Result<Self> {
        let mut survey = Self {
            scenes: content.scenes().into_iter().map(|id| (id, Scene::default())).collect(),
            ..Self::default()
        };
        survey.declare(content)?;
        let mut roomy = content.clone();
        roomy.config.budget = roomy_budget(&content.config.budget);

        // Falling short here only means trying again with more.
        let level = log::max_level();
        log::set_max_level(log::LevelFilter::Off);
        let measured = survey.measure(&mut roomy, seeds, bot_ticks);
        log::set_max_level(level);
        measured.map(|()| survey)
    }

    fn measure(&mut self, content: &mut Content<'_>, seeds: &[u64], bot_ticks: u64) -> Result<()> {
        self.load_each_scene(content)?;
        let first = content.config.clone();
        let replays = content
            .replays()
            .into_iter()
            .map(|path| (path.clone(), Arguments { replay: Some(path.into()), ..Arguments::default() }));
        let levels = Vec::from_iter(
            self.scenes.iter().filter(|(_, scene)| !scene.is_overlay).map(|(id, _)| id.clone()),
        );
        let bots = seeds.iter().flat_map(|&bot| {
            levels.iter().map(move |level| {
                let arguments = Arguments {
                    scene: Some(level.clone()),
                    ticks: Some(bot_ticks),
                    bot: Some(bot),
                    ..Arguments::default()
                };
                (format!("bot {bot} from {level}"), arguments)
            })
        });
        for (name, arguments) in Vec::from_iter(replays.chain(bots)) {
            let replay =
                arguments.replay.as_ref().map_or(Ok(Vec::new()), |_| content.files.contents(&name))?;
            (content.config.start, content.config.seed) = (first.start.clone(), first.seed);
            arguments.configure(&replay, &mut content.config)?;
            let samples = content.with_enough_memory(|engine, files| {
                let mut script = Script::new(&arguments, &replay, &mut engine.config().clone())?;
                self.play(engine, files, &mut script)
            })?;
            self.runs.push(Run { samples: samples.with_context(|| format!("during {name}"))?, name });
        }
        // Play has shown which scenes get pushed.
        Ok(self.load_each_scene(content)?)
    }

    /// Loads each scene alone, and then with every overlay on top: a player can pause where no replay did.
    fn load_each_scene(&mut self, content: &mut Content<'_>) -> Result<(), FaultList> {
        let (ids, plan) = (Vec::from_iter(self.scenes.keys().cloned()), content.clone());
        content.with_enough_memory(|engine, files| {
            plan.visit_scenes(engine, |id, engine| {
                self.spawnable.extend(engine.spawnable());
                let alone = peaks(engine);
                self.scenes.entry(id.into()).or_default().note(engine, &alone);
                let overlays = ids.iter().filter(|&other| other != id && self.scenes[other].is_overlay);
                let (mut stacked, overlays) = (alone.clone(), Vec::from_iter(overlays.take(MAX_SCENES - 1)));
                for overlay in overlays {
                    engine.context().push_scene(overlay.as_str());
                    // An overlay's own faults are reported when its turn comes.
                    let _ = gather_faults(|faults| {
                        engine.change_scene(files, faults).and_then(|()| engine.check_frame(faults))
                    });
                    raise(&mut stacked, &peaks(engine));
                }
                if self.uses_saves {
                    stacked.insert(SCRATCH, scratch_to_continue(engine, files));
                }
                let scene = self.scenes.entry(id.into()).or_default();
                scene.overlays_add =
                    stacked.into_iter().map(|(limit, peak)| (limit, peak - alone[&limit])).collect();
            })
        })?
    }

    /// Stops early if memory falls short.
    fn play(
        &mut self,
        engine: &mut Engine,
        files: &mut GameFiles,
        script: &mut Script<'_>,
    ) -> Result<Vec<Sample>> {
        let (mut target, mut controls) =
            (Headless::new(files.clone(), engine.config().screen), Controls::default());
        gather_faults(|faults| engine.start(files, faults))?;
        script.begin(engine, &mut target)?;
        engine.open_storage(target.storage());
        let (mut samples, storage_uses) = (Vec::new(), engine.storage_uses());
        loop {
            engine.draw(1.0, |_| {});
            samples.push(self.record_play(engine, samples.last()));
            if samples.len() as u64 > script.ticks.unwrap_or(0)
                || shortfalls(engine).next().is_some()
                || engine.tick(script.next_frame(&mut controls, engine.config()), &mut target)
                    == Status::Ended
            {
                break;
            }
        }
        self.uses_saves |= engine.storage_uses() > storage_uses;
        ensure!(engine.failed_loads() == 0, "a scene failed to load; play that to see why");
        Ok(samples)
    }

    /// `before` is the last tick's sample.
    fn record_play(&mut self, engine: &mut Engine, before: Option<&Sample>) -> Sample {
        let (id, mut sample) = (engine.scene_id(), [0; _]);
        sample.iter_mut().zip(engine.regions()).for_each(|(bytes, usage)| *bytes = usage.peak as u32);
        let (place, mut peaks) =
            (self.scenes.keys().position(|other| other == id).unwrap_or(0), peaks(engine));
        if let Some(left) = before
            .filter(|before| before.0 != place)
            .and_then(|before| self.scenes.values_mut().nth(before.0))
        {
            // The tick began in another scene. What is no longer in use was that one's, but for the load itself.
            let released = engine
                .ledger()
                .chain(engine.regions())
                .filter(|usage| usage.limit != SCRATCH && usage.used < usage.peak);
            for usage in released {
                raise(&mut left.peaks, &[(usage.limit, usage.peak)].into());
                peaks.insert(usage.limit, usage.used);
            }
        }
        if let Some(scene) = self.scenes.get_mut(id) {
            scene.played = true;
            scene.note(engine, &peaks);
        }
        engine.reset_peaks();
        (place, sample)
    }
}

impl Scene {
    fn note(&mut self, engine: &Engine, peaks: &Amounts) {
        let assets = engine.assets();
        for region in [Region::Scene, Region::Sprites, Region::Sound] {
            if peaks.get(&Limit::Region(region)) > self.peaks.get(&Limit::Region(region)) {
                let held = assets.owners().map(|owner| {
                    (assets.text(owner.asset).unwrap_or_default().to_owned(), owner.bytes_in(region))
                });
                self.owners.insert(region, largest_first(held));
                self.savings = if region == Region::Sprites { assets.savings() } else { self.savings };
            }
        }
        raise(&mut self.peaks, peaks);
        if engine.scene_count() == 1 {
            raise(&mut self.alone, peaks);
        }
        self.is_overlay |= engine.scene_count() > 1 || engine.shows_below();
    }
}

/// The scratch region's peak once the game has been saved and loaded, as few replays do.
fn scratch_to_continue(engine: &mut Engine, files: &GameFiles) -> usize {
    let (mut target, quiet) = (Headless::new(files.clone(), engine.config().screen), Faults::new(&|_| {}));
    // Falling short shows in the ledger, and nothing else is of interest here.
    let _ = engine
        .save("probe", target.storage(), &quiet)
        .and_then(|()| engine.load("probe", &mut target, &quiet));
    peaks(engine)[&SCRATCH]
}

/// Nothing smaller than the defaults, and no pool cut down, so that few runs have to be repeated.
fn roomy_budget(declared: &Budget) -> Budget {
    let mut budget = brimful_host::roomy_budget(declared.entities.max(Budget::default().entities), declared);
    budget.set(Limit::Region(Region::Rewind), declared.size(Region::Rewind));
    budget.voices = declared.voices;
    budget
}

fn peaks(engine: &Engine) -> Amounts {
    engine.ledger().chain(engine.regions()).map(|usage| (usage.limit, usage.peak)).collect()
}

fn raise(amounts: &mut Amounts, to: &Amounts) {
    for (&limit, &peak) in to {
        amounts.entry(limit).and_modify(|amount| *amount = peak.max(*amount)).or_insert(peak);
    }
}
