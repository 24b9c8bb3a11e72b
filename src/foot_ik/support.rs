//! What the legs allow the pelvis, now and at the ends of their steps.

use super::foot::{Ending, Foot, Trodden};
use super::reach::Reach;
use super::stage::Stage;
use super::{LegInput, LegRig};
use crate::smoothing::Spring;
use glam::Vec3;

/// The furthest that the pelvis is lowered to keep a foot in reach, in leg lengths: under the feet's mean, and past
/// where the hips are level with the root.
const MAX_DROP: f32 = 0.9;
const MAX_SAG: f32 = 0.05;
/// How fast that depth is taken to fall until a step ends, in leg lengths a second, on top of the ground's own fall.
const DEPTH_LEEWAY: f32 = 2.9;
/// How far a planted leg may be overstretched before the pelvis is forced down, in leg lengths.
const GIVE: f32 = 0.01;
/// The fastest that it is then forced, in leg lengths a second. Past that the foot leaves the ground instead.
const MAX_FORCED: f32 = 1.9;
/// How far the pelvis stays under a limit that it sees coming, for each length that the foot is out of place.
const CAUTION: f32 = 0.14;
/// The shortest times over which it gets under a ceiling and over a floor, in seconds.
const CEILING_NOTICE: f32 = 0.049;
const FLOOR_NOTICE: f32 = 0.038;
/// It puts off going down until that takes this many leg lengths a second squared for each second left. While a leg is
/// too folded it waits for the second.
const PUT_OFF: f32 = 68.0;
const PUT_OFF_WHEN_FOLDED: f32 = 170.0;
/// Over the last this many seconds before a landing it comes down no faster than this many leg lengths a second, plus
/// this share of the ground's own fall. Otherwise it could not stop before the leg had folded.
const APPROACH_TIME: f32 = 0.07;
const APPROACH_SPEED: f32 = 1.2;
const APPROACH_SHARE: f32 = 0.65;
/// The hardest that it is pulled down and pushed up, in leg lengths a second squared.
const MAX_PULL: f32 = 52.0;
const MAX_PUSH: f32 = 92.0;

/// One leg, once its foot has been placed.
pub(super) struct Support<'a> {
    pub rig: &'a LegRig,
    pub input: &'a LegInput,
    pub foot: &'a Foot,
    pub trodden: Trodden,
}

/// Heights for the pelvis, and limits on its upward acceleration.
pub(super) struct Limits {
    /// Without folding a leg flat.
    lowest: f32,
    /// With every planted foot in reach, and with every foot whose landing is not known as well.
    highest: f32,
    comfortable: f32,
    /// To be low enough for the steps ahead in good time, and at the last moment.
    timely: f32,
    urgent: f32,
    /// The longest leg's length.
    length: f32,
}

impl Limits {
    /// `ground` is the feet's mean lift, and `hips` their hips' height. `carried` gives how far the pelvis moves a
    /// leg's hip other than by its `height`.
    pub fn of(
        stage: &Stage,
        legs: &[Support],
        carried: impl Fn(&Support) -> Vec3,
        [ground, hips]: [f32; 2],
        height: Spring<f32>,
    ) -> Self {
        let [highest, comfortable, timely, urgent] = [f32::MAX; 4];
        let length = legs.iter().map(|leg| leg.rig.length).fold(0.0, f32::max);
        let deepest = (ground - MAX_DROP * length).max(-hips.max(0.0) - MAX_SAG * length);
        let mut limits = Self { lowest: deepest, highest, comfortable, timely, urgent, length };
        for leg @ Support { rig, input, foot, trodden } in legs {
            let (reach, carried) = (Reach::of(rig, &input.pose, stage.up, stage.config), carried(leg));
            let (change, planted) = (carried - foot.offset() * input.weight, foot.contact.planted);
            let highest = reach.room_up(change).max(deepest);
            if planted || trodden.is_fresh {
                limits.highest = limits.highest.min(highest + GIVE * rig.length);
            }
            if planted || trodden.ending.is_none() {
                limits.comfortable = limits.comfortable.min(highest);
            }
            limits.lowest = limits.lowest.max(-reach.room_down(change) - foot.spare);

            let Some((Ending { time_left, offset }, span)) = trodden.ending else { continue };
            let (change, fall) = (carried - offset * input.weight, (-foot.climb().unwrap_or(0.0)).max(0.0));
            let ceiling = reach.posed(span).room_up(change) - CAUTION * stage.level(change).length();
            let ceiling = ceiling.max(deepest - (fall + DEPTH_LEEWAY * length) * time_left);
            limits.get_under(stage, ceiling, time_left, height);
            if !planted && time_left > APPROACH_TIME {
                let approach = (APPROACH_SPEED * length + APPROACH_SHARE * fall) * APPROACH_TIME;
                limits.get_under(stage, ceiling + approach, time_left - APPROACH_TIME, height);
            }
        }
        limits
    }

    fn get_under(&mut self, stage: &Stage, ceiling: f32, time: f32, height: Spring<f32>) {
        let notice = notice(stage, CEILING_NOTICE);
        let time = time.max(notice);
        let needed = acceleration_to(ceiling - height.velocity * stage.dt, time, height);
        let leisure = self.length * (time - notice);
        self.timely = self.timely.min(needed + PUT_OFF * leisure);
        self.urgent = self.urgent.min(needed + PUT_OFF_WHEN_FOLDED * leisure);
    }

    /// The nearest height to `ground` at which the legs are at ease.
    pub fn rest(&self, ground: f32) -> f32 {
        ground.min(self.comfortable).max(self.lowest.min(self.highest))
    }

    /// How far a pelvis at `height` must be forced down within `time`, to keep every planted foot in reach.
    pub fn excess(&self, height: f32, time: f32) -> f32 {
        (height - self.highest).max(0.0).min(MAX_FORCED * self.length * time)
    }

    /// The nearest upward acceleration to `wanted` that they allow a pelvis at `height`.
    pub fn allow(&self, stage: &Stage, wanted: f32, height: Spring<f32>) -> f32 {
        let push = acceleration_to(self.lowest, notice(stage, FLOOR_NOTICE), height).min(MAX_PUSH * self.length);
        let [timely, urgent] = [self.timely, self.urgent].map(|limit| limit.max(-MAX_PULL * self.length));
        wanted.min(timely).max(push).min(urgent)
    }
}

/// A limit that was met within a frame would be overshot on the next.
fn notice(stage: &Stage, least: f32) -> f32 {
    least.max(2.0 * stage.dt)
}

/// The steady acceleration that reaches `goal` after `time`.
fn acceleration_to(goal: f32, time: f32, from: Spring<f32>) -> f32 {
    2.0 * (goal - from.value - from.velocity * time) / (time * time)
}
