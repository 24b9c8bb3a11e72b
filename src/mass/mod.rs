//! Contacts, and momentum exchange with the host's dynamic bodies and with other characters.

mod collision;
mod config;
mod contact;
mod crowd;
mod impact;
mod load;
mod strain;
mod support;
mod surroundings;

pub use config::PushConfig;
pub use contact::{BodyContact, BodyContacts};
pub(crate) use crowd::Crowd;
pub use strain::Strain;
pub(crate) use surroundings::Surroundings;

use crate::body::{Body, BodyConfig};
use crate::motion::{Ground, Walls};
use crate::mover::StackedSupport;
use crate::query::{Hit, SurfaceId};
use glam::Vec3;

/// The gap within which a surface counts as touching, in skins.
const CONTACT_MARGIN: f32 = 2.0;
/// A contact whose `normal · up` is under this is on the head, and not on the side.
const OVERHEAD_COS: f32 = -0.5;
/// How many impacts can be deferred at once. Any more bounce from where they are.
const MAX_DEFERRED: usize = 4;

/// The contact state that persists between frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct MassState {
    load: Option<load::Load>,
    deferred: [Option<DeferredImpact>; MAX_DEFERRED],
    push: Option<LastPush>,
    /// The next frame's sweeps skip dynamic bodies up to this mass: kicked debris, and deferred impacts.
    pub ignored_mass: Option<f32>,
    pub stacked_support: StackedSupport,
    /// A knock-back to pass to the running move in the next frame.
    pub pending: Option<Vec3>,
}

/// What was pushed in the last frame, and the speed that it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
struct LastPush {
    surface: SurfaceId,
    speed: f32,
}

/// A projectile that has been slowed to just touch the collider, and bounces in the next frame with the momentum that
/// it had.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
struct DeferredImpact {
    surface: SurfaceId,
    braking_impulse: f32,
}

/// A body that has just made its frame's move.
#[derive(Clone, Copy)]
pub(crate) struct MovedBody<'a> {
    pub config: &'a BodyConfig,
    pub push: &'a PushConfig,
    pub body: Body,
    /// In world space, before that move.
    pub center_before: Vec3,
    pub velocity_before: Vec3,
    /// The ground velocity that the stick asks for.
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
    /// Velocity given back to the body, because what blocked it has moved.
    pub regained: Vec3,
    /// The direction in which it is pushing something, or zero.
    pub pushing: Vec3,
}

impl MovedBody<'_> {
    /// A contact whose impulse is inferred from the body's change of velocity along the normal.
    fn contact_from_velocity_change(&self, point: Vec3, normal: Vec3, surface: SurfaceId) -> BodyContact {
        let closing_speed = (self.body.velocity - self.velocity_before).dot(normal).max(0.0);
        BodyContact { point, normal, surface, closing_speed, impulse: normal * (-self.config.mass * closing_speed) }
    }

    /// Adds contacts for the ground and the walls that it touches, except for dynamic bodies.
    #[inline]
    pub fn add_static_contacts(
        &self,
        walls: &Walls,
        is_dynamic: impl Fn(SurfaceId) -> bool,
        contacts: &mut BodyContacts,
    ) {
        let mut note = |point: Vec3, normal: Vec3, surface: SurfaceId| {
            if !is_dynamic(surface) {
                contacts.push(self.contact_from_velocity_change(point, normal, surface));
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
        let is_touched = |hit: &&Hit| gap(hit).abs() < CONTACT_MARGIN * self.config.skin;
        walls.iter().flatten().filter(is_touched).for_each(|hit| note(hit.point, hit.normal, hit.surface));
    }
}
