//! The `emitter` component.
//!
//! No particle is stored. Each is worked out, when it is drawn, from the emitter's seed, its own number and its
//! age, and from a short record of where the emitter has been. So a tick costs the same for ten particles as
//! for ten thousand, and they are saved, hashed and rewound with the emitter.

mod paint;
mod trail;

pub(crate) use paint::paint_particles;
pub use trail::Trail;

use super::Space;
use crate::TICKS_PER_SECOND;
use crate::assets::{AnimationsRef, ClipName, FrameName, ImageRef, SheetRef};
use crate::platform::{Blend, Color};
use crate::world::{Entity, List, World, ticks_in};
use glam::{Mat2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, de};

/// The longest that a particle can live, in seconds.
pub const MAX_LIFETIME: f32 = 60.0;

/// The most particles that one emitter shows at once.
pub const MAX_PARTICLES: usize = 1 << 17;

/// Gives off particles from the entity's position. They are only for show, and go when the entity does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    /// Particles a second.
    pub rate: f32,
    /// How many particles come out together at the start.
    pub burst: u16,
    /// The seconds from one burst to the next. 0 bursts once.
    pub every: f32,
    /// For how many seconds it emits. 0 is for ever.
    pub duration: f32,
    /// Whether it is on. Particles that are already out live on when it is off.
    pub emitting: bool,
    /// Whether it starts as if it had been on for a lifetime already, as snow or stars should.
    pub prewarm: bool,
    /// Whether to despawn the entity once it has stopped and its last particle has gone.
    pub despawn: bool,
    /// The least and the most seconds that a particle lives, up to 60.
    #[serde(deserialize_with = "lifetime")]
    pub lifetime: [f32; 2],
    /// The size of the box around the entity in which particles start, in pixels.
    pub area: Vec2,
    /// Which way they leave, in degrees clockwise from the entity's own right.
    pub direction: f32,
    /// The width of the fan around `direction`, in degrees.
    pub spread: f32,
    /// The least and the most speed at the start, in pixels a second.
    pub speed: [f32; 2],
    /// In pixels a second, each second.
    pub gravity: Vec2,
    /// How quickly they slow: the share of speed lost, as a rate a second.
    pub drag: f32,
    /// The least and the most turning, in degrees a second.
    pub spin: [f32; 2],
    /// Whether each starts turned to the way that it leaves.
    pub aligned: bool,
    /// Whether particles move with the entity. Otherwise they are left behind.
    pub attached: bool,
    /// Up to 4 sizes, spread evenly over a particle's life: a square's side in pixels, or a picture's scale.
    pub sizes: List<f32, 4>,
    /// Up to 4 colours, spread evenly over a particle's life. They tint a picture.
    pub colors: List<Color, 4>,
    /// The picture of a particle. With no picture of any kind, it is a square.
    pub image: ImageRef,
    /// A sprite sheet, in place of `image`.
    pub sheet: SheetRef,
    /// The frame of the sheet. Unless it is given, the first.
    pub frame: FrameName,
    /// Some clips, in place of `image` or `sheet`.
    pub animations: AnimationsRef,
    /// The clip whose frames are spread evenly over a particle's life. Unless it is given, the first.
    pub clip: ClipName,
    /// How particles combine with what is behind.
    pub blend: Blend,
    /// As for a sprite.
    pub layer: i16,
    /// Whether the position is in the world or on the screen.
    pub space: Space,
    /// Kept by the engine: where the emitter has been.
    pub trail: Trail,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            rate: 0.0,
            burst: 0,
            every: 0.0,
            duration: 0.0,
            emitting: true,
            prewarm: false,
            despawn: false,
            lifetime: [0.5; 2],
            area: Vec2::ZERO,
            direction: -90.0,
            spread: 360.0,
            speed: [20.0, 40.0],
            gravity: Vec2::ZERO,
            drag: 0.0,
            spin: [0.0; 2],
            aligned: false,
            attached: false,
            sizes: List::of([1.0]),
            colors: List::of([Color::WHITE]),
            image: ImageRef::NONE,
            sheet: SheetRef::NONE,
            frame: FrameName::NONE,
            animations: AnimationsRef::NONE,
            clip: ClipName::NONE,
            blend: Blend::Normal,
            layer: 0,
            space: Space::World,
            trail: Trail::default(),
        }
    }
}

fn lifetime<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f32; 2], D::Error> {
    let seconds = <[f32; 2]>::deserialize(deserializer)?;
    match seconds.iter().find(|seconds| !(0.0..=MAX_LIFETIME).contains(seconds)) {
        Some(bad) => Err(de::Error::custom(format_args!(
            "a particle lives from 0 to {MAX_LIFETIME} seconds, not {bad}"
        ))),
        None => Ok(seconds),
    }
}

impl Emitter {
    /// Stops emitting, and despawns the entity when the last particle has gone.
    pub fn finish(&mut self) {
        (self.emitting, self.despawn) = (false, true);
    }

    /// Starts again from the first burst, with none of its particles out.
    pub fn restart(&mut self) {
        (self.emitting, self.trail) = (true, Trail::default());
    }

    /// Where it has been during the lives of its particles, oldest first.
    pub(crate) fn path(&self) -> impl Iterator<Item = Vec2> + Clone {
        self.trail.marks.iter().map(|mark| mark.position)
    }

    fn longest_life_ticks(&self) -> f32 {
        ticks_in(self.lifetime[0].max(self.lifetime[1]).min(MAX_LIFETIME))
    }

    /// For how many more ticks it has anything to emit.
    fn ticks_left(&self) -> u32 {
        let total = match self.duration > 0.0 {
            _ if !self.emitting => 0,
            _ if self.rate <= 0.0 && self.every <= 0.0 => 1,
            true => libm::ceilf(ticks_in(self.duration)) as u32,
            false => return u32::MAX,
        };
        total.saturating_sub(self.trail.clock)
    }

    fn advance(&mut self, world: &World, entity: Entity, ticks: u16) {
        let placement = world.placement(entity);
        let heading = match placement.matrix2 {
            axes if axes == Mat2::IDENTITY => self.direction,
            axes => (axes * Vec2::from_angle(self.direction.to_radians())).to_angle().to_degrees(),
        };
        let life = self.longest_life_ticks();
        let fastest = self.speed[0].abs().max(self.speed[1].abs());
        let pixels_per_degree = (fastest * life / TICKS_PER_SECOND as f32).to_radians();
        let warm_up = self.trail.start(entity.creation(), placement.translation, heading) && self.prewarm;
        for ticks in [if warm_up { life as u16 } else { 0 }, ticks].into_iter().filter(|&ticks| ticks > 0) {
            let emitting_ticks = self.ticks_left().min(ticks.into()) as u16;
            self.trail.extend(placement.translation, heading, [ticks, emitting_ticks], pixels_per_degree);
        }
        self.trail.forget_before(life);
    }
}

/// Moves each emitter on by `ticks`. With 0, it only starts those that are new.
pub(crate) fn run_emitters(world: &World, ticks: u16) {
    for (entity, emitter) in &mut world.query::<(Entity, &mut Emitter)>() {
        emitter.advance(world, entity, ticks);
        if emitter.despawn && ticks > 0 && emitter.ticks_left() == 0 && emitter.trail.is_spent() {
            world.despawn(entity);
        }
    }
}
