//! The one trait that a host implements, and its data.

mod anchor;
mod cast;
mod checked_world;
mod dynamic;
mod hit;
mod ladder;
mod neighbor;
mod observe;
mod solid;
mod water;

pub(crate) use anchor::Anchor;
#[cfg(feature = "serde")]
pub(crate) use anchor::Loaded;
pub use anchor::Motion;
pub use cast::{CapsuleSweep, Probe, Purpose, RayCast};
pub use checked_world::MAX_QUERIES_PER_STEP;
pub(crate) use checked_world::{CheckedWorld, MAX_DEPTH};
pub use dynamic::{DynamicBody, SweepFilter};
pub use hit::{Allows, Hit, Overlap, Surface, SurfaceId, Sweep};
pub use ladder::Ladder;
pub use neighbor::Neighbor;
pub use observe::{Observation, Observed};
pub use solid::{Aabb, Primitive, Solid, Triangles, Vectors};
pub use water::Water;

use glam::Vec3;

/// The host's collision world, as the controllers see it.
///
/// 1. Everything is in world space. Answer with the nearest blocking hit; its normal is a unit vector that points back
///    at the caster.
/// 2. A sweep that starts overlapping a surface, or inside a convex solid, answers [`Sweep::Overlap`] with the deepest
///    overlap, whatever its direction. The depth may be off by half. A sweep of length zero is an overlap test.
/// 3. Add no margin: the library keeps its own skin. Skip the character's own collider, sensors and layers that don't
///    block it. A hit may be early by up to half the skin.
/// 4. Back faces, and rays that start inside a solid, may hit or miss.
/// 5. A surface that [allows](Allows) nothing still blocks.
/// 6. A [`SurfaceId`] names one rigid piece. It is stable across frames and rollback, and is never reused.
/// 7. Answer for the world as it stands at the end of the step being computed: move platforms first.
/// 8. A host that reports dynamic bodies obeys each sweep's [`filter`](CapsuleSweep::filter), and applies the impulse
///    of each [contact](crate::BodyContact) before its next step.
/// 9. A host that [gathers](Self::gather) lists exactly the solids that its casts can hit.
pub trait SpatialQuery {
    /// The first surface along a ray.
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit>;

    /// The first surface that a moving capsule touches. The normal is the contact normal, which on an edge differs from
    /// the face normals.
    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep;

    /// Calls `visit` with each blocking solid that overlaps `bounds`, in any order, and returns true. Extra solids do
    /// no harm, and `visit` may call [`dynamic_body`](Self::dynamic_body). The default returns false, which disables
    /// [`Nearby`](crate::Nearby).
    ///
    /// The two casts must be bit-identical to those in [`gather`](crate::gather), which is simplest if they call those.
    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        let _ = (bounds, visit);
        false
    }

    /// Where a surface is and how it moves, or `None` once it is gone. By default nothing moves.
    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let _ = id;
        Some(Surface::FIXED)
    }

    /// The friction of a surface, where a hit on it had this [`tag`](Hit::tag). 1 is plain ground, and the default.
    /// Less is slippery: ice is about 0.1. More drags, as mud does: 2 halves the top speed.
    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        let _ = (id, tag);
        1.0
    }

    /// Calls `visit` with each moving surface that overlaps a sphere, in any order. Extra ones do no harm, and `visit`
    /// may call [`surface`](Self::surface).
    ///
    /// This prevents tunnelling: a surface that passes right through the body in one frame leaves no overlap to detect.
    /// With the default, which lists none, a surface collides with the body only if it moves less than the body's width
    /// in a frame.
    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        let _ = (center, radius, visit);
    }

    /// The water that `point` is in, with its depth along the unit vector `up`. Water never blocks a cast, and
    /// [`surface`](Self::surface) must know its id. By default there is none.
    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let _ = (point, up);
        None
    }

    /// The box that a surface fills, if it is marked as a ladder. By default none is.
    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        let _ = id;
        None
    }

    /// Whether a surface carries a body that stands on it or holds it. One that does not still pushes. Return false for
    /// another character, or two that ride each other will fly off. By default all do.
    fn carries(&self, id: SurfaceId) -> bool {
        let _ = id;
        true
    }

    /// The simulated rigid body that a surface belongs to, if any. By default every surface is immovable.
    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        let _ = id;
        None
    }

    /// Calls `visit` with each surface of a dynamic body that overlaps a sphere, asleep or not, in any order. Extra
    /// ones do no harm, and `visit` may call [`dynamic_body`](Self::dynamic_body).
    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        let _ = (center, radius, visit);
    }

    /// Calls `visit` with each other character that blocks this one and overlaps a sphere, in any order. Extra ones do
    /// no harm. Characters push each other according to mass, and pilots steer round them. By default there are none.
    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        let _ = (center, radius, visit);
    }

    /// Whether a character at rest may [sleep](crate::Character::is_asleep). It then skips most queries, and makes some
    /// twice on waking. Return false if the sequence of queries matters, as it does to a recording.
    fn allows_sleep(&self) -> bool {
        true
    }
}

/// Forwards every method but the casts and `gather` to a wrapped world.
macro_rules! forward_the_rest {
    ($self:ident => $world:expr) => {
        fn surface(&$self, id: SurfaceId) -> Option<Surface> {
            $world.surface(id)
        }

        fn friction(&$self, id: SurfaceId, tag: u32) -> f32 {
            $world.friction(id, tag)
        }

        fn moving_surfaces(&$self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
            $world.moving_surfaces(center, radius, visit);
        }

        fn water(&$self, point: Vec3, up: Vec3) -> Option<Water> {
            $world.water(point, up)
        }

        fn ladder(&$self, id: SurfaceId) -> Option<Ladder> {
            $world.ladder(id)
        }

        fn carries(&$self, id: SurfaceId) -> bool {
            $world.carries(id)
        }

        fn dynamic_body(&$self, id: SurfaceId) -> Option<DynamicBody> {
            $world.dynamic_body(id)
        }

        fn dynamic_surfaces(&$self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
            $world.dynamic_surfaces(center, radius, visit);
        }

        fn neighbors(&$self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
            $world.neighbors(center, radius, visit);
        }

        fn allows_sleep(&$self) -> bool {
            $world.allows_sleep()
        }
    };
}
pub(crate) use forward_the_rest;

impl<W: SpatialQuery + ?Sized> SpatialQuery for &W {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        (**self).cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        (**self).sweep_capsule(cast)
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        (**self).gather(bounds, visit)
    }

    forward_the_rest!(self => **self);
}
