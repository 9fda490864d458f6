//! Gzip, which is recognised by its content when reading, and by a file's name when writing.

use super::stream::{Decompressor, Stream, peek};
use crate::error::{Error, Result};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use std::io::Write;
use std::path::Path;

/// The most layers of gzip around one file. A download is sometimes compressed twice, and without
/// a bound a file that decompresses to itself would never end.
const MAX_GZIP_LAYERS: usize = 3;
/// The level of compression. It is chosen below gzip's usual 6, giving up some size for speed,
/// because a run waits while its checkpoint is written.
const LEVEL: u32 = 4;

/// The stream without any gzip around it, and its first few bytes.
pub(crate) fn decompressed(mut stream: Stream<'_>) -> Result<(Vec<u8>, Stream<'_>)> {
    for _ in 0..=MAX_GZIP_LAYERS {
        let (start, whole) = peek(stream)?;
        if !start.starts_with(&[0x1f, 0x8b]) {
            return Ok((start, whole));
        }
        stream = Box::new(Decompressor {
            name: "gzip stream",
            decoder: MultiGzDecoder::new(whole),
        });
    }
    Err(Error::limit(format!(
        "the file is compressed more than {MAX_GZIP_LAYERS} times over"
    )))
}

/// Sends to `out`, as one gzip stream, all that `write` writes.
pub(crate) fn compress(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut encoder = GzEncoder::new(out, Compression::new(LEVEL));
    write(&mut encoder)?;
    Ok(encoder.finish().map(drop)?)
}

/// Whether a file's name ends in `.gz`.
pub(crate) fn is_gzip_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}
