//! Why a cartridge is refused.

use super::layout::VERSION;
use core::fmt;

/// Why some bytes cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CartridgeError {
    /// They do not start as a cartridge does.
    NotACartridge,
    /// They are of this later version.
    Newer(u32),
    /// They end too soon.
    Truncated {
        /// How many there are.
        found: usize,
        /// How many there must be, at least.
        needed: usize,
    },
    /// They are not those that were written.
    Checksum,
    /// Their checksum is right, but this is wrong with them.
    Malformed(&'static str),
}

impl fmt::Display for CartridgeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotACartridge => f.write_str("it is not a cartridge: `brimful pack` makes one"),
            Self::Newer(version) => write!(
                f,
                "it is a version {version} cartridge, and this build reads up to version {VERSION}: use a newer build"
            ),
            Self::Truncated { found, needed } => write!(
                f,
                "the cartridge is damaged: it is cut short at {found} of {needed} bytes; copy or pack it again"
            ),
            Self::Checksum => {
                f.write_str("the cartridge is damaged: its checksum does not match; copy or pack it again")
            }
            Self::Malformed(cause) => write!(f, "the cartridge is damaged: {cause}; pack it again"),
        }
    }
}

impl core::error::Error for CartridgeError {}
