//! Testing one candidate of the search for a hold: can the body hold the wall there, hang, stand, or cross to the far
//! side?

use crate::frame::modes::{Move, ReleaseReason};
use crate::math::{flatten, heading};
use crate::motion::{QueryCapsule, Route, SweptBody, find_ground, fit};
use crate::moves::built_in::catch::slide_into_hang;
use crate::moves::{ExitState, Origin, Plan, Scan, Situation};
use crate::query::{Allows, Hit, Probe, SurfaceId, Sweep};
use crate::sense::{Lip, Senses, find_finger_hold, hands_above_center, probe_down, probe_wall};
use glam::{Quat, Vec2, Vec3};

/// The least upward part of a direction that goes up: 45 degrees.
const UPWARD: f32 = 0.7;
/// The spacing of candidates across a top, in radii.
const INWARD_STEP: f32 = 1.3;
/// How many of those steps are tried past the plane of the wall that the body came up.
const STEPS_BEYOND: f32 = 3.0;
/// Lower clamp on a sine or cosine that is used as a divisor: sin 6°.
const MIN_DIVISOR: f32 = 0.1;
/// The cosine within which a face is the one that the body is looking for, and not a side wall: 60 degrees.
const FACES_BODY: f32 = 0.5;
/// The least progress along the stick for a new wall hold, in grid steps, so that no reach ends where it began.
const MIN_GAIN: f32 = 0.8;
/// The shortest duration of an aimed leap, as a fraction of `leap_time`.
const MIN_LEAP_FRACTION: f32 = 0.7;
/// How many steps under its hands the first candidate looks for a lip: down to an eave that the head has met.
const FIRST_LIP_RANGE: f32 = 2.5;
/// The spacing of the heights that ledge probes start from, in probe radii, and the most of them after the first.
const LIP_SPACING: f32 = 5.0;
const MAX_LIP_TRIES: u8 = 8;
/// How far past the body's side the probe for the jut's top goes, in radii: a little over one step out.
const JUT_PROBE_LENGTH: f32 = 0.9;

/// The start pose, axes and options that a search's candidates are tested with.
pub(super) struct SearchContext<'a, 'scene> {
    pub body: &'a SweptBody<'scene>,
    pub now: &'a Situation<'a>,
    pub origin: Option<Origin>,
    /// The body, stood up.
    pub start: QueryCapsule,
    pub inward: Vec3,
    pub right: Vec3,
    /// From `start` to the plane of the wall that the body holds.
    pub depth: f32,
    pub direction: Vec2,
    pub is_leap: bool,
    pub may_stand: bool,
}

/// A swept path for the upright body, in three segments: down or aside, out from the wall, and along it.
pub(super) struct ReachPath {
    pub points: [Vec3; 3],
    pub out: f32,
    pub travel: Vec2,
    pub is_first: bool,
}

pub(super) enum RatedPlan {
    /// The body can go on from there as usual.
    Good(Plan),
    /// It can only hold there, and search again.
    Poor(Plan),
}

/// Where a hold leaves the body.
struct HoldPose {
    center: Vec3,
    rotation: Quat,
    surface: SurfaceId,
    exit: ExitState,
    lip: Option<Lip>,
}

impl<'a, 'scene> SearchContext<'a, 'scene> {
    pub fn new(
        body: &'a SweptBody<'scene>,
        now: &'a Situation<'a>,
        scan: &Scan,
        origin: Option<Origin>,
        start: QueryCapsule,
        inward: Vec3,
    ) -> Self {
        let (senses, shape) = (&now.senses, body.query_capsule());
        let deepest = [shape.lower(), shape.upper()].map(|end| (end - start.center).dot(inward));
        Self {
            body,
            now,
            origin,
            start,
            inward,
            right: senses.body.axes.right_of(inward, senses.up),
            depth: deepest[0].max(deepest[1]).max(0.0) + senses.wall_distance(),
            direction: scan.direction,
            is_leap: scan.is_leap,
            may_stand: now.may_mantle(),
        }
    }

    /// The spacing of candidates along the stick: about one hand-over-hand move.
    pub fn step(&self) -> f32 {
        self.now.senses.capsule.radius
    }

    pub fn goes_up(&self) -> bool {
        self.direction.y > UPWARD
    }

    /// Whether the player is asking for the next lip, from a wall.
    pub fn wants_to_hang(&self) -> bool {
        self.now.input.grab && self.origin == Some(Origin::Wall)
    }

    /// Whether the search is sideways with no jump. It then only transfers between a ledge and a wall.
    pub fn is_side_transfer(&self) -> bool {
        self.direction.y == 0.0 && !self.is_leap
    }

    /// Round an inner corner: from a ledge onto the wall that crosses it, or from a wall onto a ledge.
    pub fn turn_corner(&self) -> Option<Plan> {
        let (senses, at) = (&self.now.senses, self.start);
        let met = senses.sweep(Probe::Wall, &at, self.right * self.direction.x, at.radius).hit()?;
        let (inward, depth) = (heading(-met.normal, senses.up)?, senses.wall_distance() + at.radius);
        let hold = if matches!(self.origin, Some(Origin::Hang(_))) {
            self.now.may_climb().then(|| hold_wall(senses, self.body, at, inward, depth, Vec2::ZERO))??.0
        } else {
            let range = [senses.tuning.limbs.arm_reach; 2];
            self.now.may_hang().then(|| hold_lip(senses, self.body, at, inward, depth, range))??
        };
        self.plan(&ReachPath { points: [at.center; 3], out: 0.0, travel: Vec2::ZERO, is_first: true }, &hold)
    }

    /// A point in the plane of the wall.
    pub fn face(&self) -> Vec3 {
        self.start.center + self.inward * self.depth
    }

    /// A hold on the wall, or else a hang, at the end of `path`.
    pub fn hold(&self, path: &ReachPath) -> Option<RatedPlan> {
        let (senses, reach, at) = (&self.now.senses, self.now.senses.tuning.reach, self.start.at(path.points[2]));
        let is_hanging = matches!(self.origin, Some(Origin::Hang(_)));
        let is_side_transfer = self.is_side_transfer();
        if !is_side_transfer && !self.is_leap && reach.jut == 0.0 {
            return None;
        }
        let along = self.body.head_up();
        let lean = path.travel.y.max(0.0) * along.dot(self.inward).max(0.0) / along.dot(senses.up).max(MIN_DIVISOR);
        // Going down, probe as deep as the largest jut that it could have climbed past, so that there is always a way
        // back.
        let set_back = if self.direction.y < 0.0 { reach.jut.max(reach.leap_jut) } else { reach.jut.max(self.step()) };
        let depth = path.out + self.depth + lean.min(reach.height) + set_back;

        let may_climb = self.now.may_climb() && (!is_side_transfer || is_hanging);
        let on_wall = may_climb.then(|| hold_wall(senses, self.body, at, self.inward, depth, self.direction)).flatten();
        let onward = self.right * self.direction.x + senses.up * self.direction.y;
        let on_wall =
            on_wall.filter(|(hold, _)| (hold.center - self.body.center()).dot(onward) > MIN_GAIN * self.step());
        if let Some((hold, true)) = &on_wall {
            return self.plan(path, hold).map(RatedPlan::Good);
        }
        // A ladder is climbed as far as it can be held.
        let on_wall =
            on_wall.filter(|(hold, _)| senses.ladder(hold.surface).is_none() || Some(hold.surface) != self.body.held());
        let is_within_arms = path.out > 0.0 || path.travel.length() <= senses.tuning.limbs.arm_reach;
        let may_hang = self.now.may_hang()
            && (self.is_leap || if is_side_transfer { !is_hanging } else { self.goes_up() && is_within_arms });
        let range = match () {
            _ if self.direction.y.abs() < UPWARD => [senses.tuning.limbs.arm_reach; 2],
            _ if path.is_first && path.out > 0.0 => [FIRST_LIP_RANGE * self.step(), 0.5 * self.step()],
            _ => [0.5 * self.step(); 2],
        };
        let is_new = |hold: &HoldPose| hold.center.distance(self.start.center) > self.step() - senses.body.skin;
        let hang =
            may_hang.then(|| hold_lip(senses, self.body, at, self.inward, depth, range)).flatten().filter(is_new);
        let is_good = is_side_transfer && hang.is_some();
        let plan = self.plan(path, &hang.or(on_wall.filter(|_| self.goes_up() || self.is_leap).map(|poor| poor.0))?)?;
        Some(if is_good { RatedPlan::Good(plan) } else { RatedPlan::Poor(plan) })
    }

    /// Moves `steps` inward over the top at the end of `path`, to stand there or to hold its far side. Also returns
    /// whether another step is worth trying.
    pub fn cross(&self, path: &ReachPath, steps: u8) -> (Option<Plan>, bool) {
        let (senses, config) = (&self.now.senses, self.now.senses.tuning.ledge);
        let (mut over, step) = (self.start.at(path.points[2]), INWARD_STEP * self.step());
        let (first, to_wall) = (senses.wall_distance() + config.landing_inset, path.out + self.depth);
        let length = first + f32::from(steps) * step;
        let is_clear = senses.advance(Probe::Route, &mut over, self.inward, length) == Sweep::Clear;
        let advanced = (over.center - path.points[2]).dot(self.inward);
        if advanced < 0.5 * self.step() || !self.may_stand {
            return (None, false);
        }
        let is_beyond = advanced > to_wall + self.step();
        let may_cross = senses.tuning.reach.crosses_thin_tops;
        // A search that is yawed along the wall can go this far without crossing anything, so check that it has.
        let low = self.start.at(path.points[1]);
        let has_passed_a_top = || !senses.has_clear_path(Probe::Route, &low, low.center + self.inward * advanced);
        let is_allowed = |soles: Vec3| match senses.rise(senses.soles(&self.start), soles) > senses.body.step_height {
            true => senses.tuning.reach.jut > 0.0,
            false => is_beyond && may_cross && has_passed_a_top(),
        };
        let hold = stand(senses, self.body, over, self.inward).filter(|(_, soles)| is_allowed(*soles));
        // From the ground, a parapet over a drop is a barrier unless the player holds `request`.
        let may_hold = is_beyond && may_cross && (self.origin.is_some() || self.now.input.request);
        let hold = hold.map(|(hold, _)| hold).or_else(|| may_hold.then(|| self.far_side(over, advanced)).flatten());
        let plan = hold.and_then(|hold| self.plan_via(path, Some(over.center), &hold));
        (plan, is_clear && length < to_wall + config.landing_inset + STEPS_BEYOND * step)
    }

    /// Lowers `over`, which has moved `advanced` across a top, and grabs the top's far side.
    fn far_side(&self, mut over: QueryCapsule, advanced: f32) -> Option<HoldPose> {
        let (senses, from, outward) = (&self.now.senses, over, -self.inward);
        senses.advance(Probe::Route, &mut over, -senses.up, senses.tuning.ledge.hang_height + 0.5 * self.step());
        let on_wall = || {
            hold_wall(senses, self.body, over, outward, advanced, Vec2::NEG_Y).filter(|&(_, can_climb_on)| can_climb_on)
        };
        let hold = self.now.may_climb().then(on_wall).flatten().map(|hold| hold.0);
        let hang = || hold_lip(senses, self.body, over, outward, advanced, [self.step(); 2]);
        let hold = hold.or_else(|| self.now.may_hang().then(hang).flatten())?;
        // A route has too few points to include the lowered position, so the straight line to the hold must be clear.
        let is_direct =
            senses.has_clear_path(Probe::Route, &QueryCapsule::sphere(from.center, from.radius), hold.center);
        is_direct.then_some(hold)
    }

    fn plan(&self, path: &ReachPath, hold: &HoldPose) -> Option<Plan> {
        self.plan_via(path, None, hold)
    }

    fn plan_via(&self, path: &ReachPath, over: Option<Vec3>, hold: &HoldPose) -> Option<Plan> {
        let (senses, [low, clear, level]) = (&self.now.senses, path.points);
        let is_clear = |from: Vec3, to: Vec3| senses.has_clear_path(Probe::Route, &self.start.at(from), to);
        let is_upright = self.body.would_be_upright(hold.rotation);
        let is_direct = over.is_none() && is_upright && is_clear(clear, hold.center);
        let before = [Some(low), Some(clear), (!is_direct).then_some(level)];
        let mut route = Route::starting_at(self.body.center());
        for point in before.into_iter().flatten() {
            route = if point.distance(route.end()) > senses.body.skin { route.to(point).ok()? } else { route };
        }
        route = route.across_to(over.unwrap_or(hold.center)).ok()?;
        route = if over.is_some() { route.to(hold.center).ok()? } else { route };

        let (tuning, is_far_side) =
            (senses.tuning, (hold.rotation * senses.body.axes.forward()).dot(self.inward) < 0.0 && over.is_some());
        let leap_fraction = (route.length() / tuning.wall.leap_distance.max(senses.slop)).max(MIN_LEAP_FRACTION);
        let (action, duration) = match () {
            _ if is_far_side => (Move::Cross, route.length() / tuning.reach.speed),
            _ if self.is_leap => (Move::AimedLeap, leap_fraction * tuning.wall.leap_time),
            _ => (Move::Reach, (route.length() / tuning.reach.speed).max(tuning.wall.attach_time)),
        };
        let mut plan = Plan::new(action, route, hold.rotation, duration, hold.surface).with_exit(hold.exit);
        plan.lip =
            hold.lip.or_else(|| (path.out > 0.0 || over.is_some()).then(|| self.edge_passed(path, over)).flatten());
        plan.origin = self.origin.filter(|_| !self.is_leap);
        Some(plan)
    }

    /// The top of whatever stands out furthest on the way, for the hands.
    fn edge_passed(&self, path: &ReachPath, over: Option<Vec3>) -> Option<Lip> {
        let (senses, [_, clear, level]) = (&self.now.senses, path.points);
        let (length, origin) = (self.start.radius + (JUT_PROBE_LENGTH * self.step()), level + self.start.half);
        let length =
            if over.is_some() && path.out == 0.0 { length.max(self.depth + senses.probe_radius()) } else { length };
        let top = probe_down(senses, origin, self.inward, length, senses.rise(clear, origin)).hit()?;
        let side = senses.ray(
            Probe::Ledge,
            origin + senses.up * (senses.rise(origin, top.point) - senses.probe_radius()),
            self.inward,
            length,
        );
        let point = top.point + side.map_or(Vec3::ZERO, |side| flatten(side.point - top.point, senses.up));
        Some(Lip::new(point, self.inward, if senses.is_walkable(top.normal) { top.normal } else { senses.up }))
    }
}

/// A hold on a face within `depth` of `at`, and whether a climb can go on from it along `direction`.
fn hold_wall(
    senses: &Senses,
    body: &SweptBody,
    at: QueryCapsule,
    inward: Vec3,
    depth: f32,
    direction: Vec2,
) -> Option<(HoldPose, bool)> {
    let (bump, distance) = (senses.tuning.wall.bump_height + senses.body.skin, senses.wall_distance());
    let mut touching = at;
    let met = senses.advance(Probe::Route, &mut touching, inward, depth - at.radius).hit()?;
    let hold = |shape: &QueryCapsule, rotation: Quat, travel: Vec2| {
        let grip = probe_wall(senses, shape, rotation, travel).ok()?;
        senses.check_angle(grip.normal, senses.tuning.wall.enter_angle).ok()?;
        Some(HoldPose {
            center: shape.center,
            rotation,
            surface: grip.surface,
            exit: ExitState::Wall(grip.normal),
            lip: None,
        })
    };
    let lying_on = |face: Hit| {
        let along = heading(senses.up, face.normal)?;
        let rotation = senses.body.axes.orient(-face.normal, along);
        let shape = body.query_capsule_at(face.point, rotation);
        let shape =
            fit(senses, shape.at(face.point + face.normal * (distance + shape.half.dot(face.normal).abs())), bump)?;
        // Aligning to a slope moves the centre in from the upright contact. Allow that much, plus a bump, and no more.
        let slack =
            2.0 * at.half.dot(face.normal).abs() / flatten(face.normal, senses.up).length().max(MIN_DIVISOR) + bump;
        let is_near = shape.center.distance(touching.center) <= slack
            && senses.has_clear_path(Probe::Route, &QueryCapsule::sphere(touching.center, at.radius), shape.center);
        let onward = senses.body.axes.right_of(-face.normal, along) * direction.x + along * direction.y;
        let goes_on = || {
            senses
                .ray(Probe::Wall, shape.center + along * at.half.length(), -face.normal, distance + 2.0 * bump)
                .is_some()
                && (direction.y < 0.0 || senses.has_clear_path(Probe::Route, &shape, shape.center + onward * at.radius))
        };
        (is_near && goes_on()).then(|| hold(&shape, rotation, direction)).flatten()
    };
    let face = senses.ray(Probe::Wall, at.center, inward, depth).filter(|face| {
        senses.check_climbable(face).is_ok()
            && heading(-face.normal, senses.up).is_some_and(|facing| facing.dot(inward) > FACES_BODY)
    });
    if let Some(good) = face.and_then(lying_on) {
        return Some((good, true));
    }
    let backed_off = at.at(touching.center - inward * senses.wall_gap().min(met.distance));
    hold(&backed_off, body.facing(inward), Vec2::ZERO)
        .filter(|_| met.allows.contains(Allows::CLIMB))
        .map(|poor| (poor, false))
}

/// A hang from a lip within `depth` of `at`. `range` is how far `[under, over]` its hands to look.
fn hold_lip(
    senses: &Senses,
    body: &SweptBody,
    at: QueryCapsule,
    inward: Vec3,
    depth: f32,
    range: [f32; 2],
) -> Option<HoldPose> {
    let (lip, surface) = lip_near(senses, at.center, inward, depth, range)?;
    let center = slide_into_hang(senses, at, &lip).ok()?;
    Some(HoldPose { center, rotation: body.facing(inward), surface, exit: ExitState::Hang, lip: Some(lip) })
}

/// The highest lip within `range` under and over the hands of a body at `center`.
pub(super) fn lip_near(
    senses: &Senses,
    center: Vec3,
    inward: Vec3,
    depth: f32,
    [under, over]: [f32; 2],
) -> Option<(Lip, SurfaceId)> {
    let (up, probe_radius, hands) = (senses.up, senses.probe_radius(), center + senses.up * hands_above_center(senses));
    let [low, high] = [hands - up * (under + probe_radius), hands + up * (over + 2.0 * probe_radius)];
    let arms = QueryCapsule { center: low.midpoint(high), half: (high - low) * 0.5, radius: probe_radius };
    let face = senses.sweep(Probe::Ledge, &arms, inward, depth).hit()?;
    let column = high + inward * (face.distance - probe_radius);
    // From the top down, for a lip with something close over it.
    let tries = ((senses.rise(low, high) / (LIP_SPACING * probe_radius)) as u8).min(MAX_LIP_TRIES) + 1;
    (0..tries).find_map(|index| {
        let lowered = senses.rise(low, high) * f32::from(index) / f32::from(tries);
        find_finger_hold(senses, column - up * lowered, face.point, inward, senses.rise(low, high) - lowered).ok()
    })
}

/// A standing pose on the top under `over`, if that is at least `min_top_depth` deep, and the position of the soles.
fn stand(senses: &Senses, body: &SweptBody, mut over: QueryCapsule, inward: Vec3) -> Option<(HoldPose, Vec3)> {
    let (config, soles) = (senses.tuning.ledge, senses.soles(&over));
    let ground = find_ground(senses, &mut over, config.vault_drop, soles, Vec3::ZERO).filter(|on| !on.is_perched())?;
    let is_floor_at = |side: f32| {
        let origin = over.lower() + inward * (side * 0.5 * config.min_top_depth);
        let below = senses.ray(Probe::Ground, origin, -senses.up, 2.0 * over.radius + config.min_top_depth);
        below.is_some_and(|below| senses.is_floor(&below) && below.allows.contains(Allows::MANTLE))
    };
    let exit = ExitState::Stand { velocity: Vec3::ZERO, reason: ReleaseReason::Finished };
    let hold =
        HoldPose { center: over.center, rotation: body.facing(inward), surface: ground.surface, exit, lip: None };
    (is_floor_at(-1.0) && is_floor_at(1.0)).then_some((hold, senses.soles(&over)))
}
