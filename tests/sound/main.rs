//! Sound and rumble: the mixer, the files that it plays, and the commands that make it heard.

mod commands;
mod formats;
mod mixer;
mod scenes;
mod signal;
