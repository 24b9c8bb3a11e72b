//! Running along a wall, and sliding down one.

use super::wall_step::over_bumps;
use crate::config::settings::{ABOVE_ZERO, Any, Between, DURATION, FRACTION, ZERO_OR_MORE, settings};
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::math::smoothing::approach;
use crate::math::{cos, degrees, flatten, heading, sin};
use crate::motion::{Carried, Motion, QueryCapsule, SweptBody};
use crate::moves::{Contact, Holds, Maneuver, Next, Rules, Situation, Start, Status};
use crate::query::{Allows, Hit, Probe};
use glam::Vec3;

/// The dead zone: the least that the stick must push one way to count.
const DEAD_ZONE: f32 = 0.3;
/// How far the stick points away from the wall to leave it: past 45 degrees.
const PULL_AWAY: f32 = 0.75;
/// A run ends below this fraction of `min_speed`.
const STOP_FRACTION: f32 = 0.5;
/// The speed away from the wall that knocks the body off, as a fraction of max(`jump_away_speed`, `min_speed`).
const KNOCK_OFF_FRACTION: f32 = 0.5;
/// The sine of the least angle at which a wall jump must head into a wall for it to count as a different one.
const ANOTHER_WALL: f32 = 0.1;
/// How fast the gap to the wall closes, as a fraction of the speed along it: enough for a bend, and no jerk at the
/// start.
const CLOSING_FRACTION: f32 = 0.4;
/// How far over the centre a hand touches the wall, in heights: at the shoulder.
const HAND_HEIGHT: f32 = 0.25;
/// The radius of the sphere cast for the wall, in body radii. It bridges a gap as wide as itself.
const PROBE_RADIUS: f32 = 0.5;
/// The distance within which two unit normals are the same, but for rounding.
const SAME_NORMAL: f32 = 1e-3;

settings! {
    /// Running along a wall and sliding down one. Both need a surface that allows climbing or hanging. Jumping off uses
    /// the wall's `jump_away_speed` and `jump_away_lift`.
    pub struct WallRunConfig in "climb.wall_run" {
        /// Whether a jump along a wall runs on it.
        run: bool = false, with_run(bool), Any;
        /// Whether falling against a wall that is not climbed slides down it, as a run then does at its end.
        slide: bool = false, with_slide(bool), Any;
        /// The least speed along the wall that starts a run, in m/s. Too low runs at a stroll; too high needs a sprint.
        min_speed: f32 = 3.0, with_min_speed(f32), ABOVE_ZERO;
        /// The fastest fall that a wall can catch, in m/s. Too low misses late jumps; too high saves any fall.
        max_fall_speed: f32 = 7.0, with_max_fall_speed(f32), ZERO_OR_MORE;
        /// How long a run lasts, in seconds. Too short crosses no gap; too long is flying.
        duration: f32 = 1.5, with_duration(f32), DURATION;
        /// The fraction of gravity that applies during a run. Zero runs level; too much arcs like a jump.
        gravity_share: f32 = 0.15, with_gravity_share(f32), FRACTION;
        /// The gap to a wall that is crossed to get on it, in metres. Too little needs a scrape; too much is a magnet.
        reach: f32 = 0.25, with_reach(f32), ZERO_OR_MORE;
        /// How far a wall may lean either way, in radians. Too little refuses rock; too much runs on ramps.
        max_lean: f32 = degrees(20.0), with_max_lean(f32), Between(0.0, degrees(35.0));
        /// The sharpest bend that is followed, in radians. Too little leaves a faceted tower; too much rounds corners.
        max_bend: f32 = degrees(35.0), with_max_bend(f32), Between(0.0, degrees(80.0));
        /// The speed of a slide, in m/s. Too slow sticks; too fast leaves no time to jump.
        slide_speed: f32 = 2.5, with_slide_speed(f32), ZERO_OR_MORE;
        /// How fast the wall slows a fall, and a slide's motion along it, in m/s². Too little never catches the body.
        /// Too much stops it dead.
        braking: f32 = 25.0, with_braking(f32), ABOVE_ZERO;
    }
}

impl WallRunConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), crate::Error> {
        self.check_fields()
    }
}

pub(super) struct WallRun<'a>(pub &'a WallRunConfig);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct WallRunner {
    /// The wall, beside the body's centre.
    pub point: Vec3,
    pub normal: Vec3,
    /// The time left in the run, in seconds. At zero the body slides.
    pub time_left: f32,
}

impl Carried for WallRunner {
    fn carry(&mut self, motion: &Motion) {
        (self.point, self.normal) = (motion.point(self.point), motion.vector(self.normal));
    }
}

impl Maneuver for WallRun<'_> {
    type State = WallRunner;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<WallRunner>, Refusal> {
        let is_on = (self.0.run || self.0.slide) && now.mode == Mode::Air && now.input.permissions.climb;
        Refusal::NotWanted.unless(is_on)?;
        let (senses, up) = (&now.senses, now.senses.up);
        let way = heading(now.stick(), up).ok_or(Refusal::NotWanted)?;
        let right = senses.body.axes.right_of(way, up);
        let start = [way, right, -right].into_iter().find_map(|toward| {
            let touched = senses.sweep(Probe::Wall, &body.query_capsule(), toward, self.0.reach).hit()?;
            let wall = self.find_wall(body, now, touched.normal).ok()?;
            let time_left = if self.may_run(body, now, &wall) { self.0.duration } else { 0.0 };
            let may_slide = self.0.slide && body.velocity().dot(up) < 0.0 && now.stick().dot(wall.normal) < -DEAD_ZONE;
            let runner = WallRunner { point: wall.point, normal: wall.normal, time_left };
            (time_left > 0.0 || may_slide).then_some((runner, wall.surface))
        });
        let (runner, surface) = start.ok_or(Refusal::NotWanted)?;
        // So near the ground it would be over in a frame or two.
        let ground = senses.sweep(Probe::Ground, &body.query_capsule(), -up, senses.body.step_height).hit();
        Refusal::NotWanted.unless(ground.is_none_or(|ground| !senses.is_walkable(ground.normal)))?;
        now.check_surface_speed(body, surface, runner.point).and(now.check_stamina())?;
        let rising = (body.velocity() + body.carried_velocity() - senses.inherited_from(surface, runner.point)).dot(up);
        Refusal::TooFast.unless(rising >= -self.0.max_fall_speed)?;
        Ok(Start::new(runner).holding(surface))
    }

    fn step(&self, runner: &mut WallRunner, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (senses, dt, velocity, stick) = (now.senses, now.dt, body.velocity(), flatten(now.stick(), now.senses.up));
        let leave = |reason| Next::Release { reason, velocity };
        let wall = match self.find_wall(body, now, runner.normal) {
            Ok(wall) => wall,
            Err(reason) => return leave(reason),
        };
        let is_knocked_off =
            velocity.dot(runner.normal) > KNOCK_OFF_FRACTION * senses.tuning.wall.jump_away_speed.max(self.0.min_speed);
        if is_knocked_off || stick.dot(wall.normal) > PULL_AWAY || stick.length() < DEAD_ZONE {
            return leave(ReleaseReason::LetGo);
        }
        // The run keeps its speed round a bend.
        let speed = velocity.dot(runner.normal.cross(senses.up).normalize_or_zero());
        let along = wall.normal.cross(senses.up).normalize_or_zero() * speed.signum();
        (runner.point, runner.normal) = (wall.point, wall.normal);
        body.hold(wall.surface);

        if runner.time_left > 0.0 {
            let goes_on = stick.dot(along) > DEAD_ZONE && speed.abs() > STOP_FRACTION * self.0.min_speed;
            runner.time_left = if goes_on { (runner.time_left - dt).max(0.0) } else { 0.0 };
            now.tire(senses.tuning.stamina.moving_drain * dt);
            match runner.time_left {
                0.0 if self.0.slide => now.announce(Move::WallSlide),
                0.0 => return leave(ReleaseReason::Finished),
                _ => {}
            }
        }
        let (is_running, uphill) = (runner.time_left > 0.0, flatten(senses.up, wall.normal).normalize_or_zero());
        let speed = if is_running { speed.abs() } else { approach(speed.abs(), 0.0, self.0.braking * dt) };
        let rising = self.rise_after(velocity.dot(uphill), is_running, now);

        let facing = body.facing(if is_running { along } else { -wall.normal });
        body.turn(facing, senses.tuning.wall.turn_rate.min(senses.tuning.max_turn_rate) * dt, senses.body.skin);
        let velocity = along * speed + uphill * rising;
        let mut ridden = *body;
        // Trim is ridden over, and costs no speed. Anything more deflects the run.
        match ridden.slide(velocity * dt, over_bumps(&senses, wall.normal)) {
            Some(slid) if slid.wall.is_none() => {
                *body = ridden;
                body.set_velocity(velocity);
            }
            _ => _ = body.fly(velocity, dt),
        }
        let gap = senses.wall_gap();
        body.keep_gap(-wall.normal, gap, gap + self.0.reach, CLOSING_FRACTION * speed.max(self.0.min_speed) * dt);
        match rising < 0.0 && body.land(senses.slop, Vec3::ZERO).is_some() {
            true => Next::Finish { velocity: flatten(body.velocity(), senses.up) },
            false => Next::Continue,
        }
    }

    fn holds(&self, runner: &WallRunner, body: &SweptBody) -> Holds {
        let (capsule, normal) = (body.capsule(), runner.normal);
        let hands = [-body.right(), body.right()].map(|side| {
            let offset = body.head_up() * (HAND_HEIGHT * capsule.height) + (side + body.forward()) * capsule.radius;
            (side.dot(normal) < DEAD_ZONE).then_some(Contact::new(runner.point + flatten(offset, normal), normal))
        });
        Holds::At { hands, feet: [None; 2] }
    }

    fn rules(&self, runner: &WallRunner, _: &SweptBody, now: &Situation) -> Rules {
        let is_on = if runner.time_left > 0.0 { self.0.run } else { self.0.slide };
        let rules = Rules::LOOSE.with_permitted(is_on && now.input.permissions.climb).with_tiring(true);
        rules.with_push_off(runner.normal).with_jumps_away(true).with_gives_way(true)
    }

    fn status(&self, runner: &WallRunner) -> Status {
        Status::of(if runner.time_left > 0.0 { Move::WallRun } else { Move::WallSlide })
    }
}

impl WallRun<'_> {
    /// The wall beside the body's centre, where one with about this normal is expected.
    ///
    /// A sphere cast finds the wall, and bridges gaps. Two rays give its normal, and turn the run only if they agree,
    /// so that a bevel or a joint does not.
    fn find_wall(&self, body: &SweptBody, now: &Situation, normal: Vec3) -> Result<Hit, ReleaseReason> {
        let (senses, shape) = (&now.senses, body.query_capsule());
        let probe_length = senses.wall_distance() + self.0.reach + shape.half.dot(normal).abs();
        let radius = PROBE_RADIUS * shape.radius;
        let (way, speed) = flatten(flatten(body.velocity(), senses.up), normal).normalize_and_length();
        let ahead = if speed > senses.body.skin { way * radius } else { Vec3::ZERO };
        let has_holds = |wall: &Hit| wall.allows.contains(Allows::CLIMB) || wall.allows.contains(Allows::HANG);
        let sphere_hit = senses.sweep(
            Probe::Wall,
            &QueryCapsule::sphere(shape.center + ahead, radius),
            -normal,
            probe_length - radius,
        );
        let sphere_hit = sphere_hit.hit().filter(has_holds).ok_or(ReleaseReason::NothingToHold)?;

        let face_at = |offset: Vec3| senses.ray(Probe::Wall, shape.center + offset, -normal, probe_length);
        let is_confirmed = |face: &Hit| match face.normal.distance(normal) {
            turn if turn < SAME_NORMAL => true,
            // A slide straight down follows the wall's lean, and does not hunt between the sides of a corner.
            _ if ahead == Vec3::ZERO => (face.normal - normal).dot(senses.up).abs() > SAME_NORMAL,
            _ => face_at(2.0 * ahead)
                .is_some_and(|next| next.normal.distance(face.normal) < next.normal.distance(normal)),
        };
        let bridged =
            Hit { point: shape.center - normal * (shape.center - sphere_hit.point).dot(normal), normal, ..sphere_hit };
        let wall = face_at(Vec3::ZERO).filter(|face| has_holds(face) && is_confirmed(face)).unwrap_or(bridged);
        match wall.normal.dot(senses.up) {
            _ if wall.normal.dot(normal) < cos(self.0.max_bend) => Err(ReleaseReason::NothingToHold),
            lean if lean > sin(self.0.max_lean) => Err(ReleaseReason::TooShallow),
            lean if lean < -sin(self.0.max_lean) => Err(ReleaseReason::TooSteep),
            _ => Ok(wall),
        }
    }

    fn may_run(&self, body: &SweptBody, now: &Situation, wall: &Hit) -> bool {
        let up = now.senses.up;
        let wall_velocity = now.senses.inherited_from(wall.surface, wall.point);
        let velocity = body.velocity() + body.carried_velocity() - wall_velocity;
        let (along, speed) = flatten(flatten(velocity, wall.normal), up).normalize_and_length();
        // One wall gives one run until the body lands, or it could be run for ever.
        let is_fresh =
            now.departure.filter(|last| last.action.mode() == Mode::WallRun).is_none_or(|last| match last.reason {
                ReleaseReason::NothingToHold => last.action == Move::WallRun,
                ReleaseReason::JumpedAway => {
                    flatten(last.velocity, up).normalize_or_zero().dot(wall.normal) < -ANOTHER_WALL
                }
                _ => false,
            });
        self.0.run
            && is_fresh
            && speed >= self.0.min_speed
            && velocity.dot(wall.normal) < ANOTHER_WALL * speed
            && now.stick().dot(along) > DEAD_ZONE
            && now.stick().dot(wall.normal) < DEAD_ZONE
    }

    /// The speed up the wall after this step. `lift` is the launch speed at which a run ends at the height that it
    /// began.
    fn rise_after(&self, rising: f32, is_running: bool, now: &Situation) -> f32 {
        let gravity = now.senses.body.gravity;
        let lift = 0.5 * gravity * self.0.gravity_share * self.0.duration;
        let (fastest_fall, free_above) =
            if is_running { (lift, lift) } else { (self.0.slide_speed, -self.0.slide_speed) };
        let rate = match rising {
            _ if rising < -fastest_fall => self.0.braking,
            _ if rising > free_above => gravity,
            _ => gravity * self.0.gravity_share,
        };
        approach(rising, if rising > free_above { free_above } else { -fastest_fall }, rate * now.dt)
    }
}
