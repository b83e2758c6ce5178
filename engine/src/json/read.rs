//! Reads a JSON value as a serde type, on its own or merged over an existing value.
//!
//! In a merge, a struct first gets the keys that the file has and then the rest from the base, so a type
//! needs no `#[serde(default)]` and nothing is reset. Arrays replace whole.

use super::recorder::Recorder;
use super::tape::Tape;
use super::typed::Typed;
use super::{Failed, Shape, Value, encode};
use crate::memory::{Arena, Buffer};
use core::fmt::Display;
use core::ops::RangeInclusive;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// An id that a file names.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub kind: &'static str,
    pub id: &'a str,
    pub offset: usize,
}

/// What a whole typed read shares.
pub(super) struct Reading<'r> {
    pub note: &'r mut dyn FnMut(Mention<'_>) -> Result<(), Failed>,
    /// Members that start here or before were covered by an earlier attempt.
    pub resume_after: usize,
    pub last_fault: usize,
}

impl<'de> Value<'_, 'de> {
    /// Reads the value as a `T`.
    pub fn read<T: Deserialize<'de>>(self) -> Result<T, Failed> {
        self.read_over(Tape::BLANK, &mut |_| Ok(()))
    }

    /// Reads a number that must lie in `range`.
    pub(crate) fn read_within<T: Deserialize<'de> + PartialOrd + Display>(
        self,
        range: RangeInclusive<T>,
    ) -> Result<T, Failed> {
        let (document, offset) = (self.document, self.offset());
        match self.read()? {
            number if range.contains(&number) => Ok(number),
            number => Err(document.fault(
                offset,
                format_args!("expected a number from {} to {}, found {number}", range.start(), range.end()),
            )),
        }
    }

    fn read_over<T: Deserialize<'de>>(
        self,
        base: Tape<'_>,
        note: &mut dyn FnMut(Mention<'_>) -> Result<(), Failed>,
    ) -> Result<T, Failed> {
        let (document, offset, shape) = (self.document, self.offset(), self.shape());
        let mut reading = Reading { note, resume_after: 0, last_fault: 0 };
        let attempt = |value: Value<'_, 'de>, reading: &mut Reading<'_>| {
            Typed { value, base, reading }.give(core::marker::PhantomData)
        };
        let result = attempt(self, &mut reading);
        // serde stops at a struct's first fault. Reading on from each one finds the others.
        while shape == Shape::Object && reading.last_fault > reading.resume_after && !document.stopped() {
            reading.resume_after = reading.last_fault;
            let _ = document.read_at(offset, |value| attempt(value, &mut reading));
        }
        result
    }
}

/// Merges overrides into values, reusing one buffer for the record of each base.
pub(crate) struct Merger<'a>(Buffer<'a, u8>);

impl<'a> Merger<'a> {
    pub fn new(scratch: &'a Arena) -> Self {
        Self(Buffer::new(scratch))
    }

    /// `base` with the keys of `value` laid over it. `note` hears of each id in `value`.
    pub fn merge<T: Serialize + DeserializeOwned>(
        &mut self,
        base: &T,
        value: Value<'_, '_>,
        note: &mut dyn FnMut(Mention<'_>) -> Result<(), Failed>,
    ) -> Result<T, Failed> {
        loop {
            let mut recorder = Recorder { room: &mut self.0, length: 0 };
            encode(base, &mut recorder);
            let length = recorder.length;
            if let Some(tape) = self.0.get(..length) {
                return value.read_over(Tape(tape), note);
            }
            let grown = self.0.refill(length, 0);
            grown.map_err(|short| value.document.shortfall(value.offset(), short, "merging this value"))?;
        }
    }
}
