//! One moment from one direction, in an orthographic view that follows the pelvis. The level is cut away in front of the
//! pelvis, as in an architect's section, so that a wall shows its profile and never hides the figure.

use super::Shot;
use super::canvas::{Canvas, Colour};
use crate::model::Model;
use clamber::reexports::glam::Mat3;
use clamber::{Vec2, Vec3};
use clamber_sandbox::posing::Posed;
use clamber_sandbox::{Level, Piece};

const SUPERSAMPLING: usize = 2;
/// A panel's height, in character heights: room for raised arms, and for the ground under a hang.
const FRAMING: f32 = 1.8;
/// The depth behind the section plane at which the level has faded out, in character heights.
const FOG_DEPTH: f32 = 2.5;
/// Direction to the light, in view space: from above, and over the viewer's left shoulder.
const LIGHT: Vec3 = Vec3::new(-0.36, -0.8, -0.48);

const SKY: Colour = Colour::new(0.96, 0.97, 0.98);
const STONE: Colour = Colour::new(0.84, 0.82, 0.78);
const SECTION: Colour = Colour::new(0.6, 0.58, 0.55);
const WATER: Colour = Colour::new(0.72, 0.86, 1.0);
const INK: Colour = Colour::splat(0.12);
const TRUNK: Colour = Colour::new(0.42, 0.45, 0.5);
/// The left limbs and the right.
const SIDES: [Colour; 2] = [Colour::new(0.2, 0.5, 0.9), Colour::new(0.95, 0.5, 0.15)];

/// Where the viewer stands, relative to the character.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum View {
    Side,
    Back,
    Front,
    Top,
}

/// World space to view space, in pixels: x right, y down, z away from the viewer. The section plane is z = 0.
struct Projection {
    /// Its columns are right, down and away.
    axes: Mat3,
    focus: Vec3,
    pixels_per_metre: f32,
    centre: Vec3,
}

impl Projection {
    fn point(&self, point: Vec3) -> Vec3 {
        self.centre + self.axes.transpose() * (point - self.focus) * self.pixels_per_metre
    }

    fn triangles(&self, piece: &Piece, time: f64) -> Vec<[Vec3; 3]> {
        let (pose, mesh) = (piece.pose_at(time), piece.to_mesh());
        let points: Vec<Vec3> = mesh.vertices.iter().map(|&vertex| self.point(pose.transform_point(vertex))).collect();
        let is_in_view = |[a, b, c]: &[Vec3; 3]| {
            a.max(*b).max(*c).min_element() >= 0.0
                && a.min(*b).min(*c).truncate().cmple(2.0 * self.centre.truncate()).all()
        };
        mesh.triangles.iter().map(|corners| corners.map(|corner| points[corner as usize])).filter(is_in_view).collect()
    }
}

pub fn draw(
    level: &Level,
    shot: &Shot,
    view: View,
    heading: Vec3,
    model: Option<&Model>,
    height: f32,
    size: [usize; 2],
) -> Canvas {
    let (away, down) = match view {
        View::Side => (Vec3::Y.cross(heading), Vec3::NEG_Y),
        View::Back => (heading, Vec3::NEG_Y),
        View::Front => (-heading, Vec3::NEG_Y),
        View::Top => (Vec3::NEG_Y, -heading),
    };
    let mut canvas = Canvas::new(size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING);
    let size = Vec2::from(canvas.size.map(|side| side as f32));
    let projection = Projection {
        axes: Mat3::from_cols(down.cross(away), down, away),
        focus: shot.posed.trunk[0] - down * 0.1 * height * f32::from(view != View::Top),
        pixels_per_metre: size.y / (FRAMING * height),
        centre: (0.5 * size).extend(0.0),
    };
    draw_level(&mut canvas, &projection, level, shot.posed.time, FOG_DEPTH * height);
    match model.and_then(|model| model.triangles(&shot.posed)) {
        Some(triangles) => draw_skin(&mut canvas, &projection, &triangles),
        None => draw_figure(&mut canvas, &projection, &shot.posed, height),
    }

    canvas.line([size.with_y(0.0), size], 4.0, Colour::ONE);
    canvas.line([size.with_x(0.0), size], 4.0, Colour::ONE);
    let mut panel = canvas.downsampled(SUPERSAMPLING);
    panel.text([6, 6], &format!("{:.2} s {}", shot.posed.time, shot.posed.mode.name()), INK);
    panel
}

fn lit(colour: Colour, normal: Vec3) -> Colour {
    colour * (0.8 + 0.25 * normal.dot(LIGHT))
}

fn draw_level(canvas: &mut Canvas, projection: &Projection, level: &Level, time: f64, fog_depth: f32) {
    let fog_depth = fog_depth * projection.pixels_per_metre;
    let count = canvas.pixels.len();
    // Stencil-style capping: per pixel, exits minus entries behind the section plane, as `[solid, water]`. A positive
    // count means that the plane is inside the volume there.
    let (mut depths, mut exits, mut outline) = (vec![fog_depth; count], vec![[0; 2]; count], Vec::new());
    canvas.pixels.fill(SKY);
    for piece in &level.pieces {
        let is_water = piece.water.is_some();
        for corners @ [a, b, c] in projection.triangles(piece, time) {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let colour = lit(STONE, -normal * normal.z.signum());
            for (index, weights) in canvas.pixels_in(corners.map(Vec3::truncate)) {
                let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
                exits[index][usize::from(is_water)] += if depth > 0.0 { normal.z.signum() as i32 } else { 0 };
                if !is_water && (0.0..depths[index]).contains(&depth) {
                    (depths[index], canvas.pixels[index]) = (depth, colour.lerp(SKY, depth / fog_depth));
                }
            }
            let mut cuts = [[a, b], [b, c], [c, a]]
                .into_iter()
                .filter(|[from, to]| !is_water && (from.z > 0.0) != (to.z > 0.0))
                .map(|[from, to]| from.lerp(to, from.z / (from.z - to.z)).truncate());
            outline.extend(cuts.next().zip(cuts.next()));
        }
    }
    // The count at the centre pixel, where the body is, is the baseline for open air, even inside a closed mesh.
    let centre = canvas.size[1] / 2 * canvas.size[0] + canvas.size[0] / 2;
    let open_air = exits[centre][0].max(0);
    for (pixel, [rock, water]) in canvas.pixels.iter_mut().zip(exits) {
        *pixel = if rock > open_air {
            SECTION
        } else if water > 0 {
            *pixel * WATER
        } else {
            *pixel
        };
    }
    draw_grid(canvas, projection);
    outline.into_iter().for_each(|(from, to)| canvas.line([from, to], 3.0, INK));
}

/// A 1 m grid fixed in world space, so that motion shows although the view follows the character.
fn draw_grid(canvas: &mut Canvas, projection: &Projection) {
    let spacing = projection.pixels_per_metre;
    let origin = projection.point(Vec3::ZERO).truncate().rem_euclid(Vec2::splat(spacing));
    for (index, pixel) in canvas.pixels_within(Vec2::ZERO, Vec2::MAX) {
        if (pixel - origin).rem_euclid(Vec2::splat(spacing)).min_element() < SUPERSAMPLING as f32 {
            canvas.pixels[index] *= 0.93;
        }
    }
}

fn draw_skin(canvas: &mut Canvas, projection: &Projection, triangles: &[([Vec3; 3], Option<usize>)]) {
    let mut depths = vec![f32::MAX; canvas.pixels.len()];
    for (corners, side) in triangles {
        let corners @ [a, b, c] = corners.map(|corner| projection.point(corner));
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let colour = lit(side.map_or(TRUNK, |side| SIDES[side]), -normal * normal.z.signum());
        for (index, weights) in canvas.pixels_in(corners.map(Vec3::truncate)) {
            let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
            if depth < depths[index] {
                (depths[index], canvas.pixels[index]) = (depth, colour);
            }
        }
    }
}

/// Each bone is a capsule. Radii are those of a slim adult, as fractions of the height.
fn draw_figure(canvas: &mut Canvas, projection: &Projection, posed: &Posed, height: f32) {
    let [pelvis, chest, head] = posed.trunk;
    let (up, collar) = ((head - chest).normalize_or_zero(), posed.arms[0][0].midpoint(posed.arms[1][0]));
    let mut bones = vec![
        ([pelvis, chest], 0.055, TRUNK),
        ([chest, collar], 0.056, TRUNK),
        ([collar, head], 0.025, TRUNK),
        ([head, head + up * 0.02 * height], 0.053, TRUNK),
        ([posed.legs[0][0], posed.legs[1][0]], 0.047, TRUNK),
        ([posed.arms[0][0], posed.arms[1][0]], 0.032, TRUNK),
    ];
    for (([hip, knee, ankle, heel, toe], [shoulder, elbow, wrist, palm]), colour) in
        posed.legs.into_iter().zip(posed.arms).zip(SIDES)
    {
        // Heel and toe are on the sole's underside.
        let instep = (ankle - heel).reject_from(toe - heel).normalize_or_zero() * 0.015 * height;
        let limbs = [
            ([hip, knee], 0.036),
            ([knee, ankle], 0.027),
            ([ankle, toe + instep], 0.015),
            ([ankle, heel + instep], 0.015),
            ([heel + instep, toe + instep], 0.015),
            ([shoulder, elbow], 0.024),
            ([elbow, wrist], 0.019),
            ([wrist, palm], 0.015),
        ];
        bones.extend(limbs.map(|(ends, radius)| (ends, radius, colour)));
    }
    let mut depths = vec![f32::MAX; canvas.pixels.len()];
    for (ends, radius, colour) in bones {
        let ([a, b], radius) = (ends.map(|end| projection.point(end)), radius * height * projection.pixels_per_metre);
        for (index, along, offset) in canvas.pixels_along([a.truncate(), b.truncate()], radius) {
            let bulge = (radius * radius - offset.length_squared()).sqrt();
            let depth = a.lerp(b, along).z - bulge;
            if depth < depths[index] {
                (depths[index], canvas.pixels[index]) = (depth, lit(colour, offset.extend(-bulge) / radius));
            }
        }
    }
}
