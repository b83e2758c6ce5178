//! The player's data on disk, always in a temporary folder, and on a device with no heap.

use crate::arena::*;
use brimful_engine::platform::{DrawList, Event, Feedback, FileError, Files, Platform, Storage};
use brimful_engine::save::SaveError;
use brimful_host::{Headless, PlayerData};
use brimful_testkit::heap_calls_in;
use std::time::Duration;
use std::{fmt, fs};
use tempfile::TempDir;

#[test]
fn a_save_on_disk_is_there_for_the_next_run() {
    let home = TempDir::new().unwrap();
    let boot = || {
        let mut console = fixture().boot_with(staying);
        console.target.player_data = PlayerData::of_game(home.path(), "Motes");
        console
    };
    let mut first = boot();
    first.run(30);
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0, "nothing is made until something is saved");
    assert_eq!(ask(&mut first, |cx| cx.save("quick")).error, None);
    let mut second = boot();
    assert_eq!(ask(&mut second, |cx| cx.load("quick")).error, None);
    assert!(second.context().has_save("quick") && second.context().ticks() == 32);

    let file = second.target.player_data.folder().unwrap().join(FILE);
    fs::write(&file, b"{\"brimful_save\": \xff\xfe").unwrap();
    assert_eq!(ask(&mut second, |cx| cx.save("quick")).error, Some(SaveError::Damaged));
    assert_eq!(fs::read(&file).unwrap(), b"{\"brimful_save\": \xff\xfe");
    assert_eq!(ask(&mut second, |cx| cx.erase_save("quick")).error, None);
    assert!(!file.exists());
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error_that_the_game_hears() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("file"), "").unwrap();
    let mut console = fixture().boot_with(types);
    console.target.player_data = PlayerData::of_game(&home.path().join("file"), "Motes");
    console.run(2);
    assert_eq!(ask(&mut console, |cx| cx.save("quick")).error, Some(SaveError::Storage));
    assert!(!console.context().has_save("quick"));
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    let home = TempDir::new().unwrap();
    let mut data = PlayerData::of_game(home.path(), "Motes");
    data.write(FILE, &mut |out| out.write_str("old")).unwrap();
    data.write(FILE, &mut |out| out.write_str(&"new".repeat(9000)).and(Err(fmt::Error))).unwrap_err();
    assert_eq!(fs::read_to_string(data.folder().unwrap().join(FILE)).unwrap(), "old");
    assert_eq!(fs::read_dir(data.folder().unwrap()).unwrap().count(), 1);
}

#[test]
fn any_title_gets_one_folder_of_its_own_and_no_name_leaves_it() {
    let home = TempDir::new().unwrap();
    let long = "\u{732b}".repeat(200);
    let titles = ["", ".", "..", "../up", "/top", "a/b", "a\\b", "a b", "A b", "CON", "nul\0", &long];
    for title in titles {
        let mut data = PlayerData::of_game(home.path(), title);
        assert_eq!(data.folder().unwrap().parent(), Some(home.path()));
        data.write(FILE, &mut |out| out.write_str(title)).unwrap();
        for name in ["", "..", "../out.json", "a/b.json"] {
            data.write(name, &mut |_| Ok(())).unwrap_err();
        }
    }
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), titles.len());
}

/// A target with room for one save, reserved beforehand.
struct Device {
    target: Headless,
    save: String,
}

impl Storage for Device {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        self.size(FILE).into_iter().for_each(|_| each(FILE));
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        Some(self.save.len() as u64).filter(|&length| name == FILE && length > 0).ok_or(FileError::NotFound)
    }

    fn read(&mut self, _: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        buffer.copy_from_slice(&self.save.as_bytes()[offset as usize..][..buffer.len()]);
        Ok(())
    }

    fn write(
        &mut self,
        _: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        self.save.clear();
        contents(&mut self.save).map_err(FileError::unreadable)
    }

    fn remove(&mut self, _: &str) -> Result<(), FileError> {
        self.save.clear();
        Ok(())
    }
}

impl Platform for Device {
    fn files(&mut self) -> &mut dyn Files {
        self.target.files()
    }

    fn storage(&mut self) -> &mut dyn Storage {
        self
    }

    fn poll_event(&mut self) -> Option<Event> {
        None
    }

    fn now(&mut self) -> Duration {
        self.target.now()
    }

    fn present(&mut self, list: &DrawList<'_>) {
        self.target.present(list);
    }

    fn sound_wanted(&mut self, stalling: bool) -> usize {
        self.target.sound_wanted(stalling)
    }

    fn play(&mut self, feedback: Feedback<'_>) {
        self.target.play(feedback);
    }
}

#[test]
fn the_engine_makes_no_heap_call_to_save_or_load() {
    let console = fixture().boot_with(staying);
    let (mut engine, mut device) =
        (console.engine, Device { target: console.target, save: String::with_capacity(1 << 20) });
    let calls = heap_calls_in(|| {
        for step in 0..40 {
            match step {
                10 | 20 => engine.context().save("quick"),
                35 => engine.context().load("quick"),
                _ => {}
            }
            engine.tick(Default::default(), &mut device);
        }
    });
    assert_eq!((calls, engine.context().ticks()), (0, 25));
}
