//! One contact's exchange of momentum, along its normal.

use crate::math::lerp;

/// Props under this fraction of the body's mass are kicked along faster than the push speed.
pub(super) const KICK_MASS_RATIO: f32 = 0.1;
/// The least closing speed that bounces, in capsule radii per second.
const RESTITUTION_THRESHOLD: f32 = 3.0;
/// The fastest that a prop is pushed out of the body, in capsule radii per second.
const MAX_DEPENETRATION_SPEED: f32 = 3.0;
/// The fraction of the penetration that is corrected in each frame.
const BAUMGARTE: f32 = 0.4;

/// How the body is supported against this contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bracing {
    /// Not at all: it is airborne, swimming or climbing.
    None,
    /// It walks into the prop, and the ground absorbs its own momentum.
    Walks {
        /// The speed toward the prop that the stick asks for.
        wanted: f32,
        /// The most speed that it gains in one frame.
        gain: f32,
    },
    /// It walks into a prop that is low enough to step onto.
    StepsUp,
    /// It walks into debris, which never blocks it.
    Kicks,
    /// It stands under the prop, and bears its weight.
    Bears,
}

/// A 1D contact between the body and a prop. Speeds are along the direction from the body to the prop, relative to the
/// body's carrier.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactConstraint {
    pub own_mass: f32,
    pub other_mass: f32,
    /// 1 / the prop's effective mass at the contact.
    pub inverse_mass: f32,
    /// The body's speed.
    pub speed: f32,
    /// What that would be if the prop had not blocked it in this frame.
    pub unblocked_speed: f32,
    pub other_speed: f32,
    /// The speed that a pushed prop lost to friction in the host's last step, and will lose again.
    pub friction_loss: f32,
    /// How much nearer they may come. Negative when the prop is inside the body's skin.
    pub gap: f32,
    pub is_touching: bool,
    /// Whether the prop has penetrated the body.
    pub is_penetrating: bool,
    pub bracing: Bracing,
    pub radius: f32,
    pub dt: f32,
}

/// The settings of a push, in the game's units.
pub(super) struct Push {
    pub force: f32,
    pub speed: f32,
    pub restitution: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Outcome {
    pub impulse: f32,
    /// The body's speed afterward.
    pub speed: f32,
    /// Whether the change of speed is a knock-back, and not the body's own walking.
    pub is_knock: bool,
    /// Whether it was a collision, and not steady pressure.
    pub is_impact: bool,
}

impl ContactConstraint {
    /// Whether the prop comes at the body fast enough to bounce.
    pub fn is_struck(&self) -> bool {
        -self.other_speed > RESTITUTION_THRESHOLD * self.radius
    }

    pub fn closing_speed(&self) -> f32 {
        (self.unblocked_speed - self.other_speed).max(0.0)
    }

    pub fn resolve(&self, config: &Push) -> Outcome {
        let (bounce_speed, push_speed) = (
            RESTITUTION_THRESHOLD * self.radius,
            config.speed * (KICK_MASS_RATIO * self.own_mass / self.other_mass).max(1.0),
        );
        let is_struck = self.is_struck();
        let approach = match self.bracing {
            Bracing::Walks { .. } if !is_struck => self.unblocked_speed.min(push_speed),
            Bracing::StepsUp if !is_struck => self.unblocked_speed.min(0.0),
            _ => self.unblocked_speed,
        };
        // A speculative contact: they may close by the gap. A penetration gets Baumgarte stabilisation.
        let allowed = (self.gap * lerp(1.0, BAUMGARTE, f32::from(self.gap < 0.0)) / self.dt)
            .max(-MAX_DEPENETRATION_SPEED * self.radius);
        let closing = approach - self.other_speed;
        let is_impact = closing > allowed.max(bounce_speed) && approach == self.unblocked_speed;
        let removed = if is_impact { closing * (1.0 + config.restitution) } else { (closing - allowed).max(0.0) };
        let (collision_impulse, max_push_impulse) =
            (removed / (self.inverse_mass + 1.0 / self.own_mass), config.force * self.dt);
        let recoiled = approach - collision_impulse / self.own_mass;

        let (impulse, walk_speed) = match self.bracing {
            Bracing::None | Bracing::Kicks => (collision_impulse, None),
            Bracing::Bears => ((removed / self.inverse_mass).min(collision_impulse + max_push_impulse), None),
            _ if recoiled < 0.0
                && self.other_speed < 0.0
                && collision_impulse > 0.0
                && (is_struck || !self.is_penetrating) =>
            {
                (collision_impulse, None)
            }
            Bracing::Walks { wanted, gain } if self.is_touching => {
                let goal = wanted.min(push_speed).min(self.unblocked_speed.max(0.0) + 2.0 * gain);
                let push_impulse = ((goal + self.friction_loss - self.other_speed) / self.inverse_mass)
                    .min(max_push_impulse)
                    * f32::from(wanted > 0.0);
                let impulse = collision_impulse.max(push_impulse);
                // The body keeps up with what it pushes. Whether a heavy prop has moved shows only in the next frame.
                let prop_speed_gain = if self.is_penetrating {
                    allowed * f32::from(wanted > 0.0)
                } else {
                    impulse * self.inverse_mass * f32::from(push_speed > config.speed)
                };
                let kept_up = (self.other_speed.max(0.0) + prop_speed_gain)
                    .min(self.unblocked_speed + gain * f32::from(wanted > 0.0));
                (impulse, Some(kept_up.min(wanted.max(self.unblocked_speed))))
            }
            _ => (collision_impulse, (!is_struck).then_some(self.speed)),
        };
        let speed = walk_speed.unwrap_or(recoiled);
        Outcome { impulse, speed, is_knock: walk_speed.is_none() && speed < self.speed, is_impact }
    }
}
