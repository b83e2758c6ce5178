//! What sound costs: a tick of mixing, and converting a piece of music. `cargo bench -p brimful-host --bench sound`.

use brimful_engine::audio::Playback;
use brimful_engine::platform::{AfterOpening, Files};
use brimful_host::{Console, GameFiles};
use criterion::Criterion;

const GAME: &[u8] = br#"{"start": "main", "preload": ["sounds/launch.wav", "sounds/music_meadow.ogg"]}"#;

fn files() -> GameFiles {
    let sample = GameFiles::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/platformer").as_ref());
    sample.unwrap().with_overlay([("game.json".into(), GAME), ("scenes/main.json".into(), b"{}")])
}

fn main() {
    let (mut criterion, cache) = (Criterion::default().configure_from_args(), tempfile::tempdir().unwrap());
    for (name, music, effects) in
        [("silence", "", 0), ("music", "music_meadow", 0), ("16 voices", "music_meadow", 15)]
    {
        let mut console = Console::boot(files().with_cache(Some(cache.path().into())), |_| {}).unwrap();
        console.context().play_music(music);
        for effect in 0..effects {
            let playback = Playback { volume: 0.1, pitch: 0.9 + effect as f32 / 70.0, ..Playback::LOOP };
            console.context().play_sound_with("launch", playback);
        }
        criterion.bench_function(&format!("tick/{name}"), |bencher| bencher.iter(|| console.run(1)));
    }
    for (name, cache) in [("converted", None), ("cached", Some(cache.path().into()))] {
        let mut files = files().with_cache(cache);
        criterion.bench_function(&format!("open/{name}"), |bencher| {
            bencher
                .iter(|| files.open_sound("sounds/music_meadow.ogg", &mut |_| AfterOpening::Close).unwrap());
        });
    }
    criterion.final_summary();
}
