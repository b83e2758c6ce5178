//! One JSON file, and the cursor that moves through it.

use super::{Failed, Faults, Position, Saved, Value};
use crate::memory::{Arena, Shortfall};
use core::cell::Cell;
use core::fmt;

/// How deeply objects and arrays may nest.
pub const MAX_DEPTH: u32 = 96;

/// The largest text file that the engine reads.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// The text of a JSON file, ready to be read.
pub struct Document<'de> {
    path: &'de str,
    pub(super) text: &'de str,
    pub(super) scratch: &'de Arena,
    pub(super) faults: &'de Faults<'de>,
    pub(super) skips_unknown_keys: bool,
    /// Set for a piece of a save.
    pub(super) saved: Option<&'de dyn Saved>,
    pub(super) cursor: Cell<usize>,
    pub(super) depth: Cell<u32>,
    /// Set by bad syntax, after which nothing more can be read.
    broken: Cell<bool>,
    /// The last position worked out. The next is usually close by.
    landmark: Cell<(usize, Position)>,
}

impl<'de> Document<'de> {
    /// Takes UTF-8 `bytes`. Strings with escapes are decoded into `scratch`.
    pub fn new(
        path: &'de str,
        bytes: &'de [u8],
        scratch: &'de Arena,
        faults: &'de Faults<'de>,
    ) -> Result<Self, Failed> {
        let text = Self::decode(path, bytes, faults)?;
        let (cursor, depth, broken, landmark) =
            (Cell::new(0), Cell::new(0), Cell::new(false), Cell::new((0, Position::START)));
        Ok(Self {
            path,
            text,
            scratch,
            faults,
            skips_unknown_keys: false,
            saved: None,
            cursor,
            depth,
            broken,
            landmark,
        })
    }

    /// The text of any UTF-8 file, without its byte order mark. Offsets count from there.
    pub fn decode<'b>(path: &str, bytes: &'b [u8], faults: &Faults<'_>) -> Result<&'b str, Failed> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        str::from_utf8(bytes).map_err(|error| {
            let position = Position::START.after(&bytes[..error.valid_up_to()]);
            faults.report(
                path,
                position,
                "this file is not UTF-8: save it as UTF-8, not as UTF-16 or in a code page",
            )
        })
    }

    /// For a file that another program wrote: keys that a struct does not know are skipped, not reported.
    pub(crate) fn foreign(self) -> Self {
        Self { skips_unknown_keys: true, ..self }
    }

    /// For a piece of a save that begins at `start` in its file.
    pub(crate) fn saved(self, saved: &'de dyn Saved, start: Position) -> Self {
        Self { saved: Some(saved), landmark: Cell::new((0, start)), ..self }
    }

    /// The file's path in the game folder.
    pub fn path(&self) -> &'de str {
        self.path
    }

    /// The text that offsets count into.
    #[inline]
    pub(crate) fn bytes(&self) -> &'de [u8] {
        self.text.as_bytes()
    }

    /// The offset just after what was last read.
    pub(crate) fn cursor(&self) -> usize {
        self.cursor.get()
    }

    /// Reads the file's one top value.
    pub fn read<T>(&self, read: impl FnOnce(Value<'_, 'de>) -> Result<T, Failed>) -> Result<T, Failed> {
        let (result, end) = self.read_span(0, read);
        self.cursor.set(end);
        if !self.stopped() && self.peek().is_some() {
            return Err(self.unexpected("the end of the file"));
        }
        result
    }

    /// Reads the value at an earlier [`Value::offset`] again, for one that depends on a later key.
    pub(crate) fn read_at<T>(
        &self,
        offset: usize,
        read: impl FnOnce(Value<'_, 'de>) -> Result<T, Failed>,
    ) -> Result<T, Failed> {
        self.read_span(offset, read).0
    }

    fn read_span<T>(
        &self,
        offset: usize,
        read: impl FnOnce(Value<'_, 'de>) -> Result<T, Failed>,
    ) -> (Result<T, Failed>, usize) {
        let outer = (self.cursor.replace(offset), self.depth.replace(0));
        let result = Value::lend(self, read);
        self.depth.set(outer.1);
        (result, self.cursor.replace(outer.0))
    }

    /// Reports a fault at a byte offset.
    pub fn fault(&self, offset: usize, message: impl fmt::Display) -> Failed {
        self.faults.report(self.path, self.position(offset), message)
    }

    /// Reports that what stands at `offset` did not fit, which ends the load.
    pub(crate) fn shortfall(
        &self,
        offset: usize,
        shortfall: Shortfall,
        activity: impl fmt::Display,
    ) -> Failed {
        self.faults.report_last(self.path, self.position(offset), shortfall.during(activity))
    }

    /// The line and column of a byte offset.
    pub fn position(&self, offset: usize) -> Position {
        let (bytes, (from, start)) = (self.text.as_bytes(), self.landmark.get());
        let position = if from <= offset {
            start.after(&bytes[from..offset])
        } else {
            match Position::START.after(&bytes[offset..from]) {
                Position { line: 1, column } => Position { column: start.column + 1 - column, ..start },
                Position { line, .. } => {
                    let line_start = self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
                    Position { line: start.line + 1 - line, column: 1 }.after(&bytes[line_start..offset])
                }
            }
        };
        self.landmark.set((offset, position));
        position
    }

    /// Whether reading cannot or should not go on.
    #[inline]
    pub(crate) fn stopped(&self) -> bool {
        self.broken.get() || self.faults.given_up()
    }

    /// Moves the cursor over white space, and gives the byte there.
    #[inline]
    pub(super) fn peek(&self) -> Option<u8> {
        let mut cursor = self.cursor.get();
        if let Some(&byte @ b'!'..) = self.text.as_bytes().get(cursor) {
            return Some(byte);
        }
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.text.as_bytes().get(cursor) {
            cursor += 1;
        }
        self.cursor.set(cursor);
        self.text.as_bytes().get(cursor).copied()
    }

    #[inline]
    pub(super) fn advance(&self, bytes: usize) {
        self.cursor.set(self.cursor.get() + bytes);
    }

    /// Reports bad syntax, unless reading has already stopped.
    #[cold]
    pub(super) fn break_at(&self, offset: usize, message: impl fmt::Display) -> Failed {
        if !self.stopped() {
            self.fault(offset, message);
        }
        self.broken.set(true);
        Failed
    }

    /// Reports what stands at the cursor in place of `expected`, by name if people often write it.
    #[cold]
    pub(super) fn unexpected(&self, expected: &str) -> Failed {
        self.peek();
        let (at, rest) = (self.cursor.get(), &self.text[self.cursor.get()..]);
        let known = [
            (
                &["<<<<<<<", "=======", ">>>>>>>", "|||||||"][..],
                "this is a merge-conflict marker: finish the merge",
            ),
            (&["//", "/*", "#"], "JSON has no comments: remove this one"),
            (&["<"], "this is XML, not JSON: export the file in the tool's JSON format"),
            (&["'", "\u{2018}", "\u{201c}", "\u{201d}"], "JSON strings take straight double quotes (\")"),
            (&["\0"], "this file has zero bytes in it, as UTF-16 does: save it as UTF-8"),
        ];
        match known.into_iter().find(|(starts, _)| starts.iter().any(|start| rest.starts_with(start))) {
            Some((_, message)) => self.break_at(at, message),
            None => match rest.chars().next() {
                Some(found) => self.break_at(at, format_args!("expected {expected}, found {found:?}")),
                None => self.break_at(at, format_args!("expected {expected}, but the file ends here")),
            },
        }
    }
}
