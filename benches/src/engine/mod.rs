//! The rows that measure the engine above the rasteriser, and its use of memory.

mod allocation;
mod budgets;
mod collisions;
mod entities;
mod frames;
mod loading;
mod snapshot;
mod startup;
mod submit;

pub use budgets::budgets;
pub(crate) use collisions::circles;
pub(crate) use loading::game_of_instances;
pub use startup::resident_bytes;

use crate::Row;

/// Each of them. A target under 1 allows Brimful to take longer than the peer.
pub fn rows() -> Vec<Row> {
    vec![
        Row::new("memory/10,000 allocations, glibc", 10.0, allocation::against_glibc),
        Row::new("memory/10,000 allocations, mimalloc", 2.5, allocation::against_mimalloc),
        Row::new("world/10,000 despawns and spawns", 2.0, entities::churn),
        Row::new("world/10,000 components by handle", 3.0, entities::by_handle),
        Row::new("world/query of 100,000, for_each", 1.0 / 1.2, entities::folded_query),
        Row::new("world/query of 100,000, for loop", 1.0 / 1.2, entities::looped_query),
        Row::new("world/snapshot and restore 10,000", 1.0 / 1.5, snapshot::race),
        Row::new("scene/load 10,000 instances", 1.0, loading::instances),
        Row::new("frame/draw list of 10,000", 1.0 / 0.15, frames::draw_list),
        Row::new("frame/tick and draw 10,000", 3.0, frames::whole_frame),
        Row::new("physics/tick of 10,000 circles", 3.0, collisions::race),
        Row::new("window/submit 10,000", 2.0, submit::race),
        Row::new("window/start to first frame", 1.0 / 1.5, startup::race),
    ]
}
