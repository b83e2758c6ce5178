//! Sound files as people save them, whole and damaged, and the cache of their converted forms.

use crate::signal::*;
use brimful_engine::assets::sound::qoa::Shape;
use brimful_engine::platform::{AfterOpening, Files};
use brimful_host::{Console, GameFiles};
use brimful_testkit::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::fs::{File, FileTimes};
use std::path::Path;
use std::time::{Duration, SystemTime};

const RATE: u32 = 22_050;
const MUSIC: &[u8] = include_bytes!("../../assets/platformer/sounds/music_ending.ogg");

fn convert(file: &[u8]) -> Result<Vec<u8>, String> {
    let (mut files, mut converted) =
        (GameFiles::in_memory([("it".into(), file.to_vec())]).with_cache(None), None);
    let opened = files.open_sound("it", &mut |bytes| {
        converted = Some(bytes.to_vec());
        AfterOpening::Close
    });
    opened.map(|_| converted.unwrap()).map_err(|error| error.to_string())
}

fn play(file: Vec<u8>, ticks: usize) -> Frames {
    let mut console = game_with(&[("it", file)]).boot();
    console.context().play_sound("it");
    hear(&mut console, ticks)
}

fn encoded(code: u16, bits: u16, sample: f64) -> Vec<u8> {
    match (code, bits) {
        (3, 32) => (sample as f32).to_le_bytes().into(),
        (3, _) => sample.to_le_bytes().into(),
        (_, 8) => vec![(sample * 128.0 + 128.5) as u8],
        _ => ((sample * 2f64.powi(31)) as i32).to_le_bytes()[4 - usize::from(bits.div_ceil(8))..].into(),
    }
}

#[test]
fn every_depth_plays_in_mono_and_stereo() {
    for (code, bits) in [(1, 8), (1, 12), (1, 16), (1, 20), (1, 24), (1, 32), (3, 32), (3, 64)] {
        for (channels, extensible) in [(1, false), (2, false), (1, true), (2, true)] {
            let frames = sine(300.0, RATE, 0.1).zip(sine(700.0, RATE, 0.1));
            let samples = frames.flat_map(|(left, right)| [left, right].into_iter().take(channels.into()));
            let data: Vec<_> = samples.flat_map(|sample| encoded(code, bits, sample)).collect();
            let mut format = format(code, channels, RATE, bits);
            if extensible {
                format = self::format(0xfffe, channels, RATE, bits.next_multiple_of(8));
                format.extend([
                    22,
                    0,
                    bits as u8,
                    0,
                    if channels == 1 { 4 } else { 3 },
                    0,
                    0,
                    0,
                    code as u8,
                    0,
                ]);
                format.extend(b"\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71");
            }
            let heard = play(riff(&[chunk(b"fmt ", &format), chunk(b"data", &data)]), 6);
            let right = level(&heard, 1, if channels == 1 { 300.0 } else { 700.0 });
            assert_levels(&heard, [300.0, 700.0], [0.5, 0.0]);
            assert!((right - 0.5).abs() < 0.01, "{code} {bits} {channels} {extensible}: {right}");
        }
    }
}

#[test]
fn extra_chunks_and_wrong_sizes_change_nothing() {
    let (format, data) =
        (chunk(b"fmt ", &format(1, 1, RATE, 16)), chunk(b"data", &sixteen_bits(sine(300.0, RATE, 0.1))));
    let clean = riff(&[format.clone(), data.clone()]);
    let (odd, list) = (chunk(b"bext", b"odd"), chunk(b"LIST", b"INFOISFT\xff\xff\0\0bad"));
    let mut files = vec![
        riff(&[odd.clone(), format.clone(), list.clone(), data.clone(), list, chunk(b"id3 ", &[9; 500])]),
        riff(&[odd[..11].to_vec(), format.clone(), data.clone()]),
        riff(&[data, format]),
    ];
    for (offset, size) in
        [(4, 0), (4, 36), (4, 1 << 30), (4, u32::MAX), (40, 0), (40, 1 << 20), (40, u32::MAX)]
    {
        files.push([&clean[..offset], &size.to_le_bytes(), &clean[offset + 4..]].concat());
    }
    for (index, file) in files.iter().enumerate() {
        assert!(convert(file) == Ok(convert(&clean).unwrap()), "file {index}: {:?}", convert(file).err());
    }
}

#[test]
fn a_wav_plays_as_much_as_it_holds() {
    let whole = tone(300.0, 0.1);
    for (bytes, frames) in [(44, 1), (45, 1), (46, 1), (1045, 500), (44 + 2304, 1152), (44 + 2305, 1152)] {
        assert_eq!(Shape::of(&convert(&whole[..bytes]).unwrap()).unwrap().frames, frames);
    }
}

#[test]
fn floats_out_of_range_do_not_wrap() {
    let data = [1e9, f64::INFINITY, f64::NAN].map(|sample| encoded(3, 32, sample).repeat(800)).concat();
    let heard = play(riff(&[chunk(b"fmt ", &format(3, 1, 48_000, 32)), chunk(b"data", &data)]), 3);
    assert!(heard[100..1590].iter().all(|frame| frame[0] > 32_000) && heard[2000][0].abs() < 100);
}

#[test]
fn ogg_vorbis_keeps_its_exact_length_and_its_sides() {
    let shape = |file| Shape::of(&convert(file).unwrap()).unwrap();
    assert_eq!(shape(TONES_OGG), Shape { frames: 22_050, rate: 44_100, channels: 2 });
    assert_eq!(shape(MUSIC).frames, 921_600);
    let heard = play(TONES_OGG.into(), 30);
    assert_levels(&heard, [440.0, 880.0], [0.5, 0.0]);
    assert!((level(&heard, 1, 880.0) - 0.5).abs() < 0.02);
}

#[test]
fn a_file_that_cannot_be_played_is_a_fault_that_names_the_cause() {
    let with_format = |format: Vec<u8>| riff(&[chunk(b"fmt ", &format), chunk(b"data", &[0; 7200])]);
    let holed = [&MUSIC[..9000], &[0; 100], &MUSIC[9100..]].concat();
    for (file, cause) in [
        (Vec::new(), "it is empty"),
        (b"hello".into(), "not a WAV or Ogg Vorbis file"),
        (b"ID3\x04".into(), "it is MP3: export it as WAV or Ogg Vorbis"),
        ([&TONES_OGG[..28], b"OpusHead"].concat(), "it is Opus"),
        (tone(300.0, 0.1)[..30].into(), "no format chunk"),
        (tone(300.0, 0.1)[..36].into(), "no data chunk"),
        (with_format(format(1, 6, RATE, 16)), "it has 6 channels"),
        (with_format(format(1, 1, 0, 16)), "sample rate is impossible"),
        (with_format(format(1, 1, 1, 8)), "limit of 60 minutes"),
        (with_format(format(0x55, 1, RATE, 16)), "export it as PCM WAV"),
        (TONES_OGG[..100].into(), "cut short"),
        (MUSIC[..20_000].into(), "cut short"),
        (holed, "a part in the middle is missing"),
    ] {
        let faults = game_with(&[("it", file)]).faults();
        assert!(faults.starts_with("sounds/it.wav:1:1: ") && faults.contains(cause), "{cause}: {faults}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_header_is_played_or_refused(
        code in prop::sample::select(vec![1, 2, 3, 6, 7, 0x11, 0xfffe]),
        bits in prop::sample::select(vec![0, 4, 8, 16, 32]),
        extension in prop::sample::select(vec![0, 2, 4, 24, 34]),
        damage in prop::collection::vec((0..80usize, any::<u8>()), 0..4),
    ) {
        let mut format = format(code, 1, RATE, bits);
        format.extend((0..extension).map(|index| if index == 0 { extension - 2 } else { 0 }));
        let mut file = riff(&[chunk(b"fmt ", &format), chunk(b"data", &[77; 300])]);
        damage.into_iter().for_each(|(place, byte)| file[place] = byte);
        if let Ok(converted) = convert(&file) {
            prop_assert!(Shape::of(&converted).is_some());
        }
    }
}

fn hear_music(music: Vec<u8>, cache: Option<&Path>) -> Frames {
    let game = Fixture::new(1, 1)
        .file("sounds/it.ogg", music)
        .entities(json!([{"components": {"sound": {"music": "it"}}}]));
    hear(&mut Console::boot(game.files().with_cache(cache.map(Path::to_owned)), |_| {}).unwrap(), 40)
}

#[test]
fn the_cache_is_written_once_by_content_and_mends_itself() {
    let (cache, expected) = (tempfile::tempdir().unwrap(), hear_music(TONES_OGG.into(), None));
    let cached =
        || -> Vec<_> { cache.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect() };
    let plays_right = || hear_music(TONES_OGG.into(), Some(cache.path())) == expected;
    assert!(plays_right() && !is_silent(&expected));
    let [path] = &cached()[..] else { panic!("{:?}", cached()) };
    let (good, written) = (std::fs::read(path).unwrap(), path.metadata().unwrap().modified().unwrap());
    assert!(plays_right() && path.metadata().unwrap().modified().unwrap() == written);

    for damaged in [Vec::new(), good[..500].into(), [&good[..500], &[!good[500]], &good[501..]].concat()] {
        std::fs::write(path, damaged).unwrap();
        assert!(plays_right() && std::fs::read(path).unwrap() == good);
    }
    assert!(hear_music(tone(300.0, 1.0), Some(cache.path())) != expected);
    assert_eq!(cached().len(), 2);
    assert!(hear_music(TONES_OGG.into(), Some(&path.join("under a file"))) == expected);
}

#[test]
fn a_full_cache_drops_the_sounds_used_longest_ago_and_no_other_files() {
    let cache = tempfile::tempdir().unwrap();
    let play = |music| hear_music(music, Some(cache.path()));
    let age = |name: &str, days: u64| {
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
        let file = File::options().write(true).open(cache.path().join(name)).unwrap();
        file.set_times(FileTimes::new().set_accessed(then).set_modified(then)).unwrap();
    };
    let add = |name: &str, mebibytes: u64, days| {
        File::create(cache.path().join(name)).unwrap().set_len(mebibytes << 20).unwrap();
        age(name, days);
    };
    let has = |name: &str| cache.path().join(name).exists();

    play(TONES_OGG.into());
    let favorite =
        cache.path().read_dir().unwrap().next().unwrap().unwrap().file_name().into_string().unwrap();
    let [old, newer, newest] = ["000000000000000a.qoa", "000000000000000b.qoa", "000000000000000c.qoa"];
    age(&favorite, 9);
    add("abc.qoa", 1, 8);
    add(old, 100, 7);
    add(newer, 100, 6);
    play(tone(300.0, 1.0));
    assert!(has(old), "it is within its limit");

    add(newest, 60, 5);
    play(TONES_OGG.into());
    play(tone(400.0, 1.0));
    assert_eq!([old, newer, newest, &favorite, "abc.qoa"].map(has), [false, true, true, true, true]);
}

#[test]
fn music_whose_cache_is_emptied_in_play_ends_without_a_click() {
    let cache = tempfile::tempdir().unwrap();
    let game = Fixture::new(1, 1).file("sounds/it.wav", tone(300.0, 2.0));
    let game = game.entities(json!([{"components": {"sound": {"music": "it", "fade": 0}}}]));
    let mut console = Console::boot(game.files().with_cache(Some(cache.path().into())), |_| {}).unwrap();
    let mut heard = hear(&mut console, 5);
    std::fs::write(cache.path().read_dir().unwrap().next().unwrap().unwrap().path(), []).unwrap();
    heard.extend(hear(&mut console, 6));
    assert!(steepest(&heard) < 700 && is_silent(&heard[8000..]));
}
