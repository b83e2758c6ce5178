//! A survey as JSON.

use super::fit::Change;
use super::survey::{Line, Survey};
use brimful_engine::assets::Savings;
use serde_json::{Value, json};

pub fn describe(survey: &Survey, changes: &[Change]) -> Value {
    let owners = |scene: &str, region| {
        Value::from_iter(
            survey.owners(scene, region).iter().map(|(name, bytes)| json!({"name": name, "bytes": bytes})),
        )
    };
    let summary = |line: &Line<'_>| json!({"capacity": line.capacity, "peak": line.peak, "scene": line.scene, "exact": line.is_exact()});
    let regions = survey.region_lines().map(|(region, line)| {
        let mut entry = summary(&line);
        entry["owners"] = owners(line.scene, region);
        (region.name(), entry)
    });
    let pools = survey
        .lines()
        .filter(|line| survey.item_bytes.contains_key(&line.limit))
        .map(|line| (line.limit.to_string(), summary(&line)));
    let scenes = survey.scenes.iter().map(|(id, scene)| {
        let regions = survey.region_lines().map(|(region, line)| {
            (region.name(), json!({"capacity": line.capacity, "peak": scene.peaks.get(&line.limit), "owners": owners(id, region)}))
        });
        let Savings { trimmed_bytes, shared_bytes, indexed_bytes } = scene.savings;
        let saved = json!({"trimming": trimmed_bytes, "sharing": shared_bytes, "indexing": indexed_bytes});
        (id, json!({"played": scene.played, "regions": Value::from_iter(regions), "saved": saved}))
    });
    let fitted = changes.iter().map(|change| {
        let entry = json!({"was": change.before, "measured": change.need, "now": change.after, "basis": change.basis.name()});
        (change.limit.to_string(), entry)
    });
    let (total, peak) = survey.totals();
    json!({
        "total": total,
        "peak": peak,
        "device": survey.device_bytes,
        "regions": Value::from_iter(regions),
        "pools": Value::from_iter(pools),
        "scenes": Value::from_iter(scenes),
        "runs": Value::from_iter(survey.runs.iter().map(|run| json!({"name": run.name, "ticks": run.samples.len().saturating_sub(1)}))),
        "fitted": Value::from_iter(fitted),
    })
}
