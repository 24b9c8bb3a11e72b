//! The body that the controllers move, and pass between them.

pub(crate) mod space;

use crate::config::settings::{ABOVE_ZERO, Any, Between, Finite, Nested, Rule, Unit, ZERO_OR_MORE, record, settings};
use crate::config::tunable::{Editable, Setting};
use crate::error::Error;
use crate::math::degrees;
use glam::Vec3;
use space::{Axes, Capsule, Pose};

settings! {
    /// What walking and climbing must agree on: the axes, the capsule, and what counts as ground.
    pub struct BodyConfig in "body" {
        /// The host's axes.
        axes: Axes = Axes::Y_UP, with_axes(Axes), Any;
        /// The standing collider, in metres. Too wide catches in doorways; too narrow lets the mesh poke through walls.
        capsule: Capsule = Capsule::new(0.3, 1.8), with_capsule(Capsule), Nested;
        /// What the body weighs, in the unit of the host's dynamic bodies: usually kilograms. Too light is thrown about
        /// by crates; too heavy sinks rafts.
        mass: f32 = 80.0, with_mass(f32), Between(1e-3, 1e6);
        /// The gap kept around the collider, in metres, from 1% to 50% of the radius. Too little snags on the host's
        /// rounding errors; too much keeps the body visibly off walls.
        skin: f32 = 0.02, with_skin(f32), ABOVE_ZERO;
        /// The longest single sweep, in metres; longer ones are split. Lower it for a host whose error grows with a
        /// sweep's length. Too low uses up the query budget at speed. Too high lets that error outgrow the skin.
        max_sweep: f32 = 1000.0, with_max_sweep(f32), ABOVE_ZERO;
        /// Downward acceleration, in m/s². Earth's 9.8 feels floaty; far more makes jumps twitchy.
        gravity: f32 = 20.0, with_gravity(f32), ZERO_OR_MORE;
        /// The steepest ground to stand on, in radians. Too low refuses ramps; too high walks up cliffs.
        walkable_angle: f32 = degrees(50.0), with_walkable_angle(f32), Between(0.0, degrees(80.0));
        /// The highest step walked up, in metres. Too low trips on stairs; too high pops onto furniture.
        step_height: f32 = 0.4, with_step_height(f32), ZERO_OR_MORE;
        /// How far down the body snaps to stay on the ground in one step, in metres. Too little hops down stairs; too
        /// much is sucked off ledges.
        snap_distance: f32 = 0.5, with_snap_distance(f32), ZERO_OR_MORE;
        /// The most speed that the body inherits from a moving surface, in m/s, and the fastest surface that can't
        /// tunnel through it. Too low leaves a jump behind inside a train. Too high flings the body off a platform that
        /// the game teleports, and widens the search for moving surfaces.
        max_inherited_speed: f32 = 50.0, with_max_inherited_speed(f32), ZERO_OR_MORE;
    }
}

impl BodyConfig {
    /// How crouched `capsule` is, from 0 to 1: `1 - height / standing height`.
    pub(crate) fn crouch_of(&self, capsule: Capsule) -> f32 {
        (1.0 - capsule.height / self.capsule.height).clamp(0.0, 1.0)
    }

    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()?;
        Between(0.01 * self.capsule.radius, 0.5 * self.capsule.radius).check("body.skin", &self.skin)?;
        Between(self.capsule.radius, 1e7).check("body.max_sweep", &self.max_sweep)?;
        Between(0.0, self.capsule.height).check("body.step_height", &self.step_height)
    }

    /// From the soles to the centre of `capsule`.
    pub(crate) fn center_height(&self, capsule: Capsule) -> f32 {
        0.5 * capsule.height + self.skin
    }
}

impl Editable for Axes {
    fn edit(&mut self, _: Setting, _: &mut dyn FnMut(&mut Setting)) {}
}

impl Editable for Capsule {
    fn edit(&mut self, _: Setting, visit: &mut dyn FnMut(&mut Setting)) {
        let length = |path, doc| Setting::new(path, doc, Rule::<f32>::range(&ABOVE_ZERO));
        let radius =
            "The collider's radius, in metres. Too wide catches in doorways; too narrow lets the mesh poke through.";
        self.radius.edit(length("body.capsule.radius", radius), visit);
        let height = "The standing collider's whole height, in metres: at least twice its radius.";
        self.height.edit(length("body.capsule.height", height), visit);
    }
}

impl Default for Capsule {
    /// A person's, in metres.
    fn default() -> Self {
        BodyConfig::DEFAULT.capsule
    }
}

record! {
    /// A capsule in motion: what one controller hands to the next, or to the host.
    pub struct Body in "body" {
        /// The collider's centre and rotation. Its axis is the rotated [`Axes::up`].
        pose: Pose = Pose::IDENTITY, with_pose(Pose), Nested;
        /// The collider's current size. Setting it keeps the centre; [`resized`](Body::resized) keeps the soles.
        capsule: Capsule = BodyConfig::DEFAULT.capsule, with_capsule(Capsule), Nested;
        /// The direction opposite to gravity.
        up: Vec3 = Vec3::Y, with_up(impl Into<Vec3>), Unit;
        /// The velocity in world space, per second.
        velocity: Vec3 = Vec3::ZERO, with_velocity(impl Into<Vec3>), Finite;
        /// The part of `velocity` that is inherited from a moving surface.
        carried_velocity: Vec3 = Vec3::ZERO, with_carried_velocity(impl Into<Vec3>), Finite;
        /// Whether it stands on the ground.
        grounded: bool = false, with_grounded(bool), Any;
    }
}

impl Body {
    /// A body at rest on the ground, with its soles at `feet`.
    pub fn standing(config: &BodyConfig, feet: impl Into<Vec3>, facing: impl Into<Vec3>) -> Self {
        let up = config.axes.up();
        let center = feet.into() + up * config.center_height(config.capsule);
        let pose = Pose::new(center, config.axes.orient(facing, up));
        Self { pose, capsule: config.capsule, up, grounded: true, ..Self::DEFAULT }
    }

    /// An upright body with another capsule and its soles where they were, as in a crouch.
    #[must_use]
    pub fn resized(mut self, capsule: Capsule) -> Self {
        self.pose.position += self.up * (0.5 * (capsule.height - self.capsule.height));
        self.with_capsule(capsule)
    }

    /// The centres of the collider's lower and upper spheres.
    pub fn segment(&self, axes: &Axes) -> [Vec3; 2] {
        let half = self.pose.rotation * axes.up() * self.capsule.half_segment();
        [self.pose.position - half, self.pose.position + half]
    }

    /// The pose at the soles, one skin below the collider.
    pub fn root(&self, config: &BodyConfig) -> Pose {
        self.pose * Pose::at(config.axes.up() * -config.center_height(self.capsule))
    }

    /// The velocity relative to the surface that carries it.
    pub fn own_velocity(&self) -> Vec3 {
        self.velocity - self.carried_velocity
    }
}

impl Rule<Option<Body>> for Nested {
    fn check(&self, _: &'static str, body: &Option<Body>) -> Result<(), Error> {
        body.as_ref().map_or(Ok(()), Body::check_fields)
    }
}
