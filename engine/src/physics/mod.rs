//! Bodies and colliders: swept movement, triggers, rays and overlaps.

#![forbid(unsafe_code)]

mod body;
mod collider;
mod events;
mod figure;
mod layers;
mod query;
mod tiles;

pub use body::{Body, BodyKind, Contacts, MAX_SPEED};
pub use collider::{Collider, Placed, Shape, WORLD_LIMIT};
pub use events::{Collision, TriggerEnter, TriggerExit};
pub use layers::{Layers, MAX_LAYERS};
pub use query::{Filter, RayHit};
pub(crate) use query::{overlaps, raycast};
pub(crate) use tiles::Tiles;
