//! Colours, outlines, shadows and transforms, on both renderers.

use crate::{TEST, bmfont, painted, text_at, using_test, with_blocks};
use brimful_engine::prelude::*;
use brimful_testkit::{Fixture, screen};
use serde_json::json;

const RED: Color = Color::hex(0xff0000);
const GREEN: Color = Color::hex(0x00ff00);
const BLUE: Color = Color::hex(0x0000ff);

#[test]
fn outlines_go_behind_every_letter_and_the_shadow_behind_those() {
    let fixture = using_test(bmfont::with_pages(Fixture::new(9, 5)).file("fonts/test.fnt", bmfont::FONT));
    let style = TextStyle {
        color: GREEN,
        outline: 1,
        outline_color: RED,
        shadow: [1, 1],
        shadow_color: BLUE,
        letter_spacing: -1,
        ..TEST
    };
    assert_eq!(
        painted(&fixture, "AA", [1, 1], style),
        ["RRRRRR...", "RGGGGRB..", "RGRGRRB..", "RRRRRBB..", ".BBBBB..."]
    );
}

#[test]
fn a_colour_glyph_casts_a_shadow_of_one_colour() {
    let fixture = using_test(bmfont::with_pages(Fixture::new(5, 1)).file("fonts/test.fnt", bmfont::FONT));
    assert_eq!(
        painted(&fixture, "猫", [0, -2], TextStyle { shadow: [3, 0], shadow_color: BLUE, ..TEST }),
        ["RG.BB"]
    );
}

#[test]
fn an_outline_fonts_border_has_round_corners() {
    let rows = painted(&with_blocks(6, 6), "A", [2, 1], TextStyle { outline: 2, outline_color: RED, ..TEST });
    assert_eq!(rows[..3], ["??RR??", "?RRRR?", "RRWWRR"]);
}

#[test]
fn fading_text_fades_its_outline() {
    let mut console = with_blocks(1, 1).boot_with(|game| {
        let style = TextStyle { color: Color::WHITE.with_alpha(51), outline: 1, outline_color: RED, ..TEST };
        game.draw(move |_, canvas| canvas.text("V", Vec2::X, &style));
    });
    assert_eq!(console.draw(), [Color::hex(0x330000)]);
}

#[test]
fn a_component_follows_its_transform() {
    let placed = |transform| {
        let text = json!({"value": "V", "style": {"font": "test"}});
        screen(
            &mut with_blocks(4, 4)
                .entities(json!([{"components": {"transform": transform, "text": text}}]))
                .boot(),
        )
    };
    assert_eq!(placed(json!({"position": [0.3, -2.2], "scale": [2, 2]})), ["WW..", "WW..", "WW..", "WW.."]);
    assert_eq!(placed(json!({"position": [4, 1], "rotation": 90})), ["....", ".WWW", "....", "...."]);
    assert_eq!(placed(json!({"scale": [0, 0]})), ["...."; 4]);
}

#[test]
fn a_zoomed_camera_draws_world_text_afresh_at_its_size_on_screen() {
    let text = json!({"value": "O", "space": "world", "style": {"font": "test"}});
    let camera = json!({"transform": {"position": [8, -5]}, "camera": {"zoom": 3}});
    let zoomed =
        with_blocks(48, 48).entities(json!([{"components": {"text": text}}, {"components": camera}]));
    let large =
        with_blocks(48, 48).entities(json!([text_at("O", [0, 39], json!({"font": "test", "size": 48}))]));
    assert_eq!(zoomed.boot().draw(), large.boot().draw());
}

#[test]
fn absurd_numbers_do_no_harm() {
    let odd = [f32::NAN, f32::INFINITY, f32::MAX, -1e30, -1.0, 1e-30, 1e6];
    let mut console = with_blocks(8, 8).boot_with(|game| {
        game.draw(move |_, canvas| {
            for (number, font) in
                odd.into_iter().flat_map(|number| [(number, TEST), (number, TextStyle::DEFAULT)])
            {
                let font = TextStyle {
                    outline: 255,
                    vertical_align: brimful_engine::graphics::text::VerticalAlign::Middle,
                    ..font
                };
                canvas.text("A? V\nA", Vec2::splat(number), &font);
                for style in [
                    TextStyle { size: number, ..font },
                    TextStyle { wrap: number, ..font },
                    TextStyle { line_spacing: number, ..font },
                ] {
                    canvas.text("A? V\nA", Vec2::ZERO, &style);
                }
            }
            canvas.rect(Vec2::ZERO, Vec2::splat(8.0), RED);
        });
    });
    assert_eq!(screen(&mut console), ["RRRRRRRR"; 8]);
}

#[cfg(feature = "desktop")]
#[test]
fn both_renderers_agree_while_the_stack_is_refilled() {
    let typed = |value: &str, y: i32, rotation: i32, style| {
        let text = json!({"value": value, "style": style, "letters_per_second": 40});
        json!({"components": {"transform": {"position": [20, y], "rotation": rotation}, "text": text}})
    };
    // Only one line shows at a time, and each has glyphs of its own.
    let passing = (0..8).map(|line| {
        let text =
            json!({"value": "abcdefgh", "space": "world", "style": {"font": "soft", "size": 40 + line}});
        json!({"components": {"transform": {"position": [0, line * 200]}, "text": text}})
    });
    let mut entities = vec![
        typed(
            "the quick 0123",
            4,
            0,
            json!({"font": "soft", "size": 13.5, "outline": 1, "shadow": [2, 2], "color": "#ffc040"}),
        ),
        typed("turned", 30, 25, json!({"font": "soft", "color": "#80c0ffc0"})),
        typed(
            "A猫A\" ?",
            60,
            0,
            json!({"font": "test", "size": 10, "outline": 2, "outline_color": "#4040ff"}),
        ),
        typed(
            "Built in, and wrapped",
            90,
            0,
            json!({"wrap": 60, "shadow": [1, 1], "shadow_color": "#804020"}),
        ),
        json!({"components": {"transform": {"position": [100, 0]}, "camera": {}, "tween": {"position": [[0, 0], [0, 1500]], "seconds": 1}}}),
    ];
    entities.extend(passing);
    let fixture = bmfont::with_pages(Fixture::new(200, 120))
        .file("fonts/test.fnt", bmfont::FONT)
        .file("fonts/soft.otf", crate::maker::alphabet().cff())
        .config("memory", json!({"text": "24 KiB"}))
        .entities(entities.into());
    let mut console = fixture.boot();
    let refills = (0..60).filter(|_| {
        console.run(1);
        console.engine.draw(1.0, |list| list.text.changed.start == 0)
    });
    assert!(refills.count() > 1);
    brimful_testkit::brimful!(fixture.folder(), "parity", ".", "--ticks", "60").exits(0);
}
