//! The body that a move is given.

use super::collide::{Guide, SlideResult};
use super::fit::{fit, fit_snugly};
use super::ground::{Ground, find_ground};
use super::placement::Placement;
use super::query_capsule::QueryCapsule;
use super::scene::Scene;
use super::slide::slide;
use crate::body::space::{Capsule, Pose};
use crate::math::{angle_between_rotations, arc};
use crate::query::{Anchor, Hit, Probe, SurfaceId};
use glam::{Quat, Vec3};

/// The squared distance within which two unit vectors are equal: one milliradian.
const SAME_DIRECTION: f32 = 1e-6;
/// A turn that moves the collider's ends by less than this many slops can't cause a contact.
const NEGLIGIBLE_SHIFT: f32 = 0.01;
/// The fraction of a turn that is tried when the full turn does not fit.
const PARTIAL_TURN: f32 = 0.3;
/// The body faces a surface whose normal is within this angle of head-on: cos 26 degrees.
const FACING_COS: f32 = 0.9;
/// The dead zone of `keep_gap` on each side of the wanted gap, in slops. Less would chase the host's rounding errors.
const WIDE_GAP_TOLERANCE: f32 = 0.05;
const NARROW_GAP_TOLERANCE: f32 = 0.5;
/// The speed of widening a gap / the speed of closing it. A bump that the body leans on must not fling it.
const BACK_OFF_RATIO: f32 = 0.1;

/// A body that can only move by sweeping, so no move can put it inside the world or through it.
///
/// To try something out, do it to a copy, and assign the copy back to keep it.
#[derive(Clone, Copy, Debug)]
pub struct SweptBody<'a> {
    pub(crate) scene: &'a Scene<'a>,
    pub(crate) place: Placement,
    pub(crate) velocity: Vec3,
    pub(crate) carried_velocity: Vec3,
    pub(crate) grounded: bool,
    pub(crate) anchor: Option<Anchor>,
    /// Whether the move has set its velocity explicitly in this step.
    pub(crate) has_set_velocity: bool,
}

impl SweptBody<'_> {
    /// The collider's centre.
    pub fn center(&self) -> Vec3 {
        self.place.center
    }

    /// The figure's rotation, which the collider shares unless the config keeps it upright.
    pub fn rotation(&self) -> Quat {
        self.place.rotation
    }

    /// The way that the figure faces.
    pub fn forward(&self) -> Vec3 {
        self.place.rotation * self.scene.body.axes.forward()
    }

    /// The figure's right.
    pub fn right(&self) -> Vec3 {
        self.place.rotation * self.scene.body.axes.right()
    }

    /// From the figure's feet to its head.
    pub fn head_up(&self) -> Vec3 {
        self.place.rotation * self.scene.body.axes.up()
    }

    /// The direction opposite to gravity.
    pub fn up(&self) -> Vec3 {
        self.place.up
    }

    /// The collider's size. A move keeps the one that it began with, unless it [tucks](Self::tuck).
    pub fn capsule(&self) -> Capsule {
        self.place.capsule
    }

    /// Where the figure is drawn: at its soles.
    pub fn root(&self) -> Pose {
        self.place.root(self.scene.body)
    }

    /// The velocity relative to its carrier. It is derived from the last step's motion, unless that step set it.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The velocity inherited from its carrier. Add [`velocity`](Self::velocity) for the velocity in world space.
    pub fn carried_velocity(&self) -> Vec3 {
        self.carried_velocity
    }

    /// Whether it stands on the ground: as walking left it, or since it last [landed](Self::land).
    pub fn is_grounded(&self) -> bool {
        self.grounded
    }

    /// Whether the figure has no pitch or roll.
    pub fn is_upright(&self) -> bool {
        self.would_be_upright(self.place.rotation)
    }

    /// Whether it would be upright with `rotation`.
    pub(crate) fn would_be_upright(&self, rotation: Quat) -> bool {
        (rotation * self.scene.body.axes.up()).distance_squared(self.place.up) < SAME_DIRECTION
    }

    /// `rotation` with its pitch and roll taken out.
    pub fn upright(&self, rotation: Quat) -> Quat {
        (arc(rotation * self.scene.body.axes.up(), self.place.up) * rotation).normalize()
    }

    /// The upright rotation that faces as near to `forward` as it can.
    pub fn facing(&self, forward: Vec3) -> Quat {
        self.scene.body.axes.orient(forward, self.place.up)
    }

    /// Its shape, for queries.
    pub fn query_capsule(&self) -> QueryCapsule {
        self.query_capsule_at(self.place.center, self.place.rotation)
    }

    /// Its shape in another pose.
    pub fn query_capsule_at(&self, center: Vec3, rotation: Quat) -> QueryCapsule {
        let axis = Placement { rotation, ..self.place }.collider_axis(&self.scene.body.axes);
        self.scene.query_capsule(center, axis, self.place.capsule)
    }

    /// The nearest place where it would fit upright.
    pub(crate) fn stood_up(&self) -> Option<QueryCapsule> {
        let shape = self.scene.query_capsule(self.place.center, self.place.up, self.place.capsule);
        fit(self.scene, shape, shape.half.length() + shape.radius)
    }

    /// Moves by as much of `delta` as the world allows, sliding along what it hits. `None` means that it is stuck in an
    /// overlap, and has not moved.
    pub fn slide(&mut self, delta: Vec3, guide: Guide) -> Option<SlideResult> {
        let mut shape = self.query_capsule();
        let slid = slide(self.scene, &mut shape, delta, guide)?;
        self.go_to(shape.center);
        Some(slid)
    }

    /// Moves by `delta` in a straight line, and stops at the first hit, which it returns.
    pub fn advance(&mut self, delta: Vec3) -> Option<Hit> {
        let (mut shape, (direction, length)) = (self.query_capsule(), delta.normalize_and_length());
        let met = (length > 0.0).then(|| self.scene.advance(Probe::Motion, &mut shape, direction, length));
        self.go_to(shape.center);
        met?.hit()
    }

    /// Slides at `velocity` for `dt` seconds, and sets its velocity to that, clipped against what it hit.
    pub fn fly(&mut self, velocity: Vec3, dt: f32) -> Option<SlideResult> {
        let slid = self.slide(velocity * dt, Guide::Free);
        self.set_velocity(slid.map_or(Vec3::ZERO, |slid| slid.limits.clip(velocity)));
        slid
    }

    /// Sets the velocity after this step, relative to the body's carrier. Position corrections then add nothing to it.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        (self.velocity, self.has_set_velocity) = (velocity, true);
    }

    /// Turns toward `to` by at most `max_angle`, and depenetrates by at most `max_push`. With no room it turns less, or
    /// not at all.
    pub fn turn(&mut self, to: Quat, max_angle: f32, max_push: f32) {
        let (shape, from) = (self.query_capsule(), self.place.rotation);
        let to = if to.is_normalized() { to } else { to.normalize() };
        let angle = angle_between_rotations(from, to);
        let attempt = |fraction: f32| {
            let t = fraction * if angle > max_angle { max_angle / angle } else { 1.0 };
            let rotation = if t == 1.0 { to } else { from.slerp(to, t).normalize() };
            let turned = self.query_capsule_at(shape.center, rotation);
            let barely_moves = turned.half.distance(shape.half) < NEGLIGIBLE_SHIFT * self.scene.slop;
            if barely_moves { Some(turned) } else { fit_snugly(self.scene, turned, max_push) }
                .map(|turned| (turned, rotation))
        };
        if let Some((turned, rotation)) = attempt(1.0).or_else(|| attempt(PARTIAL_TURN)) {
            self.go_to(turned.center);
            self.place.rotation = rotation;
        }
    }

    /// Moves along the unit vector `toward`, by at most `max_shift`, to be `gap` from a surface that is within
    /// `max_distance`. Returns the hit on that surface.
    pub fn keep_gap(&mut self, toward: Vec3, gap: f32, max_distance: f32, max_shift: f32) -> Option<Hit> {
        let (scene, mut shape) = (self.scene, self.query_capsule());
        let hit = scene.sweep(Probe::Wall, &shape, toward, max_distance).hit()?;
        let (facing_cos, clear) = (-hit.normal.dot(toward), scene.clear_distance(&hit, toward));
        // Only what the body faces is kept at the gap; a floor or a side wall just stops it.
        let excess = if facing_cos > FACING_COS {
            hit.distance - gap.max(NARROW_GAP_TOLERANCE * scene.slop) / facing_cos
        } else {
            (hit.distance - gap / FACING_COS).min(clear).max(0.0)
        };
        if excess > WIDE_GAP_TOLERANCE * scene.slop {
            shape.center += toward * excess.min(max_shift.max(0.0));
        } else if excess < -NARROW_GAP_TOLERANCE * scene.slop {
            scene.advance(Probe::Wall, &mut shape, -toward, (-excess).min(BACK_OFF_RATIO * max_shift.max(0.0)));
        }
        self.go_to(shape.center);
        Some(hit)
    }

    /// Snaps an upright body down onto ground within `max_drop`, and rides that. `heading` is its direction of travel,
    /// which decides whether a step's edge counts as ground.
    pub fn land(&mut self, max_drop: f32, heading: Vec3) -> Option<Ground> {
        let mut shape = Some(self.query_capsule()).filter(|_| self.is_upright())?;
        let soles = self.scene.soles(&shape);
        let ground = find_ground(self.scene, &mut shape, max_drop, soles, heading)?;
        (self.place.center, self.grounded) = (shape.center, true);
        self.hold(ground.surface);
        Some(ground)
    }

    /// Shortens the collider to `height`, about its centre. It grows again after the move, where there is room.
    pub fn tuck(&mut self, height: f32) {
        let capsule = &mut self.place.capsule;
        capsule.height = height.max(2.0 * capsule.radius).min(capsule.height);
    }

    /// Rides `surface` from now on.
    pub fn hold(&mut self, surface: SurfaceId) {
        Anchor::hold(&mut self.anchor, &self.scene.queries, surface);
    }

    /// The surface that it rides.
    pub fn held(&self) -> Option<SurfaceId> {
        self.anchor.map(|anchor| anchor.surface)
    }

    fn go_to(&mut self, center: Vec3) {
        (self.place.center, self.grounded) = (center, false);
    }
}
