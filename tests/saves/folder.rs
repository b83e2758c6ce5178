//! The player's data on disk, always in a temporary folder.

use crate::arena::*;
use brimful_engine::platform::Storage;
use brimful_engine::save::SaveError;
use brimful_host::PlayerData;
use brimful_testkit::heap_calls_in;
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

/// Windows makes a copy of every path that it is given.
#[test]
fn saving_and_loading_make_no_heap_call_in_memory_or_on_a_unix_disk() {
    let home = TempDir::new().unwrap();
    let on_disk = cfg!(unix).then(|| PlayerData::of_game(home.path(), "Motes"));
    for data in on_disk.into_iter().chain([PlayerData::default()]) {
        let mut console = fixture().boot_with(staying);
        console.target.player_data = data;
        console.engine.open_storage(&mut console.target.player_data);
        let calls = heap_calls_in(|| {
            for step in 0..40 {
                match step {
                    10 | 20 => console.context().save("quick"),
                    35 => console.context().load("quick"),
                    _ => {}
                }
                console.run(1);
            }
        });
        assert_eq!((calls, console.context().ticks()), (0, 25));
    }
}
