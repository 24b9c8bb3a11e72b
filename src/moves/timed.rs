//! Following a plan: attaching, catching, mantling, vaulting, reaching, climbing down and standing up.

use super::holds::Holds;
use super::input::Drive;
use super::maneuver::{Maneuver, Next, Rules, Start};
use super::plan::{ExitState, Origin, Plan};
use super::profile::{Commitment, Contacts, Easing, Profile};
use super::situation::Situation;
use super::status::{Status, Timing};
use crate::body::space::Pose;
use crate::frame::modes::{Move, Phase, Refusal, ReleaseReason};
use crate::math::smoothing::{hermite, smoothstep};
use crate::math::{angle_between_rotations, inverse_lerp_clamped};
use crate::motion::{Carried, Guide, Motion, QueryCapsule, Route, SweptBody};
use crate::sense::{Lip, Senses, hang_center, probe_wall};
use glam::{Quat, Vec2, Vec3, Vec4};

/// Peak speed / mean speed along the route, with some margin: when eased, and when linear.
const PEAK_SPEED_RATIO: f32 = 1.6;
const PEAK_LINEAR_SPEED_RATIO: f32 = 1.1;
/// The largest start speed / mean speed that keeps the peak within [`PEAK_SPEED_RATIO`].
const MAX_START_TANGENT: f32 = 1.5;
/// The shortest move, in seconds, so that rates stay finite.
const MIN_DURATION: f32 = 1e-3;
/// The fraction of the route at which its initial direction is sampled, to skip any short first segment.
const HEADING_SAMPLE: f32 = 0.1;
/// Fractions of a step's distance budget (`max_speed × dt`): for depenetration after a turn, and for following a clip.
const TURN_PUSH_FRACTION: f32 = 0.7;
const CLIP_FRACTION: f32 = 0.9;
/// A step that moves further than this × its budget, including depenetration, is discarded.
const MAX_OVERSPEED: f32 = 1.05;
/// Progress within this of 1 snaps to 1, so that rounding does not add a frame.
const PROGRESS_ROUNDING: f32 = 1e-5;
/// Bisection steps to invert the easing curve to within 1e-6.
const BISECTIONS: usize = 20;
/// The fraction of the last step's unused budget that a running exit may travel. The rest is for the ground snap.
const OVERSHOOT_FRACTION: f32 = 0.5;
/// The budget that a climb step may need, with turning and the standoff, as a multiple of its travel.
const CLIMB_HEADROOM: f32 = 4.0;

/// The distance from the route's end to the hang position, in radii, at which the hang is abandoned: twice what the
/// arms can absorb.
const MAX_HANG_ERROR: f32 = 1.4;
/// How long a tuck takes, in seconds: less than the run-up to a vault.
const TUCK_TIME: f32 = 0.12;
/// The stick deflection that reverses a plan.
const PULL_BACK: f32 = 0.5;

/// A move defined by a planner alone: a function from the body and the situation to a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timed<Planner>(pub Planner);

/// A [`Plan`] under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct TimedState {
    pub(crate) kind: Move,
    pub(crate) route: Route,
    /// The start and end rotations.
    pub(crate) turn: [Quat; 2],
    pub(crate) duration: f32,
    pub(crate) progress: f32,
    /// The start and end tangents of the easing curve: speed / mean speed.
    pub(crate) end_tangents: [f32; 2],
    pub(crate) lip: Option<Lip>,
    pub(crate) exit: ExitState,
    pub(crate) tuck: Option<f32>,
    pub(crate) origin: Option<Origin>,
    pub(crate) profile: Profile,
}

type Planner = fn(&SweptBody, &Situation) -> Result<Plan, Refusal>;

/// Follows any plan, whichever planner made it, and starts none.
pub(super) const FOLLOWER: Timed<Planner> = Timed(|_, _| Err(Refusal::NotWanted));

impl<Planner: Fn(&SweptBody, &Situation) -> Result<Plan, Refusal>> Maneuver for Timed<Planner> {
    type State = TimedState;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<TimedState>, Refusal> {
        self.0(body, now).map(|plan| TimedState::start(&plan, body, &now.senses))
    }

    fn step(&self, transit: &mut TimedState, body: &mut SweptBody, now: &mut Situation) -> Next {
        transit.follow(body, now)
    }

    fn holds(&self, transit: &TimedState, body: &SweptBody) -> Holds {
        if transit.profile.contacts != Contacts::Lip {
            return transit.reaching_holds(body);
        }
        match (transit.lip, transit.exit) {
            (Some(lip), _) => Holds::Crossing { lip, action: transit.kind },
            (None, ExitState::Wall(_)) => Holds::Wall { leaping: false },
            (None, _) => Holds::None,
        }
    }

    fn rules(&self, transit: &TimedState, body: &SweptBody, now: &Situation) -> Rules {
        let commitment = transit.profile.commitment;
        let permitted = match transit.exit {
            ExitState::Wall(_) => now.may_climb(),
            ExitState::Hang => now.may_hang(),
            ExitState::Stand { .. } if commitment == Commitment::None => true,
            ExitState::Stand { .. } => return Rules::COMMITTED,
        };
        let rules = if commitment == Commitment::Full { Rules::COMMITTED } else { Rules::FIRM };
        rules.with_permitted(permitted).with_push_off(-body.forward())
    }

    fn status(&self, transit: &TimedState) -> Status {
        let mut timing = Timing::new(transit.progress, transit.duration);
        timing.phase = transit.route.phase(transit.route_fraction());
        timing.lip = transit.lip.map(|lip| lip.point);
        timing.end = Some(Pose::new(transit.route.end(), transit.turn[1]));
        Status::of(transit.kind).with_timing(timing)
    }
}

impl Carried for TimedState {
    fn carry(&mut self, motion: &Motion) {
        self.route.carry(motion);
        self.turn = self.turn.map(|rotation| motion.rotation(rotation));
        self.lip.carry(motion);
        if let Some(Origin::Hang(lip)) = &mut self.origin {
            lip.carry(motion);
        }
        if let ExitState::Stand { velocity: vector, .. } | ExitState::Wall(vector) = &mut self.exit {
            *vector = motion.vector(*vector);
        }
    }
}

/// Grabs the hold that a reversed plan started from. Until now the body was attached to the destination's surface.
fn return_to(origin: Origin, body: &mut SweptBody, senses: &Senses) -> Next {
    let (surface, next) = match origin {
        Origin::Wall => {
            let grip = probe_wall(senses, &body.query_capsule(), body.rotation(), Vec2::ZERO).ok();
            (
                grip.map(|grip| grip.surface),
                Next::Climb { normal: -body.forward(), velocity: Vec2::ZERO, spare_time: None },
            )
        }
        Origin::Hang(lip) => {
            let fingers = QueryCapsule::sphere(lip.point, senses.capsule.radius);
            (senses.overlap(&fingers).map(|touched| touched.surface), Next::Hang(lip))
        }
    };
    surface.map_or(Next::fall(ReleaseReason::NothingToHold), |surface| {
        body.hold(surface);
        next
    })
}

impl TimedState {
    /// The initial state for `plan`.
    pub(crate) fn start(plan: &Plan, body: &SweptBody, senses: &Senses) -> Start<Self> {
        let Plan { action: kind, route, rotation, lip, exit, tuck, origin, profile, .. } = *plan;
        let (length, is_linear) = (route.length(), profile.easing == Easing::Linear || plan.exits_running());
        let turn = angle_between_rotations(body.rotation(), rotation) / profile.turn.main_fraction();
        let duration = (plan.duration.max(MIN_DURATION))
            .max(length * if is_linear { PEAK_LINEAR_SPEED_RATIO } else { PEAK_SPEED_RATIO } / senses.tuning.max_speed)
            .max(turn * PEAK_SPEED_RATIO / senses.tuning.max_turn_rate);
        // Set off at the speed that the body already has along the route.
        let heading = (route.point(HEADING_SAMPLE, 0.0) - body.center()).normalize_or_zero();
        let start_tangent =
            (body.velocity().dot(heading) * duration / length.max(senses.slop)).clamp(0.0, MAX_START_TANGENT);
        let start_tangent = if profile.easing == Easing::Launched { MAX_START_TANGENT } else { start_tangent };
        let end_tangents = if is_linear { [1.0; 2] } else { [start_tangent, 0.0] };
        let is_far_way_round = profile.turn.upright_by.is_some() && body.rotation().dot(rotation) < 0.0;
        let turn = [body.rotation(), if is_far_way_round { -rotation } else { rotation }];
        Start::new(Self { kind, route, turn, duration, progress: 0.0, end_tangents, lip, exit, tuck, origin, profile })
            .holding(plan.surface)
    }

    /// The eased fraction of the route covered, from 0 to 1.
    fn route_fraction(&self) -> f32 {
        hermite(self.progress, self.end_tangents)
    }

    /// The inverse of the easing curve, searched from the present progress on.
    fn progress_at(&self, t: f32) -> f32 {
        let bisect = |(low, high): (f32, f32), _| {
            let middle = 0.5 * (low + high);
            if hermite(middle, self.end_tangents) < t { (middle, high) } else { (low, middle) }
        };
        (0..BISECTIONS).fold((self.progress, 1.0), bisect).1
    }

    /// The holds during a reach: the hands go to the edge first, then on to the wall above as the body moves in.
    fn reaching_holds(&self, body: &SweptBody) -> Holds {
        let is_in_the_air =
            matches!(self.profile.contacts, Contacts::HoldToHold { airborne_until } if self.progress < airborne_until);
        let crosses = self.profile.crosses();
        let Some(lip) = self.lip else { return Holds::Wall { leaping: is_in_the_air } };
        let lip = if crosses { self.nearer_edge(lip, body) } else { lip };
        let (to_lip, phase) = (lip.point - body.query_capsule().upper(), self.route.phase(self.route_fraction()));
        let is_behind = to_lip.dot(body.forward()) < 0.5 * body.capsule().radius;
        let is_under_lip = to_lip.dot(body.up()) > 0.0;
        let hanging = Holds::Ledge { lip, braced: true, leaping: is_in_the_air || is_behind };
        match self.exit {
            ExitState::Wall(_) if crosses && phase == Phase::Land && is_under_lip => Holds::Wall { leaping: false },
            ExitState::Wall(_) if !crosses && phase != Phase::Approach => Holds::Wall { leaping: false },
            ExitState::Hang if !crosses => hanging,
            _ if is_under_lip => hanging,
            _ => Holds::Crossing { lip, action: self.kind },
        }
    }

    /// `lip`, or once the body is past the middle of a thin top, the far edge with `inward` reversed.
    fn nearer_edge(&self, lip: Lip, body: &SweptBody) -> Lip {
        let [start, end] = [self.route.points[0], self.route.end()].map(|point| (point - lip.point).dot(lip.inward));
        // Assume that both ends of the route are equally far from their edges, so the top's depth = far + near.
        let (near, far) = (start.min(end), start.max(end));
        let depth = (far + near).max(0.0);
        let is_past = (body.center() - lip.point).dot(lip.inward) > 0.5 * depth;
        if is_past { Lip { point: lip.point + lip.inward * depth, inward: -lip.inward, ..lip } } else { lip }
    }

    fn rotation(&self, body: &SweptBody) -> Quat {
        let ([from, to], turn) = (self.turn, self.profile.turn);
        let Some(upright_by) = turn.upright_by else {
            let [start, end] = turn.window;
            return from.slerp(to, smoothstep(inverse_lerp_clamped(start, end, self.progress))).normalize();
        };
        // Nlerp with a fixed sign. Slerp takes the shorter arc, which rounding could flip from step to step in a half
        // turn.
        let toward = |from: Quat, to: Quat, [start, end]: [f32; 2]| {
            let to = if to.dot(self.turn[1]) < 0.0 { -to } else { to };
            let t = smoothstep(inverse_lerp_clamped(start, end, self.progress));
            Quat::from_vec4(Vec4::from(from).lerp(to.into(), t).normalize_or(to.into()))
        };
        let upright = from.slerp(body.upright(from), smoothstep(self.progress / upright_by));
        let upright = turn.about_face.map_or(upright, |window| toward(upright, body.upright(to), window));
        toward(upright, to, turn.window)
    }

    /// The hold to go back to, while the stick is pulled against the way that the move set off.
    fn retreat(&self, now: &Situation) -> Option<Origin> {
        let way = self.route.end() - self.route.points[0];
        let sinks = !self.profile.crosses() && matches!(self.exit, ExitState::Wall(_)) && way.dot(now.senses.up) < 0.0;
        let is_pulled_back = now.input.wall_movement.y * if sinks { 1.0 } else { -1.0 } > PULL_BACK;
        let has_come_over = self.profile.crosses() && self.route.phase(self.route_fraction()) == Phase::Land;
        self.origin.filter(|_| is_pulled_back && !has_come_over && now.input.drive == Drive::Time)
    }

    fn follow(&mut self, body: &mut SweptBody, now: &mut Situation) -> Next {
        if let Some(height) = self.tuck {
            let rate = (now.senses.body.capsule.height - height).abs() / TUCK_TIME;
            body.tuck((body.capsule().height - rate * now.dt).max(height));
        }
        if self.profile.commitment == Commitment::None {
            now.tire(now.senses.tuning.stamina.moving_drain * now.dt);
        }
        let (tuning, start, retreat) = (now.senses.tuning, body.query_capsule(), self.retreat(now));
        let (budget, mut spare_time) = (tuning.max_speed * now.dt, 0.0);
        match retreat {
            Some(_) => self.progress = (self.progress - now.dt / self.duration).max(0.0),
            None => spare_time = self.make_progress(now, budget),
        }

        // Gravity, or the lip, may have turned so far that the route no longer ends under it.
        let is_off_target =
            |lip: Lip| hang_center(&now.senses, &lip).distance(self.route.end()) > MAX_HANG_ERROR * start.radius;
        if self.exit == ExitState::Hang && !now.clings() && self.lip.is_some_and(is_off_target) {
            return Next::fall(ReleaseReason::TooSteep);
        }
        // The surface may have tilted, or the up axis turned, since this was planned.
        if !matches!(self.exit, ExitState::Wall(_)) && !body.would_be_upright(self.turn[1]) {
            self.turn[1] = body.upright(self.turn[1]);
        }
        let mut moved = *body;
        moved.turn(self.rotation(body), tuning.max_turn_rate * now.dt, TURN_PUSH_FRACTION * budget);
        let goal = self.route.point(self.route_fraction(), body.capsule().radius);
        let delta = start.center + (goal - start.center).clamp_length_max(budget) - moved.center();
        // A reach may round the edge of a one-sided face, whose back a host's sweep can miss, so test for overlap too.
        let is_clear = moved.slide(delta, Guide::Free).is_some()
            && (self.profile.contacts != Contacts::Lip)
                .then(|| now.senses.overlap(&moved.query_capsule()))
                .flatten()
                .is_none_or(|overlap| moved.slide(overlap.normal * now.senses.slop, Guide::Free).is_some());
        if is_clear && moved.center().distance(start.center) <= MAX_OVERSPEED * budget {
            *body = moved;
        }

        if body.center().distance(goal) > 2.0 * start.radius {
            Next::fall(ReleaseReason::Blocked)
        } else if let Some(origin) = retreat.filter(|_| self.progress == 0.0) {
            return_to(origin, body, &now.senses)
        } else if self.progress >= 1.0 {
            self.arrive(body, now, spare_time, budget - body.center().distance(start.center))
        } else {
            Next::Continue
        }
    }

    /// Advances `progress`. Returns the time left over if the move ends in this step, in seconds.
    fn make_progress(&mut self, now: &Situation, budget: f32) -> f32 {
        let (length, max_distance) = (self.route.length().max(now.senses.slop), CLIP_FRACTION * budget);
        let further_by = |distance: f32| self.progress_at(self.route_fraction() + distance / length);
        let reached = match if self.profile.has_clip { now.input.drive } else { Drive::Time } {
            Drive::Time => self.progress + now.dt / self.duration,
            Drive::Progress(progress) => progress.max(self.progress).min(further_by(max_distance)),
            Drive::Displacement(motion) if motion == Vec3::ZERO => self.progress,
            Drive::Displacement(motion) => further_by((motion.length() * now.dt / now.frame_dt).min(max_distance)),
        };
        self.progress = if reached > 1.0 - PROGRESS_ROUNDING { 1.0 } else { reached };
        (reached - 1.0).max(0.0) * self.duration
    }

    fn arrive(&self, body: &mut SweptBody, now: &Situation, spare_time: f32, spare_distance: f32) -> Next {
        match self.exit {
            ExitState::Hang => self.lip.map_or(Next::fall(ReleaseReason::NothingToHold), Next::Hang),
            ExitState::Wall(normal) => {
                let has_room = spare_distance > now.senses.tuning.wall.speed * spare_time * CLIMB_HEADROOM;
                let spare_time = (spare_time > 0.0 && has_room).then_some(spare_time);
                Next::Climb { normal, velocity: Vec2::ZERO, spare_time }
            }
            ExitState::Stand { velocity, reason } => {
                // Spend the leftover time moving on, so that a running exit does not lose part of a frame.
                let overshoot = (velocity * spare_time).clamp_length_max(OVERSHOOT_FRACTION * spare_distance.max(0.0));
                let mut further = *body;
                let went_on = overshoot != Vec3::ZERO && further.slide(overshoot, Guide::Free).is_some();
                if went_on && further.land(overshoot.length(), velocity).is_some() {
                    *body = further;
                } else {
                    body.land(0.5 * now.senses.body.skin, velocity);
                }
                Next::Release { reason, velocity }
            }
        }
    }
}
