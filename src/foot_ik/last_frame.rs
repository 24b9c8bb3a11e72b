//! Where a foot was a frame ago.

use super::stage::{Leg, Stage};
use crate::query::Motion;
use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LastFrame {
    pub root: Vec3,
    /// Heel and toe as animated.
    pub animated: [Vec3; 2],
    /// Heel and toe as solved.
    pub solved: [Vec3; 2],
    pub forward: Vec3,
    /// Its [print](Leg::print), and how fast that was moving over the ground.
    pub print: Vec3,
    pub velocity: Option<Vec3>,
}

impl LastFrame {
    /// How far the animation has moved the print over the ground since.
    pub(super) fn moved(&self, stage: &Stage, leg: &Leg) -> Vec3 {
        stage.level(leg.print - self.print)
    }

    pub(super) fn carry(&mut self, motion: &Motion) {
        for point in [&mut self.root, &mut self.print].into_iter().chain(&mut self.animated).chain(&mut self.solved) {
            *point = motion.point(*point);
        }
        (self.forward, self.velocity) = (motion.vector(self.forward), self.velocity.map(|old| motion.vector(old)));
    }
}
