//! The engine's promises under strain: loads that fail at every step, budgets that are just too small, absurd
//! input, and state that is put back.

mod absurd;
mod everything;
mod failures;
mod going_back;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod malloc;
mod shortfalls;

use brimful_engine::json::Failed;
use brimful_engine::platform::Storage;
use brimful_host::{Console, FaultList, gather_faults, hash_pixels};

const SAVE: &str = "save-a.json";

/// Of the state and of the frame.
fn hashes(console: &mut Console) -> [u64; 2] {
    [console.engine.state_hash(), hash_pixels(console.draw())]
}

fn save(console: &mut Console) -> String {
    let Console { engine, target, .. } = console;
    gather_faults(|faults| engine.save("a", &mut target.player_data, faults).map_err(|_| Failed)).unwrap();
    let mut bytes = vec![0; target.player_data.size(SAVE).unwrap() as usize];
    target.player_data.read(SAVE, 0, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn load(console: &mut Console, text: &str) -> Result<u32, FaultList> {
    let Console { engine, target, .. } = console;
    target.player_data.write(SAVE, &mut |out| out.write_str(text)).unwrap();
    gather_faults(|faults| engine.load("a", target, faults).map_err(|_| Failed))
}
