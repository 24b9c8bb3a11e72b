//! Root motion extraction: from the hips of a clip that travels, and from the stance foot of one that runs in place.

use super::signal::{derivative, quantile, smoothed};
use crate::take::{Sample, Take};
use clamber::{Quat, Vec3};
use std::f32::consts::{PI, TAU};

/// Standard deviation of the Gaussian filter on the hips, in seconds. Less leaves a walk's sway in the root, and more
/// cuts corners.
const SMOOTHING: f32 = 0.2;
/// A clip is in place if its hips stay within this many leg lengths of their start.
const IN_PLACE: f32 = 0.6;
/// It must also turn by less than this, in radians.
const IN_PLACE_TURN: f32 = 0.9;
/// A loop that ends further than this from its start, in leg lengths, has root motion.
const LOOP_DRIFT: f32 = 0.2;
/// A point of a sole bears weight within this many leg lengths of the floor.
const BEARING_HEIGHT: f32 = 0.03;
/// A stance foot that is slower than this, in leg lengths a second, is only shuffling.
const SHUFFLING: f32 = 0.2;

/// The root's motion in each frame, in the clip's own space.
pub(super) struct Root {
    pub positions: Vec<Vec3>,
    /// Yaw in radians, positive to the right.
    pub headings: Vec<f32>,
    pub velocities: Vec<Vec3>,
    pub turn_rates: Vec<f32>,
    /// The implied velocity of a clip that runs in place. It is included in `velocities`.
    pub treadmill: Vec3,
    /// Whether it keeps one velocity and heading, as an authored cycle does.
    pub is_steady: bool,
}

impl Root {
    pub fn find(take: &Take, loops: bool, is_on_foot: bool) -> Self {
        let hips: Vec<Vec3> = take.samples.iter().map(|sample| sample.pose.hips.with_y(0.0)).collect();
        let (count, facings) = (hips.len(), facings(take));
        let turns = is_on_foot && !loops && facings.iter().any(|facing| (facing - facings[0]).abs() > IN_PLACE_TURN);
        let drift = hips[count - 1] - hips[0];
        let travels =
            if loops { drift.length() > LOOP_DRIFT } else { hips.iter().any(|at| at.distance(hips[0]) > IN_PLACE) };
        let is_steady = loops || !(travels || turns);

        let positions = if is_steady {
            let along = |frame: usize| drift * (f32::from(loops) * frame as f32 / (count - 1).max(1) as f32);
            let mean = (0..count).map(|frame| hips[frame] - along(frame)).sum::<Vec3>() / count as f32;
            // A gait is centred on its mean hip position. Any other clip keeps its authored origin, unless that is far
            // off.
            let origin = if is_on_foot || mean.length() > IN_PLACE { mean } else { Vec3::ZERO };
            (0..count).map(|frame| origin + along(frame)).collect()
        } else {
            smoothed(&hips, SMOOTHING * take.rate)
        };
        // A strafe or a fighting stance turns the body away from the file's forward, but by under 90°. More means that
        // the whole clip is turned.
        let fixed = if facings[0].abs() < 0.5 * PI { 0.0 } else { facings[0] };
        let headings =
            if is_on_foot && !is_steady { smoothed(&facings, SMOOTHING * take.rate) } else { vec![fixed; count] };
        let treadmill = if is_on_foot && is_steady && !travels { treadmill(take) } else { Vec3::ZERO };
        let velocities = derivative(&positions, take.rate).into_iter().map(|velocity| velocity + treadmill).collect();
        Self { turn_rates: derivative(&headings, take.rate), positions, headings, velocities, treadmill, is_steady }
    }

    pub fn local_velocity(&self, frame: usize) -> Vec3 {
        Quat::from_rotation_y(-self.headings[frame]) * self.velocities[frame]
    }
}

/// The yaw of the hips and shoulders in each frame, unwrapped so that it has no jump at ±π.
fn facings(take: &Take) -> Vec<f32> {
    let wrapped = take.samples.iter().map(Sample::facing);
    let unwrapped = wrapped.scan(0.0, |last: &mut f32, facing| {
        *last = facing + TAU * ((*last - facing) / TAU).round();
        Some(*last)
    });
    unwrapped.collect()
}

/// The velocity of an in-place gait: minus the median velocity of the lowest sole point while it is on the floor.
fn treadmill(take: &Take) -> Vec3 {
    let bearing = take.samples.windows(2).filter_map(|pair| {
        let points = pair[0].soles.as_flattened().iter().zip(pair[1].soles.as_flattened());
        let height = |(from, to): &(&Vec3, &Vec3)| from.y.max(to.y);
        let (from, to) = points.min_by(|one, other| height(one).total_cmp(&height(other)))?;
        (height(&(from, to)) < BEARING_HEIGHT).then(|| (from - to) * take.rate)
    });
    let bearing: Vec<Vec3> = bearing.collect();
    let [x, z] = [0, 2].map(|axis| quantile(bearing.iter().map(|velocity| velocity[axis]), 0.5));
    Some(Vec3::new(x, 0.0, z)).filter(|velocity| velocity.length() > SHUFFLING).unwrap_or_default()
}
