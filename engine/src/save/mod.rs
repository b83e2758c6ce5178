//! Snapshots and saves.

#![forbid(unsafe_code)]
