//! A strip of the posed figure against the level: a column for each moment and a row for each view.

mod canvas;
mod panel;
mod shots;

pub use panel::View;
pub use shots::{Shot, Shots};

use crate::model::Model;
use crate::progress::Progress;
use crate::{Failure, files};
use canvas::Canvas;
use clamber::Vec3;
use clamber_sandbox::Level;
use std::path::Path;

/// A longer strip wraps, so that it still fits a screen.
const MAX_COLUMNS: usize = 8;

/// `height` is the character's, which sets the scale.
pub fn save(
    path: &Path,
    level: &Level,
    shots: &[Shot],
    views: &[View],
    model: Option<&Model>,
    height: f32,
) -> Result<(), Failure> {
    // One heading for the whole strip, so that the level holds still and a turn shows as one.
    let heading = shots.iter().map(|shot| shot.facing.with_y(0.0)).sum::<Vec3>().normalize_or(Vec3::NEG_Z);
    let columns = shots.len().div_ceil(shots.len().div_ceil(MAX_COLUMNS));
    let [width, depth] = panel::SIZE;
    let mut strip = Canvas::new(columns * width, shots.len().div_ceil(columns) * views.len() * depth);
    let progress = Progress::start("drawing");
    for (index, shot) in shots.iter().enumerate() {
        for (row, &view) in views.iter().enumerate() {
            let corner = [index % columns * width, (index / columns * views.len() + row) * depth];
            strip.paste(&panel::draw(level, shot, view, heading, model, height), corner);
        }
        progress.set((index + 1) as f64 / shots.len() as f64);
    }
    strip.write_png(files::create(path)?).map_err(files::about(path))
}
