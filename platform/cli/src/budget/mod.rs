//! `brimful budget`: what a game declares, what it needs, and making the two agree.

pub mod fit;
mod json;
mod measure;
pub mod rewrite;
mod survey;
mod svg;
mod table;

use crate::command::{GameArgument, WrongUsage};
use crate::content::Content;
use crate::{Program, output};
use anyhow::{Result, bail};
use brimful_engine::app::Config;
use brimful_engine::memory::{Bytes, Limit, Shortfall};
use std::path::PathBuf;
use survey::Survey;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArgument,
    /// Besides the game's replays, press things at random in every scene; may be repeated
    #[arg(long, value_name = "SEED")]
    bot: Vec<u64>,
    /// How long the bot plays each scene
    #[arg(long, value_name = "N", default_value_t = 3600, requires = "bot")]
    ticks: u64,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Draw the memory map and its use over time
    #[arg(long, value_name = "FILE.svg")]
    svg: Option<PathBuf>,
    /// Rewrite the `memory` object of game.json to what was measured, plus headroom
    #[arg(long)]
    fit: bool,
    /// What --fit adds to the numbers that depend on play
    #[arg(long, value_name = "PERCENT", default_value_t = 20, requires = "fit")]
    headroom: u16,
}

pub fn run(program: &Program, arguments: &Arguments) -> Result<()> {
    let mut content = program.open(arguments.game.game.as_deref())?;
    let config_file = content.files.root().map(|root| root.join(Config::FILE));
    if arguments.fit && config_file.is_none() {
        return Err(WrongUsage("--fit rewrites game.json, so it needs a game folder").into());
    }
    let mut survey = Survey::take(&content, &arguments.bot, arguments.ticks)?;

    let mut changes = Vec::new();
    if let Some(path) = config_file.filter(|_| arguments.fit) {
        changes = fit::fit(&survey, arguments.headroom);
        let (text, fitted) = rewrite::draft(program, &content, &changes)?;
        content = fitted;
        survey.declare(&content)?;
        verdict(&survey, &content)?;
        output::save(&path, &text)?;
    }

    if let Some(path) = &arguments.svg {
        output::save(path, svg::draw(&content.config.title, &survey).as_bytes())?;
    }
    output::print(&match (arguments.json, arguments.fit) {
        (true, _) => format!("{:#}\n", json::describe(&survey, &changes)),
        (false, true) => table::regions(&survey) + &table::changes(&survey, &changes, arguments.headroom),
        (false, false) => table::scenes(&survey) + &table::regions(&survey) + &table::pools(&survey),
    })?;
    verdict(&survey, &content)
}

/// Fails if the game has outgrown its budget, or its budget the device.
fn verdict(survey: &Survey, content: &Content<'_>) -> Result<()> {
    let over = survey.lines().filter(|line| line.is_fitted() && line.peak > line.capacity).map(|line| {
        let shortfall = Shortfall { limit: line.limit, needed: line.peak, capacity: line.capacity };
        shortfall.during(format!("in the scene {:?}", line.scene)).to_string()
    });
    let over = Vec::from_iter(over);
    if !over.is_empty() {
        bail!("the game has outgrown its budget; `budget --fit` mends that:\n  {}", over.join("\n  "));
    }
    content.reserve()?;
    Ok(())
}

/// An amount in the unit of its limit.
pub fn amount(limit: Limit, amount: usize) -> String {
    if let Limit::Region(_) = limit { Bytes(amount).to_string() } else { amount.to_string() }
}
