//! Memory that is reserved at boot and never grows. Each region has a capacity and a high-water mark.
//!
//! ```text
//! frame     Arena    draw list, contacts              reset before each tick and each draw
//! scratch   Arena    file bytes, formatted text       reset after every file and each draw
//! scene     Table    archetypes, frames, names        rewound when a scene is popped
//! sound     Stack    effects                          rewound when a scene is popped
//! sprites   Stack    sprite pixels                    rewound when a scene is popped
//! text      Table    glyph pixels                     cleared when it fills, between draw lists
//! rewind    ring     a snapshot of each recent tick   the oldest make way
//! world     pools    entities, components, state      slots reused
//! ```

mod arena;
mod block;
mod budget;
mod buffer;
mod columns;
mod ledger;
mod poison;
mod stack;
mod table;
#[cfg(test)]
mod tests;

pub use arena::Arena;
pub use block::OutOfMemory;
pub(crate) use block::{Block, filled};
pub use budget::{Budget, Bytes, MAX_ENTITIES};
pub(crate) use buffer::Buffer;
pub(crate) use columns::Columns;
pub(crate) use ledger::Meter;
pub use ledger::{Limit, Region, Shortfall, Usage};
pub use stack::{Mark, Span, Stack};
pub(crate) use table::{Record, Table};
