//! Bindings that players change in play.

use crate::*;
use brimful_engine::platform::Storage;
use brimful_testkit::heap_calls_in;

fn bound(console: &mut Console, player: usize, control: &str) -> String {
    console.context().input().player(player).bound(control).collect::<Vec<_>>().join(" ")
}

fn rebind(console: &mut Console, player: usize, control: &str, events: &[Event]) {
    console.context().rebind(player, control);
    console.run(1);
    tick(console, events);
}

fn next_run(console: &Console, fixture: Fixture) -> Console {
    let mut next = fixture.boot();
    next.target.player_data = console.target.player_data.clone();
    next.run(1);
    next
}

fn file(console: &mut Console) -> String {
    let data = &mut console.target.player_data;
    let mut bytes = vec![0; data.size("bindings.json").unwrap() as usize];
    data.read("bindings.json", 0, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_menu_can_list_the_controls_and_their_bindings() {
    let mut console = fixture(2).boot();
    let controls: Vec<_> = console.context().input().controls().map(|control| control.to_string()).collect();
    assert_eq!(controls, ["jump", "fire", "x-", "x+", "y-", "y+"]);
    assert_eq!(bound(&mut console, 0, "jump"), "space w pad.a");
    assert_eq!(bound(&mut console, 1, "jump"), "pad.a enter");
    assert_eq!(bound(&mut console, 0, "x-"), "left pad.left_stick_left");
    assert_eq!([bound(&mut console, 2, "jump"), bound(&mut console, 0, "x")], ["", ""]);
}

#[test]
fn a_new_key_replaces_the_old_keys_lasts_across_runs_and_can_be_reset() {
    let mut console = fixture(1).boot();
    rebind(&mut console, 0, "jump", &[key(RIGHT, true), key(J, true)]);
    assert_eq!(bound(&mut console, 0, "jump"), "pad.a right");
    tick(&mut console, &[key(SPACE, true)]);
    assert!(
        !held(&mut console, "jump")[0] && console.context().input().axis("x") == 0.0,
        "the choice itself did nothing"
    );
    tick(&mut console, &[key(RIGHT, false), key(RIGHT, true)]);
    assert!(console.context().input().pressed("jump"));

    let mut second = next_run(&console, fixture(1));
    assert_eq!(bound(&mut second, 0, "jump"), "pad.a right");
    second.context().reset_bindings();
    second.run(1);
    assert_eq!(bound(&mut second, 0, "jump"), "space w pad.a");
    assert_eq!(bound(&mut next_run(&second, fixture(1)), 0, "jump"), "space w pad.a");
}

#[test]
fn a_stick_is_bound_for_its_own_player_and_does_nothing_until_it_has_come_back() {
    let mut console = fixture(2).boot();
    let push = |amount| stick(1, PadAxis::RightY, amount);
    rebind(&mut console, 1, "jump", &[button(0, PadButton::B, true), push(-0.3), push(-0.7)]);
    assert_eq!(
        [bound(&mut console, 0, "jump"), bound(&mut console, 1, "jump")],
        ["space w pad.a", "enter pad.right_stick_up"]
    );
    tick(&mut console, &[push(-1.0)]);
    assert_eq!(held(&mut console, "jump"), [false; 4]);
    tick(&mut console, &[push(0.0), push(-1.0)]);
    assert_eq!(held(&mut console, "jump"), [false, true, false, false]);
    assert_eq!(
        file(&mut console),
        "{\n  \"brimful_bindings\": 1,\n  \"p2.jump\": [\"pad.right_stick_up\"]\n}\n"
    );
}

#[test]
fn the_wait_ends_after_five_seconds_on_losing_focus_or_when_cancelled() {
    let endings: [fn(&mut Console); 3] = [
        |console| _ = console.run(299),
        |console| tick(console, &[Event::FocusLost]),
        |console| {
            console.context().cancel_rebinding();
            console.run(1);
        },
    ];
    for end in endings {
        let mut console = fixture(1).boot();
        rebind(&mut console, 0, "x+", &[]);
        assert!(
            console
                .context()
                .input()
                .rebinding()
                .is_some_and(|(control, ticks)| control.is("x+") && ticks == 299)
        );
        end(&mut console);
        tick(&mut console, &[key(SPACE, true)]);
        assert!(console.context().input().rebinding().is_none() && held(&mut console, "jump")[0]);
    }
}

#[test]
fn choices_outlast_a_build_that_drops_an_action_and_changes_the_others() {
    let mut console = fixture(1).boot();
    rebind(&mut console, 0, "fire", &[key(LEFT, true)]);
    rebind(&mut console, 0, "jump", &[key(J, true)]);
    let later =
        Fixture::new(4, 4).config("input", json!({"actions": {"duck": ["s"], "jump": ["space", "pad.b"]}}));
    let mut later = next_run(&console, later);
    assert_eq!([bound(&mut later, 0, "jump"), bound(&mut later, 0, "duck")], ["pad.b j", "s"]);
}

#[test]
fn a_damaged_file_is_not_used_and_only_a_reset_replaces_it() {
    let (mut console, damaged) =
        (fixture(1).boot(), r#"{"brimful_bindings": 1, "p1.jump": ["j"], "p1.fire": ["#);
    console.target.player_data.write("bindings.json", &mut |out| out.write_str(damaged)).unwrap();
    rebind(&mut console, 0, "fire", &[key(J, true)]);
    assert_eq!(
        [bound(&mut console, 0, "jump"), bound(&mut console, 0, "fire")],
        ["space w pad.a", "pad.right_trigger j"]
    );
    assert_eq!(file(&mut console), damaged);
    console.context().reset_bindings();
    console.run(1);
    assert_eq!(file(&mut console), "{\n  \"brimful_bindings\": 1\n}\n");
}

#[test]
fn rebinding_makes_no_heap_call_but_the_hosts_to_store_the_file() {
    let mut console = fixture(1).boot_with(|game| _ = game.draw(|view, canvas| view.input().draw(canvas)));
    rebind(&mut console, 0, "jump", &[key(J, true), key(J, false)]);
    let text = file(&mut console);
    let calls = heap_calls_in(|| {
        rebind(&mut console, 0, "fire", &[key(SPACE, false)]);
        assert_eq!(console.context().input().bound("jump").count(), 2);
        console.draw();
    });
    assert_eq!((calls, file(&mut console)), (0, text));
}
