//! BMFont text files, as exporters and editors leave them.

use crate::{TEST, painted, usage, using_test};
use brimful_engine::memory::Region;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::Fixture;
use proptest::prelude::*;
use serde_json::json;

pub const FONT: &str = r#"info face="Two Tone" size=3 bold=0 padding=0,0,0,0
common lineHeight=3 base=2 scaleW=4 scaleH=2 pages=2 packed=0
page id=0 file="white.png"
page id=1 file="colour.png"
chars count=3
char id=65 x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=3 page=0 chnl=15
char id=34 x=2 y=0 width=1 height=1 xoffset=1 yoffset=1 xadvance=2 page=0 chnl=15
char id=29483 x=0 y=0 width=2 height=1 xoffset=0 yoffset=2 xadvance=3 page=1 chnl=15
kernings count=1
kerning first=65 second=29483 amount=-2
"#;

const SAMPLE: &str = "A猫A\"";
const DRAWN: [&str; 3] = ["WW..WW...", "W...W...W", ".RG......"];

pub fn with_pages(fixture: Fixture) -> Fixture {
    fixture.picture("fonts/white.png", &["WWW ", "W   "]).picture("fonts/colour.png", &["RG"])
}

fn with_font(font: impl Into<Vec<u8>>) -> Fixture {
    using_test(with_pages(Fixture::new(9, 3)).file("fonts/test.fnt", font))
}

#[track_caller]
fn assert_reads_the_same(font: impl Into<Vec<u8>>) {
    assert_eq!(painted(&with_font(font), SAMPLE, [0, 0], TEST), DRAWN);
}

#[test]
fn glyphs_come_from_several_pages_in_colour_and_kerning_applies_to_the_ordered_pair() {
    assert_reads_the_same(FONT);
}

#[test]
fn values_may_be_unquoted_or_empty() {
    assert_reads_the_same(
        FONT.replace('"', "").replace("bold=0", "charset= unicode=").replace("chnl=15", "chnl="),
    );
    let spaced = FONT.replace("id=0 file=\"white.png\"", "file=my page.png id=0");
    let fixture = with_font(spaced).picture("fonts/my page.png", &["BBB", "B  "]);
    assert_eq!(painted(&fixture, "A", [0, 0], TEST)[0], "BB.......");
}

#[test]
fn quotes_are_not_escaped() {
    for letter in ["\"", " ", "=", "", "\\", "x=9", "\"\"", " width=9"] {
        assert_reads_the_same(FONT.replace("char id", &format!("char letter=\"{letter}\" id")));
        assert_reads_the_same(FONT.replace("chnl=15", &format!("letter=\"{letter}\"")));
    }
}

#[test]
fn size_may_be_negative_and_scales_the_font() {
    let negative = FONT.replace("size=3", "size=-3");
    assert_reads_the_same(negative.clone());
    assert_eq!(
        painted(&with_font(negative), "AA", [0, 0], TextStyle { size: 6.0, ..TEST }),
        ["WWWW..WWW", "WWWW..WWW", "WW....WW."]
    );
}

#[test]
fn counts_may_be_wrong() {
    for count in ["0", "1", "4000000000"] {
        assert_reads_the_same(
            FONT.replace("count=3", &format!("count={count}"))
                .replace("count=1", "count=7")
                .replace("pages=2", "pages=1"),
        );
    }
}

#[test]
fn a_byte_order_mark_crlf_any_order_and_unknown_keys_change_nothing() {
    assert_reads_the_same(format!("\u{feff}{}", FONT.replace('\n', "\r\n")));
    assert_reads_the_same(FONT.lines().rev().collect::<Vec<_>>().join("\n\n"));
    assert_reads_the_same(
        FONT.replace("x=0 y=0 width=2", "width=2.0\tglow=1,2  y=0   x=0") + "metrics ascent=4\n",
    );
    assert_reads_the_same(
        FONT.bytes().map(|byte| if byte == b'T' { 0xe9 } else { byte }).collect::<Vec<_>>(),
    );
}

#[test]
fn of_repeated_glyphs_and_pairs_the_last_stands() {
    let earlier = "char id=65 width=1 height=1 xadvance=9\nchar id=-1 width=1 height=1\nkerning first=65 second=29483 amount=5\n";
    assert_reads_the_same(FONT.replace("chars count=3\n", earlier));
}

#[test]
fn a_page_is_found_by_its_path_its_base_name_or_the_fonts_name() {
    assert_reads_the_same(
        FONT.replace("white.png", r"C:\Users\me\white.png").replace("colour.png", r"..\fonts\colour.png"),
    );
    let one_page = "common lineHeight=1\npage id=0 file=\"\"\nchar id=65 width=1 height=1";
    assert_eq!(
        painted(&with_font(one_page).picture("fonts/test.png", &["Y"]), "A", [0, 0], TEST)[0],
        "Y........"
    );
}

#[test]
fn packed_and_grey_pages_hold_opacity() {
    let font = |common: &str| {
        format!(
            "common lineHeight=1 {common}\npage id=0 file=p.png\nchar id=65 width=2 height=1 xadvance=2 chnl=4\nchar id=66 width=2 height=1 chnl=2"
        )
    };
    let drawn = |common, page| {
        let scene = json!({"background": "#0000ff", "entities": [crate::text_at("AB", [0, 0], json!({"font": "test"}))]});
        let fixture = with_font(font(common)).picture("fonts/p.png", &[page]).json("scenes/main.json", scene);
        brimful_testkit::screen(&mut fixture.boot()).remove(0)
    };
    assert_eq!(drawn("packed=1", "RG"), "WBBWBBBBB");
    assert_eq!(drawn("alphaChnl=0", "W."), "WBWBBBBBB");
    assert_eq!(drawn("alphaChnl=4", "W."), "W.W.BBBBB");
}

#[test]
fn the_part_of_a_glyph_that_is_off_its_page_is_clear() {
    assert_reads_the_same(
        FONT.replace("width=2 height=1", "width=60000 height=9") + "char id=66 x=99 y=99 width=5 height=5",
    );
}

#[test]
fn a_font_with_no_space_still_leaves_one() {
    assert_eq!(painted(&with_font(FONT), "A A", [0, 0], TEST)[0], "WW..WW...");
}

#[test]
fn a_font_takes_nothing_from_the_sprite_stack() {
    assert_eq!(usage(&with_font(FONT).boot(), Region::Sprites).peak, 0);
}

#[test]
fn other_kinds_of_file_name_the_export_setting() {
    let utf16: Vec<_> = format!("\u{feff}{FONT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, message) in [
        (
            "\u{feff}<?xml version=\"1.0\"?>".as_bytes(),
            "an XML BMFont file: export it again with the font descriptor set to Text",
        ),
        (b"BMF\x03\x01", "a binary BMFont file: export it again with the font descriptor set to Text"),
        (b"{\"pages\": []}", "a JSON BMFont file"),
        (&utf16, "UTF-16: save it as UTF-8"),
        (b"", "not a BMFont text file"),
        (b"common lineHeight=3", "no `char` lines"),
    ] {
        let faults = with_font(bytes).faults();
        assert!(faults.starts_with("fonts/test.fnt:1:1: ") && faults.contains(message), "{faults}");
    }
}

#[test]
fn a_fault_has_its_line_and_column() {
    for (from, to, fault) in [
        ("x=2", "x=two", "7:14: `x` is not a number"),
        ("x=2", "x=-2", "7:14: `x` is out of range"),
        ("page=1", "page=2", "8:1: this glyph is on page 2, which no `page` line names"),
        ("colour.png", "gone.png", "4:1: cannot find the page \"gone.png\""),
        ("chars count=3", "page id=1 file=white.png", "5:1: page 1 is listed twice"),
        ("chars count=3", "<<<<<<< HEAD", "5:1: this is a merge-conflict marker: finish the merge"),
    ] {
        assert_eq!(with_font(FONT.replace(from, to)).faults(), format!("fonts/test.fnt:{fault}"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_reported_or_drawn(damage in prop::collection::vec((any::<prop::sample::Index>(), "[-\"= \n.0-9]{0,5}|-32768|32767|65535"), 1..5)) {
        let mut font = FONT.to_owned();
        for (place, piece) in damage {
            let at = place.index(font.len());
            font.replace_range(at..=at, &piece);
        }
        let draw = |game: &mut Game| _ = game.draw(|_, canvas| canvas.text(SAMPLE, Vec2::ZERO, &TextStyle { outline: 1, size: 5.0, ..TEST }));
        match Console::boot(with_font(font).files(), draw) {
            Ok(mut console) => prop_assert_eq!(console.draw().len(), 27),
            Err(faults) => prop_assert!(faults.to_string().starts_with("fonts/test.fnt:"), "{}", faults),
        }
    }
}
