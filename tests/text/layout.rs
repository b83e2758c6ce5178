//! Wrapping, alignment, measuring and revealing.

use crate::maker::{Font, Outline, block};
use crate::{TEST, painted, using_test, with_blocks};
use brimful_engine::graphics::text::{TextMetrics, VerticalAlign};
use brimful_engine::prelude::*;
use brimful_testkit::{Fixture, screen};
use proptest::prelude::*;
use serde_json::json;

const DOTS: &str = "ab-1.,()$—猫犬はっ。、「」ー";

/// A game whose font shows each of [`DOTS`] as one pixel, on lines two pixels apart.
fn with_dots() -> Fixture {
    let font = DOTS.chars().fold(Font::new(1), |font, code| font.glyph(code, 1, block(1, 1)));
    let font = font.glyph(' ', 1, Outline::Polygon(Vec::new()));
    using_test(Fixture::new(12, 64).file("fonts/test.ttf", font.truetype())).config(
        "memory",
        json!({"entities": 4, "sprites": 0, "sound": 0, "scratch": "32 KiB", "scene": "64 KiB"}),
    )
}

/// The lines that `text` wraps to, with `W` for each letter.
fn wrapped(text: &str, width: usize) -> String {
    let rows = painted(&with_dots(), text, [0, 0], TextStyle { wrap: width as f32, ..TEST });
    let lines: Vec<_> = rows.iter().step_by(2).map(|row| row.trim_end_matches('.')).collect();
    lines.join("|").trim_end_matches('|').into()
}

#[test]
fn lines_break_after_spaces_and_hyphens_and_inside_a_word_that_cannot_fit() {
    assert_eq!(wrapped("aa bb aaa", 5), "WW.WW|WWW");
    assert_eq!(wrapped("aa    bb", 3), "WW|WW");
    assert_eq!(wrapped("aa-bbb", 4), "WWW|WWW");
    assert_eq!(wrapped("a bbbbbbb", 3), "W|WWW|WWW|W");
    assert_eq!(
        painted(&with_dots(), "ab", [0, 0], TextStyle { wrap: 0.25, ..TEST })[..3],
        ["W...........", "............", "W..........."]
    );
}

#[test]
fn a_no_break_space_holds_words_together() {
    assert_eq!(wrapped("aa 1\u{a0}bb", 5), "WW|W.WW");
    assert_eq!(wrapped("aa b\u{2011}bb", 5), "WW|WWWW");
}

#[test]
fn japanese_breaks_between_letters_but_not_before_closing_or_after_opening_marks() {
    assert_eq!(wrapped("猫は犬は猫", 3), "WWW|WW");
    assert_eq!(wrapped("猫は犬。猫", 3), "WW|WWW");
    assert_eq!(wrapped("猫は「犬」", 3), "WW|WWW");
    assert_eq!(wrapped("猫は犬っ猫", 3), "WW|WWW");
}

#[test]
fn a_soft_hyphen_shows_only_where_the_line_breaks_and_only_if_it_fits() {
    assert_eq!(wrapped("aa\u{ad}bb", 4), "WWWW");
    assert_eq!(wrapped("aa\u{ad}bb", 3), "WWW|WW");
    assert_eq!(wrapped("a\u{ad}aa\u{ad}b", 3), "WW|WWW");
    assert_eq!(wrapped("aa\u{200b}bb", 3), "WW|WW");
}

#[test]
fn every_kind_of_line_ending_counts_once_and_a_tab_is_four_spaces() {
    assert_eq!(wrapped("a\r\nbb\n\na\u{2028}b\tb\n", 0), "W|WW||W|W....W");
    assert_eq!(wrapped("\na\u{feff}\u{200d}\u{7}b", 9), "|WW");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_line_takes_all_that_unicode_lets_it(text in "[-ab1.,()$—猫はっ。「」   \u{a0}]{0,30}", width in 1usize..12) {
        let (mut expected, mut rest) = (Vec::new(), text.as_str());
        while !rest.is_empty() {
            let fits = |&end: &usize| rest[..end].trim_end_matches(' ').chars().count() <= width;
            let forced = rest.char_indices().map(|(at, code)| at + code.len_utf8()).rfind(fits).unwrap();
            let end = unicode_linebreak::linebreaks(rest).map(|(at, _)| at).filter(fits).last().unwrap_or(forced);
            expected.push(rest[..end].trim_end().chars().map(|code| if code.is_whitespace() { '.' } else { 'W' }).collect::<String>());
            rest = &rest[end..];
        }
        let expected = expected.join("|");
        prop_assert_eq!(wrapped(&text, width), expected.trim_end_matches('|'));
    }
}

#[test]
fn lines_and_blocks_align_about_the_position() {
    let aligned = |align, vertical_align, y| {
        painted(&with_dots(), "aaaa bb", [6, y], TextStyle { align, vertical_align, wrap: 5.0, ..TEST })
    };
    assert_eq!(
        aligned(Align::Center, VerticalAlign::Middle, 2)[..3],
        ["....WWWW....", "............", ".....WW....."]
    );
    assert_eq!(
        aligned(Align::Right, VerticalAlign::Bottom, 4)[..3],
        ["..WWWW......", "............", "....WW......"]
    );
}

#[test]
fn spacing_goes_between_letters_and_lines() {
    let style = TextStyle { letter_spacing: 2, line_spacing: 1.5, ..TEST };
    let rows = painted(&with_dots(), "ab\na", [0, 0], style);
    assert_eq!([&rows[0], &rows[3]], ["W..W........", "W..........."]);
    assert_eq!(with_dots().boot().context().measure_text("ab\na", &style).size, vec2(4.0, 5.0));
}

#[test]
fn systems_and_draw_functions_measure_alike() {
    const STYLE: TextStyle = TextStyle { wrap: 20.0, size: 32.0, ..TEST };
    const MEASURED: TextMetrics = TextMetrics { size: vec2(16.0, 16.0), lines: 2, letters: 6 };
    let mut console = with_blocks(1, 1).boot_with(|game| {
        game.draw(|_, canvas| {
            if canvas.measure_text("AVA\u{301} AA", &STYLE) == MEASURED {
                canvas.rect(Vec2::ZERO, Vec2::ONE, Color::WHITE);
            }
        });
    });
    assert_eq!(screen(&mut console), ["W"]);
    let cx = console.context();
    assert_eq!(cx.measure_text("AVA\u{301} AA", &STYLE), MEASURED);
    assert_eq!(cx.measure_text("", &STYLE), TextMetrics::default());
    assert_eq!(cx.measure_text(format_args!("{:A>1000}", ""), &TEST).size.x, 3000.0);
    assert_eq!(cx.measure_text("HI", &TextStyle { size: 24.0, ..TextStyle::DEFAULT }).size, vec2(18.0, 24.0));
}

#[test]
fn a_reveal_never_moves_a_letter() {
    let shown = |letters| {
        screen(&mut with_dots().boot_with(|game| {
            let style =
                TextStyle { wrap: 6.0, align: Align::Center, vertical_align: VerticalAlign::Middle, ..TEST };
            game.draw(move |_, canvas| canvas.reveal_text("aa 猫bbbb", vec2(6.0, 4.0), &style, letters));
        }))
        .concat()
    };
    let whole = shown(u32::MAX);
    for (letters, dots) in [0, 1, 2, 2, 3, 4, 5, 6, 7, 7].into_iter().enumerate() {
        let inked: Vec<_> = shown(letters as u32).match_indices('W').map(|(at, _)| at).collect();
        assert_eq!(inked, whole.match_indices('W').map(|(at, _)| at).take(dots).collect::<Vec<_>>());
    }
}

#[test]
fn a_component_reveals_its_text_with_accents_on_their_letters() {
    let text = json!({"value": "A\u{301}VV", "style": {"font": "test"}, "letters_per_second": 30});
    let mut console = with_blocks(7, 1).entities(json!([{"components": {"text": text}}])).boot();
    let mut after = |ticks, change: fn(&mut Text)| {
        console.context().query::<&mut Text>().iter().for_each(change);
        console.run(ticks);
        let cx = console.context();
        let is_revealed = cx.query::<&Text>().iter().all(|text| text.is_revealed(cx.assets()));
        (screen(&mut console).remove(0), is_revealed)
    };
    assert_eq!(after(1, |_| {}), (".......".into(), false));
    assert_eq!(after(1, |_| {}), (".W.....".into(), false));
    assert_eq!(after(4, |_| {}), (".W.W.W.".into(), true));
    assert_eq!(after(0, |text| text.say(text.value)), (".......".into(), false));
    assert_eq!(after(0, Text::skip_reveal), (".W.W.W.".into(), true));
    assert_eq!(after(0, |text| text.visible = false).0, ".......");
}
