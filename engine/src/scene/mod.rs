//! Scenes: loading their files into the world, and the stack that they form.

#![forbid(unsafe_code)]

mod archetype;
mod entities;
mod file;
mod loader;
mod map_objects;
mod overrides;
mod sheetless;
mod stack;
mod stencils;
mod survivors;

pub(crate) use file::read_preload;
pub(crate) use loader::Loader;
pub(crate) use map_objects::populate_maps;
pub use stack::Traveler;
pub(crate) use stack::{Change, Destination, Place, Places, SceneStack};
