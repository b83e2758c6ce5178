//! Snapshots and the rewind ring.

use crate::arena::*;
use brimful_engine::memory::{Limit, Region, Usage};
use brimful_engine::platform::Event;
use brimful_engine::prelude::*;
use brimful_engine::save::Snapshot;
use brimful_host::{Console, FaultList, gather_faults};
use brimful_testkit::keys::SPACE;
use brimful_testkit::{Fixture, heap_calls_in};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

fn with_ring(bytes: usize) -> Fixture {
    fixture()
        .config("memory", json!({"entities": 200, "components": {"mote": 120, "nest": 4}, "rewind": bytes}))
}

fn ring(console: &Console) -> Usage {
    console.engine.regions().find(|usage| usage.limit == Limit::Region(Region::Rewind)).unwrap()
}

fn restore(console: &mut Console, snapshot: &Snapshot) -> Result<(), FaultList> {
    gather_faults(|faults| console.engine.restore(snapshot, &mut console.target, faults))
}

fn rewind(console: &mut Console, ticks: u32) -> usize {
    gather_faults(|faults| console.engine.rewind(ticks, &mut console.target, faults)).unwrap() as usize
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rewinding_at_random_ticks_and_playing_on_gives_the_same_hashes(
        seed: u64,
        ring_bytes in 30_000..900_000usize,
        moves in prop::collection::vec((1..60usize, 1..70u32), 6),
    ) {
        let mut straight = fixture().config("seed", json!(seed)).boot_with(roaming);
        let frames = bot_frames(&straight, seed, 360);
        let expected = [vec![hashes(&mut straight)], play(&mut straight, &frames)].concat();

        let (mut console, mut tick) = (with_ring(ring_bytes).config("seed", json!(seed)).boot_with(roaming), 0);
        for (forward, back) in moves {
            prop_assert_eq!(play(&mut console, &frames[tick..][..forward]), &expected[tick + 1..][..forward]);
            let undone = rewind(&mut console, back);
            prop_assert!((1..=back as usize).contains(&undone));
            tick = tick + forward - undone;
            prop_assert_eq!(hashes(&mut console), expected[tick]);
        }
        prop_assert!(ring(&console).peak <= ring_bytes && ring(&console).refused == 0);
    }

    #[test]
    fn a_snapshot_restores_many_times_and_into_another_engine(seed: u64, before in 0..150usize) {
        let mut console = fixture().config("seed", json!(seed)).boot_with(roaming);
        let (frames, mut snapshot) = (bot_frames(&console, seed, before + 50), console.engine.new_snapshot().unwrap());
        play(&mut console, &frames[..before]);
        console.engine.snapshot(&mut snapshot);
        let (then, expected) = (hashes(&mut console), play(&mut console, &frames[before..]));
        for console in [&mut console, &mut fixture().boot_with(roaming)] {
            for _ in 0..2 {
                restore(console, &snapshot).unwrap();
                prop_assert_eq!(hashes(console), then);
                prop_assert_eq!(&play(console, &frames[before..]), &expected);
            }
        }
    }
}

#[test]
fn text_and_pictures_that_only_the_old_state_names_come_back() {
    let mut console = fixture().boot_with(staying);
    console.context().replace_scene("cave");
    console.run(1);
    console.context().push_scene("pause");
    console.run(1);
    let (snapshot, text) = (console.engine.new_snapshot().unwrap(), save(&mut console));
    let pop_and_hash = |console: &mut Console| {
        let paused = hashes(console);
        console.context().pop_scene();
        console.run(1);
        (paused, hashes(console))
    };
    let expected = pop_and_hash(&mut console);
    for by_save in [false, true] {
        console.context().restart("empty");
        console.run(1);
        assert_eq!(console.engine.assets().text(Name::new("\"Hi\"\\\n")), None);
        if by_save {
            load(&mut console, &text).map(drop).unwrap()
        } else {
            restore(&mut console, &snapshot).unwrap()
        }
        assert_eq!(pop_and_hash(&mut console), expected);
    }
}

#[test]
fn a_full_world_fits_its_snapshot_and_a_thousand_restores_take_no_more_memory() {
    let mut console = fixture().boot_with(types);
    let mut snapshot = console.engine.new_snapshot().unwrap();
    while console.context().spawn("spark").is_ok() {}
    while console.context().world.spawn((Transform::default(), Sprite::default(), Text::default())).is_ok() {}
    console.engine.snapshot(&mut snapshot);
    let mut marks = Vec::new();
    for _ in 0..1000 {
        console.context().restart("empty");
        console.change_scene().unwrap();
        restore(&mut console, &snapshot).unwrap();
        marks.push(console.engine.marks());
    }
    assert_eq!(console.context().entity_count(), 200);
    assert!(marks.iter().all(|&other| other == marks[0]));
}

#[test]
fn a_snapshot_of_other_types_or_another_budget_is_refused() {
    let snapshot = fixture().boot_with(types).engine.new_snapshot().unwrap();
    let more_types = fixture().boot_with(|game| types(game.state::<u64>("extra")));
    for mut other in [more_types, fixture().config("memory", json!({"entities": 201})).boot_with(types)] {
        let before = hashes(&mut other);
        assert!(
            restore(&mut other, &snapshot).unwrap_err().to_string().contains("other types or another budget")
        );
        assert_eq!(hashes(&mut other), before);
    }
}

#[test]
fn holding_a_button_plays_the_game_backwards_across_scenes_and_spares_kept_state() {
    let mut console = with_ring(1 << 20).boot_with(|game| {
        staying(game);
        game.system(|cx| {
            cx.state_mut::<Best>().score += u32::from(cx.input().pressed("fire"));
            match (cx.input().held("fire"), cx.ticks()) {
                (true, _) => cx.rewind(1),
                (false, 10) => cx.replace_scene("cave"),
                _ => {}
            }
        });
    });
    let forwards = [vec![hashes(&mut console)], play(&mut console, &[Default::default(); 20])].concat();
    console.target.send(Event::Key { key: SPACE, down: true });
    for tick in (0..20).rev().chain([0, 0]) {
        console.run(1);
        assert_eq!((console.context().ticks(), hashes(&mut console)[1]), (tick, forwards[tick as usize][1]));
    }
    assert_eq!(
        (console.engine.scene_id().to_owned(), console.context().state::<Best>().score),
        ("main".into(), 1)
    );
}

#[test]
fn the_ring_is_off_by_default_and_one_too_small_for_a_tick_names_a_size_that_is_enough() {
    let mut off = fixture().boot_with(types);
    off.context().rewind(3);
    off.run(5);
    assert_eq!((off.context().ticks(), ring(&off).capacity, ring(&off).refused), (5, 0, 0));

    let mut small = with_ring(100).boot_with(types);
    small.run(5);
    let shortfall = ring(&small).shortfall().unwrap();
    assert!(shortfall.to_string().starts_with("`memory.rewind` is"));
    let mut enough = with_ring(shortfall.needed).boot_with(types);
    enough.run(5);
    assert_eq!((rewind(&mut small, 9), rewind(&mut enough, 9)), (0, 1));
}

#[test]
fn snapshots_and_rewinds_make_no_heap_call() {
    let mut console = with_ring(100_000).boot_with(staying);
    let mut snapshot = console.engine.new_snapshot().unwrap();
    console.run(1);
    let calls = heap_calls_in(|| {
        console.engine.snapshot(&mut snapshot);
        console.run(100);
        console.context().rewind(4);
        console.run(1);
        assert_eq!(console.context().ticks(), 97);
        restore(&mut console, &snapshot).unwrap();
    });
    assert_eq!((calls, console.context().ticks()), (0, 1));
}
