//! What the runner does for the collider in every move: carrying it, sizing it, and checking that it still has a hold.

use super::Runner;
use crate::body::space::Capsule;
use crate::frame::event::Event;
use crate::frame::modes::{Move, ReleaseReason};
use crate::math::smoothing::approach;
use crate::motion::{Placement, QueryCapsule, Stuck, WorldStep, fit, follow, meet_world, recover, ride};
use crate::moves::Holds;
use crate::moves::built_in::Activity;
use crate::query::{Probe, Sweep};
use crate::sense::wall_probe_range;
use core::f32::consts::PI;
use glam::{Vec2, Vec3};

/// How fast a short capsule grows, in standing heights a second: out of a crouch in a quarter of a second.
const GROWTH: f32 = 1.6;
/// How many times as fast as that it may be pushed clear, and the share of it that is tried in a wedge that would push faster.
const GROWTH_PUSH: f32 = 1.5;
const SLOWED: f32 = 0.25;

impl Runner<'_, '_, '_> {
    /// Goes with the surface held, and gets clear of anything else that has moved into the body.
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
                    self.lend(|running, _, _| running.carry(&motion));
                    shape = self.body.query_capsule();
                }
                ride(scene, &mut shape, carrier, &motion, self.body.center(), dt)
            }
            None => meet_world(scene, &mut shape, WorldStep { dt, ..WorldStep::default() }).map(drop),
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

    /// Gives whether what carries the body has gone on without it.
    pub(super) fn crush(&mut self, stuck: Stuck) -> bool {
        self.now.events.push_once(Event::Crushed);
        self.body.scene.pin(&mut self.body.place.center, stuck)
    }

    /// Eases the collider to or from upright after that setting has changed, as far as there is room.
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

    /// Draws up the legs of a blocked climber that holds crouch. It may have stood up in a pocket that it came into tucked.
    pub(super) fn duck(&mut self, dt: f32) {
        let (now, standing) = (self.body.capsule().height, self.body.scene.body.capsule.height);
        let Some(least) = self.now.input.tuck_height.filter(|&least| self.now.input.crouch && now > least) else {
            return;
        };
        if (self.state.refusal.is_some() || now < standing) && self.status().is_some_and(|it| it.action == Move::Climb)
        {
            // To press on into each step's new room would shake it.
            self.now.input.wall_movement = Vec2::ZERO;
            self.body.tuck((now - GROWTH * standing * dt).max(least));
        }
    }

    /// Lets a short body's legs down once it has room, as walking would. A host that gives no `tuck_height` keeps its own
    /// capsule.
    pub(super) fn stand_tall(&mut self, dt: f32) {
        let (scene, input, now) = (self.body.scene, &self.now.input, self.body.capsule());
        let standing = scene.body.capsule;
        let is_short = now.height < standing.height && now.radius == standing.radius;
        if !is_short || input.crouch || input.tuck_height.is_none() || !self.state.mode.is_open_ended() {
            return;
        }
        let place = self.body.place;
        let axis = place.collider_axis(&scene.body.axes);
        // The hands keep their place on a lip. Anywhere else a floor may push the body up.
        let may_rise = !matches!(self.state.mode, Activity::Hang(_));
        // A climber grows the way that it is going, so that neither end doubles back.
        let is_rising =
            matches!(self.state.mode, Activity::Wall(_) | Activity::Ladder(_)) && input.wall_movement.y > 0.0;
        let axis = if is_rising { -axis } else { axis };
        let grown = |height: f32, max_push: f32| {
            let (gain, capsule) = (height - now.height, Capsule::new(now.radius, height));
            let shape = scene.query_capsule(place.center - axis * (0.5 * gain), axis, capsule);
            fit(scene, shape, max_push.min(scene.body.skin + gain * f32::from(may_rise))).map(|shape| Placement {
                center: shape.center,
                capsule,
                ..place
            })
        };
        let growth = GROWTH * standing.height * dt;
        let step = |share: f32| grown(approach(now.height, standing.height, share * growth), GROWTH_PUSH * growth);
        let next = || step(1.0).or_else(|| step(SLOWED));
        self.body.place = grown(standing.height, f32::MAX).and_then(|_| next()).unwrap_or(place);
        self.now.senses.capsule = self.body.capsule();
    }

    /// Whether a body that has kept still on a wall or a lip finds that gone or out of reach. One that moves finds its
    /// holds as it goes.
    pub(super) fn has_lost_its_hold(&mut self) -> bool {
        if !self.state.mode.is_open_ended() || self.body.velocity.length() > self.body.scene.slop {
            return false;
        }
        let holds = self.lend(|running, body, _| running.holds(body));
        let (senses, shape, toward) = (&self.now.senses, self.body.query_capsule(), self.body.forward());
        match holds {
            Some(Holds::Ledge { lip, .. }) => {
                let arm = senses.tuning.ledge.hang_height - 0.5 * senses.capsule.height
                    + senses.wall_distance()
                    + shape.radius;
                lip.point.distance(shape.center) > arm
                    || senses.overlap(&QueryCapsule::sphere(lip.point, shape.radius)).is_none()
            }
            // A ladder is known by its mark, and a climb that does not cling probes its wall in every step.
            Some(Holds::Wall { .. }) if self.now.clings() && matches!(self.state.mode, Activity::Wall(_)) => {
                senses.sweep(Probe::Wall, &shape, toward, wall_probe_range(senses, &shape, toward)) == Sweep::Clear
            }
            _ => false,
        }
    }
}
