//! Jobs with no peer, which are timed at several sizes to show that cost keeps in step with the work.

mod files;
mod play;

use crate::Contender;

/// A job's name, its least count of items, and what prepares it for any count.
pub type Job = (&'static str, usize, fn(usize) -> Contender);

/// Every job. Those under `play` are a tick and its draw list.
pub const JOBS: [Job; 29] = [
    ("play/sprites", 1000, |count| play::sprites(count, play::Order::Created)),
    ("play/sprites, respawned at random", 1000, |count| play::sprites(count, play::Order::Shuffled)),
    ("play/sprites in 8 layers", 1000, |count| play::sprites(count, play::Order::Layered)),
    ("play/sprites sorted by y", 1000, |count| play::sprites(count, play::Order::ByY)),
    ("play/turned and scaled sprites", 1000, play::turned),
    ("play/sprites in families 4 deep", 1000, play::families),
    ("play/the same, one replaced a tick", 1000, play::changing_families),
    ("play/animated sprites", 1000, play::animated),
    ("play/particles, 100 an emitter", 1000, play::particles),
    ("play/wrapped letters", 1000, play::letters),
    ("play/bouncing circles", 1000, play::bodies),
    ("play/triggers, each asked what it touches", 1000, play::triggers),
    ("play/triggers, each casting a ray", 1000, play::rays),
    ("play/triggers, each moved and asking what it overlaps", 1000, play::overlaps),
    ("play/chasers in a maze", 100, play::chasers),
    ("play/voices", 2, play::voices),
    ("path/cells of a maze, corner to corner", 1000, play::path),
    ("load/instances", 10_000, files::instances),
    ("load/instances, no two alike", 1_000, files::distinct_instances),
    ("load/named children", 1000, files::named_children),
    ("load/pause scene, over so many entities", 1000, files::pause),
    ("load/archetypes", 100, files::archetypes),
    ("load/64x64 frames of a sheet", 40, files::sheet),
    ("load/cells of a map", 42_025, files::map),
    ("command/check, levels", 4, |count| files::command("check", count)),
    ("command/budget, levels", 4, |count| files::command("budget", count)),
    ("command/view --out, 64x64 frames", 40, files::view_sheet),
    ("command/view --out, cells of a map", 1000, files::view_map),
    ("command/play --ticks 1, entities", 10_000, files::play),
];
