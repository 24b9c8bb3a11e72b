//! An image, and the flat shapes that can be drawn on it. Coordinates are in pixels from its top left corner.

use clamber::{Vec2, Vec3};
use font8x8::legacy::BASIC_LEGACY;
use std::io::Write;

/// Red, green and blue, from 0 to 1.
pub type Colour = Vec3;

#[derive(Debug)]
pub struct Canvas {
    pub size: [usize; 2],
    pub pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { size: [width, height], pixels: vec![Colour::ONE; width * height] }
    }

    /// The index and the centre of each pixel between two corners.
    pub fn pixels_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let [width, height] = self.size;
        let span = |from: f32, to: f32, limit: usize| from as usize..(to.ceil() as usize).min(limit);
        let columns = span(min.x, max.x, width);
        span(min.y, max.y, height)
            .flat_map(move |y| columns.clone().map(move |x| (y * width + x, Vec2::new(x as f32 + 0.5, y as f32 + 0.5))))
    }

    /// Each pixel within `radius` of a segment: its index, the nearest point's fraction of the way along, and its offset
    /// from that point.
    pub fn pixels_along(&self, [a, b]: [Vec2; 2], radius: f32) -> impl Iterator<Item = (usize, f32, Vec2)> + use<> {
        self.pixels_within(a.min(b) - radius, a.max(b) + radius).filter_map(move |(index, pixel)| {
            let along = ((pixel - a).dot(b - a) / a.distance_squared(b).max(f32::EPSILON)).clamp(0.0, 1.0);
            let offset = pixel - a.lerp(b, along);
            (offset.length_squared() < radius * radius).then_some((index, along, offset))
        })
    }

    /// Each pixel in a triangle, with its barycentric weights. One on an edge belongs to one of the edge's two triangles.
    pub fn pixels_in(&self, [a, b, c]: [Vec2; 3]) -> impl Iterator<Item = (usize, Vec3)> + use<> {
        let area = (b - a).perp_dot(c - a);
        // Order the edge's ends, so that the two triangles that share it get the same rounding.
        let edge_weight = move |from: Vec2, to: Vec2, pixel: Vec2| {
            let is_flipped = to.to_array() < from.to_array();
            let (from, to, sign) = if is_flipped { (to, from, -1.0) } else { (from, to, 1.0) };
            let weight = sign * (to - from).as_dvec2().perp_dot((pixel - from).as_dvec2()) as f32 / area;
            (weight > 0.0 || weight == 0.0 && sign * area > 0.0).then_some(weight)
        };
        self.pixels_within(a.min(b).min(c), a.max(b).max(c)).filter(move |_| area != 0.0).filter_map(
            move |(index, pixel)| {
                Some((
                    index,
                    Vec3::new(edge_weight(b, c, pixel)?, edge_weight(c, a, pixel)?, edge_weight(a, b, pixel)?),
                ))
            },
        )
    }

    pub fn line(&mut self, ends: [Vec2; 2], width: f32, colour: Colour) {
        self.pixels_along(ends, 0.5 * width).for_each(|(index, ..)| self.pixels[index] = colour);
    }

    /// ASCII, in cells of 8 pixels.
    pub fn text(&mut self, [left, top]: [usize; 2], text: &str, colour: Colour) {
        for (place, letter) in text.bytes().enumerate() {
            for (y, bits) in BASIC_LEGACY.get(usize::from(letter)).into_iter().flatten().enumerate() {
                let lit = (0..8).filter(|x| bits >> x & 1 == 1).map(|x| left + 8 * place + x);
                lit.filter(|&x| x < self.size[0]).for_each(|x| self.pixels[(top + y) * self.size[0] + x] = colour);
            }
        }
    }

    /// Downsamples with a box filter, to resolve supersampling.
    pub fn downsampled(&self, factor: usize) -> Self {
        let mut small = Self::new(self.size[0] / factor, self.size[1] / factor);
        small.pixels.fill(Colour::ZERO);
        for (index, pixel) in self.pixels.iter().enumerate() {
            let (x, y) = (index % self.size[0] / factor, index / self.size[0] / factor);
            small.pixels[y * small.size[0] + x] += *pixel / (factor * factor) as f32;
        }
        small
    }

    pub fn paste(&mut self, other: &Self, [left, top]: [usize; 2]) {
        for (y, row) in other.pixels.chunks(other.size[0]).enumerate() {
            self.pixels[(top + y) * self.size[0] + left..][..row.len()].copy_from_slice(row);
        }
    }

    pub fn bytes(&self) -> impl Iterator<Item = [u8; 3]> {
        self.pixels.iter().map(|pixel| pixel.to_array().map(|channel| (255.0 * channel).round() as u8))
    }

    pub fn write_png(&self, out: impl Write) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(out, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.bytes().flatten().collect::<Vec<u8>>())?;
        writer.finish()
    }
}
