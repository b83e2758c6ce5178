//! The file that `--report` writes.

use crate::output;
use crate::run::Outcome;
use anyhow::Result;
use brimful_engine::app::Engine;
use brimful_engine::memory::Region;
use brimful_engine::platform::Color;
use brimful_host::{hash_pixels, heap_calls, shortfalls};
use serde_json::{Map, json};
use std::path::Path;

pub fn save(path: &Path, engine: &mut Engine, outcome: Outcome, pixels: &[Color]) -> Result<()> {
    let regions: Map<_, _> = (Region::ALL.iter().zip(engine.regions()))
        .map(|(region, usage)| {
            (
                region.name().into(),
                json!({"capacity": usage.capacity, "peak": usage.peak, "used": usage.used}),
            )
        })
        .collect();
    let shortfalls: Map<_, _> = shortfalls(engine)
        .map(|short| (short.limit.to_string(), json!({"capacity": short.capacity, "needed": short.needed})))
        .collect();
    let total: usize = engine.regions().map(|usage| usage.capacity).sum();
    let (entities, state_hash) = (engine.context().entity_count(), engine.state_hash());
    let report = json!({
        "ticks": outcome.ticks,
        "scene": engine.scene_id(),
        "entities": entities,
        "state_hash": format!("{state_hash:016x}"),
        "frame_hash": format!("{:016x}", hash_pixels(pixels)),
        "replay_differs_at": outcome.differs_at,
        // A program with no heap guard has counted nothing, not even its boot.
        "heap_calls_in_play": (heap_calls() > 0).then_some(outcome.heap_calls),
        "memory": {"total": total, "regions": regions, "shortfalls": shortfalls},
    });
    output::save(path, format!("{report:#}\n").as_bytes())
}
