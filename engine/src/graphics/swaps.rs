//! The colour swaps that code has given to materials. They share one short list, so that a game which swaps
//! nothing has little more state to copy and none to save.

use crate::assets::MaterialRef;
use crate::platform::{Color, ColorSwap};
use serde::{Deserialize, Serialize};

/// How many colours code can have swapped at once, over all materials.
pub const MAX_SET_SWAP_COLORS: usize = 64;

/// The hash of a material, a colour, and what it shows instead. Those of one material stand together.
type Entries = heapless::Vec<(u64, Color, Color), MAX_SET_SWAP_COLORS>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "Entries", into = "Entries")]
pub(crate) struct SetSwaps {
    materials: [u64; MAX_SET_SWAP_COLORS],
    colors: [ColorSwap; MAX_SET_SWAP_COLORS],
    count: u32,
}

impl SetSwaps {
    pub fn of(&self, id: MaterialRef) -> &[ColorSwap] {
        let materials = &self.materials[..self.count as usize];
        let first = materials.iter().position(|&hash| hash == id.hash()).unwrap_or(materials.len());
        &self.colors[first..][..materials[first..].iter().take_while(|&&hash| hash == id.hash()).count()]
    }

    /// Replaces a material's colours, or changes nothing and gives `false` if they do not fit.
    pub fn set(&mut self, id: MaterialRef, colors: &[(Color, Color)]) -> bool {
        let mut entries = Entries::from(*self);
        entries.retain(|&(hash, ..)| hash != id.hash());
        // Clear borders are not stored, so swapping a clear colour would show where the trim fell.
        let mut visible = colors.iter().filter(|(from, _)| from.a > 0);
        let fits = visible.all(|&(from, to)| entries.push((id.hash(), from, to)).is_ok());
        if fits {
            *self = entries.into();
        }
        fits
    }
}

impl Default for SetSwaps {
    fn default() -> Self {
        Self { materials: [0; _], colors: [ColorSwap::default(); _], count: 0 }
    }
}

impl From<Entries> for SetSwaps {
    fn from(entries: Entries) -> Self {
        let mut swaps = Self { count: entries.len() as u32, ..Self::default() };
        for (place, (hash, from, to)) in entries.into_iter().enumerate() {
            (swaps.materials[place], swaps.colors[place]) = (hash, ColorSwap { from, to });
        }
        swaps
    }
}

impl From<SetSwaps> for Entries {
    fn from(swaps: SetSwaps) -> Self {
        let all = swaps.materials.into_iter().zip(swaps.colors).take(swaps.count as usize);
        all.map(|(hash, ColorSwap { from, to })| (hash, from, to)).collect()
    }
}
