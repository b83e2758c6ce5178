//! `brimful check`.

use crate::content::{Content, merge};
use crate::{Program, output};
use anyhow::Result;
use brimful_engine::assets::AssetKind;
use brimful_engine::input::Replay;
use brimful_engine::json::Position;
use brimful_host::{FaultList, gather_faults};
use std::collections::BTreeSet;
use std::path::Path;

pub fn run(program: &Program, game: Option<&Path>) -> Result<()> {
    let content = program.open(game)?;
    let folders =
        AssetKind::ALL.iter().map(|kind| kind.folder_and_endings().0).filter(|folder| !folder.is_empty());
    let paths: BTreeSet<_> = folders
        .flat_map(|folder| content.files.paths(folder))
        .filter(|path| AssetKind::of_path(path).is_some())
        .collect();
    let replays = content.replays();

    let mut found = Vec::from_iter(content.visit_scenes(&mut content.reserve()?, |_, _| {}).err());
    // A scene may use only part of a file, so the whole of one need not fit the budget.
    found.extend(content.clone().with_enough_memory(|engine, files| {
        merge(
            paths
                .iter()
                .filter_map(|path| gather_faults(|faults| engine.check_asset(path, files, faults)).err()),
        )
    }));
    found.extend(replays.iter().filter_map(|path| check_replay(&content, path).err()));
    let faults = merge(found);
    if !faults.0.is_empty() {
        return Err(faults.into());
    }
    output::print(&format!("no faults in {} files\n", 1 + paths.len() + replays.len()))
}

fn check_replay(content: &Content<'_>, path: &str) -> Result<(), FaultList> {
    gather_faults(|faults| {
        let unreadable =
            |error| faults.report(path, Position::START, format_args!("cannot read this file: {error}"));
        Replay::read(
            path,
            &content.files.contents(path).map_err(unreadable)?,
            &content.config.bindings,
            faults,
        )
        .map(drop)
    })
}
