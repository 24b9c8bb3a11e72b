//! Where hands and feet go. Diagonal pairs move in turn, leading the body, and stay put while they grip.

use super::climber::Climber;
use super::holds::{Hold, Place, side_of};
use super::posture::Figure;
use crate::math::{heading, sin};
use crate::query::Motion;
use crate::smoothing::{approach, decay, ease};
use core::f32::consts::PI;
use glam::Vec3;

/// Where one hand or foot goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LimbTarget {
    /// The place for the palm or the tip of the toe, always within reach of the [`Posture`](super::Posture). While it
    /// grips, it is on the surface.
    pub position: Vec3,
    /// The surface's normal there.
    pub normal: Vec3,
    /// The way that the fingers or toes point: a unit vector.
    pub pointing: Vec3,
    /// The way that the elbow or knee points: a unit vector, for an IK pole.
    pub bend: Vec3,
    /// How much IK should apply, from 0 to 1.
    pub weight: f32,
    /// Whether it is holding still on the surface.
    pub gripping: bool,
}

/// Left hand, right hand, left foot, right foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limbs {
    pub limbs: [Limb; 4],
    /// Which diagonal pair moved last.
    pub last_pair: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limb {
    pub position: Vec3,
    pub normal: Vec3,
    /// Where it last looked for a hold. It moves again once its natural place is far from there.
    pub aimed_at: Vec3,
    pub weight: f32,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Action {
    #[default]
    Loose,
    /// On its way to a hold, this far through the move.
    Moving(f32),
    Gripping,
}

impl Limbs {
    pub fn carry(&mut self, motion: &Motion) {
        for limb in &mut self.limbs {
            (limb.position, limb.aimed_at) = (motion.point(limb.position), motion.point(limb.aimed_at));
            limb.normal = motion.vector(limb.normal);
        }
    }

    pub fn are_loose(&self) -> bool {
        self.limbs.iter().all(|limb| limb.weight == 0.0)
    }

    pub(super) fn targets(&self, figure: &Figure) -> [LimbTarget; 4] {
        let Figure { up, forward, right, .. } = *figure;
        core::array::from_fn(|index| {
            let Limb { position, normal, weight, action, .. } = self.limbs[index];
            let (outward, on_top) = (right * side_of(index), normal.dot(up).max(0.0));
            // Elbows drop under a hand that pulls, and go back behind one that pushes. Knees splay to clear a wall.
            let (bend, pointing) = if index < 2 {
                let pulls = (position - figure.shoulders).normalize_or_zero().dot(up).max(-0.3);
                (outward * 0.7 - forward * (0.6 - 0.5 * pulls) - up * 0.6, heading(up + forward * on_top, normal))
            } else {
                let toward = heading(forward * on_top - normal * (1.0 - on_top), up).unwrap_or(forward);
                let splayed = toward + outward * (0.1 + 0.3 * (1.0 - on_top));
                (
                    toward * (0.5 + on_top) + outward * (1.0 - 0.6 * on_top) + up * 0.4,
                    heading(splayed, up.lerp(normal, on_top).normalize_or(up)),
                )
            };
            LimbTarget {
                position,
                normal,
                pointing: pointing.unwrap_or(forward),
                bend: bend.normalize_or(outward),
                weight: ease(weight),
                gripping: action == Action::Gripping,
            }
        })
    }
}

fn pair_of(index: usize) -> bool {
    index == 0 || index == 3
}

impl Climber<'_> {
    pub fn move_limbs(&mut self, dt: f32) {
        self.move_posture(dt);
        let mut limbs = self.state.limbs;
        if self.state.carriage.is_neutral() && limbs.are_loose() {
            return;
        }
        let figure = self.state.figure(self.scene.body, self.config);
        let places: [Place; 4] = core::array::from_fn(|index| self.place(&figure, index));

        // A limb that had to move out of turn holds nobody up, or the feet would starve the hands of their turns.
        let is_taking_turn =
            |index: usize| pair_of(index) == limbs.last_pair && matches!(limbs.limbs[index].action, Action::Moving(_));
        let is_due = |index: usize| {
            matches!(places[index].hold, Some(Hold::Wall | Hold::Lip(_)))
                && limbs.limbs[index].aimed_at.distance(places[index].aim) > 0.3 * self.config.limbs.stride
        };
        let pair_is_due = |pair: bool| (0..4).any(|index| pair_of(index) == pair && is_due(index));
        let next = [!limbs.last_pair, limbs.last_pair].into_iter().find(|&pair| pair_is_due(pair));
        let starting = next.filter(|_| !(0..4).any(is_taking_turn));
        limbs.last_pair = starting.unwrap_or(limbs.last_pair);

        for (index, (limb, place)) in limbs.limbs.iter_mut().zip(&places).enumerate() {
            self.move_limb(limb, place, starting == Some(pair_of(index)), dt);
        }
        self.state.limbs = limbs;
    }

    fn move_limb(&self, limb: &mut Limb, place: &Place, has_its_turn: bool, dt: f32) {
        if limb.weight == 0.0 {
            let normal = match place.hold {
                Some(Hold::Lip(lip)) => lip.normal,
                Some(Hold::Air(normal)) => normal,
                _ => -self.forward(),
            };
            (limb.position, limb.normal, limb.action) = (place.aim, normal, Action::Loose);
        }
        let is_overstretched = limb.position.distance(place.joint) > place.reach;
        match place.hold {
            None | Some(Hold::Air(_)) => limb.action = Action::Loose,
            Some(_) if limb.action == Action::Gripping && !has_its_turn && !is_overstretched => {}
            Some(_) => {
                let found = self.find_hold(place);
                // A lip may be only just out of reach, so it is tried again.
                if found.is_some() || !matches!(place.hold, Some(Hold::Lip(_))) {
                    limb.aimed_at = place.aim;
                }
                match (found, limb.action) {
                    (Some(found), Action::Moving(progress)) => self.reach_for(limb, place, found, progress, dt),
                    // A hold that has not moved needs no step.
                    (Some((point, _)), Action::Gripping)
                        if point.distance(limb.position) < self.fist() && !is_overstretched => {}
                    (Some(found), _) => self.reach_for(limb, place, found, 0.0, dt),
                    (None, Action::Gripping) if !is_overstretched => {}
                    (None, _) => limb.action = Action::Loose,
                }
            }
        }
        if limb.action == Action::Loose && limb.weight > 0.0 {
            self.go_with_body(limb, place, dt);
        }
        if limb.action != Action::Gripping {
            limb.position = place.joint + (limb.position - place.joint).clamp_length_max(place.reach);
        }
        let is_posed = limb.action != Action::Loose || matches!(place.hold, Some(Hold::Air(_)));
        limb.weight = approach(limb.weight, f32::from(is_posed), dt / self.config.limbs.fade_time);
    }

    /// A limb that holds nothing is not left behind, and settles into its place if it has one.
    fn go_with_body(&self, limb: &mut Limb, place: &Place, dt: f32) {
        let unanchored = if self.state.anchor.is_none() { self.state.carried_velocity } else { Vec3::ZERO };
        let mut step = self.state.velocity * dt;
        if let Some(Hold::Air(normal)) = place.hold {
            let share = decay(0.2 * self.config.limbs.fade_time, dt);
            step = step.lerp(place.aim - limb.position, share);
            limb.normal = limb.normal.lerp(normal, share).normalize_or(normal);
        }
        limb.position += step.clamp_length_max(self.config.max_speed * dt) + unanchored * dt;
    }

    /// Closes on a hold that is probed afresh each frame, so as to arrive on time wherever it ends up.
    fn reach_for(&self, limb: &mut Limb, place: &Place, (point, normal): (Vec3, Vec3), before: f32, dt: f32) {
        let config = &self.config.limbs;
        let rate = (self.state.velocity.length() / (0.45 * config.stride)).max(1.0 / config.move_time);
        let after = (before + rate * dt).min(1.0);
        let share = 1.0 - (1.0 - ease(after)) / (1.0 - ease(before)).max(1e-6);
        let lift = |progress: f32| config.lift * sin(PI * progress) * sin(PI * progress);
        let on_surface = (limb.position - limb.normal * lift(before)).lerp(point, share);
        limb.normal = limb.normal.lerp(normal, share).normalize_or(normal);
        let mut next = on_surface + limb.normal * lift(after);
        if let Some(Hold::Lip(lip)) = place.hold {
            // The straight way from the face to the top is through the edge, so it rises first.
            let (under, past) = ((point - next).dot(normal), (next - lip.point).dot(lip.inward));
            next -= lip.inward * past.min(4.0 * under).max(0.0);
        }
        let (step, max_step) = (next - limb.position, self.config.max_speed * dt);
        (limb.position, limb.action) = match step.length() > max_step {
            // The hold has changed to one far off, so it arrives late rather than jump.
            true => (limb.position + step.clamp_length_max(max_step), Action::Moving(before.max(after.min(0.5)))),
            false if after >= 1.0 => (point, Action::Gripping),
            false => (next, Action::Moving(after)),
        };
    }
}
