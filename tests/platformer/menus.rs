//! The title, the pause menu, saving and rebinding.

use crate::*;
use brimful_engine::platform::{PadButton, Storage};

/// A fresh run of the game, with the files that `earlier` left.
fn come_back(earlier: Player) -> Player {
    let mut player = Player(GAME.boot("title"));
    player.0.target.player_data = earlier.0.target.player_data;
    player.wait(5);
    player
}

fn saved_in_the_cave() -> Player {
    let mut player = Player::start("cave");
    let (part, beacon) = (player.parts_left()[0], player.place_of("beacon"));
    player.put(part);
    player.put(beacon);
    assert_eq!(player.notice(), Some(Notice::Saved));
    player
}

#[test]
fn with_no_save_the_title_starts_a_new_game() {
    let mut player = Player::start("title");
    player.tap(&[ENTER]);
    player.wait(FADE_TICKS);
    assert_eq!(player.scene(), "meadow");
}

#[test]
fn continue_goes_on_from_the_last_checkpoint() {
    let mut earlier = saved_in_the_cave();
    let (feet, parts) = (earlier.feet(), earlier.progress().parts);
    earlier.hold(LEFT, 30);

    let mut player = come_back(earlier);
    player.tap(&[ENTER]);
    assert_eq!(player.scene(), "cave");
    assert!(player.feet().distance(feet) < 1.0);
    assert_eq!((player.progress().parts, player.parts_left().len()), (parts, 1));
}

#[test]
fn a_new_game_forgets_the_parts_of_the_last() {
    let mut player = saved_in_the_cave();
    player.tap(&[ESCAPE, UP, ENTER, DOWN, ENTER]);
    assert_eq!(player.scene(), "title");
    player.tap(&[DOWN, ENTER]);
    player.wait(FADE_TICKS);
    assert_eq!(player.progress().parts, [false; 5]);
    assert_eq!(player.scene(), "meadow");
}

#[test]
fn a_damaged_save_is_announced_on_the_title() {
    let mut earlier = Player::start("title");
    earlier.0.target.player_data.write("save-journey.json", &mut |out| out.write_str("{\"bri")).unwrap();
    let mut player = come_back(earlier);
    player.tap(&[ENTER]);
    assert_eq!(player.notice(), Some(Notice::Failed(SaveError::Damaged)));
    assert_eq!(player.scene(), "title");
}

#[test]
fn losing_focus_or_the_pad_pauses_in_mid_jump() {
    for loss in [Event::FocusLost, Event::PadRemoved { pad: 0 }] {
        let mut player = Player::start("meadow");
        let ground = player.feet().y;
        player.0.target.send(Event::PadAdded { pad: 0 });
        player.0.target.send(Event::PadButton { pad: 0, button: PadButton::A, down: true });
        player.wait(8);
        player.0.target.send(loss);
        player.wait(120);
        assert_eq!(player.scene(), "pause");

        player.tap(&[ESCAPE]);
        assert_eq!(player.scene(), "meadow");
        assert!(player.feet().y < ground - 20.0);
    }
}

#[test]
fn a_pause_at_any_moment_of_leaving_a_level_only_delays_it() {
    let mut player = Player::start("meadow");
    player.parts_left().into_iter().for_each(|part| player.put(part));
    let gate = player.place_of("gate");
    player.put(gate);
    for _ in 0..FADE_TICKS {
        player.0.target.send(Event::FocusLost);
        player.wait(1);
        assert_eq!(player.scene(), "pause");
        player.hold(ENTER, 1);
    }
    player.wait(FADE_TICKS);
    assert_eq!(player.scene(), "cave");
}

#[test]
fn a_rebound_jump_lasts_to_the_next_run() {
    let mut earlier = Player::start("title");
    earlier.tap(&[DOWN, ENTER, DOWN, DOWN, DOWN, DOWN, ENTER, J, ESCAPE]);
    assert_eq!(earlier.scene(), "title");

    let mut player = come_back(earlier);
    player.tap(&[ENTER]);
    player.wait(FADE_TICKS);
    let jumps = [SPACE, J].map(|key| {
        player.tap(&[key]);
        !player.hero::<Body>().on_ground()
    });
    assert_eq!(jumps, [false, true]);
}
