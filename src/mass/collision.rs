//! Speculative contacts with dynamic bodies.
//!
//! They are found after the body has moved, and one frame ahead. The host applies the impulses before its next step, so
//! a prop that would have entered the body is slowed to just touch it, and bounces in the frame after. The engine then
//! sees the collision too.

use super::impact::{Bracing, ContactConstraint, Outcome, Push};
use super::{
    BodyContact, BodyContacts, DeferredImpact, LastPush, MAX_DEFERRED, MassState, MovedBody, PushConfig, Recoil,
};
use super::{CONTACT_MARGIN, OVERHEAD_COS, Surroundings};
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::frame::event::{Event, Events};
use crate::math::{flatten, heading};
use crate::motion::{QueryCapsule, Scene};
use crate::query::{DynamicBody, Hit, Probe, SpatialQuery, Surface, SurfaceId, Sweep, SweepFilter};
use glam::Vec3;

/// The gap kept under a prop that rests on the head, in skins, as it sinks during the host's own step.
const OVERHEAD_STANDOFF: f32 = 0.5;
/// The depth that a deferred impact aims for, in skins, so that the prop overlaps the body's collider.
const DEFERRED_TARGET_DEPTH: f32 = 1.25;
/// The least depth that does overlap the collider, in skins.
const DEFERRED_MIN_DEPTH: f32 = 1.1;
/// Penetration shallower than this is rounding error, in skins.
const PENETRATION_TOLERANCE: f32 = 0.25;
/// Low props under this fraction of the body's mass are debris, and are kicked. Planks are heavier, and are stepped
/// onto.
const DEBRIS_MASS_RATIO: f32 = 0.02;
/// How deep a dynamic body may press in without crushing, in radii. Flesh would stop a slow, heavy thing within that.
const CRUSH_TOLERANCE: f32 = 0.25;
/// The highest coefficient of friction that a push makes up for.
const MAX_FRICTION: f32 = 1.5;
/// The least cosine between the stick and the contact direction for a push. Less only brushes past.
const MIN_PUSH_COS: f32 = 0.7;

/// One frame's contacts with dynamic bodies, solved one after another.
struct Solver<'a> {
    moved: &'a MovedBody<'a>,
    scene: Scene<'a>,
    shape: QueryCapsule,
    contacts: &'a mut BodyContacts,
    state: &'a mut MassState,
    deferred_before: [Option<DeferredImpact>; MAX_DEFERRED],
    last_push: Option<LastPush>,
    recoil: Recoil,
    hardest_impulse: f32,
}

/// One collider of a dynamic body.
struct Prop {
    id: SurfaceId,
    body: DynamicBody,
    surface: Surface,
}

impl MovedBody<'_> {
    /// Exchanges momentum with each dynamic body that it touches, and puts its weight on its support.
    pub fn exchange_momentum(
        &self,
        world: &dyn SpatialQuery,
        surroundings: &Surroundings,
        state: &mut MassState,
        contacts: &mut BodyContacts,
        events: &mut Events,
    ) -> Result<Recoil, Error> {
        let (&Self { config, body, .. }, mut scene) = (self, Scene::new(world, self.config, self.body.up));
        let support =
            self.load_support(&mut scene, state, events.contains(&Event::Jumped)).map(|(support, contact)| {
                contacts.push(contact);
                support
            });
        let shape = scene.query_capsule(body.pose.position, body.pose.rotation * config.axes.up(), body.capsule);
        let (deferred_before, recoil) = (core::mem::take(&mut state.deferred), Recoil::default());
        let last_push = state.push.take();
        state.ignored_mass = None;
        let mut solver = Solver {
            moved: self,
            scene,
            shape,
            contacts,
            state,
            deferred_before,
            last_push,
            recoil,
            hardest_impulse: 0.0,
        };
        for id in surroundings.listed() {
            let queries = &mut solver.scene.queries;
            queries.filter = SweepFilter::Only(id);
            let body = queries.dynamic_body(id).filter(|it| Some(*it) != support && !solver.contacts.is_full());
            let prop = body.and_then(|body| Some(Prop { id, body, surface: queries.surface(id)? }));
            if let Some(contact) = prop.and_then(|prop| solver.solve(&prop)) {
                solver.contacts.push(contact);
            }
        }
        solver.limit_regained();
        if events.contains(&Event::Crushed) && solver.yields_to_squeeze() {
            events.remove(Event::Crushed);
        }
        let Solver { scene, contacts, recoil, hardest_impulse, .. } = solver;
        if hardest_impulse >= self.push.hard_hit * config.capsule.height * config.mass {
            events.push(Event::Hit { impulse: hardest_impulse });
        }
        scene.queries.finish()?;
        contacts.iter().try_for_each(|contact| Finite.check("impulse", &(contact.impulse / config.mass)))?;
        Finite.check("velocity", &(recoil.knock.abs() + recoil.regained.abs())).map(|()| recoil)
    }
}

impl Solver<'_> {
    fn solve(&mut self, prop: &Prop) -> Option<BodyContact> {
        let (&MovedBody { config, body, dt, ground, .. }, scene) = (self.moved, &self.scene);
        let (hit, gap) = self.first_touch(prop)?;
        let is_overhead = hit.normal.dot(scene.up) < OVERHEAD_COS;
        let level = heading(-hit.normal, scene.up).filter(|_| ground.is_some() && !is_overhead);
        let (push_direction, point) = level.map_or((-hit.normal, hit.point), |push_direction| {
            (push_direction, self.push_point(prop, &hit, push_direction))
        });
        let deferred = self.deferred_before.iter().flatten().find(|it| it.surface == prop.id);
        let (inverse_mass, braked) =
            (prop.body.inverse_mass_at(point, push_direction), deferred.map_or(0.0, |it| it.braking_impulse));
        let ([speed, speed_before], is_touching) =
            (self.own_velocities().map(|it| it.dot(push_direction)), gap < CONTACT_MARGIN * config.skin);
        // With the stick released the body brakes, even though the prop slides on ahead of it.
        let braking = self.moved.acceleration * dt * f32::from(ground.is_some());
        let speed_before = speed_before.min(self.moved.wanted.dot(push_direction).max(speed_before - braking));
        let other_speed = self.velocity_of(prop, point).dot(push_direction) - braked * inverse_mass;
        let constraint = ContactConstraint {
            own_mass: config.mass,
            other_mass: prop.body.mass,
            inverse_mass,
            speed,
            unblocked_speed: if is_touching { speed.max(speed_before) } else { speed },
            other_speed,
            friction_loss: self
                .last_push
                .filter(|it| it.surface == prop.id)
                .map_or(0.0, |it| (it.speed - other_speed).min(MAX_FRICTION * prop.body.gravity * dt).max(0.0)),
            gap: gap - OVERHEAD_STANDOFF * config.skin * f32::from(is_overhead),
            is_touching,
            is_penetrating: gap < -PENETRATION_TOLERANCE * config.skin,
            bracing: self.bracing(prop, &hit, level),
            radius: body.capsule.radius,
            dt,
        };
        match constraint.bracing {
            Bracing::Kicks => self.ignore_up_to(prop.body.mass),
            Bracing::Walks { wanted, .. } if is_touching && wanted > MIN_PUSH_COS * self.moved.wanted.length() => {
                self.recoil.pushing = push_direction;
            }
            _ => {}
        }
        let PushConfig { strength, speed_ratio, restitution, .. } = *self.moved.push;
        let (force, speed) = (strength * config.mass * config.gravity, speed_ratio * self.moved.run_speed);
        let outcome = constraint.resolve(&Push { force, speed, restitution });
        let may_defer = outcome.is_impact && constraint.is_struck() && braked == 0.0;
        let impulse = may_defer.then(|| self.defer(prop.id, &constraint, gap)).flatten().or_else(|| {
            self.recoil_from(&outcome, push_direction * (outcome.speed - constraint.speed));
            (is_touching || outcome.impulse > 0.0).then_some(outcome.impulse - braked)
        })?;
        if self.recoil.pushing == push_direction {
            self.state.push = Some(LastPush { surface: prop.id, speed: other_speed + impulse * inverse_mass });
        }
        let closing_speed = constraint.closing_speed();
        Some(BodyContact {
            point,
            normal: hit.normal,
            surface: prop.id,
            closing_speed,
            impulse: push_direction * impulse,
        })
    }

    /// Where to apply a push: in line with the prop's centre of mass, as far as the hands can get, so that it slides
    /// without tipping or spinning.
    fn push_point(&self, prop: &Prop, hit: &Hit, push_direction: Vec3) -> Vec3 {
        let (up, to_middle) = (self.scene.up, prop.body.center - hit.point);
        let span = self.shape.radius * f32::from(self.moved.wanted.dot(push_direction) > 0.0);
        let lift = to_middle.dot(up).min(self.scene.rise(hit.point, self.shape.upper()));
        hit.point + up * lift + flatten(flatten(to_middle, up), push_direction).clamp_length_max(span)
    }

    /// The velocity `[after, before]` the frame's move, relative to the body's carrier, including the recoil so far.
    fn own_velocities(&self) -> [Vec3; 2] {
        let (MovedBody { body, velocity_before, .. }, Recoil { knock, regained, .. }) = (self.moved, self.recoil);
        [body.own_velocity() + knock + regained, *velocity_before - body.carried_velocity + knock]
    }

    /// The prop's velocity at `point` in the next frame, relative to the body's carrier, including the impulses so far.
    fn velocity_of(&self, prop: &Prop, point: Vec3) -> Vec3 {
        let (queries, up) = (&self.scene.queries, self.scene.up);
        let same_body = self.contacts.iter().filter(|it| queries.dynamic_body(it.surface) == Some(prop.body));
        let response: Vec3 = same_body.map(|it| prop.body.response(it.impulse, it.point, point)).sum();
        // Assume that a prop above the body is falling, and that any other rests on a floor.
        let fall = prop.body.gravity * self.moved.dt * f32::from((prop.body.center - self.shape.upper()).dot(up) > 0.0);
        queries.velocity_of(&prop.surface, point) + response - self.moved.body.carried_velocity - up * fall
    }

    fn first_touch(&self, prop: &Prop) -> Option<(Hit, f32)> {
        let ([own, before], gain) = (self.own_velocities(), self.moved.acceleration * self.moved.dt);
        let ahead = if self.moved.ground.is_some() { own.move_towards(self.moved.wanted, gain) } else { own };
        let other = self.velocity_of(prop, self.shape.center);
        let sweep = |velocity: Vec3| self.sweep(velocity - other).filter(|(hit, _)| hit.surface == prop.id);
        // A body that the prop has just stopped no longer moves toward it, so also try the earlier velocity.
        sweep(ahead).or_else(|| (before.distance(own) > 2.0 * gain).then(|| sweep(before))?)
    }

    /// The first hit within the next frame at this relative velocity, and the gap to it. The scene is filtered to one
    /// surface.
    fn sweep(&self, closing: Vec3) -> Option<(Hit, f32)> {
        let (scene, skin) = (&self.scene, self.moved.config.skin);
        let (direction, length) = (closing * self.moved.dt).normalize_and_length();
        let direction = if length > 0.0 { direction } else { scene.up };
        // The margin finds a resting contact, even one that is separating.
        let margin = CONTACT_MARGIN * skin;
        let shape = &QueryCapsule { radius: self.shape.radius + margin, ..self.shape };
        match scene.sweep(Probe::Motion, shape, direction, length) {
            Sweep::Clear => None,
            Sweep::Hit(hit) => Some((hit, margin - hit.distance * direction.dot(hit.normal))),
            Sweep::Overlap(overlap) => {
                // An overlap has no contact point, so sweep back in from outside to find one.
                let back = 2.0 * overlap.depth + skin;
                let outside = shape.at(shape.center + overlap.normal * back);
                let side = shape.center - overlap.normal * shape.radius;
                let point =
                    scene.sweep(Probe::Motion, &outside, -overlap.normal, back).hit().map_or(side, |hit| hit.point);
                Some((Hit::new(0.0, point, overlap.normal, overlap.surface), margin - overlap.depth))
            }
        }
    }

    /// `level` is the horizontal direction to the prop, if that is beside a grounded body.
    fn bracing(&self, prop: &Prop, hit: &Hit, level: Option<Vec3>) -> Bracing {
        let (&MovedBody { config, body, wanted, acceleration, dt, ground, .. }, scene) = (self.moved, &self.scene);
        let height_of = |point: Vec3| scene.rise(scene.soles(&self.shape), point);
        match level {
            Some(_)
                if prop.body.mass < DEBRIS_MASS_RATIO * config.mass
                    && height_of(prop.body.center) < body.capsule.radius =>
            {
                Bracing::Kicks
            }
            Some(_) if height_of(hit.point) < self.shape.radius.min(config.step_height) - config.skin => {
                Bracing::StepsUp
            }
            Some(push_direction) => Bracing::Walks { wanted: wanted.dot(push_direction), gain: acceleration * dt },
            None if ground.is_some() && hit.normal.dot(scene.up) < OVERHEAD_COS => Bracing::Bears,
            None => Bracing::None,
        }
    }

    /// Defers an impact until the prop overlaps the collider. Returns the braking impulse that makes it just overlap.
    fn defer(&mut self, surface: SurfaceId, constraint: &ContactConstraint, gap: f32) -> Option<f32> {
        let (skin, is_light) = (self.moved.config.skin, constraint.other_mass < constraint.own_mass);
        // A prop heavier than the body is not slowed, and pushes it along as any moving surface does.
        let is_early = if is_light { gap > -DEFERRED_MIN_DEPTH * skin } else { !constraint.is_touching };
        let slot = self.state.deferred.iter_mut().find(|slot| is_early && slot.is_none())?;
        let excess = (constraint.closing_speed() - (gap + DEFERRED_TARGET_DEPTH * skin) / constraint.dt).max(0.0);
        let braking_impulse = excess / constraint.inverse_mass * f32::from(is_light);
        *slot = Some(DeferredImpact { surface, braking_impulse });
        self.ignore_up_to(constraint.other_mass * f32::from(is_light));
        Some(braking_impulse)
    }

    /// Whether a crush is only a squeeze by dynamic bodies. The next frame's sweeps ignore the light ones, to free the
    /// body.
    fn yields_to_squeeze(&mut self) -> bool {
        let (queries, own_mass) = (&self.scene.queries, self.moved.config.mass);
        let beside =
            self.contacts.iter().filter(|it| self.moved.ground.is_none_or(|ground| ground.surface != it.surface));
        let masses = beside.filter_map(|it| Some(queries.dynamic_body(it.surface)?.mass));
        if let Some(mass) = masses.filter(|mass| *mass < own_mass).reduce(f32::max) {
            self.ignore_up_to(mass);
        }
        self.scene.queries.filter = SweepFilter::HeavierThan(own_mass);
        !self.contacts.is_empty()
            && self.scene.overlap(&self.shape).is_none_or(|it| it.depth < CRUSH_TOLERANCE * self.shape.radius)
    }

    /// Clamps the regained velocity, so that speed which a slide only redirected is not counted twice.
    fn limit_regained(&mut self) {
        if self.recoil.regained != Vec3::ZERO {
            let [after, before] = self.own_velocities();
            let max_speed =
                (after - self.recoil.regained).length().max(before.length()).max(self.moved.wanted.length());
            self.recoil.regained += after.clamp_length_max(max_speed) - after;
        }
    }

    fn ignore_up_to(&mut self, mass: f32) {
        self.state.ignored_mass = Some(mass.max(self.state.ignored_mass.unwrap_or_default()));
    }

    fn recoil_from(&mut self, outcome: &Outcome, change: Vec3) {
        self.hardest_impulse = self.hardest_impulse.max(outcome.impulse * f32::from(outcome.is_impact));
        let change = if self.moved.ground.is_some() { flatten(change, self.scene.up) } else { change };
        *(if outcome.is_knock { &mut self.recoil.knock } else { &mut self.recoil.regained }) += change;
    }
}
