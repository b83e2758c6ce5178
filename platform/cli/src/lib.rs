//! Brimful's commands, as a library for any game.
