//! Loads sounds and music. An effect is copied into the sound region, still compressed. Music, and any effect
//! that is as long as music, stays with the target and is streamed.

pub mod qoa;

use super::{AssetId, AssetKind, Assets, Loading, MusicRef, SoundRef};
use crate::json::Failed;
use crate::memory::{Record, Shortfall, Span};
use crate::platform::{AfterOpening, SoundFile};
use bytemuck::{Pod, Zeroable};
use qoa::Shape;
use xxhash_rust::xxh64::xxh64;

/// A longer effect is streamed, and takes no room in the sound region.
const MAX_RESIDENT_SECONDS: f32 = 10.0;

/// A sound that can be played.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Recording {
    /// Where it is in the sound region. Empty if it is streamed.
    pub resident: Span<u8>,
    /// Where it is streamed from.
    pub file: SoundFile,
    pub shape: Shape,
    /// Tells whether a later load of the same id found the same sound.
    pub fingerprint: u32,
}

impl Record for Recording {
    const TAG: [u8; 4] = *b"snd ";
}

impl Assets {
    /// A loaded sound's length, rate and channels.
    pub fn sound_shape(&self, sound: SoundRef) -> Option<Shape> {
        self.recording(sound.hash()).map(|recording| recording.shape)
    }

    /// The loaded sound or music with this hash.
    pub(crate) fn recording(&self, hash: u64) -> Option<Recording> {
        self.table.get(hash).copied()
    }

    fn store_recording(
        &mut self,
        kind: AssetKind,
        bytes: &[u8],
        shape: Shape,
    ) -> Result<Recording, Shortfall> {
        let streamed = kind == AssetKind::Music || shape.seconds() > MAX_RESIDENT_SECONDS;
        let resident = if streamed { Span::EMPTY } else { self.sound.push_slice(bytes)? };
        let fingerprint = xxh64(&bytes[..bytes.len().min(4096)], shape.frames.into()) as u32;
        Ok(Recording { resident, file: SoundFile(0), shape, fingerprint })
    }
}

impl Loading<'_> {
    pub(crate) fn load_sound(&mut self, asset: AssetId) -> Result<(), Failed> {
        let (path, mut stored) = (self.locate(asset)?, None);
        let opened = self.files.open_sound(&path, &mut |bytes| {
            stored = Shape::of(bytes).map(|shape| self.assets.store_recording(asset.kind, bytes, shape));
            match stored {
                Some(Ok(recording)) if recording.resident.is_empty() => AfterOpening::Stream,
                _ => AfterOpening::Close,
            }
        });
        let file = opened.map_err(|error| self.unreadable(&path, error))?;
        let stored = stored.ok_or_else(|| self.unreadable(&path, "its converted form is damaged"))?;
        let indexed = stored.and_then(|recording| self.index(asset, Recording { file, ..recording }));
        indexed.map_err(|short| self.shortfall(asset, short))
    }

    /// A path in `preload` does not say how it will be played, so an effect also serves as music.
    fn index(&mut self, asset: AssetId, recording: Recording) -> Result<(), Shortfall> {
        let as_music = MusicRef::new(self.assets.text(asset).unwrap_or_default()).hash();
        self.assets.table.insert(asset.hash, recording)?;
        if self.assets.recording(as_music).is_none() {
            self.assets.table.insert(as_music, recording)?;
        }
        Ok(())
    }
}
