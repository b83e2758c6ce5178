//! The keys that tests press.

#![expect(missing_docs, reason = "named as on the keyboard")]

use brimful_engine::platform::Key;

pub const C: Key = Key(6);
pub const J: Key = Key(13);
pub const X: Key = Key(27);
pub const Z: Key = Key(29);
pub const ENTER: Key = Key(40);
pub const ESCAPE: Key = Key(41);
pub const SPACE: Key = Key(44);
pub const RIGHT: Key = Key(79);
pub const LEFT: Key = Key(80);
pub const DOWN: Key = Key(81);
pub const UP: Key = Key(82);
