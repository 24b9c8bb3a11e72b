//! Measuring what is ahead, and choosing the answer to it.

use super::climber::{Climber, allowed, unless};
use super::lip::Search;
use super::mantle::Ledge;
use super::route::Route;
use super::state::Then;
use super::transit::Plan;
use super::{Entry, Refusal};
use crate::event::Move;
use crate::math::{angle_between, heading};
use crate::mover::{Guide, Shell, Stuck};
use crate::query::{Allows, Hit, Probe, SurfaceId, Sweep};
use glam::{Vec2, Vec3};

/// What the body does about an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// Walk up it.
    Step,
    /// Go over it.
    Vault,
    /// Get onto it.
    LowMantle,
    /// Get onto it, from further down.
    HighMantle,
    /// Climb it.
    Climb,
}

/// Something in the body's way, from [`ClimbController::measure`](super::ClimbController::measure).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// How far the body can go before it meets it.
    pub distance: f32,
    /// Where it would touch.
    pub point: Vec3,
    /// The normal there.
    pub normal: Vec3,
    /// What it is.
    pub surface: SurfaceId,
    /// Its top, if that is walkable and within a mantle's reach.
    pub top: Option<Top>,
    /// What the body would do if asked, or why it would do nothing.
    pub answer: Result<Answer, Refusal>,
}

/// The top of an [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Top {
    /// The point on its near edge.
    pub lip: Vec3,
    /// How high that is, above the ground at its foot or the soles, whichever is higher.
    pub height: f32,
    /// Its slope, in radians.
    pub slope: f32,
    /// From the lip to its far edge, unless that is further than a vault or a landing needs.
    pub depth: Option<f32>,
    /// From the lip down to the ground on the far side, if that is within a vault's drop.
    pub far_drop: Option<f32>,
    /// From the top up to a ceiling, if there is one within the body's height and a step.
    pub headroom: Option<f32>,
}

/// A steep surface ahead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub hit: Hit,
    pub direction: Vec3,
    /// Level, and square to the face.
    pub inward: Vec3,
    pub start: Shell,
    /// The body's centre on meeting it.
    pub met_at: Vec3,
}

/// A face, measured.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    pub face: Face,
    /// A point at the height that the obstacle is measured from.
    pub base: Vec3,
    pub ledge: Result<Ledge, Refusal>,
}

impl Climber<'_> {
    /// How far the probe is lifted to pass over slopes and kerbs, yet meet anything over a step's height squarely.
    pub fn probe_lift(&self) -> f32 {
        let lift = (self.scene.body.step_height - 0.6 * self.state.capsule.radius).max(0.0);
        if self.state.grounded { lift } else { 0.0 }
    }

    pub fn find_face(&self, start: Shell, direction: Vec3, reach: f32, lift: f32) -> Result<Option<Face>, Stuck> {
        let (scene, up) = (self.scene, self.state.up);
        let lift = lift.min(2.0 * start.half.length());
        let probe = Shell { center: start.center + up * (0.5 * lift), half: start.half - up * (0.5 * lift), ..start };
        let hit = match scene.sweep(Probe::Obstacle, &probe, direction, reach) {
            Sweep::Overlap(_) => return Err(Stuck::Inside),
            Sweep::Hit(hit) if !scene.is_level(hit.normal) => hit,
            _ => return Ok(None),
        };
        let met_at = start.center + direction * scene.clear_distance(&hit, direction);
        Ok(heading(-hit.normal, up).map(|inward| Face { hit, direction, inward, start, met_at }))
    }

    /// Whether the middle of the body would meet the face. If only a shoulder would, it slides past, as through a door.
    pub fn is_squarely_ahead(&self, face: &Face) -> bool {
        let origin = face.met_at + self.state.up * self.scene.rise(face.met_at, face.hit.point);
        let reach = (face.hit.point - origin).dot(face.inward) / face.direction.dot(face.inward).max(0.3)
            + face.start.radius / 3.0;
        self.scene.sweep(Probe::Obstacle, &Shell::sphere(origin, self.fist()), face.direction, reach) != Sweep::Clear
    }

    /// The ground at the foot of a face. Obstacles are measured from it, so a flight of stairs is a step at a time.
    pub fn foot_of(&self, face: &Face) -> Option<Vec3> {
        let (scene, soles) = (self.scene, self.scene.soles(&face.start));
        let origin = face.hit.point - face.inward * (0.5 * face.start.radius) + self.state.up * scene.body.skin;
        let depth = scene.rise(soles, origin).max(scene.body.step_height + 2.0 * scene.body.skin);
        let foot = scene.scout.ray(Probe::Obstacle, origin, -self.state.up, depth);
        let is_within_a_stride =
            |foot: &Hit| scene.rise(soles, foot.point) <= scene.body.step_height + face.start.radius;
        foot.filter(|foot| scene.is_floor(foot) && is_within_a_stride(foot)).map(|foot| foot.point)
    }

    fn base(&self, face: &Face, foot: Option<Vec3>) -> Vec3 {
        let soles = self.scene.soles(&face.start);
        foot.filter(|&foot| self.scene.rise(soles, foot) > 0.0).unwrap_or(soles)
    }

    /// In the air, only a riser with ground at its foot is a step.
    pub fn is_step(&self, face: &Face, foot: Option<Vec3>) -> bool {
        let Some(base) = (if self.state.grounded { Some(self.base(face, foot)) } else { foot }) else { return false };
        let (scene, step) = (self.scene, self.scene.body.step_height + self.scene.slop);
        let origin = face.met_at + self.state.up * (step + scene.slop - scene.rise(base, face.met_at));
        let length = (face.hit.point - origin).dot(face.inward) + face.start.radius / 3.0;
        scene.rise(base, face.hit.point) <= step
            && scene
                .scout
                .ray(Probe::Obstacle, origin, face.inward, length)
                .is_none_or(|hit| scene.is_level(hit.normal))
    }

    pub fn survey(&self, face: Face, foot: Option<Vec3>) -> Survey {
        let base = self.base(&face, foot);
        let search = Search { column: face.start.at(face.met_at).upper(), face: face.hit.point, inward: face.inward };
        let found = self.find_lip(&search, base, self.config.ledge.mantle_height);
        // The probe was lifted, so the whole body may not fit where it stopped.
        let at_face =
            || self.scene.fit(face.start.at(face.met_at), 2.0 * face.start.radius).unwrap_or(face.start).center;
        Survey { face, base, ledge: found.map(|found| self.ledge(found, face.start, at_face())) }
    }

    /// The first of vault, mantle and climb that works and may start, so that no height is left without an answer.
    pub fn choose(&self, survey: &Survey, is_requested: bool) -> Result<Plan, Refusal> {
        let Survey { face, base, ledge } = survey;
        let (entry, permissions, config) = (&self.config.entry, &self.input.permissions, &self.config.ledge);
        let may = |entry: Entry, permitted: bool| {
            let starts = entry == Entry::Automatic || (entry == Entry::OnRequest && is_requested);
            unless(starts && permitted, Refusal::NotPermitted)
        };
        self.check_surface_speed(face.hit.surface, face.hit.point)?;

        let over = ledge.and_then(|ledge| {
            let height = self.scene.rise(*base, ledge.lip.point) - self.scene.slop;
            let speed = self.state.velocity.dot(face.direction).max(0.0);
            let vault =
                may(entry.vault, permissions.vault).and(unless(height <= config.vault_height, Refusal::TooHigh));
            vault.and_then(|()| self.plan_vault(&ledge, face.direction, speed)).or_else(|_| {
                may(entry.mantle, permissions.mantle)?;
                let kind = if height <= config.low_mantle_height { Move::LowMantle } else { Move::HighMantle };
                self.plan_mantle(&ledge, kind).or_else(|refusal| self.plan_going_over(&ledge, refusal))
            })
        });
        over.or_else(|refusal| {
            let climb = may(entry.climb, permissions.climb).and_then(|()| self.plan_attach(face));
            // For something within reach, why it can't be got onto says more than why it can't be climbed.
            climb.map_err(
                |other| if refusal == Refusal::TooHigh && other != Refusal::NotPermitted { other } else { refusal },
            )
        })
    }

    pub fn check_surface_speed(&self, surface: SurfaceId, point: Vec3) -> Result<(), Refusal> {
        let passing = self.scene.inherited_from(surface, point) - self.state.carried_velocity;
        unless(passing.length() <= self.config.entry.max_surface_speed, Refusal::TooFast)
    }

    pub fn check_stamina(&self) -> Result<(), Refusal> {
        let stamina = &self.config.stamina;
        unless(!stamina.enabled || self.state.stamina > stamina.min_to_start, Refusal::Exhausted)
    }

    fn plan_attach(&self, face: &Face) -> Result<Plan, Refusal> {
        allowed(&face.hit, Allows::CLIMB)?;
        self.check_stamina()?;
        // The contact may be on a bump, whose normal says little about the wall.
        let squarely = || self.attach_facing(face, -face.inward);
        self.attach_facing(face, face.hit.normal).or_else(|refusal| squarely().map_err(|_| refusal))
    }

    fn attach_facing(&self, face: &Face, normal: Vec3) -> Result<Plan, Refusal> {
        let (scene, wall, up) = (self.scene, &self.config.wall, self.state.up);
        self.check_angle(normal, wall.enter_angle)?;
        let along = heading(up, normal).unwrap_or(face.direction);
        let rotation = scene.body.axes.orient(-normal, along);
        let hop = if self.state.grounded { wall.attach_hop } else { 0.0 };
        let near = face.met_at + along * hop;
        let mut shell = self.shell_at(near, rotation);
        let wanted = self.wall_distance() + shell.half.dot(normal).abs();
        shell.center -= normal * ((near - face.hit.point).dot(normal) - wanted);
        let shell = scene.fit(shell, 1.5 * shell.radius).ok_or(Refusal::Blocked)?;

        let mut trial = Shell::sphere(face.start.center, shell.radius);
        let slid = scene.slide(&mut trial, shell.center - face.start.center, Guide::Free);
        unless(slid.is_ok() && trial.center.distance(shell.center) < scene.body.skin, Refusal::Blocked)?;
        let hands = Shell::sphere(shell.upper() + along * (0.5 * shell.radius), 0.45 * shell.radius);
        let reach = 0.5 * shell.radius + self.feel_reach(&shell, normal);
        unless(
            !self.state.grounded || scene.sweep(Probe::Wall, &hands, -normal, reach) != Sweep::Clear,
            Refusal::TooLow,
        )?;
        let grip = self.feel_wall(&shell, rotation, Vec2::Y).map_err(|refusal| match refusal {
            Refusal::NothingToHold | Refusal::TooShallow => Refusal::TooLow,
            other => other,
        })?;
        self.check_angle(grip.normal, wall.enter_angle)?;
        Ok(Plan {
            kind: Move::Attach,
            route: Route::from(self.state.center).to(shell.center)?,
            rotation,
            duration: wall.attach_time,
            lip: None,
            surface: grip.surface,
            then: Then::Wall(grip.normal),
        })
    }

    pub fn measure(&self, direction: Vec3, reach: f32) -> Option<Obstacle> {
        let (scene, start) = (self.scene, self.stood_up()?);
        let face = [self.probe_lift(), 0.0]
            .into_iter()
            .find_map(|lift| self.find_face(start, direction, reach, lift).ok()?)?;
        let foot = self.foot_of(&face);
        let survey = self.survey(face, foot);
        let answer = if self.is_step(&face, foot) {
            Ok(Answer::Step)
        } else {
            // Judged from the foot of the obstacle, where the body will be.
            let near = start.at(survey.ledge.map_or(face.met_at, |ledge| ledge.at_face));
            let ledge = survey.ledge.map(|ledge| Ledge { start: near, ..ledge });
            self.choose(&Survey { ledge, ..survey }, true).map(|plan| match plan.kind {
                Move::Vault => Answer::Vault,
                Move::LowMantle => Answer::LowMantle,
                Move::HighMantle => Answer::HighMantle,
                _ => Answer::Climb,
            })
        };
        let top = survey.ledge.ok().map(|Ledge { lip, far_edge, .. }| {
            let origin = lip.point + lip.inward * self.fist() + self.state.up * (2.0 * self.fist());
            let ceiling = scene.scout.ray(
                Probe::Obstacle,
                origin,
                self.state.up,
                self.state.capsule.height + scene.body.step_height,
            );
            Top {
                lip: lip.point,
                height: scene.rise(survey.base, lip.point),
                slope: angle_between(lip.normal, self.state.up),
                depth: far_edge.map(|edge| edge.distance),
                far_drop: far_edge.and_then(|edge| edge.drop),
                headroom: ceiling.map(|ceiling| scene.rise(lip.point, ceiling.point)),
            }
        });
        let Hit { point, normal, surface, .. } = face.hit;
        Some(Obstacle { distance: face.met_at.distance(start.center), point, normal, surface, top, answer })
    }
}
