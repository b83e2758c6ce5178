//! The three rules that make the jump feel right.

use crate::*;

fn is_rising(player: &mut Player) -> bool {
    player.hero::<Body>().velocity.y < 0.0
}

fn is_standing(player: &mut Player) -> bool {
    player.hero::<Body>().on_ground()
}

#[test]
fn a_longer_press_jumps_higher() {
    let mut player = Player::start("meadow");
    let ground = player.feet().y;
    let heights = [1, 5, 10, 30].map(|held| {
        let mut highest = ground;
        for tick in 0..60 {
            player.set(SPACE, tick < held);
            player.wait(1);
            highest = highest.min(player.feet().y);
        }
        ground - highest
    });
    assert!(heights.windows(2).all(|pair| pair[1] > pair[0] + 3.0), "{heights:?}");
    assert!(
        heights[0] < 20.0 && heights[3] > 54.0,
        "a hop is low, and a jump clears three tiles: {heights:?}"
    );
}

#[test]
fn a_jump_is_granted_just_after_a_ledge_and_no_later() {
    let mut player = Player::start("meadow");
    let jumped = [0, 5, 6].map(|late| {
        player.put(on_tile(81.0, 10.0));
        player.set(RIGHT, true);
        player.wait_until(|player| !is_standing(player));
        player.set(RIGHT, false);
        player.wait(late);
        player.hold(SPACE, 1);
        let jumped = is_rising(&mut player);
        player.wait(10);
        jumped
    });
    assert_eq!(jumped, [true, true, false]);
}

#[test]
fn there_is_no_second_jump_in_the_air() {
    let mut player = Player::start("meadow");
    player.tap(&[SPACE]);
    let speed = -player.hero::<Body>().velocity.y;
    player.hold(SPACE, 1);
    assert!(-player.hero::<Body>().velocity.y < speed);
}

#[test]
fn a_press_just_before_landing_is_kept_and_an_earlier_one_is_not() {
    let mut player = Player::start("meadow");
    let above = player.feet() - vec2(0.0, 80.0);
    player.put(above);
    let fall_ticks = player.wait_until(is_standing);
    let jumped = [1, 7, 8].map(|early| {
        player.put(above);
        player.wait(fall_ticks - early);
        player.hold(SPACE, early + 1);
        is_rising(&mut player)
    });
    assert_eq!(jumped, [true, true, false]);
}

#[test]
fn a_negative_acceleration_counts_as_none() {
    let mut player = Player::start("meadow");
    for runner in player.0.context().query_mut::<&mut brimful_platformer::Runner>() {
        (runner.acceleration, runner.air_acceleration) = (-100.0, -100.0);
    }
    player.hold(RIGHT, 10);
    let cx = player.0.context();
    assert_eq!(cx.get::<Body>(cx.find("hero").unwrap()).unwrap().velocity.x, 0.0);
}
