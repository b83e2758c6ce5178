//! A 2D game engine that works like a console: a game declares its memory, the engine reserves it at boot,
//! and play never asks for more.
//!
//! A game needs only the [`prelude`], and starts from [`Game`]. A new target starts from [`platform`] and
//! [`app`].
//!
//! ```
//! use brimful_engine::prelude::*;
//! use brimful_host::{Console, GameFiles};
//!
//! fn drift(cx: &mut Context) {
//!     cx.query_mut::<&mut Transform>().for_each(|transform| transform.position.x += 0.5);
//! }
//!
//! let files = GameFiles::in_memory([
//!     ("game.json".into(), br#"{"start": "sky"}"#.as_slice()),
//!     ("scenes/sky.json".into(), br#"{"entities": [{"name": "cloud", "components": {"transform": {}}}]}"#),
//! ]);
//! let mut console = Console::boot(files, |game| _ = game.system(drift)).unwrap();
//! console.run(60);
//! let cx = console.context();
//! assert_eq!(cx.position(cx.find("cloud").unwrap()), Some(vec2(30.0, 0.0)));
//! ```
//!
//! In the other examples, `console` is a game that has been booted like this, with no window.

#![no_std]

extern crate alloc;

pub mod ai;
pub mod app;
pub mod assets;
pub mod audio;
pub mod debug;
pub mod effects;
pub mod graphics;
pub mod input;
pub mod json;
pub mod logic;
pub mod memory;
pub mod physics;
pub mod platform;
pub mod reload;
pub mod save;
mod scene;
pub mod tiles;
pub mod world;

pub use prelude::*;

/// How many times a second the game's systems run.
pub const TICKS_PER_SECOND: u32 = 60;

/// The length of one tick.
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The names that most games use.
pub mod prelude {
    pub use crate::ai::{Brain, StateChanged};
    pub use crate::app::{Context, Game, Textures, View};
    pub use crate::assets::{
        AnimationsRef, ArchetypeRef, Assets, ClipName, FontRef, FrameName, ImageRef, MachineRef, MapRef,
        Material, MaterialRef, MusicRef, Name, SceneRef, SheetRef, SoundRef,
    };
    pub use crate::audio::{Bus, Playback, Sound, SoundHandle};
    pub use crate::effects::{
        Ease, Menu, MenuEvent, MenuEventKind, MenuItem, SceneAction, Timer, TimerEnded, Tween, TweenEnded,
    };
    pub use crate::graphics::animation::{Animator, ClipEvent};
    pub use crate::graphics::particles::Emitter;
    pub use crate::graphics::text::{Align, Text, TextStyle, VerticalAlign};
    pub use crate::graphics::{Bounds, Camera, Canvas, Shake, Space, Sprite};
    pub use crate::input::Input;
    pub use crate::physics::{
        Body, BodyKind, Collider, Collision, Filter, Layers, Shape, TriggerEnter, TriggerExit,
    };
    pub use crate::platform::{Blend, Color, Format};
    pub use crate::save::{SaveAction, SaveError, SaveEvent};
    pub use crate::scene::Traveler;
    pub use crate::tiles::{Terrain, Tile, Tilemap};
    pub use crate::world::{Component, Entity, List, Parent, Transform, With, Without};
    pub use crate::{TICK_SECONDS, TICKS_PER_SECOND, profile};
    pub use glam::{Vec2, vec2};
}
