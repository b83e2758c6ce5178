//! The encoder and the mixer's decoder, against a decoder that shares no code with them.

use brimful_engine::platform::{AfterOpening, Files};
use brimful_host::{Console, GameFiles, WavFile};

const HALF: usize = 12_000;

#[test]
fn an_independent_decoder_hears_what_the_mixer_does() {
    let tone = (0..HALF).map(|n| [25.0, 9.0].map(|period| ((n as f64 / period).sin() * 16_000.0) as i16));
    let noise = (0..HALF).map(|n| bytemuck::cast(xxhash_rust::xxh64::xxh64(&n.to_le_bytes(), 0) as u32));
    // At half scale: the format's largest residual cannot follow louder white noise.
    let noise = noise.map(|frame: [i16; 2]| frame.map(|sample| sample / 2));
    let (original, folder): (Vec<[i16; 2]>, _) = (tone.chain(noise).collect(), tempfile::tempdir().unwrap());
    let mut wav = WavFile::create(&folder.path().join("sounds/it.wav")).unwrap();
    wav.write(&original).and_then(|()| wav.commit()).unwrap();
    let mut files = GameFiles::folder(folder.path()).unwrap().with_cache(None).with_overlay([
        ("game.json".into(), br#"{"start": "main", "preload": ["sounds/it.wav"]}"#.as_slice()),
        ("scenes/main.json".into(), b"{}"),
    ]);

    let mut theirs = Vec::new();
    let mut decode = |bytes: &[u8]| {
        theirs = qoaudio::decode_all(bytes).unwrap().samples;
        AfterOpening::Close
    };
    files.open_sound("sounds/it.wav", &mut decode).unwrap();
    let (mut console, mut ours) = (Console::boot(files, |_| {}).unwrap(), Vec::new());
    console.context().play_sound("it");
    for _ in 0..30 {
        console.run(1);
        ours.extend_from_slice(console.target.sound().as_flattened());
    }

    // The mixer softens the first block.
    assert!((160..4 * HALF).all(|n| theirs[n] == ours[n]));
    let error = |from: usize| {
        let miss = |n: usize| (f64::from(theirs[n]) - f64::from(original[n / 2][n % 2])) / 32768.0;
        ((from..from + 2 * HALF).map(|n| miss(n).powi(2)).sum::<f64>() / (2 * HALF) as f64).sqrt()
    };
    assert!(error(0) < 0.0003 && error(2 * HALF) < 0.1, "{} {}", error(0), error(2 * HALF));
}
