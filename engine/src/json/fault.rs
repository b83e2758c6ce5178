//! Faults in a game's files, and where they go.

use bytemuck::{Pod, Zeroable};
use core::cell::Cell;
use core::fmt;

/// After this many faults, a load gives up.
const MAX_FAULTS: usize = 1000;

/// Something went wrong, and the [`Fault`] that explains it has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// A place in a text file. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl Position {
    /// The first character of a file, which also stands for the file as a whole.
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where one arrives after reading `text` from here.
    pub fn after(self, text: &[u8]) -> Self {
        text.iter().fold(self, |Self { line, column }, byte| match byte {
            b'\n' => Self { line: line + 1, column: 1 },
            0x80..0xc0 => Self { line, column },
            _ => Self { line, column: column + 1 },
        })
    }
}

/// One fault. It displays as `file:line:column: message`.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    /// Relative to the game folder.
    pub file: &'a str,
    /// Where in the file.
    pub position: Position,
    /// The cause.
    pub message: &'a dyn fmt::Display,
}

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.position.line, self.position.column, self.message)
    }
}

/// Passes the faults of one load to a listener as they are found, so that none has to be stored.
pub struct Faults<'a> {
    listener: &'a dyn Fn(Fault<'_>),
    count: Cell<usize>,
    given_up: Cell<bool>,
}

impl<'a> Faults<'a> {
    /// Faults that go to `listener`.
    pub fn new(listener: &'a dyn Fn(Fault<'_>)) -> Self {
        Self { listener, count: Cell::new(0), given_up: Cell::new(false) }
    }

    /// Reports a fault.
    pub fn report(&self, file: &str, position: Position, message: impl fmt::Display) -> Failed {
        if !self.given_up.get() {
            (self.listener)(Fault { file, position, message: &message });
        }
        self.count.set(self.count.get() + 1);
        if self.count.get() == MAX_FAULTS {
            self.report_last(file, position, format_args!("stopping here, after {MAX_FAULTS} faults"));
        }
        Failed
    }

    /// Reports a fault in a file as a whole.
    pub(crate) fn unreadable(&self, file: &str, cause: impl fmt::Display) -> Failed {
        self.report(file, Position::START, format_args!("cannot read this file: {cause}"))
    }

    /// Reports a fault, such as a shortfall, after which the rest of the load would only repeat it.
    pub(crate) fn report_last(&self, file: &str, position: Position, message: impl fmt::Display) -> Failed {
        self.report(file, position, message);
        self.given_up.set(true);
        Failed
    }

    /// Whether the load should stop now.
    #[inline]
    pub(crate) fn given_up(&self) -> bool {
        self.given_up.get()
    }

    /// Lets the work of recovering from a failed load go ahead.
    pub(crate) fn resume(&self) {
        self.given_up.set(false);
    }

    /// `Ok` if nothing has been reported.
    pub fn result(&self) -> Result<(), Failed> {
        if self.count.get() == 0 { Ok(()) } else { Err(Failed) }
    }
}
