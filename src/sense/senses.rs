//! The world, and the size and limits of the body that asks about it.

use crate::body::space::Capsule;
use crate::config::climbing::Tuning;
use crate::frame::modes::Refusal;
use crate::math::cos;
use crate::motion::{QueryCapsule, Scene};
use crate::query::{Allows, Hit};
use glam::Vec3;

/// The body's radius over a ledge probe's, which is then about 4 cm.
const PROBES_IN_RADIUS: f32 = 8.0;
/// As a cosine. A wall built at exactly a limit must not flicker on rounding.
const ANGLE_ROUNDING: f32 = 1e-4;

/// What a move asks about the world with. It has every method of a [`Scene`], such as `ray` and `sweep`.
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

    /// The gap that the shape keeps from that wall.
    pub(crate) fn wall_gap(&self) -> f32 {
        self.wall_distance() - self.upright_capsule(Vec3::ZERO).radius
    }

    /// Whether a wall with this normal is between the angle `least` and the steepest overhang.
    pub(crate) fn check_angle(&self, normal: Vec3, least: f32) -> Result<(), Refusal> {
        match normal.dot(self.up) {
            lean if lean > cos(least) + ANGLE_ROUNDING => Err(Refusal::TooShallow),
            lean if lean < cos(self.tuning.wall.max_angle) - ANGLE_ROUNDING => Err(Refusal::TooSteep),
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
