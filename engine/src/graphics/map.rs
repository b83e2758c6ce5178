//! Draws tile maps.
