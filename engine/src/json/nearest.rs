//! Finds the valid name that a misspelt one is closest to.

use core::fmt;
use heapless::{String, Vec};

/// Letters past this many are not compared.
const COMPARED: usize = 96;

/// The closest of the names offered so far. It displays as the end of a message, or as nothing.
pub(crate) struct Nearest {
    wanted: Vec<char, COMPARED>,
    best: Option<(usize, String<255>)>,
}

impl Nearest {
    pub fn to(wanted: &str) -> Self {
        Self { wanted: letters(wanted).collect(), best: None }
    }

    pub fn offer(&mut self, name: &str) {
        let distance = edit_distance(&self.wanted, name);
        if self.best.as_ref().is_none_or(|(least, _)| distance < *least)
            && let Ok(name) = name.try_into()
        {
            self.best = Some((distance, name));
        }
    }
}

impl fmt::Display for Nearest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.best {
            None => Ok(()),
            Some((0, name)) => write!(f, "; letter case matters: did you mean {name:?}?"),
            Some((distance, name)) if *distance <= self.wanted.len().div_ceil(2) => {
                write!(f, "; did you mean {name:?}?")
            }
            Some((_, name)) => write!(f, "; the nearest is {name:?}"),
        }
    }
}

/// The closest of `names` to `wanted`.
pub(crate) fn suggest<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Nearest {
    let mut nearest = Nearest::to(wanted);
    names.into_iter().for_each(|name| nearest.offer(name));
    nearest
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase).take(COMPARED)
}

/// Levenshtein distance over one fixed row; the crates that offer it allocate.
fn edit_distance(wanted: &[char], name: &str) -> usize {
    let mut row: [usize; COMPARED + 1] = core::array::from_fn(|index| index);
    for letter in letters(name) {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, &other) in wanted.iter().enumerate() {
            let replaced = diagonal + usize::from(letter != other);
            diagonal = row[index + 1];
            row[index + 1] = replaced.min(diagonal + 1).min(row[index] + 1);
        }
    }
    row[wanted.len()]
}
