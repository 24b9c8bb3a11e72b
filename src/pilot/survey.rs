//! Ray scans that suggest trials: floors across a gap, and ways round a stall on a wall.

use super::trial::WallSpot;
use super::view::View;
use crate::query::Allows;
use glam::Vec3;

/// The rays in a scan, a radius apart: about 10 m for a person, which is as far as a sprinting jump carries from a roof.
pub(super) const SAMPLES: u8 = 32;

/// A stretch of unbroken floor along a scan.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub near: Vec3,
    pub far: Vec3,
    /// Where to aim: two radii in, or the middle of a shorter patch.
    pub target: Vec3,
}

/// A row of downward rays, starting at `edge` and going along `direction`.
pub(super) struct FloorScan {
    pub edge: Vec3,
    pub direction: Vec3,
    pub max_distance: f32,
    /// How far above `edge` each ray starts.
    pub above: f32,
    /// How far below `edge` it ends.
    pub below: f32,
}

/// Visits each patch of floor that the scan finds, nearest first.
pub(super) fn floors_beyond(view: &View, scan: FloorScan, mut visit: impl FnMut(Patch)) {
    let FloorScan { edge, direction, max_distance, above, below } = scan;
    let (mut patch, mut samples) = (None::<Patch>, [Vec3::ZERO; 3]);
    let mut count = 0;
    for distance in
        (0..SAMPLES).map(|index| f32::from(index) * view.radius).take_while(|distance| *distance < max_distance)
    {
        let floor = view.floor_under(edge + direction * distance + view.up * above, above + below);
        let is_unbroken = |patch: &mut Patch| {
            floor
                .is_some_and(|floor| (floor - patch.far).dot(view.up).abs() <= view.max_rise_over(0.0).max(view.radius))
        };
        if let Some(ended) = patch.take_if(|patch| !is_unbroken(patch)) {
            visit(ended);
            count = 0;
        }
        if let Some(floor) = floor {
            if let Some(sample) = samples.get_mut(count) {
                *sample = floor;
            }
            count += 1;
            let middle = |index: usize| samples[(index / 2).min(2)];
            patch = Some(Patch { near: samples[0], far: floor, target: middle(count - 1).midpoint(middle(count)) });
        }
    }
    patch.into_iter().for_each(visit);
}

/// Places along the wall to one `side` of `hold`, a radius apart, as far as the wall goes on and nothing is in the way.
fn along_the_wall<'a>(view: &'a View, hold: WallSpot, side: f32) -> impl Iterator<Item = Vec3> + 'a {
    let (way, chest) = (hold.right * side, view.up * (0.5 * view.height()));
    let max_distance = f32::from(SAMPLES) * view.radius;
    let room = view.sweep_sphere(hold.feet + chest, way, max_distance).unwrap_or(max_distance);
    let has_wall = move |place: &Vec3| {
        view.reset_cast_budget();
        [1.0, 2.0]
            .iter()
            .any(|half_heights| view.ray(*place + chest * *half_heights, hold.forward, 3.0 * view.radius).is_some())
    };
    let distances = (0..SAMPLES).map(|index| f32::from(index) * view.radius);
    distances
        .take_while(move |distance| *distance <= room)
        .map(move |distance| hold.feet + way * distance)
        .take_while(has_wall)
}

/// Finds the first run of three `wanted` places (a body's width) that follows an unwanted one, and returns its middle.
fn first_opening(places: impl Iterator<Item = Vec3>, wanted: impl Fn(Vec3) -> bool) -> Option<Vec3> {
    let (mut in_a_row, mut previous) = (None::<u8>, Vec3::ZERO);
    for place in places {
        in_a_row = if wanted(place) { in_a_row.map(|count| count + 1) } else { Some(0) };
        if in_a_row == Some(3) {
            return Some(previous);
        }
        previous = place;
    }
    None
}

/// The nearest place to one `side` of a stall from which the way up is open.
pub(super) fn way_up(view: &View, stall: WallSpot, side: f32) -> Option<Vec3> {
    let is_open = |place: Vec3| {
        let head = place + view.up * view.height();
        let has_holds_or_ends = |radii: f32| {
            let hit = view.ray(head + view.up * (radii * view.radius), stall.forward, 3.0 * view.radius);
            hit.is_none_or(|hit| hit.allows.contains(Allows::CLIMB))
        };
        view.sweep_sphere(head - view.up * view.radius, view.up, view.height()).is_none()
            && [1.0, 3.0, 5.0].into_iter().all(has_holds_or_ends)
    };
    first_opening(along_the_wall(view, stall, side), is_open)
}

/// The nearest place to one `side` of a low hold that is over ground again, past a pit or water.
pub(super) fn way_down(view: &View, hold: WallSpot, side: f32, is_ground: &dyn Fn(Vec3) -> bool) -> Option<Vec3> {
    // High enough that the feet do not find the floor on the way.
    let hold = WallSpot { feet: hold.feet + view.up * view.config.body.step_height, ..hold };
    let is_over_ground = |place| view.floor_under(place, view.height()).is_some_and(is_ground);
    first_opening(along_the_wall(view, hold, side), is_over_ground)
}
