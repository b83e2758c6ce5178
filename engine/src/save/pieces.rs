//! Cuts a stored JSON file into values as it streams past, so that reading a save takes only as much scratch
//! as its largest entity or state. It knows only where a value ends: each is then read as a document.

use super::SaveError;
use crate::json::{Failed, Faults, MAX_FILE_BYTES, Position};
use crate::memory::{Arena, Buffer, Bytes};
use crate::platform::{FileError, Storage};
use core::fmt;
use core::ops::Range;

const CHUNK_BYTES: usize = 1024;

pub(crate) struct Pieces<'a> {
    storage: &'a mut dyn Storage,
    name: &'a str,
    faults: &'a Faults<'a>,
    /// The part of the file that is still to be fetched.
    unfetched: Range<u64>,
    chunk: [u8; CHUNK_BYTES],
    unread: Range<usize>,
    /// Of the next byte.
    pub position: Position,
    /// Whether it was the storage that failed, and not the text.
    pub unreadable: bool,
}

impl<'a> Pieces<'a> {
    /// A missing file is the one failure that is not reported.
    pub fn open(
        storage: &'a mut dyn Storage,
        name: &'a str,
        faults: &'a Faults<'a>,
    ) -> Result<Self, SaveError> {
        let fail = |error, cause: &dyn fmt::Display| {
            faults.unreadable(name, cause);
            Err(error)
        };
        let length = match storage.size(name) {
            Ok(length @ ..=MAX_FILE_BYTES) => length,
            Ok(_) => {
                let limit = Bytes(MAX_FILE_BYTES as usize);
                return fail(SaveError::Damaged, &format_args!("it is over the limit of {limit}"));
            }
            Err(FileError::NotFound) => return Err(SaveError::Missing),
            Err(error) => return fail(SaveError::Storage, &error),
        };
        let (unfetched, chunk, position) = (0..length, [0; _], Position::START);
        let mut pieces =
            Self { storage, name, faults, unfetched, chunk, unread: 0..0, position, unreadable: false };
        pieces.byte().map_err(|Failed| SaveError::Storage)?;
        if pieces.chunk.starts_with("\u{feff}".as_bytes()) {
            pieces.unread.start = '\u{feff}'.len_utf8();
        }
        Ok(pieces)
    }

    /// Reports a fault at the next byte.
    pub fn fault(&self, message: impl fmt::Display) -> Failed {
        self.faults.report(self.name, self.position, message)
    }

    /// Calls `each` at the start of every item between a pair of `brackets`.
    pub fn items(
        &mut self,
        [open, close]: [u8; 2],
        mut each: impl FnMut(&mut Self) -> Result<(), Failed>,
    ) -> Result<(), Failed> {
        self.expect(open)?;
        let mut more = self.peek()? != Some(close);
        while more {
            each(self)?;
            more = self.peek()? == Some(b',');
            if more {
                self.advance();
            }
        }
        self.expect(close)
    }

    /// The text of the next value, and where it starts.
    pub fn value<'s>(&mut self, scratch: &'s Arena) -> Result<(Position, Buffer<'s, u8>), Failed> {
        self.peek()?;
        let (start, mut text) = (self.position, Buffer::new(scratch));
        let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
        while let Some(byte) = self.byte()? {
            match byte {
                // No string holds a line break, so a lost quote is blamed on its own line.
                b'\n' if in_string => break,
                _ if escaped => escaped = false,
                b'\\' if in_string => escaped = true,
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b',' | b':' | b']' | b'}' if depth == 0 => break,
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                _ => {}
            }
            text.push(byte).map_err(|short| {
                self.faults.report_last(self.name, start, short.during("reading this value"))
            })?;
            self.advance();
        }
        Ok((start, text))
    }

    /// Steps over one piece of punctuation.
    pub fn expect(&mut self, wanted: u8) -> Result<(), Failed> {
        match self.peek()? {
            Some(byte) if byte == wanted => self.advance(),
            Some(_) => return Err(self.fault(format_args!("expected '{}'", wanted as char))),
            None => {
                return Err(self.fault(format_args!("expected '{}', but the file ends here", wanted as char)));
            }
        }
        Ok(())
    }

    /// Steps over white space, and gives the byte there.
    pub fn peek(&mut self) -> Result<Option<u8>, Failed> {
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.byte()? {
            self.advance();
        }
        self.byte()
    }

    #[inline]
    fn byte(&mut self) -> Result<Option<u8>, Failed> {
        if self.unread.is_empty() && !self.unfetched.is_empty() {
            self.fetch()?;
        }
        Ok(self.chunk[self.unread.clone()].first().copied())
    }

    fn fetch(&mut self) -> Result<(), Failed> {
        let length = (self.unfetched.end - self.unfetched.start).min(CHUNK_BYTES as u64);
        if let Err(error) =
            self.storage.read(self.name, self.unfetched.start, &mut self.chunk[..length as usize])
        {
            self.unreadable = true;
            return Err(self.fault(format_args!("cannot read this file: {error}")));
        }
        (self.unfetched.start, self.unread) = (self.unfetched.start + length, 0..length as usize);
        Ok(())
    }

    #[inline]
    fn advance(&mut self) {
        self.position = self.position.after(&[self.chunk[self.unread.start]]);
        self.unread.start += 1;
    }
}
