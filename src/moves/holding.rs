//! All that a figure needs of the simulation to place its limbs.

use super::custom::Validate;
use super::holds::{Contact, Holds};
use crate::body::space::{Capsule, Pose};
use crate::config::climbing::LimbConfig;
use crate::config::settings::{ABOVE_ZERO, FRACTION, Finite, Nested, Rule, Unit, ZERO_OR_MORE};
use crate::error::Error;
use crate::frame::modes::Move;
use crate::math::lerp;
use crate::query::Anchor;
use crate::reflect::{Placeholder, Reflect, Value};
use crate::sense::Lip;
use glam::{Vec2, Vec3};

/// A move's holds, with the body's dimensions. It is opaque: pass it on to a [`Figure`](crate::Figure), which places
/// the limbs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct Holding {
    pub(crate) holds: Holds,
    pub(crate) timeline: Option<Timeline>,
    /// The surface whose motion carries the holds.
    pub(crate) anchor: Option<Anchor>,
    /// The direction opposite to gravity.
    pub(crate) up: Vec3,
    /// The least `normal · up` of a walkable surface.
    pub(crate) floor_cos: f32,
    /// The collider, with its centre in the root's space, and its height when it stands.
    pub(crate) capsule: Capsule,
    pub(crate) center: Vec3,
    pub(crate) standing_height: f32,
    /// From the body's axis to a wall that it holds.
    pub(crate) wall_distance: f32,
    /// The velocity over a wall / the climbing speed, clamped to length 1: x is the figure's right and y is its up.
    pub(crate) on_wall: Vec2,
    /// The fastest that a move goes.
    pub(crate) max_speed: f32,
    pub(crate) limbs: LimbConfig,
}

/// How far a timed move has got, and where its root will end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Timeline {
    pub progress: f32,
    pub duration: f32,
    pub landing: Vec3,
    pub lip: Option<Lip>,
    /// The exit velocity, if the move ends standing.
    pub exit_velocity: Option<Vec3>,
}

impl Holding {
    /// Interpolates from `before` (`t` = 0) to `self` (`t` = 1).
    pub(crate) fn interpolated(&self, before: &Self, t: f32) -> Self {
        // A point that has moved by a radius or more is a different hold, so snap to it.
        let toward = |from: Vec3, to: Vec3| if from.distance(to) < self.capsule.radius { from.lerp(to, t) } else { to };
        let mut between = *self;
        match (&mut between.holds, before.holds) {
            (
                Holds::Ledge { lip, .. } | Holds::Crossing { lip, .. },
                Holds::Ledge { lip: from, .. } | Holds::Crossing { lip: from, .. },
            ) => *lip = Lip { point: toward(from.point, lip.point), ..*lip },
            (Holds::At { hands, feet }, Holds::At { hands: last_hands, feet: last_feet }) => {
                for pair in hands.iter_mut().chain(feet).zip(last_hands.into_iter().chain(last_feet)) {
                    if let (Some(Contact { point, .. }), Some(from)) = pair {
                        *point = toward(from.point, *point);
                    }
                }
            }
            _ => {}
        }
        if let Some((now, from)) =
            between.timeline.as_mut().zip(before.timeline).filter(|(now, from)| now.duration == from.duration)
        {
            (now.progress, now.landing) = (lerp(from.progress, now.progress, t), toward(from.landing, now.landing));
            now.lip.iter_mut().zip(from.lip).for_each(|(lip, from)| lip.point = toward(from.point, lip.point));
        }
        if let Some((anchor, from)) =
            between.anchor.as_mut().zip(before.anchor).filter(|(to, from)| to.surface == from.surface)
        {
            anchor.pose = from.pose.lerp(&anchor.pose, t);
        }
        between
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        const FIELD: &str = "input.holding";
        self.holds.check()?;
        self.anchor.iter().try_for_each(|anchor| Rule::<Pose>::check(&Nested, FIELD, &anchor.pose))?;
        if let Some(Timeline { progress, duration, landing, lip, exit_velocity }) = &self.timeline {
            lip.iter().try_for_each(|&lip| Holds::Crossing { lip, action: Move::Vault }.check())?;
            FRACTION.check(FIELD, progress).and(ZERO_OR_MORE.check(FIELD, duration))?;
            Finite.check(FIELD, landing).and(Finite.check(FIELD, exit_velocity))?;
        }
        Unit.check(FIELD, &self.up)?;
        FRACTION.check(FIELD, &self.floor_cos)?;
        Nested.check(FIELD, &self.capsule)?;
        Finite.check(FIELD, &self.center).and(Finite.check(FIELD, &self.on_wall))?;
        ZERO_OR_MORE.check(FIELD, &self.wall_distance)?;
        ABOVE_ZERO.check(FIELD, &self.standing_height).and(ABOVE_ZERO.check(FIELD, &self.max_speed))?;
        self.limbs.validate()
    }
}

impl Reflect for Holding {
    fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
        visit(Value::Opaque);
    }
}

impl Placeholder for Holding {
    fn placeholder() -> Self {
        let capsule = crate::BodyConfig::DEFAULT.capsule;
        Self {
            holds: Holds::None,
            timeline: None,
            anchor: None,
            up: Vec3::Y,
            floor_cos: 1.0,
            capsule,
            center: Vec3::ZERO,
            standing_height: capsule.height,
            wall_distance: capsule.radius,
            on_wall: Vec2::ZERO,
            max_speed: 1.0,
            limbs: LimbConfig::DEFAULT,
        }
    }
}
