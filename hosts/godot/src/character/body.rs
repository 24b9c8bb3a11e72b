//! Replacements for `CharacterBody3D`'s methods, whose own versions only report the results of `move_and_slide`.

use super::ClamberCharacter;
use crate::convert::{ToCore, ToEngine, uniform_scale};
use crate::log::Outcome;
use clamber::{CapsuleSweep, CharacterOutput, Mode, SpatialQuery, Sweep, Vec3};
use godot::classes::PhysicsServer3D;
use godot::prelude::*;

/// A wall or ceiling within this many skin widths counts as touched. The body stops one skin width short.
const TOUCH_SKINS: f32 = 2.0;
/// cos 5°. The base class's floor normal is refreshed only after a greater change, as that costs a `move_and_slide`.
const SAME_FLOOR_COSINE: f32 = 0.996;
/// Steps between retries while the base class disagrees about being on the floor: on an edge, or just after a jump.
const RETRY_STEPS: u32 = 4;

/// While suspended, defers to the base class, so that the game can move it like any `CharacterBody3D`.
macro_rules! when_suspended {
    ($this:ident, $answer:expr) => {
        if $this.is_suspended() {
            return $answer;
        }
    };
}

#[godot_api(secondary)]
impl ClamberCharacter {
    /// Whether [member mode] is `ground`.
    #[func]
    fn is_on_floor(&self) -> bool {
        when_suspended!(self, self.base().is_on_floor());
        self.output.is_some_and(|output| output.mode == Mode::Ground)
    }

    /// Whether it stands, and touches no wall or ceiling.
    #[func]
    fn is_on_floor_only(&mut self) -> bool {
        when_suspended!(self, self.base().is_on_floor_only());
        self.is_on_floor() && !self.is_on_wall() && !self.is_on_ceiling()
    }

    /// Whether it holds a wall, or touches one.
    #[func]
    fn is_on_wall(&mut self) -> bool {
        when_suspended!(self, self.base().is_on_wall());
        self.get_wall_normal() != Vector3::ZERO
    }

    /// Whether it is on a wall, and on no floor or ceiling.
    #[func]
    fn is_on_wall_only(&mut self) -> bool {
        when_suspended!(self, self.base().is_on_wall_only());
        !self.is_on_floor() && self.is_on_wall() && !self.is_on_ceiling()
    }

    /// Whether its head touches something.
    #[func]
    fn is_on_ceiling(&mut self) -> bool {
        when_suspended!(self, self.base().is_on_ceiling());
        self.touching(|upright, up, touch_distance, _| {
            CapsuleSweep::new(upright.a, upright.b, upright.radius, up, touch_distance)
        })
        .is_some_and(|normal| normal.dot(self.base().get_up_direction().core()) < -self.floor_cosine())
    }

    /// Whether it is on a ceiling, and on no floor or wall.
    #[func]
    fn is_on_ceiling_only(&mut self) -> bool {
        when_suspended!(self, self.base().is_on_ceiling_only());
        !self.is_on_floor() && self.is_on_ceiling() && !self.is_on_wall()
    }

    /// The normal of the ground that it stands on, or zero.
    #[func]
    fn get_floor_normal(&self) -> Vector3 {
        when_suspended!(self, self.base().get_floor_normal());
        self.output.and_then(|output| output.ground).map_or(Vector3::ZERO, |ground| ground.normal.engine())
    }

    /// The slope of the ground that it stands on, in radians from `up_direction`.
    #[func]
    fn get_floor_angle(&self, #[opt(default = Vector3::UP)] up_direction: Vector3) -> f32 {
        when_suspended!(self, self.base().get_floor_angle_ex().up_direction(up_direction).done());
        self.get_floor_normal().dot(up_direction).clamp(-1.0, 1.0).acos()
    }

    /// The normal of the wall that it holds or touches, or zero.
    #[func]
    fn get_wall_normal(&mut self) -> Vector3 {
        when_suspended!(self, self.base().get_wall_normal());
        if let Some(output) =
            self.output.filter(|output| matches!(output.mode, Mode::Climb | Mode::Hang | Mode::Ladder))
        {
            return (output.root.rotation * Vec3::Z).engine();
        }
        // An overlap test, wider than the body and shortened at both ends to clear the floor, steps and ceiling.
        let around = |upright: CapsuleSweep, up: Vec3, touch_distance: f32, step: f32| {
            let top = upright.b - up * step.min(0.5 * upright.a.distance(upright.b));
            CapsuleSweep::new(upright.a + upright.b - top, top, upright.radius + touch_distance, up, 0.0)
        };
        let (normal, up) = (self.touching(around), self.base().get_up_direction().core());
        normal.filter(|normal| normal.dot(up).abs() < self.floor_cosine()).unwrap_or_default().engine()
    }

    /// Its velocity in the last step, including that of whatever carries it.
    #[func]
    fn get_real_velocity(&self) -> Vector3 {
        when_suspended!(self, self.base().get_real_velocity());
        self.output.map_or(Vector3::ZERO, |output| output.body.velocity.engine())
    }

    /// How far it went in the last step.
    #[func]
    fn get_position_delta(&self) -> Vector3 {
        when_suspended!(self, self.base().get_position_delta());
        self.steps.map_or(Vector3::ZERO, |[before, now]| (now.root.position - before.root.position).engine())
    }

    /// The same as [method get_position_delta].
    #[func]
    fn get_last_motion(&self) -> Vector3 {
        when_suspended!(self, self.base().get_last_motion());
        self.get_position_delta()
    }

    /// The velocity of whatever carries it.
    #[func]
    fn get_platform_velocity(&self) -> Vector3 {
        when_suspended!(self, self.base().get_platform_velocity());
        self.output.map_or(Vector3::ZERO, |output| output.body.carried_velocity.engine())
    }

    /// The angular velocity of what it stands on or holds.
    #[func]
    fn get_platform_angular_velocity(&mut self) -> Vector3 {
        when_suspended!(self, self.base().get_platform_angular_velocity());
        let Some(id) = self.surface_id() else { return Vector3::ZERO };
        let surface = self.with_world(|_, world| Ok(world.surface(id))).ok().flatten();
        surface.map_or(Vector3::ZERO, |surface| surface.angular_velocity.engine())
    }

    /// Unless it is suspended this does nothing, as the character moves itself straight after `_physics_process`, with
    /// any `velocity` that was set.
    #[func]
    fn move_and_slide(&mut self) -> bool {
        when_suspended!(self, self.base_mut().move_and_slide());
        self.warn_once("`move_and_slide()` does nothing, as it moves itself. Steer it by `stick` or `movement`");
        false
    }

    /// Unless it is suspended this does nothing, as it keeps to the ground by itself.
    #[func]
    fn apply_floor_snap(&mut self) {
        when_suspended!(self, self.base_mut().apply_floor_snap());
        self.warn_once("`apply_floor_snap()` does nothing. It keeps to ground within `settings.body_snap_distance`");
    }

    /// 0 unless it is suspended. See [method get_surface] and [method get_wall_normal].
    #[func]
    fn get_slide_collision_count(&mut self) -> i32 {
        when_suspended!(self, self.base().get_slide_collision_count());
        self.warn_once(
            "it has no slide collisions. Use `get_output().contacts`, `get_surface()` or `get_wall_normal()`",
        );
        0
    }

    /// Null unless it is suspended. See [method get_surface] and [method get_wall_normal].
    #[func]
    fn get_last_slide_collision(&mut self) -> Option<Gd<godot::classes::KinematicCollision3D>> {
        when_suspended!(self, self.base_mut().get_last_slide_collision());
        self.get_slide_collision_count();
        None
    }
}

impl ClamberCharacter {
    fn floor_cosine(&self) -> f32 {
        self.config().body.walkable_angle.cos()
    }

    /// The normal of what a sweep hits. `cast` builds the sweep from the body's capsule, its up axis, the touch
    /// distance and the step height.
    fn touching(&mut self, cast: impl FnOnce(CapsuleSweep, Vec3, f32, f32) -> CapsuleSweep) -> Option<Vec3> {
        let (body, config) = (self.output?.body, self.config().body);
        let half = body.up * (0.5 * body.capsule.height - body.capsule.radius);
        let upright =
            CapsuleSweep::new(body.pose.position - half, body.pose.position + half, body.capsule.radius, body.up, 0.0);
        let cast = cast(upright, body.up, TOUCH_SKINS * config.skin, config.step_height);
        let answer: Outcome<Sweep> = self.with_world(|_, world| Ok(world.sweep_capsule(&cast)));
        match answer.ok()? {
            Sweep::Hit(hit) => Some(hit.normal),
            Sweep::Overlap(overlap) => Some(overlap.normal),
            Sweep::Clear => None,
        }
    }

    /// C#, and variables typed as `CharacterBody3D`, call the base class's `is_on_floor`, which only `move_and_slide`
    /// sets. So this makes a zero-length move whenever the floor changes. Returns whether it did, as that may nudge the
    /// node.
    pub(super) fn refresh_base_floor(&mut self, output: &CharacterOutput) -> bool {
        let floor = output.ground.map(|ground| ground.normal);
        let is_same = floor
            .zip(self.base_floor)
            .map_or(floor == self.base_floor, |(now, shown)| now.dot(shown) > SAME_FLOOR_COSINE);
        let needs_retry =
            floor.is_some() != self.base().is_on_floor() && self.timeline.tick.is_multiple_of(RETRY_STEPS);
        if is_same && !needs_retry {
            return false;
        }
        let mut base = self.base_mut();
        let has_uniform_scale = uniform_scale(base.get_global_basis()).is_some();
        if !has_uniform_scale || !PhysicsServer3D::singleton().body_get_space(base.get_rid()).is_valid() {
            return false;
        }
        // In the air, a tiny upward velocity keeps Godot from snapping it back to the floor.
        base.set_velocity((output.body.up * if floor.is_some() { 0.0 } else { f32::EPSILON }).engine());
        base.move_and_slide();
        if floor.is_some() {
            base.apply_floor_snap();
        }
        drop(base);
        self.base_floor = floor;
        true
    }

    pub(super) fn apply_up(&mut self, up: Vec3) {
        self.base_mut().set_up_direction(up.engine());
        self.written_up = self.base().get_up_direction();
    }
}
