//! TrueType and OpenType fonts, and lists of fonts.

use crate::maker::{self, Font, Outline, block};
use crate::{TEST, painted, text_at, usage, using_test, with_blocks};
use brimful_engine::memory::Region;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::{Fixture, brimful, read_png};
use proptest::prelude::*;
use serde_json::json;

fn with_font(size: u16, bytes: Vec<u8>) -> Fixture {
    using_test(Fixture::new(size, size).file("fonts/test.otf", bytes))
}

fn widths<const N: usize>(font: &Font, texts: [&str; N]) -> [f32; N] {
    let mut console = with_font(1, font.truetype()).boot();
    texts.map(|text| console.context().measure_text(text, &TEST).size.x)
}

#[test]
fn truetype_and_cff_draw_any_script_on_the_baseline() {
    for bytes in [maker::blocks().truetype(), maker::blocks().cff()] {
        let fixture = using_test(Fixture::new(14, 4).file("fonts/test.otf", bytes));
        let expected = ["...W..........", "WW.W..........", "WW.W...WWW.W..", ".............."];
        assert_eq!(painted(&fixture, "AV Ж𝄞", [0, 0], TEST), expected);
    }
}

#[test]
fn a_glyph_can_be_made_of_others() {
    let font = maker::blocks().glyph('D', 5, Outline::Parts(vec![('A', 0), ('V', 3)]));
    assert_eq!(painted(&with_font(4, font.truetype()), "D", [0, 0], TEST), ["...W", "WW.W", "WW.W", "...."]);
}

#[test]
fn curves_cover_their_area_and_are_symmetrical_at_every_size() {
    // What four such curves enclose, as a share of their square.
    for (bytes, share) in [(maker::blocks().truetype(), 5.0 / 6.0), (maker::blocks().cff(), 0.7625)] {
        for size in [16u16, 48, 320, 1200] {
            let style = TextStyle { size: size.into(), ..TEST };
            let fixture = with_font(size, bytes.clone()).config("memory", json!({"text": "1 MiB"}));
            let mut console = fixture.boot_with(|game| {
                game.draw(move |_, canvas| canvas.text("O", vec2(0.0, style.size * 13.0 / 16.0), &style));
            });
            let pixels = console.draw();
            let covered =
                pixels.iter().map(|pixel| f64::from(pixel.r) / 255.0).sum::<f64>() / pixels.len() as f64;
            assert!((covered - share).abs() < 0.3 / f64::from(size) + 0.002, "{covered} at {size}");
            let lopsided = pixels.iter().zip(pixels.iter().rev()).map(|(a, b)| a.r.abs_diff(b.r)).max();
            assert!(lopsided <= Some(4), "{lopsided:?} at {size}");
        }
    }
}

#[test]
fn a_fractional_size_shades_the_pixels_that_an_edge_crosses() {
    let mut console = with_blocks(3, 6).boot_with(|game| {
        game.draw(|_, canvas| canvas.text("V", Vec2::ZERO, &TextStyle { size: 20.0, ..TEST }));
    });
    assert_eq!(console.draw()[6..9].iter().map(|pixel| pixel.r).collect::<Vec<_>>(), [255, 64, 0]);
}

#[test]
fn the_kern_table_applies_to_the_ordered_pair() {
    let font = maker::blocks().kern(&[('A', 'V', -1), ('A', 'Ж', 2)]);
    assert_eq!(widths(&font, ["AV", "VA", "AЖ", "ЖA", "AA"]), [4.0, 5.0, 9.0, 7.0, 6.0]);
    assert_eq!(painted(&with_font(4, font.truetype()), "AV", [0, 0], TEST)[1], "WWW.");
}

#[test]
fn gpos_kerning_wins_over_the_kern_table_and_applies_once() {
    let font = maker::blocks().kern(&[('A', 'A', -2)]).gpos(&[
        ('A', 'V', -1),
        ('V', 'A', 3),
        ('A', 'V', -1),
        ('Ж', 'A', -2),
    ]);
    assert_eq!(widths(&font, ["AV", "VA", "ЖA", "AA", "VV"]), [4.0, 8.0, 5.0, 6.0, 4.0]);
}

#[test]
fn every_kerned_ascii_pair_gets_its_own_amount() {
    let codes = [' ', '?', '@', 'A', '_', '`', 'z', '~'];
    let pairs: Vec<_> = codes
        .iter()
        .flat_map(|&a| codes.map(|b| (a, b)))
        .zip(0..)
        .map(|((a, b), n)| (a, b, n % 5 * n))
        .collect();
    let font = codes.iter().fold(Font::new(3), |font, &code| font.glyph(code, 1, block(1, 1))).kern(&pairs);
    let mut console = with_font(1, font.truetype()).boot();
    for (a, b, amount) in pairs {
        assert_eq!(
            console.context().measure_text(format_args!("{a}{b}"), &TEST).size.x,
            f32::from(amount + 2)
        );
    }
}

#[test]
fn a_list_takes_each_glyph_from_the_first_font_that_has_it() {
    let second = Font::new(9).glyph('A', 9, block(9, 9)).glyph('猫', 2, block(1, 2));
    let fixture = Fixture::new(8, 4)
        .file("fonts/latin.ttf", maker::blocks().truetype())
        .file("fonts/kanji.otf", second.cff())
        .json("fonts/test.json", json!({"fonts": ["latin", "kanji"]}));
    assert_eq!(
        painted(&using_test(fixture), "A猫A", [0, 0], TEST),
        ["........", "WW.W.WW.", "WW.W.WW.", "........"]
    );
}

#[test]
fn a_faulty_list_is_reported_where_it_is_wrong() {
    let faults = |list: &str| {
        using_test(
            Fixture::new(1, 1).file("fonts/a.ttf", maker::blocks().truetype()).file("fonts/test.json", list),
        )
        .faults()
    };
    assert!(faults(r#"{"fonts": ["a", "b"]}"#).starts_with("fonts/test.json:1:17: cannot find font \"b\""));
    assert!(faults(r#"{"fonts": ["test"]}"#).starts_with("fonts/test.json:1:12: \"test\" is a list itself"));
    assert!(faults(r#"{"fonts": []}"#).contains("at least one"));
    assert!(faults(r#"{"font": ["a"]}"#).contains("fonts"));
    assert!(faults(&json!({"fonts": vec!["a"; 9]}).to_string()).contains("over the limit of 8 fonts"));
}

#[test]
fn a_missing_glyph_shows_as_a_box_on_the_baseline() {
    let rows = painted(&with_blocks(11, 7), "V?V", [0, 4], TEST);
    assert_eq!([&rows[0], &rows[3], &rows[6]], ["..WWWWW....", "..W...W....", "W.WWWWW.W.."]);
}

#[test]
fn a_font_that_is_not_loaded_is_replaced_by_the_built_in_one() {
    let fixture = Fixture::new(12, 12);
    assert_eq!(painted(&fixture, "Hi", [0, 0], TEST), painted(&fixture, "Hi", [0, 0], TextStyle::DEFAULT));
}

#[test]
fn a_large_font_is_a_shortfall_of_the_scene_region_and_needs_no_scratch() {
    let pairs = vec![('A', 'V', -1); 5000];
    let fixture = with_font(1, maker::blocks().kern(&pairs).truetype());
    let faults = fixture.clone().config("memory", json!({"scene": "16 KiB"})).faults();
    assert!(faults.contains("`memory.scene` is") && faults.contains("short loading \"test\""), "{faults}");
    assert!(usage(&fixture.boot(), Region::Scratch).peak < 16 << 10);
}

#[test]
fn other_files_get_a_message_that_names_the_cause() {
    let whole = maker::blocks().truetype();
    let renamed = |tag: &[u8]| {
        let mut bytes = whole.clone();
        bytes[whole.windows(4).position(|window| window == tag).unwrap()] = b'x';
        bytes
    };
    for (bytes, cause) in [
        (b"wOF2 and so on".to_vec(), "WOFF"),
        (Vec::new(), "not a TrueType or OpenType font"),
        (whole[..whole.len() - 9].to_vec(), "cut short"),
        (renamed(b"glyf"), "no TrueType or CFF outlines"),
        (renamed(b"cmap"), "no Unicode character map"),
        (renamed(b"head"), "missing or damaged"),
        (renamed(b"loca"), "damaged"),
    ] {
        let faults = with_font(1, bytes).faults();
        assert!(faults.starts_with("fonts/test.otf:1:1: ") && faults.contains(cause), "{faults}");
    }
}

#[test]
fn parts_that_double_at_every_level_or_name_themselves_draw_nothing() {
    let doubling = ('a'..='z').fold(maker::blocks().glyph('{', 1, block(1, 1)), |font, code| {
        font.glyph(code, 1, Outline::Parts(vec![((code as u8 + 1).into(), 0); 4]))
    });
    let font = doubling.glyph('S', 1, Outline::Parts(vec![('S', 0)]));
    assert_eq!(painted(&with_font(4, font.truetype()), "aSV", [0, 0], TEST)[0], "..W.");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_font_is_reported_or_drawn(is_cff: bool, has_gpos: bool, damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..12)) {
        let font = maker::blocks().glyph('D', 5, Outline::Parts(vec![('A', 0), ('O', 3)])).kern(&[('A', 'V', -1)]);
        let font = if has_gpos { font.gpos(&[('A', 'V', -1), ('V', 'A', 3), ('Ж', 'A', -2)]) } else { font };
        let mut bytes = if is_cff { font.cff() } else { font.truetype() };
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        let text = text_at("AVAD OЖA\u{301}𝄞?", [0, 16], json!({"font": "test", "outline": 1, "wrap": 40}));
        let fixture = with_font(48, bytes).entities(json!([text])).config("memory", json!({"entities": 4, "sprites": 0, "sound": 0, "scratch": "32 KiB", "scene": "64 KiB"}));
        match Console::boot(fixture.files(), |_| {}) {
            Ok(mut console) => prop_assert_eq!(console.draw().len(), 48 * 48),
            Err(faults) => prop_assert!(faults.to_string().starts_with("fonts/test.otf:1:1: cannot read"), "{}", faults),
        }
    }
}

#[test]
fn view_writes_the_given_text_or_a_specimen() {
    let folder = with_blocks(1, 1).folder();
    let inked = |more: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_brimful"));
        brimful_testkit::Ran::from(
            command.current_dir(&folder).args(["view", "fonts/test.ttf", "--out", "out"]).args(more),
        )
        .exits(0);
        read_png(&folder.path().join("out/0000-test_ttf.png"))
            .1
            .iter()
            .filter(|&&pixel| pixel == Color::WHITE)
            .count()
    };
    assert_eq!(inked(&["--text", "AV"]), (4 + 3) * 4);
    assert_eq!(inked(&["--text", ""]), 0);
    assert!(inked(&[]) > 700);
    brimful!(folder, "check", ".").exits(0);
}

#[test]
fn view_takes_a_list_of_fonts() {
    let folder = Fixture::new(1, 1)
        .file("fonts/latin.ttf", maker::blocks().truetype())
        .file("fonts/kanji.otf", Font::new(9).glyph('猫', 2, block(1, 2)).cff())
        .json("fonts/both.json", json!({"fonts": ["latin", "kanji"]}))
        .json("fonts/broken.json", json!({"fonts": ["latn"]}))
        .folder();
    let inked = |text| {
        brimful!(folder, "view", "fonts/both.json", "--out", "out", "--text", text).exits(0);
        let (_, pixels) = read_png(&folder.path().join("out/0000-both_json.png"));
        pixels.iter().filter(|&&pixel| pixel == Color::WHITE).count()
    };
    assert_eq!([inked("A"), inked("猫"), inked("A猫")], [4, 2, 6]);
    let refused = brimful!(folder, "view", "fonts/broken.json", "--out", "out").exits(1);
    assert!(refused.stderr.contains("fonts/broken.json:1:11: cannot find font \"latn\""), "{refused:?}");
}
