//! What the runner does for the collider in every move: carrying it, sizing it, and checking that it still has a hold.

use super::Runner;
use crate::body::space::Capsule;
use crate::frame::event::Event;
use crate::frame::modes::{Move, ReleaseReason};
use crate::math::smoothing::approach;
use crate::motion::{Placement, QueryCapsule, Stuck, WorldStep, fit, follow, recover, resolve_world_motion, ride};
use crate::moves::Holds;
use crate::moves::built_in::Activity;
use crate::query::{Probe, Sweep};
use crate::sense::wall_probe_range;
use core::f32::consts::PI;
use glam::{Vec2, Vec3};

/// How fast a short capsule grows, in standing heights per second: out of a crouch in a quarter of a second.
const GROWTH_RATE: f32 = 1.6;
/// The most depenetration in a frame, as a multiple of that growth.
const GROWTH_PUSH_RATIO: f32 = 1.5;
/// The fraction of the growth to retry with, in a wedge where all of it would push the body out too fast.
const SLOW_GROWTH_FRACTION: f32 = 0.25;

impl Runner<'_, '_, '_> {
    /// Moves the body with the surface that it holds, and depenetrates it from anything else that has moved into it.
    pub(super) fn ride(&mut self, dt: f32) {
        let (scene, mut shape) = (self.body.scene, self.body.query_capsule());
        let (toward, gap) = (self.body.forward(), self.now.senses.wall_gap() + scene.body.skin);
        scene.pinned.set(self.state.pinned);
        let mut met = match &mut self.body.anchor {
            Some(anchor) => {
                let Some(motion) = follow(scene, anchor, &shape, toward, gap, dt) else {
                    self.body.anchor = None;
                    return self.lose_hold(ReleaseReason::SurfaceGone);
                };
                let carrier = anchor.surface;
                if !motion.is_still {
                    self.body.place.rotation = motion.rotation(self.body.place.rotation);
                    self.body.velocity = motion.vector(self.body.velocity);
                    self.with_running(|running, _, _| running.carry(&motion));
                    shape = self.body.query_capsule();
                }
                ride(scene, &mut shape, carrier, &motion, self.body.center(), dt)
            }
            None => resolve_world_motion(scene, &mut shape, WorldStep { dt, ..WorldStep::default() }).map(drop),
        };
        // A falling body finds its overlaps as it slides, but a move may hold still.
        if self.is_in_a_move() {
            met =
                met.and_then(|()| scene.overlap(&shape).map_or(Ok(()), |overlap| recover(scene, &mut shape, overlap)));
            if met.is_ok() {
                scene.world_step.take();
            }
        }
        self.body.place.center = shape.center;
        if let Err(stuck) = met {
            let is_left_behind = self.crush(stuck);
            if self.is_in_a_move() {
                self.release(ReleaseReason::Blocked, Vec3::ZERO);
            }
            if is_left_behind {
                self.body.carried_velocity = Vec3::ZERO;
            }
        }
    }

    /// Emits `Crushed` and pins the body. Returns whether its platform has moved on without it.
    pub(super) fn crush(&mut self, stuck: Stuck) -> bool {
        self.now.events.push_once(Event::Crushed);
        self.body.scene.pin(&mut self.body.place.center, stuck)
    }

    /// Blends the collider to or from upright after `upright_collider` has changed, as far as there is room.
    pub(super) fn straighten_collider(&mut self, dt: f32) {
        let (before, goal) = (self.body, f32::from(self.config.upright_collider));
        if before.place.uprightness == goal {
            return;
        }
        let rate = (1.0 / self.config.wall.upright_time).min(self.config.max_turn_rate / PI);
        self.body.place.uprightness = approach(before.place.uprightness, goal, rate * dt);
        let shape = self.body.query_capsule();
        self.body.place =
            match fit(before.scene, shape, shape.half.distance(before.query_capsule().half) + before.scene.body.skin) {
                Some(fitted) => Placement { center: fitted.center, ..self.body.place },
                None => before.place,
            };
    }

    /// Shortens the capsule of a blocked climber while crouch is held. It may have grown inside a pocket that it
    /// entered tucked.
    pub(super) fn tuck_if_blocked(&mut self, dt: f32) {
        let (height, standing) = (self.body.capsule().height, self.body.scene.body.capsule.height);
        let Some(min_height) =
            self.now.input.tuck_height.filter(|&min_height| self.now.input.crouch && height > min_height)
        else {
            return;
        };
        if (self.state.refusal.is_some() || height < standing)
            && self.status().is_some_and(|it| it.action == Move::Climb)
        {
            // Pushing into the room that each step frees would cause jitter.
            self.now.input.wall_movement = Vec2::ZERO;
            self.body.tuck((height - GROWTH_RATE * standing * dt).max(min_height));
        }
    }

    /// Grows a short capsule back to standing height once there is room, as walking would. A host that gives no
    /// `tuck_height` keeps its own capsule.
    pub(super) fn grow_capsule(&mut self, dt: f32) {
        let (scene, input, current) = (self.body.scene, &self.now.input, self.body.capsule());
        let standing = scene.body.capsule;
        let is_short = current.height < standing.height && current.radius == standing.radius;
        if !is_short || input.crouch || input.tuck_height.is_none() || !self.state.mode.allows_resizing() {
            return;
        }
        let place = self.body.place;
        let axis = place.collider_axis(&scene.body.axes);
        // The hands keep their place on a lip. Anywhere else a floor may push the body up.
        let may_rise = !matches!(self.state.mode, Activity::Hang(_));
        // Grow in the direction of travel, so that neither end of the capsule reverses.
        let is_rising =
            matches!(self.state.mode, Activity::Wall(_) | Activity::Ladder(_)) && input.wall_movement.y > 0.0;
        let axis = if is_rising { -axis } else { axis };
        let grown = |height: f32, max_push: f32| {
            let (gain, capsule) = (height - current.height, Capsule::new(current.radius, height));
            let shape = scene.query_capsule(place.center - axis * (0.5 * gain), axis, capsule);
            fit(scene, shape, max_push.min(scene.body.skin + gain * f32::from(may_rise))).map(|shape| Placement {
                center: shape.center,
                capsule,
                ..place
            })
        };
        let growth = GROWTH_RATE * standing.height * dt;
        let step = |fraction: f32| {
            grown(approach(current.height, standing.height, fraction * growth), GROWTH_PUSH_RATIO * growth)
        };
        let next = || step(1.0).or_else(|| step(SLOW_GROWTH_FRACTION));
        self.body.place = grown(standing.height, f32::MAX).and_then(|_| next()).unwrap_or(place);
        self.now.senses.capsule = self.body.capsule();
    }

    /// Whether the wall or lip of a stationary body has gone or is out of range. A moving body probes for it in its
    /// step.
    pub(super) fn has_lost_its_hold(&mut self) -> bool {
        if !self.state.mode.allows_resizing() || self.body.velocity.length() > self.body.scene.slop {
            return false;
        }
        let holds = self.with_running(|running, body, _| running.holds(body));
        let (senses, shape, toward) = (&self.now.senses, self.body.query_capsule(), self.body.forward());
        match holds {
            Some(Holds::Ledge { lip, .. }) => {
                let max_distance = senses.tuning.ledge.hang_height - 0.5 * senses.capsule.height
                    + senses.wall_distance()
                    + shape.radius;
                lip.point.distance(shape.center) > max_distance
                    || senses.overlap(&QueryCapsule::sphere(lip.point, shape.radius)).is_none()
            }
            // Only a clinging climb needs this: a ladder checks its mark, and any other climb probes its wall in every
            // step.
            Some(Holds::Wall { .. }) if self.now.clings() && matches!(self.state.mode, Activity::Wall(_)) => {
                senses.sweep(Probe::Wall, &shape, toward, wall_probe_range(senses, &shape, toward)) == Sweep::Clear
            }
            _ => false,
        }
    }
}
