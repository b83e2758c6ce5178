//! A value's tokens as bytes, which are the same on every machine. The state hash reads them, and a merge
//! records its base in them.

use super::Token;
use super::encode::Sink;

pub(super) const F32: u8 = 9;
pub(super) const ARRAY: u8 = 4;
pub(super) const OBJECT: u8 = 5;
pub(super) const END: u8 = 6;

/// Only on a [`Recorder`]'s tape: a struct's key, whose number is the distance from itself to the end of the value.
pub(super) const FIELD: u8 = 14;

/// A tag byte, then eight bytes of number or two of length and the text, as the tag needs.
#[inline(always)]
fn write(tag: u8, number: Option<u64>, text: Option<&str>, mut out: impl FnMut(&[u8])) {
    out(&[tag]);
    if let Some(number) = number {
        out(&number.to_le_bytes());
    }
    if let Some(text) = text {
        let text = &text[..text.floor_char_boundary(u16::MAX.into())];
        out(&(text.len() as u16).to_le_bytes());
        out(text.as_bytes());
    }
}

impl Token<'_> {
    /// Gives `out` the token's bytes, a few at a time.
    #[inline(always)]
    pub(crate) fn write(self, out: impl FnMut(&[u8])) {
        let (tag, text, number) = match self {
            Self::Handle => return,
            Self::Null => (0, None, None),
            Self::Bool(value) => (1 + u8::from(value), None, None),
            Self::Some => (3, None, None),
            Self::Array => (ARRAY, None, None),
            Self::Object => (OBJECT, None, None),
            Self::End => (END, None, None),
            Self::Unsigned(value) => (7, None, Some(value)),
            Self::Signed(value) => (8, None, Some(value as u64)),
            // Processors differ in which NaN they make.
            Self::F32(value) => {
                (F32, None, Some(if value.is_nan() { u32::MAX } else { value.to_bits() }.into()))
            }
            Self::F64(value) => (10, None, Some(if value.is_nan() { u64::MAX } else { value.to_bits() })),
            Self::Id(kind, hash) => (11, Some(kind), Some(hash)),
            Self::Text(text) => (12, Some(text), None),
            Self::Variant(name) => (13, Some(name), None),
        };
        write(tag, number, text, out);
    }
}

/// Writes a tape. What does not fit is only counted, so that one pass finds how much room it needs.
pub(super) struct Recorder<'t> {
    pub room: &'t mut [u8],
    pub length: usize,
}

impl Recorder<'_> {
    #[inline(always)]
    fn write_at(&mut self, start: usize, bytes: &[u8]) {
        if let Some(place) = self.room.get_mut(start..start + bytes.len()) {
            place.copy_from_slice(bytes);
        }
    }

    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) {
        self.write_at(self.length, bytes);
        self.length += bytes.len();
    }
}

// Inlined into a type's own `Serialize`, each of these comes down to a few stores.
impl Sink for Recorder<'_> {
    #[inline(always)]
    fn put(&mut self, token: Token<'_>) {
        token.write(
            #[inline(always)]
            |bytes| self.append(bytes),
        );
    }

    #[inline(always)]
    fn begin_field(&mut self, key: &str) -> usize {
        let number_at = self.length + 1;
        write(
            FIELD,
            Some(0),
            Some(key),
            #[inline(always)]
            |bytes| self.append(bytes),
        );
        number_at
    }

    #[inline(always)]
    fn end_field(&mut self, number_at: usize) {
        self.write_at(number_at, &((self.length - number_at) as u64).to_le_bytes());
    }
}
