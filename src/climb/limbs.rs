//! Where hands and feet go. Diagonal pairs move in turn, leading the body, and stay put while they grip.

use super::climber::Climber;
use super::state::{Lip, Mode, Then};
use crate::math::sin;
use crate::query::{Allows, Motion, Probe};
use crate::smoothing::{approach, ease};
use core::f32::consts::PI;
use glam::Vec3;

/// Where one hand or foot goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LimbTarget {
    /// The place for the palm or the toe, always within the limb's reach. While it grips, it is on the surface.
    pub position: Vec3,
    /// The surface's normal there.
    pub normal: Vec3,
    /// How much IK should apply, from 0 to 1.
    pub weight: f32,
    /// Whether it is holding still on the surface.
    pub gripping: bool,
}

/// Left hand, right hand, left foot, right foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Limbs {
    limbs: [Limb; 4],
    /// Which diagonal pair moved last.
    last_pair: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Limb {
    position: Vec3,
    normal: Vec3,
    /// Where it last looked for a hold. It moves again once its natural place is far from there.
    aimed_at: Vec3,
    weight: f32,
    action: Action,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Action {
    #[default]
    Loose,
    /// On its way to a hold, this far through the move.
    Moving(f32),
    Gripping,
}

/// What a limb has to hold on to.
#[derive(Clone, Copy, Debug)]
enum Hold {
    Wall,
    Lip(Lip),
}

/// One limb's place on the body, this frame.
#[derive(Clone, Copy, Debug)]
struct Place {
    is_hand: bool,
    joint: Vec3,
    reach: f32,
    /// Its natural hold, led by the body's motion.
    aim: Vec3,
    /// The hold to fall back toward: on the body's centre line.
    fallback: Vec3,
}

impl Limbs {
    pub fn carry(&mut self, motion: &Motion) {
        for limb in &mut self.limbs {
            (limb.position, limb.aimed_at) = (motion.point(limb.position), motion.point(limb.aimed_at));
            limb.normal = motion.vector(limb.normal);
        }
    }

    pub fn targets(&self) -> [LimbTarget; 4] {
        self.limbs.map(|Limb { position, normal, weight, action, .. }| LimbTarget {
            position,
            normal,
            weight: ease(weight),
            gripping: action == Action::Gripping,
        })
    }
}

fn pair_of(index: usize) -> bool {
    index == 0 || index == 3
}

impl Climber<'_> {
    pub fn move_limbs(&mut self, dt: f32) {
        let holds = self.holds();
        let mut limbs = self.state.limbs;
        if holds.iter().all(Option::is_none) && limbs.limbs.iter().all(|limb| limb.weight == 0.0) {
            return;
        }
        let places: [Place; 4] = core::array::from_fn(|index| self.place(index, holds[index / 2]));

        let is_moving = |limb: &Limb| matches!(limb.action, Action::Moving(_));
        let is_due =
            |index: usize| limbs.limbs[index].aimed_at.distance(places[index].aim) > 0.3 * self.config.limbs.stride;
        let pair_is_due =
            |pair: bool| (0..4).any(|index| pair_of(index) == pair && holds[index / 2].is_some() && is_due(index));
        let next = [!limbs.last_pair, limbs.last_pair].into_iter().find(|&pair| pair_is_due(pair));
        let starting = next.filter(|_| !limbs.limbs.iter().any(is_moving));
        limbs.last_pair = starting.unwrap_or(limbs.last_pair);

        for (index, (limb, place)) in limbs.limbs.iter_mut().zip(&places).enumerate() {
            self.move_limb(limb, place, holds[index / 2], starting == Some(pair_of(index)), dt);
        }
        self.state.limbs = limbs;
    }

    /// What the hands and the feet hold.
    fn holds(&self) -> [Option<Hold>; 2] {
        match self.state.mode {
            _ if !self.config.limbs.enabled => [None; 2],
            Mode::Wall(wall) if wall.effort.leap.is_none() => [Some(Hold::Wall); 2],
            Mode::Hang(hang) if hang.effort.leap.is_none() => {
                [Some(Hold::Lip(hang.lip)), hang.braced.then_some(Hold::Wall)]
            }
            Mode::Transit(transit) => match (transit.lip, transit.then) {
                (Some(lip), _) if self.forward().dot(lip.inward) > 0.5 => [Some(Hold::Lip(lip)), None],
                (None, Then::Wall(_)) => [Some(Hold::Wall); 2],
                _ => [None; 2],
            },
            _ => [None; 2],
        }
    }

    fn place(&self, index: usize, hold: Option<Hold>) -> Place {
        let (config, axes) = (&self.config.limbs, &self.scene.body.axes);
        let root = self.state.root(self.scene.body, self.config);
        let (is_hand, side) = (index < 2, if index.is_multiple_of(2) { -1.0 } else { 1.0 });
        let (height, width, reach, raise) = match is_hand {
            true => (config.shoulder_height, config.shoulder_width, config.arm_reach, 0.28),
            false => (config.hip_height, config.hip_width, config.leg_reach, -0.55),
        };
        let height = height * self.state.capsule.height / self.scene.body.capsule.height;
        let [up, forward, right] = [axes.up(), axes.forward(), axes.right()].map(|axis| root.rotation * axis);
        let spine = root.position + up * height;
        let (joint, spread) = (spine + right * (side * 0.5 * width), side * (0.5 * width + 0.08 * reach));
        let on_wall = self.state.wall_velocity(axes) / self.config.wall.speed.max(f32::MIN_POSITIVE);
        let lead = on_wall.clamp_length_max(1.0) * (0.25 * config.stride);

        if let Some(Hold::Lip(lip)) = hold {
            let on_top = lip.point + lip.inward * self.fist();
            let aim = on_top + axes.right_of(lip.inward, self.state.up) * (spread + lead.x);
            return Place { is_hand, joint, reach, aim, fallback: on_top };
        }
        let ahead = spine + forward * self.wall_distance();
        let aim = ahead + right * (spread + lead.x) + up * (raise * reach + lead.y);
        let fallback =
            ahead + forward * (0.3 * self.wall_distance()) + up * (reach * if is_hand { -0.3 } else { -0.15 });
        Place { is_hand, joint, reach, aim, fallback }
    }

    fn move_limb(&self, limb: &mut Limb, place: &Place, hold: Option<Hold>, has_its_turn: bool, dt: f32) {
        let config = &self.config.limbs;
        if limb.weight == 0.0 && limb.action == Action::Loose {
            (limb.position, limb.normal) = (place.aim, -self.forward());
        }
        let is_overstretched = limb.position.distance(place.joint) > place.reach;
        let must_move = has_its_turn || limb.action == Action::Loose || is_overstretched;
        if hold.is_none() {
            limb.action = Action::Loose;
        } else if must_move || matches!(limb.action, Action::Moving(_)) {
            limb.aimed_at = place.aim;
            match (hold.and_then(|hold| self.find_hold(place, hold)), limb.action) {
                (Some(found), Action::Moving(progress)) => self.reach_for(limb, found, progress, dt),
                // A hold that has not moved needs no step.
                (Some((point, _)), Action::Gripping) if point.distance(limb.position) < self.fist() => {}
                (Some(found), _) => self.reach_for(limb, found, 0.0, dt),
                (None, Action::Gripping) if !is_overstretched => {}
                (None, _) => limb.action = Action::Loose,
            }
        }
        if limb.action != Action::Gripping {
            limb.position = place.joint + (limb.position - place.joint).clamp_length_max(place.reach);
        }
        limb.weight = approach(limb.weight, f32::from(limb.action != Action::Loose), dt / config.fade_time);
    }

    /// Closes on a hold that is probed afresh each frame, so as to arrive on time wherever it ends up.
    fn reach_for(&self, limb: &mut Limb, (point, normal): (Vec3, Vec3), before: f32, dt: f32) {
        let config = &self.config.limbs;
        let rate = (self.state.velocity.length() / (0.45 * config.stride)).max(1.0 / config.move_time);
        let after = (before + rate * dt).min(1.0);
        let share = 1.0 - (1.0 - ease(after)) / (1.0 - ease(before)).max(1e-6);
        let lift = |progress: f32| config.lift * sin(PI * progress) * sin(PI * progress);
        let on_surface = (limb.position - limb.normal * lift(before)).lerp(point, share);
        limb.normal = limb.normal.lerp(normal, share).normalize_or(normal);
        let (step, max_step) = (on_surface + limb.normal * lift(after) - limb.position, self.config.max_speed * dt);
        (limb.position, limb.action) = match step.length() > max_step {
            // The hold has changed to one far off, so it arrives late rather than jump.
            true => (limb.position + step.clamp_length_max(max_step), Action::Moving(before.max(after.min(0.5)))),
            false if after >= 1.0 => (point, Action::Gripping),
            false => (limb.position + step, Action::Moving(after)),
        };
    }

    /// Tries the natural hold, then ones nearer the body's centre line, as on a pillar or at an edge.
    fn find_hold(&self, place: &Place, hold: Hold) -> Option<(Vec3, Vec3)> {
        let (scout, up) = (&self.scene.scout, self.state.up);
        let probe = if place.is_hand { Probe::Hand } else { Probe::Foot };
        // Short of full stretch, so that a new hold is not at once too far.
        let reach = 0.98 * place.reach;
        let mut aims = [0.0, 0.5, 1.0].into_iter().map(|share| place.aim.lerp(place.fallback, share));
        let Hold::Lip(lip) = hold else {
            let hit = aims.find_map(|aim| {
                let hit = scout.ray(probe, place.joint, (aim - place.joint).try_normalize()?, reach);
                hit.filter(|hit| !place.is_hand || hit.allows.contains(Allows::CLIMB))
            });
            return hit.map(|hit| (hit.point, hit.normal));
        };
        let in_reach = |(point, _): &(Vec3, Vec3)| point.distance(place.joint) <= reach;
        let on_top = aims.find_map(|aim| {
            let hit = scout.ray(probe, aim + up * (3.0 * self.fist()), -up, 6.0 * self.fist());
            hit.filter(|hit| self.scene.is_level(hit.normal)).map(|hit| (hit.point, hit.normal)).filter(in_reach)
        });
        on_top.or(Some((lip.point, lip.normal)).filter(in_reach))
    }
}
