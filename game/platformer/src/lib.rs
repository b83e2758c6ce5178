//! Brimful's sample platformer.
