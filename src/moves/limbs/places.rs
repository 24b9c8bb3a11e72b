//! What each hand and foot has to hold, and where.

use super::poser::Poser;
use super::posture::Trunk;
use crate::math::share_between;
use crate::modes::Move;
use crate::moves::{Contact, Holds};
use crate::query::{Allows, Probe};
use crate::sense::Lip;
use glam::Vec3;

/// How far above its joint a hand and a foot take hold of a wall, in reaches.
const RAISE: [f32; 2] = [0.4, -0.6];
/// The same for the holds that they fall back on, on the centre line.
const FALLBACK_RAISE: [[f32; 2]; 2] = [[0.25, -0.3], [-0.6, -0.15]];
/// How far outside its joint, in reaches.
const SPREAD: [f32; 2] = [0.14, 0.1];
/// The foot that goes first over a lip.
const LEADING_FOOT: usize = 3;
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
/// How far ahead of its natural place a hold is taken at full speed, in strides: half of the time that it grips.
const LEAD: f32 = 0.25;
/// How far into the wall the fallbacks aim, in wall distances, so that they find a pillar's curved face.
const FALLBACK_DEPTH: f32 = 0.3;
/// The cosine within which the body faces a lip enough to put a hand on it: 60 degrees.
const FACES_LIP: f32 = 0.5;
/// The share of its reach that a limb looks within, so that a new hold is not at once too far.
const COMFORTABLE: f32 = 0.98;
/// How far over and under a lip its top is looked for, in fists.
const TOP_RANGE: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Hold {
    Wall,
    Lip(Lip),
    /// A place that the move gives.
    At(Contact),
    /// Nothing, but the limb is still posed, for a surface with this normal.
    Air(Vec3),
}

/// One limb's place on the body, this frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub hold: Option<Hold>,
    pub joint: Vec3,
    pub reach: f32,
    /// Its natural hold, led by the body's motion.
    pub aim: Vec3,
    /// The holds to fall back on, in turn. The last is on the body's centre line.
    fallbacks: [Vec3; 2],
    is_hand: bool,
}

/// Limbs are numbered left hand, right hand, left foot, right foot. This is -1 on the left and 1 on the right.
pub(super) fn side_of(limb: usize) -> f32 {
    if limb.is_multiple_of(2) { -1.0 } else { 1.0 }
}

pub(super) fn place(poser: &Poser, trunk: &Trunk, limb: usize) -> Place {
    let (config, axes, is_hand) = (poser.senses.tuning.limbs, &poser.senses.body.axes, limb < 2);
    let (spine, width, reach) = match is_hand {
        true => (trunk.shoulders, config.shoulder_width, config.arm_reach),
        false => (trunk.hips, config.hip_width, config.leg_reach),
    };
    let Trunk { root, up, forward, right, .. } = *trunk;
    let on_wall = poser.on_wall;
    let lead =
        on_wall / on_wall.length().max(poser.senses.tuning.wall.speed).max(f32::EPSILON) * (LEAD * config.stride);
    let across = side_of(limb) * (0.5 * width + SPREAD[limb / 2] * reach) + lead.x;
    let ahead = spine + forward * (poser.senses.wall_distance() - (spine - root.position).dot(forward));

    let inside = ahead + forward * (FALLBACK_DEPTH * poser.senses.wall_distance());
    let wall = Place {
        hold: Some(Hold::Wall),
        joint: spine + right * (side_of(limb) * 0.5 * width),
        reach,
        aim: ahead + right * across + up * (RAISE[limb / 2] * reach + lead.y),
        fallbacks: FALLBACK_RAISE[limb / 2].map(|raise| inside + up * (raise * reach)),
        is_hand,
    };
    let on_lip = |lip: Lip| {
        let on_top = lip.point + lip.inward * if is_hand { poser.senses.fist() } else { HIGH_STEP[1] * reach };
        let aim = on_top + axes.right_of(lip.inward, poser.senses.up) * across;
        Place { hold: Some(Hold::Lip(lip)), aim, fallbacks: [aim.midpoint(on_top), on_top], ..wall }
    };
    let loose = Place { hold: None, ..wall };
    let free =
        |aim: Vec3, normal: Vec3| Place { hold: config.pose_free_limbs.then_some(Hold::Air(normal)), aim, ..wall };
    let in_flight = |place: Place, normal: Vec3| free(place.aim + normal * config.lift, normal);

    match poser.holds {
        Holds::None => loose,
        Holds::At { hands, feet } => [hands, feet][limb / 2][limb % 2].map_or(loose, |at| Place {
            hold: Some(Hold::At(at)),
            aim: at.point,
            ..wall
        }),
        Holds::Wall { leaping: true } => in_flight(wall, -forward),
        Holds::Wall { leaping: false } => wall,
        Holds::Ledge { lip, braced, leaping } => match (is_hand, leaping) {
            (true, true) => in_flight(on_lip(lip), lip.normal),
            (true, false) => on_lip(lip),
            (false, true) if braced => in_flight(wall, -forward),
            (false, false) if braced => wall,
            (false, _) => loose,
        },
        Holds::Crossing { lip, action: kind } => {
            let (to_lip, is_facing) = (poser.to_lip(&lip), forward.dot(lip.inward) > FACES_LIP);
            let is_over_reach = (lip.point - wall.joint).dot(poser.senses.up) > reach && kind != Move::Catch;
            let can_step_up = to_lip.y < HIGH_STEP[0] * reach && to_lip.x > 0.0;
            let steps = limb == LEADING_FOOT && can_step_up && !matches!(kind, Move::Vault | Move::Catch);
            match (is_hand || steps, is_facing) {
                (true, true) if is_hand && is_over_reach => wall,
                (true, true) => on_lip(lip),
                _ if is_hand || kind == Move::Catch => loose,
                _ => free(free_foot(poser, trunk, limb, &lip), up),
            }
        }
    }
}

/// A foot on its way over a lip keeps to the bottom of the capsule, which has been swept. It is drawn up as it
/// passes the edge, where the capsule's rounded end goes lower than a toe can.
fn free_foot(poser: &Poser, trunk: &Trunk, limb: usize, lip: &Lip) -> Vec3 {
    let (config, radius, to_lip) = (poser.senses.tuning.limbs, poser.senses.capsule.radius, poser.to_lip(lip));
    let still_to_cross = share_between(-CROSSED * radius, 0.0, to_lip.x);
    let at_edge = share_between(2.0 * radius, radius, to_lip.y);
    let raise = if limb == LEADING_FOOT { HIGH_STEP[0] * share_between(0.0, radius, to_lip.y) } else { 0.0 };
    let raise =
        (raise * config.leg_reach).max(at_edge * (DRAWN_UP[0] * radius + to_lip.y.clamp(0.0, DRAWN_UP[1] * radius)));
    let toe = (FREE_TOE * config.leg_reach).min(MAX_FREE_TOE * radius);
    let local = trunk.right * (side_of(limb) * FREE_SPREAD * config.hip_width) + trunk.forward * toe;
    trunk.root.position + local + trunk.up * (raise * still_to_cross)
}

/// A point and its normal. It tries the natural hold, then ones nearer the body's centre line, as on a pillar or
/// at an edge.
pub(super) fn find_hold(poser: &Poser, place: &Place) -> Option<(Vec3, Vec3)> {
    let (senses, up) = (poser.senses, poser.senses.up);
    let probe = if place.is_hand { Probe::Hand } else { Probe::Foot };
    let reach = COMFORTABLE * place.reach;
    let mut aims = [place.aim].into_iter().chain(place.fallbacks);
    let Some(Hold::Lip(lip)) = place.hold else {
        let hit = aims.find_map(|aim| {
            let hit = senses.ray(probe, place.joint, (aim - place.joint).try_normalize()?, reach);
            hit.filter(|hit| !place.is_hand || hit.allows.contains(Allows::CLIMB))
        });
        return hit.map(|hit| (hit.point, hit.normal));
    };
    let in_reach = |(point, _): &(Vec3, Vec3)| point.distance(place.joint) <= reach;
    let range = TOP_RANGE * poser.senses.fist() + (place.fallbacks[1] - lip.point).length();
    let on_top = aims.find_map(|aim| {
        let hit = senses.ray(probe, aim + up * range, -up, 2.0 * range);
        hit.filter(|hit| poser.senses.is_level(hit.normal)).map(|hit| (hit.point, hit.normal)).filter(in_reach)
    });
    on_top.or(Some((lip.point, lip.normal)).filter(in_reach))
}
