//! A character and its surroundings, seen in the frame that a path is given in.

use crate::body::space::Pose;
use crate::character::{Character, CharacterConfig, CharacterInput};
use crate::error::Error;
use crate::frame::modes::{Mode, Move, ReleaseReason};
use crate::math::best::Best;
use crate::math::{flatten, sqrt};
use crate::motion::{QueryCapsule, Scene};
use crate::moves::inner::Permissions;
use crate::query::{Hit, Neighbor, Probe, SpatialQuery, SurfaceId, Sweep, Water};
use crate::turn::Facing;
use glam::Vec3;

/// How many other characters are heeded, and within how many body heights: about a second's run.
const MAX_NEIGHBORS: usize = 10;
const SIGHT: f32 = 2.5;

/// Every point and direction here is in the path's frame.
pub(super) struct View<'a> {
    scene: Scene<'a>,
    frame: Pose,
    pub config: &'a CharacterConfig,
    /// The capsule's radius, which every tolerance is a multiple of.
    pub radius: f32,
    pub feet: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// Relative to what carries the body.
    pub velocity: Vec3,
    pub mode: Mode,
    pub action: Option<Move>,
    /// Why the last move ended, until the body next stands.
    pub release: Option<ReleaseReason>,
    pub is_crouched: bool,
    pub stamina: f32,
    /// How hard the body can change its velocity on this ground.
    pub traction: f32,
    /// The velocity of what carries the body.
    pub carried: Vec3,
    nearest: Option<Best<(f32, SurfaceId), Neighbor, MAX_NEIGHBORS>>,
}

impl<'a> View<'a> {
    /// Shows `character` to `look`, and fails if the host gave a bad answer meanwhile.
    pub fn with<T>(
        world: &dyn SpatialQuery,
        character: &Character,
        frame: &Pose,
        look: impl FnOnce(&View) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (config, now, inverse) = (character.config(), character.output(), frame.inverse());
        let scene = Scene::new(world, &config.body, now.body.up);
        let friction = now.ground.map_or(1.0, |ground| scene.scout.friction(ground.surface, ground.tag));
        let mut view = View {
            scene,
            frame: *frame,
            config: &config,
            radius: config.body.capsule.radius,
            feet: inverse.transform_point(now.root.position),
            up: inverse.rotation * now.body.up,
            forward: inverse.rotation * (now.root.rotation * config.body.axes.forward()),
            velocity: inverse.rotation * now.body.own_velocity(),
            mode: now.mode,
            action: now.climb.action,
            release: character.climber().state().departure.map(|departure| departure.reason),
            is_crouched: now.crouched,
            stamina: now.climb.stamina,
            traction: config.mover.acceleration.min(config.mover.braking) * friction.min(1.0),
            carried: inverse.rotation * now.body.carried_velocity,
            nearest: None,
        };
        let (center, mut nearest) = (inverse.transform_point(now.body.pose.position), None);
        view.each_neighbor(center, SIGHT * view.height(), |it| {
            Best::offer_to(&mut nearest, (it.center.distance_squared(center), it.surface), *it);
        });
        view.nearest = nearest;
        let result = look(&view)?;
        view.scene.scout.finish()?;
        Ok(result)
    }

    /// Visits the other characters that reach into a ball.
    pub fn each_neighbor(&self, center: Vec3, radius: f32, mut visit: impl FnMut(&Neighbor)) {
        let turn = self.frame.rotation.conjugate();
        self.scene.scout.neighbors(self.frame.transform_point(center), radius, |it| {
            let center = self.frame.inverse_transform_point(it.center);
            let [velocity, drive, forward] = [it.velocity, it.drive, it.forward].map(|vector| turn * vector);
            visit(&Neighbor { center, velocity, drive, forward, ..*it });
        });
    }

    /// The nearest of them.
    pub fn neighbors(&self) -> impl Iterator<Item = &Neighbor> + Clone {
        self.nearest.iter().flat_map(Best::iter)
    }

    /// The standing height.
    pub fn height(&self) -> f32 {
        self.config.body.capsule.height
    }

    /// The way from the feet to `point`, across the up axis.
    pub fn across_to(&self, point: Vec3) -> Vec3 {
        flatten(point - self.feet, self.up)
    }

    /// How far `point` is above the feet.
    pub fn rise_to(&self, point: Vec3) -> f32 {
        (point - self.feet).dot(self.up)
    }

    /// The speed across the up axis.
    pub fn speed(&self) -> f32 {
        flatten(self.velocity, self.up).length()
    }

    /// Whether it is slow enough to stop within a hundredth of its radius: `v² / 2a < r / 100`.
    pub fn is_at_rest(&self) -> bool {
        let speed = self.speed();
        speed * speed <= 0.02 * self.radius * self.traction
    }

    /// Whether the hands hold something.
    pub fn is_holding(&self) -> bool {
        matches!(self.mode, Mode::Climb | Mode::Hang | Mode::Ladder | Mode::Reach)
    }

    /// The body's own right, across the up axis.
    pub fn right(&self) -> Vec3 {
        self.config.body.axes.right_of(flatten(self.forward, self.up).normalize_or_zero(), self.up)
    }

    /// The most that walkable ground can rise or fall over `distance`: a step, and the steepest slope.
    pub fn relief(&self, distance: f32) -> f32 {
        // Capped, as the tangent of a walkable angle near 90 degrees has no bound.
        let cosine = self.scene.floor_cos.max(0.3);
        self.config.body.step_height + distance * sqrt(1.0 - cosine * cosine) / cosine
    }

    /// When a body that rises at `speed` comes down to `rise` above where it is, if it gets that high:
    /// `t = (v + sqrt(v² - 2 g rise)) / g`.
    pub fn flight_time(&self, speed: f32, rise: f32) -> Option<f32> {
        let gravity = self.config.body.gravity;
        let squared = speed * speed - 2.0 * gravity * rise;
        (squared >= 0.0 && gravity > 0.0).then(|| (speed + sqrt(squared)) / gravity).filter(|time| *time > 0.0)
    }

    /// The input that moves the body at `velocity` while it faces `look`.
    pub fn input(&self, velocity: Vec3, look: Vec3) -> CharacterInput {
        let mover = &self.config.mover;
        let sprint = velocity.length() > 1.001 * mover.run_speed;
        let top_speed = mover.top_speed(sprint, self.is_crouched).max(f32::MIN_POSITIVE);
        CharacterInput {
            movement: self.frame.rotation * (velocity / top_speed.max(velocity.length())),
            look: self.frame.rotation * look,
            facing: Facing::Aim,
            sprint,
            ..Self::idle()
        }
    }

    /// The input that swims at `velocity` over the ground, as far as the current allows, while it faces `look`.
    pub fn stroke(&self, velocity: Vec3, look: Vec3, sprint: bool) -> CharacterInput {
        let swim = &self.config.climb.swim;
        let current =
            self.water_at(self.feet).map_or(Vec3::ZERO, |water| self.frame.rotation.inverse() * water.current);
        let (current, top_speed) = (flatten(current, self.up), if sprint { swim.sprint_speed } else { swim.speed });
        // Holding its line comes first, and what is left of the stroke goes along it.
        let along = velocity.normalize_or_zero();
        let across = -flatten(current, along);
        let spare = sqrt((top_speed * top_speed - across.length_squared()).max(0.0));
        let stroke = across + along * (velocity.length() - current.dot(along)).clamp(-spare, spare);
        let movement = self.frame.rotation * (stroke / top_speed.max(stroke.length()).max(f32::MIN_POSITIVE));
        CharacterInput { movement, sprint, ..self.input(Vec3::ZERO, look) }
    }

    /// The water that the knees of a body with its soles at `feet` are in.
    pub fn water_at(&self, feet: Vec3) -> Option<Water> {
        self.scene.scout.water(self.frame.transform_point(feet + self.up * self.radius), self.frame.rotation * self.up)
    }

    /// The input that keeps the body where it is. Taking away the permission to climb would drop it off a ladder.
    pub fn stay(&self) -> CharacterInput {
        match self.mode {
            Mode::Ladder => CharacterInput::DEFAULT,
            Mode::Swim => self.stroke(Vec3::ZERO, flatten(self.forward, self.up), false),
            _ => Self::idle(),
        }
    }

    /// The input that stops the body, and starts no move.
    pub fn idle() -> CharacterInput {
        CharacterInput::DEFAULT.with_permissions(Permissions::NONE)
    }

    /// Grants a step's casts afresh, for a scan that is longer than a step's.
    pub fn renew_casts(&self) {
        self.scene.scout.begin_step();
    }

    /// The first surface along a ray. Only the hit's distance and markings are in the path's frame.
    pub fn ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        self.scene.ray(Probe::Route, self.frame.transform_point(origin), self.frame.rotation * direction, length)
    }

    /// The walkable ground that is first under `origin`, within `depth`.
    pub fn floor_under(&self, origin: Vec3, depth: f32) -> Option<Vec3> {
        let hit = self.ray(origin, -self.up, depth).filter(|hit| self.scene.is_floor(hit))?;
        Some(origin - self.up * hit.distance)
    }

    /// How far a ball a little slimmer than the body can go, or `None` if it goes all of `length`.
    pub fn ball(&self, center: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        // Slim enough not to touch a wall that the body is brushing.
        let ball = QueryCapsule::sphere(self.frame.transform_point(center), 0.9 * self.radius);
        match self.scene.sweep(Probe::Route, &ball, self.frame.rotation * direction, length) {
            Sweep::Clear => None,
            Sweep::Hit(hit) => Some(hit.distance),
            Sweep::Overlap(_) => Some(0.0),
        }
    }

    /// Whether there is anything to stand on within `tolerance` below `point`.
    pub fn has_footing(&self, point: Vec3, tolerance: f32) -> bool {
        let lift = 0.5 * self.height();
        self.ball(point + self.up * lift, -self.up, lift + tolerance).is_some()
    }
}
