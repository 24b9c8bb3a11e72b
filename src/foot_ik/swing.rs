//! Swing: taking a foot from one foothold to the next, in step with the animation.
//!
//! Each frame, fraction = clip distance covered / (that + clip distance left). The foot advances by that fraction of
//! the rest of its [`SwingPath`], the ground's upper hull. So it lands when the clip does, even if the prediction
//! changes.

use super::extension::ExtensionLimits;
use super::foothold::Foothold;
use super::frame::{FootFrame, LastFrame, Leg};
use super::placement::FootPlacement;
use super::stride::PhaseEnd;
use super::stride_warping::is_a_run;
use super::swing_path::SwingPath;
use super::treads::FLAT_TOLERANCE;
use crate::math::smoothing::decay;
use crate::math::{inverse_lerp_clamped, lerp};
use crate::query::Motion;
use glam::Vec3;

/// How far the expected landing may drift before its foothold is looked for again, in leg lengths: a quarter of a foot.
const REPLAN_DISTANCE: f32 = 0.07;
/// The progress after which a foot keeps its foothold, unless the landing has drifted by a whole foot.
const COMMIT_PROGRESS: f32 = 0.7;
/// On stairs and rubble the foot gets to its foothold early: by this many leg lengths of the clip's swing, plus the
/// body's travel in [`STEERING_HALF_LIFE`]. Clips skim the floor as they land, which leaves no time to drop past an
/// edge.
const EARLY_ARRIVAL: f32 = 0.05;
/// How fast a foot catches up with a changed plan, in leg lengths a second, on top of the clip's own speed.
const CATCH_UP_SPEED: f32 = 2.0;
/// The half-life of the filter on a foot's velocity, in seconds. It rounds the path's corners.
const STEERING_HALF_LIFE: f32 = 1.0 / 60.0;
/// The least that a swinging foot clears the floor by, in leg lengths: about 25 mm, as a person's toe does.
const MIN_CLEARANCE: f32 = 0.03;
/// The quick lift of a foot that locking had pressed down, as a multiple of that gap, up to [`MIN_CLEARANCE`].
const PICK_UP: f32 = 2.0;
/// The greatest fraction of the clip's foot lift above [`MIN_CLEARANCE`] that is removed when stepping up, to limit
/// knee bend.
const MAX_TUCK: f32 = 0.85;
/// The rise toward the hip at which half of that is removed, in leg lengths: half of a riser.
const HALF_TUCK_RISE: f32 = 0.08;
/// The least speed assumed for the clip's foot, in leg lengths a second, so that a step in place still progresses.
const MIN_FOOT_SPEED: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Swing {
    /// The footprint at lift-off.
    pub start: Vec3,
    /// From 0 to 1.
    pub progress: f32,
    /// Its position on the path: the horizontal offset from the warped clip, and the height over the root.
    pub offset: Vec3,
    /// The rate of change of `offset`.
    pub velocity: Vec3,
    /// The velocity of the clip's own foot.
    pub clip_velocity: Vec3,
    /// The fraction of the clip's foot lift that is removed, as the path has already raised the foot.
    pub tuck: f32,
    /// The gap under the clip's foot that locking had closed. It is blended back in over the swing.
    pub pressed: f32,
    /// The predicted landing at the last foothold search, whether or not that found one.
    pub planned_for: Option<Vec3>,
    pub foothold: Option<Foothold>,
    pub path: Option<SwingPath>,
}

/// A swing's inputs for one frame.
#[derive(Clone, Copy)]
pub(super) struct SwingInput<'a> {
    /// How far the animation has moved the footprint since the last frame. `None` on the first.
    pub moved: Option<Vec3>,
    pub ending: &'a PhaseEnd,
    pub since_lift: f32,
    /// The ground's grade, as last known.
    pub grade: Vec3,
}

/// A swing's outputs for one frame.
#[derive(Clone, Copy)]
pub(super) struct SwingOutput {
    pub lift: f32,
    /// How far the foot could be lowered, and still clear the ground.
    pub spare: f32,
    /// The floor under its footprint, and the slope gradient from foothold to foothold.
    pub floor: Vec3,
    pub grade: Vec3,
    /// The predicted offset from the stride-warped foot at landing.
    pub landing: Vec3,
    /// Whether it is over one plane, so that heel and toe need no rays.
    pub is_over_a_plane: bool,
}

impl Swing {
    /// From a foot that is on the ground with this `lift`. `locked` is its last frame, if it was locked then.
    pub(super) fn begin(
        frame: &FootFrame,
        leg: &Leg,
        placement: &FootPlacement,
        lift: f32,
        (solved, foot_velocity): ([Vec3; 2], Vec3),
        locked: Option<&LastFrame>,
    ) -> Self {
        let gap = |last: &LastFrame| {
            let [heel, toe] = last.natural.map(|end| (end - last.root.position).dot(frame.up));
            if frame.has_clean_contacts { heel.min(toe) } else { leg.min_clearance() }
        };
        let pressed = locked.filter(|_| leg.input.contact.is_some()).map_or(0.0, gap);
        let floor = floor_under(frame, leg, placement) + lift + pressed;
        Self {
            start: frame.at_height(leg.footprint_of(solved), floor),
            progress: 0.0,
            offset: frame.horizontal(placement.shift.value - leg.warp) + frame.up * floor,
            velocity: if locked.is_some() { -foot_velocity } else { Vec3::ZERO },
            clip_velocity: foot_velocity,
            tuck: 0.0,
            pressed,
            planned_for: None,
            foothold: None,
            path: None,
        }
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.start = motion.point(self.start);
        for vector in [&mut self.offset, &mut self.velocity, &mut self.clip_velocity] {
            *vector = motion.vector(*vector);
        }
        self.planned_for = self.planned_for.map(|point| motion.point(point));
        self.foothold.iter_mut().for_each(|foothold| foothold.carry(motion));
        self.path.iter_mut().for_each(|path| path.carry(motion));
    }

    /// `tread_bias` gives the offset from the clip's landing toward the next tread of a flight of stairs.
    pub(super) fn advance(
        &mut self,
        frame: &FootFrame,
        leg: &Leg,
        placement: &mut FootPlacement,
        input: &SwingInput,
        tread_bias: impl FnOnce(Vec3) -> Vec3,
    ) -> SwingOutput {
        let (length, up, moved) = (leg.rig.length, frame.up, input.moved.unwrap_or_default());
        let to_go = input.ending.offset_to_landing(frame, leg, leg.velocity(frame, moved));
        let (direction, distance) = to_go.normalize_and_length();
        let step = moved.dot(direction).max(MIN_FOOT_SPEED * length * frame.dt);

        // The path is the sole's. Tilt and yaw move the sole from under the ankle, so measure from the sole.
        let shift_before = core::mem::replace(&mut placement.shift.value, leg.warp + frame.horizontal(self.offset));
        let footprint = leg.footprint_of(placement.points(frame, leg));
        let at = frame.at_height(footprint - direction * step, self.offset.dot(up));
        let natural = footprint - frame.horizontal(self.offset) + to_go;
        self.plan(frame, leg, [at, natural], tread_bias);

        let to_foothold =
            |hold: Foothold| if hold.is_fixed { frame.horizontal(hold.heel - natural) } else { hold.aside };
        let shift = self.foothold.map_or(Vec3::ZERO, to_foothold);
        let height = self.foothold.map_or(0.0, |hold| hold.height_at(frame, natural + shift));
        let to_end = frame.at_height(natural + shift, height) - at;
        self.path.iter_mut().for_each(|path| path.pass(frame, leg, at, to_end));

        let fraction = self.path_fraction(leg, step, distance, input.ending.time_left);
        let run = frame.horizontal(natural + shift - self.start);
        // If the prediction has moved further off, progress goes back: it is at most 1 - distance left / (2 × step
        // length).
        let at_most = 1.0 - 0.5 * distance / run.length().max(leg.rig.foot_length()).max(distance);
        self.progress = lerp(self.progress, 1.0, fraction).min(at_most);
        // Update the slope estimate by this step's height error. Steps under half a leg long count for less.
        let height_error = height - frame.height(self.start) - input.grade.dot(run);
        let grade = input.grade + run * (height_error / run.length_squared().max(0.25 * length * length));

        // On a plane the foot keeps exactly to the clip's speed.
        let step = if self.is_among_edges() { step } else { fraction * (step + distance) };
        // Lag compensation: aim ahead on the path by the velocity filter's lag, which shrinks to zero on arrival.
        let response = decay(STEERING_HALF_LIFE, frame.dt).max(fraction);
        let aim = self.path.unwrap_or_default().advance(at, to_end, fraction / response) * response - direction * step;
        let fastest = (CATCH_UP_SPEED * length * frame.dt + moved.length()) * (1.0 + grade.length());
        self.steer(frame, leg, aim, [moved, direction * step], fastest, response);
        self.turn_to_land(frame, placement);

        let clearance = self.clearance(frame, leg, input.since_lift);
        placement.shift.value = leg.warp + frame.horizontal(self.offset);
        if input.moved.is_some() {
            self.clamp_extension(frame, leg, clearance - leg.min_clearance() - floor_under(frame, leg, placement));
        }
        placement.shift.value = leg.warp + frame.horizontal(self.offset);
        placement.shift.velocity = leg.velocity(frame, placement.shift.value - shift_before);
        let floor = self.offset.dot(up);
        SwingOutput {
            lift: floor + clearance - leg.min_clearance() - floor_under(frame, leg, placement),
            spare: MAX_TUCK * clearance.max(0.0),
            floor: frame.at_height(leg.footprint + self.offset, floor),
            grade,
            landing: shift + up * height,
            is_over_a_plane: self.foothold.is_some() && !self.is_among_edges(),
        }
    }

    fn is_among_edges(&self) -> bool {
        self.path.is_some() || self.foothold.is_some_and(|hold| hold.is_fixed)
    }

    fn plan(&mut self, frame: &FootFrame, leg: &Leg, [at, natural]: [Vec3; 2], tread_bias: impl FnOnce(Vec3) -> Vec3) {
        let fixed = self.foothold.filter(|hold| hold.is_fixed);
        let most = REPLAN_DISTANCE
            * leg.rig.length
            * if self.progress > COMMIT_PROGRESS && fixed.is_some() { 4.0 } else { 1.0 };
        if self.planned_for.is_some_and(|planned| frame.horizontal(planned - natural).length() <= most) {
            return;
        }
        self.planned_for = Some(natural);
        self.foothold = Foothold::near(frame, leg, natural + tread_bias(natural)).or(fixed);
        self.path = self.foothold.and_then(|hold| SwingPath::over(frame, leg, [at, hold.heel], frame.grade(hold.tilt)));
    }

    /// The fraction of the remaining path to cover in this frame: `step / (step + distance)`, with `distance` shortened
    /// by [`EARLY_ARRIVAL`] among edges.
    fn path_fraction(&self, leg: &Leg, step: f32, distance: f32, time_left: f32) -> f32 {
        let length = leg.rig.length;
        let early = f32::from(self.is_among_edges())
            * (EARLY_ARRIVAL * length + STEERING_HALF_LIFE * leg.travel.velocity.length());
        let remaining =
            (distance * distance / (distance + early).max(f32::MIN_POSITIVE)).max(MIN_FOOT_SPEED * length * time_left);
        // Hold back a toe that the clip still drags on the floor: it may be a skid, not the start of a step over an
        // edge.
        let may_drag = leg.input.contact.is_none() && self.path.is_some() && self.progress < 0.5;
        let is_off = if may_drag {
            inverse_lerp_clamped(-0.25 * FLAT_TOLERANCE, 0.5 * FLAT_TOLERANCE, leg.min_clearance() / length)
        } else {
            1.0
        };
        is_off * step / (step + remaining)
    }

    /// Filters the offset's velocity, by `response`, toward `aim / dt`. `moved` is the clip's foot motion in this
    /// frame, and `step` is its part toward the landing.
    fn steer(
        &mut self,
        frame: &FootFrame,
        leg: &Leg,
        aim: Vec3,
        [moved, step]: [Vec3; 2],
        fastest: f32,
        response: f32,
    ) {
        // On a plane, changes in the clip's foot velocity pass straight through. Among edges, half of each is filtered.
        let smoothed = 0.5 * f32::from(self.is_among_edges());
        let plane = self.foothold.map_or(Vec3::ZERO, |hold| frame.grade(hold.tilt));
        let on_plane = |vector: Vec3| frame.up * ((1.0 - smoothed) * plane.dot(vector));
        let wanted = leg.velocity(frame, (aim + on_plane(moved - step)).clamp_length_max(fastest));
        let foot_velocity = leg.velocity(frame, moved);
        let velocity_change = foot_velocity - core::mem::replace(&mut self.clip_velocity, foot_velocity);
        self.velocity = (self.velocity - velocity_change * smoothed + on_plane(velocity_change)).lerp(wanted, response);
        self.offset += self.velocity * frame.dt;
    }

    /// Tilts the sole to its foothold. On a tread a foot lands flat, and not on its heel.
    fn turn_to_land(&self, frame: &FootFrame, placement: &mut FootPlacement) {
        let (tilt, is_flat) =
            self.foothold.map_or((Vec3::ZERO, [false; 2]), |hold| (hold.tilt, [hold.is_fixed, hold.overhangs[1]]));
        let eased = decay(frame.config.tilt_half_life, frame.dt) * self.progress;
        placement.tilt = placement.tilt.lerp(tilt, eased);
        placement.flatness = [0, 1].map(|end| lerp(placement.flatness[end], f32::from(is_flat[end]), eased));
        placement.untwist(frame);
    }

    /// The sole's height above its path.
    fn clearance(&mut self, frame: &FootFrame, leg: &Leg, since_lift: f32) -> f32 {
        let min_clearance = MIN_CLEARANCE * leg.rig.length;
        let mut clearance = leg.min_clearance() - self.pressed * (1.0 - self.progress);
        if self.pressed != 0.0 {
            // Locking closed the clip's gap, so add a quick lift to clear the floor.
            let still_down = inverse_lerp_clamped(1.5 * STEERING_HALF_LIFE, 0.0, since_lift);
            let lift =
                if frame.has_clean_contacts { min_clearance.min(PICK_UP * self.pressed.abs()) } else { min_clearance };
            let picked_up = lift * (1.0 - still_down * still_down) * (1.0 - self.progress);
            clearance += (picked_up - clearance.max(0.0)).max(0.0);
        }
        let raised = (self.offset - leg.travel.hip_offset).dot(frame.up).max(0.0) / (HALF_TUCK_RISE * leg.rig.length);
        self.tuck = lerp(
            self.tuck,
            MAX_TUCK * raised * raised / (1.0 + raised * raised),
            decay(2.0 * STEERING_HALF_LIFE, frame.dt),
        );
        // A run may skim the floor while its contact curve says that the foot is in swing, with no other foot down.
        let is_running = is_a_run(leg.travel.velocity.length() / (leg.travel.stride_scale * leg.rig.length));
        let skims = leg.input.contact.is_some() && frame.config.locking && !frame.has_clean_contacts && is_running;
        let least = if skims { min_clearance * (since_lift / STEERING_HALF_LIFE).min(1.0) } else { f32::MIN };
        (clearance - self.tuck * (clearance - min_clearance).max(0.0)).max(least)
    }

    /// Clamps the foot to the leg's extension limit, so that the next frame starts from where it is drawn. `over` is
    /// its height above the path.
    fn clamp_extension(&mut self, frame: &FootFrame, leg: &Leg, over: f32) {
        let pose = &leg.input.pose;
        let span = pose.hip - pose.ankle + leg.travel.hip_offset - leg.warp - self.offset - frame.up * over;
        self.offset +=
            span - span.clamp_length_max(ExtensionLimits::of(leg.rig, pose, frame.up, frame.config, 0.0).longest());
    }
}

/// The height of the clip's floor plane at the footprint, relative to the root, after the sole's tilt and before any
/// lift.
pub(super) fn floor_under(frame: &FootFrame, leg: &Leg, placement: &FootPlacement) -> f32 {
    let (points, grade) = (placement.points(frame, leg), frame.grade(placement.tilt));
    let footprint = leg.footprint_of(points);
    let [heel, toe] = points.map(|point| frame.height(point) - grade.dot(point - footprint));
    heel.min(toe) - leg.min_clearance()
}
