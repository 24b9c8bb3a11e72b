//! Hanging from a lip, and shimmying along it.

use super::mantle::plan_top_out;
use super::search::{SearchResult, aim_leap, note_progress, note_stall, resume_search};
use super::stuck::StuckDetector;
use crate::config::climbing::WallConfig;
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::math::heading;
use crate::math::smoothing::decay;
use crate::motion::{Carried, Guide, Motion, QueryCapsule, SweptBody};
use crate::moves::{Holds, Maneuver, Next, Origin, Rules, Situation, Start, Status, WallMotion};
use crate::query::{Hit, Probe, SurfaceId};
use crate::sense::{Lip, Senses, WallContact, feet_on_wall, find_finger_hold, hang_center, hangs_from, probe_wall};
use glam::{Vec2, Vec3};

/// How far the stick must be up or down to leave a hang.
const STICK_THRESHOLD: f32 = 0.5;
/// A step's distance budget, as a fraction of `max_speed × dt`.
const SPEED_FRACTION: f32 = 0.9;
/// Fractions of that budget: for depenetration after the turn, and for the slide.
const TURN_PUSH_FRACTION: f32 = 0.3;
const SLIDE_FRACTION: f32 = 0.7;
/// Once the body is stuck, a step is accepted only if it achieves this fraction of its travel.
const UNSTICK_FRACTION: f32 = 0.8;
/// The cosine within which a wall is the one under the lip: 26 degrees.
const SAME_WALL: f32 = 0.9;
/// The radius of the sphere cast for the face under a lip, in body radii: wide enough to bridge a joint.
const FACE_PROBE: f32 = 0.6;
/// How far past the wall distance that cast goes, in radii.
const FACE_DEPTH: f32 = 0.5;
/// How far to the side an inner corner is looked for, in wall distances.
const CORNER_RANGE: f32 = 1.5;
/// The cosine of the most oblique wall that counts as one.
const MIN_CORNER_COS: f32 = 0.5;

pub(super) struct Hanging<'a>(pub &'a WallConfig);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Hang {
    pub lip: Lip,
    pub braced: bool,
    /// An input latch: whether the stick has come back from "up" since the catch.
    pub up_was_released: bool,
    pub stuck_detector: StuckDetector,
    pub effort: WallMotion,
}

impl Hang {
    pub fn new(senses: &Senses, body: &SweptBody, lip: Lip) -> Self {
        let braced = feet_on_wall(senses, &body.query_capsule(), &lip).contains(&true);
        Self { braced, ..Self::from_lip(lip) }
    }

    /// At rest, with the feet free.
    pub fn from_lip(lip: Lip) -> Self {
        Self {
            lip,
            braced: false,
            up_was_released: false,
            stuck_detector: StuckDetector::default(),
            effort: WallMotion::default(),
        }
    }
}

impl Carried for Hang {
    fn carry(&mut self, motion: &Motion) {
        self.lip.carry(motion);
        self.stuck_detector.carry(motion);
    }
}

impl Maneuver for Hanging<'_> {
    type State = Hang;

    /// Only a catch or a climb down leads here.
    fn propose(&self, _: &SweptBody, _: &Situation) -> Result<Start<Hang>, Refusal> {
        Err(Refusal::NotWanted)
    }

    fn step(&self, hang: &mut Hang, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (senses, dt, shimmy_speed) = (now.senses, now.dt, now.senses.tuning.ledge.shimmy_speed);
        let inward = heading(hang.lip.inward, senses.up).filter(|_| senses.is_walkable(hang.lip.normal));
        if now.clings() && (inward.is_none() || now.input.wall_movement == Vec2::ZERO) && !now.input.jump {
            hang.effort = WallMotion::default();
            hang.effort.exert(now, Vec2::ZERO, 0.0, -body.forward(), false);
            return Next::Continue;
        }
        let Some(inward) = inward else { return Next::fall(ReleaseReason::TooSteep) };
        hang.lip.inward = inward;
        if let Some(next) = search(hang, body, now).or_else(|| check_exits(hang, body, now)) {
            return next;
        }
        let stick = Vec2::new(now.input.wall_movement.x, 0.0);
        let travel = hang.effort.exert(now, stick, shimmy_speed, -inward, stick.x != 0.0).x;

        let (before, held) = (*body, hang.lip);
        let budget = SPEED_FRACTION * senses.tuning.max_speed * dt;
        let wanted = body.rotation().slerp(body.facing(inward), decay(self.0.turn_half_life, dt)).normalize();
        body.turn(wanted, self.0.turn_rate * dt, TURN_PUSH_FRACTION * budget);

        // Round an outer corner the body has further to go than the hands.
        let max_shift = (2.0 * travel.abs() + shimmy_speed * dt).min(SLIDE_FRACTION * budget);
        let (start, radius) = (body.center(), body.capsule().radius);
        let is_stuck = hang.stuck_detector.is_stuck(start, Vec2::X * travel, radius);
        // When stuck, accept only a step that makes real progress, as when a blocker has moved off.
        let right = senses.body.axes.right_of(inward, senses.up);
        let makes_progress =
            |center: Vec3| !is_stuck || (center - start).dot(right) * travel > UNSTICK_FRACTION * travel * travel;
        let shimmied = Refusal::NotWanted.unless(travel != 0.0).and_then(|()| {
            let (lip, surface) = next_hold(&senses, &body.query_capsule(), &hang.lip, travel)?;
            let moved = settle_under(&senses, *body, &lip, max_shift).filter(|moved| makes_progress(moved.center()));
            Ok((lip, surface, moved.ok_or(Refusal::Blocked)?))
        });
        if let Some((lip, surface, moved)) = now.note(shimmied) {
            (hang.lip, *body) = (lip, moved);
            body.hold(surface);
            note_progress(now);
        } else if let Some(settled) = settle_under(&senses, *body, &hang.lip, max_shift) {
            if travel * stick.x > 0.0 && stick.x.abs() > now.input.wall_movement.y.abs() && hang.effort.leap.is_none() {
                note_stall(now, Vec2::new(travel.signum(), 0.0));
            }
            *body = settled;
        } else if !senses.is_out_of_casts() {
            return Next::fall(ReleaseReason::Blocked);
        }
        if hang.stuck_detector.would_shake(&before, body) {
            (*body, hang.lip) = (before, held);
        }
        hang.stuck_detector.note_step(&before, body, dt);
        let [left, right] = feet_on_wall(&senses, &body.query_capsule(), &hang.lip);
        hang.braced = if left == right { left } else { hang.braced };
        Next::Continue
    }

    fn holds(&self, hang: &Hang, _: &SweptBody) -> Holds {
        Holds::Ledge { lip: hang.lip, braced: hang.braced, leaping: hang.effort.is_in_the_air() }
    }

    fn rules(&self, hang: &Hang, _: &SweptBody, now: &Situation) -> Rules {
        Rules::FIRM.with_permitted(now.may_hang()).with_push_off(-hang.lip.inward)
    }

    fn status(&self, hang: &Hang) -> Status {
        let status = Status::of(if hang.effort.leap.is_some() { Move::Leap } else { Move::Hang }).with_mode(Mode::Hang);
        status.with_timing(hang.effort.timing(self.0)).with_moves_over_wall(true).with_braced(hang.braced)
    }
}

/// A leap along the ledge that needs aiming, or the next slice of a search that is under way.
fn search(hang: &Hang, body: &SweptBody, now: &mut Situation) -> Option<Next> {
    let stick = now.input.wall_movement;
    if hang.effort.leap.is_none() && stick.x.abs() > stick.y.abs() {
        aim_leap(body, now, Origin::Hang(hang.lip), stick);
    }
    let is_leap_up_or_down = now.stall.search.leap().is_some_and(|way| way.x.abs() <= way.y.abs());
    match resume_search(body, now, Origin::Hang(hang.lip)) {
        SearchResult::Plan(plan) => Some(Next::Follow(plan)),
        SearchResult::NotYet => Some(Next::Continue),
        // A vertical leap from a hang has no unaimed fallback, so just consume the press.
        SearchResult::Nothing if is_leap_up_or_down && now.take_jump() => Some(Next::Continue),
        SearchResult::Nothing => None,
    }
}

/// Exits to a top-out or a climb. If the stick has been up ever since the catch, grab must be released first.
fn check_exits(hang: &mut Hang, body: &mut SweptBody, now: &mut Situation) -> Option<Next> {
    let (senses, stick, grab) = (now.senses, now.input.wall_movement, now.input.grab);
    hang.up_was_released |= stick.y < STICK_THRESHOLD;
    let leaps = now.input.jump && stick.x.abs() <= stick.y.abs();
    let goes_down = stick.y < -STICK_THRESHOLD;
    let goes_up = !goes_down && (leaps || (stick.y > STICK_THRESHOLD && (hang.up_was_released || !grab)));
    if hang.effort.leap.is_some() || !(goes_up || goes_down) {
        return None;
    }
    if goes_up && let Some(plan) = now.note(plan_top_out(body, now, hang.lip.point, hang.lip.inward, false)) {
        now.take_jump();
        return Some(Next::Follow(plan));
    }
    let way = if goes_up { Vec2::Y } else { Vec2::NEG_Y };
    let is_same_wall = |grip: &WallContact| {
        senses.check_angle(grip.normal, senses.tuning.wall.leave_angle).is_ok()
            && grip.normal.dot(hang.lip.inward) < -SAME_WALL
    };
    let may_pass = now.may_climb() && !(goes_up && grab);
    let grip = may_pass.then(|| probe_wall(&senses, &body.query_capsule(), body.rotation(), way).ok()).flatten();
    if let Some(grip) = grip.filter(is_same_wall) {
        body.hold(grip.surface);
        return Some(Next::Climb {
            normal: grip.normal,
            velocity: hang.effort.velocity,
            spare_time: leaps.then_some(0.0),
        });
    }
    if leaps {
        aim_leap(body, now, Origin::Hang(hang.lip), if stick.length() > STICK_THRESHOLD { stick } else { way });
    } else if !grab || goes_down {
        note_stall(now, way);
    }
    None
}

fn settle_under<'a>(senses: &Senses, mut body: SweptBody<'a>, lip: &Lip, max_shift: f32) -> Option<SweptBody<'a>> {
    body.slide((hang_center(senses, lip) - body.center()).clamp_length_max(max_shift), Guide::Free)?;
    hangs_from(senses, lip, body.center()).then_some(body)
}

/// The hold that is `travel` to the right along the lip.
fn next_hold(senses: &Senses, shape: &QueryCapsule, lip: &Lip, travel: f32) -> Result<(Lip, SurfaceId), Refusal> {
    let (up, probe_radius, wall_distance) = (senses.up, senses.probe_radius(), senses.wall_distance());
    let sideways = senses.body.axes.right_of(lip.inward, up) * travel.signum();
    // Probe from the body and not from the last lip, so that the hands can't drift away while it is blocked.
    let hands = shape.center + up * (senses.rise(shape.center, lip.point) - probe_radius);
    let hold_toward = |hands: Vec3, direction: Vec3| {
        let ball = QueryCapsule::sphere(hands, FACE_PROBE * shape.radius);
        let face = senses.sweep(Probe::Ledge, &ball, direction, wall_distance + FACE_DEPTH * shape.radius).hit();
        let face = face.ok_or(Refusal::NothingToHold)?.point;
        // Face the contact point, which rounds an outer corner at an even rate.
        let inward = heading(face - hands, up).ok_or(Refusal::NothingToHold)?;
        let allowance = probe_radius + travel.abs().min(probe_radius);
        // The downward sweep goes three probe radii in, where a sloping top is higher than its edge.
        let slope = 3.0 * probe_radius * (-lip.normal.dot(lip.inward)).max(0.0) / lip.normal.dot(up).max(f32::EPSILON);
        let (origin, depth) =
            (hands + up * (2.0 * probe_radius + allowance + slope), 2.0 * allowance + travel.abs() + slope);
        find_finger_hold(senses, origin, face, inward, depth)
    };
    let is_corner = |hit: &Hit| {
        let facing_cos = -hit.normal.dot(sideways);
        facing_cos > MIN_CORNER_COS && hit.distance * facing_cos <= wall_distance + travel.abs()
    };
    let corner =
        senses.ray(Probe::Ledge, hands, sideways, CORNER_RANGE * wall_distance + travel.abs()).filter(is_corner);
    let round_the_corner = corner.and_then(|hit| hold_toward(hands, heading(-hit.normal, up)?).ok());
    round_the_corner.map_or_else(|| hold_toward(hands + sideways * travel.abs(), lip.inward), Ok)
}
