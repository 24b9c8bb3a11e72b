//! The scene, with the size and settings of the body that queries it.

use crate::body::space::Capsule;
use crate::config::climbing::Tuning;
use crate::frame::modes::Refusal;
use crate::math::cos;
use crate::motion::{QueryCapsule, Scene};
use crate::query::{Allows, Hit};
use glam::Vec3;

/// Body radius / ledge probe radius. The probe is then about 4 cm.
const PROBES_IN_RADIUS: f32 = 8.0;
/// A tolerance on the cosine, so that a wall built at exactly an angle limit does not flicker.
const ANGLE_ROUNDING: f32 = 1e-4;

/// A move's access to world queries. It derefs to a [`Scene`], for `ray`, `sweep` and the rest.
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a> {
    pub(crate) scene: &'a Scene<'a>,
    /// The character's settings.
    pub tuning: Tuning<'a>,
    /// The collider's present size.
    pub capsule: Capsule,
}

impl<'a> core::ops::Deref for Senses<'a> {
    type Target = Scene<'a>;

    fn deref(&self) -> &Scene<'a> {
        self.scene
    }
}

impl Senses<'_> {
    /// The body's shape, upright at `center`.
    pub fn upright_capsule(&self, center: Vec3) -> QueryCapsule {
        self.query_capsule(center, self.up, self.capsule)
    }

    /// The radius of the small sphere and capsule casts that find ledges: about a fist's.
    pub(crate) fn probe_radius(&self) -> f32 {
        self.capsule.radius / PROBES_IN_RADIUS
    }

    /// From the body's axis to a wall that it holds.
    pub(crate) fn wall_distance(&self) -> f32 {
        self.capsule.radius + self.tuning.wall.standoff.max(self.body.skin)
    }

    /// The gap between the query capsule and a wall that it holds.
    pub(crate) fn wall_gap(&self) -> f32 {
        self.wall_distance() - self.upright_capsule(Vec3::ZERO).radius
    }

    /// Whether the level is within `grab_radius` of the axis of `shape`. Another character is no handhold. If one is
    /// nearest, it hides what is behind it from the overlap test, so only the `known_hold` counts.
    pub(crate) fn has_hold_within(&self, shape: &QueryCapsule, grab_radius: f32, known_hold: Vec3) -> bool {
        self.overlap(&QueryCapsule { radius: grab_radius, ..*shape }).is_some_and(|nearest| {
            let (axis, half_length) = shape.half.normalize_and_length();
            let on_axis = shape.center + axis * (known_hold - shape.center).dot(axis).clamp(-half_length, half_length);
            on_axis.distance(known_hold) <= grab_radius || !self.is_character(nearest.surface)
        })
    }

    /// Checks that a wall's slope is between `min_angle` and `wall.max_angle`, in radians from flat.
    pub(crate) fn check_angle(&self, normal: Vec3, min_angle: f32) -> Result<(), Refusal> {
        match normal.dot(self.up) {
            slope_cos if slope_cos > cos(min_angle) + ANGLE_ROUNDING => Err(Refusal::TooShallow),
            slope_cos if slope_cos < cos(self.tuning.wall.max_angle) - ANGLE_ROUNDING => Err(Refusal::TooSteep),
            _ => Ok(()),
        }
    }

    /// Whether a body that is climbing may go onto what was hit.
    pub(crate) fn check_climbable(&self, hit: &Hit) -> Result<(), Refusal> {
        allowed(hit, Allows::CLIMB)?;
        self.check_angle(hit.normal, self.tuning.wall.leave_angle)
    }
}

/// [`Refusal::Unclimbable`], unless what was hit allows `needs`.
pub(crate) fn allowed(hit: &Hit, needs: Allows) -> Result<(), Refusal> {
    Refusal::Unclimbable.unless(hit.allows.contains(needs))
}
