//! Steering a swinging foot to its landing place.
//!
//! Each frame the foot covers the same share of its route as the animation does of its own way. So on a plane it moves
//! as the clip has it, and where its route is steep it rises or drops before it goes on.

use super::foot::{Ending, Foot};
use super::plan::{APPROACH, Course, Plan};
use super::reach::Reach;
use super::route::Route;
use super::stage::{Leg, Stage};
use super::swing::{Flight, Swing};
use crate::math::{lerp, share_between};
use crate::smoothing::decay;
use glam::Vec3;

/// Over rough ground a foot is all but there while the animation has this far to go, in leg lengths, plus what the body
/// covers in this many seconds. Clips skim the floor as they land, which leaves no time to drop past an edge.
const EARLY: f32 = 0.095;
const EARLY_TIME: f32 = 0.04;
/// The least roughness of a swing that ends near an edge.
const NEAR_EDGE: f32 = 0.47;
/// The clearance under which a trailing foot may only be skidding, in leg lengths.
const SKID_HEIGHT: f32 = 0.01;
/// The least speed along the route, in leg lengths a second.
const CREEP: f32 = 0.3;
/// The most that steering adds to a foot's speed, in leg lengths a second and as a share of the animation's.
const MAX_SPEED: f32 = 2.25;
const MAX_SPEED_SHARE: f32 = 0.8;
/// The half-life of a change in its velocity, in seconds. It rounds the route's corners.
const STEER_HALF_LIFE: f32 = 0.016;
/// The most of its clearance that a foot gives up where the ground has already raised it toward the hip, how far it has
/// been raised when it gives up half of that, in leg lengths, and the half-life of the change.
const TUCK: f32 = 0.85;
const TUCK_FROM: f32 = 0.081;
const TUCK_HALF_LIFE: f32 = 0.032;

impl Foot {
    /// Moves a swinging foot along its route from the `lift` that it had, and gives its new one. With `None` the foot
    /// is as it was.
    pub(super) fn steer(&mut self, stage: &Stage, leg: &Leg, lift: f32) -> Option<(f32, Ending)> {
        let before = self.swing.take();
        let last = self.last.filter(|_| !self.contact.planted && stage.looks_ahead())?;
        let (length, up, dt) = (leg.rig.length, stage.up, stage.dt);
        let (moved, shift) = (last.moved(stage, leg), self.lock.shift);
        let pace = leg.velocity(stage, moved);
        let (to_go, time_left) = self.gait.way_to_landing(stage, leg, pace);
        let (direction, distance) = to_go.normalize_and_length();
        let step = moved.dot(direction).max(CREEP * length * dt);

        // The route is for the sole, which tilt and twist move from under the ankle.
        let points = self.points(stage, leg);
        let print = leg.print_of(points);
        let heel_to_pivot = leg.along(stage, stage.grade(self.tilt)).dot(up) * leg.pivot() as f32;
        let sole_rise = stage.height(print) - leg.lowest() - heel_to_pivot;
        let flight = before.and_then(|swing| swing.flight);
        let height = lift + flight.map_or(sole_rise, |flight| flight.over_lift);
        let at = stage.at_height(print - direction * step, height);
        let natural = print - shift.value + to_go + leg.carriage.home;

        let course = Course { at, natural, to_go };
        let (plan, bed) = Plan::keep_or_make(before.and_then(|swing| swing.plan), stage, leg, course);
        let start = before.map_or(at, |swing| swing.start);
        self.swing = Some(Swing { plan: Some(plan), start, flight: None });
        let (mut route, bed) = (plan.route?, bed?);
        let placement = leg.carriage.home + plan.foothold().map_or(Vec3::ZERO, |heel| stage.level(heel - natural));
        let level_way = to_go + placement - shift.value;
        // As it comes in, the foot's pitch counts: an end that overhangs is not the one that it lands on.
        let posed = stage.resting_lift(leg, points.map(|point| point + level_way), bed.ground);
        let far = share_between(0.3 * APPROACH * length, APPROACH * length, distance);
        let landing =
            posed.map_or(stage.height(bed.heel), |posed| lerp(posed + sole_rise, stage.height(bed.heel), far));
        let whole = level_way + direction * step + up * (landing - height);
        route.pass(stage, leg, at, whole);

        let run = stage.level(bed.heel - start);
        let overall = run * ((bed.heel - start).dot(up) / (run.length_squared() + 0.05 * length * length));
        (self.grade, self.tilt_goal) = (Some(overall), bed.tilt);

        let stride = Stride { moved, direction, distance, step, at, whole, bed_grade: stage.grade(bed.tilt), overall };
        let climb = flight.map_or(if last.velocity.is_none() { overall.dot(pace) } else { 0.0 }, |old| old.climb);
        let surge = last.velocity.map_or(Vec3::ZERO, |before| pace - before);
        let rough = route.roughness.max(if plan.is_fixed { NEAR_EDGE } else { 0.0 });
        let share = self.share_of_route(leg, &stride, &route, rough);
        let velocity = stride.velocity(stage, leg, &route, [share, rough], shift.velocity + up * climb, surge);

        let lift = height + velocity.dot(up) * dt - sole_rise;
        let tuck = tucked_further(stage, leg, lift, flight.map_or(0.0, |flight| flight.tuck));
        let tucked = tuck * leg.lowest().max(0.0);
        let offset = within_reach(stage, leg, shift.value + stage.level(velocity) * dt + up * (lift - tucked));
        (self.lock.shift.value, self.lock.shift.velocity) = (stage.level(offset), stage.level(velocity));
        let flight = Flight { climb: velocity.dot(up), over_lift: sole_rise + tucked, tuck };
        self.swing = Some(Swing { plan: Some(Plan { route: Some(route), ..plan }), start, flight: Some(flight) });
        Some((offset.dot(up), Ending { time_left, offset: placement + up * (landing - sole_rise) }))
    }

    /// How much of the rest of its route the foot should cover this frame.
    fn share_of_route(&self, leg: &Leg, &Stride { distance, step, .. }: &Stride, route: &Route, rough: f32) -> f32 {
        let early = rough * (EARLY * leg.rig.length + EARLY_TIME * self.gait.velocity().length());
        let share = step / (step + distance * distance / (distance + early).max(f32::MIN_POSITIVE));
        if !self.gait.is_trailing {
            return share;
        }
        // Some clips skid a foot and stand on it again, so it is not sent over an edge until the clip has lifted it.
        let is_up = share_between(-0.5 * SKID_HEIGHT, SKID_HEIGHT, leg.lowest() / leg.rig.length);
        share * lerp(1.0, is_up, route.roughness.min(0.2) * 5.0)
    }
}

/// One frame of a swing.
struct Stride {
    /// How the animation moved the foot, the direction and distance that it has left to go, and its step that way.
    moved: Vec3,
    direction: Vec3,
    distance: f32,
    step: f32,
    /// The foot's place on its route, and from there to the end.
    at: Vec3,
    whole: Vec3,
    /// The grade at the end, and from end to end.
    bed_grade: Vec3,
    overall: Vec3,
}

impl Stride {
    /// What to add to the animation's velocity to cover `share` of the route. `before` is what was added last frame,
    /// and `surge` how the animation's own has changed since.
    fn velocity(
        &self,
        stage: &Stage,
        leg: &Leg,
        route: &Route,
        [share, rough]: [f32; 2],
        before: Vec3,
        surge: Vec3,
    ) -> Vec3 {
        let Self { moved, direction, step, at, whole, bed_grade, overall, .. } = *self;
        // Aiming as far ahead as the velocity lags makes up for the lag, and there is none left on arrival.
        let response = decay(STEER_HALF_LIFE, stage.dt).max(share);
        let aim = route.advance(at, whole, share / response) * response - direction * step;
        // On a plane the foot keeps up with every change in the clip's pace. Over rough ground those are smoothed too.
        let on_plane = |vector: Vec3| stage.up * ((1.0 - rough) * bed_grade.dot(vector));
        let fastest = MAX_SPEED * leg.rig.length * stage.dt + MAX_SPEED_SHARE * moved.length();
        let aim = (aim + on_plane(moved - direction * step)).clamp_length_max(fastest * (1.0 + overall.length()));
        (before - surge * rough + on_plane(surge)).lerp(leg.velocity(stage, aim), response)
    }
}

/// The share of its clearance that a foot with this lift gives up, so that its leg is not folded flat.
fn tucked_further(stage: &Stage, leg: &Leg, lift: f32, before: f32) -> f32 {
    let raised = (lift - leg.carriage.offset.dot(stage.up)).max(0.0) / (TUCK_FROM * leg.rig.length);
    lerp(before, TUCK * raised * raised / (1.0 + raised * raised), decay(TUCK_HALF_LIFE, stage.dt))
}

/// A leg at full stretch takes the foot along with the hip.
fn within_reach(stage: &Stage, leg: &Leg, offset: Vec3) -> Vec3 {
    let span = leg.span() + leg.carriage.offset - offset;
    offset + span - span.clamp_length_max(Reach::of(leg.rig, &leg.input.pose, stage.up, stage.config).longest())
}
