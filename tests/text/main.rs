//! Text in whole games: fonts of each kind, layout, looks, and the text stack.

mod bmfont;
mod layout;
mod looks;
mod maker;
mod outlines;
mod stack;

use brimful_engine::assets::FontRef;
use brimful_engine::memory::{Limit, Region, Usage};
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

/// The font `test`, at its own size.
const TEST: TextStyle = TextStyle { font: FontRef::new("test"), ..TextStyle::DEFAULT };

/// An entity that says `value` at `position`.
fn text_at(value: &str, position: [i32; 2], style: Value) -> Value {
    json!({"components": {"transform": {"position": position}, "text": {"value": value, "style": style}}})
}

/// Has a game load the font `test`.
fn using_test(fixture: Fixture) -> Fixture {
    fixture.entities(json!([text_at("", [0, 0], json!({"font": "test"}))]))
}

/// A game whose font `test` is [`maker::blocks`].
fn with_blocks(width: u16, height: u16) -> Fixture {
    using_test(Fixture::new(width, height).file("fonts/test.ttf", maker::blocks().truetype()))
}

/// The screen, with `text` painted at `position`.
#[track_caller]
fn painted(fixture: &Fixture, text: &str, position: [i16; 2], style: TextStyle) -> Vec<String> {
    let (text, position) = (text.to_owned(), Vec2::from_array(position.map(f32::from)));
    screen(&mut fixture.boot_with(|game| {
        game.draw(move |_, canvas| canvas.text(&text, position, &style));
    }))
}

fn usage(console: &Console, region: Region) -> Usage {
    console.engine.regions().find(|usage| usage.limit == Limit::Region(region)).unwrap()
}
