//! One contact's exchange of momentum, along its normal.

use crate::math::lerp;

/// Things under this share of the body's mass are kicked along faster than the pace of a push.
pub(super) const KICKED: f32 = 0.1;
/// The closing speed from which things bounce, and the fastest that one is eased out of the body, in capsule radii a second.
const BOUNCES_FROM: f32 = 3.0;
const EASES_OUT: f32 = 3.0;
/// The share of its depth that it is eased out by in a frame.
const BAUMGARTE: f32 = 0.4;

/// What keeps the body up, as far as this contact goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bracing {
    /// Nothing: it flies, swims or holds on.
    None,
    /// It walks at the thing, and its feet take its own momentum.
    Walks {
        /// The speed that the stick asks for, and the most that it gains in a frame.
        wanted: f32,
        gain: f32,
    },
    /// The same, but the thing is low enough to step onto.
    StepsUp,
    /// The same, but the thing is litter, which never holds it up.
    Kicks,
    /// It stands under the thing.
    Bears,
}

/// Speeds are along the way from the body to the thing, and relative to what carries the body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Encounter {
    pub own_mass: f32,
    pub other_mass: f32,
    /// One over the thing's effective mass.
    pub compliance: f32,
    /// The body's speed, and what it would be had the thing not stopped it in this frame.
    pub speed: f32,
    pub unstopped: f32,
    pub other_speed: f32,
    /// What friction took from a thing that is being pushed in the host's last step, and will again.
    pub slowed_by: f32,
    /// How much nearer they may come. It is negative for a thing that is inside the body's skin.
    pub room: f32,
    pub is_touching: bool,
    /// Whether the thing has failed to keep out of the body.
    pub has_entered: bool,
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
    /// Whether that speed is forced on it, and not its own pace.
    pub is_knock: bool,
    /// Whether it was a collision, and not steady pressure.
    pub is_impact: bool,
}

impl Encounter {
    /// Whether the thing comes at the body fast enough to bounce.
    pub fn is_struck(&self) -> bool {
        -self.other_speed > BOUNCES_FROM * self.radius
    }

    pub fn closing_speed(&self) -> f32 {
        (self.unstopped - self.other_speed).max(0.0)
    }

    pub fn resolve(&self, config: &Push) -> Outcome {
        let (fast, pace) =
            (BOUNCES_FROM * self.radius, config.speed * (KICKED * self.own_mass / self.other_mass).max(1.0));
        let is_struck = self.is_struck();
        let approach = match self.bracing {
            Bracing::Walks { .. } if !is_struck => self.unstopped.min(pace),
            Bracing::StepsUp if !is_struck => self.unstopped.min(0.0),
            _ => self.unstopped,
        };
        // A speculative contact: they may close by what room there is.
        let allowed =
            (self.room * lerp(1.0, BAUMGARTE, f32::from(self.room < 0.0)) / self.dt).max(-EASES_OUT * self.radius);
        let closing = approach - self.other_speed;
        let is_impact = closing > allowed.max(fast) && approach == self.unstopped;
        let removed = if is_impact { closing * (1.0 + config.restitution) } else { (closing - allowed).max(0.0) };
        let (shared, strength) = (removed / (self.compliance + 1.0 / self.own_mass), config.force * self.dt);
        let recoiled = approach - shared / self.own_mass;

        let (impulse, own_pace) = match self.bracing {
            Bracing::None | Bracing::Kicks => (shared, None),
            Bracing::Bears => ((removed / self.compliance).min(shared + strength), None),
            _ if recoiled < 0.0 && self.other_speed < 0.0 && shared > 0.0 && (is_struck || !self.has_entered) => {
                (shared, None)
            }
            Bracing::Walks { wanted, gain } if self.is_touching => {
                let goal = wanted.min(pace).min(self.unstopped.max(0.0) + 2.0 * gain);
                let pushed = ((goal + self.slowed_by - self.other_speed) / self.compliance).min(strength)
                    * f32::from(wanted > 0.0);
                let impulse = shared.max(pushed);
                // It keeps up with what it pushes. Whether a heavy thing has yielded shows only in the next frame.
                let given = if self.has_entered {
                    allowed * f32::from(wanted > 0.0)
                } else {
                    impulse * self.compliance * f32::from(pace > config.speed)
                };
                let kept_up = (self.other_speed.max(0.0) + given).min(self.unstopped + gain * f32::from(wanted > 0.0));
                (impulse, Some(kept_up.min(wanted.max(self.unstopped))))
            }
            _ => (shared, (!is_struck).then_some(self.speed)),
        };
        let speed = own_pace.unwrap_or(recoiled);
        Outcome { impulse, speed, is_knock: own_pace.is_none() && speed < self.speed, is_impact }
    }
}
