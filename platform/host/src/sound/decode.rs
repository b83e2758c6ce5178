//! Turns a WAV or Ogg Vorbis file into QOA, a packet at a time. The content decides the kind, not the ending.

use super::downsample::Downsampler;
use super::encode::Encoder;
use super::riff;
use crate::files::Stream;
use brimful_engine::platform::{FileError, SAMPLE_RATE};
use std::io::{ErrorKind, Read};
use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::{OggReader, WavReader};

const MAX_MINUTES: u64 = 60;
const MAX_RATE: u32 = 768_000;

/// Kinds that people try, by some bytes near their start.
const OTHER_KINDS: [(usize, &[u8], &str); 11] = [
    (0, b"ID3", "MP3"),
    (0, b"\xff\xfb", "MP3"),
    (0, b"\xff\xf3", "MP3"),
    (0, b"fLaC", "FLAC"),
    (0, b"FORM", "AIFF"),
    (0, b"RF64", "RF64"),
    (0, b"MThd", "MIDI"),
    (4, b"ftyp", "MP4"),
    (28, b"OpusHead", "Opus"),
    (28, b"\x7fFLAC", "FLAC"),
    (28, b"Speex", "Speex"),
];

pub(super) fn convert(mut source: Box<dyn Stream + '_>) -> Result<Vec<u8>, FileError> {
    let mut start = Vec::new();
    (&mut source).take(64).read_to_end(&mut start).and(source.rewind()).map_err(FileError::unreadable)?;
    let has = |offset: usize, mark: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    let options = FormatOptions::default();
    if let Some((.., kind)) = OTHER_KINDS.iter().find(|(offset, mark, _)| has(*offset, mark)) {
        Err(FileError::unreadable(format_args!("it is {kind}: export it as WAV or Ogg Vorbis")))
    } else if has(0, b"RIFF") && has(8, b"WAVE") {
        let tidy = riff::tidied(source).map_err(FileError::unreadable)?;
        transcode(&mut WavReader::try_new(media(tidy), options).map_err(explain)?)
    } else if has(0, b"OggS") {
        transcode(&mut OggReader::try_new(media(source), options).map_err(explain)?)
    } else if has(0, b"version https://git-lfs") {
        Err(FileError::unreadable("it is a Git LFS pointer: fetch the sound with `git lfs pull`"))
    } else if start.is_empty() {
        Err(FileError::unreadable("it is empty"))
    } else {
        Err(FileError::unreadable("it is not a WAV or Ogg Vorbis file"))
    }
}

fn media<'a>(source: impl Read + Send + Sync + 'a) -> MediaSourceStream<'a> {
    MediaSourceStream::new(Box::new(ReadOnlySource::new(source)), Default::default())
}

fn transcode(reader: &mut dyn FormatReader) -> Result<Vec<u8>, FileError> {
    let no_sound = || FileError::unreadable("it holds no Vorbis sound: export it as WAV or Ogg Vorbis");
    let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?;
    let format = track.codec_params.as_ref().and_then(|format| format.audio()).ok_or_else(no_sound)?;
    let (rate, channels) =
        (format.sample_rate.unwrap_or(0), format.channels.as_ref().map_or(0, |all| all.count()));
    if !(1..=2).contains(&channels) {
        return Err(FileError::unreadable(format_args!(
            "it has {channels} channels: export it as mono or stereo"
        )));
    }
    if !(1..=MAX_RATE).contains(&rate) {
        return Err(FileError::unreadable(format_args!(
            "its rate of {rate} Hz is not within the limit of {MAX_RATE} Hz"
        )));
    }
    let admit = |frames: u64| match frames > MAX_MINUTES * 60 * u64::from(rate) {
        true => {
            Err(FileError::unreadable(format_args!("it is longer than the limit of {MAX_MINUTES} minutes")))
        }
        false => Ok(()),
    };
    admit(track.num_frames.unwrap_or(0))?;
    let codecs = symphonia::default::get_codecs();
    let mut decoder = codecs.make_audio_decoder(format, &AudioDecoderOptions::default()).map_err(explain)?;
    let mut downsampler = (rate > SAMPLE_RATE).then(|| Downsampler::new(rate, channels));
    let mut encoder = Encoder::new(rate.min(SAMPLE_RATE), channels);

    let (id, mut frames, mut samples, mut expected) = (track.id, 0, Vec::<f32>::new(), None);
    while let Some(packet) = reader.next_packet().map_err(explain)? {
        if packet.track_id != id {
            continue;
        }
        // The reader passes over a page whose checksum is wrong.
        if expected.is_some_and(|expected| packet.pts.get() > expected) {
            return Err(FileError::unreadable("it is damaged: a part in the middle is missing"));
        }
        expected = Some(packet.pts.get().saturating_add_unsigned(packet.block_dur().get()));
        decoder.decode(&packet).map_err(explain)?.copy_to_vec_interleaved(&mut samples);
        frames += (samples.len() / channels) as u64;
        admit(frames)?;
        samples
            .iter_mut()
            .for_each(|sample| *sample = if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) });
        match &mut downsampler {
            Some(downsampler) => downsampler.feed(&samples, &mut encoder),
            None => samples.iter().for_each(|&sample| encoder.push(sample)),
        }
    }
    downsampler.into_iter().for_each(|downsampler| downsampler.finish(&mut encoder));
    Ok(encoder.finish())
}

fn explain(error: Error) -> FileError {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            FileError::unreadable("it is cut short or damaged")
        }
        Error::DecodeError(cause) => FileError::unreadable(format_args!("it is damaged ({cause})")),
        Error::Unsupported(cause) => {
            FileError::unreadable(format_args!("export it as PCM WAV or Ogg Vorbis ({cause})"))
        }
        Error::ResetRequired => FileError::unreadable("it is several Ogg files joined: export it as one"),
        other => FileError::unreadable(other),
    }
}
