//! Knowing when a foot is planted.

use super::gait::Gait;
use super::last_frame::LastFrame;
use super::stage::{Leg, Stage};

/// How much higher and faster a foot that is already planted may be.
const STICKINESS: f32 = 1.3;
/// How much faster it may be when it goes backward, which is the clip skating and never a step.
const SKID: f32 = 2.5;
/// A trailing foot is being drawn into its swing above this share of the body's speed, plus this many leg lengths a
/// second. Once it has left, it must slow by this many more to be planted again.
const DRAWN_SHARE: f32 = 0.3;
const DRAWN_SPEED: f32 = 0.05;
const DRAWN_STICKINESS: f32 = 0.08;
/// It has left when it has been drawn this far, in leg lengths.
const LEFT: f32 = 0.015;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Contact {
    pub planted: bool,
    /// In leg lengths. Many clips drag a toe before they lift it, and a lock on it would hold the pelvis down.
    pub drawn: f32,
}

impl Contact {
    /// Low, and slow over the ground. Both are read from the animation in world space, so in-place and root-motion
    /// clips look alike.
    pub(super) fn feel(&mut self, stage: &Stage, leg: &Leg, last: Option<&LastFrame>, gait: &Gait) {
        if let Some(contact) = leg.input.contact {
            *self = Self { planted: contact >= 0.5, drawn: 0.0 };
            return;
        }
        self.drawn = last.filter(|_| gait.is_trailing).map_or(0.0, |last| self.drawn_on(stage, leg, last, gait));
        let slack = if self.planted { STICKINESS } else { 1.0 };
        let is_low = |end: usize| leg.clearance[end] <= slack * stage.config.contact_height * leg.rig.length;
        let is_slow = |end: usize| {
            last.is_none_or(|last| {
                let body_moved = stage.level(stage.root.position - last.root);
                let moved = stage.level(leg.animated()[end] - last.animated[end]);
                let allowed = stage.config.contact_speed * leg.rig.length * stage.dt + 0.5 * body_moved.length();
                moved.length() <= allowed * if self.planted && moved.dot(body_moved) < 0.0 { SKID } else { slack }
            })
        };
        self.planted = self.drawn <= LEFT && (0..2).any(|end| is_low(end) && is_slow(end));
    }

    fn drawn_on(&self, stage: &Stage, leg: &Leg, last: &LastFrame, gait: &Gait) -> f32 {
        let (direction, speed) = (gait.velocity() / leg.rig.length).normalize_and_length();
        let forward = last.moved(stage, leg).dot(direction) / leg.rig.length;
        let excess = forward - (DRAWN_SHARE * speed + DRAWN_SPEED) * stage.dt;
        let least = if self.drawn > LEFT { -DRAWN_STICKINESS * stage.dt } else { 0.0 };
        // A foot on a body that has stopped is going nowhere.
        if excess > least && forward > 0.5 * DRAWN_SPEED * stage.dt {
            (self.drawn + excess.max(0.0)).min(1.0)
        } else {
            0.0
        }
    }
}
