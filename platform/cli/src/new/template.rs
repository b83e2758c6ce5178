//! The files of a new game, which are in `template/`. The user's text goes in last, quoted, so none of it is
//! taken for a marker.

use super::source::Source;
use anyhow::Result;
use serde_json::Value;

/// Unlike `include_dir`, this has cargo rebuild when a file changes.
macro_rules! embed {
    ($folder:literal: $($path:literal)*) => {
        &[$(($path, include_bytes!(concat!("../../template/", $folder, "/", $path)))),*]
    };
}

const GAME: &[(&str, &[u8])] = embed! { "game":
    "animations/things.json"
    "archetypes/again.json" "archetypes/banner.json" "archetypes/bat.json" "archetypes/falling_star.json"
    "archetypes/ledge.json" "archetypes/ouch.json" "archetypes/sparkle.json"
    "archetypes/star.json" "archetypes/swift_bat.json"
    "replays/complete.replay" "replays/idle.replay"
    "scenes/lost.json" "scenes/main.json" "scenes/won.json"
    "sounds/hurt.wav" "sounds/jump.wav" "sounds/night.ogg" "sounds/star.wav" "sounds/wings.wav"
    "sounds/won.wav"
    "sprites/ledge.png" "sprites/night.png" "sprites/things.json" "sprites/things.png" "sprites/tiles.png"
};

const CRATE: &[(&str, &[u8])] = embed! { "rust": "build.rs" "src/lib.rs" "tests/replay.rs" };

/// Each file's path and bytes. With a `source`, the game is a crate too.
pub fn files(title: &str, source: Option<&Source>) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let mut config = include_str!("../../template/game/game.json").to_owned();
    let mut fox = include_str!("../../template/game/archetypes/fox.json").to_owned();
    let mut readme = include_str!("../../template/game/README.md").to_owned();
    let mut files = Vec::from_iter(GAME.iter().map(|&(path, bytes)| (path, bytes.into())));
    if let Some(source) = source {
        let name = package_name(title);
        let named = |text: &str| text.replace("{{name}}", &name);
        config = config.replace("\"start\"", &named("\"code\": \"{{name}}\",\n  \"start\""));
        fox = fox.replace("\"logic\"", "\"magnet\": {\"range\": 44, \"speed\": 160},\n    \"logic\"");
        readme = readme.replace("`brimful ", "`cargo run --features editor -- ")
            + &named(include_str!("../../template/rust/README.md"));
        files.extend(CRATE.iter().map(|&(path, bytes)| (path, bytes.into())));
        files.extend([
            ("src/main.rs", named(include_str!("../../template/rust/src/main.rs")).into()),
            // Cargo would take a folder with a `Cargo.toml` for another package, and leave it out of this one.
            (
                "Cargo.toml",
                manifest(&named(include_str!("../../template/rust/Cargo.toml.in")), source)?.into(),
            ),
            (".cargo/config.toml", include_str!("../../template/rust/cargo/config.toml").into()),
            (".gitignore", "/target/\n".into()),
        ]);
    }
    config = config.replace("\"{{title}}\"", &Value::from(title).to_string());
    files.extend([
        ("game.json", config.into()),
        ("archetypes/fox.json", fox.into()),
        ("README.md", readme.into()),
    ]);
    Ok(files)
}

/// Puts the keys of a dependency in place of each `{{CRATE}}`.
fn manifest(template: &str, source: &Source) -> Result<String> {
    let pieces = template.split("{{").map(|piece| match piece.split_once("}}") {
        Some((name, rest)) => Ok(source.keys(name)? + rest),
        None => Ok(piece.into()),
    });
    pieces.chain([source.patches()]).collect()
}

/// A name that cargo takes for a package and its executable, on every system.
fn package_name(title: &str) -> String {
    const TAKEN: [&str; 9] =
        ["aux", "build", "con", "deps", "examples", "incremental", "nul", "prn", "serde"];
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = Vec::from_iter(words).join("-").to_ascii_lowercase();
    name.truncate(64);
    let is_device =
        matches!(name.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    match name.as_str() {
        "" | "game" => "my-game".into(),
        _ if is_device || TAKEN.contains(&name.as_str()) => format!("game-{name}"),
        _ if name.starts_with("brimful") || name.starts_with(char::is_numeric) => format!("game-{name}"),
        _ => name,
    }
}
