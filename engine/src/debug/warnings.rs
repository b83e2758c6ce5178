//! Logs each distinct problem in play once, so that one that recurs every tick does not flood the log.

use crate::assets::{AssetId, Assets, Named};
use crate::memory::Shortfall;
use core::cell::RefCell;
use core::fmt;
use core::hash::{Hash, Hasher};
use xxhash_rust::xxh64::Xxh64;

/// After this many distinct warnings, the rest are not logged.
const MAX_WARNINGS: usize = 128;

#[derive(Debug, Default)]
pub(crate) struct Warnings(RefCell<heapless::Vec<u64, MAX_WARNINGS>>);

impl Warnings {
    /// Logs `message`, unless something has already been logged for `subject`.
    #[cold]
    pub fn once(&self, subject: impl Hash, message: impl Fn(&mut fmt::Formatter<'_>) -> fmt::Result) {
        if self.silence(subject) {
            log::warn!("{}", fmt::from_fn(message));
        }
    }

    /// Stops any later warning about `subject`, and says whether it was new.
    pub fn silence(&self, subject: impl Hash) -> bool {
        let mut hasher = Xxh64::new(0);
        subject.hash(&mut hasher);
        let (mut seen, key) = (self.0.borrow_mut(), hasher.finish());
        !seen.contains(&key) && seen.push(key).is_ok()
    }

    /// Logs that code used an asset that no scene on the stack has loaded.
    #[cold]
    pub fn not_loaded(&self, hash: u64, asset: impl fmt::Display) {
        self.once(hash, |f| {
            write!(f, "{asset} is not loaded: name it in a component, or add its file to `preload`")
        });
    }

    /// As [`Warnings::not_loaded`], unless the id names nothing.
    #[cold]
    pub fn missing<R: Copy + Into<AssetId>>(&self, asset: Named<'_, R>, assets: &Assets) {
        let hash = asset.id.into().hash;
        if hash != 0 {
            self.not_loaded(hash, asset.describe(assets));
        }
    }

    /// Logs the first shortfall of each limit.
    #[cold]
    pub fn shortfall(&self, shortfall: Shortfall, activity: impl fmt::Display) {
        self.once(shortfall.limit, |f| write!(f, "{}", shortfall.during(&activity)));
    }
}
