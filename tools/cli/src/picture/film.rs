//! An animated GIF, in which each frame has only the pixels that changed.

use super::canvas::Canvas;
use std::io::Write;

/// Frames per second. GIF delays are in hundredths of a second, so this must divide 100.
pub const RATE: f64 = 25.0;
/// NeuQuant samples one pixel in this many. The pictures have few colours.
const SAMPLING: i32 = 10;

pub struct Film<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u16; 2],
    last: Vec<[u8; 3]>,
}

impl<W: Write> Film<W> {
    pub fn new(out: W, size: [usize; 2]) -> Result<Self, gif::EncodingError> {
        let size = size.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(out, size[0], size[1], &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, size, last: Vec::new() })
    }

    pub fn add(&mut self, canvas: &Canvas) -> Result<(), gif::EncodingError> {
        let colours: Vec<[u8; 3]> = canvas.bytes().collect();
        let changed = |(index, &colour @ [red, green, blue]): (usize, &[u8; 3])| {
            if self.last.get(index) == Some(&colour) { [0; 4] } else { [red, green, blue, u8::MAX] }
        };
        let mut pixels: Vec<u8> = colours.iter().enumerate().flat_map(changed).collect();
        let frame = gif::Frame::from_rgba_speed(self.size[0], self.size[1], &mut pixels, SAMPLING);
        self.last = colours;
        self.encoder.write_frame(&gif::Frame {
            delay: (100.0 / RATE) as u16,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })
    }

    pub fn finish(self) -> Result<(), gif::EncodingError> {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}
