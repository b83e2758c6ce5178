//! A clip as it is stored, and how one is put together from a sheet's frames.
//!
//! Time is a whole number, in a unit of each clip's own that makes a tick, a frame at the clip's rate and a
//! millisecond all exact. So nothing is rounded as a clip plays, and it never drifts.

use crate::TICKS_PER_SECOND;
use crate::assets::sheet::{Catalog, Direction, Entry, Tag, TagFrames};
use crate::assets::{AssetId, ClipName, FrameName, Loading, Name, Request, SheetRef, mix};
use crate::json::Failed;
use crate::memory::{Arena, Buffer, Record, Shortfall, Span};
use bytemuck::{Pod, Zeroable};
use core::ops::Range;

/// The most that a clip's speed and its animator's multiply to.
pub(super) const MAX_SPEED: f32 = 100.0;

/// The longest that one frame can show.
pub(super) const MAX_MILLISECONDS: u32 = 3_600_000;

/// For a frame that nothing gives a time to.
const DEFAULT_MILLISECONDS: u32 = 100;

/// Speeds count in this many parts, which makes thousandths, thirds and thirty-seconds exact.
const NORMAL_SPEED: u64 = 12_000;

/// Rates count in thousandths of a frame a second.
const RATE_PARTS: u64 = 1000;

/// One showing of a frame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Step {
    pub frame: FrameName,
    /// In the clip's unit of time. Never 0.
    pub length: u64,
    /// Sent as the step begins.
    pub events: Span<Name>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Clip {
    pub name: ClipName,
    pub sheet: SheetRef,
    pub next: ClipName,
    pub end_event: Name,
    /// Once round, which for ping-pong is there and back. Never empty.
    pub steps: Span<Step>,
    /// How many steps it plays, going round as often as that takes, or 0 if it loops for ever.
    pub total_steps: u32,
    rate: u32,
    speed: f32,
    overrideable: u32,
}

impl Record for Clip {
    const TAG: [u8; 4] = *b"clip";
}

impl Clip {
    #[inline]
    pub fn is_overrideable(&self) -> bool {
        self.overrideable == 1
    }

    /// How much of the clip's time passes in a tick, at an animator's `speed`.
    #[inline]
    pub fn tick_length(&self, speed: f32) -> u64 {
        let parts = (self.speed * speed).clamp(0.0, MAX_SPEED) * NORMAL_SPEED as f32 + 0.5;
        u64::from(self.rate) * u64::from(parts as u32)
    }
}

/// All of a clip but its frames.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub frames_per_second: Option<f64>,
    pub direction: Direction,
    /// How many times it plays, or 0 for ever. As in Aseprite, each way of a ping-pong counts.
    pub repeat: u32,
    pub speed: Option<f32>,
    pub holds_requests: bool,
    pub next: ClipName,
    pub end_event: Name,
}

/// A frame chosen for the clip that is being built.
#[derive(Clone, Copy)]
pub(super) struct Pick<'s> {
    pub name: &'s str,
    frame: FrameName,
    /// From the sheet, or 0. The clip's rate comes before it.
    sheet_milliseconds: u32,
    /// From the clip, or 0. It comes before the clip's rate.
    pub milliseconds: u32,
    pub events: Span<Name>,
}

/// Builds the clips of one set of animations, one at a time.
pub(super) struct Builder<'c, 's> {
    pub animations: AssetId,
    pub sheet: AssetId,
    pub catalog: &'c Catalog<'s>,
    pub picks: Buffer<'s, Pick<'s>>,
    /// Of the clips stored so far.
    pub names: Buffer<'s, ClipName>,
}

impl<'c, 's> Builder<'c, 's> {
    pub fn new(animations: AssetId, sheet: AssetId, catalog: &'c Catalog<'s>, scratch: &'s Arena) -> Self {
        Self { animations, sheet, catalog, picks: Buffer::new(scratch), names: Buffer::new(scratch) }
    }

    pub fn has(&self, loading: &Loading<'_>, name: ClipName) -> bool {
        loading.assets.clip(bytemuck::cast(self.animations.hash), name).is_some()
    }

    pub fn pick(&mut self, Entry { name, id, milliseconds, .. }: Entry<'s>) -> Result<(), Shortfall> {
        let sheet_milliseconds = milliseconds.min(MAX_MILLISECONDS);
        self.picks.push(Pick { name, frame: id, sheet_milliseconds, milliseconds: 0, events: Span::EMPTY })
    }

    pub fn pick_places(&mut self, places: Range<usize>) -> Result<(), Shortfall> {
        let catalog = self.catalog;
        places.filter_map(|place| catalog.at(place)).try_for_each(|entry| self.pick(entry))
    }

    pub fn pick_tag(&mut self, tag: &Tag<'s>) -> Result<(), Shortfall> {
        let catalog = self.catalog;
        match tag.frames {
            TagFrames::Places(first, end) => self.pick_places(first..end),
            TagFrames::Names(names) => names
                .iter()
                .filter_map(|&name| catalog.get(name.into()))
                .try_for_each(|entry| self.pick(entry)),
        }
    }

    /// Stores the picks, of which there is at least one, as a clip, and queues their frames.
    pub fn store(
        &mut self,
        loading: &mut Loading<'_>,
        name: ClipName,
        settings: Settings,
    ) -> Result<(), Failed> {
        self.store_clip(loading, name, settings)
            .map_err(|short| loading.shortfall(self.animations, short))?;
        let sheet = self.sheet;
        self.picks
            .iter()
            .try_for_each(|pick| loading.request(Request { asset: sheet, part: Some(pick.frame.hash()) }))
    }

    fn store_clip(
        &mut self,
        loading: &mut Loading<'_>,
        name: ClipName,
        settings: Settings,
    ) -> Result<(), Shortfall> {
        let Settings { frames_per_second, direction, repeat, next, end_event, .. } = settings;
        if matches!(direction, Direction::Reverse | Direction::PingPongReverse) {
            self.picks.reverse();
        }
        let count = self.picks.len();
        let (round, total_steps) = match direction {
            Direction::PingPong | Direction::PingPongReverse if count > 1 => {
                (2 * count - 2, repeat.saturating_mul(count as u32 - 1).saturating_add(repeat.min(1)))
            }
            _ => (count, repeat.saturating_mul(count as u32)),
        };
        let rate = frames_per_second.map_or(RATE_PARTS, |rate| libm::round(rate * RATE_PARTS as f64) as u64);
        // A tick is `rate * NORMAL_SPEED` long.
        let second = |rate: u64| rate * NORMAL_SPEED * u64::from(TICKS_PER_SECOND);
        let timed = |milliseconds: u32| second(rate) / 1000 * u64::from(milliseconds);

        let table = &mut loading.assets.table;
        let steps = table.stack.push_zeroed::<Step>(round)?;
        let there_and_back = self.picks.iter().chain(self.picks.iter().rev().skip(1));
        for (step, pick) in table.stack.get_mut(steps).iter_mut().zip(there_and_back) {
            let length = match (pick.milliseconds, frames_per_second, pick.sheet_milliseconds) {
                (0, Some(_), _) => second(RATE_PARTS),
                (0, None, 0) => timed(DEFAULT_MILLISECONDS),
                (0, None, milliseconds) | (milliseconds, ..) => timed(milliseconds),
            };
            *step = Step { frame: pick.frame, length, events: pick.events };
        }
        let clip = Clip {
            name,
            sheet: bytemuck::cast(self.sheet.hash),
            next,
            end_event,
            steps,
            total_steps,
            rate: rate as u32,
            speed: settings.speed.unwrap_or(1.0),
            overrideable: (!settings.holds_requests).into(),
        };
        table.insert(mix(self.animations.hash, name.hash()), clip)?;
        if name.is_none() { Ok(()) } else { self.names.push(name) }
    }
}
