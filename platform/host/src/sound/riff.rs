//! Finds the samples in a WAV file. Recorders and editors leave wrong sizes and odd chunks, which the decoder
//! refuses, so it is given only the format and the samples, under a fresh header.

use crate::files::Stream;
use std::io::{self, Cursor, Read, SeekFrom};

/// No format that can be decoded needs a longer description.
const MAX_FORMAT_BYTES: u64 = 256;

const PCM: [u8; 2] = [1, 0];

pub(super) fn tidied<'a>(mut source: Box<dyn Stream + 'a>) -> io::Result<impl Read + Send + Sync + 'a> {
    let end = source.seek(SeekFrom::End(0))?;
    let (mut format, mut data, mut place) = (None, None, 12);
    while place + 8 <= end && (format.is_none() || data.is_none()) {
        let (tag, stated) = chunk_header(&mut *source, place)?;
        let (start, rest) = (place + 8, end - place - 8);
        match &tag {
            b"fmt " => {
                let bytes = format.insert(Vec::new());
                (&mut source).take(stated.min(MAX_FORMAT_BYTES)).read_to_end(bytes)?;
            }
            // A recorder that was stopped early never wrote the size.
            b"data" if stated == 0 && !is_chunk(&mut *source, start, end) => data = Some((start, rest)),
            b"data" => data = Some((start, stated.min(rest))),
            _ => {}
        }
        // Some writers leave out the byte that pads a chunk of odd length.
        place = start + stated;
        place += u64::from(stated % 2 == 1 && !is_chunk(&mut *source, place, end));
    }
    let missing = |what| io::Error::other(format!("it is cut short or damaged: it has no {what} chunk"));
    let mut format = format.filter(|format| format.len() >= 16).ok_or_else(|| missing("format"))?;
    let (start, length) = data.ok_or_else(|| missing("data"))?;
    if format.starts_with(&PCM) {
        // Samples of 12 or 20 bits stand at the top of whole bytes.
        format.truncate(16);
        format[14] = format[14].saturating_add(7) / 8 * 8;
    }
    if format[2..4] == [0; 2] || format[3] != 0 || format[4..8] == [0; 4] {
        return Err(io::Error::other(
            "it is damaged: its count of channels or its sample rate is impossible",
        ));
    }
    format.resize(format.len().next_multiple_of(2), 0);
    let size = |bytes: u64| u32::try_from(bytes).unwrap_or(u32::MAX).to_le_bytes();
    let header: [&[u8]; 7] =
        [b"RIFF", &[0xff; 4], b"WAVEfmt ", &size(format.len() as u64), &format, b"data", &size(length)];
    source.seek(SeekFrom::Start(start))?;
    Ok(Cursor::new(header.concat()).chain(source.take(length)))
}

fn chunk_header(source: &mut dyn Stream, place: u64) -> io::Result<([u8; 4], u64)> {
    let mut header = [[0; 4]; 2];
    source.seek(SeekFrom::Start(place))?;
    source.read_exact(header.as_flattened_mut())?;
    Ok((header[0], u32::from_le_bytes(header[1]).into()))
}

fn is_chunk(source: &mut dyn Stream, place: u64, end: u64) -> bool {
    chunk_header(source, place).is_ok_and(|(tag, length)| {
        &tag == b"data"
            || (tag.iter().all(|letter| (b' '..=b'~').contains(letter)) && place + 8 + length <= end)
    })
}
