//! A read-only snapshot of a character, and world queries, in the path's local space.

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

/// The most neighbours that avoidance considers.
const MAX_NEIGHBORS: usize = 10;
/// Neighbour search radius, in body heights: about a second's run.
const NEIGHBOR_RANGE: f32 = 2.5;

/// Every point and direction here is in the path's space, whose world pose is `frame`.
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
    /// The acceleration available on this ground: min(acceleration, braking), reduced by low friction.
    pub traction: f32,
    /// The velocity of what carries the body.
    pub carried_velocity: Vec3,
    nearest: Option<Best<(f32, SurfaceId), Neighbor, MAX_NEIGHBORS>>,
}

impl<'a> View<'a> {
    /// Calls `look` with a view of `character`. Fails if any query meanwhile got an invalid result from the host.
    pub fn with<T>(
        world: &dyn SpatialQuery,
        character: &Character,
        frame: &Pose,
        look: impl FnOnce(&View) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (config, now, inverse) = (character.config(), character.output(), frame.inverse());
        let scene = Scene::new(world, &config.body, now.body.up);
        let friction = now.ground.map_or(1.0, |ground| scene.queries.friction(ground.surface, ground.tag));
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
            carried_velocity: inverse.rotation * now.body.carried_velocity,
            nearest: None,
        };
        let (center, mut nearest) = (inverse.transform_point(now.body.pose.position), None);
        view.each_neighbor(center, NEIGHBOR_RANGE * view.height(), |it| {
            Best::offer_to(&mut nearest, (it.center.distance_squared(center), it.surface), *it);
        });
        view.nearest = nearest;
        let result = look(&view)?;
        view.scene.queries.finish()?;
        Ok(result)
    }

    /// Visits the other characters that overlap a sphere.
    pub fn each_neighbor(&self, center: Vec3, radius: f32, mut visit: impl FnMut(&Neighbor)) {
        let to_local = self.frame.rotation.conjugate();
        self.scene.queries.neighbors(self.frame.transform_point(center), radius, |it| {
            let center = self.frame.inverse_transform_point(it.center);
            let [velocity, desired_velocity, forward] =
                [it.velocity, it.desired_velocity, it.forward].map(|vector| to_local * vector);
            visit(&Neighbor { center, velocity, desired_velocity, forward, ..*it });
        });
    }

    /// The nearest `MAX_NEIGHBORS` other characters.
    pub fn neighbors(&self) -> impl Iterator<Item = &Neighbor> + Clone {
        self.nearest.iter().flat_map(Best::iter)
    }

    /// The standing height.
    pub fn height(&self) -> f32 {
        self.config.body.capsule.height
    }

    /// The offset from the feet to `point`, with the up component removed.
    pub fn horizontal_to(&self, point: Vec3) -> Vec3 {
        flatten(point - self.feet, self.up)
    }

    /// How far `point` is above the feet.
    pub fn rise_to(&self, point: Vec3) -> f32 {
        (point - self.feet).dot(self.up)
    }

    /// Horizontal speed.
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

    /// The body's right, in the horizontal plane.
    pub fn right(&self) -> Vec3 {
        self.config.body.axes.right_of(flatten(self.forward, self.up).normalize_or_zero(), self.up)
    }

    /// The most that walkable ground can rise or fall over `distance`: a step, and the steepest slope.
    pub fn max_rise_over(&self, distance: f32) -> f32 {
        // Capped, as the tangent of a walkable angle near 90 degrees has no bound.
        let cosine = self.scene.floor_cos.max(0.3);
        self.config.body.step_height + distance * sqrt(1.0 - cosine * cosine) / cosine
    }

    /// Time until a body launched upward at `speed` comes down to a height of `rise`:
    /// `t = (v + sqrt(v² - 2 g rise)) / g`. `None` if it never gets that high.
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
    pub fn swim_input(&self, velocity: Vec3, look: Vec3, sprint: bool) -> CharacterInput {
        let swim = &self.config.climb.swim;
        let current =
            self.water_at(self.feet).map_or(Vec3::ZERO, |water| self.frame.rotation.inverse() * water.current);
        let (current, top_speed) = (flatten(current, self.up), if sprint { swim.sprint_speed } else { swim.speed });
        // Cancel the cross-current first, and spend the remaining swim speed along the line.
        let along = velocity.normalize_or_zero();
        let across = -flatten(current, along);
        let spare = sqrt((top_speed * top_speed - across.length_squared()).max(0.0));
        let stroke = across + along * (velocity.length() - current.dot(along)).clamp(-spare, spare);
        let movement = self.frame.rotation * (stroke / top_speed.max(stroke.length()).max(f32::MIN_POSITIVE));
        CharacterInput { movement, sprint, ..self.input(Vec3::ZERO, look) }
    }

    /// The water at knee height, for a body with its soles at `feet`.
    pub fn water_at(&self, feet: Vec3) -> Option<Water> {
        self.scene
            .queries
            .water(self.frame.transform_point(feet + self.up * self.radius), self.frame.rotation * self.up)
    }

    /// The input that keeps the body where it is. Taking away the permission to climb would drop it off a ladder.
    pub fn hold_position(&self) -> CharacterInput {
        match self.mode {
            Mode::Ladder => CharacterInput::DEFAULT,
            Mode::Swim => self.swim_input(Vec3::ZERO, flatten(self.forward, self.up), false),
            _ => Self::idle(),
        }
    }

    /// The input that stops the body, and starts no move.
    pub fn idle() -> CharacterInput {
        CharacterInput::DEFAULT.with_permissions(Permissions::NONE)
    }

    /// Resets the per-step query budget, for a scan that needs more casts than one step allows.
    pub fn reset_cast_budget(&self) {
        self.scene.queries.begin_step();
    }

    /// Casts a ray. The hit's point and normal stay in world space, so use only its distance, surface and markings.
    pub fn ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        self.scene.ray(Probe::Route, self.frame.transform_point(origin), self.frame.rotation * direction, length)
    }

    /// The walkable ground that is first under `origin`, within `depth`.
    pub fn floor_under(&self, origin: Vec3, depth: f32) -> Option<Vec3> {
        let hit = self.ray(origin, -self.up, depth).filter(|hit| self.scene.is_floor(hit))?;
        Some(origin - self.up * hit.distance)
    }

    /// Sweeps a sphere a little slimmer than the body. Returns the distance to the hit, or `None` if all of `length` is
    /// clear.
    pub fn sweep_sphere(&self, center: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        // Slim enough not to touch a wall that the body is brushing.
        let sphere = QueryCapsule::sphere(self.frame.transform_point(center), 0.9 * self.radius);
        match self.scene.sweep(Probe::Route, &sphere, self.frame.rotation * direction, length) {
            Sweep::Clear => None,
            Sweep::Hit(hit) => Some(hit.distance),
            Sweep::Overlap(_) => Some(0.0),
        }
    }

    /// Whether there is anything to stand on within `tolerance` below `point`.
    pub fn has_footing(&self, point: Vec3, tolerance: f32) -> bool {
        let lift = 0.5 * self.height();
        self.sweep_sphere(point + self.up * lift, -self.up, lift + tolerance).is_some()
    }
}
