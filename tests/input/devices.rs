//! Keys, the mouse and pads, as a tick sees them.

use crate::*;
use brimful_engine::platform::MouseButton;
use brimful_engine::prelude::*;
use brimful_testkit::keys::ENTER;
use brimful_testkit::screen;

/// What `jump` does in each of the next ticks: `v` pressed, `=` held, `^` released, `.` off.
fn jumps(console: &mut Console, events: &[Event], ticks: usize) -> String {
    events.iter().for_each(|&event| console.target.send(event));
    let letter = |_| {
        console.run(1);
        let input = console.context().input();
        match (input.pressed("jump"), input.held("jump"), input.released("jump")) {
            (true, true, false) => 'v',
            (false, true, false) => '=',
            (false, false, true) => '^',
            (false, false, false) => '.',
            _ => '?',
        }
    };
    (0..ticks).map(letter).collect()
}

#[test]
fn an_action_is_pressed_once_and_held_until_its_last_binding_is_let_go() {
    let mut console = fixture(1).boot();
    assert_eq!(jumps(&mut console, &[key(SPACE, true)], 3), "v==");
    assert_eq!(jumps(&mut console, &[button(0, PadButton::A, true), key(SPACE, false)], 2), "==");
    assert_eq!(jumps(&mut console, &[button(0, PadButton::A, false)], 2), "^.");
}

#[test]
fn a_press_shorter_than_a_tick_is_neither_lost_nor_doubled() {
    let (mut console, tap) = (fixture(1).boot(), [key(SPACE, true), key(SPACE, false)]);
    assert_eq!(jumps(&mut console, &tap, 4), "v^..");
    assert_eq!(jumps(&mut console, &tap.repeat(2), 6), "v^v^..");
    assert_eq!(jumps(&mut console, &[tap[0], tap[1], tap[0]], 4), "v^v=");
    assert_eq!(jumps(&mut console, &[tap[1], tap[0]], 3), "^v=");
    assert_eq!(jumps(&mut console, &tap.repeat(500), 6), "^v^...", "a flood leaves no backlog");
}

#[test]
fn so_is_a_push_of_an_axis() {
    let mut console = fixture(1).boot();
    let mut axis = |events: &[Event]| {
        tick(&mut console, events);
        console.context().input().axis("x")
    };
    let tap = |tapped| [key(tapped, true), key(tapped, false)];
    assert_eq!(
        [axis(&tap(RIGHT)), axis(&tap(RIGHT)), axis(&[]), axis(&[]), axis(&[])],
        [1.0, 0.0, 1.0, 0.0, 0.0]
    );
    assert_eq!([axis(&tap(RIGHT)), axis(&tap(LEFT)), axis(&[])], [1.0, -1.0, 0.0]);
    let flick = [0.4, 1.0, 0.3, 0.0].map(|amount| stick(0, PadAxis::LeftX, amount));
    assert_eq!([axis(&flick), axis(&[])], [1.0, 0.0]);
    assert_eq!(
        [axis(&[key(RIGHT, true)]), axis(&[key(LEFT, true)]), axis(&[]), axis(&[])],
        [1.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn the_dead_zone_is_round_and_values_rise_from_its_edge() {
    for degrees in (0..360).step_by(15) {
        let way = Vec2::from_angle((degrees as f32).to_radians());
        for (push, expected) in [(0.19, 0.0), (0.24, 0.05), (0.6, 0.5), (1.0, 1.0)] {
            let mut console = fixture(1).boot();
            tick(
                &mut console,
                &[stick(0, PadAxis::LeftX, way.x * push), stick(0, PadAxis::LeftY, way.y * push)],
            );
            let direction = console.context().input().direction("x", "y");
            assert!(direction.distance(way * expected) < 0.01, "{degrees} {push} {direction}");
        }
    }
}

#[test]
fn triggers_and_the_mouse_work_actions() {
    let mut console = fixture(1).boot();
    for (amount, on) in [(0.5, false), (0.7, true), (0.0, false)] {
        tick(&mut console, &[stick(0, PadAxis::RightTrigger, amount)]);
        assert_eq!(held(&mut console, "fire")[0], on);
    }
    tick(
        &mut console,
        &[Event::Pointer { x: 12, y: -3 }, Event::MouseButton { button: MouseButton::Left, down: true }],
    );
    assert!(held(&mut console, "fire")[0] && console.context().input().pointer() == vec2(12.0, -3.0));
}

#[test]
fn four_players_have_a_pad_each_and_a_lone_player_has_them_all() {
    for (players, event, expected) in [
        (4, key(SPACE, true), [true, false, false, false]),
        (4, key(ENTER, true), [false, true, false, false]),
        (4, button(2, PadButton::A, true), [false, false, true, false]),
        (4, button(3, PadButton::A, true), [false, false, false, true]),
        (4, button(4, PadButton::A, true), [false; 4]),
        (2, button(3, PadButton::A, true), [false; 4]),
        (1, button(3, PadButton::A, true), [true, false, false, false]),
    ] {
        let mut console = fixture(players).boot();
        tick(&mut console, &[event]);
        assert_eq!(held(&mut console, "jump"), expected, "{players} {event:?}");
    }
}

#[test]
fn a_pulled_pad_lets_go_interrupts_once_and_works_when_plugged_in_again() {
    let mut console = fixture(2).boot();
    let presses = [key(SPACE, true), button(1, PadButton::A, true), stick(1, PadAxis::LeftX, 1.0)];
    tick(&mut console, &presses);
    tick(&mut console, &[Event::PadRemoved { pad: 1 }]);
    assert_eq!(held(&mut console, "jump"), [true, false, false, false]);
    assert!(console.context().input().interrupted() && console.context().input().player(1).axis("x") == 0.0);
    tick(&mut console, &[Event::PadAdded { pad: 1 }, presses[1]]);
    assert!(console.context().input().player(1).pressed("jump") && !console.context().input().interrupted());
}

#[test]
fn losing_focus_lets_go_of_everything_and_interrupts_once() {
    let mut console = fixture(1).boot();
    tick(&mut console, &[key(SPACE, true), key(RIGHT, true), stick(0, PadAxis::RightTrigger, 1.0)]);
    tick(&mut console, &[Event::FocusLost]);
    let input = console.context().input();
    assert!(
        input.interrupted() && input.released("jump") && input.released("fire") && input.axis("x") == 0.0
    );
    assert_eq!(jumps(&mut console, &[key(SPACE, false)], 2), "..");
    assert!(!console.context().input().interrupted());
}

#[test]
fn bad_bindings_are_faults_with_their_places() {
    let config = "{\"start\": \"main\", \"input\": {\"players\": 5,\n\"actions\": {\"jump\": [\"spcae\"], \"a b\": []}}}";
    assert_eq!(
        Fixture::new(4, 4).file("game.json", config).faults(),
        "game.json:1:40: expected a number from 1 to 4, found 5\n\
         game.json:2:22: unknown key or button \"spcae\"; did you mean \"space\"?\n\
         game.json:2:32: names of actions take only letters, digits and '_', and \"pointer\" is taken"
    );
}

#[test]
fn the_debug_drawing_lights_what_each_player_holds() {
    let mut console = fixture(2).boot_with(|game| _ = game.draw(|view, canvas| view.input().draw(canvas)));
    let (green, idle) = (Color::hex(0x5fd068), screen(&mut console));
    assert!(idle.concat().contains('W'), "the headings are drawn");
    tick(&mut console, &[key(SPACE, true), stick(1, PadAxis::LeftX, -1.0), Event::Pointer { x: 230, y: 4 }]);
    let pixels = console.draw();
    let lit = |x: usize, y: usize| pixels[y * 240 + x] == green;
    assert!(lit(10, 23) && !lit(10, 33) && !lit(116, 23), "only the first player's jump");
    assert!(lit(112, 43) && !lit(126, 43) && lit(230, 4), "the left half of the second's x, and the pointer");
}
