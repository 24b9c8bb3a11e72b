//! Choosing each hand's and foot's IK target, and the rays that find it.

use super::context::LimbContext;
use super::posture::Trunk;
use crate::figure::rig::sign_of;
use crate::frame::modes::Move;
use crate::math::{flatten, inverse_lerp_clamped, power, sqrt};
use crate::moves::{Contact, Holds};
use crate::query::{Allows, Hit, Probe, Sweep};
use crate::sense::Lip;
use glam::Vec3;

/// The height of a wall hold above the shoulder (hand) and the hip (foot), in limb lengths.
const RAISE: [f32; 2] = [0.52, -0.58];
/// An arm's greatest extension on a high hold, as a fraction of its length.
const MAX_ARM_EXTENSION: f32 = 0.95;
/// How much higher one diagonal pair rests, and the other lower, in limb lengths.
const STAGGER: f32 = 0.13;
/// How much lower a foot is on a ladder, where the knee has to pass in front of the body.
const LADDER_DROP: f32 = 0.12;
/// Like [`RAISE`], for the two fallback holds on the centre line: a hand's, then a foot's.
const FALLBACK_RAISE: [[f32; 2]; 2] = [[0.25, -0.3], [-0.6, -0.15]];
/// How far outside its shoulder (hand) or hip (foot) a hold is, in limb lengths.
const SPREAD: [f32; 2] = [0.14, 0.1];
/// How far behind its shoulder a hand on a top may be, in arm reaches.
const HAND_BEHIND: f32 = 0.15;
/// The furthest from the body's axis that a foot holds a wall, in leg reaches. Further out the legs hang.
const MAX_FOOT_DEPTH: f32 = 0.6;
/// How far over its hip a foot can be, in leg reaches.
const HIGHEST_FOOT: f32 = 0.05;
/// The radius of the sphere cast that finds a rung, in arm reaches: too big to pass between two. It starts
/// `RUNG_SPREAD` of the way out from the centre line, to be inside the rails.
const RUNG_PROBE: f32 = 0.22;
const RUNG_SPREAD: f32 = 0.45;
/// The furthest from the centre line that a rung is held, in leg reaches.
const INSIDE_RAILS: f32 = 0.125;
/// How far over and under its aim a limb looks for a rung, in leg reaches: half of their spacing.
const RUNG_RANGE: f32 = 0.18;
/// How far past its rung the tip of a toe is, in leg reaches, so that the ball of the foot is on it.
const OVER_RUNG: f32 = 0.05;
/// How far ahead of its joint a limb with no hold centres its overlap test, in limb lengths.
const OVERLAP_AHEAD: f32 = 0.15;
/// How far under its hip a foot centres that test, in leg reaches.
const OVERLAP_BELOW: f32 = 0.55;
/// The foot that goes first over a lip.
const LEADING_FOOT: usize = 3;
/// While getting onto a wall, the other foot stays on the floor until this progress.
const PUSHES_UNTIL: f32 = 0.85;
/// How high the leading foot can step, in leg reaches.
const MAX_STEP_UP: f32 = 0.45;
/// How far in from the lip its toe lands, in leg reaches.
const STEP_UP_INSET: f32 = 0.26;
/// How far ahead of the hips the toe of a foot that holds nothing is, in leg reaches.
const FREE_TOE: f32 = 0.16;
/// The furthest ahead that such a toe is, in capsule radii, to stay inside the collider.
const MAX_FREE_TOE: f32 = 0.7;
/// How far it is from the centre line, in hip widths, to keep the feet just apart.
const FREE_SPREAD: f32 = 0.55;
/// How far past a lip a free foot is back down, in capsule radii.
const CROSSED: f32 = 1.5;
/// A free foot's lift at the edge = this + clamp(lip height over the root, 0, [`MAX_EXTRA_LIFT`]), in capsule radii.
const EDGE_LIFT: f32 = 0.2;
const MAX_EXTRA_LIFT: f32 = 0.5;
/// In a leap: how far the left and the right toe are from their hips, in leg reaches.
const LEAP_LEG_EXTENSION: [f32; 2] = [0.97, 0.74];
/// How far the legs trail behind the leap's direction, for each unit that they hang down.
const LEAP_TRAIL: f32 = 0.6;
/// How much further ahead than usual a leap's hands go with no wall there, in arm reaches.
const LEAP_HAND_LEAD: f32 = 0.3;
/// How far a hold leads the body at full speed, in strides: half of the distance covered while it grips.
const LEAD: f32 = 0.35;
/// How far into the wall the fallbacks aim, in wall distances, so that they find a pillar's curved face.
const FALLBACK_DEPTH: f32 = 0.3;
/// The least cosine between the body's facing and a lip's inward direction for a hand to go on it: 60 degrees.
const FACES_LIP: f32 = 0.5;
/// The fraction of a limb's length that holds are searched within, so that a new hold is not at once too far.
const SEARCH_FRACTION: f32 = 0.98;
/// How far over and under a lip its top is looked for, in fist radii.
const TOP_RANGE: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
/// What kind of hold a limb should look for.
pub(super) enum Hold {
    Wall,
    Lip(Lip),
    /// A contact that the move specifies.
    At(Contact),
    /// No hold, but the limb is still posed, as if for a surface with this normal.
    Air(Vec3),
    /// The nearest surface, or else as [`Air`](Self::Air).
    Near(Vec3),
    /// As [`Air`](Self::Air), but it first keeps its last hold until that is out of range.
    PushOff(Vec3),
}

/// Where one limb should be in this frame, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct LimbGoal {
    pub hold: Option<Hold>,
    /// Its shoulder or hip.
    pub joint: Vec3,
    /// From there to the palm or toe, at full extension.
    pub length: f32,
    /// Where it looks for a hold first: its rest position, plus a lead along the body's velocity.
    pub aim: Vec3,
    /// The aims to fall back on, in order. The last is on the body's centre line.
    fallbacks: [Vec3; 2],
    pub is_hand: bool,
    /// The body's forward and up, and the point on its axis that is level with the joint.
    forward: Vec3,
    up: Vec3,
    axis: Vec3,
}

impl LimbGoal {
    /// Clamps `point` to the limb's range, and a foot to about hip height.
    pub fn clamp_to_range(&self, point: Vec3) -> Vec3 {
        let too_high =
            if self.is_hand { 0.0 } else { ((point - self.axis).dot(self.up) - HIGHEST_FOOT * self.length).max(0.0) };
        self.joint + (point - self.up * too_high - self.joint).clamp_length_max(self.length)
    }

    pub fn aimed(&self, aim: Vec3, hold: Option<Hold>) -> Self {
        Self { aim, hold, ..*self }
    }

    /// Aimed at a clip's `point`, after the body has moved on by `travel`. On a lip, only the offset along the lip is
    /// used.
    pub fn cued(&self, point: Vec3, travel: Vec3) -> Self {
        let offset = match self.hold {
            Some(Hold::Lip(lip)) => flatten(flatten(point - self.aim, lip.inward), self.up),
            _ => flatten(point - self.aim, self.forward),
        };
        let (aim, fallbacks) = (self.aim + offset + travel, [self.aim, self.fallbacks[1]].map(|aim| aim + travel));
        Self { aim, fallbacks, joint: self.joint + travel, axis: self.axis + travel, ..*self }
    }

    /// Whether a foot there would have its leg stuck out in front, or be over its hip.
    pub fn is_strained(&self, point: Vec3) -> bool {
        let offset = point - self.axis;
        !self.is_hand && (offset.dot(self.forward) > MAX_FOOT_DEPTH * self.length || offset.dot(self.up) > 0.0)
    }
}

/// Limbs are numbered left hand, right hand, left foot, right foot.
pub(super) fn goal_for(context: &LimbContext, trunk: &Trunk, limb: usize) -> LimbGoal {
    let (sizes, axes, is_hand) = (context.sizes, context.axes, limb < 2);
    let (spine, width, length) = match is_hand {
        true => (trunk.shoulders, sizes.shoulder_width, sizes.arm_reach),
        false => (trunk.hips, sizes.hip_width, sizes.leg_reach),
    };
    let Trunk { root, up, forward, right, .. } = *trunk;
    let lead = context.on_wall * (LEAD * context.stride());
    let across = sign_of(limb % 2) * (0.5 * width + SPREAD[limb / 2] * length) + lead.x;
    let depth = match context.holds {
        Holds::Wall { leaping: false } => context.space_ahead,
        Holds::Wall { leaping: true } => {
            context.space_ahead.min(context.wall_distance + LEAP_HAND_LEAD * sizes.arm_reach)
        }
        _ => context.wall_distance,
    };
    let ahead = spine + forward * (depth - (spine - root.position).dot(forward));

    let stagger = STAGGER * sign_of(limb % 2) * sign_of(limb / 2) * (1.0 - context.on_wall.length());
    let stagger = stagger - LADDER_DROP * f32::from(context.is_on_a_ladder && !is_hand);
    let inside = ahead + forward * (FALLBACK_DEPTH * context.wall_distance);
    let gap = (ahead - spine).length_squared() + power(across - sign_of(limb % 2) * 0.5 * width, 2);
    let highest = sqrt(power(MAX_ARM_EXTENSION * length, 2) - gap).max(0.5 * RAISE[0] * length);
    let rise = ((RAISE[limb / 2] + stagger) * length + lead.y).min(highest);
    let wall = LimbGoal {
        hold: Some(Hold::Wall),
        joint: trunk.joint(context, limb).0,
        length,
        aim: ahead + right * across + up * rise,
        fallbacks: FALLBACK_RAISE[limb / 2].map(|raise| inside + up * (raise * length)),
        is_hand,
        forward,
        up,
        axis: root.position + up * (spine - root.position).dot(up),
    };
    let on_lip = |lip: Lip| {
        let on_top = lip.point + lip.inward * if is_hand { context.fist_radius() } else { STEP_UP_INSET * length };
        let aim = on_top + axes.right_of(lip.inward, context.up) * across;
        LimbGoal { hold: Some(Hold::Lip(lip)), aim, fallbacks: [aim.midpoint(on_top), on_top], ..wall }
    };
    let loose = LimbGoal { hold: None, ..wall };
    let free =
        |aim: Vec3, normal: Vec3| LimbGoal { hold: sizes.pose_free_limbs.then_some(Hold::Air(normal)), aim, ..wall };
    let in_flight = |goal: LimbGoal, normal: Vec3| free(goal.aim + normal * sizes.lift, normal);
    // A leaper's legs straighten behind it, and one knee is soon up again for the catch.
    let behind = (up + context.basis.vector(context.on_wall.extend(0.0)) * LEAP_TRAIL).normalize_or(up);
    let trailing = LimbGoal {
        hold: Some(Hold::PushOff(-forward)).filter(|_| sizes.pose_free_limbs),
        aim: wall.joint + (forward * FREE_TOE - behind * LEAP_LEG_EXTENSION[limb % 2]) * length,
        ..wall
    };

    let is_pushing_off =
        context.action == Some(Move::Attach) && context.timeline.is_some_and(|it| it.progress < PUSHES_UNTIL);
    match context.holds {
        Holds::None => loose,
        Holds::At { hands, feet } => [hands, feet][limb / 2][limb % 2].map_or(loose, |at| LimbGoal {
            hold: Some(Hold::At(at)),
            aim: at.point,
            ..wall
        }),
        // One hand keeps pulling for as long as it can, while the other is already moving to the next hold.
        Holds::Wall { leaping: true } if limb == 0 => LimbGoal { hold: trailing.hold, ..in_flight(wall, -forward) },
        Holds::Wall { leaping: true } if is_hand => in_flight(wall, -forward),
        Holds::Wall { leaping: true } => trailing,
        // One foot pushes off the floor, while the other takes the wall.
        Holds::Wall { leaping: false } if limb != LEADING_FOOT && !is_hand && is_pushing_off => loose,
        Holds::Wall { leaping: false } => wall,
        Holds::Ledge { lip, braced, leaping } => match (is_hand, leaping) {
            (true, true) if limb == 0 => {
                LimbGoal { hold: Some(Hold::PushOff(lip.normal)), ..in_flight(on_lip(lip), lip.normal) }
            }
            (true, true) => in_flight(on_lip(lip), lip.normal),
            (true, false) => on_lip(lip),
            // The feet push the body out to a lip that is behind it.
            (false, true) if braced && context.to_lip(&lip).x > context.capsule.radius => trailing,
            (false, _) if braced => wall,
            (false, _) => loose,
        },
        Holds::Crossing { lip, action: kind } => {
            let (to_lip, is_facing) = (context.to_lip(&lip), forward.dot(lip.inward) > FACES_LIP);
            if is_hand && matches!(kind, Move::Cross | Move::ClimbDown) && to_lip.y < sizes.hip_height {
                // The hands stay on the top, one each side of the body's middle, as it turns over them.
                let under = |point: Vec3| lip.point + flatten(flatten(point - lip.point, lip.inward), context.up);
                let aim = under(wall.joint) + lip.inward * context.fist_radius();
                return LimbGoal { aim, fallbacks: [aim, under(spine)], ..on_lip(lip) };
            }
            if is_hand && is_facing && kind != Move::Catch && kind != Move::ClimbDown {
                // The hands walk in over the top, to stay under the shoulders, or go to a wall that rises from it.
                let to_wall = context.space_ahead - (spine - root.position).dot(forward);
                if to_wall < SEARCH_FRACTION * length && (spine - lip.point).dot(context.up) > length {
                    let inside = forward * (context.space_ahead - depth);
                    return LimbGoal {
                        aim: wall.aim + inside,
                        fallbacks: wall.fallbacks.map(|aim| aim + inside),
                        ..wall
                    };
                }
                let (goal, past) = (on_lip(lip), (spine - lip.point).dot(lip.inward) - HAND_BEHIND * length);
                if past > 0.0 {
                    return LimbGoal {
                        aim: goal.aim + lip.inward * past,
                        fallbacks: [goal.aim, goal.fallbacks[1]],
                        ..goal
                    };
                }
            }
            let is_over_reach = (lip.point - wall.joint).dot(context.up) > length && kind != Move::Catch;
            let can_step_up = to_lip.y < MAX_STEP_UP * length && to_lip.x > 0.0;
            let steps = limb == LEADING_FOOT && can_step_up && kind != Move::Catch;
            match (is_hand || steps, is_facing) {
                (true, true) if is_hand && is_over_reach => wall,
                (true, true) => on_lip(lip),
                _ if is_hand || kind == Move::Catch => loose,
                _ => LimbGoal {
                    hold: sizes.pose_free_limbs.then_some(Hold::Near(up)),
                    ..free(free_foot(context, trunk, limb, &lip), up)
                },
            }
        }
    }
}

/// A foot that is crossing a lip stays at the bottom of the capsule, which is known to be clear. It lifts as it passes
/// the edge, where the capsule's rounded end goes lower than a toe can.
fn free_foot(context: &LimbContext, trunk: &Trunk, limb: usize, lip: &Lip) -> Vec3 {
    let (sizes, radius, to_lip) = (context.sizes, context.capsule.radius, context.to_lip(lip));
    let still_to_cross = inverse_lerp_clamped(-CROSSED * radius, 0.0, to_lip.x);
    let at_edge = inverse_lerp_clamped(2.0 * radius, radius, to_lip.y);
    let raise = if limb == LEADING_FOOT { MAX_STEP_UP * inverse_lerp_clamped(0.0, radius, to_lip.y) } else { 0.0 };
    let raise =
        (raise * sizes.leg_reach).max(at_edge * (EDGE_LIFT * radius + to_lip.y.clamp(0.0, MAX_EXTRA_LIFT * radius)));
    let toe = (FREE_TOE * sizes.leg_reach).min(MAX_FREE_TOE * radius);
    let local = trunk.right * (sign_of(limb % 2) * FREE_SPREAD * sizes.hip_width) + trunk.forward * toe;
    trunk.root.position + local + trunk.up * (raise * still_to_cross)
}

/// A last resort, under an overhang or on a rounded top: the nearest surface to a point ahead of the shoulder, or under
/// the hip.
fn nearest_surface(context: &LimbContext, goal: &LimbGoal) -> Option<Hit> {
    let length = SEARCH_FRACTION * goal.length;
    let center =
        goal.joint + (goal.forward * OVERLAP_AHEAD - goal.up * (OVERLAP_BELOW * f32::from(!goal.is_hand))) * length;
    let Sweep::Overlap(overlap) = context.queries.sweep(Probe::Hand, center, Vec3::ZERO, length, goal.forward, 0.0)
    else {
        return None;
    };
    let touched = center - overlap.normal * (length - overlap.depth);
    let hit = context.queries.ray(Probe::Hand, goal.joint, (touched - goal.joint).try_normalize()?, length)?;
    let is_ahead = (hit.point - goal.joint).dot(goal.forward) > -HAND_BEHIND * length;
    let is_hold = if goal.is_hand {
        context.timeline.is_some() || hit.allows.contains(Allows::CLIMB)
    } else {
        !goal.is_strained(hit.point)
    };
    (is_hold && is_ahead).then_some(hit)
}

fn probe_for_rung(context: &LimbContext, goal: &LimbGoal, probe: Probe) -> Option<Hit> {
    let (offset, head_up) = (goal.aim - goal.axis, goal.up);
    let (height, depth) = (offset.dot(head_up), offset.dot(goal.forward));
    let start = goal.axis + head_up * height + (offset - head_up * height - goal.forward * depth) * RUNG_SPREAD;
    let radius = (RUNG_PROBE * context.sizes.arm_reach).min(context.capsule.radius);
    context
        .queries
        .sweep(probe, start, Vec3::ZERO, radius, goal.forward, (depth + context.fist_radius()).max(0.0))
        .hit()
}

/// Sweeps a thin capsule, which points through the ladder, down onto the rung nearest to the limb's aim. Returns the
/// hold's point and normal.
fn top_of_rung(context: &LimbContext, goal: &LimbGoal) -> Option<(Vec3, Vec3)> {
    let (range, fist_radius) = (RUNG_RANGE * context.sizes.leg_reach, context.fist_radius());
    let across = flatten(flatten(goal.aim - goal.axis, goal.up), goal.forward);
    let above = goal.aim - across + across.clamp_length_max(INSIDE_RAILS * context.sizes.leg_reach) + goal.up * range;
    let lowered = |from: Vec3| {
        context
            .queries
            .sweep(Probe::Foot, from, goal.forward * (1.5 * fist_radius), 0.1 * fist_radius, -goal.up, 2.0 * range)
            .hit()
    };
    // The sweep may start inside a rung, or find one that is too high, so try three heights.
    let is_in_reach = |rung: &Hit| rung.point.distance(goal.joint) <= SEARCH_FRACTION * goal.length;
    let starts = [0.0, 2.0 * fist_radius, -range].map(|rise| above + goal.up * rise);
    let rung = starts.into_iter().find_map(|from| lowered(from).filter(is_in_reach))?;
    let level = |point: Vec3| point + goal.up * (rung.point - point).dot(goal.up);
    let hold = match goal.is_hand {
        true => (rung.point, (goal.up - goal.forward).normalize()),
        false => (level(above + goal.forward * (OVER_RUNG * goal.length)), goal.up),
    };
    (rung.normal.dot(goal.up) > context.floor_cos).then_some(hold)
}

/// The hold's point and normal. It tries the aim, then fallbacks nearer the body's centre line, as on a pillar or at an
/// edge.
pub(super) fn find_hold(context: &LimbContext, goal: &LimbGoal) -> Option<(Vec3, Vec3)> {
    let up = context.up;
    let probe = if goal.is_hand { Probe::Hand } else { Probe::Foot };
    let length = SEARCH_FRACTION * goal.length;
    let mut aims = [goal.aim].into_iter().chain(goal.fallbacks);
    if let Some(Hold::Near(_)) = goal.hold {
        return nearest_surface(context, goal).map(|hit| (hit.point, hit.normal));
    }
    let Some(Hold::Lip(lip)) = goal.hold else {
        let is_hold = |hit: &Hit| match goal.is_hand {
            true => hit.allows.contains(Allows::CLIMB),
            false => !goal.is_strained(hit.point),
        };
        let along = |aim: Vec3| {
            context.queries.ray(probe, goal.joint, (aim - goal.joint).try_normalize()?, length).filter(is_hold)
        };
        let natural = aims.next().and_then(along);
        let stood = context.is_on_a_ladder.then(|| top_of_rung(context, goal)).flatten();
        if let Some(stood) = stood.filter(|(point, _)| point.distance(goal.joint) <= length) {
            return Some(stood);
        }
        // A ray that goes on past the wall's plane has gone between rungs, or into a recess.
        let is_on_plane = natural.is_some_and(|hit| (hit.point - goal.aim).dot(goal.forward) < context.fist_radius());
        let rung = (!is_on_plane).then(|| probe_for_rung(context, goal, probe)).flatten();
        let rung = rung.filter(|hit| is_hold(hit) && hit.point.distance(goal.joint) <= length);
        let hit = rung
            .or(natural)
            .or_else(|| aims.find_map(along))
            .or_else(|| (goal.is_hand || context.timeline.is_some()).then(|| nearest_surface(context, goal))?);
        // Between a ladder's rungs is the wall behind it, which is no hold.
        let is_behind = |hit: &Hit| {
            context.is_on_a_ladder && (hit.point - goal.aim).dot(goal.forward) > 2.0 * context.fist_radius()
        };
        return hit.filter(|hit| !is_behind(hit)).map(|hit| (hit.point, hit.normal));
    };
    let in_reach = |(point, _): &(Vec3, Vec3)| point.distance(goal.joint) <= length;
    let range = TOP_RANGE * context.fist_radius() + (goal.fallbacks[1] - lip.point).length();
    let on_top = aims.find_map(|aim| {
        let hit = context.queries.ray(probe, aim + up * range, -up, 2.0 * range);
        hit.filter(|hit| hit.normal.dot(up) >= context.floor_cos).map(|hit| (hit.point, hit.normal)).filter(in_reach)
    });
    let is_passing = matches!(context.holds, Holds::Crossing { action, .. } if action != Move::Catch);
    let other = || is_passing.then(|| nearest_surface(context, goal)).flatten().map(|hit| (hit.point, hit.normal));
    on_top.or(Some((lip.point, lip.normal)).filter(in_reach)).or_else(other)
}
