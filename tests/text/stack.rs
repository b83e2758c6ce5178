//! The text stack: refilling it, its ledger, and what never reaches it.

use crate::{TEST, maker, text_at, usage, using_test};
use brimful_engine::memory::Region;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::{Fixture, brimful, heap_calls_in};
use serde_json::json;
use std::ops::Range;

fn with_stack(bytes: usize) -> Fixture {
    using_test(Fixture::new(160, 48).file("fonts/test.ttf", maker::alphabet().truetype()))
        .config("memory", json!({"text": bytes}))
}

/// Paints a different string each tick, in one of many sizes.
fn changing(view: &View<'_>, canvas: &mut Canvas<'_>) {
    let tick = view.ticks();
    let style = TextStyle {
        size: 8.0 + (tick * 7 % 81) as f32 / 2.0,
        outline: (tick % 3) as u8,
        outline_color: Color::hex(0x4060ff),
        ..TEST
    };
    canvas.text(format_args!("{:x} {tick}", tick.wrapping_mul(0x9e37_79b9) as u32), Vec2::ONE, &style);
    canvas.text(format_args!("tick {tick}"), vec2(2.0, 36.0), &TextStyle::DEFAULT);
}

/// What a target would have to copy of the sprite and text stacks.
fn changes(console: &mut Console) -> [Range<usize>; 2] {
    console.engine.draw(1.0, |list| [list.sprites.changed.clone(), list.text.changed.clone()])
}

#[test]
fn ten_thousand_strings_through_64_kib_match_those_drawn_with_a_large_stack() {
    let boot = |bytes| with_stack(bytes).boot_with(|game| _ = game.draw(changing));
    let (mut small, mut large) = (boot(64 << 10), boot(16 << 20));
    for tick in 0..10_000 {
        assert!(small.draw() == large.draw(), "frame {tick} differs");
        small.run(1);
        large.run(1);
    }
    let (small, large) = (usage(&small, Region::Text), usage(&large, Region::Text));
    assert_eq!((small.refused, small.peak), (0, large.peak));
}

#[test]
fn refilling_touches_no_sprite_and_keeps_a_targets_copy_right() {
    let sprite = json!({"components": {"sprite": {"image": "dot"}, "text": {"style": {"font": "test"}}}});
    let fixture = with_stack(32 << 10).picture("sprites/dot.png", &["RG"]).entities(json!([sprite]));
    let mut console = fixture.boot_with(|game| _ = game.draw(changing));
    let (mut copy, mut refills) = (vec![0; 32 << 10], 0);
    for tick in 0..200 {
        console.engine.draw(1.0, |list| {
            let changed = list.text.changed.clone();
            refills += usize::from(changed.start == 0);
            copy[changed.clone()].copy_from_slice(&list.text.bytes[changed]);
            assert_eq!(list.sprites.changed.is_empty(), tick > 0);
            for quad in list.quads.iter().filter(|quad| quad.style.format() == Format::Alpha) {
                let pixels =
                    quad.offset as usize..quad.offset as usize + usize::from(quad.size[0] * quad.size[1]);
                assert_eq!(copy[pixels.clone()], list.text.bytes[pixels]);
            }
        });
        console.run(1);
    }
    assert!(refills > 10, "{refills}");
}

#[test]
fn the_peak_is_the_least_stack_that_serves_and_a_shortfall_names_it() {
    let run = |bytes| {
        let mut console = with_stack(bytes).boot_with(|game| _ = game.draw(changing));
        for _ in 0..100 {
            console.draw();
            console.run(1);
        }
        usage(&console, Region::Text)
    };
    let peak = run(1 << 20).peak;
    assert_eq!((run(peak).refused, run(peak).peak), (0, peak));
    assert_eq!([run(peak - 1).refused, run(peak / 4).refused], [peak; 2]);
    for tiny in [0, 100] {
        assert!(run(tiny).refused >= peak);
    }
}

#[test]
fn a_frame_that_cannot_fit_shows_what_does_and_fails_the_run() {
    let text = text_at("abcabc0123", [0, 0], json!({"font": "test", "size": 24}));
    let fixture = |bytes| with_stack(bytes).entities(json!([text]));
    let (short, whole) = (fixture(1024).boot().draw().to_vec(), fixture(8192).boot().draw().to_vec());
    assert_eq!(short[160 * 12..][..40], whole[160 * 12..][..40]);
    assert_ne!(short, whole);
    let ran =
        brimful!(fixture(1024).folder(), "play", ".", "--target", "framebuffer", "--ticks", "2").exits(1);
    assert!(
        ran.stderr.contains("`memory.text` is") && ran.stderr.contains("one frame's text"),
        "{}",
        ran.stderr
    );
}

#[test]
fn glyphs_are_drawn_once_until_code_clears_the_stack() {
    let mut console =
        with_stack(8192).entities(json!([text_at("abc", [0, 0], json!({"font": "test"}))])).boot();
    let [_, first] = changes(&mut console);
    let picture = console.draw().to_vec();
    assert!(!first.is_empty() && changes(&mut console)[1].is_empty());
    console.context().clear_text_stack();
    assert_eq!(changes(&mut console)[1], first);
    assert_eq!(console.draw(), picture);
}

#[test]
fn text_off_the_screen_takes_nothing() {
    let places = [[-41, 0], [160, 0], [0, -17], [0, 48], [0, -100_000]];
    let entities = places.map(|place| text_at("abcd", place, json!({"font": "test"})));
    let mut console = with_stack(0).entities(json!(entities)).boot();
    assert_eq!(console.engine.draw(1.0, |list| list.quads.len()), 0);
    assert_eq!(usage(&console, Region::Text).refused, 0);
}

#[test]
fn text_that_is_partly_on_the_screen_is_a_window_on_the_whole() {
    let style = json!({"font": "test", "wrap": 200, "align": "center", "vertical_align": "middle", "outline": 2, "outline_color": "#ff0000", "shadow": [-30, 25], "shadow_color": "#0000ff"});
    let shot = |side: u16, [x, y]: [i32; 2]| {
        let fixture = with_stack(64 << 10).config("screen", json!({"width": side, "height": side}));
        fixture
            .entities(json!([text_at(&"abc defg 012 ".repeat(16), [160 - x, 160 - y], style.clone())]))
            .boot()
            .draw()
            .to_vec()
    };
    let whole = shot(320, [0, 0]);
    for [x, y] in [[20, 100], [150, 150], [250, 70], [100, 245], [60, 60]] {
        let window: Vec<_> =
            whole.chunks(320).skip(y).take(24).flat_map(|row| &row[x..x + 24]).copied().collect();
        assert!(shot(24, [x as i32, y as i32]) == window, "at {x}, {y}");
    }
}

#[test]
fn play_makes_no_heap_call() {
    let mut console = with_stack(512 << 10).boot_with(|game| {
        game.draw(changing).draw(|view, canvas| {
            let huge = TextStyle { size: 300.0 + view.ticks() as f32, ..TEST };
            canvas.text("a", vec2(0.0, -100.0), &huge);
            canvas.reveal_text(
                format_args!("{:猫>400}", 1.5),
                Vec2::ZERO,
                &TextStyle { wrap: 90.0, ..TEST },
                20,
            );
        });
        game.system(|cx| {
            if cx.measure_text(format_args!("{:400}", cx.ticks()), &TEST).letters == 400
                && cx.ticks() % 50 == 0
            {
                cx.clear_text_stack();
            }
        });
    });
    let calls = heap_calls_in(|| {
        for _ in 0..120 {
            console.run(1);
            console.draw();
        }
    });
    assert_eq!((calls, usage(&console, Region::Text).refused), (0, 0));
}
