//! The rules of a level. These tests put the hero where they need it; `journey` plays without that.

use crate::*;
use brimful_platformer::Health;

#[test]
fn each_exit_stays_shut_while_a_part_is_missing() {
    let mut player = Player::start("meadow");
    for (level, exit, parts) in [("meadow", "gate", 2), ("cave", "gate", 2), ("peaks", "ship", 1)] {
        let exit = player.place_of(exit);
        for missing in (1..=parts).rev() {
            player.put(exit);
            player.wait(2 * FADE_TICKS);
            assert_eq!(player.notice(), Some(Notice::PartsMissing(missing)));
            assert_eq!(player.scene(), level);
            let part = player.parts_left()[0];
            player.put(part);
        }
        player.put(exit);
        player.wait(FADE_TICKS);
    }
    assert_eq!(player.progress().parts, [true; 5]);
    assert_eq!(player.scene(), "ending");
}

#[test]
fn spikes_take_a_heart_and_a_pool_leads_back_to_the_checkpoint() {
    let mut player = Player::start("meadow");
    let beacon = player.place_of("beacon");
    player.put(beacon);
    player.put(on_tile(76.0, 18.0));
    player.wait(60);
    assert_eq!(player.hero::<Health>().lost, 1, "one hit, however long the touch");

    player.put(on_tile(56.0, 19.0));
    player.wait(FADE_TICKS);
    assert!(player.feet().distance(beacon) < 1.0);
    assert_eq!((player.hero::<Health>().lost, player.progress().knockouts), (0, 1));
}

#[test]
fn an_enemy_hurts_from_the_side_and_is_stomped_from_above() {
    for (offset, lost, survives) in [(vec2(-12.0, 0.0), 1, true), (vec2(0.0, -24.0), 0, false)] {
        let mut player = Player::start("meadow");
        let cx = player.0.context();
        let beetle = cx.overlaps(on_tile(48.0, 18.5), Collider::default().shape, "enemy").next().unwrap();
        let place = cx.position(beetle).unwrap();
        player.put(place + offset);
        player.wait(12);
        assert_eq!((player.hero::<Health>().lost, player.0.context().contains(beetle)), (lost, survives));
    }
}

#[test]
fn toads_and_bats_give_chase() {
    for (class, lure) in [("hopper", vec2(-80.0, 0.0)), ("flyer", vec2(0.0, 80.0))] {
        let mut player = Player::start("meadow");
        let lair = player.place_of(class);
        player.put(lair + lure);
        player.wait_until(|player| player.hero::<Health>().lost > 0);
    }
}

#[test]
fn down_and_jump_drops_through_a_ledge() {
    let mut player = Player::start("meadow");
    player.put(on_tile(68.0, 15.0));
    player.set(DOWN, true);
    player.wait(30);
    assert_eq!(player.feet().round(), on_tile(68.0, 15.0));
    player.tap(&[SPACE]);
    player.wait(30);
    assert_eq!(player.feet().round(), on_tile(68.0, 18.0));
}

#[test]
fn a_ladder_holds_the_hero_and_leads_both_ways() {
    let mut player = Player::start("meadow");
    player.put(on_tile(135.2, 19.0));
    player.hold(UP, 30);
    let held = player.feet();
    player.wait(30);
    assert!(held.y < 18.0 * 16.0 && player.feet().distance(held) < 0.1);

    for (key, row) in [(UP, 14.0), (DOWN, 19.0)] {
        player.hold(key, 90);
        assert_eq!(player.feet().round(), on_tile(135.0, row));
    }
    player.hold(LEFT, 1);
    assert!(player.hero::<Body>().on_ground());
}
