//! What the figure is posed from.

use crate::frame::modes::Mode;
use crate::motion::SweptBody;
use crate::moves::Holds;
use crate::query::Probe;
use crate::sense::{Lip, Senses};
use glam::{Vec2, Vec3};

/// How far over a lip the head of a figure that stoops over it is, in hip heights.
const STOOPED_HEAD: f32 = 0.65;

pub(crate) struct Poser<'a> {
    pub senses: &'a Senses<'a>,
    pub body: &'a SweptBody<'a>,
    pub holds: Holds,
    /// The velocity to the figure's right (x) and up (y), if it moves over a wall.
    pub on_wall: Vec2,
    /// From the body's axis to whatever its head and hands would meet ahead.
    pub room: f32,
}

impl<'a> Poser<'a> {
    /// A climber is at its wall. Only one that is passing a lip or a jut has to look for what is ahead.
    pub fn new(senses: &'a Senses<'a>, body: &'a SweptBody<'a>, holds: Holds, on_wall: Vec2, mode: Mode) -> Self {
        let (shape, range) = (body.query_capsule(), senses.capsule.height);
        let room_from =
            |origin: Vec3| senses.ray(Probe::Hand, origin, body.forward(), range).map_or(range, |hit| hit.distance);
        let room = match holds {
            Holds::Crossing { lip, .. } => {
                let stooped_head = senses.rise(shape.center, lip.point) + STOOPED_HEAD * senses.tuning.limbs.hip_height;
                room_from(shape.center + senses.up * stooped_head.min(shape.half.length()).max(0.0))
            }
            Holds::Wall { .. } if mode == Mode::Reach => {
                room_from(shape.upper()).min(senses.wall_distance() + senses.tuning.limbs.arm_reach)
            }
            _ => senses.wall_distance(),
        };
        Self { senses, body, holds, on_wall, room }
    }

    /// From the root to a lip: inward (x) and up (y).
    pub fn to_lip(&self, lip: &Lip) -> Vec2 {
        let offset = lip.point - self.body.root().position;
        Vec2::new(offset.dot(lip.inward), offset.dot(self.senses.up))
    }
}
