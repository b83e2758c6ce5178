//! Input: from device events to actions, rebinding, replays and the bot.

mod devices;
mod rebinding;
mod replays;

use brimful_engine::platform::{Event, Key, PadAxis, PadButton};
use brimful_host::Console;
use brimful_testkit::Fixture;
use brimful_testkit::keys::{J, LEFT, RIGHT, SPACE};
use serde_json::json;

fn fixture(players: usize) -> Fixture {
    let input = json!({
        "players": players,
        "actions": {"jump": ["space", "w", "pad.a", "p2.enter"], "fire": ["mouse.left", "pad.right_trigger"]},
        "axes": {
            "x": {"negative": ["left", "pad.left_stick_left"], "positive": ["right", "pad.left_stick_right"]},
            "y": {"negative": ["pad.left_stick_up"], "positive": ["pad.left_stick_down"]},
        },
    });
    Fixture::new(240, 64).config("input", input)
}

fn key(key: Key, down: bool) -> Event {
    Event::Key { key, down }
}

fn button(pad: u8, button: PadButton, down: bool) -> Event {
    Event::PadButton { pad, button, down }
}

fn stick(pad: u8, axis: PadAxis, amount: f32) -> Event {
    Event::PadAxis { pad, axis, value: (amount * 32767.0) as i16 }
}

/// Sends events and runs one tick.
fn tick(console: &mut Console, events: &[Event]) {
    events.iter().for_each(|&event| console.target.send(event));
    console.run(1);
}

/// Who holds an action, by player.
fn held(console: &mut Console, action: &str) -> [bool; 4] {
    std::array::from_fn(|player| console.context().input().player(player).held(action))
}
