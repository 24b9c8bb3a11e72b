//! Contact detection: a foot is planted when it is low, and slow over the ground.

use super::frame::{FootFrame, LastFrame, Leg};

/// The fraction of the body's speed that a planted foot may slide at. A swinging foot is at least as fast as the body.
const MAX_SLIDE: f32 = 0.5;
/// The same for a foot behind its hip. Any faster, and it has started its swing.
const MAX_TRAILING_SLIDE: f32 = 0.33;
/// Multiplies the contact height for a foot that is already planted, so that the contact does not flicker.
const HYSTERESIS: f32 = 1.3;

/// Height and speed are read from the animation in world space, so in-place and root-motion clips give the same answer.
pub(super) fn is_planted(frame: &FootFrame, leg: &Leg, last: Option<&LastFrame>, was_planted: bool) -> bool {
    if let Some(contact) = leg.input.contact {
        return contact >= 0.5;
    }
    let slack = if was_planted { HYSTERESIS } else { 1.0 };
    let is_low = |end: usize| leg.clearance[end] <= slack * frame.config.contact_height * leg.rig.length;
    let is_slow = |end: usize| {
        let Some(last) = last else { return true };
        let (now, body_moved) = (leg.warped_sole()[end], frame.horizontal(frame.root.position - last.root.position));
        // Turning in place moves the feet with the root. That is not a step, so also test with the root's rotation
        // removed.
        let turned = frame.root.transform_point(last.root.inverse_transform_point(last.natural[end])) - body_moved;
        // Many clips drag a toe before they lift it, and a lock on that would hold the pelvis down.
        let is_trailing = (leg.input.pose.ankle - leg.input.pose.hip).dot(body_moved) < 0.0;
        let (creep, travel) = (frame.config.contact_speed * leg.rig.length * frame.dt, body_moved.length());
        let allowed = if is_trailing && travel > creep {
            MAX_TRAILING_SLIDE * (travel + creep)
        } else {
            MAX_SLIDE * travel + creep
        };
        [last.natural[end], turned].into_iter().map(|before| frame.horizontal(now - before)).any(|moved| {
            // A foot that goes backward is the clip skating, and never a step.
            moved.length() <= allowed || ((was_planted || is_trailing) && moved.dot(body_moved) < 0.0)
        })
    };
    (0..2).any(|end| is_low(end) && is_slow(end))
}
