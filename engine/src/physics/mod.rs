//! Bodies and colliders: swept movement, triggers, rays and overlaps.
//!
//! ```text
//! body, collider, layers, events   what a game sees
//! figure, tiles                    geometry: gaps and sweeps
//! order, node, tree                the broad phase
//! step                             one tick: roster, then platforms, links, movement, touches and triggers
//! query, finder, outlines          rays and overlaps; the debug drawing
//! ```

#![forbid(unsafe_code)]

mod body;
mod collider;
mod events;
mod figure;
mod finder;
mod layers;
mod links;
mod movement;
mod node;
mod order;
mod outlines;
mod platforms;
mod query;
mod roster;
mod step;
#[cfg(test)]
mod tests;
mod tiles;
mod touches;
mod tree;
mod triggers;

pub use body::{Body, BodyKind, Contacts, MAX_SPEED};
pub use collider::{Collider, Placed, Shape, WORLD_LIMIT};
pub use events::{Collision, TriggerEnter, TriggerExit};
pub(crate) use finder::Finder;
pub(crate) use layers::LayerBits;
pub use layers::{Layers, MAX_LAYERS};
pub(crate) use outlines::outline;
pub use query::{Filter, RayHit};
pub(crate) use query::{overlaps, raycast};
pub(crate) use step::simulate;
pub(crate) use tiles::Tiles;
pub(crate) use touches::Touch;
pub(crate) use triggers::TouchIndex;
