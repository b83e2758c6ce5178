//! Turns the base64 form of a layer's data into tile numbers. They are handed on as they come, so a layer never
//! stands whole in memory, and one that holds too much is stopped at its first extra tile.

use crate::memory::{Arena, Buffer, Shortfall};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, TINFL_LZ_DICT_SIZE, decompress, inflate_flags};
use zstd_zero::{DecoderBuffers, FseEntry, HeaderStatus, HuffmanEntry, StreamError, StreamHeader};

/// The window that Zstandard asks every decoder to allow, however small the data.
const USUAL_ZSTD_WINDOW: usize = 8 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Compression {
    #[default]
    None,
    /// zlib or gzip, which Tiled too tells apart by their headers.
    Deflate,
    Zstandard,
}

pub(super) enum DataError {
    NotBase64,
    Damaged,
    TooLong,
    Full(Shortfall),
}

impl From<Shortfall> for DataError {
    fn from(shortfall: Shortfall) -> Self {
        Self::Full(shortfall)
    }
}

type Output<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), DataError>;

/// The buffers that all of a map's layers take turns in.
pub(super) struct Decoder<'s> {
    packed: Buffer<'s, u8>,
    window: Buffer<'s, u8>,
    fse: Buffer<'s, FseEntry>,
    huffman: Buffer<'s, HuffmanEntry>,
}

impl<'s> Decoder<'s> {
    pub fn new(scratch: &'s Arena) -> Self {
        Self {
            packed: Buffer::new(scratch),
            window: Buffer::new(scratch),
            fse: Buffer::new(scratch),
            huffman: Buffer::new(scratch),
        }
    }

    /// Gives `each` the numbers in `text`, of which there should be `count`.
    pub fn decode(
        &mut self,
        text: &str,
        compression: Compression,
        count: usize,
        mut each: impl FnMut(u32) -> Result<(), DataError>,
    ) -> Result<(), DataError> {
        let text = text.trim().trim_end_matches('=');
        self.packed.refill(text.len() * 3 / 4, 0)?;
        STANDARD_NO_PAD.decode_slice(text, &mut self.packed).map_err(|_| DataError::NotBase64)?;

        let (mut number, mut bytes_seen) = (0u32, 0);
        let output = &mut |bytes: &[u8]| {
            bytes.iter().try_for_each(|&byte| {
                (number, bytes_seen) = (number >> 8 | u32::from(byte) << 24, bytes_seen + 1);
                if bytes_seen % 4 == 0 { each(number) } else { Ok(()) }
            })
        };
        match compression {
            Compression::None => output(&self.packed),
            Compression::Deflate => self.inflate(count * 4, output),
            Compression::Zstandard => self.unzstd(count * 4, output),
        }
    }

    /// Out of line, so that the decompressor's tables are on the stack only while it runs.
    #[inline(never)]
    fn inflate(&mut self, expected_bytes: usize, output: Output<'_>) -> Result<(), DataError> {
        let (mut input, mut flags) = match self.packed.strip_prefix(b"\x1f\x8b\x08") {
            Some(gzip) => (after_gzip_header(gzip).ok_or(DataError::Damaged)?, 0),
            None => (&self.packed[..], inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER),
        };
        // Small data needs no more room than its own size, and one more number to show that there is too much.
        self.window.refill((expected_bytes + 4).min(TINFL_LZ_DICT_SIZE), 0)?;
        if self.window.len() == expected_bytes + 4 {
            flags |= inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        }
        let mut state = DecompressorOxide::new();
        loop {
            let (status, read, written) = decompress(&mut state, input, &mut self.window, 0, flags);
            output(&self.window[..written])?;
            match status {
                TINFLStatus::Done => return Ok(()),
                TINFLStatus::HasMoreOutput if written == self.window.len() => input = &input[read..],
                _ => return Err(DataError::Damaged),
            }
        }
    }

    #[inline(never)]
    fn unzstd(&mut self, expected_bytes: usize, output: Output<'_>) -> Result<(), DataError> {
        let Ok(HeaderStatus::Complete { header: StreamHeader::Zstandard(header), .. }) =
            zstd_zero::inspect_frame(&self.packed)
        else {
            return Err(DataError::Damaged);
        };
        if header.window_size > expected_bytes.max(USUAL_ZSTD_WINDOW) as u64 {
            return Err(DataError::TooLong);
        }
        let history_bytes = header.window_size as usize;
        let [block_bytes, literal_bytes] =
            [self.packed.len(), history_bytes].map(|bytes| bytes.min(zstd_zero::MAX_BLOCK_SIZE));
        self.window.refill(history_bytes + block_bytes + literal_bytes, 0)?;
        self.fse.refill(zstd_zero::FSE_ENTRIES, FseEntry::new())?;
        self.huffman.refill(zstd_zero::HUFFMAN_ENTRIES, HuffmanEntry::new())?;
        let (history, rest) = self.window.split_at_mut(history_bytes);
        let (block, literals) = rest.split_at_mut(block_bytes);
        let fse_scratch = &mut [0; zstd_zero::FSE_SCRATCH_LEN];
        let buffers = DecoderBuffers {
            fse_scratch,
            fse: &mut self.fse,
            huffman: &mut self.huffman,
            history,
            block,
            literals,
        };
        let mut decoder = zstd_zero::Decoder::new(buffers).map_err(|_| DataError::Damaged)?;
        decoder.push(&self.packed, &mut *output).and_then(|()| decoder.finish_with(output)).map_err(|error| {
            match error {
                StreamError::Output(error) => error,
                _ => DataError::Damaged,
            }
        })
    }
}

/// Skips what RFC 1952 puts between the method and the compressed blocks.
fn after_gzip_header(header: &[u8]) -> Option<&[u8]> {
    let (checksum, extra, name, comment) = (2, 4, 8, 16);
    let (flags, mut rest) = (*header.first()?, header.get(7..)?);
    if flags & extra != 0 {
        let (length, after) = rest.split_first_chunk()?;
        rest = after.get(u16::from_le_bytes(*length).into()..)?;
    }
    for _ in [name, comment].into_iter().filter(|text| flags & text != 0) {
        rest = &rest[rest.iter().position(|&byte| byte == 0)? + 1..];
    }
    rest.get(if flags & checksum != 0 { 2 } else { 0 }..)
}
