//! Flipping, absorbing, dying, chains, the special, pausing and the high score.

use crate::SHOOTER;
use crate::range::{ENTER, ESCAPE, FLIP, LEFT, Range, SHOOT, SPECIAL};
use brimful_engine::assets::FrameName;
use brimful_engine::platform::{Event, PadButton};
use brimful_engine::prelude::*;
use brimful_shooter::Polarity::{Ember, Ice};
use brimful_shooter::{Foe, HighScore, Ship};

#[test]
fn nothing_cancels_a_flip() {
    let mut range = Range::new();
    let ship = range.ship();
    range.hold(LEFT, true);
    range.hold(SHOOT, true);
    for tick in 0..16 {
        range.hold(FLIP, tick % 2 == 0);
        range.0.run(1);
        let frame = range.0.context().get::<Sprite>(ship).unwrap().frame;
        assert_eq!(frame, FrameName::new(&format!("flip{}.png", tick / 2 + 1)), "in tick {tick}");
        assert_eq!(range.polarity(), Ember);
    }
    range.0.run(1);
    assert_eq!(range.0.context().get::<Sprite>(ship).unwrap().frame, FrameName::new("ember_left_1.png"));
    range.tap(FLIP);
    assert_eq!(range.polarity(), Ice);
}

#[test]
fn the_shield_absorbs_only_its_own_color() {
    let mut range = Range::new();
    let [ice, ember] = [Ice, Ember].map(|polarity| range.place("bullets/small", polarity, vec2(14.0, 0.0)));
    let beyond = range.place("bullets/small", Ice, vec2(30.0, 0.0));
    range.0.run(2);
    assert_eq!([ice, ember, beyond].map(|bullet| range.0.context().contains(bullet)), [false, true, true]);
    assert_eq!((range.run().score, range.run().charge), (10, 10));

    range.tap(FLIP);
    assert!(!range.0.context().contains(ember), "a bullet already inside the ring goes at the flip");
    assert_eq!((range.run().score, range.run().ships_lost), (20, 0));
}

#[test]
fn the_other_color_kills_and_so_does_any_foe() {
    let mut range = Range::new();
    range.place("bullets/small", Ice, Vec2::ZERO);
    range.0.run(2);
    assert_eq!(range.run().ships_lost, 0);

    range.die();
    assert!(range.0.context().first::<Ship>().is_none());
    assert_eq!(range.run().ships_lost, 1);
    assert!(!range.0.target.rumbles().is_empty());

    range.await_ship();
    range.place("foes/dart", Ice, Vec2::ZERO);
    range.0.run(1);
    assert_eq!(range.run().ships_lost, 2);
}

#[test]
fn a_new_ship_cannot_be_hurt_at_once() {
    let mut range = Range::new();
    range.die();
    range.0.run(100);
    range.die();
    assert_eq!(range.run().ships_lost, 1);
}

#[test]
fn three_kills_of_a_color_double_the_bonus_and_a_mixed_three_break_the_chain() {
    let mut range = Range::new();
    for (polarity, chain, bonus) in [(Ice, 1, 100), (Ember, 2, 200), (Ember, 3, 400)] {
        let before = range.run().score;
        (0..3).for_each(|_| range.kill(polarity));
        assert_eq!((range.run().chain, range.run().score - before), (chain, 3 * 30 + bonus));
    }
    range.kill(Ice);
    assert_eq!(range.run().chain, 3);
    range.kill(Ember);
    assert_eq!((range.run().chain, range.run().best_chain), (0, 3));

    (0..2).for_each(|_| range.kill(Ember));
    assert_eq!((range.run().chain, range.run().bonus), (1, 100));
    range.die();
    assert_eq!(range.run().chain, 0);
}

#[test]
fn shots_hurt_the_other_color_twice_as_much() {
    let lost = [Ice, Ember].map(|polarity| {
        let mut range = Range::with(
            serde_json::json!({"archetype": "waves/carrier", "components": {"wave": {"at": 3600}}}),
        );
        range.await_ship();
        let carrier = range.place("foes/carrier", polarity, vec2(0.0, -80.0));
        range.tap(SHOOT);
        range.0.run(10);
        1.0 - range.0.context().get::<Foe>(carrier).unwrap().health_left()
    });
    assert!(lost[0] > 0.0 && (lost[1] / lost[0] - 2.0).abs() < 0.01, "{lost:?}");
}

#[test]
fn the_special_spends_whole_cells_on_shots_that_find_a_foe_off_to_the_side() {
    let mut range = Range::new();
    let dart = range.place("foes/dart", Ice, vec2(-150.0, -200.0));
    range.tap(SPECIAL);
    range.0.run(120);
    assert!(range.0.context().contains(dart), "there was no charge");

    (0..25).for_each(|_| _ = range.place("bullets/small", Ice, Vec2::ZERO));
    range.0.run(1);
    assert_eq!(range.run().cells(), 2);
    range.tap(SPECIAL);
    range.0.run(120);
    assert!(!range.0.context().contains(dart));
    assert_eq!(range.run().charge, 50);
}

#[test]
fn it_pauses_on_a_key_a_button_lost_focus_and_a_pulled_pad() {
    let mut range = Range::new();
    range.0.target.send(Event::PadAdded { pad: 0 });
    let start = |down| Event::PadButton { pad: 0, button: PadButton::Start, down };
    let escape = |down| Event::Key { key: ESCAPE, down };
    let causes: [&[Event]; 4] = [
        &[escape(true), escape(false)],
        &[start(true), start(false)],
        &[Event::FocusLost],
        &[Event::PadRemoved { pad: 0 }],
    ];
    for events in causes {
        events.iter().for_each(|&event| range.0.target.send(event));
        range.0.run(10);
        assert_eq!(range.0.engine.scene_id(), "pause", "after {events:?}");
        range.tap(ENTER);
        assert_eq!(range.0.engine.scene_id(), "range");
    }
}

#[test]
fn the_high_score_outlives_the_last_ship_another_try_and_the_program() {
    let mut range = Range::new();
    range.kill(Ice);
    for _ in 0..3 {
        range.die();
        range.await_ship();
    }
    range.die();
    range.0.run(120);
    assert_eq!(range.0.engine.scene_id(), "game_over");
    assert!(range.run().is_record);

    range.tap(ENTER);
    assert_eq!(range.0.engine.scene_id(), "range");
    assert_eq!((range.run().score, range.run().ships_lost, range.run().is_record), (0, 0, false));

    let mut next_day = SHOOTER.boot("title");
    next_day.target.player_data = range.0.target.player_data.clone();
    next_day.run(1);
    assert_eq!(next_day.context().state::<HighScore>().score, 30);
}

#[test]
fn the_high_score_outlives_a_window_that_is_closed_in_flight() {
    let mut range = Range::new();
    range.kill(Ice);
    range.0.engine.close(&mut range.0.target);

    let mut next_day = SHOOTER.boot("title");
    next_day.target.player_data = range.0.target.player_data.clone();
    next_day.run(1);
    assert_eq!(next_day.context().state::<HighScore>().score, 30);
}
