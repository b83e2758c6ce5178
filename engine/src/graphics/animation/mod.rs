//! Plays clips on sprites.
