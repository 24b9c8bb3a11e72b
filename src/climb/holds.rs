//! What each hand and foot has to hold, and where.

use super::climber::Climber;
use super::posture::Figure;
use super::state::{Lip, Mode, Then, Transit};
use crate::event::Move;
use crate::math::share_between;
use crate::query::{Allows, Probe};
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

#[derive(Clone, Copy, Debug)]
pub(super) enum Hold {
    Wall,
    Lip(Lip),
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

impl Climber<'_> {
    pub fn place(&self, figure: &Figure, limb: usize) -> Place {
        let (config, axes, is_hand) = (&self.config.limbs, &self.scene.body.axes, limb < 2);
        let (spine, width, reach) = match is_hand {
            true => (figure.shoulders, config.shoulder_width, config.arm_reach),
            false => (figure.hips, config.hip_width, config.leg_reach),
        };
        let Figure { root, up, forward, right, .. } = *figure;
        let on_wall = self.state.wall_velocity(axes);
        let lead = on_wall / on_wall.length().max(self.config.wall.speed).max(1e-6) * (0.25 * config.stride);
        let across = side_of(limb) * (0.5 * width + SPREAD[limb / 2] * reach) + lead.x;
        let ahead = spine + forward * (self.wall_distance() - (spine - root.position).dot(forward));

        let inside = ahead + forward * (0.3 * self.wall_distance());
        let wall = Place {
            hold: Some(Hold::Wall),
            joint: spine + right * (side_of(limb) * 0.5 * width),
            reach,
            aim: ahead + right * across + up * (RAISE[limb / 2] * reach + lead.y),
            fallbacks: FALLBACK_RAISE[limb / 2].map(|raise| inside + up * (raise * reach)),
            is_hand,
        };
        let on_lip = |lip: Lip| {
            let on_top = lip.point + lip.inward * if is_hand { self.fist() } else { HIGH_STEP[1] * reach };
            let aim = on_top + axes.right_of(lip.inward, self.state.up) * across;
            Place { hold: Some(Hold::Lip(lip)), aim, fallbacks: [aim.midpoint(on_top), on_top], ..wall }
        };
        let loose = Place { hold: None, ..wall };
        let free =
            |aim: Vec3, normal: Vec3| Place { hold: config.pose_free_limbs.then_some(Hold::Air(normal)), aim, ..wall };
        let in_flight = |place: Place, normal: Vec3| free(place.aim + normal * config.lift, normal);

        match self.state.mode {
            _ if !config.enabled => loose,
            Mode::Wall(holding) if holding.effort.leap.is_some() => in_flight(wall, -forward),
            Mode::Hang(hang) => match (is_hand, hang.effort.leap.is_some()) {
                (true, true) => in_flight(on_lip(hang.lip), hang.lip.normal),
                (true, false) => on_lip(hang.lip),
                (false, true) if hang.braced => in_flight(wall, -forward),
                (false, false) if hang.braced => wall,
                (false, _) => loose,
            },
            Mode::Transit(Transit { lip: Some(lip), kind, .. }) => {
                let (to_lip, is_facing) = (self.to_lip(&lip), forward.dot(lip.inward) > 0.5);
                let is_over_reach = (lip.point - wall.joint).dot(self.state.up) > reach && kind != Move::Catch;
                let can_step_up = to_lip.y < HIGH_STEP[0] * reach && to_lip.x > 0.0;
                let steps = limb == LEADING_FOOT && can_step_up && !matches!(kind, Move::Vault | Move::Catch);
                match (is_hand || steps, is_facing) {
                    (true, true) if is_hand && is_over_reach => wall,
                    (true, true) => on_lip(lip),
                    _ if is_hand || kind == Move::Catch => loose,
                    _ => free(self.free_foot(figure, limb, &lip), up),
                }
            }
            Mode::Wall(_) | Mode::Transit(Transit { then: Then::Wall(_), .. }) => wall,
            _ => loose,
        }
    }

    /// A foot on its way over a lip keeps to the bottom of the capsule, which has been swept. It is drawn up as it
    /// passes the edge, where the capsule's rounded end goes lower than a toe can.
    fn free_foot(&self, figure: &Figure, limb: usize, lip: &Lip) -> Vec3 {
        let (config, radius, to_lip) = (&self.config.limbs, self.state.capsule.radius, self.to_lip(lip));
        let still_to_cross = share_between(-1.5 * radius, 0.0, to_lip.x);
        let at_edge = share_between(2.0 * radius, radius, to_lip.y);
        let raise = if limb == LEADING_FOOT { HIGH_STEP[0] * share_between(0.0, radius, to_lip.y) } else { 0.0 };
        let raise = (raise * config.leg_reach).max(at_edge * (0.2 * radius + to_lip.y.clamp(0.0, 0.5 * radius)));
        let toe = (FREE_TOE * config.leg_reach).min(0.7 * radius);
        let local = figure.right * (side_of(limb) * 0.55 * config.hip_width) + figure.forward * toe;
        figure.root.position + local + figure.up * (raise * still_to_cross)
    }

    /// A point and its normal. It tries the natural hold, then ones nearer the body's centre line, as on a pillar or
    /// at an edge.
    pub fn find_hold(&self, place: &Place) -> Option<(Vec3, Vec3)> {
        let (scout, up) = (&self.scene.scout, self.state.up);
        let probe = if place.is_hand { Probe::Hand } else { Probe::Foot };
        // Short of full stretch, so that a new hold is not at once too far.
        let reach = 0.98 * place.reach;
        let mut aims = [place.aim].into_iter().chain(place.fallbacks);
        let Some(Hold::Lip(lip)) = place.hold else {
            let hit = aims.find_map(|aim| {
                let hit = scout.ray(probe, place.joint, (aim - place.joint).try_normalize()?, reach);
                hit.filter(|hit| !place.is_hand || hit.allows.contains(Allows::CLIMB))
            });
            return hit.map(|hit| (hit.point, hit.normal));
        };
        let in_reach = |(point, _): &(Vec3, Vec3)| point.distance(place.joint) <= reach;
        let range = 3.0 * self.fist() + (place.fallbacks[1] - lip.point).length();
        let on_top = aims.find_map(|aim| {
            let hit = scout.ray(probe, aim + up * range, -up, 2.0 * range);
            hit.filter(|hit| self.scene.is_level(hit.normal)).map(|hit| (hit.point, hit.normal)).filter(in_reach)
        });
        on_top.or(Some((lip.point, lip.normal)).filter(in_reach))
    }
}
