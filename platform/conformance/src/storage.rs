//! The promises of [`Storage`]. Each check removes what it wrote.

use crate::{Checked, lists};
use brimful_engine::platform::{FileError, Storage};
use core::fmt;

const NAMES: [&str; 3] = ["a-1.save.json", "a_1.json", "b.json"];

pub fn reads_back(storage: &mut dyn Storage) -> Checked {
    tidily(storage, |storage| {
        ensure!(storage.size(NAMES[0]) == Err(FileError::NotFound), "a missing file must give NotFound");
        for text in ["a first text, with an accent: é\n", "shorter", "", "and a longer one again\r\n"] {
            write(storage, NAMES[0], text)?;
            holds(storage, NAMES[0], text)?;
        }
        storage.remove(NAMES[0])?;
        let answers = [storage.read(NAMES[0], 0, &mut [0]), storage.remove(NAMES[0])];
        ensure!(answers == [const { Err(FileError::NotFound) }; 2], "a removed file must give NotFound");
        Ok(())
    })
}

pub fn is_atomic(storage: &mut dyn Storage) -> Checked {
    tidily(storage, |storage| {
        write(storage, NAMES[0], "the old save")?;
        for name in [NAMES[0], NAMES[1]] {
            let written = storage.write(name, &mut |out| out.write_str("half of a new").and(Err(fmt::Error)));
            ensure!(written.is_err(), "a write whose contents failed must fail");
        }
        holds(storage, NAMES[0], "the old save")?;
        ensure!(storage.size(NAMES[1]) == Err(FileError::NotFound), "a failed write left a new file");
        Ok(())
    })
}

pub fn listings(storage: &mut dyn Storage) -> Checked {
    tidily(storage, |storage| {
        [2, 0, 1, 0].into_iter().try_for_each(|place| write(storage, NAMES[place], NAMES[place]))?;
        lists(&NAMES, |each| storage.list(each))?;
        storage.remove(NAMES[1])?;
        lists(&[NAMES[0], NAMES[2]], |each| storage.list(each))?;
        [NAMES[0], NAMES[2]].into_iter().try_for_each(|name| holds(storage, name, name))
    })
}

fn tidily(storage: &mut dyn Storage, check: fn(&mut dyn Storage) -> Checked) -> Checked {
    let checked = check(storage);
    NAMES.into_iter().for_each(|name| _ = storage.remove(name));
    checked
}

/// A character at a time, since the engine too writes in many pieces.
fn write(storage: &mut dyn Storage, name: &str, text: &str) -> Checked {
    Ok(storage.write(name, &mut |out| text.chars().try_for_each(|letter| out.write_char(letter)))?)
}

fn holds(storage: &mut dyn Storage, name: &str, text: &str) -> Checked {
    let size = storage.size(name)?;
    ensure!(size == text.len() as u64, "{name} has {size} bytes in place of {text:?}");
    for start in [0, text.len() / 2] {
        let part = &mut [0; 64][start..text.len()];
        storage.read(name, start as u64, part)?;
        ensure!(*part == text.as_bytes()[start..], "{name} is not {text:?} from offset {start}");
    }
    ensure!(storage.read(name, size, &mut [0]).is_err(), "it reads past the end of {name}");
    Ok(())
}
