//! Contacts, and momentum shared with the host's dynamic bodies.
//!
//! It runs after the body has moved, and looks one frame ahead: the host applies the impulses before its next step, so whatever
//! would have gone into the body is slowed to just touch it, and bounces in the frame after. The engine then sees the collision too.

mod config;
mod contact;
mod impact;
mod load;
mod surroundings;

pub use config::PushConfig;
pub use contact::{BodyContact, BodyContacts};
pub(crate) use surroundings::Surroundings;

use crate::body::{Body, BodyConfig};
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::frame::event::{Event, Events};
use crate::math::{flatten, heading};
use crate::motion::{Ground, QueryCapsule, Scene, Walls};
use crate::query::{DynamicBody, Hit, Probe, SpatialQuery, SurfaceId, Sweep, SweepFilter};
use glam::Vec3;
use impact::{Bracing, Encounter, Push};
use load::{Load, Support};
use surroundings::OVERHEAD;

/// In skins: how near a thing counts as touching, and how far off one that rests on the head is held, as the host's own
/// step lets it sink.
const TOUCHING: f32 = 2.0;
const STANDOFF: f32 = 0.5;
/// In skins: how far in a thing is brought before it bounces, so that it overlaps the body's collider, and the least that does.
const ARRIVES_AT: f32 = 1.25;
const ARRIVED: f32 = 1.1;
/// How many things can be on their way in at once. Any more bounce from where they are.
const MAX_ARRIVALS: usize = 4;
/// How far inside the skin a thing is more than rounding, in skins.
const ENTERED: f32 = 0.25;
/// The least `normal · up` of a floor that nothing slides on: 10 degrees.
const LEVEL: f32 = 0.985;
/// Things under this share of the body's mass are litter, if they are low. Planks are heavier, and are stepped onto.
const LITTER: f32 = 0.02;

/// What is remembered between frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct MassState {
    load: Option<Load>,
    arrivals: [Option<Arrival>; MAX_ARRIVALS],
    /// The greatest mass of the litter at its feet and the things that are arriving, none of which may move it by an overlap.
    pub overlooked: Option<f32>,
    /// A change of velocity for a move to take in its next frame.
    pub pending: Option<Vec3>,
}

/// A thing that has been slowed, to strike in the next frame with the momentum that it had.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
struct Arrival {
    surface: SurfaceId,
    /// The impulse that slowed it.
    borrowed: f32,
}

/// The frame's contacts so far, and what comes of them.
struct Exchange<'a> {
    contacts: &'a mut BodyContacts,
    state: &'a mut MassState,
    arrived: [Option<Arrival>; MAX_ARRIVALS],
    recoil: Recoil,
    hardest: f32,
}

impl Exchange<'_> {
    fn overlook(&mut self, mass: f32) {
        self.state.overlooked = Some(mass.max(self.state.overlooked.unwrap_or_default()));
    }
}

/// A body that has just made its frame's move.
#[derive(Clone, Copy)]
pub(crate) struct Moved<'a> {
    pub config: &'a BodyConfig,
    pub push: &'a PushConfig,
    pub body: Body,
    /// In the world, before that move.
    pub velocity_before: Vec3,
    /// What the stick asks for on the ground, and how fast that is reached.
    pub wanted: Vec3,
    pub acceleration: f32,
    pub run_speed: f32,
    pub ground: Option<Ground>,
    pub held: Option<SurfaceId>,
    pub dt: f32,
}

/// What the contacts do to the body's velocity.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recoil {
    /// From being hit.
    pub knock: Vec3,
    /// Speed that it lost on something which has given way.
    pub regained: Vec3,
}

impl Moved<'_> {
    /// Adds the ground and the walls that it touches, but for dynamic bodies.
    #[inline]
    pub fn note_fixed(&self, walls: &Walls, is_dynamic: impl Fn(SurfaceId) -> bool, contacts: &mut BodyContacts) {
        let mut note = |point: Vec3, normal: Vec3, surface: SurfaceId| {
            let closing_speed = (self.body.velocity - self.velocity_before).dot(normal).max(0.0);
            if !is_dynamic(surface) {
                contacts.push(BodyContact {
                    point,
                    normal,
                    surface,
                    closing_speed,
                    impulse: normal * (-self.config.mass * closing_speed),
                });
            }
        };
        self.ground.iter().for_each(|it| note(it.point, it.normal, it.surface));
        if walls[0].is_none() {
            return;
        }
        let [low, high] = self.body.segment(&self.config.axes);
        let gap = |hit: &Hit| {
            (low - hit.point).dot(hit.normal).min((high - hit.point).dot(hit.normal)) - self.body.capsule.radius
        };
        let is_touched = |hit: &&Hit| gap(hit).abs() < TOUCHING * self.config.skin;
        walls.iter().flatten().filter(is_touched).for_each(|hit| note(hit.point, hit.normal, hit.surface));
    }

    /// Shares momentum with each dynamic body that it meets, and weighs on its support.
    pub fn exchange(
        &self,
        world: &dyn SpatialQuery,
        surroundings: &Surroundings,
        state: &mut MassState,
        contacts: &mut BodyContacts,
        events: &mut Events,
    ) -> Result<Recoil, Error> {
        let mut scene = Scene::new(world, self.config, self.body.up);
        let support = self.weigh(&mut scene, state, contacts, events.contains(&Event::Jumped));
        let arrived = core::mem::take(&mut state.arrivals);
        state.overlooked = None;
        let mut exchange = Exchange { contacts, state, arrived, recoil: Recoil::default(), hardest: 0.0 };
        for id in surroundings.listed() {
            let Some(other) =
                scene.scout.dynamic_body(id).filter(|it| Some(*it) != support && !exchange.contacts.is_full())
            else {
                continue;
            };
            scene.scout.filter = SweepFilter::Only(id);
            if let Some(contact) = self.meet(&scene, id, &other, &mut exchange) {
                exchange.contacts.push(contact);
            }
        }
        let Exchange { contacts, recoil, hardest, .. } = exchange;
        if hardest >= self.push.hard_hit * self.config.capsule.height * self.config.mass {
            events.push(Event::Hit { impulse: hardest });
        }
        scene.scout.finish()?;
        contacts.iter().try_for_each(|contact| Finite.check("impulse", &(contact.impulse / self.config.mass)))?;
        Finite.check("velocity", &(recoil.knock.abs() + recoil.regained.abs())).map(|()| recoil)
    }

    /// Gives the dynamic body that bears it, or that it has just jumped from.
    fn weigh(
        &self,
        scene: &mut Scene,
        state: &mut MassState,
        contacts: &mut BodyContacts,
        has_jumped: bool,
    ) -> Option<DynamicBody> {
        let (last, up, mass) = (state.load.take(), scene.up, self.config.mass);
        let borne_by = self.ground.map(|ground| ground.surface).or(self.held);
        let surface = borne_by.or(last.filter(|_| has_jumped).map(|last| last.surface))?;
        let other = scene.scout.dynamic_body(surface)?;
        let point = self.ground.map_or(self.body.pose.position, |ground| ground.point);
        let (compliance, sinking) = (other.compliance(point, up), -scene.scout.velocity_at(surface, point).dot(up));
        let (impulse, closing_speed) = match borne_by {
            Some(_) => {
                let (support, falling) = (
                    Support { surface, mass: other.mass, compliance, sinking, gravity: other.gravity },
                    -self.velocity_before.dot(up),
                );
                let last = last
                    .filter(|last| last.surface == surface || scene.scout.dynamic_body(last.surface) == Some(other));
                let (load, impulse) = Load::advance(last, &support, mass, falling, self.dt);
                state.load = Some(load);
                (impulse, if last.is_some() { 0.0 } else { (falling - sinking).max(0.0) })
            }
            None => (self.body.own_velocity().dot(up).max(0.0) / (compliance + 1.0 / mass), 0.0),
        };
        let normal = self.ground.map_or(up, |ground| ground.normal);
        let is_passed_on =
            other.mass < mass && self.ground.is_some() && self.rests_under(scene, surface, &other, point);
        contacts.push(BodyContact {
            point,
            normal,
            surface,
            closing_speed,
            impulse: up * (-impulse * f32::from(!is_passed_on)),
        });
        Some(other)
    }

    /// Whether a support lies on level, immovable ground right under `point`. A load there moves nothing, but an impulse would
    /// make it creep in the host's solver, and keep it awake.
    fn rests_under(&self, scene: &mut Scene, surface: SurfaceId, other: &DynamicBody, point: Vec3) -> bool {
        let (up, radius) = (scene.up, TOUCHING * self.config.skin);
        let ball = |center: Vec3| QueryCapsule { center, half: Vec3::ZERO, radius };
        scene.scout.filter = SweepFilter::HeavierThan(f32::MAX);
        let (top, depth) = (point + up * (2.0 * radius), 2.0 * scene.rise(other.center, point).abs() + 2.0 * radius);
        let floor = scene.sweep(Probe::Motion, &ball(top), -up, depth).hit().filter(|hit| hit.normal.dot(up) > LEVEL);
        scene.scout.filter = SweepFilter::Only(surface);
        floor.is_some_and(|floor| scene.overlap(&ball(floor.point)).is_some())
    }

    /// The first touch within the next frame, by relative motion, and the gap to it. The scene sees only that surface.
    fn foresee(&self, scene: &Scene, shape: &QueryCapsule, closing: Vec3) -> Option<(Hit, f32)> {
        let (direction, length) = (closing * self.dt).normalize_and_length();
        let direction = if length > 0.0 { direction } else { scene.up };
        // The margin finds what it touches, whichever way that goes.
        let margin = TOUCHING * self.config.skin;
        let shape = &QueryCapsule { radius: shape.radius + margin, ..*shape };
        match scene.sweep(Probe::Motion, shape, direction, length) {
            Sweep::Clear => None,
            Sweep::Hit(hit) => Some((hit, margin - hit.distance * direction.dot(hit.normal))),
            Sweep::Overlap(overlap) => {
                // An overlap has no point, so it is swept for from outside.
                let back = 2.0 * overlap.depth + self.config.skin;
                let outside = shape.at(shape.center + overlap.normal * back);
                let side = shape.center - overlap.normal * shape.radius;
                let point =
                    scene.sweep(Probe::Motion, &outside, -overlap.normal, back).hit().map_or(side, |hit| hit.point);
                Some((Hit::new(0.0, point, overlap.normal, overlap.surface), margin - overlap.depth))
            }
        }
    }

    fn meet(&self, scene: &Scene, id: SurfaceId, other: &DynamicBody, exchange: &mut Exchange) -> Option<BodyContact> {
        let (earlier, recoil) = (*exchange.contacts, exchange.recoil);
        let (Self { config, body, dt, .. }, up, surface) = (*self, scene.up, scene.surface(id)?);
        let shape = scene.query_capsule(body.pose.position, body.pose.rotation * config.axes.up(), body.capsule);
        let (carried, gain) = (body.carried_velocity, self.acceleration * dt);
        let velocity_at = |point: Vec3| {
            let same_body = earlier.iter().filter(|it| scene.scout.dynamic_body(it.surface) == Some(*other));
            let answered: Vec3 = same_body.map(|it| other.response(it.impulse, it.point, point)).sum();
            scene.scout.velocity_of(&surface, point) + answered - carried
        };
        let (own, before) =
            (body.own_velocity() + recoil.knock + recoil.regained, self.velocity_before - carried + recoil.knock);
        let ahead = if self.ground.is_some() { own.move_towards(self.wanted, gain) } else { own };
        // Something that is over the body may be falling, and anything else lies on a floor.
        let fall = up * (-other.gravity * dt * f32::from((other.center - shape.upper()).dot(up) > 0.0));
        let is_it = |(hit, _): &(Hit, f32)| hit.surface == id;
        let foresee =
            |velocity: Vec3| self.foresee(scene, &shape, velocity - velocity_at(shape.center) - fall).filter(is_it);
        // A body that it has just stopped is no longer going its way.
        let (hit, gap) = foresee(ahead).or_else(|| (before.distance(own) > 2.0 * gain).then(|| foresee(before))?)?;

        let (is_overhead, is_touching) = (hit.normal.dot(up) < OVERHEAD, gap < TOUCHING * config.skin);
        let level = heading(-hit.normal, up).filter(|_| self.ground.is_some() && !is_overhead);
        let is_a_step = scene.rise(scene.soles(&shape), hit.point) < shape.radius.min(config.step_height) - config.skin;
        let is_litter =
            other.mass < LITTER * config.mass && scene.rise(scene.soles(&shape), other.center) < body.capsule.radius;
        let bracing = match level {
            Some(_) if is_litter => {
                exchange.overlook(other.mass);
                Bracing::Kicks
            }
            Some(_) if is_a_step => Bracing::StepsUp,
            Some(way) => Bracing::Walks { wanted: self.wanted.dot(way), gain },
            None if self.ground.is_some() && is_overhead => Bracing::Bears,
            None => Bracing::None,
        };
        // Hands push a crate at its middle, where it slides and does not tip.
        let lift = scene.rise(hit.point, other.center).min(scene.rise(hit.point, shape.upper()));
        let (way, point) = (level.unwrap_or(-hit.normal), hit.point + up * (lift * f32::from(level.is_some())));
        let arrival = exchange.arrived.iter().flatten().find(|it| it.surface == id);
        let (compliance, borrowed) = (other.compliance(point, way), arrival.map_or(0.0, |it| it.borrowed));
        let (speed, other_speed) = (own.dot(way), (velocity_at(point) + fall).dot(way) - borrowed * compliance);
        let encounter = Encounter {
            own_mass: config.mass,
            other_mass: other.mass,
            compliance,
            speed,
            unstopped: if is_touching { speed.max(before.dot(way)) } else { speed },
            other_speed,
            room: gap - STANDOFF * config.skin * f32::from(is_overhead),
            is_touching,
            has_entered: gap < -ENTERED * config.skin,
            bracing,
            radius: body.capsule.radius,
            dt,
        };
        let PushConfig { strength, pace, restitution, .. } = *self.push;
        let push = Push { force: strength * config.mass * config.gravity, speed: pace * self.run_speed, restitution };
        let outcome = encounter.resolve(&push);
        let closing_speed = (encounter.unstopped - other_speed).max(0.0);
        let contact = |impulse: f32| BodyContact {
            point,
            normal: hit.normal,
            surface: id,
            closing_speed,
            impulse: way * impulse,
        };
        let slot = exchange.state.arrivals.iter().position(Option::is_none);
        if let Some(slot) = slot
            .filter(|_| outcome.is_impact && encounter.is_struck() && borrowed == 0.0 && gap > -ARRIVED * config.skin)
        {
            // What outweighs the body arrives unslowed, and pushes it along as any moving surface does.
            let is_light = other.mass < config.mass;
            let borrowed =
                (closing_speed - (gap + ARRIVES_AT * config.skin) / dt).max(0.0) / compliance * f32::from(is_light);
            if is_light || !is_touching {
                exchange.state.arrivals[slot] = Some(Arrival { surface: id, borrowed });
                exchange.overlook(other.mass * f32::from(is_light));
                return Some(contact(borrowed));
            }
        }
        exchange.hardest = exchange.hardest.max(outcome.impulse * f32::from(outcome.is_impact));
        let (change, recoil) = (way * (outcome.speed - speed), &mut exchange.recoil);
        let change = if self.ground.is_some() { flatten(change, up) } else { change };
        *(if outcome.is_knock { &mut recoil.knock } else { &mut recoil.regained }) += change;
        (is_touching || outcome.impulse > 0.0).then(|| contact(outcome.impulse - borrowed))
    }
}
