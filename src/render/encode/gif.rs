//! Animated GIF files.

use crate::error::{Error, Result};
use crate::render::canvas::Canvas;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

/// A GIF that loops for ever, written a frame at a time.
pub(crate) struct Gif<W: Write> {
    encoder: gif::Encoder<BufWriter<W>>,
    /// In hundredths of a second.
    delay: u16,
}

impl<W: Write> Gif<W> {
    pub fn new(out: W, [width, height]: [u32; 2], delay: Duration) -> Result<Gif<W>> {
        let encoder = gif::Encoder::new(BufWriter::new(out), width as u16, height as u16, &[]);
        let mut encoder = encoder.map_err(gif_error)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(gif_error)?;
        Ok(Gif {
            encoder,
            delay: ((delay.as_millis() + 5) / 10) as u16,
        })
    }

    pub fn push(&mut self, canvas: &Canvas) -> Result<()> {
        let frame = gif::Frame {
            delay: self.delay,
            width: canvas.size[0] as u16,
            height: canvas.size[1] as u16,
            palette: Some(canvas.palette.concat()),
            buffer: canvas.pixels.as_slice().into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(gif_error)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner().map_err(gif_error)?.flush()?)
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(cause) => cause.into(),
        other => io::Error::other(other).into(),
    }
}
