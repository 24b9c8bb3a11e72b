//! Choosing each hand's and foot's IK target, and the rays that find it.

use super::poser::Poser;
use super::posture::Trunk;
use crate::frame::modes::Move;
use crate::math::{flatten, inverse_lerp_clamped, power, sqrt};
use crate::moves::{Contact, Holds};
use crate::query::{Allows, Hit, Probe, Sweep};
use crate::sense::Lip;
use glam::Vec3;

/// How far above its shoulder or hip a hand and a foot hold a wall, in limb lengths.
const RAISE: [f32; 2] = [0.52, -0.58];
/// How straight an arm is at the top of its reach.
const STRAIGHT: f32 = 0.95;
/// How much higher one diagonal pair rests, and the other lower, in limb lengths.
const STAGGER: f32 = 0.13;
/// How much lower a foot is on a ladder, where the knee has to pass in front of the body.
const LADDER_DROP: f32 = 0.12;
/// Likewise for the holds that they fall back on, on the centre line.
const FALLBACK_RAISE: [[f32; 2]; 2] = [[0.25, -0.3], [-0.6, -0.15]];
/// How far outside its shoulder or hip, in limb lengths.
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
/// How far ahead of its shoulder a hand with no hold centres its overlap test, in arm reaches.
const IN_FRONT: f32 = 0.15;
/// How far under its hip a foot centres its own, in leg reaches.
const UNDERFOOT: f32 = 0.55;
/// The foot that goes first over a lip.
const LEADING_FOOT: usize = 3;
/// The progress onto a wall until which the other is left on the floor.
const PUSHES_UNTIL: f32 = 0.85;
/// How high it can step, and how far in from the lip its toe lands, in leg reaches.
const HIGH_STEP: [f32; 2] = [0.45, 0.26];
/// How far ahead of the hips the toe of a foot that holds nothing is, in leg reaches.
const FREE_TOE: f32 = 0.16;
/// The furthest ahead that it is, in radii, and how far out, in hip widths: inside the collider, and just apart.
const MAX_FREE_TOE: f32 = 0.7;
const FREE_SPREAD: f32 = 0.55;
/// In radii: how far past a lip a free foot has come down, and the least and the most extra that it is drawn up there.
const CROSSED: f32 = 1.5;
const DRAWN_UP: [f32; 2] = [0.2, 0.5];
/// How far from its hip each toe of a leaper is, in leg reaches, and how far the legs trail for each unit that they hang.
const TRAILING: [f32; 2] = [0.97, 0.74];
const TRAILS: f32 = 0.6;
/// How much further ahead than a climber's its hands are, with no wall there, in arm reaches.
const LEAPS_FOR: f32 = 0.3;
/// How far a hold leads the body at full speed, in strides: half of the distance covered while it grips.
const LEAD: f32 = 0.35;
/// How far into the wall the fallbacks aim, in wall distances, so that they find a pillar's curved face.
const FALLBACK_DEPTH: f32 = 0.3;
/// The cosine within which the body faces a lip enough to put a hand on it: 60 degrees.
const FACES_LIP: f32 = 0.5;
/// The share of its reach that a limb looks within, so that a new hold is not at once too far.
const COMFORTABLE: f32 = 0.98;
/// How far over and under a lip its top is looked for, in probe radii.
const TOP_RANGE: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Hold {
    Wall,
    Lip(Lip),
    /// A place that the move gives.
    At(Contact),
    /// Nothing, but the limb is still posed, for a surface with this normal.
    Air(Vec3),
    /// Whatever is nearest, or else the same.
    Near(Vec3),
    /// Nothing, but it first keeps its last hold for as long as it reaches.
    PushOff(Vec3),
}

/// One limb's place on the body, this frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct LimbPlace {
    pub hold: Option<Hold>,
    pub joint: Vec3,
    pub reach: f32,
    /// Where it looks for a hold first: its rest position, plus a lead along the body's velocity.
    pub aim: Vec3,
    /// The holds to fall back on, in turn. The last is on the body's centre line.
    fallbacks: [Vec3; 2],
    pub is_hand: bool,
    /// The body's forward and up, and the point on its axis that is level with the joint.
    forward: Vec3,
    up: Vec3,
    axis: Vec3,
}

impl LimbPlace {
    /// The nearest place to `point` that the limb can be at.
    pub fn confine(&self, point: Vec3) -> Vec3 {
        let too_high =
            if self.is_hand { 0.0 } else { ((point - self.axis).dot(self.up) - HIGHEST_FOOT * self.reach).max(0.0) };
        self.joint + (point - self.up * too_high - self.joint).clamp_length_max(self.reach)
    }

    pub fn aimed(&self, aim: Vec3, hold: Option<Hold>) -> Self {
        Self { aim, hold, ..*self }
    }

    /// Aimed at a clip's point, once the body has gone on by `travel`. On a lip, only its place along that counts.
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
        !self.is_hand && (offset.dot(self.forward) > MAX_FOOT_DEPTH * self.reach || offset.dot(self.up) > 0.0)
    }
}

/// Limbs are numbered left hand, right hand, left foot, right foot. This is -1 on the left and 1 on the right.
pub(super) fn side_of(limb: usize) -> f32 {
    if limb.is_multiple_of(2) { -1.0 } else { 1.0 }
}

pub(super) fn place(poser: &Poser, trunk: &Trunk, limb: usize) -> LimbPlace {
    let (config, axes, is_hand) = (poser.sizes, poser.axes, limb < 2);
    let (spine, width, reach) = match is_hand {
        true => (trunk.shoulders, config.shoulder_width, config.arm_reach),
        false => (trunk.hips, config.hip_width, config.leg_reach),
    };
    let Trunk { root, up, forward, right, .. } = *trunk;
    let lead = poser.on_wall * (LEAD * poser.stride());
    let across = side_of(limb) * (0.5 * width + SPREAD[limb / 2] * reach) + lead.x;
    let depth = match poser.holds {
        Holds::Wall { leaping: false } => poser.room,
        Holds::Wall { leaping: true } => poser.room.min(poser.wall_distance + LEAPS_FOR * config.arm_reach),
        _ => poser.wall_distance,
    };
    let ahead = spine + forward * (depth - (spine - root.position).dot(forward));

    let stagger = STAGGER * side_of(limb) * side_of(limb / 2) * (1.0 - poser.on_wall.length());
    let stagger = stagger - LADDER_DROP * f32::from(poser.is_on_a_ladder && !is_hand);
    let inside = ahead + forward * (FALLBACK_DEPTH * poser.wall_distance);
    let gap = (ahead - spine).length_squared() + power(across - side_of(limb) * 0.5 * width, 2);
    let highest = sqrt(power(STRAIGHT * reach, 2) - gap).max(0.5 * RAISE[0] * reach);
    let rise = ((RAISE[limb / 2] + stagger) * reach + lead.y).min(highest);
    let wall = LimbPlace {
        hold: Some(Hold::Wall),
        joint: trunk.joint(poser, limb).0,
        reach,
        aim: ahead + right * across + up * rise,
        fallbacks: FALLBACK_RAISE[limb / 2].map(|raise| inside + up * (raise * reach)),
        is_hand,
        forward,
        up,
        axis: root.position + up * (spine - root.position).dot(up),
    };
    let on_lip = |lip: Lip| {
        let on_top = lip.point + lip.inward * if is_hand { poser.fist() } else { HIGH_STEP[1] * reach };
        let aim = on_top + axes.right_of(lip.inward, poser.up) * across;
        LimbPlace { hold: Some(Hold::Lip(lip)), aim, fallbacks: [aim.midpoint(on_top), on_top], ..wall }
    };
    let loose = LimbPlace { hold: None, ..wall };
    let free =
        |aim: Vec3, normal: Vec3| LimbPlace { hold: config.pose_free_limbs.then_some(Hold::Air(normal)), aim, ..wall };
    let in_flight = |place: LimbPlace, normal: Vec3| free(place.aim + normal * config.lift, normal);
    // A leaper's legs straighten behind it, and one knee is soon up again for the catch.
    let behind = (up + poser.basis.vector(poser.on_wall.extend(0.0)) * TRAILS).normalize_or(up);
    let trailing = LimbPlace {
        hold: Some(Hold::PushOff(-forward)).filter(|_| config.pose_free_limbs),
        aim: wall.joint + (forward * FREE_TOE - behind * TRAILING[limb % 2]) * reach,
        ..wall
    };

    let is_pushing_off =
        poser.action == Some(Move::Attach) && poser.timeline.is_some_and(|it| it.progress < PUSHES_UNTIL);
    match poser.holds {
        Holds::None => loose,
        Holds::At { hands, feet } => [hands, feet][limb / 2][limb % 2].map_or(loose, |at| LimbPlace {
            hold: Some(Hold::At(at)),
            aim: at.point,
            ..wall
        }),
        // One hand pulls for as long as it can, while the other is already reaching.
        Holds::Wall { leaping: true } if limb == 0 => LimbPlace { hold: trailing.hold, ..in_flight(wall, -forward) },
        Holds::Wall { leaping: true } if is_hand => in_flight(wall, -forward),
        Holds::Wall { leaping: true } => trailing,
        // One foot pushes off the floor, while the other takes the wall.
        Holds::Wall { leaping: false } if limb != LEADING_FOOT && !is_hand && is_pushing_off => loose,
        Holds::Wall { leaping: false } => wall,
        Holds::Ledge { lip, braced, leaping } => match (is_hand, leaping) {
            (true, true) if limb == 0 => {
                LimbPlace { hold: Some(Hold::PushOff(lip.normal)), ..in_flight(on_lip(lip), lip.normal) }
            }
            (true, true) => in_flight(on_lip(lip), lip.normal),
            (true, false) => on_lip(lip),
            // The feet push the body out to a lip that is behind it.
            (false, true) if braced && poser.to_lip(&lip).x > poser.capsule.radius => trailing,
            (false, _) if braced => wall,
            (false, _) => loose,
        },
        Holds::Crossing { lip, action: kind } => {
            let (to_lip, is_facing) = (poser.to_lip(&lip), forward.dot(lip.inward) > FACES_LIP);
            if is_hand && matches!(kind, Move::Cross | Move::ClimbDown) && to_lip.y < config.hip_height {
                // The hands stay on the top, one each side of the body's middle, as it turns over them.
                let under = |point: Vec3| lip.point + flatten(flatten(point - lip.point, lip.inward), poser.up);
                let aim = under(wall.joint) + lip.inward * poser.fist();
                return LimbPlace { aim, fallbacks: [aim, under(spine)], ..on_lip(lip) };
            }
            if is_hand && is_facing && kind != Move::Catch && kind != Move::ClimbDown {
                // The hands walk in over the top, to stay under the shoulders, or go to a wall that rises from it.
                let to_wall = poser.room - (spine - root.position).dot(forward);
                if to_wall < COMFORTABLE * reach && (spine - lip.point).dot(poser.up) > reach {
                    let inside = forward * (poser.room - depth);
                    return LimbPlace {
                        aim: wall.aim + inside,
                        fallbacks: wall.fallbacks.map(|aim| aim + inside),
                        ..wall
                    };
                }
                let (place, past) = (on_lip(lip), (spine - lip.point).dot(lip.inward) - HAND_BEHIND * reach);
                if past > 0.0 {
                    return LimbPlace {
                        aim: place.aim + lip.inward * past,
                        fallbacks: [place.aim, place.fallbacks[1]],
                        ..place
                    };
                }
            }
            let is_over_reach = (lip.point - wall.joint).dot(poser.up) > reach && kind != Move::Catch;
            let can_step_up = to_lip.y < HIGH_STEP[0] * reach && to_lip.x > 0.0;
            let steps = limb == LEADING_FOOT && can_step_up && kind != Move::Catch;
            match (is_hand || steps, is_facing) {
                (true, true) if is_hand && is_over_reach => wall,
                (true, true) => on_lip(lip),
                _ if is_hand || kind == Move::Catch => loose,
                _ => LimbPlace {
                    hold: config.pose_free_limbs.then_some(Hold::Near(up)),
                    ..free(free_foot(poser, trunk, limb, &lip), up)
                },
            }
        }
    }
}

/// A foot on its way over a lip keeps to the bottom of the capsule, which has been swept. It is drawn up as it
/// passes the edge, where the capsule's rounded end goes lower than a toe can.
fn free_foot(poser: &Poser, trunk: &Trunk, limb: usize, lip: &Lip) -> Vec3 {
    let (config, radius, to_lip) = (poser.sizes, poser.capsule.radius, poser.to_lip(lip));
    let still_to_cross = inverse_lerp_clamped(-CROSSED * radius, 0.0, to_lip.x);
    let at_edge = inverse_lerp_clamped(2.0 * radius, radius, to_lip.y);
    let raise = if limb == LEADING_FOOT { HIGH_STEP[0] * inverse_lerp_clamped(0.0, radius, to_lip.y) } else { 0.0 };
    let raise =
        (raise * config.leg_reach).max(at_edge * (DRAWN_UP[0] * radius + to_lip.y.clamp(0.0, DRAWN_UP[1] * radius)));
    let toe = (FREE_TOE * config.leg_reach).min(MAX_FREE_TOE * radius);
    let local = trunk.right * (side_of(limb) * FREE_SPREAD * config.hip_width) + trunk.forward * toe;
    trunk.root.position + local + trunk.up * (raise * still_to_cross)
}

/// A last resort, under an overhang or on a rounded top: whatever is nearest to a place in front of its shoulder, or under its hip.
fn nearest_surface(poser: &Poser, place: &LimbPlace) -> Option<Hit> {
    let reach = COMFORTABLE * place.reach;
    let center = place.joint + (place.forward * IN_FRONT - place.up * (UNDERFOOT * f32::from(!place.is_hand))) * reach;
    let Sweep::Overlap(met) = poser.scout.sweep(Probe::Hand, center, Vec3::ZERO, reach, place.forward, 0.0) else {
        return None;
    };
    let touched = center - met.normal * (reach - met.depth);
    let hit = poser.scout.ray(Probe::Hand, place.joint, (touched - place.joint).try_normalize()?, reach)?;
    let is_ahead = (hit.point - place.joint).dot(place.forward) > -HAND_BEHIND * reach;
    let is_hold = if place.is_hand {
        poser.timeline.is_some() || hit.allows.contains(Allows::CLIMB)
    } else {
        !place.is_strained(hit.point)
    };
    (is_hold && is_ahead).then_some(hit)
}

fn probe_for_rung(poser: &Poser, place: &LimbPlace, probe: Probe) -> Option<Hit> {
    let (offset, head_up) = (place.aim - place.axis, place.up);
    let (height, depth) = (offset.dot(head_up), offset.dot(place.forward));
    let start = place.axis + head_up * height + (offset - head_up * height - place.forward * depth) * RUNG_SPREAD;
    let radius = (RUNG_PROBE * poser.sizes.arm_reach).min(poser.capsule.radius);
    poser.scout.sweep(probe, start, Vec3::ZERO, radius, place.forward, (depth + poser.fist()).max(0.0)).hit()
}

/// Lowers a thin rod, which points through the ladder, onto the rung that is nearest to a limb's aim. A hand goes over it.
fn top_of_rung(poser: &Poser, place: &LimbPlace) -> Option<(Vec3, Vec3)> {
    let (range, fist) = (RUNG_RANGE * poser.sizes.leg_reach, poser.fist());
    let across = flatten(flatten(place.aim - place.axis, place.up), place.forward);
    let above = place.aim - across + across.clamp_length_max(INSIDE_RAILS * poser.sizes.leg_reach) + place.up * range;
    let lowered = |from: Vec3| {
        poser.scout.sweep(Probe::Foot, from, place.forward * (1.5 * fist), 0.1 * fist, -place.up, 2.0 * range).hit()
    };
    // It may start inside one, or find one that is too high.
    let is_in_reach = |rung: &Hit| rung.point.distance(place.joint) <= COMFORTABLE * place.reach;
    let starts = [0.0, 2.0 * fist, -range].map(|rise| above + place.up * rise);
    let rung = starts.into_iter().find_map(|from| lowered(from).filter(is_in_reach))?;
    let level = |point: Vec3| point + place.up * (rung.point - point).dot(place.up);
    let hold = match place.is_hand {
        true => (rung.point, (place.up - place.forward).normalize()),
        false => (level(above + place.forward * (OVER_RUNG * place.reach)), place.up),
    };
    (rung.normal.dot(place.up) > poser.floor_cos).then_some(hold)
}

/// A point and its normal. It tries the natural hold, then ones nearer the body's centre line, as on a pillar or
/// at an edge.
pub(super) fn find_hold(poser: &Poser, place: &LimbPlace) -> Option<(Vec3, Vec3)> {
    let up = poser.up;
    let probe = if place.is_hand { Probe::Hand } else { Probe::Foot };
    let reach = COMFORTABLE * place.reach;
    let mut aims = [place.aim].into_iter().chain(place.fallbacks);
    if let Some(Hold::Near(_)) = place.hold {
        return nearest_surface(poser, place).map(|hit| (hit.point, hit.normal));
    }
    let Some(Hold::Lip(lip)) = place.hold else {
        let is_hold = |hit: &Hit| match place.is_hand {
            true => hit.allows.contains(Allows::CLIMB),
            false => !place.is_strained(hit.point),
        };
        let along = |aim: Vec3| {
            poser.scout.ray(probe, place.joint, (aim - place.joint).try_normalize()?, reach).filter(is_hold)
        };
        let natural = aims.next().and_then(along);
        let stood = poser.is_on_a_ladder.then(|| top_of_rung(poser, place)).flatten();
        if let Some(stood) = stood.filter(|(point, _)| point.distance(place.joint) <= reach) {
            return Some(stood);
        }
        // A ray that goes on past the wall's plane has gone between rungs, or into a recess.
        let is_on_plane = natural.is_some_and(|hit| (hit.point - place.aim).dot(place.forward) < poser.fist());
        let rung = (!is_on_plane).then(|| probe_for_rung(poser, place, probe)).flatten();
        let rung = rung.filter(|hit| is_hold(hit) && hit.point.distance(place.joint) <= reach);
        let hit = rung
            .or(natural)
            .or_else(|| aims.find_map(along))
            .or_else(|| (place.is_hand || poser.timeline.is_some()).then(|| nearest_surface(poser, place))?);
        // Between a ladder's rungs is the wall behind it, which is no hold.
        let is_behind =
            |hit: &Hit| poser.is_on_a_ladder && (hit.point - place.aim).dot(place.forward) > 2.0 * poser.fist();
        return hit.filter(|hit| !is_behind(hit)).map(|hit| (hit.point, hit.normal));
    };
    let in_reach = |(point, _): &(Vec3, Vec3)| point.distance(place.joint) <= reach;
    let range = TOP_RANGE * poser.fist() + (place.fallbacks[1] - lip.point).length();
    let on_top = aims.find_map(|aim| {
        let hit = poser.scout.ray(probe, aim + up * range, -up, 2.0 * range);
        hit.filter(|hit| hit.normal.dot(up) >= poser.floor_cos).map(|hit| (hit.point, hit.normal)).filter(in_reach)
    });
    let is_passing = matches!(poser.holds, Holds::Crossing { action, .. } if action != Move::Catch);
    let other = || is_passing.then(|| nearest_surface(poser, place)).flatten().map(|hit| (hit.point, hit.normal));
    on_top.or(Some((lip.point, lip.normal)).filter(in_reach)).or_else(other)
}
