//! Boot, the fixed-step loop, and what a game's code is given.
//!
//! A host reads a [`Config`], has the game register itself on a [`Game`], and makes an [`Engine`] of the two.
//! That is the last heap call. It then ticks and draws, at the pace that a [`Pacer`] sets.

#![forbid(unsafe_code)]

mod config;
mod context;
mod engine;
mod features;
mod game;
mod ledger;
mod pacer;
mod render;
mod scenes;
mod textures;
#[cfg(feature = "tools")]
mod tools;
mod view;

pub use config::Config;
pub use context::Context;
pub use engine::{Engine, Status};
pub use game::Game;
use game::Phase;
pub use pacer::Pacer;
pub use render::Viewpoint;
pub use textures::Textures;
pub use view::View;
