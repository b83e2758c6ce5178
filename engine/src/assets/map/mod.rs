//! Loads Tiled maps.
