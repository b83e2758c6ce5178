//! A running game's accounts.

use super::{Config, Engine};
use crate::assets::{Assets, Marks};
use crate::audio::Mixer;
use crate::debug::DebugShapes;
use crate::json::{Failed, Faults, Position};
use crate::memory::{Bytes, Limit, Meter, Usage};
use crate::world::Prototype;

impl Engine {
    /// The use of each region, in bytes.
    pub fn regions(&self) -> impl Iterator<Item = Usage> {
        let mut world = self.cx.world.usage();
        for (meter, bytes_each) in self.pools_beside_world() {
            let pool = meter.usage();
            world.capacity += pool.capacity * bytes_each;
            world.used += pool.used * bytes_each;
            world.peak += pool.peak * bytes_each;
        }
        self.region_meters().into_iter().map(Meter::usage).chain([world])
    }

    /// The use of each pool in the world region, in items, with the bytes that one item takes.
    pub fn pools(&self) -> impl Iterator<Item = (Usage, usize)> {
        self.pool_meters().map(|(meter, bytes_each)| (meter.usage(), bytes_each))
    }

    /// The use of everything that has a key in `memory`.
    pub fn ledger(&self) -> impl Iterator<Item = Usage> {
        self.meters().map(Meter::usage)
    }

    /// The pools that the loaded archetypes would take from. One may come more than once.
    pub fn spawnable(&self) -> impl Iterator<Item = Limit> {
        self.cx.assets.table.iter::<Prototype>().flat_map(|(_, prototype)| prototype.limits(&self.cx.world))
    }

    /// Fails if the regions together are more than the device has.
    pub(super) fn check_total(&self, faults: &Faults<'_>) -> Result<(), Failed> {
        let (config, reserved) = (&self.cx.config, self.regions().map(|usage| usage.capacity).sum::<usize>());
        let Some(total) = config.budget.total.filter(|&total| reserved > total) else { return Ok(()) };
        let [over, reserved, total] = [reserved - total, reserved, total].map(Bytes);
        let message = format_args!(
            "the regions come to {reserved}, which is {over} over the `memory.total` of {total}"
        );
        Err(faults.report(Config::FILE, config.total_position.unwrap_or(Position::START), message))
    }

    /// Measures peaks afresh from now.
    pub fn reset_peaks(&mut self) {
        // The last frame's text is no part of what follows.
        self.cx.glyphs.meter.lower_to(0);
        self.meters().for_each(Meter::reset_peak);
    }

    /// What the scenes on the stack have loaded.
    pub fn assets(&self) -> &Assets {
        &self.cx.assets
    }

    /// The heights of the stacks that scenes load into.
    pub fn marks(&self) -> Marks {
        self.cx.assets.marks()
    }

    /// Logs any shortfall that whoever met it has not.
    pub(super) fn log_shortfalls(&self) {
        for shortfall in self.ledger().filter_map(|usage| usage.shortfall()) {
            self.cx.warnings.shortfall(shortfall, format_args!("in the scene {:?}", self.scene_id()));
        }
    }

    fn region_meters(&self) -> [&Meter; 7] {
        let (cx, assets) = (&self.cx, &self.cx.assets);
        [
            cx.frame.meter(),
            cx.scratch.meter(),
            assets.table.stack.meter(),
            assets.sound.meter(),
            assets.sprites.meter(),
            &cx.glyphs.meter,
            &cx.ring.meter,
        ]
    }

    fn pool_meters(&self) -> impl Iterator<Item = (&Meter, usize)> {
        self.cx.world.meters().chain(self.pools_beside_world())
    }

    /// Pools that count towards the world region and are not game state.
    fn pools_beside_world(&self) -> [(&Meter, usize); 2] {
        [(&self.cx.debug.meter, DebugShapes::BYTES_EACH), (&self.cx.outputs.voices, Mixer::BYTES_PER_VOICE)]
    }

    fn meters(&self) -> impl Iterator<Item = &Meter> {
        self.region_meters().into_iter().chain(self.pool_meters().map(|(meter, _)| meter))
    }
}
