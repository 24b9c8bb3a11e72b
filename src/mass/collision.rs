//! Speculative contacts with dynamic bodies.
//!
//! They are found after the body has moved, and one frame ahead: the host applies the impulses before its next step, so whatever
//! would have gone into the body is slowed to just touch it, and bounces in the frame after. The engine then sees the collision too.

use super::impact::{Bracing, Encounter, Outcome, Push};
use super::{BodyContact, BodyContacts, DeferredImpact, LastPush, MAX_DEFERRED, MassState, Moved, PushConfig, Recoil};
use super::{OVERHEAD, Surroundings, TOUCHING};
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::frame::event::{Event, Events};
use crate::math::{flatten, heading};
use crate::motion::{QueryCapsule, Scene};
use crate::query::{DynamicBody, Hit, Probe, SpatialQuery, Surface, SurfaceId, Sweep, SweepFilter};
use glam::Vec3;

/// How far off the head a thing that rests there is held, in skins, as the host's own step lets it sink.
const STANDOFF: f32 = 0.5;
/// In skins: how deep a deferred impact is aimed, so that it overlaps the body's collider, and the least depth that does.
const AIMED_DEPTH: f32 = 1.25;
const OVERLAPPING_DEPTH: f32 = 1.1;
/// How far inside the skin a thing is more than rounding, in skins.
const ENTERED: f32 = 0.25;
/// Things under this share of the body's mass are litter, if they are low. Planks are heavier, and are stepped onto.
const LITTER: f32 = 0.02;
/// How far a dynamic body may squeeze it, in radii, and only pin it. Flesh stops a slow, heavy thing within that.
const GIVE: f32 = 0.25;
/// The highest coefficient of friction that a push makes up for.
const MAX_FRICTION: f32 = 1.5;
/// The cosine within which a body pushes a thing, and does not just brush past it.
const SQUARELY: f32 = 0.7;

/// One frame's contacts with dynamic bodies, solved one after another.
struct Solver<'a> {
    moved: &'a Moved<'a>,
    scene: Scene<'a>,
    shape: QueryCapsule,
    contacts: &'a mut BodyContacts,
    state: &'a mut MassState,
    deferred_before: [Option<DeferredImpact>; MAX_DEFERRED],
    last_push: Option<LastPush>,
    recoil: Recoil,
    hardest: f32,
}

/// One collider of a dynamic body.
struct Prop {
    id: SurfaceId,
    body: DynamicBody,
    surface: Surface,
}

impl Moved<'_> {
    /// Shares momentum with each dynamic body that it meets, and weighs on its support.
    pub fn exchange(
        &self,
        world: &dyn SpatialQuery,
        surroundings: &Surroundings,
        state: &mut MassState,
        contacts: &mut BodyContacts,
        events: &mut Events,
    ) -> Result<Recoil, Error> {
        let (&Self { config, body, .. }, mut scene) = (self, Scene::new(world, self.config, self.body.up));
        let support = self.weigh(&mut scene, state, events.contains(&Event::Jumped)).map(|(support, contact)| {
            contacts.push(contact);
            support
        });
        let shape = scene.query_capsule(body.pose.position, body.pose.rotation * config.axes.up(), body.capsule);
        let (deferred_before, recoil) = (core::mem::take(&mut state.deferred), Recoil::default());
        let last_push = state.push.take();
        state.ignored_mass = None;
        let mut solver =
            Solver { moved: self, scene, shape, contacts, state, deferred_before, last_push, recoil, hardest: 0.0 };
        for id in surroundings.listed() {
            let scout = &mut solver.scene.scout;
            scout.filter = SweepFilter::Only(id);
            let body = scout.dynamic_body(id).filter(|it| Some(*it) != support && !solver.contacts.is_full());
            let prop = body.and_then(|body| Some(Prop { id, body, surface: scout.surface(id)? }));
            if let Some(contact) = prop.and_then(|prop| solver.solve(&prop)) {
                solver.contacts.push(contact);
            }
        }
        solver.limit_regained();
        if events.contains(&Event::Crushed) && solver.yields_to_squeeze() {
            events.remove(Event::Crushed);
        }
        let Solver { scene, contacts, recoil, hardest, .. } = solver;
        if hardest >= self.push.hard_hit * config.capsule.height * config.mass {
            events.push(Event::Hit { impulse: hardest });
        }
        scene.scout.finish()?;
        contacts.iter().try_for_each(|contact| Finite.check("impulse", &(contact.impulse / config.mass)))?;
        Finite.check("velocity", &(recoil.knock.abs() + recoil.regained.abs())).map(|()| recoil)
    }
}

impl Solver<'_> {
    fn solve(&mut self, prop: &Prop) -> Option<BodyContact> {
        let (&Moved { config, body, dt, ground, .. }, scene) = (self.moved, &self.scene);
        let (hit, gap) = self.first_touch(prop)?;
        let is_overhead = hit.normal.dot(scene.up) < OVERHEAD;
        let level = heading(-hit.normal, scene.up).filter(|_| ground.is_some() && !is_overhead);
        let (way, point) = level.map_or((-hit.normal, hit.point), |way| (way, self.push_point(prop, &hit, way)));
        let deferred = self.deferred_before.iter().flatten().find(|it| it.surface == prop.id);
        let (compliance, braked) = (prop.body.compliance(point, way), deferred.map_or(0.0, |it| it.braking_impulse));
        let ([speed, speed_before], is_touching) =
            (self.own_velocities().map(|it| it.dot(way)), gap < TOUCHING * config.skin);
        // With the stick let go it brakes, though the thing runs on before it.
        let braking = self.moved.acceleration * dt * f32::from(ground.is_some());
        let speed_before = speed_before.min(self.moved.wanted.dot(way).max(speed_before - braking));
        let other_speed = self.velocity_of(prop, point).dot(way) - braked * compliance;
        let encounter = Encounter {
            own_mass: config.mass,
            other_mass: prop.body.mass,
            compliance,
            speed,
            unstopped: if is_touching { speed.max(speed_before) } else { speed },
            other_speed,
            slowed_by: self
                .last_push
                .filter(|it| it.surface == prop.id)
                .map_or(0.0, |it| (it.speed - other_speed).min(MAX_FRICTION * prop.body.gravity * dt).max(0.0)),
            room: gap - STANDOFF * config.skin * f32::from(is_overhead),
            is_touching,
            has_entered: gap < -ENTERED * config.skin,
            bracing: self.bracing(prop, &hit, level),
            radius: body.capsule.radius,
            dt,
        };
        match encounter.bracing {
            Bracing::Kicks => self.ignore_up_to(prop.body.mass),
            Bracing::Walks { wanted, .. } if is_touching && wanted > SQUARELY * self.moved.wanted.length() => {
                self.recoil.pushing = way;
            }
            _ => {}
        }
        let PushConfig { strength, pace, restitution, .. } = *self.moved.push;
        let (force, speed) = (strength * config.mass * config.gravity, pace * self.moved.run_speed);
        let outcome = encounter.resolve(&Push { force, speed, restitution });
        let may_defer = outcome.is_impact && encounter.is_struck() && braked == 0.0;
        let impulse = may_defer.then(|| self.defer(prop.id, &encounter, gap)).flatten().or_else(|| {
            self.recoil_from(&outcome, way * (outcome.speed - encounter.speed));
            (is_touching || outcome.impulse > 0.0).then_some(outcome.impulse - braked)
        })?;
        if self.recoil.pushing == way {
            self.state.push = Some(LastPush { surface: prop.id, speed: other_speed + impulse * compliance });
        }
        let closing_speed = encounter.closing_speed();
        Some(BodyContact { point, normal: hit.normal, surface: prop.id, closing_speed, impulse: way * impulse })
    }

    /// Two hands push a crate through its middle, as far as they reach, where it slides and neither tips nor slews.
    fn push_point(&self, prop: &Prop, hit: &Hit, way: Vec3) -> Vec3 {
        let (up, to_middle) = (self.scene.up, prop.body.center - hit.point);
        let span = self.shape.radius * f32::from(self.moved.wanted.dot(way) > 0.0);
        let lift = to_middle.dot(up).min(self.scene.rise(hit.point, self.shape.upper()));
        hit.point + up * lift + flatten(flatten(to_middle, up), way).clamp_length_max(span)
    }

    /// After the frame's move and before it, relative to what carries the body, with the recoil so far.
    fn own_velocities(&self) -> [Vec3; 2] {
        let (Moved { body, velocity_before, .. }, Recoil { knock, regained, .. }) = (self.moved, self.recoil);
        [body.own_velocity() + knock + regained, *velocity_before - body.carried_velocity + knock]
    }

    /// In the next frame, relative to what carries the body, with the impulses so far.
    fn velocity_of(&self, prop: &Prop, point: Vec3) -> Vec3 {
        let (scout, up) = (&self.scene.scout, self.scene.up);
        let same_body = self.contacts.iter().filter(|it| scout.dynamic_body(it.surface) == Some(prop.body));
        let response: Vec3 = same_body.map(|it| prop.body.response(it.impulse, it.point, point)).sum();
        // Something that is over the body may be falling, and anything else lies on a floor.
        let fall = prop.body.gravity * self.moved.dt * f32::from((prop.body.center - self.shape.upper()).dot(up) > 0.0);
        scout.velocity_of(&prop.surface, point) + response - self.moved.body.carried_velocity - up * fall
    }

    fn first_touch(&self, prop: &Prop) -> Option<(Hit, f32)> {
        let ([own, before], gain) = (self.own_velocities(), self.moved.acceleration * self.moved.dt);
        let ahead = if self.moved.ground.is_some() { own.move_towards(self.moved.wanted, gain) } else { own };
        let other = self.velocity_of(prop, self.shape.center);
        let sweep = |velocity: Vec3| self.sweep(velocity - other).filter(|(hit, _)| hit.surface == prop.id);
        // A body that it has just stopped is no longer going its way.
        sweep(ahead).or_else(|| (before.distance(own) > 2.0 * gain).then(|| sweep(before))?)
    }

    /// The first touch within the next frame at this relative velocity, and the gap to it. The scene sees only one surface.
    fn sweep(&self, closing: Vec3) -> Option<(Hit, f32)> {
        let (scene, skin) = (&self.scene, self.moved.config.skin);
        let (direction, length) = (closing * self.moved.dt).normalize_and_length();
        let direction = if length > 0.0 { direction } else { scene.up };
        // The margin finds what it touches, whichever way that goes.
        let margin = TOUCHING * skin;
        let shape = &QueryCapsule { radius: self.shape.radius + margin, ..self.shape };
        match scene.sweep(Probe::Motion, shape, direction, length) {
            Sweep::Clear => None,
            Sweep::Hit(hit) => Some((hit, margin - hit.distance * direction.dot(hit.normal))),
            Sweep::Overlap(overlap) => {
                // An overlap has no point, so it is swept for from outside.
                let back = 2.0 * overlap.depth + skin;
                let outside = shape.at(shape.center + overlap.normal * back);
                let side = shape.center - overlap.normal * shape.radius;
                let point =
                    scene.sweep(Probe::Motion, &outside, -overlap.normal, back).hit().map_or(side, |hit| hit.point);
                Some((Hit::new(0.0, point, overlap.normal, overlap.surface), margin - overlap.depth))
            }
        }
    }

    /// `level` is the way to a thing that is beside a standing body.
    fn bracing(&self, prop: &Prop, hit: &Hit, level: Option<Vec3>) -> Bracing {
        let (&Moved { config, body, wanted, acceleration, dt, ground, .. }, scene) = (self.moved, &self.scene);
        let height_of = |point: Vec3| scene.rise(scene.soles(&self.shape), point);
        match level {
            Some(_) if prop.body.mass < LITTER * config.mass && height_of(prop.body.center) < body.capsule.radius => {
                Bracing::Kicks
            }
            Some(_) if height_of(hit.point) < self.shape.radius.min(config.step_height) - config.skin => {
                Bracing::StepsUp
            }
            Some(way) => Bracing::Walks { wanted: wanted.dot(way), gain: acceleration * dt },
            None if ground.is_some() && hit.normal.dot(scene.up) < OVERHEAD => Bracing::Bears,
            None => Bracing::None,
        }
    }

    /// Puts an impact off until the thing overlaps the collider, and gives the impulse that slows it to do just that.
    fn defer(&mut self, surface: SurfaceId, encounter: &Encounter, gap: f32) -> Option<f32> {
        let (skin, is_light) = (self.moved.config.skin, encounter.other_mass < encounter.own_mass);
        // What outweighs the body is not slowed, and pushes it along as any moving surface does.
        let is_early = if is_light { gap > -OVERLAPPING_DEPTH * skin } else { !encounter.is_touching };
        let slot = self.state.deferred.iter_mut().find(|slot| is_early && slot.is_none())?;
        let excess = (encounter.closing_speed() - (gap + AIMED_DEPTH * skin) / encounter.dt).max(0.0);
        let braking_impulse = excess / encounter.compliance * f32::from(is_light);
        *slot = Some(DeferredImpact { surface, braking_impulse });
        self.ignore_up_to(encounter.other_mass * f32::from(is_light));
        Some(braking_impulse)
    }

    /// Whether a body that has no room is only squeezed by dynamic bodies. The light ones are left out of its next frame, to free it.
    fn yields_to_squeeze(&mut self) -> bool {
        let (scout, own_mass) = (&self.scene.scout, self.moved.config.mass);
        let beside =
            self.contacts.iter().filter(|it| self.moved.ground.is_none_or(|ground| ground.surface != it.surface));
        let masses = beside.filter_map(|it| Some(scout.dynamic_body(it.surface)?.mass));
        if let Some(mass) = masses.filter(|mass| *mass < own_mass).reduce(f32::max) {
            self.ignore_up_to(mass);
        }
        self.scene.scout.filter = SweepFilter::HeavierThan(own_mass);
        !self.contacts.is_empty()
            && self.scene.overlap(&self.shape).is_none_or(|it| it.depth < GIVE * self.shape.radius)
    }

    /// Speed that a slide has turned aside is not also given back.
    fn limit_regained(&mut self) {
        if self.recoil.regained != Vec3::ZERO {
            let [after, before] = self.own_velocities();
            let most = (after - self.recoil.regained).length().max(before.length()).max(self.moved.wanted.length());
            self.recoil.regained += after.clamp_length_max(most) - after;
        }
    }

    fn ignore_up_to(&mut self, mass: f32) {
        self.state.ignored_mass = Some(mass.max(self.state.ignored_mass.unwrap_or_default()));
    }

    fn recoil_from(&mut self, outcome: &Outcome, change: Vec3) {
        self.hardest = self.hardest.max(outcome.impulse * f32::from(outcome.is_impact));
        let change = if self.moved.ground.is_some() { flatten(change, self.scene.up) } else { change };
        *(if outcome.is_knock { &mut self.recoil.knock } else { &mut self.recoil.regained }) += change;
    }
}
