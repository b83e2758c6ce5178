//! `brimful check`.

use crate::content::Content;
use crate::{Program, output};
use anyhow::Result;
use brimful_engine::input::Replay;
use brimful_engine::json::Position;
use brimful_host::{FaultList, Progress, gather_faults};
use std::path::Path;

pub fn run(program: &Program, game: Option<&Path>) -> Result<()> {
    let files = check(&program.open(game)?, &mut |_| {})?;
    output::print(&format!("no faults in {files} files\n"))
}

/// Gives how many files were checked, or else every fault.
pub fn check(content: &Content<'_>, progress: &mut dyn FnMut(Progress<'_>)) -> Result<usize, FaultList> {
    let (paths, replays) = (brimful_host::asset_paths(&content.files), content.replays());
    // A scene may use only part of a file, so the whole of one need not fit the budget or the device.
    let mut roomy = content.clone();
    roomy.config.budget.total = None;
    let in_files = roomy.with_enough_memory(|engine, files| {
        FaultList::merge(paths.iter().enumerate().filter_map(|(done, path)| {
            progress(Progress { done, total: paths.len(), path });
            gather_faults(|faults| engine.check_asset(path, files, faults)).err()
        }))
    });
    let mut found = Vec::from_iter(content.visit_scenes(&mut content.reserve()?, |_, _| {}).err());
    found.extend(in_files);
    found.extend(replays.iter().filter_map(|path| check_replay(content, path).err()));
    FaultList::merge(found).into_result().map(|()| 1 + paths.len() + replays.len())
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
