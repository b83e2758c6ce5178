//! Opens the window for a game.

use crate::content::Content;
use anyhow::Result;
use brimful_desktop::{Desktop, WindowOptions};
use brimful_engine::app::Config;
use brimful_engine::memory::Region;
use brimful_engine::platform::Texels;

/// A window with the game's title, size and stacks, and whatever `adjust` changes.
pub fn open(content: &Content<'_>, adjust: impl FnOnce(&mut WindowOptions<'_>)) -> Result<Desktop> {
    let config = &content.config;
    let [sprite_bytes, text_bytes] = stack_bytes(config);
    let mut options = WindowOptions::new(&config.title, config.screen, sprite_bytes, text_bytes);
    adjust(&mut options);
    Ok(Desktop::open(Box::new(content.files.clone()), options)?)
}

/// The length of each texture stack, as a draw list gives it.
pub fn stack_bytes(config: &Config) -> [usize; 2] {
    [Region::Sprites, Region::Text].map(|region| config.budget.size(region) + Texels::SLACK_BYTES)
}
