//! `--picture`: the posed figure against the level, as a PNG strip (a column per moment, a row per view) or a GIF.

mod canvas;
mod film;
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
use film::Film;
use std::path::Path;

/// A longer strip wraps, so that it still fits a screen.
const MAX_COLUMNS: usize = 8;
/// Width and height, in pixels.
const PANEL_SIZE: [usize; 2] = [240, 340];
const FILM_SIZE: [usize; 2] = [480, 270];

pub fn is_film(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif"))
}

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
    let progress = Progress::start("drawing");
    if is_film(path) {
        let size = [FILM_SIZE[0], FILM_SIZE[1] * views.len()];
        let (mut film, mut frame) =
            (Film::new(files::create(path)?, size).map_err(files::about(path))?, Canvas::new(size[0], size[1]));
        for (index, shot) in shots.iter().enumerate() {
            for (row, &view) in views.iter().enumerate() {
                frame
                    .paste(&panel::draw(level, shot, view, heading, model, height, FILM_SIZE), [0, row * FILM_SIZE[1]]);
            }
            film.add(&frame).map_err(files::about(path))?;
            progress.set((index + 1) as f64 / shots.len() as f64);
        }
        return film.finish().map_err(files::about(path));
    }
    let columns = shots.len().div_ceil(shots.len().div_ceil(MAX_COLUMNS));
    let [width, panel_height] = PANEL_SIZE;
    let mut strip = Canvas::new(columns * width, shots.len().div_ceil(columns) * views.len() * panel_height);
    for (index, shot) in shots.iter().enumerate() {
        for (row, &view) in views.iter().enumerate() {
            let corner = [index % columns * width, (index / columns * views.len() + row) * panel_height];
            strip.paste(&panel::draw(level, shot, view, heading, model, height, PANEL_SIZE), corner);
        }
        progress.set((index + 1) as f64 / shots.len() as f64);
    }
    strip.write_png(files::create(path)?).map_err(files::about(path))
}
