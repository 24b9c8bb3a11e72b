//! The mover's working state for one frame, and the changes that walking and falling share.

use super::config::MoverConfig;
use super::state::{Footing, MoverState, PendingPlacement};
use super::traction::{Grip, Traction};
use crate::body::space::Capsule;
use crate::frame::event::{Event, Events};
use crate::math::{flatten, heading, sqrt};
use crate::motion::{
    Ground, QueryCapsule, Scene, Stuck, WorldStep, fit, follow, recover, resolve_world_motion, ride, snap_to_ground,
};
use crate::query::{Anchor, Motion, Probe, Surface, SurfaceId};
use glam::Vec3;

pub(super) struct MoverFrame<'a> {
    pub scene: &'a Scene<'a>,
    pub config: &'a MoverConfig,
    pub state: &'a mut MoverState,
    /// The ground's friction. Only valid while grounded.
    pub friction: f32,
    /// The ground that the frame began on, if it is stationary.
    pub ground_at_rest: Option<SurfaceId>,
    /// `None` treats every surface as immovable.
    pub traction: Option<Traction>,
    /// The water depth at which a fall stops, so that swimming can take over.
    pub swim_depth: Option<f32>,
    /// Whether the body has reached that depth.
    pub is_afloat: bool,
    pub events: Events,
}

/// The input for one sub-step.
#[derive(Clone, Copy)]
pub(super) struct StepInput {
    /// The target horizontal velocity.
    pub wanted: Vec3,
    /// Where the player means to go, if that is not along `wanted`.
    pub intent: Option<Vec3>,
    /// Displacement on top of the body's own: root motion, added velocity and forces.
    pub extra_motion: Vec3,
    /// Downward acceleration, less the upward part of the force.
    pub gravity: f32,
    pub dt: f32,
}

impl MoverFrame<'_> {
    /// Applies the world's motion over the last `dt` seconds: platforms, and surfaces that moved into the body.
    pub fn follow_world(&mut self, dt: f32) {
        self.with_sphere_if_cramped(|mover| match mover.state.footing {
            Footing::Unknown => {
                mover.carry_in_air(dt);
                mover.settle();
            }
            Footing::Ground(..) => mover.ride(dt),
            Footing::Air { .. } => mover.carry_in_air(dt),
        });
    }

    /// Runs `work`. If a change of up axis has rotated the capsule into something, it is first shrunk to its central
    /// sphere, the only part known to be clear, and regrown afterwards.
    pub fn with_sphere_if_cramped(&mut self, work: impl FnOnce(&mut Self)) {
        let (whole, has_turned) = (self.state.capsule, self.state.upset == Some(PendingPlacement::Turned));
        let is_cramped = has_turned && self.scene.overlap(&self.query_capsule()).is_some();
        if is_cramped {
            self.state.capsule.height = 2.0 * whole.radius;
        }
        work(self);
        if is_cramped {
            self.regrow(whole);
        }
    }

    /// Grows the sphere back to `whole`, or else to a crouch, at a nearby position that the sphere has a clear path to.
    fn regrow(&mut self, whole: Capsule) {
        let (scene, ball) = (self.scene, self.query_capsule());
        let core = QueryCapsule::sphere(ball.center, ball.radius - scene.body.skin);
        let grown = [whole.height, self.crouched_capsule().height.min(whole.height)].into_iter().find_map(|height| {
            let capsule = Capsule::new(whole.radius, height);
            let shape = fit(
                scene,
                scene.query_capsule(ball.center, self.state.up, capsule),
                capsule.half_segment() + scene.body.skin,
            )?;
            scene.has_clear_path(Probe::Fit, &core, shape.center).then_some((shape.center, capsule))
        });
        (self.state.center, self.state.capsule) = grown.unwrap_or((ball.center, self.state.capsule));
    }

    /// Depenetrates a body that has just been placed, and snaps it to the ground.
    pub fn settle(&mut self) {
        let (scene, mut shape) = (self.scene, self.query_capsule());
        let wants_ground = self.state.footing == Footing::Unknown;
        self.state.footing = Footing::Air { coyote_left: 0.0 };
        let mut overlap = scene.overlap(&shape);
        if overlap.is_some_and(|overlap| overlap.depth > scene.body.skin)
            && let Some(crouched) = self.crouched_under_a_ceiling()
        {
            (shape, overlap, self.state.capsule) = (crouched, None, self.crouched_capsule());
        }
        let found = overlap.map_or(Ok(()), |overlap| recover(scene, &mut shape, overlap)).and_then(|()| {
            let soles = scene.soles(&shape);
            if wants_ground {
                snap_to_ground(scene, &mut shape, scene.body.snap_distance, soles, Vec3::ZERO)
            } else {
                Ok(None)
            }
        });
        self.state.center = shape.center;
        if let Ok(Some((ground, _))) = found {
            self.stand_on(ground);
            self.state.carried_velocity = self.carried_by(&ground);
        }
        self.handle_stuck(found.map(drop));
    }

    /// Where there is room only to crouch, depenetration would push a standing body through the floor or the ceiling.
    fn crouched_under_a_ceiling(&self) -> Option<QueryCapsule> {
        let (standing, crouched) = (self.query_capsule(), self.query_capsule_with(self.crouched_capsule()));
        fit(self.scene, crouched, standing.radius).filter(|_| fit(self.scene, standing, standing.radius).is_none())
    }

    fn crouched_capsule(&self) -> Capsule {
        let standing = self.scene.body.capsule;
        Capsule::new(standing.radius, self.config.crouch_height.min(standing.height).max(2.0 * standing.radius))
    }

    /// The query shape for `capsule`, with the soles where they are now.
    fn query_capsule_with(&self, capsule: Capsule) -> QueryCapsule {
        let center = self.state.center + self.state.up * (0.5 * (capsule.height - self.state.capsule.height));
        self.scene.query_capsule(center, self.state.up, capsule)
    }

    /// If the move got stuck: stops the body, reports the crush and pins it.
    pub fn handle_stuck(&mut self, moved: Result<(), Stuck>) {
        let Err(stuck) = moved else { return };
        [self.state.velocity, self.state.knock_back, self.state.forced_velocity, self.state.added_velocity] =
            [Vec3::ZERO; 4];
        self.events.push_once(Event::Crushed);
        if self.scene.pin(&mut self.state.center, stuck) {
            self.state.carried_velocity = Vec3::ZERO;
            if self.state.ground().is_some() {
                self.leave_ground(0.0);
            }
        }
    }

    pub fn query_capsule(&self) -> QueryCapsule {
        self.scene.query_capsule(self.state.center, self.state.up, self.state.capsule)
    }

    pub fn leave_ground(&mut self, coyote_left: f32) {
        self.state.footing = Footing::Air { coyote_left };
        self.events.push(Event::LeftGround);
    }

    fn ride(&mut self, dt: f32) {
        let (scene, mut shape) = (self.scene, self.query_capsule());
        let Footing::Ground(ground, anchor) = &mut self.state.footing else { return };
        let Some(mut motion) = follow(scene, anchor, &shape, -self.state.up, scene.body.skin, dt) else {
            return self.leave_ground(self.config.coyote_time);
        };
        ground.surface = anchor.surface;
        let (stood_on, surface) = (*ground, motion.surface);
        self.friction = scene.queries.friction(ground.surface, ground.tag);
        let mut grip = self.grip(&stood_on).filter(|_| !motion.is_teleport);
        if let Some((traction, grip)) = self.traction.as_mut().zip(grip.as_mut())
            && let Some(skid) = traction.skid(scene, &stood_on, grip, dt)
        {
            motion = Motion::translation(scene.queries.velocity_of(&surface, stood_on.point) * dt - skid);
        }
        if let Footing::Ground(ground, _) = &mut self.state.footing {
            ground.carry(&motion);
        }
        let point = if grip.is_some() { stood_on.point } else { shape.lower() };
        let met = ride(scene, &mut shape, stood_on.surface, &motion, point, dt);
        self.state.center = shape.center;
        // A jump in this frame takes the velocity that the surface has now.
        let rigid = || scene.inherited(scene.queries.velocity_of(&surface, shape.center));
        self.state.carried_velocity = grip.map_or_else(rigid, |grip| grip.carried_velocity);
        let is_at_rest = surface == Surface::new(surface.pose) && grip.is_none();
        self.ground_at_rest = Some(stood_on.surface).filter(|_| is_at_rest);
        if !motion.is_still {
            self.face(heading(motion.vector(self.state.facing), self.state.up).unwrap_or(self.state.facing), 1.0);
        }
        self.handle_stuck(met);
    }

    fn grip(&self, ground: &Ground) -> Option<Grip> {
        self.traction.as_ref()?.grip(self.scene, ground, self.state.velocity)
    }

    /// The velocity that `ground` carries the body at.
    pub fn carried_by(&self, ground: &Ground) -> Vec3 {
        // A spawn on a dynamic body inherits only its linear velocity. Its spin could give more energy than it has.
        let spawned_on = || self.scene.is_spawn.then(|| self.scene.queries.dynamic_body(ground.surface))?;
        let rigid =
            || self.scene.inherited_from(ground.surface, spawned_on().map_or(self.state.center, |it| it.center));
        self.grip(ground).map_or_else(rigid, |grip| grip.carried_velocity)
    }

    /// In the air the platform's velocity still carries the body, so a jump inside a train lands where it began.
    fn carry_in_air(&mut self, dt: f32) {
        let (scene, mut shape, carried) = (self.scene, self.query_capsule(), self.state.carried_velocity * dt);
        let mut met = resolve_world_motion(scene, &mut shape, WorldStep { dt, carried, carrier: None });
        let mut contact = met.unwrap_or(None);
        if carried != Vec3::ZERO
            && matches!(met, Ok(None))
            && let Some(overlap) = scene.overlap(&shape)
        {
            (met, contact) = (recover(scene, &mut shape, overlap).map(|()| None), Some(overlap));
        }
        self.state.center = shape.center;
        if let Some(contact) = contact.filter(|_| carried != Vec3::ZERO) {
            if self.traction.is_none() || scene.queries.dynamic_body(contact.surface).is_none() {
                self.rebase(scene.inherited_from(contact.surface, shape.center));
            }
            self.state.velocity -= contact.normal * self.state.velocity.dot(contact.normal).min(0.0);
        }
        self.handle_stuck(met.map(drop));
    }

    /// Changes the carrier's velocity, and keeps the world-space velocity.
    pub fn rebase(&mut self, carried_velocity: Vec3) {
        self.state.velocity += self.state.carried_velocity - carried_velocity;
        self.state.carried_velocity = carried_velocity;
    }

    /// Sets the facing. On the ground, the velocity (less the knock-back) turns with it, by the weight `grip`, from 0
    /// to 1.
    pub fn face(&mut self, facing: Vec3, grip: f32) {
        let MoverState { facing: before, up, velocity, knock_back, .. } = *self.state;
        if grip > 0.0 && facing != before && self.state.ground().is_some() {
            let run = velocity - knock_back;
            let turned = facing * run.dot(before) + up.cross(facing) * run.dot(up.cross(before));
            self.state.velocity = turned * grip + run * (1.0 - grip) + knock_back;
        }
        self.state.facing = facing;
    }

    /// Resizes the capsule about its soles, if the new one fits. One that is shorter than a crouch and can't stand
    /// tries a crouch.
    pub fn resize(&mut self, crouch: bool) {
        let (standing, crouched) = (self.scene.body.capsule, self.crouched_capsule());
        if crouch || (!self.try_size(standing) && self.state.capsule.height < crouched.height) {
            self.try_size(crouched);
        }
    }

    fn try_size(&mut self, wanted: Capsule) -> bool {
        let now = self.state.capsule;
        if wanted == now {
            return true;
        }
        let shape = self.query_capsule_with(wanted);
        let shrinks = wanted.height <= now.height && wanted.radius == now.radius;
        let max_push = (wanted.radius - now.radius).abs() * 2.0 + self.scene.body.skin;
        let fitted = if shrinks { Some(shape) } else { fit(self.scene, shape, max_push) };
        fitted.inspect(|shape| (self.state.center, self.state.capsule) = (shape.center, wanted)).is_some()
    }

    pub fn try_jump(&mut self) {
        let has_footing = !matches!(self.state.footing, Footing::Air { coyote_left } if coyote_left <= 0.0);
        if self.state.jump_wanted_for > 0.0 && has_footing && self.config.jump_height > 0.0 {
            let speed = sqrt(2.0 * self.scene.body.gravity * self.config.jump_height);
            let speed = speed + self.state.ground().map_or(0.0, |ground| self.uphill_speed(&ground, speed));
            self.state.velocity = flatten(self.state.velocity, self.state.up) + self.state.up * speed;
            (self.state.footing, self.state.jump_wanted_for) = (Footing::Air { coyote_left: 0.0 }, 0.0);
            self.state.is_jumping = true;
            self.events.push(Event::Jumped);
        }
    }

    /// The upward speed that a jump keeps from a run up a slope, so that it clears the slope as it does level ground. A
    /// kerb's edge is no launch ramp: the speed is limited by how far the ground has risen at the jump's apex.
    fn uphill_speed(&self, ground: &Ground, jump_speed: f32) -> f32 {
        let (scene, up, shape) = (self.scene, self.state.up, self.query_capsule());
        let velocity = flatten(self.state.velocity + self.state.forced_velocity, up);
        let to_apex = if jump_speed > 0.0 { jump_speed / scene.body.gravity } else { 0.0 };
        let climb_rate = ground.follow(velocity, up).dot(up);
        if climb_rate * to_apex <= scene.slop {
            return 0.0;
        }
        let (rise, over_ground) = (climb_rate * to_apex, (shape.radius + scene.slop) / ground.normal.dot(up));
        let origin = shape.lower() + velocity * to_apex + up * rise;
        let below = scene.queries.ray(Probe::Ground, origin, -up, over_ground + rise).filter(|hit| scene.is_floor(hit));
        below.map_or(0.0, |below| climb_rate - (below.distance - over_ground).max(0.0) / to_apex)
    }

    pub fn cut_jump(&mut self, is_held: bool) {
        let rising = self.state.velocity.dot(self.state.up);
        if self.state.is_jumping && !is_held && rising > 0.0 {
            self.state.velocity -= self.state.up * (rising * self.config.jump_cut);
        }
        self.state.is_jumping &= is_held && rising > 0.0;
    }

    pub fn stand_on(&mut self, ground: Ground) {
        let (anchor, is_same) = match self.state.footing {
            Footing::Ground(before, anchor) if anchor.surface == ground.surface => (anchor, before.tag == ground.tag),
            _ => (Anchor::new(&self.scene.queries, ground.surface), false),
        };
        if !is_same {
            self.friction = self.scene.queries.friction(ground.surface, ground.tag);
        }
        (self.state.footing, self.state.steep_contact) = (Footing::Ground(ground, anchor), None);
        self.state.velocity = flatten(self.state.velocity, self.state.up);
    }
}
