//! A scene's load, made to fail at each reservation and at each file call in turn.

use crate::everything::everything;
use crate::hashes;
use brimful_engine::app::Config;
use brimful_engine::memory::{Limit, Region};
use brimful_engine::platform::{AfterOpening, FileError, Files, Picture, SoundFile};
use brimful_host::{Console, FaultList, GameFiles, gather_faults};

#[derive(Clone, Copy, Debug)]
enum Way {
    Push,
    Replace,
}

/// A game in `hall`, on top of `porch`.
fn in_the_hall(mut files: GameFiles, budget: Option<(Limit, usize)>) -> Console {
    let mut config = gather_faults(|faults| Config::read(&mut files, faults)).unwrap();
    budget.into_iter().for_each(|(limit, amount)| config.budget.set(limit, amount));
    let mut console = Console::boot_with(config, files, |_| {}).unwrap();
    console.context().push_scene("hall");
    console.change_scene().unwrap();
    console
}

/// Goes from `hall` to `level`. If that fails, it checks that nothing is left of it, and ends in `hall` again.
fn enter_level(console: &mut Console, way: Way, files: &mut dyn Files) -> Result<(), FaultList> {
    let standing = |console: &mut Console| {
        (
            console.engine.marks(),
            console.context().entity_count(),
            console.engine.scene_count(),
            hashes(console)[1],
        )
    };
    let (before, state) = (standing(console), console.engine.state_hash());
    match way {
        Way::Push => console.context().push_scene("level"),
        Way::Replace => console.context().replace_scene("level"),
    }
    let Err(faults) = gather_faults(|faults| console.engine.change_scene(files, faults)) else {
        return Ok(());
    };
    match way {
        Way::Push => {
            assert_eq!((standing(console), console.engine.state_hash()), (before, state), "{faults}");
            console.context().pop_scene();
            console.change_scene().unwrap();
        }
        Way::Replace => assert_eq!(console.engine.scene_id(), "porch", "{faults}"),
    }
    console.context().push_scene("hall");
    console.change_scene().unwrap();
    assert_eq!(standing(console), before, "{faults}");
    Err(faults)
}

/// Raising a number to what its last shortfall needed lets that one reservation through, and no later one that
/// takes it higher.
fn fail_every_reservation(way: Way) {
    let mut files = everything().files();
    let least: Vec<_> = in_the_hall(files.clone(), None).engine.ledger().collect();
    let mut failures = Vec::new();
    for usage in least {
        let (limit, mut amount) = (usage.limit, usage.peak);
        loop {
            let mut console = in_the_hall(files.clone(), Some((limit, amount)));
            let Err(faults) = enter_level(&mut console, way, &mut files) else { break };
            assert!(
                faults.0.len() == 1 && faults.0[0].contains(&format!(": `{limit}` is ")),
                "{limit}: {faults}"
            );
            let needed = console.engine.ledger().find(|usage| usage.limit == limit).unwrap().refused;
            assert!(needed > amount, "{faults}");
            amount = needed;
            failures.push(limit);
        }
    }
    let count = |limit| failures.iter().filter(|&&failed| failed == limit).count();
    let regions = [Region::Scene, Region::Sprites, Region::Scratch, Region::Sound].map(Limit::Region);
    let [scene, sprites, scratch, sound] = regions.map(count);
    assert!(scene > 100 && sprites > 10 && scratch > 3 && sound > 0 && count(Limit::Entities) > 10);
}

#[test]
fn a_push_can_fail_at_every_reservation() {
    fail_every_reservation(Way::Push);
}

#[test]
fn a_replace_can_fail_at_every_reservation() {
    fail_every_reservation(Way::Replace);
}

/// Files that fail one call.
struct Flaky {
    files: GameFiles,
    calls_before: usize,
    failed: bool,
}

impl Flaky {
    fn call(&mut self) -> Result<&mut GameFiles, FileError> {
        if self.calls_before == 0 && !std::mem::replace(&mut self.failed, true) {
            return Err(FileError::unreadable("the disk hiccuped"));
        }
        self.calls_before = self.calls_before.saturating_sub(1);
        Ok(&mut self.files)
    }
}

impl Files for Flaky {
    fn size(&mut self, path: &str) -> Result<u64, FileError> {
        self.call()?.size(path)
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        self.call()?.read(path, offset, buffer)
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        self.call()?.read_picture(path, take)
    }

    fn open_sound(
        &mut self,
        path: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        self.call()?.open_sound(path, take)
    }

    fn read_sound(&mut self, sound: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        self.call()?.read_sound(sound, offset, buffer)
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        self.files.list(folder, each);
    }
}

#[test]
fn a_load_can_fail_at_every_file_call_and_then_succeed() {
    let mut files = everything().files();
    let outcome = |mut console: Console| {
        console.run(2);
        (console.engine.marks(), hashes(&mut console))
    };
    for way in [Way::Push, Way::Replace] {
        // After a failure the hall has been entered twice, which shows in the creation numbers.
        let [at_once, at_second_try] = [false, true].map(|twice| {
            let mut console = in_the_hall(files.clone(), None);
            if twice {
                console.context().replace_scene("hall");
                console.change_scene().unwrap();
            }
            enter_level(&mut console, way, &mut files).unwrap();
            outcome(console)
        });
        let mut failures = 0;
        for calls_before in 0.. {
            let mut flaky = Flaky { files: files.clone(), calls_before, failed: false };
            let mut console = in_the_hall(files.clone(), None);
            match enter_level(&mut console, way, &mut flaky) {
                Ok(()) if !flaky.failed => break,
                // A call that only asks whether a file is there may fail with no harm.
                Ok(()) => assert_eq!(outcome(console), at_once, "call {calls_before}"),
                Err(faults) => {
                    let clear =
                        |fault: &String| fault.ends_with(":1:1: cannot read this file: the disk hiccuped");
                    assert!(faults.0.iter().all(clear), "call {calls_before}: {faults}");
                    enter_level(&mut console, way, &mut flaky).unwrap();
                    assert_eq!(outcome(console), at_second_try, "call {calls_before}");
                    failures += 1;
                }
            }
        }
        assert!(failures > 60, "{failures}");
    }
}
