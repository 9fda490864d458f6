//! Turns the bytes of a file into the bytes of its text: out of gzip, and out of UTF-16.

use crate::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use std::io::{self, Cursor, Read};

pub(super) type Stream<'a> = Box<dyn Read + 'a>;

/// The most layers of gzip around one file. A download is sometimes compressed twice.
const MAX_GZIP_LAYERS: usize = 3;

/// The first few bytes of a stream, and the stream with them put back.
pub(super) fn peek(mut stream: Stream<'_>) -> Result<(Vec<u8>, Stream<'_>)> {
    let mut start = Vec::new();
    let read = stream.by_ref().take(4).read_to_end(&mut start);
    read.map_err(read_error)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// The stream without any gzip around it, and its first few bytes.
pub(super) fn decompressed(mut stream: Stream<'_>) -> Result<(Vec<u8>, Stream<'_>)> {
    for _ in 0..=MAX_GZIP_LAYERS {
        let (start, whole) = peek(stream)?;
        if !start.starts_with(&[0x1f, 0x8b]) {
            return Ok((start, whole));
        }
        stream = Box::new(Inflating("gzip stream", MultiGzDecoder::new(whole)));
    }
    Err(Error::limit(format!(
        "the file is compressed more than {MAX_GZIP_LAYERS} times over"
    )))
}

/// The stream's text, without any byte-order mark. After a UTF-16 mark it is converted to UTF-8.
/// Any other bytes pass unchanged, since every format is spelled in ASCII.
pub(super) fn text(stream: Stream<'_>) -> Result<Stream<'_>> {
    let (_, stream) = decompressed(stream)?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(
        decoder.utf8_passthru(true).strip_bom(true).build(stream),
    ))
}

/// Some of that text as a string, with U+FFFD for whatever is not UTF-8.
///
/// The byte of Latin-1's no-break space is a blank wherever it stands, as `blank` has it, so it
/// stays one here. Otherwise it would become part of a rule's name, or of a word in its table.
pub(super) fn string(bytes: &[u8]) -> String {
    let pieces = bytes.utf8_chunks().flat_map(|chunk| match chunk.invalid() {
        [] => [chunk.valid(), ""],
        [0xa0] => [chunk.valid(), "\u{a0}"],
        _ => [chunk.valid(), "\u{fffd}"],
    });
    pieces.collect()
}

/// The warning for a string that has lost letters on its way from a file, if it has.
pub(super) fn lost_letters(text: &str) -> Option<&'static str> {
    text.contains(char::REPLACEMENT_CHARACTER)
        .then_some("letters that are not UTF-8 were replaced with \u{fffd}; save the file as UTF-8 to keep them")
}

/// A failure to read. One that a decoder raised is the input's fault, and stays as it was made.
pub(super) fn read_error(cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(Error::from)
}

/// A decompressor whose complaints name what is damaged.
pub(super) struct Inflating<R>(pub(super) &'static str, pub(super) R);

impl<R: Read> Read for Inflating<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Inflating(what, decoder) = self;
        decoder.read(buffer).map_err(|cause| {
            io::Error::other(Error::input(match cause.kind() {
                io::ErrorKind::UnexpectedEof => format!("the {what} is cut off"),
                io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                    format!("the {what} is damaged: {cause}")
                }
                io::ErrorKind::Unsupported => format!("the {what} cannot be read: {cause}"),
                _ => return cause,
            }))
        })
    }
}
