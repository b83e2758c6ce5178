//! Brimful's benchmarks. Each is a [`Row`]: one job, done by Brimful and by its peers, with a target for the
//! ratio. The `table` binary and the criterion benchmark both run every row of [`rows`].
//!
//! To add a row, write a function that prepares its [`Race`] and list it in [`rows`].

mod clock;
pub mod engine;
mod games;
pub mod raster;
mod row;
pub mod scaling;
mod sheets;

pub use row::{Contender, Race, Row, fastest_times};
pub use sheets::Sheets;

/// Every row, in the order of the table.
pub fn rows() -> Vec<Row> {
    [raster::rows(), engine::rows()].into_iter().flatten().collect()
}
